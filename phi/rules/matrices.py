"""Steps that several rules share."""

from __future__ import annotations

from phi import ops
from phi.core.tensor import Tensor


def solve_adjoint_on_right(b: Tensor, triangle: Tensor, upper: bool) -> Tensor:
    """Return `b @ inverse(triangle).mH`."""
    return ops.triangular_solve(triangle, b.mH, upper).mH


def padded(x: Tensor, rows: int, columns: int) -> Tensor:
    """Extend each matrix with zeros, below and to the right."""
    if x.shape[-2:] == (rows, columns):
        return x
    key = (..., slice(x.shape[-2]), slice(x.shape[-1]))
    result: Tensor = ops.add_items(x, [], key, (*x.shape[:-2], rows, columns))
    return result
