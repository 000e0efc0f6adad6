# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The indexing ops."""

from __future__ import annotations

import builtins as _builtins
from collections.abc import Sequence
from typing import Any, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, DType, DTypeLike, Ints, Meta, Operand, Wrapper
from phi.ops.results import SetitemGradResult as SetitemGradResult

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def gather(x: Data, indices: Data, axis: int | None = None) -> Array: ...
@overload
def gather(x: Wrapper, indices: Operand, axis: int | None = None) -> Wrapper: ...
@overload
def gather(x: Data, indices: Wrapper, axis: int | None = None) -> Wrapper: ...
def gather(x: Operand, indices: Operand, axis: int | None = None) -> Any:
    """Take elements by their positions along an axis, or in the flattened array, as `numpy.take`
    does.

    Args:
        x: The array.
        indices: The positions. A negative one counts from the end.
        axis: The axis along which the positions count.

    Returns:
        out: The elements. The axes of `indices` take the place of `axis`.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.gather([[1, 2], [3, 4]], [1, 1], axis=0)
    array([[3, 4],
           [3, 4]])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[indices.__class__](indices), _freeze(axis))
        _run = _op_gather.plans.get(_key) or _rt.plan(_op_gather, _key, (x, indices), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_gather, (x, indices), (axis,))
    return _run(x, indices)


def _infer_gather(x: Meta, indices: Meta, axis: int | None) -> Any:
    return _infermeta.gather(x, indices, axis)


def _compose_gather(x: Any, indices: Any, axis: int | None) -> Any:
    return _rt.run_rule(_op_gather, _rule_gather, x, indices, axis=axis)


_rule_gather = _rt.Reference("phi.composites.indexing:gather", _PLACE)
_op_gather = _rt.Op(
    "gather",
    gather,
    inputs=(
        _rt.Input("x"),
        _rt.Input("indices", promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_gather,
    composite=_compose_gather,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 4),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((2, 3),)),
        },
        {"axis": (None, 0, -1)},
    ),
)


@overload
def take_along_axis(x: Data, indices: Data, axis: int | None = -1) -> Array: ...
@overload
def take_along_axis(x: Wrapper, indices: Operand, axis: int | None = -1) -> Wrapper: ...
@overload
def take_along_axis(x: Data, indices: Wrapper, axis: int | None = -1) -> Wrapper: ...
def take_along_axis(x: Operand, indices: Operand, axis: int | None = -1) -> Any:
    """Take elements along an axis, with other positions for each row. The other dims broadcast.

    Args:
        x: The array.
        indices: The positions. A negative one counts from the end.
        axis: The axis along which the positions count.

    Returns:
        out: An element for each of `indices`.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.take_along_axis([[1, 2], [3, 4]], [[1], [0]], axis=1)
    array([[2],
           [3]])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[indices.__class__](indices), _freeze(axis))
        _run = _op_take_along_axis.plans.get(_key) or _rt.plan(
            _op_take_along_axis,
            _key,
            (x, indices),
            (axis,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_take_along_axis, (x, indices), (axis,))
    return _run(x, indices)


def _infer_take_along_axis(x: Meta, indices: Meta, axis: int | None) -> Any:
    return _infermeta.take_along_axis(x, indices, axis)


def _compose_take_along_axis(x: Any, indices: Any, axis: int | None) -> Any:
    return _rt.run_rule(_op_take_along_axis, _rule_take_along_axis, x, indices, axis=axis)


_rule_take_along_axis = _rt.Reference("phi.composites.indexing:take_along_axis", _PLACE)
_op_take_along_axis = _rt.Op(
    "take_along_axis",
    take_along_axis,
    inputs=(
        _rt.Input("x"),
        _rt.Input("indices", promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=-1, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_take_along_axis,
    composite=_compose_take_along_axis,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 4),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((3, 4),)),
        },
        {"axis": (0, -1)},
    ),
)


