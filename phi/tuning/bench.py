"""Timing every way to run an op, on calls that are given or drawn from its spec."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from phi.core.devices.backend import Device
from phi.core.dispatch import selection
from phi.core.records.call import Call
from phi.core.records.op import Op
from phi.testing import cases
from phi.testing.checker import Checker
from phi.testing.report import Report
from phi.testing.routes import Route
from phi.tuning import timing

_SMALL, _LARGE = 32, 16_384  # for a dim and for the batch


def usual_calls(op: Op, dtype: str | None) -> list[Call]:
    """Return a small call, and for the batch and each dim, larger ones."""
    checker = Checker(Report(op.name, 0), op)
    layouts, dtype = checker.layouts, dtype or next(iter(checker.dtypes), "float64")
    groups = [layouts.ordinary]
    for subject, ladder in layouts.ladders().items() if layouts.ordinary else ():
        sizes = (256, _LARGE) if subject == "the batch" else (_SMALL, 256)
        groups += [list(ladder(size)) for size in sizes]
    calls = []
    for group in groups:  # users most often leave the attributes alone
        valid = filter(None, (checker.call(layout, dtype) for layout in group))
        calls += sorted(valid, key=_changed_attributes)[:1]
    return list({timing.spelt(call): call for call in calls}.values())


def _changed_attributes(call: Call) -> int:
    return sum(not item.is_default(call.attributes[item.name]) for item in call.op.attributes)


def time_call(call: Call, devices: Sequence[Device]) -> Iterator[tuple[str, timing.Timings]]:
    """Yield each backend that can run a call, and its timings with the default's first."""
    case = cases.draw(call, 0)
    for device in devices:
        backend = device.backend.name
        whole = Route(Report(call.op.name, 0), call.op, device)
        kernels = [*selection.candidates(call, backend), *[None] * bool(call.op.composite)]
        names = timing.numbered(kernel.name if kernel else "invoke" for kernel in kernels)
        if routes := dict(zip(names, map(whole.only, kernels), strict=True)):
            yield backend, timing.time_routes(routes, case, list(map(whole.put, case.arrays)))
