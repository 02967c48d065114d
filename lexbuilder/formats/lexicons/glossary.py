"""Glossaries: two columns are written, and any table of terms is read."""

from lexbuilder.formats.lexicons.glossary_reading import read
from lexbuilder.formats.lexicons.glossary_writing import write

__all__ = ["read", "write"]
