"""Putting the large rows and columns of a graded matrix first, before LAPACK reduces it.

Householder reflections keep small eigenvalues and singular values only in that order.
`lanes/spectral.py` sorts by the same rule, so the size of a batch does not decide accuracy.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.cpu.lanes import GRADED_RATIO
from phi.core.dtypes import limits_of

Order = tuple[Any, Any] | None  # the graded items, and for each its old row numbers, largest first


def _is_graded(sizes: Any) -> Any:
    return sizes.max(axis=1) > GRADED_RATIO * sizes.min(axis=1)


def _order_of(sizes: Any, is_graded: Any) -> Order:
    (items,) = np.nonzero(is_graded)
    return (items, np.argsort(-sizes[items], axis=1, kind="stable")) if len(items) else None


def _permute_rows(a: Any, order: Order) -> None:
    if order:
        items, rows = order
        a[items] = a[items[:, None], rows]


def unsort_rows(a: Any, order: Order) -> None:
    """Put the rows of each matrix back where they came from."""
    if order:
        items, rows = order
        a[items[:, None], rows] = a[items]


def sort_general(a: Any) -> tuple[Order, Order]:
    """Sort the rows and the columns in place, by their largest elements."""
    sizes = np.abs(a, order="F")  # with the batch innermost, short rows are quick to reduce
    row_sizes, column_sizes = sizes.max(axis=2), sizes.max(axis=1)
    is_graded = _is_graded(row_sizes) | _is_graded(column_sizes)
    if not is_graded.any():
        return None, None
    if row_sizes.shape == column_sizes.shape:
        # LAPACK loses no digit of a matrix that is lower bidiagonal as it lies here. Reversing
        # makes an upper one so.
        outside = np.count_nonzero(a, axis=(1, 2)) - np.count_nonzero(a.diagonal(0, 1, 2), axis=1)
        for side in (1, -1):
            is_bidiagonal = outside == np.count_nonzero(a.diagonal(side, 1, 2), axis=1)
            row_sizes[is_bidiagonal] = column_sizes[is_bidiagonal] = side * np.arange(a.shape[1])
    rows, columns = _order_of(row_sizes, is_graded), _order_of(column_sizes, is_graded)
    _permute_rows(a, rows)
    _permute_rows(a.mT, columns)
    return rows, columns


def sort_hermitian(upper: Any) -> Order:
    """Sort rows and columns alike, in place. The matrices are zero below the diagonal."""
    sizes = np.abs(upper, order="F")
    rows = np.maximum(sizes.max(axis=1), sizes.max(axis=2))
    largest = rows.max(axis=1, keepdims=True, initial=limits_of(rows.dtype).tiny)
    # This is the diagonal of a definite matrix, and stands in for it where that is small by chance.
    diagonal = np.maximum(sizes.diagonal(0, 1, 2), rows * (rows / largest))
    if order := _order_of(diagonal, _is_graded(diagonal)):
        upper[order[0]] += np.triu(upper[order[0]], 1).conj().mT
    _permute_rows(upper, order)
    _permute_rows(upper.mT, order)
    return order
