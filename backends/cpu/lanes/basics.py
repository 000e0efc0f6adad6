"""The steps that the algorithms share."""

from __future__ import annotations

from typing import Any

from phi.backends.cpu.jit import helper
from phi.backends.cpu.lanes.vectors import conj, lanes_of, size, where


@helper
def subtract_product(y: Any, a: Any, x: Any) -> None:
    """y -= a @ x. Four rows share each load of x, and hide one another's latency."""
    blocked = len(y) & ~3
    for i in range(0, blocked, 4):
        y0, y1, y2, y3 = y[i], y[i + 1], y[i + 2], y[i + 3]
        for k in range(len(x)):
            factor = x[k]
            y0 -= a[i, k] * factor
            y1 -= a[i + 1, k] * factor
            y2 -= a[i + 2, k] * factor
            y3 -= a[i + 3, k] * factor
        y[i], y[i + 1], y[i + 2], y[i + 3] = y0, y1, y2, y3
    for i in range(blocked, len(y)):
        y0 = y[i]
        for k in range(len(x)):
            y0 -= a[i, k] * x[k]
        y[i] = y0


@helper
def conjugate(x: Any) -> None:
    """Conjugate a row or a column in place."""
    for i in range(len(x)):
        if x[i].is_complex:
            x[i] = conj(x[i])


@helper
def set_identity(a: Any) -> None:
    for i in range(len(a)):
        for j in range(len(a.T)):
            a[i, j] = 1.0 if i == j else 0.0


@helper
def total_size(a: Any) -> Any:
    """Sum the sizes of the elements. Unlike their maximum, the sum cannot lose a NaN."""
    total = 0
    for i in range(len(a)):
        for j in range(len(a.T)):
            total += size(a[i, j])
    return total


@helper
def swap_rows(a: Any, j: int, other: Any) -> None:
    """Swap row j with a later row, which each lane names for itself."""
    for i in range(j + 1, len(a)):
        chosen = other == i
        if lanes_of(chosen):
            for k in range(len(a.T)):
                upper, lower = a[j, k], a[i, k]
                a[j, k], a[i, k] = where(chosen, lower, upper), where(chosen, upper, lower)


@helper
def permute_rows(a: Any, swaps: Any) -> None:
    """Swap each row j in turn with row `swaps[j]`."""
    for j in range(len(swaps) - 1):
        swap_rows(a, j, swaps[j])


@helper
def is_ordinary(magnitude: Any) -> Any:
    """Tell where a size is so far from underflow and overflow that no digit is at risk."""
    low = magnitude.tiny / magnitude.eps
    return (magnitude > low) & (magnitude < 1 / low)
