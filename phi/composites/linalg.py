"""Linear algebra that is built on the factorisations."""

from __future__ import annotations

from phi import ops
from phi.core.dtypes import epsilon
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor


def lu_solve(b: Tensor, lu: Tensor, pivots: Tensor, trans: str) -> Tensor:
    """A = P L U, so A^-1 = U^-1 L^-1 P^T and A^-T = P L^-T U^-T."""
    if trans == "N":
        swapped: Tensor = ops.swap_rows(b, pivots, check=True)
        half = ops.triangular_solve(lu, swapped, upper=False, unitriangular=True)
        return ops.triangular_solve(lu, half)
    factors = lu.mT if trans == "T" else lu.mH
    half = ops.triangular_solve(factors, b, upper=False)
    unswapped = ops.triangular_solve(factors, half, unitriangular=True)
    result: Tensor = ops.swap_rows(unswapped, pivots, inverse=True, check=True)
    return result


def matrix_rank(x: Tensor, tol: float | None, hermitian: bool, rtol: float | None) -> Tensor:
    """Count the singular values above a threshold."""
    if tol is not None and rtol is not None:
        raise InvalidArgument("give tol or rtol, not both")
    s = ops.svdvals(x.detach())
    if rtol is None:
        rtol = max(x.shape[-2:]) * epsilon(s.dtype)
    return ops.sum(s > (s[..., :1] * rtol if tol is None else tol), -1)


def matrix_power(x: Tensor, n: int) -> Tensor:
    """Square and multiply."""
    if n == 0:
        return ops.zeros_like(x) + ops.eye(x.shape[-1], like=x)
    base = result = ops.inverse(x) if n < 0 else +x
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result
        if bit == "1":
            result = result @ base
    return result
