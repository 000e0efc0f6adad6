"""The first pass: inline calls, expand ops into simpler ones, see through views, drop dead code."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from phi import ops
from phi.compiler.lowering import Lowering, lowering_of
from phi.core.devices.backend import Device
from phi.core.dispatch import conversion, selection
from phi.core.dispatch.plans import invoke
from phi.core.dtypes import is_half
from phi.core.records.call import Call
from phi.core.tensor import meta_of
from phi.transforms.bounding import Bounded
from phi.transforms.branching import Predicated
from phi.transforms.constants import bring_to_host
from phi.transforms.programs import Equation, Program, Var
from phi.transforms.scanning import Scan
from phi.transforms.staging import Staging, stage

LARGEST_FOR_A_THREAD = 64  # elements of a matrix. Outside loops, a GPU's kernels take larger ones.


class View(NamedTuple):
    """An array, as strides into the elements of another that lies in C order."""

    root: Var
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0

    @property
    def is_whole(self) -> bool:
        """Whether it has all of the root's elements, in their order."""
        pairs = zip(self.shape, self.strides, c_strides(self.shape), strict=True)
        is_dense = all(size == 1 or stride == dense for size, stride, dense in pairs)
        return is_dense and math.prod(self.shape) == self.root.meta.size


class Views(dict[Var, View]):
    """The arrays that are views. Any other is its own root."""

    def __missing__(self, var: Var) -> View:
        if var.value is None:
            return View(var, var.meta.shape, c_strides(var.meta.shape))
        bring_to_host(var)
        step = var.on_host.itemsize
        return View(var, var.meta.shape, tuple(stride // step for stride in var.on_host.strides))


def c_strides(shape: Sequence[int]) -> tuple[int, ...]:
    """Return the strides of an array in C order, in elements."""
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def usable_lowering(call: Call) -> Lowering | str:
    """Return the lowering of a call, or the reason why its kernel must run."""
    kernel, lowering = selection.choose(call, call.device.backend.name), lowering_of(call)
    if not call.op.is_pure:
        return "it is not pure"
    if kernel is not None and selection.must_run(kernel, call):
        return f"it runs the kernel {kernel.name}"
    if lowering is None:
        return "only its kernel can compute it"
    if any(x and is_half(x.dtype) for x in (*call.given, *call.inputs, *call.outputs)):
        return "float16 and bfloat16 are not fused"
    if any(x and not x.size for x in (*call.inputs, call.outputs[-1])):
        return "an array is empty"
    return lowering


def has_team_kernel(call: Call) -> bool:
    """Tell whether a GPU has a kernel that was written for just such calls."""
    backend = call.device.backend
    kernel = selection.choose(call, backend.name)
    return bool(kernel and kernel.when and getattr(backend.compiler(), "has_teams", False))


class _Simplifying(Staging):
    def __init__(self, views: Views, is_outermost: bool, is_differentiated: bool) -> None:
        super().__init__(is_differentiated)
        self._views, self._is_outermost = views, is_outermost
        self._rewriting: set[Any] = set()  # a rewrite may use its own op

    def lift(self, value: Any) -> Var:
        var = super().lift(value)
        if var.value is not None:
            bring_to_host(var)
        return var

    def has_rule(self, call: Call, inputs: Sequence[Any]) -> bool:
        """A built-in kernel gives way to the op's definition, if that is small enough to fuse."""
        kernel = selection.choose(call, call.device.backend.name)
        if not call.op.is_pure or kernel is None or kernel.jit:
            return not call.op.is_pure
        largest = max((math.prod(x.shape[-2:]) for x in call.inputs if x), default=0)
        most = LARGEST_FOR_A_THREAD * (1 if self._is_outermost else 4)
        return selection.must_run(kernel, call) or bool(lowering_of(call)) or largest > most

    def write_down(self, call: Call, inputs: Sequence[Any]) -> Any:
        lowering = usable_lowering(call)
        if isinstance(lowering, str):
            return super().write_down(call, inputs)
        if any(x and x.device != call.device for x in call.given):  # indices from the host
            moved = [x if x is None else _on(call.device, x) for x in inputs]
            return invoke(call, moved)
        if call.has_absent_dims:
            return conversion.with_absent_dims(call, lambda *x: invoke(call, x))(*inputs)
        if call.op not in self._rewriting and not (self._is_outermost and has_team_kernel(call)):
            self._rewriting.add(call.op)
            promoted = [conversion.by_ops(call, i, x) for i, x in enumerate(inputs)]
            result = lowering.rewritten(call, promoted)
            self._rewriting.remove(call.op)
            if result is not None:
                return result
        first = self.lift(inputs[0])
        if first.meta.dtype != call.outputs[0].dtype:
            return super().write_down(call, inputs)
        try:
            found = self._views_of(call, lowering, first)
        except ValueError:  # no strides can give this shape
            return invoke(call, [self.copied(inputs[0]), *inputs[1:]])
        result = super().write_down(call, inputs)
        self._views.update(zip(self.equations[-1].outputs, found, strict=False))
        return result

    def _views_of(self, call: Call, lowering: Lowering, var: Var) -> list[View]:
        """Let NumPy work out the strides, on bytes that are never touched."""
        root, shape, strides, offset = self._views[var]
        if root.value is not None:
            return []
        memory = np.empty(root.meta.size or 0, np.int8)
        found = lowering.viewed(call, np.ndarray(shape, np.int8, memory, offset, strides))
        return [
            View(root, y.shape, y.strides, y.ctypes.data - memory.ctypes.data)
            for y in ([] if found is None else call.op.flatten_result(found))
        ]

    def copied(self, x: Any) -> Any:
        """Return an array with memory of its own."""
        return ops.cast(x, x.dtype)

    def record(self, step: Any, inputs: Sequence[Any], metas: Sequence[Any]) -> list[Any]:
        if step.__class__ is Call or (step.__class__ is Bounded and self._is_outermost):
            return super().record(step, inputs, metas)
        if step.__class__ is Bounded:  # it would keep the enclosing loop from being fused
            return step.program(None)(*inputs)
        if not isinstance(step, Scan | Predicated):
            return list(step.programs[0](*inputs))
        inputs, constants = list(inputs), {}
        for position in shared_inputs(step):
            var = self.lift(inputs[position])
            if var.value is not None:
                constants[position] = var
            elif var in self._views:  # a body's views count on its inputs lying in C order
                inputs[position] = self.copied(inputs[position])
        programs = [_simplified(program, self._views, constants) for program in step.programs]
        changes: Any = {"body": programs[0]} if isinstance(step, Scan) else {"programs": programs}
        return super().record(replace(step, **changes), inputs, metas)


def _on(device: Device, x: Any) -> Any:
    return x if meta_of(x).device == device else ops.transfer(x, str(device))


def shared_inputs(step: Any) -> list[int]:
    """List the inputs of a loop or a branch that its programs take as they are."""
    count = len(step.programs[0].inputs)
    if isinstance(step, Scan):
        return list(range(step.carried + step.scanned, count))
    first = len(step.outputs) if step.is_loop else 1
    return [i for i in range(first, count) if not (step.mapped and step.mapped[i])]


def _simplified(
    program: Program,
    views: Views,
    constants: dict[int, Var],
    is_outermost: bool = False,
    owns_outputs: bool = False,
) -> Program:
    def replay(*inputs: Any) -> list[Any]:
        known = [
            x._trace.attach(constants[i]) if i in constants else x for i, x in enumerate(inputs)
        ]
        outputs, taken = program(*known), {x._value for x in inputs}
        for position, y in enumerate(outputs if owns_outputs else ()):
            view = views[y._value] if hasattr(y, "_value") else None
            if view and view.root.value is None:
                if view.root in taken or not view.is_whole:
                    outputs[position] = ops.cast(y, y.dtype)
                else:
                    taken.add(view.root)
        return outputs

    metas = [var.meta for var in program.inputs]
    result, _ = stage(replay, metas, False, partial(_Simplifying, views, is_outermost))
    live, kept = set(result.outputs), []
    for equation in reversed(result.equations):
        if must_run(equation) or not live.isdisjoint(filter(None, equation.outputs)):
            live.update(equation.inputs)
            kept.append(equation)
    return Program(result.inputs, kept[::-1], result.outputs)


def must_run(equation: Equation) -> bool:
    """Tell whether an equation can fail, or has effects."""
    if equation.step.__class__ is not Call:
        return any(must_run(inner) for p in equation.step.programs for inner in p.equations)
    lowering = lowering_of(equation.step)
    may_fail = lowering is None or lowering.may_fail
    return may_fail and not (equation.step.op.returns_views and len(equation.inputs) == 1)


def simplify(program: Program, owns_outputs: bool) -> tuple[Program, Views]:
    """Return an equal program and its views. If it `owns_outputs`, none shares another's memory."""
    views = Views()
    return _simplified(program, views, {}, True, owns_outputs), views