@overload
def put_along_axis(x: Data, indices: Data, values: Data, axis: int | None = -1) -> Array: ...
@overload
def put_along_axis(
    x: Wrapper,
    indices: Operand,
    values: Operand,
    axis: int | None = -1,
) -> Wrapper: ...
@overload
def put_along_axis(
    x: Data,
    indices: Wrapper,
    values: Operand,
    axis: int | None = -1,
) -> Wrapper: ...
@overload
def put_along_axis(x: Data, indices: Data, values: Wrapper, axis: int | None = -1) -> Wrapper: ...
def put_along_axis(x: Operand, indices: Operand, values: Operand, axis: int | None = -1) -> Any:
    """Return `x` with `values` in the places that `take_along_axis` would read.

    Of several writes to one element, the last wins.

    Args:
        x: The array.
        indices: The positions. A negative one counts from the end.
        values: What to write. It broadcasts to the places.
        axis: The axis along which the positions count.

    Returns:
        out: A changed copy of `x`.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.put_along_axis([[1, 2], [3, 4]], [[1], [0]], 0, axis=1)
    array([[1, 0],
           [0, 4]])
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[indices.__class__](indices),
            _keys[values.__class__](values),
            _freeze(axis),
        )
        _run = _op_put_along_axis.plans.get(_key) or _rt.plan(
            _op_put_along_axis,
            _key,
            (x, indices, values),
            (axis,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_put_along_axis, (x, indices, values), (axis,))
    return _run(x, indices, values)


def _infer_put_along_axis(x: Meta, indices: Meta, values: Meta, axis: int | None) -> Any:
    return _infermeta.put_along_axis(x, indices, values, axis)


def _compose_put_along_axis(x: Any, indices: Any, values: Any, axis: int | None) -> Any:
    return _rt.run_rule(_op_put_along_axis, _rule_put_along_axis, x, indices, values, axis=axis)


_rule_put_along_axis = _rt.Reference("phi.composites.indexing:put_along_axis", _PLACE)
_op_put_along_axis = _rt.Op(
    "put_along_axis",
    put_along_axis,
    inputs=(
        _rt.Input("x"),
        _rt.Input("indices", promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
        _rt.Input("values"),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=-1, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_put_along_axis,
    composite=_compose_put_along_axis,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 4),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((3, 4),)),
            "values": _rt.Sample("any", shapes=((3, 4),)),
        },
        {"axis": (0, -1)},
    ),
)


@overload
def scatter_add(x: Data, indices: Data, values: Data, axis: int | None = -1) -> Array: ...
@overload
def scatter_add(
    x: Wrapper,
    indices: Operand,
    values: Operand,
    axis: int | None = -1,
) -> Wrapper: ...
@overload
def scatter_add(x: Data, indices: Wrapper, values: Operand, axis: int | None = -1) -> Wrapper: ...
@overload
def scatter_add(x: Data, indices: Data, values: Wrapper, axis: int | None = -1) -> Wrapper: ...
def scatter_add(x: Operand, indices: Operand, values: Operand, axis: int | None = -1) -> Any:
    """Return `x` with `values` added in the places that `take_along_axis` would read. Repeats
    accumulate.

    Args:
        x: The array.
        indices: The positions. A negative one counts from the end.
        values: What to add. It broadcasts to the places.
        axis: The axis along which the positions count.

    Returns:
        out: A changed copy of `x`.

    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.scatter_add([[0, 0], [0, 0]], [[1, 1], [0, 1]], [1, 10], axis=1)
    array([[ 0, 11],
           [ 1, 10]])
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[indices.__class__](indices),
            _keys[values.__class__](values),
            _freeze(axis),
        )
        _run = _op_scatter_add.plans.get(_key) or _rt.plan(
            _op_scatter_add,
            _key,
            (x, indices, values),
            (axis,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_scatter_add, (x, indices, values), (axis,))
    return _run(x, indices, values)


def _infer_scatter_add(x: Meta, indices: Meta, values: Meta, axis: int | None) -> Any:
    return _infermeta.put_along_axis(x, indices, values, axis)


def _compose_scatter_add(x: Any, indices: Any, values: Any, axis: int | None) -> Any:
    return _rt.run_rule(_op_scatter_add, _rule_scatter_add, x, indices, values, axis=axis)


_rule_scatter_add = _rt.Reference("phi.composites.indexing:scatter_add", _PLACE)
_op_scatter_add = _rt.Op(
    "scatter_add",
    scatter_add,
    inputs=(
        _rt.Input("x"),
        _rt.Input("indices", promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
        _rt.Input("values"),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=-1, nullable=True),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_scatter_add,
    composite=_compose_scatter_add,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 4),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((3, 4),)),
            "values": _rt.Sample("any", shapes=((3, 4),)),
        },
        {"axis": (0, -1)},
    ),
)


