"""Word vectors: counts of neighbours, their weights, and their reduction."""
