"""Kernels for NumPy's indexing."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.devices.memory import writable
from phi.core.errors import OutOfRange
from phi.core.records.attributes import ARRAY
from phi.infermeta.indexing import Key, indexed_axes


def getitem(ctx: Context, x: Any, indices: list[Any], key: Key) -> Any:
    return x[filled_key(ctx, x.shape, indices, key)]


def setitem(ctx: Context, x: Any, value: Any, indices: list[Any], key: Key) -> Any:
    """Let the last of several writes to an element win, in C order of the selection."""
    xp, out = ctx.xp, writable(x)
    filled = filled_key(ctx, x.shape, indices, key)
    if not indices:
        out[filled] = value
        return out
    # NumPy would write in memory order and CuPy would race, so the winners are chosen first.
    winners = xp.zeros(x.shape, "uint64")
    shape = winners[filled].shape
    if count := math.prod(shape):
        xp.maximum.at(winners, filled, xp.arange(count, dtype="uint64").reshape(shape))
        out[filled] = xp.broadcast_to(value, shape).ravel()[winners[filled]]
    return out


def add_at(ctx: Context, x: Any, value: Any, indices: list[Any], key: Key) -> Any:
    if indices:
        return x + add_items(ctx, value, indices, key, x.shape)
    out = writable(x)
    out[key] += value
    return out


def add_items(ctx: Context, x: Any, indices: list[Any], key: Key, shape: tuple[int, ...]) -> Any:
    xp = ctx.xp
    out, filled = xp.zeros(shape, x.dtype), filled_key(ctx, shape, indices, key)
    if not indices:
        out[filled] = x
    elif x.dtype.kind == "c":  # CuPy has no atomic add for complex numbers
        out.real[...] = add_items(ctx, x.real, indices, key, shape)
        out.imag[...] = add_items(ctx, x.imag, indices, key, shape)
    elif x.dtype.kind in "iu" and x.dtype != "uint64":  # nor for most integers, which wrap alike
        out[...] = add_items(ctx, x.astype("uint64"), indices, key, shape).astype(x.dtype)
    elif x.dtype == "float16":  # a float16 sum stops growing at 2048
        out[...] = add_items(ctx, x.astype("float32"), indices, key, shape)
    elif x.size:
        xp.add.at(out, filled, x)
    return out


def filled_key(ctx: Context, shape: tuple[int, ...], indices: list[Any], key: Key) -> Key:
    """Put the index arrays in their places, and check them, since CuPy would wrap around."""
    if not indices:
        return key
    arrays = iter(indices)
    return tuple(
        checked_index(ctx, next(arrays), axes.start, shape[axes.start]) if item == ARRAY else item
        for item, axes in zip(key, indexed_axes(key, len(shape)), strict=True)
    )


def checked_index(ctx: Context, index: Any, axis: int, size: int) -> Any:
    """Refuse an index array that reaches outside an axis."""

    def check(xp: Any, values: Any) -> None:
        low, high = xp.stack([values.min(), values.max()]).tolist()
        if low < -size or high >= size:
            bad = low if low < -size else high
            raise OutOfRange(
                f"{ctx.op}: index {bad} is out of range for axis {axis} of size {size}"
            )

    if index.size:
        recorder = ctx.recorder
        if recorder is None:
            check(ctx.xp, index)
        elif (known := recorder.values_of(index)) is not None:
            check(np, known)
        else:
            wide = index.astype("float64" if index.dtype == "uint64" else "int64", copy=False)
            is_outside = ((wide < -size) | (wide >= size)).any()
            ctx.check(is_outside, lambda _, values: check(np, values), index.copy())
    return index.astype("int64", copy=False)
