"""Find where a text defines an abbreviation: beside its long form, with either one in brackets.

The letters are matched as in Schwartz and Hearst (2003), A Simple Algorithm for Identifying
Abbreviation Definitions in Biomedical Text. Of the long forms that fit, the one with the best
initials is taken.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from lexbuilder.methods.terms.citation import Citer
from lexbuilder.methods.terms.phrase_rules import ADVERB, MARK
from lexbuilder.records.arrays import Ints
from lexbuilder.records.text import Text

_MOST_CHARACTERS = 12
_MOST_TOKENS = 14
_SHORT_TOKENS = 5
_BRACKETS_READ = 40
# Letters may fit by chance, and a frequent word stands by a great many brackets.
_LEAST_SHARE = 0.002


class Counterpart(NamedTuple):
    """A headword's abbreviation, or its long form if it is an abbreviation itself."""

    abbreviation: str = ""
    long_form: str = ""


class Definitions:
    def __init__(self, text: Text, citer: Citer) -> None:
        self._text, self._citer, self._kinds = text, citer, citer.kinds
        self._opens = self._kinds.among({"("})

    def __call__(self, starts: Ints, lengths: Ints) -> Counterpart:
        """What the text most often defines by the headword that has these occurrences."""
        tokens, ends = self._text.tokens, starts + lengths
        is_inside = self._opens[tokens.take(starts - 1, mode="clip")]
        rows = np.flatnonzero(is_inside | self._opens[tokens.take(ends, mode="clip")])
        found = defaultdict(list)
        for row in rows[: _BRACKETS_READ * 5 : 1 + min(len(rows) // _BRACKETS_READ, 4)].tolist():
            own = range(starts[row], ends[row])
            both = self._at(own.start - 1 if is_inside[row] else own.stop)
            if both and own in both:
                other = both[own == both[0]]
                terms = self._text.vocabulary.term[tokens[other.start : other.stop]]
                found[own == both[0], *terms.tolist()].append(other)
        if not found:
            return Counterpart()
        (is_short, *_), spans = max(found.items(), key=lambda item: len(item[1]))
        if len(spans) * max(len(rows) / _BRACKETS_READ, 1) < _LEAST_SHARE * len(starts):
            return Counterpart()
        places = np.array([one.start for one in spans]), np.array([len(one) for one in spans])
        cited = self._citer.cite(*places, "", self._citer.is_only_plural(*places, {})).text
        return Counterpart(long_form=cited) if is_short else Counterpart(abbreviation=cited)

    def _at(self, bracket: int) -> tuple[range, range] | None:
        """The abbreviation and the long form that meet at this opening bracket."""
        near = self._text.spell(max(bracket - _SHORT_TOKENS, 0), bracket + 1 + _SHORT_TOKENS)
        words = near.replace("(", " ").split()
        if all(word[1:] == word[1:].lower() for word in words):
            return None  # Most brackets hold something else, and this shows it soonest.
        segment = int(self._text.segment_of(np.array([bracket]))[0])
        first, limit = self._text.starts[segment : segment + 2].tolist()
        inside = range(bracket + 1, bracket + 1 + self._unbroken(range(bracket + 1, limit)))
        before = range(bracket - self._unbroken(range(bracket - 1, first - 1, -1)), bracket)
        if not inside or not before:
            return None
        if long := self._long_form(inside, before):
            return inside, long
        glued, tokens = self._kinds.glued, self._text.tokens
        start = next((at for at in reversed(before) if not glued[tokens[at]]), before.start)
        short = range(start, bracket)
        return (short, inside) if self._long_form(short, inside) == inside else None

    def _unbroken(self, places: range) -> int:
        """How many of these tokens come before a punctuation mark."""
        places, tokens = places[:_MOST_TOKENS], self._text.tokens
        marks = (n for n, at in enumerate(places) if self._kinds.classes[tokens[at]] == MARK)
        return next(marks, len(places))

    def _long_form(self, short: range, words: range) -> range | None:
        tokens, spellings = self._text.tokens, self._text.vocabulary.spellings
        written = "".join(spellings[token] for token in tokens[short.start : short.stop].tolist())
        own = tokens[words.start : words.stop].tolist()
        forms = [self._kinds.forms[token] for token in own]
        size = spelled_out(written.strip(), forms, (self._kinds.classes[own] <= ADVERB).tolist())
        return words[-size:] if size else None


def spelled_out(short: str, words: Sequence[str], is_content: Sequence[bool]) -> int:
    """How many of the last `words`, which are in lower case, `short` stands for.

    >>> words = ["in", "an", "intensive", "care", "unit"]
    >>> [spelled_out(short, words, [False] * 2 + [True] * 3) for short in ("ICUs", "USA", "Cut")]
    [3, 0, 0]
    """
    letters = "".join(filter(str.isalnum, short.removesuffix("s"))).lower()
    is_short = 2 <= len(letters) <= len(short) <= _MOST_CHARACTERS and " " not in short
    if not is_short or sum(map(str.isupper, short)) < 2 or letters[-1] not in words[-1]:
        return 0
    in_order, merits = re.compile(".*?".join(map(re.escape, letters))), {}
    for size in range(1, len(words) + 1):
        own, whole = words[-size:], "".join(words[-size:])
        is_longer = len(whole) >= 2 * len(letters) and letters not in own
        if is_content[-size] and is_longer and in_order.match(whole):
            initials = "".join(
                w[0] for w, counts in zip(own, is_content[-size:], strict=True) if counts
            )
            fitting = LCSseq.similarity(letters, initials)
            merits[size] = 2 * fitting - len(initials)
    best = max(merits, key=merits.__getitem__, default=0)
    return best if merits.get(best, 0) > 0 else 0
