# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The elementwise ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, overload

import phi.infermeta as _infermeta
import phi.ops as _ops
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, DType, DTypeLike, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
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

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.add([1, 2], 0.5)
    array([1.5, 2.5])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_add.plans.get(_key) or _rt.plan(_op_add, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_add,
    shapes=_shapes_add,
    backward=_rt.Backward(_backward_add, saves={"x": (), "y": ()}),
)


@overload
def subtract(x: Data, y: Data) -> Array: ...
@overload
def subtract(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def subtract(x: Data, y: Wrapper) -> Wrapper: ...
def subtract(x: Operand, y: Operand) -> Any:
    """Subtract, as `x - y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: integer, float16, float32, float64, complex64, complex128

    >>> phi.subtract([1, 2], 1)
    array([0, 1])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_subtract.plans.get(_key) or _rt.plan(_op_subtract, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("integer", "half", "floating", "complex")),
    infer=_infer_subtract,
    shapes=_shapes_subtract,
    backward=_rt.Backward(_backward_subtract, saves={"x": (), "y": ()}),
)


@overload
def multiply(x: Data, y: Data) -> Array: ...
@overload
def multiply(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def multiply(x: Data, y: Wrapper) -> Wrapper: ...
def multiply(x: Operand, y: Operand) -> Any:
    """Multiply, as `x * y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.multiply([1, 2], 3)
    array([3, 6])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_multiply.plans.get(_key) or _rt.plan(_op_multiply, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_multiply,
    shapes=_shapes_multiply,
    backward=_rt.Backward(_backward_multiply, saves={"x": (1,), "y": (0,)}),
)


@overload
def divide(x: Data, y: Data) -> Array: ...
@overload
def divide(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def divide(x: Data, y: Wrapper) -> Wrapper: ...
def divide(x: Operand, y: Operand) -> Any:
    """Divide, as `x / y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, float32, float64, complex64, complex128

    >>> phi.divide([1, 2], 4)
    array([0.25, 0.5 ])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_divide.plans.get(_key) or _rt.plan(_op_divide, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("half", "floating", "complex")),
    infer=_infer_divide,
    shapes=_shapes_divide,
    backward=_rt.Backward(_backward_divide, saves={"x": (1,), "y": (1, 2)}),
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

    Shapes: (...), (...) -> (...)
    Dtypes: integer, float16, float32, float64, complex64, complex128

    >>> phi.pow([2.0, 3.0], 2)
    array([4., 9.])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_pow.plans.get(_key) or _rt.plan(_op_pow, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("integer", "half", "floating", "complex")),
    infer=_infer_pow,
    shapes=_shapes_pow,
    backward=_rt.Backward(_backward_pow, saves={"x": (0, 1), "y": (0, 2)}),
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def negative(x: Data) -> Array: ...
@overload
def negative(x: Wrapper) -> Wrapper: ...
def negative(x: Operand) -> Any:
    """Negate, as `-x` does.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, float32, float64, complex64, complex128

    >>> phi.negative([1, -2])
    array([-1,  2])
    """
    _key = _keys[x.__class__](x)
    _run = _op_negative.plans.get(_key) or _rt.plan(_op_negative, _key, (x,), ())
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
    x_grad = _ops.negative(out_grad)
    return (x_grad,)


_shapes_negative = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_negative = _rt.Op(
    "negative",
    negative,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "floating", "complex")),
    infer=_infer_negative,
    shapes=_shapes_negative,
    backward=_rt.Backward(_backward_negative, saves={"x": ()}),
)


@overload
def positive(x: Data) -> Array: ...
@overload
def positive(x: Wrapper) -> Wrapper: ...
def positive(x: Operand) -> Any:
    """Copy, as `+x` does.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, float32, float64, complex64, complex128

    >>> phi.positive([1, -2])
    array([ 1, -2])
    """
    _key = _keys[x.__class__](x)
    _run = _op_positive.plans.get(_key) or _rt.plan(_op_positive, _key, (x,), ())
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
    x_grad = out_grad
    return (x_grad,)


