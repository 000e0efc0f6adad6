"""Arithmetic and copies for long batches of tiny matrices.

Between sliced, transposed or broadcast operands, NumPy's inner loop is one short row, and its cost
is all overhead. These give NumPy's bits.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from phi.backends.common.shape import cut_like
from phi.backends.cpu import threads, tiles
from phi.core.devices.context import Context
from phi.core.dtypes import DType

_ITEMS_PER_CALL = 1 << 20  # of compiled code, which Ctrl-C waits for


def add_tiny(ctx: Context, x: Any, y: Any) -> Any:
    return _combine(np.add, ctx.empty(), x, y)


def subtract_tiny(ctx: Context, x: Any, y: Any) -> Any:
    return _combine(np.subtract, ctx.empty(), x, y)


def multiply_tiny(ctx: Context, x: Any, y: Any) -> Any:
    return _combine(np.multiply, ctx.empty(), x, y)


def divide_tiny(ctx: Context, x: Any, y: Any) -> Any:
    return _combine(np.divide, ctx.empty(), x, y)


def tril_tiny(x: Any, diagonal: int) -> Any:
    out, zero = x.copy(order="K"), np.zeros((), x.dtype)
    for i in range(min(x.shape[-2], x.shape[-1] - diagonal - 1)):
        _copy(out[..., i : i + 1, max(i + diagonal + 1, 0) :], zero)
    return out


def triu_tiny(x: Any, diagonal: int) -> Any:
    return tril_tiny(x.mT, -diagonal).mT


def concat_tiny(ctx: Context, x: list[Any], axis: int | None) -> Any:
    assert axis is not None  # its `when` declines that
    out = ctx.empty()
    for view, part in zip(cut_like(out, axis, x), x, strict=True):
        _copy(view, part)
    return out


def _combine(ufunc: Any, out: Any, x: Any, y: Any) -> Any:
    is_flat = all(a.size == 1 or (a.size == out.size and a.flags.c_contiguous) for a in (x, y))
    if is_flat or not _run(ufunc.__name__, out, x, y):
        ufunc(x, y, out=out)  # which also warns of a result that is not finite, as NumPy is told to
    return out


def _copy(out: Any, x: Any) -> None:
    if out.size and not _run("copy", out, x, x):
        out[...] = x


def _run(operation: str, out: Any, x: Any, y: Any) -> bool:
    """Tell whether the compiled loop could do it."""
    batch = out.shape[:-2]
    if (operands := tiles.operands(batch, *np.atleast_2d(x, y), out)) is None:
        return False
    loop, count = _loop(operation, out.dtype), math.prod(batch)
    return all(
        loop(operands, start, min(start + _ITEMS_PER_CALL, count), *out.shape[-2:])
        for start in range(0, count, _ITEMS_PER_CALL)
    )


@threads.load_once
def _loop(operation: str, dtype: DType) -> Callable[..., bool]:
    from phi.backends.cpu.lanes.strided import loop

    return loop(operation, dtype)
