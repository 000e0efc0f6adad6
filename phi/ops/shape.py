# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The shape ops."""

from __future__ import annotations

import builtins as _builtins
from collections.abc import Sequence
from typing import Any, Literal, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Ints, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def reshape(x: Data, shape: Ints) -> Array: ...
@overload
def reshape(x: Wrapper, shape: Ints) -> Wrapper: ...
def reshape(x: Operand, shape: Ints) -> Any:
    """Give the same elements, in C order, another shape. One size may be -1, for whatever is left.

    Args:
        x: The array.
        shape: The new shape.

    Returns:
        out: Its elements in their new places.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.reshape([1, 2, 3, 4], (2, -1))
    array([[1, 2],
           [3, 4]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(shape))
        _run = _op_reshape.plans.get(_key) or _rt.plan(_op_reshape, _key, (x,), (shape,))
    except _rt.Traced:
        _run = _rt.bridged(_op_reshape, (x,), (shape,))
    return _run(x)


def _infer_reshape(x: Meta, shape: tuple[int, ...]) -> Any:
    return _infermeta.reshape(x, shape)


def _backward_reshape(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    shape: tuple[int, ...],
) -> tuple[Any, ...]:
    x_grad: Any = _ops.reshape(out_grad, x.shape)
    return (x_grad,)


_op_reshape = _rt.Op(
    "reshape",
    reshape,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("shape", "int[]"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_reshape,
    backward=_rt.Backward(_backward_reshape, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:reshape", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:reshape", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("any", shapes=((2, 3, 2),))}, {"shape": ((3, -1), (12,))}),
)


@overload
def squeeze(x: Data, axis: Ints | None = None) -> Array: ...
@overload
def squeeze(x: Wrapper, axis: Ints | None = None) -> Wrapper: ...
def squeeze(x: Operand, axis: Ints | None = None) -> Any:
    """Drop some axes of size 1, or all of them.

    Args:
        x: The array.
        axis: The axes to drop. None means all of size 1.

    Returns:
        out: Its elements in their new places.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.squeeze([[1, 2]])
    array([1, 2])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_squeeze.plans.get(_key) or _rt.plan(_op_squeeze, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_squeeze, (x,), (axis,))
    return _run(x)


def _infer_squeeze(x: Meta, axis: tuple[int, ...] | None) -> Any:
    return _infermeta.squeeze(x, axis)


def _backward_squeeze(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.reshape(out_grad, x.shape)
    return (x_grad,)


_op_squeeze = _rt.Op(
    "squeeze",
    squeeze,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int[]", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_squeeze,
    backward=_rt.Backward(_backward_squeeze, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:reshape", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:reshape", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("any", shapes=((1, 3, 1),))}, {"axis": (None, (-1,))}),
)


