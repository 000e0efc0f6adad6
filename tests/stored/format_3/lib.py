# Generated from lib.yaml by phi.codegen with module.py.j2. Do not edit.
"""The op library lib."""

# The names and text below are the spec's, and the format is checked before anything is imported.
# ruff: noqa: A001, A002, E402, E501, E741, E743, FLY002, I001, RUF001, RUF002, RUF022, RUF100
# fmt: off

from __future__ import annotations

from phi.core import stored as _stored

_stored.require_format(3, __file__)

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar, overload

import phi.infermeta as _infermeta
import phi.ops as _ops
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper

__all__ = ["scale", "sum", "on_gpu", "on_gpu_", "same"]

_SOURCE_1 = _stored.Source(__file__, "lib.yaml")
_T = TypeVar("_T")
_keys = _rt.keys
_freeze = _rt.freeze


class ScaleResult(NamedTuple, Generic[_T]):
    """The results of `scale`."""

    l: _T
    index: _T  # type: ignore[assignment]


@overload
def scale(input: Data, k: float = 2.0, note: str = "it's") -> ScaleResult[Array]: ...
@overload
def scale(input: Wrapper, k: float = 2.0, note: str = "it's") -> ScaleResult[Wrapper]: ...
def scale(input: Operand, k: float = 2.0, note: str = "it's") -> Any:
    """Multiply by "k". \"\"\" C:\\new\\x {{ 7 * 7 }} × <script>, and a line that goes on and on and on:
    - and on and on and on and on and on and on and on and on and on and on and on.
    - and on and on and on and on and on and on and on and on and on and on and on and on and on.

    Shapes: (..., n) -> (..., n), (...)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[input.__class__](input), _freeze(k), _freeze(note))
        _run = _op_scale.plans.get(_key) or _rt.plan(_op_scale, _key, (input,), (k, note))
    except _rt.Traced:
        _run = _rt.bridged(_op_scale, (input,), (k, note))
    return ScaleResult(*_run(input))


def _infer_scale(input: Meta, k: float, note: str) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_scale, input)
    return (Meta(_dims.shape_of("l"), input.dtype), Meta(_dims.shape_of("index"), input.dtype))


def _backward_scale(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    input: Any,
    l: Any,
    index: Any,
    l_grad: Any,
    index_grad: Any,
    k: float,
    note: str,
) -> tuple[Any, ...]:
    if _used[1]:
        raise _rt.no_gradient_through(_op_scale, 1)
    input_grad: Any = _ops.multiply(k, l_grad) if _used[0] else None
    return (input_grad,)


_shapes_scale = _rt.ShapeSignature(
    (_rt.Pattern("input", ..., "n"),),
    (_rt.Pattern("l", ..., "n"), _rt.Pattern("index", ...)),
)
_op_scale = _rt.Op(
    "lib.scale",
    scale,
    inputs=(_rt.Input("input"),),
    outputs=(_rt.Output("l"), _rt.Output("index")),
    attributes=(
        _rt.Attribute("k", "float", default=2.0),
        _rt.Attribute("note", "str", default="it's"),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_scale,
    shapes=_shapes_scale,
    backward=_rt.Backward(_backward_scale, saves={"input": ()}, refused=(1,)),
)


@overload
def sum(x: Data) -> Array: ...
@overload
def sum(x: Wrapper) -> Wrapper: ...
def sum(x: Operand) -> Any:
    """Run the op `sum`.

    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_sum.plans.get(_key) or _rt.plan(_op_sum, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_sum, (x,), ())
    return _run(x)


def _infer_sum(x: Meta) -> Any:
    _function = _rt.Reference(
        "kernels:same",
        _rt.Place(_SOURCE_1.file, 18, "sum"),
        _SOURCE_1.folder,
    )
    return _function.call_checked(x)


