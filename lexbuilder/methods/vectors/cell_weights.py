"""Turn co-occurrence counts into weights. Logarithms are natural."""

import numpy as np
from numpy.typing import ArrayLike

from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.settings import Weighting
from lexbuilder.records.vectors import CountBlock, Projection

CONTEXT_SMOOTHING = 0.75


def weigh(block: CountBlock, row_totals: Ints, weighting: Weighting, columns: Projection) -> Floats:
    """The weight of each count. `row_totals` are the sums of the block's whole rows."""
    counts = block.counts.astype(np.float32)
    if weighting == Weighting.COUNT:
        return counts
    if weighting == Weighting.ENTROPY:
        # Rapp (2003) multiplies by the entropy, where latent semantic analysis divides.
        return np.log1p(counts) * columns.entropy[block.columns].astype(np.float32)
    totals = np.repeat(row_totals.astype(np.float32), np.diff(block.bounds))
    if weighting == Weighting.PPMI:
        expected = totals * _context_shares(columns).astype(np.float32)[block.columns]
        return np.maximum(np.log(counts / expected), 0)
    ratio = log_likelihood(counts, totals, columns.totals[block.columns], columns.all_pairs)
    return ratio.astype(np.float32)


def _context_shares(columns: Projection) -> Floats:
    """Smoothing (Levy, Goldberg and Dagan 2015) curbs PMI's liking for rare context words.

    The shares are scaled to sum to what the kept columns hold of the whole matrix.
    """
    smoothed = columns.totals**CONTEXT_SMOOTHING
    return smoothed / max(smoothed.sum(), 1) * (columns.totals.sum() / columns.all_pairs)


def log_likelihood(
    together: ArrayLike, first: ArrayLike, second: ArrayLike, total: float
) -> Floats:
    """Dunning's (1993) G² for a 2×2 table given by one cell, its two margins and its sum.

    Pairs seen less often than chance would have it score 0.

    >>> log_likelihood([10, 1], [20, 20], [20, 20], 100).round(2).tolist()
    [12.07, 0.0]
    """
    both, a, b = (np.asarray(value, np.float64) for value in (together, first, second))
    ratio = np.zeros(both.shape)
    for seen, row, column in [
        (both, a, b),
        (a - both, a, total - b),
        (b - both, total - a, b),
        (total - a - b + both, total - a, total - b),
    ]:
        expected = np.maximum(row * column / total, 1e-300)
        ratio += seen * np.log(np.where(seen > 0, seen / expected, 1.0))
    return np.where(both * total > a * b, 2 * ratio, 0.0)


def chi_square(together: Floats, first: float, second: Floats, total: float) -> Floats:
    """Pearson's χ² for the same table, likewise 0 below chance.

    >>> chi_square(np.array([10.0]), 20, np.array([20.0]), 100).round(2).tolist()
    [14.06]
    """
    excess = np.maximum(together * total - first * second, 0)
    return total * excess**2 / np.maximum(first * second * (total - first) * (total - second), 1)
