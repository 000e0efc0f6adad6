"""The reference pages of what is no op. Sphinx's autodoc fills them in from the docstrings."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import phi
from phi import errors, ops, registry, transforms
from phi.ops.methods import ArrayMethods

_OP_METHODS = [name for name in vars(ArrayMethods) if name in ops.__all__]
_INTERNAL = ("condition_parameters", "implementation", "is_weak", "parameters", "place")


def pages() -> dict[str, str]:
    """Return the pages by name. Each public name of `phi` that is no op is on one of them."""
    own = {
        "tensor": ["tensor", "Tensor", "Meta", "from_dlpack"],
        "transforms": sorted([*transforms.__all__, "funmh", "jit", "no_grad"]),
        "context": ["Context", "Backend"],
        "errors": ["errstate"],
    }
    placed = {*ops.__all__, *(name for names in own.values() for name in names)}
    rest = [x for x in phi.__all__ if x not in placed and not inspect.ismodule(getattr(phi, x))]
    methods = ", ".join(f"[{name}](../reference/{name}.md)" for name in sorted(_OP_METHODS))
    return {
        "api/tensor": f"# Tensor and Meta\n\n{_described(phi, own['tensor'])}"
        f"## Ops as methods\n\nBoth have the operators, indexing, and these ops: {methods}.",
        "api/transforms": f"# Transforms\n\n{_described(phi, own['transforms'])}",
        "api/registry": f"# Registry\n\n{_described(phi, rest)}"
        + _described(registry, registry.__all__),
        "api/context": f"# Context and Backend\n\n{_described(phi, own['context'])}",
        "api/errors": f"# Errors\n\n{_described(errors, errors.__all__)}"
        + _described(phi, own["errors"]),
    }


def _described(module: ModuleType, names: Iterable[str]) -> str:
    directives = (_directive(f"{module.__name__}.{name}", getattr(module, name)) for name in names)
    return "```{eval-rst}\n" + "\n\n".join(directives) + "\n```\n\n"


def _directive(path: str, value: Any) -> str:
    if not inspect.isclass(value):
        return f".. autofunction:: {path}"
    if issubclass(value, Exception):
        return f".. autoexception:: {path}\n   :show-inheritance:"
    is_made_by_phi = value in (phi.Tensor, phi.Context, registry.Kernel, registry.Registration)
    lines = [f".. autoclass:: {path}{'()' * is_made_by_phi}", ":members:", ":undoc-members:"]
    return "\n   ".join([*lines, f":exclude-members: {', '.join([*_OP_METHODS, *_INTERNAL])}"])
