"""Tell apart the uses that show on the surface: names and fixed phrases."""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.vocabulary import Shape

_FIXED_SHARE = 0.6


class Frame(NamedTuple):
    """The terms of a phrase, `before` of them ahead of the headword."""

    before: int
    terms: Ints

    @property
    def after(self) -> int:
        return len(self.terms) - self.before - 1

    def matches(self, contexts: Contexts) -> Flags:
        near = contexts.near[:, NEAR - self.before : NEAR + self.after + 1]
        return (near == self.terms).all(axis=1)


def is_capital(shapes: Ints) -> Flags:
    return (shapes == Shape.CAPITALISED) | (shapes == Shape.UPPER)


def shows_name(contexts: Contexts) -> Flags:
    """A capital where nothing but a name calls for one."""
    inside = contexts.shapes[:, NEAR - 1] != Shape.OPENER
    runs_on = contexts.shapes[:, NEAR + 1] == Shape.CAPITALISED
    return contexts.cased & is_capital(contexts.shapes[:, NEAR]) & (inside | runs_on)


def names_and_words(contexts: Contexts) -> tuple[Flags, Flags]:
    """A capital that opens a sentence follows the word's habit, and is neither if it has none."""
    name, word = shows_name(contexts), ~is_capital(contexts.shapes[:, NEAR])
    rate = name.sum() / max(name.sum() + word.sum(), 1)
    unclear = ~(name | word)
    return name | (unclear & (rate > 0.8)), word | (unclear & (rate < 0.2))


def fixed_frame(contexts: Contexts, word_count: int) -> Frame | None:
    """The words that mostly adjoin the headword, if a content word is among them."""
    terms = contexts.near[0].copy()
    reach = []
    for step in (-1, 1):
        length = 0
        for distance in range(1, NEAR + 1):
            place = NEAR + step * distance
            # A term in over half of the contexts is their median.
            terms[place] = np.sort(contexts.near[:, place])[len(contexts) // 2]
            same = contexts.near[:, place] == terms[place]
            if terms[place] == NONE or same.mean() < _FIXED_SHARE:
                break
            if terms[place] < word_count:
                length = distance
        reach.append(length)
    before, after = reach
    return Frame(before, terms[NEAR - before : NEAR + after + 1]) if before or after else None
