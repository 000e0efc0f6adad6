"""A program: the calls that a function made, written down so that they can be made again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from phi import ops
from phi.core import hooks
from phi.core.autograd.backward import notes
from phi.core.autograd.tape import no_grad
from phi.core.devices import failures
from phi.core.dispatch.plans import invoke
from phi.core.dispatch.tracing import highest_trace
from phi.core.dtypes import is_inexact
from phi.core.errors import PreconditionNotMet
from phi.core.loading import lazy_property
from phi.core.meta import Meta
from phi.core.records.call import Call

Flags: TypeAlias = Sequence[bool]
FlatFunction: TypeAlias = Callable[..., Sequence[Any]]


@dataclass(eq=False, slots=True)
class Var:
    """An array of a program. A constant one has a `value`, which nobody writes to."""

    meta: Meta
    value: Any = None
    base: Any = None  # the array of which NumPy would have made it a view
    on_host: Any = None  # the value as a NumPy array with its strides, if the host has it


class Setting(NamedTuple):
    """What was in force when a call was made."""

    mode: Any  # of `errstate`
    callers: tuple[str, ...]
    is_gradient: bool  # the call is part of a backward rule
    is_detached: bool  # it was made under `no_grad`

    @staticmethod
    def now(is_detached: bool) -> Setting:
        """Return the setting of a call that is being made."""
        replayed = hooks.replayed.get()
        is_gradient = replayed.is_gradient if replayed else notes.get(None) is not None
        return Setting(failures.policy.get().mode, failures.callers.get(), is_gradient, is_detached)

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call a function with this setting in force."""
        if self.is_detached or self.mode != failures.policy.get().mode:
            with ExitStack() as stack:
                stack.enter_context(failures.errstate(linalg=self.mode))
                if self.is_detached:
                    stack.enter_context(no_grad())
                return self._replace(is_detached=False).call(function, *args)
        token = hooks.replayed.set(self)
        try:
            if self.callers:
                return failures.on_behalf_of(self.callers, function, *args)
            return function(*args)
        finally:
            hooks.replayed.reset(token)


class Equation(NamedTuple):
    """`outputs = step(*inputs)`. The step is a Call or a Primitive. An absent array is None."""

    step: Any
    inputs: Sequence[Any]
    outputs: Sequence[Any]
    setting: Setting

    @property
    def is_pure(self) -> bool:
        """Whether it may be dropped or repeated."""
        is_pure: bool = (self.step.op if self.step.__class__ is Call else self.step).is_pure
        return is_pure

    @property
    def name(self) -> str:
        """The name of the op, loop or branch."""
        name: str = (self.step.op if self.step.__class__ is Call else self.step).name
        return name

    def evaluate(self, *values: Any) -> Sequence[Any]:
        """Make the call on these values, which any transform may be following."""
        step = self.step
        if step.__class__ is not Call:
            outputs: Sequence[Any] = self.setting.call(step.bind, values)
            return outputs
        if highest_trace(values):
            result = self.setting.call(invoke, step, values)
        else:
            result = self.setting.call(step.run, *values)
        pairs = zip(self.outputs, step.op.flatten_result(result), strict=True)
        return [var and self._checked(var.meta, y) for var, y in pairs]

    def _checked(self, meta: Meta, y: Any) -> Any:
        if y is None:  # a backward rule's way to say zero
            return ops.zeros(meta.shape, like=meta)
        if y.shape != meta.shape or y.dtype != meta.dtype:
            raise PreconditionNotMet(
                f"{self.name}: it returned {y.dtype} of shape {y.shape}, but InferMeta gives {meta}"
            )
        return y

    def passes_gradient_to(self, var: Var | None) -> bool:
        """Tell whether a gradient can flow back from one of the outputs."""
        is_constant = self.step.__class__ is Call and not self.step.has_differentiable_output
        return bool(var and is_inexact(var.meta.dtype)) and not (
            is_constant or self.setting.is_detached
        )


