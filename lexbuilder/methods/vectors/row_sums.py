"""Add up chosen rows of a dense matrix."""

import numpy as np

from lexbuilder.methods.kernel import kernel
from lexbuilder.records.arrays import Floats, Ints


def weighted_sums(index: Ints, weights: Floats, rows: Floats | Ints) -> Floats:
    """For each row of `index`, the sum of the `rows` that it names. -1 names none."""
    weights = np.broadcast_to(weights.astype(np.float32, copy=False), index.shape)
    used = (index >= 0) & (weights != 0)
    bounds = np.concatenate([[0], np.cumsum(np.count_nonzero(used, axis=1))])
    sums = np.zeros((len(index), rows.shape[1]), np.float32)
    add_rows(bounds, index[used], weights[used], rows, sums)
    return sums


@kernel
def add_rows(
    bounds: Ints, columns: Ints, weights: Floats, dense: Floats | Ints, sums: Floats
) -> None:
    """Add to each row of `sums` its weighted rows of `dense`, four at a time for speed."""
    for row in range(len(sums)):
        total = sums[row]
        at, end = bounds[row], bounds[row + 1]
        while at + 4 <= end:
            a, b = dense[columns[at]], dense[columns[at + 1]]
            c, d = dense[columns[at + 2]], dense[columns[at + 3]]
            p, q, r, s = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            for k in range(len(total)):
                total[k] += p * a[k] + q * b[k] + r * c[k] + s * d[k]
            at += 4
        for rest in range(at, end):
            a, p = dense[columns[rest]], weights[rest]
            for k in range(len(total)):
                total[k] += p * a[k]
