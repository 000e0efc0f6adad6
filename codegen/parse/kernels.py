"""An entry's `kernel` key, and the `impls` that register kernels."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from phi.codegen.model import Environment, Expression, Impl, Op, Reference
from phi.codegen.parse import c_sources, keys, paddle, schema
from phi.codegen.parse.expressions import names_in, parse_tree
from phi.codegen.parse.keys import Fields, Reader
from phi.codegen.parse.problems import Mistake, Problems
from phi.codegen.parse.shapes import translate_dim
from phi.codegen.parse.tree import Node
from phi.core import dtypes

_SOURCES = ("call", "jit", "native", "elementwise", "cuda")
_PARTNERS = {
    **dict.fromkeys(c_sources.LAUNCH_KEYS, "cuda"),
    **dict.fromkeys(("flags", "link", "threads"), "native"),
    "batched": "call",
}
_DEFAULT_DTYPES = ("floating", "complex")


def read_kernel(op: Op, node: Node, problems: Problems, environment: Environment) -> Op:
    """Read `kernel`."""
    fields = node.mapping("kernel")
    readers: dict[str, Reader] = {
        "dtypes": lambda op, node: replace(op, dtypes=keys.read_dtypes(node)),
        "integers_as": _integers_as,
        "param": _parameters,
        "data_type": paddle.read_data_type,
        "impls": lambda op, node: replace(op, impls=read_impls(node, problems, environment)),
    }
    keys.check_keys(fields, schema.KERNEL, "kernel", problems)
    if not op.signature.outputs:  # the signature is unreadable, and these two depend on it
        del readers["param"], readers["data_type"]
    op = keys.read_keys(op, fields, readers, problems)
    implied = (name for impl in op.impls for name in impl.dtypes or _DEFAULT_DTYPES)
    return op if op.dtypes else replace(op, dtypes=dtypes.expand(implied))


def read_jit(op: Op, node: Node) -> Op:
    """Read an entry's `jit: true`, which is short for the impl `{backend: any, jit: true}`."""
    if not node.flag("jit"):
        return op
    impl = Impl((schema.EVERY_BACKEND,), **_jit(node))
    implied = dtypes.expand(_DEFAULT_DTYPES) if op.infer_meta else ()
    return replace(op, impls=(*op.impls, impl), dtypes=op.dtypes or implied)


def read_impls(node: Node, problems: Problems, environment: Environment) -> tuple[Impl, ...]:
    """Read `impls`, leaving out those that have mistakes."""
    impls = []
    for item in node.items("impls"):
        with problems.at(item.location):
            impls.append(_impl(item.mapping("each item of impls"), problems, environment))
    return tuple(filter(None, impls))


def _impl(fields: Fields, problems: Problems, environment: Environment) -> Impl | None:
    backends, count = [*environment.backends, schema.EVERY_BACKEND], len(problems.errors)
    readers: dict[str, Callable[[Node], Any]] = {
        "backend": lambda node: keys.all_of(node.words("backend") or [""], backends, "backend"),
        "dtypes": keys.read_dtypes,
        "batched": lambda node: node.flag("batched"),
        "priority": _priority,
        "when": lambda node: keys.read_reference(node, "when"),
    }
    is_spelt_right = keys.check_keys(fields, schema.IMPL, "an impl", problems)
    found: dict[str, Any] = {}
    for key in (key for key in readers if key in fields):
        with problems.at(fields[key].location):
            found[key] = readers[key](fields[key])
    for key, read in (("call", _call), ("jit", _jit)):
        if key in fields:
            with problems.at(fields[key].location):
                found |= read(fields[key])
    if not is_spelt_right:  # what is missing may be what was misspelt
        return None
    _check_combination(fields)
    if "call" not in fields and "jit" not in fields:
        found["call"], found["source"] = c_sources.read(fields, found.get("backend"))
    return Impl(found.pop("backend"), **found) if len(problems.errors) == count else None


def _check_combination(fields: Fields) -> None:
    if "backend" not in fields:
        raise Mistake("an impl needs the key 'backend'")
    if sum(key in fields for key in _SOURCES) != 1:
        raise Mistake(f"an impl needs exactly one of the keys {', '.join(map(repr, _SOURCES))}")
    keys.check_partners(fields, _PARTNERS)


def _call(node: Node) -> dict[str, Any]:
    """Read `module:function`, and its arguments if they follow in parentheses."""
    target, parenthesis, rest = node.text("call").strip().partition("(")
    reference = keys.read_reference(replace(node, value=target), "call")
    if not parenthesis:
        return {"call": reference}
    tree = parse_tree(f"_function({rest}")
    if not (isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name)):
        raise Mistake("write the call's arguments as in module:function(x, lower=not upper)")
    names = names_in(tree)
    tree.args = [translate_dim(x, (), names, ast.Div, ast.Pow) for x in tree.args]
    if len({item.arg for item in tree.keywords} - {None}) < len(tree.keywords):
        raise Mistake("each keyword of the call needs a name of its own")
    for keyword in tree.keywords:
        keyword.value = translate_dim(keyword.value, (), names, ast.Div, ast.Pow)
    arguments = Expression("call", f"({rest}", tree, node.location)
    return {"call": reference, "arguments": arguments, "argument_names": tuple(names)}


def _jit(node: Node) -> dict[str, Any]:
    if node.text("jit").lower() in ("true", "yes"):
        return {"call": Reference("invoke", node.location), "jit": True}
    return {"call": keys.read_reference(node, "jit"), "jit": True}


def _parameters(op: Op, node: Node) -> Op:
    names = keys.read_names(node, "param", op.signature.argument_names, "argument")
    return replace(op, kernel_parameters=names)


def _priority(node: Node) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", node.text("priority")):
        raise node.error(f"priority must be an integer, got {node.value!r}")
    return int(node.text("priority"))


def _integers_as(op: Op, node: Node) -> Op:
    rule = keys.one_of(node.text("integers_as"), schema.INTEGER_RULES, "rule")
    return replace(op, smallest_float=rule == "smallest_float", exact_integers=rule == "exact")
