"""Kernels that find positions."""

from __future__ import annotations

from typing import Any

from phi.core.devices.context import Context
from phi.core.dtypes import is_bool


def nonzero(x: Any) -> list[Any]:
    return list((x if is_bool(x.dtype) else x != 0).nonzero())


def searchsorted(ctx: Context, x: Any, values: Any, side: str) -> Any:
    xp = ctx.xp
    if x.ndim == 1:
        return xp.searchsorted(x, values, side=side)
    # Neither library searches a batch, so every search takes the same halving steps at once.
    length, flat = x.shape[-1], x.ravel()
    starts = xp.arange(0, x.size, length).reshape(x.shape[:-1]) if x.size else 0
    found = xp.zeros(ctx.outputs[0].shape, "int64")
    for bit in reversed(range(length.bit_length())):
        further = xp.minimum(found + (1 << bit), length)
        last = flat[starts + further - 1]
        passes = _sorts_before(last, values) if side == "left" else ~_sorts_before(values, last)
        found = xp.where(passes, further, found)
    return found


def _sorts_before(x: Any, y: Any) -> Any:
    return (x < y) | ((x == x) & (y != y))
