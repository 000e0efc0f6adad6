"""Eigenvalues and singular values of one small matrix, by Jacobi's rotations.

Unlike QR steps these have no branches, and they keep the small values of a graded matrix. Repeated
values, where a gradient needs care, are left to the registered kernels.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.compiler import ir, loops, numbers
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


def _sweep_until_done(sweep: Callable[..., Node], *matrices: Block) -> list[Block]:
    """`sweep` changes the matrices in place, and tells whether that was the last time needed."""

    def nested(parts: Sequence[Node]) -> list[Block]:
        remaining = iter(parts)
        return [
            mapped(lambda x: numbers.from_parts([next(remaining) for _ in x.parts]), a)
            for a in matrices
        ]

    def flat(blocks: Sequence[Block]) -> list[Node]:
        return [part for a in blocks for x in a.flat for part in x.parts]

    def step(state: list[Node]) -> tuple[Node, list[Node]]:
        current = nested(state)
        return sweep(*current), flat(current)

    is_done, state = loops.repeat(step, flat(matrices), _MAX_SWEEPS)
    ir.check(is_done)
    return nested(state)


def _rotation(first: Node, second: Node, between: Scalar) -> tuple[Node, Scalar, Node]:
    """Return c, s and the diagonal's shift, for the Hermitian 2 x 2 matrix of these entries."""
    length, gap = abs(between), second - first
    ratio = gap / (2 * length)
    t = numbers.copysign(1, gap) / (abs(ratio) + numbers.sqrt(ratio * ratio + 1))
    t = select(length.eq(0), 0, t)
    phase = (
        select(length.eq(0), 1, between / length)
        if between.parts[1:]
        else numbers.copysign(1, between)
    )
    c = 1 / numbers.sqrt(t * t + 1)
    return c, phase * (t * c), t * length


def _turn(a: Block, p: int, q: int, c: Node, s: Scalar) -> None:
    """Rotate two columns."""
    for row in a:
        row[p], row[q] = row[p] * c - row[q] * s.conjugate(), row[p] * s + row[q] * c


def _check_apart(values: Sequence[Node], like: Any) -> None:
    """With a margin, since the kernels round in another way."""
    noise = (abs(values[0]) + abs(values[-1])) * (4 * tie_precision(like))
    ir.check(every(abs(b - a) > noise for a, b in itertools.pairwise(values)))


def _eigh(x: Block, UPLO: str, mix_ties: bool = False) -> tuple[Any, Block]:
    n, tolerance = len(x), epsilon(x[0, 0].dtype) / 2
    upper = conjugated(x.T) if UPLO == "L" else x
    pairs = list(itertools.combinations(range(n), 2))
    diagonal, beside = mapped(lambda x: x.real, x.diagonal()), upper[np.triu_indices(n, 1)]
    total = sum(map(size, [*diagonal, *beside]))
    ir.check(is_ordinary(total, 1.5) | total.eq(0))

    def sweep(w: Block, beside: Block, v: Block) -> Node:
        a = identity(n, n, v[0, 0])
        a[np.triu_indices(n, 1)], a.T[np.triu_indices(n, 1)] = beside, conjugated(beside)
        for p, q in pairs:
            c, s, shift = _rotation(w[p], w[q], a[p, q])
            w[p], w[q] = w[p] - shift, w[q] + shift
            _turn(a, p, q, c, s)
            _turn(v, p, q, c, s)
            a[p], a[q] = conjugated(a[:, p]), conjugated(a[:, q])
            a[p, q] = a[q, p] = s.like(0)
        beside[:] = a[np.triu_indices(n, 1)]
        roots = [numbers.sqrt(abs(value) * tolerance) for value in w]
        return every(size(a[p, q]) <= roots[p] * roots[q] for p, q in pairs)

    w, _, v = _sweep_until_done(sweep, diagonal, beside, identity(n, n, x[0, 0]))
    sort_by(values := list(w), *v)
    if mix_ties:
        _check_apart(values, np.empty(n, values[0].dtype))
    return values, v


