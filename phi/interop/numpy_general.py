"""NumPy's top-level functions, in ops.

An adapter has NumPy's parameters, in NumPy's order, as far as ops can honour them. A call with any
other is refused, except for `out`, which the caller handles.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from phi import array_api as xp
from phi import ops
from phi.array_api._statistics import in_dtype
from phi.core.dtypes import is_complex, is_floating
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor
from phi.interop.numpy_arguments import beside, no_op, reduce

Adapter = Callable[..., Any]
# What is passed for these arrives as a Tensor. Others may be Python numbers, which stay weak.
ARRAY_PARAMETERS = frozenset({"a", "b", "A", "m", "v", "x", "x1", "x2", "arr", "ary", "array"})
WITH_WEAK_NUMBERS = (np.isclose, np.allclose)  # here they stay weak for every parameter


def _total(ufunc: np.ufunc, op: Adapter) -> Adapter:
    return lambda a, axis=None, dtype=None, *, keepdims=False, initial=None, where=True: reduce(
        ufunc, op, a, axis, dtype, keepdims, initial, where
    )


def _extreme(ufunc: np.ufunc, op: Adapter) -> Adapter:
    return lambda a, axis=None, *, keepdims=False, initial=None, where=True: reduce(
        ufunc, op, a, axis, None, keepdims, initial, where
    )


def _mean(
    a: Tensor, axis: Any = None, dtype: Any = None, *, keepdims: bool = False, where: Any = True
) -> Tensor:
    if where is True:
        return in_dtype(ops.mean, a, dtype, axis, keepdim=keepdims)
    mask: Tensor = beside([where], [a])[0]
    a = a.cast(dtype or np.result_type(a.dtype, 1.0))
    count = mask.expand(a.shape).sum(axis, keepdim=keepdims).cast(a.real.dtype)
    return (ops.where(mask, a, 0).sum(axis, keepdim=keepdims) / count).cast(a.dtype)


def _spread(op: Adapter) -> Adapter:
    def adapter(
        a: Tensor,
        axis: Any = None,
        dtype: Any = None,
        *,
        ddof: float = 0,
        keepdims: bool = False,
        correction: float | None = None,
    ) -> Tensor:
        if correction is not None and ddof:
            raise InvalidArgument(f"numpy.{op.__name__}: give ddof or correction, not both")
        if dtype is not None and (is_complex(a.dtype) or not is_floating(np.dtype(dtype))):
            raise no_op(f"numpy.{op.__name__}", "dtype")
        return in_dtype(op, a, dtype, axis, ddof=correction or ddof, keepdim=keepdims)

    return adapter


def _average(
    a: Tensor, axis: int | None = None, weights: Any = None, *, keepdims: bool = False
) -> Any:
    if weights is None:
        return ops.mean(a, axis, keepdim=keepdims)
    (weights,) = beside([weights], [a])
    if weights.shape != a.shape:
        if not isinstance(axis, int) or weights.shape != (a.shape[axis],):
            raise InvalidArgument(
                f"numpy.average: weights must have the shape {a.shape}, or lie along one axis; "
                f"got {weights.shape}"
            )
        weights = ops.moveaxis(weights.reshape(-1, *[1] * (a.ndim - 1)), 0, axis)
    weights = weights.cast(np.result_type(a.dtype, weights.dtype, np.result_type(a.dtype, 1.0)))
    return (a * weights).sum(axis, keepdim=keepdims) / weights.sum(axis, keepdim=keepdims)


def _clip(
    a: Tensor, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> Any:
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        raise InvalidArgument("numpy.clip: give a_min and a_max, or min and max, not both")
    return ops.clip(a, a_min if min is None else min, a_max if max is None else max)


def _where(condition: Any, /, *choices: Any) -> Any:
    (mask,) = beside([condition], choices)
    if not choices:
        return xp.nonzero(mask)
    if len(choices) != 2:
        raise InvalidArgument("numpy.where: give both of x and y, or neither")
    return ops.where(mask if mask.dtype == bool else mask.cast(bool), *choices)


def _isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Tensor:
    dtype = xp.result_type(a, b, 1.0)
    a, b = (x.detach().cast(dtype) for x in beside([a, b], [rtol, atol]))
    with np.errstate(invalid="ignore"):
        close: Tensor = ((abs(a - b) <= atol + rtol * abs(b)) & ops.isfinite(b)) | (a == b)
    return close | (ops.isnan(a) & ops.isnan(b)) if equal_nan else close


def _array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    a, b = beside([a1, a2])
    return a.shape == b.shape and bool(((a == b) | (a.isnan() & b.isnan() & equal_nan)).all())


def _with_rank(rank: int, x: Tensor) -> Tensor:
    return x.reshape((1,) * (rank - x.ndim) + x.shape)


def _at_least(rank: int, *arys: Any) -> Any:
    results = tuple(_with_rank(rank, x) for x in beside(arys))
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
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return ops.transpose(a, order)


def _diff(a: Tensor, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Tensor:
    def edge(value: Any) -> Any:
        if value is None or n == 0:
            return None
        (value,) = beside([value], [a])
        shape = list(a.shape)
        shape[axis] = 1
        return value if value.ndim else value.expand(shape)

    return xp.diff(a, axis=axis, n=n, prepend=edge(prepend), append=edge(append))


def _unique(
    ar: Tensor,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    equal_nan: bool = True,
) -> Any:
    found = ops.unique_all(ar)
    if equal_nan and int(found.values.isnan().sum()) > 1:
        raise no_op("numpy.unique of several NaNs", "equal_nan")
    wanted = (True, return_index, return_inverse, return_counts)
    results = tuple(y for y, is_wanted in zip(found, wanted, strict=True) if is_wanted)
    return results if len(results) > 1 else results[0]


def _searchsorted(a: Tensor, v: Tensor, side: Any = "left", sorter: Any = None) -> Tensor:
    if a.ndim != 1:
        raise InvalidArgument(f"numpy.searchsorted: a must be 1-D, got shape {a.shape}")
    return xp.searchsorted(a, v, side=side, sorter=sorter)


def _sorting(op: Adapter) -> Adapter:
    # The ops are stable, which every `kind` allows.
    return lambda a, axis=-1, kind=None, *, stable=None: op(a, axis)


def _triangle(op: Adapter) -> Adapter:
    return lambda m, k=0: op(m.expand(m.shape * 2) if m.ndim == 1 else m, k)


def _full_like(a: Tensor, fill_value: Any, dtype: Any = None, *, shape: Any = None) -> Tensor:
    dtype = a.dtype if dtype is None else dtype
    return _full(a.shape if shape is None else shape, fill_value, dtype, device=a.device)


def _full(shape: Any, fill_value: Any, dtype: Any = None, *, device: str) -> Tensor:
    value = xp.asarray(fill_value, dtype=dtype, device=device)
    return value.expand(shape).cast(value.dtype)


def _size(a: Tensor, axis: int | Sequence[int] | None = None) -> int:
    return a.size if axis is None else math.prod(a.shape[i] for i in np.atleast_1d(axis))


def _cross(a: Tensor, b: Tensor, *, axis: int | None = None) -> Tensor:
    """Unlike the op, NumPy counts the axis among each array's own."""
    axis = -1 if axis is None else axis
    return ops.moveaxis(ops.cross(a.moveaxis(axis, -1), b.moveaxis(axis, -1)), -1, axis)


