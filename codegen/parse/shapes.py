"""An entry's `infer_meta` key: a shape signature with the dims that it computes, or a function."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from phi.codegen.model import (
    Environment,
    Expression,
    InferMeta,
    Op,
    Pattern,
    Reference,
    Requirement,
    Shapes,
    python_name,
)
from phi.codegen.parse import keys, paddle, schema
from phi.codegen.parse.arguments import split_commas, split_parenthesised
from phi.codegen.parse.expressions import LITERALS, names_in, not_allowed, parse_tree, rebuild
from phi.codegen.parse.keys import Fields
from phi.codegen.parse.problems import Mistake, Problems, located, raise_any
from phi.codegen.parse.tree import Node
from phi.core import dtypes
from phi.core.errors import suggest

_PARTNERS = {"where": "shape", "dtype": "shape", "param": "func"}
_DOTS = ("...", "\N{HORIZONTAL ELLIPSIS}")
_CONSTANT = re.compile(r"True|False|0|-?[1-9][0-9]{0,17}")
_DIM_FUNCTIONS = {"min": "smallest", "max": "largest", "abs": None, "len": None}
_DIM_NODES = (
    *(ast.Constant, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript),
    *(ast.Tuple, ast.Load, ast.boolop, ast.cmpop, ast.Not, ast.USub),
    *(ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod),
)


def read_infer_meta(op: Op, node: Node, problems: Problems, environment: Environment) -> Op:
    """Read `infer_meta`."""
    fields = node.mapping("infer_meta")
    if not keys.check_keys(fields, schema.INFER_META, "infer_meta", problems):
        if "shape" in fields:
            with problems.at(fields["shape"].location):
                _shapes(op, fields["shape"])
        return op
    if ("shape" in fields) == ("func" in fields):
        raise Mistake("infer_meta needs either `shape` or `func`")
    keys.check_partners(fields, _PARTNERS)
    if "func" in fields:
        parameters = _parameters(op, fields["param"]) if "param" in fields else None
        rule = replace(_function(fields["func"], environment), parameters=parameters)
        return _with_requirements(op, rule, fields, problems)
    with problems.at(fields["shape"].location):
        shapes = _shapes(op, fields["shape"])
        derived = _derived_dims(op, shapes, fields, problems)
        rule = InferMeta(shapes, derived, _dtypes(op, fields.get("dtype")))
        return _with_requirements(op, rule, fields, problems)
    return op


def _with_requirements(op: Op, rule: InferMeta, fields: Fields, problems: Problems) -> Op:
    dims = [*(rule.shapes.names if rule.shapes else ()), *(line.name for line in rule.derived)]
    attributes, found = op.signature.attribute_names, []
    for text, node in (fields["require"].mapping("require") if "require" in fields else {}).items():
        with problems.at(node.location):
            tree, message = parse_tree(text), " ".join(node.text("a message").split())
            test = Expression(message, text, translate_dim(tree, dims, attributes), node.location)
            values = {x: translate_dim(ast.Name(x), dims, attributes) for x in names_in(tree)}
            found.append(Requirement(test, values))
    return replace(op, infer_meta=replace(rule, requirements=tuple(found)))


def _parameters(op: Op, node: Node) -> tuple[str, ...]:
    """Read `param`, as Python: the op's arguments, integers, `true` and `false`."""
    words = [str(LITERALS.get(word, python_name(word))) for word in node.words("param")]
    names = [word for word in words if not _CONSTANT.fullmatch(word)]
    keys.all_of(names, op.signature.argument_names, "argument")
    return tuple(words)


def _function(node: Node, environment: Environment) -> InferMeta:
    name = node.text("func")
    if translated := paddle.shape_function(node, environment):
        return translated
    if ":" in name:
        return InferMeta(function=keys.read_reference(node, "func"))
    known = [*environment.shape_functions, *environment.paddle_functions]
    if name not in known:
        raise node.error(f"unknown shape function {name!r}{suggest(name, known)}")
    return InferMeta(function=Reference(name, node.location))


def _shapes(op: Op, node: Node) -> Shapes:
    shapes, signature = parse_shapes(node.text("shape")), op.signature
    for what, patterns, names in (
        ("input", shapes.inputs, signature.input_names),
        ("output", shapes.outputs, signature.output_names),
    ):
        if len(patterns) != len(names):
            raise Mistake(
                f"the signature has {len(patterns)} {what} shapes, "
                f"but the op has {len(names)} ({', '.join(names)})"
            )
    if any(item.is_list for item in signature.inputs) or any(y.is_list for y in signature.outputs):
        raise Mistake("a shape signature cannot describe a Tensor[]; use `func`")
    return shapes


