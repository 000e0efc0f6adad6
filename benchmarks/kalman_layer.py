"""A Kalman filter as a layer of a PyTorch model: under `phi.jit`, and under `torch.compile`."""

from __future__ import annotations

import time
import traceback
from functools import partial
from typing import Annotated, Any

import numpy as np
import torch
import typer

from benchmarks.libraries import Function, with_torch
from benchmarks.programs import dialects, models
from benchmarks.timing import WrongResultError, taking_turns

_STATES = 4
_PARAMETERS = 3  # the noise and the two matrices, which come before the data


def layer(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    filters: Annotated[int, typer.Option(min=1, help="The size of the batch.")] = 10_000,
    steps: Annotated[int, typer.Option(min=1, help="torch.compile unrolls them all.")] = 12,
    seconds: Annotated[float, typer.Option(help="Time spent on each way.")] = 1,
) -> None:
    """Time the forward and backward pass of a dense Kalman layer on float32 torch tensors."""
    is_gpu, xp = device == "gpu", dialects.of_phi(device)
    wait = with_torch.load(device).wait
    xp.value_and_grad = lambda f: f  # torch takes the gradient
    xp.zeros = partial(xp.zeros, dtype="float32")
    loss, arrays = models.kalman(xp, np.random.default_rng(0), _STATES, filters, steps)
    doubles = [torch.tensor(x, device="cuda" if is_gpu else "cpu") for x in arrays]
    with_linalg = partial(_loss, torch.matmul, _whiten_with_linalg)
    compiled = partial(torch.compile, fullgraph=True, mode="reduce-overhead" if is_gpu else None)
    ways = {
        "phi.jit": xp.jit(loss),
        "PyTorch": with_linalg,
        "torch.compile, written elementwise": compiled(partial(_loss, _product, _whiten_by_hand)),
        # Last, so that the others are measured even if CUDA cannot record its library calls.
        "torch.compile": compiled(with_linalg),
    }
    wanted, singles = _both_passes(with_linalg, doubles), [x.float() for x in doubles]
    print("| way | ms | over phi.jit | first call s |\n|---|--:|--:|--:|")
    times: dict[str, float] = {}
    for name, way in ways.items():
        try:
            first, times[name] = _measure(
                partial(_both_passes, way, singles), wait, wanted, seconds
            )
            ratio = times[name] / times.get("phi.jit", np.nan)
            print(f"| {name} | {1e3 * times[name]:,.2f} | {ratio:.1f} | {first:.1f} |", flush=True)
        except Exception:
            traceback.print_exc()
            print(f"| {name} | FAILED | - | - |", flush=True)
    if len(times) < len(ways):
        raise typer.Exit(1)


def _both_passes(loss: Function, inputs: list[Any]) -> tuple[Any, ...]:
    parameters = [x.detach().requires_grad_() for x in inputs[:_PARAMETERS]]
    value = loss(*parameters, *inputs[_PARAMETERS:])
    return value.detach(), *torch.autograd.grad(value, parameters)


def _measure(run: Function, wait: Function, wanted: Any, seconds: float) -> tuple[float, float]:
    """Return the time of the first call, and of a later one."""
    start = time.perf_counter()
    wait(run())
    first = time.perf_counter() - start
    (later,) = taking_turns([lambda: wait(run())], seconds)
    for got, want in zip(run(), wanted, strict=True):
        if not (got - want).abs().max() <= 1e-3 * want.abs().max():
            raise WrongResultError(f"it gives {got}, not {want}")
    return first, later


def _loss(matmul: Function, whiten: Function, *inputs: Any) -> Any:
    """The function of `models.kalman`, on the whole batch at once."""
    log_noise, a, h, covariance, observations = inputs
    process, sensor = log_noise[:_STATES].exp().diag(), log_noise[_STATES:].exp().diag()
    mean, total = torch.zeros_like(covariance[..., :1]), 0.0
    for y in observations:
        mean, covariance = matmul(a, mean), matmul(matmul(a, covariance), a.mT) + process
        link, residual = matmul(h, covariance), y[..., None] - matmul(h, mean)
        solved, diagonal = whiten(matmul(link, h.mT) + sensor, torch.cat([residual, link], -1))
        change = matmul(solved[..., 1:].mT, solved)
        mean, covariance = mean + change[..., :1], covariance - change[..., 1:]
        total = total + 0.5 * solved[..., 0].square().sum() + diagonal.log().sum()
    return total


def _whiten_with_linalg(covariance: Any, b: Any) -> tuple[Any, Any]:
    """Solve by a covariance's Cholesky factor, and return the factor's diagonal too."""
    factor = with_torch.cholesky_unchecked(covariance)
    return torch.linalg.solve_triangular(factor, b, upper=False), factor.diagonal(0, -2, -1)


def _whiten_by_hand(covariance: Any, b: Any) -> tuple[Any, Any]:
    """The same for 2 x 2 matrices, with no library call, so that torch can fuse it."""
    first = covariance[..., 0, :1].sqrt()
    below = covariance[..., 1, :1] / first
    second = (covariance[..., 1, 1:] - below * below).sqrt()
    top = b[..., 0, :] / first
    solved = torch.stack([top, (b[..., 1, :] - below * top) / second], -2)
    return solved, torch.cat([first, second], -1)


def _product(a: Any, b: Any) -> Any:
    return (a[..., None] * b[..., None, :, :]).sum(-2)
