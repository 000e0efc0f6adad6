"""NumPy's elementwise functions and products, and those that ask what an array is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from phi import array_api as xp
from phi import ops
from phi.array_api._statistics import in_dtype
from phi.core.dtypes import is_complex, is_exact, limits_of
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor
from phi.interop.numpy_adapters.arguments import Adapter, beside, no_op, promoted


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


def _nan_to_num(
    x: Tensor, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Tensor:
    if not copy:
        raise no_op("numpy.nan_to_num", "copy")
    if is_complex(x.dtype):
        return ops.complex(*(_nan_to_num(y, True, nan, posinf, neginf) for y in (x.real, x.imag)))
    if is_exact(x.dtype):
        return x.copy()
    largest = float(limits_of(x.dtype).max)
    y = ops.where(x == math.inf, largest if posinf is None else posinf, x)
    y = ops.where(x == -math.inf, -largest if neginf is None else neginf, y)
    return ops.where(x.isnan(), nan, y).cast(x.dtype)


def _sinc(x: Tensor) -> Any:
    """Near 0 the quotient's derivatives would cancel, so Taylor's series is used there."""
    angle = math.pi * x
    is_small = abs(angle) < 0.5
    square, large = ops.where(is_small, angle, 0) ** 2, ops.where(is_small, 1, angle)
    series: Any = 1
    for k in range(14, 0, -2):
        series = 1 - series * square / (k * (k + 1))
    return ops.where(is_small, series, ops.sin(large) / large)


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Tensor:
    if len(condlist) != len(choicelist) or not len(condlist):
        raise InvalidArgument("numpy.select: it takes one or more conditions, and as many choices")
    masks = beside(list(condlist), [choicelist, default])
    result, *choices = promoted(*beside([default, *choicelist], masks, keep_weak=True), masks[0])
    for mask, choice in zip(masks[::-1], choices[-2::-1], strict=True):
        result = ops.where(mask, choice, result)
    return result


def _piecewise(x: Tensor, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> Tensor:
    masks = beside([condlist], [x])[0].cast(bool)
    masks = masks[None] if masks.ndim == x.ndim else masks
    if len(funclist) not in (len(masks), len(masks) + 1):
        raise InvalidArgument(
            "numpy.piecewise: it takes a function for each condition, or one more"
        )
    result = ops.zeros_like(x)
    for mask, piece in zip([*masks, ~masks.any(0)], funclist, strict=False):
        if not callable(piece):
            result[mask] = piece
        elif (part := x[mask]).size:
            result[mask] = piece(part, *args, **kw)
    return result


def _array_equiv(a1: Any, a2: Any) -> bool:
    a, b = beside([a1, a2])
    pairs = zip(a.shape[::-1], b.shape[::-1], strict=False)
    return all(m == n or 1 in (m, n) for m, n in pairs) and bool((a == b).all())


def _size(a: Tensor, axis: int | Sequence[int] | None = None) -> int:
    return a.size if axis is None else math.prod(a.shape[i] for i in np.atleast_1d(axis))


def _cross(a: Tensor, b: Tensor, *, axis: int | None = None) -> Tensor:
    """Unlike the op, NumPy counts the axis among each array's own."""
    axis = -1 if axis is None else axis
    return ops.moveaxis(ops.cross(a.moveaxis(axis, -1), b.moveaxis(axis, -1)), -1, axis)


ADAPTERS: dict[Any, Adapter] = {
    # What an array is
    np.shape: lambda a: a.shape,
    np.ndim: lambda a: a.ndim,
    np.size: _size,
    np.iscomplexobj: lambda x: is_complex(x.dtype),
    np.isrealobj: lambda x: not is_complex(x.dtype),
    np.result_type: xp.result_type,
    np.can_cast: lambda from_, to, casting="safe": np.can_cast(from_.dtype, to, casting),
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
    np.array_equiv: _array_equiv,
    np.select: _select,
    np.piecewise: _piecewise,
    np.nan_to_num: _nan_to_num,
    np.sinc: _sinc,
    np.fix: lambda x: ops.trunc(x),
    np.isposinf: lambda x: (x > 0) & x.isinf(),
    np.isneginf: lambda x: (x < 0) & x.isinf(),
    np.isreal: lambda x: x.imag == 0,
    np.iscomplex: lambda x: x.imag != 0,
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
