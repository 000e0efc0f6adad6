"""Eigenvalues and singular values of one small matrix, by Jacobi's rotations.

Unlike QR steps these have no branches, and they keep the small values of a graded matrix. Repeated
values are left to the registered kernels only where a gradient needs their vectors.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.compiler import elementary, ir, loops, numbers
from phi.compiler.ir import Node, Unfusable, select
from phi.compiler.lowering import Block, mapped, per_item
from phi.compiler.lowerings.factors import algorithm, conjugated, identity, is_ordinary
from phi.compiler.lowerings.sorting import sort_by
from phi.compiler.numbers import Scalar, dot, every, size, squared
from phi.core.dtypes import epsilon
from phi.core.records.call import Call
from phi.infermeta.gradients import tie_precision

_LARGEST = 8
_MAX_SWEEPS = 30  # five or so are usual


def _until_done(step: Callable[..., Node], is_done: Node, *matrices: Block) -> list[Block]:
    """`step` changes the matrices in place, and tells whether that was the last time needed."""

    def nested(parts: Sequence[Node]) -> list[Block]:
        remaining = iter(parts)
        return [
            mapped(lambda x: numbers.from_parts([next(remaining) for _ in x.parts]), a)
            for a in matrices
        ]

    def flat(blocks: Sequence[Block]) -> list[Node]:
        return [part for a in blocks for x in a.flat for part in x.parts]

    def on_parts(state: list[Node]) -> tuple[Node, list[Node]]:
        current = nested(state)
        return step(*current), flat(current)

    is_done, state = loops.repeat(on_parts, is_done, flat(matrices), _MAX_SWEEPS)
    ir.check(is_done)
    return nested(state)


def _rounds(n: int) -> list[list[tuple[int, int]]]:
    """Deal all pairs into rounds of disjoint ones, whose roots and divisions can overlap."""
    pairs = list(itertools.combinations(range(n), 2))
    return [[(p, q) for p, q in pairs if (p + q) % n == (k + 1) % n] for k in range(n)]


def _unit_scale(x: Node) -> Node:
    """Return the power of two that brings a positive x into [1, 2), or that comes nearest."""
    limits = np.finfo(x.dtype)
    exponent = elementary.bits_of(x) & ((2 * limits.maxexp - 1) << limits.nmant)
    return ir.apply("bitcast", ((2 * limits.maxexp - 2) << limits.nmant) - exponent, dtype=x.dtype)


def _rotation(first: Node, second: Node, between: Scalar) -> tuple[Node, Scalar, Node]:
    """Return c, s and the diagonal's shift, for the Hermitian 2 x 2 matrix of these entries."""
    gap = (second - first) / 2
    scale = _unit_scale(abs(gap) + size(between))
    x, y = ir.fma(abs(gap), scale, float(np.finfo(gap.dtype).tiny) ** 0.4), between * scale
    divisor = numbers.copysign(x + numbers.sqrt(x * x + squared(y)), gap)
    t = y * (1 / divisor) if y.parts[1:] else y / divisor
    c = 1 / numbers.sqrt(squared(t) + 1)
    return c, t * c, dot(t.parts, between.parts, gap.like(0))


def _turn(a: Block, p: int, q: int, c: Node, s: Scalar) -> None:
    """Rotate two columns."""
    for row in a:
        x, y = row[p], row[q]
        row[p], row[q] = dot([-s.conjugate()], [y], x * c), dot([s], [x], y * c)


def _checked_size(entries: Iterable[Scalar]) -> Node:
    total: Node = sum(map(size, entries))
    ir.check(is_ordinary(total, 1.25) | total.eq(0))
    return total


def _check_apart(values: Sequence[Node], has_zero: bool) -> None:
    """With a margin, since the kernels round in another way. A singular value may tie with 0."""
    largest = loops.combined("max", abs(values[0]), abs(values[-1]))
    noise = largest * (2 * tie_precision(np.empty(len(values), largest.dtype)))
    neighbours = itertools.pairwise([*values, *[0] * has_zero])
    ir.check(every(abs(a - b) > noise for a, b in neighbours))


