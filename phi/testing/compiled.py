"""The check that `jit` changes neither an op's results nor its gradients."""

from __future__ import annotations

from typing import Any

from phi import transforms
from phi.compiler.compiling import jit
from phi.testing.cases import Case
from phi.testing.compare import allowing_for_conditioning, assert_close
from phi.testing.gradients import Derivatives, grad_of, substituted
from phi.testing.routes import Fault, Route, fetch, observe
from phi.transforms.staging import ValueNeeded


def check_jit(route: Route, case: Case) -> None:
    """Compare one compiled function of the results and the gradients with the plain call."""
    if not route.device.backend.compiler():  # then `jit` is the plain call
        return
    if not case.op.is_pure:
        route.report.skip("jit: the op is not pure, so two calls need not agree")
    elif not all(meta is None or meta.is_known for meta in case.call.outputs):
        route.report.skip("jit: the shapes of the outputs depend on the values")
    else:
        try:
            _compare(route, case)
        except ValueNeeded:
            route.report.skip("jit: a rule or an `invoke` reads values, so it cannot be traced")
        except Exception as error:
            route.note("jit", case, error)
        else:
            route.report.checks["jit"] += 1


def _compare(route: Route, case: Case) -> None:
    derivatives = Derivatives(route, case)
    positions = derivatives.positions
    weights = dict(zip(derivatives.outputs, map(route.put, derivatives.weights), strict=True))

    def results(inputs: list[Any], weights: dict[str, Any]) -> dict[str, Any]:
        def observed(*arguments: Any) -> dict[str, Any]:
            return observe(case, route.apply(case, substituted(inputs, positions, arguments)))

        if not positions:
            return observed()
        outputs, pull = transforms.vjp(observed, *(inputs[i] for i in positions))
        grads = pull({name: weights.get(name) for name in outputs})
        return {**outputs, **dict(zip(map(grad_of, derivatives.names), grads, strict=True))}

    def run(function: Any, arrays: Any) -> dict[str, Any]:
        found = function(list(map(route.put, arrays)), weights)
        return {name: fetch(y) for name, y in found.items()}

    try:
        wanted = run(results, case.arrays)
    except Exception:  # the checks of derivatives report why
        positions, derivatives.names = [], []
        wanted = run(results, case.arrays)
    found = run(jit(results), case.arrays)

    def compare(slack: float) -> None:
        for name, want in wanted.items():
            if (got := found[name]).dtype != want.dtype:
                raise Fault(name, f"is {got.dtype}, but the plain call gives {want.dtype}")
            assert_close(name, got, want, "the plain call", case, slack)

    allowing_for_conditioning(case, compare, lambda arrays: list(run(results, arrays).values()))
