"""Estimate the chance that a sense, with its first translation, can be approved as it stands."""

import math

from lexbuilder.methods.translation.ranks import Ranked
from lexbuilder.records.grammar import agrees, gender_in

_CLEAR_SHARE = 0.7
_WELL_LINKED = 0.6
_CLEAR_TERMHOOD = 0.6


def approvable(
    best: Ranked,
    word: str,
    part: str,
    aligned: int,
    senses: int,
    termhood: float,
    has_genders: bool,
) -> float:
    """The sense has `aligned` occurrences in parallel text, and its entry has so many `senses`.

    Each doubt is a factor below 1.
    """
    count = len(best.rows)
    chance = 1 - 0.55 * math.exp((1 - count) / 3.5)
    chance *= min(1, best.probability / _CLEAR_SHARE) ** 0.6
    chance *= min(1, count / best.probability / aligned / _WELL_LINKED) ** 0.5
    if not agrees(best.grammar, part):
        chance *= 0.3
    if has_genders and "noun" in best.grammar and not gender_in(best.grammar):
        chance *= 0.8
    if best.translation == word and word.islower():  # It may be code that nobody translates.
        chance *= 0.7
    if " " in word:  # Its words may only happen to meet.
        chance *= 0.6 + 0.4 * min(1, termhood / _CLEAR_TERMHOOD)
    if senses > 1:
        chance *= 0.85
    return round(chance, 3)
