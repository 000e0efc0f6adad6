"""The standard's `fft` extension. Several axes are transformed one after another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

from phi import ops
from phi.array_api._creation import arange
from phi.core.dtypes import as_dtype, is_floating
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor
from phi.infermeta.algebra import axes_of, axis_of
from phi.ops import fft, ifft, irfft, rfft
from phi.rules.fourier import OPPOSITE_NORM

__all__ = [
    "fft",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfftn",
    "rfft",
    "rfftfreq",
    "rfftn",
]

Norm = Literal["backward", "ortho", "forward"]
Ints = Sequence[int] | None
Step = tuple[int | None, int]  # a number of points, and an axis


def _steps(name: str, x: Tensor, s: Ints, axes: Ints) -> list[Step]:
    """Pair sizes with axes. Without `axes`, the sizes are those of the last axes."""
    if axes is None:
        axes = range(-(x.ndim if s is None else len(s)), 0)
    if s is not None and len(s) != len(axes):
        raise InvalidArgument(f"{name}: s {tuple(s)} needs one size for each of axes {tuple(axes)}")
    if not len(axes):
        raise InvalidArgument(f"{name}: there is no axis to transform")
    axes = [axis_of(axis, x.ndim, f"{name}: axis") for axis in axes]
    sizes = [None] * len(axes) if s is None else s
    return [(x.shape[axis] if n == -1 else n, axis) for n, axis in zip(sizes, axes, strict=True)]


def _along(op: Callable[..., Tensor], x: Tensor, steps: Sequence[Step], norm: Norm) -> Tensor:
    for n, axis in steps:
        x = op(x, n, axis, norm)
    return x


def fftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: Norm = "backward") -> Tensor:
    return _along(fft, x, _steps("fftn", x, s, axes)[::-1], norm)


def ifftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: Norm = "backward") -> Tensor:
    return _along(ifft, x, _steps("ifftn", x, s, axes)[::-1], norm)


def rfftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: Norm = "backward") -> Tensor:
    *others, last = _steps("rfftn", x, s, axes)
    return _along(fft, rfft(x, *last, norm), others[::-1], norm)


def irfftn(x: Tensor, /, *, s: Ints = None, axes: Ints = None, norm: Norm = "backward") -> Tensor:
    *others, last = _steps("irfftn", x, s, axes)
    return irfft(_along(ifft, x, others, norm), *last, norm)


def hfft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Tensor:
    return irfft(ops.conj(x), n, axis, OPPOSITE_NORM.get(norm, norm))


def ihfft(x: Tensor, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Tensor:
    return ops.conj(rfft(x, n, axis, OPPOSITE_NORM.get(norm, norm)))


def fftfreq(n: int, /, *, d: float = 1.0, dtype: Any = None, device: str | None = None) -> Tensor:
    return _frequencies(ifftshift(arange(n, device=device) - n // 2), n, d, dtype)


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: Any = None, device: str | None = None) -> Tensor:
    return _frequencies(arange(n // 2 + 1, device=device), n, d, dtype)


def _frequencies(cycles: Tensor, n: int, spacing: float, dtype: Any) -> Tensor:
    dtype = as_dtype("float64" if dtype is None else dtype)
    if n < 1:
        raise InvalidArgument(f"n, the number of points, must be at least 1, got {n}")
    if not is_floating(dtype):
        raise InvalidType(f"frequencies need a real floating dtype, got {dtype}")
    return (cycles / (n * spacing)).cast(dtype)


def fftshift(x: Tensor, /, *, axes: int | Ints = None) -> Tensor:
    return _rolled_by_half(x, axes, 1)


def ifftshift(x: Tensor, /, *, axes: int | Ints = None) -> Tensor:
    return _rolled_by_half(x, axes, -1)


def _rolled_by_half(x: Tensor, axes: int | Ints, direction: int) -> Tensor:
    axes = axes_of([axes] if isinstance(axes, int) else axes, x.ndim, "axes")
    if not axes:
        return ops.cast(x, x.dtype)
    return ops.roll(x, [direction * (x.shape[axis] // 2) for axis in axes], axes)
