# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The indexing ops."""

from __future__ import annotations

import builtins as _builtins
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import phi.infermeta as _infermeta
import phi.ops as _ops
from phi.core import runtime as _rt
from phi.core.runtime import Ints, Meta

_PLACE = _rt.Place("ops.yaml")
_T = TypeVar("_T")
_keys = _rt.keys
_freeze = _rt.freeze


def getitem(x: Any, indices: Sequence[Any], key: tuple[Any, ...]) -> Any:
    """Return `x[key]`, with `indices` in the places that the key leaves for arrays.

    Dtypes: bool, integer, float16, float32, float64, complex64, complex128
    """
    indices = _rt.as_list("getitem", "indices", indices)
    _key = (_keys[x.__class__](x), _rt.list_key(indices), _freeze(key))
    _run = _op_getitem.plans.get(_key) or _rt.plan(_op_getitem, _key, (x, indices), (key,))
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
    x_grad = _ops.add_items(out_grad, indices, key, x.shape)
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_getitem,
    backward=_rt.Backward(_backward_getitem, saves={"x": (1,)}),
    batching=_rt.Reference("phi.rules.batching:getitem", _PLACE),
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

    Dtypes: float16, float32, float64, complex64, complex128
    """
    indices = _rt.as_list("add_items", "indices", indices)
    _key = (_keys[x.__class__](x), _rt.list_key(indices), _freeze(key), _freeze(shape))
    _run = _op_add_items.plans.get(_key) or _rt.plan(
        _op_add_items,
        _key,
        (x, indices),
        (key, shape),
    )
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
    x_grad = _ops.getitem(out_grad, indices, key)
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
    dtypes=_rt.dtypes.expand(("half", "floating", "complex")),
    infer=_infer_add_items,
    backward=_rt.Backward(_backward_add_items, saves={"x": (1,)}),
    batching=_rt.Reference("phi.rules.batching:add_items", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {
            "x": _rt.Sample("any", shapes=((5, 3),)),
            "indices": _rt.Sample("between", bounds=(-3.0, 2.0), shapes=((5,),)),
        },
        {"key": (("array", _builtins.slice(1, None, None)),), "shape": ((3, 4),)},
    ),
)


def setitem(x: Any, value: Any, indices: Sequence[Any], key: tuple[Any, ...]) -> Any:
    """Return a copy of `x` in which `x[key] = value`. Of several writes to an element, the last
    wins.

    Dtypes: bool, integer, float16, float32, float64, complex64, complex128
    """
    indices = _rt.as_list("setitem", "indices", indices)
    _key = (
        _keys[x.__class__](x),
        _keys[value.__class__](value),
        _rt.list_key(indices),
        _freeze(key),
    )
    _run = _op_setitem.plans.get(_key) or _rt.plan(_op_setitem, _key, (x, value, indices), (key,))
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_setitem,
    backward=_rt.Backward(_backward_setitem, saves={"x": (2,), "value": (2,)}),
    batching=_rt.Reference("phi.rules.batching:setitem", _PLACE),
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


class SetitemGradResult(NamedTuple, Generic[_T]):
    """The results of `setitem_grad`."""

    x_grad: _T
    value_grad: _T


def setitem_grad(indices: Sequence[Any], out_grad: Any, key: tuple[Any, ...]) -> Any:
    """An element's gradient goes to the write that won it, or to `x` if there was none."""
    indices = _rt.as_list("setitem_grad", "indices", indices)
    _key = (_rt.list_key(indices), _keys[out_grad.__class__](out_grad), _freeze(key))
    _run = _op_setitem_grad.plans.get(_key) or _rt.plan(
        _op_setitem_grad,
        _key,
        (indices, out_grad),
        (key,),
    )
    return SetitemGradResult(*_run(*indices, out_grad))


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
    composite=_compose_setitem_grad,
    is_gradient=True,
    is_public=False,
)

_rt.install(
    __name__,
    [_op_getitem, _op_add_items, _op_setitem, _op_setitem_grad],
    [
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
            "setitem",
            "any",
            _rt.Reference("phi.backends.common.indexing:setitem", _PLACE),
            priority=0,
        ),
    ],
)
