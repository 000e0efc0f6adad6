# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The creation ops."""

from __future__ import annotations

from typing import Any, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, DType, DTypeLike, Ints, Meta, Operand, Scalar, Wrapper

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


def zeros(
    shape: Ints,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
    like: Operand | None = None,
) -> Array:
    """Make an array of zeros, float64 by default.

    Args:
        shape: The size of each axis.
        dtype: The dtype of the result.
        device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
        like: An array whose dtype and device are used, unless those are given.

    Returns:
        out: The new array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.zeros(2, dtype="float32")
    array([0., 0.], dtype=float32)
    """
    dtype, device = _rt.placement("zeros", dtype, device, like)
    _key = (_freeze(shape), _freeze(dtype), _freeze(device))
    _run = _op_zeros.plans.get(_key) or _rt.plan(_op_zeros, _key, (), (shape, dtype, device))
    _result: Array = _run()
    return _result


def _infer_zeros(shape: tuple[int, ...], dtype: DType | None, device: str | None) -> Any:
    return _infermeta.create(shape, dtype)


_op_zeros = _rt.Op(
    "zeros",
    zeros,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("shape", "int[]"),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_zeros,
    testing=_rt.Testing({}, {"shape": ((3,), (2, 0), ())}),
)


def ones(
    shape: Ints,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
    like: Operand | None = None,
) -> Array:
    """Make an array of ones, float64 by default.

    Args:
        shape: The size of each axis.
        dtype: The dtype of the result.
        device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
        like: An array whose dtype and device are used, unless those are given.

    Returns:
        out: The new array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.ones(2)
    array([1., 1.])
    """
    dtype, device = _rt.placement("ones", dtype, device, like)
    _key = (_freeze(shape), _freeze(dtype), _freeze(device))
    _run = _op_ones.plans.get(_key) or _rt.plan(_op_ones, _key, (), (shape, dtype, device))
    _result: Array = _run()
    return _result


def _infer_ones(shape: tuple[int, ...], dtype: DType | None, device: str | None) -> Any:
    return _infermeta.create(shape, dtype)


_op_ones = _rt.Op(
    "ones",
    ones,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("shape", "int[]"),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_ones,
    testing=_rt.Testing({}, {"shape": ((3,), (2, 0), ())}),
)


def empty(
    shape: Ints,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
    like: Operand | None = None,
) -> Array:
    """Make an array whose values are whatever its memory held, float64 by default.

    Args:
        shape: The size of each axis.
        dtype: The dtype of the result.
        device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
        like: An array whose dtype and device are used, unless those are given.

    Returns:
        out: The new array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.empty((2, 3)).shape
    (2, 3)
    """
    dtype, device = _rt.placement("empty", dtype, device, like)
    _key = (_freeze(shape), _freeze(dtype), _freeze(device))
    _run = _op_empty.plans.get(_key) or _rt.plan(_op_empty, _key, (), (shape, dtype, device))
    _result: Array = _run()
    return _result


def _infer_empty(shape: tuple[int, ...], dtype: DType | None, device: str | None) -> Any:
    return _infermeta.create(shape, dtype)


_op_empty = _rt.Op(
    "empty",
    empty,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("shape", "int[]"),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_empty,
    testing=_rt.Testing(
        {},
        {"shape": ((3,), (2, 0), ())},
        invariant=_rt.Reference("phi.rules.invariants:any_values", _PLACE),
    ),
)


def full(
    shape: Ints,
    fill_value: Scalar,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
    like: Operand | None = None,
) -> Array:
    """Make an array that holds one number throughout, in that number's dtype by default.

    Args:
        shape: The size of each axis.
        fill_value: The value of every element.
        dtype: The dtype of the result.
        device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
        like: An array whose dtype and device are used, unless those are given.

    Returns:
        out: The new array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.full(2, 7)
    array([7, 7])
    """
    dtype, device = _rt.placement("full", dtype, device, like)
    _key = (_freeze(shape), _freeze(fill_value), _freeze(dtype), _freeze(device))
    _run = _op_full.plans.get(_key) or _rt.plan(
        _op_full,
        _key,
        (),
        (shape, fill_value, dtype, device),
    )
    _result: Array = _run()
    return _result


