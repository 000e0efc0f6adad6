"""The gradients of Fourier transforms. Each is linear, so its gradient is its adjoint."""

from __future__ import annotations

from typing import Any

from phi import ops
from phi.core.tensor import Tensor

# The norm that gives the opposite direction the same scale.
OPPOSITE_NORM: dict[str, Any] = {"backward": "forward", "ortho": "ortho", "forward": "backward"}


def fft_grad(x: Tensor, out_grad: Tensor, axis: int, norm: str) -> Tensor:
    """The adjoint of the transform is the inverse, but for its scale."""
    return _fitted(ops.ifft(out_grad, None, axis, OPPOSITE_NORM[norm]), x, axis)


def ifft_grad(x: Tensor, out_grad: Tensor, axis: int, norm: str) -> Tensor:
    """As `fft_grad`, the other way."""
    return _fitted(ops.fft(out_grad, None, axis, OPPOSITE_NORM[norm]), x, axis)


def rfft_grad(x: Tensor, out_grad: Tensor, n: int | None, axis: int, norm: str) -> Tensor:
    """`ifft` pads the gradient with zeros for the terms that `rfft` left out."""
    points = x.shape[axis] if n is None else n
    return _fitted(ops.real(ops.ifft(out_grad, points, axis, OPPOSITE_NORM[norm])), x, axis)


def irfft_grad(x: Tensor, out_grad: Tensor, axis: int, norm: str) -> Tensor:
    """Term k also stands for term n - k, unless the two are one."""
    points = out_grad.shape[axis]
    terms = ops.rfft(out_grad, None, axis, OPPOSITE_NORM[norm])
    k = ops.arange(terms.shape[axis], device=out_grad.device)
    is_mirrored = ((k > 0) & (2 * k < points)).reshape(-1, *[1] * (x.ndim - 1 - axis % x.ndim))
    return _fitted(ops.where(is_mirrored, terms * 2, terms), x, axis)


def _fitted(grad: Tensor, x: Tensor, axis: int) -> Tensor:
    """Undo the padding or the cutting of x."""
    size, found = x.shape[axis], grad.shape[axis]
    key = (*[slice(None)] * (axis % x.ndim), slice(min(size, found)))
    if size <= found:
        return grad[key]
    padded: Tensor = ops.add_items(grad, [], key, x.shape)
    return padded
