"""The launch configuration: how one of our kernels is fitted to a call's shapes and dtypes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from phi.backends.common.linalg.conditions import batch_size
from phi.core.meta import Meta

WARP = 32
SHARED_BYTES = 47 * 1024  # of the 48 KiB that a block gets on every GPU, the matrices' share

Shape = tuple[int, int]


class LaunchConfig(NamedTuple):
    """A kernel and its compile-time constants. Its operands are the inputs, then `outputs`."""

    kernel: str  # its folder and name
    constants: dict[str, int]
    outputs: tuple[int | None, ...] = (0,)  # positions among the op's. None is a null pointer.
    transposed: tuple[int, ...] = ()  # the operands of which the kernel sees the transpose
    vectors: tuple[int, ...] = ()  # the inputs that have one core dim, and not two
    reason: Callable[[int], str] | None = None  # describes a failure, if the kernel can fail
    check: Callable[..., None] | None = None  # given ctx and the inputs, raises for a wrong one
    blocks: int = 0  # for each item, unless a TEAM of lanes takes it
    numbers: tuple[int, ...] = ()  # the sizes and flags that it is given at each launch
    result: Shape | None = None  # of each item, for a step whose one output is not the op's
    first: LaunchConfig | None = None  # a kernel that goes before it, with the same arguments


def needs_large_copy(x: Meta, y: Meta, result: Shape) -> bool:
    """An operand that is broadcast over only some batch dims is copied, if no larger than this."""
    count = batch_size(x, y)
    return any(
        batch_size(meta) not in (1, count) and math.prod(meta.shape[-2:]) > 4 * math.prod(result)
        for meta in (x, y)
    )
