# Generated from every_key.yaml by phi.codegen with module.py.j2. Do not edit.
"""The op library every_key."""

# The names and text below are the spec's, and the format is checked before anything is imported.
# ruff: noqa: A001, A002, E402, E501, E741, E743, FLY002, I001, RUF001, RUF002, RUF022, RUF100
# fmt: off

from __future__ import annotations

from phi.core import stored as _stored

_stored.require_format(2, __file__)

import builtins as _builtins
from collections.abc import Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar, overload

import phi.infermeta as _infermeta
import phi.ops as _ops
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, DType, DTypeLike, Ints, Meta, Operand, Scalar, Wrapper

__all__ = [
    "project",
    "head",
    "moments",
    "rounded",
    "rounded_",
    "below",
    "row_sum",
    "leaky",
    "ramp",
    "glue",
    "halves",
    "weighted",
    "tail",
    "centre",
    "echo",
    "cube",
    "blur",
    "native",
]

_SOURCE_1 = _stored.Source(__file__, "every_key.yaml")
_T = TypeVar("_T")
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def project(a: Data, b: Data, bias: Data | None = None) -> Array: ...
@overload
def project(a: Wrapper, b: Operand, bias: Operand | None = None) -> Wrapper: ...
@overload
def project(a: Data, b: Wrapper, bias: Operand | None = None) -> Wrapper: ...
@overload
def project(a: Operand, b: Operand, bias: Operand | None = None) -> Any: ...
def project(a: Operand, b: Operand, bias: Operand | None = None) -> Any:
    """Multiply by a matrix or a vector.

    Shapes: (..., m, k), (..., k, n?), (...) -> (..., m, n?)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[a.__class__](a), _keys[b.__class__](b), _keys[bias.__class__](bias))
        _run = _op_project.plans.get(_key) or _rt.plan(_op_project, _key, (a, b, bias), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_project, (a, b, bias), ())
    return _run(a, b, bias)


def _infer_project(a: Meta, b: Meta, bias: Meta | None) -> Meta:
    _dims = _infermeta.match(_shapes_project, a, b, bias)
    return Meta(_dims.shape_of("out"), a.dtype)


def _backward_project(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    a: Any,
    b: Any,
    bias: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    a_grad: Any = None
    b_grad: Any = None
    bias_grad: Any = None
    if _needs[0]:
        a_grad = _ops.matmul(out_grad, _ops.matrix_transpose(_rt.if_complex(_ops.conj, b)))
    if _needs[1]:
        b_grad = _ops.matmul(_ops.adjoint(a), out_grad)
    if _needs[2]:
        bias_grad = _ops.sum(out_grad, (-2, -1))
    return (a_grad, b_grad, bias_grad)


_shapes_project = _rt.ShapeSignature(
    (_rt.Pattern("a", ..., "m", "k"), _rt.Pattern("b", ..., "k", "n?"), _rt.Pattern("bias", ...)),
    (_rt.Pattern("out", ..., "m", "n?"),),
)
_op_project = _rt.Op(
    "every_key.project",
    project,
    inputs=(_rt.Input("a"), _rt.Input("b"), _rt.Input("bias", optional=True)),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_project,
    shapes=_shapes_project,
    backward=_rt.Backward(_backward_project, saves={"a": (1,), "b": (0,), "bias": ()}),
)


class HeadResult(NamedTuple, Generic[_T]):
    """The results of `head`."""

    values: _T
    size: _T


@overload
def head(
    x: Data,
    mask: Data,
    count: int = 1,
    *,
    side: Literal["left", "right"] = "left",
) -> HeadResult[Array]: ...
@overload
def head(
    x: Wrapper,
    mask: Operand,
    count: int = 1,
    *,
    side: Literal["left", "right"] = "left",
) -> HeadResult[Wrapper]: ...
@overload
def head(
    x: Data,
    mask: Wrapper,
    count: int = 1,
    *,
    side: Literal["left", "right"] = "left",
) -> HeadResult[Wrapper]: ...
def head(
    x: Operand,
    mask: Operand,
    count: int = 1,
    *,
    side: Literal["left", "right"] = "left",
) -> Any:
    """Run the op `head`.

    Shapes: (..., n), (n) -> (..., k), (2), where k = min(n, max(abs(count), 0))
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[mask.__class__](mask), _freeze(count), _freeze(side))
        _run = _op_head.plans.get(_key) or _rt.plan(_op_head, _key, (x, mask), (count, side))
    except _rt.Traced:
        _run = _rt.bridged(_op_head, (x, mask), (count, side))
    return HeadResult(*_run(x, mask))


