"""Truncated SVD of a sparse matrix by randomised subspace iteration.

Halko, Martinsson and Tropp (2011). Time is O(entries × dimensions × rounds); memory is a second
copy of the matrix and a few dense arrays of shape (rows, dimensions).
"""

from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from lexbuilder.methods.kernel import kernel
from lexbuilder.methods.vectors.row_sums import add_rows
from lexbuilder.progress import Advance
from lexbuilder.records.arrays import Floats, Ints
from lexbuilder.records.vectors import Matrix
from lexbuilder.workers import Workers

ROUNDS = 3
_OVERSAMPLING = 20
_ENTRIES_A_BLOCK = 500_000
_NEGLIGIBLE = 1e-4


def truncated_svd(
    matrix: Matrix,
    dimensions: int,
    seed: int,
    workers: Workers,
    advance: Advance = lambda amount: None,
) -> tuple[Floats, Floats, Floats]:
    """U·Σ, the singular values and V, with fewer dimensions where the rank is lower.

    Advances ROUNDS + 1 times.

    >>> from scipy.sparse import csr_array
    >>> matrix = csr_array(np.diag([3, 0, 4]).astype(np.float32))
    >>> truncated_svd(matrix, 5, 0, Workers(1))[1].round(3).tolist()
    [4.0, 3.0]
    """
    width = min(dimensions + _OVERSAMPLING, *matrix.shape)
    transposed = _transposed(matrix, workers)
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], width), np.float32)
    for remaining in reversed(range(ROUNDS)):
        basis = multiply(transposed, multiply(matrix, basis, workers), workers)
        if remaining:  # LU keeps the columns apart at a third of QR's cost.
            basis = linalg.lu(basis, permute_l=True, overwrite_a=True, check_finite=False)[0]
        else:
            basis = linalg.qr(basis, mode="economic", overwrite_a=True, check_finite=False)[0]
        advance(1)
    del transposed
    projected = multiply(matrix, basis, workers)
    precise = projected.astype(np.float64)
    squares, turn = np.linalg.eigh(precise.T @ precise)
    values = np.sqrt(np.maximum(squares[::-1][:dimensions], 0))
    values = values[values > _NEGLIGIBLE * values[0]]
    turn = turn[:, ::-1][:, : len(values)].astype(np.float32)
    advance(1)
    return projected @ turn, values.astype(np.float32), basis @ turn


def _transposed(matrix: Matrix, workers: Workers) -> Matrix:
    weights, rows = (workers.memory.array(matrix.nnz, kind) for kind in (np.float32, np.int32))
    bounds = np.zeros(matrix.shape[1] + 1, np.int32)
    _transpose(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data,
        bounds,
        rows,
        weights,
    )
    return sparse.csr_array((weights, rows, bounds), shape=matrix.shape[::-1])


def multiply(matrix: Matrix, dense: Floats, workers: Workers) -> Floats:
    """A CSR matrix times a dense one, in blocks of rows."""
    dense = np.ascontiguousarray(dense, np.float32)
    product = np.zeros((matrix.shape[0], dense.shape[1]), np.float32)
    bounds, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    cuts = np.searchsorted(bounds, np.arange(0, bounds[-1], _ENTRIES_A_BLOCK))

    def multiply_rows(rows: tuple[int, int]) -> None:
        first, last = rows
        add_rows(bounds[first : last + 1], columns, matrix.data, dense, product[first:last])

    list(workers.map(multiply_rows, pairwise(np.union1d(cuts, [len(product)]).tolist())))
    return product


@kernel
def _transpose(
    bounds: Ints, columns: Ints, weights: Floats, new_bounds: Ints, rows: Ints, new_weights: Floats
) -> None:
    """scipy's would put the copy in memory, whatever its size."""
    for column in columns:
        new_bounds[column + 1] += 1
    for column in range(1, len(new_bounds)):
        new_bounds[column] += new_bounds[column - 1]
    free = new_bounds.copy()
    for row in range(len(bounds) - 1):
        for at in range(bounds[row], bounds[row + 1]):
            place = free[columns[at]]
            rows[place], new_weights[place] = row, weights[at]
            free[columns[at]] += 1
