"""Keep the arrays that grow with the text within the memory that a command may use."""

import io
import mmap
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from weakref import WeakSet

from lexbuilder.errors import InputError, LexbuilderError

_GIGABYTE = 1 << 30
_LEAST_GIGABYTES = 1
# A build holds four such arrays at once, and its vectors and vocabulary beside them.
_PARTS = 16
# The system brings in pages beside the one that is read.
_READ_AROUND = 1 << 21
_CONTAINER_LIMITS = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]

_mappings: WeakSet[mmap.mmap] = WeakSet()


@dataclass(frozen=True)
class Memory:
    limit: int

    @classmethod
    def of(cls, gigabytes: float | None) -> "Memory":
        """By default, half of what the machine or container has."""
        if gigabytes is None:
            return cls(_installed() // 2)
        if not _LEAST_GIGABYTES <= gigabytes < 1e6:
            raise InputError(f"--memory is in GB, from {_LEAST_GIGABYTES}, not {gigabytes}.")
        return cls(int(gigabytes * _GIGABYTE))

    @property
    def processes(self) -> int:
        """How many workers there is room for."""
        return max(1, 2 * self.limit // _GIGABYTE - 1)

    def array(self, count: int, dtype: Any) -> Any:
        """A large one lives in a temporary file, whose pages the system takes back at need."""
        import numpy as np

        size = int(count) * np.dtype(dtype).itemsize
        if size <= self.limit // _PARTS:
            return np.empty(count, dtype)
        with _needing_room(), tempfile.TemporaryFile() as file:
            file.truncate(size)
            if hasattr(os, "posix_fallocate"):  # Else a full disk would end the process later.
                os.posix_fallocate(file.fileno(), 0, size)
            return np.frombuffer(_mapped(file), dtype)


class GrowingArray:
    """An array that comes in pieces. It too moves to a temporary file once it is large.

    A list of the pieces would not do: the allocator keeps their memory after they are let go.
    """

    def __init__(self, memory: Memory, dtype: Any) -> None:
        self._dtype, self._room = dtype, memory.limit // _PARTS
        self._file: IO[bytes] = io.BytesIO()

    def append(self, piece: Any) -> None:
        with _needing_room():
            self._file.write(piece.astype(self._dtype, order="C", copy=False))
            if isinstance(held := self._file, io.BytesIO) and held.tell() > self._room:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115  (`finish` closes it)
                self._file.write(held.getbuffer())

    def finish(self) -> Any:
        """All the pieces end to end."""
        import numpy as np

        held, self._file = self._file, io.BytesIO()
        if isinstance(held, io.BytesIO):
            # numpy's own memory has huge pages, which are much quicker to read at random.
            return np.frombuffer(held.getbuffer(), self._dtype).copy()
        with _needing_room(), held:
            held.flush()
            return np.frombuffer(_mapped(held), self._dtype)


def read_once(array: Any, start: int, stop: int) -> Any:
    """A copy of this part. If the array is on disk, its pages there are given up."""
    part = array[start:stop].copy()
    mapping = getattr(array.base, "obj", None)
    if isinstance(mapping, mmap.mmap) and mapping in _mappings and len(part):
        first = int(start) * array.itemsize // _READ_AROUND * _READ_AROUND
        mapping.madvise(mmap.MADV_DONTNEED, first, int(stop) * array.itemsize - first)
    return part


def give_back() -> None:
    """Begin a step without the last one's memory: pages of arrays on disk, and what glibc keeps."""
    import ctypes

    for mapping in list(_mappings):
        mapping.madvise(mmap.MADV_DONTNEED)  # The file keeps what was written.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _mapped(file: IO[bytes]) -> mmap.mmap:
    give_back()
    mapping = mmap.mmap(file.fileno(), 0)
    if hasattr(mmap, "MADV_DONTNEED"):  # Windows lacks it.
        _mappings.add(mapping)
    return mapping


@contextmanager
def _needing_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LexbuilderError(
            f"{tempfile.gettempdir()}: {error.strerror}. The text needs room there; set TMPDIR "
            "to a larger disk, or raise --memory."
        ) from None


def _installed() -> int:
    if not hasattr(os, "sysconf"):
        return 16 * _GIGABYTE
    limits = (
        Path(file).read_text().strip() for file in _CONTAINER_LIMITS if os.access(file, os.R_OK)
    )
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([physical, *(int(limit) for limit in limits if limit.isdigit())])
