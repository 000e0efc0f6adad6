"""The `samples` key, which says how tests draw valid arguments."""

from __future__ import annotations

import ast
import re
from dataclasses import replace

from phi.codegen.model import Attribute, InputSample, Op, Reference
from phi.codegen.parse import arguments, expressions, keys
from phi.codegen.parse.defaults import parse_default
from phi.codegen.parse.problems import Mistake
from phi.codegen.parse.tree import Node

KINDS = (
    *("any", "positive", "nonzero", "between", "distinct", "pivots", "detached"),
    *("hermitian", "positive_definite", "diagonally_dominant", "well_conditioned"),
)
_SAMPLE = re.compile(r"(?P<kind>[\w.]+:[\w.]+|between\s*\([^()]*\)|\w+)?\s*(?P<shapes>\(.*\))?")


def read_sample(op: Op, name: str, node: Node) -> Op:
    """Read the sample of one argument."""
    if keys.one_of(name, op.signature.argument_names, "argument") in op.signature.input_names:
        return replace(op, input_samples=(*op.input_samples, _input_sample(name, node)))
    values = _values(next(item for item in op.signature.attributes if item.name == name), node)
    return replace(op, attribute_samples=(*op.attribute_samples, (name, values)))


def _input_sample(name: str, node: Node) -> InputSample:
    """Read a kind of values, shapes, or both: `positive`, `(2, 3)`, `between(0, 2) (3), (2, 1)`."""
    match = _SAMPLE.fullmatch(node.text("an input's sample").strip())
    if not match:
        raise Mistake(f"write the sample of {name} as a kind, shapes or both: positive (2, 3)")
    shapes = tuple(map(_shape, arguments.split_commas(match["shapes"] or "")))
    kind, _, bounds = (match["kind"] or "any").partition("(")
    kind = kind.strip()
    if ":" in kind:
        return InputSample(name, Reference(kind, node.location), (), shapes)
    keys.one_of(kind, KINDS, "kind of sample")
    limits: tuple[float, ...] = parse_default("float[]", f"({bounds}") if bounds else ()
    if kind == "between" and (len(limits) != 2 or limits[0] > limits[1]):
        raise Mistake("between takes a lower and an upper bound, as in between(-1, 1)")
    return InputSample(name, kind, limits, shapes)


def _values(attribute: Attribute, node: Node) -> tuple[object, ...]:
    """Read the values to try for an attribute, each written as a default is."""
    texts = [item.text("a sample") for item in ([node] if node.is_text else node.items("samples"))]
    if attribute.kind == "str":
        return tuple(texts)
    if attribute.kind == "index":
        return tuple(_index(expressions.parse_tree(f"x[{text},]")) for text in texts)
    return tuple(parse_default(attribute.kind, text) for text in texts)


def _shape(text: str) -> tuple[int, ...]:
    shape: tuple[int, ...] = parse_default("int[]", text)
    if shape is None or any(size < 0 for size in shape):
        raise Mistake(f"{text} is not a shape")
    return shape


def _index(tree: ast.expr) -> tuple[object, ...]:
    """Read an index such as `1:, array, None`."""

    def item(node: ast.expr | None) -> object:
        match node:
            case None:
                return None
            case ast.Slice(lower=start, upper=stop, step=step):
                return slice(item(start), item(stop), item(step))
            case ast.Name(id="array"):
                return "array"
            case ast.Constant(value=value) if value is ...:
                return ...
        return parse_default("int", ast.unparse(node))

    if not (isinstance(tree, ast.Subscript) and isinstance(tree.slice, ast.Tuple)):
        raise Mistake("write an index as it would stand between square brackets")
    return tuple(map(item, tree.slice.elts))
