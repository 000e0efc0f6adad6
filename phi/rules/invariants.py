"""What tests compare for ops whose outputs are not unique."""

from __future__ import annotations

from typing import Any

from phi import ops


def _weighted_projectors(vectors: Any, others: Any) -> Any:
    """Sum the outer products of pairs of columns, each with its own weight."""
    weights = ops.cos(ops.arange(vectors.shape[-1], like=ops.real(vectors)))
    return ops.matmul(ops.multiply(vectors, weights), ops.adjoint(others))


def eigh(w: Any, v: Any) -> tuple[Any, ...]:
    """The values, and a function of the vectors that does not see their phases."""
    return w, _weighted_projectors(v, v)


def svd(u: Any, s: Any, vh: Any) -> tuple[Any, ...]:
    """The values, a function of the pairs of vectors, and the spaces that the extra ones span."""
    k, v = s.shape[-1], ops.adjoint(vh)
    extra = u[..., k:] if u.shape[-1] > k else v[..., k:]
    return s, _weighted_projectors(u[..., :k], v[..., :k]), ops.matmul(extra, ops.adjoint(extra))


def any_values(out: Any) -> Any:
    """Only the shape and dtype."""
    return ops.zeros_like(out)
