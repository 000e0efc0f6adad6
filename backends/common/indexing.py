"""Kernels for NumPy's indexing."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.backends.common.accumulation import MAX_SERIAL, tile_size
from phi.core.devices.context import Context
from phi.core.devices.memory import writable
from phi.core.dtypes import is_complex, is_half, is_integer
from phi.core.errors import OutOfRange
from phi.core.records.attributes import ARRAY
from phi.infermeta.indexing import Key, array_dims_position, indexed_axes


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
    xp, out, filled = ctx.xp, writable(x), filled_key(ctx, x.shape, indices, key)
    if not indices:
        out[filled] += value
    elif _may_drift(value.real, indices) or (is_complex(x.dtype) and xp is not np):
        out += add_items(ctx, value, indices, key, x.shape)
    elif value.size:
        xp.add.at(out, filled, value)
    return out


def add_items(ctx: Context, x: Any, indices: list[Any], key: Key, shape: tuple[int, ...]) -> Any:
    xp = ctx.xp
    out, filled = xp.zeros(shape, x.dtype), filled_key(ctx, shape, indices, key)
    if not indices:
        out[filled] = x
    elif is_complex(x.dtype):  # CuPy has no atomic add for complex numbers
        out.real[...] = add_items(ctx, x.real, indices, key, shape)
        out.imag[...] = add_items(ctx, x.imag, indices, key, shape)
    elif is_integer(x.dtype) and x.dtype != "uint64":  # nor for most integers, which wrap alike
        out[...] = add_items(ctx, x.astype("uint64"), indices, key, shape).astype(x.dtype)
    elif x.size and _may_drift(x, indices):
        _add_in_double(xp, out, key, filled, x)
    elif x.size:
        xp.add.at(out, filled, x)
    return out


def _may_drift(x: Any, indices: list[Any]) -> bool:
    """Tell from the shapes whether an element could get too many terms for its precision."""
    if x.dtype != np.float32:
        return bool(is_half(x.dtype))
    count = math.prod([index.size for index in indices])
    if count > MAX_SERIAL and len(indices) > 1:
        count = math.prod(np.broadcast_shapes(*[index.shape for index in indices]))
    return bool(count > MAX_SERIAL)


def _add_in_double(xp: Any, out: Any, key: Key, filled: Key, x: Any) -> None:
    """Do `add.at` on zeros, with wide totals for no more elements than the key selects."""
    size = tile_size(xp)
    if out.size <= size // 4 and x.size <= size:
        totals = xp.zeros(out.shape, "float64")
        xp.add.at(totals, filled, x.astype("float64"))
        out[...] = totals
        return
    table, indices = _as_table(xp, out, key, filled)
    cells, row = table.shape[: len(indices)], table.shape[len(indices) :]
    places = indices[0]
    if len(indices) > 1:
        places = places % cells[0]
        for index, length in zip(indices[1:], cells[1:], strict=True):
            places = places * length + index % length
    shape, count, places = places.shape, math.prod(cells), places.ravel()
    if xp is np and x.dtype == np.float32 and 16 * count > places.size and _are_rare(places):
        np.add.at(out, filled, x)
        return
    position = array_dims_position(key, out.ndim)
    x = xp.broadcast_to(x, (*row[:position], *shape, *row[position:]))
    x = xp.moveaxis(x, range(position, position + len(shape)), range(len(shape)))
    x = x.reshape(places.size, *row)
    if is_sparse := count > places.size:  # then equal places share the total of any one of them
        owners = xp.empty(count, "int32" if places.size < 2**31 else "int64")
        owners[places] = xp.arange(places.size, dtype=owners.dtype)
        places = owners[places]
    totals = xp.zeros((min(count, places.size), *row), "float64")
    width = math.prod(row)
    step = max(size // max(width, 1), 1)
    for start in range(0, places.size, step):
        where, terms = places[start : start + step], x[start : start + step].astype("float64")
        if xp is np and row:  # NumPy's `at` is quick only in one dimension
            where = where[:, None] * np.int64(width) + np.arange(width)
            np.add.at(totals.ravel(), where.ravel(), terms.ravel())
        else:
            xp.add.at(totals, where, terms)
    if is_sparse:
        table[indices] = totals.astype(out.dtype)[places].reshape(shape + row)
    else:
        table[...] = totals.reshape(table.shape)


def _as_table(xp: Any, x: Any, key: Key, filled: Key) -> tuple[Any, tuple[Any, ...]]:
    """Return the view in which the key's arrays index the first axes, and those arrays."""
    basic, arrays, axes, axis = [], [], [], 0
    for item, value, span in zip(key, filled, indexed_axes(key, x.ndim), strict=True):
        if item == ARRAY:
            arrays.append(value)
            axes.append(axis)
        basic.append(slice(None) if item == ARRAY else item)
        axis += 1 if item is None else 0 if isinstance(item, int) else len(span)
    return xp.moveaxis(x[tuple(basic)], axes, range(len(axes))), tuple(arrays)


def _are_rare(places: Any) -> bool:
    """Tell that no place comes often. Counting by low bits is quick, and errs on the safe side."""
    bins = 1 << (places.size // 32).bit_length()
    # A place may also be written from the end, and so be in two bins.
    return bool(np.bincount(places & (bins - 1)).max() <= MAX_SERIAL // 2)


def checked_classes(ctx: Context, indices: Any, num_classes: int) -> Any:
    def refuse(is_outside: Any, values: Any) -> None:
        bad = values[is_outside][0]
        raise OutOfRange(f"one_hot: index {bad} is out of range for {num_classes} classes")

    wide = indices.astype("int64")
    ctx.check((wide < 0) | (wide >= num_classes), refuse, wide)
    return wide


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
