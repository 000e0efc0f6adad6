# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The products ops."""

from __future__ import annotations

from typing import Any, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Ints, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def vector_norm(
    x: Data,
    axis: Ints | None = None,
    *,
    keepdim: bool = False,
    ord: float = 2.0,
) -> Array: ...
@overload
def vector_norm(
    x: Wrapper,
    axis: Ints | None = None,
    *,
    keepdim: bool = False,
    ord: float = 2.0,
) -> Wrapper: ...
def vector_norm(
    x: Operand,
    axis: Ints | None = None,
    *,
    keepdim: bool = False,
    ord: float = 2.0,
) -> Any:
    """Take the `ord`-norm over some axes, or all. It overflows or underflows only if the result
    does.

    `ord` may be any number: 0 counts the non-zeros, and `inf` gives the largest size. The
    gradient is zero at a zero vector, and at a zero element.

    Args:
        x: The array.
        axis: The axes that make up a vector. None means all.
        keepdim: Whether the axes that are reduced stay, with size 1.
        ord: The order of the norm.

    Returns:
        out: The norm of each vector.

    Dtypes: float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.vector_norm([3e200, 4e200]) / 1e200
    np.float64(5.0)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis), _freeze(keepdim), _freeze(ord))
        _run = _op_vector_norm.plans.get(_key) or _rt.plan(
            _op_vector_norm,
            _key,
            (x,),
            (axis, keepdim, ord),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_vector_norm, (x,), (axis, keepdim, ord))
    return _run(x)


def _infer_vector_norm(x: Meta, axis: tuple[int, ...] | None, keepdim: bool, ord: float) -> Any:
    return _infermeta.reduce_to_real(x, axis, keepdim)


def _compose_vector_norm(x: Any, axis: tuple[int, ...] | None, keepdim: bool, ord: float) -> Any:
    return _rt.run_rule(_op_vector_norm, _rule_vector_norm, x, axis=axis, keepdim=keepdim, ord=ord)


_rule_vector_norm = _rt.Reference("phi.composites.norms:vector_norm", _PLACE)
_op_vector_norm = _rt.Op(
    "vector_norm",
    vector_norm,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
        _rt.Attribute("keepdim", "bool", default=False),
        _rt.Attribute("ord", "float", default=2.0),
    ),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_vector_norm,
    composite=_compose_vector_norm,
    testing=_rt.Testing(
        {"x": _rt.Sample("distinct")},
        {"axis": (None, (-1,)), "ord": (2.0, 1.0, 3.0, 0.0, -1.5, 1e309, -1e309)},
    ),
)


@overload
def matrix_norm(x: Data, *, keepdim: bool = False, ord: float | str = "fro") -> Array: ...
@overload
def matrix_norm(x: Wrapper, *, keepdim: bool = False, ord: float | str = "fro") -> Wrapper: ...
def matrix_norm(x: Operand, *, keepdim: bool = False, ord: float | str = "fro") -> Any:
    """Take a norm of each matrix.

    `ord` is "fro" or "nuc"; 2 or -2 for the largest or smallest singular value; 1 or -1 for the
    largest or smallest column sum of sizes; and `inf` or `-inf` for the same of rows.

    Args:
        x: A matrix, or a batch of them.
        keepdim: Whether the axes that are reduced stay, with size 1.
        ord: Which norm to take.

    Returns:
        out: The norm of each matrix.

    Dtypes: float32, float64, complex64, complex128

    >>> phi.matrix_norm([[1.0, -2.0], [3.0, 4.0]], ord=1)
    array(6.)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(keepdim), _freeze(ord))
        _run = _op_matrix_norm.plans.get(_key) or _rt.plan(
            _op_matrix_norm,
            _key,
            (x,),
            (keepdim, ord),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_matrix_norm, (x,), (keepdim, ord))
    return _run(x)


def _infer_matrix_norm(x: Meta, keepdim: bool, ord: float | str) -> Any:
    return _infermeta.matrix_norm(x, keepdim, ord)


def _compose_matrix_norm(x: Any, keepdim: bool, ord: float | str) -> Any:
    return _rt.run_rule(_op_matrix_norm, _rule_matrix_norm, x, keepdim=keepdim, ord=ord)


