"""LU factors, and the solutions and determinants that come from them."""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import numpy as np

from phi.backends.common.linalg import determinant
from phi.backends.common.linalg import lu as general_lu
from phi.backends.common.linalg import solve as general_solve
from phi.backends.common.linalg.solvers import as_stack
from phi.backends.cpu import CpuContext
from phi.backends.cpu.conditions import MIN_COMPILED_BATCH
from phi.backends.cpu.few.calls import attempt, gufuncs, is_bounded, routine
from phi.backends.cpu.grading import extremes
from phi.core.dtypes import DType, epsilon, limits_of, wider

_MAX_LISTED_COUNT, _MAX_LISTED_SIDE = 5, 32  # so few pivots are quicker as Python's numbers
_MAX_BANDED_SIDE = 8
_ROWS = np.arange(MIN_COMPILED_BATCH * _MAX_BANDED_SIDE, dtype=np.int32)
# NumPy adds up the pivots' logarithms. That loses digits if they are many, or large ones cancel.
_MAX_SUMMED_SIDE, _MAX_SUMMED_SQUARES = 16, 2.0**20
_ONE = np.ones((), np.int32)  # which NumPy adds sooner than a Python number


@cache
def _ordinary_range(dtype: DType) -> tuple[float, float]:
    limits = limits_of(dtype)
    return float(limits.tiny / limits.eps), float(limits.eps / limits.tiny)


@cache
def _epsilon(dtype: DType) -> Any:
    """Nearly epsilon. A product with a power of two would be exact, and never signal underflow."""
    return np.array(0.9 * epsilon(dtype), dtype)


def _refuse_tiny(x: Any) -> None:
    """Underflow if an element is nearly subnormal. OpenBLAS would not divide by such a pivot."""
    np.multiply(x, _epsilon(x.dtype))


def solve_few(ctx: CpuContext, x: Any, y: Any) -> Any:
    out = attempt(_solve, x, y)
    return general_solve.solve(ctx, x, y) if out is None else out


def _solve(x: Any, y: Any) -> Any:
    _refuse_tiny(x)
    out = gufuncs.solve(x, y)
    return out if is_bounded(out) else None


def inverse_few(ctx: CpuContext, x: Any) -> Any:
    out = attempt(_inverse, x)
    return general_solve.inverse(ctx, x) if out is None else out


def _inverse(x: Any) -> Any:
    out = gufuncs.inv(x)
    return out if is_bounded(out) else None  # which it is not after a tiny pivot


def lu_few(ctx: CpuContext, x: Any) -> Any:
    if (found := attempt(_factors, x)) is None:
        return general_lu.lu(ctx, x, True)
    return found[0], np.add(found[1], _ONE, dtype=np.int32), np.zeros(x.shape[:-2], np.int32)


def swap_rows_few(ctx: CpuContext, x: Any, pivots: Any, inverse: bool, check: bool) -> Any:
    order, swaps = list(range(len(x))), list(enumerate(pivots.tolist()))
    for row, pivot in reversed(swaps) if inverse else swaps:
        if not 1 <= pivot <= len(order):
            return general_lu.swap_rows(ctx, x, pivots, inverse, check)
        order[row], order[pivot - 1] = order[pivot - 1], order[row]
    return x.take(order, 0)


def _factors(x: Any) -> tuple[Any, Any] | None:
    """Return the LU factors and the swaps, from 0, if every pivot is of ordinary size."""
    getrf = routine("getrf", x.dtype)
    if x.ndim == 2:
        factors, swaps, _ = getrf(x)
    else:
        columns = x.mT.copy()
        each = [getrf(matrix, True)[1] for matrix in as_stack(columns).mT]  # in place
        factors, swaps = columns.mT, np.array(each).reshape(*x.shape[:-2], -1)
    low, high = _ordinary_range(x.dtype)
    least, greatest = extremes(abs(factors.diagonal(0, -2, -1)))
    return (factors, swaps) if low < least and greatest < high else None


def _signed_pivots(x: Any) -> Any:
    """Return numbers in double precision whose product is the determinant, or None."""
    is_banded = x.ndim > 2 and x.shape[-1] <= _MAX_BANDED_SIDE
    if is_banded and (found := _pivots_of_band(as_stack(x))):
        pivots, is_swapped = found
    elif found := _factors(x):
        pivots, is_swapped = found[0].diagonal(0, -2, -1), found[1] != np.arange(x.shape[-1])
    else:
        return None
    signed = pivots.astype(wider(x.dtype))
    np.putmask(signed, is_swapped, -signed)
    return signed.reshape(x.shape[:-1])


