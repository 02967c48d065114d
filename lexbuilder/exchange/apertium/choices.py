"""Decide, for one of a pair's words, which translation is its default and what cues the rest."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from lexbuilder.exchange.apertium.contexts import Feature, SenseUses, Use
from lexbuilder.exchange.apertium.words import PARTS, Option, Word
from lexbuilder.formats.apertium.additions import Place
from lexbuilder.formats.apertium.forms import Form
from lexbuilder.methods.translation import cues

# The label of contexts in which the pair is left to itself.
STOCK = 0
# Changing a use that nobody has approved counts as this many missed ones.
_CAUTION = 3
# A line that shows none of its sense's translations says little about which to take.
_UNALIGNED = 0.5
_HINT = 2
_LEAST_SHARE = 0.05


class CueGroup(NamedTuple):
    label: int
    place: Place
    lemmas: tuple[str, ...]
    reliability: float


class Choice(NamedTuple):
    default: int
    groups: list[CueGroup]


def is_use_of(word: Word, use: Use) -> bool:
    """It is not if the tagger saw another part of speech, or a multiword."""
    return use.form.part == word.cited.part and use.form.lemma.lower() == word.cited.lemma.lower()


def is_same(one: Form, other: Form) -> bool:
    """Whether two translations are one. A gender that either leaves open fits any."""
    genders = {one.gender, other.gender} - {"", "mf"}
    return one.lemma.lower() == other.lemma.lower() and len(genders) <= 1


def choose(word: Word, labelled: list[tuple[Option, int]], senses: list[SenseUses]) -> Choice:
    """`labelled` has each sense's options best first. A sense with none is left to the pair."""
    options: dict[str, dict[str, int]] = defaultdict(dict)
    for option, label in labelled:
        options[option.sense_id][option.translation] = label
    shares = np.zeros(max(label for _, label in labelled) + 1)
    contexts: list[tuple[list[Feature], int, float, bool]] = []
    for sense in senses:
        own = options.get(sense.sense_id, {})
        first, caution = (next(iter(own.values())), 1) if own else (STOCK, _CAUTION)
        uses = [use for use in sense.uses if is_use_of(word, use)]
        doubt = _UNALIGNED if len(own) > 1 else caution
        contexts += [
            (
                use.features,
                own.get(use.translation, first),
                1 if use.translation in own else doubt,
                False,
            )
            for use in uses
        ]
        # Where the text shows the word in this part of speech in no sense, their sizes decide.
        share = max(sense.weight, 1e-3 * bool(own)) * (len(uses) + 0.01) / (len(sense.uses) + 1)
        if sense.hints is not None:
            part = sense.part_of_speech
            if not own and part and word.cited.part not in PARTS.get(part, []):
                continue
            contexts += [([hint], first, _HINT, True) for hint in sense.hints]
            share = sense.weight or _LEAST_SHARE * bool(own or sense.hints)
        shares[first] += caution * share
    default = int(shares.argmax())
    return Choice(default, _cue_groups(contexts, default))


def _cue_groups(
    contexts: list[tuple[list[Feature], int, float, bool]], default: int
) -> list[CueGroup]:
    if all(label == default for _, label, _, _ in contexts):
        return []
    features, labels, weights, given = zip(*contexts, strict=True)
    numbers: dict[Feature, int] = {}
    numbered = [numbers.setdefault(one, len(numbers)) for own in features for one in own]
    rows = np.repeat(np.arange(len(features)), [len(own) for own in features])
    arrays = np.array(numbered, int), np.array(labels), np.array(weights, float), np.array(given)
    named = list(numbers)
    grouped = defaultdict(list)
    for feature, label, reliability in cues.learn(rows, *arrays, default):
        place, lemma = named[feature]
        grouped[label, place.value].append((lemma, reliability))
    return [
        CueGroup(
            label,
            Place(place),
            tuple(sorted(lemma for lemma, _ in own)),
            sum(reliability for _, reliability in own) / len(own),
        )
        for (label, place), own in sorted(grouped.items())
    ]
