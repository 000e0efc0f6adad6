"""What backward ops infer from shapes and dtypes. A gradient has the outputs' batch dims."""

from __future__ import annotations

import math
from typing import Any

from phi.core.dtypes import epsilon
from phi.core.meta import Meta
from phi.infermeta import indexing


def like(x: Any) -> Any:
    """The gradient is like this argument."""
    return x


def from_factors(left: Meta, right: Meta) -> Meta:
    """The matrices have the rows of one factor and the columns of another."""
    return Meta((*left.shape[:-1], right.shape[-1]), left.dtype)


def lstsq(x: Meta, y: Meta, solution: Meta) -> tuple[Meta, Meta]:
    """Both inputs were broadcast."""
    batch = solution.shape[:-2]
    return Meta((*batch, *x.shape[-2:]), x.dtype), Meta((*batch, *y.shape[-2:]), y.dtype)


def setitem(indices: list[Meta], out_grad: Meta, key: indexing.Key) -> tuple[Meta, Meta]:
    """The value was broadcast to the selection."""
    return out_grad, indexing.getitem(out_grad, indices, key)


def tie_precision(values: Any) -> float:
    """Return the fraction of the largest value by which repeated ones may differ."""
    return 8 * math.sqrt(values.shape[-1]) * epsilon(values.dtype)
