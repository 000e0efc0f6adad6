"""Drawing the values of an input, for each kind of sample."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from phi.core.dtypes import DType, is_bool, is_complex, is_exact, is_signed_integer
from phi.core.errors import InvalidArgument
from phi.core.records.op import Sample

Array = NDArray[Any]
Shape = tuple[int, ...]

SQUARE_KINDS = ("hermitian", "positive_definite")
MATRIX_KINDS = (*SQUARE_KINDS, "diagonally_dominant", "well_conditioned")


def fits(sample: Sample, shape: Shape, dtype: DType, rows: int | None) -> bool:
    """Tell whether values of this kind exist in a shape and dtype. `rows` bounds pivots."""
    if sample.kind in MATRIX_KINDS:
        return len(shape) >= 2 and (sample.kind not in SQUARE_KINDS or shape[-1] == shape[-2])
    if sample.kind == "pivots":
        return bool(shape) and (rows is None or shape[-1] <= rows)
    if sample.kind == "between" and is_exact(dtype):
        low, high = _whole_bounds(*sample.bounds, dtype=dtype)
        return low <= high
    return True


def draw(rng: Generator, sample: Sample, shape: Shape, dtype: DType, rows: int | None) -> Array:
    """Draw an array for which `fits` holds."""
    kind = sample.kind
    if callable(kind):
        values = np.asarray(kind(rng, shape, dtype))
        if values.shape != shape:
            raise InvalidArgument(f"a sample function gave shape {values.shape}, not {shape}")
    elif 0 in shape:
        values = np.zeros(shape)
    elif kind == "pivots":
        values = rng.integers(np.arange(shape[-1]), rows or shape[-1], shape) + 1
    elif is_exact(dtype):
        values = _whole(rng, sample, shape, dtype)
    else:
        values = _inexact(rng, kind, sample.bounds, shape, is_complex(dtype))
    return np.array(values, order="C").astype(dtype)


def noise_like(rng: Generator, x: Any) -> Array:
    """Draw a direction or a cotangent. No element is so small that a fault could hide behind it."""
    return np.asarray(_nonzero(rng, x.shape, is_complex(x.dtype)) / 2).astype(x.dtype)


def direction(rng: Generator, sample: Sample, x: Array) -> Array:
    """Draw a direction in which `x` can move and stay of its kind."""
    noise = noise_like(rng, x)
    is_square = x.ndim >= 2 and x.shape[-1] == x.shape[-2]
    if sample.kind in SQUARE_KINDS or (
        callable(sample.kind) and is_square and np.allclose(x, _adjoint(x))
    ):
        return _hermitian_part(noise)
    return noise


def _whole_bounds(low: float, high: float, *, dtype: DType) -> tuple[int, int]:
    least, most = (0, 1) if is_bool(dtype) else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if math.isfinite(low) and math.ceil(low) > high:  # meant for floats, so take the nearest two
        low, high = math.floor(low), math.ceil(high)
    return math.ceil(max(low, least)), math.floor(min(high, most))


def _whole(rng: Generator, sample: Sample, shape: Shape, dtype: DType) -> Any:
    def between(low: float, high: float) -> Any:
        bounds = _whole_bounds(low, high, dtype=dtype)
        return rng.integers(*bounds, shape, dtype=dtype, endpoint=True)

    kind = sample.kind
    if kind == "distinct":
        size = math.prod(shape)
        return rng.permutation(size).reshape(shape) - (size // 2 if is_signed_integer(dtype) else 0)
    if kind in MATRIX_KINDS:
        rest = between(-1, 1) * (not is_bool(dtype))
        if kind in SQUARE_KINDS:
            rest = np.tril(rest) + np.tril(rest, -1).mT
        diagonal = max(shape[-2:]) * (2 + 2 * np.arange(shape[-1]))
        return rest + np.eye(shape[-2], shape[-1], dtype=np.int64) * np.minimum(diagonal, 126)
    if kind in ("positive", "nonzero"):
        is_signed = kind == "nonzero" and is_signed_integer(dtype)
        return between(1, 5) * (rng.choice([-1, 1], shape) if is_signed else 1)
    return between(*(sample.bounds or (-5, 5)))


def _inexact(
    rng: Generator, kind: str, bounds: tuple[float, ...], shape: Shape, has_imaginary: bool
) -> Any:
    if kind in ("between", "positive"):
        low, high = bounds if kind == "between" else (0.5, 2)
        real = rng.uniform(low, high, shape)
        if not has_imaginary:
            return real
        return real + 0.25j * min(high - low, 1) * _nonzero(rng, shape, False)
    if kind == "nonzero":
        return _nonzero(rng, shape, has_imaginary)
    if kind == "distinct":
        # Magnitudes differ too, so that the largest absolute value is as clear as the largest.
        magnitudes = rng.permutation(_spaced(rng, (math.prod(shape),), 0.1, 2)).reshape(shape)
        unit = _nonzero(rng, shape, has_imaginary)
        return magnitudes * unit / abs(unit)
    if kind in MATRIX_KINDS:
        return _matrices(rng, kind, shape, has_imaginary)
    return _any(rng, shape, has_imaginary)


def _matrices(rng: Generator, kind: str, shape: Shape, has_imaginary: bool) -> Any:
    *batch, m, n = shape
    if kind == "diagonally_dominant":
        return _any(rng, shape, has_imaginary) / (1.5 * max(m, n)) + 2 * np.eye(m, n)
    if kind == "well_conditioned":
        u, v = (_orthonormal(rng, (*batch, size, min(m, n)), has_imaginary) for size in (m, n))
        return u * _spaced(rng, (*batch, 1, min(m, n)), 0.5, 3) @ _adjoint(v)
    signs = (-1) ** np.arange(n) if kind == "hermitian" else 1
    eigenvalues = signs * _spaced(rng, (*batch, 1, n), 0.5, 3)
    vectors = _orthonormal(rng, shape, has_imaginary)
    return _hermitian_part(vectors * eigenvalues @ _adjoint(vectors))


def _any(rng: Generator, shape: Shape, has_imaginary: bool) -> Any:
    real, imag = rng.uniform(-1.5, 1.5, (2, *shape))
    return real + 1j * imag if has_imaginary else real


def _nonzero(rng: Generator, shape: Shape, has_imaginary: bool) -> Any:
    turn = rng.uniform(-np.pi, np.pi, shape)
    return rng.uniform(0.5, 2, shape) * (np.exp(1j * turn) if has_imaginary else np.sign(turn))


def _spaced(rng: Generator, shape: Shape, low: float, high: float) -> Any:
    """Ascend along the last axis, with gaps of at least half the mean."""
    count = shape[-1]
    return low + (high - low) * (np.arange(count) + rng.uniform(0.25, 0.75, shape)) / count


def _orthonormal(rng: Generator, shape: Shape, has_imaginary: bool) -> Any:
    q = np.linalg.qr(_any(rng, shape, has_imaginary)).Q
    return q * rng.choice([-1, 1], (*shape[:-2], 1, shape[-1]))


def _adjoint(x: Any) -> Any:
    return x.conj().mT


def _hermitian_part(x: Any) -> Array:
    return np.ascontiguousarray((x + _adjoint(x)) / 2, x.dtype)