_shapes_positive = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_positive = _rt.Op(
    "positive",
    positive,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "floating", "complex")),
    infer=_infer_positive,
    shapes=_shapes_positive,
    backward=_rt.Backward(_backward_positive, saves={"x": ()}),
)


@overload
def square(x: Data) -> Array: ...
@overload
def square(x: Wrapper) -> Wrapper: ...
def square(x: Operand) -> Any:
    """Multiply each element by itself.

    Shapes: (...) -> (...)
    Dtypes: integer, float16, float32, float64, complex64, complex128

    >>> phi.square([2, -3])
    array([4, 9])
    """
    _key = _keys[x.__class__](x)
    _run = _op_square.plans.get(_key) or _rt.plan(_op_square, _key, (x,), ())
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
    x_grad = _ops.multiply(_ops.multiply(out_grad, 2), _rt.if_complex(_ops.conj, x))
    return (x_grad,)


_shapes_square = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_square = _rt.Op(
    "square",
    square,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer", "half", "floating", "complex")),
    infer=_infer_square,
    shapes=_shapes_square,
    backward=_rt.Backward(_backward_square, saves={"x": (0,)}),
)


@overload
def sqrt(x: Data) -> Array: ...
@overload
def sqrt(x: Wrapper) -> Wrapper: ...
def sqrt(x: Operand) -> Any:
    """Take the square root.

    Shapes: (...) -> (...)
    Dtypes: float16, float32, float64, complex64, complex128

    >>> phi.sqrt([4.0, 9.0])
    array([2., 3.])
    """
    _key = _keys[x.__class__](x)
    _run = _op_sqrt.plans.get(_key) or _rt.plan(_op_sqrt, _key, (x,), ())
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
    x_grad = _ops.divide(out_grad, _ops.multiply(2, _rt.if_complex(_ops.conj, out)))
    return (x_grad,)


_shapes_sqrt = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_sqrt = _rt.Op(
    "sqrt",
    sqrt,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "floating", "complex")),
    infer=_infer_sqrt,
    shapes=_shapes_sqrt,
    backward=_rt.Backward(_backward_sqrt, saves={"x": (1,)}),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def exp(x: Data) -> Array: ...
@overload
def exp(x: Wrapper) -> Wrapper: ...
def exp(x: Operand) -> Any:
    """Raise e to each element.

    Shapes: (...) -> (...)
    Dtypes: float16, float32, float64, complex64, complex128

    >>> phi.exp([0.0, 1.0]).round(3)
    array([1.   , 2.718])
    """
    _key = _keys[x.__class__](x)
    _run = _op_exp.plans.get(_key) or _rt.plan(_op_exp, _key, (x,), ())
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
    x_grad = _ops.multiply(out_grad, _rt.if_complex(_ops.conj, out))
    return (x_grad,)


_shapes_exp = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_exp = _rt.Op(
    "exp",
    exp,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "floating", "complex")),
    infer=_infer_exp,
    shapes=_shapes_exp,
    backward=_rt.Backward(_backward_exp, saves={"x": (1,)}),
    smallest_float=True,
)


@overload
def log(x: Data) -> Array: ...
@overload
def log(x: Wrapper) -> Wrapper: ...
def log(x: Operand) -> Any:
    """Take the natural logarithm.

    Shapes: (...) -> (...)
    Dtypes: float16, float32, float64, complex64, complex128

    >>> phi.log([1.0, np.e])
    array([0., 1.])
    """
    _key = _keys[x.__class__](x)
    _run = _op_log.plans.get(_key) or _rt.plan(_op_log, _key, (x,), ())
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
    x_grad = _ops.divide(out_grad, _rt.if_complex(_ops.conj, x))
    return (x_grad,)


_shapes_log = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_log = _rt.Op(
    "log",
    log,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "floating", "complex")),
    infer=_infer_log,
    shapes=_shapes_log,
    backward=_rt.Backward(_backward_log, saves={"x": (0,)}),
    smallest_float=True,
    testing=_rt.Testing({"x": _rt.Sample("positive")}, {}),
)


