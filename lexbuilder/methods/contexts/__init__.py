"""What stands around an occurrence, and the vector that represents it."""
