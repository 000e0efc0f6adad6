"""Shape functions for ops that rearrange arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from phi.core.errors import InvalidArgument
from phi.core.meta import Dim, Meta
from phi.infermeta.algebra import (
    Axes,
    Equalities,
    axes_of,
    axis_of,
    check_broadcasts_to,
    flattened,
    product,
    resized,
)
from phi.infermeta.creation import create
from phi.infermeta.products import kron
from phi.infermeta.reductions import reduce


def reshape(x: Meta, shape: Axes) -> Meta:
    """The same elements in another shape, in which one size may be -1."""
    if shape.count(-1) > 1 or any(size < -1 for size in shape):
        raise InvalidArgument(f"shape may have one -1 and no other negative size, got {shape}")
    known = math.prod(dim for dim in x.shape if isinstance(dim, int))
    given = math.prod(size for size in shape if size != -1)
    rest: Dim = None
    if x.size is None:
        fits = given > 0 if -1 in shape else given % known == 0
        if known == given:
            rest = product(dim for dim in x.shape if not isinstance(dim, int))
    elif -1 in shape:
        fits = given > 0 and x.size % given == 0
        rest = x.size // max(given, 1)
    else:
        fits = x.size == given
    if not fits:
        raise InvalidArgument(f"cannot reshape x of shape {x.shape} to {shape}")
    return Meta([rest if size == -1 else size for size in shape], x.dtype)


def transpose(x: Meta, axes: Axes | None) -> Meta:
    """The dims in another order, reversed by default."""
    if axes is None:
        return Meta(x.shape[::-1], x.dtype)
    if len(axes) != x.ndim:
        raise InvalidArgument(f"axes {axes} must name each of the {x.ndim} axes of x")
    return Meta([x.shape[axis] for axis in axes_of(axes, x.ndim, "axes")], x.dtype)


def moveaxis(x: Meta, source: Axes, destination: Axes) -> Meta:
    """Some dims in new places, and the others in their old order."""
    if len(source) != len(destination):
        raise InvalidArgument(f"source {source} and destination {destination} differ in length")
    old, new = axes_of(source, x.ndim, "source"), axes_of(destination, x.ndim, "destination")
    moved = dict(zip(new, old, strict=True))
    others = (axis for axis in range(x.ndim) if axis not in old)
    return Meta([x.shape[moved[i] if i in moved else next(others)] for i in range(x.ndim)], x.dtype)


def squeeze(x: Meta, axis: Axes | None) -> Meta:
    """Without some dims of size 1, or all of them."""
    if axis is None:
        if not x.is_known:
            raise InvalidArgument(f"name the axis, since any unknown dim of {x.shape} may be 1")
        return Meta([dim for dim in x.shape if dim != 1], x.dtype)
    if any(isinstance(x.shape[i], int) and x.shape[i] != 1 for i in axes_of(axis, x.ndim)):
        raise InvalidArgument(f"axis {axis} must have size 1, but x has shape {x.shape}")
    return reduce(x, axis, keepdim=False)


def unsqueeze(x: Meta, axis: Axes) -> Meta:
    """With dims of size 1 at these places of the result."""
    ndim = x.ndim + len(axis)
    axes, dims = axes_of(axis, ndim), iter(x.shape)
    return Meta([1 if i in axes else next(dims) for i in range(ndim)], x.dtype)


def expand(x: Meta, shape: Axes) -> Meta:
    """Broadcast to a shape."""
    check_broadcasts_to("x", x.shape, shape)
    return create(shape, x.dtype)


def concat(x: Sequence[Meta], axis: int | None) -> Meta:
    """Arrays end to end along an axis, or flattened if that is None."""
    if axis is None:
        return concat([flattened(meta) for meta in x], 0)
    _check_not_empty(x)
    axis = axis_of(axis, x[0].ndim)
    dims = _common_dims(x, axis)
    lengths = [meta.shape[axis] for meta in x if meta.shape[axis] != 0]
    is_known = all(isinstance(length, int) for length in lengths)
    dims[axis] = sum(lengths) if is_known else lengths[0] if len(lengths) == 1 else None
    return Meta(dims, x[0].dtype)


def stack(x: Sequence[Meta], axis: int) -> Meta:
    """Arrays of one shape along a new axis."""
    _check_not_empty(x)
    dims = _common_dims(x, None)
    dims.insert(axis_of(axis, len(dims) + 1), len(x))
    return Meta(dims, x[0].dtype)


def unstack(x: Meta, axis: int) -> list[Meta]:
    """One array for each position along an axis."""
    count = x.shape[axis_of(axis, x.ndim)]
    if not isinstance(count, int):
        raise InvalidArgument(f"the number of results depends on an unknown dim of {x.shape}")
    return [reduce(x, (axis,), keepdim=False)] * count


def _check_not_empty(x: Sequence[Meta]) -> None:
    if not x:
        raise InvalidArgument("x must hold at least one array")


def _common_dims(x: Sequence[Meta], free_axis: int | None) -> list[Dim]:
    equal = Equalities()
    dims: list[Dim] = list(x[0].shape)
    for position, meta in enumerate(x):
        try:
            pairs = enumerate(zip(dims, meta.shape, strict=True))
            dims = [a if i == free_axis else equal.unify(a, b) for i, (a, b) in pairs]
        except ValueError:
            apart = "" if free_axis is None else f" outside axis {free_axis}"
            raise InvalidArgument(
                f"x[{position}] of shape {meta.shape} must match x[0] of shape {x[0].shape}{apart}"
            ) from None
    return list(map(equal.resolve, dims))


def diagonal(x: Meta, offset: int, axis1: int, axis2: int) -> Meta:
    """Two dims are dropped, and their diagonal comes last."""
    axes = axes_of((axis1, axis2), x.ndim)
    rows, columns = (x.shape[axis] for axis in axes)
    length: Dim
    if isinstance(rows, int) and isinstance(columns, int):
        length = max(min(rows + min(offset, 0), columns - max(offset, 0)), 0)
    else:
        length = rows if rows == columns and offset == 0 else None
    return Meta([*reduce(x, axes, keepdim=False).shape, length], x.dtype)


def diag_embed(x: Meta, offset: int, axis1: int, axis2: int) -> Meta:
    """The last dim becomes the diagonal of two new ones."""
    if x.ndim == 0:
        raise InvalidArgument("x must have at least one dim")
    length = x.shape[-1]
    side = length + abs(offset) if isinstance(length, int) else None if offset else length
    return moveaxis(Meta([*x.shape[:-1], side, side], x.dtype), (-2, -1), (axis1, axis2))


def diag(x: Meta, k: int) -> Meta:
    """A vector becomes a matrix, and a matrix a vector."""
    if x.ndim not in (1, 2):
        raise InvalidArgument(
            f"x must have 1 or 2 dims, got {x.shape}; see diagonal and diag_embed"
        )
    return diag_embed(x, k, -2, -1) if x.ndim == 1 else diagonal(x, k, 0, 1)


def split(x: Meta, indices_or_sections: int | Axes, axis: int) -> list[Meta]:
    """Equal parts, or those between the positions."""
    axis, cuts = axis_of(axis, x.ndim), indices_or_sections
    size = x.shape[axis]
    lengths: list[Dim]
    if isinstance(cuts, int):
        if cuts < 1 or (isinstance(size, int) and size % cuts):
            raise InvalidArgument(f"cannot cut axis {axis} of {x.shape} into {cuts} equal parts")
        lengths = [size // cuts if isinstance(size, int) else size if cuts == 1 else None] * cuts
    elif isinstance(size, int):
        ends = [0, *(len(range(size)[:cut]) for cut in cuts), size]
        if ends != sorted(ends):
            raise InvalidArgument(f"the positions {cuts} must not go down")
        lengths = [stop - start for start, stop in pairwise(ends)]
    else:
        lengths = [None] * (len(cuts) + 1)
    return [Meta(resized(x, axis, n), x.dtype) for n in lengths]


def roll(x: Meta, shift: Axes, axis: Axes | None) -> Meta:
    """x itself, if there is a shift for each axis or one for all."""
    lengths = {len(shift), 1 if axis is None else len(axis)}
    if 0 in lengths or len(lengths - {1}) > 1:
        raise InvalidArgument(f"shift {shift} does not go with axis {axis}")
    for member in axis or ():
        axis_of(member, x.ndim)
    return x


def tile(x: Meta, reps: Axes) -> Meta:
    """Each dim times its count, matched from the last."""
    if any(count < 0 for count in reps):
        raise InvalidArgument(f"reps must have no negative count, got {reps}")
    return kron(x, Meta(reps, x.dtype))


def repeat(x: Meta, repeats: Axes, axis: int | None) -> Meta:
    """One dim becomes the sum of its counts."""
    dims = [product(x.shape)] if axis is None else list(x.shape)
    axis = axis_of(axis or 0, len(dims))
    if any(count < 0 for count in repeats):
        raise InvalidArgument(f"repeats must have no negative count, got {min(repeats)}")
    if isinstance(dims[axis], int) and len(repeats) not in (1, dims[axis]):
        raise InvalidArgument(f"repeats must be one count or {dims[axis]}, got {len(repeats)}")
    dims[axis] = product([dims[axis], *repeats]) if len(repeats) == 1 else sum(repeats)
    return Meta(dims, x.dtype)


def pad_pairs(pad_width: Any, ndim: int) -> list[list[int]]:
    """Read a `pad_width` as the amounts before and after each axis."""
    with suppress(ValueError):
        pairs: list[list[int]] = np.broadcast_to(pad_width, (ndim, 2)).tolist()
        if all(min(pair) >= 0 for pair in pairs):
            return pairs
    wanted = f"a number, a pair or {ndim} pairs, none negative"
    raise InvalidArgument(f"pad_width must be {wanted}, got {pad_width}")


def pad_values(constant_values: Any, ndim: int) -> Any:
    """Read `constant_values` as the values before and after each axis."""
    try:
        np.shape(constant_values)  # refuses ragged pairs
        return np.broadcast_to(np.array(constant_values, object), (ndim, 2)).tolist()
    except ValueError:
        wanted = f"a number, a pair or {ndim} pairs"
        raise InvalidArgument(f"constant_values must be {wanted}, got {constant_values}") from None


def pad(x: Meta, pad_width: Any, mode: str, constant_values: Any) -> Meta:
    """Each dim, longer by its padding."""
    pairs = list(zip(x.shape, map(sum, pad_pairs(pad_width, x.ndim)), strict=True))
    pad_values(constant_values, x.ndim)
    if mode != "constant" and any(dim == 0 and more for dim, more in pairs):
        raise InvalidArgument(f"mode {mode!r} cannot extend an empty axis of {x.shape}")
    dims = (dim + more if isinstance(dim, int) else None if more else dim for dim, more in pairs)
    return Meta(dims, x.dtype)
