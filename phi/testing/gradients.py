"""The checks of derivatives: reverse mode to second order and forward mode, by differences."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from phi import transforms
from phi.core.dtypes import epsilon, is_complex, is_inexact
from phi.core.records.op import CONSTANT
from phi.testing import values
from phi.testing.cases import Case, sample_of
from phi.testing.compare import (
    allowing_for_conditioning,
    assert_close,
    assert_within,
    largest,
    precision,
    widened,
)
from phi.testing.routes import Fault, Route, fetch, observe

Function = Callable[..., list[Any]]

# By bits of precision: the step of a central difference, and the relative error to allow.
_DIFFERENCES = {64: (1e-5, 1e-7), 32: (4e-3, 5e-3), 16: (6e-2, 1e-1)}
# A step may cross a kink or a jump, or be too long for a sharp bend. Shorter ones then decide.
_RETRIES = {64: (1, 1 / 2, 1 / 16, 1 / 128), 32: (1, 1 / 4, 1 / 16), 16: (1, 1 / 2)}


def subsets(items: Sequence[int]) -> list[tuple[int, ...]]:
    """Return the non-empty subsets, the whole first. Of over four items, only the extremes."""
    count = len(items)
    sizes = [n for n in range(count, 0, -1) if count <= 4 or n in (1, count - 1, count)]
    return [subset for size in sizes for subset in itertools.combinations(items, size)]


def substituted(items: Sequence[Any], positions: Sequence[int], new: Sequence[Any]) -> list[Any]:
    """Return the items, with new ones at some positions."""
    replaced = dict(zip(positions, new, strict=True))
    return [replaced.get(i, item) for i, item in enumerate(items)]


class Differences:
    """Central differences of a function, along one direction for each argument."""

    def __init__(
        self, route: Route, function: Function, point: Sequence[Any], directions: Sequence[Any]
    ) -> None:
        self.point, self.directions = point, directions
        self._route, self._function = route, function
        self.outputs = self._evaluate(point)
        dtype = precision([*point, *self.outputs])
        self._bits = 8 * dtype.itemsize
        self._step, self._tolerance = _DIFFERENCES[self._bits]
        self._rounding = epsilon(dtype) / self._step
        self._slopes: dict[tuple[int, float], list[Any]] = {}

    def slopes(self, argument: int, fraction: float) -> list[Any]:
        """Return the derivative of each output, by a step of some fraction of the usual one."""
        if (argument, fraction) not in self._slopes:
            step = self._step * fraction
            pairs = zip(self._moved(argument, step), self._moved(argument, -step), strict=True)
            slopes = [np.asarray((widened(a) - widened(b)) / (2 * step)) for a, b in pairs]
            self._slopes[argument, fraction] = slopes
        return self._slopes[argument, fraction]

    def _evaluate(self, arrays: Sequence[Any]) -> list[Any]:
        return list(map(fetch, self._function(*map(self._route.put, arrays))))

    def _moved(self, argument: int, step: float) -> list[Any]:
        x = self.point[argument]
        moved = (x + step * self.directions[argument]).astype(x.dtype)
        return self._evaluate(substituted(self.point, [argument], [moved]))

    def verify(self, name: str, got: Any, terms: Callable[[float], Any], source: str) -> None:
        """Compare a derivative with the sum of `terms(fraction)` over its first axis."""
        faults: list[Fault] = []
        for fraction in _RETRIES[self._bits]:
            measured = terms(fraction)
            if faults and self._bits == 64:  # Richardson's extrapolation, for sharp bends
                measured = (4 * terms(fraction / 2) - measured) / 3
            size = largest(abs(measured).sum(0))
            count = len(measured) ** 0.5
            allowed = self._tolerance * size + 8 * count * self._rounding * largest(*self.outputs)
            if faults:
                # Where the terms of the function cancel, only the scatter shows their rounding.
                scatter = largest(measured.sum(0) - terms(1).sum(0))
                allowed += min(4 * scatter, 100 * count * self._rounding * (self._bits == 64))
            try:
                return assert_within(name, got, np.asarray(measured.sum(0)), source, allowed)
            except Fault as fault:
                faults.append(fault)
        raise faults[0]

    def verify_gradient(self, name: str, argument: int, grad: Any, weights: Sequence[Any]) -> None:
        """Check the gradient of a weighted sum of the outputs. A weight of None is no use."""
        x = self.point[argument]
        if (grad.shape, grad.dtype) != (x.shape, x.dtype):
            found = f"{grad.dtype} of shape {grad.shape}"
            raise Fault(name, f"is {found}, but its input is {x.dtype} of shape {x.shape}")

        def terms(fraction: float) -> Any:
            pairs = zip(weights, self.slopes(argument, fraction), strict=True)
            return np.concatenate([_products(w, slope) for w, slope in pairs if w is not None])

        got = np.asarray(_products(grad, self.directions[argument]).sum())
        self.verify(f"{name} along a random direction", got, terms, "a finite difference")


class Derivatives:
    """The op in one case, as a function from its differentiable inputs to such outputs."""

    def __init__(self, route: Route, case: Case) -> None:
        self.report, self.route, self.case = route.report, route, case
        self._constants = list(map(route.put, case.arrays))
        observed = observe(case, route.apply(case, self._constants))
        # No caller sees an intermediate output, so no rule need take its gradient.
        hidden = [y.name for y in case.op.outputs if y.intermediate]
        self.outputs = {
            name: fetch(y)
            for name, y in observed.items()
            if is_inexact(y.dtype) and name.partition("[")[0] not in hidden
        }
        self.positions = list(self._differentiable_inputs()) if self.outputs else []
        self.names = [case.call.declared[position].name for position in self.positions]
        self.point = [case.arrays[position] for position in self.positions]
        self._rng = case.rng(self.report.seed, "derivatives")
        self.weights = [values.noise_like(self._rng, y) for y in self.outputs.values()]
        samples = [sample_of(case.op, case.call.declared[i]) for i in self.positions]
        self._directions = [
            # No gradient may flow to such an input, which is as if it had not moved.
            np.zeros_like(x)
            if sample.kind == "detached"
            else values.direction(self._rng, sample, x)
            for sample, x in zip(samples, self.point, strict=True)
        ]

    def _differentiable_inputs(self) -> Iterator[int]:
        op, case = self.case.op, self.case
        for position, (item, x) in enumerate(zip(case.call.declared, case.arrays, strict=True)):
            name = item.name.partition("[")[0]
            if x is None or not is_inexact(x.dtype):
                continue
            has_rule = name in op.backward.saves if op.backward else op.is_written_in_ops
            if has_rule or op.backward is CONSTANT:
                yield position
            elif not op.is_gradient:
                self.report.skip(f"gradient: no backward rule gives {name}_grad")

    def function(self, *arguments: Any) -> list[Any]:
        """Run the op."""
        inputs = substituted(self._constants, self.positions, arguments)
        observed = observe(self.case, self.route.apply(self.case, inputs))
        return [observed[name] for name in self.outputs]

    def _function_of(self, arguments: Sequence[Any], wanted: Sequence[int]) -> Function:
        return lambda *chosen: self.function(*substituted(arguments, wanted, chosen))

    def pullback(self, arguments: Sequence[Any], wanted: Sequence[int]) -> Callable[..., Any]:
        """Return the pullback to some of the arguments."""
        function = self._function_of(arguments, wanted)
        pull: Callable[..., Any] = transforms.vjp(function, *(arguments[i] for i in wanted))[1]
        return pull

    def gradients(self, point: Sequence[Any] | None = None) -> list[Any]:
        """Return the gradient of every input, with every output in use."""
        pull = self.pullback(list(map(self.route.put, point or self.point)), range(len(self.point)))
        return list(map(fetch, pull(list(map(self.route.put, self.weights)))))

    def check(self, second_order_subsets: bool) -> None:
        """Compare every kind of derivative with finite differences."""
        report, checking = self.report, partial(self.route.checking, case=self.case)
        inputs, outputs = subsets(range(len(self.point))), subsets(range(len(self.weights)))
        differences = Differences(self.route, self.function, self.point, self._directions)
        passes = report.checks["gradient"]
        for wanted in inputs:
            with checking("gradient"):
                self._check_first_order(differences, wanted, outputs)
        if report.checks["gradient"] - passes < len(inputs):
            return  # the other kinds come from the same rule
        pairs = list(itertools.product(inputs, outputs))
        for wanted, used in pairs if second_order_subsets else pairs[:1]:
            with checking("second-order gradient"):
                self._check_second_order(wanted, used)
        for wanted in inputs if second_order_subsets else inputs[:1]:
            with checking("forward mode"):
                self._check_forward(differences, wanted)

    def check_first_order(self) -> None:
        """Compare only the gradients, for all inputs and outputs at once."""
        differences = Differences(self.route, self.function, self.point, self._directions)
        self._check_first_order(differences, range(len(self.point)), [range(len(self.weights))])

    def check_against(self, precise: Derivatives) -> None:
        """Compare the gradients with those of the same case in double precision."""
        precise.weights = [
            w.astype(y.dtype) for w, y in zip(self.weights, precise.outputs.values(), strict=True)
        ]
        grads, wanted = self.gradients(), precise.gradients()
        names = list(map(grad_of, self.names))
        for name, x, grad in zip(names, self.point, grads, strict=True):
            if grad.dtype != x.dtype:
                raise Fault(name, f"is {grad.dtype}, but its input is {x.dtype}")

        def compare(slack: float) -> None:
            for name, got, want in zip(names, grads, wanted, strict=True):
                assert_close(name, got, want, "double precision", self.case, slack)

        def evaluate(arrays: list[Any]) -> list[Any]:
            return precise.gradients([widened(arrays[i]) for i in self.positions])

        allowing_for_conditioning(self.case, compare, evaluate)

    def _check_first_order(
        self, differences: Differences, wanted: Sequence[int], outputs: Sequence[Sequence[int]]
    ) -> None:
        pull = self.pullback(list(map(self.route.put, self.point)), wanted)
        for used in outputs:
            weights = [w if i in used else None for i, w in enumerate(self.weights)]
            for i, grad in zip(wanted, pull(list(map(self.route.put, weights))), strict=True):
                name, grad = grad_of(self.names[i]), fetch(grad)
                try:
                    if not self._directions[i].any() and grad.any():
                        raise Fault(name, "is not zero, though its sample says `detached`")
                    differences.verify_gradient(name, i, grad, weights)
                except Fault as fault:
                    raise Fault(name, self._explain(fault, name, wanted, used, grad)) from None

    def _check_second_order(self, wanted: Sequence[int], used: Sequence[int]) -> None:
        """Differentiate the gradients, for the inputs and for the cotangents."""
        put, count = self.route.put, len(self.point)

        def gradients(*arguments: Any) -> list[Any]:
            pull = self.pullback(arguments[:count], wanted)
            return list(pull(substituted([None] * len(self.weights), used, arguments[count:])))

        cotangents = [self.weights[i] for i in used]
        point = [*self.point, *cotangents]
        directions = [*self._directions, *(values.noise_like(self._rng, w) for w in cotangents)]
        differences = Differences(self.route, gradients, point, directions)
        weights = [values.noise_like(self._rng, grad) for grad in differences.outputs]
        grads = transforms.vjp(gradients, *map(put, point))[1](list(map(put, weights)))
        names = [*self.names, *(grad_of(list(self.outputs)[i]) for i in used)]
        subject = " and ".join(grad_of(self.names[i]) for i in wanted)
        for i, (name, grad) in enumerate(zip(names, grads, strict=True)):
            try:
                differences.verify_gradient(name, i, fetch(grad), weights)
            except Fault as fault:
                problem = f"the derivative of {subject} for {fault.argument} {fault}"
                raise Fault(name, problem) from None

    def _check_forward(self, differences: Differences, wanted: Sequence[int]) -> None:
        arguments = list(map(self.route.put, self.point))
        _, tangents = transforms.jvp(
            self._function_of(arguments, wanted),
            tuple(arguments[i] for i in wanted),
            tuple(self.route.put(self._directions[i]) for i in wanted),
        )
        source = f"a finite difference in {', '.join(self.names[i] for i in wanted)}"
        for k, (name, tangent) in enumerate(zip(self.outputs, tangents, strict=True)):

            def terms(fraction: float, k: int = k) -> Any:
                return np.stack([differences.slopes(i, fraction)[k] for i in wanted])

            differences.verify(f"the tangent of {name}", fetch(tangent), terms, source)

    def _explain(
        self, fault: Fault, name: str, wanted: Sequence[int], used: Sequence[int], grad: Any
    ) -> str:
        text = f"{fault.argument} {fault}".removeprefix(name).strip()
        if len(wanted) < len(self.names):
            text += f"; differentiating only {', '.join(self.names[i] for i in wanted)}"
        if len(used) < len(self.outputs):
            text += f"; using only {', '.join(list(self.outputs)[i] for i in used)}"
        if not grad.any():
            return f"{text}. If no gradient should flow, give the input the sample `detached`"
        return f"{text}. Is a conjugate missing?" if is_complex(grad.dtype) else text


def _products(x: Any, y: Any) -> Any:
    """Return the terms of the real inner product, under which dL = <gradient, dx>."""
    return np.ravel(widened(x).conj() * widened(y)).real


def grad_of(name: str) -> str:
    """Name the gradient of an input, or of a member of a list."""
    stem, bracket, index = name.partition("[")
    return f"{stem}_grad{bracket}{index}"