def _infer_head(
    x: Meta,
    mask: Meta,
    count: int,
    side: Literal["left", "right"],
) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_head, x, mask)
    _dims.derive(
        "k",
        lambda: _infermeta.smallest(_dims['n'], _infermeta.largest(_builtins.abs(count), 0)),
    )
    return (
        Meta(_dims.shape_of("values"), _rt.dtypes.real_of(x.dtype)),
        Meta(_dims.shape_of("size"), "int32"),
    )


_shapes_head = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n"), _rt.Pattern("mask", "n")),
    (_rt.Pattern("values", ..., "k"), _rt.Pattern("size", 2)),
)
_op_head = _rt.Op(
    "every_key.head",
    head,
    inputs=(_rt.Input("x"), _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",)))),
    outputs=(_rt.Output("values"), _rt.Output("size")),
    attributes=(
        _rt.Attribute("count", "int", default=1),
        _rt.Attribute("side", "str", default="left", choices=("left", "right")),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_head,
    shapes=_shapes_head,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("between", bounds=(1.0, 2.0), shapes=((4,),)),
            "mask": _rt.Sample("any", shapes=((4,),)),
        },
        {"count": (1, 2)},
    ),
)


class MomentsResult(NamedTuple, Generic[_T]):
    """The results of `moments`."""

    total: _T
    squares: _T
    positive: _T


@overload
def moments(x: Data) -> MomentsResult[Array]: ...
@overload
def moments(x: Wrapper) -> MomentsResult[Wrapper]: ...
def moments(x: Operand) -> Any:
    """Run the op `moments`.

    Shapes: (..., n) -> (...), (...), (..., n), (...)
    Dtypes: float32, float64
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_moments.plans.get(_key) or _rt.plan(_op_moments, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_moments, (x,), ())
    _outputs = _run(x)
    return MomentsResult(_outputs[0], _outputs[1], _outputs[3])


def _infer_moments(x: Meta) -> tuple[Meta, Meta, Meta, Meta]:
    _dims = _infermeta.match(_shapes_moments, x)
    return (
        Meta(_dims.shape_of("total"), x.dtype),
        Meta(_dims.shape_of("squares"), x.dtype),
        Meta(_dims.shape_of("doubled"), x.dtype),
        Meta(_dims.shape_of("positive"), x.dtype),
    )


def _backward_moments(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    total: Any,
    squares: Any,
    doubled: Any,
    positive: Any,
    total_grad: Any,
    squares_grad: Any,
    doubled_grad: Any,
    positive_grad: Any,
) -> tuple[Any, ...]:
    if _used[2]:
        raise _rt.no_gradient_through(_op_moments, 2)
    x_grad: Any = _rt.total(
        _ops.multiply(
            _rt.get_item(total_grad, _rt.key[..., None]),
            _ops.ones(x.shape[-1], like=x),
        ) if _used[0] or not _used[1] else None,
        _ops.multiply(
            _rt.get_item(squares_grad, _rt.key[..., None]),
            doubled,
        ) if _used[1] else None,
    ) if _used[0] or _used[1] else None
    return (x_grad,)


_shapes_moments = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n"),),
    (
        _rt.Pattern("total", ...),
        _rt.Pattern("squares", ...),
        _rt.Pattern("doubled", ..., "n"),
        _rt.Pattern("positive", ...),
    ),
)
_op_moments = _rt.Op(
    "every_key.moments",
    moments,
    inputs=(_rt.Input("x"),),
    outputs=(
        _rt.Output("total"),
        _rt.Output("squares"),
        _rt.Output("doubled", intermediate=True),
        _rt.Output("positive"),
    ),
    dtypes=_rt.dtypes.expand(("floating",)),
    infer=_infer_moments,
    shapes=_shapes_moments,
    backward=_rt.Backward(_backward_moments, saves={"x": (3,)}, refused=(2,)),
)


@overload
def rounded(x: Data) -> Array: ...
@overload
def rounded(x: Wrapper) -> Wrapper: ...
def rounded(x: Operand) -> Any:
    """Run the op `rounded`.

    Shapes: (...) -> (...)
    Dtypes: float16, float32, float64
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_rounded.plans.get(_key) or _rt.plan(_op_rounded, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_rounded, (x,), ())
    return _run(x)


