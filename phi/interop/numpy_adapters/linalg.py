"""`numpy.linalg` and `numpy.fft`, in ops."""

from __future__ import annotations

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from phi import ops
from phi.array_api import fft, linalg
from phi.core.dtypes import epsilon
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor, has_values
from phi.interop.numpy_adapters.arguments import Adapter, beside

_NOT_GIVEN: Any = object()


class _EigResult(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


def _norm(x: Tensor, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Tensor:
    axes = tuple(range(x.ndim)) if axis is None else tuple(np.atleast_1d(axis).tolist())
    if (ord is None and (axis is None or len(axes) == 2)) or len(axes) == 1:
        return ops.vector_norm(x, axes, keepdim=keepdims, ord=2 if ord is None else ord)
    if len(axes) != 2:
        raise InvalidArgument(f"numpy.linalg.norm: it takes one axis or two, got {axes}")
    result = ops.matrix_norm(ops.moveaxis(x, axes, (-2, -1)), ord="fro" if ord == "f" else ord)
    return ops.unsqueeze(result, axes) if keepdims else result


def _svd(a: Tensor, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    return linalg.svd(a, full_matrices=bool(full_matrices)) if compute_uv else ops.svdvals(a)


def _epsilon(x: Tensor) -> float:
    return epsilon(np.result_type(x.dtype, 1.0))


def _pinv(a: Tensor, rcond: Any = None, *, rtol: Any = _NOT_GIVEN) -> Tensor:
    if rtol is _NOT_GIVEN:
        # NumPy's default suits double precision, in which it computes everything.
        rtol = 1e-15 if rcond is None and _epsilon(a) < 1e-15 else rcond
    elif rcond is not None:
        raise InvalidArgument("numpy.linalg.pinv: give rcond or rtol, not both")
    return linalg.pinv(a, rtol=rtol)


def _matrix_rank(A: Tensor, tol: Any = None, *, rtol: Any = None) -> Tensor:
    return linalg.matrix_rank(A, rtol=rtol) if tol is None else ops.matrix_rank(A, tol, rtol=rtol)


def _lstsq(a: Tensor, b: Tensor, rcond: float | None = None) -> tuple[Tensor, ...]:
    if a.ndim != 2 or b.ndim not in (1, 2):
        raise InvalidArgument("numpy.linalg.lstsq: it takes one system; phi.lstsq takes a batch")
    if rcond is not None and not 0 < rcond < 1:  # LAPACK then uses its own epsilon
        rcond = _epsilon(a) / 2
    solution, residuals, rank, values = ops.lstsq(a, b, rcond)
    is_deficient = has_values(rank) and rank < a.shape[1]  # a traced rank cannot decide a shape
    return solution, residuals[:0] if is_deficient else residuals, rank, values


def _cond(x: Tensor, p: Any = None) -> Tensor:
    if p not in (None, 2, -2):
        return ops.matrix_norm(x, ord=p) * ops.matrix_norm(ops.inverse(x), ord=p)
    s = ops.svdvals(x)
    above, below = (s[..., -1], s[..., 0]) if p == -2 else (s[..., 0], s[..., -1])
    # NumPy gives inf for a singular matrix, even a zero one, and does not warn.
    return ops.where(below == 0, np.inf, above / ops.where(below == 0, 1, below))


def _tensorinv(a: Tensor, ind: int = 2) -> Tensor:
    if ind < 1:
        raise InvalidArgument(f"numpy.linalg.tensorinv: ind must be positive, got {ind}")
    return a.reshape(math.prod(a.shape[ind:]), -1).inverse().reshape(a.shape[ind:] + a.shape[:ind])


def _tensorsolve(a: Tensor, b: Tensor, axes: Any = None) -> Tensor:
    if axes is not None:
        a = a.moveaxis(axes, tuple(range(-len(axes), 0)))
    return ops.solve(a.reshape(b.size, -1), b.ravel()).reshape(a.shape[b.ndim :])


def _along_one(function: Adapter) -> Adapter:
    return lambda a, n=None, axis=-1, norm=None: function(
        a, n=n, axis=axis, norm=norm or "backward"
    )


def _along_several(function: Adapter, default: tuple[int, ...] | None) -> Adapter:
    return lambda a, s=None, axes=default, norm=None: function(
        a, s=s, axes=axes, norm=norm or "backward"
    )


_STANDARD = """
    cross diagonal matmul matrix_norm matrix_transpose outer svdvals tensordot trace vecdot
    vector_norm
""".split()
ADAPTERS: dict[Any, Adapter] = {
    **{getattr(np.linalg, name): getattr(linalg, name) for name in _STANDARD},
    np.linalg.cholesky: lambda a, *, upper=False: ops.cholesky(a, upper),
    np.linalg.solve: lambda a, b: ops.solve(a, b),
    np.linalg.inv: lambda a: ops.inverse(a),
    np.linalg.det: lambda a: ops.det(a),
    np.linalg.slogdet: lambda a: ops.slogdet(a),
    np.linalg.qr: lambda a, mode="reduced": (
        ops.qr(a, mode).r if mode == "r" else linalg.qr(a, mode=mode)
    ),
    np.linalg.eigh: lambda a, UPLO="L": linalg.EighResult._make(ops.eigh(a, UPLO.upper())),
    np.linalg.eigvalsh: lambda a, UPLO="L": ops.eigvalsh(a, UPLO.upper()),
    np.linalg.eig: lambda a: _EigResult._make(ops.eig(a)),
    np.linalg.eigvals: lambda a: ops.eigvals(a),
    np.linalg.tensorinv: _tensorinv,
    np.linalg.tensorsolve: _tensorsolve,
    np.linalg.svd: _svd,
    np.linalg.pinv: _pinv,
    np.linalg.lstsq: _lstsq,
    np.linalg.matrix_rank: _matrix_rank,
    np.linalg.matrix_power: lambda a, n: ops.matrix_power(a, n),
    np.linalg.multi_dot: lambda arrays: functools.reduce(ops.matmul, beside(list(arrays))),
    np.linalg.norm: _norm,
    np.linalg.cond: _cond,
    np.fft.fftshift: lambda x, axes=None: fft.fftshift(x, axes=axes),
    np.fft.ifftshift: lambda x, axes=None: fft.ifftshift(x, axes=axes),
}
for _name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    ADAPTERS[getattr(np.fft, _name)] = _along_one(getattr(fft, _name))
for _name in ("fft", "ifft", "rfft", "irfft"):
    ADAPTERS[getattr(np.fft, f"{_name}n")] = _along_several(getattr(fft, f"{_name}n"), None)
    ADAPTERS[getattr(np.fft, f"{_name}2")] = _along_several(getattr(fft, f"{_name}n"), (-2, -1))
