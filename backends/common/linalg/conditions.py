"""What the `when`s of several backends share."""

from __future__ import annotations

import math

import numpy as np

from phi.core.meta import Meta


def batch_size(*metas: Meta) -> int:
    """Count the matrices of a batch, after broadcasting."""
    return math.prod(np.broadcast_shapes(*(meta.shape[:-2] for meta in metas)))
