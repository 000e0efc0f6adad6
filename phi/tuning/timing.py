"""Timing the ways to run one call side by side, once they are seen to agree."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from phi.core.devices.backend import Device
from phi.core.records.call import Call
from phi.testing.cases import Case
from phi.testing.compare import assert_same_result
from phi.testing.routes import Fault, Route, fetch

# Each is timed in some rounds, each of enough calls to last a while. Its best round counts.
_ROUNDS, _ROUND_SECONDS, _MAX_CALLS, _ENOUGH_SECONDS = 5, 1e-3, 16, 0.2


class Timings(NamedTuple):
    """By name, the seconds that a call takes, or why a kernel does not count."""

    seconds: dict[str, float]
    rejected: dict[str, str]


def time_routes(routes: Mapping[str, Route], case: Case, inputs: Sequence[Any]) -> Timings:
    """Time those that agree with the first, whose own errors are raised."""
    (default, first), *others = routes.items()
    with np.errstate(all="ignore"):
        result, run = _first_run(first, case, inputs)
        runs, rejected = {default: run}, {}
        for name, route in others:
            try:
                found, run = _first_run(route, case, inputs)
                assert_same_result(case, found, result, default, first)
                runs[name] = run
            except Fault as fault:
                rejected[name] = f"{fault.argument or 'it'} {fault}"
            except Exception as error:
                rejected[name] = f"{type(error).__name__}: {error}"
        return Timings(_in_turn(runs, first.device), rejected)


def _first_run(route: Route, case: Case, inputs: Sequence[Any]) -> tuple[Any, Callable[[], Any]]:
    """This one may compile, so it is not timed."""
    checked, unchecked = route.runners(case, inputs)
    return route.op.map_result(fetch, checked(*inputs)), partial(unchecked, *inputs)


def _in_turn(runs: Mapping[str, Callable[[], Any]], device: Device) -> dict[str, float]:
    """Take turns, so that a burst of other work does not count against one alone."""
    best = {name: _seconds(run, 1, device) for name, run in runs.items()}
    for done in range(1, _ROUNDS):
        for name, run in runs.items():
            if done * best[name] < _ENOUGH_SECONDS:
                count = min(int(_ROUND_SECONDS / best[name]) + 1, _MAX_CALLS)
                best[name] = min(best[name], _seconds(run, count, device))
    return best


def _seconds(run: Callable[[], Any], count: int, device: Device) -> float:
    ctx = device.backend.context("", device, ())

    def now() -> float:
        device.run(ctx.after_pending_work, lambda: None)()
        return time.perf_counter()

    start = now()
    for _ in range(count):
        run()
    return max(now() - start, 1e-9) / count


def numbered(names: Iterable[str]) -> list[str]:
    """Tell equal names apart, as those of two lambdas."""
    names = list(names)
    counts = (names[: position + 1].count(name) for position, name in enumerate(names))
    return [name + f"#{n}" * (n > 1) for name, n in zip(names, counts, strict=True)]


def spelt(call: Call) -> str:
    """Write a call's arguments as `phi explain` and `phi bench` read them."""

    def array(x: Any) -> str:
        if isinstance(x, list):
            return f"[{','.join(map(array, x))}]"
        return f"{x.dtype}[{','.join(map(str, x.shape))}]" if x else "None"

    changed = (
        f"{item.name}={value if item.kind == 'dtype' else repr(value).replace(', ', ',')}"
        for item, value in zip(call.op.attributes, call.attributes.values(), strict=True)
        if item.kind != "device" and not item.is_default(value)
    )
    return " ".join([*map(array, call.regroup(call.inputs)), *changed])


def readable(seconds: float) -> str:
    """Write a time in the unit that suits it."""
    return f"{seconds * 1e6:.1f} us" if seconds < 1e-3 else f"{seconds * 1e3:,.2f} ms"
