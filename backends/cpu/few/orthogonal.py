"""QR factors, eigenvalues and singular values."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from phi.backends.common.linalg import qr as general_qr
from phi.backends.common.linalg import spectral
from phi.backends.common.linalg.solvers import as_stack
from phi.backends.cpu import CpuContext, grading
from phi.backends.cpu.few.calls import attempt, gufuncs, is_bounded, upper_mask
from phi.backends.cpu.lanes import GRADED_RATIO
from phi.core.dtypes import DType, is_complex, limits_of, wider

# Up to this many elements, solving a batch twice costs little more than looking for graded items.
_MAX_UNSORTED_SIZE = 64


def qr_few(ctx: CpuContext, x: Any, mode: str) -> Any:
    return attempt(_qr, ctx, x, mode) or general_qr.qr(ctx, x, mode)


def _qr(ctx: CpuContext, x: Any, mode: str) -> tuple[Any, Any]:
    # These gufuncs have no single precision, and the first overwrites its argument.
    reflectors = x.astype(wider(x.dtype), "C")
    tau = gufuncs.qr_r_raw(reflectors)
    rows, columns = ctx.outputs[1].shape[-2:]
    r = np.where(upper_mask(rows, columns), reflectors[..., :rows, :], 0)
    r = r.astype(x.dtype, copy=False)
    if mode == "r":
        return ctx.empty(0), r
    q = (gufuncs.qr_complete if rows > columns else gufuncs.qr_reduced)(reflectors, tau)
    return q.astype(x.dtype, copy=False), r


def eigh_few(ctx: CpuContext, x: Any, UPLO: str) -> Any:
    return attempt(_eigh, x, UPLO == "L", True) or spectral.eigh(ctx, x, UPLO)


def eigvalsh_few(ctx: CpuContext, x: Any, UPLO: str) -> Any:
    found = attempt(_eigh, x, UPLO == "L", False)
    return found[0] if found else spectral.eigvalsh(ctx, x, UPLO)


def _eigh(x: Any, is_lower: bool, vectors: bool) -> tuple[Any, ...] | None:
    if not is_bounded(x):  # LAPACK may never end on NaN
        return None
    if x.ndim == 2 and not is_lower:
        return gufuncs.eigh_up(x) if vectors else (gufuncs.eigvalsh_up(x),)
    solve = gufuncs.eigh_lo if vectors else _eigenvalues
    if x.ndim == 2:
        return solve(x)
    if is_lower:
        return _in_order(x, solve, _graded_eigh)
    found = _in_order(x.mT, solve, _graded_eigh)  # of the conjugate, as in the general kernel
    return (found[0], found[1].conj()) if found and vectors else found


def _eigenvalues(x: Any) -> tuple[Any]:
    return (gufuncs.eigvalsh_lo(x),)


def _graded_eigh(x: Any, solve: Callable[[Any], tuple[Any, ...]]) -> tuple[Any, ...] | None:
    n = x.shape[-1]
    upper = as_stack(x).mT * upper_mask(n, n)
    if is_complex(x.dtype):
        np.einsum("kii->ki", upper.imag)[...] = 0
    if not (order := grading.sort_hermitian(upper)):
        return None
    found = solve(upper.mT)
    for v in found[1:]:
        grading.unsort_rows(v, order)
    return found


def svd_few(ctx: CpuContext, x: Any, full_matrices: bool) -> Any:
    solve = _full_svd if full_matrices else _thin_svd
    found = attempt(_svd, x, solve)
    return (found[1], found[0], found[2]) if found else spectral.svd(ctx, x, full_matrices)


def svdvals_few(ctx: CpuContext, x: Any) -> Any:
    found = attempt(_svd, x, _singular_values)
    return found[0] if found else spectral.svdvals(ctx, x)


def _svd(x: Any, solve: Callable[[Any], tuple[Any, ...]]) -> tuple[Any, ...] | None:
    if not is_bounded(x):
        return None
    return solve(x) if x.ndim == 2 else _in_order(x, solve, _graded_svd)


def sorted_svd(x: Any) -> tuple[Any, ...] | None:
    """Return s, u and vh, with even one matrix sorted if it is graded. It needs `attempt`."""
    found = _svd(x if x.ndim > 2 else x[None], _thin_svd)
    return (found[0][0], found[1][0], found[2][0]) if found and x.ndim == 2 else found


def _values_first(gufunc: Callable[[Any], Any], x: Any) -> tuple[Any, Any, Any]:
    """Return s, u and vh. A batch is transposed, as the general kernel and its sorting expect."""
    if x.ndim == 2:
        u, s, vh = gufunc(x)
        return s, u, vh
    u, s, vh = gufunc(x.mT)
    return s, vh.mT, u.mT


_thin_svd = partial(_values_first, gufuncs.svd_s)
_full_svd = partial(_values_first, gufuncs.svd_f)


def _singular_values(x: Any) -> tuple[Any]:
    return (gufuncs.svd(x if x.ndim == 2 else x.mT),)


def _graded_svd(x: Any, solve: Callable[[Any], tuple[Any, ...]]) -> tuple[Any, ...] | None:
    a = as_stack(x.copy())
    rows, columns = grading.sort_general(a)
    if not rows:
        return None
    found = solve(a)
    if found[1:]:
        grading.unsort_rows(found[1], rows)
        grading.unsort_rows(found[2].mT, columns)
    return found


def _in_order(
    x: Any, solve: Callable[[Any], tuple[Any, ...]], solve_sorted: Callable[..., Any]
) -> tuple[Any, ...] | None:
    """Return a batch's values and any vectors, with its graded matrices sorted first.

    `solve_sorted` returns None if none is graded.
    """
    found, floor = None, least_unscaled(x.dtype)
    if x.size <= _MAX_UNSORTED_SIZE:
        found = solve(x)
        least, greatest = grading.extremes(abs(found[0]))
        if floor < least and greatest <= GRADED_RATIO * least:  # so no value is small
            return found
    elif x.shape[-1] == x.shape[-2]:
        diagonal, sizes = abs(x.diagonal(0, -2, -1).real), abs(x)
        least, greatest = diagonal.item(diagonal.argmin()), sizes.item(sizes.argmax())
        if floor < least and greatest <= GRADED_RATIO * least:  # so no row or column is small
            return solve(x)
    if stacks := solve_sorted(x, solve):
        found = tuple([y.reshape(x.shape[:-2] + y.shape[1:]) for y in stacks])
    found = found or solve(x)
    sizes = abs(found[0])
    if grading.extremes(sizes)[0] > floor:
        return found
    # The small values of a matrix that is not graded have no digits to lose.
    return found if not stacks and sizes.max(axis=-1).min() > floor else None


@cache
def least_unscaled(dtype: DType) -> float:
    """LAPACK drops what has a subnormal square. Values above this are far too large to notice."""
    return float(limits_of(dtype).tiny ** 0.25)
