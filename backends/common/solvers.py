"""The few routines from which the dense factorisations are built."""

from __future__ import annotations

import math
from typing import Any, Literal, Protocol

from phi.core.context import Context
from phi.core.meta import Meta

Transpose = Literal["N", "T", "C"]


class Solvers(Protocol):
    """LAPACK's routines for a whole batch. Every array is C-contiguous, with one batch dim.

    An array called `columns` holds each matrix transposed, which is LAPACK's own layout.
    """

    def potrf(self, a: Any, upper: bool) -> Any:
        """Factor one triangle of each matrix, and return LAPACK's `info` for each."""

    def trsm(self, a: Any, items: Any, b: Any, upper: bool, trans: Transpose, unit: bool) -> None:
        """Replace each `b[i]` by the solution for `a[items[i]]`, or `a[i]` if `items` is None."""

    def getrf(self, columns: Any, original: Any) -> Any:
        """Factor a copy of `original` with pivoting, and return the int32 pivots, from 1."""

    def geqrf(self, columns: Any) -> Any:
        """Replace each matrix by R and its Householder vectors, and return their scales."""

    def orgqr(self, columns: Any, tau: Any) -> None:
        """Replace Householder vectors by the columns of Q."""

    def permutation(self, pivots: Any, rows: int, inverse: bool) -> Any:
        """Return the order of the rows after the swaps, or after undoing them."""

    def eigh(self, a: Any, vectors: bool) -> tuple[Any, ...]:
        """Return the eigenvalues of finite Hermitian `a`, which is spoiled, then any vectors."""

    def svd(self, a: Any, vectors: bool, full: bool) -> tuple[Any, ...]:
        """Return the singular values of finite `a`, which is spoiled, then U and V^H if asked."""


class SolverContext(Context):
    """The context of a backend that has a dense solver library."""

    @property
    def solvers(self) -> Solvers:
        """The library's routines."""
        raise NotImplementedError


def as_stack(array: Any, core_ndim: int = 2) -> Any:
    """View a contiguous array with its batch dims as one."""
    split = array.ndim - core_ndim
    return array.reshape(math.prod(array.shape[:split]), *array.shape[split:])


def broadcast_items(ctx: Context, own: tuple[int, ...], batch: tuple[int, ...]) -> Any:
    """Number the matrix that each item of a broadcast batch uses. None means its own."""
    if math.prod(own) == math.prod(batch):
        return None
    return ctx.xp.broadcast_to(ctx.xp.arange(math.prod(own)).reshape(own), batch).ravel()


def identities(ctx: Context, meta: Meta) -> Any:
    """Return a batch of identity matrices, the orthogonal factor of an empty matrix."""
    return ctx.xp.broadcast_to(ctx.xp.eye(*meta.shape[-2:], dtype=meta.dtype), meta.shape).copy()
