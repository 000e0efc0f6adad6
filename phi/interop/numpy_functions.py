"""NumPy's functions on Tensors: the body of `Tensor.__array_function__`.

Each function has an adapter, with NumPy's parameters, in NumPy's order, as far as ops can honour
them. A call with any other is refused, except for `out`, which is handled here.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from phi.core.devices.backend import backend_of
from phi.core.errors import InvalidType
from phi.core.tensor import Tensor
from phi.interop.numpy_adapters import (
    creation,
    general,
    linalg,
    polynomials,
    sampled,
    searching,
    shapes,
    statistics,
)
from phi.interop.numpy_adapters.arguments import beside, no_op, store
from phi.interop.numpy_constants import left_to_numpy

__all__ = ["apply", "names"]

_ADAPTERS = {
    **creation.ADAPTERS,
    **creation.CREATORS,
    **general.ADAPTERS,
    **linalg.ADAPTERS,
    **polynomials.ADAPTERS,
    **sampled.ADAPTERS,
    **searching.ADAPTERS,
    **searching.WRITERS,
    **shapes.ADAPTERS,
    **statistics.ADAPTERS,
}
# What is passed for these arrives as a Tensor. Others may be Python numbers, which stay weak.
_ARRAY_PARAMETERS = frozenset("a b A m v x x1 x2 z ar arr ary array prototype val".split())
_WITH_WEAK_NUMBERS = (np.isclose, np.allclose)  # here they stay weak for every parameter
_NOT_GIVEN = getattr(np, "_NoValue", object())
_signature = functools.cache(inspect.signature)


def names() -> list[str]:
    """List the functions of NumPy, other than ufuncs, that take Tensors."""
    return sorted(map(_name, _ADAPTERS))


def apply(
    tensor: Tensor,
    function: Callable[..., Any],
    types: Collection[type],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    """Run the ops that stand for a function."""
    if not all(cls is Tensor or issubclass(cls, np.ndarray) or backend_of(cls) for cls in types):
        return NotImplemented  # that library may know what to do with a Tensor
    try:
        return _adapt(tensor, function, args, kwargs)
    except InvalidType as refusal:
        return left_to_numpy(refusal, function, args, kwargs)


def _adapt(
    tensor: Tensor, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    if function not in _ADAPTERS:
        raise no_op(_name(function))
    if function in creation.CREATORS:
        # Those that NumPy writes in Python pass on their own default, `device=None`.
        kwargs = kwargs | {"device": kwargs.get("device") or tensor.device}
    adapter = _ADAPTERS[function]
    signature = _signature(adapter)
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    taken, out = {}, None
    for keyword, value in kwargs.items():
        if value is _NOT_GIVEN:
            continue
        if takes_any or keyword in signature.parameters:
            taken[keyword] = value
        elif keyword == "out":
            out = value
        elif not _is_default(function, keyword, value):
            raise no_op(_name(function), keyword)
    try:
        bound = signature.bind(*args, **taken)
    except TypeError as error:
        raise InvalidType(
            f"{_name(function)} on a Tensor takes {signature}: {error}; pass others by keyword"
        ) from None
    # The Tensor that brought the call here may be any argument, and the others plain data.
    arrays = [name for name in bound.arguments if _is_array(signature.parameters[name])]
    keep_weak = function in _WITH_WEAK_NUMBERS
    target = bound.args[0] if function in searching.WRITERS else None
    values = beside([bound.arguments[name] for name in arrays], [tensor], keep_weak)
    bound.arguments.update(zip(arrays, values, strict=True))
    result = adapter(*bound.args, **bound.kwargs)
    if target is None:
        return store(_name(function), out, result)
    store(_name(function), target, result.reshape(np.shape(target)))
    return None


def _is_array(parameter: inspect.Parameter) -> bool:
    return parameter.name in _ARRAY_PARAMETERS and parameter.default is parameter.empty


def _name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}"


def _is_default(function: Callable[..., Any], keyword: str, value: Any) -> bool:
    """Tell whether an argument that no op takes only spells out what NumPy would assume."""
    try:
        default = _signature(function).parameters[keyword].default
    except (KeyError, ValueError):  # before NumPy 2.4, compiled functions do not say
        return False
    return value is default or (isinstance(value, str) and value == default)
