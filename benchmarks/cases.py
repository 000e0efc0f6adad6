"""The problems that are timed, and how an answer is checked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_GPU_BATCHES = {4: 262_144, 8: 65_536, 16: 32_768, 32: 8_192}
_Pairs = list[tuple[Any, Any]]


def _adjoint(a: Any) -> Any:
    return a.conj().mT


def _orthonormal(q: Any) -> tuple[Any, Any]:
    return _adjoint(q) @ q, np.eye(q.shape[-1])


def _lu(a: Any, factors: Any, pivots: Any) -> _Pairs:
    n, items, swapped = a.shape[-1], np.arange(len(a)), a.copy()
    rows = (pivots - (pivots[:, -1:] - (n - 1))).real.astype(int)  # counted from 0 or from 1
    for j, row in enumerate(rows.T):
        swapped[items, j], swapped[items, row] = swapped[items, row], swapped[items, j]
    return [((np.tril(factors, -1) + np.eye(n)) @ np.triu(factors), swapped)]


# For each op: its kinds of input, and a function of inputs and outputs giving what must be equal.
_PROBLEMS: dict[str, tuple[str, Callable[..., _Pairs]]] = {
    "cholesky": ("definite", lambda a, l: [(l @ _adjoint(l), a), (l, np.tril(l))]),
    "cholesky_solve": ("column lower", lambda b, l, x: [(l @ (_adjoint(l) @ x), b)]),
    "triangular_solve": ("lower column", lambda l, b, x: [(l @ x, b)]),
    "qr": ("general", lambda a, q, r: [(q @ np.triu(r), a), _orthonormal(q)]),
    "lu": ("general", _lu),
    "solve": ("general column", lambda a, b, x: [(a @ x, b)]),
    "inverse": ("general", lambda a, x: [(a @ x, np.eye(a.shape[-1]))]),
    "det": ("general", lambda a, d: [(d[:, None, None], np.linalg.det(a)[:, None, None])]),
    "eigh": ("definite", lambda a, w, v: [(a @ v, v * w[:, None]), _orthonormal(v)]),
    "svd": (
        "general",
        lambda a, u, s, vh: [(u * s[:, None] @ vh, a), _orthonormal(u), _orthonormal(vh)],
    ),
    "matmul": ("general general", lambda a, b, c: [(c, a @ b)]),
}
OPS = tuple(_PROBLEMS)


@dataclass(frozen=True)
class Case:
    """One op on one batch."""

    op: str
    inputs: tuple[NDArray[Any], ...]

    def is_solved_by(self, outputs: Sequence[NDArray[Any]]) -> bool:
        """Check the residuals, in double precision, of every matrix that the outputs cover."""
        dtype, n = self.inputs[0].dtype, self.inputs[0].shape[1]
        if outputs[0].dtype not in (dtype, np.finfo(dtype).dtype):
            return False
        if outputs[0].ndim < (1 if self.op == "det" else 2 if self.op == "eigh" else 3):
            outputs = [y[None] for y in outputs]  # of one matrix, given without a batch dim
        arrays = [x[: len(outputs[0])] for x in self.inputs] + list(outputs)
        pairs = _PROBLEMS[self.op][1](*(x.astype(np.promote_types(x.dtype, "d")) for x in arrays))
        allowed = (50 + 2 * n) * np.finfo(dtype).eps
        return all(np.all(_norm(found - true) <= allowed * _norm(true)) for found, true in pairs)


def _norm(a: Any) -> Any:
    return np.linalg.norm(a, axis=(-2, -1))


def batch_size(device: str, n: int) -> int:
    """Choose about a million elements on a CPU, and four to eight million on a GPU."""
    return max(1, 2**20 // n**2 if device == "cpu" else _GPU_BATCHES.get(n, 2**23 // n**2))


def make(op: str, count: int, n: int, dtype: str) -> Case:
    """Draw well-conditioned matrices, which need pivoting, and one right-hand side for each."""
    rng = np.random.default_rng(n)

    def normal(columns: int = n) -> Any:
        real, imaginary = rng.standard_normal((2, count, n, columns))
        return real + 1j * imaginary if np.dtype(dtype).kind == "c" else real

    def general() -> Any:
        scales = 2 ** rng.uniform(-1, 1, (count, 1, n))
        return np.linalg.qr(normal())[0] * scales @ np.linalg.qr(normal())[0]

    def definite() -> Any:
        root = general()
        return root @ _adjoint(root)

    kinds = {
        "general": general,
        "definite": definite,
        "lower": lambda: np.linalg.cholesky(definite()),
        "column": lambda: normal(1),
    }
    return Case(op, tuple(kinds[kind]().astype(dtype) for kind in _PROBLEMS[op][0].split()))
