"""Fit a Gaussian process by maximum likelihood, with error bars from the Hessian."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy.optimize import minimize

import phi

TRUTH = {"length scale": 0.8, "signal": 1.5, "noise": 0.2}


def kernel(log_parameters: Any, first: Any, second: Any) -> Any:
    """The squared-exponential covariance between two sets of points."""
    length, signal, _ = phi.exp(log_parameters)
    return signal**2 * phi.exp(-0.5 * ((first[:, None] - second) / length) ** 2)


def factor_of(log_parameters: Any, t: Any) -> Any:
    """The Cholesky factor of the covariance of noisy observations at t."""
    noise = phi.exp(2 * log_parameters[2]) * phi.eye(len(t), like=t)
    return phi.cholesky(kernel(log_parameters, t, t) + noise)


def negative_log_likelihood(log_parameters: Any, t: Any, y: Any) -> Any:
    """Without its constant."""
    factor = factor_of(log_parameters, t)
    return 0.5 * y @ phi.cholesky_solve(y, factor) + phi.log(factor.diagonal()).sum()


def main(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    plot: Annotated[Path | None, typer.Option(help="Draw the fit into this image.")] = None,
) -> None:
    """Draw 200 points from a known process, and recover its parameters."""
    rng = np.random.default_rng(0)
    t = phi.tensor(np.sort(rng.uniform(0, 30, 200)), device=device)
    truth = phi.tensor(np.log(list(TRUTH.values())), device=device)
    y = factor_of(truth, t) @ phi.tensor(rng.normal(size=len(t)), device=device)
    evaluate = phi.jit(phi.value_and_grad(negative_log_likelihood))

    def objective(guess: Any) -> tuple[float, Any]:
        value, gradient = evaluate(phi.tensor(guess, device=device), t, y)
        return float(value), phi.tensor(gradient).numpy()

    fit = minimize(objective, np.zeros(3), jac=True, method="L-BFGS-B", bounds=[(-4, 3)] * 3)
    best = phi.tensor(fit.x, device=device)
    # The inverse Hessian is the covariance of the logarithms, so it gives relative errors.
    covariance = phi.tensor(phi.inverse(phi.hessian(negative_log_likelihood)(best, t, y)))
    values = np.exp(fit.x)
    errors = values * np.sqrt(covariance.numpy().diagonal())
    for (name, true), value, error in zip(TRUTH.items(), values, errors, strict=True):
        print(f"{name:>12}: true {true:.3f}, fitted {value:.3f} +- {error:.3f}")
    if plot:
        draw(plot, best, t, y)


def draw(path: Path, log_parameters: Any, t: Any, y: Any) -> None:
    """Plot the data, and the posterior mean with two standard deviations."""
    from matplotlib.figure import Figure

    grid = phi.tensor(np.linspace(0, 33, 600), device=t.device)
    across = kernel(log_parameters, t, grid)
    weights = phi.cholesky_solve(across, factor_of(log_parameters, t))
    variance = phi.exp(2 * log_parameters[1]) - (weights * across).sum(0)
    x, mean, band = grid.numpy(), (y @ weights).numpy(), 2 * phi.sqrt(variance).numpy()
    figure = Figure(figsize=(9, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="t", ylabel="y")
    axes.fill_between(x, mean - band, mean + band, alpha=0.3, label="two standard deviations")
    axes.plot(x, mean, label="posterior mean")
    axes.plot(t.numpy(), y.numpy(), "k.", markersize=3, label="data")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path)


if __name__ == "__main__":
    typer.run(main)
