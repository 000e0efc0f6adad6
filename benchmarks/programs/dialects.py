"""One set of names for Phi and for JAX, so that each program is written once."""

from __future__ import annotations

from functools import partial
from types import SimpleNamespace
from typing import Any

_ARRAYS = "abs cos diag exp eye log log1p sin sqrt stack sum tanh where zeros".split()
_TRANSFORMS = "grad hessian jit value_and_grad vmap".split()


def of_phi(device: str) -> Any:
    """Return Phi's spelling. Where JAX has a default device, Phi names it."""
    import phi
    from phi.core.devices.backend import get_backend

    names = [*_ARRAYS, *_TRANSFORMS, "cholesky", "det", "jacobian", "logsumexp", "scan", "softmax"]
    spelling = {name: getattr(phi, name) for name in (*names, "capture", "solve", "while_loop")}
    spelling |= {name: partial(spelling[name], device=device) for name in ("eye", "zeros")}
    xp = get_backend(device).xp

    def wait(result: Any) -> Any:
        if device == "gpu":
            xp.cuda.get_current_stream().synchronize()
        return result

    return SimpleNamespace(
        **spelling,
        mean=lambda x, axis: phi.mean(x, axis, keepdim=True),
        solve_lower=lambda lower, b: phi.triangular_solve(lower, b, upper=False),
        cholesky_solve=phi.cholesky_solve,
        put=xp.asarray,
        get=get_backend(device).to_host,
        wait=wait,
    )


def of_jax(device: str) -> Any:
    """Return JAX's spelling, in double precision where the arrays are."""
    import jax
    import jax.scipy.linalg

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_device", jax.devices(device)[0])
    jax.config.update("jax_default_matmul_precision", "highest")  # or a GPU rounds to 11 bits
    linalg, more = jax.numpy.linalg, jax.scipy.linalg
    return SimpleNamespace(
        **{name: getattr(jax.numpy, name) for name in _ARRAYS},
        **{name: getattr(jax, name) for name in _TRANSFORMS},
        cholesky=lambda a: linalg.cholesky(a, symmetrize_input=False),
        det=linalg.det,
        jacobian=jax.jacfwd,
        logsumexp=jax.nn.logsumexp,
        scan=jax.lax.scan,
        softmax=jax.nn.softmax,
        solve=linalg.solve,
        while_loop=jax.lax.while_loop,
        mean=lambda x, axis: x.mean(axis, keepdims=True),
        solve_lower=lambda lower, b: more.solve_triangular(lower, b, lower=True),
        cholesky_solve=lambda b, lower: more.cho_solve((lower, True), b),
        put=jax.numpy.asarray,
        get=jax.device_get,
        wait=jax.block_until_ready,
    )
