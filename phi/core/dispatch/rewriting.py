"""A kernel whose `call` spells out the arguments, as in `module:f(x, lower=not upper)`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

from phi.core.dispatch import registry
from phi.core.errors import suggest
from phi.core.records.reference import Reference


@dataclass(frozen=True)
class Rewritten(Reference):
    """`rewrite` takes the function and some of the op's arguments by name, and makes the call."""

    op: Any = None
    rewrite: Any = None

    def find_in(self, module: Any) -> Callable[..., Any]:
        """Look the function up, and return it as one that is called as any kernel is."""
        found, op = super().find_in(module), registry.get_op(self.op)
        inputs, attributes = (
            [item.name for item in group if op.goes_to_kernel(item.name)]
            for group in (op.inputs, op.attributes)
        )
        _, *names = inspect.signature(self.rewrite).parameters
        if name := next((name for name in names if name not in inputs + attributes), None):
            raise self.place.error(f"unknown argument {name!r}{suggest(name, inputs + attributes)}")

        def checked(*args: Any, **kwargs: Any) -> Any:
            try:
                return found(*args, **kwargs)
            except TypeError:
                self._check_fit(found, args, kwargs)
                raise

        def kernel(*arrays: Any, **given: Any) -> Any:
            given.update(zip(inputs, arrays, strict=True))
            return self.rewrite(checked, *[given[name] for name in names])

        kernel.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [Parameter(name, Parameter.POSITIONAL_ONLY) for name in inputs]
            + [Parameter(name, Parameter.KEYWORD_ONLY) for name in attributes if name in names]
        )
        return kernel

    def _check_fit(self, function: Callable[..., Any], args: Any, kwargs: Any) -> None:
        try:
            signature = inspect.signature(function)
        except ValueError:  # compiled functions may not say
            return
        try:
            signature.bind(*args, **kwargs)
        except TypeError as error:
            takes = ", ".join(signature.parameters)
            raise self.place.error(f"{self.name} takes ({takes}): {error}") from None