@overload
def abs(x: Data) -> Array: ...
@overload
def abs(x: Wrapper) -> Wrapper: ...
def abs(x: Operand) -> Any:
    """Take the absolute value, which is real for complex input. The gradient at 0 is 0.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.abs([3 + 4j, -2])
    array([5., 2.])
    """
    _key = _keys[x.__class__](x)
    _run = _op_abs.plans.get(_key) or _rt.plan(_op_abs, _key, (x,), ())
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
    x_grad = _ops.multiply(out_grad, _ops.divide(x, _ops.where(_ops.equal(out, 0), 1, out)))
    return (x_grad,)


_shapes_abs = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_abs = _rt.Op(
    "abs",
    abs,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_abs,
    shapes=_shapes_abs,
    backward=_rt.Backward(_backward_abs, saves={"x": (0, 1)}),
    testing=_rt.Testing({"x": _rt.Sample("nonzero")}, {}),
)


@overload
def real(x: Data) -> Array: ...
@overload
def real(x: Wrapper) -> Wrapper: ...
def real(x: Operand) -> Any:
    """Take the real part. A real array is its own.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.real([1 + 2j])
    array([1.])
    """
    _key = _keys[x.__class__](x)
    _run = _op_real.plans.get(_key) or _rt.plan(_op_real, _key, (x,), ())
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
    x_grad = out_grad
    return (x_grad,)


_shapes_real = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_real = _rt.Op(
    "real",
    real,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_real,
    shapes=_shapes_real,
    backward=_rt.Backward(_backward_real, saves={"x": ()}),
)


@overload
def imag(x: Data) -> Array: ...
@overload
def imag(x: Wrapper) -> Wrapper: ...
def imag(x: Operand) -> Any:
    """Take the imaginary part, which is zero for a real array.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.imag([1 + 2j])
    array([2.])
    """
    _key = _keys[x.__class__](x)
    _run = _op_imag.plans.get(_key) or _rt.plan(_op_imag, _key, (x,), ())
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
    x_grad = _ops.complex(0, out_grad)
    return (x_grad,)


_shapes_imag = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_imag = _rt.Op(
    "imag",
    imag,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_imag,
    shapes=_shapes_imag,
    backward=_rt.Backward(_backward_imag, saves={"x": ()}),
)


@overload
def conj(x: Data) -> Array: ...
@overload
def conj(x: Wrapper) -> Wrapper: ...
def conj(x: Operand) -> Any:
    """Take the complex conjugate.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.conj([1 + 2j])
    array([1.-2.j])
    """
    _key = _keys[x.__class__](x)
    _run = _op_conj.plans.get(_key) or _rt.plan(_op_conj, _key, (x,), ())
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
    x_grad = _rt.if_complex(_ops.conj, out_grad)
    return (x_grad,)


_shapes_conj = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_conj = _rt.Op(
    "conj",
    conj,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_conj,
    shapes=_shapes_conj,
    backward=_rt.Backward(_backward_conj, saves={"x": ()}),
)


@overload
def complex(real: Data, imag: Data) -> Array: ...
@overload
def complex(real: Wrapper, imag: Operand) -> Wrapper: ...
@overload
def complex(real: Data, imag: Wrapper) -> Wrapper: ...
def complex(real: Operand, imag: Operand) -> Any:
    """Make complex numbers from their real and imaginary parts.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, float32, float64

    >>> phi.complex([1.0, 2.0], 3.0)
    array([1.+3.j, 2.+3.j])
    """
    _key = (_keys[real.__class__](real), _keys[imag.__class__](imag))
    _run = _op_complex.plans.get(_key) or _rt.plan(_op_complex, _key, (real, imag), ())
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
    dtypes=_rt.dtypes.expand(("half", "floating")),
    infer=_infer_complex,
    shapes=_shapes_complex,
    backward=_rt.Backward(_backward_complex, saves={"real": (), "imag": ()}),
)


