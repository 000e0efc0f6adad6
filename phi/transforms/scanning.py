"""`scan`: a loop of known length, whose body is traced once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from phi import ops
from phi.core import hooks
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.meta import with_shape
from phi.core.tensor import meta_of
from phi.transforms import carries, containers, primitives
from phi.transforms.primitives import Prepare, Primitive, Pullback, with_batch
from phi.transforms.programs import Flags, FlatFunction, Program, picked, scattered, settled
from phi.transforms.staging import ValueNeeded, stage_closed
from phi.transforms.values import as_value


@dataclass(eq=False)
class Scan(Primitive):
    """Its inputs are the carry, the sequences and the constants; its outputs, carry and ys."""

    body: Program
    carried: int
    scanned: int
    length: int
    reverse: bool
    name = "scan"

    def __post_init__(self) -> None:
        self.programs = [self.body]
        carry, ys = (self.body.outputs[: self.carried], self.body.outputs[self.carried :])
        self.outputs = [x.meta for x in carry] + [with_batch(y.meta, self.length) for y in ys]

    def split(self, items: Sequence[Any]) -> tuple[list[Any], list[Any], list[Any]]:
        """Divide one item per input into the carry's, the sequences' and the constants'."""
        a, b = self.carried, self.carried + self.scanned
        return list(items[:a]), list(items[a:b]), list(items[b:])

    def runner(self, prepare: Prepare) -> FlatFunction:
        body, stacked = prepare(self.body), self.outputs[self.carried :]

        def run(*values: Any) -> list[Any]:
            carry, xs, constants = self.split(values)
            ys = [ops.empty(y.shape, like=y) for y in stacked]
            for t in range(self.length)[:: -1 if self.reverse else 1]:
                results = body(*carry, *[x[t, ...] for x in xs], *constants)
                carry = list(results[: self.carried])
                for y, result in zip(ys, results[self.carried :], strict=True):
                    y[t] = result
            return carry + ys

        return run

    def inlined(self, values: Sequence[Any], needs: Flags) -> Sequence[Any] | None:
        if not self.body.differentiates_effects(self._moving(needs)):
            return None
        carry, xs, constants = self.split(values)
        return _unrolled(lambda *x: self.body(*x, *constants), carry, xs, self.length, self.reverse)

    def batched(self, values: list[Any], flags: Flags, size: int) -> tuple[Sequence[Any], Flags]:
        inputs = settled(flags, self.carried, self.body.affected)
        outputs = inputs[: self.carried] + self.body.affected(inputs)[self.carried :]
        metas = primitives.batch_metas(self.body.inputs, inputs, size)
        body = stage_closed(primitives.mapped(self.body, inputs, outputs, size), metas, values)
        triples = zip(values, flags, inputs, strict=True)
        carry, xs, constants = self.split(
            [with_batch(x, size) if b > a else x for x, a, b in triples]
        )
        xs = list(map(_swapped, xs, self.split(flags)[1]))
        results = replace(self, body=body).bind([*carry, *xs, *constants])
        ys = map(_swapped, results[self.carried :], outputs[self.carried :])
        return [*results[: self.carried], *ys], outputs

    def _moving(self, needs: Flags) -> list[bool]:
        return settled(needs, self.carried, lambda flags: self.body.affected(flags, True))

    def affected(self, needs: Flags) -> Flags:
        return self.body.affected(self._moving(needs), by_gradient=True)

    def reached(self, outputs: Flags) -> Flags:
        return primitives.reached_in_loop(self.body, self.carried, outputs)

    def vjp(self, values: list[Any], needs: Flags) -> tuple[Sequence[Any], Pullback]:
        """Keep the carry of each step, and what its impure ops gave, and nothing else."""
        body, count, n, drawn = self.body, len(self.outputs), self.carried, self.body.drawn
        saving = Program(body.inputs, body.equations, body.outputs + body.inputs[:n] + drawn)
        results = replace(self, body=saving).bind(values)
        history = [*results[count:], *values[n:]]
        pure = body.without_effects([*body.inputs[:n], *drawn, *body.inputs[n:]])
        again = replace(self, body=pure, scanned=len(drawn) + self.scanned)

        def pullback(grads: list[Any]) -> Sequence[Any]:
            found = again.backward(history, [*needs[:n], *[False] * len(drawn), *needs[n:]], grads)
            return [*found[:n], *found[n + len(drawn) :]]

        return results[:count], pullback

    def backward(self, values: list[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        """Scan the other way, running each step again. `values` has the carry of every step."""
        n, wanted = self.carried, self.wanted(self._moving(needs), grads)
        used = wanted[:n] + [grad is not None for grad in grads[n:]]
        history, xs, constants = self.split(values)
        for_carry, for_xs, for_constants = self.split(wanted)
        start = [
            primitives.zeros_like(meta) if grad is None else grad
            for grad, meta in picked(list(zip(grads, self.outputs, strict=True))[:n], for_carry)
        ]
        totals = list(map(primitives.zeros_like, picked(constants, for_constants)))
        sequences = [*picked(grads[n:], used[n:]), *history, *xs]

        def step(*flat: Any) -> list[Any]:
            a, b, c = len(start), len(start) + len(totals), len(flat) - len(values)
            seeds = scattered([*flat[:a], *flat[b:c]], used)
            found = primitives.pull(self.body, flat[c:], wanted, seeds)
            of_xs = a + sum(for_xs)
            return [*found[:a], *map(ops.add, flat[a:b], found[of_xs:]), *found[a:of_xs]]

        items = [*start, *totals, *map(_item_of, sequences), *constants]
        body, kept = stage_closed(step, items, [*values, *grads]), len(start) + len(totals)
        loop = Scan(body, kept, len(sequences), self.length, not self.reverse)
        found = loop.bind([*start, *totals, *sequences, *constants])
        return scattered([*found[: len(start)], *found[kept:], *found[len(start) : kept]], wanted)


def _swapped(x: Any, is_batched: bool) -> Any:
    return ops.moveaxis(x, 0, 1) if is_batched else x


def _item_of(sequence: Any) -> Any:
    return with_shape(meta_of(sequence), sequence.shape[1:])


def _unrolled(
    step: FlatFunction, carry: Sequence[Any], xs: Sequence[Any], length: int, reverse: bool
) -> list[Any] | None:
    """Run a loop as plain Python."""
    rows = []
    for t in range(length)[:: -1 if reverse else 1]:
        results = step(*carry, *[x[t] for x in xs])
        carry = results[: len(carry)]
        rows.append(results[len(carry) :])
    columns = zip(*(rows[::-1] if reverse else rows), strict=True)
    return [*carry, *map(ops.stack, columns)] if rows else None


def _flat_step(f: Any, init: Any, xs: Any) -> tuple[FlatFunction, list[Any]]:
    """Return a body as a function of leaves, and a list in which it puts its latest `y`."""
    nesting: list[Any] = []

    def step(*flat: Any) -> list[Any]:
        pair = f(*containers.with_leaves((init, xs), flat))
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InvalidType("scan: the function must return a pair, (carry, y); y may be None")
        nesting[:] = [pair[1]]
        return carries.carry_leaves(init, pair[0], "scan") + containers.leaves(pair[1])

    return step, nesting


def unrolled_scan(f: Any, init: Any, xs: Any, reverse: bool = False) -> Any:
    """Do as `scan` does, but call the body for each step. There must be at least one."""
    (step, nesting), sequences = _flat_step(f, init, xs), containers.leaves(xs)
    results: Any = _unrolled(step, containers.leaves(init), sequences, len(sequences[0]), reverse)
    return containers.with_leaves((init, *nesting), results)


def scan(
    f: Callable[[Any, Any], tuple[Any, Any]],
    init: Any,
    xs: Any = None,
    length: int | None = None,
    reverse: bool = False,
) -> tuple[Any, Any]:
    """Run `carry, y = f(carry, x)` for each `x` along the first axis of `xs`.

    Return the last carry, and the `y`s stacked. With no `xs`, give a `length`. With `reverse`, the
    loop starts at the end, and each `y` keeps the place of its `x`. A carry that starts as a Python
    number, or without the batch dims that the body gives it, is widened. The body is traced, not
    called at each step, and a gradient keeps only the carry of each step.
    """
    sequences = [as_value(x, "scan: xs") for x in containers.leaves(xs)]
    length = _length(sequences, length)
    count = len(containers.leaves(init))
    step, nesting = _flat_step(f, init, xs)
    given, items = [*containers.leaves(init), *sequences], list(map(_item_of, sequences))
    try:
        body, start, captured = carries.stage_body("scan", step, init, items, given)
    except ValueNeeded:  # which they can have, outside jit
        if hooks.staging.get() or not length:
            raise
        results: Any = _unrolled(step, containers.leaves(init), sequences, length, reverse)
    else:
        loop = Scan(body, count, len(sequences), length, bool(reverse))
        inputs = [*start, *sequences, *captured]
        results = primitives.returned(loop.bind(inputs), [*given, *inputs])
    carry, ys = containers.with_leaves((init, *nesting), results)
    return carry, ys


def _length(sequences: list[Any], length: Any) -> int:
    if length is not None and (not isinstance(length, Integral) or int(length) < 0):
        raise InvalidArgument(
            f"scan: length must be an int of at least 0, got {length!r}; under jit, name it in "
            "static_argnames"
        )
    if any(not x.ndim for x in sequences):
        raise InvalidArgument(
            "scan: each array of xs needs an axis to scan. A list is a nest of separate arrays, "
            "so make it one array"
        )
    lengths = {x.shape[0] for x in sequences} | ({int(length)} if length is not None else set())
    if len(lengths) != 1:
        raise InvalidArgument(
            f"scan: xs and length must give one length, got {sorted(lengths) or 'none'}"
        )
    found: int = lengths.pop()
    return found
