"""The node of a recorded op: what it saves, and how it calls the op's backward binding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from phi.core import hooks
from phi.core.autograd.sums import GradientSum, IndexedGradient, summed
from phi.core.devices.failures import on_behalf_of
from phi.core.dispatch import conversion
from phi.core.dtypes import is_complex, is_inexact
from phi.core.errors import PhiError, PreconditionNotMet, Unimplemented
from phi.core.records.call import Call, with_absent_axes
from phi.core.records.op import Lengths, Op, regroup
from phi.core.records.shapes import with_unit_axes
from phi.core.trace import Node

_USED = (True,)


class BackwardPlan:
    """What the nodes of a call save and run, for one choice of the inputs that want a gradient.

    A node's values are the flat inputs and then the flat outputs, with Metas for those unsaved.
    """

    def __init__(
        self, call: Call, needs: tuple[bool, ...], outputs: list[Any], output_lengths: Lengths
    ) -> None:
        op = call.op
        self.call, self.output_lengths = call, output_lengths
        self.needs = list(map(_any, call.regroup(needs)))
        self.function: Any = op.backward and op.backward.function
        self.attributes = tuple(call.attributes.values())
        self.unsaved = [*call.inputs, *outputs]
        self.keepers = [
            (i, conversion.keeper(call, i) if i < len(needs) else None)
            for i in positions_to_save(op, needs, call.lengths + output_lengths)
        ]
        self.wanted = [(i, call.given[i]) for i, needed in enumerate(needs) if needed]
        wanted = [item.name for item, needed in zip(op.inputs, self.needs, strict=True) if needed]
        self.underived = [
            name for name in wanted if not op.backward or name not in op.backward.saves
        ]
        self.moves_inputs = any(x.device != call.device for _, x in self.wanted)
        self.is_as_given = not (call.has_absent_dims or self.moves_inputs) and all(
            x is None or not x.device or x.dtype == promoted.dtype
            for x, promoted in zip(call.given, call.inputs, strict=True)
        )
        # Whether the binding takes a node's values as they are.
        self.is_direct = (
            self.is_as_given and op.returns_one_array and not (op.has_list_input or self.underived)
        )
        self.is_elementwise = op.shapes is not None and not any(p.dims for p in op.shapes.inputs)
        self.node_type = _node_type(op) if self.is_as_given else OpNode
        self.compiled = hooks.repeated.backward(self) if call.is_worth_compiling else None

    def save(self, *arrays: Any) -> list[Any]:
        """Return a node's values, given the flat inputs and outputs."""
        values = self.unsaved.copy()
        for position, keep in self.keepers:
            values[position] = keep(arrays[position]) if keep else arrays[position]
        return values

    def pull(self, values: list[Any], grads: dict[int, Any], callers: tuple[str, ...]) -> list[Any]:
        """Run the backward binding on what was saved, and fit each gradient to its input."""
        call = self.call
        try:
            if self.is_direct:
                grad = grads[0].result() if grads[0].__class__ is GradientSum else grads[0]
                arguments = (self.needs, _USED, *values, grad, *self.attributes)
            else:
                arguments = (self.needs, *self.arrange(values, grads), *self.attributes)
            if self.is_elementwise:  # it has no matrix to report, so it need not pay to be named
                results = self.function(*arguments)
            else:
                results = on_behalf_of((*callers, call.op.name), self.function, *arguments)
        except PhiError as error:
            error.add_note(f"This happened while differentiating {(*callers, call.op.name)[0]}.")
            raise
        fitted = _flatten_gradients(call, results) if call.op.has_list_input else list(results)
        for position, given in self.wanted:
            grad = fitted[position]
            if grad is not None and (
                getattr(grad, "shape", None) != given.shape
                or grad.dtype != given.dtype
                or self.moves_inputs
            ):
                fitted[position] = _fit(call, position, grad)
        return fitted

    def arrange(self, values: list[Any], sums: dict[int, Any]) -> list[Any]:
        """Return which outputs were used, then the binding's inputs, outputs and gradients."""
        call, count = self.call, len(self.call.inputs)
        if self.underived:
            raise _no_rule(call.op, self.underived[0])
        assert call.op.backward is not None
        inputs, outputs = values[:count], values[count:]
        grads = [summed(sums.get(position)) for position in range(len(outputs))]
        if not self.is_as_given:  # rules see each array as the kernel did
            inputs = [conversion.by_ops(call, i, x) for i, x in enumerate(inputs)]
        if call.has_absent_dims:
            inputs = list(map(with_absent_axes, inputs, call.absent_in))
            outputs = list(map(with_absent_axes, outputs, call.absent_out))
            grads = list(map(with_absent_axes, grads, call.absent_out))
        used = [grad is not None for grad in grads]
        if call.op.has_list_output:
            outputs, grads = (regroup(self.output_lengths, part) for part in (outputs, grads))
            used = list(map(_any, regroup(self.output_lengths, used)))
        grads = [
            grad if i in call.op.backward.optional and not used[i] else self._or_zeros(grad, y)
            for i, (grad, y) in enumerate(zip(grads, outputs, strict=True))
        ]
        return [used, *call.regroup(inputs), *outputs, *grads]

    def _or_zeros(self, grad: Any, output: Any) -> Any:
        if isinstance(output, list):
            return list(map(self._or_zeros, grad, output))
        if grad is not None or output is None or not is_inexact(output.dtype):
            return grad
        return hooks.ops.zeros(output.shape, dtype=output.dtype, device=str(self.call.device))


