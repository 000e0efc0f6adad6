"""Valid inputs for tests of the ops that no built-in kind of sample suits."""

from __future__ import annotations

from typing import Any

import numpy as np


def ascending(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Small whole numbers, with ties, sorted along the last axis."""
    return np.sort(rng.integers(-2, 3, shape).astype(dtype))


def contraction(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Elements so small that each matrix, or vector, has a norm well below 1."""
    real, imag = rng.uniform(-0.5, 0.5, (2, *shape)) / max(*shape[-2:], 1)
    return real + 1j * imag if np.dtype(dtype).kind == "c" else real


def stable(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Matrices whose eigenvalues lie in the left half of the unit disc."""
    return (contraction(rng, shape, dtype) - np.eye(shape[-1])) / 2


def separated(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Matrices whose eigenvalues lie well apart."""
    return contraction(rng, shape, dtype) + np.eye(shape[-1]) * np.arange(shape[-1])


def upper_triangular(rng: np.random.Generator, shape: tuple[int, ...], dtype: Any) -> Any:
    """Upper triangular matrices, with eigenvalues near 2."""
    return np.triu(contraction(rng, shape, dtype)) + 2 * np.eye(shape[-1])
