"""Products of many small matrices. Numba is imported when one is first taken."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from phi.backends.cpu import threads, tiles
from phi.backends.cpu.lanes import MAX_UNROLLED
from phi.backends.cpu.tiles import Slot
from phi.core import loading
from phi.core.devices.context import Context
from phi.core.dtypes import DType

_SHARE_PRODUCTS = 1 << 15  # of numbers, taken by a thread at a time
_THREAD_PRODUCTS = 24 << 15  # repay waking a thread
_ITEM_COST = 24  # in products, for the loops around them
_MIN_ROW_PRODUCTS = 100  # in a matrix; for fewer, those loops cost more than its rows


def matmul_compiled(ctx: Context, x: Any, y: Any) -> Any:
    """A vector holds a row, or part of one, or failing those an element of many matrices."""
    out = ctx.empty()
    batch, (rows, inner), columns = out.shape[:-2], x.shape[-2:], y.shape[-1]
    multiply = _by_rows(x.dtype, rows, inner, columns, y.strides[-1] == y.itemsize)
    if multiply is None or (operands := tiles.operands(batch, x, y, out)) is None:
        slots = [Slot(x.shape[-2:], x), Slot(y.shape[-2:], y), Slot((rows, columns), target=out)]
        tiles.run("elimination.matmul", x.dtype, batch, slots)
        return out
    count, cost = math.prod(batch), rows * inner * columns + _ITEM_COST
    loop = partial(multiply, operands, rows, inner, columns)
    threads.share_out(loop, count, -(-_SHARE_PRODUCTS // cost), count * cost / _THREAD_PRODUCTS)
    return out


def unrolled_columns(dtype: DType) -> range:
    """Return the lengths of the rows that are short enough to unroll."""
    return range(1, min(MAX_UNROLLED, 64 // dtype.itemsize) + 1)


@lru_cache(maxsize=1024)
def _by_rows(
    dtype: DType, rows: int, inner: int, columns: int, has_dense_rows: bool
) -> Callable[..., None] | None:
    with loading.lock:
        from phi.backends.cpu.lanes.rows import VECTOR_BYTES, row_products
        from phi.backends.cpu.lanes.unrolled import unrolled_products

        if inner <= MAX_UNROLLED and columns in unrolled_columns(dtype):
            return unrolled_products(dtype, columns)
        sizes = [size for size in VECTOR_BYTES if size <= columns * dtype.itemsize]
        if sizes and has_dense_rows and rows * inner * columns >= _MIN_ROW_PRODUCTS:
            return row_products(dtype, max(sizes))
    return None
