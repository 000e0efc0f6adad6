"""Timing one library on one case."""

from __future__ import annotations

import statistics
import time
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
    count = len(case.expected)
    probe = min(count, _PROBE_ITEMS)
    per_item = _median(library, way, case, probe, 0) / probe
    if per_item * count > _SLOW_SECONDS:
        larger = min(count, 16 * probe)  # launch overhead dominates the probe on a GPU
        per_item = _median(library, way, case, larger, 0) / larger
        if per_item * count > _SLOW_SECONDS:
            return per_item * count
    return _median(library, way, case, count, budget)


def _median(library: Library, way: Function, case: Case, count: int, budget: float) -> float:
    inputs = [library.put(array[:count]) for array in case.inputs]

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
    while len(times) < (7 if budget else 2) or time.perf_counter() < deadline:
        elapsed, result = run()
        times.append(elapsed)
    if not case.is_solved_by(library.get(result)):  # the last timed result
        raise WrongResultError
    return statistics.median(times)
