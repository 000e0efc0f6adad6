"""Valid inputs for tests of the ops that no built-in kind of sample suits."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core.dtypes import is_complex


def ascending(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Small whole numbers, with ties, sorted along the last axis."""
    return np.sort(rng.integers(-2, 3, shape).astype(dtype))


def separated(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Full matrices whose eigenvalues are far apart."""
    real, imag = rng.uniform(-1, 1, (2, *shape)) / max(shape[-1], 1)
    noise = real + 1j * imag if is_complex(np.dtype(dtype)) else real
    return (noise + 3 * np.diag(np.arange(shape[-1]))).astype(dtype)
