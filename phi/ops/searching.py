# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The searching ops."""

from __future__ import annotations

from typing import Any, Literal, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper
from phi.ops.results import UniqueAllResult as UniqueAllResult

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def nonzero(x: Data) -> list[Array]: ...
@overload
def nonzero(x: Wrapper) -> list[Wrapper]: ...
def nonzero(x: Operand) -> Any:
    """Find the positions of the non-zero elements, in C order, as one array for each axis.

    Args:
        x: The array to search.

    Returns:
        out: The positions along each axis.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.nonzero([[0, 5], [7, 0]])
    [array([0, 1]), array([1, 0])]
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_nonzero.plans.get(_key) or _rt.plan(_op_nonzero, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_nonzero, (x,), ())
    return _run(x)


def _infer_nonzero(x: Meta) -> Any:
    return _infermeta.nonzero(x)


_op_nonzero = _rt.Op(
    "nonzero",
    nonzero,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out", is_list=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_nonzero,
    batching=_rt.Reference("phi.rules.batching:sized_by_values", _PLACE),
)


@overload
def unique_all(x: Data) -> UniqueAllResult[Array]: ...
@overload
def unique_all(x: Wrapper) -> UniqueAllResult[Wrapper]: ...
def unique_all(x: Operand) -> Any:
    """Find the distinct `values`, ascending, with the first position and the count of each.

    `indices` are positions in the flattened array, and `values[inverse_indices]` is `x`. Every
    NaN is distinct. A value's gradient goes to its first position.

    Args:
        x: The array to search.

    Returns:
        values: The distinct values.
        indices: Where each first stands.
        inverse_indices: For each element, the position of its value in `values`.
        counts: How often each appears.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> found = phi.unique_all([5, 2, 5])
    >>> found.values, found.counts
    (array([2, 5]), array([1, 2]))
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_unique_all.plans.get(_key) or _rt.plan(_op_unique_all, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_unique_all, (x,), ())
    return UniqueAllResult(*_run(x))


def _infer_unique_all(x: Meta) -> Any:
    return _infermeta.unique_all(x)


def _compose_unique_all(x: Any) -> Any:
    return _rt.run_rule(_op_unique_all, _rule_unique_all, x)


_rule_unique_all = _rt.Reference("phi.composites.searching:unique_all", _PLACE)
_op_unique_all = _rt.Op(
    "unique_all",
    unique_all,
    inputs=(_rt.Input("x"),),
    outputs=(
        _rt.Output("values"),
        _rt.Output("indices"),
        _rt.Output("inverse_indices"),
        _rt.Output("counts"),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_unique_all,
    composite=_compose_unique_all,
    batching=_rt.Reference("phi.rules.batching:sized_by_values", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("distinct", shapes=((2, 3), ()))}, {}),
)


@overload
def searchsorted(x: Data, values: Data, side: Literal["left", "right"] = "left") -> Array: ...
@overload
def searchsorted(
    x: Wrapper,
    values: Operand,
    side: Literal["left", "right"] = "left",
) -> Wrapper: ...
@overload
def searchsorted(x: Data, values: Wrapper, side: Literal["left", "right"] = "left") -> Wrapper: ...
def searchsorted(x: Operand, values: Operand, side: Literal["left", "right"] = "left") -> Any:
    """Find where each of `values` would go in the ascending last axis of `x`, with NaN last.

    Among equal elements, `side` picks the first place or the one after the last. Any other dims
    of `x` broadcast with those of `values`.

    Args:
        x: The array to search.
        values: The values to place.
        side: Whether a value goes before or after those that equal it.

    Returns:
        out: The position for each value.

    Shapes: (..., n), (...) -> (...)
    Dtypes: bool, integer, float16, bfloat16, float32, float64

    >>> phi.searchsorted([1, 3, 3, 5], [3, 6])
    array([1, 4])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[values.__class__](values), _freeze(side))
        _run = _op_searchsorted.plans.get(_key) or _rt.plan(
            _op_searchsorted,
            _key,
            (x, values),
            (side,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_searchsorted, (x, values), (side,))
    return _run(x, values)


def _infer_searchsorted(x: Meta, values: Meta, side: Literal["left", "right"]) -> Meta:
    _dims = _infermeta.match(_shapes_searchsorted, x, values)
    return Meta(_dims.shape_of("out"), "int64")


_shapes_searchsorted = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n"), _rt.Pattern("values", ...)),
    (_rt.Pattern("out", ...),),
)
_op_searchsorted = _rt.Op(
    "searchsorted",
    searchsorted,
    inputs=(_rt.Input("x"), _rt.Input("values")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("side", "str", default="left", choices=("left", "right")),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating")),
    infer=_infer_searchsorted,
    shapes=_shapes_searchsorted,
    testing=_rt.Testing(
        {"x": _rt.Sample(_rt.Reference("phi.rules.samples:ascending", _PLACE))},
        {},
    ),
)

_rt.install(
    __name__,
    [_op_nonzero, _op_unique_all, _op_searchsorted],
    [
        _rt.declared_kernel(
            "nonzero",
            "any",
            _rt.Reference("phi.backends.common.searching:nonzero", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "searchsorted",
            "any",
            _rt.Reference("phi.backends.common.searching:searchsorted", _PLACE),
            priority=0,
        ),
    ],
)
