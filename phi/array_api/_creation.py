"""Making Tensors, and converting them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.array_api._dlpack import from_dlpack
from phi.core import arrays
from phi.core.devices import memory
from phi.core.devices.backend import device_of, host, parse_device
from phi.core.dtypes import as_dtype, is_bool, is_complex
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor, adopted, as_strong, holds_tensors, stacked, tensor, wrap

__all__ = [
    "arange",
    "asarray",
    "astype",
    "empty",
    "empty_like",
    "eye",
    "from_dlpack",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tril",
    "triu",
    "zeros",
    "zeros_like",
]

Shape = int | Sequence[int]


def asarray(
    obj: Any, /, *, dtype: Any = None, device: str | None = None, copy: bool | None = None
) -> Tensor:
    """Convert to a Tensor. The gradients of Tensors, also those in a list, are kept.

    Memory that its owner could still write is copied, unless `copy=False` lends it.
    """
    if obj.__class__ is not Tensor:
        if isinstance(obj, list | tuple | range | int | float | complex | np.generic):
            if copy is False:
                raise InvalidArgument(f"asarray: a {type(obj).__name__} needs a copy")
            return _from_python(obj, dtype, device)
        obj, copy = adopted(_from_memory(obj, copy)), None if copy else copy
    obj = as_strong(obj)
    if copy is False and not _is_already(obj, dtype, device):
        raise InvalidArgument("asarray: another dtype or device needs a copy")
    if dtype is None and device is None and not copy:
        return obj  # type: ignore[no-any-return]
    return astype(obj, obj.dtype if dtype is None else dtype, copy=bool(copy), device=device)


def _from_python(data: Any, dtype: Any, device: str | None) -> Tensor:
    if holds_tensors(data):
        return asarray(stacked(data, device), dtype=dtype)
    return tensor(data, dtype, device)


def _from_memory(obj: Any, copy: bool | None) -> Tensor:
    is_on_host = isinstance(obj, np.ndarray) and device_of(obj) in (None, host())
    if is_on_host or arrays.is_table(obj.__class__):
        obj = arrays.to_numpy(obj, "asarray: obj")
    elif device_of(obj) is None:
        if hasattr(obj, "__dlpack__"):
            return from_dlpack(obj, copy=copy is not False)
        try:
            obj = np.asarray(obj if hasattr(obj, "__array__") else memoryview(obj), copy=copy)
        except TypeError:
            raise InvalidType(f"asarray: cannot convert a {type(obj).__name__}") from None
    device, native = device_of(obj), as_dtype(obj.dtype)
    assert device is not None
    if copy is False:
        if obj.dtype != native:
            raise InvalidArgument("asarray: another byte order needs a copy")
        return wrap(obj.view())
    if copy or obj.dtype != native:
        return tensor(obj)
    return wrap(memory.protect(obj, device))


def _is_already(x: Tensor, dtype: Any, device: str | None) -> bool:
    has_dtype = dtype is None or as_dtype(dtype) == x.dtype
    return has_dtype and (device is None or parse_device(device) == x._meta.device)


def astype(x: Tensor, dtype: Any, /, *, copy: bool = True, device: str | None = None) -> Tensor:
    x, dtype = x if x.__class__ is Tensor else asarray(x), as_dtype(dtype)
    if not copy and _is_already(x, dtype, device):
        return x
    if is_complex(x.dtype) and not (is_complex(dtype) or is_bool(dtype)):
        raise InvalidType(f"astype: {dtype} would drop the imaginary part; take real() first")
    return x.to(device, dtype)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: Any = None,
    device: str | None = None,
) -> Tensor:
    return wrap(ops.arange(start, stop, step, dtype, device=device))


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: Any = None,
    device: str | None = None,
    endpoint: bool = True,
) -> Tensor:
    return wrap(ops.linspace(start, stop, num, endpoint, dtype=dtype, device=device))


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: Any = None,
    device: str | None = None,
) -> Tensor:
    return wrap(ops.eye(n_rows, n_cols, k, dtype, device=device))


def empty(shape: Shape, *, dtype: Any = None, device: str | None = None) -> Tensor:
    return wrap(ops.empty(shape, dtype, device=device))


def zeros(shape: Shape, *, dtype: Any = None, device: str | None = None) -> Tensor:
    return wrap(ops.zeros(shape, dtype, device=device))


def ones(shape: Shape, *, dtype: Any = None, device: str | None = None) -> Tensor:
    return wrap(ops.ones(shape, dtype, device=device))


def full(shape: Shape, fill_value: Any, *, dtype: Any = None, device: str | None = None) -> Tensor:
    """The value may also be a Tensor, which is broadcast and keeps its gradient."""
    if fill_value.__class__ is Tensor:
        return ops.expand(asarray(fill_value, dtype=dtype, device=device), shape)
    return wrap(ops.full(shape, fill_value, dtype, device=device))


def _like(x: Tensor, dtype: Any, device: str | None) -> dict[str, Any]:
    return {"dtype": x.dtype if dtype is None else dtype, "device": device or x.device}


def empty_like(x: Tensor, /, *, dtype: Any = None, device: str | None = None) -> Tensor:
    return empty(x.shape, **_like(x, dtype, device))


def zeros_like(x: Tensor, /, *, dtype: Any = None, device: str | None = None) -> Tensor:
    return zeros(x.shape, **_like(x, dtype, device))


def ones_like(x: Tensor, /, *, dtype: Any = None, device: str | None = None) -> Tensor:
    return ones(x.shape, **_like(x, dtype, device))


def full_like(
    x: Tensor, /, fill_value: Any, *, dtype: Any = None, device: str | None = None
) -> Tensor:
    return full(x.shape, fill_value, **_like(x, dtype, device))


def meshgrid(*arrays: Tensor, indexing: str = "xy") -> list[Tensor]:
    if indexing not in ("xy", "ij"):
        raise InvalidArgument(f"meshgrid: indexing must be 'xy' or 'ij', got {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    shape = [arrays[axis].size for axis in axes]
    return [
        ops.expand(ops.reshape(x, [x.size, *[1] * (len(axes) - 1 - axis)]), shape)
        for x, axis in zip(arrays, axes, strict=True)
    ]


def tril(x: Tensor, /, *, k: int = 0) -> Tensor:
    return ops.tril(x, k)


def triu(x: Tensor, /, *, k: int = 0) -> Tensor:
    return ops.triu(x, k)
