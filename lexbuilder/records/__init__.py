"""The plain data that the layers hand each other."""
