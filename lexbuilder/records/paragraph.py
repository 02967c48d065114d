"""What a corpus reader yields."""

from collections.abc import Sequence
from typing import NamedTuple


class Token(NamedTuple):
    """`spelling` keeps the space before it. `lemma` and `tag` are "" where the file gives none."""

    spelling: str
    lemma: str
    tag: str


class Paragraph(NamedTuple):
    """`document` counts the documents of one file, and `line` its lines from 1.

    `tokens` are the file's own, if it has any. They join up to `text`.
    """

    text: str
    line: int
    document: int
    title: str
    tokens: Sequence[Token] | None = None

    @classmethod
    def of_tokens(cls, tokens: list[Token], line: int, document: int, title: str) -> "Paragraph":
        tokens = [
            first._replace(spelling=first.spelling.lstrip()) for first in tokens[:1]
        ] + tokens[1:]
        return cls("".join(token.spelling for token in tokens), line, document, title, tokens)
