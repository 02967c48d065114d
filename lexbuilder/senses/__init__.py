"""Find the senses of a lexicon's entries, and carry them from run to run."""
