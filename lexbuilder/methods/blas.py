"""Keep linear algebra repeatable."""

from contextlib import AbstractContextManager

import scipy.linalg  # noqa: F401  (its BLAS must be loaded before it can be limited)
from threadpoolctl import threadpool_limits


def single_threaded() -> AbstractContextManager[object]:
    """Threaded BLAS sums in an order that varies with the cores. Workers run blocks instead."""
    return threadpool_limits(1)
