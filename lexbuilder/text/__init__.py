"""Tokens, lemmas and function words."""
