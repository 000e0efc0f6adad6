"""Timing each program in each library, in a process of its own, and checking the results."""

from __future__ import annotations

import math
import multiprocessing
import os
import statistics
import tempfile
import time
from functools import partial
from typing import Annotated, Any, NamedTuple
from unittest import mock

import numpy as np
import typer

from benchmarks.programs import dialects
from benchmarks.programs.models import PROGRAMS
from benchmarks.timing import SPARE_JAX_THREADS

_TIME_LIMIT = 90  # seconds
_WITH_DRJIT = "Kalman bank, 4 states"


class Timing(NamedTuple):
    """The seconds of the first call and of a later one, and the results."""

    first: float
    later: float
    results: list[Any]


def _leaves(tree: Any) -> list[Any]:
    return [x for each in tree for x in _leaves(each)] if isinstance(tree, tuple) else [tree]


def _time(name: str, library: str, device: str, seconds: float) -> Timing:
    xp = dialects.of_jax(device) if library == "JAX" else dialects.of_phi(device)
    if seconds:  # so that the first call is not charged for loading the library's compiler
        xp.wait(xp.jit(xp.sin)(xp.put(np.zeros(3))))
    function, arguments = PROGRAMS[name](xp, np.random.default_rng(0))
    if library == "Dr.Jit":
        from benchmarks.programs import with_drjit

        call = with_drjit.kalman(*arguments)
    else:
        if library != "plain":
            function = xp.capture(function) if library == "capture" else xp.jit(function)
        placed = [tuple(map(xp.put, x)) if isinstance(x, tuple) else xp.put(x) for x in arguments]
        call = partial(function, *xp.wait(placed))
    times: list[float] = []
    while not times or (seconds and sum(times[1:]) < seconds * (1 if times[3:] else 2)):
        start = time.perf_counter()
        result = xp.wait(call())
        times.append(time.perf_counter() - start)
    results = [np.asarray(xp.get(x)) for x in _leaves(result)]
    return Timing(times[0], statistics.median(times[1:] or times), results)


class _Processes:
    """A process for each library, which is replaced if it fails or runs past the time limit."""

    def __init__(self, device: str) -> None:
        self._device = device
        self._pools: dict[str, Any] = {}
        self._cache = tempfile.TemporaryDirectory()  # so that jit's first call finds nothing

    def time(self, name: str, library: str, seconds: float) -> Timing | None:
        """With no seconds, make one call in a new process."""
        kept = self._pools.pop(library, None) if seconds else None
        caches = ("PHI_CACHE_DIR", "CUPY_CACHE_DIR") if library == "jit" else ()
        with mock.patch.dict(os.environ, dict.fromkeys(caches, self._cache.name)):
            pool, timing = kept or multiprocessing.get_context("spawn").Pool(1), None
        try:
            arguments = name, library, self._device, seconds
            timing = pool.apply_async(_time, arguments).get(_TIME_LIMIT)
        except Exception as error:
            typer.echo(f"{library} failed on {name}: {error!r}", err=True)
        if timing and seconds:
            self._pools[library] = pool
        else:
            pool.terminate()
        return timing

    def with_spare_threads(self, name: str, seconds: float) -> Timing | None:
        """Time JAX again, after it has hung."""
        with mock.patch.dict(os.environ, PJRT_NPROC=SPARE_JAX_THREADS):
            return _Processes(self._device).time(name, "JAX", seconds)


def _agrees(found: Timing, reference: Timing) -> bool:
    """An iteration that stops at a tolerance agrees to no more than that."""
    return all(
        x.shape == y.shape
        and abs(x - y).max() <= max(1e-5, 1000 * np.finfo(y.dtype).eps) * abs(y).max()
        for x, y in zip(found.results, reference.results, strict=True)
    )


def programs(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    only: Annotated[str, typer.Option(help="Take the programs whose names have this text.")] = "",
    seconds: Annotated[float, typer.Option(min=0.01, help="Time spent on each library.")] = 2,
) -> None:
    """Time whole programs under phi.jit, beside JAX, Dr.Jit, and plain calls or phi.capture."""
    without = "capture" if device == "gpu" else "plain"
    columns = f"jit ms | {without} ms | JAX ms | over JAX | first call s | cached s | JAX first s"
    print(f"| program | {columns} |\n|---|{'--:|' * 7}")
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    ratios, notes, has_failed, processes = [], [], False, _Processes(device)
    for name in (name for name in PROGRAMS if only.lower() in name.lower()):
        jit, cached = processes.time(name, "jit", seconds), processes.time(name, "jit", 0)
        peers = [without, "JAX", *["Dr.Jit"] * (name == _WITH_DRJIT and device == "cpu")]
        found = {library: processes.time(name, library, seconds) for library in peers}
        found["JAX"] = found["JAX"] or processes.with_spare_threads(name, seconds)
        plain, jax, drjit = found[without], found["JAX"], found.get("Dr.Jit")
        if without == "capture":  # which cannot record a loop that ends by the values
            plain = plain or Timing(math.nan, math.nan, [])
        if not (jit and cached and plain and jax):
            print(f"| {name} | FAILED |")
            has_failed = True
            continue
        for library, other in found.items():
            if other and not _agrees(jit, other):
                notes.append(f"WRONG: on {name}, phi.jit and {library} disagree.")
                has_failed = True
        if drjit:
            ratio = drjit.later / jit.later
            notes.append(
                f"Dr.Jit takes {1e3 * drjit.later:,.1f} ms on {name}: {ratio:.1f} times jit's."
            )
        ratios.append(jax.later / jit.later)
        cells = [f"{1e3 * x.later:,.3f}" for x in (jit, plain, jax)] + [f"{ratios[-1]:.1f}"]
        cells += [f"{x.first:.2f}" for x in (jit, cached, jax)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    if ratios:
        notes.insert(0, f"Geometric mean over JAX: {statistics.geometric_mean(ratios):.1f}.")
    print("", *notes, sep="\n")
    if has_failed:
        raise typer.Exit(1)
