"""Attribute values: the check for each declared type."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from phi.core.dtypes import as_dtype
from phi.core.errors import InvalidArgument, InvalidType, PhiError, suggest

REQUIRED: Any = type("Required", (), {"__repr__": lambda _: "<required>"})()
ARRAY = "array"  # in an Index attribute, the place of the next index array


def _plain(value: Any) -> Any:
    """Read NumPy scalars, arrays and constant Tensors as Python values."""
    try:
        if hasattr(value, "_constant"):  # a Tensor, whose tolist() may hold Tensors
            value = value._constant("a constant")
        elif getattr(value, "requires_grad", False):  # torch's tolist() never objects
            raise InvalidType
        return value.tolist() if hasattr(value, "tolist") else value
    except PhiError as error:
        raise type(error)(
            "this argument is a constant, so it cannot be a Tensor that is being differentiated "
            "or mapped; bring that in by arithmetic, as in value * phi.ones(shape) or "
            "start + (stop - start) * phi.linspace(0, 1). Under jit, name it in static_argnames"
        ) from None


def _instance_of(*classes: type) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        value = _plain(value)
        if not isinstance(value, classes) or (isinstance(value, bool) and bool not in classes):
            raise TypeError
        return value

    return check


def _sequence_of(check: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def check_all(value: Any) -> tuple[Any, ...]:
        value = _plain(value)
        return tuple(map(check, value if isinstance(value, list | tuple | range) else [value]))

    return check_all


_as_bool = _instance_of(bool)
_as_int = _instance_of(int)
_as_real = _instance_of(int, float)
_as_str = _instance_of(str)
_as_scalar = _instance_of(bool, int, float, complex)


def _as_float(value: Any) -> float:
    return float(_as_real(value))


def _as_index_item(item: Any) -> Any:
    if isinstance(item, slice):
        bounds = (item.start, item.stop, item.step)
        return slice(*(None if bound is None else operator.index(bound) for bound in bounds))
    if item is None or item is ... or (isinstance(item, str) and item == ARRAY):
        return item
    return _as_int(item)


def _nested(check: Callable[[Any], Any], depth: int, value: Any) -> Any:
    value = _plain(value)
    if depth and isinstance(value, list | tuple | range):
        return tuple(_nested(check, depth - 1, item) for item in value)
    return check(value)


_CHECKS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "bool": (_as_bool, "True or False"),
    "int": (_as_int, "an int"),
    "float": (_as_float, "a real number"),
    "str": (_as_str, "a string"),
    "scalar": (_as_scalar, "a number"),
    "dtype": (as_dtype, "a dtype"),
    "device": (_as_str, "a device name"),
    "index": (_sequence_of(_as_index_item), "a tuple of ints, slices, None and ..."),
    "bool[]": (_sequence_of(_as_bool), "a sequence of bools"),
    "int[]": (_sequence_of(_as_int), "an int or a sequence of ints"),
    "int|int[]": (partial(_nested, _as_int, 1), "an int or a sequence of ints"),
    "pairs": (partial(_nested, _as_int, 2), "an int, ints, or sequences of ints"),
    "scalar pairs": (partial(_nested, _as_scalar, 2), "a number, numbers, or sequences of them"),
    "order": (_instance_of(int, float, str), "a real number or a name"),
    "float[]": (_sequence_of(_as_float), "a sequence of real numbers"),
    "str[]": (_sequence_of(_as_str), "a sequence of strings"),
    "scalar[]": (_sequence_of(_as_scalar), "a sequence of numbers"),
}


@dataclass(frozen=True)
class Attribute:
    """An argument of an op that is not an array."""

    name: str
    kind: str
    default: Any = REQUIRED
    nullable: bool = False
    choices: tuple[Any, ...] = ()
    opt_in: bool = False  # only a kernel that names it takes it; `**keywords` does not

    def normalise(self, value: Any) -> Any:
        """Check a value, and return it as kernels see it: plain Python, sequences as tuples."""
        if value is None and self.nullable:
            return None
        check, wanted = _CHECKS[self.kind]
        try:
            checked = check(value)
        except PhiError as error:
            raise type(error)(f"{self.name}: {error}") from None
        except TypeError:
            raise InvalidType(f"{self.name} must be {wanted}, got {value!r}") from None
        if self.choices and checked not in self.choices:
            listed = ", ".join(map(repr, self.choices))
            hint = suggest(checked, self.choices) if self.kind == "str" else ""
            hint = hint if hint.endswith("?") else ""
            raise InvalidArgument(f"{self.name} must be one of {listed}, got {value!r}{hint}")
        return checked

    def is_default(self, value: Any) -> bool:
        """Tell whether a normalised value is the default."""
        if self.default is REQUIRED:
            return False
        return repr(value) == repr(self.normalise(self.default))  # == takes 1 for True, 0 for -0.0
