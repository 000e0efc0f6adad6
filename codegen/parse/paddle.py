"""Paddle's dialect, translated to ours. The readers ask here; linking and emitting never do."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from phi.codegen.model import Environment, InferMeta, Op, Reference, python_name
from phi.codegen.parse.keys import Fields, all_of, with_members
from phi.codegen.parse.tree import Node
from phi.core.errors import SpecError

# The keys that are accepted and not read, in an entry, its `infer_meta` and its `kernel`.
ENTRY_KEYS = ("interfaces", "traits", "data_transform", "composite")
INFER_META_KEYS = ("spmd_rule", "local_shape", "global_shape")
KERNEL_KEYS = ("func", "backend", "layout")

# C++'s types, each with our name for it.
TYPES = {
    **dict.fromkeys(["int32_t", "int64_t", "long", "size_t"], "int"),
    **{f"Scalar({of})": "Scalar" for of in ("int", "int64_t", "float", "double")},
    "int64_t[]": "int[]",
    "double": "float",
    "double[]": "float[]",
    "DataLayout": "str",
}
CONSTANTS = {"INT64_MAX": 2**63 - 1, "INT32_MAX": 2**31 - 1}
LIST_SIZE = r"\{.*\}"  # what may follow an output, as in Tensor[](out){x.size()}

_CPP_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    | \bDataType::(?P<dtype>\w+)
    | \b(?P<place>CPU|GPU)Place\(\)
    | (?<![\w.])(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:f|L+)\b
    | (?P<method>\.(?:dtype|shape))\(\)
    | (?P<brace>[{}])""",
    re.VERBOSE,
)
_SHAPE_FUNCTION = re.compile(r"[A-Z]\w*(Meta|InferShape)\w*", re.ASCII)
_PROMOTING = ("ElementwiseInferMeta", "CompareInferMeta", "LogicalBinaryInferMeta")


def to_python(text: str) -> str:
    """Respell C++'s literals, such as `1.0f`, `{1, 1}` and `DataType::INT64`."""

    def respell(match: re.Match[str]) -> str:
        token = match[match.lastgroup or 0]
        if match.lastgroup in ("dtype", "place"):
            return "None" if token == "UNDEFINED" else repr(token.lower())
        return {"{": "[", "}": "]"}.get(token, token)

    return _CPP_TOKEN.sub(respell, text)


def shape_function(node: Node, environment: Environment) -> InferMeta | None:
    """Find the port of a C++ InferMeta function. One that we lack fails only when it is called."""
    name = node.text("func")
    if name in environment.paddle_functions:
        return InferMeta(function=Reference(environment.paddle_functions[name], node.location))
    if not _SHAPE_FUNCTION.fullmatch(name):
        return None
    return InferMeta(
        unavailable=f"its shape function {name} is not among those ported from Paddle's C++; "
        "give the op an infer_meta.shape, or a Python function as module:function"
    )


def read_data_type(op: Op, node: Node) -> Op:
    """Take the key from the inputs that are named. With none, it is the first output's dtype."""
    text = node.text("data_type")
    named = [python_name(word) for word in re.split(r"\s*[,>]\s*", text.strip())]
    if not re.fullmatch(r"DataType::\w+|complex\(\w+\)", text):
        all_of(named, op.signature.argument_names, "argument")
    return _keyed_by(op, [] if ">" in text else named)


def with_implied_rules(op: Op, fields: Fields) -> Op:
    """Spell out what Paddle's entries leave unsaid. `kernel.func` is the mark of such an entry."""
    with suppress(SpecError):  # a `kernel` that is no mapping is already reported
        kernel = fields["kernel"].mapping("kernel") if "kernel" in fields else {}
        if "func" in kernel:
            # Its higher orders leave out the terms that vanish, as relu's does.
            op = replace(op, allows_unresolved=True, omits_zero_gradients=op.is_gradient)
            return op if "data_type" in kernel else _with_default_key(op, fields)
    # These have no mark, yet they too may name what lives in Paddle's other files or its C++.
    is_unmarked = op.invoke or (op.forward and not op.rule and not op.impls)
    return replace(op, allows_unresolved=True) if is_unmarked else op


def _with_default_key(op: Op, fields: Fields) -> Op:
    """Key on the last required input and cast none, unless the op broadcasts."""
    required = [item.name for item in op.signature.inputs if item.promoted and not item.optional]
    if not op.infer_meta or op.shapes or not required:
        return op
    function = fields["infer_meta"].mapping("infer_meta")["func"].value
    return op if function in _PROMOTING else _keyed_by(op, required[-1:])


def _keyed_by(op: Op, names: list[str]) -> Op:
    return with_members(op, "inputs", {*op.signature.input_names} - {*names}, promoted=False)
