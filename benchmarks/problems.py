"""The problems that are timed: what each takes, and what a right answer satisfies.

Checks are written in PyTorch, whose kernels run on either device without being compiled first.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

Pairs = list[tuple[Tensor, Tensor]]


class Problem(NamedTuple):
    """Kinds of input, and a function of the inputs and outputs that gives what must be equal."""

    kinds: str
    equations: Callable[..., Pairs]


def _identity(a: Tensor) -> Tensor:
    return torch.eye(a.shape[-1], dtype=a.dtype, device=a.device).expand_as(a)


def _orthonormal(q: Tensor) -> tuple[Tensor, Tensor]:
    gram = q.mH @ q
    return gram, _identity(gram)


def _hermitian(a: Tensor) -> Tensor:
    """Mirror the lower triangle."""
    half = (a.tril() + a.tril(-1)) / 2
    return half + half.mH


def _cholesky(a: Tensor, l: Tensor) -> Pairs:
    return [(l @ l.mH, a), (l, l.tril())]


def _cholesky_grad(a: Tensor, l_grad: Tensor, l: Tensor, a_grad: Tensor) -> Pairs:
    found = 2 * l.mH @ a_grad @ l
    if found.is_complex():  # PyTorch leaves this part, which no Hermitian perturbation sees
        found.diagonal(0, -2, -1).imag.zero_()
    return [*_cholesky(a, l), (found, _hermitian(l.mH @ l_grad))]


def _qr(a: Tensor, q: Tensor, r: Tensor) -> Pairs:
    return [(q @ r, a), (r, r.triu()), _orthonormal(q)]


def _qr_grad(a: Tensor, q_grad: Tensor, r_grad: Tensor, *outputs: Tensor) -> Pairs:
    q, r, a_grad = outputs
    middle = _hermitian(r @ r_grad.mH - q_grad.mH @ q)
    return [*_qr(a, q, r), (a_grad @ r.mH, q_grad + q @ middle)]


def _unpack(factors: Tensor, pivots: Tensor) -> tuple[Tensor, ...]:
    if pivots.min() < 1 or pivots.max() > factors.shape[-2]:  # would be fatal on a GPU
        raise ValueError("a pivot is out of range")
    return tuple(torch.lu_unpack(factors, pivots.int().contiguous()))


def _lu(a: Tensor, factors: Tensor, pivots: Tensor) -> Pairs:
    p, l, u = _unpack(factors, pivots)
    return [(p @ (l @ u), a)]


def _lu_unpack(factors: Tensor, pivots: Tensor, *outputs: Tensor) -> Pairs:
    return list(zip(outputs, _unpack(factors, pivots), strict=True))


def _slogdet(a: Tensor, sign: Tensor, logarithm: Tensor) -> Pairs:
    true = torch.linalg.slogdet(a)
    ratio = (sign * true.sign.conj() * (logarithm - true.logabsdet).exp())[..., None, None]
    return [(ratio, _identity(ratio))]


def _svd(a: Tensor, u: Tensor, s: Tensor, vh: Tensor) -> Pairs:
    return [(u * s[..., None, :] @ vh, a), _orthonormal(u), _orthonormal(vh.mH)]


PROBLEMS = {
    "cholesky": Problem("definite", _cholesky),
    "cholesky_solve": Problem("columns lower", lambda b, l, x: [(l @ (l.mH @ x), b)]),
    "triangular_solve": Problem("lower columns", lambda l, b, x: [(l @ x, b)]),
    "qr": Problem("general", _qr),
    "lu": Problem("general", _lu),
    "solve": Problem("general columns", lambda a, b, x: [(a @ x, b)]),
    "inverse": Problem("general", lambda a, x: [(a @ x, _identity(a))]),
    "det": Problem("general", lambda a, d: _slogdet(a, d / d.abs(), d.abs().log())),
    "eigh": Problem("definite", lambda a, w, v: [(a @ v, v * w[..., None, :]), _orthonormal(v)]),
    "svd": Problem("general", _svd),
    "matmul": Problem("general columns", lambda a, b, c: [(c, a @ b)]),
    "slogdet": Problem("general", _slogdet),
    "lu_unpack": Problem("general pivots", _lu_unpack),
    "cholesky_grad": Problem("definite dense", _cholesky_grad),
    "qr_grad": Problem("general dense columns", _qr_grad),
}
OPS = tuple(PROBLEMS)
CPU_OPS = OPS[: OPS.index("slogdet")]
SOLVES = ("cholesky_solve", "triangular_solve", "solve")
RECTANGULAR = ("qr", "qr_grad", "svd", "lu", "lu_unpack", "matmul")
# Their results exist for every input, so a peer has nothing to check.
INFALLIBLE = ("qr", "qr_grad", "lu", "lu_unpack", "det", "slogdet", "matmul")
# The ops that each layout applies to. With "broadcast", the whole batch shares one left matrix.
LAYOUTS = {
    "plain": OPS,
    "upper": ("cholesky", "cholesky_solve", "triangular_solve", "eigh"),
    "transposed": OPS,
    "broadcast": (*SOLVES, "matmul"),
}
