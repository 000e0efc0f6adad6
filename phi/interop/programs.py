"""An op's call, and its derivatives and batchings of any order, as pure functions of flat arrays.

A framework with its own autograd sees each as one opaque step, so a whole backward rule costs one
crossing of the bridge. An argument is an array, a Tensor, a Python number, None or, where only the
shape is read, a Meta. A result is a list, with None for an output that is absent.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from phi import ops
from phi.core import hooks
from phi.core.autograd.nodes import BackwardPlan, OpNode, positions_to_save
from phi.core.dispatch import conversion
from phi.core.dispatch.analysis import analyse
from phi.core.dispatch.operands import WEAK
from phi.core.dispatch.plans import invoke
from phi.core.dtypes import is_inexact
from phi.core.errors import PhiError
from phi.core.meta import Meta, with_shape
from phi.core.records.call import BoundOp
from phi.core.records.op import CONSTANT, Lengths, Op, flatten, lengths_of, regroup
from phi.core.runtime import no_gradient_through
from phi.core.tensor import meta_of, wrap
from phi.transforms.batching import vmap
from phi.transforms.forward import generic_like
from phi.transforms.reverse import TapedRun

Flags = tuple[bool, ...]
_MAX_PLANS = 64  # per OpCall


class Program:
    """A function that can be run, inferred and differentiated.

    `values` are its arguments and then its outputs, and `needs` says which arguments want a
    gradient. Unless a subclass knows better, the gradient comes from running it again on a tape.
    """

    def __str__(self) -> str:
        return f"{type(self).__name__}({vars(self)['program']})"

    @property
    def is_constant(self) -> bool:
        """Whether no gradient flows through it."""
        return False

    @property
    def is_pure(self) -> bool:
        """Whether it may be dropped or repeated."""
        return True

    def run(self, *arguments: Any) -> list[Any]:
        """Compute the outputs."""
        raise NotImplementedError

    def infer(self, *arguments: Any) -> list[Any]:
        """Return the Metas of the outputs, given Metas for the arrays."""
        raise NotImplementedError

    def reads(self, needs: Flags, count: int) -> Collection[int]:
        """Return the positions of the values whose data `pull` reads, given `count` outputs."""
        return range(len(needs))

    def underived(self, arguments: int, outputs: int) -> dict[int, PhiError]:
        """Find the values that are intermediate outputs with no derivative, and their errors."""
        return {}

    def pull(self, needs: Flags, values: Sequence[Any], grads: Sequence[Any]) -> Sequence[Any]:
        """Turn the gradients of the outputs into those of the arguments. None is zero."""
        arguments = values[: len(needs)]

        def used_outputs(*watched: Any) -> list[Any]:
            token = hooks.repeating.set(True)
            try:
                outputs = self.run(*_replaced(arguments, watched))
            finally:
                hooks.repeating.reset(token)
            return _only(outputs, [grad is not None for grad in grads])

        # As Tensors, they are not copied when they are saved.
        primals = [x if x is None else wrap(x) for x in _only(arguments, needs)]
        return TapedRun("backward", used_outputs, primals, False).pull(grads, release=True)


@dataclass(frozen=True, eq=False)
class OpCall(Program):
    """An op with its attributes, and with the lengths of its `Tensor[]` inputs."""

    op: Op
    lengths: Lengths
    attributes: tuple[Any, ...]
    _plans: dict[Any, BackwardPlan] = field(default_factory=dict, init=False, repr=False)
    _reads: dict[Any, Collection[int]] = field(default_factory=dict, init=False, repr=False)

    def __str__(self) -> str:
        return self.op.name

    @property
    def is_constant(self) -> bool:
        return self.op.backward is CONSTANT

    @property
    def is_pure(self) -> bool:
        return self.op.is_pure

    @cached_property
    def bound(self) -> BoundOp:
        """The same, as the core takes it."""
        names = (item.name for item in self.op.attributes)
        return BoundOp(self.op, self.lengths, dict(zip(names, self.attributes, strict=True)))

    @cached_property
    def result(self) -> Callable[..., Any]:
        """The op as a function of the flat inputs, which leaves all its outputs nested."""
        op, bound = self.op, self.bound
        if op.has_list_input or op.inplace or any(output.intermediate for output in op.outputs):
            return lambda *arguments: invoke(bound, arguments)
        return partial(op.function, **bound.attributes)  # which is quicker

    def run(self, *arguments: Any) -> list[Any]:
        return self.op.flatten_result(self.result(*arguments))

    infer = run

    def nested(self, outputs: Sequence[Any], arguments: Iterable[Any]) -> Any:
        """Return flat outputs as a plan does."""
        if self.op.has_list_output:
            outputs = regroup(self.output_lengths(len(outputs), arguments), outputs)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def output_lengths(self, count: int, arguments: Iterable[Any]) -> Lengths:
        """Say how `count` outputs nest. With several lists, the arguments' shapes must tell."""
        outputs = self.op.outputs
        if self._list_outputs < 2:
            return tuple([count + 1 - len(outputs) if y.is_list else None for y in outputs])
        return lengths_of(outputs, self.result(*map(_meta_of, arguments)))

    def reads(self, needs: Flags, count: int) -> Collection[int]:
        if self._is_composed:
            return super().reads(needs, count)
        if self._list_outputs > 1:
            return range(len(needs) + count)
        if (needs, count) not in self._reads:
            lengths = (*self.lengths, *self.output_lengths(count, ()))
            self._reads[needs, count] = frozenset(positions_to_save(self.op, needs, lengths))
        return self._reads[needs, count]

    def underived(self, arguments: int, outputs: int) -> dict[int, PhiError]:
        op = self.op
        if not (op.backward and op.backward.refused) or self._list_outputs > 1:
            return {}
        groups = regroup(self.output_lengths(outputs, ()), range(arguments, arguments + outputs))
        return {
            position: no_gradient_through(op, i)
            for i in op.backward.refused
            if op.outputs[i].intermediate
            for position in flatten([op.outputs[i]], [groups[i]])
        }

    def pull(self, needs: Flags, values: Sequence[Any], grads: Sequence[Any]) -> Sequence[Any]:
        if self._is_composed:
            return super().pull(needs, values, grads)
        key = needs, *[meta_of(x)._key if hasattr(x, "shape") else x.__class__ for x in values]
        if len(self._plans) >= _MAX_PLANS:
            self._plans.clear()
        plan = self._plans.get(key) or self._plans.setdefault(key, self._plan(needs, values))
        node, read = OpNode(), self.reads(needs, len(grads))
        node.plan, node.callers = plan, ()
        node.values = plan.unsaved.copy()
        for i in read:
            x = values[i]
            node.values[i] = conversion.converted(plan.call, i, x) if x.__class__ in WEAK else x
        return _only(node.pull(dict(enumerate(grads)), release=False), needs)

    def _plan(self, needs: Flags, values: Sequence[Any]) -> BackwardPlan:
        metas, count = list(map(_meta_of, values)), len(needs)
        lengths = self.output_lengths(len(values) - count, values[:count])
        return BackwardPlan(analyse(self.bound, metas[:count]), needs, metas[count:], lengths)

    @cached_property
    def _list_outputs(self) -> int:
        return sum(output.is_list for output in self.op.outputs)

    @property
    def _is_composed(self) -> bool:
        return self.op.backward is None and self.op.is_written_in_ops


