"""NumPy's functions that make arrays."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi import array_api as xp
from phi.core.dtypes import is_integer
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor, adopted, wrap
from phi.interop.numpy_adapters.arguments import Adapter, beside, promoted, refuse_if


def _array(
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: Any = None,
    subok: bool = False,
    ndmin: int = 0,
    device: str,
) -> Tensor:
    x = xp.asarray(object, dtype=dtype, device=device, copy=copy)
    if x.ndim < ndmin:
        x = wrap(x.reshape((1,) * (ndmin - x.ndim) + x.shape))
    return x if x is object else adopted(x)


def _asarray(
    a: Any, dtype: Any = None, order: Any = None, *, copy: bool | None = None, device: str
) -> Tensor:
    return _array(a, dtype, copy=copy, device=device)


def _full(shape: Any, fill_value: Any, dtype: Any = None, order: Any = None, *, device: str) -> Any:
    value = xp.asarray(fill_value, dtype=dtype, device=device)
    return adopted(value.expand(shape).cast(value.dtype))


def _full_like(
    a: Tensor, fill_value: Any, dtype: Any = None, order: Any = None, *, shape: Any = None
) -> Any:
    dtype = a.dtype if dtype is None else dtype
    return _full(a.shape if shape is None else shape, fill_value, dtype, device=a.device)


def _filled_like(value: int) -> Adapter:
    return lambda a, dtype=None, order=None, *, shape=None: _full_like(a, value, dtype, shape=shape)


def _from_shape(create: Adapter) -> Adapter:
    return lambda shape, dtype=None, order=None, *, device: create(
        shape, dtype=dtype, device=device
    )


def _linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    start, stop, _ = promoted(start, stop, 1.0)
    if (num := int(num)) < 0:
        raise InvalidArgument(f"numpy.linspace: num must not be negative, got {num}")
    span, parts = stop - start, num - bool(endpoint)
    counts = xp.arange(num, dtype=span.real.dtype, device=span.device)
    step = span / max(parts, 1)
    result = counts.reshape((num,) + (1,) * span.ndim) * step + start
    if endpoint and num > 1:
        result[-1] = stop
    if dtype is not None:
        result = (result.floor() if is_integer(np.dtype(dtype)) else result).cast(dtype)
    result = result.moveaxis(0, axis)
    return (result, step if parts > 0 else math.nan) if retstep else result


def _logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    start, stop, base = xp.broadcast_arrays(*promoted(start, stop, base))
    result = (base ** _linspace(start, stop, num, endpoint)).moveaxis(0, axis)
    return result if dtype is None else result.cast(dtype)


def _geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None, axis: int = 0
) -> Any:
    start, stop = beside([start, stop])
    refuse_if((start == 0) | (stop == 0), "numpy.geomspace: neither end may be zero")
    start, stop, _ = promoted(start, stop, np.zeros((), dtype)[()] + np.float64(0))
    sign = start.sign()
    result = sign * _logspace((start / sign).log10(), (stop / sign).log10(), num, endpoint)
    result[:1] = start
    if endpoint and len(result) > 1:
        result[-1] = stop
    return (result if dtype is None else result.cast(dtype)).moveaxis(0, axis)


def _meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> Any:
    vectors = [x.flatten() for x in beside(xi)]
    grids = xp.meshgrid(*vectors, indexing=indexing)
    if sparse:
        axes = [1, 0, *range(2, len(xi))] if indexing == "xy" and len(xi) > 1 else range(len(xi))
        grids = [
            x.unsqueeze([i for i in range(len(xi)) if i != axis])
            for x, axis in zip(vectors, axes, strict=True)
        ]
    return tuple(map(wrap, grids))


# A Tensor has no layout that a program could see, so every `order` here means the same.
ADAPTERS: dict[Any, Adapter] = {
    np.copy: lambda a, order=None: adopted(a.copy()),
    np.astype: lambda x, dtype, /, *, copy=True: x.astype(dtype, copy=copy),
    np.empty_like: lambda prototype, dtype=None, order=None, *, shape=None: _full_like(
        prototype, 0, dtype, shape=shape
    ),
    np.zeros_like: _filled_like(0),
    np.ones_like: _filled_like(1),
    np.full_like: _full_like,
    np.linspace: _linspace,
    np.logspace: _logspace,
    np.geomspace: _geomspace,
    np.meshgrid: _meshgrid,
}
# NumPy sends these here only with `like=` a Tensor. They get that Tensor's device.
CREATORS: dict[Any, Adapter] = {
    np.array: _array,
    np.asarray: _asarray,
    np.asanyarray: _asarray,
    **dict.fromkeys(
        [np.ascontiguousarray, np.asfortranarray],
        lambda a, dtype=None, *, device: _array(a, dtype, copy=None, ndmin=1, device=device),
    ),
    np.empty: _from_shape(xp.empty),
    np.zeros: _from_shape(xp.zeros),
    np.ones: _from_shape(xp.ones),
    np.full: _full,
    np.eye: lambda N, M=None, k=0, dtype=None, order=None, *, device: xp.eye(
        N, M, k=k, dtype=dtype, device=device
    ),
    np.identity: lambda n, dtype=None, *, device: xp.eye(n, dtype=dtype, device=device),
    np.arange: xp.arange,
}
