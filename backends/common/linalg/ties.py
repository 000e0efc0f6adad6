"""Repeated eigenvalues and singular values, for the gradients of `eigh` and `svd`.

Where a loss is differentiable at a tie, its gradient has a block B for the tied vectors, of which
a rule sees only the diagonal: the gradients of the values. In the standard basis that can hide the
rest of B. In a basis with no pattern, the diagonal is constant only if B is a multiple of the
identity, and then B is known. So the forward pass mixes tied vectors, and the backward pass looks.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.dtypes import epsilon, is_complex, is_floating
from phi.infermeta.gradients import tie_precision

_ROUNDINGS = 8  # by which a solver may split values that are equal


def _may_be_any(ctx: Context, mask: Any) -> bool:
    """Look only where that adds no wait to a call that would have none."""
    return (ctx.xp is not np and not ctx.raises_at_once) or ctx.has_failures(mask)


def _largest(ctx: Context, values: Any) -> Any:
    return ctx.xp.maximum(abs(values[..., :1]), abs(values[..., -1:]))


def _with_zero(ctx: Context, s: Any) -> Any:
    """A singular value of zero behaves as a repeated one, so each is compared with a last 0."""
    return ctx.xp.concatenate([s, ctx.xp.zeros_like(s[..., :1])], axis=-1)


class _Ties:
    """The ties among sorted values. `sides` are their eigenvectors, or both singular vectors."""

    def __init__(self, ctx: Context, values: Any, *sides: Any) -> None:
        self._ctx, self._sides, self._count = ctx, sides, values.shape[-1]
        self.largest = _largest(ctx, values)
        self.precision = tie_precision(values)
        self._values = _with_zero(ctx, values) if sides[1:] else values
        self._noise = self.precision * self.largest
        self._links = abs(self._values[..., 1:] - self._values[..., :-1]) <= self._noise

    def may_exist(self) -> bool:
        return _may_be_any(self._ctx, self._links)

    def classify(self) -> tuple[Any, Any, Any]:
        """Return which pairs are mixed, which values are zero, and which are only close to another.

        The small values of a graded matrix are close, but accurate, and mixing would lose that.
        """
        xp, values, k = self._ctx.xp, self._values, self._count
        runs = xp.concatenate([xp.zeros_like(values[..., :1], bool), ~self._links], axis=-1)
        runs = runs.cumsum(axis=-1)
        same_run = runs[..., None] == runs[..., None, :]
        top = xp.where(same_run, values[..., None, :], -np.inf).max(axis=-1)
        span = top - xp.where(same_run, values[..., None, :], np.inf).min(axis=-1)
        entries = reduce(xp.minimum, [self._entry_sizes(x, same_run) for x in self._sides])
        blur = self.precision * abs(top) + _ROUNDINGS * epsilon(values.dtype) * entries
        gaps = abs(values[..., None] - values[..., None, :])
        mixed = (same_run & (span <= xp.minimum(blur, self._noise))[..., None]) | (gaps == 0)
        is_close = ((gaps <= self._noise[..., None]) & ~mixed).any(axis=-1)
        return mixed[..., :k, :k], mixed[..., :k, k:].any(axis=-1), is_close[..., :k]

    def _entry_sizes(self, vectors: Any, same_run: Any) -> Any:
        """Estimate the matrix's entries where each run's vectors lie, whatever their basis."""
        weights, k = abs(vectors) ** 2, self._count
        rows = (weights * abs(self._values[..., None, :k])).sum(axis=-1, keepdims=True)
        return (same_run[..., :k] * (weights * rows).sum(axis=-2, keepdims=True)).sum(axis=-1)


def _patternless(ctx: Context, like: Any, seed: int) -> Any:
    rows, columns = like.shape[-2:]
    steps = ctx.xp.arange(seed, seed + rows * columns, dtype="float64").reshape(rows, columns)
    waves = ctx.xp.cos(steps**2.5) + 1j * ctx.xp.cos(steps**2.3)
    return (waves if is_complex(like.dtype) else waves.real).astype(like.dtype)


def _mix_columns(ctx: Context, mixed: Any, *sides: Any) -> list[Any]:
    """Turn each side alike within each tie. The Q of a block diagonal matrix has its blocks."""
    is_tied = mixed.sum(axis=-2, keepdims=True) > 1
    if not _may_be_any(ctx, is_tied):
        return list(sides)
    turn = ctx.call("qr", mixed * _patternless(ctx, sides[0][..., : mixed.shape[-1], :], 2)).q
    return [ctx.xp.where(is_tied, ctx.call("matmul", x, turn), x) for x in sides]


def _is_lone(is_zero: Any, u: Any, v: Any) -> Any:
    """The one zero of a real square matrix has vectors that are unique, but for their signs."""
    is_square = u.shape[-2] == v.shape[-2] and is_floating(u.dtype)
    return is_zero & (is_zero.sum(axis=-1, keepdims=True) == 1) & is_square


def is_asked(x: Any, *_: Any, mix_ties: bool, **__: Any) -> bool:
    return mix_ties


@np.errstate(all="ignore")
def eigh_mixed(ctx: Context, x: Any, UPLO: str, mix_ties: bool) -> tuple[Any, Any]:
    w, v = ctx.call("eigh", x, UPLO)
    ties = _Ties(ctx, w, v)
    return w, _mix_columns(ctx, ties.classify()[0], v)[0] if ties.may_exist() else v


@np.errstate(all="ignore")
def svd_mixed(ctx: Context, x: Any, full_matrices: bool, mix_ties: bool) -> tuple[Any, Any, Any]:
    u, s, vh = ctx.call("svd", x, full_matrices)
    xp, k = ctx.xp, s.shape[-1]
    sides = u, vh.swapaxes(-1, -2).conj()
    thin = [vectors[..., :k] for vectors in sides]
    if k == 0 or not (ties := _Ties(ctx, s, *thin)).may_exist():
        return u, s, vh
    mixed, is_zero, _ = ties.classify()
    is_zero &= ~_is_lone(is_zero, *sides)
    results = []
    for seed, vectors, first in zip((3, 7), sides, _mix_columns(ctx, mixed, *thin), strict=True):
        result = xp.concatenate([first, vectors[..., k:]], axis=-1)
        if _may_be_any(ctx, is_zero):
            # Each side's vectors for zero, which come last, may be any that the others leave.
            is_free = is_zero[..., None, xp.minimum(xp.arange(result.shape[-1]), k - 1)]
            others = xp.where(is_free, _patternless(ctx, result, seed), result)
            result = xp.where(is_free, ctx.call("qr", others).q, result)
        results.append(result)
    return results[0], s, results[1].swapaxes(-1, -2).conj()


def _skew_size(x: Any) -> Any:
    return abs(x - x.swapaxes(-1, -2).conj()) / 2


class _Side:
    """The gradient of some vectors, in their own basis. Its sizes are by column."""

    def __init__(self, ctx: Context, vectors: Any, grad: Any, mixed: Any) -> None:
        self.within = ctx.call("matmul", ctx.call("adjoint", vectors), grad)
        self._block = self.within * mixed
        self.size = ctx.call("vector_norm", grad, -2)
        self.outside_tie = abs(grad - ctx.call("matmul", vectors, self._block)).max(axis=-2)
        self._is_tall = vectors.shape[-2] > vectors.shape[-1]
        self._outside_all = abs(grad - ctx.call("matmul", vectors, self.within)).max(axis=-2)
        self.overlaps = ctx.call("matmul", abs(vectors).swapaxes(-1, -2), abs(vectors))

    def sees_null_basis(self, noise: Any, is_paired: bool) -> Any:
        """At zero each side turns on its own, into all that its other vectors leave."""
        turns = (_skew_size(self._block).max(axis=-2) > noise) | (self._outside_all > noise)
        # A gradient with no part in the tie would not show that, so it is not trusted.
        is_mute = (self.outside_tie > noise) & (abs(self._block).max(axis=-2) <= noise)
        return turns | is_mute if is_paired or self._is_tall else turns


@np.errstate(all="ignore")
def unknown_at_ties(
    ctx: Context, u: Any, u_grad: Any, values: Any, values_grad: Any, v: Any, v_grad: Any
) -> Any:
    xp, batch = ctx.xp, ctx.outputs[0].shape
    factors = [u] if v is None else [u, v]
    if u.size == 0 or not (ties := _Ties(ctx, values, *factors)).may_exist():
        return xp.zeros(batch, bool)
    mixed, is_zero, is_close = ties.classify()
    pairs = zip(factors, (u_grad, v_grad), strict=False)
    sides = [_Side(ctx, vectors, grad, mixed) for vectors, grad in pairs if grad is not None]
    slopes = xp.zeros_like(values) if values_grad is None else values_grad
    sizes: Any = sum(side.size for side in sides)
    turning = _skew_size(sum(side.within for side in sides))

    # Rounding reaches a gradient from its own tie, and from the vectors that share rows with it.
    eps = epsilon(values.dtype)
    gaps = xp.where(mixed, abs(values[..., None] - values[..., None, :]), 0).max(axis=-1)
    own = eps ** (2 / 3) + xp.where(gaps == 0, 0, xp.minimum(4 * gaps / abs(values), eps**0.5))
    reach = mixed * own[..., None] + 2 * ties.precision * sum(side.overlaps for side in sides)
    across = xp.where(mixed, 0, turning / ties.largest[..., None]).max(axis=-1)
    noise, slope_noise = ((reach * x[..., None, :]).max(-1) for x in (sizes, abs(slopes) + across))

    def in_tie(mask: Any) -> Any:
        return (mixed & mask[..., None, :]).any(axis=-1)

    # The loss must not change as a tie's vectors turn, nor move some of them and skip others.
    others = mixed & ~xp.eye(mixed.shape[-1], dtype=bool)
    unknown = (others & (turning > noise[..., None])).any(axis=-1) | (is_close & (sizes > 0))
    for side in sides:
        unknown = unknown | ((side.outside_tie > noise) & in_tie(side.size == 0))
    # It must have one slope for a tie's values, unless it is a kink such as w[0], whose ties share.
    differences = abs(slopes[..., None] - slopes[..., None, :])
    is_kink = in_tie(slopes == 0) & ~in_tie(sizes > 0)
    unknown = unknown | ((mixed & (differences > slope_noise[..., None])).any(axis=-1) & ~is_kink)
    if v is not None:
        has_slope = abs(slopes) > slope_noise
        sees_signs = sum(side.size > noise for side in sides) + has_slope > 1
        sees_zero = xp.where(_is_lone(is_zero, u, v), sees_signs, has_slope)
        for side in sides:
            sees_zero = sees_zero | side.sees_null_basis(noise, is_paired=len(sides) > 1)
        unknown = unknown | (is_zero & sees_zero)
    return xp.broadcast_to(unknown.any(axis=-1), batch).copy()
