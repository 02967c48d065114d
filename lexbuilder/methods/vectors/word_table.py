"""A space's vectors, reached by the word numbers of a text."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from lexbuilder.methods.contexts.windows import NONE
from lexbuilder.methods.vectors.similarity import dense_rows, unit
from lexbuilder.methods.vectors.svd import add_rows
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.vectors import Matrix, Vectors
from lexbuilder.records.vocabulary import Vocabulary

NAMED_WORDS = 20_000


@dataclass(frozen=True)
class WordTable:
    """`row[word]` is the word's row of `rows`, or NONE; so is `row[NONE]`.

    The two numberings differ once text has been added or removed since the space was made.
    """

    row: Ints
    rows: Matrix
    frequency: Ints

    @classmethod
    def of(cls, vectors: Vectors, vocabulary: Vocabulary) -> "WordTable":
        if vocabulary.terms[: len(vectors.words)] == vectors.words:
            words = np.arange(len(vectors.words))
        else:
            words = np.array([vocabulary.find(word) for word in vectors.words])
        return cls.for_words(words, vectors.rows, vocabulary)

    @classmethod
    def for_words(cls, words: Ints, rows: Matrix, vocabulary: Vocabulary) -> "WordTable":
        row = np.full(len(vocabulary.terms) + 1, NONE, np.int32)
        row[words] = np.arange(len(words))
        row[NONE] = NONE
        return cls(row, rows, np.where(words == NONE, 0, vocabulary.frequency[words]))

    def has(self, words: Ints) -> Flags:
        return self.row[words] != NONE

    def vectors(self, words: Ints) -> Floats:
        return dense_rows(self.rows, self.row[words])

    def normalised(self) -> "WordTable":
        """Unit vectors, so that a frequent word weighs no more in a sum than a rare one."""
        if sparse.issparse(self.rows):
            lengths = np.sqrt((self.rows * self.rows).sum(axis=1))
            return replace(self, rows=sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ self.rows)
        return replace(self, rows=unit(self.rows))

    def standardised(self) -> "WordTable":
        """Unit vectors, less what all words share. Sparse rows are only scaled."""
        if sparse.issparse(self.rows):
            return self.normalised()
        rows = unit(self.rows)
        weights = np.sqrt(self.frequency, dtype=np.float32)
        mean = weights @ rows / max(weights.sum(), np.float32(1))
        return replace(self, rows=unit(rows - mean * rows.any(axis=1, keepdims=True)))

    def commonest(self) -> Floats | None:
        """Unit vectors of the words that may be named as a sense's nearest, if they are dense."""
        return None if sparse.issparse(self.rows) else unit(self.rows[:NAMED_WORDS])

    def add_up(self, words: Ints, weights: Floats) -> Floats:
        """For each row of `words`, the weighted sum of their vectors."""
        return weighted_sums(self.row[words], weights, self.rows)


def weighted_sums(index: Ints, weights: Floats, rows: Matrix) -> Floats:
    """For each row of `index`, the sum of the `rows` that it names, leaving out NONE."""
    weights = np.broadcast_to(weights.astype(np.float32, copy=False), index.shape)
    used = (index != NONE) & (weights != 0)
    bounds = np.concatenate([[0], np.cumsum(np.count_nonzero(used, axis=1))])
    if sparse.issparse(rows):
        shape = (len(index), rows.shape[0])
        picks = sparse.csr_array((weights[used], index[used], bounds), shape=shape)
        return (picks @ rows).toarray().astype(np.float32, copy=False)
    sums = np.zeros((len(index), rows.shape[1]), np.float32)
    add_rows(bounds, index[used], weights[used], rows, sums)
    return sums
