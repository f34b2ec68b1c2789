"""How Numba compiles this package's kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run without the GIL."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A helper that only kernels call, compiled into each caller."""
    compiler = numba.njit(forceinline=True, no_cpython_wrapper=True, error_model="numpy")
    return cast(Function, compiler(function))
