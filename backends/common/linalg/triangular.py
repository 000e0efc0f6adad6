"""Equations and functions of complex upper triangular matrices, such as Schur forms."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from phi.backends.common.scaling import exponent_of, times_power_of_two
from phi.core.devices.context import Context
from phi.core.dtypes import limits_of
from phi.infermeta.thresholds import SYLVESTER_LEAF

_PADE_DEGREES, _PADE_REACH = {32: 4, 64: 8}, 0.25
_MAX_ROOTS = 64


@np.errstate(all="ignore")
def triangular_sylvester(ctx: Context, a: Any, b: Any, c: Any, discrete: bool) -> Any:
    """Solve it in halves, and a small one a column at a time."""
    x, times = ctx.empty(), partial(ctx.call, "matmul")
    x[...] = c

    def solve(rows: slice, columns: slice) -> None:
        triangles = a[..., rows, rows], b[..., columns, columns]
        x[..., rows, columns] = ctx.call(ctx.op, *triangles, x[..., rows, columns], discrete)

    (m, n), leaf = x.shape[-2:], SYLVESTER_LEAF.get(ctx.device.backend.name, math.inf)
    if m > max(n, leaf):
        h = m // 2
        solve(slice(h, m), slice(n))
        known = times(a[..., :h, h:], x[..., h:, :])
        x[..., :h, :] += times(known, b) if discrete else -known
        solve(slice(h), slice(n))
    elif n > leaf:
        h = n // 2
        solve(slice(m), slice(h))
        known = times(x[..., :h], b[..., :h, h:])
        x[..., h:] += times(a, known) if discrete else -known
        solve(slice(m), slice(h, n))
    elif x.size:
        eye = ctx.xp.eye(m, dtype=x.dtype)
        for j in range(n):
            column, value = x[..., j : j + 1], b[..., j : j + 1, j : j + 1]
            if j:
                known = times(x[..., :j], b[..., :j, j : j + 1])
                column += times(a, known) if discrete else -known
            shifted = eye - value * a if discrete else a + value * eye
            column[...] = ctx.call("triangular_solve", shifted, column)
    return x


@np.errstate(all="ignore")
def triangular_sqrt(ctx: Context, x: Any) -> Any:
    """The two halves of the diagonal are one batch, so the calls grow only with the rows."""
    xp, n = ctx.xp, x.shape[-1]
    if n < 2 or not x.size:
        return xp.sqrt(x + 0)  # which makes a zero imaginary part positive
    h, k = (n + 1) // 2, n // 2
    halves = xp.zeros((2, *x.shape[:-2], h, h), x.dtype)
    halves[1, ..., -1, -1] = 1  # pads the smaller half
    halves[0], halves[1, ..., :k, :k] = x[..., :h, :h], x[..., h:, h:]
    roots, root = ctx.call("triangular_sqrt", halves), xp.zeros(x.shape, x.dtype)
    root[..., :h, :h], root[..., h:, h:] = first, last = roots[0], roots[1, ..., :k, :k]
    root[..., :h, h:] = ctx.call("triangular_sylvester", first, last, x[..., :h, h:])
    return root


@np.errstate(all="ignore")
def triangular_log(ctx: Context, x: Any, e: Any) -> Any:
    """log X = 2^s log(X^(1 / 2^s)), by Gauss's rule for log(1 + Y) = int Y / (1 + t Y) dt."""
    xp, shape, eye = ctx.xp, ctx.outputs[0].shape, ctx.xp.eye(x.shape[-1], dtype=bool)
    if 0 in shape:
        return ctx.empty()
    values = x.diagonal(0, -2, -1)[..., None] + 0
    middle = -exponent_of(ctx, xp.exp(xp.log(abs(values)).mean(axis=-2, keepdims=True)))
    root, roots = times_power_of_two(ctx, x, middle), 0
    e = e if e is None else times_power_of_two(ctx, e, middle)
    logs = xp.log(root.diagonal(0, -2, -1)[..., None] + 0)
    while roots < _MAX_ROOTS and (abs(root - eye).sum(axis=-2) > _PADE_REACH).any():
        root, roots = ctx.call("triangular_sqrt", root), roots + 1
        e = e if e is None else 2 * ctx.call("triangular_sylvester", root, root, e)
    y, total = xp.where(eye, ctx.call("expm1", logs * 0.5**roots), root), xp.zeros(shape, x.dtype)
    nodes, weights = np.polynomial.legendre.leggauss(_PADE_DEGREES[limits_of(x.dtype).bits])
    for node, weight in zip(nodes.tolist(), weights.tolist(), strict=True):
        shifted = y * ((node + 1) / 2) + eye
        term = ctx.call("triangular_solve", shifted, y if e is None else e)
        if e is not None:
            term = ctx.call("triangular_solve", shifted, term.swapaxes(-1, -2), transpose=True)
        total += term * (weight / 2)
    if e is not None:
        return total.swapaxes(-1, -2)
    return xp.where(eye, xp.log(values), total * 2.0**roots)
