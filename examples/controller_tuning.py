"""Tune the costs of a controller, by differentiating through its Riccati equation.

A cart balances a pole, and must move one metre. Any costs give a stable controller. Theirs follow
the gradient of what is really wanted: to arrive soon, with the pole never far from upright.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy.optimize import minimize

import phi

STEP, STEPS, TILT_LIMIT = 0.05, 120, 0.05  # seconds, their number, and radians
# The position, its rate, the tilt, its rate, and the force, which is held during a step.
RATES = [[0, 1, 0, 0, 0], [0, 0, -1, 0, 1], [0, 0, 0, 1, 0], [0, 0, 22, 0, -2], [0, 0, 0, 0, 0]]
PLANT = phi.matrix_exp(STEP * np.array(RATES))[:4]


def motion(log_costs: Any, plant: Any) -> Any:
    """Return the state at each step, under the controller that is optimal for these costs."""
    a, b = plant[:, :4], plant[:, 4:]
    x = phi.solve_discrete_are(a, b, phi.diag(phi.exp(log_costs)), [[1.0]])
    closed = a - b @ phi.solve(1 + b.T @ x @ b, b.T @ x @ a)
    start = -phi.eye(4, like=plant)[0]
    return phi.scan(lambda state, _: (closed @ state, state), start, length=STEPS)[1]


def loss(log_costs: Any, plant: Any) -> Any:
    """The squared distance from the goal, and a steep charge for tilting past the limit."""
    states = motion(log_costs, plant)
    excess = phi.maximum(abs(states[:, 2]) / TILT_LIMIT - 1, 0)
    return STEP * (states[:, 0] ** 2 + 100 * excess**2).sum()


def main(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    plot: Annotated[Path | None, typer.Option(help="Draw the motion into this image.")] = None,
) -> None:
    """Start from equal costs, and tune their logarithms."""
    evaluate = phi.jit(phi.value_and_grad(loss))

    def objective(guess: Any) -> tuple[float, Any]:
        value, gradient = evaluate(*(phi.tensor(x, device=device) for x in (guess, PLANT)))
        return float(value), phi.tensor(gradient).numpy()

    start = np.zeros(4)
    fit = minimize(objective, start, jac=True, bounds=[(-4, 8)] * 4, options={"maxiter": 30})
    runs = {"equal": motion(start, PLANT), "tuned": motion(fit.x, PLANT)}
    print(f"loss: before {objective(start)[0]:.3f}, after {fit.fun:.3f}")
    print(f"largest tilt: {abs(runs['tuned'][:, 2]).max():.3f}")
    if plot:
        draw(plot, runs)


def draw(path: Path, runs: dict[str, Any]) -> None:
    """Plot the position and the tilt under each controller."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3), layout="constrained")
    left, right = figure.subplots(1, 2, subplot_kw={"xlabel": "seconds"})
    for name, states in runs.items():
        left.plot(STEP * np.arange(STEPS), states[:, 0], label=f"{name} costs")
        right.plot(STEP * np.arange(STEPS), states[:, 2])
    right.axhspan(-TILT_LIMIT, TILT_LIMIT, color="0.92", label="allowed tilt")
    left.set_ylabel("position (m)")
    right.set_ylabel("tilt (rad)")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path)


if __name__ == "__main__":
    typer.run(main)