@overload
def unsqueeze(x: Data, axis: Ints) -> Array: ...
@overload
def unsqueeze(x: Wrapper, axis: Ints) -> Wrapper: ...
def unsqueeze(x: Operand, axis: Ints) -> Any:
    """Insert axes of size 1, at these positions of the result.

    Args:
        x: The array.
        axis: The positions of the new axes.

    Returns:
        out: Its elements in their new places.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.unsqueeze([1, 2], 0)
    array([[1, 2]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_unsqueeze.plans.get(_key) or _rt.plan(_op_unsqueeze, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_unsqueeze, (x,), (axis,))
    return _run(x)


def _infer_unsqueeze(x: Meta, axis: tuple[int, ...]) -> Any:
    return _infermeta.unsqueeze(x, axis)


def _backward_unsqueeze(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...],
) -> tuple[Any, ...]:
    x_grad: Any = _ops.reshape(out_grad, x.shape)
    return (x_grad,)


_op_unsqueeze = _rt.Op(
    "unsqueeze",
    unsqueeze,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int[]"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_unsqueeze,
    backward=_rt.Backward(_backward_unsqueeze, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:reshape", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:reshape", _PLACE),
    testing=_rt.Testing({}, {"axis": ((0,), (0, -1))}),
)


@overload
def expand(x: Data, shape: Ints) -> Array: ...
@overload
def expand(x: Wrapper, shape: Ints) -> Wrapper: ...
def expand(x: Operand, shape: Ints) -> Any:
    """Broadcast to a shape, without copying.

    Args:
        x: The array.
        shape: The shape of the result.

    Returns:
        out: A view in which elements repeat.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.expand([1, 2], (2, 2))
    array([[1, 2],
           [1, 2]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(shape))
        _run = _op_expand.plans.get(_key) or _rt.plan(_op_expand, _key, (x,), (shape,))
    except _rt.Traced:
        _run = _rt.bridged(_op_expand, (x,), (shape,))
    return _run(x)


def _infer_expand(x: Meta, shape: tuple[int, ...]) -> Any:
    return _infermeta.expand(x, shape)


def _backward_expand(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    shape: tuple[int, ...],
) -> tuple[Any, ...]:
    x_grad: Any = out_grad
    return (x_grad,)


_op_expand = _rt.Op(
    "expand",
    expand,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("shape", "int[]"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_expand,
    backward=_rt.Backward(_backward_expand, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:expand", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:expand", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("any", shapes=((3, 1),))}, {"shape": ((2, 3, 4),)}),
)


@overload
def transpose(x: Data, axes: Ints | None = None) -> Array: ...
@overload
def transpose(x: Wrapper, axes: Ints | None = None) -> Wrapper: ...
def transpose(x: Operand, axes: Ints | None = None) -> Any:
    """Put the axes in the given order, or reverse them as `x.T` does.

    Args:
        x: The array.
        axes: The axes of `x` in their new order.

    Returns:
        out: Its elements in their new places.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.transpose(np.zeros((2, 3, 4)), (2, 0, 1)).shape
    (4, 2, 3)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axes))
        _run = _op_transpose.plans.get(_key) or _rt.plan(_op_transpose, _key, (x,), (axes,))
    except _rt.Traced:
        _run = _rt.bridged(_op_transpose, (x,), (axes,))
    return _run(x)


def _infer_transpose(x: Meta, axes: tuple[int, ...] | None) -> Any:
    return _infermeta.transpose(x, axes)


def _backward_transpose(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axes: tuple[int, ...] | None,
) -> tuple[Any, ...]:
    order: Any = _builtins.range(x.ndim)
    x_grad: Any = _ops.transpose(out_grad) if axes is None else _ops.moveaxis(out_grad, order, axes)
    return (x_grad,)


_op_transpose = _rt.Op(
    "transpose",
    transpose,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axes", "int[]", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_transpose,
    backward=_rt.Backward(_backward_transpose, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:transpose", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:transpose", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("any", shapes=((2, 3, 4),))}, {"axes": (None, (1, 2, 0))}),
)


@overload
def moveaxis(x: Data, source: Ints, destination: Ints) -> Array: ...
@overload
def moveaxis(x: Wrapper, source: Ints, destination: Ints) -> Wrapper: ...
def moveaxis(x: Operand, source: Ints, destination: Ints) -> Any:
    """Move some axes to new positions, and keep the others in order.

    Args:
        x: The array.
        source: The axes to move.
        destination: Their new positions.

    Returns:
        out: Its elements in their new places.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.moveaxis(np.zeros((2, 3, 4)), 0, -1).shape
    (3, 4, 2)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(source), _freeze(destination))
        _run = _op_moveaxis.plans.get(_key) or _rt.plan(
            _op_moveaxis,
            _key,
            (x,),
            (source, destination),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_moveaxis, (x,), (source, destination))
    return _run(x)


def _infer_moveaxis(x: Meta, source: tuple[int, ...], destination: tuple[int, ...]) -> Any:
    return _infermeta.moveaxis(x, source, destination)


def _backward_moveaxis(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    source: tuple[int, ...],
    destination: tuple[int, ...],
) -> tuple[Any, ...]:
    x_grad: Any = _ops.moveaxis(out_grad, destination, source)
    return (x_grad,)


_op_moveaxis = _rt.Op(
    "moveaxis",
    moveaxis,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("source", "int[]"), _rt.Attribute("destination", "int[]")),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_moveaxis,
    backward=_rt.Backward(_backward_moveaxis, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:moveaxis", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3, 4),))},
        {"source": ((0,), (0, 1)), "destination": ((-1,), (2, 0))},
    ),
)


@overload
def matrix_transpose(x: Data) -> Array: ...
@overload
def matrix_transpose(x: Wrapper) -> Wrapper: ...
def matrix_transpose(x: Operand) -> Any:
    """Transpose each matrix of a batch, as `x.mT` does.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        out: The transpose.

    Shapes: (..., m, n) -> (..., n, m)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.matrix_transpose([[1], [2]])
    array([[1, 2]])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_matrix_transpose.plans.get(_key) or _rt.plan(
            _op_matrix_transpose,
            _key,
            (x,),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_matrix_transpose, (x,), ())
    return _run(x)


def _infer_matrix_transpose(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_matrix_transpose, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_matrix_transpose(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.matrix_transpose(out_grad)
    return (x_grad,)


_shapes_matrix_transpose = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "n", "m"),),
)
_op_matrix_transpose = _rt.Op(
    "matrix_transpose",
    matrix_transpose,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_matrix_transpose,
    shapes=_shapes_matrix_transpose,
    backward=_rt.Backward(_backward_matrix_transpose, saves={"x": ()}),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:matrix_transpose", _PLACE),
)


@overload
def adjoint(x: Data) -> Array: ...
@overload
def adjoint(x: Wrapper) -> Wrapper: ...
def adjoint(x: Operand) -> Any:
    """Take the conjugate transpose of each matrix of a batch, as `x.mH` does.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        out: The conjugate transpose.

    Shapes: (..., m, n) -> (..., n, m)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.adjoint([[1 + 1j], [2 + 3j]])
    array([[1.-1.j, 2.-3.j]])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_adjoint.plans.get(_key) or _rt.plan(_op_adjoint, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_adjoint, (x,), ())
    return _run(x)