def _pivots_of_band(x: Any) -> tuple[Any, Any] | None:
    """Factor a whole batch in one call, as the blocks on the diagonal of a banded matrix."""
    count, n, _ = shape = x.shape
    dtype, size = x.dtype, x.itemsize
    gbtrf, low, high, lost = _banding(dtype)
    height, middle = 3 * n - 2, 2 * n - 2  # LAPACK holds element (i, j) at (middle + i - j, j)
    band, strides = np.zeros((count * n, height), dtype), (n * height, 1, height - 1)
    np.ndarray(shape, dtype, band, middle * size, [size * step for step in strides])[...] = x
    band, swaps, _ = gbtrf(band.T, n - 1, n - 1, overwrite_ab=True)
    # This rounds unlike getrf, so it must leave to getrf any pivot that may really be zero.
    pivots = band[middle]
    sizes, elements = abs(pivots), abs(x)
    least, greatest = sizes.item(sizes.argmin()), elements.item(elements.argmax())
    if not (greatest < high and least > low and least > greatest * lost):
        return None
    return pivots, swaps != _ROWS[: count * n]


@cache
def _banding(dtype: DType) -> tuple[Any, float, float, float]:
    """Return gbtrf, the range of ordinary pivots, and the ratio below which one may be zero."""
    return routine("gbtrf", dtype), *_ordinary_range(dtype), epsilon(dtype) ** 0.75


def det_few(ctx: CpuContext, x: Any) -> Any:
    out = attempt(_det, x)
    return determinant.det(ctx, x) if out is None else out


def _det(x: Any) -> Any:
    """Not NumPy's, which goes through logarithms, and gives 7.999999999999998 for 2 * eye(3)."""
    if x.shape[-1] == 2 and x.ndim > 2 and x.dtype.kind == "f":  # complex products round unevenly
        out = x[..., 0, 0] * x[..., 1, 1] - x[..., 0, 1] * x[..., 1, 0]
        return out if is_bounded(out) else None
    if products := _listed_dets(x):
        return np.array(products, x.dtype)
    pivots = _signed_pivots(x)
    return None if pivots is None else np.asarray(np.multiply.reduce(pivots, -1), x.dtype)


def _listed_dets(x: Any) -> Any:
    """Return the determinant as a Python number, or a list of a few, or else None."""
    n = x.shape[-1]
    if n > _MAX_LISTED_SIDE or x.ndim > 3 or x.size > _MAX_LISTED_COUNT * n * n:
        return None
    getrf, low, high = _listing(n, x.dtype)
    if x.ndim == 2:
        return _listed_det(getrf(x), low, high)
    products = [_listed_det(getrf(x[item]), low, high) for item in range(len(x))]
    return products if all(products) else None


@cache
def _listing(n: int, dtype: DType) -> tuple[Any, float, float]:
    """Return getrf, and the range of ordinary pivots of which any n have a product in range."""
    low, high = _ordinary_range(dtype)
    return routine("getrf", dtype), max(low, 1e-300 ** (1 / n)), min(high, 1e300 ** (1 / n))


def _listed_det(factored: tuple[Any, ...], low: float, high: float) -> Any:
    """Return the determinant from the results of getrf, or None if a pivot is out of range."""
    factors, swaps, _ = factored
    product, rows = 1.0, swaps.tolist()
    for row, pivot in enumerate(factors.diagonal().tolist()):
        if not low < abs(pivot) < high:
            return None
        product *= pivot if rows[row] == row else -pivot
    return product


def slogdet_few(ctx: CpuContext, x: Any) -> Any:
    return attempt(_slogdet, x) or determinant.slogdet(ctx, x)


def _slogdet(x: Any) -> tuple[Any, Any] | None:
    if x.shape[-1] <= _MAX_SUMMED_SIDE and is_bounded(x, _MAX_SUMMED_SQUARES):
        _refuse_tiny(x)
        sign, logarithm = gufuncs.slogdet(x)
        return np.asarray(sign), np.asarray(logarithm)
    if products := _listed_dets(x):
        size = np.abs(products)
        return np.asarray(products / size, x.dtype), np.asarray(np.log(size), x.real.dtype)
    if (pivots := _signed_pivots(x)) is None:
        return None
    exponents = np.frexp(abs(pivots) * math.sqrt(0.5))[1]  # which leave parts on both sides of 1
    product = (pivots * np.ldexp(1.0, -exponents)).prod(-1)
    part, carried = np.frexp(size := abs(product))
    logarithm = np.log(2 * part) + (exponents.sum(-1) + carried - 1) * math.log(2)
    return np.asarray(product / size, x.dtype), np.asarray(logarithm, x.real.dtype)
