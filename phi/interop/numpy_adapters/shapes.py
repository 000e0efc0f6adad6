"""NumPy's functions that reshape, join, split and rearrange."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.lib.stride_tricks import sliding_window_view

from phi import array_api as xp
from phi import ops
from phi.core.dtypes import is_exact
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor
from phi.interop.numpy_adapters.arguments import Adapter, beside, no_op, on_host, rearranged


def _with_rank(rank: int, x: Tensor) -> Tensor:
    return x.reshape((1,) * (rank - x.ndim) + x.shape)


def _with_depth(x: Tensor) -> Tensor:
    return x if x.ndim > 2 else _with_rank(2, x).unsqueeze(2)


def _at_least(widen: Adapter, *arys: Any) -> Any:
    results = tuple(map(widen, beside(arys)))
    return results[0] if len(results) == 1 else results


def _join(op: Adapter, arrays: Any, axis: Any = 0, *, dtype: Any = None) -> Any:
    parts = beside(list(arrays))
    if dtype is not None:
        if not all(np.can_cast(x.dtype, dtype, "same_kind") for x in parts):
            raise no_op(f"numpy.{op.__name__}", "dtype")
        parts = [x.cast(dtype) for x in parts]
    return op(parts, axis)


def _hstack(tup: Any, *, dtype: Any = None) -> Any:
    parts = [_with_rank(1, x) for x in beside(list(tup))]
    return _join(ops.concat, parts, min(parts[0].ndim - 1, 1), dtype=dtype)


def _vstack(tup: Any, *, dtype: Any = None) -> Any:
    return _join(ops.concat, [_with_rank(2, x) for x in beside(list(tup))], dtype=dtype)


def _column_stack(tup: Any) -> Any:
    return ops.concat([x.reshape(x.size, 1) if x.ndim < 2 else x for x in beside(list(tup))], 1)


def _block(arrays: Any) -> Any:
    def leaves(item: Any, depth: int) -> list[tuple[Any, int]]:
        if not isinstance(item, list):
            return [(item, depth)]
        return [leaf for member in item for leaf in leaves(member, depth + 1)]

    def join(item: Any, depth: int) -> Any:
        if depth:
            return ops.concat([join(member, depth - 1) for member in item], -depth)
        return _with_rank(rank, next(remaining))

    values, depths = zip(*leaves(arrays, 0), strict=True)
    if len(set(depths)) > 1:
        raise InvalidArgument("numpy.block: the lists must be nested equally deep")
    blocks = beside(values)
    rank, remaining = max(depths[0], *(x.ndim for x in blocks)), iter(blocks)
    return join(arrays, depths[0])


def _swapaxes(a: Tensor, axis1: int, axis2: int) -> Tensor:
    order = list(range(a.ndim))
    axis1, axis2 = (normalize_axis_index(axis, a.ndim) for axis in (axis1, axis2))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return ops.transpose(a, order)


def _triangle(op: Adapter) -> Adapter:
    return lambda m, k=0: op(m.expand(m.shape * 2) if m.ndim == 1 else m, k)


def _reshape(a: Tensor, shape: Any, order: str = "C") -> Tensor:
    if order == "C":
        return ops.reshape(a, shape)
    return ops.reshape(a.ravel(order), np.atleast_1d(shape).tolist()[::-1]).T


def _split(ary: Tensor, indices_or_sections: Any, axis: int = 0) -> Any:
    return ops.split(ary, np.asarray(on_host(indices_or_sections)).tolist(), axis)


def _array_split(ary: Tensor, indices_or_sections: Any, axis: int = 0) -> Any:
    if np.ndim(indices_or_sections):
        return _split(ary, indices_or_sections, axis)
    size = ary.shape[normalize_axis_index(axis, ary.ndim)]
    parts = np.array_split(np.broadcast_to(0, size), int(indices_or_sections))
    return _split(ary, np.cumsum([len(part) for part in parts[:-1]], dtype=int), axis)


def _split_along(axis: int, rank: int) -> Adapter:
    def adapter(ary: Tensor, indices_or_sections: Any) -> Any:
        if ary.ndim < rank:
            raise InvalidArgument(f"this split needs {rank} or more dims, got shape {ary.shape}")
        return _split(ary, indices_or_sections, min(axis, ary.ndim - 1))

    return adapter


def _rot90(m: Tensor, k: int = 1, axes: Sequence[int] = (0, 1)) -> Tensor:
    first, second = normalize_axis_tuple(axes, m.ndim)
    for _ in range(k % 4):
        m = _swapaxes(m.flip(second), first, second)
    return m


def _insert(arr: Tensor, obj: Any, values: Any, axis: int | None = None) -> Tensor:
    (values,) = beside([values], [arr])
    if values.requires_grad and is_exact(arr.dtype):
        raise InvalidType(f"numpy.insert: {arr.dtype} would truncate values, and lose its gradient")
    values = xp.astype(values, arr.dtype)
    return rearranged(lambda old, new: np.insert(old, on_host(obj), new, axis), arr, values)


def _resize(a: Tensor, new_shape: Any) -> Tensor:
    if a.size < 2:
        return a.sum().cast(a.dtype).expand(new_shape).copy()
    return rearranged(lambda places: np.resize(places, new_shape), a)


def _apply_along_axis(func1d: Adapter, axis: int, arr: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    axis, rows = normalize_axis_index(axis, arr.ndim), arr.moveaxis(axis, -1)
    batch = rows.shape[:-1]
    results = [
        func1d(row, *args, **kwargs) for row in rows.reshape(math.prod(batch), rows.shape[-1])
    ]
    joined: Tensor = ops.stack(beside(results, [arr]))
    own = range(joined.ndim - 1)
    return joined.reshape(batch + joined.shape[1:]).moveaxis(
        [len(batch) + i for i in own], [axis + i for i in own]
    )


ADAPTERS: dict[Any, Adapter] = {
    np.reshape: _reshape,
    np.ravel: lambda a, order="C": a.ravel(order),
    np.squeeze: lambda a, axis=None: ops.squeeze(a, axis),
    np.expand_dims: lambda a, axis: ops.unsqueeze(a, axis),
    np.atleast_1d: partial(_at_least, partial(_with_rank, 1)),
    np.atleast_2d: partial(_at_least, partial(_with_rank, 2)),
    np.atleast_3d: partial(_at_least, _with_depth),
    np.broadcast_to: lambda array, shape: ops.expand(array, shape),
    np.broadcast_arrays: lambda *args: tuple(xp.broadcast_arrays(*beside(args))),
    np.transpose: lambda a, axes=None: ops.transpose(a, axes),
    np.matrix_transpose: ops.matrix_transpose,
    np.moveaxis: lambda a, source, destination: ops.moveaxis(a, source, destination),
    np.swapaxes: _swapaxes,
    np.concatenate: partial(_join, ops.concat),
    np.stack: partial(_join, ops.stack),
    np.hstack: _hstack,
    np.vstack: _vstack,
    np.column_stack: _column_stack,
    np.block: _block,
    np.append: lambda arr, values, axis=None: _join(ops.concat, [arr, values], axis),
    np.unstack: xp.unstack,
    np.split: _split,
    np.flip: lambda m, axis=None: ops.flip(m, axis),
    np.flipud: lambda m: ops.flip(m, 0),
    np.fliplr: lambda m: ops.flip(m, 1),
    np.roll: lambda a, shift, axis=None: ops.roll(a, shift, axis),
    np.tile: lambda A, reps: ops.tile(A, reps),
    np.repeat: lambda a, repeats, axis=None: xp.repeat(a, repeats, axis=axis),
    np.pad: lambda array, pad_width, mode="constant", *, constant_values=0: ops.pad(
        array, pad_width, mode, constant_values=constant_values
    ),
    np.tril: _triangle(ops.tril),
    np.triu: _triangle(ops.triu),
    np.diag: lambda v, k=0: ops.diag(v, k),
    np.diagonal: lambda a, offset=0, axis1=0, axis2=1: ops.diagonal(a, offset, axis1, axis2),
    np.diagflat: lambda v, k=0: ops.diag(v.ravel(), k),
    np.dstack: lambda tup: ops.concat(list(map(_with_depth, beside(list(tup)))), 2),
    np.array_split: _array_split,
    np.vsplit: _split_along(0, rank=2),
    np.hsplit: _split_along(1, rank=1),
    np.dsplit: _split_along(2, rank=3),
    np.rot90: _rot90,
    np.insert: _insert,
    np.delete: lambda arr, obj, axis=None: rearranged(
        lambda places: np.delete(places, on_host(obj), axis), arr
    ),
    np.resize: _resize,
    sliding_window_view: lambda x, window_shape, axis=None: rearranged(
        lambda places: sliding_window_view(places, window_shape, axis), x
    ),
    np.apply_along_axis: _apply_along_axis,
}
