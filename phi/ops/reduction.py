# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The reduction ops."""

from __future__ import annotations

import builtins as _builtins
from collections.abc import Sequence
from typing import Any, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Ints, Meta, Operand, Wrapper
from phi.ops.results import TopkResult as TopkResult

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def sum(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def sum(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def sum(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Add up the elements along some axes. Bools and small integers are summed in 64 bits.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.sum([[1, 2], [3, 4]], axis=0)
    array([4, 6])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_sum.plans.get(_key) or _rt.plan(_op_sum, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_sum, (x,), (axis, keepdim))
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
    kept: Any = out_grad if keepdim or axis is None else _ops.unsqueeze(out_grad, axis)
    x_grad: Any = _ops.expand(kept, x.shape)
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_sum,
    backward=_rt.Backward(_backward_sum, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:sum_", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)


@overload
def mean(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def mean(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def mean(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Average the elements along some axes. The mean of none is NaN.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.mean([[1, 2], [3, 4]], axis=1)
    array([1.5, 3.5])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_mean.plans.get(_key) or _rt.plan(_op_mean, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_mean, (x,), (axis, keepdim))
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
    kept: Any = out_grad if keepdim or axis is None else _ops.unsqueeze(out_grad, axis)
    wide: Any = _ops.cast(
        kept,
        'float32',
    ) if x.dtype == 'float16' or x.dtype == 'bfloat16' else kept
    x_grad: Any = _ops.expand(_ops.multiply(wide, out.size / _builtins.max(x.size, 1)), x.shape)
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
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_mean,
    backward=_rt.Backward(_backward_mean, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:mean", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)


@overload
def prod(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def prod(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def prod(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Multiply the elements along some axes. Gradients of every order are right at zeros.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.prod([[1, 2], [3, 4]], axis=0)
    array([3, 8])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_prod.plans.get(_key) or _rt.plan(_op_prod, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_prod, (x,), (axis, keepdim))
    return _run(x)


def _infer_prod(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce_widening(x, axis, keepdim)


def _backward_prod(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
    keepdim: bool,
) -> tuple[Any, ...]:
    _grads = _ops.prod_grad(x, out_grad, axis=axis)
    return (_grads,)


_op_prod = _rt.Op(
    "prod",
    prod,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_prod,
    backward=_rt.Backward(_backward_prod, saves={"x": (0,)}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:prod", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)


def prod_grad(x: Any, out_grad: Any, axis: Ints | None) -> Any:
    """Each element gets the product of the others, found without dividing."""
    try:
        _key = (_keys[x.__class__](x), _keys[out_grad.__class__](out_grad), _freeze(axis))
        _run = _op_prod_grad.plans.get(_key) or _rt.plan(
            _op_prod_grad,
            _key,
            (x, out_grad),
            (axis,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_prod_grad, (x, out_grad), (axis,))
    return _run(x, out_grad)


def _infer_prod_grad(x: Meta, out_grad: Meta, axis: tuple[int, ...] | None) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_prod_grad(x: Any, out_grad: Any, axis: tuple[int, ...] | None) -> Any:
    return _rt.run_rule(_op_prod_grad, _rule_prod_grad, x, out_grad, axis=axis)


_rule_prod_grad = _rt.Reference("phi.rules.reduction:prod_grad", _PLACE)
_op_prod_grad = _rt.Op(
    "prod_grad",
    prod_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("axis", "int[]", nullable=True),),
    infer=_infer_prod_grad,
    composite=_compose_prod_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def max(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def max(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def max(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Take the largest element along some axes, or NaN if there is one. Ties share the gradient.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.max([[1, 5], [3, 4]], axis=1)
    array([5, 4])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_max.plans.get(_key) or _rt.plan(_op_max, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_max, (x,), (axis, keepdim))
    return _run(x)


def _infer_max(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce_nonempty(x, axis, keepdim)


def _backward_max(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
    keepdim: bool,
) -> tuple[Any, ...]:
    kept: Any = out_grad if keepdim or axis is None else _ops.unsqueeze(out_grad, axis)
    best: Any = out if keepdim or axis is None else _ops.unsqueeze(out, axis)
    wins: Any = _ops.bitwise_or(_ops.equal(x, best), _ops.isnan(x))
    wide: Any = _ops.cast(
        kept,
        'float32',
    ) if x.dtype == 'float16' or x.dtype == 'bfloat16' else kept
    x_grad: Any = _ops.where(
        wins,
        _ops.divide(wide, _ops.cast(_ops.sum(wins, axis, keepdim=True), wide.dtype)),
        0,
    )
    return (x_grad,)


_op_max = _rt.Op(
    "max",
    max,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_max,
    backward=_rt.Backward(_backward_max, saves={"x": (0, 1)}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:max_", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("distinct")}, {"axis": (None, (0,), (0, -1))}),
)


@overload
def min(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def min(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def min(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Take the smallest element along some axes, or NaN if there is one. Ties share the gradient.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.min([[1, 5], [3, 4]], axis=1)
    array([1, 3])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_min.plans.get(_key) or _rt.plan(_op_min, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_min, (x,), (axis, keepdim))
    return _run(x)


def _infer_min(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce_nonempty(x, axis, keepdim)


def _backward_min(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
    keepdim: bool,
) -> tuple[Any, ...]:
    kept: Any = out_grad if keepdim or axis is None else _ops.unsqueeze(out_grad, axis)
    best: Any = out if keepdim or axis is None else _ops.unsqueeze(out, axis)
    wins: Any = _ops.bitwise_or(_ops.equal(x, best), _ops.isnan(x))
    wide: Any = _ops.cast(
        kept,
        'float32',
    ) if x.dtype == 'float16' or x.dtype == 'bfloat16' else kept
    x_grad: Any = _ops.where(
        wins,
        _ops.divide(wide, _ops.cast(_ops.sum(wins, axis, keepdim=True), wide.dtype)),
        0,
    )
    return (x_grad,)


_op_min = _rt.Op(
    "min",
    min,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_min,
    backward=_rt.Backward(_backward_min, saves={"x": (0, 1)}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:min_", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("distinct")}, {"axis": (None, (0,), (0, -1))}),
)


@overload
def var(
    x: Data,
    axis: Ints | None = None,
    *,
    ddof: float = 0.0,
    keepdim: bool = False,
) -> Array: ...
@overload
def var(
    x: Wrapper,
    axis: Ints | None = None,
    *,
    ddof: float = 0.0,
    keepdim: bool = False,
) -> Wrapper: ...
def var(x: Operand, axis: Ints | None = None, *, ddof: float = 0.0, keepdim: bool = False) -> Any:
    """Average the squared distances from the mean, dividing by their number less `ddof`.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        ddof: What to take from the number of elements, such as 1 for a sample's variance.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.var([1.0, 3.0], ddof=1)
    array(2.)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(ddof), _freeze(keepdim))
        _run = _op_var.plans.get(_key) or _rt.plan(_op_var, _key, (x,), (axis, ddof, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_var, (x,), (axis, ddof, keepdim))
    return _run(x)


def _infer_var(x: Meta, axis: tuple[int, ...] | None, ddof: float, keepdim: bool) -> Any:
    return _infermeta.reduce_to_real(x, axis, keepdim)


def _compose_var(x: Any, axis: tuple[int, ...] | None, ddof: float, keepdim: bool) -> Any:
    return _rt.run_rule(_op_var, _rule_var, x, axis=axis, ddof=ddof, keepdim=keepdim)


_rule_var = _rt.Reference("phi.composites.norms:var", _PLACE)
_op_var = _rt.Op(
    "var",
    var,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("ddof", "float", default=0.0),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_var,
    composite=_compose_var,
    testing=_rt.Testing(
        {"x": _rt.Sample("distinct", shapes=((3, 4),))},
        {"axis": (None, (-1,)), "ddof": (0.0, 1.0)},
    ),
)


@overload
def std(
    x: Data,
    axis: Ints | None = None,
    *,
    ddof: float = 0.0,
    keepdim: bool = False,
) -> Array: ...
@overload
def std(
    x: Wrapper,
    axis: Ints | None = None,
    *,
    ddof: float = 0.0,
    keepdim: bool = False,
) -> Wrapper: ...
def std(x: Operand, axis: Ints | None = None, *, ddof: float = 0.0, keepdim: bool = False) -> Any:
    """Take the square root of `var`, without overflow. The gradient at equal elements is zero.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        ddof: What to take from the number of elements, such as 1 for a sample's variance.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.std([1.0, 3.0])
    array(1.)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(ddof), _freeze(keepdim))
        _run = _op_std.plans.get(_key) or _rt.plan(_op_std, _key, (x,), (axis, ddof, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_std, (x,), (axis, ddof, keepdim))
    return _run(x)


def _infer_std(x: Meta, axis: tuple[int, ...] | None, ddof: float, keepdim: bool) -> Any:
    return _infermeta.reduce_to_real(x, axis, keepdim)


def _compose_std(x: Any, axis: tuple[int, ...] | None, ddof: float, keepdim: bool) -> Any:
    return _rt.run_rule(_op_std, _rule_std, x, axis=axis, ddof=ddof, keepdim=keepdim)


_rule_std = _rt.Reference("phi.composites.norms:std", _PLACE)
_op_std = _rt.Op(
    "std",
    std,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("ddof", "float", default=0.0),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_std,
    composite=_compose_std,
    testing=_rt.Testing(
        {"x": _rt.Sample("distinct", shapes=((3, 4),))},
        {"axis": (None, (-1,)), "ddof": (0.0, 1.0)},
    ),
)


@overload
def logsumexp(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def logsumexp(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def logsumexp(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Take `log(sum(exp(x)))` along some axes, without overflow.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: float16, bfloat16, float32, float64

    >>> phi.logsumexp([1000.0, -np.inf])
    array(1000.)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_logsumexp.plans.get(_key) or _rt.plan(_op_logsumexp, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_logsumexp, (x,), (axis, keepdim))
    return _run(x)


def _infer_logsumexp(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce(x, axis, keepdim)


def _backward_logsumexp(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
    keepdim: bool,
) -> tuple[Any, ...]:
    kept: Any = out_grad if keepdim or axis is None else _ops.unsqueeze(out_grad, axis)
    x_grad: Any = _ops.multiply(kept, _ops.softmax(x, axis))
    return (x_grad,)


_op_logsumexp = _rt.Op(
    "logsumexp",
    logsumexp,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_logsumexp,
    backward=_rt.Backward(_backward_logsumexp, saves={"x": (0,)}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:logsumexp", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)


@overload
def softmax(x: Data, axis: Ints | None = (-1,)) -> Array: ...
@overload
def softmax(x: Wrapper, axis: Ints | None = (-1,)) -> Wrapper: ...
def softmax(x: Operand, axis: Ints | None = (-1,)) -> Any:
    """Take `exp(x)`, scaled to sum to 1 along some axes. Tied infinities share equally.

    Args:
        x: The array.
        axis: The axes along which the results sum to 1.

    Returns:
        out: The probabilities.

    Dtypes: float16, bfloat16, float32, float64

    >>> phi.softmax([1000.0, 1000.0, -np.inf])
    array([0.5, 0.5, 0. ])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_softmax.plans.get(_key) or _rt.plan(_op_softmax, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_softmax, (x,), (axis,))
    return _run(x)


def _infer_softmax(x: Meta, axis: tuple[int, ...] | None) -> Any:
    return _infermeta.along_axes(x, axis)


def _backward_softmax(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(
        out,
        _ops.subtract(out_grad, _ops.sum(_ops.multiply(out_grad, out), axis, keepdim=True)),
    )
    return (x_grad,)


_op_softmax = _rt.Op(
    "softmax",
    softmax,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int[]", default=(-1,), nullable=True),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_softmax,
    backward=_rt.Backward(_backward_softmax, saves={"x": (1,)}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:softmax", _PLACE),
    testing=_rt.Testing({}, {"axis": ((-1,), (0,), None)}),
)


@overload
def log_softmax(x: Data, axis: Ints | None = (-1,)) -> Array: ...
@overload
def log_softmax(x: Wrapper, axis: Ints | None = (-1,)) -> Wrapper: ...
def log_softmax(x: Operand, axis: Ints | None = (-1,)) -> Any:
    """Take the logarithm of `softmax`, without underflow.

    Args:
        x: The array.
        axis: The axes along which the probabilities sum to 1.

    Returns:
        out: Their logarithms.

    Dtypes: float16, bfloat16, float32, float64

    >>> phi.log_softmax([0.0, -1000.0])
    array([    0., -1000.])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_log_softmax.plans.get(_key) or _rt.plan(_op_log_softmax, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_log_softmax, (x,), (axis,))
    return _run(x)


def _infer_log_softmax(x: Meta, axis: tuple[int, ...] | None) -> Any:
    return _infermeta.along_axes(x, axis)


def _backward_log_softmax(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
) -> tuple[Any, ...]:
    is_half: Any = x.dtype == 'float16' or x.dtype == 'bfloat16'
    wide: Any = _ops.cast(out_grad, 'float32') if is_half else out_grad
    x_grad: Any = _ops.subtract(
        wide,
        _ops.multiply(
            _ops.exp(_ops.cast(out, 'float32') if is_half else out),
            _ops.sum(wide, axis, keepdim=True),
        ),
    )
    return (x_grad,)


_op_log_softmax = _rt.Op(
    "log_softmax",
    log_softmax,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int[]", default=(-1,), nullable=True),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_log_softmax,
    backward=_rt.Backward(_backward_log_softmax, saves={"x": (1,)}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:log_softmax", _PLACE),
    testing=_rt.Testing({}, {"axis": ((-1,), (0,), None)}),
)


@overload
def cumsum(x: Data, axis: int | None = None) -> Array: ...
@overload
def cumsum(x: Wrapper, axis: int | None = None) -> Wrapper: ...
def cumsum(x: Operand, axis: int | None = None) -> Any:
    """Take running sums along an axis, or of the flattened array if that is None.

    Args:
        x: The array.
        axis: The axis to run along. None flattens `x`.

    Returns:
        out: The running sums.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.cumsum([1, 2, 3])
    array([1, 3, 6])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_cumsum.plans.get(_key) or _rt.plan(_op_cumsum, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_cumsum, (x,), (axis,))
    return _run(x)


def _infer_cumsum(x: Meta, axis: int | None) -> Any:
    return _infermeta.scan(x, axis)


def _backward_cumsum(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: int | None,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.reshape(
        _ops.flip(_ops.cumsum(_ops.flip(out_grad, axis), axis), axis),
        x.shape,
    )
    return (x_grad,)


_op_cumsum = _rt.Op(
    "cumsum",
    cumsum,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_cumsum,
    backward=_rt.Backward(_backward_cumsum, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axis_or_flat", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:cumsum", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, 0, -1)}),
)


@overload
def cumprod(x: Data, axis: int | None = None) -> Array: ...
@overload
def cumprod(x: Wrapper, axis: int | None = None) -> Wrapper: ...
def cumprod(x: Operand, axis: int | None = None) -> Any:
    """Take running products, as `cumsum` does sums. Gradients of every order are right at zeros.

    Args:
        x: The array.
        axis: The axis to run along. None flattens `x`.

    Returns:
        out: The running products.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.cumprod([1, 2, 3])
    array([1, 2, 6])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_cumprod.plans.get(_key) or _rt.plan(_op_cumprod, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_cumprod, (x,), (axis,))
    return _run(x)


def _infer_cumprod(x: Meta, axis: int | None) -> Any:
    return _infermeta.scan(x, axis)


def _backward_cumprod(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: int | None,
) -> tuple[Any, ...]:
    along: Any = 0 if axis is None else axis
    rows: Any = _ops.moveaxis(_ops.reshape(x, out_grad.shape), along, -1)
    pulled: Any = _ops.cumprod_derivative(
        _rt.if_complex(_ops.conj, rows),
        _ops.moveaxis(out_grad, along, -1),
        True,
    )
    x_grad: Any = _ops.reshape(_ops.moveaxis(pulled, -1, along), x.shape)
    return (x_grad,)


_op_cumprod = _rt.Op(
    "cumprod",
    cumprod,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_cumprod,
    backward=_rt.Backward(_backward_cumprod, saves={"x": (0,)}),
    batching=_rt.Reference("phi.rules.batching:along_axis_or_flat", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:cumprod", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, 0, -1)}),
)


def cumprod_derivative(x: Any, v: Any, transposed: bool) -> Any:
    """Multiply `v` by the Jacobian of `cumprod` at `x`, or by its transpose.

    Shapes: (..., n), (..., n) -> (..., n)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[v.__class__](v), _freeze(transposed))
        _run = _op_cumprod_derivative.plans.get(_key) or _rt.plan(
            _op_cumprod_derivative,
            _key,
            (x, v),
            (transposed,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_cumprod_derivative, (x, v), (transposed,))
    return _run(x, v)


def _infer_cumprod_derivative(x: Meta, v: Meta, transposed: bool) -> Meta:
    _dims = _infermeta.match(_shapes_cumprod_derivative, x, v)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_cumprod_derivative(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    v: Any,
    out: Any,
    out_grad: Any,
    transposed: bool,
) -> tuple[Any, ...]:
    weights: Any = None
    x_grad: Any = None
    v_grad: Any = None
    if _needs[0]:
        weights = v if transposed else _rt.if_complex(_ops.conj, out_grad)
        x_grad = _ops.cumprod_curvature(
            x,
            weights,
            out_grad if transposed else _rt.if_complex(_ops.conj, v),
        )
    if _needs[1]:
        v_grad = _ops.cumprod_derivative(_rt.if_complex(_ops.conj, x), out_grad, not transposed)
    return (x_grad, v_grad)


_shapes_cumprod_derivative = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n"), _rt.Pattern("v", ..., "n")),
    (_rt.Pattern("out", ..., "n"),),
)
_op_cumprod_derivative = _rt.Op(
    "cumprod_derivative",
    cumprod_derivative,
    inputs=(_rt.Input("x"), _rt.Input("v")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("transposed", "bool"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_cumprod_derivative,
    shapes=_shapes_cumprod_derivative,
    backward=_rt.Backward(_backward_cumprod_derivative, saves={"x": (0, 1), "v": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.scaling:cumprod_derivative", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((5,),)), "v": _rt.Sample("any", shapes=((2, 5),))},
        {},
    ),
)


def cumprod_curvature(x: Any, weights: Any, v: Any) -> Any:
    """Pull `v` back to `x` through `cumprod_derivative(x, weights, True)`.

    Shapes: (..., n), (..., n), (..., n) -> (..., n)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[weights.__class__](weights), _keys[v.__class__](v))
        _run = _op_cumprod_curvature.plans.get(_key) or _rt.plan(
            _op_cumprod_curvature,
            _key,
            (x, weights, v),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_cumprod_curvature, (x, weights, v), ())
    return _run(x, weights, v)


def _infer_cumprod_curvature(x: Meta, weights: Meta, v: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_cumprod_curvature, x, weights, v)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_cumprod_curvature(x: Any, weights: Any, v: Any) -> Any:
    return _rt.run_rule(_op_cumprod_curvature, _rule_cumprod_curvature, x, weights, v)


_shapes_cumprod_curvature = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n"), _rt.Pattern("weights", ..., "n"), _rt.Pattern("v", ..., "n")),
    (_rt.Pattern("out", ..., "n"),),
)
_rule_cumprod_curvature = _rt.Reference("phi.rules.reduction:cumprod_curvature", _PLACE)
_op_cumprod_curvature = _rt.Op(
    "cumprod_curvature",
    cumprod_curvature,
    inputs=(_rt.Input("x"), _rt.Input("weights"), _rt.Input("v")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_cumprod_curvature,
    shapes=_shapes_cumprod_curvature,
    composite=_compose_cumprod_curvature,
    is_public=False,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3,),)),
            "weights": _rt.Sample("any", shapes=((2, 3),)),
            "v": _rt.Sample("any", shapes=((3,),)),
        },
        {},
    ),
)


@overload
def diff(x: Data, n: int = 1, axis: int = -1) -> Array: ...
@overload
def diff(x: Wrapper, n: int = 1, axis: int = -1) -> Wrapper: ...
def diff(x: Operand, n: int = 1, axis: int = -1) -> Any:
    """Subtract each element from the next along an axis, `n` times over. For bools, tell if they
    differ.

    Args:
        x: The array.
        n: How many times to take differences.
        axis: The axis to run along.

    Returns:
        out: The differences, of which there are `n` fewer.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.diff([1, 4, 9])
    array([3, 5])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(n), _freeze(axis))
        _run = _op_diff.plans.get(_key) or _rt.plan(_op_diff, _key, (x,), (n, axis))
    except _rt.Traced:
        _run = _rt.bridged(_op_diff, (x,), (n, axis))
    return _run(x)


def _infer_diff(x: Meta, n: int, axis: int) -> Any:
    return _infermeta.diff(x, n, axis)


def _compose_diff(x: Any, n: int, axis: int) -> Any:
    return _rt.run_rule(_op_diff, _rule_diff, x, n=n, axis=axis)


_rule_diff = _rt.Reference("phi.composites.arrays:diff", _PLACE)
_op_diff = _rt.Op(
    "diff",
    diff,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("n", "int", default=1), _rt.Attribute("axis", "int", default=-1)),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_diff,
    composite=_compose_diff,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 4),))},
        {"n": (1, 3), "axis": (-1, 0)},
        reference=_rt.Reference("numpy:diff", _PLACE),
    ),
)


@overload
def argmax(x: Data, axis: int | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def argmax(x: Wrapper, axis: int | None = None, *, keepdim: bool = False) -> Wrapper: ...
def argmax(x: Operand, axis: int | None = None, *, keepdim: bool = False) -> Any:
    """Find the first largest element, or first NaN, along an axis or in the flattened array.

    Args:
        x: The array.
        axis: The axis to search. None flattens `x`.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The position of the largest.

    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.argmax([1, 5, 5])
    array(1)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_argmax.plans.get(_key) or _rt.plan(_op_argmax, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_argmax, (x,), (axis, keepdim))
    return _run(x)


def _infer_argmax(x: Meta, axis: int | None, keepdim: bool) -> Any:
    return _infermeta.locate(x, axis, keepdim)


_op_argmax = _rt.Op(
    "argmax",
    argmax,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_argmax,
    batching=_rt.Reference("phi.rules.batching:along_axis_or_flat", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:argmax", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, 0, -1)}),
)


@overload
def argmin(x: Data, axis: int | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def argmin(x: Wrapper, axis: int | None = None, *, keepdim: bool = False) -> Wrapper: ...
def argmin(x: Operand, axis: int | None = None, *, keepdim: bool = False) -> Any:
    """Find the first smallest element, or first NaN, along an axis or in the flattened array.

    Args:
        x: The array.
        axis: The axis to search. None flattens `x`.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The position of the smallest.

    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.argmin([3, 1, 1])
    array(1)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_argmin.plans.get(_key) or _rt.plan(_op_argmin, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_argmin, (x,), (axis, keepdim))
    return _run(x)


def _infer_argmin(x: Meta, axis: int | None, keepdim: bool) -> Any:
    return _infermeta.locate(x, axis, keepdim)


_op_argmin = _rt.Op(
    "argmin",
    argmin,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_argmin,
    batching=_rt.Reference("phi.rules.batching:along_axis_or_flat", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:argmin", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, 0, -1)}),
)


@overload
def any(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def any(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def any(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Tell whether any element along some axes is non-zero.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.any([[0, 1], [0, 0]], axis=1)
    array([ True, False])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_any.plans.get(_key) or _rt.plan(_op_any, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_any, (x,), (axis, keepdim))
    return _run(x)


def _infer_any(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce_to_bool(x, axis, keepdim)


_op_any = _rt.Op(
    "any",
    any,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_any,
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:any_", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)


@overload
def all(x: Data, axis: Ints | None = None, *, keepdim: bool = False) -> Array: ...
@overload
def all(x: Wrapper, axis: Ints | None = None, *, keepdim: bool = False) -> Wrapper: ...
def all(x: Operand, axis: Ints | None = None, *, keepdim: bool = False) -> Any:
    """Tell whether every element along some axes is non-zero.

    Args:
        x: The array.
        axis: The axis or axes to work along. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.

    Returns:
        out: The result, without the axes that are reduced.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.all([[0, 1], [1, 1]], axis=1)
    array([False,  True])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim))
        _run = _op_all.plans.get(_key) or _rt.plan(_op_all, _key, (x,), (axis, keepdim))
    except _rt.Traced:
        _run = _rt.bridged(_op_all, (x,), (axis, keepdim))
    return _run(x)


def _infer_all(x: Meta, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
    return _infermeta.reduce_to_bool(x, axis, keepdim)


_op_all = _rt.Op(
    "all",
    all,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_all,
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:all_", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,), (0, 1))}),
)


@overload
def sort(x: Data, axis: int | None = -1) -> Array: ...
@overload
def sort(x: Wrapper, axis: int | None = -1) -> Wrapper: ...
def sort(x: Operand, axis: int | None = -1) -> Any:
    """Sort along an axis, or the flattened array if that is None, with NaN last.

    Each element's gradient follows it. Tied elements keep their order, so that a smooth loss of
    the sorted values has the right gradients of every order.

    Args:
        x: The array.
        axis: The axis to sort. None flattens `x`.

    Returns:
        out: The elements in ascending order.

    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.sort([3, 1, 2])
    array([1, 2, 3])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_sort.plans.get(_key) or _rt.plan(_op_sort, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_sort, (x,), (axis,))
    return _run(x)


def _infer_sort(x: Meta, axis: int | None) -> Any:
    return _infermeta.sort(x, axis)


def _backward_sort(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: int | None,
) -> tuple[Any, ...]:
    order: Any = _ops.argsort(x, axis)
    ranks: Any = _ops.argsort(_ops.cast(order, 'int32') if x.size < 2 ** 31 else order, axis)
    x_grad: Any = _ops.reshape(_ops.take_along_axis(out_grad, ranks, axis), x.shape)
    return (x_grad,)


_op_sort = _rt.Op(
    "sort",
    sort,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=-1, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_sort,
    backward=_rt.Backward(_backward_sort, saves={"x": (0,)}),
    batching=_rt.Reference("phi.rules.batching:along_axis_or_flat", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.sorting:sort", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("distinct")}, {"axis": (-1, 0, None)}),
)


@overload
def argsort(x: Data, axis: int | None = -1) -> Array: ...
@overload
def argsort(x: Wrapper, axis: int | None = -1) -> Wrapper: ...
def argsort(x: Operand, axis: int | None = -1) -> Any:
    """Find the order that sorts an array. Tied elements keep their order.

    Args:
        x: The array.
        axis: The axis to sort. None flattens `x`.

    Returns:
        out: The positions in sorted order.

    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.argsort([3, 1, 1])
    array([1, 2, 0])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_argsort.plans.get(_key) or _rt.plan(_op_argsort, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_argsort, (x,), (axis,))
    return _run(x)


def _infer_argsort(x: Meta, axis: int | None) -> Any:
    return _infermeta.argsort(x, axis)


_op_argsort = _rt.Op(
    "argsort",
    argsort,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=-1, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_argsort,
    batching=_rt.Reference("phi.rules.batching:along_axis_or_flat", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.sorting:argsort", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("distinct")}, {"axis": (-1, 0, None)}),
)


@overload
def topk(x: Data, k: int, axis: int = -1, *, largest: bool = True) -> TopkResult[Array]: ...
@overload
def topk(x: Wrapper, k: int, axis: int = -1, *, largest: bool = True) -> TopkResult[Wrapper]: ...
def topk(x: Operand, k: int, axis: int = -1, *, largest: bool = True) -> Any:
    """Take the `k` largest or smallest elements along an axis, in that order, with their positions.

    NaN counts as the largest. Of tied elements the first is taken first, and gets the gradient.

    Args:
        x: The array.
        k: How many elements to take.
        axis: The axis to work along.
        largest: Whether to take the largest, and not the smallest.

    Returns:
        values: The elements, with `k` along the axis.
        indices: Their positions along the axis.

    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.topk([3, 9, 1, 9], 3)
    TopkResult(values=array([9, 9, 3]), indices=array([1, 3, 0]))
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(k), _freeze(axis), _freeze(largest))
        _run = _op_topk.plans.get(_key) or _rt.plan(_op_topk, _key, (x,), (k, axis, largest))
    except _rt.Traced:
        _run = _rt.bridged(_op_topk, (x,), (k, axis, largest))
    return TopkResult(*_run(x))


def _infer_topk(x: Meta, k: int, axis: int, largest: bool) -> Any:
    return _infermeta.topk(x, k, axis)


def _compose_topk(x: Any, k: int, axis: int, largest: bool) -> Any:
    return _rt.run_rule(_op_topk, _rule_topk, x, k=k, axis=axis, largest=largest)


def _backward_topk(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    values: Any,
    indices: Any,
    values_grad: Any,
    indices_grad: Any,
    k: int,
    axis: int,
    largest: bool,
) -> tuple[Any, ...]:
    if _used[1]:
        raise _rt.no_gradient_through(_op_topk, 1)
    x_grad: Any = _ops.scatter_add(
        _ops.zeros(x.shape, like=values_grad),
        indices,
        values_grad,
        axis,
    ) if _used[0] else None
    return (x_grad,)


_rule_topk = _rt.Reference("phi.composites.searching:topk", _PLACE)
_op_topk = _rt.Op(
    "topk",
    topk,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("values"), _rt.Output("indices")),
    attributes=(
        _rt.Attribute("k", "int"),
        _rt.Attribute("axis", "int", default=-1),
        _rt.Attribute("largest", "bool", default=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_topk,
    backward=_rt.Backward(_backward_topk, saves={"x": (2,)}, refused=(1,)),
    composite=_compose_topk,
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("distinct")}, {"k": (2, 1), "axis": (-1, 0)}),
)

_rt.install(
    __name__,
    [
        _op_sum,
        _op_mean,
        _op_prod,
        _op_prod_grad,
        _op_max,
        _op_min,
        _op_var,
        _op_std,
        _op_logsumexp,
        _op_softmax,
        _op_log_softmax,
        _op_cumsum,
        _op_cumprod,
        _op_cumprod_derivative,
        _op_cumprod_curvature,
        _op_diff,
        _op_argmax,
        _op_argmin,
        _op_any,
        _op_all,
        _op_sort,
        _op_argsort,
        _op_topk,
    ],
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
        _rt.declared_kernel(
            "prod",
            "any",
            _rt.Reference("phi.backends.common.reduction:prod_over", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "max",
            "any",
            _rt.Reference("phi.backends.common.reduction:max_over", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "min",
            "any",
            _rt.Reference("phi.backends.common.reduction:min_over", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "logsumexp",
            "any",
            _rt.Reference("phi.backends.common.reduction:logsumexp", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "softmax",
            "any",
            _rt.Reference("phi.backends.common.reduction:softmax", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "log_softmax",
            "any",
            _rt.Reference("phi.backends.common.reduction:log_softmax", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cumsum",
            "any",
            _rt.Reference("phi.backends.common.accumulation:cumsum", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cumsum",
            "gpu",
            _rt.Reference("phi.backends.gpu.rows.kernels:cumsum_rows", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.rows.kernels:scans_by_warps", _PLACE),
        ),
        _rt.declared_kernel(
            "cumprod",
            "any",
            _rt.Reference("phi.backends.common.accumulation:cumprod", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cumprod",
            "gpu",
            _rt.Reference("phi.backends.gpu.rows.kernels:cumprod_rows", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.rows.kernels:scans_by_warps", _PLACE),
        ),
        _rt.declared_kernel(
            "cumprod_derivative",
            "any",
            _rt.Reference("phi.backends.common.products:cumprod_derivative", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cumprod_derivative",
            "gpu",
            _rt.Reference("phi.backends.gpu.rows.kernels:cumprod_derivative_rows", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.rows.kernels:suits_warps", _PLACE),
        ),
        _rt.declared_kernel(
            "argmax",
            "any",
            _rt.Reference("phi.backends.common.reduction:argmax", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "argmin",
            "any",
            _rt.Reference("phi.backends.common.reduction:argmin", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "any",
            "any",
            _rt.Reference("phi.backends.common.reduction:any_over", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "all",
            "any",
            _rt.Reference("phi.backends.common.reduction:all_over", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("sort", "any", _rt.Reference("xp:sort", _PLACE), priority=0),
        _rt.declared_kernel(
            "sort",
            "gpu",
            _rt.Reference("phi.backends.gpu.rows.kernels:sort_rows", _PLACE),
            dtypes=_rt.dtypes.expand(("int32", "int64", "floating")),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.rows.kernels:sorts_in_a_block", _PLACE),
        ),
        _rt.declared_kernel(
            "argsort",
            "any",
            _rt.Reference("phi.backends.common.reduction:argsort", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "argsort",
            "gpu",
            _rt.Reference("phi.backends.gpu.rows.kernels:argsort_rows", _PLACE),
            dtypes=_rt.dtypes.expand(("int32", "int64", "floating")),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.rows.kernels:sorts_in_a_block", _PLACE),
        ),
        _rt.declared_kernel(
            "topk",
            "cpu",
            _rt.Reference("phi.backends.common.searching:topk_partitioned", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.searching:is_few_of_many", _PLACE),
        ),
    ],
)
