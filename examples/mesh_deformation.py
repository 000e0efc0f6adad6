"""Bend a mesh as rigidly as possible, by differentiating through the polar decomposition.

Each triangle pays for how far its deformation is from the nearest rotation. The mesh starts at
rest, where all singular values are 1 and the SVD's factors have no derivative.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy.optimize import minimize

import phi

COLUMNS, ROWS = 17, 5
REST = np.indices((COLUMNS, ROWS)).reshape(2, -1).T / (ROWS - 1)
CORNERS = np.flatnonzero((REST < REST[-1]).all(axis=1))[:, None]
TRIANGLES = np.concatenate([CORNERS + np.array(k) for k in ([0, ROWS, 1], [ROWS + 1, 1, ROWS])])
HANDLES = np.r_[:ROWS, -ROWS:0]  # the points of both ends


def targets(angle: float) -> Any:
    """Return the handles' places. The left end stays, and the right is turned and lifted."""
    x, y = REST[-ROWS:].T
    turned = (x / angle + 0.5 - y) * -1j * np.exp(1j * angle) + 1j * (x / angle + 0.5)
    return np.concatenate([REST[:ROWS], np.column_stack([turned.real, turned.imag])])


def edges(points: Any) -> Any:
    """Return two edges of each triangle, as the rows of a matrix."""
    return points[TRIANGLES[:, 1:]] - points[TRIANGLES[:, :1]]


def energy(points: Any, places: Any) -> Any:
    """The strain of the triangles, and that of the springs which pull the handles."""
    deformations = phi.solve(edges(REST).tolist(), edges(points))
    strain = ((deformations - phi.polar(deformations).u) ** 2).sum()
    return strain + 100 * ((points[HANDLES] - places) ** 2).sum()


def main(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    plot: Annotated[Path | None, typer.Option(help="Draw the mesh into this image.")] = None,
) -> None:
    """Start at rest, and bend the mesh a little further each time."""
    evaluate = phi.jit(phi.value_and_grad(energy))

    def objective(guess: Any, angle: float) -> tuple[float, Any]:
        arrays = guess.reshape(-1, 2), targets(angle)
        value, gradient = evaluate(*(phi.tensor(x, device=device) for x in arrays))
        return float(value), phi.tensor(gradient).numpy().ravel()

    points = REST
    for angle in np.linspace(0.2, 2, 10):
        fit = minimize(objective, points.ravel(), (angle,), jac=True, method="L-BFGS-B", tol=1e-5)
        points = fit.x.reshape(-1, 2)
    areas = phi.det(edges(points)) / phi.det(edges(REST))
    print(f"energy: {fit.fun:.3f}")
    print(f"areas, as shares of those at rest: {areas.min():.3f} to {areas.max():.3f}")
    if plot:
        draw(plot, points)


def draw(path: Path, points: Any) -> None:
    """Plot the mesh at rest and bent."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 4), layout="constrained")
    axes = figure.add_subplot(aspect="equal")
    axes.triplot(*REST.T, TRIANGLES, color="0.8", label="at rest")
    axes.triplot(*points.T, TRIANGLES, label="bent")
    axes.plot(*points[HANDLES].T, "o", color="C3", label="handles")
    axes.legend(frameon=False)
    axes.set_axis_off()
    figure.savefig(path)


if __name__ == "__main__":
    typer.run(main)
