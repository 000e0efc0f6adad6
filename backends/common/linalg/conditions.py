"""What the `when`s of several backends share."""

from __future__ import annotations

import math

import numpy as np

from phi.core.meta import Meta
from phi.infermeta.thresholds import LARGEST_COMPILED


def batch_size(*metas: Meta) -> int:
    """Count the matrices of a batch, after broadcasting."""
    return math.prod(np.broadcast_shapes(*(meta.shape[:-2] for meta in metas)))


def are_small(*metas: Meta) -> bool:
    """Matrices of at most 8 rows."""
    return all(n <= LARGEST_COMPILED for meta in metas for n in meta.shape[-2:])
