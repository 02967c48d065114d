"""Co-occurrence counts and the vector spaces made from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.settings import SpaceSettings

# A dense array after SVD, and a scipy CSR array without.
Matrix = Any
# So many of the commonest words may be named as the nearest to a sense.
NAMED_WORDS = 20_000


class CountBlock(NamedTuple):
    """Rows of a count matrix in CSR layout, with the entropy of each whole row."""

    first_row: int
    bounds: Ints
    columns: Ints
    counts: Ints
    entropy: Floats


class Projection(NamedTuple):
    """What places a new row of counts in a space.

    `totals` and `entropy` describe the columns, and `all_pairs` the whole count matrix.
    `basis` is V, of shape (columns, dimensions), and has no dimensions without SVD.
    """

    totals: Floats
    entropy: Floats
    all_pairs: float
    basis: Floats


class Slots(NamedTuple):
    """What the tokens right next to a word say about it.

    A slot is a place (two or one before the word, one or two after) holding one of `terms`, or
    the segment's edge. `vectors` has a row for each slot, and `words` one for each of the most
    frequent words in the same space.
    """

    terms: list[str]
    vectors: Floats
    words: Floats


@dataclass(frozen=True)
class Vectors:
    """Row i of `rows` belongs to `words[i]`. Words are in order of frequency, as columns are."""

    settings: SpaceSettings
    words: list[str]
    rows: Matrix
    singular_values: Floats

    @cached_property
    def number(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @property
    def is_reduced(self) -> bool:
        return len(self.singular_values) > 0
