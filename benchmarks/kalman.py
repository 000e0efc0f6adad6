"""The value and gradient of the Kalman example, beside the same program in PyTorch and JAX."""

from __future__ import annotations

import traceback
from functools import partial
from typing import Annotated, Any

import numpy as np
import torch
import typer

import phi
from benchmarks.libraries import LOADERS, Function, Library, with_torch
from benchmarks.libraries.common import as_tensor
from benchmarks.timing import WrongResultError, taking_turns
from examples import kalman_bank


def kalman(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    filters: Annotated[int, typer.Option(min=1, help="How many points are tracked.")] = 10_000,
    seconds: Annotated[float | None, typer.Option(help="Time spent on each library.")] = None,
) -> None:
    """Time one evaluation of the filter bank's likelihood and gradient, in float64."""
    is_gpu = device == "gpu"
    seconds = (0.5 if is_gpu else 3) if seconds is None else seconds
    log_noise, observations = np.array([-1.0, -1.5, -0.5, 0.2]), kalman_bank.simulate(filters)
    arrays = (log_noise, observations, kalman_bank.MOTION, np.eye(4))
    inputs = [torch.tensor(array, device="cuda" if is_gpu else "cpu") for array in arrays]
    makers = {"Phi": _phi, "PyTorch": _torch, "JAX": _jax}
    makers["Phi, compiled"] = partial(_phi, speed_up=phi.jit)
    if is_gpu:  # last, so that the others are measured whatever a failed capture leaves behind
        makers["Phi, captured"] = partial(_phi, speed_up=phi.capture)
    times, answers = {}, []
    for name, make in makers.items():
        library = LOADERS[device][name.split(",")[0]](device)
        try:
            time, answer = _measure(library, make(*map(library.put, inputs)), seconds)
            answers.append(answer)
            if not np.allclose(answer, answers[0], rtol=1e-9, atol=0):
                raise WrongResultError(f"{name} gives {answer}, not {answers[0]}")
            times[name] = time
        except Exception:
            traceback.print_exc()
    base = next((name for name in times if name.startswith("Phi, ")), "Phi")
    print(f"| library | ms | over {base} |\n|---|--:|--:|")
    for name in sorted(makers, key=lambda name: name != base):
        time = times.get(name)
        cells = (
            f"{1e3 * time:,.2f} | {time / times.get(base, np.nan):.2f}" if time else "FAILED | -"
        )
        print(f"| {name} | {cells} |")
    if len(times) < len(makers):
        raise typer.Exit(1)


def _measure(library: Library, run: Function, seconds: float) -> tuple[float, Any]:
    (time,) = taking_turns([lambda: library.wait(run())], seconds)
    return time, np.hstack([as_tensor(part).numpy(force=True) for part in run()])


def _phi(log_noise: Any, observations: Any, *_: Any, speed_up: Any = None) -> Function:
    both = phi.value_and_grad(kalman_bank.negative_log_likelihood)
    return partial(speed_up(both) if speed_up else both, log_noise, phi.tensor(observations))


def _torch(log_noise: Any, *constants: Any) -> Function:
    solve = with_torch.two_triangular_solves if log_noise.is_cuda else torch.cholesky_solve

    def run() -> Any:
        leaf = log_noise.detach().requires_grad_()
        value = _likelihood(torch, with_torch.cholesky_unchecked, solve, leaf, *constants)
        return value, *torch.autograd.grad(value, leaf)

    return run


def _jax(*arrays: Any) -> Function:
    import jax

    def solve(b: Any, factor: Any) -> Any:
        return jax.scipy.linalg.cho_solve((factor, True), b)

    likelihood = partial(_likelihood, jax.numpy, jax.numpy.linalg.cholesky, solve)
    both = jax.jit(jax.value_and_grad(likelihood))
    return lambda: both(*arrays)


def _likelihood(xp: Any, cholesky: Function, solve: Function, *inputs: Any) -> Any:
    """The example's function in the spelling that the peers share, with nothing to upload."""
    log_noise, observations, motion, covariance = inputs
    variances = xp.exp(2 * log_noise)
    process = xp.diag(xp.broadcast_to(variances[:2, None], (2, 2)).reshape(4))
    total, mean, identity = 0.0, xp.zeros_like(motion[:, :1]), covariance[:2, :2]
    for observed in observations:
        mean, covariance = motion @ mean, motion @ covariance @ motion.T + process
        seen = ~xp.isnan(observed)
        residual = xp.where(seen, observed - mean[..., :2, 0], 0)[..., None]
        link = covariance[..., :2, :] * seen[..., None]
        sensor = xp.where(seen, variances[2:], 1)[..., None] * identity
        factor = cholesky(link[..., :2] * seen[..., None, :] + sensor)
        solved = solve(xp.concatenate([residual, link], axis=-1), factor)
        change = link.mT @ solved
        mean, covariance = mean + change[..., :1], covariance - change[..., 1:]
        total += 0.5 * (residual * solved[..., :1]).sum() + xp.log(factor.diagonal(0, -2, -1)).sum()
    return total / (observations.shape[0] * observations.shape[1])
