"""Parallel text. `bitext` is the way in."""
