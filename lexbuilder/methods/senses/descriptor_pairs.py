"""Rapp's (2003) sense descriptors: two associates that differ, yet add up to the word."""

from functools import cache

import numpy as np

from lexbuilder.methods.vectors.similarity import unit_sum
from lexbuilder.records.arrays import Floats, Ints

ASSOCIATES = 20
_TINY = 1e-9


def rank_pairs(word: Floats, associates: Floats) -> tuple[Ints, Ints, Floats]:
    """All pairs of rows of `associates`, best first, as (first, second, complementarity).

    The complementarity of X and Y for the word A is d(X, Y) / d(X + Y, 2A), where d is the
    city-block distance and all three are normalised. Time is O(associates² × dimensions).

    >>> associates = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1]])
    >>> first, second, score = rank_pairs(np.array([1.0, 2, 2]), associates)
    >>> int(first[0]), int(second[0]), round(float(score[0]), 2)
    (1, 2, 2.5)
    """
    first, second = _all_pairs(len(associates))
    associates = unit_sum(associates)
    x, y = associates[first], associates[second]
    apart = np.abs(x - y).sum(axis=1)
    x += y
    x -= 2 * unit_sum(word)
    scores = apart / np.maximum(np.abs(x, out=x).sum(axis=1), _TINY)
    order = np.argsort(-scores, kind="stable")
    return first[order], second[order], scores[order]


@cache
def _all_pairs(count: int) -> tuple[Ints, ...]:
    return np.triu_indices(count, 1)
