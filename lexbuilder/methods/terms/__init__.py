"""Find the terms and expressions of a text."""
