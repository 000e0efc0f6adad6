"""Steps that hold programs, such as a loop with its body. Each has one rule for each transform."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from phi import ops
from phi.core.autograd.sums import summed
from phi.core.autograd.tape import Tape
from phi.core.devices import memory
from phi.core.dispatch.tracing import highest_trace
from phi.core.dtypes import is_inexact
from phi.core.errors import PreconditionNotMet, Unimplemented
from phi.core.meta import Meta, with_shape
from phi.core.tensor import Tensor, meta_of, unwrap_constant, wrap
from phi.core.trace import Node, clock
from phi.transforms.batching import Batch, vmap
from phi.transforms.programs import Flags, FlatFunction, Program, picked, scattered, settled
from phi.transforms.reverse import TapedRun
from phi.transforms.staging import Staging
from phi.transforms.values import ESCAPED_FROM_VMAP, for_caller

# From the outputs' gradients to the inputs'. None stands for zero, or for not wanted.
Pullback: TypeAlias = Callable[[list[Any]], Sequence[Any]]
# What makes a program ready to run on plain arrays: nothing, or the compiler.
Prepare: TypeAlias = Callable[[Program], FlatFunction]


class Primitive:
    """A function from flat arrays to flat arrays, which every trace takes as one call."""

    name: str
    programs: Sequence[Program]
    outputs: list[Meta]

    @property
    def is_pure(self) -> bool:
        """Whether it may be dropped or repeated."""
        return all(program.is_pure for program in self.programs)

    def runner(self, prepare: Prepare) -> FlatFunction:
        """Return the function that runs it on plain arrays."""
        raise NotImplementedError

    def batched(self, values: list[Any], flags: Flags, size: int) -> tuple[Sequence[Any], Flags]:
        """Run it on values, of which the flagged have a batch axis first. Flag the results so."""
        raise NotImplementedError

    def vjp(self, values: list[Any], needs: Flags) -> tuple[Sequence[Any], Pullback]:
        """Run it, and return the pullback too. By default that keeps only the inputs."""
        if not self.is_pure:
            raise Unimplemented(
                f"{self.name}: its gradient would run an op with `pure: false` again; call that "
                "op outside and pass its result in, or use phi.scan or phi.custom_vjp"
            )
        return self.bind(values), lambda grads: self.backward(values, needs, grads)

    def wanted(self, needs: Flags, grads: list[Any]) -> list[bool]:
        """Leave out the inputs that no gradient reaches. A zero for one could turn into NaN."""
        reached = self.reached([grad is not None for grad in grads])
        return [a and b for a, b in zip(needs, reached, strict=True)]

    def backward(self, values: list[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        """Return the gradients of the inputs, given the inputs and the outputs' gradients."""
        raise NotImplementedError

    def affected(self, needs: Flags) -> Flags:
        """Tell which outputs can have a gradient for the flagged inputs."""
        return [True] * len(self.outputs)

    def reached(self, outputs: Flags) -> Flags:
        """Tell which inputs a gradient reaches from the flagged outputs."""
        return self.programs[0].reached(outputs)

    def inlined(self, values: Sequence[Any], needs: Flags) -> Sequence[Any] | None:
        """Make its calls one by one, for a gradient that must not repeat them, or return None."""
        return None

    def bind(self, inputs: Sequence[Any]) -> Sequence[Any]:
        """Call it, under whatever transforms are following the inputs."""
        top = highest_trace(inputs)
        if top is None:
            return self.runner(lambda program: program)(*inputs)
        if isinstance(top, Staging):
            return top.record(self, inputs, self.outputs)
        owned = [x.__class__ is Tensor and x._trace is top for x in inputs]
        values = [x._value if flag else _kept(x) for x, flag in zip(inputs, owned, strict=True)]
        if isinstance(top, Batch):
            if not top.is_active:
                raise PreconditionNotMet(f"{self.name}: {ESCAPED_FROM_VMAP}")
            pairs = zip(*self.batched(values, owned, top.size), strict=True)
            return [top.attach(y) if flag else wrap(y) for y, flag in pairs]
        edges = [x._edge if flag else None for x, flag in zip(inputs, owned, strict=True)]
        if not (any(edges) and top.is_recording()):
            return list(map(wrap, self.bind(values)))
        results = None if self.is_pure else self.inlined(inputs, list(map(bool, edges)))
        return self._record(top, values, edges) if results is None else results

    def _record(self, tape: Tape, values: list[Any], edges: list[Any]) -> list[Tensor]:
        needs = [edge is not None for edge in edges]
        outputs, pullback = self.vjp(values, needs)
        node = _PullbackNode(edges, pullback, len(outputs))
        if any(y.__class__ is Tensor and y._trace.level >= tape.level for y in outputs):
            raise uses_outside_gradient(self.name)
        flows = self.affected(needs) or [True] * len(outputs)
        return [
            Tensor(y, meta_of(y), tape, (node, i)) if flows[i] and is_inexact(y.dtype) else wrap(y)
            for i, y in enumerate(outputs)
        ]


