"""Copying, scaling, searching and addressing stacks of matrices, in one launch each."""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache
from typing import Any

import cupy
import numpy as np

from phi.backends.gpu import compiler
from phi.backends.gpu.strides import strides_of
from phi.core.dtypes import DType

FAR = 2**62  # as the edge of a band: none
_FILE = "large/stacks.cu"
_SIDE = 32  # of a block's square in `copy_band`
_THREADS = 256


class Diagonal(IntEnum):
    """What a copy puts on the diagonal."""

    AS_GIVEN = 0
    ONES = 1
    REAL_PARTS = 2


def copy(
    x: Any,
    low: int = -FAR,
    high: int = FAR,
    diagonal: Diagonal = Diagonal.AS_GIVEN,
    *,
    sizes: Any = None,
) -> Any:
    """Return a dense copy of the elements with `low <= j - i <= high`. See `copy_band`."""
    shape, dtype = x.shape, x.dtype
    out = cupy.ndarray(shape, dtype)
    kernel, grid, band, _ = _band_copier(shape, x.strides, dtype, low, high, diagonal)
    if grid[0]:
        kernel(grid, (_SIDE, 8), (x, out, sizes, band))
    return out


@lru_cache(maxsize=1024)
def _band_copier(
    shape: tuple[int, ...], strides: tuple[int, ...], dtype: DType, *band: int
) -> tuple[Any, tuple[int], Any, Any]:
    """Pack the arguments once, since each costs time in a launch. The last result holds them."""
    count, m, n = shape
    packed = np.array([*(stride // dtype.itemsize for stride in strides), m, n, *band], np.int64)
    kernel = compiler.kernel(_FILE, "copy_band", dtype)
    grid = (count * -(-m // _SIDE) * -(-n // _SIDE),)
    return kernel, grid, cupy.cuda.function.CPointer(packed.ctypes.data), packed


def first_zero(x: Any) -> Any:
    count, n = len(x), min(x.shape[1:])
    status, (step, row, column) = cupy.ndarray(count, np.int32), strides_of(x)
    threads = min(32 * (n // 32 + 1), 1024)
    _kernel("first_zero", x)((count,), (threads,), (x, step, row + column, n, status))
    return status


def finish_cholesky(a: Any, info: Any) -> None:
    """Clear what lies below the upper factors, and make `info` name non-finite pivots too."""
    count, n, _ = a.shape
    parts = n // 16 + 1
    _kernel("finish_cholesky", a)((count * parts,), (_THREADS,), (a, n, parts, info))


def has_graded_diagonal(a: Any) -> Any:
    answers = cupy.ndarray(len(a), np.int32)
    _kernel("has_graded_diagonal", a)((len(a),), (_SIDE,), (a, a.shape[-1], answers))
    return answers


def has_wrong_length(columns: Any) -> Any:
    """Tell of each column whether its length is further from 1 than rounding explains."""
    answers, m = cupy.ndarray(columns.shape[:2], bool), columns.shape[2]
    threads = min(32 * (m // 256 + 1), _THREADS)
    _kernel("has_wrong_length", columns)((answers.size,), (threads,), (columns, m, answers))
    return answers


def normalised(x: Any, is_hermitian: bool) -> tuple[Any, Any]:
    sizes = cupy.zeros(len(x), np.int32)
    band = (0, FAR, Diagonal.REAL_PARTS) if is_hermitian else ()
    a = copy(x, *band, sizes=sizes)
    _over_elements("normalise", a, sizes)
    return a, sizes


def restore(values: Any, sizes: Any, info: Any) -> None:
    arguments = (values, *values.shape, sizes, info)
    compiler.run_per_element(_FILE, "restore", values.dtype, values.size, arguments)


def fill_nan(a: Any, sizes: Any) -> None:
    """Fill with NaN the matrices for which `copy` gave a size that is not finite."""
    _over_elements("fill_nan", a, sizes)


def _over_elements(name: str, a: Any, *more: Any) -> None:
    count, m, n = a.shape
    parts = m * n // (16 * _THREADS) + 1
    _kernel(name, a)((count * parts,), (_THREADS,), (a, m * n, parts, *more))


def addresses(stack: Any) -> list[int]:
    """Return the address of each item."""
    first, step = stack.data.ptr, stack.strides[0]
    return [first + item * step for item in range(len(stack))]


def pointers(stack: Any, items: Any = None) -> Any:
    """Return the address of each matrix, or of those that `items` numbers, as a device array."""
    count = len(stack if items is None else items)
    out = cupy.ndarray(count, np.int64)
    arguments = (stack.data.ptr, stack.strides[0], items, count, out)
    compiler.run_per_element(_FILE, "addresses", stack.dtype, count, arguments)
    return out


def parts(total: int, limit: int) -> list[tuple[int, int]]:
    """Cover a range with the starts and lengths of parts that a library can take."""
    return [(start, min(limit, total - start)) for start in range(0, total, limit)]


def _kernel(name: str, x: Any) -> Any:
    return compiler.kernel(_FILE, name, x.dtype)