class OpNode(Node):
    """One call on the tape. Its maker sets the slots, which saves the call of an `__init__`."""

    __slots__ = ("callers", "plan", "values")

    callers: tuple[str, ...]  # the ops, outermost first, of which this call was a part
    plan: BackwardPlan
    values: list[Any]

    def pull(self, grads: dict[int, Any], release: bool) -> Sequence[Any]:
        plan, values = self.plan, self.values
        if release:
            self.values = []
        fitted = plan.compiled and plan.compiled(values, summed(grads[0]))
        return fitted or plan.pull(values, grads, self.callers)


class _ReadNode(OpNode):
    """`x[key]`. A gradient of x's full size for each would make a loop over `x[i]` quadratic."""

    __slots__ = ()

    def pull(self, grads: dict[int, Any], release: bool) -> Sequence[Any]:
        x, *indices, _ = self.values
        (key,) = self.plan.attributes
        return [IndexedGradient(summed(grads[0]), indices, key, x.shape)]


class _WriteNode(OpNode):
    """`x[key] = value` or `+= value`. The gradient passes on in its memory, for the same reason."""

    __slots__ = ()

    def pull(self, grads: dict[int, Any], release: bool) -> Sequence[Any]:
        plan, grad, (_, _, *indices, _) = self.plan, grads[0], self.values
        overwrites = plan.call.op.function is hooks.ops.setitem
        if overwrites and indices:  # they may repeat, and the op's own rule finds the winners
            return super().pull(grads, release)
        (key,) = plan.attributes
        x_grad = GradientSum(summed(grad), grad.__class__ is GradientSum and grad.is_private)
        value_grad = None
        if self.edges[1]:
            part = hooks.ops.getitem(x_grad.total, indices, key)
            value_grad = _fit(plan.call, 1, hooks.ops.cast(part, part.dtype))  # a copy, not a view
        if self.edges[0] and overwrites:
            x_grad.update(hooks.ops.setitem, 0, [], key)
        return x_grad, value_grad


def _node_type(op: Op) -> type[OpNode]:
    if op.function is hooks.ops.getitem:
        return _ReadNode
    return _WriteNode if op.function in (hooks.ops.setitem, hooks.ops.add_at) else OpNode


def positions_to_save(op: Op, needs: tuple[bool, ...], lengths: Lengths) -> list[int]:
    """Find the flat inputs and outputs that the wanted gradients read."""
    if op.backward is None:
        return []
    members = regroup(lengths, range(1 << 62))
    groups = [member if isinstance(member, list) else [member] for member in members]
    wanted = [
        declared.name
        for declared, group in zip(op.inputs, groups, strict=False)
        if any(needs[position] for position in group)
    ]
    read = {slot for name in wanted for slot in op.backward.saves.get(name, ())}
    return [position for slot in sorted(read) for position in groups[slot]]


def _any(flags: bool | list[bool]) -> bool:
    return any(flags) if isinstance(flags, list) else flags


def _no_rule(op: Op, name: str) -> Unimplemented:
    if op.is_gradient and op.backward is None:
        remedy = "give its backward_op a `rule`, or a `backward` of its own"
        return Unimplemented(
            f"{op.name}: it has no gradient of its own, which this needs; {remedy}"
        )
    return Unimplemented(f"{op.name}: no backward rule gives {name}_grad; add one to its spec")


def _flatten_gradients(call: Call, results: Sequence[Any]) -> list[Any]:
    flat: list[Any] = []
    for declared, length, grad in zip(call.op.inputs, call.lengths, results, strict=True):
        if length is None:
            flat.append(grad)
        elif grad is None or (isinstance(grad, list | tuple) and len(grad) == length):
            flat += grad or [None] * length
        else:
            problem = f"{declared.name}_grad must be a list of {length} gradients"
            raise PreconditionNotMet(f"{call.op.name}: {problem}")
    return flat


def _fit(call: Call, position: int, grad: Any) -> Any:
    """Undo the broadcasting, the promotion and the move between devices of one input."""
    given, ops = call.given[position], hooks.ops
    shape = getattr(grad, "shape", None)
    if shape != given.shape:
        full = with_unit_axes(given.shape, call.absent_in[position])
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
            grad = ops.sum(grad, (*range(extra), *spread))
        if grad.shape != given.shape:
            grad = ops.reshape(grad, given.shape)
    if grad.dtype != given.dtype:
        if is_complex(grad.dtype) and not is_complex(given.dtype):
            grad = ops.real(grad)
        grad = ops.cast(grad, given.dtype)
    return grad if given.device == call.device else ops.transfer(grad, str(given.device))
