"""Compile a function with numba, with the options that all kernels share."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compiled on first use and cached on disk. It releases the GIL, so threads run it at once."""
    vectorise = {"reassoc", "contract"}
    options = {"cache": True, "nogil": True, "fastmath": vectorise, "error_model": "numpy"}
    return numba.njit(**options)(function)
