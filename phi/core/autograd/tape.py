"""Reverse mode: the trace that records calls, `no_grad`, and `Tensor.backward`."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import count
from typing import Any

from phi.core import arrays, hooks
from phi.core.autograd.nodes import OpNode
from phi.core.devices.backend import Device, device_of
from phi.core.dispatch import launch
from phi.core.errors import InvalidArgument, InvalidType, PreconditionNotMet
from phi.core.records.call import Call
from phi.core.records.op import Lengths, Op, lengths_of, regroup
from phi.core.tensor import (
    Tensor,
    TensorInfo,
    meta_of,
    move,
    plain,
    run_traced,
    tensor,
    unwrap_constant,
    wrap,
)
from phi.core.trace import Edge, Node, Trace, backpropagate, clock

lowest_recording_level: ContextVar[int] = ContextVar("lowest_recording_level", default=0)
_grad_lock = threading.Lock()


@contextmanager
def no_grad() -> Iterator[None]:
    """Record nothing, in this thread, for `.backward()` and for transforms begun earlier."""
    token = lowest_recording_level.set(next(clock))
    try:
        yield
    finally:
        lowest_recording_level.reset(token)


class Tape(Trace):
    """The trace of `grad`, `vjp` and, at level 0, `Tensor.backward`."""

    def is_recording(self) -> bool:
        """Tell whether calls are recorded now."""
        return self.is_active and self.level >= lowest_recording_level.get()

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Run the call one level down, and record it if an input wants a gradient."""
        op = call.op
        peeled: list[Any] = []
        edges: list[Edge | None] = []
        for x in inputs:
            if x.__class__ is Tensor and x._trace is self:
                peeled.append(x._value)
                edges.append(x._edge)
            else:
                # A constant's wrapper would only send this call, and all that follow, down a level.
                is_constant = x.__class__ is Tensor and x._trace.level == 0 and x._edge is None
                peeled.append(x._value if is_constant else x)
                edges.append(None)
        records = any(edges) and call.has_differentiable_output and self.is_recording()
        if records and op.backward is None and op.composite is not None:
            owned = (_own_array(call, position, x) for position, x in enumerate(inputs))
            arguments = (x if x is None else wrap(x) for x in owned)
            return launch.compose(call, map(partial(launch.promoted, call), count(), arguments))
        result = run_traced(call, *peeled) if self.level else call.run(*peeled)
        infos = call.output_infos
        if records:
            return self._record(call, inputs, peeled, edges, result)
        if infos and op.returns_one_array and result.__class__ is not Tensor and result is not None:
            return Tensor(result, infos[0], Tensor._base_trace, None)
        return op.map_result(wrap, result)

    def _record(
        self,
        call: Call,
        inputs: Sequence[Any],
        peeled: list[Any],
        edges: list[Edge | None],
        result: Any,
    ) -> Any:
        op, first_output = call.op, len(edges)
        outputs = op.flatten_result(result)
        infos: Any = call.output_infos or list(map(_info_or_none, outputs))
        lengths = None
        if not op.returns_one_array and any(output.is_list for output in op.outputs):
            lengths = lengths_of(op.outputs, [result] if len(op.outputs) == 1 else result)

        needs = tuple([edge is not None for edge in edges])
        saves = call.saves.get(needs)
        if saves is None:
            saves = positions_to_save(op, needs, call.lengths + (lengths or (None,) * len(outputs)))
            if call.output_infos:  # or else the number of outputs may vary
                call.saves[needs] = saves
        values: list[Any] = [*call.input_infos, *infos]
        for position in saves:
            if position >= first_output:
                values[position] = outputs[position - first_output]
            elif peeled[position] is not inputs[position]:
                values[position] = peeled[position]
            else:
                values[position] = _own_array(call, position, inputs[position])
        node = OpNode(call, edges, values, lengths)

        if op.returns_one_array and call.output_infos:
            return Tensor(result, infos[0], self, (node, 0))
        present = (position for position, y in enumerate(outputs) if y is not None)

        def attach(y: Any) -> Tensor:
            position = next(present)
            if infos[position].dtype.kind not in "fc":
                return wrap(y)
            return Tensor(y, infos[position], self, (node, position))

        return op.map_result(attach, result)


