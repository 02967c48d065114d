"""Keep the arrays that grow with the text within the memory that a command may use."""

import mmap
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexbuilder.errors import InputError, LexbuilderError

_GIGABYTE = 1 << 30
_LEAST_GIGABYTES = 1
# A build holds four such arrays at once, and its vectors and vocabulary beside them.
_PARTS = 16
_CONTAINER_LIMITS = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]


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
        try:
            with tempfile.TemporaryFile() as file:
                file.truncate(size)
                if hasattr(os, "posix_fallocate"):  # Else a full disk would end the process later.
                    os.posix_fallocate(file.fileno(), 0, size)
                return np.frombuffer(mmap.mmap(file.fileno(), size), dtype)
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
