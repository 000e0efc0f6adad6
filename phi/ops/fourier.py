# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The fourier ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def fft(
    x: Data,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
@overload
def fft(
    x: Wrapper,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Wrapper: ...
def fft(
    x: Operand,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Any:
    """Take the Fourier transform of `x`, cut or padded with zeros to `n` points.

    Args:
        x: The signal or, for an inverse, its transform.
        n: The number of points. None takes it from `x`.
        axis: The axis to transform.
        norm: The direction that is divided by `n`. With "ortho", both are divided by its root.

    Returns:
        out: The transform, along the same axis.

    Dtypes: complex64, complex128

    >>> phi.fft([1, 2])
    array([ 3.+0.j, -1.+0.j])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(n), _freeze(axis), _freeze(norm))
        _run = _op_fft.plans.get(_key) or _rt.plan(_op_fft, _key, (x,), (n, axis, norm))
    except _rt.Traced:
        _run = _rt.bridged(_op_fft, (x,), (n, axis, norm))
    return _run(x)


def _infer_fft(
    x: Meta,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> Any:
    return _infermeta.fft(x, n, axis)


def _backward_fft(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> tuple[Any, ...]:
    _grads = _ops.fft_grad(_rt.placeholder(x), out_grad, axis=axis, norm=norm)
    return (_grads,)


_op_fft = _rt.Op(
    "fft",
    fft,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("n", "int", default=None, nullable=True),
        _rt.Attribute("axis", "int", default=-1),
        _rt.Attribute("norm", "str", default="backward", choices=("backward", "ortho", "forward")),
    ),
    dtypes=_rt.dtypes.expand(("complex",)),
    infer=_infer_fft,
    backward=_rt.Backward(_backward_fft, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 4),))},
        {"n": (None, 2, 7), "axis": (-1, 0)},
    ),
)


def fft_grad(x: Any, out_grad: Any, axis: int, norm: str) -> Any:
    """It is the inverse transform, with the scale of the forward one."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out_grad.__class__](out_grad),
            _freeze(axis),
            _freeze(norm),
        )
        _run = _op_fft_grad.plans.get(_key) or _rt.plan(
            _op_fft_grad,
            _key,
            (x, out_grad),
            (axis, norm),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_fft_grad, (x, out_grad), (axis, norm))
    return _run(x, out_grad)


def _infer_fft_grad(x: Meta, out_grad: Meta, axis: int, norm: str) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_fft_grad(x: Any, out_grad: Any, axis: int, norm: str) -> Any:
    return _rt.run_rule(_op_fft_grad, _rule_fft_grad, x, out_grad, axis=axis, norm=norm)


_rule_fft_grad = _rt.Reference("phi.rules.fourier:fft_grad", _PLACE)
_op_fft_grad = _rt.Op(
    "fft_grad",
    fft_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("axis", "int"), _rt.Attribute("norm", "str")),
    infer=_infer_fft_grad,
    composite=_compose_fft_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def ifft(
    x: Data,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
@overload
def ifft(
    x: Wrapper,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Wrapper: ...
def ifft(
    x: Operand,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Any:
    """Take the inverse of `fft`, of `x` cut or padded with zeros to `n` points.

    Args:
        x: The signal or, for an inverse, its transform.
        n: The number of points. None takes it from `x`.
        axis: The axis to transform.
        norm: The direction that is divided by `n`. With "ortho", both are divided by its root.

    Returns:
        out: The transform, along the same axis.

    Dtypes: complex64, complex128

    >>> phi.ifft([3, -1])
    array([1.+0.j, 2.+0.j])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(n), _freeze(axis), _freeze(norm))
        _run = _op_ifft.plans.get(_key) or _rt.plan(_op_ifft, _key, (x,), (n, axis, norm))
    except _rt.Traced:
        _run = _rt.bridged(_op_ifft, (x,), (n, axis, norm))
    return _run(x)


def _infer_ifft(
    x: Meta,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> Any:
    return _infermeta.fft(x, n, axis)


def _backward_ifft(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> tuple[Any, ...]:
    _grads = _ops.ifft_grad(_rt.placeholder(x), out_grad, axis=axis, norm=norm)
    return (_grads,)


_op_ifft = _rt.Op(
    "ifft",
    ifft,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("n", "int", default=None, nullable=True),
        _rt.Attribute("axis", "int", default=-1),
        _rt.Attribute("norm", "str", default="backward", choices=("backward", "ortho", "forward")),
    ),
    dtypes=_rt.dtypes.expand(("complex",)),
    infer=_infer_ifft,
    backward=_rt.Backward(_backward_ifft, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 4),))},
        {"n": (None, 2, 7), "axis": (-1, 0)},
    ),
)


def ifft_grad(x: Any, out_grad: Any, axis: int, norm: str) -> Any:
    """It is the forward transform, with the scale of the inverse one."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out_grad.__class__](out_grad),
            _freeze(axis),
            _freeze(norm),
        )
        _run = _op_ifft_grad.plans.get(_key) or _rt.plan(
            _op_ifft_grad,
            _key,
            (x, out_grad),
            (axis, norm),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_ifft_grad, (x, out_grad), (axis, norm))
    return _run(x, out_grad)


def _infer_ifft_grad(x: Meta, out_grad: Meta, axis: int, norm: str) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_ifft_grad(x: Any, out_grad: Any, axis: int, norm: str) -> Any:
    return _rt.run_rule(_op_ifft_grad, _rule_ifft_grad, x, out_grad, axis=axis, norm=norm)


_rule_ifft_grad = _rt.Reference("phi.rules.fourier:ifft_grad", _PLACE)
_op_ifft_grad = _rt.Op(
    "ifft_grad",
    ifft_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("axis", "int"), _rt.Attribute("norm", "str")),
    infer=_infer_ifft_grad,
    composite=_compose_ifft_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def rfft(
    x: Data,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
@overload
def rfft(
    x: Wrapper,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Wrapper: ...
def rfft(
    x: Operand,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Any:
    """Take the first `n // 2 + 1` terms of the `fft` of a real array, which decide the others.

    Args:
        x: The signal or, for an inverse, its transform.
        n: The number of points. None takes it from `x`.
        axis: The axis to transform.
        norm: The direction that is divided by `n`. With "ortho", both are divided by its root.

    Returns:
        out: The transform, along the same axis.

    Dtypes: float32, float64

    >>> phi.rfft([1, 0, 0, 0])
    array([1.+0.j, 1.+0.j, 1.+0.j])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(n), _freeze(axis), _freeze(norm))
        _run = _op_rfft.plans.get(_key) or _rt.plan(_op_rfft, _key, (x,), (n, axis, norm))
    except _rt.Traced:
        _run = _rt.bridged(_op_rfft, (x,), (n, axis, norm))
    return _run(x)


def _infer_rfft(
    x: Meta,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> Any:
    return _infermeta.rfft(x, n, axis)


def _backward_rfft(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> tuple[Any, ...]:
    _grads = _ops.rfft_grad(_rt.placeholder(x), out_grad, n=n, axis=axis, norm=norm)
    return (_grads,)


_op_rfft = _rt.Op(
    "rfft",
    rfft,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("n", "int", default=None, nullable=True),
        _rt.Attribute("axis", "int", default=-1),
        _rt.Attribute("norm", "str", default="backward", choices=("backward", "ortho", "forward")),
    ),
    dtypes=_rt.dtypes.expand(("floating",)),
    infer=_infer_rfft,
    backward=_rt.Backward(_backward_rfft, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 4),))},
        {"n": (None, 2, 7), "axis": (-1, 0)},
    ),
)


def rfft_grad(x: Any, out_grad: Any, n: int | None, axis: int, norm: str) -> Any:
    """It is that of `fft`, with zeros for the terms that were left out."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out_grad.__class__](out_grad),
            _freeze(n),
            _freeze(axis),
            _freeze(norm),
        )
        _run = _op_rfft_grad.plans.get(_key) or _rt.plan(
            _op_rfft_grad,
            _key,
            (x, out_grad),
            (n, axis, norm),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_rfft_grad, (x, out_grad), (n, axis, norm))
    return _run(x, out_grad)


def _infer_rfft_grad(x: Meta, out_grad: Meta, n: int | None, axis: int, norm: str) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_rfft_grad(x: Any, out_grad: Any, n: int | None, axis: int, norm: str) -> Any:
    return _rt.run_rule(_op_rfft_grad, _rule_rfft_grad, x, out_grad, n=n, axis=axis, norm=norm)


_rule_rfft_grad = _rt.Reference("phi.rules.fourier:rfft_grad", _PLACE)
_op_rfft_grad = _rt.Op(
    "rfft_grad",
    rfft_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(
        _rt.Attribute("n", "int", nullable=True),
        _rt.Attribute("axis", "int"),
        _rt.Attribute("norm", "str"),
    ),
    infer=_infer_rfft_grad,
    composite=_compose_rfft_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def irfft(
    x: Data,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
@overload
def irfft(
    x: Wrapper,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Wrapper: ...
def irfft(
    x: Operand,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Any:
    """Take the inverse of `rfft`, as `n` real points; from `m` terms, by default `2 * (m - 1)`.

    The imaginary parts of term 0 and, for an even `n`, of term `n // 2` are not read.

    Args:
        x: The signal or, for an inverse, its transform.
        n: The number of points. None takes it from `x`.
        axis: The axis to transform.
        norm: The direction that is divided by `n`. With "ortho", both are divided by its root.

    Returns:
        out: The transform, along the same axis.

    Dtypes: complex64, complex128

    >>> phi.irfft([1, 1, 1])
    array([1., 0., 0., 0.])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(n), _freeze(axis), _freeze(norm))
        _run = _op_irfft.plans.get(_key) or _rt.plan(_op_irfft, _key, (x,), (n, axis, norm))
    except _rt.Traced:
        _run = _rt.bridged(_op_irfft, (x,), (n, axis, norm))
    return _run(x)


def _infer_irfft(
    x: Meta,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> Any:
    return _infermeta.irfft(x, n, axis)


def _backward_irfft(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    n: int | None,
    axis: int,
    norm: Literal["backward", "ortho", "forward"],
) -> tuple[Any, ...]:
    _grads = _ops.irfft_grad(_rt.placeholder(x), out_grad, axis=axis, norm=norm)
    return (_grads,)


_op_irfft = _rt.Op(
    "irfft",
    irfft,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("n", "int", default=None, nullable=True),
        _rt.Attribute("axis", "int", default=-1),
        _rt.Attribute("norm", "str", default="backward", choices=("backward", "ortho", "forward")),
    ),
    dtypes=_rt.dtypes.expand(("complex",)),
    infer=_infer_irfft,
    backward=_rt.Backward(_backward_irfft, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 4),))},
        {"n": (None, 2, 7), "axis": (-1, 0)},
    ),
)


def irfft_grad(x: Any, out_grad: Any, axis: int, norm: str) -> Any:
    """It is `rfft`, doubled for each term that also stands for its mirror image."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out_grad.__class__](out_grad),
            _freeze(axis),
            _freeze(norm),
        )
        _run = _op_irfft_grad.plans.get(_key) or _rt.plan(
            _op_irfft_grad,
            _key,
            (x, out_grad),
            (axis, norm),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_irfft_grad, (x, out_grad), (axis, norm))
    return _run(x, out_grad)


def _infer_irfft_grad(x: Meta, out_grad: Meta, axis: int, norm: str) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_irfft_grad(x: Any, out_grad: Any, axis: int, norm: str) -> Any:
    return _rt.run_rule(_op_irfft_grad, _rule_irfft_grad, x, out_grad, axis=axis, norm=norm)


_rule_irfft_grad = _rt.Reference("phi.rules.fourier:irfft_grad", _PLACE)
_op_irfft_grad = _rt.Op(
    "irfft_grad",
    irfft_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("axis", "int"), _rt.Attribute("norm", "str")),
    infer=_infer_irfft_grad,
    composite=_compose_irfft_grad,
    is_gradient=True,
    is_public=False,
)

_rt.install(
    __name__,
    [
        _op_fft,
        _op_fft_grad,
        _op_ifft,
        _op_ifft_grad,
        _op_rfft,
        _op_rfft_grad,
        _op_irfft,
        _op_irfft_grad,
    ],
    [
        _rt.declared_kernel(
            "fft",
            "any",
            _rt.Reference("phi.backends.common.fourier:fft", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "ifft",
            "any",
            _rt.Reference("phi.backends.common.fourier:ifft", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "rfft",
            "any",
            _rt.Reference("phi.backends.common.fourier:rfft", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "irfft",
            "any",
            _rt.Reference("phi.backends.common.fourier:irfft", _PLACE),
            priority=0,
        ),
    ],
)
