"""`phi demo`: an op from YAML, a Gaussian process fitted by gradient, and a compiled loop."""

from __future__ import annotations

import timeit
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

import phi
from phi.core.devices.backend import parse_device
from phi.core.errors import PreconditionNotMet, Unavailable

if TYPE_CHECKING:
    from rich.console import Console

_TRUTH = {"length scale": 0.7, "signal": 1.5, "noise": 0.2}
_CURVES, _POINTS = 300, 24
_FILTERS, _STEPS = 2_000, 50


def demo(
    device: Annotated[
        str | None,
        typer.Option(help="Where to fit: cpu or gpu. By default the GPU if there is one."),
    ] = None,
) -> None:
    """Load an op from YAML, fit a Gaussian process, and compile a bank of Kalman filters."""
    from rich.console import Console

    device = str(parse_device(device)) if device else _best_device()
    console = Console(highlight=False, markup=False, soft_wrap=True)
    _show_op(console)
    _fit(console, device)
    _show_jit(console)


def _best_device() -> str:
    try:
        return str(parse_device("gpu"))
    except Unavailable:
        return "cpu"


def _show_op(console: Console) -> None:
    from rich.syntax import Syntax

    spec = Path(__file__).with_name("demo.yaml")
    console.rule("1. An op declared in YAML")
    console.print(Syntax(spec.read_text(encoding="utf-8"), "yaml", background_color="default"))
    sylvester = phi.load(spec, name="demo").sylvester

    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(5, 3, 3)) + 4 * np.eye(3), rng.normal(size=(2, 2)) + 4 * np.eye(2)
    c = rng.normal(size=(3, 2))
    console.rule("2. Its shapes, its kernel and its gradient")
    unknown = phi.Meta(("batch", 3, 3), "float32")
    console.print(f"sylvester({unknown}, b, c) -> {sylvester(unknown, b, c)}\n")
    console.print(phi.explain(sylvester, a, b, c))

    def total(a: Any) -> Any:
        return phi.sum(sylvester(a, b, c))

    x, step = sylvester(a, b, c), 1e-6 * rng.normal(size=a.shape)
    slope, measured = np.sum(phi.grad(total)(a) * step), (total(a + step) - total(a - step)) / 2
    console.print(f"\nlargest residual of a @ x + x @ b - c: {np.abs(a @ x + x @ b - c).max():.1e}")
    console.print(f"gradient against finite differences: off by {abs(slope / measured - 1):.1e}")


def _covariance(log_parameters: Any, squared_distances: Any) -> Any:
    length, signal, noise = phi.exp(log_parameters)
    smooth = signal**2 * phi.exp(squared_distances * (-0.5 / length**2))
    return smooth + noise**2 * phi.eye(_POINTS, like=squared_distances)


def _negative_log_likelihood(log_parameters: Any, squared_distances: Any, y: Any) -> Any:
    factor = phi.cholesky(_covariance(log_parameters, squared_distances))
    half_log_determinant = phi.log(phi.diagonal(factor, axis1=-2, axis2=-1)).sum()
    return (0.5 * (y * phi.cholesky_solve(y, factor)).sum() + half_log_determinant) / y.size


def _fit(console: Console, device: str) -> None:
    from rich.table import Table
    from scipy.optimize import minimize

    console.rule(f"3. A Gaussian process on {device}: {_CURVES} curves of {_POINTS} points")
    rng = np.random.default_rng(1)
    times = rng.uniform(0, 5, (_CURVES, _POINTS, 1))
    distances = phi.tensor((times - times.mT) ** 2, device=device)
    truth = phi.tensor(np.log(list(_TRUTH.values())), device=device)
    covariance = _covariance(truth, distances)
    console.print(phi.explain("cholesky", covariance))
    with console.status("Fitting. The first run on a machine compiles the kernels."):
        y = phi.cholesky(covariance) @ phi.tensor(rng.normal(size=times.shape), device=device)

        def objective(log_parameters: Any) -> tuple[float, Any]:
            here = phi.tensor(log_parameters, device=device)
            value, gradient = phi.value_and_grad(_negative_log_likelihood)(here, distances, y)
            return float(value), phi.tensor(gradient).numpy()

        fit = minimize(objective, np.zeros(3), jac=True, method="L-BFGS-B", bounds=[(-4, 4)] * 3)
    if not fit.success:
        raise PreconditionNotMet(f"demo: the fit did not converge: {fit.message}")
    table = Table("parameter", "true", "fitted", title=f"\nConverged in {fit.nfev} evaluations")
    for (name, true), fitted in zip(_TRUTH.items(), np.exp(fit.x), strict=True):
        table.add_row(name, f"{true:.3f}", f"{fitted:.3f}")
    console.print(table)


def _filter_cost(noise: Any, tracks: Any) -> Any:
    """Each filter follows a position and a velocity in the plane, and sees only the position."""
    motion = np.eye(4) + np.eye(4, k=2)

    def step(state: Any, seen: Any) -> Any:
        mean, covariance = motion @ state[0], motion @ state[1] @ motion.T + noise[0] * np.eye(4)
        factor = phi.cholesky(covariance[:2, :2] + noise[1] * np.eye(2))
        gain = phi.triangular_solve(factor, covariance[:2], upper=False).T
        surprise = phi.triangular_solve(factor, seen - mean[:2], upper=False)
        cost = 0.5 * surprise @ surprise + phi.log(factor.diagonal()).sum()
        return (mean + gain @ surprise, covariance - gain @ gain.T), cost

    return phi.vmap(lambda track: phi.scan(step, (np.zeros(4), np.eye(4)), track)[1])(tracks).mean()


def _show_jit(console: Console) -> None:
    console.rule(f"4. phi.jit on the CPU: {_FILTERS:,} Kalman filters of {_STEPS} steps")
    tracks = np.random.default_rng(2).normal(size=(_FILTERS, _STEPS, 2)).cumsum(1)
    noise, plain = np.array([0.1, 0.5]), phi.value_and_grad(_filter_cost)
    compiled = phi.jit(plain)
    first = timeit.timeit(lambda: compiled(noise, tracks), number=1)
    console.print(compiled.explain(noise, tracks))
    error = np.abs(compiled(noise, tracks)[1] / plain(noise, tracks)[1] - 1).max()
    slow = min(timeit.repeat(lambda: plain(noise, tracks), number=1, repeat=2))
    fast = min(timeit.repeat(lambda: compiled(noise, tracks), number=1, repeat=5))
    console.print(f"\nvalue and gradient, plain call:   {slow * 1e3:7.1f} ms")
    console.print(f"value and gradient, with phi.jit: {fast * 1e3:7.1f} ms", end=", ")
    console.print(f"{slow / fast:.0f} times as fast")
    console.print(f"the first call took {first:.1f} s, and the gradients differ by {error:.0e}")
