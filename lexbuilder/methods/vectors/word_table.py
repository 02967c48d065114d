"""A space's vectors, reached by the word numbers of a text."""

from dataclasses import dataclass

import numpy as np

from lexbuilder.methods.contexts.windows import NONE
from lexbuilder.methods.vectors.similarity import dense_rows
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.vectors import Matrix, Vectors
from lexbuilder.records.vocabulary import Vocabulary


@dataclass(frozen=True)
class WordTable:
    """`row[word]` is the word's row of `rows`, or NONE; so is `row[NONE]`.

    The two numberings differ once text has been added or removed since the space was made.
    """

    row: Ints
    rows: Matrix

    @classmethod
    def of(cls, vectors: Vectors, vocabulary: Vocabulary) -> "WordTable":
        if vocabulary.terms[: len(vectors.words)] == vectors.words:
            words = np.arange(len(vectors.words))
        else:
            words = np.array([vocabulary.find(word) for word in vectors.words])
        row = np.full(len(vocabulary.terms) + 1, NONE, np.int32)
        row[words] = np.arange(len(words))
        row[NONE] = NONE
        return cls(row, vectors.rows)

    def has(self, words: Ints) -> Flags:
        return self.row[words] != NONE

    def vectors(self, words: Ints) -> Floats:
        return dense_rows(self.rows, self.row[words])
