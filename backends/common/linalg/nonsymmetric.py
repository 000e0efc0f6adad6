"""Eigenvalues and Schur forms of general matrices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from phi.backends.common.linalg.checks import failed_iteration
from phi.backends.common.linalg.solvers import SolverContext, as_stack
from phi.backends.common.scaling import exponent_of, magnitude, times_power_of_two
from phi.core.devices.context import Context
from phi.core.dtypes import complex_of, epsilon
from phi.infermeta.thresholds import ORDER_TILT, phase_weights

_BALANCING_STEPS = 64
_NEGLIGIBLE = 8  # roundings of a matrix's norm


def balancing(ctx: Context, a: Any, g: Any = 0, q: Any = 0) -> Any:
    """Return a column of powers of two, D, for which D^-1 a D has rows and columns of like sizes.

    The rows of D^-1 g D^-1 count with those rows, and the rows of D q D with those columns.
    """
    xp, sizes = ctx.xp, abs(a)
    d = xp.ones((*a.shape[:-1], 1), sizes.dtype)
    for _ in range(_BALANCING_STEPS):
        scaled, outer = sizes * (d.swapaxes(-1, -2) / d), d * d.swapaxes(-1, -2)
        rows, columns = scaled + abs(g) / outer, scaled.swapaxes(-1, -2) + abs(q) * outer
        steps = (xp.log2(rows.sum(axis=-1)) - xp.log2(columns.sum(axis=-1)))[..., None] / 4
        is_off = xp.isfinite(steps) & (abs(steps) > 0.25)
        if not is_off.any():
            break
        d = xp.where(is_off, d * xp.exp2(steps), d)
    return xp.ldexp(xp.ones_like(d), xp.rint(xp.log2(d)).astype("int32"))


@np.errstate(all="ignore")
def scaled_and_checked(ctx: Context, x: Any, solve: Callable[[Any], Any]) -> Any:
    """Give `solve` a stack of finite matrices of size about 1, and report those that fail.

    It returns `info`, what scales with the matrix, and then any vectors.
    """
    if not x.size:
        results = [ctx.empty(position) for position in range(len(ctx.outputs))]
    else:
        largest = magnitude(ctx, as_stack(x)).max(axis=(1, 2), keepdims=True)
        is_finite, exponent = ctx.xp.isfinite(largest), exponent_of(ctx, largest)
        stack = times_power_of_two(ctx, as_stack(x), -exponent)
        info, first, *vectors = solve(ctx.xp.where(is_finite, stack, stack.dtype.type(0)))
        first = times_power_of_two(ctx, first, exponent if first.ndim == 3 else exponent[:, 0])
        results = [y.reshape(*x.shape[:-2], *y.shape[1:]) for y in (first, *vectors)]
        status = ctx.xp.where(is_finite.ravel(), abs(info), -1).reshape(x.shape[:-2])
        ctx.report(status, failed_iteration, *results)
    return tuple(results) if results[1:] else results[0]


def _eig(ctx: SolverContext, a: Any, vectors: bool) -> tuple[Any, ...]:
    xp, d = ctx.xp, balancing(ctx, a)
    info, w, *found = ctx.solvers.geev(a * (d.swapaxes(1, 2) / d), vectors)
    order = (w.real - ORDER_TILT * w.imag).argsort(axis=1)
    w = xp.take_along_axis(w, order, 1)
    if not vectors:
        return info, w
    v = xp.take_along_axis(found[0], order[:, None], 2) * d
    weights = phase_weights(xp.arange(a.shape[1]), xp.cos).astype(d.dtype)
    along = (weights[:, None] * v).sum(axis=1, keepdims=True)
    phases = ctx.call("sign", along).conj() + (along == 0)
    return info, w, v * (phases / ctx.call("vector_norm", v, 1, keepdim=True))


def eig(ctx: SolverContext, x: Any) -> Any:
    return scaled_and_checked(ctx, x, lambda a: _eig(ctx, a, vectors=True))


def eigvals(ctx: SolverContext, x: Any) -> Any:
    return scaled_and_checked(ctx, x, lambda a: _eig(ctx, a, vectors=False))


def _deflate(ctx: SolverContext, t: Any, z: Any) -> bool:
    """Make one matrix triangular in place, and tell whether that worked.

    The QR factor of its eigenvectors does that for as many columns as are far from dependent, and
    at least for one. What is left is a smaller matrix.
    """
    xp, n, done = ctx.xp, len(t), 0
    noise = _NEGLIGIBLE * epsilon(t.dtype) * float(ctx.call("matrix_norm", t))

    def leftovers() -> Any:
        return ctx.device.backend.to_host(ctx.call("vector_norm", xp.tril(t, -1), 0))

    while (unfinished := np.flatnonzero(leftovers()[done:] > noise)).size:
        done += int(unfinished[0])
        t[:, :done] = xp.triu(t[:, :done])
        info, _, vectors = ctx.solvers.geev(t[None, done:, done:].copy(), True)
        q = ctx.call("qr", vectors[0]).q
        t[done:] = ctx.call("matmul", ctx.call("adjoint", q), t[done:])
        t[:, done:], z[:, done:] = (ctx.call("matmul", y[:, done:], q) for y in (t, z))
        if info.any() or not leftovers()[done] <= n * noise:
            return False
        done += 1
    t[...] = xp.triu(t)
    return True


def schur_from_eig(ctx: SolverContext, x: Any) -> Any:
    """cuSOLVER has no routine for the Schur form."""

    def solve(a: Any) -> Any:
        t = a.astype(complex_of(a.dtype))
        z = ctx.xp.zeros_like(t) + ctx.xp.eye(a.shape[1], dtype=t.dtype)
        return (
            ctx.xp.array([not _deflate(ctx, *pair) for pair in zip(t, z, strict=True)], "int32"),
            t,
            z,
        )

    return scaled_and_checked(ctx, x, solve)
