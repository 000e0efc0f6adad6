"""From a spec's `grid`, `block` and `shared` to launches that CUDA accepts."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from phi.core.errors import InvalidArgument

MAX_GRID = (2**31 - 1, 65535, 65535)
MAX_BLOCK = (1024, 1024, 64)
MAX_THREADS = 1024
MAX_INDEX = 2**31 - 1

Sizes = Mapping[str, Callable[[Mapping[str, Any]], Any]]


class Shape(NamedTuple):
    """One launch: its blocks, the threads of each, and each one's bytes of shared memory."""

    grid: tuple[int, ...]
    block: tuple[int, ...]
    shared: int

    @property
    def threads(self) -> int:
        """How many threads run in all."""
        return math.prod(self.grid) * math.prod(self.block)

    @property
    def objection(self) -> str | None:
        """Why CUDA would refuse it."""
        if _exceeds(self.grid, MAX_GRID):
            return f"grid comes to {self.grid}, over CUDA's limit of {MAX_GRID}"
        if _exceeds(self.block, MAX_BLOCK) or math.prod(self.block) > MAX_THREADS:
            limit = f"{MAX_THREADS} threads within {MAX_BLOCK}"
            return f"block comes to {self.block}, over CUDA's limit of {limit}"
        return None


def split(
    sizes: Sizes, values: Mapping[str, Any], count: int, item_size: int, can_split: bool
) -> list[tuple[slice, Shape]]:
    """Cover a batch of `count` items with launches. One with no threads is left out.

    Parts also stay small enough, where one item allows it, for an `int` to index any thread or
    element of them.
    """

    def shape_for(batch: int) -> Shape:
        named = {**values, "batch": batch}
        shared = _evaluate(sizes, "shared", named)[0] if "shared" in sizes else 0
        return Shape(_evaluate(sizes, "grid", named), _evaluate(sizes, "block", named), shared)

    if count == 0:
        return []
    step, shape = count, shape_for(count)
    while can_split and step > 1:
        if not shape.objection and max(shape.threads, step * max(item_size, 1)) <= MAX_INDEX:
            break
        step = -(-step // 2)
        shape = shape_for(step)
    launches = []
    for start in range(0, count, step):
        length = min(step, count - start)
        own = shape if length == step else shape_for(length)
        if own.threads:
            if own.objection:
                raise InvalidArgument(own.objection)
            launches.append((slice(start, start + length), own))
    return launches


def _exceeds(sizes: tuple[int, ...], limits: tuple[int, ...]) -> bool:
    return any(size > limit for size, limit in zip(sizes, limits, strict=False))


def _evaluate(sizes: Sizes, key: str, values: Mapping[str, Any]) -> tuple[int, ...]:
    try:
        result = sizes[key](values)
    except (ArithmeticError, LookupError, TypeError) as error:
        raise InvalidArgument(f"cannot compute {key}: {error}") from None
    axes = result if isinstance(result, tuple) else (result,)
    if not all(isinstance(size, int) and size >= 0 for size in axes):
        raise InvalidArgument(f"{key} must be made of sizes, but comes to {result!r}")
    return tuple(map(int, axes))
