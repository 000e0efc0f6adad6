"""The standard's `linalg` extension."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

import numpy as np

from phi import ops
from phi.array_api._creation import asarray
from phi.array_api._statistics import in_dtype
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor
from phi.ops import (
    cholesky,
    cross,
    det,
    eigvalsh,
    matmul,
    matrix_power,
    matrix_transpose,
    slogdet,
    solve,
    svdvals,
    tensordot,
    vecdot,
)
from phi.ops import inverse as inv

__all__ = [
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


class EigResult(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


class EighResult(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


class QRResult(NamedTuple):
    Q: Tensor
    R: Tensor


class SVDResult(NamedTuple):
    U: Tensor
    S: Tensor
    Vh: Tensor


def eig(x: Tensor, /) -> EigResult:
    return EigResult(*ops.eig(x))


def eigvals(x: Tensor, /) -> Tensor:
    return ops.eigvals(x)


def eigh(x: Tensor, /) -> EighResult:
    """Only the lower triangle is read."""
    return EighResult(*ops.eigh(x))


def qr(x: Tensor, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    return QRResult(*ops.qr(x, mode))


def svd(x: Tensor, /, *, full_matrices: bool = True) -> SVDResult:
    return SVDResult(*ops.svd(x, full_matrices))


def diagonal(x: Tensor, /, *, offset: int = 0) -> Tensor:
    return ops.diagonal(x, offset, -2, -1)


def trace(x: Tensor, /, *, offset: int = 0, dtype: Any = None) -> Tensor:
    return in_dtype(ops.trace, x, dtype, offset, -2, -1)


def outer(x1: Tensor, x2: Tensor, /) -> Tensor:
    if (x1.ndim, x2.ndim) != (1, 1):
        raise InvalidArgument(f"outer: it takes vectors, got shapes {x1.shape} and {x2.shape}")
    return ops.outer(x1, x2)


def matrix_norm(x: Tensor, /, *, keepdims: bool = False, ord: Any = "fro") -> Tensor:
    return ops.matrix_norm(x, keepdim=keepdims, ord=ord)


def vector_norm(
    x: Tensor,
    /,
    *,
    axis: int | tuple[int, ...] | None = None,
    keepdims: bool = False,
    ord: float = 2,
) -> Tensor:
    return ops.vector_norm(x, axis, keepdim=keepdims, ord=ord)


def matrix_rank(x: Tensor, /, *, rtol: Any = None) -> Tensor:
    if not np.ndim(rtol):
        return ops.matrix_rank(x, rtol=rtol)
    s = ops.svdvals(ops.stop_gradient(x))
    limit: Tensor = s[..., :1].sum(-1) * rtol
    return ops.sum(s > limit[..., None], -1)


def pinv(x: Tensor, /, *, rtol: Any = None) -> Tensor:
    """An array for `rtol` takes one call for each matrix."""
    if not np.ndim(rtol):
        return ops.pinv(x, rtol)
    batch = np.broadcast_shapes(x.shape[:-2], np.shape(rtol))
    x = ops.expand(x, batch + x.shape[-2:])
    if x.size == 0:
        return ops.pinv(x)
    limits = asarray(ops.expand(rtol, batch))._constant("a tolerance").ravel().tolist()
    pairs = zip(x.reshape(-1, *x.shape[-2:]), limits, strict=True)
    return ops.stack([ops.pinv(*pair) for pair in pairs]).reshape(x.mT.shape)
