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


class _Listener(Trace):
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


def backward_cases(route: Route, case: Case, seed: int, depth: int = 3) -> Iterator[Case]:
    """Yield the backward_op calls of a case, and those of their own backward passes."""
    for found in _heard(route, case, seed) if depth else ():
        yield found
        if found.op.backward is not None:
            yield from backward_cases(Route(found.op, route.device), found, seed, depth - 1)


def _heard(route: Route, case: Case, seed: int) -> list[Case]:
    """Return the backward_op calls of a case, for each subset of its outputs."""
    cases: list[Case] = []
    with suppress(Exception):  # the gradient check reports a backward that fails
        found = Derivatives(Report(case.op.name, seed), route, case)
        pull = found.pullback(list(map(route.put, found.point)), range(len(found.point)))
        for used in subsets(range(len(found.weights))):
            listener = _Listener()
            weights = enumerate(map(route.put, found.weights))
            with suppress(Exception):
                pull([listener.follow(w) if i in used else None for i, w in weights])
            listener.is_active = False
            cases += listener.cases
    return cases
