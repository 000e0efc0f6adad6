"""Each library's ways to run each op. A library is scored by its fastest way."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Function = Callable[..., Any]


@dataclass(frozen=True)
class Library:
    """How to put an array on the device, wait for a result, read it back, and run each op."""

    version: str
    put: Function
    wait: Function
    get: Function
    ways: dict[str, Sequence[Function]]


def _nothing(_: Any) -> None:
    """A CPU library has finished when it returns."""


def _phi(device: str) -> Library:
    import phi

    ways = {"cholesky": [phi.cholesky], "cholesky_solve": [phi.cholesky_solve]}
    arrays = _numpy(device) if device == "cpu" else _cupy(device)
    return Library(phi.__version__, arrays.put, arrays.wait, arrays.get, ways)


def _numpy(_: str) -> Library:
    def solve(b: Any, factor: Any) -> Any:
        return np.linalg.solve(factor @ factor.mT, b)  # NumPy has no triangular solver

    ways = {"cholesky": [np.linalg.cholesky], "cholesky_solve": [solve]}
    return Library(np.__version__, np.array, _nothing, np.asarray, ways)


def _scipy(_: str) -> Library:
    import scipy
    import scipy.linalg as sl

    ways = {
        "cholesky": [lambda a: sl.cholesky(a, lower=True, check_finite=False)],
        "cholesky_solve": [lambda b, factor: sl.cho_solve((factor, True), b, check_finite=False)],
    }
    return Library(scipy.__version__, np.array, _nothing, np.asarray, ways)


def _torch(device: str) -> Library:
    import torch

    def two_solves(b: Any, factor: Any) -> Any:
        half = torch.linalg.solve_triangular(factor, b, upper=False)
        return torch.linalg.solve_triangular(factor.mT, half, upper=True)

    ways = {
        "cholesky": [torch.linalg.cholesky, lambda a: torch.linalg.cholesky_ex(a).L],
        "cholesky_solve": [torch.cholesky_solve, two_solves],
    }
    is_gpu = device == "gpu"
    return Library(
        torch.__version__,
        put=lambda array: torch.tensor(array, device="cuda" if is_gpu else "cpu"),
        wait=(lambda _: torch.cuda.synchronize()) if is_gpu else _nothing,
        get=lambda result: result.cpu().numpy(),
        ways=ways,
    )


def _jax(device: str) -> Library:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # leave the others some memory
    import jax

    jax.config.update("jax_enable_x64", True)
    target = jax.devices(device)[0]
    ways = {
        "cholesky": [jax.jit(lambda a: jax.lax.linalg.cholesky(a, symmetrize_input=False))],
        "cholesky_solve": [
            jax.jit(lambda b, factor: jax.scipy.linalg.cho_solve((factor, True), b))
        ],
    }
    return Library(
        jax.__version__,
        lambda x: jax.device_put(x, target),
        jax.block_until_ready,
        np.asarray,
        ways,
    )


def _cupy(_: str) -> Library:
    import cupy
    import cupyx.lapack
    from cupyx.scipy.linalg import solve_triangular

    def two_solves(b: Any, factor: Any) -> Any:
        return solve_triangular(factor, solve_triangular(factor, b, lower=True), "T", lower=True)

    # potrs overwrites its right-hand side, so it is given a copy.
    ways = {
        "cholesky": [cupy.linalg.cholesky],
        "cholesky_solve": [
            two_solves,
            lambda b, factor: cupyx.lapack.potrs(factor, b.copy(), True),
        ],
    }
    stream = cupy.cuda.get_current_stream()
    return Library(
        cupy.__version__, cupy.asarray, lambda _: stream.synchronize(), cupy.asnumpy, ways
    )


LOADERS: dict[str, dict[str, Callable[[str], Library]]] = {
    "cpu": {"Phi": _phi, "NumPy": _numpy, "SciPy": _scipy, "PyTorch": _torch, "JAX": _jax},
    "gpu": {"Phi": _phi, "PyTorch": _torch, "JAX": _jax, "CuPy": _cupy},
}
