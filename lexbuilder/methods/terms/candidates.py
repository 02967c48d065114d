"""Count the runs of words whose classes fit a pattern. A hyphenated word counts as one."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.terms.phrase_rules import (
    ADJECTIVE,
    ADVERB,
    CLASSES,
    HYPHEN,
    MARK,
    NOUN,
    NUMBER,
    OTHER,
    PARTICIPLE,
    VERB,
    PhraseRules,
    TokenKinds,
)
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.text import Text

MOST_WORDS = 6
_MOST_TOKENS = 12
_BASE = 9  # A sequence of classes is a number, with a digit from 1 for each word.
_BEGINS, _FITS = 1, 2
_CELLS_A_TOKEN = 2
_MOST_CELLS = 1 << 28


class Candidate(NamedTuple):
    """`times` occurrences fit the pattern, and `start` is the first of them."""

    terms: tuple[str, ...]
    times: int
    start: int
    length: int


def token_words(text: Text, kinds: TokenKinds, rules: PhraseRules) -> list[str]:
    """What each token is known by within a phrase: a lemma if it inflects, and else its form."""
    vocabulary = text.vocabulary
    inflects = kinds.classes <= VERB
    inflects &= rules.participles_agree | (kinds.classes != PARTICIPLE)
    lemmas = [term.lower() for term in vocabulary.terms[: vocabulary.word_count]]
    return [
        lemmas[term] if by_lemma else form
        for term, by_lemma, form in zip(
            vocabulary.term.tolist(), inflects.tolist(), kinds.forms, strict=True
        )
    ]


class CandidateCounter:
    """Time is linear in the text, and memory follows what recurs."""

    def __init__(self, text: Text, kinds: TokenKinds, words: list[str]) -> None:
        self._text, self._kinds, self._words = text, kinds, words
        numbers: dict[str, int] = {}
        self._key = np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int64)
        # A run that touches one of these is part of an identifier or an option.
        self._binds = kinds.among({"_", "-", "\\", "=", "$", "@", "%", "/"})

    def recurring(self, pattern: str, segments: Ints, fewest: int) -> Iterator[Candidate]:
        """Those of more than one token that occur `fewest` times in these segments."""
        text, kinds = self._text, self._kinds
        size = int((text.starts[segments + 1] - text.starts[segments]).sum())
        # A first pass counts into a table of hashes, so that the second keeps few of the rare.
        cells = np.zeros(min(_CELLS_A_TOKEN * size, _MOST_CELLS) | 1, np.uint8)
        tokens = (
            np.asarray(text.tokens, np.int32),
            self._key,
            kinds.classes,
            kinds.glued,
            self._binds,
        )
        places, table, least = (text.starts, segments), _table(pattern), min(fewest, 255)
        room = _scan(tokens, places, table, cells, least, np.empty((0, 2), np.int64))
        found = np.empty((room + 1, 2), np.int64)
        found = found[: _scan(tokens, places, table, cells, least, found)]
        _, firsts, counts = np.unique(found[:, 0], return_index=True, return_counts=True)
        starts, lengths = np.divmod(found[firsts[counts >= fewest], 1], _MOST_TOKENS + 1)
        for start, length, count in zip(
            starts.tolist(), lengths.tolist(), counts[counts >= fewest].tolist(), strict=True
        ):
            run = text.tokens[start : start + length].tolist()
            terms = (self._words[token] for token in run if kinds.classes[token] != HYPHEN)
            yield Candidate(tuple(terms), count, start, length)


@cache
def _table(pattern: str) -> Ints:
    """For each sequence of classes: whether it fits, and whether it begins one that does."""
    table, fits = np.zeros(_BASE**MOST_WORDS, np.uint8), re.compile(pattern).fullmatch
    letters = [letter for letter in CLASSES[: _BASE - 1] if letter in pattern]
    for size in range(1, MOST_WORDS + 1):
        for classes in filter(fits, map("".join, product(letters, repeat=size))):
            number = 0
            for letter in classes:
                table[number] |= _BEGINS
                number = number * _BASE + CLASSES.index(letter) + 1
            table[number] |= _FITS
    return table


@kernel
def _scan(
    words: tuple[Ints, Ints, Ints, Flags, Flags],
    places: tuple[Ints, Ints],
    table: Ints,
    cells: Ints,
    fewest: int,
    found: Ints,
) -> int:
    """With no room in `found`, count into `cells`. Either way, return how many runs recur."""
    (tokens, key, classes, glued, binds), (starts, segments) = words, places
    size = 0
    for segment in segments:
        first, limit = starts[segment], starts[segment + 1]
        for start in range(first, limit):
            if start > first and glued[tokens[start]] and binds[tokens[start - 1]]:
                continue
            place, sequence, digest = start, 0, np.uint64(0)
            while place < limit and table[sequence] & _BEGINS:
                opening = kind = int(classes[tokens[place]])
                while True:
                    digest = (digest ^ np.uint64(key[tokens[place]] + 1)) * np.uint64(
                        0x9E3779B97F4A7C15
                    )
                    digest ^= digest >> np.uint64(29)
                    place += 1
                    if not (
                        place + 1 < limit
                        and classes[tokens[place]] == HYPHEN
                        and glued[tokens[place + 1]]
                    ):
                        break
                    place += 1
                    last = classes[tokens[place]]
                    if last > OTHER or kind == MARK or (opening == VERB and last == OTHER):
                        kind = MARK  # As in -- and in faut-il.
                    elif last == NUMBER:
                        kind = NOUN if opening != NUMBER else MARK
                    else:
                        kind = ADJECTIVE if ADJECTIVE <= last <= ADVERB else NOUN
                if kind >= _BASE - 1 or place - start > _MOST_TOKENS:
                    break
                if place + 1 < limit and glued[tokens[place]] and binds[tokens[place]]:
                    break
                sequence = sequence * _BASE + kind + 1
                if table[sequence] & _FITS and place - start > 1:
                    cell = digest % np.uint64(len(cells))
                    if not len(found):
                        size += (cells[cell] >= fewest) + fewest * (cells[cell] == fewest - 1)
                        cells[cell] += cells[cell] < 255
                    elif cells[cell] >= fewest:
                        found[size, 0] = np.int64(digest)
                        found[size, 1] = start * (_MOST_TOKENS + 1) + place - start
                        size += 1
    return size
