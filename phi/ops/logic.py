# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The logic ops."""

from __future__ import annotations

from typing import Any, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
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

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.equal([1, 2], 2)
    array([False,  True])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_equal.plans.get(_key) or _rt.plan(_op_equal, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_equal,
    shapes=_shapes_equal,
)


@overload
def not_equal(x: Data, y: Data) -> Array: ...
@overload
def not_equal(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def not_equal(x: Data, y: Wrapper) -> Wrapper: ...
def not_equal(x: Operand, y: Operand) -> Any:
    """Compare, as `x != y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.not_equal([1, 2], 2)
    array([ True, False])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_not_equal.plans.get(_key) or _rt.plan(_op_not_equal, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_not_equal,
    shapes=_shapes_not_equal,
)


@overload
def less_than(x: Data, y: Data) -> Array: ...
@overload
def less_than(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def less_than(x: Data, y: Wrapper) -> Wrapper: ...
def less_than(x: Operand, y: Operand) -> Any:
    """Compare, as `x < y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64

    >>> phi.less_than([1, 2], 2)
    array([ True, False])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_less_than.plans.get(_key) or _rt.plan(_op_less_than, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating")),
    infer=_infer_less_than,
    shapes=_shapes_less_than,
)


@overload
def less_equal(x: Data, y: Data) -> Array: ...
@overload
def less_equal(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def less_equal(x: Data, y: Wrapper) -> Wrapper: ...
def less_equal(x: Operand, y: Operand) -> Any:
    """Compare, as `x <= y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64

    >>> phi.less_equal([2, 3], 2)
    array([ True, False])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_less_equal.plans.get(_key) or _rt.plan(_op_less_equal, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating")),
    infer=_infer_less_equal,
    shapes=_shapes_less_equal,
)


@overload
def greater_than(x: Data, y: Data) -> Array: ...
@overload
def greater_than(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def greater_than(x: Data, y: Wrapper) -> Wrapper: ...
def greater_than(x: Operand, y: Operand) -> Any:
    """Compare, as `x > y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64

    >>> phi.greater_than([2, 3], 2)
    array([False,  True])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_greater_than.plans.get(_key) or _rt.plan(_op_greater_than, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating")),
    infer=_infer_greater_than,
    shapes=_shapes_greater_than,
)


@overload
def greater_equal(x: Data, y: Data) -> Array: ...
@overload
def greater_equal(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def greater_equal(x: Data, y: Wrapper) -> Wrapper: ...
def greater_equal(x: Operand, y: Operand) -> Any:
    """Compare, as `x >= y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer, float16, float32, float64

    >>> phi.greater_equal([1, 2], 2)
    array([False,  True])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_greater_equal.plans.get(_key) or _rt.plan(_op_greater_equal, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating")),
    infer=_infer_greater_equal,
    shapes=_shapes_greater_equal,
)


@overload
def bitwise_and(x: Data, y: Data) -> Array: ...
@overload
def bitwise_and(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def bitwise_and(x: Data, y: Wrapper) -> Wrapper: ...
def bitwise_and(x: Operand, y: Operand) -> Any:
    """Combine bits or bools, as `x & y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer

    >>> phi.bitwise_and([6, 5], 3)
    array([2, 1])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_bitwise_and.plans.get(_key) or _rt.plan(_op_bitwise_and, _key, (x, y), ())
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
)


@overload
def bitwise_or(x: Data, y: Data) -> Array: ...
@overload
def bitwise_or(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def bitwise_or(x: Data, y: Wrapper) -> Wrapper: ...
def bitwise_or(x: Operand, y: Operand) -> Any:
    """Combine bits or bools, as `x | y` does.

    Shapes: (...), (...) -> (...)
    Dtypes: bool, integer

    >>> phi.bitwise_or([4, 5], 2)
    array([6, 7])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_bitwise_or.plans.get(_key) or _rt.plan(_op_bitwise_or, _key, (x, y), ())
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
)


@overload
def bitwise_not(x: Data) -> Array: ...
@overload
def bitwise_not(x: Wrapper) -> Wrapper: ...
def bitwise_not(x: Operand) -> Any:
    """Invert bits or bools, as `~x` does.

    Shapes: (...) -> (...)
    Dtypes: bool, integer

    >>> phi.bitwise_not([True, False])
    array([False,  True])
    """
    _key = _keys[x.__class__](x)
    _run = _op_bitwise_not.plans.get(_key) or _rt.plan(_op_bitwise_not, _key, (x,), ())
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
    ],
)
