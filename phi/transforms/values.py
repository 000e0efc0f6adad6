"""Arrays on their way into a transform, and out of it to the caller."""

from __future__ import annotations

from typing import Any

from phi.core import arrays
from phi.core.devices import memory
from phi.core.devices.backend import device_of
from phi.core.dtypes import as_dtype
from phi.core.errors import InvalidType, PreconditionNotMet
from phi.core.meta import Meta, with_shape
from phi.core.tensor import Tensor, meta_of, unwrap_constant, wrap
from phi.core.trace import Trace

ESCAPED_FROM_VMAP = "a Tensor from inside vmap was used outside it; return it instead"


def without_later_traces(value: Any, trace: Trace) -> Any:
    """Drop the wrappers of inner transforms from a Tensor that was smuggled out of them."""
    while value.__class__ is Tensor and value._trace.level > trace.level:
        if not value._trace.holds_one_value:
            raise PreconditionNotMet(ESCAPED_FROM_VMAP)
        value = value._value
    return value


def as_value(leaf: Any, name: str) -> Any:
    """Return a leaf as a plain array, or as a Tensor that only the caller of this holds."""
    value = unwrap_constant(leaf)
    if value.__class__ is Tensor:  # a traced number stops being weak, as any number does here
        return Tensor(value._value, with_shape(value._meta, value.shape), value._trace, value._edge)
    if isinstance(value, Meta):
        raise InvalidType(f"{name} is a Meta, but transforms need values")
    if device_of(value) is None:
        value = arrays.to_numpy(value, name)
    dtype = as_dtype(value.dtype)
    return value if value.dtype == dtype else value.astype(dtype)


def as_private_value(leaf: Any, name: str) -> Any:
    """As `as_value`, and copied if the caller could still write to its memory."""
    value = as_value(leaf, name)
    return value if leaf.__class__ is Tensor else memory.protect(value, meta_of(value).device)


def for_caller(value: Any, taken: set[int] | None = None) -> Any:
    """Return a result as an array of the caller's own, or as a Tensor if it is still being traced.

    The array is copied, unless `taken` is given, holds the ids of all that it could be, and the
    array is none of them and no view.
    """
    value = unwrap_constant(value)
    if value.__class__ is Tensor:
        return wrap(value)
    device = device_of(value)
    if device is None:
        return value
    if taken is None or id(value) in taken or value.base is not None:
        return device.copy(value)
    taken.add(id(value))
    return value