class _PullbackNode(Node):
    __slots__ = ("_count", "_pullback")

    def __init__(self, edges: list[Any], pullback: Pullback, count: int) -> None:
        self.order, self.edges, self._pullback, self._count = next(clock), edges, pullback, count

    def pull(self, grads: dict[int, Any], release: bool) -> Sequence[Any]:
        return self._pullback([summed(grads.get(i)) for i in range(self._count)])


def _kept(value: Any) -> Any:
    """Put an input beyond its caller's reach, since a pullback or a Tensor may hold on to it."""
    if value.__class__ is not Tensor:
        return memory.protect(value, meta_of(value).device)
    value = unwrap_constant(value)
    return wrap(value) if value.__class__ is Tensor else value


def uses_outside_gradient(name: str) -> Unimplemented:
    """Return the error for a value that has a gradient, but that a custom rule does not see."""
    return Unimplemented(
        f"{name}: the function uses a value from outside that is being differentiated, for which "
        "its rule gives no gradient; pass that value as an argument"
    )


def returned(outputs: Sequence[Any], inputs: Sequence[Any]) -> list[Any]:
    """Return a primitive's results as an op would: Tensors for Tensors, or else new arrays."""
    if any(x.__class__ is Tensor for x in (*inputs, *outputs)):
        return [wrap(y if y.__class__ is Tensor else for_caller(y)) for y in outputs]
    taken = set(map(id, inputs))
    return [for_caller(y, taken) for y in outputs]


def reached_in_loop(body: Program, carried: int, outputs: Flags) -> Flags:
    """Tell which inputs of a loop a gradient reaches, after any number of steps."""
    used = settled(outputs, carried, body.reached)
    return used[:carried] + body.reached(used)[carried:]


def pull(function: FlatFunction, values: Sequence[Any], needs: Flags, grads: Any) -> list[Any]:
    """Run a function again, and return the gradients of the inputs that need one."""

    def partial(*wanted: Any) -> list[Any]:
        return list(function(*scattered(wanted, needs, values)))

    run = TapedRun("vjp", partial, picked(values, needs), has_aux=False)
    return list(run.pull(list(grads), release=True))


def mapped(function: FlatFunction, inputs: Flags, outputs: Flags, size: int) -> FlatFunction:
    """Return `vmap` of a function, for the flagged inputs and outputs."""
    in_axes, out_axes = ([0 if flag else None for flag in flags] for flags in (inputs, outputs))
    whole = vmap(lambda _, *values: list(function(*values)), (0, *in_axes), out_axes)
    return lambda *values: whole(ops.zeros((size, 0)), *values)  # that gives vmap the size


def with_batch(value: Any, size: int) -> Any:
    """Repeat an array, or a Meta, along a new first axis."""
    shape = (size, *value.shape)
    return with_shape(value, shape) if value.__class__ is Meta else ops.expand(value, shape)


def batch_metas(variables: Sequence[Any], flags: Flags, size: int) -> list[Meta]:
    """Return the Metas of a program's inputs or outputs, the flagged ones with a batch axis."""
    pairs = zip(variables, flags, strict=True)
    return [with_batch(var.meta, size) if flag else var.meta for var, flag in pairs]


def zeros_like(value: Any) -> Any:
    """Return zeros that depend on nothing, for an array or a Meta."""
    return ops.zeros(value.shape, like=meta_of(value))
