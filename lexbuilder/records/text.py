"""Tokenised text in memory, and the way back from a token to its line in a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lexbuilder.records.arrays import Ints
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Line
from lexbuilder.records.vocabulary import Vocabulary

# An address names a token for good: its text's id above these bits, its offset within them.
OFFSET_BITS = 40
CONTEXT_TOKENS = 18


class Document(NamedTuple):
    corpus: str
    file: str
    title: str


@dataclass(frozen=True)
class Text:
    """Tokens cut into segments (paragraphs), which no context window crosses.

    Segment i is `tokens[starts[i]:starts[i + 1]]`. It begins on line `lines[i]` of
    `documents[document[i]]`, and its first token has the address `addresses[i]`.
    """

    vocabulary: Vocabulary
    tokens: Ints
    starts: Ints
    lines: Ints
    document: Ints
    addresses: Ints
    documents: list[Document]

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The texts end to end, under one vocabulary."""
        if len(parts) == 1:
            return parts[0]
        sizes = [(0, 0, 0)] + [
            (len(part.vocabulary.spellings), len(part.tokens), len(part.documents))
            for part in parts
        ]
        spellings, tokens, documents = np.cumsum(sizes, axis=0).T.tolist()
        joined = np.empty(tokens[-1], np.int32)
        for index, part in enumerate(parts):
            np.add(part.tokens, spellings[index], out=joined[tokens[index] : tokens[index + 1]])
        starts = [part.starts[:-1] + tokens[index] for index, part in enumerate(parts)]
        return cls(
            Vocabulary.join([part.vocabulary for part in parts]),
            joined,
            np.concatenate([*starts, tokens[-1:]]),
            np.concatenate([part.lines for part in parts]),
            np.concatenate([part.document + documents[index] for index, part in enumerate(parts)]),
            np.concatenate([part.addresses for part in parts]),
            [document for part in parts for document in part.documents],
        )

    @cached_property
    def document_sizes(self) -> Ints:
        """In tokens."""
        return np.bincount(self.document, np.diff(self.starts)).astype(np.int64)

    def segment_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, side="right") - 1

    def address_of(self, positions: Ints) -> Ints:
        segments = self.segment_of(positions)
        return self.addresses[segments] + (positions - self.starts[segments])

    def position_of(self, addresses: Ints) -> Ints:
        """The position of each address, or -1 where it lies outside this text."""
        segments = np.maximum(np.searchsorted(self.addresses, addresses, side="right") - 1, 0)
        positions = self.starts[segments] + (addresses - self.addresses[segments])
        inside = (positions >= self.starts[segments]) & (positions < self.starts[segments + 1])
        return np.where(inside, positions, -1)

    def spell(self, start: int, end: int) -> str:
        return "".join(map(self.vocabulary.spellings.__getitem__, self.tokens[start:end].tolist()))

    def lines_at(self, positions: Ints, length: int | Ints = 1) -> list[Line]:
        """A concordance line for the `length` tokens from each position."""
        segments = self.segment_of(positions)
        found = []
        for position, end, first, last, line, next_line, document, address in zip(
            positions.tolist(),
            (positions + length).tolist(),
            self.starts[segments].tolist(),
            self.starts[segments + 1].tolist(),
            self.lines[segments].tolist(),
            self.lines.take(segments + 1, mode="clip").tolist(),
            self.document[segments].tolist(),
            (self.addresses[segments] + (positions - self.starts[segments])).tolist(),
            strict=True,
        ):
            written = self.spell(position, end)
            form = written.lstrip()
            gap = written[: len(written) - len(form)]
            left = self.spell(max(first, position - CONTEXT_TOKENS), position) + gap
            right = self.spell(end, min(last, end + CONTEXT_TOKENS))
            if next_line != line + 1:  # The segment may be wrapped over several lines.
                line += self.spell(first, position + 1).count("\n")
            left, form, right = map(printable, (left, form, right))
            corpus, file, title = self.documents[document]
            found.append(Line(left.lstrip(), form, right, corpus, file, title, line, address))
        return found
