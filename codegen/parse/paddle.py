"""Paddle's dialect, translated to ours. The readers ask here; linking and emitting never do."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from phi.codegen.model import Environment, InferMeta, Op, Reference, python_name
from phi.codegen.parse import schema
from phi.codegen.parse.keys import Fields, all_of, with_members
from phi.codegen.parse.tree import Node
from phi.core.errors import SpecError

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
_SHAPE_FUNCTION = re.compile(r"(\w+::)*[A-Z]\w*(Meta|InferShape)\w*", re.ASCII)
_BOOL_FOR_INT = re.compile(r"(\bint\s+\w+\s*=\s*)(true|false)\b")
_PROMOTING = ("ElementwiseInferMeta", "CompareInferMeta", "LogicalBinaryInferMeta")


def to_python(text: str) -> str:
    """Respell C++'s literals, such as `1.0f`, `{1, 1}` and `DataType::INT64`."""

    def respell(match: re.Match[str]) -> str:
        token = match[match.lastgroup or 0]
        if match.lastgroup in ("dtype", "place"):
            return "None" if token == "UNDEFINED" else repr(token.lower())
        return {"{": "[", "}": "]"}.get(token, token)

    return _CPP_TOKEN.sub(respell, text)


def is_pasted(fields: Fields) -> bool:
    """Tell whether an entry has `kernel.func`, the mark of Paddle's."""
    with suppress(SpecError):  # a `kernel` that is no mapping is reported where it is read
        return "kernel" in fields and "func" in fields["kernel"].mapping("kernel")
    return False


def why_left_out(fields: Fields, is_among_pasted: bool) -> str | None:
    """Name what has no meaning here, in an entry of Paddle's that cannot be an op."""
    if "args" not in fields or "output" not in fields:
        return None
    if is_pasted(fields) and not fields["output"].value:
        return "it has no output"
    if is_pasted(fields) and "@StringTensor" in str(fields["output"].value):
        return "it works on arrays of strings, which Phi lacks"
    if is_pasted(fields) and "backward_op" in fields and (unknown := _unknown_parameters(fields)):
        return f"its kernel.param has {unknown[0]!r}, which is not in its args"
    if is_among_pasted and set(fields) <= {"op", "args", "output", *schema.IGNORED}:
        return "it has no kernel and no infer_meta, like a node of Paddle's static graphs"
    return None


def _unknown_parameters(fields: Fields) -> list[str]:
    param = fields["kernel"].mapping("kernel").get("param")
    known = re.findall(r"\w+", str(fields["args"].value))
    return [name for name in param.words("param") if name not in known] if param else []


def has_only_sparse_kernels(fields: Fields) -> bool:
    """Tell whether each kernel in `kernel.func` takes or returns a sparse tensor."""
    text = str(fields["kernel"].mapping("kernel")["func"].value) if is_pasted(fields) else ""
    kinds = re.findall(r"\{[^{}]*\}", text)
    return bool(kinds) and all(re.search(r"sparse_c|selected_rows", each) for each in kinds)


def with_int_defaults(args: str) -> str:
    """Respell `int seed = true`, which C++ allows."""
    return _BOOL_FOR_INT.sub(lambda match: match[1] + str(int(match[2] == "true")), args)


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
    if not re.fullmatch(r"DataType::\w+|complex\(\w+\)|[A-Z]\w*KernelKey", text):
        all_of(named, op.signature.argument_names, "argument")
    return _keyed_by(op, [] if ">" in text else named)


def with_implied_rules(op: Op, fields: Fields) -> Op:
    """Spell out what Paddle's entries leave unsaid."""
    if is_pasted(fields):
        op = replace(op, allows_unresolved=True, is_pasted=True)
        is_keyed = "data_type" in fields["kernel"].mapping("kernel")
        op = op if is_keyed else _with_default_key(op, fields)
        if not (op.is_gradient or {"infer_meta", "invoke"} & set(fields)):
            op = replace(op, infer_meta=InferMeta(unavailable="it has no infer_meta; give it one"))
        return op
    # These have no mark, yet they too may name what lives in Paddle's other files or its C++.
    is_formula = bool(op.invoke) and fields["invoke"].is_text
    is_unmarked = is_formula or (op.forward and not op.rule and not op.impls)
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
