"""How `vmap` calls ops that have no shape signature.

A rule gets the op, its inputs with the batch as their first axis, and the attributes as they were
given for one item. It returns the outputs with the batch first.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from phi import ops
from phi.core.errors import PreconditionNotMet
from phi.core.meta import Meta
from phi.core.records.attributes import ARRAY
from phi.core.tensor import meta_of
from phi.infermeta import indexing
from phi.infermeta.indexing import Key

Op = Callable[..., Any]
_AXIS_NAMES = ("axis", "axis1", "axis2", "source", "destination")


def along_axes(op: Op, x: Any, **attributes: Any) -> Any:
    """For an op whose axes are attributes. An `axis` of None is all the axes."""
    if attributes.get("axis", 0) is None:
        attributes["axis"] = tuple(range(x.ndim - 1))
    return op(x, **{k: _shifted(v) if k in _AXIS_NAMES else v for k, v in attributes.items()})


def along_axis_or_flat(op: Op, x: Any, axis: int | None, **attributes: Any) -> Any:
    """For an op that flattens its input when `axis` is None."""
    if axis is not None:
        return op(x, axis=_shifted(axis), **attributes)
    flat = list(map(_flattened, x)) if isinstance(x, list) else _flattened(x)
    result = op(flat, axis=1, **attributes)
    return (
        ops.reshape(result, (len(x), *[1] * (x.ndim - 1))) if attributes.get("keepdim") else result
    )


def roll(op: Op, x: Any, shift: tuple[int, ...], axis: tuple[int, ...] | None) -> Any:
    """With no axis, each item is rolled as if it were flat."""
    if axis is None:
        return ops.reshape(op(_flattened(x), shift, 1), x.shape)
    return op(x, shift, _shifted(axis))


def reshape(op: Op, x: Any, **attributes: Any) -> Any:
    """For an op that only changes the shape."""
    return ops.reshape(x, (len(x), *op(_item(x), **attributes).shape))


def expand(op: Op, x: Any, shape: tuple[int, ...]) -> Any:
    """The new axes go after the batch."""
    return op(_with_rank(x, len(shape)), (len(x), *shape))


def transpose(op: Op, x: Any, axes: tuple[int, ...] | None) -> Any:
    """The batch stays first."""
    return op(x, (0, *_shifted(tuple(range(x.ndim - 1))[::-1] if axes is None else axes)))


def sized_by_values(op: Op, x: Any) -> Any:
    """For an op whose results could have another size for each item."""
    raise PreconditionNotMet(
        f"{op.__name__}: the values decide the size of its result, so vmap cannot map it; "
        "use phi.where, or a loop"
    )


def _broadcasting(rule: Op) -> Op:
    """Mark a rule that takes an input which all items share as a batch of one."""
    vars(rule)["broadcasts_batch"] = True
    return rule


@_broadcasting
def getitem(op: Op, x: Any, indices: list[Any], key: Key) -> Any:
    """Index each item by its own indices. A shared x stays one array, and so does its gradient."""
    if indices and len(x) == 1:
        rank = max(index.ndim - 1 for index in indices)
        result = op(ops.reshape(x, x.shape[1:]), [_with_rank(i, rank) for i in indices], key)
        return ops.moveaxis(result, indexing.array_dims_position(key, x.ndim - 1), 0)
    selection = _Selection(x, x.shape[1:], indices, key)
    result = op(x, selection.indices, selection.key)
    return ops.moveaxis(result, selection.front, selection.places)


def setitem(op: Op, x: Any, value: Any, indices: list[Any], key: Key) -> Any:
    """Assign into each item at its own indices."""
    selection = _Selection(x, x.shape[1:], indices, key)
    return op(x, selection.arrange(value), selection.indices, selection.key)


def add_items(op: Op, x: Any, indices: list[Any], key: Key, shape: tuple[int, ...]) -> Any:
    """Scatter each item to its own indices."""
    selection = _Selection(x, shape, indices, key)
    return op(selection.arrange(x), selection.indices, selection.key, (len(x), *shape))


class _Selection:
    """An index for one item, turned into one for the batch.

    With index arrays, the batch is indexed by one more, which brings all their dims to the front.
    For one item those dims stand at `places`.
    """

    def __init__(self, like: Any, shape: tuple[int, ...], indices: list[Any], key: Key) -> None:
        self.ndim = indexing.getitem(Meta(shape, like.dtype), list(map(_item, indices)), key).ndim
        rank = max((index.ndim - 1 for index in indices), default=0)
        start = 1 + indexing.array_dims_position(key, len(shape))
        self.front, self.places = range(1, 1 + rank), range(start, start + rank)
        self.key = (ARRAY if indices else slice(None), *key)
        items = [ops.arange(len(like), device=str(meta_of(like).device))] if indices else []
        self.indices = [_with_rank(index, rank) for index in (*items, *indices)]

    def arrange(self, value: Any) -> Any:
        return ops.moveaxis(_with_rank(value, self.ndim), self.places, self.front)


def _shifted(axis: Any) -> Any:
    return tuple(map(_shifted, axis)) if isinstance(axis, tuple) else axis + (axis >= 0)


def _item(x: Any) -> Meta:
    return Meta(x.shape[1:], x.dtype)


def _flattened(x: Any) -> Any:
    return ops.reshape(x, (len(x), math.prod(x.shape[1:])))


def _with_rank(x: Any, rank: int) -> Any:
    return ops.reshape(x, (len(x), *[1] * (rank + 1 - x.ndim), *x.shape[1:]))
