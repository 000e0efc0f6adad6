"""What the adapters share: converting and checking arguments, and `out`, `where` and `initial`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.array_api import asarray, result_type
from phi.array_api._statistics import in_dtype
from phi.core.devices import failures
from phi.core.devices.backend import device_of
from phi.core.dtypes import is_bool, is_inexact, is_integer
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor, first_tensor, has_values, is_constant, meta_of, plain
from phi.transforms.staging import is_number

Adapter = Callable[..., Any]


def no_op(name: str, argument: str | None = None) -> InvalidType:
    """Return the error for a function, or an argument of one, that no op stands for."""
    subject = f"{name} has no op in Phi" + (f" for this `{argument}`" if argument else "")
    return InvalidType(
        f"{subject}, so it cannot take a Tensor; write it in functions that have one, declare an "
        "op for it, or pass .numpy() to leave the gradient behind"
    )


def beside(values: Sequence[Any], others: Iterable[Any] = (), keep_weak: bool = False) -> list[Any]:
    """Make Tensors of some values. Lists and numbers go to the device of a Tensor beside them."""
    if all(x.__class__ is Tensor and not x._meta.is_weak for x in values):
        return list(values)
    first = first_tensor([*values, *others])
    device = None if first is None else first.device
    return [
        x if keep_weak and is_number(x) else asarray(x, device=None if _is_placed(x) else device)
        for x in values
    ]


def promoted(*values: Any) -> list[Tensor]:
    """Make Tensors of one dtype, for which Python's numbers count as weak."""
    dtype = result_type(*beside(values, keep_weak=True))
    first = first_tensor(values)
    device = None if first is None else first.device
    return [asarray(x, dtype=dtype, device=None if _is_placed(x) else device) for x in values]


def as_inexact(x: Tensor) -> Tensor:
    """Turn integers and bools into float64."""
    return x if is_inexact(x.dtype) else x.cast(float)


def refuse_if(is_wrong: Tensor, message: str) -> None:
    """Check some values. If they are being traced or mapped, a bad index fails in their place."""
    is_wrong = is_wrong.any()
    if not has_values(is_wrong):
        failures.on_behalf_of((message,), ops.gather, [0], is_wrong.cast(int))
    elif is_wrong:
        raise InvalidArgument(message)


def rearranged(function: Callable[..., Any], *arrays: Tensor) -> Tensor:
    """Apply a NumPy function that only moves elements, by giving it their positions."""
    ends = np.cumsum([x.size for x in arrays])
    places = (np.arange(n - x.size, n).reshape(x.shape) for x, n in zip(arrays, ends, strict=True))
    return ops.gather(ops.concat(list(arrays), None), function(*places))


def on_host(value: Any) -> Any:
    """Return an argument that decides a shape, with its values read if it is a Tensor."""
    return value if first_tensor(value) is None else asarray(value).numpy()


def _is_placed(x: Any) -> bool:
    return x.__class__ is Tensor or device_of(x) is not None


def store(
    name: str,
    out: Any,
    result: Any,
    where: Any = True,
    casting: Any = "same_kind",
    broadcasts: bool = False,
) -> Any:
    """Put a result in `out`, if there is one, and return that."""
    if out is None:
        return result if where is True else ops.where(where, result, False)
    if not _is_placed(out):
        raise InvalidType(f"{name}: out must be an array or a Tensor, got {type(out).__name__}")
    result = asarray(result)
    if not np.can_cast(result.dtype, out.dtype, casting):
        raise InvalidType(f"{name}: cannot store {result.dtype} in out of {out.dtype}")
    if result.shape != out.shape:
        if not broadcasts or np.broadcast_shapes(result.shape, out.shape) != out.shape:
            raise InvalidArgument(f"{name}: cannot store shape {result.shape} in {out.shape}")
        result = result.expand(out.shape)
    if result.dtype != out.dtype:
        result = result.cast(out.dtype)
    if where is not True:
        result = ops.where(where, result, out)
    if (device := meta_of(out).device) != meta_of(result).device:
        raise InvalidArgument(f"{name}: out is on {device} but the result is on {result.device}")
    if out.__class__ is Tensor:
        return out._rebind(result)
    if not is_constant(result):
        raise InvalidType(
            f"{name}: a plain array cannot hold a result that is being differentiated or mapped; "
            "write `a = a + t` for `a += t`, or make `a` a Tensor, as phi.numpy does"
        )
    out[...] = plain(result)
    return out


def reduce(
    ufunc: np.ufunc,
    op: Callable[..., Tensor],
    x: Tensor,
    axis: Any,
    dtype: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Tensor:
    """Run the op that reduces as `ufunc` does."""
    initial = None if initial is getattr(np, "_NoValue", None) else initial
    if initial is None and where is True:
        return in_dtype(op, x, dtype, axis, keepdim=bool(keepdims))
    if initial is None and ufunc.identity is None:
        raise InvalidArgument(f"numpy.{ufunc.__name__} has no identity, so `where` needs `initial`")
    x = x if dtype is None else x.cast(dtype)
    neutral = _neutral(ufunc, x.dtype)
    x = ops.where(ops.expand(where, x.shape), x, neutral)
    if x.size == 0:  # so that every reduction has an element
        reduced = range(x.ndim) if axis is None else np.atleast_1d(axis) % x.ndim
        widths = [(0, int(i in reduced)) for i in range(x.ndim)]
        x = ops.pad(x, widths, constant_values=neutral)
    result = in_dtype(op, x, dtype, axis, keepdim=bool(keepdims))
    if initial is None:
        return result
    combined: Any = ufunc(result, asarray(initial, dtype=result.dtype, device=result.device))
    return asarray(combined)


def _neutral(ufunc: np.ufunc, dtype: np.dtype[Any]) -> Any:
    """Return a Python number that changes no result, and promotes nothing unless it must."""
    if ufunc.identity is not None:
        return bool(ufunc.identity) if ufunc.identity in (0, 1) else ufunc.identity
    if is_bool(dtype):
        return ufunc is np.minimum
    low, high = (
        (np.iinfo(dtype).min, np.iinfo(dtype).max) if is_integer(dtype) else (-np.inf, np.inf)
    )
    return high if ufunc is np.minimum else low
