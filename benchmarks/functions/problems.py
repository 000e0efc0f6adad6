"""Each op's inputs, and a pair of arrays that agree if a result is right."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg as sl


class Problem(NamedTuple):
    """`kinds` names each input's kind. `sides` takes one item's inputs, and then its results."""

    kinds: str
    sides: Callable[..., tuple[Any, Any]]


def draw(kinds: str, count: int, n: int, dtype: str) -> list[Any]:
    """Return a batch of each kind of input."""
    rng = np.random.default_rng(0)

    def general(*shape: int) -> Any:
        real, imag = rng.normal(size=(2, count, *(shape or (n, n)))) / n**0.5
        return real + 1j * imag if dtype.startswith("complex") else real

    def definite() -> Any:
        root = general()
        return root @ _adjoint(root) + np.eye(n)

    makers: dict[str, Callable[[], Any]] = {
        "general": general,
        "shifted": lambda: general() / 4 + 2 * np.eye(n),
        "small": lambda: general() / 8,
        "definite": definite,
        "factor": lambda: np.linalg.cholesky(definite()),
        "vector": lambda: general(n),
        "diagonal": lambda: general(n) / 4 + 4,
        "below": lambda: general(n) * (np.arange(n) > 0),
        "above": lambda: general(n) * (np.arange(n) < n - 1),
        "column": lambda: general(n, 1),
    }
    return [makers[kind]().astype(dtype) for kind in kinds.split()]


def _adjoint(x: Any) -> Any:
    return x.conj().mT


def _moments(a: Any, w: Any) -> tuple[Any, Any]:
    return np.array([w.sum(), (w * w).sum(), 1]), np.array([np.trace(a), np.trace(a @ a), 1])


def _continuous(a: Any, b: Any, q: Any, r: Any, x: Any) -> tuple[Any, Any]:
    return _adjoint(a) @ x + x @ a + q, x @ b @ np.linalg.solve(r, _adjoint(b) @ x)


def _discrete(a: Any, b: Any, q: Any, r: Any, x: Any) -> tuple[Any, Any]:
    gain = np.linalg.solve(r + _adjoint(b) @ x @ b, _adjoint(b) @ x @ a)
    return _adjoint(a) @ x @ (a - b @ gain) + q, x


def _tridiagonal(dl: Any, d: Any, du: Any, b: Any, x: Any) -> tuple[Any, Any]:
    return (np.diag(dl[1:], -1) + np.diag(d) + np.diag(du[:-1], 1)) @ x, b


POWER = 0.3
PROBLEMS = {
    "matrix_exp": Problem("general", lambda a, y: (y, sl.expm(a))),
    "matrix_exp+grad": Problem(
        "general general", lambda a, g, y: (y, sl.expm_frechet(_adjoint(a), g)[1])
    ),
    "sqrtm": Problem("shifted", lambda a, y: (y @ y, a)),
    "logm": Problem("shifted", lambda a, y: (sl.expm(y), a)),
    "fractional_matrix_power": Problem("shifted", lambda a, y: (y, sl.expm(POWER * sl.logm(a)))),
    "polar": Problem("general", lambda a, u, p: (np.stack([u @ p, p @ p]), [a, _adjoint(a) @ a])),
    "eig": Problem("general", lambda a, w, v: (a @ v, v * w)),
    "eigvals": Problem("general", _moments),
    "schur": Problem("general", lambda a, t, z: (z @ np.triu(t, -1) @ _adjoint(z), a)),
    "eigh_generalized": Problem("definite definite", lambda a, b, w, v: (a @ v, b @ v * w)),
    "solve_sylvester": Problem("shifted shifted general", lambda a, b, q, x: (a @ x + x @ b, q)),
    "solve_continuous_lyapunov": Problem(
        "shifted definite", lambda a, q, x: (a @ x + x @ _adjoint(a), q)
    ),
    "solve_discrete_lyapunov": Problem(
        "small definite", lambda a, q, x: (x - a @ x @ _adjoint(a), q)
    ),
    "solve_continuous_are": Problem("general shifted definite definite", _continuous),
    "solve_discrete_are": Problem("general shifted definite definite", _discrete),
    "tridiagonal_solve": Problem("below diagonal above column", _tridiagonal),
    "cholesky_update": Problem(
        "factor vector", lambda f, v, y: (y @ _adjoint(y), f @ _adjoint(f) + np.outer(v, v.conj()))
    ),
}
