"""Fit the lexicon to an Apertium language pair: entries, and rules that choose among them."""
