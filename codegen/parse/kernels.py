"""An entry's `kernel` key, and the `impls` that register kernels."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from phi.codegen.model import Cuda, Environment, Impl, Op, Reference
from phi.codegen.parse import cuda, keys, paddle
from phi.codegen.parse.keys import Fields, Reader
from phi.codegen.parse.problems import Mistake, Problems
from phi.codegen.parse.tree import Node
from phi.core import dtypes

_EVERY_BACKEND = "any"
_SOURCES = ("call", "elementwise", "cuda")


def read_kernel(op: Op, node: Node, problems: Problems, environment: Environment) -> Op:
    """Read `kernel`."""
    fields = node.mapping("kernel")
    readers: dict[str, Reader] = {
        "dtypes": lambda op, node: replace(op, dtypes=keys.read_dtypes(node)),
        "integers_as": _integers_as,
        "param": lambda op, node: replace(op, kernel_parameters=keys.read_parameters(op, node)),
        "data_type": paddle.read_data_type,
        "impls": lambda op, node: replace(op, impls=read_impls(node, problems, environment)),
    }
    keys.check_keys(fields, [*readers, *paddle.KERNEL_KEYS], "kernel", problems)
    if not op.signature.outputs:  # the signature is unreadable, and these two depend on it
        del readers["param"], readers["data_type"]
    op = keys.read_keys(op, fields, readers, problems)
    implied = (name for impl in op.impls for name in impl.dtypes or ("floating", "complex"))
    return op if op.dtypes else replace(op, dtypes=dtypes.expand(implied))


def read_impls(node: Node, problems: Problems, environment: Environment) -> tuple[Impl, ...]:
    """Read `impls`, leaving out those that have mistakes."""
    impls = []
    for item in node.items("impls"):
        with problems.at(item.location):
            impls.append(_impl(item.mapping("each item of impls"), problems, environment))
    return tuple(filter(None, impls))


def _impl(fields: Fields, problems: Problems, environment: Environment) -> Impl | None:
    backends, count = [*environment.backends, _EVERY_BACKEND], len(problems.errors)
    readers: dict[str, Callable[[Node], Any]] = {
        "backend": lambda node: keys.all_of(node.words("backend") or [""], backends, "backend"),
        "call": lambda node: keys.read_reference(node, "call"),
        "dtypes": keys.read_dtypes,
        "batched": lambda node: node.flag("batched"),
        "priority": _priority,
        "when": lambda node: keys.read_reference(node, "when"),
    }
    known = {*readers, *_SOURCES, *cuda.LAUNCH_KEYS}
    is_spelt_right = keys.check_keys(fields, known, "an impl", problems)
    found: dict[str, Any] = {}
    for key in (key for key in readers if key in fields):
        with problems.at(fields[key].location):
            found[key] = readers[key](fields[key])
    if not is_spelt_right:  # what is missing may be what was misspelt
        return None
    _check_combination(fields)
    if "call" not in fields:
        found["call"], found["cuda"] = _cuda(fields, found.get("backend", ("gpu",)))
    return Impl(found.pop("backend"), **found) if len(problems.errors) == count else None


def _check_combination(fields: Fields) -> None:
    if "backend" not in fields:
        raise Mistake("an impl needs the key 'backend'")
    if sum(key in fields for key in _SOURCES) != 1:
        raise Mistake("an impl needs exactly one of the keys 'call', 'elementwise' and 'cuda'")
    keys.check_partners(fields, {**dict.fromkeys(cuda.LAUNCH_KEYS, "cuda"), "batched": "call"})


def _cuda(fields: Fields, backends: tuple[str, ...]) -> tuple[Reference, Cuda]:
    if backends != ("gpu",):
        raise fields["backend"].error("CUDA source needs `backend: gpu`")
    return cuda.read_raw(fields) if "cuda" in fields else cuda.read_elementwise(fields)


def _priority(node: Node) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", node.text("priority")):
        raise node.error(f"priority must be an integer, got {node.value!r}")
    return int(node.text("priority"))


def _integers_as(op: Op, node: Node) -> Op:
    rule = keys.one_of(node.text("integers_as"), ("float64", "smallest_float", "exact"), "rule")
    return replace(op, smallest_float=rule == "smallest_float", exact_integers=rule == "exact")
