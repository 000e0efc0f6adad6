"""Reading an `op` or `backward_op` entry, key by key."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from phi.codegen.model import (
    WHOLE_RESULT,
    Environment,
    Expression,
    Op,
    Reference,
    Signature,
    python_name,
)
from phi.codegen.parse import arguments, keys, paddle, schema
from phi.codegen.parse.defaults import parse_default
from phi.codegen.parse.expressions import UNREADABLE, parse_tree
from phi.codegen.parse.kernels import read_jit, read_kernel
from phi.codegen.parse.keys import Fields, Reader, read_names, read_reference, with_members
from phi.codegen.parse.problems import Mistake, Problems
from phi.codegen.parse.samples import read_sample
from phi.codegen.parse.shapes import read_infer_meta
from phi.codegen.parse.tree import Node


def read_op(fields: Fields, kind: str, problems: Problems, environment: Environment) -> Op | None:
    """Read an entry, and note each mistake. Return None if its signature is unreadable."""
    readers: dict[str, Reader] = {
        "doc": lambda op, node: replace(op, doc=node.text("doc").strip()),
        "example": lambda op, node: replace(op, example=node.text("example").strip()),
        "arg_docs": _arg_docs,
        "aliases": _aliases,
        "deprecated": _deprecated,
        "internal": lambda op, node: replace(op, is_internal=node.flag("internal")),
        "view": _view,
        "opt_in": _opt_in,
        "optional": _optional,
        "intermediate": _intermediate,
        "constant": _constant,
        "no_need_buffer": _no_need_buffer,
        "inplace": _inplace,
        "choices": _for_each_name("choices", _choices, problems),
        "input_dtypes": _for_each_name("input_dtypes", _input_dtypes, problems),
        "kernel": partial(read_kernel, problems=problems, environment=environment),
        "infer_meta": partial(read_infer_meta, problems=problems, environment=environment),
        "invoke": partial(_invoke, problems=problems),
        "jit": read_jit,
        "backward": partial(_backward, problems=problems),
        "vmap": lambda op, node: replace(op, batching=read_reference(node, "vmap")),
        "lower": lambda op, node: replace(op, lowering=read_reference(node, "lower")),
        "pure": lambda op, node: replace(op, is_pure=node.flag("pure")),
        "adapt": lambda op, node: replace(op, adapt=read_reference(node, "adapt")),
        "samples": _for_each_name("samples", read_sample, problems),
        "reference": lambda op, node: replace(op, reference=read_reference(node, "reference")),
        "invariant": lambda op, node: replace(op, invariant=read_reference(node, "invariant")),
    }
    if kind == "backward_op":
        readers["forward"] = _forward
        readers["rule"] = lambda op, node: replace(op, rule=read_reference(node, "rule"))
    head, known = fields[kind], schema.ENTRIES[kind]
    # A key that is missing may be one that was misspelt.
    is_spelt_right = keys.check_keys(fields, known, f"an entry of kind {kind}", problems)
    name = arguments.check_name(head.text(kind), "the op name")
    for key in ("args", "output"):
        if is_spelt_right and key not in fields:
            problems.add(head.error(f"missing key {key!r}"))
    signature = _signature(fields, problems)
    op = Op(name, head.location, signature or Signature((), (), ()), kind == "backward_op")
    if signature is None:  # the mistakes in its kernels can still be found
        keys.read_keys(op, fields, {"kernel": readers["kernel"]}, problems)
        return None
    op = paddle.with_implied_rules(keys.read_keys(op, fields, readers, problems), fields)
    has_shapes = op.is_gradient or op.is_pasted or {"infer_meta", "invoke"} & set(fields)
    if is_spelt_right and not has_shapes:
        problem = "missing key 'infer_meta'; give the shapes, as in `shape: (...) -> (...)`"
        problems.add(head.error(problem))
    return op


def _signature(fields: Fields, problems: Problems) -> Signature | None:
    parts: dict[str, Any] = {}
    for key, parse in (("args", arguments.parse_args), ("output", arguments.parse_outputs)):
        if key in fields:
            with problems.at(fields[key].location):
                text, is_pasted = fields[key].text(key), paddle.is_pasted(fields)
                parts[key] = parse(paddle.with_int_defaults(text) if is_pasted else text)
    if len(parts) < 2:
        return None
    signature = Signature(parts["args"][0], parts["args"][1], parts["output"])
    with problems.at(fields["args"].location):
        arguments.check_default_order(signature.attributes)
        if signature.creates and "like" in signature.argument_names:
            raise Mistake("a creation op gets `like` by itself; remove it")
    return signature


def _for_each_name(key: str, read: Callable[[Op, str, Node], Op], problems: Problems) -> Reader:
    """Make the reader of a key whose value is a mapping from names."""

    def reader(op: Op, node: Node) -> Op:
        for name, value in node.mapping(key).items():
            with problems.at(value.location):
                op = read(op, python_name(name), value)
        return op

    return reader


def _arg_docs(op: Op, node: Node) -> Op:
    texts = keys.read_texts(node, "arg_docs")
    known = op.signature.argument_names + op.signature.output_names
    keys.all_of(list(texts), known + ["like"] * op.signature.creates, "argument or output")
    return replace(op, arg_docs=tuple(texts.items()))


def _aliases(op: Op, node: Node) -> Op:
    names = (arguments.check_name(name, "the alias") for name in node.words("aliases"))
    return replace(op, aliases=tuple(names))


def _deprecated(op: Op, node: Node) -> Op:
    text = " ".join(node.text("deprecated").split())
    flags = {"true": "", "yes": "", "false": None, "no": None}
    return replace(op, deprecation=flags.get(text.lower(), text))


def _choices(op: Op, name: str, node: Node) -> Op:
    attributes = {item.name: item for item in op.signature.attributes}
    attribute = attributes[keys.one_of(name, attributes, "attribute")]
    if attribute.kind not in ("str", "int"):
        raise Mistake(f"choices are for str and int attributes, and {name} is neither")
    words = node.words("choices")
    choices = tuple(words if attribute.kind == "str" else (parse_default("int", w) for w in words))
    if not choices:
        raise Mistake(f"{name} needs at least one choice")
    if attribute.has_default and attribute.default not in (None, *choices):
        raise Mistake(f"the default {attribute.default!r} of {name} is not a choice")
    return with_members(op, "attributes", [name], choices=choices)


def _input_dtypes(op: Op, name: str, node: Node) -> Op:
    names = keys.all_of([name], op.signature.input_names, "input")
    return with_members(op, "inputs", names, promoted=False, dtypes=keys.read_dtypes(node))


def _optional(op: Op, node: Node) -> Op:
    known = op.signature.input_names + op.signature.output_names
    names = read_names(node, "optional", known, "tensor")
    op = with_members(op, "inputs", names, optional=True)
    return with_members(op, "outputs", names, optional=True)


def _intermediate(op: Op, node: Node) -> Op:
    names = read_names(node, "intermediate", op.signature.output_names, "output")
    op = with_members(op, "outputs", names, intermediate=True)
    if not op.signature.returned:
        raise Mistake("at least one output must not be intermediate")
    return op


def _opt_in(op: Op, node: Node) -> Op:
    known = [item.name for item in op.signature.attributes]
    return with_members(
        op, "attributes", read_names(node, "opt_in", known, "attribute"), opt_in=True
    )


def _view(op: Op, node: Node) -> Op:
    """Look for `(first input -> ...)`. Any other value means no view, since such specs exist."""
    viewed = map(python_name, re.findall(r"\(\s*(\w+)\s*->", str(node.value)))
    return replace(op, returns_views=any(name in op.signature.input_names[:1] for name in viewed))


def _constant(op: Op, node: Node) -> Op:
    names = read_names(node, "constant", op.signature.output_names, "output")
    return with_members(op, "outputs", names, constant=True)


def _no_need_buffer(op: Op, node: Node) -> Op:
    names = read_names(node, "no_need_buffer", op.signature.input_names, "input")
    return replace(op, no_need_buffer=names)


def _inplace(op: Op, node: Node) -> Op:
    inputs = {item.name: item for item in op.signature.inputs}
    outputs = {item.name: item for item in op.signature.outputs}
    pairs = []
    groups = arguments.split_commas(node.text("inplace"))
    for part in (x for text in groups for x in arguments.split_parenthesised(text, "(x -> out)")):
        match = re.fullmatch(r"(\w+)\s*->\s*(\w+)", part)
        if not match:
            raise Mistake(f"cannot read {part!r}; write (input -> output)")
        source = keys.one_of(python_name(match[1]), inputs, "input")
        result = keys.one_of(python_name(match[2]), outputs, "output")
        if inputs[source].is_list != outputs[result].is_list:
            raise Mistake(f"{source} and {result} must both be Tensor, or both Tensor[]")
        pairs.append((source, result))
    return replace(op, inplace=tuple(pairs))


def _invoke(op: Op, node: Node, problems: Problems) -> Op:
    if not node.is_text:
        if not node.mapping("invoke"):
            raise Mistake("invoke needs a line for each output")
        return replace(op, invoke=_lines(node, "invoke", problems))
    text = node.text("invoke").strip()
    if keys.FUNCTION.fullmatch(text):
        return replace(op, rule=Reference(text, node.location))
    tree = parse_tree(paddle.to_python(text))
    return replace(op, invoke=(Expression(WHOLE_RESULT, text, tree, node.location),))


def _forward(op: Op, node: Node) -> Op:
    text = paddle.with_int_defaults(node.text("forward"))  # its defaults are never used
    return replace(op, forward=arguments.parse_forward(text))


def _backward(op: Op, node: Node, problems: Problems) -> Op:
    if node.is_text:
        name = arguments.check_name(node.text("backward"), "the backward_op name")
        return replace(op, backward_name=Reference(name, node.location))
    return replace(op, formulas=_lines(node, "backward", problems))


def _lines(node: Node, key: str, problems: Problems) -> tuple[Expression, ...]:
    """Read formulas, each under the name of what it computes."""
    lines, given = [], node.mapping(key)
    for name, value in given.items():
        with problems.at(value.location):
            name = arguments.check_name(python_name(name), "the name")
            text, tree = value.text(name).strip(), UNREADABLE
            with problems.at(value.location):
                tree = parse_tree(text)
            lines.append(Expression(name, text, tree, value.location))
    # With a line missing, checking the others would only report mistakes that are none.
    return tuple(lines) if len(lines) == len(given) else ()
