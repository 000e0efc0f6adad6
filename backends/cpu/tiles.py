"""The scratch space of the interleaved kernels, and which parts of a matrix they copy into it."""

from __future__ import annotations

from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from phi.core.dtypes import DType

VECTOR_BYTES = 32
_CACHE_LINE = 64


def new_tile(size: int, dtype: DType) -> NDArray[Any]:
    """Allocate room for `size` vectors, none of which straddles a cache line."""
    raw = np.empty(size * VECTOR_BYTES + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size * VECTOR_BYTES].view(dtype)


@cache
def blocks(rows: int, columns: int, dtype: DType, part: Literal["all", "lower", "upper"]) -> Any:
    """Return where the vector-wide runs that cover one part of a flattened matrix start.

    The last run may overlap the one before it. A matrix smaller than a vector has none.
    """
    width, size = VECTOR_BYTES // dtype.itemsize, rows * columns
    whole = np.ones((rows, columns), bool)
    wanted = {"all": whole, "lower": np.tril(whole), "upper": np.triu(whole)}[part].ravel()
    starts = [min(p, size - width) for p in range(0, size, width) if wanted[p : p + width].any()]
    return np.array(starts if size >= width else [], np.intp)


def flat(array: NDArray[Any]) -> NDArray[Any]:
    """Return an array's elements in C order, aligned, without a copy if they are so already."""
    return np.require(array, requirements=["C", "A"]).reshape(-1)
