"""From files to a stored corpus: its text, its counts, and any translation with its word links."""
