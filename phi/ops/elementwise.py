# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The elementwise ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, DType, DTypeLike, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def add(x: Data, y: Data) -> Array: ...
@overload
def add(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def add(x: Data, y: Wrapper) -> Wrapper: ...
def add(x: Operand, y: Operand) -> Any:
    """Add, as `x + y` does.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.add([1, 2], 0.5)
    array([1.5, 2.5])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_add.plans.get(_key) or _rt.plan(_op_add, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_add, (x, y), ())
    return _run(x, y)


def _infer_add(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_add, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_add(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0]:
        x_grad = out_grad
    if _needs[1]:
        y_grad = out_grad
    return (x_grad, y_grad)


_shapes_add = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_add = _rt.Op(
    "add",
    add,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_add,
    shapes=_shapes_add,
    backward=_rt.Backward(_backward_add, saves={"x": (), "y": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:add", _PLACE),
)


@overload
def subtract(x: Data, y: Data) -> Array: ...
@overload
def subtract(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def subtract(x: Data, y: Wrapper) -> Wrapper: ...
def subtract(x: Operand, y: Operand) -> Any:
    """Subtract, as `x - y` does.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.subtract([1, 2], 1)
    array([0, 1])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_subtract.plans.get(_key) or _rt.plan(_op_subtract, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_subtract, (x, y), ())
    return _run(x, y)


def _infer_subtract(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_subtract, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_subtract(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0]:
        x_grad = out_grad
    if _needs[1]:
        y_grad = _ops.negative(out_grad)
    return (x_grad, y_grad)


_shapes_subtract = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_subtract = _rt.Op(
    "subtract",
    subtract,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_subtract,
    shapes=_shapes_subtract,
    backward=_rt.Backward(_backward_subtract, saves={"x": (), "y": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:subtract", _PLACE),
)


@overload
def multiply(x: Data, y: Data) -> Array: ...
@overload
def multiply(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def multiply(x: Data, y: Wrapper) -> Wrapper: ...
def multiply(x: Operand, y: Operand) -> Any:
    """Multiply, as `x * y` does.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.multiply([1, 2], 3)
    array([3, 6])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_multiply.plans.get(_key) or _rt.plan(_op_multiply, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_multiply, (x, y), ())
    return _run(x, y)


def _infer_multiply(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_multiply, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_multiply(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0]:
        x_grad = _ops.multiply(out_grad, _rt.if_complex(_ops.conj, y))
    if _needs[1]:
        y_grad = _ops.multiply(out_grad, _rt.if_complex(_ops.conj, x))
    return (x_grad, y_grad)


_shapes_multiply = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_multiply = _rt.Op(
    "multiply",
    multiply,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_multiply,
    shapes=_shapes_multiply,
    backward=_rt.Backward(_backward_multiply, saves={"x": (1,), "y": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:multiply", _PLACE),
)


@overload
def divide(x: Data, y: Data) -> Array: ...
@overload
def divide(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def divide(x: Data, y: Wrapper) -> Wrapper: ...
def divide(x: Operand, y: Operand) -> Any:
    """Divide, as `x / y` does.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.divide([1, 2], 4)
    array([0.25, 0.5 ])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_divide.plans.get(_key) or _rt.plan(_op_divide, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_divide, (x, y), ())
    return _run(x, y)


def _infer_divide(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_divide, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_divide(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0] or _needs[1]:
        x_grad = _ops.divide(out_grad, _rt.if_complex(_ops.conj, y))
    if _needs[1]:
        y_grad = _ops.multiply(_ops.negative(x_grad), _rt.if_complex(_ops.conj, out))
    return (x_grad, y_grad)


_shapes_divide = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_divide = _rt.Op(
    "divide",
    divide,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_divide,
    shapes=_shapes_divide,
    backward=_rt.Backward(_backward_divide, saves={"x": (1,), "y": (1, 2)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:divide", _PLACE),
    testing=_rt.Testing({"y": _rt.Sample("nonzero")}, {}),
)


@overload
def pow(x: Data, y: Data) -> Array: ...
@overload
def pow(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def pow(x: Data, y: Wrapper) -> Wrapper: ...
def pow(x: Operand, y: Operand) -> Any:
    """Raise `x` to the power `y`, as `x ** y` does.

    Where `y` is 0 the gradient for `x` is 0, and where `x` is 0 so is the gradient for `y`.

    Args:
        x: The base.
        y: The exponent.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.pow([2.0, 3.0], 2)
    array([4., 9.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_pow.plans.get(_key) or _rt.plan(_op_pow, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_pow, (x, y), ())
    return _run(x, y)


def _infer_pow(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_pow, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_pow(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    slope: Any = None
    x_grad: Any = None
    growth: Any = None
    y_grad: Any = None
    if _needs[0]:
        slope = _ops.multiply(
            y,
            _ops.pow(
                _ops.where(_ops.bitwise_and(_ops.equal(x, 0), _ops.equal(y, 0)), 1, x),
                _ops.subtract(y, 1),
            ),
        )
        x_grad = _ops.multiply(out_grad, _rt.if_complex(_ops.conj, slope))
    if _needs[1]:
        growth = _ops.multiply(out, _ops.log(_ops.where(_ops.equal(x, 0), 1, x)))
        y_grad = _ops.multiply(out_grad, _rt.if_complex(_ops.conj, growth))
    return (x_grad, y_grad)


_shapes_pow = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_pow = _rt.Op(
    "pow",
    pow,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_pow,
    shapes=_shapes_pow,
    backward=_rt.Backward(_backward_pow, saves={"x": (0, 1), "y": (0, 2)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:pow_", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("positive"), "y": _rt.Sample("between", bounds=(0.0, 3.0))},
        {},
    ),
)


@overload
def negative(x: Data) -> Array: ...
@overload
def negative(x: Wrapper) -> Wrapper: ...
def negative(x: Operand) -> Any:
    """Negate, as `-x` does.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.negative([1, -2])
    array([-1,  2])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_negative.plans.get(_key) or _rt.plan(_op_negative, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_negative, (x,), ())
    return _run(x)


def _infer_negative(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_negative, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_negative(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.negative(out_grad)
    return (x_grad,)


_shapes_negative = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_negative = _rt.Op(
    "negative",
    negative,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_negative,
    shapes=_shapes_negative,
    backward=_rt.Backward(_backward_negative, saves={"x": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:negative", _PLACE),
)


@overload
def positive(x: Data) -> Array: ...
@overload
def positive(x: Wrapper) -> Wrapper: ...
def positive(x: Operand) -> Any:
    """Copy, as `+x` does.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.positive([1, -2])
    array([ 1, -2])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_positive.plans.get(_key) or _rt.plan(_op_positive, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_positive, (x,), ())
    return _run(x)


def _infer_positive(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_positive, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_positive(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = out_grad
    return (x_grad,)


_shapes_positive = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_positive = _rt.Op(
    "positive",
    positive,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_positive,
    shapes=_shapes_positive,
    backward=_rt.Backward(_backward_positive, saves={"x": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:positive", _PLACE),
)


@overload
def square(x: Data) -> Array: ...
@overload
def square(x: Wrapper) -> Wrapper: ...
def square(x: Operand) -> Any:
    """Multiply each element by itself.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.square([2, -3])
    array([4, 9])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_square.plans.get(_key) or _rt.plan(_op_square, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_square, (x,), ())
    return _run(x)


def _infer_square(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_square, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_square(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(_ops.multiply(out_grad, 2), _rt.if_complex(_ops.conj, x))
    return (x_grad,)


_shapes_square = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_square = _rt.Op(
    "square",
    square,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_square,
    shapes=_shapes_square,
    backward=_rt.Backward(_backward_square, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:square", _PLACE),
)


@overload
def sqrt(x: Data) -> Array: ...
@overload
def sqrt(x: Wrapper) -> Wrapper: ...
def sqrt(x: Operand) -> Any:
    """Take the square root.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.sqrt([4.0, 9.0])
    array([2., 3.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_sqrt.plans.get(_key) or _rt.plan(_op_sqrt, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_sqrt, (x,), ())
    return _run(x)


def _infer_sqrt(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_sqrt, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_sqrt(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(out_grad, _ops.multiply(2, _rt.if_complex(_ops.conj, out)))
    return (x_grad,)


_shapes_sqrt = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_sqrt = _rt.Op(
    "sqrt",
    sqrt,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_sqrt,
    shapes=_shapes_sqrt,
    backward=_rt.Backward(_backward_sqrt, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:sqrt", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def exp(x: Data) -> Array: ...
@overload
def exp(x: Wrapper) -> Wrapper: ...
def exp(x: Operand) -> Any:
    """Raise e to each element.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.exp([0.0, 1.0]).round(3)
    array([1.   , 2.718])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_exp.plans.get(_key) or _rt.plan(_op_exp, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_exp, (x,), ())
    return _run(x)


def _infer_exp(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_exp, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_exp(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _rt.if_complex(_ops.conj, out))
    return (x_grad,)


_shapes_exp = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_exp = _rt.Op(
    "exp",
    exp,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_exp,
    shapes=_shapes_exp,
    backward=_rt.Backward(_backward_exp, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:exp", _PLACE),
    smallest_float=True,
)


@overload
def log(x: Data) -> Array: ...
@overload
def log(x: Wrapper) -> Wrapper: ...
def log(x: Operand) -> Any:
    """Take the natural logarithm.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.log([1.0, np.e])
    array([0., 1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_log.plans.get(_key) or _rt.plan(_op_log, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_log, (x,), ())
    return _run(x)


def _infer_log(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_log, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_log(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(out_grad, _rt.if_complex(_ops.conj, x))
    return (x_grad,)


_shapes_log = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_log = _rt.Op(
    "log",
    log,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_log,
    shapes=_shapes_log,
    backward=_rt.Backward(_backward_log, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:log", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def reciprocal(x: Data) -> Array: ...
@overload
def reciprocal(x: Wrapper) -> Wrapper: ...
def reciprocal(x: Operand) -> Any:
    """Divide 1 by each element.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.reciprocal([2, 4])
    array([0.5 , 0.25])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_reciprocal.plans.get(_key) or _rt.plan(_op_reciprocal, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_reciprocal, (x,), ())
    return _run(x)


def _infer_reciprocal(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_reciprocal, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_reciprocal(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(
        _ops.multiply(_ops.negative(out_grad), _rt.if_complex(_ops.conj, out)),
        _rt.if_complex(_ops.conj, out),
    )
    return (x_grad,)


_shapes_reciprocal = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_reciprocal = _rt.Op(
    "reciprocal",
    reciprocal,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_reciprocal,
    shapes=_shapes_reciprocal,
    backward=_rt.Backward(_backward_reciprocal, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:reciprocal", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


@overload
def rsqrt(x: Data) -> Array: ...
@overload
def rsqrt(x: Wrapper) -> Wrapper: ...
def rsqrt(x: Operand) -> Any:
    """Divide 1 by the square root.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.rsqrt([4.0])
    array([0.5])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_rsqrt.plans.get(_key) or _rt.plan(_op_rsqrt, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_rsqrt, (x,), ())
    return _run(x)


def _infer_rsqrt(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_rsqrt, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_rsqrt(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        _ops.multiply(_ops.multiply(-0.5, out_grad), _rt.if_complex(_ops.conj, out)),
        _rt.if_complex(_ops.conj, x),
    )
    return (x_grad,)


_shapes_rsqrt = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_rsqrt = _rt.Op(
    "rsqrt",
    rsqrt,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_rsqrt,
    shapes=_shapes_rsqrt,
    backward=_rt.Backward(_backward_rsqrt, saves={"x": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:rsqrt", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def cbrt(x: Data) -> Array: ...
@overload
def cbrt(x: Wrapper) -> Wrapper: ...
def cbrt(x: Operand) -> Any:
    """Take the real cube root.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.cbrt([-8.0])
    array([-2.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_cbrt.plans.get(_key) or _rt.plan(_op_cbrt, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_cbrt, (x,), ())
    return _run(x)


def _infer_cbrt(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_cbrt, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_cbrt(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(out_grad, _ops.multiply(_ops.multiply(3, out), out))
    return (x_grad,)


_shapes_cbrt = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_cbrt = _rt.Op(
    "cbrt",
    cbrt,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_cbrt,
    shapes=_shapes_cbrt,
    backward=_rt.Backward(_backward_cbrt, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:cbrt", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


@overload
def exp2(x: Data) -> Array: ...
@overload
def exp2(x: Wrapper) -> Wrapper: ...
def exp2(x: Operand) -> Any:
    """Raise 2 to each element.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.exp2([3.0])
    array([8.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_exp2.plans.get(_key) or _rt.plan(_op_exp2, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_exp2, (x,), ())
    return _run(x)


def _infer_exp2(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_exp2, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_exp2(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(
        _ops.multiply(out_grad, _rt.if_complex(_ops.conj, out)),
        _ops.log(2.0).item(),
    )
    return (x_grad,)


_shapes_exp2 = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_exp2 = _rt.Op(
    "exp2",
    exp2,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_exp2,
    shapes=_shapes_exp2,
    backward=_rt.Backward(_backward_exp2, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:exp2", _PLACE),
    smallest_float=True,
)


@overload
def expm1(x: Data) -> Array: ...
@overload
def expm1(x: Wrapper) -> Wrapper: ...
def expm1(x: Operand) -> Any:
    """Take `exp(x) - 1`, accurately near 0.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.expm1([1e-20])
    array([1.e-20])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_expm1.plans.get(_key) or _rt.plan(_op_expm1, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_expm1, (x,), ())
    return _run(x)


def _infer_expm1(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_expm1, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_expm1(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.exp(_rt.if_complex(_ops.conj, x)))
    return (x_grad,)


_shapes_expm1 = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_expm1 = _rt.Op(
    "expm1",
    expm1,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_expm1,
    shapes=_shapes_expm1,
    backward=_rt.Backward(_backward_expm1, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:expm1", _PLACE),
    smallest_float=True,
)


@overload
def log2(x: Data) -> Array: ...
@overload
def log2(x: Wrapper) -> Wrapper: ...
def log2(x: Operand) -> Any:
    """Take the logarithm to base 2.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.log2([8.0])
    array([3.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_log2.plans.get(_key) or _rt.plan(_op_log2, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_log2, (x,), ())
    return _run(x)


def _infer_log2(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_log2, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_log2(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        _ops.divide(out_grad, _rt.if_complex(_ops.conj, x)),
        _ops.log(2.0).item(),
    )
    return (x_grad,)


_shapes_log2 = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_log2 = _rt.Op(
    "log2",
    log2,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_log2,
    shapes=_shapes_log2,
    backward=_rt.Backward(_backward_log2, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:log2", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def log10(x: Data) -> Array: ...
@overload
def log10(x: Wrapper) -> Wrapper: ...
def log10(x: Operand) -> Any:
    """Take the logarithm to base 10.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.log10([100.0])
    array([2.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_log10.plans.get(_key) or _rt.plan(_op_log10, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_log10, (x,), ())
    return _run(x)


def _infer_log10(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_log10, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_log10(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        _ops.divide(out_grad, _rt.if_complex(_ops.conj, x)),
        _ops.log(10.0).item(),
    )
    return (x_grad,)


_shapes_log10 = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_log10 = _rt.Op(
    "log10",
    log10,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_log10,
    shapes=_shapes_log10,
    backward=_rt.Backward(_backward_log10, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:log10", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def log1p(x: Data) -> Array: ...
@overload
def log1p(x: Wrapper) -> Wrapper: ...
def log1p(x: Operand) -> Any:
    """Take `log(1 + x)`, accurately near 0.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.log1p([1e-20])
    array([1.e-20])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_log1p.plans.get(_key) or _rt.plan(_op_log1p, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_log1p, (x,), ())
    return _run(x)


def _infer_log1p(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_log1p, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_log1p(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(out_grad, _ops.add(1, _rt.if_complex(_ops.conj, x)))
    return (x_grad,)


_shapes_log1p = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_log1p = _rt.Op(
    "log1p",
    log1p,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_log1p,
    shapes=_shapes_log1p,
    backward=_rt.Backward(_backward_log1p, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:log1p", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def logaddexp(x: Data, y: Data) -> Array: ...
@overload
def logaddexp(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def logaddexp(x: Data, y: Wrapper) -> Wrapper: ...
def logaddexp(x: Operand, y: Operand) -> Any:
    """Take `log(exp(x) + exp(y))` without overflow.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.logaddexp([1000.0], -np.inf)
    array([1000.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_logaddexp.plans.get(_key) or _rt.plan(_op_logaddexp, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_logaddexp, (x, y), ())
    return _run(x, y)


def _infer_logaddexp(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_logaddexp, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_logaddexp(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    tied: Any = None
    lead: Any = None
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0] or _needs[1]:
        tied = _ops.bitwise_and(_ops.isinf(x), _ops.equal(x, y))
        lead = _ops.subtract(_ops.where(tied, 0, x), _ops.where(tied, 0, y))
    if _needs[0]:
        x_grad = _ops.multiply(out_grad, _ops.sigmoid(lead))
    if _needs[1]:
        y_grad = _ops.multiply(out_grad, _ops.sigmoid(_ops.negative(lead)))
    return (x_grad, y_grad)


_shapes_logaddexp = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_logaddexp = _rt.Op(
    "logaddexp",
    logaddexp,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_logaddexp,
    shapes=_shapes_logaddexp,
    backward=_rt.Backward(_backward_logaddexp, saves={"x": (0, 1), "y": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:logaddexp", _PLACE),
    smallest_float=True,
)


@overload
def hypot(x: Data, y: Data) -> Array: ...
@overload
def hypot(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def hypot(x: Data, y: Wrapper) -> Wrapper: ...
def hypot(x: Operand, y: Operand) -> Any:
    """Take `sqrt(x**2 + y**2)` without overflow. The gradient at the origin is 0.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.hypot([3.0], 4)
    array([5.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_hypot.plans.get(_key) or _rt.plan(_op_hypot, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_hypot, (x, y), ())
    return _run(x, y)


def _infer_hypot(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_hypot, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_hypot(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    is_zero: Any = None
    length: Any = None
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0] or _needs[1]:
        is_zero = _ops.equal(out, 0)
        length = _ops.where(is_zero, 1, out)
    if _needs[0]:
        x_grad = _ops.at_kink(_ops.multiply(out_grad, _ops.divide(x, length)), out_grad, x, is_zero)
    if _needs[1]:
        y_grad = _ops.at_kink(_ops.multiply(out_grad, _ops.divide(y, length)), out_grad, y, is_zero)
    return (x_grad, y_grad)


_shapes_hypot = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_hypot = _rt.Op(
    "hypot",
    hypot,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_hypot,
    shapes=_shapes_hypot,
    backward=_rt.Backward(_backward_hypot, saves={"x": (0, 2), "y": (1, 2)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:hypot", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


@overload
def copysign(x: Data, y: Data) -> Array: ...
@overload
def copysign(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def copysign(x: Data, y: Wrapper) -> Wrapper: ...
def copysign(x: Operand, y: Operand) -> Any:
    """Give `x` the sign bit of `y`. The gradient is 0 for `y`, and for `x` at 0.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.copysign([1.0, -2.0], [-0.0, 3.0])
    array([-1.,  2.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_copysign.plans.get(_key) or _rt.plan(_op_copysign, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_copysign, (x, y), ())
    return _run(x, y)


def _infer_copysign(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_copysign, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_copysign(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    if _needs[0]:
        x_grad = _ops.at_kink(
            _ops.multiply(out_grad, _ops.multiply(_ops.sign(x), _ops.sign(out))),
            out_grad,
            x,
            _ops.equal(x, 0),
        )
    return (x_grad, None)


_shapes_copysign = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_copysign = _rt.Op(
    "copysign",
    copysign,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_copysign,
    shapes=_shapes_copysign,
    backward=_rt.Backward(_backward_copysign, saves={"x": (0, 2), "y": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:copysign", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("nonzero"), "y": _rt.Sample("nonzero")}, {}),
)


@overload
def nextafter(x: Data, y: Data) -> Array: ...
@overload
def nextafter(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def nextafter(x: Data, y: Wrapper) -> Wrapper: ...
def nextafter(x: Operand, y: Operand) -> Any:
    """Take the nearest other number of the dtype from `x` towards `y`. The gradient is that of `x`.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.nextafter([1.0], 2.0) - 1
    array([2.22044605e-16])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_nextafter.plans.get(_key) or _rt.plan(_op_nextafter, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_nextafter, (x, y), ())
    return _run(x, y)


def _infer_nextafter(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_nextafter, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_nextafter(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    if _needs[0]:
        x_grad = out_grad
    return (x_grad, None)


_shapes_nextafter = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_nextafter = _rt.Op(
    "nextafter",
    nextafter,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_nextafter,
    shapes=_shapes_nextafter,
    backward=_rt.Backward(_backward_nextafter, saves={"x": (), "y": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:nextafter", _PLACE),
    smallest_float=True,
)


@overload
def sin(x: Data) -> Array: ...
@overload
def sin(x: Wrapper) -> Wrapper: ...
def sin(x: Operand) -> Any:
    """Take the sine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.sin([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_sin.plans.get(_key) or _rt.plan(_op_sin, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_sin, (x,), ())
    return _run(x)


def _infer_sin(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_sin, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_sin(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.cos(_rt.if_complex(_ops.conj, x)))
    return (x_grad,)


_shapes_sin = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_sin = _rt.Op(
    "sin",
    sin,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_sin,
    shapes=_shapes_sin,
    backward=_rt.Backward(_backward_sin, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:sin", _PLACE),
    smallest_float=True,
)


@overload
def cos(x: Data) -> Array: ...
@overload
def cos(x: Wrapper) -> Wrapper: ...
def cos(x: Operand) -> Any:
    """Take the cosine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.cos([0.0])
    array([1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_cos.plans.get(_key) or _rt.plan(_op_cos, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_cos, (x,), ())
    return _run(x)


def _infer_cos(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_cos, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_cos(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(_ops.negative(out_grad), _ops.sin(_rt.if_complex(_ops.conj, x)))
    return (x_grad,)


_shapes_cos = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_cos = _rt.Op(
    "cos",
    cos,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_cos,
    shapes=_shapes_cos,
    backward=_rt.Backward(_backward_cos, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:cos", _PLACE),
    smallest_float=True,
)


@overload
def tan(x: Data) -> Array: ...
@overload
def tan(x: Wrapper) -> Wrapper: ...
def tan(x: Operand) -> Any:
    """Take the tangent.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.tan([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_tan.plans.get(_key) or _rt.plan(_op_tan, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_tan, (x,), ())
    return _run(x)


def _infer_tan(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_tan, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_tan(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.add(1, _ops.square(_rt.if_complex(_ops.conj, out))))
    return (x_grad,)


_shapes_tan = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_tan = _rt.Op(
    "tan",
    tan,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_tan,
    shapes=_shapes_tan,
    backward=_rt.Backward(_backward_tan, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:tan", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(-0.8, 0.8))}, {}),
)


@overload
def asin(x: Data) -> Array: ...
@overload
def asin(x: Wrapper) -> Wrapper: ...
def asin(x: Operand) -> Any:
    """Take the inverse sine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.asin([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_asin.plans.get(_key) or _rt.plan(_op_asin, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_asin, (x,), ())
    return _run(x)


def _infer_asin(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_asin, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_asin(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        out_grad,
        _ops.multiply(
            _ops.sqrt(_ops.subtract(1, _rt.if_complex(_ops.conj, x))),
            _ops.sqrt(_ops.add(1, _rt.if_complex(_ops.conj, x))),
        ),
    )
    return (x_grad,)


_shapes_asin = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_asin = _rt.Op(
    "asin",
    asin,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_asin,
    shapes=_shapes_asin,
    backward=_rt.Backward(_backward_asin, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:asin", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(-0.8, 0.8))}, {}),
)


@overload
def acos(x: Data) -> Array: ...
@overload
def acos(x: Wrapper) -> Wrapper: ...
def acos(x: Operand) -> Any:
    """Take the inverse cosine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.acos([1.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_acos.plans.get(_key) or _rt.plan(_op_acos, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_acos, (x,), ())
    return _run(x)


def _infer_acos(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_acos, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_acos(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        _ops.negative(out_grad),
        _ops.multiply(
            _ops.sqrt(_ops.subtract(1, _rt.if_complex(_ops.conj, x))),
            _ops.sqrt(_ops.add(1, _rt.if_complex(_ops.conj, x))),
        ),
    )
    return (x_grad,)


_shapes_acos = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_acos = _rt.Op(
    "acos",
    acos,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_acos,
    shapes=_shapes_acos,
    backward=_rt.Backward(_backward_acos, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:acos", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(-0.8, 0.8))}, {}),
)


@overload
def atan(x: Data) -> Array: ...
@overload
def atan(x: Wrapper) -> Wrapper: ...
def atan(x: Operand) -> Any:
    """Take the inverse tangent.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.atan([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_atan.plans.get(_key) or _rt.plan(_op_atan, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_atan, (x,), ())
    return _run(x)


def _infer_atan(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_atan, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_atan(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    is_real: Any = x.dtype.kind == 'f'
    first: Any = _ops.hypot(
        x,
        1,
    ) if is_real else _ops.add(1, _ops.multiply(1j, _rt.if_complex(_ops.conj, x)))
    x_grad: Any = _ops.divide(
        _ops.divide(out_grad, first),
        first if is_real else _ops.subtract(1, _ops.multiply(1j, _rt.if_complex(_ops.conj, x))),
    )
    return (x_grad,)


_shapes_atan = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_atan = _rt.Op(
    "atan",
    atan,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_atan,
    shapes=_shapes_atan,
    backward=_rt.Backward(_backward_atan, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:atan", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(-0.8, 0.8))}, {}),
)


@overload
def atan2(x: Data, y: Data) -> Array: ...
@overload
def atan2(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def atan2(x: Data, y: Wrapper) -> Wrapper: ...
def atan2(x: Operand, y: Operand) -> Any:
    """Take the angle of the point `(y, x)`, as `arctan(x / y)` in the right quadrant.

    Args:
        x: The vertical coordinate.
        y: The horizontal coordinate.

    Returns:
        out: The angle in radians.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.atan2([0.0], 1.0)
    array([0.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_atan2.plans.get(_key) or _rt.plan(_op_atan2, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_atan2, (x, y), ())
    return _run(x, y)


def _infer_atan2(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_atan2, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_atan2(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    distance: Any = None
    is_zero: Any = None
    length: Any = None
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0] or _needs[1]:
        distance = _ops.hypot(x, y)
        is_zero = _ops.equal(distance, 0)
        length = _ops.where(is_zero, 1, distance)
    if _needs[0]:
        x_grad = _ops.at_kink(
            _ops.divide(_ops.multiply(out_grad, _ops.divide(y, length)), length),
            out_grad,
            x,
            is_zero,
        )
    if _needs[1]:
        y_grad = _ops.at_kink(
            _ops.divide(_ops.multiply(_ops.negative(out_grad), _ops.divide(x, length)), length),
            out_grad,
            y,
            is_zero,
        )
    return (x_grad, y_grad)


_shapes_atan2 = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_atan2 = _rt.Op(
    "atan2",
    atan2,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_atan2,
    shapes=_shapes_atan2,
    backward=_rt.Backward(_backward_atan2, saves={"x": (0, 1), "y": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:atan2", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


@overload
def sinh(x: Data) -> Array: ...
@overload
def sinh(x: Wrapper) -> Wrapper: ...
def sinh(x: Operand) -> Any:
    """Take the hyperbolic sine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.sinh([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_sinh.plans.get(_key) or _rt.plan(_op_sinh, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_sinh, (x,), ())
    return _run(x)


def _infer_sinh(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_sinh, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_sinh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.cosh(_rt.if_complex(_ops.conj, x)))
    return (x_grad,)


_shapes_sinh = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_sinh = _rt.Op(
    "sinh",
    sinh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_sinh,
    shapes=_shapes_sinh,
    backward=_rt.Backward(_backward_sinh, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:sinh", _PLACE),
    smallest_float=True,
)


@overload
def cosh(x: Data) -> Array: ...
@overload
def cosh(x: Wrapper) -> Wrapper: ...
def cosh(x: Operand) -> Any:
    """Take the hyperbolic cosine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.cosh([0.0])
    array([1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_cosh.plans.get(_key) or _rt.plan(_op_cosh, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_cosh, (x,), ())
    return _run(x)


def _infer_cosh(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_cosh, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_cosh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.sinh(_rt.if_complex(_ops.conj, x)))
    return (x_grad,)


_shapes_cosh = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_cosh = _rt.Op(
    "cosh",
    cosh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_cosh,
    shapes=_shapes_cosh,
    backward=_rt.Backward(_backward_cosh, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:cosh", _PLACE),
    smallest_float=True,
)


@overload
def tanh(x: Data) -> Array: ...
@overload
def tanh(x: Wrapper) -> Wrapper: ...
def tanh(x: Operand) -> Any:
    """Take the hyperbolic tangent.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.tanh([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_tanh.plans.get(_key) or _rt.plan(_op_tanh, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_tanh, (x,), ())
    return _run(x)


def _infer_tanh(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_tanh, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_tanh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    tails: Any = _ops.multiply(
        _ops.multiply(4, _ops.sigmoid(_ops.multiply(2, x))),
        _ops.sigmoid(_ops.multiply(-2, x)),
    ) if x.dtype.kind == 'f' else None
    x_grad: Any = _ops.multiply(
        out_grad,
        _ops.subtract(1, _ops.square(_rt.if_complex(_ops.conj, out))) if tails is None else tails,
    )
    return (x_grad,)


_shapes_tanh = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_tanh = _rt.Op(
    "tanh",
    tanh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_tanh,
    shapes=_shapes_tanh,
    backward=_rt.Backward(_backward_tanh, saves={"x": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:tanh", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(-0.8, 0.8))}, {}),
)


@overload
def asinh(x: Data) -> Array: ...
@overload
def asinh(x: Wrapper) -> Wrapper: ...
def asinh(x: Operand) -> Any:
    """Take the inverse hyperbolic sine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.asinh([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_asinh.plans.get(_key) or _rt.plan(_op_asinh, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_asinh, (x,), ())
    return _run(x)


def _infer_asinh(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_asinh, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_asinh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        out_grad,
        _ops.hypot(x, 1) if x.dtype.kind == 'f' else _ops.cosh(_rt.if_complex(_ops.conj, out)),
    )
    return (x_grad,)


_shapes_asinh = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_asinh = _rt.Op(
    "asinh",
    asinh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_asinh,
    shapes=_shapes_asinh,
    backward=_rt.Backward(_backward_asinh, saves={"x": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:asinh", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(-0.8, 0.8))}, {}),
)


@overload
def acosh(x: Data) -> Array: ...
@overload
def acosh(x: Wrapper) -> Wrapper: ...
def acosh(x: Operand) -> Any:
    """Take the inverse hyperbolic cosine.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.acosh([1.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_acosh.plans.get(_key) or _rt.plan(_op_acosh, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_acosh, (x,), ())
    return _run(x)


def _infer_acosh(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_acosh, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_acosh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        out_grad,
        _ops.multiply(
            _ops.sqrt(_ops.subtract(_rt.if_complex(_ops.conj, x), 1)),
            _ops.sqrt(_ops.add(_rt.if_complex(_ops.conj, x), 1)),
        ),
    )
    return (x_grad,)


_shapes_acosh = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_acosh = _rt.Op(
    "acosh",
    acosh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_acosh,
    shapes=_shapes_acosh,
    backward=_rt.Backward(_backward_acosh, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:acosh", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(2.0, 3.0))}, {}),
)


@overload
def atanh(x: Data) -> Array: ...
@overload
def atanh(x: Wrapper) -> Wrapper: ...
def atanh(x: Operand) -> Any:
    """Take the inverse hyperbolic tangent.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.atanh([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_atanh.plans.get(_key) or _rt.plan(_op_atanh, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_atanh, (x,), ())
    return _run(x)


def _infer_atanh(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_atanh, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_atanh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(
        _ops.divide(out_grad, _ops.subtract(1, _rt.if_complex(_ops.conj, x))),
        _ops.add(1, _rt.if_complex(_ops.conj, x)),
    )
    return (x_grad,)


_shapes_atanh = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_atanh = _rt.Op(
    "atanh",
    atanh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_atanh,
    shapes=_shapes_atanh,
    backward=_rt.Backward(_backward_atanh, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:atanh", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(-0.8, 0.8))}, {}),
)


@overload
def sigmoid(x: Data) -> Array: ...
@overload
def sigmoid(x: Wrapper) -> Wrapper: ...
def sigmoid(x: Operand) -> Any:
    """Take `1 / (1 + exp(-x))` without overflow.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.sigmoid([-1000.0, 0.0])
    array([0. , 0.5])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_sigmoid.plans.get(_key) or _rt.plan(_op_sigmoid, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_sigmoid, (x,), ())
    return _run(x)


def _infer_sigmoid(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_sigmoid, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_sigmoid(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(_ops.multiply(out_grad, out), _ops.sigmoid(_ops.negative(x)))
    return (x_grad,)


_shapes_sigmoid = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_sigmoid = _rt.Op(
    "sigmoid",
    sigmoid,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_sigmoid,
    shapes=_shapes_sigmoid,
    backward=_rt.Backward(_backward_sigmoid, saves={"x": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:sigmoid", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({}, {}, reference=_rt.Reference("scipy.special:expit", _PLACE)),
)


@overload
def relu(x: Data) -> Array: ...
@overload
def relu(x: Wrapper) -> Wrapper: ...
def relu(x: Operand) -> Any:
    """Take `maximum(x, 0)`. The gradient at zero is 0.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64

    >>> phi.relu([-1.0, 2.0])
    array([0., 2.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_relu.plans.get(_key) or _rt.plan(_op_relu, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_relu, (x,), ())
    return _run(x)


def _infer_relu(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_relu, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_relu(x: Any) -> Any:
    return _ops.maximum(x, 0)


def _backward_relu(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.where(_ops.less_equal(x, 0), 0, out_grad)
    return (x_grad,)


_shapes_relu = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_relu = _rt.Op(
    "relu",
    relu,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating")),
    infer=_infer_relu,
    shapes=_shapes_relu,
    backward=_rt.Backward(_backward_relu, saves={"x": (0,)}),
    composite=_compose_relu,
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


@overload
def softplus(x: Data) -> Array: ...
@overload
def softplus(x: Wrapper) -> Wrapper: ...
def softplus(x: Operand) -> Any:
    """Take `log(1 + exp(x))` without overflow.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.softplus([-1000.0, 1000.0])
    array([   0., 1000.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_softplus.plans.get(_key) or _rt.plan(_op_softplus, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_softplus, (x,), ())
    return _run(x)


def _infer_softplus(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_softplus, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_softplus(x: Any) -> Any:
    return _ops.logaddexp(x, 0)


def _backward_softplus(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.sigmoid(x))
    return (x_grad,)


_shapes_softplus = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_softplus = _rt.Op(
    "softplus",
    softplus,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_softplus,
    shapes=_shapes_softplus,
    backward=_rt.Backward(_backward_softplus, saves={"x": (0,)}),
    composite=_compose_softplus,
    smallest_float=True,
)


@overload
def gelu(x: Data, approximate: bool = False) -> Array: ...
@overload
def gelu(x: Wrapper, approximate: bool = False) -> Wrapper: ...
def gelu(x: Operand, approximate: bool = False) -> Any:
    """Multiply `x` by the probability that a standard normal number is below it.

    With `approximate`, that is taken as $(1 + \\tanh(\\sqrt{2 / \\pi} (x + 0.044715 x^3))) / 2$.

    Args:
        x: The operand, or the first of several.
        approximate: Whether to use the formula with tanh.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.gelu([-1.0, 0.0, 1.0]).round(4)
    array([-0.1587,  0.    ,  0.8413])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(approximate))
        _run = _op_gelu.plans.get(_key) or _rt.plan(_op_gelu, _key, (x,), (approximate,))
    except _rt.Traced:
        _run = _rt.bridged(_op_gelu, (x,), (approximate,))
    return _run(x)


def _infer_gelu(x: Meta, approximate: bool) -> Meta:
    _dims = _infermeta.match(_shapes_gelu, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_gelu(x: Any, approximate: bool) -> Any:
    return _rt.run_rule(_op_gelu, _rule_gelu, x, approximate=approximate)


_shapes_gelu = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_rule_gelu = _rt.Reference("phi.composites.activations:gelu", _PLACE)
_op_gelu = _rt.Op(
    "gelu",
    gelu,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("approximate", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_gelu,
    shapes=_shapes_gelu,
    composite=_compose_gelu,
    smallest_float=True,
)


@overload
def erf(x: Data) -> Array: ...
@overload
def erf(x: Wrapper) -> Wrapper: ...
def erf(x: Operand) -> Any:
    """Take the error function.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.erf([0.0])
    array([0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_erf.plans.get(_key) or _rt.plan(_op_erf, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_erf, (x,), ())
    return _run(x)


def _infer_erf(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_erf, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_erf(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    bell: Any = _ops.multiply(
        _ops.exp(_ops.negative(_ops.square(_ops.clip(x, -30, 30)))),
        2 / _ops.sqrt(3.141592653589793).item(),
    )
    x_grad: Any = _ops.multiply(out_grad, bell)
    return (x_grad,)


_shapes_erf = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_erf = _rt.Op(
    "erf",
    erf,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_erf,
    shapes=_shapes_erf,
    backward=_rt.Backward(_backward_erf, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:erf", _PLACE),
)


@overload
def erfc(x: Data) -> Array: ...
@overload
def erfc(x: Wrapper) -> Wrapper: ...
def erfc(x: Operand) -> Any:
    """Take `1 - erf(x)`, accurately for large `x`.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.erfc([0.0])
    array([1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_erfc.plans.get(_key) or _rt.plan(_op_erfc, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_erfc, (x,), ())
    return _run(x)


def _infer_erfc(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_erfc, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_erfc(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    bell: Any = _ops.multiply(
        _ops.exp(_ops.negative(_ops.square(_ops.clip(x, -30, 30)))),
        2 / _ops.sqrt(3.141592653589793).item(),
    )
    x_grad: Any = _ops.multiply(_ops.negative(out_grad), bell)
    return (x_grad,)


_shapes_erfc = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_erfc = _rt.Op(
    "erfc",
    erfc,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_erfc,
    shapes=_shapes_erfc,
    backward=_rt.Backward(_backward_erfc, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:erfc", _PLACE),
)


@overload
def lgamma(x: Data) -> Array: ...
@overload
def lgamma(x: Wrapper) -> Wrapper: ...
def lgamma(x: Operand) -> Any:
    """Take the logarithm of the size of the gamma function.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.lgamma([1.0, 2.0])
    array([0., 0.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_lgamma.plans.get(_key) or _rt.plan(_op_lgamma, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_lgamma, (x,), ())
    return _run(x)


def _infer_lgamma(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_lgamma, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_lgamma(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.digamma(x))
    return (x_grad,)


_shapes_lgamma = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_lgamma = _rt.Op(
    "lgamma",
    lgamma,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_lgamma,
    shapes=_shapes_lgamma,
    backward=_rt.Backward(_backward_lgamma, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:lgamma", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def digamma(x: Data) -> Array: ...
@overload
def digamma(x: Wrapper) -> Wrapper: ...
def digamma(x: Operand) -> Any:
    """Take the derivative of `lgamma`.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.digamma([1.0]).round(4)
    array([-0.5772])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_digamma.plans.get(_key) or _rt.plan(_op_digamma, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_digamma, (x,), ())
    return _run(x)


def _infer_digamma(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_digamma, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_digamma(x: Any) -> Any:
    return _ops.polygamma(x, 0)


_shapes_digamma = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_digamma = _rt.Op(
    "digamma",
    digamma,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_digamma,
    shapes=_shapes_digamma,
    composite=_compose_digamma,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def polygamma(x: Data, n: int) -> Array: ...
@overload
def polygamma(x: Wrapper, n: int) -> Wrapper: ...
def polygamma(x: Operand, n: int) -> Any:
    """Take the derivative of order `n` of `digamma`.

    Args:
        x: The operand, or the first of several.
        n: The order of the derivative.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.polygamma([1.0], 1).round(4)
    array([1.6449])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(n))
        _run = _op_polygamma.plans.get(_key) or _rt.plan(_op_polygamma, _key, (x,), (n,))
    except _rt.Traced:
        _run = _rt.bridged(_op_polygamma, (x,), (n,))
    return _run(x)


def _infer_polygamma(x: Meta, n: int) -> Meta:
    _dims = _infermeta.match(_shapes_polygamma, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_polygamma(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    n: int,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.polygamma(x, n + 1))
    return (x_grad,)


_shapes_polygamma = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_polygamma = _rt.Op(
    "polygamma",
    polygamma,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("n", "int"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_polygamma,
    shapes=_shapes_polygamma,
    backward=_rt.Backward(_backward_polygamma, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:polygamma", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(1.0, 3.0))}, {"n": (0, 1, 2)}),
)


@overload
def abs(x: Data) -> Array: ...
@overload
def abs(x: Wrapper) -> Wrapper: ...
def abs(x: Operand) -> Any:
    """Take the absolute value, which is real for complex input.

    At 0 the gradient is 0. Higher derivatives there are NaN, unless the loss is linear in the
    result.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.abs([3 + 4j, -2])
    array([5., 2.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_abs.plans.get(_key) or _rt.plan(_op_abs, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_abs, (x,), ())
    return _run(x)


def _infer_abs(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_abs, x)
    return Meta(_dims.shape_of("out"), _rt.dtypes.real_of(x.dtype))


def _backward_abs(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.at_kink(_ops.multiply(out_grad, _ops.sign(x)), out_grad, x, _ops.equal(x, 0))
    return (x_grad,)


_shapes_abs = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_abs = _rt.Op(
    "abs",
    abs,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_abs,
    shapes=_shapes_abs,
    backward=_rt.Backward(_backward_abs, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:abs_", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


def abs_unmarked(x: Any) -> Any:
    """Take `abs` with no kink marked, for a norm, which knows where its own kinks are.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_abs_unmarked.plans.get(_key) or _rt.plan(_op_abs_unmarked, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_abs_unmarked, (x,), ())
    return _run(x)


def _infer_abs_unmarked(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_abs_unmarked, x)
    return Meta(_dims.shape_of("out"), _rt.dtypes.real_of(x.dtype))


def _backward_abs_unmarked(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(out_grad, _ops.sign(x))
    return (x_grad,)


_shapes_abs_unmarked = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_abs_unmarked = _rt.Op(
    "abs_unmarked",
    abs_unmarked,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_abs_unmarked,
    shapes=_shapes_abs_unmarked,
    backward=_rt.Backward(_backward_abs_unmarked, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:abs_", _PLACE),
    is_public=False,
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


def mark_kink(x: Any, mask: Any) -> Any:
    """Return `x`, of which what follows has a kink where `mask` is true.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[mask.__class__](mask))
        _run = _op_mark_kink.plans.get(_key) or _rt.plan(_op_mark_kink, _key, (x, mask), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_mark_kink, (x, mask), ())
    return _run(x, mask)


def _infer_mark_kink(x: Meta, mask: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_mark_kink, x, mask)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_mark_kink(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    mask: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.kink_gradient(out_grad, x, mask)
    return (x_grad, None)


_shapes_mark_kink = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("mask", ...)),
    (_rt.Pattern("out", ...),),
)
_op_mark_kink = _rt.Op(
    "mark_kink",
    mark_kink,
    inputs=(_rt.Input("x"), _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",)))),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_mark_kink,
    shapes=_shapes_mark_kink,
    backward=_rt.Backward(_backward_mark_kink, saves={"x": (0, 1)}),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:expand", _PLACE),
    is_public=False,
    testing=_rt.Testing({"mask": _rt.Sample("between", bounds=(0.0, 0.0))}, {}),
)


def at_kink(v: Any, out_grad: Any, x: Any, mask: Any) -> Any:
    """Return `v`, which `out_grad` gives `x`, as a `kink_gradient` unless `out_grad` is constant.

    Shapes: (...), (...), (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[v.__class__](v),
            _keys[out_grad.__class__](out_grad),
            _keys[x.__class__](x),
            _keys[mask.__class__](mask),
        )
        _run = _op_at_kink.plans.get(_key) or _rt.plan(
            _op_at_kink,
            _key,
            (v, out_grad, x, mask),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_at_kink, (v, out_grad, x, mask), ())
    return _run(v, out_grad, x, mask)


def _infer_at_kink(v: Meta, out_grad: Meta, x: Meta, mask: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_at_kink, v, out_grad, x, mask)
    return Meta(_dims.shape_of("out"), v.dtype)


def _compose_at_kink(v: Any, out_grad: Any, x: Any, mask: Any) -> Any:
    return _rt.run_rule(_op_at_kink, _rule_at_kink, v, out_grad, x, mask)


_shapes_at_kink = _rt.ShapeSignature(
    (
        _rt.Pattern("v", ...),
        _rt.Pattern("out_grad", ...),
        _rt.Pattern("x", ...),
        _rt.Pattern("mask", ...),
    ),
    (_rt.Pattern("out", ...),),
)
_rule_at_kink = _rt.Reference("phi.rules.kinks:at_kink", _PLACE)
_op_at_kink = _rt.Op(
    "at_kink",
    at_kink,
    inputs=(
        _rt.Input("v"),
        _rt.Input("out_grad"),
        _rt.Input("x"),
        _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",))),
    ),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_at_kink,
    shapes=_shapes_at_kink,
    composite=_compose_at_kink,
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:expand", _PLACE),
    is_public=False,
    testing=_rt.Testing({"mask": _rt.Sample("between", bounds=(0.0, 0.0))}, {}),
)


def kink_gradient(v: Any, x: Any, mask: Any, is_tangent: bool = False) -> Any:
    """Return `v`, a gradient or a tangent of `x`, whose own derivative is unknown at `mask`.

    Shapes: (...), (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[v.__class__](v),
            _keys[x.__class__](x),
            _keys[mask.__class__](mask),
            _freeze(is_tangent),
        )
        _run = _op_kink_gradient.plans.get(_key) or _rt.plan(
            _op_kink_gradient,
            _key,
            (v, x, mask),
            (is_tangent,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_kink_gradient, (v, x, mask), (is_tangent,))
    return _run(v, x, mask)


def _infer_kink_gradient(v: Meta, x: Meta, mask: Meta, is_tangent: bool) -> Meta:
    _dims = _infermeta.match(_shapes_kink_gradient, v, x, mask)
    return Meta(_dims.shape_of("out"), v.dtype)


def _backward_kink_gradient(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    v: Any,
    x: Any,
    mask: Any,
    out: Any,
    out_grad: Any,
    is_tangent: bool,
) -> tuple[Any, ...]:
    v_grad: Any = None
    x_grad: Any = None
    if _needs[0]:
        v_grad = _ops.kink_gradient(out_grad, x, mask, not is_tangent)
    if _needs[1]:
        x_grad = _ops.kink_nan(
            v,
            _ops.add(x, out_grad),
            mask,
        ) if is_tangent else _ops.kink_nan(out_grad, x, mask)
    return (v_grad, x_grad, None)


_shapes_kink_gradient = _rt.ShapeSignature(
    (_rt.Pattern("v", ...), _rt.Pattern("x", ...), _rt.Pattern("mask", ...)),
    (_rt.Pattern("out", ...),),
)
_op_kink_gradient = _rt.Op(
    "kink_gradient",
    kink_gradient,
    inputs=(
        _rt.Input("v"),
        _rt.Input("x"),
        _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("is_tangent", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_kink_gradient,
    shapes=_shapes_kink_gradient,
    backward=_rt.Backward(_backward_kink_gradient, saves={"v": (1, 2), "x": (0, 1, 2)}),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:expand", _PLACE),
    is_public=False,
    testing=_rt.Testing({"mask": _rt.Sample("between", bounds=(0.0, 0.0))}, {}),
)


def kink_nan(v: Any, x: Any, mask: Any) -> Any:
    """Give NaN where the tangent `v` moves an element of `mask`, else 0. So do its derivatives.

    Shapes: (...), (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[v.__class__](v), _keys[x.__class__](x), _keys[mask.__class__](mask))
        _run = _op_kink_nan.plans.get(_key) or _rt.plan(_op_kink_nan, _key, (v, x, mask), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_kink_nan, (v, x, mask), ())
    return _run(v, x, mask)


def _infer_kink_nan(v: Meta, x: Meta, mask: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_kink_nan, v, x, mask)
    return Meta(_dims.shape_of("out"), v.dtype)


def _backward_kink_nan(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    v: Any,
    x: Any,
    mask: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    v_grad: Any = None
    x_grad: Any = None
    if _needs[0]:
        v_grad = _ops.kink_nan(out_grad, x, mask)
    if _needs[1]:
        x_grad = _ops.kink_nan(out_grad, x, _ops.bitwise_and(mask, _ops.not_equal(v, 0)))
    return (v_grad, x_grad, None)


_shapes_kink_nan = _rt.ShapeSignature(
    (_rt.Pattern("v", ...), _rt.Pattern("x", ...), _rt.Pattern("mask", ...)),
    (_rt.Pattern("out", ...),),
)
_op_kink_nan = _rt.Op(
    "kink_nan",
    kink_nan,
    inputs=(
        _rt.Input("v"),
        _rt.Input("x"),
        _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",))),
    ),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_kink_nan,
    shapes=_shapes_kink_nan,
    backward=_rt.Backward(_backward_kink_nan, saves={"v": (1, 2), "x": (0, 1, 2)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:kink_nan", _PLACE),
    is_public=False,
    testing=_rt.Testing({"mask": _rt.Sample("between", bounds=(0.0, 0.0))}, {}),
)


@overload
def real(x: Data) -> Array: ...
@overload
def real(x: Wrapper) -> Wrapper: ...
def real(x: Operand) -> Any:
    """Take the real part. A real array is its own.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.real([1 + 2j])
    array([1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_real.plans.get(_key) or _rt.plan(_op_real, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_real, (x,), ())
    return _run(x)


def _infer_real(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_real, x)
    return Meta(_dims.shape_of("out"), _rt.dtypes.real_of(x.dtype))


def _backward_real(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = out_grad
    return (x_grad,)


_shapes_real = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_real = _rt.Op(
    "real",
    real,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_real,
    shapes=_shapes_real,
    backward=_rt.Backward(_backward_real, saves={"x": ()}),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:real", _PLACE),
)


@overload
def imag(x: Data) -> Array: ...
@overload
def imag(x: Wrapper) -> Wrapper: ...
def imag(x: Operand) -> Any:
    """Take the imaginary part, which is zero for a real array.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.imag([1 + 2j])
    array([2.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_imag.plans.get(_key) or _rt.plan(_op_imag, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_imag, (x,), ())
    return _run(x)


def _infer_imag(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_imag, x)
    return Meta(_dims.shape_of("out"), _rt.dtypes.real_of(x.dtype))


def _backward_imag(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.complex(0, out_grad)
    return (x_grad,)


_shapes_imag = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_imag = _rt.Op(
    "imag",
    imag,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_imag,
    shapes=_shapes_imag,
    backward=_rt.Backward(_backward_imag, saves={"x": ()}),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:imag", _PLACE),
)


@overload
def conj(x: Data) -> Array: ...
@overload
def conj(x: Wrapper) -> Wrapper: ...
def conj(x: Operand) -> Any:
    """Take the complex conjugate.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.conj([1 + 2j])
    array([1.-2.j])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_conj.plans.get(_key) or _rt.plan(_op_conj, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_conj, (x,), ())
    return _run(x)


def _infer_conj(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_conj, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_conj(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _rt.if_complex(_ops.conj, out_grad)
    return (x_grad,)


_shapes_conj = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_conj = _rt.Op(
    "conj",
    conj,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_conj,
    shapes=_shapes_conj,
    backward=_rt.Backward(_backward_conj, saves={"x": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:conj", _PLACE),
)


@overload
def angle(x: Data) -> Array: ...
@overload
def angle(x: Wrapper) -> Wrapper: ...
def angle(x: Operand) -> Any:
    """Take the angle of a complex number. The gradient at 0 is 0.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.angle([1j, 1]) / np.pi
    array([0.5, 0. ])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_angle.plans.get(_key) or _rt.plan(_op_angle, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_angle, (x,), ())
    return _run(x)


def _infer_angle(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_angle, x)
    return Meta(_dims.shape_of("out"), _rt.dtypes.real_of(x.dtype))


def _backward_angle(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    is_zero: Any = _ops.equal(x, 0)
    x_grad: Any = _ops.at_kink(
        _ops.divide(
            _ops.multiply(_ops.multiply(out_grad, 1j), _ops.sign(x)),
            _ops.where(is_zero, 1, _ops.abs(x)),
        ),
        out_grad,
        x,
        is_zero,
    )
    return (x_grad,)


_shapes_angle = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_angle = _rt.Op(
    "angle",
    angle,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_angle,
    shapes=_shapes_angle,
    backward=_rt.Backward(_backward_angle, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.functions:angle", _PLACE),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def sign(x: Data) -> Array: ...
@overload
def sign(x: Wrapper) -> Wrapper: ...
def sign(x: Operand) -> Any:
    """Take `x / abs(x)`, which for a real number is -1 or 1, and 0 at 0.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.sign([-2.0, 0.0, 3.0])
    array([-1.,  0.,  1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_sign.plans.get(_key) or _rt.plan(_op_sign, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_sign, (x,), ())
    return _run(x)


def _infer_sign(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_sign, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_sign(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    across: Any = _ops.subtract(
        out_grad,
        _ops.multiply(out, _ops.real(_ops.multiply(_rt.if_complex(_ops.conj, out), out_grad))),
    ) if x.dtype.kind == 'c' else None
    scale: Any = _ops.divide(
        _ops.not_equal(x, 0),
        _ops.where(_ops.equal(x, 0), 1, _ops.abs(x)),
    ) if across is not None else None
    x_grad: Any = _ops.multiply(across, scale) if across is not None else None
    return (x_grad,)


_shapes_sign = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_sign = _rt.Op(
    "sign",
    sign,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_sign,
    shapes=_shapes_sign,
    backward=_rt.Backward(_backward_sign, saves={"x": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:sign", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


@overload
def floor(x: Data) -> Array: ...
@overload
def floor(x: Wrapper) -> Wrapper: ...
def floor(x: Operand) -> Any:
    """Round down.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.floor([-1.5, 1.5])
    array([-2.,  1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_floor.plans.get(_key) or _rt.plan(_op_floor, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_floor, (x,), ())
    return _run(x)


def _infer_floor(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_floor, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_floor = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_floor = _rt.Op(
    "floor",
    floor,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_floor,
    shapes=_shapes_floor,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:floor", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(0.6, 0.9))}, {}),
)


@overload
def ceil(x: Data) -> Array: ...
@overload
def ceil(x: Wrapper) -> Wrapper: ...
def ceil(x: Operand) -> Any:
    """Round up.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.ceil([-1.5, 1.5])
    array([-1.,  2.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_ceil.plans.get(_key) or _rt.plan(_op_ceil, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_ceil, (x,), ())
    return _run(x)


def _infer_ceil(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_ceil, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_ceil = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_ceil = _rt.Op(
    "ceil",
    ceil,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_ceil,
    shapes=_shapes_ceil,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:ceil", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(0.6, 0.9))}, {}),
)


@overload
def trunc(x: Data) -> Array: ...
@overload
def trunc(x: Wrapper) -> Wrapper: ...
def trunc(x: Operand) -> Any:
    """Round towards zero.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.trunc([-1.5, 1.5])
    array([-1.,  1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_trunc.plans.get(_key) or _rt.plan(_op_trunc, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_trunc, (x,), ())
    return _run(x)


def _infer_trunc(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_trunc, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_trunc = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_trunc = _rt.Op(
    "trunc",
    trunc,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_trunc,
    shapes=_shapes_trunc,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:trunc", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(0.6, 0.9))}, {}),
)


@overload
def round(x: Data, decimals: int = 0) -> Array: ...
@overload
def round(x: Wrapper, decimals: int = 0) -> Wrapper: ...
def round(x: Operand, decimals: int = 0) -> Any:
    """Round to some decimals. A half goes to the even neighbour.

    Args:
        x: The operand, or the first of several.
        decimals: The digits to keep after the point. It may be negative.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.round([0.5, 1.5, 2.567], 0)
    array([0., 2., 3.])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(decimals))
        _run = _op_round.plans.get(_key) or _rt.plan(_op_round, _key, (x,), (decimals,))
    except _rt.Traced:
        _run = _rt.bridged(_op_round, (x,), (decimals,))
    return _run(x)


def _infer_round(x: Meta, decimals: int) -> Meta:
    _dims = _infermeta.match(_shapes_round, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_round = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_round = _rt.Op(
    "round",
    round,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("decimals", "int", default=0),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_round,
    shapes=_shapes_round,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:round_", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("between", bounds=(0.66, 0.74))}, {"decimals": (0, 1)}),
)


@overload
def floor_divide(x: Data, y: Data) -> Array: ...
@overload
def floor_divide(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def floor_divide(x: Data, y: Wrapper) -> Wrapper: ...
def floor_divide(x: Operand, y: Operand) -> Any:
    """Divide and round down, as `x // y` does.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64

    >>> phi.floor_divide([7, -7], 2)
    array([ 3, -4])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_floor_divide.plans.get(_key) or _rt.plan(_op_floor_divide, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_floor_divide, (x, y), ())
    return _run(x, y)


def _infer_floor_divide(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_floor_divide, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_floor_divide = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_floor_divide = _rt.Op(
    "floor_divide",
    floor_divide,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating")),
    infer=_infer_floor_divide,
    shapes=_shapes_floor_divide,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:floor_divide", _PLACE),
    testing=_rt.Testing(
        {
            "x": _rt.Sample("between", bounds=(4.2, 5.5)),
            "y": _rt.Sample("between", bounds=(2.0, 2.05)),
        },
        {},
    ),
)


@overload
def remainder(x: Data, y: Data) -> Array: ...
@overload
def remainder(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def remainder(x: Data, y: Wrapper) -> Wrapper: ...
def remainder(x: Operand, y: Operand) -> Any:
    """Take what `floor_divide` leaves, as `x % y` does. It has the sign of `y`.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: integer, float16, bfloat16, float32, float64

    >>> phi.remainder([7, -7], 4)
    array([3, 1])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_remainder.plans.get(_key) or _rt.plan(_op_remainder, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_remainder, (x, y), ())
    return _run(x, y)


def _infer_remainder(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_remainder, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_remainder(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0]:
        x_grad = out_grad
    if _needs[1]:
        y_grad = _ops.multiply(_ops.negative(out_grad), _ops.floor_divide(x, y))
    return (x_grad, y_grad)


_shapes_remainder = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_remainder = _rt.Op(
    "remainder",
    remainder,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating")),
    infer=_infer_remainder,
    shapes=_shapes_remainder,
    backward=_rt.Backward(_backward_remainder, saves={"x": (), "y": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:remainder", _PLACE),
    testing=_rt.Testing(
        {
            "x": _rt.Sample("between", bounds=(4.2, 5.5)),
            "y": _rt.Sample("between", bounds=(2.0, 2.05)),
        },
        {},
    ),
)


@overload
def maximum(x: Data, y: Data) -> Array: ...
@overload
def maximum(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def maximum(x: Data, y: Wrapper) -> Wrapper: ...
def maximum(x: Operand, y: Operand) -> Any:
    """Take the larger of two, or NaN if either is. A tie shares the gradient.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.maximum([1, 3], 2)
    array([2, 3])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_maximum.plans.get(_key) or _rt.plan(_op_maximum, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_maximum, (x, y), ())
    return _run(x, y)


def _infer_maximum(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_maximum, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_maximum(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    shared: Any = None
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0] or _needs[1]:
        shared = _ops.where(_ops.equal(x, y), _ops.multiply(out_grad, 0.5), out_grad)
    if _needs[0]:
        x_grad = _ops.where(_ops.less_than(x, y), 0, shared)
    if _needs[1]:
        y_grad = _ops.where(_ops.less_than(y, x), 0, shared)
    return (x_grad, y_grad)


_shapes_maximum = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_maximum = _rt.Op(
    "maximum",
    maximum,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_maximum,
    shapes=_shapes_maximum,
    backward=_rt.Backward(_backward_maximum, saves={"x": (0, 1), "y": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:maximum", _PLACE),
)


@overload
def minimum(x: Data, y: Data) -> Array: ...
@overload
def minimum(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def minimum(x: Data, y: Wrapper) -> Wrapper: ...
def minimum(x: Operand, y: Operand) -> Any:
    """Take the smaller of two, or NaN if either is. A tie shares the gradient.

    Args:
        x: The operand, or the first of several.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.minimum([1, 3], 2)
    array([1, 2])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_minimum.plans.get(_key) or _rt.plan(_op_minimum, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_minimum, (x, y), ())
    return _run(x, y)


def _infer_minimum(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_minimum, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_minimum(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    shared: Any = None
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0] or _needs[1]:
        shared = _ops.where(_ops.equal(x, y), _ops.multiply(out_grad, 0.5), out_grad)
    if _needs[0]:
        x_grad = _ops.where(_ops.greater_than(x, y), 0, shared)
    if _needs[1]:
        y_grad = _ops.where(_ops.greater_than(y, x), 0, shared)
    return (x_grad, y_grad)


_shapes_minimum = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_minimum = _rt.Op(
    "minimum",
    minimum,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_minimum,
    shapes=_shapes_minimum,
    backward=_rt.Backward(_backward_minimum, saves={"x": (0, 1), "y": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:minimum", _PLACE),
)


@overload
def clip(x: Data, min: Data | None = None, max: Data | None = None) -> Array: ...
@overload
def clip(x: Wrapper, min: Operand | None = None, max: Operand | None = None) -> Wrapper: ...
@overload
def clip(x: Operand, min: Operand | None = None, max: Operand | None = None) -> Any: ...
def clip(x: Operand, min: Operand | None = None, max: Operand | None = None) -> Any:
    """Limit `x` to lie between `min` and `max`, either of which may be None. A tie shares the
    gradient.

    Args:
        x: The operand, or the first of several.
        min: The lower bound.
        max: The upper bound.

    Returns:
        out: The result for each element.

    Shapes: (...), (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.clip([1, 5, 9], 2, 6)
    array([2, 5, 6])
    """
    x, min, max = _adapt_clip(x, min, max)
    try:
        _key = (_keys[x.__class__](x), _keys[min.__class__](min), _keys[max.__class__](max))
        _run = _op_clip.plans.get(_key) or _rt.plan(_op_clip, _key, (x, min, max), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_clip, (x, min, max), ())
    return _run(x, min, max)


def _infer_clip(x: Meta, min: Meta | None, max: Meta | None) -> Meta:
    _dims = _infermeta.match(_shapes_clip, x, min, max)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_clip(x: Any, min: Any, max: Any) -> Any:
    return _rt.run_rule(_op_clip, _rule_clip, x, min, max)


_shapes_clip = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("min", ...), _rt.Pattern("max", ...)),
    (_rt.Pattern("out", ...),),
)
_rule_clip = _rt.Reference("phi.composites.arrays:clip", _PLACE)
_adapt_clip = _rt.Reference("phi.composites.arguments:clip", _PLACE).function
_op_clip = _rt.Op(
    "clip",
    clip,
    inputs=(_rt.Input("x"), _rt.Input("min", optional=True), _rt.Input("max", optional=True)),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_clip,
    shapes=_shapes_clip,
    composite=_compose_clip,
)


@overload
def complex(real: Data, imag: Data) -> Array: ...
@overload
def complex(real: Wrapper, imag: Operand) -> Wrapper: ...
@overload
def complex(real: Data, imag: Wrapper) -> Wrapper: ...
def complex(real: Operand, imag: Operand) -> Any:
    """Make complex numbers from their real and imaginary parts.

    Args:
        real: The real parts.
        imag: The imaginary parts.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.complex([1.0, 2.0], 3.0)
    array([1.+3.j, 2.+3.j])
    """
    try:
        _key = (_keys[real.__class__](real), _keys[imag.__class__](imag))
        _run = _op_complex.plans.get(_key) or _rt.plan(_op_complex, _key, (real, imag), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_complex, (real, imag), ())
    return _run(real, imag)


def _infer_complex(real: Meta, imag: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_complex, real, imag)
    return Meta(_dims.shape_of("out"), _rt.dtypes.complex_of(real.dtype))


def _backward_complex(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    real: Any,
    imag: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    real_grad: Any = None
    imag_grad: Any = None
    if _needs[0]:
        real_grad = _ops.real(out_grad)
    if _needs[1]:
        imag_grad = _ops.imag(out_grad)
    return (real_grad, imag_grad)


_shapes_complex = _rt.ShapeSignature(
    (_rt.Pattern("real", ...), _rt.Pattern("imag", ...)),
    (_rt.Pattern("out", ...),),
)
_op_complex = _rt.Op(
    "complex",
    complex,
    inputs=(_rt.Input("real"), _rt.Input("imag")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_complex,
    shapes=_shapes_complex,
    backward=_rt.Backward(_backward_complex, saves={"real": (), "imag": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:complex_", _PLACE),
)


@overload
def cast(x: Data, dtype: DTypeLike) -> Array: ...
@overload
def cast(x: Wrapper, dtype: DTypeLike) -> Wrapper: ...
def cast(x: Operand, dtype: DTypeLike) -> Any:
    """Convert to another dtype. A complex number that becomes real keeps its real part.

    Args:
        x: The operand, or the first of several.
        dtype: The dtype of the result.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.cast([1.5, 2.5], "float32")
    array([1.5, 2.5], dtype=float32)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(dtype))
        _run = _op_cast.plans.get(_key) or _rt.plan(_op_cast, _key, (x,), (dtype,))
    except _rt.Traced:
        _run = _rt.bridged(_op_cast, (x,), (dtype,))
    return _run(x)


def _infer_cast(x: Meta, dtype: DType) -> Meta:
    _dims = _infermeta.match(_shapes_cast, x)
    return Meta(_dims.shape_of("out"), dtype)


def _backward_cast(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    dtype: DType,
) -> tuple[Any, ...]:
    x_grad: Any = out_grad
    return (x_grad,)


_shapes_cast = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_cast = _rt.Op(
    "cast",
    cast,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("dtype", "dtype"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_cast,
    shapes=_shapes_cast,
    backward=_rt.Backward(_backward_cast, saves={"x": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:cast", _PLACE),
    testing=_rt.Testing({}, {"dtype": ("float32", "complex128", "int32")}),
)


def cast_number(x: Any, dtype: DTypeLike) -> Any:
    """Convert a traced Python number. As in NumPy, an int must fit an integer dtype.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(dtype))
        _run = _op_cast_number.plans.get(_key) or _rt.plan(_op_cast_number, _key, (x,), (dtype,))
    except _rt.Traced:
        _run = _rt.bridged(_op_cast_number, (x,), (dtype,))
    return _run(x)


def _infer_cast_number(x: Meta, dtype: DType) -> Meta:
    _dims = _infermeta.match(_shapes_cast_number, x)
    return Meta(_dims.shape_of("out"), dtype)


def _backward_cast_number(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    dtype: DType,
) -> tuple[Any, ...]:
    x_grad: Any = out_grad
    return (x_grad,)


_shapes_cast_number = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_cast_number = _rt.Op(
    "cast_number",
    cast_number,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("dtype", "dtype"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_cast_number,
    shapes=_shapes_cast_number,
    backward=_rt.Backward(_backward_cast_number, saves={"x": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:cast_number", _PLACE),
    is_public=False,
    testing=_rt.Testing({}, {"dtype": ("complex128",)}),
)


@overload
def stop_gradient(x: Data) -> Array: ...
@overload
def stop_gradient(x: Wrapper) -> Wrapper: ...
def stop_gradient(x: Operand) -> Any:
    """Return `x` as a constant, through which no gradient flows.

    Args:
        x: The operand, or the first of several.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.grad(lambda x: x * phi.stop_gradient(x))(3.0)
    array(3.)
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_stop_gradient.plans.get(_key) or _rt.plan(_op_stop_gradient, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_stop_gradient, (x,), ())
    return _run(x)


def _infer_stop_gradient(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_stop_gradient, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_stop_gradient = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_stop_gradient = _rt.Op(
    "stop_gradient",
    stop_gradient,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_stop_gradient,
    shapes=_shapes_stop_gradient,
    backward=_rt.CONSTANT,
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:reshape", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("detached")}, {}),
)


def transfer(x: Any, device: str) -> Any:
    """Bring `x` to a device. Dispatch does the copy, and the tape sends the gradient back.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(device))
        _run = _op_transfer.plans.get(_key) or _rt.plan(_op_transfer, _key, (x,), (device,))
    except _rt.Traced:
        _run = _rt.bridged(_op_transfer, (x,), (device,))
    return _run(x)


def _infer_transfer(x: Meta, device: str) -> Meta:
    _dims = _infermeta.match(_shapes_transfer, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_transfer(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    device: str,
) -> tuple[Any, ...]:
    x_grad: Any = out_grad
    return (x_grad,)


_shapes_transfer = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_transfer = _rt.Op(
    "transfer",
    transfer,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("device", "device"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_transfer,
    shapes=_shapes_transfer,
    backward=_rt.Backward(_backward_transfer, saves={"x": ()}),
    returns_views=True,
    is_public=False,
)


@overload
def where(condition: Data, x: Data, y: Data) -> Array: ...
@overload
def where(condition: Wrapper, x: Operand, y: Operand) -> Wrapper: ...
@overload
def where(condition: Data, x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def where(condition: Data, x: Data, y: Wrapper) -> Wrapper: ...
def where(condition: Operand, x: Operand, y: Operand) -> Any:
    """Take `x` where `condition` is true, and `y` elsewhere.

    Args:
        condition: Where to take `x`.
        x: The values where it is true.
        y: The other values.

    Returns:
        out: The result for each element.

    Shapes: (...), (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.where([True, False], [1, 2], 0)
    array([1, 0])
    """
    try:
        _key = (_keys[condition.__class__](condition), _keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_where.plans.get(_key) or _rt.plan(_op_where, _key, (condition, x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_where, (condition, x, y), ())
    return _run(condition, x, y)


def _infer_where(condition: Meta, x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_where, condition, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_where(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    condition: Any,
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    y_grad: Any = None
    if _needs[1]:
        x_grad = _ops.where(condition, out_grad, 0)
    if _needs[2]:
        y_grad = _ops.where(condition, 0, out_grad)
    return (None, x_grad, y_grad)


_shapes_where = _rt.ShapeSignature(
    (_rt.Pattern("condition", ...), _rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_where = _rt.Op(
    "where",
    where,
    inputs=(
        _rt.Input("condition", promoted=False, dtypes=_rt.dtypes.expand(("bool",))),
        _rt.Input("x"),
        _rt.Input("y"),
    ),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_where,
    shapes=_shapes_where,
    backward=_rt.Backward(_backward_where, saves={"x": (0,), "y": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:where", _PLACE),
)

_rt.install(
    __name__,
    [
        _op_add,
        _op_subtract,
        _op_multiply,
        _op_divide,
        _op_pow,
        _op_negative,
        _op_positive,
        _op_square,
        _op_sqrt,
        _op_exp,
        _op_log,
        _op_reciprocal,
        _op_rsqrt,
        _op_cbrt,
        _op_exp2,
        _op_expm1,
        _op_log2,
        _op_log10,
        _op_log1p,
        _op_logaddexp,
        _op_hypot,
        _op_copysign,
        _op_nextafter,
        _op_sin,
        _op_cos,
        _op_tan,
        _op_asin,
        _op_acos,
        _op_atan,
        _op_atan2,
        _op_sinh,
        _op_cosh,
        _op_tanh,
        _op_asinh,
        _op_acosh,
        _op_atanh,
        _op_sigmoid,
        _op_relu,
        _op_softplus,
        _op_gelu,
        _op_erf,
        _op_erfc,
        _op_lgamma,
        _op_digamma,
        _op_polygamma,
        _op_abs,
        _op_abs_unmarked,
        _op_mark_kink,
        _op_at_kink,
        _op_kink_gradient,
        _op_kink_nan,
        _op_real,
        _op_imag,
        _op_conj,
        _op_angle,
        _op_sign,
        _op_floor,
        _op_ceil,
        _op_trunc,
        _op_round,
        _op_floor_divide,
        _op_remainder,
        _op_maximum,
        _op_minimum,
        _op_clip,
        _op_complex,
        _op_cast,
        _op_cast_number,
        _op_stop_gradient,
        _op_transfer,
        _op_where,
    ],
    [
        _rt.declared_kernel(
            "add",
            "any",
            _rt.Reference("xp:add", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "add",
            "cpu",
            _rt.Reference("phi.backends.cpu.tiny:add_tiny", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_tiny", _PLACE),
        ),
        _rt.declared_kernel(
            "subtract",
            "any",
            _rt.Reference("xp:subtract", _PLACE),
            dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
            priority=0,
        ),
        _rt.declared_kernel(
            "subtract",
            "cpu",
            _rt.Reference("phi.backends.cpu.tiny:subtract_tiny", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_tiny", _PLACE),
        ),
        _rt.declared_kernel(
            "multiply",
            "any",
            _rt.Reference("xp:multiply", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "multiply",
            "cpu",
            _rt.Reference("phi.backends.cpu.tiny:multiply_tiny", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_tiny", _PLACE),
        ),
        _rt.declared_kernel(
            "divide",
            "any",
            _rt.Reference("xp:divide", _PLACE),
            dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
            priority=0,
        ),
        _rt.declared_kernel(
            "divide",
            "cpu",
            _rt.Reference("phi.backends.cpu.tiny:divide_tiny", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_tiny", _PLACE),
        ),
        _rt.declared_kernel(
            "pow",
            "any",
            _rt.Reference("phi.backends.common.elementwise:power", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "negative",
            "any",
            _rt.Reference("xp:negative", _PLACE),
            dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
            priority=0,
        ),
        _rt.declared_kernel("positive", "any", _rt.Reference("xp:positive", _PLACE), priority=0),
        _rt.declared_kernel("square", "any", _rt.Reference("xp:square", _PLACE), priority=0),
        _rt.declared_kernel("sqrt", "any", _rt.Reference("xp:sqrt", _PLACE), priority=0),
        _rt.declared_kernel("exp", "any", _rt.Reference("xp:exp", _PLACE), priority=0),
        _rt.declared_kernel("log", "any", _rt.Reference("xp:log", _PLACE), priority=0),
        _rt.declared_kernel(
            "reciprocal",
            "any",
            _rt.Reference("phi.backends.common.elementwise:reciprocal", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "rsqrt",
            "any",
            _rt.Reference("phi.backends.common.elementwise:rsqrt", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("cbrt", "any", _rt.Reference("xp:cbrt", _PLACE), priority=0),
        _rt.declared_kernel("exp2", "any", _rt.Reference("xp:exp2", _PLACE), priority=0),
        _rt.declared_kernel(
            "expm1",
            "any",
            _rt.Reference("phi.backends.common.elementwise:expm1", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("log2", "any", _rt.Reference("xp:log2", _PLACE), priority=0),
        _rt.declared_kernel("log10", "any", _rt.Reference("xp:log10", _PLACE), priority=0),
        _rt.declared_kernel("log1p", "any", _rt.Reference("xp:log1p", _PLACE), priority=0),
        _rt.declared_kernel("logaddexp", "any", _rt.Reference("xp:logaddexp", _PLACE), priority=0),
        _rt.declared_kernel("hypot", "any", _rt.Reference("xp:hypot", _PLACE), priority=0),
        _rt.declared_kernel("copysign", "any", _rt.Reference("xp:copysign", _PLACE), priority=0),
        _rt.declared_kernel(
            "nextafter",
            "any",
            _rt.Reference("phi.backends.common.elementwise:nextafter", _PLACE),
            dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
            priority=0,
        ),
        _rt.declared_kernel("sin", "any", _rt.Reference("xp:sin", _PLACE), priority=0),
        _rt.declared_kernel("cos", "any", _rt.Reference("xp:cos", _PLACE), priority=0),
        _rt.declared_kernel("tan", "any", _rt.Reference("xp:tan", _PLACE), priority=0),
        _rt.declared_kernel("asin", "any", _rt.Reference("xp:arcsin", _PLACE), priority=0),
        _rt.declared_kernel("acos", "any", _rt.Reference("xp:arccos", _PLACE), priority=0),
        _rt.declared_kernel("atan", "any", _rt.Reference("xp:arctan", _PLACE), priority=0),
        _rt.declared_kernel("atan2", "any", _rt.Reference("xp:arctan2", _PLACE), priority=0),
        _rt.declared_kernel("sinh", "any", _rt.Reference("xp:sinh", _PLACE), priority=0),
        _rt.declared_kernel("cosh", "any", _rt.Reference("xp:cosh", _PLACE), priority=0),
        _rt.declared_kernel("tanh", "any", _rt.Reference("xp:tanh", _PLACE), priority=0),
        _rt.declared_kernel("asinh", "any", _rt.Reference("xp:arcsinh", _PLACE), priority=0),
        _rt.declared_kernel("acosh", "any", _rt.Reference("xp:arccosh", _PLACE), priority=0),
        _rt.declared_kernel("atanh", "any", _rt.Reference("xp:arctanh", _PLACE), priority=0),
        _rt.declared_kernel(
            "sigmoid",
            "any",
            _rt.Reference("phi.backends.common.elementwise:sigmoid", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "erf",
            "cpu",
            _rt.Reference("phi.backends.common.special:erf", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "erf",
            "gpu",
            _rt.Reference("phi.backends.common.special:erf", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "erfc",
            "cpu",
            _rt.Reference("phi.backends.common.special:erfc", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "erfc",
            "gpu",
            _rt.Reference("phi.backends.common.special:erfc", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lgamma",
            "cpu",
            _rt.Reference("phi.backends.common.special:lgamma", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lgamma",
            "gpu",
            _rt.Reference("phi.backends.common.special:lgamma", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "polygamma",
            "cpu",
            _rt.Reference("phi.backends.common.special:polygamma", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "polygamma",
            "gpu",
            _rt.Reference("phi.backends.common.special:polygamma", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("abs", "any", _rt.Reference("xp:absolute", _PLACE), priority=0),
        _rt.declared_kernel(
            "abs_unmarked",
            "any",
            _rt.Reference("xp:absolute", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "mark_kink",
            "any",
            _rt.Reference("phi.backends.common.elementwise:first_input", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "at_kink",
            "any",
            _rt.Reference("phi.backends.common.elementwise:first_input", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "kink_gradient",
            "any",
            _rt.Reference("phi.backends.common.elementwise:first_input", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "kink_nan",
            "any",
            _rt.Reference("phi.backends.common.elementwise:kink_nan", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "real",
            "any",
            _rt.Reference("phi.backends.common.elementwise:real", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "imag",
            "any",
            _rt.Reference("phi.backends.common.elementwise:imag", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "conj",
            "any",
            _rt.Reference("xp:conjugate", _PLACE),
            dtypes=_rt.dtypes.expand(("complex",)),
            priority=0,
        ),
        _rt.declared_kernel(
            "conj",
            "any",
            _rt.Reference("xp:copy", _PLACE),
            dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
            priority=0,
        ),
        _rt.declared_kernel(
            "angle",
            "any",
            _rt.Reference("phi.backends.common.elementwise:angle", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "sign",
            "any",
            _rt.Reference("phi.backends.common.elementwise:sign", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "floor",
            "any",
            _rt.Reference("xp:floor", _PLACE),
            dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
            priority=0,
        ),
        _rt.declared_kernel(
            "floor",
            "any",
            _rt.Reference("xp:copy", _PLACE),
            dtypes=_rt.dtypes.expand(("bool", "integer")),
            priority=0,
        ),
        _rt.declared_kernel(
            "ceil",
            "any",
            _rt.Reference("xp:ceil", _PLACE),
            dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
            priority=0,
        ),
        _rt.declared_kernel(
            "ceil",
            "any",
            _rt.Reference("xp:copy", _PLACE),
            dtypes=_rt.dtypes.expand(("bool", "integer")),
            priority=0,
        ),
        _rt.declared_kernel(
            "trunc",
            "any",
            _rt.Reference("xp:trunc", _PLACE),
            dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
            priority=0,
        ),
        _rt.declared_kernel(
            "trunc",
            "any",
            _rt.Reference("xp:copy", _PLACE),
            dtypes=_rt.dtypes.expand(("bool", "integer")),
            priority=0,
        ),
        _rt.declared_kernel(
            "round",
            "any",
            _rt.Reference("phi.backends.common.elementwise:round_", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "floor_divide",
            "any",
            _rt.Reference("phi.backends.common.elementwise:floor_divide", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "remainder",
            "any",
            _rt.Reference("phi.backends.common.elementwise:remainder", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("maximum", "any", _rt.Reference("xp:maximum", _PLACE), priority=0),
        _rt.declared_kernel("minimum", "any", _rt.Reference("xp:minimum", _PLACE), priority=0),
        _rt.declared_kernel(
            "complex",
            "any",
            _rt.Reference("phi.backends.common.elementwise:complex_from_parts", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cast",
            "any",
            _rt.Reference("phi.backends.common.elementwise:cast", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "cast_number",
            "any",
            _rt.Reference("phi.backends.common.elementwise:cast_number", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "stop_gradient",
            "any",
            _rt.Reference("phi.backends.common.elementwise:first_input", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "transfer",
            "any",
            _rt.Reference("phi.backends.common.elementwise:first_input", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("where", "any", _rt.Reference("xp:where", _PLACE), priority=0),
    ],
)
