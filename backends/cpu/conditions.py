"""The `when` conditions of the CPU's tuned kernels. They see only Metas, and import no compiler."""

from __future__ import annotations

import math
import os

import numpy as np

from phi.backends.common.linalg.conditions import batch_size
from phi.core.meta import Meta

# Read once, since a plan's kernel must not change with time.
IS_TURNED_OFF = os.environ.get("PHI_JIT", "1").strip().lower() in ("0", "false", "no", "off")
MAY_COMPILE = not IS_TURNED_OFF and os.environ.get("NUMBA_DISABLE_JIT", "0").strip() in ("0", "")
# Below this many matrices, loading Numba would cost a call more than it saves.
MIN_COMPILED_BATCH = 256
_MAX_SIDE = 64
_MIN_LONG_BATCH, _MAX_TINY_NUMBERS = 4096, 24


def repays_compiling(count: int) -> bool:
    """Tell whether a batch of this many items may use compiled code."""
    return MAY_COMPILE and count >= MIN_COMPILED_BATCH


def is_many_small(*metas: Meta) -> bool:
    """At least 256 matrices, of at most 64 rows and columns."""
    sides = [size for meta in metas for size in meta.shape[-2:]]
    return 0 < min(sides) and max(sides) <= _MAX_SIDE and repays_compiling(batch_size(*metas))


def is_one_matrix(*metas: Meta) -> bool:
    """One matrix for each input, with no batch dims."""
    return all(meta.ndim == 2 and meta.size for meta in metas)


def is_many_tiny(*metas: Meta) -> bool:
    """At least 4,096 matrices, of at most 24 elements, after broadcasting."""
    shape = np.broadcast_shapes(*(meta.shape for meta in metas))
    is_tiny = 1 < math.prod(shape[-2:]) <= _MAX_TINY_NUMBERS
    return MAY_COMPILE and is_tiny and math.prod(shape[:-2]) >= _MIN_LONG_BATCH


def joins_many_tiny(x: list[Meta], axis: int | None) -> bool:
    """Such matrices, side by side or one above the other."""
    return axis is not None and axis % x[0].ndim >= x[0].ndim - 2 and all(map(is_many_tiny, x))
