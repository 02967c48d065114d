"""The clues that the tagger weighs. Each belongs to one reading, so it is found only once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexbuilder.grammar.readings import LONGEST_ABBREVIATION, Look, Readings, caseless
from lexbuilder.grammar.tags import CLOSED
from lexbuilder.grammar.word_list import Trait, WordList
from lexbuilder.records.arrays import Flags, Ints

REACH = 2
OFFSETS = (-2, -1, 1, 2)
# Some clues need two words, as "in der" does. A pair of kinds has weights of its own.
PAIRS = (*pairwise(range(-REACH, REACH + 1)), (-1, 1), (-2, 0))
# These clues also tell of the words near by.
SHARED_CLUES = ("word", "suffix2", "suffix3", "classes", "look", "agreement")

_PLURAL_FROM = 3


class Clues(NamedTuple):
    """For each clue, its value in each reading. A kind is the word, or else its `classes`."""

    values: dict[str, list[str] | list[int]]
    classes: list[int]
    is_abbreviation: Flags
    may_be_closed: Flags


def clues_of(readings: Readings, words: WordList) -> Clues:
    forms, looks = readings.forms, np.maximum(readings.looks, Look.LOWER).astype(np.int64)
    rows = words.find(forms)
    is_compound = (rows < 0) & (looks < Look.NUMBER)
    rows[is_compound] = [words.head(forms[n]) for n in np.flatnonzero(is_compound).tolist()]
    profile = words.profiles[rows].astype(np.int64).T
    first, second, plural = (
        profile[t] for t in (Trait.FIRST_CLASS, Trait.SECOND_CLASS, Trait.PLURAL)
    )
    case = np.where(is_compound, 8 + (rows >= 0), profile[Trait.CASE])
    size = np.minimum(np.fromiter(map(len, forms), np.int64, len(forms)), 6)

    identities = list(forms)
    is_abbreviation = (looks == Look.UPPER) & (size <= LONGEST_ABBREVIATION)
    for place in np.flatnonzero(is_abbreviation).tolist():
        identities[place] = forms[place].upper()
    profile[: Trait.CASE, is_abbreviation] = 0

    values: dict[str, list[str] | list[int]] = {
        "word": identities,
        **{f"suffix{n}": [form[-n:] for form in identities] for n in range(1, 6)},
        "prefix": [form[:3] for form in identities],
        "look": _joined(looks, case),
        "size": _joined(looks, size),
        "first": _joined(first, profile[Trait.CERTAINTY], is_compound),
        "second": _joined(second, profile[Trait.CERTAINTY]),
        "classes": _joined(first, second),
        "written": _joined(first, looks, case),
        "gender": _joined(profile[Trait.GENDER], is_compound),
        "plural": _joined(plural),
        "agreement": _joined(first, profile[Trait.GENDER], plural >= _PLURAL_FROM),
    }
    is_marked = np.isin(looks, [Look.LOWER, Look.CASELESS], invert=True)
    classes = _joined(first * ~is_marked, second * ~is_marked, (plural >= _PLURAL_FROM), looks)
    may_be_closed = (np.isin(first - 1, CLOSED) | np.isin(second - 1, CLOSED)) & ~is_compound
    return Clues(values, classes, is_abbreviation, may_be_closed)


def _joined(*columns: Ints | Flags) -> list[int]:
    """One number for each row of small numbers."""
    return np.sum([column << (5 * n) for n, column in enumerate(columns)], axis=0).tolist()


def number_readings(looks: Ints, tokens: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Twice each token's number, plus one if it is caseless. Also where `padded` puts it."""
    places = np.arange(len(tokens)) + np.repeat(REACH * np.arange(1, len(lengths) + 1), lengths)
    return 2 * tokens + caseless(looks[tokens], lengths), places


def readings_numbered(spellings: Readings, numbers: Ints) -> Readings:
    """Those of `number_readings`, and then the edge of a segment."""
    looks = np.where(numbers & 1, Look.CASELESS, spellings.looks[numbers >> 1])
    forms = [spellings.forms[number] for number in (numbers >> 1).tolist()]
    return Readings([*forms, ""], np.append(looks, Look.EDGE))


def padded(rows: Ints, places: Ints, edge: int) -> Ints:
    """The tokens' rows at their places, with the `edge` between the segments."""
    found = np.full(places[-1] + REACH + 1, edge, np.int32)
    found[places] = rows
    return found
