"""`checkpoint` and `custom_vjp`, which say how a function is to be differentiated."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar
from typing import Any, Generic, ParamSpec, TypeAlias, TypeVar, cast

from phi import ops
from phi.core.autograd.backward import as_seed
from phi.core.autograd.tape import Tape
from phi.core.devices import failures
from phi.core.dtypes import is_inexact
from phi.core.errors import InvalidArgument, InvalidType, PreconditionNotMet
from phi.core.loading import lazy_property
from phi.core.meta import Meta, with_shape
from phi.core.tensor import Tensor, meta_of, unwrap_constant
from phi.core.trace import innermost
from phi.transforms import containers, primitives
from phi.transforms.batching import vmap
from phi.transforms.branching import is_array, stage_call
from phi.transforms.primitives import Prepare, Primitive, Pullback
from phi.transforms.programs import Flags, FlatFunction, Program, Var, picked, scattered
from phi.transforms.staging import identity_of, may_be_differentiated, stage, stage_closed
from phi.transforms.values import as_private_value

# From the inputs to the outputs, the residuals, and the function of those and the gradients.
Forward: TypeAlias = Callable[..., tuple[Sequence[Any], Sequence[Any], FlatFunction]]
_P = ParamSpec("_P")
_R = TypeVar("_R")
_is_trying_rules = ContextVar("is_trying_rules", default=False)


class Subprogram(Primitive):
    """A program whose gradient runs it again. `prepare` is the compiler, if it is under `jit`."""

    name = "checkpoint"

    def __init__(self, program: Program, prepare: Prepare | None = None) -> None:
        self.programs, self.outputs = [program], [var.meta for var in program.outputs]
        self._prepare = prepare
        self._derived: dict[Hashable, Subprogram] = {}

    @lazy_property
    def run(self) -> FlatFunction:
        """The function on plain arrays."""
        return self._prepare(self.programs[0]) if self._prepare else self.programs[0]

    def runner(self, prepare: Prepare) -> FlatFunction:
        return self.run

    def inlined(self, values: Sequence[Any], needs: Flags) -> Sequence[Any]:
        return self.programs[0](*values)

    def affected(self, needs: Flags) -> Flags:
        return self.programs[0].affected(needs, by_gradient=True)

    def _call_derived(self, key: Hashable, function: FlatFunction, values: list[Any]) -> Any:
        key = key, may_be_differentiated(values), failures.policy.get().mode
        if key not in self._derived:
            self._derived[key] = Subprogram(stage_closed(function, values), self._prepare)
        return self._derived[key].bind(values)

    def batched(self, values: list[Any], flags: Flags, size: int) -> tuple[Sequence[Any], Flags]:
        outputs = self.programs[0].affected(flags)
        whole = primitives.mapped(self.programs[0], flags, outputs, size)
        return self._call_derived((size, *flags), whole, values), outputs

    def backward(self, values: list[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        (program,), used, count = self.programs, [grad is not None for grad in grads], len(values)
        wanted = self.wanted(needs, grads)

        def pull(*flat: Any) -> list[Any]:
            return primitives.pull(program, flat[:count], wanted, scattered(flat[count:], used))

        key = tuple(wanted), tuple(used)
        return scattered(self._call_derived(key, pull, [*values, *picked(grads, used)]), wanted)


def checkpoint(f: Callable[_P, _R]) -> Callable[_P, _R]:
    """Make a function whose gradient keeps only its arguments, and computes the rest again.

    That trades time for memory. Values from outside that the function uses get their gradients too.
    """

    @functools.wraps(f, updated=())
    def transformed(*args: Any, **kwargs: Any) -> Any:
        if not may_be_differentiated(containers.leaves((args, kwargs))):
            return f(*args, **kwargs)
        program, slots, inputs = stage_call(f, args, kwargs)
        results = Subprogram(program).bind(inputs)
        return containers.with_leaves(slots, primitives.returned(results, inputs))

    return transformed


class CustomRule(Primitive):
    """A function with a rule of its own, for its inputs before those from `outside`.

    Any inputs after those are read only by the rule.
    """

    name = "custom_vjp"

    def __init__(self, function: FlatFunction, forward: Forward, outside: slice) -> None:
        self.function, self._forward, self._outside = function, forward, outside
        self.programs = [function] if isinstance(function, Program) else []
        self.outputs = [var.meta for program in self.programs for var in program.outputs]

    def runner(self, prepare: Prepare) -> FlatFunction:
        return self.function

    def reached(self, outputs: Flags) -> Flags:
        """The rule may give a gradient to an input on which the function does not depend."""
        return [i < self._outside.stop for i in range(len(self.programs[0].inputs))]

    def vjp(self, values: list[Any], needs: Flags) -> tuple[Sequence[Any], Pullback]:
        if any(needs[self._outside]):
            raise primitives.uses_outside_gradient(self.name)
        outputs, residuals, backward = self._forward(*values)

        def pullback(grads: list[Any]) -> Sequence[Any]:
            pairs = zip(grads, outputs, strict=True)
            filled = [primitives.zeros_like(y) if grad is None else grad for grad, y in pairs]
            found = backward(*residuals, *filled)
            return [*found, *[None] * (len(values) - len(found))]

        return outputs, pullback

    def batched(self, values: list[Any], flags: Flags, size: int) -> tuple[Sequence[Any], Flags]:
        outputs, axes = [True] * len(self.outputs), tuple(0 if flag else None for flag in flags)

        def forward(*inputs: Any) -> tuple[Sequence[Any], Sequence[Any], FlatFunction]:
            rules: list[FlatFunction] = []

            def for_item(*item: Any) -> Any:
                results, residuals, rule = self._forward(*item)
                rules.append(rule)
                return list(results), list(residuals)

            def backward(*flat: Any) -> list[Any]:
                pairs = zip(vmap(rules[0])(*flat), flags, strict=False)
                return [g if flag or g is None else ops.sum(g, 0) for g, flag in pairs]

            results, residuals = vmap(for_item, axes)(*inputs)
            return results, residuals, backward

        whole = stage_closed(primitives.mapped(self.function, flags, outputs, size), values)
        return CustomRule(whole, forward, self._outside).bind(values), outputs


class custom_vjp(Generic[_P, _R]):
    """Give a function a backward rule of its own, with `.defvjp(fwd, bwd)`.

    `fwd(*args)` returns the function's result and the residuals, which are what `bwd` needs.
    `bwd(residuals, gradient)` returns a tuple with a gradient for each argument, or None for zero.
    Forward mode and higher orders follow from `bwd`, so it must be linear in the gradient.
    """

    def __init__(self, f: Callable[_P, _R]) -> None:
        functools.update_wrapper(self, f, updated=())
        self._function: Callable[..., Any] = f
        self._rules: tuple[Callable[..., Any], Callable[..., Any]] | None = None

    def defvjp(self, fwd: Callable[..., Any], bwd: Callable[..., Any]) -> None:
        """Set the rule."""
        self._rules = fwd, bwd

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """Call the function."""
        return cast(_R, self._call(*args, **kwargs))

    def _call(self, /, *args: Any, **kwargs: Any) -> Any:
        if not may_be_differentiated(containers.leaves((args, kwargs))):
            return self._function(*args, **kwargs)
        if self._rules is None:
            raise PreconditionNotMet("custom_vjp: call .defvjp(fwd, bwd) before differentiating")
        bound = inspect.signature(self._function).bind(*args, **kwargs)
        bound.apply_defaults()
        if bound.kwargs:
            raise InvalidType("custom_vjp: the function cannot have keyword-only arguments")
        return _CustomCall(self._function, *self._rules, bound.args).result()


class _CustomCall:
    """One call of a `custom_vjp` function, as functions of flat arrays."""

    def __init__(self, function: Any, fwd: Any, bwd: Any, args: tuple[Any, ...]) -> None:
        self._function, self._fwd, self._bwd, self._args = function, fwd, bwd, args
        self._leaves = containers.leaves(args)
        self._is_input = list(map(is_array, self._leaves))
        self._inputs = picked(self._leaves, self._is_input)
        self._captured: list[Tensor] = []
        self._nesting: Any = None

    def result(self) -> Any:
        function: FlatFunction = lambda *flat: self._flat(self._function(*self._nested(flat)))  # noqa: E731
        running, metas, count = innermost.get(), list(map(meta_of, self._inputs)), len(self._inputs)
        outside: list[Tensor] = []
        # While only tapes are running, the three functions get values, and may be any Python.
        if running and not all(trace.__class__ is Tape for trace in running.with_enclosing()):
            program, outside = stage(function, metas, False)
            read = {identity_of(x): x for x in (*outside, *self._read_by_rules(metas))}
            self._captured = list(read.values())
            unused = [Var(with_shape(x._meta, x.shape)) for x in self._captured[len(outside) :]]
            function = Program(program.inputs + unused, program.equations, program.outputs)
        inputs = [*self._inputs, *self._captured]
        results = CustomRule(function, self._forward, slice(count, count + len(outside))).bind(
            inputs
        )
        return containers.with_leaves(self._nesting, results)

    def _read_by_rules(self, metas: Sequence[Meta]) -> list[Tensor]:
        """Find the traced values that fwd and bwd take from outside, while their traces run."""
        if _is_trying_rules.get():  # fwd usually calls the function
            return []

        def both(*flat: Any) -> Sequence[Any]:
            results, residuals, rule = self._forward(*flat)
            return [*results, *rule(*residuals, *results)]

        token, nesting = _is_trying_rules.set(True), self._nesting
        try:
            return stage(both, metas, True)[1]
        except Exception:  # it comes again if a gradient is ever taken
            return []
        finally:
            _is_trying_rules.reset(token)
            self._nesting = nesting

    def _nested(self, flat: Sequence[Any]) -> Any:
        return containers.with_leaves(self._args, scattered(flat, self._is_input, self._leaves))

    def _flat(self, result: Any) -> list[Any]:
        self._nesting = containers.map_leaves(lambda _: 0, result)
        return [as_private_value(y, "custom_vjp: a result") for y in containers.leaves(result)]

    def _with_captured(self, function: FlatFunction, flat: Sequence[Any]) -> Sequence[Any]:
        """Call a rule. It may see Tensors of a trace that has ended, for which `flat` ends."""
        count = len(flat) - len(self._captured)
        if not self._captured:
            return function(*flat)
        program, stale = stage(function, list(map(meta_of, flat[:count])), may_be_differentiated())
        # A tape may have ended since, and then staging has seen the Tensor without its wrapper.
        pairs = zip(map(unwrap_constant, self._captured), flat[count:], strict=True)
        current = {identity_of(old): new for old, new in pairs if old.__class__ is Tensor}
        return program(*flat[:count], *[current.get(identity_of(x), x) for x in stale])

    def _forward(self, *flat: Any) -> tuple[Sequence[Any], Sequence[Any], FlatFunction]:
        count = len(self._inputs)
        saved: list[Any] = []

        def forward(*inputs: Any) -> list[Any]:
            pair = self._fwd(*self._nested(inputs))
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise InvalidType("custom_vjp: fwd must return a pair, (result, residuals)")
            saved[:] = [pair[1]]
            arrays = filter(is_array, containers.leaves(pair[1]))
            return [*self._flat(pair[0]), *(as_private_value(x, "a residual") for x in arrays)]

        results = self._with_captured(forward, flat)
        leaves = containers.leaves(saved[0])
        is_residual, metas = list(map(is_array, leaves)), list(map(meta_of, flat[:count]))
        split, kept = len(results) - sum(is_residual), sum(is_residual)

        def backward(*given: Any) -> list[Any]:
            residuals = containers.with_leaves(saved[0], scattered(given, is_residual, leaves))
            grads = self._bwd(residuals, containers.with_leaves(self._nesting, given[kept:]))
            pairs = zip(picked(self._by_leaf(grads), self._is_input), metas, strict=True)
            return [
                primitives.zeros_like(meta)
                if grad is None or not is_inexact(meta.dtype)
                else as_seed(
                    as_private_value(grad, "a gradient"), meta, "custom_vjp: a gradient from bwd"
                )
                for grad, meta in pairs
            ]

        def rule(*given: Any) -> Sequence[Any]:
            a, b = kept, kept + len(self._captured)
            return self._with_captured(backward, [*given[:a], *given[b:], *given[a:b]])

        return results[:split], [*results[split:], *flat[count:]], rule

    def _by_leaf(self, grads: Any) -> list[Any]:
        if not isinstance(grads, tuple | list) or len(grads) != len(self._args):
            raise InvalidArgument(
                f"custom_vjp: bwd must return a tuple of {len(self._args)} gradients, one for each "
                "argument"
            )
        found: list[Any] = []
        for arg, grad in zip(self._args, grads, strict=True):
            count = len(containers.leaves(arg))
            found += [None] * count if grad is None else containers.leaves_like(arg, grad)
        return found
