"""The Schur form of one small matrix, its eigenvectors, and equations in triangular matrices.

The QR iteration is Francis's, with two shifts. It has no branches: each sweep passes over the whole
matrix, and where there is nothing to do its reflections are the identity.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from phi.compiler import ir, loops, numbers
from phi.compiler.ir import Node, select
from phi.compiler.lowering import Block, mapped
from phi.compiler.lowerings.complete import STATUS, complete, repeat, success
from phi.compiler.lowerings.factors import conjugated, identity
from phi.compiler.lowerings.jacobi import unit_scale
from phi.compiler.lowerings.sorting import sort_by
from phi.compiler.numbers import Complex, Scalar, dot, every, norm2, size, sqrt, total_size
from phi.core.dtypes import complex_of, epsilon, is_complex
from phi.infermeta.thresholds import ORDER_TILT, phase_weights

_SWEEPS_PER_ROW = 60  # two or three are usual
_PATIENCE = 10  # sweeps that split nothing, after which one has other shifts
_BALANCING_SWEEPS = 20


def _choose(condition: Node, x: Any, y: Any) -> Block:
    return mapped(functools.partial(select, condition), np.asarray(x), np.asarray(y))


def _scaled(a: Block, scale: Scalar) -> Block:
    return mapped(lambda x: x * scale, a)


def _normaliser(entries: Iterable[Scalar]) -> Node:
    """Return the power of two that brings the largest entry near 1."""
    sizes = (abs(part) for x in entries for part in x.parts)
    largest = functools.reduce(functools.partial(loops.combined, "max"), sizes)
    most = float(np.finfo(largest.dtype).max) / 4
    return unit_scale(select(largest < most, largest, most))


def _root(z: Scalar) -> Scalar:
    """Return the principal square root. On the cut it is the one above."""
    if z.__class__ is not Complex:
        return sqrt(z)
    large = sqrt(abs(z.real) / 2 + abs(z) / 2)
    small = select(large.eq(0), 0, abs(z.imag) / (large + large))
    imag = select(z.real < 0, large, small)
    return Complex(select(z.real < 0, small, large), select(z.imag < 0, -imag, imag))


def _reflect(t: Block, z: Block, k: int, column: Block, first: int, last: int) -> None:
    """Change basis so that a column, on the axes from k on, lies along the first of them.

    Those rows of t must be zero before column `first`, and those columns after row `last`.
    """
    v = _scaled(column, unit_scale(total_size(column)))
    length, head = sqrt(norm2(v)), abs(v[0])
    tau = select(total_size(v[1:]).eq(0), 0, 1 / (length * (length + head)))
    if v[0].__class__ is Complex:
        v[0] += select(head > np.finfo(head.dtype).tiny, v[0] / head, 1) * length
    else:
        v[0] += numbers.copysign(length, v[0])
    axes, w = slice(k, k + len(v)), _scaled(v, -tau)
    sides = (t[axes, first:].T, conjugated(v), w), (t[: last + 1, axes], v, conjugated(w))
    for lines, along, towards in (*sides, (z[:, axes], *sides[1][1:])):
        for line in lines:
            share = dot(along, line, v[0].like(0))
            line[:] = [dot([y], [share], x) for x, y in zip(line, towards, strict=True)]


def _deflate(t: Block) -> Node:
    """Clear what is negligible below the diagonal, and tell whether there was any."""
    eps, is_same = epsilon(t[0, 0].dtype), every([])
    for k in range(1, len(t)):
        is_small = size(t[k, k - 1]) <= (size(t[k - 1, k - 1]) + size(t[k, k]) + eps) * eps
        is_same &= ~is_small | t[k, k - 1].eq(0)
        t[k, k - 1] = select(is_small, 0, t[k, k - 1])
    return ~is_same


def _unreduced(t: Block) -> list[Node]:
    """Tell for each k whether rows k to k + 2 are in one block."""
    return [~(x.eq(0) | y.eq(0)) for x, y in itertools.pairwise(t.diagonal(-1))]


def _sweep(t: Block, z: Block, is_stalled: Node) -> None:
    """Chase a bulge down each block of three or more rows, with the shifts of the last one."""
    n, zero, is_unreduced = len(t), t[0, 0].like(0), _unreduced(t)
    corner = t[1:3, :3]
    for k in range(1, n - 2):
        corner = _choose(is_unreduced[k], t[k + 1 : k + 3, k : k + 3], corner)
    (before, a, b), (_, c, d) = corner
    # The shifts are the roots of (x - a)(x - d) - bc. The exceptional ones are LAPACK's.
    spread = size(before) + size(c)
    a, d = (select(is_stalled, d + spread * 0.75, x) for x in (a, d))
    bc = select(is_stalled, zero.like(spread * spread * -0.4375), b * c)
    starts = [every([]), *(x.eq(0) for x in t.diagonal(-1))]
    for k in range(n - 1):
        column = np.array([zero + 1, zero, zero][: n - k])
        if k < n - 2:
            (p, q), (r, s), (_, u) = t[k : k + 3, k : k + 2]
            shifted = [(p - a) * (p - d) - bc + q * r, r * ((p - a) + (s - d)), r * u]
            column = _choose(is_unreduced[k], shifted, column)
        if k:
            column = _choose(starts[k], column, t[k : k + 3, k - 1])
        _reflect(t, z, k, column, max(k - 1, 0), k + 3)
        if k:
            t[k + 1 : k + 3, k - 1] = zero


def _iterate(t: Block, z: Block) -> tuple[Node, Block, Block]:
    """Reduce a Hessenberg matrix to blocks of at most two rows, and tell whether that worked."""
    n, kept = len(t), np.triu_indices(len(t), -1)

    def unpacked(entries: Block) -> Block:
        full = np.full((n, n), t[0, 0].like(0))
        full[kept] = entries
        return full

    def step(entries: Block, z: Block, waited: Block) -> Any:
        t, is_stalled = unpacked(entries), waited[0] >= _PATIENCE
        _sweep(t, z, is_stalled)
        waited[0] = select(_deflate(t) | is_stalled, 0, waited[0] + 1)
        return every(~x for x in _unreduced(t)), (t[kept], z, waited)

    _deflate(t)
    is_done = every(~x for x in _unreduced(t))
    if n < 3:
        return is_done, t, z
    start = t[kept], z, np.array([t[0, 0].real.like(0)])
    is_done, (entries, z, _) = repeat(step, is_done, _SWEEPS_PER_ROW * n, *start)
    return is_done, unpacked(entries), z


def _split(t: Block, z: Block) -> None:
    """Make each block triangular, unless it is real and its eigenvalues are not."""
    for k in range(len(t) - 1):
        (a, b), (c, d) = t[k : k + 2, k : k + 2]
        half = (a - d) * 0.5
        square = half * half + b * c
        splits = ~c.eq(0) if is_complex(c.dtype) else ~c.eq(0) & (square >= 0)
        root = _root(square)
        shift = half + select((half.conjugate() * root).real < 0, -root, root)
        _reflect(t, z, k, _choose(splits, [shift, c], [1, 0]), k, k + 1)
        values = d + shift, select(half.eq(0), a - shift, d - b * c / shift)
        places = [k, k + 1, k + 1], [k, k + 1, k]
        t[places] = _choose(splits, [*values, c.like(0)], [a, d, c])


def _standardise(t: Block, z: Block) -> None:
    """Give each real block with complex eigenvalues equal entries on its diagonal."""
    for k in range(len(t) - 1):
        (a, b), (c, d) = t[k : k + 2, k : k + 2]
        is_pair = (a - d) * (a - d) + b * c * 4 < 0
        cosine = b + c + numbers.copysign(numbers.hypot(b + c, a - d), b + c)
        _reflect(t, z, k, _choose(is_pair, [cosine, d - a], [1, 0]), k, k + 1)
        t[k, k], t[k + 1, k + 1] = _choose(is_pair, (a + d) / 2, [a, d])


def _reduced(x: Block, to_complex: bool) -> tuple[Node, Block, Block, Node]:
    """Return the status, the Schur form of x times a scale, its basis, and that scale."""
    n, like = len(x), x[0, 0]
    is_finite, scale = every(map(numbers.is_finite, x.flat)), _normaliser(x.flat)
    # A lower triangle is turned round, so that its eigenvalues stay exact.
    is_lower = every(y.eq(0) for y in x[np.triu_indices(n, 1)])
    is_lower &= ~every(y.eq(0) for y in x[np.tril_indices(n, -1)])
    t = _choose(is_finite, _scaled(_choose(is_lower, x[::-1, ::-1], x), scale), 0)
    z = identity(n, n, like)
    for k in range(1, n - 1):
        _reflect(t, z, k, t[k:, k - 1].copy(), k - 1, n)
        t[k + 1 :, k - 1] = like.like(0)
    has_converged, t, z = _iterate(t, z)
    if not is_complex(like.dtype):
        _standardise(t, z)
    _split(t, z)
    z = _choose(is_lower, z[::-1], z)
    if to_complex and not is_complex(like.dtype):
        t, z = (mapped(lambda y: numbers.cast(y, complex_of(like.dtype)), a) for a in (t, z))
        _split(t, z)
    return select(is_finite, ir.convert(~has_converged, STATUS), -1), t, z, scale


def _schur(x: Block, to_complex: bool = False, **_: Any) -> Any:
    status, t, z, scale = _reduced(x, to_complex)
    return status, _scaled(t, 1 / scale), z


def _balanced(x: Block) -> list[Block]:
    """Return D^-1 x D, whose rows and columns have like sizes, and the powers of two in D."""

    def step(a: Block, d: Block) -> Any:
        is_done = every([])
        for i in range(len(a)):
            ratio = sqrt(total_size(a[:, i])) / sqrt(total_size(a[i]))
            is_off = ((ratio > 2) | (ratio < 0.5)) & (ratio > 0) & (ratio < math.inf)
            factor, others = select(is_off, unit_scale(ratio * 1.5), 1), np.arange(len(a)) != i
            a[others, i] = _scaled(a[others, i], factor)
            a[i, others] = _scaled(a[i, others], 1 / factor)
            d[i], is_done = d[i] * factor, is_done & ~is_off
        return is_done, (a, d)

    return repeat(step, ~every([]), _BALANCING_SWEEPS, x, np.full(len(x), x[0, 0].real.like(1)))[1]


def _eigenvector(t: Block, j: int) -> Block:
    """Substitute back, with no gap below rounding, and scale down whatever grows."""
    eps, y = epsilon(t[0, 0].dtype), np.full(j + 1, t[0, 0].like(1))
    least = (size(t[j, j]) + eps) * eps
    for i in reversed(range(j)):
        gap = select(size(t[j, j] - t[i, i]) < least, t[0, 0].like(least), t[j, j] - t[i, i])
        total = dot(t[i, i + 1 : j + 1], y[i + 1 :], gap.like(0))
        y[i] = total * (gap.conjugate() * (1 / numbers.squared(gap)))
        y[i:] = _scaled(y[i:], unit_scale(size(y[i]) + 1))
    return y


def _normalised(v: Block, is_real: Node) -> Block:
    v = _scaled(v, _normaliser(v))
    along = dot(map(v[0].like, phase_weights(np.arange(len(v)), np.cos)), v, v[0].like(0))
    v = _scaled(v, select(along.eq(0), 1, along.conjugate() * unit_scale(size(along))))
    v = mapped(lambda y: Complex(y.real, select(is_real, 0, y.imag)), v)
    return _scaled(v, 1 / sqrt(norm2(v)))


def _eig(x: Block, vectors: bool = True) -> Any:
    a, d = _balanced(x)
    status, t, z, scale = _reduced(a, to_complex=True)
    w, v = t.diagonal().copy(), np.empty((len(x) * vectors, len(x)), object)
    for j in range(len(v)):
        y = _eigenvector(t, j)
        column = np.array([dot(row[: j + 1], y, y[0].like(0)) for row in z]) * d
        v[:, j] = _normalised(column, w[j].imag.eq(0) & (not is_complex(x[0, 0].dtype)))
    sort_by(mapped(lambda y: y.real - y.imag * ORDER_TILT, w), w, *v)
    return status, _scaled(w, 1 / scale), *[v] * vectors


schur, complex_schur = complete(_schur), complete(functools.partial(_schur, to_complex=True))
eig, eigvals = complete(_eig), complete(functools.partial(_eig, vectors=False))


@complete
def triangular_sqrt(x: Block) -> Any:
    root = np.full(x.shape, x[0, 0].like(0))
    for j in range(len(x)):
        root[j, j] = _root(x[j, j])
        for i in reversed(range(j)):
            rest = dot(-root[i, i + 1 : j], root[i + 1 : j, j], x[i, j])
            root[i, j] = rest / (root[i, i] + root[j, j])
    return success(), root


@complete
def triangular_sylvester(a: Block, b: Block, c: Block, discrete: bool) -> Any:
    x, xb, zero = c.copy(), c.copy(), c[0, 0].like(0)
    for j, i in itertools.product(range(len(b)), reversed(range(len(a)))):
        known = dot(x[i, :j], b[:j, j], zero)
        if discrete:
            rest = dot(a[i, i:], [known, *xb[i + 1 :, j]], c[i, j])
            x[i, j] = rest / (1 - a[i, i] * b[j, j])
            xb[i, j] = known + x[i, j] * b[j, j]
        else:
            x[i, j] = dot(-a[i, i + 1 :], x[i + 1 :, j], c[i, j] - known) / (a[i, i] + b[j, j])
    return success(), x
