"""Write the lexicon to files, read files into it, and compare it with the corpus."""
