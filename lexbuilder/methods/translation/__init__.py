"""Align parallel text, and find, rank and choose translations."""