_rule_matrix_norm = _rt.Reference("phi.composites.norms:matrix_norm", _PLACE)
_op_matrix_norm = _rt.Op(
    "matrix_norm",
    matrix_norm,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("keepdim", "bool", default=False),
        _rt.Attribute("ord", "order", default="fro"),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_matrix_norm,
    composite=_compose_matrix_norm,
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned", shapes=((2, 3, 4),))},
        {"ord": ("fro", "nuc", 1, -1, 2, -2, 1e309, -1e309)},
    ),
)


@overload
def trace(x: Data, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array: ...
@overload
def trace(x: Wrapper, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Wrapper: ...
def trace(x: Operand, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    """Sum a diagonal. As in NumPy the axes default to the first two.

    Args:
        x: The array.
        offset: 0 is the main diagonal, and a positive number is above it.
        axis1: The axis of the rows.
        axis2: The axis of the columns.

    Returns:
        out: The sum, without those two axes.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.trace([[1, 2], [3, 4]])
    array(5)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(offset), _freeze(axis1), _freeze(axis2))
        _run = _op_trace.plans.get(_key) or _rt.plan(_op_trace, _key, (x,), (offset, axis1, axis2))
    except _rt.Traced:
        _run = _rt.bridged(_op_trace, (x,), (offset, axis1, axis2))
    return _run(x)


def _compose_trace(x: Any, offset: int, axis1: int, axis2: int) -> Any:
    return _ops.sum(_ops.diagonal(x, offset, axis1, axis2), -1)


_op_trace = _rt.Op(
    "trace",
    trace,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("offset", "int", default=0),
        _rt.Attribute("axis1", "int", default=0),
        _rt.Attribute("axis2", "int", default=1),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    composite=_compose_trace,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 4, 2, 3),))},
        {"offset": (0, -1), "axis1": (0, 2), "axis2": (1, -1)},
    ),
)


@overload
def dot(x: Data, y: Data) -> Array: ...
@overload
def dot(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def dot(x: Data, y: Wrapper) -> Wrapper: ...
def dot(x: Operand, y: Operand) -> Any:
    """Sum products over the last axis of `x` and the second last, or only, axis of `y`, as NumPy
    does.

    Args:
        x: The first factor.
        y: The second factor.

    Returns:
        out: The product.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.dot([1, 2], [3, 4])
    array(11)
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_dot.plans.get(_key) or _rt.plan(_op_dot, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_dot, (x, y), ())
    return _run(x, y)


def _infer_dot(x: Meta, y: Meta) -> Any:
    return _infermeta.dot(x, y)


def _compose_dot(x: Any, y: Any) -> Any:
    return _rt.run_rule(_op_dot, _rule_dot, x, y)


_rule_dot = _rt.Reference("phi.composites.products:dot", _PLACE)
_op_dot = _rt.Op(
    "dot",
    dot,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_dot,
    composite=_compose_dot,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3),)), "y": _rt.Sample("any", shapes=((2, 3, 4),))},
        {},
        reference=_rt.Reference("numpy:dot", _PLACE),
    ),
)


