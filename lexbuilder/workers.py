"""Run fixed blocks of work on several cores, with the same result on any number of them."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from lexbuilder.errors import InputError

Block = TypeVar("Block")
Result = TypeVar("Result")


class Workers:
    """Threads suffice, since the kernels, BLAS, polars and zstd all release the GIL."""

    def __init__(self, count: int | None = None) -> None:
        if count is not None and count < 1:
            raise InputError(f"--workers must be 1 or more, not {count}.")
        self.count = count or _usable_cores()

    def map(self, work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
        """Yield the results in order, working only a few blocks ahead to bound memory."""
        pending: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.count)
        try:
            for block in blocks:
                pending.append(pool.submit(work, block))
                if len(pending) > 2 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
