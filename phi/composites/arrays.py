"""Repeating, padding, limiting and differencing arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi import ops
from phi.core.dtypes import is_bool
from phi.core.tensor import Tensor
from phi.infermeta.shapes import pad_pairs, pad_values


def clip(x: Tensor, low: Tensor | None, high: Tensor | None) -> Tensor:
    """As in NumPy, the upper limit wins where the two cross."""
    if low is None and high is None:
        return x.cast(x.dtype)
    x = x if low is None else ops.maximum(x, low)
    return x if high is None else ops.minimum(x, high)


def tile(x: Tensor, reps: tuple[int, ...]) -> Tensor:
    """Broadcast along a new axis before each old one, and merge each pair."""
    ndim = max(x.ndim, len(reps))
    pairs = list(
        zip((1,) * (ndim - len(reps)) + reps, (1,) * (ndim - x.ndim) + x.shape, strict=True)
    )
    spread = x.reshape([dim for _, size in pairs for dim in (1, size)])
    copied = spread.expand([dim for pair in pairs for dim in pair]).cast(x.dtype)
    return copied.reshape([count * size for count, size in pairs])


def repeat(x: Tensor, repeats: tuple[int, ...], axis: int | None) -> Tensor:
    """One count is a broadcast along a new axis. Several are a gather."""
    x, axis = (x.reshape(x.size), 0) if axis is None else (x, axis % x.ndim)
    if len(repeats) != 1:
        return ops.gather(x, np.repeat(np.arange(len(repeats)), repeats), axis)
    before, size, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    copied = x.unsqueeze(axis + 1).expand((*before, size, *repeats, *after)).cast(x.dtype)
    return copied.reshape((*before, size * repeats[0], *after))


def diff(x: Tensor, n: int, axis: int) -> Tensor:
    """The array without its first element, less the array without its last."""
    before = [slice(None)] * (axis % x.ndim)
    for _ in range(min(n, x.shape[axis])):
        later, earlier = x[*before, 1:], x[*before, :-1]
        x = later != earlier if is_bool(x.dtype) else later - earlier
    return x if n else x.cast(x.dtype)


def pad(x: Tensor, pad_width: Any, mode: Any, constant_values: Any) -> Tensor:
    """Assign x into a filled array, or gather it by padded positions."""
    pairs = list(zip(pad_pairs(pad_width, x.ndim), x.shape, strict=True))
    if mode == "constant" and isinstance(constant_values, tuple):
        return _between_constants(x, pad_pairs(pad_width, x.ndim), constant_values)
    if mode == "constant":
        filled = ops.full([sum(pair) + size for pair, size in pairs], constant_values, like=x)
        inside = tuple(slice(before, before + size) for (before, _), size in pairs)
        result: Tensor = ops.setitem(filled, x, [], inside)
        return result
    positions = [np.pad(np.arange(size), pair, mode) for pair, size in pairs]
    return x[np.ix_(*positions)] if pairs else x.cast(x.dtype)


def _between_constants(x: Tensor, widths: list[list[int]], constant_values: Any) -> Tensor:
    """Pad one axis after another, so that the later ones fill the corners, as in NumPy."""
    for axis, values in enumerate(pad_values(constant_values, x.ndim)):
        before, after = (
            ops.full((*x.shape[:axis], width, *x.shape[axis + 1 :]), value, like=x)
            for width, value in zip(widths[axis], values, strict=True)
        )
        x = ops.concat([before, x, after], axis)
    return x
