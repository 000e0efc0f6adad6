"""The `when` conditions of the CPU's tuned kernels. They see only Metas, and import no compiler."""

from __future__ import annotations

import os

from phi.backends.common.conditions import batch_size
from phi.core.meta import Meta

# Read once, since a plan's kernel must not change with time.
MAY_COMPILE = os.environ.get("PHI_JIT", "1").strip().lower() not in (
    "0",
    "false",
    "no",
    "off",
) and os.environ.get("NUMBA_DISABLE_JIT", "0").strip() in ("0", "")
# Below this many matrices, loading Numba would cost a call more than it saves.
MIN_COMPILED_BATCH = 256
_MAX_SIDE = 64


def repays_compiling(count: int) -> bool:
    """Tell whether a batch of this many items may use compiled code."""
    return MAY_COMPILE and count >= MIN_COMPILED_BATCH


def _fits(side: int, *metas: Meta) -> bool:
    sides = [size for meta in metas for size in meta.shape[-2:]]
    return 0 < min(sides) and max(sides) <= side and repays_compiling(batch_size(*metas))


def is_many_small(x: Meta) -> bool:
    """At least 256 matrices, of at most 64 rows and columns."""
    return _fits(_MAX_SIDE, x)


def is_many_small_pairs(x: Meta, y: Meta) -> bool:
    """At least 256 pairs of matrices, of at most 64 rows and columns."""
    return _fits(_MAX_SIDE, x, y)


def is_one_matrix(x: Meta) -> bool:
    """One matrix, with no batch dims."""
    return x.ndim == 2 and bool(x.size)


def is_one_pair(x: Meta, y: Meta) -> bool:
    """Two matrices, with no batch dims."""
    return is_one_matrix(x) and is_one_matrix(y)
