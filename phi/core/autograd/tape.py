"""The trace that records calls, `no_grad`, and `Tensor.backward`."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from phi.core import hooks
from phi.core.autograd.backward import as_seed, backpropagate
from phi.core.autograd.nodes import BackwardPlan
from phi.core.devices.failures import callers
from phi.core.dispatch.tracing import run_traced
from phi.core.dtypes import is_complex, is_inexact
from phi.core.errors import InvalidArgument, PreconditionNotMet
from phi.core.records.call import Call
from phi.core.records.op import lengths_of
from phi.core.tensor import Tensor, is_unshared, meta_of, plain, unwrap_constant, wrap
from phi.core.trace import Edge, Trace, clock

_lowest_recording_level: ContextVar[int] = ContextVar("lowest_recording_level", default=0)
_grad_lock = threading.Lock()
_new, _staging = object.__new__, hooks.staging.get


@contextmanager
def no_grad() -> Iterator[None]:
    """Record nothing, in this thread, for `.backward()` and for transforms begun earlier."""
    token = _lowest_recording_level.set(next(clock))
    try:
        yield
    finally:
        _lowest_recording_level.reset(token)


def is_paused(trace: Trace) -> bool:
    """Tell whether a `no_grad` block has begun since a trace did."""
    return trace.level < _lowest_recording_level.get()


class Tape(Trace):
    """The trace of `grad`, `vjp` and, at level 0, `Tensor.backward`."""

    def is_recording(self) -> bool:
        """Tell whether calls are recorded now."""
        return self.is_active and self.level >= _lowest_recording_level.get()

    def has_rule(self, call: Call, inputs: Sequence[Any]) -> bool:
        """Take an op whole if it has a backward of its own, or if nothing is to be recorded."""
        edges = (x._edge for x in inputs if x.__class__ is Tensor and x._trace is self)
        return call.op.backward is not None or not (any(edges) and self._records(call))

    def _records(self, call: Call) -> bool:
        return call.has_differentiable_output and self.is_recording()

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Run the call one level down, and record it if an input wants a gradient."""
        peeled: list[Any] = []
        edges: list[Edge | None] = []
        for x in inputs:
            if x.__class__ is Tensor and x._trace is self:
                peeled.append(x._value)
                edges.append(x._edge)
            else:
                # A constant's wrapper would only send this call, and all that follow, down a level.
                x = unwrap_constant(x) if x.__class__ is Tensor else x
                # What is saved must not be an object that its owner can rebind.
                peeled.append(wrap(x) if x.__class__ is Tensor else x)
                edges.append(None)
        result = run_traced(call, *peeled) if self.level else call.run(*peeled)
        if any(edges) and self._records(call):
            return self._record(call, peeled, edges, result)
        return call.op.map_result(wrap, result)

    def _record(self, call: Call, inputs: list[Any], edges: list[Edge | None], result: Any) -> Any:
        op, outputs = call.op, call.op.flatten_result(result)
        plan = backward_plan(call, tuple([edge is not None for edge in edges]), result)
        node = _new(plan.node_type)
        node.order, node.edges, node.plan = next(clock), edges, plan
        node.callers = callers.get()
        node.values = plan.save(*inputs, *outputs)
        if op.returns_one_array and call.has_known_outputs:
            return Tensor(result, call.outputs[0], self, (node, 0))
        present = (position for position, y in enumerate(outputs) if y is not None)

        def attach(y: Any) -> Tensor:
            position = next(present)
            meta = plan.unsaved[len(edges) + position]
            return Tensor(y, meta, self, (node, position)) if is_inexact(y.dtype) else wrap(y)

        return op.map_result(attach, result)

    def runner(self, call: Call) -> Callable[..., Any]:
        """Return the plan of a call that has a Tensor among its inputs."""
        op = call.op
        is_plain = op.returns_one_array and call.has_known_outputs and not op.outputs[0].optional
        if is_plain and len(call.inputs) <= 2 and (op.backward or not call.composite):
            return _unrolled(call, self)
        return partial(run_traced, call)

    def backward(self, output: Tensor, gradient: Any) -> None:
        """Add to the `.grad` of each leaf that `output` depends on."""
        while not output._trace.is_active and output._value.__class__ is Tensor:
            output = output._value
        if output._trace is not self and output._trace.is_active:
            raise PreconditionNotMet(
                "backward() cannot run inside a transform; nest phi.grad instead"
            )
        if output._edge is None or output._trace is not self:
            raise PreconditionNotMet(
                "backward(): this Tensor depends on no phi.tensor(..., requires_grad=True)"
            )
        if gradient is None and (output.shape or is_complex(output.dtype)):
            raise InvalidArgument(
                f"backward() needs a real scalar, got {output.dtype} of shape {output.shape}; "
                "reduce it, or pass its gradient"
            )
        seed = as_seed(
            1.0 if gradient is None else gradient, output._meta, "backward(): the gradient"
        )
        grads = backpropagate([(output._edge, plain(seed))], release=False)
        for leaf in list(grads):
            grad = wrap(plain(grads.pop(leaf)))
            with _grad_lock:
                if leaf.grad is not None:
                    leaf.grad = hooks.ops.add(leaf.grad.detach(), grad)
                elif grad._value.base is None and is_unshared(grad):
                    leaf.grad = grad
                else:  # it may be the caller's seed, or a buffer that a kernel will use again
                    leaf.grad = wrap(grad._meta.device.copy(grad._value))


