"""Shape functions for ops whose sizes depend on the values."""

from __future__ import annotations

import numpy as np

from phi.core.errors import InvalidArgument
from phi.core.meta import Meta


def nonzero(x: Meta) -> list[Meta]:
    """Some positions for each axis."""
    if x.ndim == 0:
        raise InvalidArgument("x must have at least one dim")
    return [Meta([None], np.int64)] * x.ndim


def unique_all(x: Meta) -> tuple[Meta, Meta, Meta, Meta]:
    """Some values, a position and a count for each, and a position for each element."""
    each = Meta([None], np.int64)
    return Meta([None], x.dtype), each, Meta(x.shape, np.int64), each
