"""Shape functions for Fourier transforms along one axis."""

from __future__ import annotations

from phi.core.dtypes import complex_of, real_of
from phi.core.errors import InvalidArgument
from phi.core.meta import Dim, Meta
from phi.infermeta.algebra import axis_of, resized


def fft(x: Meta, n: int | None, axis: int) -> Meta:
    """One term for each point."""
    return Meta(resized(x, axis, _points(n, x.shape[axis_of(axis, x.ndim)])), x.dtype)


def rfft(x: Meta, n: int | None, axis: int) -> Meta:
    """The terms up to half the number of points."""
    points = _points(n, x.shape[axis_of(axis, x.ndim)])
    terms = points // 2 + 1 if isinstance(points, int) else None
    return Meta(resized(x, axis, terms), complex_of(x.dtype))


def irfft(x: Meta, n: int | None, axis: int) -> Meta:
    """Real points, by default the even number that has these terms."""
    terms = x.shape[axis_of(axis, x.ndim)]
    points = _points(n, 2 * (terms - 1) if isinstance(terms, int) else None)
    return Meta(resized(x, axis, points), real_of(x.dtype))


def _points(n: int | None, default: Dim) -> Dim:
    points = default if n is None else n
    if isinstance(points, int) and points < 1:
        raise InvalidArgument(f"n, the number of points, must be at least 1, got {points}")
    return points
