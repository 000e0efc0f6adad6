"""Copying, scaling, searching and addressing stacks of matrices, in one launch each."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

import cupy
import numpy as np

from phi.backends.gpu import compiler
from phi.backends.gpu.strides import strides_of

FAR = 2**62  # as the edge of a band: none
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
    out: Any = None,
    sizes: Any = None,
) -> Any:
    """Return a dense copy of the elements with `low <= j - i <= high`. See `copy_band`."""
    count, m, n = x.shape
    out = cupy.ndarray(x.shape, x.dtype) if out is None else out
    if blocks := count * -(-m // _SIDE) * -(-n // _SIDE):
        arguments = (x, *strides_of(x), out, m, n, low, high, int(diagonal), sizes)
        _kernel("copy_band", x)((blocks,), (_SIDE, 8), arguments)
    return out


def first_zero(x: Any, info: Any = None) -> Any:
    """Given Cholesky's `info`, any pivot that is not in (0, inf) counts too."""
    count, n = len(x), min(x.shape[1:])
    status, (step, row, column) = cupy.ndarray(count, np.int32), strides_of(x)
    if count:
        arguments = (x, step, row + column, n, info, status)
        _kernel("first_fault", x)((count,), (min(32 * (n // 32 + 1), 1024),), arguments)
    return status


def normalised(x: Any, is_hermitian: bool) -> tuple[Any, Any]:
    sizes = cupy.zeros(len(x), np.int32)
    band = (0, FAR, Diagonal.REAL_PARTS) if is_hermitian else ()
    a = copy(x, *band, sizes=sizes)
    _over_elements("normalise", a, sizes)
    return a, sizes


def restore(values: Any, sizes: Any, info: Any) -> None:
    blocks = -(-values.size // _THREADS)
    _kernel("restore", values)((blocks,), (_THREADS,), (values, *values.shape, sizes, info))


def spoil(a: Any, sizes: Any) -> None:
    """Fill with NaN the matrices for which `copy` gave a size that is not finite."""
    _over_elements("spoil", a, sizes)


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
    _kernel("addresses", stack)((-(-count // _THREADS),), (_THREADS,), arguments)
    return out


def parts(total: int, limit: int) -> list[tuple[int, int]]:
    """Cover a range with the starts and lengths of parts that a library can take."""
    return [(start, min(limit, total - start)) for start in range(0, total, limit)]


def _kernel(name: str, x: Any) -> Any:
    return compiler.kernel("large/stacks.cu", name, x.dtype)
