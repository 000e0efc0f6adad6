import re

import pytest
from support import ROOT, output_of


def numbers(name, backend, *options):
    """Run an example, and return the decimal numbers on each line that it prints."""
    output = output_of(ROOT / "examples" / name, "--device", backend.name, *options)
    rows = [
        [float(word) for word in re.findall(r"-?\d+\.\d+", line)] for line in output.splitlines()
    ]
    return [row for row in rows if row]


def test_the_gaussian_process_lands_within_its_error_bars(backend, tmp_path):
    rows = numbers("gaussian_process.py", backend, "--plot", tmp_path / "fit.png")
    assert len(rows) == 3
    for true, fitted, error in rows:
        assert abs(fitted - true) < 3 * error < 0.6 * true
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")


def test_the_kalman_bank_learns_its_noise(backend):
    rows = numbers("kalman_bank.py", backend)
    assert [fitted for _, fitted in rows] == pytest.approx([0.3, 0.15, 0.5, 1.0], rel=0.05)


def test_moving_the_antennas_improves_the_beam(backend, tmp_path):
    (before, after), _ = numbers("beamformer.py", backend, "--plot", tmp_path / "beam.png")
    assert after < before / 2
    assert (tmp_path / "beam.png").read_bytes().startswith(b"\x89PNG")


def test_the_mesh_bends_without_folding(backend, tmp_path):
    (energy,), (least, most) = numbers("mesh_deformation.py", backend, "--plot", tmp_path / "m.png")
    assert 1 < energy < 4
    assert 0.6 < least < 1 < most < 1.4
    assert (tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")


def test_the_tuned_controller_is_quicker_within_its_limit(backend, tmp_path):
    (before, after), (tilt,) = numbers(
        "controller_tuning.py", backend, "--plot", tmp_path / "c.png"
    )
    assert after < 0.9 * before
    assert tilt < 0.053
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")
