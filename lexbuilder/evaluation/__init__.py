"""Scores against labels, human judgements and pseudowords."""
