"""The node of a recorded op: it calls the op's backward binding and fits the gradients."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from phi.core import hooks
from phi.core.dtypes import is_differentiable
from phi.core.errors import PhiError, PreconditionNotMet, Unimplemented
from phi.core.records.call import Call
from phi.core.records.op import Lengths, regroup
from phi.core.records.shapes import with_unit_axes
from phi.core.tensor import TensorInfo
from phi.core.trace import Edge, Node, clock


class OpNode(Node):
    """One call on the tape. `values` holds the inputs, then the outputs; unsaved ones as infos."""

    __slots__ = ("call", "output_lengths", "values")

    def __init__(
        self,
        call: Call,
        edges: Sequence[Edge | None],
        values: list[Any],
        output_lengths: Lengths | None,
    ) -> None:
        self.order = next(clock)
        self.width = len(values) - len(edges)
        self.edges = edges
        self.call = call
        self.values = values
        self.output_lengths = output_lengths  # None unless an output is a list

    def release(self) -> None:
        """Let go of the saved values."""
        self.values = []

    def pull(self, grads: list[Any]) -> Sequence[Any]:
        """Run the backward binding on what was saved."""
        call, count = self.call, len(self.edges)
        op = call.op
        needs = [edge is not None for edge in self.edges]
        used = [grad is not None for grad in grads]
        inputs: Sequence[Any] = self.values[:count]
        outputs = self.values[count:]
        if call.adapts_inputs:
            inputs = list(map(_as_rules_see_it, inputs, call.kernel_inputs))
        if call.has_absent_dims:
            outputs = list(map(_with_axes, outputs, call.absent_out))
            grads = list(map(_with_axes, grads, call.absent_out))
        if op.has_list_input:
            inputs, needs = call.regroup(inputs), list(map(_any, call.regroup(needs)))
        if self.output_lengths:
            outputs, grads = (regroup(self.output_lengths, part) for part in (outputs, grads))
            used = list(map(_any, regroup(self.output_lengths, used)))
        backward = op.backward
        for declared, needed in zip(op.inputs, needs, strict=True):
            if needed and (backward is None or declared.name not in backward.saves):
                raise _no_rule(call, declared.name)
        assert backward is not None
        if len(grads) > 1 or self.output_lengths:
            grads = [
                grad if position in backward.optional and not is_used else self._or_zeros(grad, y)
                for position, (grad, y, is_used) in enumerate(
                    zip(grads, outputs, used, strict=True)
                )
            ]
        try:
            results = backward.function(
                needs, used, *inputs, *outputs, *grads, *call.attributes.values()
            )
        except PhiError as error:
            note_differentiating(call, error)
            raise
        if op.has_list_input:
            results = _flatten_gradients(call, results)
        return [
            None if edge is None or grad is None else fit(call, position, grad)
            for position, (edge, grad) in enumerate(zip(self.edges, results, strict=True))
        ]

    def _or_zeros(self, grad: Any, output: Any) -> Any:
        if isinstance(output, list):
            return list(map(self._or_zeros, grad, output))
        if grad is not None or output is None or not is_differentiable(output.dtype):
            return grad
        return hooks.zeros(output.shape, dtype=output.dtype, device=str(self.call.device))


def note_differentiating(call: Call, error: PhiError) -> None:
    """Say which op's rule failed."""
    error.add_note(f"This happened while differentiating {call.op.name}.")


def _any(flags: bool | list[bool]) -> bool:
    return any(flags) if isinstance(flags, list) else flags


def _no_rule(call: Call, name: str) -> Unimplemented:
    op = call.op
    if op.is_gradient:
        remedy = "give its backward_op a `rule`, or a `backward` of its own"
        return Unimplemented(
            f"{op.name}: it has no gradient of its own, which this needs; {remedy}"
        )
    return Unimplemented(f"{op.name}: no backward rule gives {name}_grad; add one to its spec")


def _with_axes(value: Any, axes: tuple[int, ...]) -> Any:
    if value is None or not axes:
        return value
    shape = with_unit_axes(value.shape, axes)
    return value._replace(shape=shape) if type(value) is TensorInfo else hooks.reshape(value, shape)


def _as_rules_see_it(value: Any, meta: Any) -> Any:
    """Rules see an input as the kernel did: promoted, and with absent dims of size 1."""
    if value is None:
        return None
    if type(value) is TensorInfo:
        return TensorInfo(value.device, meta.dtype, meta.shape)
    if value.dtype != meta.dtype:
        value = hooks.cast(value, meta.dtype)
    return value if value.shape == meta.shape else hooks.reshape(value, meta.shape)


def _flatten_gradients(call: Call, results: Sequence[Any]) -> tuple[Any, ...]:
    flat: list[Any] = []
    for declared, length, grad in zip(call.op.inputs, call.lengths, results, strict=True):
        if length is None:
            flat.append(grad)
        elif grad is None or (isinstance(grad, list | tuple) and len(grad) == length):
            flat += grad or [None] * length
        else:
            problem = f"{declared.name}_grad must be a list of {length} gradients"
            raise PreconditionNotMet(f"{call.op.name}: {problem}")
    return tuple(flat)


def fit(call: Call, position: int, grad: Any) -> Any:
    """Undo the broadcasting and the promotion of one input."""
    info = call.input_infos[position]
    assert info is not None
    shape = getattr(grad, "shape", None)
    if shape != info.shape:
        full = with_unit_axes(info.shape, call.absent_in[position])
        extra = -1 if shape is None else len(shape) - len(full)
        if extra < 0 or any(n not in (1, m) for n, m in zip(full, grad.shape[extra:], strict=True)):
            name = call.declared[position].name
            found = repr(grad) if shape is None else f"shape {shape}"
            raise PreconditionNotMet(
                f"{call.op.name}: the backward rule gave {found} for {name}_grad, "
                f"but {name} has shape {full}"
            )
        spread = [extra + i for i, n in enumerate(full) if n != grad.shape[extra + i]]
        if extra or spread:
            grad = hooks.sum_over(grad, (*range(extra), *spread))
        if grad.shape != info.shape:
            grad = hooks.reshape(grad, info.shape)
    if grad.dtype != info.dtype:
        if grad.dtype.kind == "c" and info.dtype.kind != "c":
            grad = hooks.real_part(grad)
        grad = hooks.cast(grad, info.dtype)
    return grad