def _backward_sum(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    _grads = sum_grad(out_grad)
    return (_grads,)


_op_sum = _rt.Op(
    "lib.sum",
    sum,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_sum,
    backward=_rt.Backward(_backward_sum, saves={"x": ()}),
)


def sum_grad(out_grad: Any) -> Any:
    """Run the op `sum_grad`."""
    try:
        _key = _keys[out_grad.__class__](out_grad)
        _run = _op_sum_grad.plans.get(_key) or _rt.plan(_op_sum_grad, _key, (out_grad,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_sum_grad, (out_grad,), ())
    return _run(out_grad)


def _compose_sum_grad(out_grad: Any) -> Any:
    return _rt.run_rule(_op_sum_grad, _rule_sum_grad, out_grad)


_rule_sum_grad = _rt.Reference(
    "rules.signs:flip",
    _rt.Place(_SOURCE_1.file, 25, "sum_grad"),
    _SOURCE_1.folder,
)
_op_sum_grad = _rt.Op(
    "lib.sum_grad",
    sum_grad,
    inputs=(_rt.Input("out_grad"),),
    outputs=(_rt.Output("x_grad"),),
    composite=_compose_sum_grad,
    is_gradient=True,
    is_public=False,
)


@overload
def on_gpu(x: Data) -> Array: ...
@overload
def on_gpu(x: Wrapper) -> Wrapper: ...
def on_gpu(x: Operand) -> Any:
    """Run the op `on_gpu`.

    Shapes: (...) -> (...)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_on_gpu.plans.get(_key) or _rt.plan(_op_on_gpu, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_on_gpu, (x,), ())
    return _run(x)


def _infer_on_gpu(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_on_gpu, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_on_gpu = _rt.ShapeSignature((_rt.Pattern("x", ...),), (_rt.Pattern("out", ...),))
_op_on_gpu = _rt.Op(
    "lib.on_gpu",
    on_gpu,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_on_gpu,
    shapes=_shapes_on_gpu,
)


@overload
def on_gpu_(x: Data) -> Array: ...
@overload
def on_gpu_(x: Wrapper) -> Wrapper: ...
def on_gpu_(x: Operand) -> Any:
    """Run `on_gpu`, and store the result in `x`."""
    _rt.check_writable(_op_on_gpu_, (x,))
    try:
        _key = _keys[x.__class__](x)
        _run = _op_on_gpu.plans.get(_key) or _rt.plan(_op_on_gpu, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_on_gpu, (x,), ())
    return _rt.write_back(_op_on_gpu_, (x,), _run(x))


_op_on_gpu_ = _rt.Op(
    "lib.on_gpu_",
    on_gpu_,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    is_public=False,
    inplace=((0, 0),),
    variant_of=_op_on_gpu,
)


@overload
def same(x: Data) -> Array: ...
@overload
def same(x: Wrapper) -> Wrapper: ...
def same(x: Operand) -> Any:
    """Run the op `same`."""
    try:
        _key = _keys[x.__class__](x)
        _run = _op_same.plans.get(_key) or _rt.plan(_op_same, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_same, (x,), ())
    return _run(x)


def _compose_same(x: Any) -> Any:
    return _rt.get_item(x, _rt.key[...])


_op_same = _rt.Op(
    "lib.same",
    same,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    composite=_compose_same,
    returns_views=True,
)

_rt.install(
    __name__,
    [_op_scale, _op_sum, _op_sum_grad, _op_on_gpu, _op_on_gpu_, _op_same],
    [
        _rt.declared_kernel(
            "lib.scale",
            "cpu",
            _rt.Reference(
                "kernels:scale",
                _rt.Place(_SOURCE_1.file, 12, "scale"),
                _SOURCE_1.folder,
            ),
            when=_rt.Reference(
                "kernels:always",
                _rt.Place(_SOURCE_1.file, 12, "scale"),
                _SOURCE_1.folder,
            ),
        ),
        _rt.declared_kernel(
            "lib.sum",
            "cpu",
            _rt.Reference("numpy:negative", _rt.Place(_SOURCE_1.file, 20, "sum"), _SOURCE_1.folder),
        ),
        _rt.declared_kernel(
            "lib.on_gpu",
            "gpu",
            _rt.Recipe(
                "phi.backends.gpu.declared:Elementwise",
                _rt.Place(_SOURCE_1.file, 31, "on_gpu"),
                label="elementwise",
                options={
                    "op": _op_on_gpu,
                    "source": "\n".join(["out = 2 * x"]),
                    "names": ("out", "x"),
                },
            ),
        ),
    ],
)