def _infer_full(
    shape: tuple[int, ...],
    fill_value: Scalar,
    dtype: DType | None,
    device: str | None,
) -> Any:
    return _infermeta.full(shape, fill_value, dtype)


_op_full = _rt.Op(
    "full",
    full,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("shape", "int[]"),
        _rt.Attribute("fill_value", "scalar"),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_full,
    testing=_rt.Testing({}, {"shape": ((3,), (2, 2)), "fill_value": (1, 2.5)}),
)


def eye(
    n: int,
    m: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
    like: Operand | None = None,
) -> Array:
    """Make an `n` by `m` matrix with ones on the diagonal `k`, square and float64 by default.

    Args:
        n: The number of rows.
        m: The number of columns.
        k: 0 is the main diagonal, and a positive number is above it.
        dtype: The dtype of the result.
        device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
        like: An array whose dtype and device are used, unless those are given.

    Returns:
        out: The new array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.eye(2)
    array([[1., 0.],
           [0., 1.]])
    """
    dtype, device = _rt.placement("eye", dtype, device, like)
    _key = (_freeze(n), _freeze(m), _freeze(k), _freeze(dtype), _freeze(device))
    _run = _op_eye.plans.get(_key) or _rt.plan(_op_eye, _key, (), (n, m, k, dtype, device))
    _result: Array = _run()
    return _result


def _infer_eye(n: int, m: int | None, k: int, dtype: DType | None, device: str | None) -> Any:
    return _infermeta.eye(n, m, dtype)


_op_eye = _rt.Op(
    "eye",
    eye,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("n", "int"),
        _rt.Attribute("m", "int", default=None, nullable=True),
        _rt.Attribute("k", "int", default=0),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_eye,
    testing=_rt.Testing({}, {"n": (0, 3), "m": (None, 2), "k": (0, 1)}),
)


def arange(
    start: Scalar,
    stop: Scalar | None = None,
    step: Scalar = 1,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
    like: Operand | None = None,
) -> Array:
    """Count from `start` up to but not including `stop`. With one bound, count from 0 to it.

    Args:
        start: The first number or, without `stop`, the end.
        stop: The end, which is left out.
        step: The distance between numbers.
        dtype: The dtype of the result.
        device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
        like: An array whose dtype and device are used, unless those are given.

    Returns:
        out: The new array.

    Dtypes: integer, float16, bfloat16, float32, float64

    >>> phi.arange(1, 7, 2)
    array([1, 3, 5])
    """
    dtype, device = _rt.placement("arange", dtype, device, like)
    _key = (_freeze(start), _freeze(stop), _freeze(step), _freeze(dtype), _freeze(device))
    _run = _op_arange.plans.get(_key) or _rt.plan(
        _op_arange,
        _key,
        (),
        (start, stop, step, dtype, device),
    )
    _result: Array = _run()
    return _result


def _infer_arange(
    start: Scalar,
    stop: Scalar | None,
    step: Scalar,
    dtype: DType | None,
    device: str | None,
) -> Any:
    return _infermeta.arange(start, stop, step, dtype)


_op_arange = _rt.Op(
    "arange",
    arange,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("start", "scalar"),
        _rt.Attribute("stop", "scalar", default=None, nullable=True),
        _rt.Attribute("step", "scalar", default=1),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating")),
    infer=_infer_arange,
    testing=_rt.Testing({}, {"start": (3, 0.5), "stop": (None, 7), "step": (1, 2)}),
)


