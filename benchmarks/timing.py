"""Timing one way on one case."""

from __future__ import annotations

import gc
import math
import os
import statistics
import time
import timeit
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.cases import Case
from benchmarks.libraries import Function, Library, Way

# On the CPU this also lets the idle threads of the library before stop spinning.
_WARM_UP_SECONDS = {"cpu": 0.1, "gpu": 0.005}
_SLOW_SECONDS = 0.25  # a longer call is scaled up from a slice, if it can be
_SLICE_SECONDS = 0.003  # a shorter call says more about launch overhead than about the work
BEHIND = 3  # a way that is this many times slower than the best needs no precise time
# JAX's batched LAPACK calls can hang, if they wait on a pool of two threads.
SPARE_JAX_THREADS = str(4 * (os.cpu_count() or 1))


class WrongResultError(Exception):
    """A library's answer does not match the reference."""


@dataclass(frozen=True)
class Timing:
    """The time of a call, and the bytes of its inputs and outputs."""

    seconds: float
    nbytes: float
    is_scaled: bool = False


class Trial:
    """A way, bound to a case's inputs or to their first `count` matrices."""

    def __init__(self, library: Library, way: Way, case: Case, count: int | None = None) -> None:
        self._library, self._case, self._inputs = library, case, case.inputs(count)
        arrays = list(map(library.put, self._inputs))
        self._call = way.bind(*arrays)
        self._result: Any = None

    def run(self) -> float:
        """Return the wall time of one call, with the device waited for."""
        call, wait = self._call, self._library.wait
        start = time.perf_counter()
        result = call()
        wait(result)
        elapsed = time.perf_counter() - start
        self._result = result
        return elapsed

    def rough(self) -> float:
        """Return a time from few calls. The first may have to load code."""
        self.run()
        once = self.run()
        return min(once, self.run()) if once < 0.1 else once

    def check(self) -> int:
        """Check the last result, and return the bytes of the inputs and outputs."""
        outputs = self._library.get(self._case, self._result)
        if not self._case.is_solved_by(self._inputs, outputs):
            raise WrongResultError("the residuals are too large")
        return sum(x.nbytes for x in (*self._inputs, *outputs))


def slices(library: Library, case: Case) -> list[int]:
    """Return the counts on which to try a library before it is given the whole batch."""
    counts = [2 * 8**power for power in range(5)] if library.may_loop(case) else []
    counts = [count for count in counts if 2 * count <= case.count]
    return counts if len(counts) > 1 else []


def measure(
    library: Library, way: Way, case: Case, budget: float, best: float = math.inf
) -> Timing:
    """Return the median time of a call, having checked its result. `best` is the time to beat."""
    if scaled := _scaled_up(library, way, case):
        return scaled
    trial = Trial(library, way, case)
    first = trial.run()
    if first > 1 and case.quarter:  # the code was loaded at a quarter of the size
        return Timing(first, trial.check())
    warm_up = min(budget, _WARM_UP_SECONDS[case.device])
    deadline = time.perf_counter() + warm_up
    times = [trial.run()]
    while times[0] < warm_up and time.perf_counter() < deadline:
        times = [trial.run()]
    repeats = 5 if times[0] < 0.02 else 3 if times[0] < _SLOW_SECONDS else 1
    if min(first, times[0]) > BEHIND * best:
        repeats, budget = max(1, repeats - 2), budget / 10
    deadline = time.perf_counter() + budget - sum(times)
    while len(times) < repeats or time.perf_counter() < deadline:
        times.append(trial.run())
    return Timing(statistics.median(times), trial.check())


def _scaled_up(library: Library, way: Way, case: Case) -> Timing | None:
    """Extrapolate a slow way from growing slices, once its time grows in step with them."""
    last_count, last = 0, math.inf
    for count in slices(library, case):
        trial = Trial(library, way, case, count)
        seconds = trial.rough()
        if seconds > max(_SLICE_SECONDS, 5 * last):  # each slice is 8 times the last
            whole = seconds + (seconds - last) / (count - last_count) * (case.count - count)
            if whole < _SLOW_SECONDS:
                return None
            return Timing(whole, trial.check() * case.count / count, is_scaled=True)
        last_count, last = count, seconds
    return None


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
