"""Shape functions for ops that create, reduce or rearrange arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from phi.core.dtypes import DType
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.meta import Dim, Meta
from phi.infermeta.algebra import Equalities, axes_of, axis_of, check_broadcasts_to, product

Axes = tuple[int, ...]


def create(shape: Axes, dtype: DType | None) -> Meta:
    """A new array, float64 unless told otherwise."""
    if any(size < 0 for size in shape):
        raise InvalidArgument(f"shape must have no negative size, got {shape}")
    return Meta(shape, np.float64 if dtype is None else dtype)


def create_like(x: Meta, dtype: DType | None) -> Meta:
    """The shape of x, in its own dtype or another."""
    return Meta(x.shape, x.dtype if dtype is None else dtype)


def full(shape: Axes, fill_value: Any, dtype: DType | None) -> Meta:
    """A new array in the dtype of its value, unless told otherwise."""
    if isinstance(fill_value, complex) and dtype is not None and dtype.kind != "c":
        raise InvalidType(f"fill_value {fill_value} does not fit {dtype}")
    return create(shape, np.dtype(type(fill_value)) if dtype is None else dtype)


def eye(n: int, m: int | None, dtype: DType | None) -> Meta:
    """A new matrix, square unless told otherwise."""
    return create((n, n if m is None else m), dtype)


def arange(start: Any, stop: Any, step: Any, dtype: DType | None) -> Meta:
    """Evenly spaced numbers, int64 if all the bounds are integers."""
    bounds = (0, start, step) if stop is None else (start, stop, step)
    if any(isinstance(bound, complex) or not math.isfinite(bound) for bound in bounds) or not step:
        raise InvalidArgument(f"the bounds must be real and finite, and step not 0, got {bounds}")
    if all(isinstance(bound, int) for bound in bounds):
        return Meta([len(range(*bounds))], np.int64 if dtype is None else dtype)
    return create((max(math.ceil((bounds[1] - bounds[0]) / step), 0),), dtype)


def reduce(x: Meta, axis: Axes | None, keepdim: bool) -> Meta:
    """The axes are dropped, or kept with size 1."""
    axes = axes_of(axis, x.ndim)
    dims = [1 if i in axes else dim for i, dim in enumerate(x.shape) if keepdim or i not in axes]
    return Meta(dims, x.dtype)


def reduce_widening(x: Meta, axis: Axes | None, keepdim: bool) -> Meta:
    """As `reduce`, with small integers widened to 64 bits as NumPy's sum does."""
    dtype = {"b": np.int64, "i": np.int64, "u": np.uint64}.get(x.dtype.kind, x.dtype)
    return Meta(reduce(x, axis, keepdim).shape, dtype)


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
        return concat([Meta([product(meta.shape)], meta.dtype) for meta in x], 0)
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
