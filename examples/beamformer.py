"""Place the antennas of a beamformer, by differentiating through its least-squares weights.

For given positions, the complex weights that best match a narrow beam come from a QR. The
positions then follow the gradient of the error that is left, over several steering directions.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy.optimize import minimize

import phi

ANTENNAS = 12
DIRECTIONS = np.linspace(-1, 1, 241)  # the sine of the angle from broadside
TARGETS = np.array([-0.3, 0.0, 0.25])
BEAM_WIDTH = 0.05


def patterns(positions: Any) -> tuple[Any, Any]:
    """Return the best pattern for each target, and the wanted one. Positions are in wavelengths."""
    directions = phi.tensor(DIRECTIONS[:, None], device=positions.device)
    wanted = phi.exp(-0.5 * ((directions - TARGETS.tolist()) / BEAM_WIDTH) ** 2)
    steering = phi.exp(2j * np.pi * directions * positions)
    q, r = phi.qr(steering)
    weights = phi.triangular_solve(r, q.mH @ wanted)
    return steering @ weights, wanted


def mismatch(positions: Any) -> Any:
    """The share of the wanted patterns' energy that is missed."""
    achieved, wanted = patterns(positions)
    return (phi.vector_norm(achieved - wanted) / phi.vector_norm(wanted)) ** 2


def main(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    plot: Annotated[Path | None, typer.Option(help="Draw the patterns into this image.")] = None,
) -> None:
    """Start from antennas half a wavelength apart, and move them."""
    evaluate = phi.jit(phi.value_and_grad(mismatch))

    def objective(guess: Any) -> tuple[float, Any]:
        value, gradient = evaluate(phi.tensor(guess, device=device))
        return float(value), phi.tensor(gradient).numpy()

    start = 0.5 * (np.arange(ANTENNAS) - (ANTENNAS - 1) / 2)
    fit = minimize(objective, start, jac=True, method="L-BFGS-B")
    print(f"mismatch: before {objective(start)[0]:.4f}, after {fit.fun:.4f}")
    print("positions:", np.array2string(np.sort(fit.x), precision=2, max_line_width=100))
    if plot:
        draw(plot, {"half a wavelength apart": start, "moved": fit.x})


def draw(path: Path, layouts: dict[str, Any]) -> None:
    """Plot the broadside beam of each layout."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="sine of the angle", ylabel="gain (dB)", ylim=(-50, 3))
    for label, positions in layouts.items():
        achieved, wanted = (abs(y[:, 1]).numpy() + 1e-9 for y in patterns(phi.tensor(positions)))
        axes.plot(DIRECTIONS, 20 * np.log10(achieved), label=label)
    axes.plot(DIRECTIONS, 20 * np.log10(wanted), "k:", label="wanted")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path)


if __name__ == "__main__":
    typer.run(main)