def _from_shape(create: Adapter) -> Adapter:
    return lambda shape, dtype=None, *, device: create(shape, dtype=dtype, device=device)


ADAPTERS: dict[Any, Adapter] = {
    # What an array is
    np.shape: lambda a: a.shape,
    np.ndim: lambda a: a.ndim,
    np.size: _size,
    np.iscomplexobj: lambda x: is_complex(x.dtype),
    np.isrealobj: lambda x: not is_complex(x.dtype),
    np.result_type: xp.result_type,
    np.can_cast: lambda from_, to, casting="safe": np.can_cast(from_.dtype, to, casting),
    # New arrays
    np.copy: lambda a: a.copy(),
    np.astype: lambda x, dtype, /, *, copy=True: x.astype(dtype, copy=copy),
    np.empty_like: lambda prototype, dtype=None, *, shape=None: _full_like(
        prototype, 0, dtype, shape=shape
    ),
    np.zeros_like: lambda a, dtype=None, *, shape=None: _full_like(a, 0, dtype, shape=shape),
    np.ones_like: lambda a, dtype=None, *, shape=None: _full_like(a, 1, dtype, shape=shape),
    np.full_like: _full_like,
    np.meshgrid: lambda *xi, indexing="xy": tuple(xp.meshgrid(*beside(xi), indexing=indexing)),
    # Elementwise
    np.real: lambda val: val.real,
    np.imag: lambda val: val.imag,
    np.angle: lambda z, deg=False: ops.angle(z) * (180 / math.pi) if deg else ops.angle(z),
    **dict.fromkeys([np.round, np.around], lambda a, decimals=0: ops.round(a, decimals)),
    np.clip: _clip,
    np.where: _where,
    np.isclose: _isclose,
    np.allclose: lambda a, b, rtol=1e-5, atol=1e-8, equal_nan=False: bool(
        _isclose(a, b, rtol, atol, equal_nan).all()
    ),
    np.array_equal: _array_equal,
    # Reductions and scans
    np.sum: _total(np.add, ops.sum),
    np.prod: _total(np.multiply, ops.prod),
    **dict.fromkeys([np.max, np.amax], _extreme(np.maximum, ops.max)),
    **dict.fromkeys([np.min, np.amin], _extreme(np.minimum, ops.min)),
    np.all: _extreme(np.logical_and, ops.all),
    np.any: _extreme(np.logical_or, ops.any),
    np.ptp: lambda a, axis=None, *, keepdims=False: (
        a.max(axis, keepdim=keepdims) - a.min(axis, keepdim=keepdims)
    ),
    np.mean: _mean,
    np.average: _average,
    np.var: _spread(ops.var),
    np.std: _spread(ops.std),
    np.count_nonzero: lambda a, axis=None, *, keepdims=False: xp.count_nonzero(
        a, axis=axis, keepdims=keepdims
    ),
    np.cumsum: lambda a, axis=None, dtype=None: in_dtype(ops.cumsum, a, dtype, axis),
    np.cumprod: lambda a, axis=None, dtype=None: in_dtype(ops.cumprod, a, dtype, axis),
    np.cumulative_sum: xp.cumulative_sum,
    np.cumulative_prod: xp.cumulative_prod,
    np.diff: _diff,
    # Searching and sorting
    np.argmax: lambda a, axis=None, *, keepdims=False: ops.argmax(a, axis, keepdim=keepdims),
    np.argmin: lambda a, axis=None, *, keepdims=False: ops.argmin(a, axis, keepdim=keepdims),
    np.sort: _sorting(ops.sort),
    np.argsort: _sorting(ops.argsort),
    np.searchsorted: _searchsorted,
    np.nonzero: lambda a: xp.nonzero(a),
    np.flatnonzero: lambda a: ops.nonzero(a.ravel())[0],
    np.unique: _unique,
    np.unique_all: xp.unique_all,
    np.unique_counts: xp.unique_counts,
    np.unique_inverse: xp.unique_inverse,
    np.unique_values: xp.unique_values,
    np.take: lambda a, indices, axis=None: ops.gather(a, indices, axis),
    np.take_along_axis: lambda arr, indices, axis=-1: ops.take_along_axis(arr, indices, axis),
    # Shapes
    np.reshape: lambda a, shape: ops.reshape(a, shape),
    np.ravel: lambda a: a.ravel(),
    np.squeeze: lambda a, axis=None: ops.squeeze(a, axis),
    np.expand_dims: lambda a, axis: ops.unsqueeze(a, axis),
    np.atleast_1d: partial(_at_least, 1),
    np.atleast_2d: partial(_at_least, 2),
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
    np.split: lambda ary, indices_or_sections, axis=0: ops.split(ary, indices_or_sections, axis),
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
    # Products
    np.trace: lambda a, offset=0, axis1=0, axis2=1, dtype=None: in_dtype(
        ops.trace, a, dtype, offset, axis1, axis2
    ),
    np.dot: lambda a, b: ops.dot(a, b),
    np.vdot: lambda a, b: ops.vecdot(a.ravel(), b.ravel()),
    np.inner: lambda a, b: ops.tensordot(a, b, ([-1], [-1])) if a.ndim and b.ndim else a * b,
    np.outer: lambda a, b: ops.outer(a, b),
    np.kron: lambda a, b: ops.kron(a, b),
    np.tensordot: lambda a, b, axes=2: ops.tensordot(a, b, axes),
    np.cross: _cross,
    # The op always multiplies in a cheap order, which is all that `optimize` asks for.
    np.einsum: lambda *operands, optimize=False: ops.einsum(*operands),
}
# These come here only with `like=` a Tensor, whose device they get.
CREATORS: dict[Any, Adapter] = {
    np.array: lambda object, dtype=None, *, device: xp.asarray(
        object, dtype=dtype, device=device, copy=True
    ),
    np.asarray: lambda a, dtype=None, *, device: xp.asarray(a, dtype=dtype, device=device),
    np.empty: _from_shape(xp.empty),
    np.zeros: _from_shape(xp.zeros),
    np.ones: _from_shape(xp.ones),
    np.full: _full,
    np.eye: lambda N, M=None, k=0, dtype=None, *, device: xp.eye(
        N, M, k=k, dtype=dtype, device=device
    ),
    np.identity: lambda n, dtype=None, *, device: xp.eye(n, dtype=dtype, device=device),
    np.arange: xp.arange,
}
