"""Pseudo-inverses and least squares."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.backends.common.linalg import spectral
from phi.backends.cpu import CpuContext, grading
from phi.backends.cpu.few.calls import attempt, gufuncs, is_bounded
from phi.backends.cpu.few.orthogonal import least_unscaled, sorted_svd
from phi.backends.cpu.lanes import GRADED_RATIO
from phi.infermeta.thresholds import rank_cutoff

_MAX_DIRECT_COUNT = 8  # among more, some matrix is likely to be ill-conditioned or graded
_MAX_DIRECT_CONDITION = 1e4
_NO_CUTOFF = np.array(-1, np.float32)  # which promotes no dtype


def pinv_few(ctx: CpuContext, x: Any, rcond: float | None, hermitian: bool) -> Any:
    out = attempt(_pinv, x, rcond)
    return spectral.pinv(ctx, x, rcond, hermitian) if out is None else out


def _pinv(x: Any, rcond: float | None) -> Any:
    if not (found := _inverted_svd(x, rcond)):
        return None
    _, _, scaled, uh = found
    return scaled @ uh


def _inverted_svd(x: Any, rcond: float | None) -> tuple[Any, ...] | None:
    """Return the singular values, which of them count, V over those that do, and U^H."""
    if not (found := sorted_svd(x)):
        return None
    s, u, vh = found
    kept = s > rank_cutoff(x.shape, x.dtype, rcond) * s[..., :1]
    return s, kept, vh.mT.conj() / np.where(kept, s, np.inf)[..., None, :], u.mT.conj()


def lstsq_few(ctx: CpuContext, x: Any, y: Any, rcond: float | None, driver: str | None) -> Any:
    return attempt(_lstsq, ctx, x, y, rcond) or spectral.lstsq(ctx, x, y, rcond, driver)


def _lstsq(ctx: CpuContext, x: Any, y: Any, rcond: float | None) -> tuple[Any, ...] | None:
    if not (is_bounded(x) and is_bounded(y)):
        return None
    _, sums, ranks, values = ctx.outputs
    found = _by_gelsd(x, y, rcond) if math.prod(ranks.shape) <= _MAX_DIRECT_COUNT else None
    if not (found := found or _by_svd(ctx, x, y, rcond)):
        return None
    solution, residuals, rank, s = found
    return (
        solution,
        residuals if sums.size else ctx.empty(1),
        np.asarray(rank),
        s if values.size else ctx.empty(3),
    )


def _by_gelsd(x: Any, y: Any, rcond: float | None) -> tuple[Any, ...] | None:
    """LAPACK's driver has its own idea of `rcond`, and sorts nothing. Often neither matters."""
    found: tuple[Any, ...] = gufuncs.lstsq(x, y, _NO_CUTOFF)
    least, greatest = grading.extremes(found[3])
    ratio = max(2 * rank_cutoff(x.shape, x.dtype, rcond), 1 / _MAX_DIRECT_CONDITION)
    if least <= max(ratio * greatest, least_unscaled(x.dtype)):
        return None
    return found if greatest <= GRADED_RATIO * least or grading.is_even(x) else None


def _by_svd(ctx: CpuContext, x: Any, y: Any, rcond: float | None) -> tuple[Any, ...] | None:
    if not (found := _inverted_svd(x, rcond)):
        return None
    s, kept, scaled, uh = found
    solution, residuals = scaled @ (uh @ y), None
    if ctx.outputs[1].size:
        errors = (y - x @ solution).mT
        residuals = np.vecdot(errors, errors).real.copy()
    rank, values = ctx.empty(2), np.empty((*solution.shape[:-2], s.shape[-1]), s.dtype)
    rank[...], values[...] = np.add.reduce(kept, -1), s
    return solution, residuals, rank, values
