"""Matrix equations, generalised eigenproblems and structured systems."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi import ops
from phi.composites.compiling import compiled, compiled_if_long
from phi.composites.matrix_functions import hermitian_part
from phi.composites.triangular_forms import Similar, balanced_schur, from_basis, largest, refused
from phi.core.dtypes import epsilon
from phi.core.tensor import Tensor
from phi.infermeta.thresholds import LARGEST_COMPILED, LONG_BATCH
from phi.transforms.scanning import scan, unrolled_scan

_FEW_ROWS = 32  # of a tridiagonal system, whose loop Python can drive
_ROUNDINGS = 8  # by which a sum or a product of eigenvalues may have moved


@np.errstate(all="ignore")
def _sylvester(first: Similar, second: Similar, c: Tensor, discrete: bool = False) -> Tensor:
    """Solve a x + x b = c, or x - a x b = c, given the Schur forms of a and b."""
    a, b, eps = first.triangle, second.triangle, epsilon(c.dtype)
    inner = first.right.mH @ c @ second.left
    if not inner.size:
        return from_basis(first.left, inner, second.right, c)
    values = ops.diagonal(a, 0, -2, -1)[..., None], ops.diagonal(b, 0, -2, -1)[..., None, :]

    def scale(x: Tensor, y: Tensor) -> Tensor:
        return 1 + largest(x) * largest(y) if discrete else largest(x) + largest(y)

    size, radius = scale(a, b), scale(*values)
    gaps = abs(1 - values[0] * values[1] if discrete else values[0] + values[1])
    reason = "has no unique solution, since two eigenvalues " + (
        "have a product of 1" if discrete else "cancel"
    )
    inner = refused(inner, gaps <= radius * (_ROUNDINGS * eps), reason)
    x = ops.triangular_sylvester(a, b, inner, discrete)
    # Rounding moves a sensitive eigenvalue much further. Then the solution is all noise.
    is_noise = largest(x) * size * (_ROUNDINGS * eps) > largest(inner)
    is_noise = is_noise & (first.is_rounded() | second.is_rounded())
    x = refused(x, is_noise, "is within rounding of one for which there is no unique solution")
    return from_basis(first.left, x, second.right, c)


def _lyapunov(a: Tensor, q: Tensor, discrete: bool) -> Tensor:
    form = balanced_schur(a)
    return _sylvester(form, form.adjoint(), q, discrete)


def _bartels_stewart(a: Tensor, b: Tensor, q: Tensor) -> Tensor:
    return _sylvester(balanced_schur(a), balanced_schur(b), q)


def solve_sylvester(a: Tensor, b: Tensor, q: Tensor) -> Tensor:
    """By Bartels and Stewart's method."""
    return compiled_if_long(_bartels_stewart, a, b, q)


def solve_continuous_lyapunov(a: Tensor, q: Tensor) -> Tensor:
    """One Schur form serves both sides."""
    return compiled_if_long(_lyapunov, a, q, discrete=False)


def solve_discrete_lyapunov(a: Tensor, q: Tensor, method: str | None) -> Tensor:
    """One Schur form serves both sides."""
    return compiled_if_long(_lyapunov, a, q, discrete=True)


def _riccati(
    discrete: bool, a: Tensor, b: Tensor, q: Tensor, r: Tensor, e: Tensor | None, s: Tensor | None
) -> Tensor:
    """e^H x e solves the equation of the system that has been divided by e."""
    costs = hermitian_part(q), hermitian_part(r), ops.zeros_like(b) if s is None else s
    if e is not None:
        a, b = ops.solve(e, a), ops.solve(e, b)
    x: Tensor = ops.riccati(a, b, *costs, discrete)
    return x if e is None else hermitian_part(ops.solve(e.mH, ops.solve(e.mH, x).mH))


def solve_continuous_are(*matrices: Any, balanced: bool) -> Tensor:
    """See `phi.backends.common.linalg.riccati`."""
    return _riccati(False, *matrices)


def solve_discrete_are(*matrices: Any, balanced: bool) -> Tensor:
    """See `phi.backends.common.linalg.riccati`."""
    return _riccati(True, *matrices)


