"""NumPy's ufuncs on Tensors: the body of `Tensor.__array_ufunc__`."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.array_api import _elementwise
from phi.array_api._statistics import in_dtype
from phi.core.dispatch.operands import WEAK, is_array_like
from phi.core.dtypes import is_complex, is_exact, is_inexact
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor, holds_tensors, wrap
from phi.interop.numpy_adapters.arguments import beside, no_op, promoted, reduce, store
from phi.interop.numpy_constants import left_to_numpy


def _inexact(x: Any) -> Any:
    """Give integers the smallest floating dtype that holds them, as these ufuncs do."""
    return x if is_inexact(x.dtype) else x.cast(np.promote_types(x.dtype, np.float16))


def _real(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def checked(x: Any) -> Any:
        if is_complex(x.dtype):
            raise InvalidType(f"this ufunc takes real numbers, got {x.dtype}")
        return function(_inexact(x))

    return checked


def _reciprocal(x: Tensor) -> Tensor:
    if not is_inexact(x.dtype):
        raise InvalidType("numpy.reciprocal rounds integers, which no op does; use 1 / x")
    return ops.reciprocal(x)


def _ignoring_nan(op: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def function(x: Any, y: Any) -> Any:
        x, y = promoted(x, y)
        return op(ops.where(x.isnan(), y, x), ops.where(y.isnan(), x, y))

    return function


def _fmod(x: Any, y: Any) -> Any:
    x, y = promoted(x, y)
    if is_exact(x.dtype):
        rest = x % y
        return ops.where((rest != 0) & ((x < 0) != (y < 0)), rest - y, rest)
    sign = ops.copysign(x.ones_like(), x.detach())
    return sign * ((sign * x) % abs(y))


def _modf(x: Any) -> tuple[Any, Any]:
    return _fmod(ops.where(x.isinf(), ops.copysign(0, x), x), 1), x.trunc()


def _heaviside(x: Any, at_zero: Any) -> Any:
    x, at_zero = map(_inexact, promoted(x, at_zero))
    return ops.where(x == 0, at_zero, x.detach().sign().maximum(0))


def _logaddexp2(x: Any, y: Any) -> Any:
    x, y = map(_inexact, promoted(x, y))
    return ops.logaddexp(x * math.log(2), y * math.log(2)) / math.log(2)


def _running(op: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    """Return the scan of an associative op, in steps that double."""

    def scan(x: Tensor, axis: int | None) -> Tensor:
        x, step = x.moveaxis(axis or 0, 0), 1
        while step < len(x):
            x, step = ops.concat([x[:step], op(x[:-step], x[step:])]), 2 * step
        return wrap(x.moveaxis(0, axis or 0))

    return scan


_STANDARD = {getattr(np, name): getattr(_elementwise, name) for name in _elementwise.__all__}
_OPS: dict[Any, Callable[..., Any]] = {
    **{key: op for key, op in _STANDARD.items() if isinstance(key, np.ufunc)},
    **{
        getattr(np, name): getattr(ops, name)
        for name in ("cbrt", "exp2", "expm1", "matmul", "tanh", "vecdot")
    },
    np.reciprocal: _reciprocal,
    np.fabs: _real(abs),
    np.fmax: _ignoring_nan(ops.maximum),
    np.fmin: _ignoring_nan(ops.minimum),
    np.fmod: _fmod,
    np.modf: _real(_modf),
    np.heaviside: _heaviside,
    np.logaddexp2: _logaddexp2,
    np.float_power: lambda x, y: ops.pow(*promoted(x, y, np.float64(0))[:2]),
    np.rint: lambda x: ops.round(_inexact(x)),
    np.divmod: lambda x, y: (ops.floor_divide(x, y), ops.remainder(x, y)),
    **dict.fromkeys([np.deg2rad, np.radians], _real(lambda x: x * (math.pi / 180))),
    **dict.fromkeys([np.rad2deg, np.degrees], _real(lambda x: x * (180 / math.pi))),
}
if hasattr(np, "matvec"):  # since NumPy 2.2
    _OPS[np.matvec] = lambda a, v: ops.matmul(a, ops.unsqueeze(v, -1)).squeeze(-1)
    _OPS[np.vecmat] = lambda v, a: ops.matmul(ops.unsqueeze(ops.conj(v), -2), a).squeeze(-2)
_SCIPY_OPS: dict[str, Callable[..., Any]] = {
    "erf": ops.erf,
    "erfc": ops.erfc,
    "expit": ops.sigmoid,
    "gammaln": ops.lgamma,
    "psi": ops.digamma,
}
_REDUCTIONS: dict[Any, Callable[..., Any]] = {
    np.add: ops.sum,
    np.multiply: ops.prod,
    np.maximum: ops.max,
    np.minimum: ops.min,
    np.logical_and: ops.all,
    np.logical_or: ops.any,
    np.logaddexp: lambda x, *args, **kwargs: ops.logsumexp(_inexact(x), *args, **kwargs),
}
_SCANS: dict[Any, Callable[..., Any]] = {
    np.add: ops.cumsum,
    np.multiply: ops.cumprod,
    np.maximum: _running(ops.maximum),
    np.minimum: _running(ops.minimum),
    np.logaddexp: lambda x, axis: _running(ops.logaddexp)(_inexact(x), axis),
}
_COMMON = frozenset({Tensor, np.ndarray, *WEAK})


def apply(ufunc: np.ufunc, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Any:
    """Run the op that stands for a ufunc, or for one of its methods."""
    for x in inputs:
        if x.__class__ not in _COMMON and hasattr(x, "__array_ufunc__") and not is_array_like(x):
            return NotImplemented  # that library may know what to do with a Tensor
    try:
        return _adapt(ufunc, method, inputs, options)
    except InvalidType as refusal:
        if method == "at":  # NumPy's would write even to a read-only array
            raise
        return left_to_numpy(refusal, getattr(ufunc, method), inputs, options)


def _adapt(ufunc: np.ufunc, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Any:
    if method != "at" and any(map(holds_tensors, inputs)):
        inputs = beside(inputs, keep_weak=True)
    if method == "__call__":  # in a comparison, NumPy makes a 0-d array of its scalar
        inputs = [x[()] if x.__class__ is np.ndarray and not x.ndim else x for x in inputs]
    if method == "__call__" and not options and ufunc in _OPS:  # as in `array + tensor`
        return _OPS[ufunc](*inputs)
    name = f"numpy.{ufunc.__name__}" if hasattr(np, ufunc.__name__) else ufunc.__name__
    name += "" if method == "__call__" else f".{method}"
    if method in ("__call__", "outer") and (op := _OPS.get(ufunc) or _scipy_op(ufunc)):
        if method == "outer":
            x, y = beside(inputs)
            inputs = (ops.reshape(x, x.shape + (1,) * y.ndim), y)
        return _call(name, ufunc, op, inputs, **options)
    if method == "reduce" and ufunc in _REDUCTIONS:
        return _reduce(name, ufunc, *inputs, **options)
    if method == "accumulate" and ufunc in _SCANS:
        return _accumulate(name, _SCANS[ufunc], *inputs, **options)
    if method == "at" and ufunc in (np.add, np.subtract):
        return _at(name, ufunc, *inputs)
    raise no_op(name)


def _scipy_op(ufunc: np.ufunc) -> Callable[..., Any] | None:
    name = ufunc.__name__
    is_scipys = getattr(sys.modules.get("scipy.special._ufuncs"), name, None) is ufunc
    return _SCIPY_OPS.get(name) if is_scipys else None


def _call(
    name: str,
    ufunc: np.ufunc,
    op: Callable[..., Any],
    inputs: Sequence[Any],
    *,
    out: tuple[Any, ...] | None = None,
    where: Any = True,
    dtype: Any = None,
    casting: Any = "same_kind",
    **others: Any,
) -> Any:
    axis = {"axis": others.pop("axis")} if ufunc is np.vecdot and "axis" in others else {}
    for option, value in others.items():
        if (option, value) not in (("order", "K"), ("subok", True), ("keepdims", False)):
            raise no_op(name, option)
    targets = out or (None,) * ufunc.nout
    inputs = beside(inputs, [*targets, where], keep_weak=True)
    if dtype is not None or casting != "same_kind":
        inputs = _cast_as_numpy_does(ufunc, inputs, dtype, casting)
    if where is not True:
        # What is left out must neither warn nor put NaN into a gradient.
        harmless = 2.0 if ufunc is np.arccosh else 0.5
        inputs = [
            x if type(x) in WEAK else ops.where(where, x, is_exact(x.dtype) or harmless)
            for x in inputs
        ]
    results = op(*inputs, **axis)
    stored = [
        store(name, target, y, where, casting, broadcasts=not ufunc.signature)
        for target, y in zip(targets, results if ufunc.nout > 1 else [results], strict=True)
    ]
    return tuple(stored) if ufunc.nout > 1 else stored[0]


def _cast_as_numpy_does(ufunc: np.ufunc, inputs: Sequence[Any], dtype: Any, casting: Any) -> Any:
    given = [type(x) if type(x) in (int, float, complex) else np.result_type(x) for x in inputs]
    asked = (*[None] * ufunc.nin, *[dtype and np.dtype(dtype)] * ufunc.nout)
    loop = ufunc.resolve_dtypes((*given, *[None] * ufunc.nout), signature=asked, casting=casting)
    return [
        wanted.type(x) if type(x) in WEAK else ops.cast(x, wanted)
        for x, wanted in zip(inputs, loop, strict=False)
    ]


def _reduce(
    name: str, ufunc: np.ufunc, x: Any, axis: Any = 0, out: Any = (None,), **options: Any
) -> Any:
    (x,) = beside([x], [*out, options.get("where")])
    axis = None if x.ndim == 0 and axis == 0 else axis
    if out[0] is not None and options.get("dtype") is None and ufunc in (np.add, np.multiply):
        options["dtype"] = out[0].dtype
    result = reduce(ufunc, _REDUCTIONS[ufunc], x, axis, **options)
    return store(name, out[0], result, casting="unsafe")


def _accumulate(
    name: str, op: Callable[..., Any], x: Any, axis: int = 0, dtype: Any = None, out: Any = (None,)
) -> Any:
    (x,) = beside([x], out)
    if axis is None and x.ndim > 1:
        raise InvalidArgument(f"{name}: it takes one axis")
    if out[0] is not None and dtype is None:
        dtype = out[0].dtype
    return store(name, out[0], in_dtype(op, x, dtype, axis), casting="unsafe")


def _at(name: str, ufunc: np.ufunc, target: Any, key: Any, value: Any) -> None:
    """Scatter by the flat positions that the key selects, so that repeats accumulate."""
    parts = key if isinstance(key, tuple) else (key,)
    x, value = beside([target, value], parts, keep_weak=True)
    positions = wrap(ops.arange(x.size, device=x.device)).reshape(x.shape)[key]
    sums = ops.index_add(ops.zeros(x.size, like=x), positions, value).reshape(x.shape)
    store(name, target, _OPS[ufunc](x, sums))
