"""`cond` and `while_loop`, in which the values decide what runs. Under vmap each item decides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from phi import ops
from phi.core import hooks
from phi.core.devices import failures
from phi.core.errors import InvalidArgument, WrongDtype
from phi.core.meta import Meta, with_shape
from phi.core.tensor import Tensor, layers, meta_of, plain, wrap
from phi.transforms import carries, containers, primitives
from phi.transforms.bounding import bounded_gradients
from phi.transforms.primitives import Prepare, Primitive, Pullback, with_batch
from phi.transforms.programs import Flags, FlatFunction, Program, Var, picked, scattered, settled
from phi.transforms.scanning import Scan
from phi.transforms.staging import (
    ValueNeeded,
    as_number,
    identity_of,
    may_be_differentiated,
    stage,
    stage_closed,
    zeros_var,
)
from phi.transforms.values import as_value


@dataclass(eq=False)
class Predicated(Primitive):
    """Programs of one item, whose first input is a predicate.

    If that differs between items, the inputs that are `mapped`, and all outputs, have `size` items.
    """

    programs: Sequence[Program]
    mapped: Flags = ()
    size: int = 0
    dims: tuple[int, ...] = ()  # the sizes of the nested vmaps that these items come from
    is_loop = False

    def __post_init__(self) -> None:
        metas = [var.meta for var in self.programs[0].outputs]
        self.outputs = [with_batch(meta, self.size) for meta in metas] if self.mapped else metas
        self._for_all_items: dict[Program, Program] = {}

    def varying(self, flags: Flags) -> tuple[Flags, Flags]:
        """Tell which inputs and outputs must have a batch axis, if the flagged inputs do."""
        raise NotImplementedError

    def item_backward(self, values: Sequence[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        """Return, for one item, the gradients of the inputs that need one."""
        raise NotImplementedError

    def backward(self, values: list[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        if not any(needs := self.wanted(needs, grads)):
            return [None] * len(values)
        if not self.mapped:
            return scattered(self.item_backward(values, needs, grads), needs)
        item, used = replace(self, mapped=()), [grad is not None for grad in grads]

        def for_item(*flat: Any) -> Sequence[Any]:
            seeds = scattered(flat[len(values) :], used)
            return item.item_backward(flat[: len(values)], needs, seeds)

        inputs, outputs = [*self.mapped, *[True] * sum(used)], [True] * sum(needs)
        found = primitives.mapped(for_item, inputs, outputs, self.size)(
            *values, *picked(grads, used)
        )
        pairs = zip(found, picked(self.mapped, needs), strict=True)
        return scattered([grad if is_own else ops.sum(grad, 0) for grad, is_own in pairs], needs)

    def batched(self, values: list[Any], flags: Flags, size: int) -> tuple[Sequence[Any], Flags]:
        inputs, outputs = self.varying(flags)
        triples = zip(values, flags, inputs, strict=True)
        values = [with_batch(x, size) if after > before else x for x, before, after in triples]
        if inputs[0]:
            return self._with_more_items(values, inputs, size), outputs
        # One predicate serves this whole batch, which becomes an axis of each item.
        metas = primitives.batch_metas(self.programs[0].inputs, inputs, size)
        functions = [primitives.mapped(p, inputs, outputs, size) for p in self.programs]
        wider = replace(self, programs=[stage_closed(f, metas, values) for f in functions])
        if not self.mapped:
            return wider.bind(values), outputs
        pairs = zip(values, inputs, self.mapped, strict=True)
        results = wider.bind([ops.moveaxis(x, 0, 1) if a and b else x for x, a, b in pairs])
        moved = zip(results, outputs, strict=True)
        return [ops.moveaxis(y, 0, 1) if flag else y for y, flag in moved], outputs

    def _with_more_items(self, values: list[Any], flags: Flags, size: int) -> Sequence[Any]:
        if not self.mapped:
            return replace(self, mapped=flags, size=size, dims=(size,)).bind(values)

        def merged(x: Any, var: Var, is_outer: bool, is_inner: bool) -> Any:
            shape = var.meta.shape
            if not (is_outer or is_inner):
                return x
            x = ops.reshape(x, (size if is_outer else 1, self.size if is_inner else 1, *shape))
            return ops.reshape(ops.expand(x, (size, self.size, *shape)), (size * self.size, *shape))

        either = [a or b for a, b in zip(flags, self.mapped, strict=True)]
        inputs = list(map(merged, values, self.programs[0].inputs, flags, self.mapped))
        whole = replace(self, mapped=either, size=size * self.size, dims=(size, *self.dims))
        results = whole.bind(inputs)
        return [ops.reshape(y, (size, self.size, *y.shape[1:])) for y in results]

    def masked(self, program: Program, prepare: Prepare) -> Callable[..., Sequence[Any]]:
        """Return what runs a program for the active items, and keeps `others` for the rest."""
        if program not in self._for_all_items:  # an enclosing loop asks at each of its steps
            whole = primitives.mapped(program, self.mapped, [True] * len(self.outputs), self.size)
            metas = primitives.batch_metas(program.inputs, self.mapped, self.size)
            self._for_all_items[program] = stage_closed(whole, metas)
        body = prepare(self._for_all_items[program])

        def run(active: Any, values: Sequence[Any], others: Any) -> Sequence[Any]:
            on_host = meta_of(active).device.backend.to_host(active)
            if not on_host.any():
                return others  # type: ignore[no-any-return]
            # The rest take the inputs of an active item, so they cannot fail or loop by themselves.
            first = int(on_host.argmax())
            pairs = zip(values, self.mapped, strict=True)
            inputs = [_select(active, x, x[first]) if flag else x for x, flag in pairs]
            results = failures.for_items((on_host.reshape(self.dims),), body, *inputs)
            return [_select(active, *pair) for pair in zip(results, others, strict=True)]

        return run


def _select(active: Any, x: Any, y: Any) -> Any:
    return ops.where(active.reshape(-1, *[1] * (x.ndim - 1)), x, y)


class Cond(Predicated):
    """Its programs are the branch for true and the branch for false."""

    name = "cond"

    def runner(self, prepare: Prepare) -> FlatFunction:
        if not self.mapped:
            branches = list(map(prepare, self.programs))
            return lambda *values: branches[not values[0]](*values)
        if_true, if_false = (self.masked(program, prepare) for program in self.programs)

        def run(*values: Any) -> Sequence[Any]:
            results = if_true(values[0], values, list(map(primitives.zeros_like, self.outputs)))
            return if_false(~values[0], values, results)

        return run

    def _affected(self, flags: Flags, by_gradient: bool) -> list[bool]:
        found = [program.affected(flags, by_gradient) for program in self.programs]
        return list(map(any, zip(*found, strict=True)))

    def affected(self, needs: Flags) -> Flags:
        return self._affected(needs, by_gradient=True)

    def reached(self, outputs: Flags) -> Flags:
        return list(map(any, zip(*(p.reached(outputs) for p in self.programs), strict=True)))

    def varying(self, flags: Flags) -> tuple[Flags, Flags]:
        return flags, [flags[0] or flag for flag in self._affected(flags, by_gradient=False)]

    def vjp(self, values: list[Any], needs: Flags) -> tuple[Sequence[Any], Pullback]:
        """Keep what the impure ops gave, so that the gradient runs only the others again."""
        if self.is_pure or any(p.differentiates_effects(needs) for p in self.programs):
            return super().vjp(values, needs)
        drawn, count = [var for p in self.programs for var in p.drawn], len(self.outputs)

        def saving(branch: Program) -> Program:
            own = set(branch.drawn)
            kept = [var if var in own else zeros_var(var.meta) for var in drawn]
            return Program(branch.inputs, branch.equations, branch.outputs + kept)

        results = replace(self, programs=list(map(saving, self.programs))).bind(values)
        pure = [p.without_effects(p.inputs + drawn) for p in self.programs]
        mapped = self.mapped and [*self.mapped, *[True] * len(drawn)]
        again = replace(self, programs=pure, mapped=mapped)
        inputs, wanted = [*values, *results[count:]], [*needs, *[False] * len(drawn)]
        return results[:count], lambda grads: again.backward(inputs, wanted, grads)[: len(values)]

    def item_backward(self, values: Sequence[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        used, count = [grad is not None for grad in grads], len(values)
        inputs = [*values, *picked(grads, used)]

        def pulled(branch: Program) -> Program:
            def pull(*flat: Any) -> list[Any]:
                return primitives.pull(branch, flat[:count], needs, scattered(flat[count:], used))

            return stage_closed(pull, inputs)

        return Cond(list(map(pulled, self.programs))).bind(inputs)


class While(Predicated):
    """Its program takes the carry and then the constants. The carry begins with the predicate."""

    name = "while_loop"
    is_loop = True

    def runner(self, prepare: Prepare) -> FlatFunction:
        (program,), count = self.programs, len(self.outputs)
        body = self.masked(program, prepare) if self.mapped else prepare(program)

        def run(*values: Any) -> Sequence[Any]:
            carry: Sequence[Any] = values[:count]
            while carry[0].any():
                inputs = [*carry, *values[count:]]
                carry = body(carry[0], inputs, carry) if self.mapped else body(*inputs)
            return carry

        return run

    def _moving(self, needs: Flags) -> list[bool]:
        return settled(needs, len(self.outputs), lambda f: self.programs[0].affected(f, True))

    def affected(self, needs: Flags) -> Flags:
        return self._moving(needs)[: len(self.outputs)]

    def reached(self, outputs: Flags) -> Flags:
        return primitives.reached_in_loop(self.programs[0], len(self.outputs), outputs)

    def varying(self, flags: Flags) -> tuple[Flags, Flags]:
        def spread(flags: Flags) -> Flags:
            return [flags[0] or flag for flag in self.programs[0].affected(flags)]

        inputs = settled(flags, len(self.outputs), spread)
        return inputs, inputs[: len(self.outputs)]

    def item_backward(self, values: Sequence[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        """Count the steps, and go back through a scan that has room for the carry of each."""

        def pull(bound: int | None, inputs: Sequence[Any], seeds: list[Any]) -> Sequence[Any]:
            steps, *others = inputs
            if bound is None:
                return self._backward_without_room(steps, others, needs, seeds)
            (body,), like = self.programs, [var.meta for var in self.programs[0].inputs]
            step = stage_closed(lambda *x: _step_if_running(body).bind(x), like, others)
            loop = Scan(step, len(self.outputs), 0, bound, reverse=False)
            return primitives.pull(lambda *x: loop.bind(x), others, needs, seeds)

        steps = self._advanced(values, lambda _, carry: carry[0])[0]
        return bounded_gradients(pull, [steps, *values], [False, *needs], grads)

    def _advanced(self, values: Sequence[Any], goes_on: Callable[..., Any]) -> Any:
        """Step while `goes_on(steps, carry)`, and return those two."""
        (body,), n = self.programs, len(self.outputs)

        def step(state: Any) -> Any:
            return state[0] + 1, body(*state[1], *values[n:])

        return while_loop(lambda state: goes_on(*state), step, (0, list(values[:n])))

    def _backward_without_room(
        self, length: Any, values: Sequence[Any], needs: Flags, grads: list[Any]
    ) -> Sequence[Any]:
        """Find each carry again from the start. That is quadratic, but fuses into an outer loop."""
        (body,), n = self.programs, len(self.outputs)
        wanted = self.wanted(self._moving(needs), grads)

        def step_back(state: Any) -> Any:
            steps, sums = state[0] - 1, state[1]
            carry = self._advanced(values, lambda done, _: done < steps)[1]
            seeds = scattered(sums, wanted[:n])
            found = primitives.pull(body, [*carry, *values[n:]], wanted, seeds)
            k = sum(wanted[:n])
            return steps, [*found[:k], *map(ops.add, sums[k:], found[k:])]

        given = zip([*grads, *[None] * (len(values) - n)], values, strict=True)
        start = [primitives.zeros_like(x) if grad is None else grad for grad, x in given]
        sums = while_loop(lambda state: state[0] > 0, step_back, (length, picked(start, wanted)))[1]
        return picked(scattered(sums, wanted, list(map(primitives.zeros_like, values))), needs)


def _step_if_running(body: Program) -> Cond:
    """Return one step of a while_loop, which leaves the carry as it is once the loop has ended."""
    return Cond([body, Program(body.inputs, [], body.inputs[: len(body.outputs)])])


def _as_predicate(value: Any, name: str) -> Any:
    value = as_value(value, f"{name}: the predicate")
    if value.size != 1:
        raise InvalidArgument(
            f"{name}: the predicate must have one element, got shape {value.shape}; reduce it with "
            "any or all, or let each item decide with phi.vmap or phi.where"
        )
    value = ops.reshape(value, ()) if value.ndim else value
    return value if value.dtype == bool else ops.not_equal(value, 0)


def _is_known(value: Any) -> bool:
    """Tell whether `if value` can be answered."""
    return all(
        x._trace.holds_one_value or getattr(x._value, "value", None) is not None
        for x in layers(value)
    )


def cond(
    pred: Any, if_true: Callable[..., Any], if_false: Callable[..., Any], *operands: Any
) -> Any:
    """Return `if_true(*operands)` if `pred` holds, and `if_false(*operands)` if not.

    Unlike `if`, it works on traced values, and under `vmap` each item takes its own branch. The
    branch that is not taken gives no NaN, gradient or error. Both must return the same nesting,
    shapes and dtypes.
    """
    pred = _as_predicate(pred, "cond")
    if _is_known(pred):
        return (if_true if plain(pred) else if_false)(*operands)
    (true, first, of_true), (false, second, of_false) = (
        stage_call(branch, operands, {}) for branch in (if_true, if_false)
    )
    try:
        others = containers.leaves_like(first, second)
        containers.leaves_like(second, first)
    except InvalidArgument as error:
        raise InvalidArgument(f"cond: the branches must return the same nesting; {error}") from None
    names = containers.leaf_names(first, "result")
    metas = list(map(_common, containers.leaves(first), others, names))
    captured = {identity_of(x): x for x in (*of_true, *of_false)}
    inputs = [pred, *captured.values()]

    def aligned(program: Program, own: list[Tensor], slots: list[Any]) -> Program:
        def branch(_: Any, *values: Any) -> list[Any]:
            given = dict(zip(captured, values, strict=True))
            results = program(*[given[identity_of(x)] for x in own])
            return [carries.fitted(results[i.index], m) for i, m in zip(slots, metas, strict=True)]

        return stage_closed(branch, inputs)

    branches = [aligned(true, of_true, containers.leaves(first)), aligned(false, of_false, others)]
    results = list(Cond(branches).bind(inputs))
    for i, pair in enumerate(zip(containers.leaves(first), others, strict=True)):
        if all(slot.meta.is_weak for slot in pair) and results[i]._trace is hooks.staging.get():
            results[i] = as_number(results[i])  # as the plain call gives
    return containers.with_leaves(first, results)


class Slot:
    """The place of a result among a program's outputs."""

    def __init__(self, index: int, meta: Meta) -> None:
        self.index, self.meta = index, meta
        self.shape = meta.shape  # so that it stays a member of a dataclass that has no field for it