@overload
def cast(x: Data, dtype: DTypeLike) -> Array: ...
@overload
def cast(x: Wrapper, dtype: DTypeLike) -> Wrapper: ...
def cast(x: Operand, dtype: DTypeLike) -> Any:
    """Convert to another dtype. A complex number that becomes real keeps its real part.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.cast([1.5, 2.5], "float32")
    array([1.5, 2.5], dtype=float32)
    """
    _key = (_keys[x.__class__](x), _freeze(dtype))
    _run = _op_cast.plans.get(_key) or _rt.plan(_op_cast, _key, (x,), (dtype,))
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
    x_grad = out_grad
    return (x_grad,)


_shapes_cast = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_cast = _rt.Op(
    "cast",
    cast,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("dtype", "dtype"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_cast,
    shapes=_shapes_cast,
    backward=_rt.Backward(_backward_cast, saves={"x": ()}),
    testing=_rt.Testing({}, {"dtype": ("float32", "complex128", "int32")}),
)


@overload
def stop_gradient(x: Data) -> Array: ...
@overload
def stop_gradient(x: Wrapper) -> Wrapper: ...
def stop_gradient(x: Operand) -> Any:
    """Return `x` as a constant, through which no gradient flows.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.grad(lambda x: x * phi.stop_gradient(x))(3.0)
    array(3.)
    """
    _key = _keys[x.__class__](x)
    _run = _op_stop_gradient.plans.get(_key) or _rt.plan(_op_stop_gradient, _key, (x,), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_stop_gradient,
    shapes=_shapes_stop_gradient,
    backward=_rt.CONSTANT,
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

    Shapes: (...), (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.where([True, False], [1, 2], 0)
    array([1, 0])
    """
    _key = (_keys[condition.__class__](condition), _keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_where.plans.get(_key) or _rt.plan(_op_where, _key, (condition, x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_where,
    shapes=_shapes_where,
    backward=_rt.Backward(_backward_where, saves={"x": (0,), "y": (0,)}),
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
        _op_abs,
        _op_real,
        _op_imag,
        _op_conj,
        _op_complex,
        _op_cast,
        _op_stop_gradient,
        _op_where,
    ],
    [
        _rt.declared_kernel("add", "any", _rt.Reference("xp:add", _PLACE), priority=0),
        _rt.declared_kernel("subtract", "any", _rt.Reference("xp:subtract", _PLACE), priority=0),
        _rt.declared_kernel("multiply", "any", _rt.Reference("xp:multiply", _PLACE), priority=0),
        _rt.declared_kernel("divide", "any", _rt.Reference("xp:divide", _PLACE), priority=0),
        _rt.declared_kernel("pow", "any", _rt.Reference("xp:power", _PLACE), priority=0),
        _rt.declared_kernel("negative", "any", _rt.Reference("xp:negative", _PLACE), priority=0),
        _rt.declared_kernel("positive", "any", _rt.Reference("xp:positive", _PLACE), priority=0),
        _rt.declared_kernel("square", "any", _rt.Reference("xp:square", _PLACE), priority=0),
        _rt.declared_kernel("sqrt", "any", _rt.Reference("xp:sqrt", _PLACE), priority=0),
        _rt.declared_kernel("exp", "any", _rt.Reference("xp:exp", _PLACE), priority=0),
        _rt.declared_kernel("log", "any", _rt.Reference("xp:log", _PLACE), priority=0),
        _rt.declared_kernel("abs", "any", _rt.Reference("xp:absolute", _PLACE), priority=0),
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
            dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating")),
            priority=0,
        ),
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
            priority=0,
        ),
        _rt.declared_kernel(
            "stop_gradient",
            "any",
            _rt.Reference("phi.backends.common.elementwise:identity", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "where",
            "any",
            _rt.Reference("phi.backends.common.elementwise:where", _PLACE),
            priority=0,
        ),
    ],
)
