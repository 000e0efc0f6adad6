"""NumPy's functions on Tensors: the body of `Tensor.__array_function__`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from phi.core.devices.backend import backend_of
from phi.core.errors import InvalidType
from phi.core.tensor import Tensor
from phi.interop import numpy_general, numpy_linalg
from phi.interop.numpy_arguments import beside, no_op, store

__all__ = ["apply", "names"]

_ADAPTERS = numpy_general.ADAPTERS | numpy_linalg.ADAPTERS
_NOT_GIVEN = getattr(np, "_NoValue", object())
_signature = functools.cache(inspect.signature)


def names() -> list[str]:
    """List the functions of NumPy, other than ufuncs, that take Tensors."""
    return sorted(map(_name, [*_ADAPTERS, *numpy_general.CREATORS]))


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
    if function in numpy_general.CREATORS:  # the Tensor was given as `like`
        adapter = numpy_general.CREATORS[function]
        # Those that NumPy writes in Python pass on their own default, `device=None`.
        kwargs = kwargs | {"device": kwargs.get("device") or tensor.device}
    elif function in _ADAPTERS:
        adapter = _ADAPTERS[function]
    else:
        raise no_op(_name(function))
    signature = _signature(adapter)
    taken, out = {}, None
    for keyword, value in kwargs.items():
        if value is _NOT_GIVEN:
            continue
        if keyword in signature.parameters:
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
    arrays = [name for name in bound.arguments if name in numpy_general.ARRAY_PARAMETERS]
    keep_weak = function in numpy_general.WITH_WEAK_NUMBERS
    values = beside([bound.arguments[name] for name in arrays], [tensor], keep_weak)
    bound.arguments.update(zip(arrays, values, strict=True))
    return store(_name(function), out, adapter(*bound.args, **bound.kwargs))


def _name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}"


def _is_default(function: Callable[..., Any], keyword: str, value: Any) -> bool:
    """Tell whether an argument that no op takes only spells out what NumPy would assume."""
    try:
        default = _signature(function).parameters[keyword].default
    except (KeyError, ValueError):  # before NumPy 2.4, compiled functions do not say
        return False
    return value is default or (isinstance(value, str) and value == default)
