"""The `when` conditions of the tuned kernels. They see only Metas, and import no compiler."""

from __future__ import annotations

import math

import numpy as np

from phi.core.meta import Meta

MAX_SMALL = 32
# Below this many matrices, loading Numba would cost a CPU call more than it saves.
MIN_COMPILED_BATCH = 256


def is_small(x: Meta) -> bool:
    """The matrices have at most 32 rows."""
    return bool(x.shape[-1] <= MAX_SMALL)


def is_small_system(x: Meta, y: Meta) -> bool:
    """A small factor for each item or one for all, and at most 32 right-hand sides."""
    return max(x.shape[-2:]) <= MAX_SMALL and _count(y) in (1, _count(x, y))


def is_many_small(x: Meta) -> bool:
    """At least 256 small matrices."""
    return is_small(x) and _count(x) >= MIN_COMPILED_BATCH


def is_many_small_systems(x: Meta, y: Meta) -> bool:
    """At least 256 small systems."""
    return is_small_system(x, y) and _count(x, y) >= MIN_COMPILED_BATCH


def _count(*metas: Meta) -> int:
    return math.prod(np.broadcast_shapes(*(meta.shape[:-2] for meta in metas)))
