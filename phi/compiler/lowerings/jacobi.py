"""Jacobi's rotations, for the eigenvalues and singular values of one small matrix.

Unlike QR steps they have no branches, and they keep the small values of a graded matrix. They are
Gentleman's fast rotations: a column is stored without its cosines, whose squared product is its
`weight`. That halves the arithmetic.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from phi.compiler import elementary, ir, loops, numbers
from phi.compiler.ir import Node, select
from phi.compiler.lowering import Block, mapped
from phi.compiler.lowerings.factors import conjugated, identity, is_ordinary
from phi.compiler.lowerings.sorting import sort_by
from phi.compiler.numbers import Scalar, dot, every, norm2, size, total_size
from phi.core.dtypes import epsilon

_MAX_SWEEPS = 30  # five or so are usual
_LARGEST_UNROLLED = 4
Rotation = tuple[int, Scalar, Scalar]  # of columns p and p + 1: p, and what each gives the other


def flat(blocks: Sequence[Block]) -> list[Node]:
    return [part for a in blocks for x in a.flat for part in x.parts]


def nested(parts: Sequence[Node], like: Sequence[Block]) -> list[Block]:
    rest = iter(parts)
    return [mapped(lambda x: numbers.from_parts([next(rest) for _ in x.parts]), a) for a in like]


def until_done(step: Callable[..., Node], is_done: Node, *matrices: Block) -> list[Block]:
    """`step` changes the matrices in place, and tells whether that was the last time needed."""

    def on_parts(state: list[Node]) -> tuple[Node, list[Node]]:
        current = nested(state, matrices)
        return step(*current), flat(current)

    # The gradient of the values factors the matrix again, and shares the loop.
    key = step.__code__, is_done, matrices[-1].shape, *flat(matrices)
    if key not in (results := ir.graph().results):
        results[key] = loops.repeat(on_parts, is_done, flat(matrices), _MAX_SWEEPS)
    is_done, state = results[key]
    ir.check(is_done)
    return nested(state, matrices)


def _sweep(rotate: Callable[..., list[Rotation]], *matrices: Block) -> None:
    """Rotate every two columns, in place, in Luk and Park's odd-even order.

    `rotate` makes a round on all the matrices but the last, the vectors, which follow row by row.
    A round takes disjoint neighbours, whose roots and divisions can overlap, and swaps them. So the
    rounds repeat, and a loop over them keeps the code short.
    """
    n = len(matrices[0])

    def rounds(starts: Iterable[int], state: list[Node]) -> list[Node]:
        *current, v = nested(state, matrices)
        _turn(v, [x for start in starts for x in rotate(range(start, n - 1, 2), *current)])
        return flat([*current, v])

    if n > _LARGEST_UNROLLED:
        state = loops.iterate(functools.partial(rounds, (0, 1)), (n + 1) // 2, flat(matrices))
    else:
        state = rounds((0, 1) * ((n + 1) // 2), flat(matrices))
    for a, rotated in zip(matrices, nested(state, matrices), strict=True):
        a[...] = rotated


def unit_scale(x: Node) -> Node:
    """Return the power of two that brings a positive x into [1, 2), or that comes nearest."""
    limits = np.finfo(x.dtype)
    exponent = elementary.bits_of(x) & ((2 * limits.maxexp - 1) << limits.nmant)
    return ir.apply("bitcast", ((2 * limits.maxexp - 2) << limits.nmant) - exponent, dtype=x.dtype)


def _rotation(p: int, between: Scalar, diagonal: Block, weights: Block) -> Rotation:
    """Find the rotation that clears the entry `between`, and apply it to the other arguments."""
    (first, second), (left, right) = diagonal[p : p + 2], weights[p : p + 2]
    gap = (second - first) / 2
    scale = unit_scale(abs(gap) + size(between))
    x = ir.fma(abs(gap), scale, float(np.finfo(gap.dtype).tiny) ** 0.4)  # 0 / 0 is no rotation
    y, z = between * scale * left, between * scale * right
    root = numbers.sqrt(dot(y.parts, z.parts, x * x))
    inverse, cosine_squared = numbers.copysign(1, gap) / (x + root), (x + root) / (root + root)
    shift = dot((y * inverse).parts, (between * right).parts, gap.like(0))
    diagonal[p + 1], diagonal[p] = first - shift, second + shift
    weights[p + 1], weights[p] = left * cosine_squared, right * cosine_squared
    return p, y * inverse, -(z * inverse).conjugate()


def _turn(a: Block, rotations: Sequence[Rotation]) -> None:
    for row, (p, to_right, to_left) in itertools.product(a, rotations):
        x, y = row[p : p + 2]
        row[p + 1], row[p] = dot([to_left], [y], x), dot([to_right], [x], y)


def _checked_size(entries: Iterable[Scalar]) -> Node:
    total: Node = total_size(entries)
    ir.check(is_ordinary(total, 1.25) | total.eq(0))
    return total


def two_sided(x: Block) -> tuple[Block, Block]:
    """Return the eigenvalues, ascending, and the eigenvectors, from the upper triangle of x."""
    n, tolerance, above = len(x), epsilon(x[0, 0].dtype) / 2, np.triu_indices(len(x), 1)
    w = mapped(lambda x: x.real, x.diagonal())
    total = _checked_size([*w, *x[above]])

    def rotate(firsts: range, w: Block, weights: Block, beside: Block) -> list[Rotation]:
        a = identity(n, n, x[0, 0])
        a[above], a.T[above] = beside, conjugated(beside)
        rotations = [_rotation(p, a[p, p + 1], w, weights) for p in firsts]
        _turn(a, rotations)
        _turn(a.T, [(p, y.conjugate(), z.conjugate()) for p, y, z in rotations])
        a[firsts, np.array(firsts, int) + 1] = x[0, 0].like(0)
        beside[:] = a[above]
        return rotations

    def sweep(w: Block, weights: Block, beside: Block, v: Block) -> Node:
        _sweep(rotate, w, weights, beside, v)
        roots = mapped(numbers.sqrt, abs(w) * tolerance / weights)
        return every(size(y) <= roots[p] * roots[q] for y, p, q in zip(beside, *above, strict=True))

    state = [w, np.full(n, total.like(1)), x[above], identity(n, n, x[0, 0])]
    if n > 2:
        state = until_done(sweep, every(y.eq(0) for y in x[above]), *state)
    else:  # one rotation is exact; undo its swap, so that the identity's vectors stay in order
        with ir.graph().under(is_relaxed=False):  # and its zeros positive
            sweep(*state)
        state = [a[..., ::-1] for a in state]
    w, v = state[0], state[3] * mapped(numbers.sqrt, state[1])
    sort_by(w, *v)
    return w, v


def one_sided(x: Block) -> tuple[Block, list[Node], Block]:
    """Return u, s and v, with x v = u diag(s). The columns of u for which s is 0 are missing."""
    (m, n), like, eps = x.shape, x[0, 0], epsilon(x[0, 0].dtype)
    # The matrix is given a size of 1 / eps, so that no square that matters underflows.
    scale, floor = unit_scale(_checked_size(x.flat) * eps), eps**4

    def between(a: Block, p: int, q: int) -> Scalar:
        return dot(conjugated(a[:, p]), a[:, q], like.like(0))

    def rotate(firsts: range, squares: Block, weights: Block, a: Block) -> list[Rotation]:
        rotations = [_rotation(p, between(a, p, p + 1), squares, weights) for p in firsts]
        _turn(a, rotations)
        return rotations

    def sweep(squares: Block, weights: Block, a: Block, v: Block) -> Node:
        _sweep(rotate, squares, weights, a, v)
        stored = np.array(list(map(norm2, a.T)))
        squares[:] = stored * weights  # the rotations' own updates lose the small ones
        # What is left of a dependent column may never be orthogonal. It shrinks instead.
        lengths = mapped(
            lambda y, z: numbers.sqrt(select(y < floor, 1 / floor, z)), squares, stored
        )
        return every(
            size(between(a, p, q)) <= lengths[p] * (2 * math.sqrt(m) * eps) * lengths[q]
            for p, q in itertools.combinations(range(n), 2)
        )

    a = x * scale
    start = np.array(list(map(norm2, a.T))), np.full(n, scale.like(1)), a, identity(n, n, like)
    is_diagonal = every(y.eq(0) for y in x[~np.eye(m, n, dtype=bool)])
    squares, weights, a, v = until_done(sweep, is_diagonal, *start)
    u = a * np.array([1 / numbers.sqrt(norm2(column)) for column in a.T])
    v = v * mapped(numbers.sqrt, weights)
    sort_by(squares[::-1], *u[:, ::-1], *v[:, ::-1])
    is_graded = ~every(entry.eq(0) | (size(entry) > eps) for entry in start[2].flat)
    ir.check(~(is_graded & (squares[-1] < floor)))  # then it may be more than noise
    return u, [select(y < floor, 0, numbers.sqrt(y) * unit_scale(scale)) for y in squares], v
