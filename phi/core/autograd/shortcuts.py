"""Recording and differentiating the commonest calls without the tape's general bookkeeping.

Those are first-order calls with one or two inputs and one output. On small arrays the bookkeeping
is most of their cost, and nearly all of it can be done once for a plan. Whatever does not fit goes
to `run_traced`, with the same result.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from phi.core import arrays
from phi.core.autograd.nodes import fit, note_differentiating
from phi.core.autograd.tape import Tape, lowest_recording_level, positions_to_save
from phi.core.dispatch import launch
from phi.core.dispatch.launch import Runner
from phi.core.errors import PhiError
from phi.core.records.call import Call
from phi.core.tensor import Tensor, run_traced
from phi.core.trace import Node, clock

_USED = (True,)
_new = object.__new__  # setting the slots here saves the call of an `__init__`


class _Recipe:
    """What a node keeps and runs, for one choice of the inputs that want a gradient."""

    __slots__ = ("attributes", "call", "function", "keeps", "needs", "unsaved")

    def __init__(self, call: Call, needs: tuple[bool, ...]) -> None:
        assert call.op.backward
        assert call.output_infos
        empty_lists: list[Any] = [[]] * (len(call.op.inputs) - len(needs))  # as in x[0]'s indices
        self.call, self.function = call, call.op.backward.function
        self.needs = (*needs, *[False] * len(empty_lists))
        self.attributes = tuple(call.attributes.values())
        # Rules see a number, which is all that may be promoted here, in the kernel's dtype.
        pairs = zip(call.input_infos, call.inputs, strict=True)
        infos = [info._replace(dtype=meta.dtype) for info, meta in pairs if info and meta]
        self.unsaved = [*infos, *empty_lists, *call.output_infos]
        saves = positions_to_save(call.op, needs, (*call.lengths, None))
        # The output is last, both among a node's values and among a call's arrays.
        self.keeps = [(i if i < len(needs) else -1, _keeper(call, i)) for i in saves]

    def saved(self, *arrays: Any) -> list[Any]:
        values = self.unsaved.copy()
        for position, keep in self.keeps:
            values[position] = keep(arrays[position]) if keep else arrays[position]
        return values


def _keeper(call: Call, position: int) -> Callable[[Any], Any] | None:
    """Return what puts a value beyond its caller's reach, or None if it is there already."""
    operand = call.operands[position] if position < len(call.operands) else None
    if operand is None or operand.cls is Tensor:
        return None
    if convert := launch.converter(call, operand, call.inputs[position]):
        return call.device.backend.bind(convert, call.device.number)
    return partial(arrays.protect, device=call.device)


class _ShortNode(Node):
    __slots__ = ("recipe", "values")

    width = 1
    recipe: _Recipe
    values: Sequence[Any]

    def release(self) -> None:
        self.values = ()

    def pull(self, grads: list[Any]) -> Sequence[Any]:
        recipe = self.recipe
        try:
            results = recipe.function(
                recipe.needs, _USED, *self.values, grads[0], *recipe.attributes
            )
        except PhiError as error:
            note_differentiating(recipe.call, error)
            raise
        fitted = list(results[: len(self.edges)])
        for position, grad in enumerate(fitted):
            if grad is not None and recipe.needs[position]:
                _, dtype, shape = recipe.unsaved[position]
                if getattr(grad, "shape", None) != shape or grad.dtype != dtype:
                    fitted[position] = fit(recipe.call, position, grad)
        return fitted


def traced_runner(call: Call) -> Runner:
    """Return the plan of a call that has a Tensor among its inputs."""
    general = partial(run_traced, call)
    if not _is_plain(call):
        return general
    return _unary(call, general) if len(call.inputs) == 1 else _binary(call, general)


def _is_plain(call: Call) -> bool:
    op = call.op
    if not (op.returns_one_array and call.output_infos) or op.outputs[0].optional:
        return False
    count = len(call.inputs)
    if count > 2 or call.lengths != (None,) * count + (0,) * (len(op.inputs) - count):
        return False
    if call.has_absent_dims:
        return False
    for declared, operand, meta in zip(call.declared, call.operands, call.inputs, strict=True):
        if operand is None or meta is None:
            return False
        if operand.cls is Tensor and call.has_differentiable_output:
            has_rule = op.backward is not None and declared.name in op.backward.saves
            if not has_rule or operand.meta.dtype != meta.dtype:
                return False
    return True


def _unary(call: Call, general: Runner) -> Runner:
    assert call.output_infos
    info, base = call.output_infos[0], Tensor._base_trace
    recipe = _Recipe(call, (True,)) if call.has_differentiable_output else None

    def run(x: Tensor) -> Any:
        a, edge, trace = x._value, x._edge, x._trace
        if trace.__class__ is not Tape or a.__class__ is Tensor:
            return general(x)
        out = call.run(a)
        result = _new(Tensor)
        result._value, result._meta = out, info
        if recipe and edge and trace.is_active and trace.level >= lowest_recording_level.get():
            node = _new(_ShortNode)
            node.order, node.edges, node.recipe = next(clock), (edge,), recipe
            node.values = recipe.saved(a, out) if recipe.keeps else recipe.unsaved
            result._trace, result._edge = trace, (node, 0)
        else:
            result._trace, result._edge = base, None
        return result

    return run


def _binary(call: Call, general: Runner) -> Runner:
    assert call.output_infos
    info, base, records = call.output_infos[0], Tensor._base_trace, call.has_differentiable_output
    x_is_tensor, y_is_tensor = (x is not None and x.cls is Tensor for x in call.operands)
    both, only_x, only_y = (
        _Recipe(call, needs) if records else None
        for needs in ((True, True), (True, False), (False, True))
    )

    def run(x: Any, y: Any) -> Any:
        if x_is_tensor:
            a, left, trace = x._value, x._edge, x._trace
        else:
            a, left, trace = x, None, base
        if y_is_tensor:
            b, right, other = y._value, y._edge, y._trace
            if other is not trace and (right or other is not base):
                if left or trace is not base:
                    return general(x, y)
                trace = other
        else:
            b, right = y, None
        if trace.__class__ is not Tape or a.__class__ is Tensor or b.__class__ is Tensor:
            return general(x, y)
        out = call.run(a, b)
        result = _new(Tensor)
        result._value, result._meta = out, info
        recipe = (both if right else only_x) if left else only_y if right else None
        if recipe and trace.is_active and trace.level >= lowest_recording_level.get():
            node = _new(_ShortNode)
            node.order, node.edges, node.recipe = next(clock), (left, right), recipe
            node.values = recipe.saved(a, b, out) if recipe.keeps else recipe.unsaved
            result._trace, result._edge = trace, (node, 0)
        else:
            result._trace, result._edge = base, None
        return result

    return run
