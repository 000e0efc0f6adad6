"""What an op accepts as an input, and each kind's part in the key of a plan."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from types import NoneType
from typing import Any, NamedTuple

import numpy as np

from phi.core.arrays import LOOSE
from phi.core.devices.backend import Device, backend_of, device_of
from phi.core.errors import InvalidType
from phi.core.foreign import bridge_of
from phi.core.meta import Meta
from phi.core.tensor import Tensor

# Python's numbers are weak: they take the precision of the arrays beside them.
WEAK = (bool, int, float, complex)


class Operand(NamedTuple):
    """What a plan knows of one input. Scalars and Metas have no device."""

    cls: type
    meta: Meta
    device: Device | None = None
    # A scalar or a byte-swapped array, which no kernel takes as it is.
    is_irregular: bool = False


def is_operand(value: Any) -> bool:
    """Tell whether a value can be described without converting it first."""
    cls = value.__class__
    return cls in (Tensor, Meta, *WEAK) or issubclass(cls, np.generic) or bool(backend_of(cls))


def is_array_like(value: Any) -> bool:
    """Tell whether ops take values of this type."""
    return is_operand(value) or isinstance(value, LOOSE)


def describe(value: Any) -> Operand:
    """Describe a value for which `is_operand` holds."""
    cls = value.__class__
    if cls is Tensor:
        return Operand(cls, Meta(value.shape, value.dtype), value._meta.device)
    if cls is Meta:
        return Operand(cls, value)
    if cls in WEAK or issubclass(cls, np.generic):
        return Operand(cls, Meta((), cls), is_irregular=True)
    return Operand(cls, Meta(value.shape, value.dtype), device_of(value), not value.dtype.isnative)


class _KeyFunctions(dict[type, Callable[[Any], Hashable]]):
    """For each input type, the function that gives an input's part of the key."""

    def __missing__(self, cls: type) -> Callable[[Any], Hashable]:
        if (bridge := bridge_of(cls)) is not None:
            return bridge.key
        if backend := backend_of(cls):
            return self.setdefault(cls, backend.array_key)
        return type  # not stored, since a backend for it may yet be registered


keys = _KeyFunctions({Tensor: attrgetter("_meta"), Meta: attrgetter("shape", "dtype")})
keys.update(dict.fromkeys((*WEAK, NoneType, list, tuple, np.float32, np.float64), type))


def as_list(op: str, name: str, values: Any) -> list[Any]:
    """Check an input that is declared as `Tensor[]`. An absent one is empty."""
    if values is None:
        return []
    if not isinstance(values, list | tuple):
        raise InvalidType(f"{op}: {name} must be a list of arrays, got {type(values).__name__}")
    return list(values)


def list_key(values: Sequence[Any]) -> Hashable:
    """Return the part of the key for a `Tensor[]` input."""
    return tuple([keys[value.__class__](value) for value in values])
