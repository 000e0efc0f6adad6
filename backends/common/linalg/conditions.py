"""What the `when`s of several backends share."""

from __future__ import annotations

import math

import numpy as np

from phi.core.dtypes import is_complex
from phi.core.meta import Meta
from phi.infermeta.thresholds import LARGEST_COMPILED, fits_compiled_exponential


def batch_size(*metas: Meta) -> int:
    """Count the matrices of a batch, after broadcasting."""
    return math.prod(np.broadcast_shapes(*(meta.shape[:-2] for meta in metas)))


def are_small(*metas: Meta) -> bool:
    """Matrices of at most 8 rows."""
    has_sides = all(0 < n <= LARGEST_COMPILED for meta in metas for n in meta.shape[-2:])
    return has_sides and batch_size(*metas) > 0


def are_small_for_exp(*metas: Meta) -> bool:
    """Matrices of at most 8 rows, or 5 if they are complex."""
    return are_small(*metas) and fits_compiled_exponential(*metas)


def is_complex_or_empty(x: Meta) -> bool:
    """Complex matrices, or none."""
    return is_complex(x.dtype) or not x.size