def _infer_adjoint(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_adjoint, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_adjoint(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.adjoint(out_grad)
    return (x_grad,)


_shapes_adjoint = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "n", "m"),),
)
_op_adjoint = _rt.Op(
    "adjoint",
    adjoint,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_adjoint,
    shapes=_shapes_adjoint,
    backward=_rt.Backward(_backward_adjoint, saves={"x": ()}),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:adjoint", _PLACE),
)


@overload
def tril(x: Data, diagonal: int = 0) -> Array: ...
@overload
def tril(x: Wrapper, diagonal: int = 0) -> Wrapper: ...
def tril(x: Operand, diagonal: int = 0) -> Any:
    """Keep each matrix on and below a diagonal, and zero the rest, even where it is NaN.

    Args:
        x: The array.
        diagonal: 0 is the main diagonal, and a positive number is above it.

    Returns:
        out: The lower triangle.

    Shapes: (..., m, n) -> (..., m, n)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.tril([[1, 2], [3, 4]])
    array([[1, 0],
           [3, 4]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(diagonal))
        _run = _op_tril.plans.get(_key) or _rt.plan(_op_tril, _key, (x,), (diagonal,))
    except _rt.Traced:
        _run = _rt.bridged(_op_tril, (x,), (diagonal,))
    return _run(x)


def _infer_tril(x: Meta, diagonal: int) -> Meta:
    _dims = _infermeta.match(_shapes_tril, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_tril(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    diagonal: int,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.tril(out_grad, diagonal)
    return (x_grad,)


_shapes_tril = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_op_tril = _rt.Op(
    "tril",
    tril,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("diagonal", "int", default=0),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_tril,
    shapes=_shapes_tril,
    backward=_rt.Backward(_backward_tril, saves={"x": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:tril", _PLACE),
    testing=_rt.Testing({}, {"diagonal": (0, 1, -1)}),
)


@overload
def triu(x: Data, diagonal: int = 0) -> Array: ...
@overload
def triu(x: Wrapper, diagonal: int = 0) -> Wrapper: ...
def triu(x: Operand, diagonal: int = 0) -> Any:
    """Keep each matrix on and above a diagonal, and zero the rest, even where it is NaN.

    Args:
        x: The array.
        diagonal: 0 is the main diagonal, and a positive number is above it.

    Returns:
        out: The upper triangle.

    Shapes: (..., m, n) -> (..., m, n)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.triu([[1, 2], [3, 4]], 1)
    array([[0, 2],
           [0, 0]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(diagonal))
        _run = _op_triu.plans.get(_key) or _rt.plan(_op_triu, _key, (x,), (diagonal,))
    except _rt.Traced:
        _run = _rt.bridged(_op_triu, (x,), (diagonal,))
    return _run(x)


def _infer_triu(x: Meta, diagonal: int) -> Meta:
    _dims = _infermeta.match(_shapes_triu, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_triu(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    diagonal: int,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.triu(out_grad, diagonal)
    return (x_grad,)


_shapes_triu = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_op_triu = _rt.Op(
    "triu",
    triu,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("diagonal", "int", default=0),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_triu,
    shapes=_shapes_triu,
    backward=_rt.Backward(_backward_triu, saves={"x": ()}),
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:triu", _PLACE),
    testing=_rt.Testing({}, {"diagonal": (0, 1, -1)}),
)


@overload
def diagonal(x: Data, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array: ...
@overload
def diagonal(x: Wrapper, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Wrapper: ...
def diagonal(x: Operand, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    """Take a diagonal of two axes, which becomes the last axis.

    As in NumPy the axes default to the first two, so pass `axis1=-2, axis2=-1` for a batch.

    Args:
        x: The array.
        offset: 0 is the main diagonal, and a positive number is above it.
        axis1: The axis of the rows.
        axis2: The axis of the columns.

    Returns:
        out: The diagonal as the last axis.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.diagonal([[1, 2], [3, 4]])
    array([1, 4])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(offset), _freeze(axis1), _freeze(axis2))
        _run = _op_diagonal.plans.get(_key) or _rt.plan(
            _op_diagonal,
            _key,
            (x,),
            (offset, axis1, axis2),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_diagonal, (x,), (offset, axis1, axis2))
    return _run(x)


def _infer_diagonal(x: Meta, offset: int, axis1: int, axis2: int) -> Any:
    return _infermeta.diagonal(x, offset, axis1, axis2)


def _backward_diagonal(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    offset: int,
    axis1: int,
    axis2: int,
) -> tuple[Any, ...]:
    _grads = _ops.diagonal_grad(
        _rt.placeholder(x),
        out_grad,
        offset=offset,
        axis1=axis1,
        axis2=axis2,
    )
    return (_grads,)


_op_diagonal = _rt.Op(
    "diagonal",
    diagonal,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("offset", "int", default=0),
        _rt.Attribute("axis1", "int", default=0),
        _rt.Attribute("axis2", "int", default=1),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_diagonal,
    backward=_rt.Backward(_backward_diagonal, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:diagonal", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 4, 2),))},
        {"offset": (0, 1, -1), "axis1": (0, 2), "axis2": (1, -1)},
    ),
)


def diagonal_grad(x: Any, out_grad: Any, offset: int, axis1: int, axis2: int) -> Any:
    """The gradient is put back on that diagonal, among zeros."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out_grad.__class__](out_grad),
            _freeze(offset),
            _freeze(axis1),
            _freeze(axis2),
        )
        _run = _op_diagonal_grad.plans.get(_key) or _rt.plan(
            _op_diagonal_grad,
            _key,
            (x, out_grad),
            (offset, axis1, axis2),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_diagonal_grad, (x, out_grad), (offset, axis1, axis2))
    return _run(x, out_grad)


def _infer_diagonal_grad(x: Meta, out_grad: Meta, offset: int, axis1: int, axis2: int) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_diagonal_grad(x: Any, out_grad: Any, offset: int, axis1: int, axis2: int) -> Any:
    return _rt.run_rule(
        _op_diagonal_grad,
        _rule_diagonal_grad,
        x,
        out_grad,
        offset=offset,
        axis1=axis1,
        axis2=axis2,
    )


_rule_diagonal_grad = _rt.Reference("phi.rules.shape:diagonal_grad", _PLACE)
_op_diagonal_grad = _rt.Op(
    "diagonal_grad",
    diagonal_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(
        _rt.Attribute("offset", "int"),
        _rt.Attribute("axis1", "int"),
        _rt.Attribute("axis2", "int"),
    ),
    infer=_infer_diagonal_grad,
    composite=_compose_diagonal_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def diag_embed(x: Data, offset: int = 0, axis1: int = -2, axis2: int = -1) -> Array: ...
@overload
def diag_embed(x: Wrapper, offset: int = 0, axis1: int = -2, axis2: int = -1) -> Wrapper: ...
def diag_embed(x: Operand, offset: int = 0, axis1: int = -2, axis2: int = -1) -> Any:
    """Turn each vector in the last axis into a diagonal of a square matrix of zeros.

    Args:
        x: A vector or a batch of them.
        offset: 0 is the main diagonal, and a positive number is above it.
        axis1: The axis of the rows.
        axis2: The axis of the columns.

    Returns:
        out: The matrices.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.diag_embed([1, 2])
    array([[1, 0],
           [0, 2]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(offset), _freeze(axis1), _freeze(axis2))
        _run = _op_diag_embed.plans.get(_key) or _rt.plan(
            _op_diag_embed,
            _key,
            (x,),
            (offset, axis1, axis2),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_diag_embed, (x,), (offset, axis1, axis2))
    return _run(x)


def _infer_diag_embed(x: Meta, offset: int, axis1: int, axis2: int) -> Any:
    return _infermeta.diag_embed(x, offset, axis1, axis2)


def _backward_diag_embed(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    offset: int,
    axis1: int,
    axis2: int,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.diagonal(out_grad, offset, axis1, axis2)
    return (x_grad,)


_op_diag_embed = _rt.Op(
    "diag_embed",
    diag_embed,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("offset", "int", default=0),
        _rt.Attribute("axis1", "int", default=-2),
        _rt.Attribute("axis2", "int", default=-1),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_diag_embed,
    backward=_rt.Backward(_backward_diag_embed, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:diag_embed", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3),))},
        {"offset": (0, 1, -2), "axis1": (-2, 0), "axis2": (-1, 1)},
    ),
)


@overload
def concat(x: Sequence[Data], axis: int | None = 0) -> Array: ...
@overload
def concat(x: Sequence[Wrapper], axis: int | None = 0) -> Wrapper: ...
@overload
def concat(x: Sequence[Operand], axis: int | None = 0) -> Any: ...
def concat(x: Sequence[Operand], axis: int | None = 0) -> Any:
    """Join arrays along an axis that they have, or flattened if `axis` is None.

    Args:
        x: The arrays, which may differ in size only along `axis`.
        axis: The axis to join along.

    Returns:
        out: The joined array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.concat([[1, 2], [3]])
    array([1, 2, 3])
    """
    x = _rt.as_list("concat", "x", x)
    try:
        _key = (_rt.list_key(x), _freeze(axis))
        _run = _op_concat.plans.get(_key) or _rt.plan(_op_concat, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_concat, (x,), (axis,))
    return _run(*x)


def _infer_concat(x: list[Meta], axis: int | None) -> Any:
    return _infermeta.concat(x, axis)


def _backward_concat(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: int | None,
) -> tuple[Any, ...]:
    _grads = _ops.concat_grad(_rt.placeholder(x), out_grad, axis=axis)
    return (_grads,)


_op_concat = _rt.Op(
    "concat",
    concat,
    inputs=(_rt.Input("x", is_list=True),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=0, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_concat,
    backward=_rt.Backward(_backward_concat, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axis_or_flat", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:concat", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("any", shapes=((2, 3), (2, 1)))}, {"axis": (-1, None)}),
)


def concat_grad(x: Sequence[Any], out_grad: Any, axis: int | None) -> Any:
    """Each array gets its own part of the gradient."""
    x = _rt.as_list("concat_grad", "x", x)
    try:
        _key = (_rt.list_key(x), _keys[out_grad.__class__](out_grad), _freeze(axis))
        _run = _op_concat_grad.plans.get(_key) or _rt.plan(
            _op_concat_grad,
            _key,
            (x, out_grad),
            (axis,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_concat_grad, (x, out_grad), (axis,))
    return _run(*x, out_grad)


def _infer_concat_grad(x: list[Meta], out_grad: Meta, axis: int | None) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_concat_grad(x: list[Any], out_grad: Any, axis: int | None) -> Any:
    return _rt.run_rule(_op_concat_grad, _rule_concat_grad, x, out_grad, axis=axis)


_rule_concat_grad = _rt.Reference("phi.rules.shape:concat_grad", _PLACE)
_op_concat_grad = _rt.Op(
    "concat_grad",
    concat_grad,
    inputs=(_rt.Input("x", is_list=True), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad", is_list=True),),
    attributes=(_rt.Attribute("axis", "int", nullable=True),),
    infer=_infer_concat_grad,
    composite=_compose_concat_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def stack(x: Sequence[Data], axis: int = 0) -> Array: ...
@overload
def stack(x: Sequence[Wrapper], axis: int = 0) -> Wrapper: ...
@overload
def stack(x: Sequence[Operand], axis: int = 0) -> Any: ...
def stack(x: Sequence[Operand], axis: int = 0) -> Any:
    """Join arrays of one shape along a new axis.

    Args:
        x: The arrays.
        axis: The position of the new axis.

    Returns:
        out: The joined array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.stack([[1, 2], [3, 4]], axis=1)
    array([[1, 3],
           [2, 4]])
    """
    x = _rt.as_list("stack", "x", x)
    try:
        _key = (_rt.list_key(x), _freeze(axis))
        _run = _op_stack.plans.get(_key) or _rt.plan(_op_stack, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_stack, (x,), (axis,))
    return _run(*x)


def _infer_stack(x: list[Meta], axis: int) -> Any:
    return _infermeta.stack(x, axis)


def _backward_stack(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: int,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.unstack(out_grad, axis)
    return (x_grad,)


_op_stack = _rt.Op(
    "stack",
    stack,
    inputs=(_rt.Input("x", is_list=True),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=0),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_stack,
    backward=_rt.Backward(_backward_stack, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:stack", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("any", shapes=((2, 3), (2, 3)))}, {"axis": (0, -1)}),
)


@overload
def unstack(x: Data, axis: int = 0) -> list[Array]: ...
@overload
def unstack(x: Wrapper, axis: int = 0) -> list[Wrapper]: ...
def unstack(x: Operand, axis: int = 0) -> Any:
    """Take an array apart along an axis, into a list.

    Args:
        x: The array.
        axis: The axis to take away.

    Returns:
        out: An array for each position along it.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.unstack([[1, 2], [3, 4]], axis=1)
    [array([1, 3]), array([2, 4])]
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_unstack.plans.get(_key) or _rt.plan(_op_unstack, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_unstack, (x,), (axis,))
    return _run(x)


def _infer_unstack(x: Meta, axis: int) -> Any:
    return _infermeta.unstack(x, axis)


def _backward_unstack(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: int,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.stack(out_grad, axis)
    return (x_grad,)


_op_unstack = _rt.Op(
    "unstack",
    unstack,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out", is_list=True),),
    attributes=(_rt.Attribute("axis", "int", default=0),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_unstack,
    backward=_rt.Backward(_backward_unstack, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:pieces", _PLACE),
    testing=_rt.Testing({}, {"axis": (0, -1)}),
)


@overload
def split(x: Data, indices_or_sections: Ints, axis: int = 0) -> list[Array]: ...
@overload
def split(x: Wrapper, indices_or_sections: Ints, axis: int = 0) -> list[Wrapper]: ...
def split(x: Operand, indices_or_sections: Ints, axis: int = 0) -> Any:
    """Cut an array along an axis into so many equal parts, or at a rising sequence of positions.

    Args:
        x: The array.
        indices_or_sections: The number of parts, or the positions of the cuts.
        axis: The axis to cut.

    Returns:
        out: The parts.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.split([1, 2, 3, 4], [1, 3])
    [array([1]), array([2, 3]), array([4])]
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(indices_or_sections), _freeze(axis))
        _run = _op_split.plans.get(_key) or _rt.plan(
            _op_split,
            _key,
            (x,),
            (indices_or_sections, axis),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_split, (x,), (indices_or_sections, axis))
    return _run(x)


def _infer_split(x: Meta, indices_or_sections: int | tuple[int, ...], axis: int) -> Any:
    return _infermeta.split(x, indices_or_sections, axis)


def _backward_split(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    indices_or_sections: int | tuple[int, ...],
    axis: int,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.concat(out_grad, axis)
    return (x_grad,)


_op_split = _rt.Op(
    "split",
    split,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out", is_list=True),),
    attributes=(
        _rt.Attribute("indices_or_sections", "int|int[]"),
        _rt.Attribute("axis", "int", default=0),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_split,
    backward=_rt.Backward(_backward_split, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:pieces", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 4),))},
        {"indices_or_sections": (2, (1, -1)), "axis": (0, -1)},
    ),
)


@overload
def flip(x: Data, axis: Ints | None = None) -> Array: ...
@overload
def flip(x: Wrapper, axis: Ints | None = None) -> Wrapper: ...
def flip(x: Operand, axis: Ints | None = None) -> Any:
    """Reverse the order along some axes, or all.

    Args:
        x: The array.
        axis: The axes to reverse. None means all.

    Returns:
        out: Its elements in their new places.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.flip([1, 2, 3])
    array([3, 2, 1])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(axis))
        _run = _op_flip.plans.get(_key) or _rt.plan(_op_flip, _key, (x,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_flip, (x,), (axis,))
    return _run(x)


def _infer_flip(x: Meta, axis: tuple[int, ...] | None) -> Any:
    return _infermeta.along_axes(x, axis)


def _backward_flip(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    axis: tuple[int, ...] | None,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.flip(out_grad, axis)
    return (x_grad,)


_op_flip = _rt.Op(
    "flip",
    flip,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int[]", default=None, nullable=True),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_flip,
    backward=_rt.Backward(_backward_flip, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:along_axes", _PLACE),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:flip", _PLACE),
    testing=_rt.Testing({}, {"axis": (None, (0,), (-1,))}),
)


@overload
def roll(x: Data, shift: Ints, axis: Ints | None = None) -> Array: ...
@overload
def roll(x: Wrapper, shift: Ints, axis: Ints | None = None) -> Wrapper: ...
def roll(x: Operand, shift: Ints, axis: Ints | None = None) -> Any:
    """Shift elements round along some axes, or as if the array were flat.

    Args:
        x: The array.
        shift: How far the elements move along each axis.
        axis: The axes to move them along.

    Returns:
        out: Its elements in their new places.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.roll([1, 2, 3], 1)
    array([3, 1, 2])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(shift), _freeze(axis))
        _run = _op_roll.plans.get(_key) or _rt.plan(_op_roll, _key, (x,), (shift, axis))
    except _rt.Traced:
        _run = _rt.bridged(_op_roll, (x,), (shift, axis))
    return _run(x)


def _infer_roll(x: Meta, shift: tuple[int, ...], axis: tuple[int, ...] | None) -> Any:
    return _infermeta.roll(x, shift, axis)


def _backward_roll(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    shift: tuple[int, ...],
    axis: tuple[int, ...] | None,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.flip(_ops.roll(_ops.flip(out_grad), shift, axis))
    return (x_grad,)


_op_roll = _rt.Op(
    "roll",
    roll,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("shift", "int[]"),
        _rt.Attribute("axis", "int[]", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_roll,
    backward=_rt.Backward(_backward_roll, saves={"x": ()}),
    batching=_rt.Reference("phi.rules.batching:roll", _PLACE),
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:roll", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((3, 4),))},
        {"shift": ((1,), (2, -1)), "axis": (None, (-1,), (0, 1))},
    ),
)


@overload
def tile(x: Data, reps: Ints) -> Array: ...
@overload
def tile(x: Wrapper, reps: Ints) -> Wrapper: ...
def tile(x: Operand, reps: Ints) -> Any:
    """Repeat the whole array so many times along each of the last axes.

    Args:
        x: The array.
        reps: The number of copies along each axis.

    Returns:
        out: The copies side by side.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.tile([1, 2], 2)
    array([1, 2, 1, 2])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(reps))
        _run = _op_tile.plans.get(_key) or _rt.plan(_op_tile, _key, (x,), (reps,))
    except _rt.Traced:
        _run = _rt.bridged(_op_tile, (x,), (reps,))
    return _run(x)


def _infer_tile(x: Meta, reps: tuple[int, ...]) -> Any:
    return _infermeta.tile(x, reps)


def _compose_tile(x: Any, reps: tuple[int, ...]) -> Any:
    return _rt.run_rule(_op_tile, _rule_tile, x, reps=reps)


_rule_tile = _rt.Reference("phi.composites.arrays:tile", _PLACE)
_op_tile = _rt.Op(
    "tile",
    tile,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("reps", "int[]"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_tile,
    composite=_compose_tile,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3),))},
        {"reps": ((2,), (2, 1, 2), (1, 0))},
        reference=_rt.Reference("numpy:tile", _PLACE),
    ),
)


@overload
def repeat(x: Data, repeats: Ints, axis: int | None = None) -> Array: ...
@overload
def repeat(x: Wrapper, repeats: Ints, axis: int | None = None) -> Wrapper: ...
def repeat(x: Operand, repeats: Ints, axis: int | None = None) -> Any:
    """Repeat each element along an axis, or of the flattened array if that is None.

    `repeats` is one count for all the elements, or a count for each.

    Args:
        x: The array.
        repeats: How often each element appears.
        axis: The axis to repeat along.

    Returns:
        out: The repeated elements.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.repeat([1, 2], [1, 3])
    array([1, 2, 2, 2])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(repeats), _freeze(axis))
        _run = _op_repeat.plans.get(_key) or _rt.plan(_op_repeat, _key, (x,), (repeats, axis))
    except _rt.Traced:
        _run = _rt.bridged(_op_repeat, (x,), (repeats, axis))
    return _run(x)


def _infer_repeat(x: Meta, repeats: tuple[int, ...], axis: int | None) -> Any:
    return _infermeta.repeat(x, repeats, axis)


def _compose_repeat(x: Any, repeats: tuple[int, ...], axis: int | None) -> Any:
    return _rt.run_rule(_op_repeat, _rule_repeat, x, repeats=repeats, axis=axis)


_rule_repeat = _rt.Reference("phi.composites.arrays:repeat", _PLACE)
_op_repeat = _rt.Op(
    "repeat",
    repeat,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("repeats", "int[]"),
        _rt.Attribute("axis", "int", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_repeat,
    composite=_compose_repeat,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3),))},
        {"repeats": ((2,), (1, 0, 2)), "axis": (None, -1)},
        reference=_rt.Reference("numpy:repeat", _PLACE),
    ),
)


@overload
def pad(
    x: Data,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: Any = 0,
) -> Array: ...
@overload
def pad(
    x: Wrapper,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: Any = 0,
) -> Wrapper: ...
def pad(
    x: Operand,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: Any = 0,
) -> Any:
    """Add elements before and after each axis, with NumPy's modes.

    `pad_width` and `constant_values` are each one number, one `(before, after)` pair, or a pair
    for each axis.

    Args:
        x: The array.
        pad_width: How many elements to add.
        mode: How their values are chosen.
        constant_values: Their values, in the mode "constant".

    Returns:
        out: The padded array.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.pad([1, 2, 3], (2, 1), "reflect")
    array([3, 2, 1, 2, 3, 2])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(pad_width), _freeze(mode), _freeze(constant_values))
        _run = _op_pad.plans.get(_key) or _rt.plan(
            _op_pad,
            _key,
            (x,),
            (pad_width, mode, constant_values),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_pad, (x,), (pad_width, mode, constant_values))
    return _run(x)


def _infer_pad(
    x: Meta,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"],
    constant_values: Any,
) -> Any:
    return _infermeta.pad(x, pad_width, mode, constant_values)


def _compose_pad(
    x: Any,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"],
    constant_values: Any,
) -> Any:
    return _rt.run_rule(
        _op_pad,
        _rule_pad,
        x,
        pad_width=pad_width,
        mode=mode,
        constant_values=constant_values,
    )


_rule_pad = _rt.Reference("phi.composites.arrays:pad", _PLACE)
_op_pad = _rt.Op(
    "pad",
    pad,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("pad_width", "pairs"),
        _rt.Attribute(
            "mode",
            "str",
            default="constant",
            choices=("constant", "edge", "reflect", "symmetric", "wrap"),
        ),
        _rt.Attribute("constant_values", "scalar pairs", default=0),
    ),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_pad,
    composite=_compose_pad,
    testing=_rt.Testing(
        {"x": _rt.Sample("any", shapes=((2, 3),))},
        {"pad_width": (1, ((0, 3), (2, 0))), "constant_values": (0, (1, 2))},
    ),
)


@overload
def diag(x: Data, k: int = 0) -> Array: ...
@overload
def diag(x: Wrapper, k: int = 0) -> Wrapper: ...
def diag(x: Operand, k: int = 0) -> Any:
    """Put a vector on the diagonal `k` of a square matrix, or take that diagonal of a matrix.

    Args:
        x: A vector or a matrix.
        k: 0 is the main diagonal, and a positive number is above it.

    Returns:
        out: A matrix for a vector, and a vector for a matrix.

    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.diag([[1, 2], [3, 4]], 1)
    array([2])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(k))
        _run = _op_diag.plans.get(_key) or _rt.plan(_op_diag, _key, (x,), (k,))
    except _rt.Traced:
        _run = _rt.bridged(_op_diag, (x,), (k,))
    return _run(x)


def _infer_diag(x: Meta, k: int) -> Any:
    return _infermeta.diag(x, k)


def _compose_diag(x: Any, k: int) -> Any:
    return _ops.diag_embed(x, k) if x.ndim == 1 else _ops.diagonal(x, k)


_op_diag = _rt.Op(
    "diag",
    diag,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("k", "int", default=0),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_diag,
    composite=_compose_diag,
    returns_views=True,
    testing=_rt.Testing({}, {"k": (0, 1, -1)}),
)

_rt.install(
    __name__,
    [
        _op_reshape,
        _op_squeeze,
        _op_unsqueeze,
        _op_expand,
        _op_transpose,
        _op_moveaxis,
        _op_matrix_transpose,
        _op_adjoint,
        _op_tril,
        _op_triu,
        _op_diagonal,
        _op_diagonal_grad,
        _op_diag_embed,
        _op_concat,
        _op_concat_grad,
        _op_stack,
        _op_unstack,
        _op_split,
        _op_flip,
        _op_roll,
        _op_tile,
        _op_repeat,
        _op_pad,
        _op_diag,
    ],
    [
        _rt.declared_kernel(
            "reshape",
            "any",
            _rt.Reference("phi.backends.common.shape:reshape", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "squeeze",
            "any",
            _rt.Reference("phi.backends.common.shape:reshape", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "unsqueeze",
            "any",
            _rt.Reference("phi.backends.common.shape:reshape", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel("expand", "any", _rt.Reference("xp:broadcast_to", _PLACE), priority=0),
        _rt.declared_kernel("transpose", "any", _rt.Reference("xp:transpose", _PLACE), priority=0),
        _rt.declared_kernel("moveaxis", "any", _rt.Reference("xp:moveaxis", _PLACE), priority=0),
        _rt.declared_kernel(
            "matrix_transpose",
            "any",
            _rt.Reference("phi.backends.common.shape:matrix_transpose", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "adjoint",
            "any",
            _rt.Reference("phi.backends.common.shape:adjoint", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "tril",
            "any",
            _rt.Reference("phi.backends.common.shape:tril", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "tril",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.kernels:tril_tiled", _PLACE),
            dtypes=_rt.dtypes.expand(("floating", "complex")),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.large.conditions:fills_tiles", _PLACE),
        ),
        _rt.declared_kernel(
            "tril",
            "cpu",
            _rt.Reference("phi.backends.cpu.tiny:tril_tiny", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_tiny", _PLACE),
        ),
        _rt.declared_kernel(
            "triu",
            "any",
            _rt.Reference("phi.backends.common.shape:triu", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "triu",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.kernels:triu_tiled", _PLACE),
            dtypes=_rt.dtypes.expand(("floating", "complex")),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.large.conditions:fills_tiles", _PLACE),
        ),
        _rt.declared_kernel(
            "triu",
            "cpu",
            _rt.Reference("phi.backends.cpu.tiny:triu_tiny", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_tiny", _PLACE),
        ),
        _rt.declared_kernel(
            "diagonal",
            "any",
            _rt.Reference("phi.backends.common.shape:diagonal", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "diag_embed",
            "any",
            _rt.Reference("phi.backends.common.shape:diag_embed", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "concat",
            "any",
            _rt.Reference("phi.backends.common.shape:concat", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "concat",
            "cpu",
            _rt.Reference("phi.backends.cpu.tiny:concat_tiny", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:joins_many_tiny", _PLACE),
        ),
        _rt.declared_kernel(
            "stack",
            "any",
            _rt.Reference("phi.backends.common.shape:stack", _PLACE),
            dtypes=_rt.dtypes.expand(
                ("bool", "integer", "half", "bfloat16", "floating", "complex"),
            ),
            priority=0,
        ),
        _rt.declared_kernel(
            "unstack",
            "any",
            _rt.Reference("phi.backends.common.shape:unstack", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "split",
            "any",
            _rt.Reference("phi.backends.common.shape:split", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "flip",
            "any",
            _rt.Reference("phi.backends.common.shape:flip", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "roll",
            "any",
            _rt.Reference("phi.backends.common.shape:roll", _PLACE),
            priority=0,
        ),
    ],
)
