"""Finding the calls that an op's backward makes to backward_ops, whose kernels need real inputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from phi.core.records.call import Call
from phi.core.tensor import Tensor, meta_of, plain
from phi.core.trace import Leaf, Trace
from phi.testing.cases import Case, case_of
from phi.testing.gradients import Derivatives, subsets
from phi.testing.report import Report
from phi.testing.routes import Route, fetch


class _CotangentTrace(Trace):
    """Follows a cotangent through the backward pass, and keeps the backward_op calls it meets."""

    def __init__(self) -> None:
        super().__init__()
        self.cases: list[Case] = []

    def follow(self, value: Any) -> Tensor:
        return Tensor(value, meta_of(value), self, (Leaf(), 0))

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        arrays = list(map(plain, inputs))
        if call.op.is_gradient:
            on_host = [None if x is None else fetch(x) for x in arrays]
            self.cases.append(case_of(call.op, call.regroup(on_host), call.attributes))
        return call.op.map_result(self.follow, call.run(*arrays))


def backward_cases(route: Route, case: Case, depth: int = 3) -> Iterator[Case]:
    """Yield the backward_op calls of a case, and those of their own backward passes."""
    # What is left out or fails here is for the gradient check to report.
    unreported = Route(Report(case.op.name, route.report.seed), case.op, route.device)
    for found in _traced_calls(unreported, case) if depth else ():
        yield found
        if found.op.backward is not None:
            yield from backward_cases(route, found, depth - 1)


def _traced_calls(route: Route, case: Case) -> list[Case]:
    """Return the backward_op calls of a case, for each subset of its outputs."""
    cases: list[Case] = []
    with suppress(Exception):
        found = Derivatives(route, case)
        pull = found.pullback(list(map(route.put, found.point)), range(len(found.point)))
        for used in subsets(range(len(found.weights))):
            trace = _CotangentTrace()
            weights = enumerate(map(route.put, found.weights))
            with suppress(Exception):
                pull([trace.follow(w) if i in used else None for i, w in weights])
            trace.is_active = False
            cases += trace.cases
    return cases
