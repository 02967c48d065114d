"""The numerics. They take arrays and return arrays, and know nothing of SQL or files."""
