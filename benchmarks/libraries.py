"""Each library's ways to run each op. A library is scored by its fastest way."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from benchmarks.cases import OPS

Function = Callable[..., Any]


@dataclass(frozen=True)
class Library:
    """How to put an array on the device, wait for a result, read it back, and run each op."""

    version: str
    put: Function
    wait: Function
    get: Function
    ways: dict[str, list[Function]]


def _nothing(_: Any) -> None:
    """A CPU library has finished when it returns."""


def _phi(device: str) -> Library:
    import phi

    ways = {op: [getattr(phi, op)] for op in OPS}
    ways["triangular_solve"] = [partial(phi.triangular_solve, upper=False)]
    ways["lu"] = [lambda a: phi.lu(a)[:2]]
    arrays = _numpy(device) if device == "cpu" else _cupy(device)
    return Library(phi.__version__, arrays.put, arrays.wait, arrays.get, ways)


def _numpy_style(xp: Any) -> dict[str, list[Function]]:
    """The ops that NumPy, PyTorch, JAX and CuPy all spell alike."""
    ways = {op: [getattr(xp.linalg, op)] for op in ("cholesky", "qr", "solve", "det", "eigh")}
    svd = partial(xp.linalg.svd, full_matrices=False)
    return {**ways, "inverse": [xp.linalg.inv], "svd": [svd], "matmul": [xp.matmul]}


def _numpy(_: str) -> Library:
    ways = _numpy_style(np)
    ways["matmul"].append(partial(np.einsum, "...ik,...kj->...ij"))
    # NumPy has no triangular solver, and no LU.
    ways["cholesky_solve"] = [lambda b, l: np.linalg.solve(l @ l.mT.conj(), b)]
    ways["triangular_solve"] = [np.linalg.solve]
    return Library(np.__version__, np.array, _nothing, np.asarray, ways)


def _scipy(_: str) -> Library:
    import scipy
    import scipy.linalg as sl

    ways: dict[str, list[Function]] = {
        "cholesky": [partial(sl.cholesky, lower=True)],
        "cholesky_solve": [lambda b, l, **options: sl.cho_solve((l, True), b, **options)],
        "triangular_solve": [partial(sl.solve_triangular, lower=True)],
        "qr": [partial(sl.qr, mode="economic")],
        "lu": [sl.lu_factor],
        "solve": [
            partial(sl.solve, assume_a="gen"),
            lambda a, b, **options: sl.lu_solve(sl.lu_factor(a, **options), b, **options),
        ],
        "inverse": [sl.inv],
        "det": [lambda a, **options: np.asarray(sl.det(a, **options), a.dtype)],
        "eigh": [sl.eigh, partial(sl.eigh, driver="evd")],
        "svd": [partial(sl.svd, full_matrices=False)],
    }
    ways = {op: [partial(way, check_finite=False) for way in ways[op]] for op in ways}
    return Library(scipy.__version__, np.array, _nothing, np.asarray, ways)


def _torch(device: str) -> Library:
    import torch

    linalg, ways = torch.linalg, _numpy_style(torch)
    forward = partial(linalg.solve_triangular, upper=False)
    ways["cholesky"].append(lambda a: linalg.cholesky_ex(a).L)
    ways["solve"].append(lambda a, b: linalg.solve_ex(a, b).result)
    ways["inverse"].append(lambda a: linalg.inv_ex(a).inverse)
    ways["lu"] = [lambda a: linalg.lu_factor_ex(a)[:2]]
    ways["triangular_solve"] = [forward]
    ways["cholesky_solve"] = [
        torch.cholesky_solve,
        lambda b, l: linalg.solve_triangular(l.mH, forward(l, b), upper=True),
    ]
    is_gpu = device == "gpu"
    return Library(
        torch.__version__,
        put=lambda array: torch.tensor(array, device="cuda" if is_gpu else "cpu"),
        wait=(lambda _: torch.cuda.synchronize()) if is_gpu else _nothing,
        get=lambda result: result.numpy(force=True),
        ways=ways,
    )


def _jax(device: str) -> Library:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # leave the others some memory
    import jax

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_matmul_precision", "highest")  # not TF32
    target, linalg, ways = jax.devices(device)[0], jax.lax.linalg, _numpy_style(jax.numpy)
    ways["cholesky"] = [partial(linalg.cholesky, symmetrize_input=False)]
    ways["eigh"] = [partial(jax.numpy.linalg.eigh, symmetrize_input=False)]
    ways["lu"] = [lambda a: linalg.lu(a)[:2]]
    ways["triangular_solve"] = [partial(linalg.triangular_solve, left_side=True, lower=True)]
    ways["cholesky_solve"] = [lambda b, l: jax.scipy.linalg.cho_solve((l, True), b)]
    ways["matmul"].append(_unrolled_product)
    return Library(
        jax.__version__,
        lambda x: jax.device_put(x, target),
        jax.block_until_ready,
        np.asarray,
        {op: list(map(jax.jit, ways[op])) for op in ways},
    )


def _unrolled_product(a: Any, b: Any) -> Any:
    """XLA fuses this into one loop, which beats its `matmul` on tiny matrices."""
    if a.shape[-1] > 16:
        return a @ b
    return sum(a[..., k, None] * b[..., None, k, :] for k in range(a.shape[-1]))


def _cupy(_: str) -> Library:
    import cupy
    import cupyx.lapack
    from cupyx.scipy.linalg import solve_triangular

    ways, forward = _numpy_style(cupy), partial(solve_triangular, lower=True)
    ways["triangular_solve"] = [forward]
    ways["cholesky_solve"] = [
        lambda b, l: forward(l, forward(l, b), "C"),
        lambda b, l: cupyx.lapack.potrs(l, b.copy(), True),  # it overwrites its right-hand side
    ]
    stream = cupy.cuda.get_current_stream()
    return Library(
        cupy.__version__, cupy.asarray, lambda _: stream.synchronize(), cupy.asnumpy, ways
    )


LOADERS: dict[str, dict[str, Callable[[str], Library]]] = {
    "cpu": {"Phi": _phi, "NumPy": _numpy, "SciPy": _scipy, "PyTorch": _torch, "JAX": _jax},
    "gpu": {"Phi": _phi, "PyTorch": _torch, "JAX": _jax, "CuPy": _cupy},
}
