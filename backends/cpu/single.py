"""Kernels for one matrix: a LAPACK call, and as little else as its checks allow.

Whatever is singular, non-finite or extremely scaled goes to the general kernel, which reports it.
`x.T` is in LAPACK's order, so where a routine can take the transpose, nothing is rearranged.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from phi.backends.common.linalg import cholesky as triangular
from phi.backends.common.linalg import determinant, spectral
from phi.backends.common.linalg import lu as general_lu
from phi.backends.common.linalg import solve as general_solve
from phi.backends.cpu import CpuContext, threads, workspace
from phi.backends.cpu.workspace import INT32_MAX
from phi.core.dtypes import DType, is_complex, limits_of


@threads.load_once
def _lapack(name: str, dtype: DType) -> Any:
    from scipy.linalg import get_blas_funcs, get_lapack_funcs

    return (get_blas_funcs if name == "dot" else get_lapack_funcs)(name, dtype=dtype)


def cholesky_single(ctx: CpuContext, x: Any, upper: bool) -> Any:
    factor, info = _lapack("potrf", x.dtype)(x.T, upper)
    if info or not sum(factor.diagonal().tolist()).real < math.inf:  # `info` misses NaN and inf
        return triangular.cholesky(ctx, x, upper)
    return factor.T


def cholesky_solve_single(ctx: CpuContext, x: Any, y: Any, upper: bool) -> Any:
    if 0 in y.diagonal().tolist():
        return triangular.cholesky_solve(ctx, x, y, upper)
    return _lapack("potrs", x.dtype)(y.T, x.conj(), upper)[0].conj()


def triangular_solve_single(
    ctx: CpuContext, x: Any, y: Any, upper: bool, transpose: bool, unitriangular: bool
) -> Any:
    if not unitriangular and 0 in x.diagonal().tolist():
        return triangular.triangular_solve(ctx, x, y, upper, transpose, unitriangular)
    return _lapack("trtrs", x.dtype)(x.T, y, upper, not transpose, unitriangular)[0]


@cache
def _ordinary_range(dtype: DType) -> tuple[float, float]:
    limits = limits_of(dtype)
    return float(limits.tiny / limits.eps), float(limits.eps / limits.tiny)


def _factors(x: Any) -> tuple[Any, Any] | None:
    """Return the LU factors and pivots, from 0, if every pivot is of ordinary size."""
    factors, pivots, _ = _lapack("getrf", x.dtype)(x)
    low, high = _ordinary_range(x.dtype)
    sizes = (abs(pivot.real) + abs(pivot.imag) for pivot in factors.diagonal().tolist())
    return (factors, pivots) if all(low < size < high for size in sizes) else None


def lu_single(ctx: CpuContext, x: Any) -> Any:
    if (found := _factors(x)) is None:
        return general_lu.lu(ctx, x, True)
    return found[0], (found[1] + 1).astype(np.int32, copy=False), np.zeros((), np.int32)


def solve_single(ctx: CpuContext, x: Any, y: Any) -> Any:
    if (found := _factors(x)) is None:
        return general_solve.solve(ctx, x, y)
    return _lapack("getrs", x.dtype)(*found, y)[0]


def inverse_single(ctx: CpuContext, x: Any) -> Any:
    if (found := _factors(x)) is None:
        return general_solve.inverse(ctx, x)
    # Not getri, whose result is a good left inverse but may be a poor right one.
    identity = np.eye(len(x), dtype=x.dtype).T
    return _lapack("getrs", x.dtype)(*found, identity, overwrite_b=True)[0]


def _split_determinant(x: Any) -> tuple[Any, int] | None:
    """Return m, of size in [0.5, 1), and e, with det = m * 2**e."""
    if (found := _factors(x)) is None:
        return None
    product, exponent = 1.0, 0
    for j, (pivot, row) in enumerate(
        zip(found[0].diagonal().tolist(), found[1].tolist(), strict=True)
    ):
        product *= pivot if row == j else -pivot
        carried = math.frexp(abs(product))[1]
        product, exponent = product * 2.0**-carried, exponent + carried
    return product, exponent


def det_single(ctx: CpuContext, x: Any) -> Any:
    if (found := _split_determinant(x)) is None:
        return determinant.det(ctx, x)
    out = np.array(found[0], np.promote_types(x.dtype, np.float64))
    parts = out[None].view(np.float64)
    np.ldexp(parts, found[1], out=parts)
    return out.astype(x.dtype, copy=False)


def slogdet_single(ctx: CpuContext, x: Any) -> Any:
    if (found := _split_determinant(x)) is None:
        return determinant.slogdet(ctx, x)
    part, exponent = found
    logarithm = math.log(2 * abs(part)) + (exponent - 1) * math.log(2)
    return np.array(part / abs(part), x.dtype), np.array(logarithm, ctx.outputs[1].dtype)


def _is_ordinary(x: Any) -> bool:
    """Tell whether the sum of squares is finite. That takes one pass, and no memory for most x."""
    flat = x.ravel(order="K")
    return bool(_lapack("dot", x.dtype)(flat, flat).real < math.inf)


@lru_cache(maxsize=256)
def _eigh_routine(dtype: DType, _: int, n: int, vectors: bool, is_lower: bool) -> tuple[Any, int]:
    name = "heevd" if is_complex(dtype) else "syevd"
    least = workspace.least_for_eigh(n, is_complex(dtype), vectors, INT32_MAX)
    advice = _lapack(f"{name}_lwork", dtype)(n, vectors, is_lower)[0]
    return _lapack(name, dtype), workspace.chosen(advice, least, INT32_MAX)


@lru_cache(maxsize=256)
def _svd_routine(dtype: DType, m: int, n: int, vectors: bool, full: bool) -> tuple[Any, int]:
    least = workspace.least_for_svd(m, n, is_complex(dtype), vectors, full, INT32_MAX)
    advice = _lapack("gesdd_lwork", dtype)(m, n, vectors, full)[0]
    return _lapack("gesdd", dtype), workspace.chosen(advice, least, INT32_MAX)


def _decompose(choose: Callable[..., tuple[Any, int]], x: Any, *options: bool) -> Any:
    """Return a routine's results, or None if the general kernel must take over."""
    routine, lwork = choose(x.dtype, *x.shape, *options)
    if not _is_ordinary(x):
        return None
    results = routine(x, *options, lwork)
    return None if results[-1] else results[:-1]


def eigh_single(ctx: CpuContext, x: Any, UPLO: str) -> Any:
    return _decompose(_eigh_routine, x, True, UPLO == "L") or spectral.eigh(ctx, x, UPLO)


def eigvalsh_single(ctx: CpuContext, x: Any, UPLO: str) -> Any:
    found = _decompose(_eigh_routine, x, False, UPLO == "L")
    return found[0] if found else spectral.eigvalsh(ctx, x, UPLO)


def svd_single(ctx: CpuContext, x: Any, full_matrices: bool) -> Any:
    return _decompose(_svd_routine, x, True, full_matrices) or spectral.svd(ctx, x, full_matrices)


def svdvals_single(ctx: CpuContext, x: Any) -> Any:
    found = _decompose(_svd_routine, x, False, False)
    return found[1] if found else spectral.svdvals(ctx, x)