@overload
def vecdot(x: Data, y: Data, *, axis: int = -1) -> Array: ...
@overload
def vecdot(x: Wrapper, y: Operand, *, axis: int = -1) -> Wrapper: ...
@overload
def vecdot(x: Data, y: Wrapper, *, axis: int = -1) -> Wrapper: ...
def vecdot(x: Operand, y: Operand, *, axis: int = -1) -> Any:
    """Sum `conj(x) * y` along an axis, which each array counts among its own. The other dims
    broadcast.

    Args:
        x: The first factor.
        y: The second factor.
        axis: The axis that holds the vectors.

    Returns:
        out: The product.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.vecdot([[1, 2], [3, 4]], [1, 10])
    array([21, 43])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y), _freeze(axis))
        _run = _op_vecdot.plans.get(_key) or _rt.plan(_op_vecdot, _key, (x, y), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_vecdot, (x, y), (axis,))
    return _run(x, y)


def _infer_vecdot(x: Meta, y: Meta, axis: int) -> Any:
    return _infermeta.vecdot(x, y, axis)


def _compose_vecdot(x: Any, y: Any, axis: int) -> Any:
    return _rt.run_rule(_op_vecdot, _rule_vecdot, x, y, axis=axis)


_rule_vecdot = _rt.Reference("phi.composites.products:vecdot", _PLACE)
_op_vecdot = _rt.Op(
    "vecdot",
    vecdot,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=-1),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_vecdot,
    composite=_compose_vecdot,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 2, 3),)), "y": _rt.Sample("any", shapes=((3, 1, 3),))},
        {"axis": (-1, 0)},
    ),
)


@overload
def tensordot(x: Data, y: Data, axes: Any = 2) -> Array: ...
@overload
def tensordot(x: Wrapper, y: Operand, axes: Any = 2) -> Wrapper: ...
@overload
def tensordot(x: Data, y: Wrapper, axes: Any = 2) -> Wrapper: ...
def tensordot(x: Operand, y: Operand, axes: Any = 2) -> Any:
    """Sum products over the last and first `axes` axes, or over the two lists of axes in `axes`.

    Args:
        x: The first factor.
        y: The second factor.
        axes: How many axes to sum over, or a list of them for each factor.

    Returns:
        out: The product.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.tensordot(np.ones((2, 3, 4)), np.ones((4, 3)), ([1, 2], [1, 0]))
    array([12., 12.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y), _freeze(axes))
        _run = _op_tensordot.plans.get(_key) or _rt.plan(_op_tensordot, _key, (x, y), (axes,))
    except _rt.Traced:
        _run = _rt.bridged(_op_tensordot, (x, y), (axes,))
    return _run(x, y)


def _infer_tensordot(x: Meta, y: Meta, axes: Any) -> Any:
    return _infermeta.tensordot(x, y, axes)


def _compose_tensordot(x: Any, y: Any, axes: Any) -> Any:
    return _rt.run_rule(_op_tensordot, _rule_tensordot, x, y, axes=axes)


_rule_tensordot = _rt.Reference("phi.composites.products:tensordot", _PLACE)
_op_tensordot = _rt.Op(
    "tensordot",
    tensordot,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axes", "pairs", default=2),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_tensordot,
    composite=_compose_tensordot,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3, 4),)), "y": _rt.Sample("any", shapes=((3, 4, 2),))},
        {"axes": (2, 0, ((0, 1), (2, 0)))},
    ),
)


@overload
def outer(x: Data, y: Data) -> Array: ...
@overload
def outer(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def outer(x: Data, y: Wrapper) -> Wrapper: ...
def outer(x: Operand, y: Operand) -> Any:
    """Multiply each element of `x` by each of `y`. Both are flattened first.

    Args:
        x: The first factor.
        y: The second factor.

    Returns:
        out: The product.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.outer([1, 2], [3, 4])
    array([[3, 4],
           [6, 8]])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_outer.plans.get(_key) or _rt.plan(_op_outer, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_outer, (x, y), ())
    return _run(x, y)


def _infer_outer(x: Meta, y: Meta) -> Any:
    return _infermeta.outer(x, y)


def _compose_outer(x: Any, y: Any) -> Any:
    return _ops.multiply(_ops.reshape(x, (x.size, 1)), _ops.reshape(y, y.size))


_op_outer = _rt.Op(
    "outer",
    outer,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_outer,
    composite=_compose_outer,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 2),)), "y": _rt.Sample("any", shapes=((3,),))},
        {},
        reference=_rt.Reference("numpy:outer", _PLACE),
    ),
)


@overload
def cross(x: Data, y: Data, axis: int = -1) -> Array: ...
@overload
def cross(x: Wrapper, y: Operand, axis: int = -1) -> Wrapper: ...
@overload
def cross(x: Data, y: Wrapper, axis: int = -1) -> Wrapper: ...
def cross(x: Operand, y: Operand, axis: int = -1) -> Any:
    """Take the cross product of vectors of length 3 along `axis`. The other dims broadcast.

    Args:
        x: The first factor.
        y: The second factor.
        axis: The axis that holds the vectors.

    Returns:
        out: The product.

    Dtypes: integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.cross([1, 0, 0], [0, 1, 0])
    array([0, 0, 1])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y), _freeze(axis))
        _run = _op_cross.plans.get(_key) or _rt.plan(_op_cross, _key, (x, y), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_cross, (x, y), (axis,))
    return _run(x, y)