def linspace(
    start: Scalar,
    stop: Scalar,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    like: Operand | None = None,
) -> Array:
    """Make `num` evenly spaced numbers from `start` to `stop`, which `endpoint` includes.

    Args:
        start: The first number.
        stop: The end.
        num: How many numbers to make.
        endpoint: Whether the last is `stop`.
        dtype: The dtype of the result.
        device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
        like: An array whose dtype and device are used, unless those are given.

    Returns:
        out: The new array.

    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.linspace(0, 1, 3)
    array([0. , 0.5, 1. ])
    """
    dtype, device = _rt.placement("linspace", dtype, device, like)
    _key = (
        _freeze(start),
        _freeze(stop),
        _freeze(num),
        _freeze(endpoint),
        _freeze(dtype),
        _freeze(device),
    )
    _run = _op_linspace.plans.get(_key) or _rt.plan(
        _op_linspace,
        _key,
        (),
        (start, stop, num, endpoint, dtype, device),
    )
    _result: Array = _run()
    return _result


def _infer_linspace(
    start: Scalar,
    stop: Scalar,
    num: int,
    endpoint: bool,
    dtype: DType | None,
    device: str | None,
) -> Any:
    return _infermeta.linspace(start, stop, num, dtype)


_op_linspace = _rt.Op(
    "linspace",
    linspace,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("start", "scalar"),
        _rt.Attribute("stop", "scalar"),
        _rt.Attribute("num", "int", default=50),
        _rt.Attribute("endpoint", "bool", default=True),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_linspace,
    testing=_rt.Testing({}, {"start": (0, 1.5), "stop": (4,), "num": (0, 1, 5)}),
)


@overload
def zeros_like(x: Data, dtype: DTypeLike | None = None) -> Array: ...
@overload
def zeros_like(x: Wrapper, dtype: DTypeLike | None = None) -> Wrapper: ...
def zeros_like(x: Operand, dtype: DTypeLike | None = None) -> Any:
    """Make zeros with the shape, device and, by default, dtype of `x`.

    Args:
        x: The array to imitate. Its values are not read.
        dtype: The dtype of the result.

    Returns:
        out: The new array.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.zeros_like([1, 2])
    array([0, 0])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(dtype))
        _run = _op_zeros_like.plans.get(_key) or _rt.plan(_op_zeros_like, _key, (x,), (dtype,))
    except _rt.Traced:
        _run = _rt.bridged(_op_zeros_like, (x,), (dtype,))
    return _run(x)


def _infer_zeros_like(x: Meta, dtype: DType | None) -> Meta:
    _dims = _infermeta.match(_shapes_zeros_like, x)
    return Meta(_dims.shape_of("out"), x.dtype if dtype is None else dtype)


_shapes_zeros_like = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_zeros_like = _rt.Op(
    "zeros_like",
    zeros_like,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("dtype", "dtype", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_zeros_like,
    shapes=_shapes_zeros_like,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:zeros_like", _PLACE),
)


@overload
def ones_like(x: Data, dtype: DTypeLike | None = None) -> Array: ...
@overload
def ones_like(x: Wrapper, dtype: DTypeLike | None = None) -> Wrapper: ...
def ones_like(x: Operand, dtype: DTypeLike | None = None) -> Any:
    """Make ones with the shape, device and, by default, dtype of `x`.

    Args:
        x: The array to imitate. Its values are not read.
        dtype: The dtype of the result.

    Returns:
        out: The new array.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.ones_like([1.5, 2.5])
    array([1., 1.])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(dtype))
        _run = _op_ones_like.plans.get(_key) or _rt.plan(_op_ones_like, _key, (x,), (dtype,))
    except _rt.Traced:
        _run = _rt.bridged(_op_ones_like, (x,), (dtype,))
    return _run(x)


def _infer_ones_like(x: Meta, dtype: DType | None) -> Meta:
    _dims = _infermeta.match(_shapes_ones_like, x)
    return Meta(_dims.shape_of("out"), x.dtype if dtype is None else dtype)


