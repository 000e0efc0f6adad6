"""Timing one library on one case."""

from __future__ import annotations

import gc
import statistics
import sys
import time
import timeit
from collections.abc import Sequence
from typing import Any

from benchmarks.cases import Case
from benchmarks.libraries import Function, Library

_WARM_UP_SECONDS = 0.1  # also lets the idle threads of the library before stop spinning
_SLOW_SECONDS = 0.25
_PROBE_ITEMS = 256


class WrongResultError(Exception):
    """A library's answer does not match the reference."""


def seconds_per_call(library: Library, way: Function, case: Case, budget: float) -> float:
    """Return the median wall time of a call, with inputs resident and the device waited for.

    A way that would take over a quarter of a second is timed on a slice, and scaled up.
    """
    count = len(case.inputs[0])
    if count == 1:
        return _median(library, way, case, 0, budget)
    probe = min(count, _PROBE_ITEMS)
    per_item = _median(library, way, case, probe, 0) / probe
    if per_item * count > _SLOW_SECONDS:
        larger = min(count, 16 * probe)  # launch overhead dominates the probe on a GPU
        per_item = _median(library, way, case, larger, 0) / larger
        if per_item * count > _SLOW_SECONDS:
            return per_item * count
    return _median(library, way, case, count, budget)


def _median(library: Library, way: Function, case: Case, count: int, budget: float) -> float:
    """Time the first `count` matrices or, for 0, the first alone and without a batch dim."""
    inputs = [library.put(array[:count] if count else array[0]) for array in case.inputs]

    def run() -> tuple[float, Any]:
        start = time.perf_counter()
        result = way(*inputs)
        library.wait(result)
        return time.perf_counter() - start, result

    run()
    deadline = time.perf_counter() + min(budget, _WARM_UP_SECONDS)
    while time.perf_counter() < deadline:
        run()
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while len(times) < (5 if budget else 2) or time.perf_counter() < deadline:
        elapsed, result = run()
        times.append(elapsed)
    outputs = result if isinstance(result, tuple | list) else [result]  # the last timed result
    if not case.is_solved_by(list(map(library.get, outputs))):
        raise WrongResultError
    return statistics.median(times)


def fastest(name: str, library: Library, case: Case, budget: float) -> float | None:
    """Return the time of a library's fastest way, or None if it has none that works."""
    times = []
    for number, way in enumerate(library.ways.get(case.op, []), 1):
        try:
            times.append(seconds_per_call(library, way, case, budget))
        except Exception as error:
            if name == "Phi":
                raise
            print(f"{name}'s way {number} for {case.op} failed: {error!r}", file=sys.stderr)
    return min(times, default=None)


def taking_turns(functions: Sequence[Function], budget: float, repeats: int = 1) -> list[float]:
    """Return each function's median time. They alternate, so that all meet the same noise."""
    times: list[list[float]] = [[] for _ in functions]
    for function in functions:
        function()
    deadline = time.perf_counter() + budget
    while len(times[0]) < 5 or time.perf_counter() < deadline:
        for function, own in zip(functions, times, strict=True):
            own.append(timeit.timeit(function, "gc.enable()", number=repeats, globals={"gc": gc}))
    return [statistics.median(own) / repeats for own in times]
