# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The logic ops."""

from __future__ import annotations

from typing import Any, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def equal(x: Data, y: Data) -> Array: ...
@overload
def equal(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def equal(x: Data, y: Wrapper) -> Wrapper: ...
def equal(x: Operand, y: Operand) -> Any:
    """Compare, as `x == y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.equal([1, 2], 2)
    array([False,  True])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_equal.plans.get(_key) or _rt.plan(_op_equal, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_equal, (x, y), ())
    return _run(x, y)


def _infer_equal(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_equal, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_equal = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_equal = _rt.Op(
    "equal",
    equal,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_equal,
    shapes=_shapes_equal,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:equal", _PLACE),
    exact_integers=True,
)


@overload
def not_equal(x: Data, y: Data) -> Array: ...
@overload
def not_equal(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def not_equal(x: Data, y: Wrapper) -> Wrapper: ...
def not_equal(x: Operand, y: Operand) -> Any:
    """Compare, as `x != y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.not_equal([1, 2], 2)
    array([ True, False])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_not_equal.plans.get(_key) or _rt.plan(_op_not_equal, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_not_equal, (x, y), ())
    return _run(x, y)


def _infer_not_equal(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_not_equal, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_not_equal = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_not_equal = _rt.Op(
    "not_equal",
    not_equal,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_not_equal,
    shapes=_shapes_not_equal,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:not_equal", _PLACE),
    exact_integers=True,
)


@overload
def less_than(x: Data, y: Data) -> Array: ...
@overload
def less_than(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def less_than(x: Data, y: Wrapper) -> Wrapper: ...
def less_than(x: Operand, y: Operand) -> Any:
    """Compare, as `x < y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.less_than([1, 2], 2)
    array([ True, False])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_less_than.plans.get(_key) or _rt.plan(_op_less_than, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_less_than, (x, y), ())
    return _run(x, y)


def _infer_less_than(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_less_than, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_less_than = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_less_than = _rt.Op(
    "less_than",
    less_than,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_less_than,
    shapes=_shapes_less_than,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:less_than", _PLACE),
    exact_integers=True,
)


@overload
def less_equal(x: Data, y: Data) -> Array: ...
@overload
def less_equal(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def less_equal(x: Data, y: Wrapper) -> Wrapper: ...
def less_equal(x: Operand, y: Operand) -> Any:
    """Compare, as `x <= y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.less_equal([2, 3], 2)
    array([ True, False])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_less_equal.plans.get(_key) or _rt.plan(_op_less_equal, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_less_equal, (x, y), ())
    return _run(x, y)


def _infer_less_equal(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_less_equal, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_less_equal = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_less_equal = _rt.Op(
    "less_equal",
    less_equal,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_less_equal,
    shapes=_shapes_less_equal,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:less_equal", _PLACE),
    exact_integers=True,
)


@overload
def greater_than(x: Data, y: Data) -> Array: ...
@overload
def greater_than(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def greater_than(x: Data, y: Wrapper) -> Wrapper: ...
def greater_than(x: Operand, y: Operand) -> Any:
    """Compare, as `x > y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.greater_than([2, 3], 2)
    array([False,  True])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_greater_than.plans.get(_key) or _rt.plan(_op_greater_than, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_greater_than, (x, y), ())
    return _run(x, y)


def _infer_greater_than(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_greater_than, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_greater_than = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_greater_than = _rt.Op(
    "greater_than",
    greater_than,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_greater_than,
    shapes=_shapes_greater_than,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:greater_than", _PLACE),
    exact_integers=True,
)


@overload
def greater_equal(x: Data, y: Data) -> Array: ...
@overload
def greater_equal(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def greater_equal(x: Data, y: Wrapper) -> Wrapper: ...
def greater_equal(x: Operand, y: Operand) -> Any:
    """Compare, as `x >= y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.greater_equal([1, 2], 2)
    array([False,  True])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_greater_equal.plans.get(_key) or _rt.plan(_op_greater_equal, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_greater_equal, (x, y), ())
    return _run(x, y)


def _infer_greater_equal(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_greater_equal, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_greater_equal = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_greater_equal = _rt.Op(
    "greater_equal",
    greater_equal,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_greater_equal,
    shapes=_shapes_greater_equal,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:greater_equal", _PLACE),
    exact_integers=True,
)


@overload
def bitwise_and(x: Data, y: Data) -> Array: ...
@overload
def bitwise_and(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def bitwise_and(x: Data, y: Wrapper) -> Wrapper: ...
def bitwise_and(x: Operand, y: Operand) -> Any:
    """Combine bits or bools, as `x & y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer

    >>> phi.bitwise_and([6, 5], 3)
    array([2, 1])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_bitwise_and.plans.get(_key) or _rt.plan(_op_bitwise_and, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_bitwise_and, (x, y), ())
    return _run(x, y)


def _infer_bitwise_and(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_bitwise_and, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_bitwise_and = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_bitwise_and = _rt.Op(
    "bitwise_and",
    bitwise_and,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer")),
    infer=_infer_bitwise_and,
    shapes=_shapes_bitwise_and,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:bitwise_and", _PLACE),
)


@overload
def bitwise_or(x: Data, y: Data) -> Array: ...
@overload
def bitwise_or(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def bitwise_or(x: Data, y: Wrapper) -> Wrapper: ...
def bitwise_or(x: Operand, y: Operand) -> Any:
    """Combine bits or bools, as `x | y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer

    >>> phi.bitwise_or([4, 5], 2)
    array([6, 7])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_bitwise_or.plans.get(_key) or _rt.plan(_op_bitwise_or, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_bitwise_or, (x, y), ())
    return _run(x, y)


def _infer_bitwise_or(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_bitwise_or, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_bitwise_or = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_bitwise_or = _rt.Op(
    "bitwise_or",
    bitwise_or,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer")),
    infer=_infer_bitwise_or,
    shapes=_shapes_bitwise_or,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:bitwise_or", _PLACE),
)


@overload
def bitwise_not(x: Data) -> Array: ...
@overload
def bitwise_not(x: Wrapper) -> Wrapper: ...
def bitwise_not(x: Operand) -> Any:
    """Invert bits or bools, as `~x` does.

    Args:
        x: The operand, or the first of two.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer

    >>> phi.bitwise_not([True, False])
    array([False,  True])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_bitwise_not.plans.get(_key) or _rt.plan(_op_bitwise_not, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_bitwise_not, (x,), ())
    return _run(x)


def _infer_bitwise_not(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_bitwise_not, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_bitwise_not = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_bitwise_not = _rt.Op(
    "bitwise_not",
    bitwise_not,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer")),
    infer=_infer_bitwise_not,
    shapes=_shapes_bitwise_not,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:bitwise_not", _PLACE),
)


@overload
def bitwise_xor(x: Data, y: Data) -> Array: ...
@overload
def bitwise_xor(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def bitwise_xor(x: Data, y: Wrapper) -> Wrapper: ...
def bitwise_xor(x: Operand, y: Operand) -> Any:
    """Combine bits or bools, as `x ^ y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer

    >>> phi.bitwise_xor([6, 5], 3)
    array([5, 6])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_bitwise_xor.plans.get(_key) or _rt.plan(_op_bitwise_xor, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_bitwise_xor, (x, y), ())
    return _run(x, y)


def _infer_bitwise_xor(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_bitwise_xor, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_bitwise_xor = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_bitwise_xor = _rt.Op(
    "bitwise_xor",
    bitwise_xor,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer")),
    infer=_infer_bitwise_xor,
    shapes=_shapes_bitwise_xor,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:bitwise_xor", _PLACE),
)


@overload
def bitwise_left_shift(x: Data, y: Data) -> Array: ...
@overload
def bitwise_left_shift(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def bitwise_left_shift(x: Data, y: Wrapper) -> Wrapper: ...
def bitwise_left_shift(x: Operand, y: Operand) -> Any:
    """Shift bits, as `x << y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: integer

    >>> phi.bitwise_left_shift([1, 3], 2)
    array([ 4, 12])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_bitwise_left_shift.plans.get(_key) or _rt.plan(
            _op_bitwise_left_shift,
            _key,
            (x, y),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_bitwise_left_shift, (x, y), ())
    return _run(x, y)


def _infer_bitwise_left_shift(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_bitwise_left_shift, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_bitwise_left_shift = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_bitwise_left_shift = _rt.Op(
    "bitwise_left_shift",
    bitwise_left_shift,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer",)),
    infer=_infer_bitwise_left_shift,
    shapes=_shapes_bitwise_left_shift,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:bitwise_left_shift", _PLACE),
)


@overload
def bitwise_right_shift(x: Data, y: Data) -> Array: ...
@overload
def bitwise_right_shift(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def bitwise_right_shift(x: Data, y: Wrapper) -> Wrapper: ...
def bitwise_right_shift(x: Operand, y: Operand) -> Any:
    """Shift bits, as `x >> y` does.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: integer

    >>> phi.bitwise_right_shift([4, -13], 2)
    array([ 1, -4])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_bitwise_right_shift.plans.get(_key) or _rt.plan(
            _op_bitwise_right_shift,
            _key,
            (x, y),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_bitwise_right_shift, (x, y), ())
    return _run(x, y)


def _infer_bitwise_right_shift(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_bitwise_right_shift, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_bitwise_right_shift = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_bitwise_right_shift = _rt.Op(
    "bitwise_right_shift",
    bitwise_right_shift,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("integer",)),
    infer=_infer_bitwise_right_shift,
    shapes=_shapes_bitwise_right_shift,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:bitwise_right_shift", _PLACE),
)


@overload
def logical_and(x: Data, y: Data) -> Array: ...
@overload
def logical_and(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def logical_and(x: Data, y: Wrapper) -> Wrapper: ...
def logical_and(x: Operand, y: Operand) -> Any:
    """Tell where both are non-zero.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.logical_and([0, 2], True)
    array([False,  True])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_logical_and.plans.get(_key) or _rt.plan(_op_logical_and, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_logical_and, (x, y), ())
    return _run(x, y)


def _infer_logical_and(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_logical_and, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_logical_and = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_logical_and = _rt.Op(
    "logical_and",
    logical_and,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_logical_and,
    shapes=_shapes_logical_and,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:logical_and", _PLACE),
)


@overload
def logical_or(x: Data, y: Data) -> Array: ...
@overload
def logical_or(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def logical_or(x: Data, y: Wrapper) -> Wrapper: ...
def logical_or(x: Operand, y: Operand) -> Any:
    """Tell where either is non-zero.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.logical_or([0, 2], True)
    array([ True,  True])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_logical_or.plans.get(_key) or _rt.plan(_op_logical_or, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_logical_or, (x, y), ())
    return _run(x, y)


def _infer_logical_or(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_logical_or, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_logical_or = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_logical_or = _rt.Op(
    "logical_or",
    logical_or,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_logical_or,
    shapes=_shapes_logical_or,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:logical_or", _PLACE),
)


@overload
def logical_xor(x: Data, y: Data) -> Array: ...
@overload
def logical_xor(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def logical_xor(x: Data, y: Wrapper) -> Wrapper: ...
def logical_xor(x: Operand, y: Operand) -> Any:
    """Tell where exactly one is non-zero.

    Args:
        x: The operand, or the first of two.
        y: The second operand, which broadcasts with `x`.

    Returns:
        out: The result for each element.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.logical_xor([0, 2], True)
    array([ True, False])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_logical_xor.plans.get(_key) or _rt.plan(_op_logical_xor, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_logical_xor, (x, y), ())
    return _run(x, y)


def _infer_logical_xor(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_logical_xor, x, y)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_logical_xor = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...),),
)
_op_logical_xor = _rt.Op(
    "logical_xor",
    logical_xor,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_logical_xor,
    shapes=_shapes_logical_xor,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:logical_xor", _PLACE),
)


@overload
def logical_not(x: Data) -> Array: ...
@overload
def logical_not(x: Wrapper) -> Wrapper: ...
def logical_not(x: Operand) -> Any:
    """Tell where an element is zero.

    Args:
        x: The operand, or the first of two.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.logical_not([0, 2])
    array([ True, False])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_logical_not.plans.get(_key) or _rt.plan(_op_logical_not, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_logical_not, (x,), ())
    return _run(x)


def _infer_logical_not(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_logical_not, x)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_logical_not = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_logical_not = _rt.Op(
    "logical_not",
    logical_not,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_logical_not,
    shapes=_shapes_logical_not,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:logical_not", _PLACE),
)


@overload
def isnan(x: Data) -> Array: ...
@overload
def isnan(x: Wrapper) -> Wrapper: ...
def isnan(x: Operand) -> Any:
    """Tell where an element is NaN.

    Args:
        x: The operand, or the first of two.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.isnan([1.0, np.inf, np.nan])
    array([False, False,  True])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_isnan.plans.get(_key) or _rt.plan(_op_isnan, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_isnan, (x,), ())
    return _run(x)


def _infer_isnan(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_isnan, x)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_isnan = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_isnan = _rt.Op(
    "isnan",
    isnan,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_isnan,
    shapes=_shapes_isnan,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:isnan", _PLACE),
)


@overload
def isinf(x: Data) -> Array: ...
@overload
def isinf(x: Wrapper) -> Wrapper: ...
def isinf(x: Operand) -> Any:
    """Tell where an element is infinite.

    Args:
        x: The operand, or the first of two.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.isinf([1.0, np.inf, np.nan])
    array([False,  True, False])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_isinf.plans.get(_key) or _rt.plan(_op_isinf, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_isinf, (x,), ())
    return _run(x)


def _infer_isinf(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_isinf, x)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_isinf = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_isinf = _rt.Op(
    "isinf",
    isinf,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_isinf,
    shapes=_shapes_isinf,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:isinf", _PLACE),
)


@overload
def isfinite(x: Data) -> Array: ...
@overload
def isfinite(x: Wrapper) -> Wrapper: ...
def isfinite(x: Operand) -> Any:
    """Tell where an element is neither infinite nor NaN.

    Args:
        x: The operand, or the first of two.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.isfinite([1.0, np.inf, np.nan])
    array([ True, False, False])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_isfinite.plans.get(_key) or _rt.plan(_op_isfinite, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_isfinite, (x,), ())
    return _run(x)


def _infer_isfinite(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_isfinite, x)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_isfinite = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_isfinite = _rt.Op(
    "isfinite",
    isfinite,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_isfinite,
    shapes=_shapes_isfinite,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:isfinite", _PLACE),
)


@overload
def signbit(x: Data) -> Array: ...
@overload
def signbit(x: Wrapper) -> Wrapper: ...
def signbit(x: Operand) -> Any:
    """Tell where the sign bit is set, as it is for negative numbers and -0.0.

    Args:
        x: The operand, or the first of two.

    Returns:
        out: The result for each element.

    Shapes: (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64

    >>> phi.signbit([-1.0, -0.0, 0.0])
    array([ True,  True, False])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_signbit.plans.get(_key) or _rt.plan(_op_signbit, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_signbit, (x,), ())
    return _run(x)


def _infer_signbit(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_signbit, x)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_signbit = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_signbit = _rt.Op(
    "signbit",
    signbit,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating")),
    infer=_infer_signbit,
    shapes=_shapes_signbit,
    lowering=_rt.Reference("phi.compiler.lowerings.arithmetic:signbit", _PLACE),
    smallest_float=True,
)

_rt.install(
    __name__,
    [
        _op_equal,
        _op_not_equal,
        _op_less_than,
        _op_less_equal,
        _op_greater_than,
        _op_greater_equal,
        _op_bitwise_and,
        _op_bitwise_or,
        _op_bitwise_not,
        _op_bitwise_xor,
        _op_bitwise_left_shift,
        _op_bitwise_right_shift,
        _op_logical_and,
        _op_logical_or,
        _op_logical_xor,
        _op_logical_not,
        _op_isnan,
        _op_isinf,
        _op_isfinite,
        _op_signbit,
    ],
    [
        _rt.declared_kernel("equal", "any", _rt.Reference("xp:equal", _PLACE), priority=0),
        _rt.declared_kernel("not_equal", "any", _rt.Reference("xp:not_equal", _PLACE), priority=0),
        _rt.declared_kernel("less_than", "any", _rt.Reference("xp:less", _PLACE), priority=0),
        _rt.declared_kernel(
            "less_equal",
            "any",
            _rt.Reference("xp:less_equal", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("greater_than", "any", _rt.Reference("xp:greater", _PLACE), priority=0),
        _rt.declared_kernel(
            "greater_equal",
            "any",
            _rt.Reference("xp:greater_equal", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "bitwise_and",
            "any",
            _rt.Reference("xp:bitwise_and", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "bitwise_or",
            "any",
            _rt.Reference("xp:bitwise_or", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("bitwise_not", "any", _rt.Reference("xp:invert", _PLACE), priority=0),
        _rt.declared_kernel(
            "bitwise_xor",
            "any",
            _rt.Reference("xp:bitwise_xor", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "bitwise_left_shift",
            "any",
            _rt.Reference("phi.backends.common.elementwise:left_shift", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "bitwise_right_shift",
            "any",
            _rt.Reference("phi.backends.common.elementwise:right_shift", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "logical_and",
            "any",
            _rt.Reference("phi.backends.common.elementwise:logical_and", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "logical_or",
            "any",
            _rt.Reference("phi.backends.common.elementwise:logical_or", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "logical_xor",
            "any",
            _rt.Reference("phi.backends.common.elementwise:logical_xor", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "logical_not",
            "any",
            _rt.Reference("phi.backends.common.elementwise:logical_not", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("isnan", "any", _rt.Reference("xp:isnan", _PLACE), priority=0),
        _rt.declared_kernel("isinf", "any", _rt.Reference("xp:isinf", _PLACE), priority=0),
        _rt.declared_kernel("isfinite", "any", _rt.Reference("xp:isfinite", _PLACE), priority=0),
        _rt.declared_kernel("signbit", "any", _rt.Reference("xp:signbit", _PLACE), priority=0),
    ],
)