def _infer_rounded(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_rounded, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_rounded = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_rounded = _rt.Op(
    "every_key.rounded",
    rounded,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "floating")),
    infer=_infer_rounded,
    shapes=_shapes_rounded,
    backward=_rt.CONSTANT,
    smallest_float=True,
    testing=_rt.Testing(
        {
            "x": _rt.Sample(
                _rt.Reference(
                    "parts:draw",
                    _rt.Place(_SOURCE_1.file, 57, "rounded"),
                    _SOURCE_1.folder,
                ),
            ),
        },
        {},
        reference=_rt.Reference(
            "numpy:rint",
            _rt.Place(_SOURCE_1.file, 55, "rounded"),
            _SOURCE_1.folder,
        ),
        invariant=_rt.Reference(
            "parts:same",
            _rt.Place(_SOURCE_1.file, 56, "rounded"),
            _SOURCE_1.folder,
        ),
    ),
)


@overload
def rounded_(x: Data) -> Array: ...
@overload
def rounded_(x: Wrapper) -> Wrapper: ...
def rounded_(x: Operand) -> Any:
    """Run `rounded`, and store the result in `x`."""
    _rt.check_writable(_op_rounded_, (x,))
    try:
        _key = _keys[x.__class__](x)
        _run = _op_rounded.plans.get(_key) or _rt.plan(_op_rounded, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_rounded, (x,), ())
    return _rt.write_back(_op_rounded_, (x,), _run(x))


_op_rounded_ = _rt.Op(
    "every_key.rounded_",
    rounded_,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    is_public=False,
    inplace=((0, 0),),
    variant_of=_op_rounded,
)


class BelowResult(NamedTuple, Generic[_T]):
    """The results of `below`."""

    out: _T
    lifted: _T


@overload
def below(x: Data | None = None, y: Data | None = None) -> BelowResult[Array]: ...
@overload
def below(x: Operand | None = None, y: Operand | None = None) -> Any: ...
def below(x: Operand | None = None, y: Operand | None = None) -> Any:
    """Run the op `below`.

    Shapes: (...), (...) -> (...), (...)
    Dtypes: integer, float32, float64
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_below.plans.get(_key) or _rt.plan(_op_below, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_below, (x, y), ())
    return BelowResult(*_run(x, y))


def _infer_below(x: Meta | None, y: Meta | None) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_below, x, y)
    return (
        Meta(_dims.shape_of("out"), "bool"),
        Meta(_dims.shape_of("lifted"), _rt.dtypes.complex_of(_infermeta.first_given(x, y).dtype)),
    )


_shapes_below = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("y", ...)),
    (_rt.Pattern("out", ...), _rt.Pattern("lifted", ...)),
)
_op_below = _rt.Op(
    "every_key.below",
    below,
    inputs=(_rt.Input("x", optional=True), _rt.Input("y", optional=True)),
    outputs=(_rt.Output("out"), _rt.Output("lifted")),
    dtypes=_rt.dtypes.expand(("integer", "floating")),
    infer=_infer_below,
    shapes=_shapes_below,
    exact_integers=True,
)


@overload
def row_sum(x: Data, scale: float = 1.0) -> Array: ...
@overload
def row_sum(x: Wrapper, scale: float = 1.0) -> Wrapper: ...
def row_sum(x: Operand, scale: float = 1.0) -> Any:
    """Run the op `row_sum`.

    Shapes: (..., n) -> (...)
    Dtypes: float32, float64
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(scale))
        _run = _op_row_sum.plans.get(_key) or _rt.plan(_op_row_sum, _key, (x,), (scale,))
    except _rt.Traced:
        _run = _rt.bridged(_op_row_sum, (x,), (scale,))
    return _run(x)


def _infer_row_sum(x: Meta, scale: float) -> Meta:
    _dims = _infermeta.match(_shapes_row_sum, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_row_sum = _rt.ShapeSignature((_rt.Pattern("x", ..., "n"),), (_rt.Pattern("out", ...),))
_op_row_sum = _rt.Op(
    "every_key.row_sum",
    row_sum,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("scale", "float", default=1.0),),
    dtypes=_rt.dtypes.expand(("floating",)),
    infer=_infer_row_sum,
    shapes=_shapes_row_sum,
)


