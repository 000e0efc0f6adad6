"""The `when` conditions of the GPU's tuned kernels. They see only Metas, and import no compiler."""

from __future__ import annotations

import math

import numpy as np

from phi.core.meta import Meta

MAX_SMALL = 32


def is_small(x: Meta) -> bool:
    """The matrices have at most 32 rows."""
    return bool(x.shape[-1] <= MAX_SMALL)


def is_small_system(x: Meta, y: Meta) -> bool:
    """A small factor for each item or one for all, and at most 32 right-hand sides."""
    return max(x.shape[-2:]) <= MAX_SMALL and batch_size(y) in (1, batch_size(x, y))


def batch_size(*metas: Meta) -> int:
    """Count the matrices of a batch, after broadcasting."""
    return math.prod(np.broadcast_shapes(*(meta.shape[:-2] for meta in metas)))
