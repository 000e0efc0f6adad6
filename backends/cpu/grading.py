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

# `ndarray.max` and `ndarray.min` add Python's time to these, and a few matrices would notice.
_max, _min = np.maximum.reduce, np.minimum.reduce


def extremes(sizes: Any) -> tuple[float, float]:
    """Return the least and the greatest element, or NaNs, sooner than a reduction can start."""
    return sizes.item(sizes.argmin()), sizes.item(sizes.argmax())


def _are_alike(sizes: Any) -> bool:
    """Tell at a glance that no matrix is graded, since not even the whole batch is."""
    least, greatest = extremes(sizes)
    return greatest <= GRADED_RATIO * least


def is_even(a: Any) -> bool:
    """Tell whether all the rows and columns of a batch are of about one size."""
    sizes = abs(a)
    return _are_alike(_max(sizes, -1)) and _are_alike(_max(sizes, -2))


def _order_of(sizes: Any, is_graded: Any) -> Order:
    (items,) = is_graded.nonzero()
    return (items, (-sizes[items]).argsort(kind="stable")) if len(items) else None


def unsort_rows(a: Any, order: Order) -> None:
    """Put the rows of each matrix back where they came from."""
    if order:
        items, rows = order
        a[items[:, None], rows] = a[items]


def sort_general(a: Any) -> tuple[Order, Order]:
    """Sort the rows and the columns in place, by their largest elements."""
    sizes = np.abs(a, order="F")  # with the batch innermost, short rows are quick to reduce
    row_sizes, column_sizes = _max(sizes, 2), _max(sizes, 1)
    if _are_alike(row_sizes) and _are_alike(column_sizes):
        return None, None
    least = np.minimum(_min(row_sizes, 1), _min(column_sizes, 1))
    is_graded = _max(row_sizes, 1) > GRADED_RATIO * least
    if not np.count_nonzero(is_graded):
        return None, None
    if row_sizes.shape == column_sizes.shape and np.count_nonzero(sizes) < a.size:
        # LAPACK loses no digit of a matrix that is lower bidiagonal as it lies here. Reversing
        # makes an upper one so.
        outside = np.count_nonzero(a, axis=(1, 2)) - np.count_nonzero(a.diagonal(0, 1, 2), axis=1)
        for side in (1, -1):
            is_bidiagonal = outside == np.count_nonzero(a.diagonal(side, 1, 2), axis=1)
            row_sizes[is_bidiagonal] = column_sizes[is_bidiagonal] = side * np.arange(a.shape[1])
    rows, columns = _order_of(row_sizes, is_graded), _order_of(column_sizes, is_graded)
    if rows and columns:
        items = rows[0]
        a[items] = a[items[:, None, None], rows[1][:, :, None], columns[1][:, None]]
    return rows, columns


def sort_hermitian(upper: Any) -> Order:
    """Sort rows and columns alike, in place. The matrices are zero below the diagonal."""
    sizes = np.abs(upper, order="F")
    rows = np.maximum(_max(sizes, 1), _max(sizes, 2))
    least, greatest = extremes(rows)
    if greatest <= GRADED_RATIO**0.5 * least:
        return None
    largest = _max(rows, 1, keepdims=True, initial=limits_of(rows.dtype).tiny)
    # This is the diagonal of a definite matrix, and stands in for it where that is small by chance.
    diagonal = np.maximum(sizes.diagonal(0, 1, 2), rows * (rows / largest))
    if order := _order_of(diagonal, _max(diagonal, 1) > GRADED_RATIO * _min(diagonal, 1)):
        items, old_rows = order
        graded = upper[items]
        whole = np.where(graded == 0, graded.mT.conj(), graded)
        each = np.arange(len(items))[:, None, None]
        upper[items] = whole[each, old_rows[:, :, None], old_rows[:, None]]
    return order
