"""Sums and products of many terms, whose rounding errors do not grow with their number.

A running total in single precision drifts, and stops growing at 2**24 terms. So none takes more
than a few hundred, and the rest is done in double precision, without a wide copy of the input.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.dtypes import DType, is_complex, is_half, is_inexact
from phi.core.meta import Meta
from phi.infermeta.algebra import axes_of

Axes = tuple[int, ...] | None

MAX_SERIAL = 256  # terms that one running total may take in single precision
DOUBLE: dict[DType, DType] = {
    np.dtype(narrow): np.dtype(wide) for narrow, wide in ("ed", "fd", "FD")
}
_SINGLE = np.dtype("float32")
_PAIRWISE = 8192  # NumPy's buffer, within which it sums its innermost axis pairwise
_MANY_ROWS, _SHORT_ROW = 2048, 64  # where starting NumPy's inner loop is most of a sum's cost
_MIN_PAIRED = 8192  # elements that repay scanning two at a time
_MAX_SERIAL_FACTORS = 4096  # more than of terms, since a product's steps do not get coarser
_INNER_BLOCK, _MIN_LONG_INNER, _MAX_THIN_SIDE = 1024, 1 << 15, 64


def tile_size(xp: Any) -> int:
    """Count the elements to widen at a time: few enough for a cache, or many for a launch."""
    return 1 << 15 if xp is np else 1 << 23


def total(xp: Any, x: Any, axis: Axes, keepdims: bool) -> Any:
    """Sum along some axes. The result may be wider than `x`, for the caller to round once."""
    dtype = _SINGLE if is_half(x.dtype) else None
    if xp is not np:
        count = _count(x, axis) if x.dtype in DOUBLE else 0
        if count > MAX_SERIAL and count > MAX_SERIAL * _threads(xp, x, axis):
            dtype = DOUBLE[x.dtype]  # each element is cast as it is read
        return xp.sum(x, axis=axis, dtype=dtype, keepdims=keepdims)
    blocks = None
    if x.size > MAX_SERIAL and is_inexact(x.dtype):
        if 0 in x.strides and _count(x, axis) > MAX_SERIAL and _is_broadcast(x):
            return _broadcast_total(x, axis, keepdims)
        blocks = _blocks(x.shape, x.strides, x.dtype, axis)
    if not blocks:
        return xp.add.reduce(x, axis, dtype, None, keepdims)
    cut, sizes, within = blocks
    before, stop, wide = (slice(None),) * cut, math.prod(sizes), DOUBLE.get(x.dtype)
    whole = x[*before, :stop].reshape(x.shape[:cut] + sizes + x.shape[cut + 1 :])
    result = xp.add.reduce(xp.add.reduce(whole, within, dtype), axis, wide, None, keepdims)
    if stop < x.shape[cut]:
        result += xp.add.reduce(x[*before, stop:], axis, wide, None, keepdims)
    return result


def product(xp: Any, x: Any, axis: Axes, keepdims: bool) -> Any:
    """Multiply likewise. Every order of the factors rounds as often, so only width helps."""
    dtype = _SINGLE if is_half(x.dtype) else None
    if x.size > _MAX_SERIAL_FACTORS and _count(x, axis) > _MAX_SERIAL_FACTORS:
        dtype = DOUBLE.get(x.dtype)
    return xp.prod(x, axis=axis, dtype=dtype, keepdims=keepdims)


def cumsum(ctx: Context, x: Any, axis: int | None) -> Any:
    xp = ctx.xp
    if not is_half(x.dtype) and _is_cupy(xp):
        # CuPy scans an axis as a tree. A flat array goes to CUB, which chains its tiles in turn.
        is_chained = axis is None and x.dtype in DOUBLE and 1024 * MAX_SERIAL < x.size < 2**31
        return xp.cumsum(x.ravel(), axis=0) if is_chained else xp.cumsum(x, axis=axis)
    return _scan(xp, "cumsum", xp.add, x, axis, MAX_SERIAL)


def cumprod(ctx: Context, x: Any, axis: int | None) -> Any:
    return _scan(ctx.xp, "cumprod", ctx.xp.multiply, x, axis, _MAX_SERIAL_FACTORS)


def has_long_inner(x: Meta, y: Meta) -> bool:
    """At least 32,768 terms in each sum, and float16 or at most 64 rows or columns."""
    is_thin = min(x.shape[-2], y.shape[-1]) <= _MAX_THIN_SIDE
    is_empty = not (x.size and y.size)
    return x.shape[-1] >= _MIN_LONG_INNER and (is_thin or is_half(x.dtype)) and not is_empty


def matmul_long(ctx: Context, x: Any, y: Any) -> Any:
    """Multiply blocks of the inner axis as a batch, since BLAS and NumPy keep one running total."""
    (meta,), inner = ctx.outputs, x.shape[-1]
    single, stop = np.promote_types(x.dtype, _SINGLE), inner - inner % _INNER_BLOCK

    def multiply(left: Any, right: Any) -> Any:
        return left.astype(single, copy=False) @ right.astype(single, copy=False)

    widened = (x.size + y.size) // inner * _INNER_BLOCK if is_half(x.dtype) else 0
    step = _INNER_BLOCK * max(tile_size(np) // (math.prod(meta.shape) + widened), 1)
    result = multiply(x[..., stop:], y[..., stop:, :]).astype(DOUBLE[x.dtype])
    for start in range(0, stop, step):
        part = slice(start, min(start + step, stop))
        left = x[..., part].reshape(*x.shape[:-1], -1, _INNER_BLOCK).swapaxes(-2, -3)
        right = y[..., part, :].reshape(*y.shape[:-2], -1, _INNER_BLOCK, y.shape[-1])
        result += total(np, multiply(left, right), (-3,), False)
    return result.astype(x.dtype)


def _count(x: Any, axis: Axes) -> int:
    return int(x.size if axis is None else math.prod([x.shape[i] for i in axis]))


def _is_broadcast(x: Any) -> bool:
    return any(size > 1 and not stride for size, stride in zip(x.shape, x.strides, strict=True))


def _is_cupy(xp: Any) -> bool:
    return getattr(xp, "__name__", None) == "cupy"


def _threads(xp: Any, x: Any, axis: Axes) -> int:
    """Count the running totals among which a device is sure to share the terms of one sum."""
    if not _is_cupy(xp):
        return 1
    if x.flags.c_contiguous or x.flags.f_contiguous:
        axes = sorted(axes_of(axis, x.ndim))
        if len(axes) == x.ndim:
            return 1 << 20  # CUB spreads these over the whole device
        start = x.ndim - len(axes) if x.flags.c_contiguous else 0
        if axes == list(range(start, start + len(axes))):
            return 256  # and gives each dense row a block
    return 16  # CuPy's own block of 512 threads takes up to 32 sums


@lru_cache(maxsize=1024)
def _blocks(
    shape: tuple[int, ...], strides: tuple[int, ...], dtype: DType, axis: Axes
) -> tuple[int, tuple[int, int], int] | None:
    """Plan a sum in two steps, or return None if NumPy's own is as good.

    Return an axis to cut in two, the two sizes, and which axis the first step then sums.
    """
    axes = axes_of(axis, len(shape))
    count = math.prod(shape[i] for i in axes)
    if count <= MAX_SERIAL:
        return None
    # NumPy's inner loop takes the axes with the least strides, for as long as they make one run.
    long_axes = [i for i, size in enumerate(shape) if size > 1]
    inner, *outer = sorted(long_axes, key=lambda i: (abs(strides[i]), -i))
    run = shape[inner] if inner in axes else 1
    for i in outer:
        if run == 1 or i not in axes or strides[i] != run * strides[inner]:
            break
        run *= shape[i]
    if count <= MAX_SERIAL * min(run, _PAIRWISE):
        return None
    is_pairwise = min(run, shape[inner]) >= MAX_SERIAL // 2
    cut = inner if is_pairwise else max(axes, key=shape.__getitem__)
    if dtype not in DOUBLE and (count < _MANY_ROWS or max(run, shape[inner]) > _SHORT_ROW):
        return None  # double precision needs blocks only for speed
    groups = -(-shape[cut] // (8 * _PAIRWISE if is_pairwise else MAX_SERIAL // 2))
    terms = shape[cut] // groups
    # With the groups side by side, short rows make one long one.
    return (cut, (groups, terms), cut + 1) if is_pairwise else (cut, (terms, groups), cut)


def _broadcast_total(x: Any, axis: Axes, keepdims: bool) -> Any:
    """Sum the distinct elements once, and multiply by the number of their copies."""
    distinct = x[tuple(slice(None if stride else 1) for stride in x.strides)]
    result = total(np, distinct, axis, True)
    for part in (result.real, result.imag) if is_complex(x.dtype) else (result,):
        part *= _count(x, axis) // _count(distinct, axis)
    axes = axes_of(axis, x.ndim)
    out = np.empty([1 if i in axes else size for i, size in enumerate(x.shape)], result.dtype)
    out[...] = result
    return out if keepdims else out.squeeze(axes)


def _scan(xp: Any, name: str, combine: Any, x: Any, axis: int | None, max_serial: int) -> Any:
    """Widen a tile at a time, and start each from the last results of the one before."""
    length = x.size if axis is None else x.shape[axis]
    if x.dtype not in DOUBLE or (length <= max_serial and not is_half(x.dtype)):
        return getattr(x, name)(axis)
    is_tree = combine is xp.add and _is_cupy(xp) and axis is not None
    wide = _SINGLE if length <= max_serial or is_tree else DOUBLE[x.dtype]
    in_pairs = xp is np and name == "cumsum" and wide == np.float64 and x.size > _MIN_PAIRED
    if x.size <= tile_size(xp) and not in_pairs:
        return getattr(x, name)(axis, wide).astype(x.dtype)
    x, axis = (x.ravel(), 0) if axis is None else (x, axis)
    out = xp.empty_like(x)
    for source, target in _strips(x.swapaxes(0, axis), out.swapaxes(0, axis), tile_size(xp)):
        step, carry = tile_size(xp) * length // source.size, None
        for start in range(0, length, step):
            tile = source[start : start + step].astype(wide)
            if carry is not None:
                tile[:1] = combine(carry, tile[:1])
            tile = _cumsum_in_pairs(tile) if in_pairs else getattr(tile, name)(0)
            target[start : start + step], carry = tile, tile[-1:]
    return out


def _cumsum_in_pairs(x: Any) -> Any:
    """Pay for the casts: NumPy scans complex numbers as fast as real ones, so two at a time."""

    def scan(rows: Any, axis: int) -> Any:
        pairs = rows.view(np.complex128)
        return pairs.cumsum(axis, out=np.empty(pairs.shape, pairs.dtype)).view(np.float64)

    if x.strides[0] != x.itemsize:
        return scan(x, 0) if x.strides[-1] == x.itemsize and x.shape[-1] % 2 == 0 else x.cumsum(0)
    alternate = scan(x[: len(x) // 2 * 2].T, -1).T  # of the even terms, and of the odd
    np.add(alternate[1:], alternate[:-1], out=x[1 : len(alternate)])
    if len(x) > len(alternate) > 0:
        x[-1:] += x[-2:-1]
    return x


def _strips(x: Any, out: Any, size: int) -> Iterator[tuple[Any, Any]]:
    """Halve all but the first axis, outermost first, until tiles of a size are long and dense."""
    others = [i for i in range(1, x.ndim) if x.shape[i] > 1]
    cut = max(others, key=lambda i: abs(x.strides[i]), default=0)
    is_wide = x.size // len(x) * MAX_SERIAL > size
    if x.size > size and (is_wide or abs(x.strides[cut]) > abs(x.strides[0])):
        for half in slice(x.shape[cut] // 2), slice(x.shape[cut] // 2, None):
            part = (*[slice(None)] * cut, half)
            yield from _strips(x[part], out[part], size)
    else:
        yield x, out