def _info_or_none(value: Any) -> Any:
    return None if value is None else meta_of(value)


def positions_to_save(op: Op, needs: tuple[bool, ...], lengths: Lengths) -> tuple[int, ...]:
    """Find the flat inputs and outputs that the wanted gradients read."""
    if op.backward is None:
        return ()
    members = regroup(lengths, range(1 << 62))
    groups = [member if isinstance(member, list) else [member] for member in members]
    wanted = [
        declared.name
        for declared, group in zip(op.inputs, groups, strict=False)
        if any(needs[position] for position in group)
    ]
    read = {slot for name in wanted for slot in op.backward.saves.get(name, ())}
    return tuple(position for slot in sorted(read) for position in groups[slot])


def _own_array(call: Call, position: int, value: Any) -> Any:
    """Return an input in a form that the caller can no longer change."""
    if value is None:
        return None
    if value.__class__ is Tensor:
        value = unwrap_constant(value)
        return wrap(value) if value.__class__ is Tensor else value
    convert = launch.converter(call, call.operands[position], call.inputs[position])
    return call.device.run(convert, value) if convert else arrays.protect(value, call.device)


class _Transfer(Node):
    """A copy between devices, whose gradient is the copy back."""

    __slots__ = ("source",)

    def __init__(self, edge: Edge, source: Device) -> None:
        self.order, self.width, self.edges, self.source = next(clock), 1, [edge], source

    def pull(self, grads: list[Any]) -> Sequence[Any]:
        return [_transfer(grads[0], self.source)]


def _transfer(value: Any, target: Device) -> Any:
    info = meta_of(value)
    if value.__class__ is not Tensor:
        return move(value, info.device, target)
    moved, trace = _transfer(value._value, target), value._trace
    edge = None
    if isinstance(trace, Tape):
        if value._edge is None or not trace.is_recording():
            return wrap(moved)
        edge = (_Transfer(value._edge, info.device), 0)
    return Tensor(moved, info._replace(device=target), trace, edge)


def as_seed(gradient: Any, info: TensorInfo, subject: str) -> Any:
    """Check a caller's gradient for an output, and give it that output's dtype."""
    if gradient.__class__ is not Tensor and device_of(gradient) is None:
        gradient = tensor(gradient, device=str(info.device))
    gradient = unwrap_constant(gradient)
    found = meta_of(gradient)
    if (found.shape, found.device) != (info.shape, info.device):
        raise InvalidArgument(
            f"{subject} must have shape {info.shape} on {info.device}, "
            f"got {found.shape} on {found.device}"
        )
    if found.dtype.kind == "c" and info.dtype.kind != "c":
        raise InvalidType(f"{subject} must be real, like the value, got {found.dtype}")
    return gradient if found.dtype == info.dtype else hooks.cast(gradient, info.dtype)


def _backward(output: Tensor, gradient: Any) -> None:
    while output._trace.level and not output._trace.is_active and output._value.__class__ is Tensor:
        output = output._value
    if output._trace.level and output._trace.is_active:
        raise PreconditionNotMet("backward() cannot run inside a transform; nest phi.grad instead")
    if output._edge is None or output._trace.level:
        raise PreconditionNotMet(
            "backward(): this Tensor depends on no phi.tensor(..., requires_grad=True)"
        )
    if gradient is None:
        if output.shape or output.dtype.kind == "c":
            raise InvalidArgument(
                f"backward() needs a real scalar, got {output.dtype} of shape {output.shape}; "
                "reduce it, or pass its gradient"
            )
        gradient = 1.0
    seed = plain(as_seed(gradient, output._meta, "backward(): the gradient"))
    for leaf, result in backpropagate([(output._edge, seed)], release=False).items():
        grad = plain(result)
        with _grad_lock:
            if leaf.grad is None:  # copied, since it may be a view of the caller's seed
                leaf.grad = wrap(meta_of(grad).device.copy(grad))
            else:
                leaf.grad = hooks.accumulate(leaf.grad.detach(), wrap(grad))


Tensor._base_trace = Tape(level=0)
hooks.backward = _backward
hooks.transfer = _transfer
