"""Limits that follow the size of the corpus, in running words.

They reach Rapp's values (20 and 100 occurrences, 300 dimensions) at 60 million words.
"""

import math

FULL_SIZE = 60_000_000
# Below these sizes three occurrences earn an entry, and then two.
SMALL_SIZE = 1_200_000
_TINY_SIZE = 200_000


def vector_frequency(size: int) -> int:
    """How often a word must occur to get a vector.

    >>> [vector_frequency(size) for size in (5_000, 1_000_000, 65_000_000)]
    [1, 3, 20]
    """
    return max(1, round(20 * math.sqrt(_fraction(size))))


def entry_frequency(size: int) -> int:
    """How often a word must occur to be an associate, or a descriptor of Rapp's.

    >>> [entry_frequency(size) for size in (100, 5_000, 1_000_000, 8_000_000, 65_000_000)]
    [1, 3, 5, 22, 100]
    """
    floor = min(5, max(1, round(math.log10(max(size, 1))) - 1))
    return max(floor, round(100 * _fraction(size) ** 0.75))


def term_frequency(size: int) -> int:
    """How often a word or phrase must occur to get an entry unasked.

    >>> [term_frequency(size) for size in (100, 50_000, 500_000, 8_000_000, 65_000_000)]
    [1, 2, 3, 22, 100]
    """
    usual = entry_frequency(size)
    return usual if size >= SMALL_SIZE else min(usual, 2 if size < _TINY_SIZE else 3)


def dimensions(size: int) -> int:
    """
    >>> [dimensions(size) for size in (5_000, 1_000_000, 65_000_000)]
    [24, 300, 300]
    """
    return min(300, max(10, round(math.sqrt(size) / 3)))


def _fraction(size: int) -> float:
    return min(1.0, size / FULL_SIZE)
