"""An array's strides, in the form that kernels and libraries take."""

from __future__ import annotations

from itertools import pairwise
from typing import Any


def strides_of(x: Any) -> list[int]:
    """Return the strides in elements."""
    size = x.itemsize
    return [stride // size for stride in x.strides]


def stack_strides(x: Any, core: int, if_single: int) -> tuple[int, int, int] | None:
    """Return the strides between items, rows and columns, if one stride leads through the batch.

    An item with one `core` dim is a row.
    """
    strides = strides_of(x)
    dims = [dim for dim in zip(x.shape[:-core], strides, strict=False) if dim[0] > 1]
    if any(outer != size * inner for (_, outer), (size, inner) in pairwise(dims)):
        return None
    return dims[-1][1] if dims else if_single, strides[-2] if core == 2 else 0, strides[-1]