_shapes_ones_like = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_ones_like = _rt.Op(
    "ones_like",
    ones_like,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("dtype", "dtype", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_ones_like,
    shapes=_shapes_ones_like,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:ones_like", _PLACE),
)


@overload
def empty_like(x: Data, dtype: DTypeLike | None = None) -> Array: ...
@overload
def empty_like(x: Wrapper, dtype: DTypeLike | None = None) -> Wrapper: ...
def empty_like(x: Operand, dtype: DTypeLike | None = None) -> Any:
    """Make an array with the shape, device and, by default, dtype of `x`, and any values.

    Args:
        x: The array to imitate. Its values are not read.
        dtype: The dtype of the result.

    Returns:
        out: The new array.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.empty_like([1.5, 2.5]).shape
    (2,)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(dtype))
        _run = _op_empty_like.plans.get(_key) or _rt.plan(_op_empty_like, _key, (x,), (dtype,))
    except _rt.Traced:
        _run = _rt.bridged(_op_empty_like, (x,), (dtype,))
    return _run(x)


def _infer_empty_like(x: Meta, dtype: DType | None) -> Meta:
    _dims = _infermeta.match(_shapes_empty_like, x)
    return Meta(_dims.shape_of("out"), x.dtype if dtype is None else dtype)


_shapes_empty_like = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_empty_like = _rt.Op(
    "empty_like",
    empty_like,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("dtype", "dtype", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_empty_like,
    shapes=_shapes_empty_like,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:zeros_like", _PLACE),
    testing=_rt.Testing({}, {}, invariant=_rt.Reference("phi.rules.invariants:any_values", _PLACE)),
)


@overload
def full_like(x: Data, fill_value: Scalar, dtype: DTypeLike | None = None) -> Array: ...
@overload
def full_like(x: Wrapper, fill_value: Scalar, dtype: DTypeLike | None = None) -> Wrapper: ...
def full_like(x: Operand, fill_value: Scalar, dtype: DTypeLike | None = None) -> Any:
    """Make an array of one number, with the shape, device and, by default, dtype of `x`.

    Args:
        x: The array to imitate. Its values are not read.
        fill_value: The value of every element.
        dtype: The dtype of the result.

    Returns:
        out: The new array.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.full_like([1.5, 2.5], 7)
    array([7., 7.])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(fill_value), _freeze(dtype))
        _run = _op_full_like.plans.get(_key) or _rt.plan(
            _op_full_like,
            _key,
            (x,),
            (fill_value, dtype),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_full_like, (x,), (fill_value, dtype))
    return _run(x)


def _infer_full_like(x: Meta, fill_value: Scalar, dtype: DType | None) -> Meta:
    _dims = _infermeta.match(_shapes_full_like, x)
    return Meta(_dims.shape_of("out"), x.dtype if dtype is None else dtype)


_shapes_full_like = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_full_like = _rt.Op(
    "full_like",
    full_like,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("fill_value", "scalar"),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_full_like,
    shapes=_shapes_full_like,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:full_like", _PLACE),
    testing=_rt.Testing({}, {"fill_value": (1,)}),
)

_rt.install(
    __name__,
    [
        _op_zeros,
        _op_ones,
        _op_empty,
        _op_full,
        _op_eye,
        _op_arange,
        _op_linspace,
        _op_zeros_like,
        _op_ones_like,
        _op_empty_like,
        _op_full_like,
    ],
    [
        _rt.declared_kernel(
            "zeros",
            "any",
            _rt.Reference("phi.backends.common.creation:zeros", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "ones",
            "any",
            _rt.Reference("phi.backends.common.creation:ones", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "empty",
            "any",
            _rt.Reference("phi.backends.common.creation:empty", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "full",
            "any",
            _rt.Reference("phi.backends.common.creation:full", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eye",
            "any",
            _rt.Reference("phi.backends.common.creation:eye", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "arange",
            "any",
            _rt.Reference("phi.backends.common.creation:arange", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "linspace",
            "any",
            _rt.Reference("phi.backends.common.creation:linspace", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "zeros_like",
            "any",
            _rt.Reference("phi.backends.common.creation:zeros", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "ones_like",
            "any",
            _rt.Reference("phi.backends.common.creation:ones", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "empty_like",
            "any",
            _rt.Reference("phi.backends.common.creation:empty", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "full_like",
            "any",
            _rt.Reference("phi.backends.common.creation:full", _PLACE),
            priority=0,
        ),
    ],
)
