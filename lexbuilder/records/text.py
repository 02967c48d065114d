"""Tokenised text in memory, and the way back from a token to its line in a file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lexbuilder.records.arrays import Allocate, Flags, Ints
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Line
from lexbuilder.records.vocabulary import Vocabulary

CONTEXT_TOKENS = 18


class Document(NamedTuple):
    corpus: str
    file: str
    title: str


def file_numbers(documents: list[Document]) -> Ints:
    """For each document, the number of its file among theirs."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(one.file, len(numbers)) for one in documents], np.int64)


def addresses_in(blobs: Iterable[bytes]) -> Ints:
    return np.frombuffer(b"".join(blobs), "<i8")


class AddressIndex:
    """Finds the segment that holds an address, among segments of these addresses and sizes."""

    def __init__(self, addresses: Ints, sizes: Ints) -> None:
        self._order = np.argsort(addresses)
        self._firsts, self._sizes = addresses[self._order], sizes[self._order]

    def segment_at(self, addresses: Ints) -> Ints:
        """-1 where none does."""
        places = np.searchsorted(self._firsts, addresses, side="right") - 1
        inside = (places >= 0) & (addresses - self._firsts[places] < self._sizes[places])
        return np.where(inside, self._order[places], -1)


@dataclass(frozen=True)
class Text:
    """Tokens cut into segments (paragraphs), which no context window crosses.

    Segment i is `tokens[starts[i]:starts[i + 1]]`. It begins on line `lines[i]` of
    `documents[document[i]]`, and its first token has the address `addresses[i]`, which follows from
    its wording.
    """

    vocabulary: Vocabulary
    tokens: Ints
    starts: Ints
    lines: Ints
    document: Ints
    addresses: Ints
    documents: list[Document]

    @classmethod
    def join(cls, parts: Iterable[Self], size: int, allocate: Allocate = np.empty) -> Self:
        """Texts, or blocks of them, end to end under one vocabulary. They have `size` tokens.

        Each part is let go once it is copied, so that the tokens are never held twice.
        """
        tokens, filled, spellings, first_document = allocate(size, np.int32), 0, 0, 0
        vocabularies: list[Vocabulary] = []
        documents: list[Document] = []
        segments = []
        for part in parts:
            if not vocabularies or part.vocabulary is not vocabularies[-1]:
                spellings, first_document = (
                    sum(len(v.spellings) for v in vocabularies),
                    len(documents),
                )
                vocabularies.append(part.vocabulary)
                documents += part.documents
            np.add(part.tokens, spellings, out=tokens[filled : filled + len(part.tokens)])
            segments.append(
                (
                    part.starts[:-1] + filled,
                    part.lines,
                    part.document + first_document,
                    part.addresses,
                )
            )
            filled += len(part.tokens)
        starts, lines, document, addresses = map(np.concatenate, zip(*segments, strict=True))
        vocabulary, starts = Vocabulary.join(vocabularies), np.append(starts, filled)
        return cls(vocabulary, tokens[:filled], starts, lines, document, addresses, documents)

    @cached_property
    def document_sizes(self) -> Ints:
        """In tokens."""
        return np.bincount(self.document, np.diff(self.starts)).astype(np.int64)

    def segment_of(self, positions: Ints) -> Ints:
        return self.starts.searchsorted(positions, side="right") - 1

    def address_of(self, positions: Ints) -> Ints:
        segments = self.segment_of(positions)
        return self.addresses[segments] + (positions - self.starts[segments])

    @cached_property
    def by_address(self) -> AddressIndex:
        return AddressIndex(self.addresses, np.diff(self.starts))

    def position_of(self, addresses: Ints) -> Ints:
        """The position of each address, or -1 where it lies outside this text."""
        segments = self.by_address.segment_at(addresses)
        return np.where(
            segments >= 0, self.starts[segments] + (addresses - self.addresses[segments]), -1
        )

    def only(self, segments: Flags) -> Self:
        """The vocabulary stays as it is."""
        if segments.all():
            return self
        sizes = np.diff(self.starts)
        return replace(
            self,
            tokens=self.tokens[np.repeat(segments, sizes)],
            starts=np.append(0, np.cumsum(sizes[segments])),
            lines=self.lines[segments],
            document=self.document[segments],
            addresses=self.addresses[segments],
        )

    def frequency_in(self, segments: Flags) -> Ints:
        """How often each term occurs in these segments."""
        if segments.all():
            return self.vocabulary.frequency
        terms = self.vocabulary.term[self.only(segments).tokens]
        return np.bincount(terms, minlength=len(self.vocabulary.terms))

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