def _one_sided(x: Block) -> tuple[Block, list[Node], Block]:
    """Return x v, whose columns are orthogonal, then their lengths, descending, and v."""
    n, like = x.shape[1], x[0, 0]
    tolerance = (len(x) * epsilon(like.dtype)) ** 2

    def sweep(a: Block, v: Block) -> Node:
        is_done = every([])
        for p, q in itertools.combinations(range(n), 2):
            first, second = (sum(map(squared, a[:, k])) for k in (p, q))
            between = dot(conjugated(a[:, p]), a[:, q], like.like(0))
            is_done &= squared(between / first) * first <= second * tolerance
            c, s, _ = _rotation(first, second, between)
            _turn(a, p, q, c, s)
            _turn(v, p, q, c, s)
        return is_done

    ir.check(is_ordinary(sum(map(size, x.flat)), 2))
    a, v = _sweep_until_done(sweep, x, identity(n, n, like))
    keys = [-sum(map(squared, column)) for column in a.T]
    sort_by(keys, *a, *v)
    ir.check(is_ordinary(-keys[-1]))
    return a, [numbers.sqrt(-key) for key in keys], v


def _svd(x: Block, full_matrices: bool, mix_ties: bool) -> Any:
    if full_matrices and len(x) != x.shape[1]:
        raise Unfusable("full_matrices asks for extra vectors")
    if len(x) < x.shape[1]:
        u, s, vh = _svd(x.T, False, mix_ties)
        return vh.T, s, u.T
    a, s, v = _one_sided(x)
    like = np.empty(len(s), s[0].dtype)
    _check_apart([*s, s[0].like(0)] if mix_ties else [s[0], s[0].like(0)], like)
    ir.check(s[-1] > s[0] * tie_precision(like))  # the left vector of a zero is not x v / s
    return a * np.array([1 / value for value in s]), s, conjugated(v.T)


def _product(a: Block, b: Block) -> Block:
    zero = a[0, 0].like(0)
    return np.array([[dot(row, column, zero) for column in b.T] for row in a])


def _inverse_factors(x: Block, rcond: float | None) -> tuple[Block, Block, list[Node], list[Node]]:
    """Return two factors of the pseudo-inverse, the singular values, and which of those count."""
    u, s, vh = _svd(x, full_matrices=False, mix_ties=False)
    # `_svd` has checked that they all lie above the default threshold.
    kept = [value > s[0] * max(rcond or 0, 0) for value in s]
    scales = np.array([select(k, 1 / value, 0) for k, value in zip(kept, s, strict=True)])
    return conjugated(vh.T) * scales, conjugated(u.T), s, kept


def _pinv(x: Block, rcond: float | None, hermitian: bool) -> Block:
    return _product(*_inverse_factors(x, rcond)[:2])


def _lstsq(x: Block, y: Block, rcond: float | None, driver: str | None) -> Any:
    left, right, s, kept = _inverse_factors(x, rcond)
    solution = _product(left, _product(right, y))
    ir.check(every(map(numbers.is_finite, solution.flat)))
    residuals = [sum(map(squared, column)) for column in (y - _product(x, solution)).T]
    return solution, residuals, sum(ir.convert(k, np.dtype("int32")) for k in kept), s


class _WithVectors(per_item):
    """It fixes each vector's phase, so that a gradient which computes it again gets the same."""

    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        if max(call.inputs[0].shape[-2:]) > _LARGEST or call.attributes.get("full_matrices"):
            return None
        *others, last = call.op.function(*inputs, **call.attributes)
        v = last.mH if others[1:] else last
        weights = np.cos(np.arange(v.shape[-2]) ** 2.5 + 1).astype(v.dtype)
        along = weights[None] @ v
        phase = ops.where(along == 0, 1, ops.sign(along)).conj()
        if others[1:]:
            return others[0] * phase, others[1], (v * phase).mH
        return others[0], v * phase


def _without_ties(u: Block, u_grad: Block, values: Block, *others: Any) -> Node:
    _check_apart(
        [*values, *[values[0].like(0)] * (others[1] is not None)],
        np.empty(len(values), values[0].dtype),
    )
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
