"""Which calls a fused gradient can take. Its op checks no shapes and casts nothing."""

from __future__ import annotations

from phi.core.meta import Meta


def fits_cholesky(out: Meta, out_grad: Meta) -> bool:
    return _is_square(out) and _is_like(out_grad, out)


def fits_qr(x: Meta, q: Meta, r: Meta, q_grad: Meta | None, r_grad: Meta | None) -> bool:
    """Only a square `r` does, with at least one of the gradients."""
    if q_grad is None and r_grad is None:
        return False
    if not _is_square(r) or (r.shape[:-1], r.dtype) != ((*x.shape[:-2], *x.shape[-1:]), x.dtype):
        return False
    return len(x.shape) >= 2 and _is_like(q, x) and _is_like(q_grad, q) and _is_like(r_grad, r)


def _is_square(x: Meta) -> bool:
    return len(x.shape) >= 2 and x.shape[-1] == x.shape[-2]


def _is_like(x: Meta | None, other: Meta) -> bool:
    return x is None or (x.shape, x.dtype) == (other.shape, other.dtype)