@overload
def leaky(x: Data, slope: float = 0.5) -> Array: ...
@overload
def leaky(x: Wrapper, slope: float = 0.5) -> Wrapper: ...
def leaky(x: Operand, slope: float = 0.5) -> Any:
    """Run the op `leaky`.

    Shapes: (...) -> (...)
    Dtypes: float32, float64
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(slope))
        _run = _op_leaky.plans.get(_key) or _rt.plan(_op_leaky, _key, (x,), (slope,))
    except _rt.Traced:
        _run = _rt.bridged(_op_leaky, (x,), (slope,))
    return _run(x)


def _infer_leaky(x: Meta, slope: float) -> Meta:
    _dims = _infermeta.match(_shapes_leaky, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_leaky = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_leaky = _rt.Op(
    "every_key.leaky",
    leaky,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("slope", "float", default=0.5),),
    dtypes=_rt.dtypes.expand(("floating",)),
    infer=_infer_leaky,
    shapes=_shapes_leaky,
)


def ramp(
    shape: Ints,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    *,
    like: Operand | None = None,
) -> Array:
    """Run the op `ramp`.

    Dtypes: float32, float64
    """
    dtype, device = _rt.placement("every_key.ramp", dtype, device, like)
    _key = (_freeze(shape), _freeze(dtype), _freeze(device))
    _run = _op_ramp.plans.get(_key) or _rt.plan(_op_ramp, _key, (), (shape, dtype, device))
    _result: Array = _run()
    return _result


def _infer_ramp(shape: tuple[int, ...], dtype: DType | None, device: str | None) -> Any:
    _function = _rt.Reference(
        "parts:ramp_meta",
        _rt.Place(_SOURCE_1.file, 104, "ramp"),
        _SOURCE_1.folder,
    )
    return _function.call_checked(shape, dtype)


_op_ramp = _rt.Op(
    "every_key.ramp",
    ramp,
    inputs=(),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("shape", "int[]"),
        _rt.Attribute("dtype", "dtype", default=None, nullable=True),
        _rt.Attribute("device", "device", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("floating",)),
    infer=_infer_ramp,
    kernel_parameters=("shape",),
)


@overload
def glue(xs: Sequence[Data], axis: int = 0) -> Array: ...
@overload
def glue(xs: Sequence[Wrapper], axis: int = 0) -> Wrapper: ...
@overload
def glue(xs: Sequence[Operand], axis: int = 0) -> Any: ...
def glue(xs: Sequence[Operand], axis: int = 0) -> Any:
    """Run the op `glue`.

    Dtypes: float32, float64, complex64, complex128
    """
    xs = _rt.as_list("every_key.glue", "xs", xs)
    try:
        _key = (_rt.list_key(xs), _freeze(axis))
        _run = _op_glue.plans.get(_key) or _rt.plan(_op_glue, _key, (xs,), (axis,))
    except _rt.Traced:
        _run = _rt.bridged(_op_glue, (xs,), (axis,))
    return _run(*xs)


def _infer_glue(xs: list[Meta], axis: int) -> Any:
    return _infermeta.concat(xs, axis)


_op_glue = _rt.Op(
    "every_key.glue",
    glue,
    inputs=(_rt.Input("xs", is_list=True),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("axis", "int", default=0),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_glue,
    batching=_rt.Reference(
        "parts:glue_batched",
        _rt.Place(_SOURCE_1.file, 116, "glue"),
        _SOURCE_1.folder,
    ),
)


@overload
def halves(xs: Sequence[Data]) -> list[Array]: ...
@overload
def halves(xs: Sequence[Wrapper]) -> list[Wrapper]: ...
@overload
def halves(xs: Sequence[Operand]) -> Any: ...
def halves(xs: Sequence[Operand]) -> Any:
    """Run the op `halves`.

    Dtypes: float32, float64, complex64, complex128
    """
    xs = _rt.as_list("every_key.halves", "xs", xs)
    try:
        _key = _rt.list_key(xs)
        _run = _op_halves.plans.get(_key) or _rt.plan(_op_halves, _key, (xs,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_halves, (xs,), ())
    return _run(*xs)


def _infer_halves(xs: list[Meta]) -> Any:
    _function = _rt.Reference(
        "parts:same",
        _rt.Place(_SOURCE_1.file, 121, "halves"),
        _SOURCE_1.folder,
    )
    return _function.call_checked(xs)


def _backward_halves(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    xs: Any,
    ys: Any,
    ys_grad: Any,
) -> tuple[Any, ...]:
    _grads = halves_grad(ys_grad)
    return (_grads,)


_op_halves = _rt.Op(
    "every_key.halves",
    halves,
    inputs=(_rt.Input("xs", is_list=True),),
    outputs=(_rt.Output("ys", is_list=True),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_halves,
    backward=_rt.Backward(_backward_halves, saves={"xs": ()}),
)


def halves_grad(ys_grad: Sequence[Any]) -> Any:
    """Run the op `halves_grad`."""
    ys_grad = _rt.as_list("every_key.halves_grad", "ys_grad", ys_grad)
    try:
        _key = _rt.list_key(ys_grad)
        _run = _op_halves_grad.plans.get(_key) or _rt.plan(_op_halves_grad, _key, (ys_grad,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_halves_grad, (ys_grad,), ())
    return _run(*ys_grad)


def _compose_halves_grad(ys_grad: list[Any]) -> Any:
    return _rt.run_rule(_op_halves_grad, _rule_halves_grad, ys_grad)


_rule_halves_grad = _rt.Reference(
    "parts:halves",
    _rt.Place(_SOURCE_1.file, 129, "halves_grad"),
    _SOURCE_1.folder,
)
_op_halves_grad = _rt.Op(
    "every_key.halves_grad",
    halves_grad,
    inputs=(_rt.Input("ys_grad", is_list=True),),
    outputs=(_rt.Output("xs_grad", is_list=True),),
    composite=_compose_halves_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def weighted(weight: float, *terms: Data, shift: Scalar = 0) -> Array: ...
@overload
def weighted(weight: float, *terms: Wrapper, shift: Scalar = 0) -> Wrapper: ...
@overload
def weighted(weight: float, *terms: Operand, shift: Scalar = 0) -> Any: ...
def weighted(weight: float, *terms: Operand, shift: Scalar = 0) -> Any:
    """Run the op `weighted`."""
    try:
        _key = (_rt.list_key(terms), _freeze(weight), _freeze(shift))
        _run = _op_weighted.plans.get(_key) or _rt.plan(
            _op_weighted,
            _key,
            (terms,),
            (weight, shift),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_weighted, (terms,), (weight, shift))
    return _run(*terms)


def _compose_weighted(terms: list[Any], weight: float, shift: Scalar) -> Any:
    return _ops.add(
        _ops.multiply(weight, _rt.get_item(_ops.sum(_ops.stack(terms), 0), _rt.key[...])),
        shift,
    )


_op_weighted = _rt.Op(
    "every_key.weighted",
    weighted,
    inputs=(_rt.Input("terms", is_list=True),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("weight", "float"), _rt.Attribute("shift", "scalar", default=0)),
    composite=_compose_weighted,
)


def twice(x: Any) -> Any:
    """Run the op `twice`."""
    try:
        _key = _keys[x.__class__](x)
        _run = _op_twice.plans.get(_key) or _rt.plan(_op_twice, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_twice, (x,), ())
    return _run(x)


def _compose_twice(x: Any) -> Any:
    return _ops.add(x, x)


_op_twice = _rt.Op(
    "every_key.twice",
    twice,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    composite=_compose_twice,
    is_public=False,
)


@overload
def tail(x: Data, start: int | None = 1) -> Array: ...
@overload
def tail(x: Wrapper, start: int | None = 1) -> Wrapper: ...
def tail(x: Operand, start: int | None = 1) -> Any:
    """Run the op `tail`."""
    x, start = _adapt_tail(x, start)
    try:
        _key = (_keys[x.__class__](x), _freeze(start))
        _run = _op_tail.plans.get(_key) or _rt.plan(_op_tail, _key, (x,), (start,))
    except _rt.Traced:
        _run = _rt.bridged(_op_tail, (x,), (start,))
    return _run(x)


def _compose_tail(x: Any, start: int | None) -> Any:
    return _ops.multiply(_rt.get_item(twice(x), _rt.key[start:]), _ops.sqrt(4.0).item())


_adapt_tail = _rt.Reference(
    "parts:named_start",
    _rt.Place(_SOURCE_1.file, 145, "tail"),
    _SOURCE_1.folder,
)
_op_tail = _rt.Op(
    "every_key.tail",
    tail,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("start", "int", default=1, nullable=True),),
    composite=_compose_tail,
)


@overload
def centre(x: Data) -> Array: ...
@overload
def centre(x: Wrapper) -> Wrapper: ...
def centre(x: Operand) -> Any:
    """Run the op `centre`."""
    try:
        _key = _keys[x.__class__](x)
        _run = _op_centre.plans.get(_key) or _rt.plan(_op_centre, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_centre, (x,), ())
    return _run(x)


def _compose_centre(x: Any) -> Any:
    return _rt.run_rule(_op_centre, _rule_centre, x)


_rule_centre = _rt.Reference(
    "parts:centre",
    _rt.Place(_SOURCE_1.file, 151, "centre"),
    _SOURCE_1.folder,
)
_op_centre = _rt.Op(
    "every_key.centre",
    centre,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    composite=_compose_centre,
)


@overload
def echo(
    x: Data,
    flags: Sequence[bool] = (True,),
    weights: Sequence[float] = (0.5,),
    names: Sequence[str] = ("a",),
    values: Sequence[Scalar] = (1,),
    axes: Ints = 0,
    widths: Any = ((1, 2), (0, 1)),
    fills: Any = 0.5,
    order: float | str = "fro",
    at: tuple[Any, ...] = (0,),
) -> Array: ...
@overload
def echo(
    x: Wrapper,
    flags: Sequence[bool] = (True,),
    weights: Sequence[float] = (0.5,),
    names: Sequence[str] = ("a",),
    values: Sequence[Scalar] = (1,),
    axes: Ints = 0,
    widths: Any = ((1, 2), (0, 1)),
    fills: Any = 0.5,
    order: float | str = "fro",
    at: tuple[Any, ...] = (0,),
) -> Wrapper: ...
def echo(
    x: Operand,
    flags: Sequence[bool] = (True,),
    weights: Sequence[float] = (0.5,),
    names: Sequence[str] = ("a",),
    values: Sequence[Scalar] = (1,),
    axes: Ints = 0,
    widths: Any = ((1, 2), (0, 1)),
    fills: Any = 0.5,
    order: float | str = "fro",
    at: tuple[Any, ...] = (0,),
) -> Any:
    """Run the op `echo`."""
    try:
        _key = (
            _keys[x.__class__](x),
            _freeze(flags),
            _freeze(weights),
            _freeze(names),
            _freeze(values),
            _freeze(axes),
            _freeze(widths),
            _freeze(fills),
            _freeze(order),
            _freeze(at),
        )
        _run = _op_echo.plans.get(_key) or _rt.plan(
            _op_echo,
            _key,
            (x,),
            (flags, weights, names, values, axes, widths, fills, order, at),
        )
    except _rt.Traced:
        _run = _rt.bridged(
            _op_echo,
            (x,),
            (flags, weights, names, values, axes, widths, fills, order, at),
        )
    return _run(x)


def _compose_echo(
    x: Any,
    flags: tuple[bool, ...],
    weights: tuple[float, ...],
    names: tuple[str, ...],
    values: tuple[Scalar, ...],
    axes: int | tuple[int, ...],
    widths: Any,
    fills: Any,
    order: float | str,
    at: tuple[Any, ...],
) -> Any:
    return _ops.multiply(_ops.multiply(_rt.get_item(x, _rt.key[at]), weights[0]), widths[0][1])


_op_echo = _rt.Op(
    "every_key.echo",
    echo,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("flags", "bool[]", default=(True,)),
        _rt.Attribute("weights", "float[]", default=(0.5,)),
        _rt.Attribute("names", "str[]", default=("a",)),
        _rt.Attribute("values", "scalar[]", default=(1,)),
        _rt.Attribute("axes", "int|int[]", default=0),
        _rt.Attribute("widths", "pairs", default=((1, 2), (0, 1))),
        _rt.Attribute("fills", "scalar pairs", default=0.5),
        _rt.Attribute("order", "order", default="fro"),
        _rt.Attribute("at", "index", default=(0,)),
    ),
    composite=_compose_echo,
    testing=_rt.Testing({}, {"at": ((_builtins.slice(1, None, None), None),)}),
)


@overload
def cube(x: Data, lambda_: float = 1.0) -> Array: ...
@overload
def cube(x: Wrapper, lambda_: float = 1.0) -> Wrapper: ...
def cube(x: Operand, lambda_: float = 1.0) -> Any:
    """Run the op `cube`.

    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(lambda_))
        _run = _op_cube.plans.get(_key) or _rt.plan(_op_cube, _key, (x,), (lambda_,))
    except _rt.Traced:
        _run = _rt.bridged(_op_cube, (x,), (lambda_,))
    return _run(x)


