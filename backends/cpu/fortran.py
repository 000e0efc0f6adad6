"""Calling one of SciPy's BLAS or LAPACK routines for each item of a batch.

Every argument of such a routine is an address. So a batch is a table of addresses, a row per
item, and one compiled loop over that table serves all routines and dtypes.
"""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.linalg import cython_blas, cython_lapack

from phi.backends.cpu import threads
from phi.backends.cpu.conditions import MIN_SHARED, MIN_SHARED_COST, SHARE_COST, repays_compiling
from phi.core.dtypes import DType
from phi.core.errors import InvalidArgument

_BLAS = scipy.show_config(mode="dicts")["Build Dependencies"]["blas"]
INTEGER: DType = np.dtype("int64" if _BLAS.get("cython blas ilp64") else "int32")
MAX_INTEGER = int(np.iinfo(INTEGER).max)

_PREFIXES = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}
_TABLE_ROWS = 4096  # at a time, so that the table stays in cache and small beside the data
_MAX_SHARED_COST = 1024**3  # a dearer call fills OpenBLAS's own threads

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Each(NamedTuple):
    """An argument that differs between items: item i gets `array[i]`, or `array[items[i]]`."""

    array: NDArray[Any]
    items: NDArray[Any] | None = None


class Scratch(NamedTuple):
    """An argument that the routine overwrites and nobody reads. Each thread has its own."""

    size: int
    dtype: DType


def call_each(name: str, dtype: DType, count: int, *arguments: Any, cost: int = 0) -> None:
    """Call a routine `count` times. An argument is a flag, an int, a shared array or one of these.

    `cost` is about the multiplications in one call. Many calls of middling cost are shared between
    our threads, and a dear one is left to BLAS's.
    """
    address, function = _routine(name, dtype, len(arguments))
    is_shared = count >= MIN_SHARED and MIN_SHARED_COST <= cost <= _MAX_SHARED_COST
    most_calls = count // MIN_SHARED if is_shared else _TABLE_ROWS
    share = max(1, min(SHARE_COST // max(cost, 1), most_calls))  # Ctrl-C waits for one
    loop = _compiled_loop(len(arguments)) if repays_compiling(count) else None
    starts = iter(range(0, count, share))  # the GIL makes `next` atomic

    def work() -> None:
        held = [_in_memory(argument) for argument in arguments]
        bases = np.array([array.ctypes.data for array, _, _ in held], np.intp)
        strides = np.array([stride for _, stride, _ in held], np.intp)
        for start in starts:
            stop = min(start + share, count)
            table = bases + np.arange(start, stop)[:, None] * strides
            for column, (_, stride, items) in enumerate(held):
                if items is not None:
                    table[:, column] = bases[column] + items[start:stop] * stride
            if loop:
                loop(address, table)
            else:
                for row in table.tolist():
                    function(*row)

    if is_shared:
        threads.together_on_serial_blas(work, count * cost // SHARE_COST, lambda: deque(starts, 0))
    else:
        work()


@threads.load_once
def _compiled_loop(arity: int) -> Callable[..., None]:
    from phi.backends.cpu.fortran_loop import loop_for

    return loop_for(arity)


def _in_memory(argument: Any) -> tuple[NDArray[Any], int, Any]:
    """Return an array that holds the argument, the bytes between items, and which items."""
    if isinstance(argument, Each):
        return argument.array, argument.array.strides[0], argument.items
    if isinstance(argument, Scratch):
        return np.empty(*argument), 0, None
    if isinstance(argument, str):
        return np.array(argument, "S1"), 0, None
    if isinstance(argument, int):
        if argument > MAX_INTEGER:
            raise InvalidArgument(f"the size {argument} is over LAPACK's limit for {INTEGER}")
        return np.array(argument, INTEGER), 0, None
    return argument, 0, None


@cache
def _routine(name: str, dtype: DType, arity: int) -> tuple[int, Callable[..., None]]:
    capsules = {**cython_blas.__pyx_capi__, **cython_lapack.__pyx_capi__}
    capsule = capsules[_PREFIXES[dtype.name] + name]
    address = _capsule_pointer(capsule, _capsule_name(capsule))
    return address, ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arity)(address)
