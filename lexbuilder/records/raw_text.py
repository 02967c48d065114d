"""A text on its way into the database, and what decides which of its tokens are words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.links import Links
from lexbuilder.records.text import Document, Text, file_numbers
from lexbuilder.records.vocabulary import Vocabulary

Annotation = tuple[str, str]
UNANNOTATED: Annotation = "", ""


class TokenTypes(NamedTuple):
    """Each distinct token: its spelling, the lemma and tag that its file gave it, and its count."""

    spellings: list[str]
    annotations: Sequence[Annotation]
    counts: Ints

    @classmethod
    def bare(cls, spellings: list[str], tokens: Ints) -> "TokenTypes":
        counts = np.bincount(tokens, minlength=len(spellings))
        return cls(spellings, [UNANNOTATED] * len(spellings), counts)


class Annotated(NamedTuple):
    """Types with a tagger's lemmas and tags, and what their files had `given` each."""

    types: TokenTypes
    given: Sequence[Annotation]


@dataclass(frozen=True)
class OwnLists:
    """What a user has supplied for a language. Each is empty if they have not."""

    function_words: frozenset[str] = frozenset()
    lemmas: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class RawText:
    """A `Text` before its tokens are given terms. `digests` names its files, in order."""

    language: str
    types: TokenTypes
    tokens: Ints
    starts: Ints
    lines: Ints
    document: Ints
    documents: list[Document]
    digests: dict[str, str]

    @cached_property
    def file(self) -> Ints:
        """For each segment, the number of its file."""
        return file_numbers(self.documents)[self.document]

    def counts_in(self, segments: Flags) -> Ints:
        """How often each type occurs in these segments."""
        if segments.all():
            return self.types.counts
        tokens = self.tokens[np.repeat(segments, np.diff(self.starts))]
        return np.bincount(tokens, minlength=len(self.types.counts))

    def only(self, segments: Flags) -> Self:
        """Without the types, documents and files that only the other segments have."""
        if segments.all():
            return self
        counts, sizes = self.counts_in(segments), np.diff(self.starts)
        used = np.flatnonzero(counts).tolist()
        spellings, annotations, _ = self.types
        kept, document = np.unique(self.document[segments], return_inverse=True)
        documents = [self.documents[number] for number in kept.tolist()]
        return replace(
            self,
            types=TokenTypes(
                [spellings[n] for n in used], [annotations[n] for n in used], counts[used]
            ),
            tokens=np.cumsum(counts > 0, dtype=np.int32)[self.tokens[np.repeat(segments, sizes)]]
            - 1,
            starts=np.append(0, np.cumsum(sizes[segments])),
            lines=self.lines[segments],
            document=document,
            documents=documents,
            digests={one.file: self.digests[one.file] for one in documents},
        )

    def text(self, vocabulary: Vocabulary, addresses: Ints) -> Text:
        places = self.starts, self.lines, self.document, addresses
        return Text(vocabulary, self.tokens, *places, self.documents)


class RawCorpus(NamedTuple):
    """`sides` has the text and then any translation. `pairs` has a hash of each pair, or zeros."""

    sides: list[RawText]
    pairs: Ints
    links: Links | None = None

    def only(self, segments: Flags) -> "RawCorpus":
        sides = [side.only(segments) for side in self.sides]
        return RawCorpus(sides, self.pairs[segments], self.links and self.links.only(segments))


class CountedText(NamedTuple):
    """A text with its terms. Only the `counted` segments are in its vocabulary's frequencies.

    The others are copies of segments that an earlier text has. `raw` repeats a type for each tag
    that it was given by the `tagger` of this digest, but keeps only its files' annotations.
    """

    raw: RawText
    text: Text
    counted: Flags
    function_words: frozenset[str]
    inflections: dict[str, str]
    tagger: str
