"""How each library computes each op for a batch, where it can."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg as sl

import phi
from benchmarks.functions.problems import POWER, PROBLEMS


class Peer(NamedTuple):
    """A library's functions, and how to give it arrays, wait for it and fetch its results."""

    functions: dict[str, Callable[..., Any]]
    put: Callable[[Any], Any] = np.asarray
    wait: Callable[[Any], Any] = id
    get: Callable[[Any], Any] = np.asarray


def _looped(function: Callable[..., Any]) -> Callable[..., Any]:
    def loop(*stacks: Any) -> Any:
        results = list(map(function, *stacks))
        return tuple(zip(*results, strict=True)) if isinstance(results[0], tuple) else (results,)

    return loop


def _with_cupy(functions: dict[str, Callable[..., Any]]) -> Peer:
    import cupy

    return Peer(functions, cupy.asarray, lambda _: cupy.cuda.Device().synchronize(), cupy.asnumpy)


def with_phi(device: str) -> Peer:
    """Phi's plain calls."""
    functions = {name: getattr(phi, name, None) for name in PROBLEMS}
    functions["fractional_matrix_power"] = lambda a: phi.fractional_matrix_power(a, POWER)
    functions["matrix_exp+grad"] = lambda a, g: phi.vjp(phi.matrix_exp, a)[1](g)[0]
    return _with_cupy(functions) if device == "gpu" else Peer(functions)


def with_scipy(device: str) -> Peer:
    """On the host, whatever the device, since for some ops there is nothing else."""

    def tridiagonal(dl: Any, d: Any, du: Any, b: Any) -> Any:
        return sl.get_lapack_funcs("gtsv", [d])(dl[1:], d, du[:-1], b)[3]

    each = {name: getattr(sl, name) for name in PROBLEMS if hasattr(sl, name)}
    each["fractional_matrix_power"] = lambda a: sl.fractional_matrix_power(a, POWER)
    each["matrix_exp+grad"] = lambda a, g: sl.expm_frechet(a.conj().T, g)[1]
    each |= {"eigh_generalized": sl.eigh, "tridiagonal_solve": tridiagonal}
    whole = {"matrix_exp": sl.expm, "sqrtm": sl.sqrtm, "eig": sl.eig, "eigvals": sl.eigvals}
    return Peer({name: _looped(f) for name, f in each.items()} | whole)


def with_arrays(device: str) -> Peer:
    """NumPy or CuPy."""
    if device == "cpu":
        return Peer({"eig": np.linalg.eig, "eigvals": np.linalg.eigvals})
    import cupy
    from cupyx.scipy.linalg import expm

    functions = {"eig": cupy.linalg.eig, "eigvals": cupy.linalg.eigvals}
    return _with_cupy(functions | {"matrix_exp": _looped(expm)})


def with_torch(device: str) -> Peer:
    """PyTorch's plain calls."""
    import torch

    from benchmarks.libraries.with_torch import load

    def gradient(a: Any, g: Any) -> Any:
        a = a.detach().requires_grad_()
        return torch.autograd.grad(torch.linalg.matrix_exp(a), a, g)[0]

    functions = {name: getattr(torch.linalg, name) for name in ("matrix_exp", "eig", "eigvals")}
    return Peer(
        functions | {"matrix_exp+grad": gradient},
        lambda x: torch.from_numpy(x).to("cuda" if device == "gpu" else "cpu"),
        load(device).wait,
        lambda y: y.cpu().numpy(),
    )


def with_jax(device: str) -> Peer:
    """JAX, under `jit` and `vmap`."""
    import jax
    import jax.scipy.linalg as jsl

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_matmul_precision", "highest")
    functions = {
        "matrix_exp": jsl.expm,
        "matrix_exp+grad": lambda a, g: jsl.expm_frechet(a.conj().T, g)[1],
        "polar": lambda a: jsl.polar(a, method="svd"),
        "eig": jax.numpy.linalg.eig,
        "eigvals": jax.numpy.linalg.eigvals,
        "tridiagonal_solve": jax.lax.linalg.tridiagonal_solve,
        **{name: getattr(jsl, name) for name in ("sqrtm", "schur", "solve_sylvester")},
    }
    place = jax.devices(device)[0]
    compiled = {name: jax.jit(jax.vmap(f)) for name, f in functions.items()}
    update = jax.lax.linalg.cholesky_update  # which has no rule for vmap
    compiled["cholesky_update"] = jax.jit(
        lambda f, v: jax.lax.map(lambda pair: update(*pair), (f.mT, v)).mT
    )
    return Peer(compiled, lambda x: jax.device_put(x, place), jax.block_until_ready)


PEERS = {"SciPy": with_scipy, "NumPy/CuPy": with_arrays, "PyTorch": with_torch, "JAX": with_jax}
