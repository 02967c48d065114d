"""Run fixed blocks of work on any number of cores or machines, with the same result."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from lexbuilder.errors import InputError, LexbuilderError
from lexbuilder.memory import Memory, give_back

if TYPE_CHECKING:
    from lexbuilder.dask_pool import DaskPool

Block = TypeVar("Block")
Result = TypeVar("Result")

_BLOCKS_WORTH_FORKING = 10


class Workers:
    """`scheduler` is the address of a Dask scheduler, which takes the work that is `spread`."""

    def __init__(
        self, count: int | None = None, scheduler: str | None = None, memory: float | None = None
    ) -> None:
        if count is not None and count < 1:
            raise InputError(f"--workers must be 1 or more, not {count}.")
        self.memory = Memory.of(memory)
        self.count = count or min(_usable_cores(), self.memory.processes)
        self._scheduler = scheduler
        self._dask: DaskPool | None = None

    def close(self) -> None:
        if self._dask:
            self._dask.close()
            self._dask = None

    def map(self, work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
        """Yield the results in order, from this process's threads, which may share its arrays.

        Threads suit kernels, BLAS, polars and zstd, which release the GIL.
        """
        if self.count == 1:
            return map(work, blocks)
        return self._in_order(ThreadPoolExecutor(self.count), work, blocks)

    def spread(
        self, work: Callable[[Block], Result], blocks: Iterable[Block], holds_gil: bool = False
    ) -> Iterator[Result]:
        """The same for work that may run anywhere: it alters nothing, and reads no database."""
        if self._scheduler:
            from lexbuilder.dask_pool import DaskPool

            self._dask = self._dask or DaskPool(self._scheduler)
            return self._dask.map(work, blocks)
        return self._forked(work, list(blocks)) if holds_gil else self.map(work, blocks)

    def _forked(self, work: Callable[[Block], Result], blocks: Sequence[Block]) -> Iterator[Result]:
        """Forked processes share the loaded arrays, but only Linux forks safely.

        Threads would be no substitute: two that contend for the GIL take 40% longer than one.
        """
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        can_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
        if not can_fork or self.count == 1 or len(blocks) < _BLOCKS_WORTH_FORKING:
            yield from map(work, blocks)
            return
        yield work(blocks[0])  # Compiles the kernels once, for all to inherit.
        give_back()
        pool = ProcessPoolExecutor(self.count, multiprocessing.get_context("fork"), _adopt, (work,))
        try:
            yield from self._in_order(pool, _do_adopted, blocks[1:])
        except BrokenExecutor:
            raise LexbuilderError(
                "A worker was killed, perhaps for want of memory. Try again with fewer --workers."
            ) from None

    def _in_order(
        self, pool: Executor, work: Callable[[Block], Result], blocks: Iterable[Block]
    ) -> Iterator[Result]:
        """Work only a few blocks ahead, to bound memory."""
        pending: deque[Future[Result]] = deque()
        try:
            for block in blocks:
                pending.append(pool.submit(work, block))
                if len(pending) > 3 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


_adopted: list[Callable[[Any], Any]] = []


def _adopt(work: Callable[[Any], Any]) -> None:
    """Set up a forked worker. It leaves Ctrl-C to its parent, and does not outlive it."""
    import gc
    import multiprocessing
    import signal
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)  # Staying would keep the build lock, which it inherited.

    gc.freeze()  # Collecting the parent's objects would copy their pages.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    _adopted.append(work)


def _do_adopted(block: Any) -> Any:
    return _adopted[-1](block)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


# For work that is too small to share.
ALONE = Workers(1)
