"""Run blocks of work on the workers of a Dask scheduler. Only this module knows Dask."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any, TypeVar

from lexbuilder.errors import InputError, LexbuilderError

Block = TypeVar("Block")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_WAIT_SECONDS = 60
_BLOCKS_AHEAD = 3
_ATTEMPTS = 3


@dataclass
class _Parcel:
    """Dask would search plain lists and strings for its own keys."""

    contents: Any


class DaskPool:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                '--scheduler needs an extra. In lexbuilder\'s folder, run `pip install ".[dask]"`.'
            ) from None
        self._address = address
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
            ) from None
        try:
            self._check_workers()
        except LexbuilderError:
            self.close()
            raise

    def close(self) -> None:
        self._client.close()

    def map(self, work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
        """Yield the results in order. `work`, with all that it refers to, is sent to each worker
        once. Dask does a lost worker's blocks again on the others.
        """
        from distributed import KilledWorker

        ahead = _BLOCKS_AHEAD * max(sum(self._client.nthreads().values()), 1)
        sent = self._send(work)
        pending: deque[tuple[Block, Any]] = deque()

        def submit(block: Block) -> tuple[Block, Any]:
            return block, self._client.submit(_do, sent, _Parcel(block), pure=False)

        def first_result() -> Result:
            nonlocal sent, pending
            for _ in range(_ATTEMPTS):
                try:
                    result = pending[0][1].result()
                except (CancelledError, KilledWorker):  # Perhaps every copy of `work` is lost.
                    sent = self._send(work)
                    pending = deque(submit(block) for block, _ in pending)
                else:
                    pending.popleft()
                    return result
            raise LexbuilderError(
                f"The workers of {self._address} keep dying, perhaps for want of memory. "
                "Give each more, and run this again."
            )

        for block in blocks:
            pending.append(submit(block))
            if len(pending) > ahead:
                yield first_result()
        while pending:
            yield first_result()

    def _send(self, work: Callable[[Any], Any]) -> Any:
        self._wait_for_a_worker()
        [sent] = self._client.scatter([_Parcel(work)], broadcast=True, hash=False)
        return sent

    def _wait_for_a_worker(self) -> None:
        try:
            if self._client.status != "running":
                raise OSError
            self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except OSError:
            raise LexbuilderError(
                f"The scheduler at {self._address} is gone or has no worker. Start one with "
                f"`dask worker {self._address}`, and run this again."
            ) from None

    def _check_workers(self) -> None:
        self._wait_for_a_worker()
        ours = metadata.version("lexbuilder")
        theirs = self._client.run(metadata.version, "lexbuilder", on_error="return")
        if others := [worker for worker, version in theirs.items() if version != ours]:
            raise InputError(
                f"The worker at {others[0]} lacks lexbuilder {ours}. Install it there."
            )


def _do(work: _Parcel, block: _Parcel) -> Any:
    _hold_blas_to_one_thread()
    return work.contents(block.contents)


@cache
def _hold_blas_to_one_thread() -> None:
    """For good, since the worker's threads may be in the midst of other blocks."""
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded before it can be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
