"""Roots, logarithms and powers of matrices, their derivatives, and the polar decomposition.

A general matrix goes by its Schur form, and a Hermitian one by `eigh`. Neither is differentiated.
"""

from __future__ import annotations

import math
from typing import cast

import numpy as np

from phi import ops
from phi.composites.compiling import compiled_if_long
from phi.composites.triangular_forms import Similar, balanced_schur, from_basis, largest, refused
from phi.core.dtypes import epsilon, is_complex, limits_of
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor
from phi.infermeta.thresholds import LARGEST_COMPILED, phase_weights
from phi.transforms import jvp

_NEGATIVE = "has a negative eigenvalue, so its principal value is not real; cast it to complex"
_NO_ROOT = "has no such root, since its eigenvalue zero is defective"
_NOISE = (
    "is within rounding of one with a defective eigenvalue that is zero or negative, "
    "so the result would be noise"
)
_ROUNDINGS = 8  # by which an eigenvalue may have moved


def hermitian_part(x: Tensor) -> Tensor:
    """Return the nearest Hermitian matrix."""
    return x * 0.5 + x.mH * 0.5


def mirror_lower(x: Tensor) -> Tensor:
    """Return the Hermitian matrix that has this lower triangle."""
    below = ops.tril(x, -1)
    return ops.where(ops.eye(x.shape[-1], dtype="bool", like=x), x.real, below + below.mH)


def _principal(w: Tensor, like: Tensor, singular: str | None) -> Tensor:
    """Undo the rounding that puts eigenvalues, in a row, on the wrong side of zero or the cut."""
    noise = largest(w) * (_ROUNDINGS * math.sqrt(w.shape[-1]) * epsilon(w.dtype))
    is_on_cut = (w.real < 0) & (abs(w.imag) <= noise)
    w = ops.where(is_on_cut, ops.where(w.real < -noise, w.real, 0), w)
    if singular:
        w = refused(w, w == 0, singular)
    if is_complex(like.dtype):
        return w.cast(like.dtype)
    return refused(w, is_on_cut & (w.real < 0), _NEGATIVE)


def _of_values(w: Tensor, t: float | None) -> Tensor:
    return ops.log(w) if t is None else ops.sqrt(w) if t == 0.5 else ops.where(w == 0, 0, w**t)


def _with_diagonal(x: Tensor, row: Tensor | float) -> Tensor:
    return ops.where(ops.eye(x.shape[-1], dtype="bool", like=x), row, x)


def _diagonal(x: Tensor) -> Tensor:
    return ops.diagonal(x, 0, -2, -1)[..., None, :]


def _is_noise(form: Similar, w: Tensor, growth: Tensor) -> Tensor:
    """Rounding scatters a defective eigenvalue to both sides of the cut, or around zero.

    A root or logarithm then grows off its diagonal, by about as much as the eigenvalue can move.
    """
    eps, distances = epsilon(w.dtype), ops.where((w.real < 0) & (w.imag < 0), -w.imag, abs(w))
    reach = growth * (2 * _ROUNDINGS * eps) * largest(form.triangle)
    is_noise: Tensor = (growth > eps ** (-1 / 3)) & (reach >= distances)
    return is_noise & form.is_rounded()


def _log_of_triangle(form: Similar, w: Tensor) -> tuple[Tensor, Tensor]:
    """Return the logarithm, and its growth off the diagonal."""
    is_zero = form.is_rounded() & (abs(w) <= largest(w) * (2 * epsilon(w.dtype)))
    w = refused(w, is_zero, "is singular to within rounding")
    log = ops.triangular_log(_with_diagonal(form.triangle, w))
    return log, largest(_with_diagonal(log, 0)) / math.pi


def _root_of_triangle(triangle: Tensor, w: Tensor, t: float) -> tuple[Tensor, Tensor]:
    """Take a positive power, as its limit where zero eigenvalues are moved a little.

    Return the square root's growth off the diagonal too.
    """
    limits, size = limits_of(w.dtype), largest(triangle)
    size = ops.maximum(size, float(limits.tiny))
    is_zero = w / size == 0
    has_several = is_zero.sum(-1, keepdim=True) > 1  # then rounding errors are divided by the move
    least = ops.where(has_several, limits.eps, limits.tiny**0.5)
    lifted = _with_diagonal(triangle * (1 / size), ops.where(is_zero, least, w / size))
    root, noise = ops.triangular_sqrt(lifted), _ROUNDINGS * w.shape[-1] * limits.eps**0.5
    # Between two zeros, a true root has only what passes by way of the other eigenvalues.
    beside = _with_diagonal(root, 0)
    between = largest(ops.where(is_zero & is_zero.mT, beside, 0))
    across = largest(ops.where(is_zero ^ is_zero.mT, beside, 0))
    smallest = ops.where(is_zero, 1, abs(_diagonal(root))).min(-1, keepdim=True)
    most = ops.minimum(noise + 2 * w.shape[-1] * across * across / smallest, limits.eps**-0.25)
    result = root if t == 0.5 else ops.matrix_exp(t * ops.triangular_log(lifted))
    result = refused(result * size**t, between > most, _NO_ROOT)
    # The move is undone, unless the root's square would then be further from the matrix.
    stays = has_several & (across > noise) & (t == 0.5)
    result = _with_diagonal(result, ops.where(stays, _diagonal(result), _of_values(w, t)))
    return result, largest(beside) / largest(_diagonal(root))


