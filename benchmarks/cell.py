"""Timing every library on one case."""

from __future__ import annotations

import contextlib
import math
import sys
import traceback
from dataclasses import asdict
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch

from benchmarks import timing
from benchmarks.cases import Case
from benchmarks.libraries import Library, Way
from benchmarks.problems import INFALLIBLE

Row = dict[str, Any]


class Entry(NamedTuple):
    """One way of one library, and whether it counts as checking for failure."""

    name: str
    library: Library
    way: Way
    checks: bool


def entries(libraries: dict[str, Library], case: Case, checked: bool) -> list[Entry]:
    """List the ways to time. Those that only add a check are left out unless `checked`."""
    return [
        Entry(name, library, way, checked and (way.checks or case.op in INFALLIBLE))
        for name, library in libraries.items()
        for way in library.ways(case)
        if checked or not way.is_extra
    ]


def run(case: Case, entries: list[Entry], budget: float) -> Row:
    """Time every entry and return the record of the case. A failure is printed and recorded."""
    hopeless = _hopeless(case, entries)
    timings: dict[Entry, timing.Timing] = {}
    errors: dict[Entry, str] = {}
    for entry in entries:
        if entry in hopeless:
            continue
        best = _best(entry, {rival: found.seconds for rival, found in timings.items()})
        try:
            timings[entry] = timing.measure(entry.library, entry.way, case, budget, best)
        except Exception as error:
            errors[entry] = f"{error!r:.300}"
            if entry.name == "Phi":
                print(f"\n!!! PHI FAILED on {case}\n{traceback.format_exc()}", file=sys.stderr)
            else:
                print(f"{_label(entry)} failed on {case}: {errors[entry]}", file=sys.stderr)

    slowest_first = sorted(timings, key=lambda entry: -timings[entry].seconds)
    fastest = {entry.name: timings[entry] for entry in slowest_first}
    ours = fastest.get("Phi")
    peers = [entry for entry in slowest_first if entry.name != "Phi"]

    def ratio(rivals: list[Entry]) -> float | None:
        return timings[rivals[-1]].seconds / ours.seconds if ours and rivals else None

    return {
        **asdict(case),
        "seconds": {name: found.seconds for name, found in fastest.items()},
        "floor": _floor(case.device, ours.nbytes) if ours else None,
        "ratio": ratio(peers),
        "checked_ratio": ratio([entry for entry in peers if entry.checks]),
        "scaled": [name for name, found in fastest.items() if found.is_scaled],
        "ways": {_label(entry): found.seconds for entry, found in timings.items()},
        "skipped": list(map(_label, hopeless)),
        "errors": {_label(entry): error for entry, error in errors.items()},
    }


def _label(entry: Entry) -> str:
    return f"{entry.name} {entry.way.name}"


def _best(entry: Entry, seconds: dict[Entry, float]) -> float:
    """Return the time that a peer's way must beat to enter either ratio."""
    rivals = [rival for rival in seconds if rival.name != "Phi" and rival.checks >= entry.checks]
    return min(map(seconds.__getitem__, rivals), default=math.inf)


def _hopeless(case: Case, entries: list[Entry]) -> list[Entry]:
    """Find the peers' ways that are slow, and far behind, already at a quarter of a large size."""
    if not case.quarter:
        return []
    seconds = {}
    for entry in entries:
        with contextlib.suppress(Exception):  # it is reported at the full size
            trial = timing.Trial(entry.library, entry.way, case.quarter)
            rough = trial.rough()
            trial.check()
            seconds[entry] = rough
    return [
        entry
        for entry, own in seconds.items()
        if entry.name != "Phi" and own > max(0.02, timing.BEHIND * _best(entry, seconds))
    ]


def _floor(device: str, nbytes: float) -> float:
    """Return the time to read the inputs and write the outputs once, at the speed of a copy."""
    if device == "gpu":
        return nbytes / gpu_bandwidth()
    source = np.ones(int(nbytes) // 32 + 1, np.complex128)  # the size decides which cache holds it
    return timing.taking_turns([source.copy], 0.02)[0]


@cache
def gpu_bandwidth() -> float:
    """Return the bytes read and written in a second by a copy far larger than the caches."""
    source = torch.zeros(2**28, device="cuda")
    target = torch.empty_like(source)

    def copy() -> None:
        target.copy_(source)
        torch.cuda.synchronize()

    return 2 * source.nbytes / timing.taking_turns([copy], 0.05)[0]
