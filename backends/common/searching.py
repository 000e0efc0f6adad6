"""Kernels that find positions."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.dtypes import is_bool
from phi.core.meta import Meta


def nonzero(x: Any) -> list[Any]:
    return list((x if is_bool(x.dtype) else x != 0).nonzero())


def is_few_of_many(x: Meta, k: int, axis: int) -> bool:
    """At least 128 elements along the axis, of which at most a quarter are taken."""
    return bool(x.shape[axis] >= max(128, 4 * k))


def topk_partitioned(x: Any, k: int, axis: int, largest: bool) -> tuple[Any, Any]:
    """Find each row's k-th value in linear time, and sort only what does not fall short of it."""
    moved = np.moveaxis(x, axis, -1)
    rows, place = moved.reshape(-1, x.shape[axis]), -k if largest else k - 1
    edge = np.partition(rows, place)[:, place, None]
    kept = np.flatnonzero(~(rows < edge if largest else rows > edge))  # NaN too
    row, column = np.divmod(kept, rows.shape[1])
    order = np.lexsort((-column if largest else column, rows[row, column], row))
    bounds = np.searchsorted(row, np.arange(len(rows) + 1))[:, None]
    picked = order[bounds[1:] - 1 - np.arange(k) if largest else bounds[:-1] + np.arange(k)]
    indices = np.moveaxis(column[picked].reshape(*moved.shape[:-1], k), -1, axis)
    return np.take_along_axis(x, indices, axis), indices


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