@np.errstate(all="ignore")
def _function(x: Tensor, t: float | None, hermitian: bool) -> Tensor:
    """Take a power or, if `t` is None, the logarithm."""
    if not x.size:
        return +x
    singular = "is singular" if t is None or t < 0 else None
    if hermitian:
        w, v = ops.eigh(x)
        return (v * _of_values(_principal(w[..., None, :], x, singular), t)) @ v.mH
    triangle, left, right = form = balanced_schur(x)
    w = _principal(_diagonal(triangle), x, singular)
    if t is None or t < 0:
        inner, growth = _log_of_triangle(form, w)
        inner = inner if t is None else _with_diagonal(ops.matrix_exp(t * inner), _of_values(w, t))
    else:
        inner, growth = _root_of_triangle(triangle, w, t)
    if x.shape[-1] > LARGEST_COMPILED and not is_complex(x.dtype):
        # A GPU finds this form in complex numbers, so a negative eigenvalue may be off the cut.
        weights = phase_weights(ops.arange(x.shape[-1], like=x), ops.cos)
        probe = left @ (inner @ (right.mH @ weights[:, None]))
        is_not_real = largest(probe.imag) > largest(probe.real) * epsilon(x.dtype) ** (1 / 3)
        inner = refused(inner, is_not_real & (w.real < 0), _NEGATIVE)
    return from_basis(left, refused(inner, _is_noise(form, w, growth), _NOISE), right, x)


def sqrtm(x: Tensor, hermitian: bool) -> Tensor:
    """Take the principal square root."""
    return compiled_if_long(_function, x, t=0.5, hermitian=hermitian)


def logm(x: Tensor, hermitian: bool) -> Tensor:
    """Take the principal logarithm."""
    return _function(x, None, hermitian)


def fractional_matrix_power(x: Tensor, t: float, hermitian: bool) -> Tensor:
    """A whole power is a product, whatever the eigenvalues."""
    if not math.isfinite(t):
        raise InvalidArgument(f"t must be finite, got {t}")
    if t == int(t):
        return ops.matrix_power(mirror_lower(x) if hermitian else x, int(t))
    return _function(x, t, hermitian)


def _divided_differences(w: Tensor, t: float | None) -> Tensor:
    """Return (f(a) - f(b)) / (a - b) for all pairs, through log(a / b) so that nothing cancels."""
    is_smaller, logs = abs(w.mT) < abs(w), ops.log(w)
    larger, gap = (
        ops.where(is_smaller, w, w.mT),
        ops.where(is_smaller, logs.mT - logs, logs - logs.mT),
    )
    if t is None:
        return ops.where(gap == 0, 1, gap / ops.expm1(gap)) / larger
    return ops.where(gap == 0, t, ops.expm1(t * gap) / ops.expm1(gap)) * larger ** (t - 1)


@np.errstate(all="ignore")
def matrix_derivative(x: Tensor, e: Tensor, function: str, t: float, hermitian: bool) -> Tensor:
    """Differentiate each step of the function's own algorithm."""
    if function == "exp":  # which has kernels, and needs neither t nor hermitian
        return ops.matrix_derivative(x, e)  # type: ignore[no-any-return]
    if not (x.size and e.size):
        return x + e
    power, singular = None if function == "log" else t, "is singular, and has no derivative there"
    if power is not None and t == int(t):
        pair = x + ops.zeros_like(e), e + ops.zeros_like(x)
        _, slope = jvp(lambda a: ops.matrix_power(a, int(t)), pair[:1], pair[1:])
        return cast(Tensor, slope)
    if hermitian:
        w, v = ops.eigh(x)
        slopes = _divided_differences(_principal(w[..., None, :], x, singular), power)
        return v @ (slopes * (v.mH @ e @ v)) @ v.mH
    triangle, left, right = balanced_schur(x)
    triangle = _with_diagonal(triangle, _principal(_diagonal(triangle), x, singular))
    inner = right.mH @ e @ left
    if power == 0.5:
        root = ops.triangular_sqrt(triangle)
        return from_basis(left, ops.triangular_sylvester(root, root, inner), right, x)
    inner = ops.triangular_log(triangle, inner)
    if power is not None:
        inner = ops.matrix_derivative(t * ops.triangular_log(triangle), t * inner)
    return from_basis(left, inner, right, x)


def polar_factor(x: Tensor) -> Tensor:
    """Return the nearest matrix with orthonormal columns, or rows."""
    u, _, vh = ops.svd(x)
    return u @ vh


def polar(x: Tensor, side: str) -> tuple[Tensor, Tensor]:
    """The Hermitian factor follows from the other, and so does its derivative."""
    u = ops.polar_factor(x)
    return u, hermitian_part(u.mH @ x if side == "right" else x @ u.mH)


@np.errstate(all="ignore")
def solve_skew_lyapunov(p: Tensor, c: Tensor) -> Tensor:
    """A real skew matrix has no diagonal, so there one eigenvalue of p may be zero."""
    if not p.size:
        return p + c
    w, v = ops.eigh(p)
    inner, sums = v.mH @ c @ v, w[..., None] + w[..., None, :]
    if not is_complex(p.dtype):
        sums = _with_diagonal(sums, largest(sums))
    is_zero = sums <= largest(sums) * (2 * epsilon(p.dtype))
    inner = refused((inner - inner.mH) / sums, is_zero, "has too low a rank to have a derivative")
    return v @ inner @ v.mH
