# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The reduction ops."""

from __future__ import annotations

import builtins as _builtins
from collections.abc import Sequence
from typing import Any, overload

import phi.infermeta as _infermeta
import phi.ops as _ops
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Ints, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def sum(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def sum(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def sum(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Add up the elements along some axes. Bools and small integers are summed in 64 bits.

    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.sum([[1, 2], [3, 4]], axis=0)
    array([4, 6])
    """
    _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
    _run = _op_sum.plans.get(_key) or _rt.plan(_op_sum, _key, (x,), (axis, keepdim))
    return _run(x)


def _infer_sum(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce_widening(x, axis, keepdim)


def _backward_sum(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
    keepdim: bool,
) -> tuple[Any, ...]:
    kept = out_grad if keepdim or axis is None else _ops.unsqueeze(out_grad, axis)
    x_grad = _ops.expand(kept, x.shape)
    return (x_grad,)


_op_sum = _rt.Op(
    "sum",
    sum,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_sum,
    backward=_rt.Backward(_backward_sum, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)


@overload
def mean(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def mean(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def mean(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Average the elements along some axes. The mean of none is NaN.

    Dtypes: float16, float32, float64, complex64, complex128

    >>> phi.mean([[1, 2], [3, 4]], axis=1)
    array([1.5, 3.5])
    """
    _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
    _run = _op_mean.plans.get(_key) or _rt.plan(_op_mean, _key, (x,), (axis, keepdim))
    return _run(x)


def _infer_mean(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce(x, axis, keepdim)


def _backward_mean(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
    keepdim: bool,
) -> tuple[Any, ...]:
    kept = out_grad if keepdim or axis is None else _ops.unsqueeze(out_grad, axis)
    x_grad = _ops.expand(_ops.multiply(kept, out.size / _builtins.max(x.size, 1)), x.shape)
    return (x_grad,)


_op_mean = _rt.Op(
    "mean",
    mean,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("half", "floating", "complex")),
    infer=_infer_mean,
    backward=_rt.Backward(_backward_mean, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)

_rt.install(
    __name__,
    [_op_sum, _op_mean],
    [
        _rt.declared_kernel(
            "sum",
            "any",
            _rt.Reference("phi.backends.common.reduction:sum_over", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "mean",
            "any",
            _rt.Reference("phi.backends.common.reduction:mean_over", _PLACE),
            priority=0,
        ),
    ],
)