def stage_call(function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Program, Any, Any]:
    """Trace a call. Return its program, its result as Slots, and the values for its inputs."""
    given = containers.leaves((args, kwargs))
    result: list[Any] = []

    def call() -> list[Any]:
        trace, device = hooks.staging.get(), carries.device_of_body(given)
        arrays = (trace.as_tensor(x) if is_array(x) else x for x in given)
        positional, named = containers.with_leaves((args, kwargs), arrays)
        found = function(*positional, **named)
        leaves = containers.leaves(found)
        slots = (Slot(i, carries.described(y, device, "a result")) for i, y in enumerate(leaves))
        result[:] = [containers.with_leaves(found, slots)]
        return leaves

    program, captured = stage(call, [], may_be_differentiated(given))
    return program, result[0], captured


def is_array(value: Any) -> bool:
    """Tell whether a value is a backend's array, or a Tensor that is not a traced number."""
    if value.__class__ is Tensor:
        return not value._meta.is_weak
    return hasattr(value, "shape") and hasattr(value, "dtype") and bool(meta_of(value).device)


def _common(first: Slot, second: Slot, name: str) -> Meta:
    for a, b in ((first.meta, second.meta), (second.meta, first.meta)):
        if carries.holds(a, b) or a == b:
            return with_shape(a, a.shape)
    error = InvalidArgument if a.dtype == b.dtype else WrongDtype
    raise error(f"cond: the branches must agree, but {name} is {first.meta} and {second.meta}")


