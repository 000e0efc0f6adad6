"""The value and gradient of the Kalman example, beside the same program in PyTorch and JAX."""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
import typer

import phi
from benchmarks.libraries import LOADERS, Function
from benchmarks.timing import WrongResultError, taking_turns
from examples import kalman_bank


def kalman(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    filters: Annotated[int, typer.Option(min=1, help="How many points are tracked.")] = 10_000,
    seconds: Annotated[float, typer.Option(help="Time spent on each library.")] = 3,
) -> None:
    """Time one evaluation of the filter bank's likelihood and gradient, in float64."""
    arrays = (np.array([-1.0, -1.5, -0.5, 0.2]), kalman_bank.simulate(filters), kalman_bank.MOTION)
    print("| library | ms | over Phi |\n|---|--:|--:|")
    first = None
    for name, make in {"Phi": _phi, "PyTorch": _torch, "JAX": _jax}.items():
        library = LOADERS[device][name](device)
        run = make(*map(library.put, arrays))
        (time,) = taking_turns([lambda run=run, wait=library.wait: wait(run())], seconds)
        answer = np.hstack([library.get(part) for part in run()])
        first = first or (time, answer)
        if not np.allclose(answer, first[1], rtol=1e-9, atol=0):
            raise WrongResultError(name)
        print(f"| {name} | {1e3 * time:,.1f} | {time / first[0]:.2f} |", flush=True)


def _phi(log_noise: Any, observations: Any, _: Any) -> Function:
    both, constant = (
        phi.value_and_grad(kalman_bank.negative_log_likelihood),
        phi.tensor(observations),
    )
    return lambda: both(log_noise, constant)


def _torch(log_noise: Any, *constants: Any) -> Function:
    import torch

    def run() -> Any:
        leaf = log_noise.detach().requires_grad_()
        with torch.device(leaf.device):
            value = _likelihood(torch, torch.cholesky_solve, leaf, *constants)
        return value, *torch.autograd.grad(value, leaf)

    return run


def _jax(*arrays: Any) -> Function:
    import jax

    def solve(b: Any, factor: Any) -> Any:
        return jax.scipy.linalg.cho_solve((factor, True), b)

    both = jax.jit(jax.value_and_grad(lambda *inputs: _likelihood(jax.numpy, solve, *inputs)))
    return lambda: both(*arrays)


def _likelihood(xp: Any, solve: Function, log_noise: Any, observations: Any, motion: Any) -> Any:
    """The example's function, line for line, in the spelling that the peers share."""
    variances = xp.exp(2 * log_noise)
    process = xp.diag(variances[np.array([0, 0, 1, 1])])
    mean, covariance = xp.zeros_like(motion[:, :1]), xp.eye(4, dtype=motion.dtype)
    total, identity = 0.0, xp.eye(2, dtype=motion.dtype)
    for observed in observations:
        mean, covariance = motion @ mean, motion @ covariance @ motion.T + process
        seen = ~xp.isnan(observed)
        residual = xp.where(seen, observed - mean[..., :2, 0], 0)[..., None]
        link = covariance[..., :2, :] * seen[..., None]
        sensor = xp.where(seen, variances[2:], 1)[..., None] * identity
        factor = xp.linalg.cholesky(link[..., :2] * seen[..., None, :] + sensor)
        solved = solve(xp.concatenate([residual, link], axis=-1), factor)
        change = link.mT @ solved
        mean, covariance = mean + change[..., :1], covariance - change[..., 1:]
        total += 0.5 * (residual * solved[..., :1]).sum() + xp.log(factor.diagonal(0, -2, -1)).sum()
    return total / (observations.shape[0] * observations.shape[1])
