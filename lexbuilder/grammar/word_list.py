"""What is known of a language's common forms before any context is seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import count, repeat

import numpy as np

from lexbuilder.records.arrays import Ints

SHORTEST_HEAD = 4
SHORTEST_MODIFIER = 2
GENDER_GRADES = 5


class Trait(IntEnum):
    """The columns of a profile. Each holds a small number, which is 0 for an unknown word."""

    FIRST_CLASS = 0  # One more than the place in CLASSES.
    CERTAINTY = 1  # Of the first class.
    SECOND_CLASS = 2
    GENDER = 3  # One more than the place in GENDERS, times GENDER_GRADES, plus its certainty.
    PLURAL = 4  # How likely it is.
    CASE = 5  # The sum of the `Case`s in which the dictionary has it.


class Case(IntEnum):
    LOWER = 1
    CAPITALISED = 2
    UPPER = 4


def sure_genders(profiles: Ints) -> Ints:
    """One more than each gender's place in GENDERS, or 0 where it is in doubt."""
    gender, certainty = np.divmod(profiles[:, Trait.GENDER], GENDER_GRADES)
    return (gender * (certainty >= GENDER_GRADES // 2)).astype(np.uint8)


@dataclass(frozen=True)
class WordList:
    """`forms` are in lower case, and sorted. `profiles` and `lemmas` have a row for each.

    `lemmas` says how many rows away the dictionary's lemmas are: that of the form in lower case,
    and that of the form with a capital. One more row, of zeros, is what the place -1 finds.
    """

    forms: list[str]
    profiles: Ints
    lemmas: Ints

    @cached_property
    def place(self) -> dict[str, int]:
        return dict(zip(self.forms, count()))

    def find(self, forms: Sequence[str]) -> Ints:
        """Each one's row, or -1."""
        return np.fromiter(map(self.place.get, forms, repeat(-1)), np.int32, len(forms))

    def head(self, form: str) -> int:
        """The row of the dictionary word that ends this one, as in a compound, or -1.

        It is the longest that follows another word (Sortier-folge, not Sorti-erfolge), if any does.
        """
        heads = self._heads(form)
        if len(heads) > 1:
            for start, row in heads:
                stem = form[:start]
                # A letter may link the two, and a verb loses its ending.
                if any(map(self._is_word, (stem, stem[:-1], stem + "en"))):
                    return row
        return heads[0][1] if heads else -1

    def _heads(self, form: str) -> list[tuple[int, int]]:
        place, cases = self.place, self._cases
        starts = range(SHORTEST_MODIFIER, len(form) - SHORTEST_HEAD + 1)
        return [(at, row) for at in starts if cases[row := place.get(form[at:], -1)]]

    def _is_word(self, form: str) -> bool:
        """A dictionary word, or a compound with a long head."""
        is_listed = self._cases[self.place.get(form, -1)]
        return bool(is_listed) or any(len(form) - at > 5 for at, _ in self._heads(form))

    @cached_property
    def _cases(self) -> bytes:
        return self.profiles[:, Trait.CASE].tobytes()
