"""`phi doctor`: versions, devices, and why a backend cannot be used."""

from __future__ import annotations

import platform
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer

import phi
from phi.cli import common
from phi.core.devices import plugins
from phi.core.devices.backend import HOST, backends, parse_device
from phi.core.errors import Unavailable

_PACKAGES = ("numpy", "scipy", "numba", "pyyaml", "jinja2", "typer", "rich", "cupy", "sphinx")
_CUPY_BUILDS = ("cupy", "cupy-cuda11x", "cupy-cuda12x", "cupy-cuda13x")


def doctor(as_json: common.Json = False) -> None:
    """Show versions, devices and plug-ins, and why a backend is unavailable."""
    with warnings.catch_warnings(), common.progress() as progress:
        warnings.filterwarnings("ignore", "the plug-in .* was skipped")  # the report says so
        progress.add_task("Trying each backend", total=None)
        report: dict[str, Any] = {
            "versions": _versions(),
            "platform": platform.platform(),
            "location": str(Path(phi.__file__).parent),
            "plugins": [plugin._asdict() for plugin in plugins.status()],  # these may add backends
            "backends": {name: _try_backend(name) for name in list(backends)},
        }
    if as_json:
        common.print_json(report)
    else:
        _print(report)
    if not report["backends"][HOST]["available"]:
        raise typer.Exit(1)


def _versions() -> dict[str, str | None]:
    from importlib import metadata

    versions: dict[str, str | None] = {"phi": phi.__version__, "python": platform.python_version()}
    for package in _PACKAGES:
        found = []
        for name in _CUPY_BUILDS if package == "cupy" else (package,):
            with suppress(metadata.PackageNotFoundError):
                found.append(metadata.version(name) + f" ({name})" * (name != package))
        versions[package] = ", ".join(found) or None
    return versions


def _try_backend(name: str) -> dict[str, Any]:
    """Run an op there, since a backend can import well and still lack a driver or a library."""
    try:
        device = parse_device(name)
        x = phi.tensor([[2.0]], device=name)
        if (result := phi.matmul(x + x, x).item()) != 8:
            raise ArithmeticError(f"(2 + 2) * 2 gave {result}")
        devices = _gpus(device.backend.xp) if name == "gpu" else [str(device)]
    except Exception as error:
        kind = "" if isinstance(error, Unavailable) else f"{type(error).__name__}: "
        reason = f"{kind}{error}"
        if name == "gpu" and isinstance(error.__cause__, ModuleNotFoundError):
            reason += (
                "; install Phi's extra cuda12 or cuda13, whichever nvidia-smi shows, but cuda12 "
                "for a card below sm_75"
            )
        return {"available": False, "devices": [], "reason": reason}
    return {"available": True, "devices": devices, "reason": None}


def _gpus(cupy: Any) -> list[str]:
    runtime = cupy.cuda.runtime
    major, minor = divmod(runtime.driverGetVersion() // 10, 100)
    cards = map(runtime.getDeviceProperties, range(runtime.getDeviceCount()))
    return [
        f"gpu:{index} ({found['name'].decode()}, {found['totalGlobalMem'] / 2**30:.0f} GiB, "
        f"sm_{found['major']}{found['minor']}, driver for CUDA {major}.{minor})"
        for index, found in enumerate(cards)
    ]


def _print(report: dict[str, Any]) -> None:
    sections = {
        "Versions": {name: found or "not installed" for name, found in report["versions"].items()}
        | {key: report[key] for key in ("platform", "location")},
        "Backends": {
            name: f"unavailable: {state['reason']}"
            if state["reason"]
            else f"works on {', '.join(state['devices'])}"
            for name, state in report["backends"].items()
        },
        "Plug-ins": {
            f"{p['name']} ({p['group']})": f"{p['target']} is broken: {p['problem']}"
            if p["problem"]
            else p["target"]
            for p in report["plugins"]
        },
    }
    for title, rows in sections.items():
        typer.secho(title if rows else f"{title}: none", bold=True)
        for name, text in rows.items():
            typer.echo(f"  {name:<9} {text}")
