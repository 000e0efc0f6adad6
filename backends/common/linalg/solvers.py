"""The few routines from which the dense factorisations are built."""

from __future__ import annotations

import math
from typing import Any, Literal, Protocol

from phi.core.devices.context import Context
from phi.core.meta import Meta

Transpose = Literal["N", "T", "C"]


class Solvers(Protocol):
    """LAPACK's routines for a whole batch. Every array has one batch dim.

    An array called `x` has any strides, and is left as it is. The others are C-contiguous, and one
    called `columns` holds each matrix transposed, which is LAPACK's own layout. A position in a
    status counts from 1, and is 0 if there is none.
    """

    def copy(self, x: Any) -> Any:
        """Return a C-contiguous copy."""

    def first_zero(self, x: Any) -> Any:
        """Return the position of the first zero on each diagonal."""

    def normalised(self, x: Any, is_hermitian: bool) -> tuple[Any, Any]:
        """Return the matrices scaled by powers of two to suit the solver, and their old sizes.

        Those that are not finite become zeros. Of Hermitian ones, the upper triangle is copied.
        """

    def restore(self, values: Any, sizes: Any, info: Any) -> None:
        """Undo that scaling in each row of values, and set `info` to -1 for what was not finite."""

    def potrf(self, x: Any, upper: bool) -> tuple[Any, Any]:
        """Return the factor of one triangle, and the first pivot that is not in (0, inf)."""

    def trsm(self, a: Any, items: Any, b: Any, upper: bool, trans: Transpose, unit: bool) -> None:
        """Replace each `b[i]` by the solution for `a[items[i]]`, or `a[i]` if `items` is None."""

    def getrf(self, x: Any) -> tuple[Any, Any]:
        """Return the pivoted LU factors, and the int32 pivots, from 1."""

    def geqrf(self, columns: Any) -> Any:
        """Replace each matrix by R and its Householder vectors, and return their scales."""

    def orgqr(self, columns: Any, tau: Any) -> None:
        """Replace Householder vectors by the columns of Q."""

    def permutation(self, pivots: Any, rows: int, inverse: bool) -> Any:
        """Return the order of the rows after the swaps, or after undoing them."""

    def eigh(self, columns: Any, vectors: bool) -> tuple[Any, ...]:
        """Overwrite a finite lower triangle. Return `info`, the eigenvalues, and any vectors."""

    def svd(self, a: Any, vectors: bool, full: bool) -> tuple[Any, ...]:
        """Overwrite finite `a`. Return `info`, the singular values, and U and V^H if asked."""

    def geev(self, x: Any, vectors: bool) -> tuple[Any, ...]:
        """Return `info`, the complex eigenvalues of finite matrices, and any vectors."""


class SolverContext(Context):
    """The context of a backend that has a dense solver library."""

    @property
    def solvers(self) -> Solvers:
        """The library's routines."""
        raise NotImplementedError

    def check_workspace(
        self, x: Any, is_hermitian: bool, vectors: bool, full: bool = False
    ) -> None:
        """Refuse, before anything is copied, a matrix too large for `eigh` or `svd`."""


def as_stack(array: Any, core_ndim: int = 2) -> Any:
    """View an array with its batch dims as one, or copy it if its strides allow no view."""
    split = array.ndim - core_ndim
    if split == 1:
        return array
    return array.reshape(math.prod(array.shape[:split]), *array.shape[split:])


def broadcast(ctx: Context, array: Any, shape: tuple[int, ...]) -> Any:
    """Spare the microseconds that `broadcast_to` takes even when there is nothing to do."""
    return array if array.shape == shape else ctx.xp.broadcast_to(array, shape)


def broadcast_items(ctx: Context, own: tuple[int, ...], batch: tuple[int, ...]) -> Any:
    """Number the matrix that each item of a broadcast batch uses. None means its own."""
    if math.prod(own) == math.prod(batch):
        return None
    return ctx.xp.broadcast_to(ctx.xp.arange(math.prod(own)).reshape(own), batch).ravel()


def identities(ctx: Context, meta: Meta) -> Any:
    """Return a batch of identity matrices, the orthogonal factor of an empty matrix."""
    return ctx.xp.broadcast_to(ctx.xp.eye(*meta.shape[-2:], dtype=meta.dtype), meta.shape).copy()
