"""Valid inputs for tests of the ops that no built-in kind of sample suits."""

from __future__ import annotations

from typing import Any

import numpy as np


def ascending(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Small whole numbers, with ties, sorted along the last axis."""
    return np.sort(rng.integers(-2, 3, shape).astype(dtype))
