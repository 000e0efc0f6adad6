"""The check of `vmap` against a loop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from phi import transforms
from phi.testing.cases import Case, draw
from phi.testing.compare import assert_close
from phi.testing.gradients import subsets
from phi.testing.report import Report
from phi.testing.routes import Route, fetch, observe

COUNT = 3


def check_vmap(report: Report, route: Route, case: Case) -> None:
    """Map over each subset of the inputs, along their first and last axes in turn."""
    if not all(meta is None or meta.is_known for meta in case.call.outputs):
        report.skip("vmap: the shapes of the outputs depend on the values")
        return
    draws = [draw(case.call, report.seed, f"vmap {i}").arrays for i in range(COUNT)]
    present = [position for position, x in enumerate(case.arrays) if x is not None]
    for turn, mapped in enumerate(subsets(present)):
        with route.checking(report, "vmap", case):
            _check(route, case, draws, mapped, axis=-((turn + case.size) % 2))


def _check(
    route: Route, case: Case, draws: Sequence[Sequence[Any]], mapped: Sequence[int], axis: int
) -> None:
    def function(*arguments: Any) -> dict[str, Any]:
        given = dict(zip(mapped, arguments, strict=True))
        inputs = [given[i] if i in given else route.put(x) for i, x in enumerate(case.arrays)]
        return observe(case, route.apply(case, inputs))

    items = [function(*(route.put(arrays[i]) for i in mapped)) for arrays in draws]
    stacks = [route.put(np.stack([arrays[i] for arrays in draws], axis)) for i in mapped]
    source = f"a loop over {', '.join(case.call.declared[i].name for i in mapped)}"
    for name, got in transforms.vmap(function, in_axes=axis)(*stacks).items():
        assert_close(name, fetch(got), np.stack([fetch(y[name]) for y in items]), source, case)
