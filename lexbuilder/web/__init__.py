"""The review pages. Each parses a request, calls `Lexicon`, and renders a template."""
