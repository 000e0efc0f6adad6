"""Timing each program in each library, in a process of its own, and checking the results."""

from __future__ import annotations

import multiprocessing
import os
import statistics
import tempfile
import time
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from benchmarks.programs import dialects
from benchmarks.programs.models import PROGRAMS

_TIME_LIMIT = 90  # seconds
_WITH_DRJIT = "Kalman bank, 4 states"


class Timing(NamedTuple):
    """The seconds of the first call and of a later one, and the results."""

    first: float
    later: float
    results: list[Any]


def _leaves(tree: Any) -> list[Any]:
    return [x for each in tree for x in _leaves(each)] if isinstance(tree, tuple) else [tree]


def _time(name: str, library: str, seconds: float) -> Timing:
    xp = dialects.of_jax() if library == "JAX" else dialects.of_phi()
    if seconds:  # so that the first call is not charged for loading the library's compiler
        xp.wait(xp.jit(xp.sin)(xp.put(np.zeros(3))))
    function, arguments = PROGRAMS[name](xp, np.random.default_rng(0))
    if library == "Dr.Jit":
        from benchmarks.programs import with_drjit

        call = with_drjit.kalman(*arguments)
    else:
        placed = [tuple(map(xp.put, x)) if isinstance(x, tuple) else xp.put(x) for x in arguments]
        call = partial(function if library == "plain" else xp.jit(function), *xp.wait(placed))
    times: list[float] = []
    while not times or (seconds and (len(times) < 4 or sum(times[1:]) < seconds)):
        start = time.perf_counter()
        result = xp.wait(call())
        times.append(time.perf_counter() - start)
    return Timing(
        times[0], statistics.median(times[1:] or times), list(map(np.asarray, _leaves(result)))
    )


def _in_new_process(name: str, library: str, seconds: float) -> Timing | None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_time, (name, library, seconds)).get(_TIME_LIMIT)
        except Exception as error:
            typer.echo(f"{library} failed on {name}: {error!r}", err=True)
            return None


def _with_spare_threads(name: str, seconds: float) -> Timing | None:
    """JAX's batched LAPACK calls can hang inside a loop, if they wait on a pool of two threads."""
    os.environ["PJRT_NPROC"] = str(4 * (os.cpu_count() or 1))
    try:
        return _in_new_process(name, "JAX", seconds)
    finally:
        del os.environ["PJRT_NPROC"]


def _agrees(found: Timing, reference: Timing) -> bool:
    """An iteration that stops at a tolerance agrees to no more than that."""
    return all(
        x.shape == y.shape
        and abs(x - y).max() <= max(1e-5, 1000 * np.finfo(y.dtype).eps) * abs(y).max()
        for x, y in zip(found.results, reference.results, strict=True)
    )


def programs(
    only: Annotated[str, typer.Option(help="Take the programs whose names have this text.")] = "",
    seconds: Annotated[float, typer.Option(min=0.01, help="Time spent on each library.")] = 2,
) -> None:
    """Time whole programs under phi.jit on the CPU, beside JAX, Dr.Jit and plain calls."""
    columns = "jit ms", "plain ms", "JAX ms", "over JAX", "first call s", "cached s", "JAX first s"
    print(f"| program | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    ratios, notes, has_failed = [], [], False
    for name in (name for name in PROGRAMS if only.lower() in name.lower()):
        with tempfile.TemporaryDirectory() as os.environ["PHI_CACHE_DIR"]:
            jit, cached = _in_new_process(name, "jit", seconds), _in_new_process(name, "jit", 0)
        peers = ["plain", "JAX", *["Dr.Jit"] * (name == _WITH_DRJIT)]
        found = {library: _in_new_process(name, library, seconds) for library in peers}
        found["JAX"] = found["JAX"] or _with_spare_threads(name, seconds)
        plain, jax, drjit = found["plain"], found["JAX"], found.get("Dr.Jit")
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
        cells = [f"{1e3 * x.later:,.2f}" for x in (jit, plain, jax)] + [f"{ratios[-1]:.1f}"]
        cells += [f"{x.first:.2f}" for x in (jit, cached, jax)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    if ratios:
        notes.insert(0, f"Geometric mean over JAX: {statistics.geometric_mean(ratios):.1f}.")
    print("", *notes, sep="\n")
    if has_failed:
        raise typer.Exit(1)
