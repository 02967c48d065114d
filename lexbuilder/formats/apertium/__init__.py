"""Read and run an Apertium language pair, and write additions to it."""
