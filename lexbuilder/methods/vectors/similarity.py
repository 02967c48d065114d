"""Compare vectors, dense or sparse."""

import numpy as np

from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.settings import Metric
from lexbuilder.records.vectors import Matrix

_TINY = np.float32(1e-20)


def dense_rows(rows: Matrix, numbers: Ints | list[int]) -> Floats:
    chosen = rows[numbers]
    return chosen if isinstance(chosen, np.ndarray) else chosen.toarray()


def unit(vectors: Floats) -> Floats:
    """Scaled to length 1. A vector of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / np.maximum(lengths, _TINY)[..., None]


def unit_sum(vectors: Floats) -> Floats:
    """Scaled so that the absolute values sum to 1, since SVD vectors have signs."""
    return vectors / np.maximum(np.abs(vectors).sum(axis=-1, keepdims=True), _TINY)


def similarities(rows: Matrix, vector: Floats, metric: Metric) -> Floats:
    """Each row's similarity to `vector`, 1 at most; NaN for a row of zeros.

    City-block similarity is 1 − d/2, where d, from 0 to 2, is the distance after `unit_sum`.

    >>> rows = np.array([[1.0, 0.0], [1.0, 3.0]])
    >>> similarities(rows, np.array([2.0, 0.0]), Metric.CITY_BLOCK).tolist()
    [1.0, 0.25]
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        if metric == Metric.COSINE:
            return rows @ unit(vector) / np.sqrt((rows * rows).sum(axis=1))
        vector, sums = unit_sum(vector), abs(rows).sum(axis=1)
        if isinstance(rows, np.ndarray):
            return 1 - np.abs(rows / sums[:, None] - vector).sum(axis=1) / 2
        # Start from the distance to an empty row, and correct it in the columns that are filled.
        corrections, there = rows.copy(), vector[rows.indices]
        scaled = rows.data / np.repeat(sums, np.diff(rows.indptr))
        corrections.data = np.abs(scaled - there) - np.abs(there)
        distances = np.abs(vector).sum() + corrections.sum(axis=1)
        return np.where(sums > 0, 1 - distances / 2, np.nan)
