"""Find the context words that justify another translation than a word's usual one.

This is a decision list (Yarowsky 1994) cut down to its exceptions, since a rule-based system
holds a default and a few cues for each word. Time and memory are linear in the features.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from lexbuilder.records.arrays import Flags, Floats, Ints

MOST_CUES = 30
_MARGIN = 2
_CHANCE = 0.02
_FEWEST = 2


class Cue(NamedTuple):
    """`reliability` is the label's smoothed share of the contexts that have the feature."""

    feature: int
    label: int
    reliability: float


def learn(
    rows: Ints, features: Ints, labels: Ints, weights: Floats, given: Flags, default: int
) -> list[Cue]:
    """Context `rows[i]` has the feature `features[i]`. The other arrays have a place a context.

    A cue's label must far outweigh the default, and label 0, which stands for leaving the word
    alone. It must also be likelier with the cue than chance explains, unless a context that has
    it is `given`: one that stands for a whole sense, as a descriptor does.

    >>> rows, features = np.arange(12), np.repeat([0, 1], [8, 4])
    >>> learn(rows, features, features, np.ones(12), np.zeros(12, bool), default=0)
    [Cue(feature=1, label=1, reliability=0.8)]
    """
    if not len(rows):
        return []
    shape = int(features.max()) + 1, max(int(labels.max()), default) + 1
    cells = features * shape[1] + labels[rows]

    def table(values: Floats | Flags | None) -> Floats:
        return np.bincount(cells, values, shape[0] * shape[1]).reshape(shape).astype(float)

    mass, counts, is_given = table(weights[rows]), table(None), table(given[rows]) > 0
    label = mass.argmax(axis=1)
    best = np.arange(shape[0]), label
    own, total = mass[best], mass.sum(axis=1)
    against = mass[:, default] + mass[:, 0] * ((label != 0) & (default != 0))
    usual = np.bincount(labels, weights, shape[1])[label] / weights.sum()
    # The binomial tail. A heavy context counts against a cue in full, but for it only once.
    hits = np.minimum(own, counts[best])
    chance = betainc(np.maximum(hits, 1e-9), total - own + 1, usual)
    is_shown = (chance <= _CHANCE) & (counts[best] >= _FEWEST)
    kept = (label != default) & (own >= _MARGIN * against) & (is_shown | is_given[best])
    found: list[Cue] = []
    for one in np.unique(label[kept]).tolist():
        candidates = np.flatnonzero(kept & (label == one))
        gains = (own - against)[candidates]
        chosen = candidates[np.argsort(-gains, kind="stable")[:MOST_CUES]].tolist()
        found += [Cue(f, one, float(own[f] / (total[f] + 1))) for f in chosen]
    return found