def eigh_generalized(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """With b = L L^H, the eigenvalues are those of L^-1 a L^-H."""
    lower = ops.cholesky(b)
    half = ops.triangular_solve(lower, ops.mirror_lower(a), upper=False)
    w, v = ops.eigh(ops.triangular_solve(lower, half.mH, upper=False))
    return w, ops.triangular_solve(lower.mH, v)


def _eliminate(dl: Tensor, d: Tensor, du: Tensor, b: Tensor) -> Tensor:
    """The row being eliminated is three entries and a right side."""
    n = d.shape[-1]

    def down(carry: Any, given: Any) -> Any:
        (*kept, is_singular), (i, below, diagonal, above, right) = carry, given
        old = kept[0], kept[1], 0, kept[2]
        new = ops.where(i > 0, below, 0), diagonal, ops.where(i < n - 1, above, 0), right
        swaps = abs(new[0]) > abs(old[0])
        pivot = [ops.where(swaps, y, x) for x, y in zip(old, new, strict=True)]
        other = [ops.where(swaps, x, y) for x, y in zip(old, new, strict=True)]
        row = [x / pivot[0] for x in pivot[1:]]
        rest = [x - other[0] * y for x, y in zip(other[1:], row, strict=True)]
        return (*rest, is_singular | (pivot[0] == 0)), row

    def up(known: Any, row: Any) -> Any:
        return (row[2] - row[0] * known[0] - row[1] * known[1], known[0]), known[0]

    shape = np.broadcast_shapes(dl.shape, d.shape, du.shape)
    diagonals = [ops.moveaxis(x.expand(shape), -1, 0)[..., None] for x in (dl, d, du)]
    rows = ops.arange(n, dtype="int64", like=d), *diagonals, ops.moveaxis(b, -2, 0)
    # The first step eliminates a row that is not there, so that no axis has to be cut or joined.
    loop = unrolled_scan if n <= LARGEST_COMPILED else scan  # short rows then stay in registers
    (last, _, right, is_singular), rows = loop(down, (1.0, 0.0, 0.0, False), rows)
    x = loop(up, (right / last, ops.zeros_like(right)), rows, reverse=True)[1]
    return refused(ops.moveaxis(x, 0, -2), (is_singular | (last == 0))[..., None], "is singular")


@np.errstate(all="ignore")
def tridiagonal_solve(dl: Tensor, d: Tensor, du: Tensor, b: Tensor) -> Tensor:
    """Gaussian elimination with partial pivoting, as a compiled loop over the rows."""
    if not (dl.size and d.size and du.size and b.size):
        return (dl + d + du)[..., None] + b
    if d.shape[-1] <= _FEW_ROWS and max(d.size, b.size) < LONG_BATCH:
        return _eliminate(dl, d, du, b)
    return compiled(_eliminate, dl, d, du, b)


def cholesky_update(factor: Tensor, v: Tensor, sign: int) -> Tensor:
    """Update a factor, or downdate it."""
    return compiled_if_long(_rotated, factor, v, sign=sign)


@np.errstate(all="ignore")
def _rotated(factor: Tensor, v: Tensor, sign: int) -> Tensor:
    """All the rotations at once: they follow from p = L^-1 v and its running sums of squares.

    See Gill, Golub, Murray and Saunders, "Methods for modifying matrix factorizations", 1974.
    """
    lower, column = ops.tril(factor), v[..., None]
    p = ops.triangular_solve(lower, column, upper=False).mT
    if not p.size:
        return lower + p
    squares = sign * (p * p.conj()).real
    totals = ops.cumsum(ops.concat([ops.ones_like(squares[..., :1]), squares], -1), -1)
    is_sound = (totals > 0) & (totals < np.inf)
    roots = ops.sqrt(refused(totals, ~is_sound, "would not be positive definite, or not finite"))
    before, after = roots[..., :-1], roots[..., 1:]
    # What is left of v before each rotation, and after it. Each sign has its own stable form.
    left = ops.cumsum(ops.concat([column + ops.zeros_like(p.mT), lower * -p], -1), -1)
    grown, weights = lower * (after / before), p.conj() / before / after
    if sign < 0:
        return ops.tril(grown - ops.tril(left[..., 1:] * weights, -1))
    rotated = ops.tril(lower * (before / after) + left[..., :-1] * weights)
    return ops.where(ops.eye(p.shape[-1], dtype="bool", like=p), grown, rotated)
