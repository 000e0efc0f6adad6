"""Kernels for large batches of small matrices. Numba is imported when one first runs.

Each lays out the slots of an algorithm in `lanes`. The few items that it cannot do safely, such
as singular, non-finite or extremely scaled ones, fall back to the general kernel, so that hard
input gets LAPACK's answers and the same reports.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.backends.common.linalg import cholesky as triangular
from phi.backends.common.linalg import determinant, spectral
from phi.backends.common.linalg import lu as general_lu
from phi.backends.common.linalg import qr as general_qr
from phi.backends.common.linalg import solve as general_solve
from phi.backends.cpu import CpuContext, tiles
from phi.backends.cpu.tiles import Slot
from phi.core.dtypes import is_complex
from phi.core.meta import Meta


def cholesky_interleaved(ctx: CpuContext, x: Any, upper: bool) -> Any:
    factor = ctx.empty()
    source, target = (x.mT, factor.mT) if upper else (x, factor)
    slots = [Slot(x.shape[-2:], source, target, reads="lower", writes="lower")]
    failed = tiles.run("elimination.cholesky", x.dtype, x.shape[:-2], slots)
    return _with_fallback(ctx, failed, [factor], triangular.cholesky, [x], upper)


def cholesky_solve_interleaved(ctx: CpuContext, x: Any, y: Any, upper: bool) -> Any:
    out = ctx.empty()
    slots = [Slot(y.shape[-2:], y.mT if upper else y, reads="lower"), Slot(x.shape[-2:], x, out)]
    failed = tiles.run("elimination.cholesky_solve", x.dtype, out.shape[:-2], slots, upper)
    return _with_fallback(ctx, failed, [out], triangular.cholesky_solve, [x, y], upper)


def triangular_solve_interleaved(
    ctx: CpuContext, x: Any, y: Any, upper: bool, transpose: bool, unitriangular: bool
) -> Any:
    out = ctx.empty()
    lower, source, target = x.mT if transpose else x, y, out
    if upper != transpose:  # with its unknowns in reverse order, an upper system is a lower one
        lower, source, target = lower[..., ::-1, ::-1], y[..., ::-1, :], out[..., ::-1, :]
    slots = [Slot(x.shape[-2:], lower, reads="lower"), Slot(y.shape[-2:], source, target)]
    failed = tiles.run(
        "elimination.triangular_solve", x.dtype, out.shape[:-2], slots, unitriangular
    )
    flags = (upper, transpose, unitriangular)
    return _with_fallback(ctx, failed, [out], triangular.triangular_solve, [x, y], *flags)


def lu_interleaved(ctx: CpuContext, x: Any) -> Any:
    out, rows = ctx.empty(), np.empty(ctx.outputs[1].shape, x.real.dtype)
    slots = [Slot(x.shape[-2:], x, out), _reals(rows.shape[-1], rows)]
    failed = tiles.run("elimination.lu", x.dtype, x.shape[:-2], slots)
    outputs = [out, rows.astype(np.int32), np.zeros(x.shape[:-2], np.int32)]
    return _with_fallback(ctx, failed, outputs, general_lu.lu, [x], True)


def solve_interleaved(ctx: CpuContext, x: Any, y: Any) -> Any:
    out = ctx.empty()
    slots = [Slot(x.shape[-2:], x), _reals(x.shape[-1]), Slot(y.shape[-2:], y, out)]
    failed = tiles.run("elimination.solve", x.dtype, out.shape[:-2], slots)
    return _with_fallback(ctx, failed, [out], general_solve.solve, [x, y])


def inverse_interleaved(ctx: CpuContext, x: Any) -> Any:
    out = ctx.empty()
    slots = [Slot(x.shape[-2:], x), _reals(x.shape[-1]), Slot(x.shape[-2:], target=out)]
    failed = tiles.run("elimination.solve", x.dtype, x.shape[:-2], slots, option=True)
    return _with_fallback(ctx, failed, [out], general_solve.inverse, [x])


def det_interleaved(ctx: CpuContext, x: Any) -> Any:
    out = ctx.empty()
    slots = [Slot(x.shape[-2:], x), _reals(x.shape[-1]), Slot((1, 1), target=out[..., None, None])]
    failed = tiles.run("elimination.determinant", x.dtype, x.shape[:-2], slots)
    return _with_fallback(ctx, failed, [out], determinant.det, [x])


@np.errstate(all="ignore")  # of the items that fall back
def slogdet_interleaved(ctx: CpuContext, x: Any) -> Any:
    sign, modulus, exponent = ctx.empty(0), ctx.empty(1), ctx.empty(1)
    slots = [Slot(x.shape[-2:], x), _reals(x.shape[-1]), Slot((1, 1), target=sign[..., None, None])]
    slots += [_reals(1, modulus[..., None]), _reals(1, exponent[..., None])]
    failed = tiles.run("elimination.determinant", x.dtype, x.shape[:-2], slots, option=True)
    logarithm = np.log(modulus, out=modulus)
    logarithm += np.multiply(exponent, math.log(2), out=exponent)
    return _with_fallback(ctx, failed, [sign, logarithm], determinant.slogdet, [x])


def qr_interleaved(ctx: CpuContext, x: Any, mode: str) -> Any:
    q, r = ctx.empty(0), ctx.empty(1)
    core = x.shape[-2:]
    slots = [Slot(core, x, r, writes="upper"), Slot((1, min(core))), Slot(q.shape[-2:], target=q)]
    failed = tiles.run("householder.qr", x.dtype, x.shape[:-2], slots)
    return _with_fallback(ctx, failed, [q, r], general_qr.qr, [x], mode)


def _eigenvalues(x: Any, triangle: str, w: Any, v: Any) -> Any:
    n = x.shape[-1]
    slots = [Slot((n, n), x if triangle == "L" else x.mT, reads="lower"), Slot((1, n))]
    slots += [Slot((0, 0) if v is None else (n, n), target=v), _reals(n, w), _reals(n), _reals(n)]
    return tiles.run("spectral.eigh", x.dtype, x.shape[:-2], slots)


def eigh_interleaved(ctx: CpuContext, x: Any, UPLO: str) -> Any:
    w, v = ctx.empty(0), ctx.empty(1)
    failed = _eigenvalues(x, UPLO, w, v)
    if UPLO == "U" and is_complex(x.dtype):  # the transpose has the conjugate vectors
        np.conjugate(v, out=v)
    return _with_fallback(ctx, failed, [w, v], spectral.eigh, [x], UPLO)


def eigvalsh_interleaved(ctx: CpuContext, x: Any, UPLO: str) -> Any:
    w = ctx.empty()
    return _with_fallback(ctx, _eigenvalues(x, UPLO, w, None), [w], spectral.eigvalsh, [x], UPLO)


def _singular_values(x: Any, s: Any, vectors: Sequence[Any]) -> Any:
    if x.shape[-2] < x.shape[-1]:
        x, vectors = x.mT, vectors[::-1]
    n = x.shape[-1]
    sides = [Slot(side.shape[-2:], target=side) for side in vectors] or [Slot((0, 0))] * 2
    slots = [Slot(x.shape[-2:], x), Slot((2, n)), *sides, _reals(n, s), _reals(n)]
    slots.append(Slot((3, x.shape[-2]), is_real=True))
    return tiles.run("spectral.svd", x.dtype, x.shape[:-2], slots)


def svd_interleaved(ctx: CpuContext, x: Any, full_matrices: bool) -> Any:
    u, s, vh = ctx.empty(0), ctx.empty(1), ctx.empty(2)
    failed = _singular_values(x, s, [u, vh.mT])
    return _with_fallback(ctx, failed, [u, s, vh], spectral.svd, [x], full_matrices)


def svdvals_interleaved(ctx: CpuContext, x: Any) -> Any:
    s = ctx.empty()
    return _with_fallback(ctx, _singular_values(x, s, []), [s], spectral.svdvals, [x])


def _reals(length: int, target: Any = None) -> Slot:
    return Slot((1, length), target=None if target is None else target[..., None, :], is_real=True)


class _FallbackContext(CpuContext):
    """The context for a few items of a batch. It keeps their report for the whole batch's."""

    failure: tuple[Any, Callable[[int], str]] | None = None

    def report(self, status: Any, reason: Callable[[int], str], *outputs: Any) -> None:
        self.failure = status, reason


def _with_fallback(
    ctx: CpuContext,
    failed: Any,
    outputs: list[Any],
    general: Callable[..., Any],
    inputs: list[Any],
    *attributes: Any,
) -> Any:
    """Return the outputs, with the failed items done again by the general kernel."""
    if failed is not None:
        batch = np.broadcast_shapes(*(x.shape[:-2] for x in inputs))
        if 2 * len(failed) > math.prod(batch):  # and picking them out would repeat a shared matrix
            return general(ctx, *inputs, *attributes)
        index = np.unravel_index(failed, batch)
        metas = [Meta((len(failed), *y.shape[len(batch) :]), y.dtype) for y in outputs]
        some = _FallbackContext(ctx.op, ctx.device, tuple(metas))
        picked = [np.broadcast_to(x, batch + x.shape[-2:])[index] for x in inputs]
        results = general(some, *picked, *attributes)
        for output, result in zip(outputs, results if outputs[1:] else [results], strict=True):
            output[index] = result
        if some.failure:
            status = np.zeros(batch, np.int32)
            status[index], reason = some.failure
            ctx.report(status, reason, *outputs)
    return tuple(outputs) if outputs[1:] else outputs[0]
