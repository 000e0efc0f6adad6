"""The record of a kernel, and the check of its Python signature against its op."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from phi.core.devices.backend import get_backend
from phi.core.errors import InvalidArgument
from phi.core.records.attributes import REQUIRED
from phi.core.records.op import Op
from phi.core.records.reference import Place, Reference

DEFAULT_PRIORITY = 10


@dataclass(frozen=True, repr=False)
class Kernel:
    """One implementation of an op, for one backend and some dtypes."""

    op: str
    backend: str
    dtypes: tuple[str, ...]
    implementation: Callable[..., Any]
    place: Place
    priority: int = DEFAULT_PRIORITY
    when: Callable[..., Any] | None = None
    batched: bool = True
    # What the function and `when` take. Reading that is slower than all the rest of a plan.
    _taken: WeakKeyDictionary[Op, dict[str, Parameters]] = field(
        default_factory=WeakKeyDictionary, init=False, compare=False
    )
    # If so, the function is written in ops for one item, and Phi batches and compiles it.
    jit: bool = False
    # If so, a call in bfloat16 reaches it in float32, and its results are rounded.
    widens: bool = False

    @property
    def name(self) -> str:
        """The name of the function."""
        if isinstance(self.implementation, Reference):
            return self.implementation.name
        return getattr(self.implementation, "__name__", type(self.implementation).__name__)

    @property
    def function(self) -> Callable[..., Any]:
        """The function. If a spec names it, this imports its module."""
        target = self.implementation
        if not isinstance(target, Reference):
            return target
        if target.is_in_namespace:
            return target.find_in(get_backend(self.backend).xp)
        return target.function

    @property
    def is_builtin(self) -> bool:
        """Whether `ops.yaml` declares it."""
        return self.place.line is None

    @property
    def source(self) -> str:
        """Where it was registered, as `file:line`; for a built-in, where it is defined."""
        target = self.implementation
        if self.is_builtin and type(target) is Reference and not target.is_in_namespace:
            code = inspect.unwrap(target.function).__code__
            return f"{code.co_filename}:{code.co_firstlineno}"
        return str(self.place)

    def __repr__(self) -> str:
        condition = ", conditional" if self.when else ""
        key = f"{self.op}, {self.backend}, {'/'.join(self.dtypes)}"
        return f"<kernel {self.name} for ({key}), priority {self.priority}{condition}>"

    def parameters(self, op: Op) -> Parameters:
        """Check the function against the op, and return what it takes."""
        taken = self._check(op, self.function, f"kernel {self.name}")
        if taken.context and self.jit:
            raise self._error(op, f"kernel {self.name} is written in ops, so it cannot take ctx")
        for attribute in op.attributes:
            needed = attribute.default is REQUIRED and attribute.kind != "device"
            if needed and op.goes_to_kernel(attribute.name):
                if attribute.name not in taken.attributes:
                    problem = f"kernel {self.name} must take {attribute.name}, which has no default"
                    raise self._error(op, problem)
        return taken

    def condition_parameters(self, op: Op) -> Parameters:
        """Check `when` against the op, and return what it takes."""
        assert self.when is not None
        when = self.when.function if isinstance(self.when, Reference) else self.when
        taken = self._check(op, when, f"the `when` of kernel {self.name}")
        if taken.context:
            raise self._error(op, f"the `when` of kernel {self.name} cannot take ctx")
        return taken

    def _check(self, op: Op, function: Callable[..., Any], subject: str) -> Parameters:
        known = self._taken.setdefault(op, {})
        try:
            return known.get(subject) or known.setdefault(subject, read_parameters(op, function))
        except TypeError as error:
            raise self._error(op, f"{subject} {error}") from None

    def _error(self, op: Op, message: str) -> Exception:
        if isinstance(self.implementation, Reference):
            return self.place.error(message)
        return InvalidArgument(f"{op.name}: {message}")


class Parameters(NamedTuple):
    """Whether a function takes `ctx`, and which of its op's attributes it takes."""

    context: bool
    attributes: tuple[str, ...]


def read_parameters(op: Op, function: Callable[..., Any]) -> Parameters:
    """Find how to call a function with an op's arguments. Raise TypeError if there is no way."""
    inputs = [item.name for item in op.inputs if op.goes_to_kernel(item.name)]
    attributes = tuple(item.name for item in op.attributes if op.goes_to_kernel(item.name))
    implied = tuple(x.name for x in op.attributes if x.name in attributes and not x.opt_in)
    try:
        signature = inspect.signature(function)
    except ValueError:  # compiled functions may not say
        return Parameters(False, implied)
    parameters = signature.parameters.values()
    context = next(iter(signature.parameters), None) == "ctx"
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    named = {*signature.parameters, *(implied if takes_any else ())}
    taken = tuple(name for name in attributes if name in named)
    try:
        signature.bind(*["ctx"] * context, *inputs, **dict.fromkeys(taken))
    except TypeError as error:
        wanted = ", ".join([*inputs, *attributes])
        found = ", ".join(signature.parameters)
        raise TypeError(f"must take ({wanted}), but takes ({found}): {error}") from None
    positional = [x.name for x in parameters if x.kind <= x.POSITIONAL_OR_KEYWORD][context:]
    for name, given in zip(positional, inputs, strict=False):
        if name != given and name in inputs:
            raise TypeError(
                f"would get the input {given} as its parameter {name}, since inputs go by "
                f"position; take them in the op's order, ({', '.join(inputs)})"
            )
    return Parameters(context, taken)