def backward_plan(call: Call, needs: tuple[bool, ...], result: Any) -> BackwardPlan:
    """Return the plan for some inputs' gradients. It is kept, unless values decide the shapes."""
    plan: BackwardPlan | None = call.backward_plans.get(needs)
    if plan:
        return plan
    op = call.op
    lengths = lengths_of(op.outputs, op.by_output(result))
    if call.has_known_outputs:
        plan = call.backward_plans[needs] = BackwardPlan(call, needs, call.outputs, lengths)
        return plan
    outputs = [None if y is None else meta_of(y) for y in op.flatten_result(result)]
    return BackwardPlan(call, needs, outputs, lengths)


def _unrolled(call: Call, base: Tape) -> Callable[..., Any]:
    """Return `Tape.apply` without its loops, for one output and one or two inputs.

    On small arrays those loops are most of a call's cost. This records the same nodes, and leaves
    any call that more than one trace is watching to `run_traced`.
    """
    meta, plans, records = call.outputs[0], call.backward_plans, call.has_differentiable_output

    def unary(x: Tensor) -> Any:
        a, edge, trace = x._value, x._edge, x._trace
        if trace.__class__ is not Tape or a.__class__ is Tensor or _staging():
            return run_traced(call, x)
        result = _new(Tensor)
        result._value = out = call.run(a)
        result._meta, result._bases, result._is_assigned = meta, (), False
        if edge and records and trace.is_active and trace.level >= _lowest_recording_level.get():
            plan = plans.get((True,)) or backward_plan(call, (True,), out)
            node = _new(plan.node_type)
            node.order, node.edges, node.plan = next(clock), (edge,), plan
            node.callers = callers.get()
            node.values = plan.save(a, out) if plan.keepers else plan.unsaved
            result._trace, result._edge = trace, (node, 0)
        else:
            result._trace, result._edge = base, None
        return result

    def binary(x: Any, y: Any) -> Any:
        if x.__class__ is Tensor:
            a, left, trace = x._value, x._edge, x._trace
        else:
            a, left, trace = x, None, base
        if y.__class__ is Tensor:
            b, right, other = y._value, y._edge, y._trace
            if other is not trace and (right or other is not base):
                if left or trace is not base:
                    return run_traced(call, x, y)
                trace = other
        else:
            b, right = y, None
        is_nested = a.__class__ is Tensor or b.__class__ is Tensor
        if is_nested or trace.__class__ is not Tape or _staging():
            return run_traced(call, x, y)
        result = _new(Tensor)
        result._value = out = call.run(a, b)
        result._meta, result._bases, result._is_assigned = meta, (), False
        needs = ((True, True) if right else (True, False)) if left else right and (False, True)
        if needs and records and trace.is_active and trace.level >= _lowest_recording_level.get():
            plan = plans.get(needs) or backward_plan(call, needs, out)
            node = _new(plan.node_type)
            node.order, node.edges, node.plan = next(clock), (left, right), plan
            node.callers = callers.get()
            node.values = plan.save(a, b, out) if plan.keepers else plan.unsaved
            result._trace, result._edge = trace, (node, 0)
        else:
            result._trace, result._edge = base, None
        return result

    return unary if len(call.inputs) == 1 else binary


Tensor._base_trace = Tape(level=0)
