"""An array's strides, in the form that kernels and libraries take."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any


def strides_of(x: Any) -> list[int]:
    """Return the strides in elements."""
    size = x.itemsize
    return [stride // size for stride in x.strides]


def batch_step(batch: Sequence[int], strides: Sequence[int], if_single: int) -> int | None:
    """Return the one stride that leads through all the batch dims, or None if there is none."""
    dims = [(size, stride) for size, stride in zip(batch, strides, strict=True) if size > 1]
    if any(outer != size * inner for (_, outer), (size, inner) in pairwise(dims)):
        return None
    return dims[-1][1] if dims else if_single
