"""Fit a tagger to a treebank."""
