"""`eigh` and `svd` of one small matrix, and what is computed from them.

Repeated values are left to the registered kernels only where a gradient may need their vectors.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.compiler import ir, loops, numbers
from phi.compiler.ir import Node, Unfusable, select
from phi.compiler.lowering import Block, mapped, per_item
from phi.compiler.lowerings import jacobi
from phi.compiler.lowerings.factors import algorithm, conjugated, identity
from phi.compiler.numbers import dot, every, norm2
from phi.core.dtypes import epsilon
from phi.core.records.call import Call
from phi.infermeta.gradients import tie_precision
from phi.infermeta.thresholds import phase_weights, rank_cutoff

_LARGEST = 8


def _check_apart(values: Sequence[Node], has_zero: bool) -> None:
    """With a margin, since the kernels round in another way. A singular value may tie with 0."""
    largest = loops.combined("max", abs(values[0]), abs(values[-1]))
    noise = largest * (2 * tie_precision(np.empty(len(values), largest.dtype)))
    neighbours = itertools.pairwise([*values, *[noise.like(0)] * has_zero])
    ir.check(every(abs(a - b) > noise for a, b in neighbours))


def _eigh(x: Block, UPLO: str, mix_ties: bool = False) -> tuple[Any, Block]:
    values, v = jacobi.two_sided(conjugated(x.T) if UPLO == "L" else x)
    if mix_ties:
        _check_apart(values, has_zero=False)
    return values, v


def _completed(u: Block, is_missing: Sequence[Node]) -> Block:
    """Fill the last columns, each from the axis that lies furthest from the columns before it."""

    def fill(u: Block) -> Node:
        axes, zero = identity(len(u), len(u), u[0, 0]), u[0, 0].real.like(0)
        for j in range(u.shape[1]):
            known = u[:, :j]
            rows = np.column_stack([[norm2(row) if j else zero for row in known], known, axes])
            best = functools.reduce(_lesser, rows)
            along, axis = -conjugated(best[1 : j + 1]), best[j + 1 :]
            column = [dot(row, along, start) for row, start in zip(known, axis, strict=True)]
            scale = 1 / numbers.sqrt(norm2(column))
            u[:, j] = [
                select(is_missing[j], y * scale, x) for x, y in zip(u[:, j], column, strict=True)
            ]
        return every([])

    return jacobi.until_done(fill, ~is_missing[-1], u)[0]


def _lesser(first: Block, second: Block) -> Block:
    """Choose between two rows by their first elements."""
    return mapped(functools.partial(select, second[0] < first[0]), second, first)


def _svd(x: Block, full_matrices: bool, mix_ties: bool) -> Any:
    if len(x) < x.shape[1]:
        u, s, vh = _svd(x.T, full_matrices, mix_ties)
        return vh.T, s, u.T
    u, s, v = jacobi.one_sided(x)
    extra = (len(x) - len(s)) * full_matrices
    if mix_ties and extra > 1:
        raise Unfusable("its gradient needs the kernel's basis for the extra vectors")
    if mix_ties:
        _check_apart(s, has_zero=True)
    if extra or not mix_ties:
        padded = np.hstack([u, identity(len(x), extra, x[0, 0])])
        u = _completed(padded, [*(value.eq(0) for value in s), *[every([])] * extra])
    return u, s, conjugated(v.T)


def product(a: Block, b: Block) -> Block:
    zero = a[0, 0].like(0)
    with ir.graph().under(is_relaxed=False):  # as in matmul, a sum that starts from 0 is never -0
        return np.array([[dot(row, column, zero) for column in b.T] for row in a])


def _inverse_factors(x: Block, rcond: float | None) -> tuple[Block, Block, list[Node], list[Node]]:
    """Return two factors of the pseudo-inverse, the singular values, and which of those count."""
    if len(x) < x.shape[1]:
        left, right, s, kept = _inverse_factors(x.T, rcond)
        return right.T, left.T, s, kept
    (u, s, v), eps = jacobi.one_sided(x), epsilon(x[0, 0].dtype)
    threshold = s[0] * rank_cutoff(x.shape, x[0, 0].dtype, rcond)
    ir.check(every(abs(value - threshold) >= s[0] * (0.75 * eps) for value in s))
    kept = [value > threshold for value in s]
    scaled = u * np.array([1 / value for value in s])
    return v, conjugated(mapped(lambda k, y: select(k, y, 0), np.array(kept), scaled).T), s, kept


def _pinv(x: Block, rcond: float | None, hermitian: bool) -> Block:
    return product(*_inverse_factors(x, rcond)[:2])


def _lstsq(x: Block, y: Block, rcond: float | None, driver: str | None) -> Any:
    left, right, s, kept = _inverse_factors(x, rcond)
    solution = product(left, product(right, y))
    ir.check(every(map(numbers.is_finite, solution.flat)))
    residuals = [norm2(column) for column in (y - product(x, solution)).T]
    return solution, residuals, sum(ir.convert(k, np.dtype("int32")) for k in kept), s


def _phases(vectors: Any) -> Any:
    weights = phase_weights(np.arange(vectors.shape[-2]), np.cos).astype(vectors.dtype)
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
    if ir.graph().fills_with_nan:
        return mapped(lambda y: select(mask, np.nan, y), x)
    ir.check(~mask)
    return x


eigh = algorithm(_LARGEST, _WithVectors)(_eigh)
svd = algorithm(_LARGEST, _WithVectors)(_svd)
eigvalsh = algorithm(_LARGEST)(lambda x, UPLO: _eigh(x, UPLO)[0])
svdvals = algorithm(_LARGEST)(lambda x: jacobi.one_sided(x.T if len(x) < x.shape[1] else x)[1])
pinv, lstsq = algorithm(_LARGEST)(_pinv), algorithm(_LARGEST)(_lstsq)
unknown_at_ties = algorithm(_LARGEST)(_without_ties)
refuse_where = algorithm(16)(_refuse_where)
