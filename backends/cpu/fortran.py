"""Calling one of SciPy's BLAS or LAPACK routines for each item of a batch.

Every argument of such a routine is an address. So a batch is a table of addresses, a row per
item, and one compiled loop over that table serves all routines and dtypes.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.linalg import cython_blas, cython_lapack

from phi.backends.common.conditions import MIN_COMPILED_BATCH
from phi.core.dtypes import DType
from phi.core.errors import InvalidArgument

_BLAS = scipy.show_config(mode="dicts")["Build Dependencies"]["blas"]
INTEGER: DType = np.dtype("int64" if _BLAS.get("cython blas ilp64") else "int32")

_PREFIXES = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}
_TABLE_ROWS = 4096  # at a time, so that the table stays in cache and small beside the data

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


def call_each(name: str, dtype: DType, count: int, *arguments: Any) -> None:
    """Call a routine `count` times. An argument is a flag, an int, a shared array or an `Each`."""
    address, function = _routine(name, dtype, len(arguments))
    held = [_in_memory(argument) for argument in arguments]
    bases = np.array([array.ctypes.data for array, _, _ in held], np.intp)
    strides = np.array([stride for _, stride, _ in held], np.intp)
    for start in range(0, count, _TABLE_ROWS):
        stop = min(start + _TABLE_ROWS, count)
        table = bases + np.arange(start, stop)[:, None] * strides
        for column, (_, stride, items) in enumerate(held):
            if items is not None:
                table[:, column] = bases[column] + items[start:stop] * stride
        if count < MIN_COMPILED_BATCH:
            for row in table.tolist():
                function(*row)
        else:
            from phi.backends.cpu.fortran_loop import loop_for

            loop_for(len(arguments))(address, table)


def with_workspace(name: str, dtype: DType, count: int, before: Any, after: Any) -> None:
    """Call a routine whose arguments are `before`, `work`, `lwork` and `after`."""
    wanted = np.zeros(1, dtype)
    call_each(name, dtype, 1, *before, wanted, -1, *after)
    size = int(wanted[0].real * 1.001) + 1  # float32 may round a large size down
    call_each(name, dtype, count, *before, np.empty(size, dtype), size, *after)


def _in_memory(argument: Any) -> tuple[NDArray[Any], int, Any]:
    """Return an array that holds the argument, the bytes between items, and which items."""
    if isinstance(argument, Each):
        return argument.array, argument.array.strides[0], argument.items
    if isinstance(argument, str):
        return np.array(argument, "S1"), 0, None
    if isinstance(argument, int):
        if argument > np.iinfo(INTEGER).max:
            raise InvalidArgument(f"the size {argument} is over LAPACK's limit for {INTEGER}")
        return np.array(argument, INTEGER), 0, None
    return argument, 0, None


@cache
def _routine(name: str, dtype: DType, arity: int) -> tuple[int, Callable[..., None]]:
    capsules = {**cython_blas.__pyx_capi__, **cython_lapack.__pyx_capi__}
    capsule = capsules[_PREFIXES[dtype.name] + name]
    address = _capsule_pointer(capsule, _capsule_name(capsule))
    return address, ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arity)(address)
