"""Kernels that rearrange arrays."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from phi.core.devices.context import Context
from phi.core.dtypes import is_complex
from phi.infermeta.algebra import axes_of


def reshape(ctx: Context, x: Any, **_: Any) -> Any:
    """Also serves squeeze and unsqueeze, since InferMeta has worked out the shape."""
    return x.reshape(ctx.outputs[0].shape)


def matrix_transpose(x: Any) -> Any:
    return x.swapaxes(-1, -2)


def adjoint(x: Any) -> Any:
    return (x.conj() if is_complex(x.dtype) else x).swapaxes(-1, -2)


def concat(ctx: Context, x: list[Any], axis: int | None) -> Any:
    if ctx.recorder is None:
        return ctx.xp.concatenate(x, axis=axis)
    return _joined(ctx, [part.ravel() for part in x] if axis is None else x, axis or 0)


def stack(ctx: Context, x: list[Any], axis: int) -> Any:
    if ctx.recorder is None:
        return ctx.xp.stack(x, axis=axis)
    return _joined(ctx, [ctx.xp.expand_dims(part, axis) for part in x], axis)


def _joined(ctx: Context, parts: list[Any], axis: int) -> Any:
    """Copy part by part. For many, CuPy uploads a table of addresses, which cannot be recorded."""
    out = ctx.empty()
    for view, part in zip(cut_like(out, axis, parts), parts, strict=True):
        view[...] = part
    return out


def unstack(ctx: Context, x: Any, axis: int) -> list[Any]:
    moved = ctx.xp.moveaxis(x, axis, 0)
    return [moved[position, ...] for position in range(len(moved))]


def diagonal(x: Any, offset: int, axis1: int, axis2: int) -> Any:
    return x.diagonal(offset, axis1, axis2)


def diag_embed(ctx: Context, x: Any, offset: int, axis1: int, axis2: int) -> Any:
    length = x.shape[-1]
    side = length + abs(offset)
    flat = ctx.xp.zeros((*x.shape[:-1], side * side), x.dtype)
    start = offset if offset >= 0 else -offset * side
    flat[..., start :: side + 1][..., :length] = x
    return ctx.xp.moveaxis(flat.reshape(*x.shape[:-1], side, side), (-2, -1), (axis1, axis2))


def tril(ctx: Context, x: Any, diagonal: int) -> Any:
    return ctx.xp.where(_at_or_below(ctx, x, diagonal), x, x.dtype.type(0))


def triu(ctx: Context, x: Any, diagonal: int) -> Any:
    return ctx.xp.where(_at_or_below(ctx, x, diagonal - 1), x.dtype.type(0), x)


def _at_or_below(ctx: Context, x: Any, diagonal: int) -> Any:
    rows, columns = x.shape[-2:]
    return ctx.xp.tri(rows, columns, min(max(diagonal, -rows), columns), dtype=bool)


def split(ctx: Context, x: Any, axis: int, **_: Any) -> list[Any]:
    return cut_like(x, axis, ctx.outputs)


def cut_like(x: Any, axis: int, parts: Sequence[Any]) -> list[Any]:
    """Cut an axis into views that are as long as the parts."""
    ends = accumulate((part.shape[axis] for part in parts), initial=0)
    before = [slice(None)] * (axis % x.ndim)
    return [x[*before, start:stop] for start, stop in pairwise(ends)]


def flip(x: Any, axis: tuple[int, ...] | None) -> Any:
    axes = axes_of(axis, x.ndim)
    return x[*(slice(None, None, -1 if i in axes else 1) for i in range(x.ndim)), ...]


def roll(ctx: Context, x: Any, shift: tuple[int, ...], axis: tuple[int, ...] | None) -> Any:
    if axis is None:
        return ctx.xp.roll(x.reshape(-1), sum(shift)).reshape(x.shape)
    count = max(len(shift), len(axis))
    return ctx.xp.roll(x, shift * (count // len(shift)), axis * (count // len(axis)))
