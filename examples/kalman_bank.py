"""A bank of Kalman filters, each tracking a point in the plane, that learns its noise by gradient.

The state is a position and a velocity in two dimensions. The position is observed, except for the
coordinates that are missing.
"""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
import typer
from scipy.optimize import minimize

import phi

TRUTH = {
    "position noise": 0.3,
    "velocity noise": 0.15,
    "sensor x noise": 0.5,
    "sensor y noise": 1.0,
}
MOTION = np.eye(4) + np.eye(4, k=2)
STEPS, MISSING = 12, 0.2


def simulate(filters: int) -> Any:
    """Return observations of shape (steps, filters, 2), with NaN where one is missing."""
    rng = np.random.default_rng(0)
    noise = np.array(list(TRUTH.values()))
    state, observations = rng.normal(size=(filters, 4)), []
    for _ in range(STEPS):
        state = state @ MOTION.T + noise[[0, 0, 1, 1]] * rng.normal(size=state.shape)
        observations.append(state[:, :2] + noise[2:] * rng.normal(size=(filters, 2)))
    return np.where(rng.random((STEPS, filters, 2)) < MISSING, np.nan, observations)


def negative_log_likelihood(log_noise: Any, observations: Any) -> Any:
    """Run all the filters at once, and average over their steps."""
    variances = phi.exp(2 * log_noise)
    process, motion = (
        phi.diag(variances[[0, 0, 1, 1]]),
        phi.tensor(MOTION, device=observations.device),
    )

    def step(state: Any, observed: Any) -> Any:
        mean, covariance = state
        mean, covariance = motion @ mean, motion @ covariance @ motion.T + process
        # A missing coordinate has no residual, no link to the state and unit variance, so it
        # adds nothing to the update or to the likelihood.
        seen = ~phi.isnan(observed)
        residual = phi.where(seen, observed - mean[..., :2, 0], 0)[..., None]
        link = covariance[..., :2, :] * seen[..., None]
        sensor = phi.diag_embed(phi.where(seen, variances[2:], 1))
        factor = phi.cholesky(link[..., :2] * seen[..., None, :] + sensor)
        solved = phi.cholesky_solve(phi.concat([residual, link], -1), factor)
        change = link.mT @ solved
        misfit = (residual * solved[..., :1]).sum((-2, -1))
        cost = 0.5 * misfit + phi.log(factor.diagonal(0, -2, -1)).sum(-1)
        return (mean + change[..., :1], covariance - change[..., 1:]), cost

    # All the filters start alike, and scan gives each a state of its own.
    start = phi.zeros((4, 1), like=motion), phi.eye(4, like=motion)
    return phi.scan(step, start, observations)[1].mean()


def main(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    filters: Annotated[int, typer.Option(min=1, help="How many points are tracked.")] = 10_000,
) -> None:
    """Simulate the bank, and recover the four noise levels."""
    observations = phi.tensor(simulate(filters), device=device)
    evaluate = phi.jit(phi.value_and_grad(negative_log_likelihood))

    def objective(guess: Any) -> tuple[float, Any]:
        value, gradient = evaluate(phi.tensor(guess, device=device), observations)
        return float(value), phi.tensor(gradient).numpy()

    fit = minimize(objective, np.zeros(4), jac=True, method="L-BFGS-B", bounds=[(-5, 3)] * 4)
    print(f"{filters:,} filters, {STEPS} steps, {fit.nfev} evaluations")
    for (name, true), value in zip(TRUTH.items(), np.exp(fit.x), strict=True):
        print(f"{name:>14}: true {true:.3f}, fitted {value:.3f}")


if __name__ == "__main__":
    typer.run(main)
