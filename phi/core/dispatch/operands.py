"""What an op accepts as an input."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core.arrays import LOOSE, is_table
from phi.core.devices.backend import backend_of
from phi.core.dtypes import as_dtype
from phi.core.errors import InvalidType
from phi.core.foreign import bridge_of
from phi.core.meta import Meta
from phi.core.tensor import Tensor, meta_of

# Python's numbers are weak: they take the precision of the arrays beside them.
WEAK = (bool, int, float, complex)


def is_operand(value: Any) -> bool:
    """Tell whether a value can be described without converting it first."""
    cls = value.__class__
    return cls in (Tensor, Meta, *WEAK) or issubclass(cls, np.generic) or bool(backend_of(cls))


def is_array_like(value: Any) -> bool:
    """Tell whether ops take values of this type."""
    return is_operand(value) or isinstance(value, LOOSE) or is_table(value.__class__)


def describe(value: Any) -> Meta:
    """Return the Meta of a value for which `is_operand` holds. That of a number has no device."""
    cls = value.__class__
    if cls in WEAK or issubclass(cls, np.generic):
        return Meta((), cls)
    as_dtype(value.dtype)  # only a check: a swapped byte order stays, so that the input is cast
    return meta_of(value)


def as_list(op: str, name: str, values: Any) -> list[Any]:
    """Check an input that is declared as `Tensor[]`. An absent one is empty."""
    if values is None:
        return []
    if not isinstance(values, list | tuple):
        raise InvalidType(f"{op}: {name} must be a list of arrays, got {type(values).__name__}")
    return list(values)


def defers_to(other: Any, method: str) -> bool:
    """Tell whether an operator that no op can serve is left to the other operand's `method`."""
    cls = other.__class__
    if cls is not Meta and getattr(cls, "__array_ufunc__", True) is None:  # NEP 13's way to ask
        return True
    is_unknown = not (is_array_like(other) or bridge_of(cls) or isinstance(other, str | bytes))
    return is_unknown and hasattr(cls, method)


def refuse_matrix(other: Any) -> None:
    """Raise for an operand of `*` for which that means a matrix product."""
    if isinstance(other, np.matrix):
        raise InvalidType(
            "`*` is a matrix product for a numpy.matrix, but elementwise for a Tensor; "
            "write `@` or phi.multiply"
        )
