"""Other ways to call some ops, rewritten as the arguments that their entries declare."""

from __future__ import annotations

import string
from typing import Any

import numpy as np

from phi import ops
from phi.core.dtypes import is_integer
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor

_LETTERS = string.ascii_uppercase + string.ascii_lowercase  # so they sort as their numbers do


def clip(x: Any, low: Any, high: Any) -> tuple[Any, Any, Any]:
    """Drop a Python int that no integer of the result's dtype can pass, since it would not fit."""
    if type(low) is not int and type(high) is not int:
        return x, low, high
    given = [value for value in (x, low, high) if value is not None and type(value) is not int]
    dtypes = [getattr(value, "dtype", None) for value in given]
    if not dtypes or not all(isinstance(d, np.dtype) and is_integer(d) for d in dtypes):
        return x, low, high
    if is_integer(dtype := np.result_type(*dtypes)):
        limits = np.iinfo(dtype)
        low = None if type(low) is int and low < limits.min else low
        high = None if type(high) is int and high > limits.max else high
    return x, low, high


def mixing_ties(x: Any, option: Any, mix_ties: Any) -> tuple[Any, Any, Any]:
    """Mix ties if a gradient may follow. A torch tensor does not always tell, so it counts."""
    may_follow = x.requires_grad if x.__class__ is Tensor else hasattr(x, "requires_grad")
    return x, option, may_follow or mix_ties


def schur(x: Any, output: Any) -> tuple[Any, Any]:
    """The complex form is that of the matrix as a complex one."""
    return ops.add(x, 0j) if isinstance(output, str) and output == "complex" else x, output


def einsum(operands: tuple[Any, ...], equation: Any) -> tuple[tuple[Any, ...], Any]:
    """Read `einsum(a, [0, 1], b, [1, 2], [0, 2])` as `einsum("AB,BC->AC", a, b)`."""
    if isinstance(equation, str) or not operands:
        return operands, equation
    given = (equation, *operands)
    terms = ",".join(map(_term, given[1::2]))
    return given[:-1:2], f"{terms}->{_term(given[-1])}" if len(given) % 2 else terms


def _term(labels: Any) -> str:
    labels = labels.tolist() if isinstance(labels, np.ndarray) else labels
    if not isinstance(labels, list | tuple | range) or not all(map(_is_label, labels)):
        raise InvalidArgument(
            "einsum: give the equation first or, after each operand, a list of labels, "
            f"each ... or an int from 0 to {len(_LETTERS) - 1}; got {labels!r}"
        )
    return "".join("..." if label is ... else _LETTERS[label] for label in labels)


def _is_label(label: Any) -> bool:
    return label is ... or (isinstance(label, int | np.integer) and 0 <= int(label) < len(_LETTERS))
