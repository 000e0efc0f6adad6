"""cuBLAS and cuSOLVER. Only this module uses CuPy's raw bindings, which are not its public API.

The libraries read a C-ordered matrix as its transpose.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import cupy
import numpy as np
from cupy.cuda import device, runtime
from cupy_backends.cuda.libs import cublas, cusolver

from phi.backends.gpu.compiler import runs_cuda
from phi.core.dtypes import DType
from phi.core.errors import InvalidArgument

LOWER, UPPER = cublas.CUBLAS_FILL_MODE_LOWER, cublas.CUBLAS_FILL_MODE_UPPER
LEFT, RIGHT = cublas.CUBLAS_SIDE_LEFT, cublas.CUBLAS_SIDE_RIGHT
UNIT, NON_UNIT = cublas.CUBLAS_DIAG_UNIT, cublas.CUBLAS_DIAG_NON_UNIT
OPERATIONS = {"N": cublas.CUBLAS_OP_N, "T": cublas.CUBLAS_OP_T, "C": cublas.CUBLAS_OP_C}
MAX_INDEX = 2**31 - 1

_PREFIXES = {"f": "s", "d": "d", "F": "c", "D": "z"}
_TYPES = {
    "f": runtime.CUDA_R_32F,
    "d": runtime.CUDA_R_64F,
    "F": runtime.CUDA_C_32F,
    "D": runtime.CUDA_C_64F,
}


@cache
def blas(name: str, dtype: DType) -> Callable[..., Any]:
    """Return a cuBLAS routine, which runs on the current device and stream."""
    routine, handle = getattr(cublas, _PREFIXES[dtype.char] + name), device.get_cublas_handle
    return lambda *arguments: routine(handle(), *arguments)


@cache
def solver(name: str, dtype: DType) -> Callable[..., Any]:
    """Return a cuSOLVER routine with 32-bit sizes."""
    routine, handle = getattr(cusolver, _PREFIXES[dtype.char] + name), device.get_cusolver_handle
    return lambda *arguments: routine(handle(), *arguments)


def constant(value: int, dtype: DType) -> int:
    """Return the address of a scalar on the host."""
    return _constant(value, dtype)[0]


@cache
def _constant(value: int, dtype: DType) -> tuple[int, Any]:
    array = np.full(1, value, dtype)
    return array.ctypes.data, array


def type_code(array: Any) -> int:
    return int(_TYPES[array.dtype.char])


def refuse_beyond_32_bits(name: str, m: int, n: int) -> None:
    if m * n > MAX_INDEX:
        raise InvalidArgument(
            f"on a GPU, {name} works on matrices of at most {MAX_INDEX:,} elements, got {m} x {n}"
        )


@cache
def has_wide_solver(name: str) -> bool:
    """ROCm has none of these routines, and older versions of CUDA lack some."""
    return runs_cuda() and hasattr(_library(), f"cusolverDnX{name}")


def wide_solver(name: str, before: Sequence[int], after: Sequence[int], batch: int = 0) -> None:
    """Call a cuSOLVER routine with 64-bit sizes, which CuPy does not bind.

    Its workspaces stand between the arguments `before` and `after`. Only batched routines take a
    `batch`, which comes last.
    """
    handle, last = device.get_cusolver_handle(), [batch] if batch else []
    cusolver.setStream(handle, cupy.cuda.get_current_stream().ptr)
    first, sizes = (handle, _parameters(), *before), (ctypes.c_size_t * 2)()
    _call(f"{name}_bufferSize", *first, ctypes.addressof(sizes), ctypes.addressof(sizes) + 8, *last)
    on_device, on_host = cupy.cuda.alloc(sizes[0]), ctypes.create_string_buffer(sizes[1])
    if batch and _needs_zeroed_workspace():
        on_device.memset_async(0, sizes[0])
    _call(name, *first, on_device.ptr, sizes[0], ctypes.addressof(on_host), sizes[1], *after, *last)


@cache
def _needs_zeroed_workspace() -> bool:
    """syevBatched of cuSOLVER 11.7.1 gives wrong vectors otherwise. 11.7.3 is known to be right."""
    return bool(cusolver._getVersion() < (11, 7, 3))


def _call(name: str, *arguments: int) -> None:
    if status := getattr(_library(), f"cusolverDnX{name}")(*map(ctypes.c_int64, arguments)):
        raise cusolver.CUSOLVERError(status)


@cache
def _library() -> ctypes.CDLL:
    from cuda.pathfinder import load_nvidia_dynamic_lib  # as CuPy does

    return ctypes.CDLL(load_nvidia_dynamic_lib("cusolver").abs_path)


@cache
def _parameters() -> int:
    return int(cusolver.createParams())
