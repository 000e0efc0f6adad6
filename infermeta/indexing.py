"""Shape functions for NumPy's indexing, and for ops that find positions.

A key holds ARRAY in the place of each index array.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from phi.core.errors import InvalidArgument, OutOfRange
from phi.core.meta import Dim, Meta, Shape
from phi.core.records.attributes import ARRAY
from phi.infermeta.algebra import axis_of, broadcast, check_broadcasts_to, flattened, resized

Key = tuple[Any, ...]


def indexed_axes(key: Key, ndim: int) -> list[range]:
    """Return the axes of the array that each item of a key stands for."""
    used = sum(item is not None and item is not ... for item in key)
    if used > ndim:
        raise OutOfRange(f"too many indices: {used} for {ndim} dims")
    if key.count(...) > 1:
        raise OutOfRange("an index can have only one '...'")
    spans, axis = [], 0
    for item in key:
        width = ndim - used if item is ... else item is not None
        spans.append(range(axis, axis + width))
        axis += width
    return spans


def array_dims_position(key: Key, ndim: int) -> int:
    """Return where the index arrays' dims go: in their place, or first if the arrays are apart."""
    places = [i for i, item in enumerate(key) if item == ARRAY or isinstance(item, int)]
    if not places or places[-1] - places[0] >= len(places):
        return 0
    return indexed_axes(key, ndim)[places[0]].start + key[: places[0]].count(None)


def getitem(x: Meta, indices: Sequence[Meta], key: Key) -> Meta:
    """The shape of `x[key]`."""
    if key.count(ARRAY) != len(indices):
        raise InvalidArgument(f"key has {key.count(ARRAY)} arrays, but {len(indices)} were given")
    spans = indexed_axes(key, x.ndim)
    dims: list[Dim] = []
    for item, axes in zip(key, spans, strict=True):
        if item is None or item is ...:
            dims += [1] if item is None else x.shape[axes.start : axes.stop]
        elif isinstance(item, slice):
            dims.append(_sliced(x.shape[axes.start], item))
        elif isinstance(item, int) and isinstance(size := x.shape[axes.start], int):
            if not -size <= item < size:
                raise OutOfRange(
                    f"index {item} is out of range for axis {axes.start} of size {size}"
                )
    dims += x.shape[spans[-1].stop if spans else 0 :]
    try:
        selected = broadcast(**{f"index {i}": meta.shape for i, meta in enumerate(indices)})
    except InvalidArgument as error:
        raise OutOfRange(str(error)) from None
    position = array_dims_position(key, x.ndim)
    return Meta([*dims[:position], *selected, *dims[position:]], x.dtype)


def _sliced(size: Dim, item: slice) -> Dim:
    if item.step == 0:
        raise InvalidArgument("a slice's step cannot be zero")
    if isinstance(size, int):
        return len(range(size)[item])
    return size if item.start is None and item.stop is None and item.step in (None, 1, -1) else None


def setitem(x: Meta, value: Meta, indices: Sequence[Meta], key: Key) -> Meta:
    """The shape of x, if `x[key] = value` fits."""
    check_broadcasts_to("the value", value.shape, getitem(x, indices, key).shape)
    return x


def add_items(x: Meta, indices: Sequence[Meta], key: Key, shape: Shape) -> Meta:
    """The given shape, if x can be added to that part of it."""
    return setitem(Meta(shape, x.dtype), x, indices, key)


def key_along(axis: int, ndim: int) -> Key:
    """Return the key that indexes one axis by an array."""
    return (*[slice(None)] * axis_of(axis, ndim), ARRAY)


def gather(x: Meta, indices: Meta, axis: int | None) -> Meta:
    """The dims of the indices in the place of the axis."""
    x = flattened(x) if axis is None else x
    return getitem(x, [indices], key_along(axis or 0, x.ndim))


def take_along_axis(x: Meta, indices: Meta, axis: int | None) -> Meta:
    """The shape of the indices, broadcast with x outside the axis."""
    x = flattened(x) if axis is None else x
    if indices.ndim != x.ndim:
        raise InvalidArgument(f"indices must have {x.ndim} dims, like x, got {indices.shape}")
    return Meta(broadcast(x=resized(x, axis or 0, 1), indices=indices.shape), x.dtype)


def put_along_axis(x: Meta, indices: Meta, values: Meta, axis: int | None) -> Meta:
    """The shape of x, if the values fit what `take_along_axis` would give."""
    check_broadcasts_to("values", values.shape, take_along_axis(x, indices, axis).shape)
    return x


def index_add(x: Meta, index: Meta, value: Meta, axis: int) -> Meta:
    """The shape of x, if the value fits the positions."""
    return setitem(x, value, [index], key_along(axis, x.ndim))


def nonzero(x: Meta) -> list[Meta]:
    """Some positions for each axis."""
    if x.ndim == 0:
        raise InvalidArgument("x must have at least one dim")
    return [Meta([None], np.int64)] * x.ndim


def unique_all(x: Meta) -> tuple[Meta, Meta, Meta, Meta]:
    """Some values, a position and a count for each, and a position for each element."""
    each = Meta([None], np.int64)
    return Meta([None], x.dtype), each, Meta(x.shape, np.int64), each
