"""The `when` conditions of the CPU's tuned kernels. They see only Metas, and import no compiler."""

from __future__ import annotations

import math
import os

import numpy as np

from phi.backends.common.linalg.conditions import are_small, batch_size
from phi.core.dtypes import limits_of
from phi.core.meta import Meta
from phi.infermeta.thresholds import LONG_BATCH, SYLVESTER_LEAF

# Read once, since a plan's kernel must not change with time.
IS_TURNED_OFF = os.environ.get("PHI_JIT", "1").strip().lower() in ("0", "false", "no", "off")
MAY_COMPILE = not IS_TURNED_OFF and os.environ.get("NUMBA_DISABLE_JIT", "0").strip() in ("0", "")
# Below this many matrices, loading Numba would cost a call more than it saves.
MIN_COMPILED_BATCH = 256
_MAX_SIDE = 64
_MIN_LONG_BATCH, _MAX_TINY_NUMBERS = 4096, 24
_MAX_FEW_SIDE = 256
_MAX_FEW_NUMBERS = 1 << 28  # so that no workspace overflows LAPACK's integers
_MAX_SINGLE_NUMBERS = 1 << 20  # or the size of a workspace may be rounded down, as a float32
_MAX_COPIED_NUMBERS, _MAX_COPIED_SIDE = 1 << 14, 2048
_MAX_REPEATED_COST = 1 << 17
_MIN_LANES = 8  # matrices, without which a compiled kernel mostly works on padding
# LAPACK's calls are shared between threads if there are this many, each of this many products.
# Cheaper calls would queue for OpenBLAS's lock on its buffers.
MIN_SHARED, MIN_SHARED_COST = 8, 20**3
SHARE_COST = 1 << 21  # is taken by a thread at a time


def repays_compiling(count: int) -> bool:
    """Tell whether a batch of this many items may use compiled code."""
    return MAY_COMPILE and count >= MIN_COMPILED_BATCH


def is_many_small(*metas: Meta) -> bool:
    """At least 256 matrices, of at most 64 rows and columns."""
    return _are_small(*metas) and repays_compiling(batch_size(*metas))


def is_long_batch(*metas: Meta) -> bool:
    """At least 4,096 matrices, of at most 8 rows."""
    return MAY_COMPILE and are_small(*metas) and batch_size(*metas) >= LONG_BATCH


def is_one_leaf(a: Meta, b: Meta, c: Meta) -> bool:
    """Triangles of at most 64 rows."""
    return all(0 < n <= SYLVESTER_LEAF["cpu"] for n in c.shape[-2:])


def is_few_tridiagonal(dl: Meta, d: Meta, du: Meta, b: Meta) -> bool:
    """Fewer than 4,096 systems."""
    batch = np.broadcast_shapes(dl.shape[:-1], d.shape[:-1], du.shape[:-1], b.shape[:-2])
    return not MAY_COMPILE or math.prod(batch) < LONG_BATCH


def is_few_unshared(*metas: Meta) -> bool:
    """One matrix, or a batch that is too little work to share between threads."""
    if not all(0 < math.prod(meta.shape) <= _MAX_FEW_NUMBERS for meta in metas):
        return False
    if all(meta.ndim == 2 for meta in metas):
        return True
    count = batch_size(*metas)
    cost = max(math.prod(meta.shape[-2:]) * min(meta.shape[-2:]) for meta in metas)
    is_shared = count >= MIN_SHARED and cost >= MIN_SHARED_COST and count * cost >= 2 * SHARE_COST
    return count < MIN_COMPILED_BATCH and _longest_side(*metas) <= _MAX_FEW_SIDE and not is_shared


def is_few(*metas: Meta) -> bool:
    """That, or fewer than 256 small matrices. Threads gain little on a cheap factorisation."""
    is_small = 0 < batch_size(*metas) < MIN_COMPILED_BATCH and _are_small(*metas)
    return is_small or is_few_unshared(*metas)


