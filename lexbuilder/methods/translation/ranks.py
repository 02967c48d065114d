"""Rank a sense's translations, leaving out alignment noise and what belongs to other senses."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexbuilder.methods.terms.citation import Cited
from lexbuilder.methods.translation.renderer import Renderer, Spans
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.grammar import agrees

MOST_TRANSLATIONS = 8
_LEAST_SHARE = 0.02
# Above this share a translation is beyond doubt, however much else its words translate.
_MAIN_SHARE = 0.25
_LEAST_SHARE_OF_TARGET = 0.01
# A sense with less of a translation's uses than this may only have borrowed it from another.
_OWN_SHARE = 0.3
_LEAST_TYPICAL = 0.25
_LEAST_SHARE_IF_BORROWED = 0.1
_LEAST_PART_IF_BORROWED = 0.015
_FEWEST_IF_BORROWED = 3
# With this share, a translation of the sense's own part of speech leads any of another.
_REAL_SUPPORT = 0.1
_LONGEST_ENDING = 2
_SELDOM = 0.25
_SAME_STEM = 4
_LEAST_SIZE_OF_COMPOUND, _LEAST_SHARE_IF_COMPOUND = 0.7, 0.03


class Ranked(NamedTuple):
    """`rows` are the occurrences that take the translation."""

    translation: str
    grammar: str
    probability: float
    rows: Ints


class Uses(NamedTuple):
    """An entry's aligned occurrences. Each stands for `scale` in the text.

    Every occurrence is put in some sense, so a sense that the parallel text lacks still collects
    strays. They are known by not being `typical` of it. One `is_cited` if it has the number that
    the headword has in a dictionary.
    """

    word: str
    spans: Spans
    sense: Ints
    typical: Flags
    is_cited: Flags
    scale: float


def rank(renderer: Renderer, uses: Uses, sense: int, part: str) -> list[Ranked]:
    """The translations of one sense, which has this part of speech, best first."""
    spans = uses.spans
    linked = (spans.length > 0) & ~spans.shared
    rows = np.flatnonzero(linked & (uses.sense == sense))
    if not _is_typical(uses.typical[rows], fewest=1):
        return []
    keys, counts = np.unique(spans.key[rows], return_counts=True)
    found: dict[str, tuple[Cited, Ints]] = {}
    order_ = np.argsort(-counts, kind="stable")
    for key in keys[order_][
        counts[order_] >= max(min(2, counts.max()), _LEAST_SHARE * len(rows))
    ].tolist():
        taking = rows[spans.key[rows] == key]
        overall = int(np.count_nonzero(linked & (spans.key == key)))
        if _is_own(renderer, uses, taking, len(taking) / len(rows), overall):
            own = spans.only(taking)
            cited = renderer.citer.cite_translation(
                own.start, own.length, part, uses.is_cited[taking]
            )
            is_akin = cited.text.lower()[:_SAME_STEM] == uses.word[:_SAME_STEM]
            if len(taking) == 1 and not (is_akin or agrees(cited.grammar, part)):
                continue
            if cited.text.lower() == uses.word and not agrees(cited.grammar, part):
                cited = cited._replace(grammar=part)  # A tagger can only guess at a loan.
            if earlier := found.get(cited.text):
                cited = max(earlier[0], cited, key=lambda one: agrees(one.grammar, part))
                taking = np.concatenate([earlier[1], taking])
            found[cited.text] = cited, taking
    _join_variants(found, uses.is_cited, renderer.citer.rules.particles_join_verbs)
    ranked = [
        Ranked(*cited, round(len(own) / len(rows), 4), np.sort(own))
        for cited, own in found.values()
    ]

    def order(one: Ranked) -> tuple[bool, int, bool, int, int, str]:
        """Of two that are as common, the whole one goes first, and then the plainer."""
        leads = agrees(one.grammar, part) and one.probability >= _REAL_SUPPORT
        start, length = int(spans.start[one.rows[0]]), int(spans.length[one.rows[0]])
        is_partial = bool(spans.partial[one.rows].all())
        most = renderer.rarest_frequency(start, length)
        return not leads, -len(one.rows), is_partial, length, -most, one.translation

    ranked.sort(key=order)
    # The word itself, where it does not lead, is code or a quotation.
    others = (
        one
        for one in ranked[1:]
        if one.translation.lower() != uses.word.lower()
        or one.probability >= _MAIN_SHARE
        or not _is_copied(renderer, uses, one)
    )
    return [*ranked[:1], *others][:MOST_TRANSLATIONS]


def _join_variants(
    found: dict[str, tuple[Cited, Ints]], is_cited: Flags, particles_join_verbs: bool
) -> None:
    """Join what the lemmatiser left apart: a longer form that mostly renders the headword's plural,
    and a verb whose particle stood elsewhere.
    """
    for shorter, longer in combinations(sorted(found, key=len), 2):
        if shorter in found and longer in found:
            (ours, our_rows), (theirs, their_rows) = found[shorter], found[longer]
            rows = np.concatenate([our_rows, their_rows])
            are_verbs = particles_join_verbs and ours.grammar == theirs.grammar == "verb"
            inflects = longer.startswith(shorter) and len(longer) - len(shorter) <= _LONGEST_ENDING
            if inflects and "noun" in ours.grammar and is_cited[their_rows].mean() <= _SELDOM:
                found[shorter] = ours, rows
                del found[longer]
            elif (
                are_verbs
                and longer.endswith(shorter)
                and len(their_rows) >= _SELDOM * len(our_rows)
            ):
                found[longer] = theirs, rows
                del found[shorter]


def _is_own(renderer: Renderer, uses: Uses, rows: Ints, share: float, overall: int) -> bool:
    """False for what a sense has only borrowed from another, and for the aligner's noise."""
    enough = max(_FEWEST_IF_BORROWED, _LEAST_PART_IF_BORROWED * overall)
    if len(rows) < _OWN_SHARE * overall and not (
        share >= _LEAST_SHARE_IF_BORROWED and _is_typical(uses.typical[rows], enough)
    ):
        return False
    length = uses.spans.length[rows[0]]
    most = renderer.rarest_frequency(uses.spans.start[rows[0]], length)
    of_target = overall * uses.scale / max(most, 1)
    # A compound may have one link for several words, and then it hardly occurs without them.
    if length == 1 and uses.spans.partial[rows].all():
        form = renderer.citer.kinds.forms[renderer.target.tokens[uses.spans.start[rows[0]]]]
        is_long = len(form) >= _LEAST_SIZE_OF_COMPOUND * len(uses.word)
        if of_target < (_LEAST_SHARE_IF_COMPOUND if is_long else _MAIN_SHARE):
            return False
    if len(rows) == 1:
        return share >= _MAIN_SHARE and of_target >= _LEAST_SHARE_OF_TARGET
    return of_target >= _LEAST_SHARE_OF_TARGET or share >= _MAIN_SHARE


def _is_copied(renderer: Renderer, uses: Uses, one: Ranked) -> bool:
    """Whether it is never inflected."""
    tokens = np.unique(renderer.target.tokens[uses.spans.start[one.rows]]).tolist()
    return len({renderer.citer.kinds.forms[token] for token in tokens}) == 1


def _is_typical(typical: Flags, fewest: float) -> bool:
    return bool(typical.sum() >= max(fewest, _LEAST_TYPICAL * len(typical)))