@dataclass(eq=False)
class Program:
    """A function from flat arrays to flat arrays. It reads nothing but its inputs."""

    inputs: list[Var]
    equations: list[Equation]
    outputs: list[Var]

    @lazy_property
    def is_pure(self) -> bool:
        """Whether it may be dropped or repeated."""
        return all(equation.is_pure for equation in self.equations)

    @lazy_property
    def _last_reads(self) -> list[list[Var]]:
        """For each equation, the arrays that can be let go after it."""
        seen: set[Var | None] = {None, *self.outputs}
        lists = []
        for equation in reversed(self.equations):
            touched = dict.fromkeys((*equation.inputs, *equation.outputs))
            lists.append([var for var in touched if var not in seen and var.value is None])
            seen.update(touched)
        return lists[::-1]

    @lazy_property
    def _constants(self) -> set[Var]:
        read = [*self.outputs, *(var for equation in self.equations for var in equation.inputs)]
        return {var for var in read if var and var.value is not None}

    def __call__(self, *values: Any) -> list[Any]:
        """Make the calls, one by one. The results may share memory with the inputs."""
        env: dict[Any, Any] = dict(zip(self.inputs, values, strict=True))
        if trace := hooks.staging.get():  # which would copy a plain array, and know less of it
            env |= {var: trace.attach(var) for var in self._constants}
        for equation, finished in zip(self.equations, self._last_reads, strict=True):
            results = equation.evaluate(*[x and env.get(x, x.value) for x in equation.inputs])
            env.update(zip(equation.outputs, results, strict=True))
            for var in finished:
                del env[var]
        return [env.get(var, var.value) for var in self.outputs]

    def affected(self, inputs: Flags, by_gradient: bool = False) -> list[bool]:
        """Tell which outputs depend on the flagged inputs: in any way, or differentiably."""
        found = {var for var, flag in zip(self.inputs, inputs, strict=True) if flag}
        for equation in self.equations:
            if not found.isdisjoint(equation.inputs):
                passes = equation.passes_gradient_to if by_gradient else bool
                found.update(filter(passes, equation.outputs))
        return [var in found for var in self.outputs]

    @property
    def drawn(self) -> list[Var]:
        """The results of the equations that must not run again."""
        return [var for e in self.equations if not e.is_pure for var in e.outputs if var]

    def differentiates_effects(self, inputs: Flags) -> bool:
        """Tell whether a gradient for the flagged inputs can come from any of those results."""
        return any(Program(self.inputs, self.equations, self.drawn).affected(inputs, True))

    def without_effects(self, inputs: list[Var]) -> Program:
        """Return the pure part, whose `inputs` must include those results."""
        return Program(inputs, [e for e in self.equations if e.is_pure], self.outputs)

    def reached(self, outputs: Flags) -> list[bool]:
        """Tell which inputs a gradient reaches from the flagged outputs."""
        found = {var for var, flag in zip(self.outputs, outputs, strict=True) if flag}
        for equation in reversed(self.equations):
            used = [var in found and equation.passes_gradient_to(var) for var in equation.outputs]
            if any(used):
                step, inputs = equation.step, equation.inputs
                found.update(
                    inputs if step.__class__ is Call else picked(inputs, step.reached(used))
                )
        return [var in found and is_inexact(var.meta.dtype) for var in self.inputs]


def settled(flags: Flags, count: int, spread: Callable[[Flags], Flags]) -> list[bool]:
    """Go round a loop, whose carry is the first `count` flags, until no more are raised."""
    flags = list(flags)
    while True:
        carry = [a or b for a, b in zip(flags[:count], spread(flags), strict=False)]
        if carry == flags[:count]:
            return flags
        flags[:count] = carry


def picked(values: Sequence[Any], flags: Flags) -> list[Any]:
    """List the flagged values."""
    return [value for value, flag in zip(values, flags, strict=True) if flag]


def scattered(values: Sequence[Any], flags: Flags, others: Sequence[Any] = ()) -> list[Any]:
    """Undo `picked`. The places that are not flagged get `others`' values there, or None."""
    remaining = iter(values)
    return [next(remaining) if f else others[i] if others else None for i, f in enumerate(flags)]