@dataclass(frozen=True)
class Pullback(Program):
    """From a program's values, then the gradients of its outputs, to the gradients it `needs`."""

    program: Program
    needs: Flags

    def run(self, *arguments: Any) -> list[Any]:
        split = (len(arguments) + len(self.needs)) // 2
        values, grads = arguments[:split], arguments[split:]
        found = self.program.pull(self.needs, values, grads)
        return [
            ops.zeros(x.shape, like=x) if needed and grad is None else grad
            for needed, x, grad in zip(self.needs, values, found, strict=False)
        ]

    def infer(self, *arguments: Any) -> list[Any]:
        return _only(arguments, self.needs)

    def underived(self, arguments: int, outputs: int) -> dict[int, PhiError]:
        return self.program.underived(len(self.needs), (arguments - len(self.needs)) // 2)


@dataclass(frozen=True)
class Pushforward(Program):
    """From a program's values, then the tangents of its `count` arguments, to its outputs' own."""

    program: Program
    count: int

    def run(self, *arguments: Any) -> list[Any]:
        values, tangents = arguments[: -self.count], arguments[-self.count :]
        pullback = Pullback(self.program, tuple([tangent is not None for tangent in tangents]))
        # Such an output's tangent is given as zero, so no later step may read it.
        underived = self.underived(len(arguments), len(values) - self.count)
        for position, error in underived.items():
            if position < self.count and tangents[position] is not None:
                raise error
        known = [i not in underived for i in range(self.count, len(values))]
        # As in phi.jvp: the pullback is linear, so its own pullback is the derivative.
        probes = [y if y is None else generic_like(meta_of(y)) for y in self.infer(*arguments)]
        transposed = TapedRun(
            "jvp", lambda *grads: pullback.run(*values, *_only(grads, known)), probes, False
        )
        return list(transposed.pull(tangents, release=True, subject="a tangent"))

    def infer(self, *arguments: Any) -> list[Any]:
        outputs = arguments[self.count : -self.count]
        return _only(outputs, [y is not None and is_inexact(y.dtype) for y in outputs])

    def underived(self, arguments: int, outputs: int) -> dict[int, PhiError]:
        return self.program.underived(self.count, outputs)

    def reads(self, needs: Flags, count: int) -> Collection[int]:
        return range(len(needs) - (0 if any(needs[: -self.count]) else self.count))

    def pull(self, needs: Flags, values: Sequence[Any], grads: Sequence[Any]) -> Sequence[Any]:
        """It is linear in the tangents, so for them alone this is the program's own pullback."""
        if any(needs[: -self.count]):
            return super().pull(needs, values, grads)
        own = values[: len(needs) - self.count]
        return [*[None] * len(own), *self.program.pull(needs[-self.count :], own, grads)]


@dataclass(frozen=True)
class Batched(Program):
    """A program for each item along the first axis of the `mapped` arguments and of the outputs."""

    program: Program
    mapped: Flags

    @property
    def is_constant(self) -> bool:
        return self.program.is_constant

    @property
    def is_pure(self) -> bool:
        return self.program.is_pure

    def run(self, *arguments: Any) -> list[Any]:
        pairs = list(zip(arguments, self.mapped, strict=True))
        shared = [_item(x) if flag and type(x) is Meta else x for x, flag in pairs]
        arrays = [x if flag and type(x) is not Meta else None for x, flag in pairs]
        for_each = vmap(lambda *items: self.program.run(*_replaced(shared, items)))
        outputs: list[Any] = for_each(*arrays)
        return outputs

    def infer(self, *arguments: Any) -> list[Any]:
        size = arguments[self.mapped.index(True)].shape[0]
        pairs = zip(arguments, self.mapped, strict=True)
        outputs = self.program.infer(*[_item(x) if flag and x else x for x, flag in pairs])
        return [y and Meta((size, *y.shape), y.dtype) for y in outputs]

    def reads(self, needs: Flags, count: int) -> Collection[int]:
        return self.program.reads(needs, count)

    def underived(self, arguments: int, outputs: int) -> dict[int, PhiError]:
        return self.program.underived(arguments, outputs)

    def pull(self, needs: Flags, values: Sequence[Any], grads: Sequence[Any]) -> Sequence[Any]:
        mapped = (*self.mapped, *[True] * (2 * len(grads)))
        found = Batched(Pullback(self.program, needs), mapped).run(*values, *grads)
        return [
            grad if flag or grad is None else ops.sum(grad, 0)
            for grad, flag in zip(found, self.mapped, strict=True)
        ]


def _only(values: Sequence[Any], flags: Sequence[bool]) -> list[Any]:
    return [value if flag else None for value, flag in zip(values, flags, strict=False)]


def _replaced(values: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    return [old if new is None else new for old, new in zip(values, others, strict=True)]


def _meta_of(x: Any) -> Any:
    return meta_of(x) if hasattr(x, "shape") else x


def _item(x: Any) -> Meta:
    return with_shape(meta_of(x), x.shape[1:])
