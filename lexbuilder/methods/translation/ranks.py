"""Rank a sense's translations, leaving out alignment noise and what belongs to other senses."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.translation.renderer import Renderer, Spans
from lexbuilder.records.arrays import Flags, Ints

MOST_TRANSLATIONS = 8
_LEAST_SHARE = 0.02
# Above this share a translation is beyond doubt, however much else its words translate.
_MAIN_SHARE = 0.25
_LEAST_SHARE_OF_TARGET = 0.01
_MOSTLY_SHARED = 0.7
# A sense with less of a translation's uses than this may only have borrowed it from another.
_OWN_SHARE = 0.3
_LEAST_TYPICAL = 0.25
_LEAST_SHARE_IF_BORROWED = 0.1
_LEAST_PART_IF_BORROWED = 0.015
_FEWEST_IF_BORROWED = 3
_SHORTEST_STEM = 4
_LEAST_SHARE_OF_LEMMA = 0.4


class Ranked(NamedTuple):
    """`rows` are the occurrences that take the translation."""

    sense: int
    translation: str
    probability: float
    rows: Ints


def rank(
    word: str, renderer: Renderer, spans: Spans, sense: Ints, typical: Flags, scale: float
) -> list[Ranked]:
    """Each sense's translations, best first. Each occurrence stands for `scale` in the text.

    Every occurrence is put in some sense, so a sense that the parallel text lacks still collects
    strays. They are known by not being `typical` of it.
    """
    linked = spans.length > 0
    keys, key_of, overall = np.unique(spans.key, return_inverse=True, return_counts=True)
    ranked = []
    for number in np.unique(sense[linked]).tolist():
        rows = np.flatnonzero(linked & (sense == number))
        if not _is_typical(typical[rows], fewest=1):
            continue
        counts = np.bincount(key_of[rows], minlength=len(keys))
        fewest = max(min(2, counts.max()), _LEAST_SHARE * len(rows))
        by_text: dict[str, list[Ints]] = defaultdict(list)
        for key in np.flatnonzero(counts >= fewest).tolist():
            taking = rows[key_of[rows] == key]
            own, share = spans.only(taking), len(taking) / len(rows)
            borrowed = len(taking) < _OWN_SHARE * overall[key]
            enough = max(_FEWEST_IF_BORROWED, _LEAST_PART_IF_BORROWED * overall[key])
            if borrowed and not (
                share >= _LEAST_SHARE_IF_BORROWED and _is_typical(typical[taking], enough)
            ):
                continue
            of_target = (
                overall[key] * scale / renderer.rarest_frequency(own.start[0], own.length[0])
            )
            is_noise = of_target < _LEAST_SHARE_OF_TARGET or own.shared.mean() > _MOSTLY_SHARED
            if len(taking) == 1:  # Once is enough only where the two words hardly occur apart.
                is_noise = of_target < _MAIN_SHARE or share < _MAIN_SHARE
            if not is_noise or (share >= _MAIN_SHARE and len(taking) > 1):
                by_text[renderer.citer.cite(own.start, int(own.length[0]))].append(taking)
        found = {text: np.concatenate(parts) for text, parts in by_text.items()}
        merged = sorted(_join_inflections(renderer, spans, found), key=lambda m: (-len(m[1]), m[0]))
        # The word itself, never inflected and not leading, is code or a quotation.
        merged[1:] = [
            (text, taking)
            for text, taking in merged[1:]
            if renderer.citer.inflections(spans.start[taking]) != {word.lower()}
        ]
        ranked += [
            Ranked(number, text, round(len(taking) / len(rows), 4), taking)
            for text, taking in merged[:MOST_TRANSLATIONS]
        ]
    return ranked


def _join_inflections(
    renderer: Renderer, spans: Spans, found: dict[str, Ints]
) -> Iterator[tuple[str, Ints]]:
    """Out of context, the lemmatiser takes some inflections for words (engagé beside engager).

    Of two translations that differ only in their endings, the lemma is the one that is seen as
    it stands and in more forms, unless it is much the rarer.
    """
    letters = {text: _bare(text) for text in found}

    def standing(text: str) -> tuple[bool, int, int]:
        forms = renderer.citer.inflections(spans.start[found[text]])
        return text.lower() in forms or " " in text, len(forms), len(found[text])

    for pair in combinations(list(found), 2):
        one, other = (letters[text] for text in pair)
        stem = max(len(one), len(other), _SHORTEST_STEM + 2) - 2
        if one[:stem] == other[:stem] and all(text in found for text in pair):
            form, lemma = sorted(pair, key=standing)
            if len(found[lemma]) >= _LEAST_SHARE_OF_LEMMA * len(found[form]):
                found[lemma] = np.concatenate([found[lemma], found.pop(form)])
    return ((text, np.sort(rows)) for text, rows in found.items())


def _bare(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _is_typical(typical: Flags, fewest: float) -> bool:
    return bool(typical.sum() >= max(fewest, _LEAST_TYPICAL * len(typical)))
