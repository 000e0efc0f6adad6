"""Ops that are written in other ops, some of which are not pure.

A composite usually crosses a bridge whole, and its gradient runs it again. One that draws random
numbers would then draw others. So its parts cross one by one, and the framework records each.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from phi import ops
from phi.core.dispatch import composites
from phi.core.dispatch.analysis import analyse
from phi.core.dispatch.plans import invoke
from phi.core.errors import PhiError, Unimplemented
from phi.core.meta import Meta
from phi.core.records.call import BoundOp, Call
from phi.transforms.programs import Program, picked, scattered
from phi.transforms.staging import stage


class Parts:
    """The parts of an op with some attributes."""

    def __init__(self, bound: BoundOp) -> None:
        op, self._bound = bound.op, bound
        # No built-in op is impure, and a `backward` or a kernel stands for the whole.
        self.may_be_impure = bool(
            "." in op.name and op.composite and not (op.backward or op.kernels)
        )

    def run(
        self,
        arguments: Sequence[Any],
        described: Sequence[Any],
        from_host: Callable[[Any], Any],
        is_traced: bool,
    ) -> list[Any] | None:
        """Return the flat outputs, or None if the call is to cross whole.

        `described` has a Meta for each of the framework's arrays. With `is_traced`, the framework
        will repeat the calls that are made now, but no Python.
        """
        op, is_array = self._bound.op, [x.__class__ is Meta for x in described]
        if not all(meta.is_known for meta in picked(described, is_array)):
            return None
        results: list[Any] = []

        def parts(*arrays: Any) -> list[Any]:
            inputs = scattered(arrays, is_array, described)
            results[:] = op.flatten_result(composites.expand(analyse(self._bound, inputs), *inputs))
            return [y for y in results if y is not None]

        try:
            program = stage(parts, picked(described, is_array), True)[0]
        except PhiError:  # it reads values, or the whole call will raise the same
            return None
        if program.is_pure and (op.is_pure or is_traced):  # or else its Python draws the numbers
            self.may_be_impure = not op.is_pure
            return None
        if all(e.step.__class__ is Call and (e.inputs or not is_traced) for e in program.equations):
            outputs = _replay(program, picked(arguments, is_array), from_host)
            return scattered(outputs, [y is not None for y in results])
        if op.is_pure:
            raise Unimplemented(f"{op.name}: it calls an op with `pure: false`; mark it so too")
        return None


def _replay(program: Program, arrays: Sequence[Any], from_host: Callable[[Any], Any]) -> list[Any]:
    values = dict(zip(program.inputs, arrays, strict=True))

    def read(var: Any) -> Any:
        if var is None or var in values:
            return var and values[var]
        return from_host(var.meta.device.backend.to_host(var.value))

    for step, inputs, outputs, setting in program.equations:
        result = setting.call(partial(invoke, step), list(map(read, inputs)))
        for var, y in zip(outputs, step.op.flatten_result(result), strict=True):
            if var and not inputs:
                y = from_host(var.meta.device.backend.to_host(y))
            values[var] = ops.stop_gradient(y) if var and setting.is_detached else y
    return list(map(read, program.outputs))