def _eigh(x: Block, UPLO: str, mix_ties: bool = False) -> tuple[Any, Block]:
    n, tolerance = len(x), epsilon(x[0, 0].dtype) / 2
    upper, above = conjugated(x.T) if UPLO == "L" else x, np.triu_indices(n, 1)
    w, beside, v = mapped(lambda x: x.real, x.diagonal()), upper[above], identity(n, n, x[0, 0])
    _checked_size([*w, *beside])

    def sweep(w: Block, beside: Block, v: Block) -> Node:
        a = identity(n, n, v[0, 0])
        a[above], a.T[above] = beside, conjugated(beside)
        for pairs in _rounds(n):
            rotations = [_rotation(w[p], w[q], a[p, q]) for p, q in pairs]
            for (p, q), (c, s, shift) in zip(pairs, rotations, strict=True):
                w[p], w[q] = w[p] - shift, w[q] + shift
                _turn(a, p, q, c, s)
                _turn(v, p, q, c, s)
                a[p], a[q] = conjugated(a[:, p]), conjugated(a[:, q])
                a[p, q] = a[q, p] = s.like(0)
        beside[:] = a[above]
        roots = [numbers.sqrt(abs(value) * tolerance) for value in w]
        return every(size(a[p, q]) <= roots[p] * roots[q] for p, q in zip(*above, strict=True))

    if n > 2:
        w, _, v = _until_done(sweep, ~every([]), w, beside, v)
    else:
        sweep(w, beside, v)
    sort_by(values := list(w), *v)
    if mix_ties:
        _check_apart(values, has_zero=False)
    return values, v


def _one_sided(x: Block) -> tuple[Block, list[Node], Block]:
    """Return u, s and v, with x v = u diag(s). The columns of u for which s is 0 are missing."""
    (m, n), like, eps = x.shape, x[0, 0], epsilon(x[0, 0].dtype)
    # The matrix is given a size of 1 / eps, so that no square that matters underflows.
    total, floor = _checked_size(x.flat), eps**2
    scale = _unit_scale(total * eps)

    def products(a: Block, p: int, q: int) -> tuple[Any, Any, Any]:
        between = dot(conjugated(a[:, p]), a[:, q], like.like(0))
        return sum(map(squared, a[:, p])), sum(map(squared, a[:, q])), between

    def sweep(a: Block, lengths: Block, v: Block) -> Node:
        for pairs in _rounds(n):
            rotations = [_rotation(*products(a, p, q)) for p, q in pairs]
            for (p, q), (c, s, _) in zip(pairs, rotations, strict=True):
                _turn(a, p, q, c, s)
                _turn(v, p, q, c, s)
        lengths[:] = [numbers.sqrt(sum(map(squared, column))) for column in a.T]
        # What is left of a dependent column may never be orthogonal. It shrinks instead.
        sizes = [select(length < floor, 1 / floor, length) for length in lengths]
        return every(
            size(products(a, p, q)[2]) <= sizes[p] * (2 * math.sqrt(m) * eps) * sizes[q]
            for p, q in itertools.combinations(range(n), 2)
        )

    start = x * scale, np.full(n, total), identity(n, n, like)
    a, lengths, v = _until_done(sweep, ~every([]), *start)
    sort_by(lengths[::-1], *a[:, ::-1], *v[:, ::-1])
    is_graded = ~every(entry.eq(0) | (size(entry) * scale > eps) for entry in x.flat)
    ir.check(~(is_graded & (lengths[-1] < floor)))  # then it may be more than noise
    s = [select(length < floor, 0, length * _unit_scale(scale)) for length in lengths]
    return a * (1 / lengths), s, v


def _completed(u: Block, is_missing: Sequence[Node]) -> Block:
    """Fill the last columns, each from the axis that lies furthest from the columns before it."""

    def fill(u: Block) -> Node:
        axes = identity(len(u), len(u), u[0, 0])
        for j in range(u.shape[1]):
            rows = np.column_stack(
                [[dot(conjugated(r), r, axes[0, 0].like(0)) for r in u[:, :j]], u[:, :j], axes]
            )
            best = functools.reduce(_lesser, rows)
            along, axis = -conjugated(best[1 : j + 1]), best[j + 1 :]
            column = [dot(row, along, start) for row, start in zip(u[:, :j], axis, strict=True)]
            scale = 1 / numbers.sqrt(sum(map(squared, column)))
            u[:, j] = [
                select(is_missing[j], y * scale, x) for x, y in zip(u[:, j], column, strict=True)
            ]
        return every([])

    return _until_done(fill, ~is_missing[-1], u)[0]