def _infer_cube(x: Meta, lambda_: float) -> Any:
    _function = _rt.Reference(
        "phi.infermeta.paddle:unchanged",
        _rt.Place(_SOURCE_1.file, 168, "cube"),
        _SOURCE_1.folder,
    )
    return _function.call_checked(x)


def _backward_cube(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    lambda_: float,
) -> tuple[Any, ...]:
    _grads = cube_grad(x, _rt.placeholder(out), out_grad, lambda_=lambda_)
    return (_grads,)


_op_cube = _rt.Op(
    "every_key.cube",
    cube,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("lambda_", "float", default=1.0),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_cube,
    backward=_rt.Backward(_backward_cube, saves={"x": (0,)}),
)


def cube_grad(x: Any, out: Any, out_grad: Any, lambda_: float) -> Any:
    """Run the op `cube_grad`.

    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out.__class__](out),
            _keys[out_grad.__class__](out_grad),
            _freeze(lambda_),
        )
        _run = _op_cube_grad.plans.get(_key) or _rt.plan(
            _op_cube_grad,
            _key,
            (x, out, out_grad),
            (lambda_,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_cube_grad, (x, out, out_grad), (lambda_,))
    return _run(x, out, out_grad)


def _infer_cube_grad(x: Meta, out: Meta, out_grad: Meta, lambda_: float) -> Any:
    _function = _rt.Reference(
        "phi.infermeta.paddle:unchanged",
        _rt.Place(_SOURCE_1.file, 178, "cube_grad"),
        _SOURCE_1.folder,
    )
    return _function.call_checked(x)


_op_cube_grad = _rt.Op(
    "every_key.cube_grad",
    cube_grad,
    inputs=(
        _rt.Input("x", promoted=False),
        _rt.Input("out", promoted=False),
        _rt.Input("out_grad"),
    ),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("lambda_", "float"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_cube_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def blur(x: Data) -> Array: ...
@overload
def blur(x: Wrapper) -> Wrapper: ...
def blur(x: Operand) -> Any:
    """Run the op `blur`."""
    try:
        _key = _keys[x.__class__](x)
        _run = _op_blur.plans.get(_key) or _rt.plan(_op_blur, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_blur, (x,), ())
    return _run(x)


def _infer_blur(x: Meta) -> Any:
    raise _rt.Unimplemented(
        "its shape function BlurInferMeta is not among those ported from Paddle's C++; give the op an infer_meta.shape, or a Python function as module:function",
    )


_op_blur = _rt.Op(
    "every_key.blur",
    blur,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    infer=_infer_blur,
)


@overload
def native(x: Data) -> Array: ...
@overload
def native(x: Wrapper) -> Wrapper: ...
def native(x: Operand) -> Any:
    """Run the op `native`."""
    try:
        _key = _keys[x.__class__](x)
        _run = _op_native.plans.get(_key) or _rt.plan(_op_native, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_native, (x,), ())
    return _run(x)


def _compose_native(x: Any) -> Any:
    raise _rt.Place(_SOURCE_1.file, 194, "native").error(
        "in invoke: unknown op 'native_impl'; did you mean 'native'?",
    )


_op_native = _rt.Op(
    "every_key.native",
    native,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    composite=_compose_native,
)

_rt.install(
    __name__,
    [
        _op_project,
        _op_head,
        _op_moments,
        _op_rounded,
        _op_rounded_,
        _op_below,
        _op_row_sum,
        _op_leaky,
        _op_ramp,
        _op_glue,
        _op_halves,
        _op_halves_grad,
        _op_weighted,
        _op_twice,
        _op_tail,
        _op_centre,
        _op_echo,
        _op_cube,
        _op_cube_grad,
        _op_blur,
        _op_native,
    ],
    [
        _rt.declared_kernel(
            "every_key.project",
            "any",
            _rt.Reference(
                "parts:project",
                _rt.Place(_SOURCE_1.file, 13, "project"),
                _SOURCE_1.folder,
            ),
            batched=False,
        ),
        _rt.declared_kernel(
            "every_key.project",
            "cpu",
            _rt.Reference(
                "parts:project",
                _rt.Place(_SOURCE_1.file, 14, "project"),
                _SOURCE_1.folder,
            ),
            priority=20,
            when=_rt.Reference(
                "parts:is_single",
                _rt.Place(_SOURCE_1.file, 14, "project"),
                _SOURCE_1.folder,
            ),
        ),
        _rt.declared_kernel(
            "every_key.head",
            "any",
            _rt.Reference("parts:head", _rt.Place(_SOURCE_1.file, 30, "head"), _SOURCE_1.folder),
        ),
        _rt.declared_kernel(
            "every_key.moments",
            "any",
            _rt.Reference(
                "parts:moments",
                _rt.Place(_SOURCE_1.file, 41, "moments"),
                _SOURCE_1.folder,
            ),
        ),
        _rt.declared_kernel(
            "every_key.rounded",
            "any",
            _rt.Reference("xp:rint", _rt.Place(_SOURCE_1.file, 53, "rounded"), _SOURCE_1.folder),
        ),
        _rt.declared_kernel(
            "every_key.below",
            "any",
            _rt.Reference("parts:below", _rt.Place(_SOURCE_1.file, 68, "below"), _SOURCE_1.folder),
            dtypes=_rt.dtypes.expand(("floating",)),
        ),
        _rt.declared_kernel(
            "every_key.row_sum",
            "cpu",
            _rt.Reference(
                "parts:row_sum",
                _rt.Place(_SOURCE_1.file, 77, "row_sum"),
                _SOURCE_1.folder,
            ),
        ),
        _rt.declared_kernel(
            "every_key.row_sum",
            "gpu",
            _rt.Recipe(
                "phi.backends.gpu.declared:Raw",
                _rt.Place(_SOURCE_1.file, 79, "row_sum"),
                label="row_sum",
                options={
                    "op": _op_row_sum,
                    "source": "\n".join(
                        [
                            '#line 1 "row_sum.cu"',
                            "__global__ void row_sum(const T* x, T* out, int batch, int n, R scale) {",
                            "  const int item = blockIdx.x * blockDim.x + threadIdx.x;",
                            "  if (item >= batch) return;",
                            "  for (int j = 0; j < n; ++j) out[item] += scale * x[item * n + j];",
                            "}",
                            "",
                        ],
                    ),
                    "names": ("x", "out", "batch", "n", "scale", "itemsize"),
                    "function": "row_sum",
                    "is_template": False,
                    "parameters": (
                        ("x", "T", True, True),
                        ("out", "T", True, False),
                        ("batch", "int", False, False),
                        ("n", "int", False, False),
                        ("scale", "R", False, False),
                    ),
                    "launch": {
                        "grid": lambda _dims: _infermeta.largest((_dims['batch'] + 63) // 64, 1),
                        "block": lambda _dims: 64,
                        "shared": lambda _dims: _dims['itemsize'],
                    },
                },
            ),
        ),
        _rt.declared_kernel(
            "every_key.leaky",
            "gpu",
            _rt.Recipe(
                "phi.backends.gpu.declared:Elementwise",
                _rt.Place(_SOURCE_1.file, 90, "leaky"),
                label="elementwise",
                options={
                    "op": _op_leaky,
                    "source": "\n".join(["out = x > 0 ? x : slope * x"]),
                    "names": ("out", "x", "slope"),
                },
            ),
        ),
        _rt.declared_kernel(
            "every_key.ramp",
            "any",
            _rt.Reference("parts:ramp", _rt.Place(_SOURCE_1.file, 108, "ramp"), _SOURCE_1.folder),
        ),
        _rt.declared_kernel(
            "every_key.glue",
            "any",
            _rt.Reference("parts:glue", _rt.Place(_SOURCE_1.file, 115, "glue"), _SOURCE_1.folder),
        ),
        _rt.declared_kernel(
            "every_key.halves",
            "any",
            _rt.Reference(
                "parts:halves",
                _rt.Place(_SOURCE_1.file, 123, "halves"),
                _SOURCE_1.folder,
            ),
        ),
        _rt.declared_kernel(
            "every_key.cube",
            "any",
            _rt.Reference("parts:cube", _rt.Place(_SOURCE_1.file, 171, "cube"), _SOURCE_1.folder),
        ),
        _rt.declared_kernel(
            "every_key.cube_grad",
            "any",
            _rt.Reference(
                "parts:cube_grad",
                _rt.Place(_SOURCE_1.file, 182, "cube_grad"),
                _SOURCE_1.folder,
            ),
        ),
        _rt.declared_kernel(
            "every_key.leaky",
            "cpu",
            _rt.Reference("parts:leaky", _rt.Place(_SOURCE_1.file, 93, "leaky"), _SOURCE_1.folder),
        ),
        _rt.declared_kernel(
            "det",
            "cpu",
            _rt.Reference("parts:det", _rt.Place(_SOURCE_1.file, 96, "det"), _SOURCE_1.folder),
            dtypes=_rt.dtypes.expand(("float32",)),
            when=_rt.Reference(
                "parts:is_one_by_one",
                _rt.Place(_SOURCE_1.file, 96, "det"),
                _SOURCE_1.folder,
            ),
        ),
    ],
)
