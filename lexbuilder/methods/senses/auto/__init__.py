"""The default method. docs/methods.md describes it."""
