"""Every key of a spec, as a JSON Schema. The parser knows a key only if it stands here."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from phi.core import dtypes

Schema = dict[str, Any]

EVERY_BACKEND = "any"
INTEGER_RULES = ("float64", "smallest_float", "exact")

# The parser reads every value as text, but an editor's YAML reader makes numbers and booleans.
_TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}
_FLAG: Schema = {"enum": [True, False, "true", "false", "yes", "no"]}
_FUNCTION: Schema = {"type": "string", "pattern": r"^\s*[\w.]+:[\w.]+\s*$"}
_FILE_FUNCTION: Schema = {"type": "string", "pattern": r":\w+\s*$"}


def _either(*options: Schema) -> Schema:
    return {"anyOf": list(options)}


def _list(item: Schema = _TEXT) -> Schema:
    """A YAML list, or text with commas."""
    return _either({"type": "array", "items": item}, item, _TEXT)


def _by_name(value: Schema = _TEXT) -> Schema:
    return {"type": "object", "additionalProperties": value}


def _object(keys: dict[str, Schema], *required: str) -> Schema:
    closed = {"type": "object", "properties": keys, "additionalProperties": False}
    return closed | {"required": list(required)}


def _keys(ignored: Iterable[str] = (), /, **keys: tuple[Schema, str]) -> dict[str, Schema]:
    described = {key: {"description": text, **value} for key, (value, text) in keys.items()}
    return described | {key: {"description": "Paddle's, and ignored."} for key in ignored}


def _reference(name: str) -> Schema:
    return {"allOf": [{"$ref": f"#/definitions/{name}"}]}


_DTYPES = _list({"enum": list(dict.fromkeys([*dtypes.GROUPS, *dtypes.NAMES]))})
_IMPLS = {"type": "array", "items": _reference("impl")}, "The kernels."
_ARG_DOCS = _by_name(), "The text for each argument and output, by its name."

IMPL = _keys(
    backend=(_list(_reference("backend")), "The backends that it serves, or `any`."),
    call=(_TEXT, "A function on arrays: `module:function`, or `module:function(x, lower=true)`."),
    jit=(_either(_FUNCTION, _FLAG), "A function of one item in Phi's ops, or true for `invoke`."),
    native=(_FILE_FUNCTION, "C or C++ for the CPU: `file.c:function` or `file.cpp:function`."),
    flags=(_list(), "Options for the compiler of a `native` kernel."),
    link=(_list(), "The libraries and files that a `native` kernel needs."),
    threads=(_FLAG, "False if two threads must not run a `native` kernel at once."),
    elementwise=(_TEXT, "CUDA statements on one element, such as `out = x * x`."),
    cuda=(_FILE_FUNCTION, "A CUDA kernel: `file.cu:function`."),
    grid=(_list(), "The blocks of a `cuda` launch: one to three dim expressions."),
    block=(_list(), "The threads of each block: one to three dim expressions."),
    shared=(_list(), "The bytes of dynamic shared memory."),
    dtypes=(_DTYPES, "The dtypes of this kernel. By default, the op's."),
    batched=(_FLAG, "False if the `call` handles one item."),
    priority=({"type": ["integer", "string"]}, "The highest runs. By default, 10."),
    when=(_FUNCTION, "Tells, from Metas and attributes, whether the kernel takes a call."),
)
KERNEL = _keys(
    ("func", "backend", "layout", "force_backend"),
    dtypes=(_DTYPES, "The dtypes that the op takes, by name or by group."),
    integers_as=({"enum": list(INTEGER_RULES)}, "What integer inputs become."),
    param=(_list(), "The arguments that kernels get, if not all."),
    data_type=(_TEXT, "The inputs that are promoted, if not all."),
    impls=_IMPLS,
)
INFER_META = _keys(
    ("spmd_rule", "local_shape", "global_shape"),
    shape=(_TEXT, "A shape signature, such as `(..., m, n) -> (..., k)`."),
    where=(_by_name(), 'Dims that no input has, such as `{k: "min(m, n)"}`.'),
    require=(_by_name(), "Conditions on dims and attributes, each with its error message."),
    dtype=(_by_name(), "The outputs whose dtype is not the kernel's."),
    func=(_TEXT, "A shape function, in place of `shape`."),
    param=(_list(), "The arguments that `func` gets, if not all."),
)
IGNORED = (
    *("interfaces", "traits", "data_transform", "composite"),
    *("support_dygraph_mode", "support_tensor"),
)
_OP = _keys(
    IGNORED,
    args=(_TEXT, "The inputs and attributes, such as `(Tensor x, int axis = -1)`."),
    output=(_TEXT, "The outputs, such as `Tensor(q), Tensor(r)`."),
    doc=(_TEXT, "The docstring and the reference page, in Markdown."),
    arg_docs=_ARG_DOCS,
    example=(_TEXT, "A doctest."),
    infer_meta=(_object(INFER_META), "The shapes and dtypes of the outputs."),
    kernel=(_object(KERNEL), "The dtypes that the op takes, and the functions that compute it."),
    invoke=(_either(_TEXT, _by_name()), "The op in other ops: a formula, lines, or a function."),
    jit=(_FLAG, "Compile `invoke` into a kernel for every backend."),
    backward=(_either(_TEXT, _by_name()), "Gradient formulas, or the name of a `backward_op`."),
    vmap=(_FUNCTION, "A batching rule."),
    pure=(_FLAG, "False if the op draws random numbers or has effects."),
    lower=(_FUNCTION, "For built-in ops only: how `phi.jit` fuses it."),
    inplace=(_TEXT, "Adds `name_`, which stores outputs in inputs: `(x -> out)`."),
    view=({}, "The results may share the memory of the first input: `(x -> out)`."),
    choices=(_by_name(_list()), "The values that `str` and `int` attributes may take."),
    input_dtypes=(_by_name(_DTYPES), "Inputs of fixed dtypes, which are never promoted."),
    optional=(_list(), "The inputs and outputs that may be None."),
    intermediate=(_list(), "The outputs that gradients read, and callers do not get."),
    constant=(_list(), "The outputs whose derivative is zero."),
    no_need_buffer=(_list(), "The inputs of which only the shape and dtype are used."),
    opt_in=(_list(), "The attributes that only a kernel which names them gets."),
    adapt=(_FUNCTION, "Rewrites the arguments of each call."),
    internal=(_FLAG, "The op is not exported or documented."),
    aliases=(_list(), "Other names of the op."),
    deprecated=(_TEXT, "Each call warns. The text says what to use instead."),
    samples=(_by_name(_list()), "How tests draw each argument."),
    reference=(_FUNCTION, "An independent implementation, for tests."),
    invariant=(_FUNCTION, "What tests compare, where the outputs are not unique."),
)
# The keys of each kind of entry.
ENTRIES = {
    "op": _keys(op=(_TEXT, "The name of an op.")) | _OP,
    "backward_op": _OP
    | _keys(
        backward_op=(_TEXT, "The name of the gradient of another entry."),
        forward=(_TEXT, "Restates the op: `name (args) -> outputs`."),
        rule=(_FUNCTION, "The gradient, written in public ops."),
    ),
    "kernel_for": _keys(kernel_for=(_TEXT, "An op that is declared elsewhere."), impls=_IMPLS),
    "family": _keys(
        family=(_TEXT, "A heading for the ops that follow."),
        doc=(_TEXT, "What the family's page says."),
        arg_docs=_ARG_DOCS,
        related=({"type": "array", "items": _list()}, "Groups of ops whose pages link up."),
    ),
}
_REQUIRED = {"op": ("args", "output"), "backward_op": ("args", "output"), "kernel_for": ("impls",)}


def json_schema(backends: Collection[str]) -> Schema:
    """Return the schema of a spec file, for editors. Only `phi lint` reads inside the values."""
    kinds = [
        {"if": {"required": [kind]}, "then": _object(keys, *_REQUIRED.get(kind, ()))}
        for kind, keys in ENTRIES.items()
    ]
    has_kind = _either(*({"required": [kind]} for kind in ENTRIES))
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Phi spec",
        "type": "array",
        "items": {"type": "object", "allOf": kinds, **has_kind},
        "definitions": {
            "impl": _object(IMPL, "backend"),
            "backend": {"type": "string", "examples": [*backends, EVERY_BACKEND]},
        },
    }
