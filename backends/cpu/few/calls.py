"""Reaching LAPACK cheaply, and noticing when its answer cannot be trusted."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextvars import Context
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from phi.backends.cpu import threads
from phi.core.dtypes import DType

# Their wrappers in `numpy.linalg` cost more than a small matrix, and compute in double precision.
gufuncs: Any = import_module("numpy.linalg._umath_linalg")

_MAX_SERIAL_DOT = 10_000  # elements; for more, OpenBLAS wakes its threads

_strict = Context()  # running in a copy of this costs a tenth of entering `numpy.errstate`
_strict.run(np.seterr, all="raise")


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """Return a function's result, or None at any floating point error.

    Such an error is how a gufunc reports that LAPACK failed.
    """
    try:
        return _strict.copy().run(function, *arguments)
    except (FloatingPointError, OverflowError):  # the second is from `abs` of a Python complex
        return None


@threads.load_once
def routine(name: str, dtype: DType) -> Any:
    """Return SciPy's wrapper of a routine, for one matrix. `x.T` is in the order that it takes."""
    from scipy.linalg import get_lapack_funcs

    return get_lapack_funcs(name, dtype=dtype)


def is_bounded(x: Any, bound: float = math.inf) -> bool:
    """Tell whether the sum of squares is below a bound, which is the quickest test for NaN."""
    flat = x.ravel("K")
    if len(flat) > _MAX_SERIAL_DOT:
        parts = flat.view(flat.real.dtype)
        return bool(np.einsum("i,i", parts, parts) < bound)
    total: complex = flat.dot(flat) if x.dtype.kind == "f" else np.vdot(flat, flat)
    return total.real < bound


@lru_cache(maxsize=256)
def upper_mask(rows: int, columns: int, diagonal: int = 0) -> Any:
    """Return where `numpy.triu` keeps the elements."""
    return ~np.tri(rows, columns, diagonal - 1, bool)