def _lesser(first: Block, second: Block) -> Block:
    """Choose between two rows by their first elements."""
    return mapped(functools.partial(select, second[0].real < first[0].real), second, first)


def _svd(x: Block, full_matrices: bool, mix_ties: bool) -> Any:
    if len(x) < x.shape[1]:
        u, s, vh = _svd(x.T, full_matrices, mix_ties)
        return vh.T, s, u.T
    u, s, v = _one_sided(x)
    extra = (len(x) - len(s)) * full_matrices
    if mix_ties and extra > 1:
        raise Unfusable("its gradient needs the kernel's basis for the extra vectors")
    if mix_ties:
        _check_apart(s, has_zero=True)
    if extra or not mix_ties:
        padded = np.hstack([u, identity(len(x), extra, x[0, 0])])
        u = _completed(padded, [*(value.eq(0) for value in s), *[every([])] * extra])
    return u, s, conjugated(v.T)


def _product(a: Block, b: Block) -> Block:
    zero = a[0, 0].like(0)
    return np.array([[dot(row, column, zero) for column in b.T] for row in a])


def _inverse_factors(x: Block, rcond: float | None) -> tuple[Block, Block, list[Node], list[Node]]:
    """Return two factors of the pseudo-inverse, the singular values, and which of those count."""
    if len(x) < x.shape[1]:
        left, right, s, kept = _inverse_factors(x.T, rcond)
        return right.T, left.T, s, kept
    (u, s, v), eps = _one_sided(x), epsilon(x[0, 0].dtype)
    threshold = s[0] * (len(x) * eps if rcond is None else eps if rcond < 0 else rcond)
    ir.check(every(abs(value - threshold) >= s[0] * (0.75 * eps) for value in s))
    kept = [value > threshold for value in s]
    scaled = u * np.array([1 / value for value in s])
    return v, conjugated(mapped(lambda k, y: select(k, y, 0), np.array(kept), scaled).T), s, kept


def _pinv(x: Block, rcond: float | None, hermitian: bool) -> Block:
    return _product(*_inverse_factors(x, rcond)[:2])


def _lstsq(x: Block, y: Block, rcond: float | None, driver: str | None) -> Any:
    left, right, s, kept = _inverse_factors(x, rcond)
    solution = _product(left, _product(right, y))
    ir.check(every(map(numbers.is_finite, solution.flat)))
    residuals = [sum(map(squared, column)) for column in (y - _product(x, solution)).T]
    return solution, residuals, sum(ir.convert(k, np.dtype("int32")) for k in kept), s


def _phases(vectors: Any) -> Any:
    weights = np.cos(np.arange(vectors.shape[-2]) ** 2.5 + 1).astype(vectors.dtype)
    along = weights[None] @ vectors
    return ops.where(along == 0, 1, ops.sign(along)).conj()


class _WithVectors(per_item):
    """It fixes each vector's phase, so that a gradient which computes it again gets the same."""

    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        if max(call.inputs[0].shape[-2:]) > _LARGEST:
            return None
        *others, last = call.op.function(*inputs, **call.attributes)
        if not others[1:]:
            return others[0], last * _phases(last)
        (u, s), v = others, last.mH
        # A pair of vectors has one phase, which is taken from the side that has extra ones.
        phases = _phases(u if u.shape[-1] > v.shape[-1] else v)
        return u * phases[..., : u.shape[-1]], s, (v * phases[..., : v.shape[-1]]).mH


def _without_ties(u: Block, u_grad: Block, values: Block, _: Any, v: Any, v_grad: Any) -> Node:
    _check_apart(values, has_zero=v is not None)
    return ~every([])


def _refuse_where(x: Block, mask: Node, reason: str) -> Block:
    ir.check(~mask)
    return x


eigh = algorithm(_LARGEST, _WithVectors)(_eigh)
svd = algorithm(_LARGEST, _WithVectors)(_svd)
eigvalsh = algorithm(_LARGEST)(lambda x, UPLO: _eigh(x, UPLO)[0])
svdvals = algorithm(_LARGEST)(lambda x: _one_sided(x.T if len(x) < x.shape[1] else x)[1])
pinv, lstsq = algorithm(_LARGEST)(_pinv), algorithm(_LARGEST)(_lstsq)
unknown_at_ties = algorithm(_LARGEST)(_without_ties)
refuse_where = algorithm(16)(_refuse_where)
