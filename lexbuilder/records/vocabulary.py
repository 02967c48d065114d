"""The mapping from what is written to what is counted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import count, repeat
from typing import Self

import numpy as np

from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.grammar import PARTS_OF_SPEECH, dictionary_tag, part_in

PARTS = ["", *PARTS_OF_SPEECH]
SENTENCE_ENDS = frozenset(".!?。！？؟।")


class Shape(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    NUMBER = 3
    # Punctuation after which a capital letter says nothing about the word.
    OPENER = 4
    MARK = 5


@dataclass(frozen=True)
class Vocabulary:
    """A token is an index into `spellings`, each of which keeps the white space before it.

    `term` maps a token to an index into `terms`. The first `word_count` terms are the words
    (content lemmas), most frequent first. Function words and punctuation follow.

    `tag` maps a token to an index into `tags`, such as "noun f pl", "verb pp" or "auxiliary".
    `tags[0]` is "", for untagged. A tagged text repeats a spelling for each lemma and tag it has.
    """

    spellings: list[str]
    term: Ints
    shape: Ints
    terms: list[str]
    frequency: Ints
    word_count: int
    tag: Ints
    tags: list[str]

    @classmethod
    def collect(
        cls,
        spellings: list[str],
        term: Ints,
        shape: Ints,
        terms: Sequence[str],
        frequency: Ints,
        is_word: Sequence[bool] | Flags,
        tag: Ints,
        tags: list[str],
    ) -> Self:
        """Merge repeated `terms`, and number them so that the order of the text plays no part."""
        # Stored terms come in long sorted runs, which a set would scatter.
        distinct = sorted(dict.fromkeys(terms))
        number = dict(zip(distinct, count()))
        merged = np.fromiter(map(number.__getitem__, terms), np.int32, len(terms))
        totals = np.bincount(merged, frequency, len(distinct)).astype(np.int64)
        words = np.zeros(len(distinct), bool)
        words[merged[np.asarray(is_word, bool)]] = True
        words &= totals > 0  # A word of a copied paragraph is counted with the original.
        order = np.lexsort((-totals, ~words))
        rank = np.argsort(order).astype(np.int32)
        return cls(
            spellings,
            rank[merged][term],
            shape,
            [distinct[index] for index in order.tolist()],
            totals[order],
            int(words.sum()),
            tag,
            tags,
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One vocabulary whose spellings are those of `parts`, end to end."""
        if len(parts) == 1:
            return parts[0]
        firsts = np.cumsum([0] + [len(part.terms) for part in parts])
        tags = sorted({tag for part in parts for tag in part.tags})
        renumbered = [np.array([*map(tags.index, p.tags)], np.uint8)[p.tag] for p in parts]
        return cls.collect(
            [spelling for part in parts for spelling in part.spellings],
            np.concatenate([part.term + firsts[index] for index, part in enumerate(parts)]),
            np.concatenate([part.shape for part in parts]),
            [term for part in parts for term in part.terms],
            np.concatenate([part.frequency for part in parts]),
            np.concatenate([np.arange(len(part.terms)) < part.word_count for part in parts]),
            np.concatenate(renumbered),
            tags,
        )

    def find(self, term: str) -> int:
        """The term's index, or -1."""
        found = self._common.get(term)
        return self._all.get(term, -1) if found is None else found

    # Most searches are for common words, and need not wait for a table of all terms.
    @cached_property
    def _common(self) -> dict[str, int]:
        return dict(zip(self.terms[:60_000], count()))

    @cached_property
    def _all(self) -> dict[str, int]:
        return dict(zip(self.terms, count()))

    @cached_property
    def running_words(self) -> int:
        """The size of the text in words, function words and numbers included."""
        counted = np.zeros(len(self.terms), bool)
        counted[self.term[self.shape <= Shape.NUMBER]] = True
        return int(self.frequency[counted].sum())

    @cached_property
    def word_shares(self) -> Floats:
        """Each word's share of all content words."""
        frequency = self.frequency[: self.word_count]
        return (frequency / frequency.sum()).astype(np.float32)

    @cached_property
    def parts(self) -> Ints:
        """Each tag's part of speech, as its place in PARTS."""
        return np.array([PARTS.index(part_in(tag)) for tag in self.dictionary_tags], np.uint8)

    @cached_property
    def dictionary_tags(self) -> list[str]:
        """What each tag says of its lemma: a part of speech and any gender."""
        return [dictionary_tag(tag) for tag in self.tags]

    def words_seen(self, times: int) -> int:
        """How many words occur at least this often. They are the first terms."""
        return int(np.count_nonzero(self.frequency[: self.word_count] >= times))


def numbers_of(terms: Iterable[str], numbers: Mapping[str, int]) -> Ints:
    """-1 for a term that has no number."""
    return np.fromiter(map(numbers.get, terms, repeat(-1)), np.int32)