def _derived_dims(
    op: Op, shapes: Shapes, fields: Fields, problems: Problems
) -> tuple[Expression, ...]:
    lines = fields["where"].mapping("where") if "where" in fields else {}
    # A dim that is named like an int attribute has that attribute's value.
    implied = {
        item.name: Node(item.name, fields["shape"].location)
        for item in op.signature.attributes
        if item.kind == "int" and item.name in shapes.names
    }
    dims = [name for pattern in shapes.inputs for name in pattern.names]
    derived = []
    for name, node in (implied | lines).items():
        with problems.at(node.location):
            text = node.text(name).strip()
            tree = translate_dim(parse_tree(text), dims, op.signature.attribute_names)
            derived.append(Expression(name, text, tree, node.location))
        dims.append(name)
    raise_any(
        f"the output dim {name!r} is in no input and not under `where`{suggest(name, dims)}"
        for name in shapes.names
        if name not in dims
    )
    return tuple(derived)


def _dtypes(op: Op, node: Node | None) -> tuple[tuple[str, str], ...]:
    signature = op.signature
    sources = [item.name for item in signature.attributes if item.kind == "dtype"]
    known = ["real", "complex", *dtypes.NAMES, *sources, *signature.input_names]
    rules = {}
    for name, value in (node.mapping("dtype") if node else {}).items():
        with located(value.location):
            output = keys.one_of(python_name(name), signature.output_names, "output")
            rules[output] = keys.one_of(value.text("a dtype"), known, "dtype")
    if not any(item.promoted for item in signature.inputs):
        for name in signature.output_names:
            if rules.get(name, "real") in ("real", "complex"):
                raise Mistake(f"no input gives {name} a dtype; name one under infer_meta.dtype")
    return tuple(rules.items())


def parse_shapes(text: str) -> Shapes:
    """Parse `(..., m, k), (..., k, n?) -> (..., m, n?)`."""
    sides = text.split("->")
    if len(sides) != 2:
        raise Mistake("a shape signature has one '->', as in (..., m, n) -> (..., n, m)")
    inputs, outputs = (tuple(map(_parse_pattern, split_commas(side))) for side in sides)
    marked = {dim for pattern in inputs for dim in pattern.dims if str(dim).endswith("?")}
    for dim in (dim for pattern in inputs + outputs for dim in pattern.dims):
        if f"{dim}?" in marked:
            raise Mistake(f"the dim {dim} is optional elsewhere; write {dim}? everywhere")
        if str(dim).endswith("?") and dim not in marked:
            raise Mistake(f"the dim {dim} must be optional in an input too")
    if any(p.batched for p in outputs) and not any(p.batched for p in inputs):
        raise Mistake("an output has '...', but no input has")
    if marked and any(p.lead for p in inputs + outputs):
        raise Mistake("a signature with an optional dim needs each '...' to come first")
    return Shapes(inputs, outputs)


def _parse_pattern(text: str) -> Pattern:
    words = split_parenthesised(text, "(..., m, n)")
    places = [i for i, word in enumerate(words) if word in _DOTS]
    if len(places) > 1:
        raise Mistake(f"{text} has more than one '...'")
    dims: list[str | int] = []
    for word in (word for word in words if word not in _DOTS):
        if re.fullmatch(r"[0-9]{1,18}", word):
            dims.append(int(word))
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*\??", word):
            dims.append(word)
        else:
            raise Mistake(
                f"cannot read the dim {word!r} in {text}: write '...', a name or a size; "
                "a computed dim is named here and defined under `where`"
            )
    if sum(str(dim).endswith("?") for dim in dims) > 2:
        raise Mistake(f"{text} has more than two optional dims")
    return Pattern(bool(places), tuple(dims), *places)


def translate_dim(
    tree: ast.expr, dims: Collection[str], attributes: Collection[str], *more: type[ast.AST]
) -> ast.expr:
    """Check a dim expression, which may hold `more` syntax, and make it read dims from `_dims`."""
    unknown = []

    def visit(node: ast.AST) -> Any:
        match node:
            case ast.Name(id=name) if name in attributes:
                return node
            case ast.Name(id=name) if name in dims:
                return ast.Subscript(ast.Name("_dims"), ast.Constant(name))
            case ast.Name(id=name) if name in LITERALS:
                return ast.Constant(LITERALS[name])
            case ast.Name(id=name):
                unknown.append(f"unknown dim {name!r}{suggest(name, [*dims, *attributes])}")
                return node
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                if name not in _DIM_FUNCTIONS:
                    raise Mistake(f"unknown function {name!r}{suggest(name, _DIM_FUNCTIONS)}")
                own = _DIM_FUNCTIONS[name]
                function = ast.Name(f"_infermeta.{own}" if own else f"_builtins.{name}")
                return ast.Call(function, [visit(arg) for arg in args], [])
            case _ if isinstance(node, (*_DIM_NODES, *more)):
                return rebuild(node, visit)
        raise not_allowed(node, "a dim expression")

    result: ast.expr = visit(tree)
    raise_any(unknown)
    return result