@overload
def one_hot(indices: Data, num_classes: int, *, dtype: DTypeLike = "float32") -> Array: ...
@overload
def one_hot(indices: Wrapper, num_classes: int, *, dtype: DTypeLike = "float32") -> Wrapper: ...
def one_hot(indices: Operand, num_classes: int, *, dtype: DTypeLike = "float32") -> Any:
    """Add a last axis of `num_classes` elements, which are 1 at each index and 0 elsewhere.

    The result is float32 by default. An index below 0, or not below `num_classes`, raises.

    Args:
        indices: The class of each element.
        num_classes: How many classes there are.
        dtype: The dtype of the result.

    Returns:
        out: A row for each index.

    Shapes: (...) -> (..., num_classes), where num_classes = num_classes
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.one_hot([2, 0], 3)
    array([[0., 0., 1.],
           [1., 0., 0.]], dtype=float32)
    """
    try:
        _key = (_keys[indices.__class__](indices), _freeze(num_classes), _freeze(dtype))
        _run = _op_one_hot.plans.get(_key) or _rt.plan(
            _op_one_hot,
            _key,
            (indices,),
            (num_classes, dtype),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_one_hot, (indices,), (num_classes, dtype))
    return _run(indices)


def _infer_one_hot(indices: Meta, num_classes: int, dtype: DType) -> Meta:
    _dims = _infermeta.match(_shapes_one_hot, indices)
    _dims.derive("num_classes", lambda: num_classes)
    return Meta(_dims.shape_of("out"), dtype)


def _compose_one_hot(indices: Any, num_classes: int, dtype: DType) -> Any:
    return _rt.run_rule(_op_one_hot, _rule_one_hot, indices, num_classes=num_classes, dtype=dtype)