def is_few_systems(x: Meta, y: Meta) -> bool:
    """A few systems, unless they share a matrix that is dear to factor again for each."""
    repeats = batch_size(x, y) - batch_size(x)
    return is_few(x, y) and repeats * x.shape[-1] ** 3 <= _MAX_REPEATED_COST


def is_few_and_light(*metas: Meta) -> bool:
    """A few matrices, and no large one, which NumPy would copy more often."""
    is_light = all(math.prod(meta.shape[-2:]) <= _MAX_COPIED_NUMBERS for meta in metas)
    return is_few_unshared(*metas) and is_light and _longest_side(*metas) <= _MAX_COPIED_SIDE


def is_few_for_eigh(x: Meta) -> bool:
    """A few matrices, of at most 1,024 rows in single precision."""
    is_exact = limits_of(x.dtype).bits > 32 or math.prod(x.shape[-2:]) <= _MAX_SINGLE_NUMBERS
    return is_few_unshared(x) and is_exact


def is_few_for_svd(x: Meta, full_matrices: bool) -> bool:
    """Such matrices, whose full factors are not huge either."""
    return is_few_for_eigh(x) and full_matrices * _longest_side(x) ** 2 <= _MAX_FEW_NUMBERS


def is_one_short_matrix(x: Meta, pivots: Meta) -> bool:
    """One matrix of at most 256 rows, and its pivots."""
    return x.ndim == 2 and pivots.ndim == 1 and pivots.shape[0] <= x.shape[0] <= _MAX_FEW_SIDE


def is_dozens(*metas: Meta) -> bool:
    """Fewer than 256 small matrices, but enough for a compiled kernel to be quicker."""
    return _has_rows(384, *metas)


def is_dozens_of_systems(x: Meta, y: Meta) -> bool:
    """Such systems, unless they share a matrix that is dear to factor again for each."""
    return is_dozens(x, y) and is_few_systems(x, y)


def is_dozens_for_det(x: Meta) -> bool:
    """Fewer than 256 small matrices, but enough for a compiled determinant to be quicker."""
    return x.shape[-1] > 2 and _has_rows(96, x)


def is_dozens_for_slogdet(x: Meta) -> bool:
    """Fewer than 256 small matrices, but enough for a compiled logarithm to be quicker."""
    return _has_rows(768, x)


def is_dozens_for_spectra(x: Meta) -> bool:
    """Fewer than 256 small matrices, but enough for compiled iterations to be quicker."""
    return _has_rows(96, x)


def _has_rows(least: int, *metas: Meta) -> bool:
    """A compiled kernel is slow to start. The rows in a batch tell well when it catches up."""
    count = batch_size(*metas)
    is_enough = count >= _MIN_LANES and count * _longest_side(*metas) >= least
    return MAY_COMPILE and is_enough and count < MIN_COMPILED_BATCH and _are_small(*metas)


def _longest_side(*metas: Meta) -> int:
    return int(max(size for meta in metas for size in meta.shape[-2:]))


def _are_small(*metas: Meta) -> bool:
    return all(0 < size <= _MAX_SIDE for meta in metas for size in meta.shape[-2:])


def is_many_tiny(*metas: Meta) -> bool:
    """At least 4,096 matrices, of at most 24 elements, after broadcasting."""
    shape = np.broadcast_shapes(*(meta.shape for meta in metas))
    is_tiny = 1 < math.prod(shape[-2:]) <= _MAX_TINY_NUMBERS
    return MAY_COMPILE and is_tiny and math.prod(shape[:-2]) >= _MIN_LONG_BATCH


def joins_many_tiny(x: list[Meta], axis: int | None) -> bool:
    """Such matrices, side by side or one above the other."""
    return axis is not None and axis % x[0].ndim >= x[0].ndim - 2 and all(map(is_many_tiny, x))
