"""What a corpus reader yields."""

from typing import NamedTuple


class Paragraph(NamedTuple):
    """`document` counts the documents of one file, and `line` its lines from 1."""

    text: str
    line: int
    document: int
    title: str
