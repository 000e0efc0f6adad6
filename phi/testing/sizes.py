"""Trying each dim and the batch on both sides of the usual limits of tiles, blocks and grids."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from phi.core.dtypes import DType, as_dtype, is_half, is_inexact, limits_of
from phi.core.records.call import Call
from phi.testing import cases, kernels
from phi.testing.cases import Case, Layout
from phi.testing.compare import in_double, largest, precision
from phi.testing.gradients import Derivatives
from phi.testing.layouts import MAX_ELEMENTS, Layouts
from phi.testing.routes import Fault, Route

# Each rung is 4 or 8 times the last, so that the time of one foretells that of the next.
_RUNGS = ((31, 32, 33), (127, 128, 129), (1024, 1025), (4097,), (16385,), (65535, 65537))
_FEW_RUNGS = ((33,), (129,), (1025,))  # for the other dtypes, and for gradients
_SECONDS = 4  # shared among the ladders of the first dtype, and again among all the others
_MAX_DIFFERENTIATED = 20_000  # elements

Ladder = Callable[[int], Iterable[Layout]]


@dataclass
class Sweep:
    """The large cases on one device, for the usual dispatch there and for each of its kernels."""

    whole: Route
    routes: Sequence[Route]
    peers: Sequence[Route]
    parts: Collection[str]

    def run(self, layouts: Layouts, names: Sequence[str]) -> None:
        """Climb every ladder in the first dtype, and a part of each in the other inexact ones."""
        report, ladders = self.whole.report, layouts.ladders()
        if layouts.has_given_shapes:
            report.skip("large dims: only the shapes under `samples` are known to be valid")
        kept = [as_dtype(x) for turn, x in enumerate(names) if not turn or is_inexact(as_dtype(x))]
        for dtype, (subject, ladder) in itertools.product(kept, ladders.items()):
            is_first = dtype == kept[0]
            seconds = _SECONDS / len(ladders) / (1 if is_first else len(kept))
            if not report.failures and (size := self._climb(ladder, dtype, is_first, seconds)):
                report.skip(f"sizes from {size:,} for {subject}, which would take too long")

    def _climb(self, ladder: Ladder, dtype: DType, is_first: bool, seconds: float) -> int | None:
        """Stop before a rung that would take more than `seconds`, and return its size."""
        before = last = 0.0
        latest: Call | None = None
        for rung in _RUNGS if is_first else _FEW_RUNGS:
            calls = {n: call for n in rung if (call := self._call(ladder(n), dtype))}
            if latest and calls:
                growth = sum(map(_elements, calls.values())) / _elements(latest)
                growth = max(growth, len(calls) * last / before if before else 0)
                if last * growth > seconds:  # but that run may have compiled, or been held up
                    last = min(last, self._check_kernels(latest))
                if last * growth > seconds:
                    return min(calls)
            before = last
            for n, latest in calls.items():
                last = self._check_kernels(latest)
                if self.whole.report.failures:
                    return None
                if is_first and (n,) in _FEW_RUNGS and 8 * last < seconds:
                    self._check_gradient(latest)
        return None

    def _call(self, layouts: Iterable[Layout], dtype: DType) -> Call | None:
        """Return the first that is valid and has a kernel, unless it is too large."""
        for layout in layouts:
            call = cases.try_analyse(self.whole.op, layout, dtype)
            if call and any(route.accepts(call) for route in self.routes):
                return call if _elements(call) <= MAX_ELEMENTS else None
        return None

    def _check_kernels(self, call: Call) -> float:
        """Return the seconds that it took."""
        start, report = time.perf_counter(), self.whole.report
        case = self.whole.within_domain(cases.draw(call, report.seed))
        for route in self.routes:
            if route.accepts(call):
                kernels.check_kernel(route, case, self.peers, self.parts)
        if report.failures and self._overflows(case):
            report.failures.clear()
            report.skip(f"values with {case.label}, whose result is beyond {case.dtype}")
        return time.perf_counter() - start

    def _overflows(self, case: Case) -> bool:
        """A product of many numbers may leave the range, and then anything can come of it."""
        with suppress(Exception):
            if wide := in_double(case):
                outputs = case.op.flatten_result(self.whole.run(wide))
                return largest(*outputs) > float(limits_of(precision(case.arrays)).max)
        return False

    def _check_gradient(self, call: Call) -> None:
        """With no reference, this alone notices a kernel that leaves elements out."""
        draws = (cases.draw(call, self.whole.report.seed, f"large {turn}") for turn in range(3))
        case = next(draws)
        if kernels.VALUES in self.parts and case.size <= _MAX_DIFFERENTIATED:
            with self.whole.checking("gradient", case):
                # Among so many elements, a step may cross a kink. A fault shows in every draw.
                if (fault := self._gradient_fault(case)) and all(map(self._gradient_fault, draws)):
                    raise fault

    def _gradient_fault(self, case: Case) -> Fault | None:
        found = Derivatives(self.whole, case)
        is_finite = all(np.isfinite(y).all() for y in found.outputs.values())
        try:
            if found.positions and is_finite and not is_half(found.point[0].dtype):
                found.check_first_order()
        except Fault as fault:
            return fault
        return None


def _elements(call: Call) -> int:
    return max((x.size or 1 for x in (*call.inputs, *call.outputs) if x), default=1)
