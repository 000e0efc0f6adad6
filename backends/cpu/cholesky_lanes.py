"""Cholesky factorisation and substitution on tiles of interleaved real matrices.

Both are written for the lower factor L, with L[i, j] at `i * down + j * across`. Swapping the two
strides gives the upper one. Both return whether some matrix may have failed.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import from_dtype, types

from phi.backends.cpu.jit import compiled
from phi.backends.cpu.lanes import filled, gather, has_nan, load, scatter, sqrt, store, width_of
from phi.core.dtypes import DType


def _factor(
    source: Any, target: Any, start: int, stop: int, n: int, upper: bool, blocks: Any, tile: Any
) -> Any:
    width, size = width_of(tile), n * n
    down, across = (1, n) if upper else (n, 1)
    zero, one = filled(tile, 0), filled(tile, 1)
    alarm = zero
    for group in range(start, stop, width):
        first = min(group, stop - width)  # the last group overlaps the one before it
        gather(source, first, size, size, blocks, tile)
        for j in range(n):
            pivot = load(tile, j * down + j * across)
            for k in range(j):
                entry = load(tile, j * down + k * across)
                pivot -= entry * entry
            root = sqrt(pivot)
            scale = one / root
            alarm += root * scale  # NaN unless the pivot is positive and finite
            store(tile, j * down + j * across, root)
            for i in range(j + 1, n):
                entry = load(tile, i * down + j * across)
                for k in range(j):
                    entry -= load(tile, i * down + k * across) * load(tile, j * down + k * across)
                store(tile, i * down + j * across, entry * scale)
                store(tile, j * down + i * across, zero)
        scatter(tile, target, first, size)
    return has_nan(alarm)


def _solve(
    factors: Any,
    right: Any,
    target: Any,
    start: int,
    stop: int,
    n: int,
    columns: int,
    upper: bool,
    factor_blocks: Any,
    right_blocks: Any,
    tile: Any,
    x: Any,
) -> Any:
    width, size = width_of(tile), n * columns
    down, across = (1, n) if upper else (n, 1)
    step = 0 if len(factors) == n * n else n * n  # one factor may serve the whole batch
    alarm = filled(tile, 0)
    for group in range(start, stop, width):
        first = min(group, stop - width)
        gather(factors, first, step, n * n, factor_blocks, tile)
        gather(right, first, size, size, right_blocks, x)
        for column in range(columns):
            for i in range(n):  # L z = b
                value = load(x, i * columns + column)
                for k in range(i):
                    value -= load(tile, i * down + k * across) * load(x, k * columns + column)
                store(x, i * columns + column, value / load(tile, i * down + i * across))
            for i in range(n - 1, -1, -1):  # L^T x = z
                value = load(x, i * columns + column)
                for k in range(n - 1, i, -1):
                    value -= load(tile, k * down + i * across) * load(x, k * columns + column)
                value /= load(tile, i * down + i * across)
                alarm += value - value  # NaN after a division by zero
                store(x, i * columns + column, value)
        scatter(x, target, first, size)
    return has_nan(alarm)


def _array_types(dtype: DType) -> tuple[Any, Any]:
    element = from_dtype(dtype)
    return types.Array(element, 1, "C", readonly=True), types.Array(element, 1, "C")


@cache
def factor_kernel(dtype: DType) -> Callable[..., Any]:
    """Return `_factor`, compiled. One compilation serves every n."""
    read, write = _array_types(dtype)
    sizes = [types.intp] * 3
    return compiled(_factor, (read, write, *sizes, types.boolean, types.intp[::1], write))


@cache
def solve_kernel(dtype: DType) -> Callable[..., Any]:
    """Return `_solve`, compiled."""
    read, write = _array_types(dtype)
    sizes, blocks = [types.intp] * 4, [types.intp[::1]] * 2
    return compiled(_solve, (read, read, write, *sizes, types.boolean, *blocks, write, write))
