"""Compile a function with numba, with the options that all kernels share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_is_interpreted = ContextVar("is_interpreted", default=False)


def kernel(function: Function) -> Function:
    """Compiled on first use and cached on disk. It releases the GIL, so threads run it at once."""
    return cast(Function, _Kernel(function))


@contextmanager
def interpreted() -> Iterator[None]:
    """Run this thread's kernels as plain Python. On one sentence that beats starting numba."""
    token = _is_interpreted.set(True)
    try:
        yield
    finally:
        _is_interpreted.reset(token)


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self.__module__ = function, function.__module__

    def __reduce__(self) -> str:
        """Pickled by name, so that a cluster's worker compiles and caches its own."""
        return self._function.__qualname__

    def __call__(self, *arguments: Any) -> Any:
        return (self._function if _is_interpreted.get() else self._compiled)(*arguments)

    @cached_property
    def _compiled(self) -> Any:
        import numba

        vectorise = {"reassoc", "contract"}
        options = {"cache": True, "nogil": True, "fastmath": vectorise, "error_model": "numpy"}
        # No kernel is called from C, and that wrapper takes a while to compile.
        return numba.njit(no_cfunc_wrapper=True, **options)(self._function)

    @property
    def _numba_type_(self) -> Any:
        """By this numba knows a kernel that another one calls."""
        return self._compiled._numba_type_
