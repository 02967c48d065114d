"""Apply a lexicon to new text, from its stored models alone."""