_shapes_one_hot = _rt.ShapeSignature(
    (_rt.Pattern("indices", ...),),
    (_rt.Pattern("out", ..., "num_classes"),),
)
_rule_one_hot = _rt.Reference("phi.composites.indexing:one_hot", _PLACE)
_op_one_hot = _rt.Op(
    "one_hot",
    one_hot,
    inputs=(_rt.Input("indices", promoted=False, dtypes=_rt.dtypes.expand(("integer",))),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("num_classes", "int"),
        _rt.Attribute("dtype", "dtype", default="float32"),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_one_hot,
    shapes=_shapes_one_hot,
    composite=_compose_one_hot,
    testing=_rt.Testing(
        {"indices": _rt.Sample("between", bounds=(0.0, 2.0))},
        {"num_classes": (3, 5)},
    ),
)


def checked_classes(indices: Any, num_classes: int) -> Any:
    """Return indices as int64, or raise unless each lies from 0 to `num_classes - 1`.

    Shapes: (...) -> (...)
    Dtypes: integer
    """
    try:
        _key = (_keys[indices.__class__](indices), _freeze(num_classes))
        _run = _op_checked_classes.plans.get(_key) or _rt.plan(
            _op_checked_classes,
            _key,
            (indices,),
            (num_classes,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_checked_classes, (indices,), (num_classes,))
    return _run(indices)


def _infer_checked_classes(indices: Meta, num_classes: int) -> Meta:
    _dims = _infermeta.match(_shapes_checked_classes, indices)
    return Meta(_dims.shape_of("out"), "int64")


_shapes_checked_classes = _rt.ShapeSignature(
    (_rt.Pattern("indices", ...),),
    (_rt.Pattern("out", ...),),
)
_op_checked_classes = _rt.Op(
    "checked_classes",
    checked_classes,
    inputs=(_rt.Input("indices"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("num_classes", "int"),),
    dtypes=_rt.dtypes.expand(("integer",)),
    infer=_infer_checked_classes,
    shapes=_shapes_checked_classes,
    lowering=_rt.Reference("phi.compiler.lowerings.indexing:checked_classes", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {"indices": _rt.Sample("between", bounds=(0.0, 2.0))},
        {"num_classes": (3, 5)},
    ),
)


@overload
def index_add(x: Data, index: Data, value: Data, axis: int = 0) -> Array: ...
@overload
def index_add(x: Wrapper, index: Operand, value: Operand, axis: int = 0) -> Wrapper: ...
@overload
def index_add(x: Data, index: Wrapper, value: Operand, axis: int = 0) -> Wrapper: ...
@overload
def index_add(x: Data, index: Data, value: Wrapper, axis: int = 0) -> Wrapper: ...
def index_add(x: Operand, index: Operand, value: Operand, axis: int = 0) -> Any:
    """Return `x` with `value` added at some positions along an axis. Repeated positions accumulate.

    Args:
        x: The array.
        index: The positions.
        value: What to add at each.
        axis: The axis along which the positions count.

    Returns:
        out: A new array like `x`.

    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.index_add([0, 0, 0], [2, 0, 2], [1, 10, 100])
    array([ 10,   0, 101])
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[index.__class__](index),
            _keys[value.__class__](value),
            _freeze(axis),
        )
        _run = _op_index_add.plans.get(_key) or _rt.plan(
            _op_index_add,
            _key,
            (x, index, value),
            (axis,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_index_add, (x, index, value), (axis,))
    return _run(x, index, value)


def _infer_index_add(x: Meta, index: Meta, value: Meta, axis: int) -> Any:
    return _infermeta.index_add(x, index, value, axis)


def _compose_index_add(x: Any, index: Any, value: Any, axis: int) -> Any:
    return _rt.run_rule(_op_index_add, _rule_index_add, x, index, value, axis=axis)


_rule_index_add = _rt.Reference("phi.composites.indexing:index_add", _PLACE)
_op_index_add = _rt.Op(
    "index_add",
    index_add,
    inputs=(
        _rt.Input("x"),
        _rt.Input("index", promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
        _rt.Input("value"),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=0),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_index_add,
    composite=_compose_index_add,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 3),)),
            "index": _rt.Sample("between", bounds=(-2.0, 1.0), shapes=((3,),)),
            "value": _rt.Sample("any", shapes=((3, 3),)),
        },
        {"axis": (0, -1)},
    ),
)


def getitem(x: Any, indices: Sequence[Any], key: tuple[Any, ...]) -> Any:
    """Return `x[key]`, with `indices` in the places that the key leaves for arrays.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128
    """
    indices = _rt.as_list("getitem", "indices", indices)
    try:
        _key = (_keys[x.__class__](x), _rt.list_key(indices), _freeze(key))
        _run = _op_getitem.plans.get(_key) or _rt.plan(_op_getitem, _key, (x, indices), (key,))
    except _rt.Traced:
        _run = _rt.bridged(_op_getitem, (x, indices), (key,))
    return _run(x, *indices)


def _infer_getitem(x: Meta, indices: list[Meta], key: tuple[Any, ...]) -> Any:
    return _infermeta.getitem(x, indices, key)


def _backward_getitem(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    indices: Any,
    out: Any,
    out_grad: Any,
    key: tuple[Any, ...],
) -> tuple[Any, ...]:
    x_grad: Any = _ops.add_items(out_grad, indices, key, x.shape)
    return (x_grad, None)


_op_getitem = _rt.Op(
    "getitem",
    getitem,
    inputs=(
        _rt.Input("x"),
        _rt.Input("indices", is_list=True, promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("key", "index"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_getitem,
    backward=_rt.Backward(_backward_getitem, saves={"x": (1,)}),
    batching=_rt.Reference("phi.rules.batching:getitem", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.indexing:getitem", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 4),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((5,),)),
        },
        {"key": (("array", _builtins.slice(1, None, None)), (..., None, "array"))},
    ),
)


def add_items(x: Any, indices: Sequence[Any], key: tuple[Any, ...], shape: Ints) -> Any:
    """Add `x` to the part `[key]` of an array of zeros, once for each time that it is indexed.

    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128
    """
    indices = _rt.as_list("add_items", "indices", indices)
    try:
        _key = (_keys[x.__class__](x), _rt.list_key(indices), _freeze(key), _freeze(shape))
        _run = _op_add_items.plans.get(_key) or _rt.plan(
            _op_add_items,
            _key,
            (x, indices),
            (key, shape),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_add_items, (x, indices), (key, shape))
    return _run(x, *indices)


def _infer_add_items(
    x: Meta,
    indices: list[Meta],
    key: tuple[Any, ...],
    shape: tuple[int, ...],
) -> Any:
    return _infermeta.add_items(x, indices, key, shape)


def _backward_add_items(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    indices: Any,
    out: Any,
    out_grad: Any,
    key: tuple[Any, ...],
    shape: tuple[int, ...],
) -> tuple[Any, ...]:
    x_grad: Any = _ops.getitem(out_grad, indices, key)
    return (x_grad, None)


_op_add_items = _rt.Op(
    "add_items",
    add_items,
    inputs=(
        _rt.Input("x"),
        _rt.Input("indices", is_list=True, promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("key", "index"), _rt.Attribute("shape", "int[]")),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_add_items,
    backward=_rt.Backward(_backward_add_items, saves={"x": (1,)}),
    batching=_rt.Reference("phi.rules.batching:add_items", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.indexing:add_items", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((5, 3),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((5,),)),
        },
        {"key": (("array", _builtins.slice(1, None, None)),), "shape": ((3, 4),)},
    ),
)


def add_at(x: Any, value: Any, indices: Sequence[Any], key: tuple[Any, ...]) -> Any:
    """Return `x` with `value` added to `x[key]`, once for each time that an element is indexed.

    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    indices = _rt.as_list("add_at", "indices", indices)
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[value.__class__](value),
            _rt.list_key(indices),
            _freeze(key),
        )
        _run = _op_add_at.plans.get(_key) or _rt.plan(_op_add_at, _key, (x, value, indices), (key,))
    except _rt.Traced:
        _run = _rt.bridged(_op_add_at, (x, value, indices), (key,))
    return _run(x, value, *indices)


def _infer_add_at(x: Meta, value: Meta, indices: list[Meta], key: tuple[Any, ...]) -> Any:
    return _infermeta.setitem(x, value, indices, key)


def _backward_add_at(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    value: Any,
    indices: Any,
    out: Any,
    out_grad: Any,
    key: tuple[Any, ...],
) -> tuple[Any, ...]:
    x_grad: Any = None
    value_grad: Any = None
    if _needs[0]:
        x_grad = out_grad
    if _needs[1]:
        value_grad = _ops.getitem(out_grad, indices, key)
    return (x_grad, value_grad, None)


_op_add_at = _rt.Op(
    "add_at",
    add_at,
    inputs=(
        _rt.Input("x"),
        _rt.Input("value"),
        _rt.Input("indices", is_list=True, promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("key", "index"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_add_at,
    backward=_rt.Backward(_backward_add_at, saves={"x": (), "value": (2,)}),
    batching=_rt.Reference("phi.rules.batching:setitem", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.indexing:add_at", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 4),)),
            "value": _rt.Sample("any", shapes=((5, 3),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((5,),)),
        },
        {"key": (("array", _builtins.slice(1, None, None)),)},
    ),
)


def setitem(x: Any, value: Any, indices: Sequence[Any], key: tuple[Any, ...]) -> Any:
    """Return a copy of `x` in which `x[key] = value`. Of several writes to an element, the last
    wins.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128
    """
    indices = _rt.as_list("setitem", "indices", indices)
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[value.__class__](value),
            _rt.list_key(indices),
            _freeze(key),
        )
        _run = _op_setitem.plans.get(_key) or _rt.plan(
            _op_setitem,
            _key,
            (x, value, indices),
            (key,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_setitem, (x, value, indices), (key,))
    return _run(x, value, *indices)


def _infer_setitem(x: Meta, value: Meta, indices: list[Meta], key: tuple[Any, ...]) -> Any:
    return _infermeta.setitem(x, value, indices, key)


def _backward_setitem(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    value: Any,
    indices: Any,
    out: Any,
    out_grad: Any,
    key: tuple[Any, ...],
) -> tuple[Any, ...]:
    _grads = _ops.setitem_grad(indices, out_grad, key=key)
    return (_grads[0], _grads[1], None)


_op_setitem = _rt.Op(
    "setitem",
    setitem,
    inputs=(
        _rt.Input("x"),
        _rt.Input("value"),
        _rt.Input("indices", is_list=True, promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("key", "index"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_setitem,
    backward=_rt.Backward(_backward_setitem, saves={"x": (2,), "value": (2,)}),
    batching=_rt.Reference("phi.rules.batching:setitem", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.indexing:setitem", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((3, 4),)),
            "value": _rt.Sample("any", shapes=((5, 3),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((5,),)),
        },
        {"key": (("array", _builtins.slice(1, None, None)),)},
    ),
)


def setitem_grad(indices: Sequence[Any], out_grad: Any, key: tuple[Any, ...]) -> Any:
    """An element's gradient goes to the write that won it, or to `x` if there was none."""
    indices = _rt.as_list("setitem_grad", "indices", indices)
    try:
        _key = (_rt.list_key(indices), _keys[out_grad.__class__](out_grad), _freeze(key))
        _run = _op_setitem_grad.plans.get(_key) or _rt.plan(
            _op_setitem_grad,
            _key,
            (indices, out_grad),
            (key,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_setitem_grad, (indices, out_grad), (key,))
    return SetitemGradResult(*_run(*indices, out_grad))


def _infer_setitem_grad(indices: list[Meta], out_grad: Meta, key: tuple[Any, ...]) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:setitem", _PLACE)
    return _function.call_checked(indices, out_grad, key)


def _compose_setitem_grad(indices: list[Any], out_grad: Any, key: tuple[Any, ...]) -> Any:
    return _rt.run_rule(_op_setitem_grad, _rule_setitem_grad, indices, out_grad, key=key)


_rule_setitem_grad = _rt.Reference("phi.rules.indexing:setitem_grad", _PLACE)
_op_setitem_grad = _rt.Op(
    "setitem_grad",
    setitem_grad,
    inputs=(
        _rt.Input("indices", is_list=True, promoted=False, dtypes=_rt.dtypes.expand(("integer",))),
        _rt.Input("out_grad"),
    ),
    outputs=(_rt.Output("x_grad"), _rt.Output("value_grad")),
    attributes=(_rt.Attribute("key", "index"),),
    infer=_infer_setitem_grad,
    composite=_compose_setitem_grad,
    is_gradient=True,
    is_public=False,
)

_rt.install(
    __name__,
    [
        _op_gather,
        _op_take_along_axis,
        _op_put_along_axis,
        _op_scatter_add,
        _op_one_hot,
        _op_checked_classes,
        _op_index_add,
        _op_getitem,
        _op_add_items,
        _op_add_at,
        _op_setitem,
        _op_setitem_grad,
    ],
    [
        _rt.declared_kernel(
            "checked_classes",
            "any",
            _rt.Reference("phi.backends.common.indexing:checked_classes", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "getitem",
            "any",
            _rt.Reference("phi.backends.common.indexing:getitem", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "add_items",
            "any",
            _rt.Reference("phi.backends.common.indexing:add_items", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "add_at",
            "any",
            _rt.Reference("phi.backends.common.indexing:add_at", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "setitem",
            "any",
            _rt.Reference("phi.backends.common.indexing:setitem", _PLACE),
            priority=0,
        ),
    ],
)
