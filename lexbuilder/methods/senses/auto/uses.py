"""Tell apart the uses that show on the surface: names, verbs and fixed phrases."""

from typing import NamedTuple

import numpy as np

from lexbuilder.methods.contexts.windows import NEAR, NONE, Contexts
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.vocabulary import Shape

_FIXED_SHARE = 0.6
_TELLING_CUES = [1, 4]  # The token before the word, and its ending.
_PLAIN_VERB_ODDS = 3.5
_PLAIN_VERB_SHARE = 0.2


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


def verbs(log_odds: Floats) -> Flags:
    """Which contexts are a verb's, given the word's own share of them, which EM finds.

    `log_odds` has a column for each cue. Adjectives after "is" look a little like verbs, so none
    is a verb unless some have a cue that only verbs have.
    """
    odds, share = np.exp(log_odds.sum(axis=1)), 0.5
    for _ in range(10):
        chances = share * odds / (share * odds + (1 - share))
        share = float(chances.sum()) / len(odds)
    found = chances > 0.5
    plain = (log_odds[found][:, _TELLING_CUES] > _PLAIN_VERB_ODDS).any(axis=1)
    return found & (plain.sum() >= _PLAIN_VERB_SHARE * len(plain))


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
