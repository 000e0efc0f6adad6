"""Products of many small matrices. Numba is imported when one is first taken."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.cpu import threads, tiles
from phi.backends.cpu.tiles import Slot
from phi.core.context import Context

_SHARE_PRODUCTS = 1 << 15  # of numbers, taken by a thread at a time
_MIN_ROW_PRODUCTS = 100  # in a matrix; for fewer, the loops around a row cost more than it does


def matmul_compiled(ctx: Context, x: Any, y: Any) -> Any:
    """A vector holds part of a row if that fills one, and otherwise an element of many matrices."""
    out = ctx.empty()
    batch, (rows, inner), columns = out.shape[:-2], x.shape[-2:], y.shape[-1]
    row_bytes, products = columns * y.itemsize, rows * inner * columns
    if row_bytes < 32 or products < _MIN_ROW_PRODUCTS or y.strides[-1] != y.itemsize:
        slots = [
            Slot((rows, inner), x),
            Slot((inner, columns), y),
            Slot((rows, columns), None, out),
        ]
        tiles.run("elimination.matmul", x.dtype, batch, slots)
        return out
    from phi.backends.cpu.lanes.rows import VECTOR_BYTES, row_products

    multiply = row_products(x.dtype, max(size for size in VECTOR_BYTES if size <= row_bytes))
    starts = [tiles.item_offsets(a, batch) + a.ctypes.data for a in (x, y)]
    layout = (out.ctypes.data, rows, inner, row_bytes, *x.strides[-2:], y.strides[-2])
    share, counter = max(1, _SHARE_PRODUCTS // products), np.zeros(1, np.int64)
    threads.together(
        lambda: multiply(*starts, *layout, share, counter), len(starts[0]) // share // 16
    )
    return out