def while_loop(cond: Callable[[Any], Any], body: Callable[[Any], Any], init: Any) -> Any:
    """Run `carry = body(carry)` for as long as `cond(carry)` holds, and return the last carry.

    Under `vmap` each item stops by itself. The carry is widened as that of `scan` is. A gradient
    keeps the carry of each step. But inside another loop or a branch under `jit` it takes time in
    the square of the number of steps, so there give a long loop a rule with `custom_vjp`.
    """

    def step(*flat: Any) -> list[Any]:
        return carries.carry_leaves(init, body(containers.with_leaves(init, flat)), "while_loop")

    def goes_on(*flat: Any) -> list[Any]:
        return [_as_predicate(cond(containers.with_leaves(init, flat)), "while_loop")]

    carry = given = containers.leaves(init)
    try:
        stepping, carry, of_body = carries.stage_body("while_loop", step, init, [], given)
        metas = [var.meta for var in stepping.outputs]
        testing, of_cond = stage(goes_on, metas, may_be_differentiated(given))
    except ValueNeeded:  # which they can have, outside jit
        if hooks.staging.get():
            raise
        while plain(goes_on(*carry)[0]):
            carry = step(*carry)
        return containers.with_leaves(init, carry)
    count, constants = len(carry), [*of_body, *of_cond]

    def rotated(_: Any, *flat: Any) -> list[Any]:
        after = stepping(*flat[: count + len(of_body)])
        return [*testing(*after, *flat[count + len(of_body) :]), *after]

    inputs = [*testing(*carry, *of_cond), *carry, *constants]
    results = _loop(stage_closed(rotated, inputs), inputs)
    return containers.with_leaves(init, primitives.returned(results[1:], [*given, *inputs]))


def _loop(body: Program, inputs: list[Any]) -> Sequence[Any]:
    """A gradient cannot run an impure body again. Where there are values, the tape can keep it."""
    if body.is_pure or hooks.staging.get() or not may_be_differentiated(inputs):
        return While([body]).bind(inputs)
    count, step = len(body.outputs), _step_if_running(body)
    carry: Sequence[Any] = inputs[:count]
    while plain(wrap(carry[0]), all_items=True).any():
        values = [*carry, *inputs[count:]]
        carry = body(*values) if _is_known(carry[0]) else step.bind(values)
    return carry
