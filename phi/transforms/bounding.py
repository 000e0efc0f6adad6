"""Work whose memory depends on a number of steps that only the run can tell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from phi.core import loading
from phi.core.meta import Meta, with_shape
from phi.core.tensor import meta_of
from phi.transforms import primitives
from phi.transforms.primitives import Prepare, Primitive, with_batch
from phi.transforms.programs import Flags, FlatFunction, Program, picked, scattered
from phi.transforms.staging import stage_closed

_LEAST_BOUND = 2


class Bounded(Primitive):
    """`function(bound, steps, *others)`, traced when it runs, for a `bound` of at least `steps`.

    A bound of None must do too. That asks for a way that needs no room for the steps, however slow.
    """

    name = "while_loop_grad"
    programs = ()

    def __init__(
        self, function: Callable[..., Sequence[Any]], inputs: Sequence[Any], outputs: Sequence[Any]
    ) -> None:
        """`inputs` and `outputs` are arrays or Metas that are like the function's."""
        self._function, self._inputs, self.outputs = function, _metas(inputs), _metas(outputs)
        self._traced: dict[int | None, Program] = {}

    def program(self, bound: int | None) -> Program:
        """Return the function's program for a bound."""
        if bound not in self._traced:
            self._traced[bound] = stage_closed(partial(self._function, bound), self._inputs)
        return self._traced[bound]

    def runner(self, prepare: Prepare) -> FlatFunction:
        @cache
        def prepared(bound: int) -> FlatFunction:
            program = self.program(bound)
            with loading.lock:
                return prepare(program)

        def run(steps: Any, *others: Any) -> Sequence[Any]:
            most = int(meta_of(steps).device.backend.to_host(steps).max(initial=_LEAST_BOUND))
            return prepared(1 << (most - 1).bit_length())(steps, *others)

        return run

    def batched(self, values: list[Any], flags: Flags, size: int) -> tuple[Sequence[Any], Flags]:
        outputs = [True] * len(self.outputs)

        def whole(bound: int | None, *flat: Any) -> Sequence[Any]:
            return primitives.mapped(partial(self._function, bound), flags, outputs, size)(*flat)

        metas = [with_batch(meta, size) for meta in self.outputs]
        return Bounded(whole, values, metas).bind(values), outputs

    def reached(self, outputs: Flags) -> Flags:
        return self.program(_LEAST_BOUND).reached(outputs)

    def backward(self, values: list[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        needs = self.wanted(needs, grads)

        def pull(bound: int | None, inputs: Sequence[Any], seeds: list[Any]) -> Sequence[Any]:
            return primitives.pull(partial(self._function, bound), inputs, needs, seeds)

        return scattered(bounded_gradients(pull, values, needs, grads), needs)


def bounded_gradients(
    pull: Callable[..., Sequence[Any]], values: Sequence[Any], needs: Flags, grads: list[Any]
) -> Sequence[Any]:
    """Call `pull(bound, values, grads)`, where the first of the values is the number of steps."""
    used, count = [grad is not None for grad in grads], len(values)

    def function(bound: int | None, *flat: Any) -> Sequence[Any]:
        return pull(bound, flat[:count], scattered(flat[count:], used))

    inputs = [*values, *picked(grads, used)]
    return Bounded(function, inputs, picked(values, needs)).bind(inputs)


def _metas(values: Sequence[Any]) -> list[Meta]:
    return [with_shape(meta_of(x), x.shape) for x in values]