def _infer_cross(x: Meta, y: Meta, axis: int) -> Any:
    return _infermeta.cross(x, y, axis)


def _compose_cross(x: Any, y: Any, axis: int) -> Any:
    return _rt.run_rule(_op_cross, _rule_cross, x, y, axis=axis)


_rule_cross = _rt.Reference("phi.composites.products:cross", _PLACE)
_op_cross = _rt.Op(
    "cross",
    cross,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=-1),),
    dtypes=_rt.dtypes.expand(("integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_cross,
    composite=_compose_cross,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 1, 3),)), "y": _rt.Sample("any", shapes=((3, 2, 3),))},
        {"axis": (-1, 0)},
    ),
)


@overload
def kron(x: Data, y: Data) -> Array: ...
@overload
def kron(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def kron(x: Data, y: Wrapper) -> Wrapper: ...
def kron(x: Operand, y: Operand) -> Any:
    """Take the Kronecker product, over all axes as NumPy does. Use `vmap` for a batch.

    Args:
        x: The first factor.
        y: The second factor.

    Returns:
        out: The product.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.kron([1, 10], [1, 2])
    array([ 1,  2, 10, 20])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_kron.plans.get(_key) or _rt.plan(_op_kron, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_kron, (x, y), ())
    return _run(x, y)


def _infer_kron(x: Meta, y: Meta) -> Any:
    return _infermeta.kron(x, y)


def _compose_kron(x: Any, y: Any) -> Any:
    return _rt.run_rule(_op_kron, _rule_kron, x, y)


_rule_kron = _rt.Reference("phi.composites.products:kron", _PLACE)
_op_kron = _rt.Op(
    "kron",
    kron,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_kron,
    composite=_compose_kron,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3),)), "y": _rt.Sample("any", shapes=((2, 2, 2),))},
        {},
        reference=_rt.Reference("numpy:kron", _PLACE),
    ),
)


@overload
def einsum(equation: str, *operands: Data) -> Array: ...
@overload
def einsum(equation: str, *operands: Wrapper) -> Wrapper: ...
@overload
def einsum(equation: str, *operands: Operand) -> Any: ...
def einsum(equation: str, *operands: Operand) -> Any:
    """Sum products of the operands as Einstein's notation says, such as `"...ij,...jk->...ik"`.

    It takes NumPy's equations, or its lists of labels after each operand, and multiplies two
    operands at a time in a cheap order.

    Args:
        equation: The labels of each operand's axes and, after `->`, of the result's.
        operands: The factors.

    Returns:
        out: The product.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.einsum("ii,i->", [[1, 2], [3, 4]], [10, 1])
    array(14)
    """
    operands, equation = _adapt_einsum(operands, equation)
    try:
        _key = (_rt.list_key(operands), _freeze(equation))
        _run = _op_einsum.plans.get(_key) or _rt.plan(_op_einsum, _key, (operands,), (equation,))
    except _rt.Traced:
        _run = _rt.bridged(_op_einsum, (operands,), (equation,))
    return _run(*operands)


def _infer_einsum(operands: list[Meta], equation: str) -> Any:
    return _infermeta.einsum(operands, equation)


def _compose_einsum(operands: list[Any], equation: str) -> Any:
    return _rt.run_rule(_op_einsum, _rule_einsum, operands, equation=equation)


_rule_einsum = _rt.Reference("phi.composites.einsum:einsum", _PLACE)
_adapt_einsum = _rt.Reference("phi.composites.arguments:einsum", _PLACE).function
_op_einsum = _rt.Op(
    "einsum",
    einsum,
    inputs=(_rt.Input("operands", is_list=True),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("equation", "str"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_einsum,
    composite=_compose_einsum,
    testing=_rt.Testing(
        {"operands": _rt.Sample("any", shapes=((2, 3, 3), (3, 2), (1, 2)))},
        {"equation": ("...ii,ij,kj", "aij,jb,cb->ca")},
    ),
)

_rt.install(
    __name__,
    [
        _op_vector_norm,
        _op_matrix_norm,
        _op_trace,
        _op_dot,
        _op_vecdot,
        _op_tensordot,
        _op_outer,
        _op_cross,
        _op_kron,
        _op_einsum,
    ],
    [],
)
