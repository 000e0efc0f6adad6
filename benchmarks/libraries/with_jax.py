"""JAX, under `jit`. It never checks for failure."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from benchmarks.cases import Case
from benchmarks.libraries import common
from benchmarks.libraries.common import Function, Library, Way, adjoint


def load(device: str) -> Library:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # leave the others some memory
    import jax

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_matmul_precision", "highest")  # not TF32
    jax.devices(device)  # raises if there is none
    return Library(
        jax.__version__,
        # Its arrays have no strides, so it gets every operand in row-major order.
        put=lambda x: jax.dlpack.from_dlpack(x.contiguous().view(-1).view(x.shape)),
        wait=jax.block_until_ready,
        ways=_ways,
        may_loop=_may_loop,
        compiles_at="bind",
        first_pivot=0,
    )


def _may_loop(case: Case) -> bool:
    """Each slice costs a compilation, so leave out what is known to be batched."""
    is_doubtful = case.side > 32 or (case.device == "gpu" and case.op in ("svd", "lu"))
    return is_doubtful and common.vendor_may_loop(case)


def _ways(case: Case) -> list[Way]:
    import jax
    import jax.scipy.linalg

    linalg, lower = jax.lax.linalg, not case.upper
    cholesky = partial(linalg.cholesky, symmetrize_input=False)
    functions = common.numpy_style(jax.numpy, case)
    functions |= {
        "cholesky": cholesky if lower else lambda a: adjoint(cholesky(adjoint(a))),
        "cholesky_solve": lambda b, f: jax.scipy.linalg.cho_solve((f, lower), b),
        "triangular_solve": partial(linalg.triangular_solve, left_side=True, lower=lower),
        "eigh": partial(functions["eigh"], symmetrize_input=False),
        "lu": lambda a: linalg.lu(a)[:2],
        "lu_unpack": _lu_unpack,
        "cholesky_grad": partial(_cholesky_grad, cholesky),
        "qr_grad": partial(_gradient, lambda a: tuple(jax.numpy.linalg.qr(a))),
    }
    function = functions[case.op]
    if case.layout == "broadcast" and case.op in ("cholesky_solve", "triangular_solve"):
        function = common.broadcasting(jax.numpy, function)
    ways = [_compiled(case.op, function)]
    if case.op == "matmul" and case.n <= 16:
        ways.append(_compiled("unrolled", _unrolled_product))
    return ways


def _compiled(name: str, function: Function) -> Way:
    """Compile when the inputs are bound, so that it can be done ahead without running the op."""
    import jax

    jitted, programs = jax.jit(function), {}

    def bind(*inputs: Any) -> Function:
        if name == "lu_unpack":
            inputs = (inputs[0], inputs[1] - 1)
        shapes = tuple(x.shape for x in inputs)
        if shapes not in programs:
            programs[shapes] = jitted.lower(*inputs).compile()
        return partial(programs[shapes], *inputs)

    return Way(name, bind)


def _unrolled_product(a: Any, b: Any) -> Any:
    """XLA fuses this into one loop, which beats its `matmul` on tiny matrices."""
    return sum(a[..., k, None] * b[..., None, k, :] for k in range(a.shape[-1]))


def _lu_unpack(factors: Any, pivots: Any) -> Any:
    import jax

    xp, (m, n), k = jax.numpy, factors.shape[-2:], pivots.shape[-1]
    rows = jax.lax.linalg.lu_pivots_to_permutation(pivots, m)
    p = rows[..., None, :] == xp.arange(m, dtype=rows.dtype)[:, None]
    l = xp.tril(factors[..., :k], -1) + xp.eye(m, k, dtype=factors.dtype)
    return p.astype(factors.dtype), l, xp.triu(factors[..., :k, :n])


def _gradient(function: Function, a: Any, *cotangents: Any) -> Any:
    """JAX's complex cotangents are the conjugates of the other libraries'."""
    import jax

    outputs, pullback = jax.vjp(function, a)
    return *outputs, pullback(tuple(g.conj() for g in cotangents))[0].conj()


def _cholesky_grad(cholesky: Function, a: Any, cotangent: Any) -> Any:
    """Symmetrising only the gradient saves the pass that `symmetrize_input` makes forwards."""
    factor, gradient = _gradient(lambda x: (cholesky(x),), a, cotangent)
    return factor, (gradient + adjoint(gradient)) / 2
