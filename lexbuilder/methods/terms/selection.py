"""Choose the candidates that are units of their own, and not chance meetings or mere pieces."""

import numpy as np

from lexbuilder.methods.terms.matcher import Matches, outermost
from lexbuilder.records.arrays import Flags, Ints

# A tagger errs now and then, and most occurrences must fit the pattern.
_LEAST_FITTING = 0.4
_LEAST_LIFT = 20
_SHARE_OF_VAGUE_WORD, _FEWEST_IF_VAGUE = 4e-4, 6
_LEAST_SHARE_OF_RAREST_WORD = 0.02


def fits_pattern(fitting: Ints, counts: Ints) -> Flags:
    return fitting >= _LEAST_FITTING * counts


def go_together(count: int, frequencies: list[int], size: int) -> bool:
    """Whether words that occur so often among `size` meet `count` times far beyond chance."""
    rarest, *others = sorted(frequencies)
    lift = count * size / (rarest * others[0]) if others else _LEAST_LIFT
    return count >= _LEAST_SHARE_OF_RAREST_WORD * rarest and lift >= _LEAST_LIFT


def is_vaguely_modified(count: int, share: float) -> bool:
    """Whether a phrase is too rare to be a term, if its adjective has this `share` of the language.

    The commonest, such as new and same, go with any noun.
    """
    return share >= _SHARE_OF_VAGUE_WORD and count < _FEWEST_IF_VAGUE


def is_titled(count: int, frequencies: list[int]) -> bool:
    """Whether a name only adds a word, such as Mr, that stands before a great many others."""
    return count >= 0.5 * frequencies[-1] and count < _LEAST_SHARE_OF_RAREST_WORD * frequencies[0]


def standing_alone(matches: Matches, sizes: Ints, fewest: Ints) -> Flags:
    """Which phrases, of so many words, occur `fewest` times outside the longer ones that do."""
    kept = np.zeros(len(sizes), bool)
    for size in np.unique(sizes)[::-1]:
        own = matches.only((kept | (sizes == size))[matches.phrase])
        free = np.bincount(own.phrase[outermost(own.start, own.length)], minlength=len(sizes))
        kept |= (sizes == size) & (free >= fewest)
    return kept
