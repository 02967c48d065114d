"""What a tagged corpus says of a set of occurrences."""

from collections.abc import Sequence

import numpy as np

from lexbuilder.records.arrays import Ints

_USUAL_SHARE = 0.6


def usual(numbers: Ints, names: Sequence[str]) -> str:
    """The tag that most of the tagged ones have, or "". Number 0 is for the untagged.

    >>> usual(np.array([0, 0, 0, 2, 2, 1]), ["", "noun", "verb"])
    'verb'
    """
    counts = np.bincount(numbers, minlength=1)
    counts[0] = 0
    return names[int(counts.argmax())] if counts.max() >= _USUAL_SHARE * counts.sum() else ""
