"""NumPy's index syntax, split into index arrays (inputs) and the rest (an attribute)."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from phi.core import arrays, hooks, views
from phi.core.devices import failures, memory
from phi.core.dispatch import operands
from phi.core.dtypes import is_bool, is_complex, is_exact
from phi.core.errors import InvalidType, OutOfRange
from phi.core.records.attributes import ARRAY
from phi.core.tensor import Tensor, from_python, holds_tensors, is_unshared, stacked, storage

_SMALL_PART = 16  # a slice is small if the Tensor has this many times its elements


def get_item(x: Any, key: Any) -> Any:
    """Return `x[key]`."""
    items = _items(key)
    result = hooks.ops.getitem(*_split(x, items))
    if x.__class__ is not Tensor or result.__class__ is not Tensor:
        return result
    if not result.shape and any(item is ... for item in items):  # then NumPy gives no number
        views.note_view(result, x)
    if result._bases and views.is_stored_back(sys._getframe(2)):
        result._bases = ()
    is_worth_copying = x._is_assigned and result.size * _SMALL_PART <= x.size
    if is_worth_copying and memory.may_alias(storage(result), storage(x)):
        # A view would make the next assignment copy all of x, and would keep the old one alive.
        result._become(result.copy())
    return result


def set_item(x: Tensor, key: Any, value: Any) -> None:
    """Point `x` at its values after `x[key] = value`: a copy, unless nothing else can see them."""
    if holds_tensors(value):
        value = stacked(value)
    elif not operands.is_operand(value):
        value = x._meta.device.from_host(from_python(value, x.dtype, "the assigned value"))
    dtype = operands.describe(value).dtype
    if is_complex(dtype) and not is_complex(x.dtype):
        raise InvalidType(f"cannot assign {dtype} into a Tensor of {x.dtype}; take .real first")
    if is_exact(x.dtype) and value.__class__ is Tensor and value.requires_grad:
        raise InvalidType(
            f"assigning into a Tensor of {x.dtype} would truncate the value and lose its gradient; "
            f"make that Tensor {dtype}"
        )
    if not hasattr(value, "dtype") or isinstance(value, np.generic):
        value = x._meta.device.run(x._meta.device.backend.from_scalar, value, x.dtype)
    elif dtype != x.dtype:
        value = hooks.ops.cast(value, x.dtype)
    while value.ndim and value.shape[0] == 1:  # as in NumPy, these need no place in the target
        value = hooks.ops.reshape(value, value.shape[1:])
    items = _items(key)
    if value.ndim == 0 and len(items) == 1 and _is_mask(mask := items[0]) and mask.size:
        # This needs no count of the selected elements, so it waits for no GPU and can be mapped.
        _check_mask(mask, x.shape[: mask.ndim])
        mask = hooks.ops.reshape(mask, mask.shape + (1,) * (x.ndim - mask.ndim))
        x._rebind(hooks.ops.where(mask, value, x))
        return
    target, indices, template = _split(x, items)
    x._check_write(x._is_leaf and not (value.__class__ is Tensor and value._trace.level))
    is_reusable = x._is_assigned and not indices and value is not x and is_unshared(x)
    donated = storage(x) if is_reusable else None
    result = memory.donating(donated, hooks.ops.setitem, target, value, indices, template)
    x._become(result if target is x else hooks.ops.reshape(result, x.shape))
    x._is_assigned = target is x


def _items(key: Any) -> list[Any]:
    return [_as_item(item) for item in (key if isinstance(key, tuple) else (key,))]


def _split(x: Any, items: list[Any]) -> tuple[Any, list[Any], tuple[Any, ...]]:
    """Return what to index, the index arrays and the key."""
    indices: list[Any] = []
    template: list[Any] = []
    for position, item in enumerate(items):
        if not hasattr(item, "dtype"):
            template.append(item)
            continue
        members = [item]
        if is_bool(item.dtype):
            if any(earlier is ... for earlier in items[:position]):
                axis = x.ndim - sum(map(_axes_used, items[position:]))
            else:
                axis = sum(map(_axes_used, items[:position]))
            if item.ndim == 0:  # it keeps or drops the one position of a new axis
                x = hooks.ops.getitem(x, [], (*[slice(None)] * axis, None))
                item = items[position] = hooks.ops.reshape(item, (1,))
            members = _mask_indices(item, x.shape[max(axis, 0) : axis + item.ndim])
        indices += members
        template += [ARRAY] * len(members)
    return x, indices, tuple(template)


def _as_item(item: Any) -> Any:
    if item is None or item is ... or item.__class__ in (int, slice):
        return item
    if isinstance(item, np.integer):
        return int(item)
    if holds_tensors(item):
        item = stacked(item)
    elif not hasattr(item, "dtype") or not operands.is_operand(item):
        is_array = isinstance(item, np.ndarray) or arrays.is_table(item.__class__)
        if not (is_array or isinstance(item, list | tuple | range | bool)):
            raise OutOfRange(
                f"an index must be an int, a slice, None, ... or an array, got {item!r}"
            )
        item = arrays.to_numpy(item, "the index")
        item = item if item.size or is_bool(item.dtype) else item.astype(np.int64)
    if not is_exact(item.dtype):
        raise OutOfRange(f"an index array must hold integers or bools, got {item.dtype}")
    return item


def _axes_used(item: Any) -> int:
    if item is None or item is ...:
        return 0
    return int(item.ndim) if _is_mask(item) else 1


def _is_mask(item: Any) -> bool:
    return hasattr(item, "dtype") and is_bool(item.dtype)


def _check_mask(mask: Any, dims: tuple[Any, ...]) -> None:
    pairs = zip(dims, mask.shape, strict=False)
    if len(dims) != mask.ndim or any(
        type(a) is type(b) is int and b not in (a, 0) for a, b in pairs
    ):
        raise OutOfRange(f"a mask of shape {mask.shape} cannot index dims {dims}")


def _mask_indices(mask: Any, dims: tuple[Any, ...]) -> list[Any]:
    """Return the positions at which a mask is true, one array per axis."""
    _check_mask(mask, dims)
    return list(failures.on_behalf_of(("indexing by a mask",), hooks.ops.nonzero, mask))
