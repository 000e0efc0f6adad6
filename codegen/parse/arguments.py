"""The `args`, `output` and `forward` lines of an entry."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from inspect import Parameter

from phi.codegen.model import Attribute, Input, Output, Signature, python_name
from phi.codegen.parse import paddle
from phi.codegen.parse.defaults import parse_default
from phi.codegen.parse.problems import Mistake
from phi.core.errors import suggest

MAX_LINE = 8000  # characters in `args`, `output` or a shape signature

_KINDS = {
    **{name: name for name in ("bool", "int", "float", "str")},
    **{name: name for name in ("bool[]", "int[]", "float[]", "str[]")},
    "IntArray": "int[]",
    "Scalar": "scalar",
    "Scalar[]": "scalar[]",
    "DataType": "dtype",
    "Place": "device",
    "Index": "index",
    "IntOrInts": "int|int[]",
    "NestedInts": "pairs",
    "NestedScalars": "scalar pairs",
    "Order": "order",
}
_KINDS |= {theirs: _KINDS[ours] for theirs, ours in paddle.TYPES.items()}
# Generated modules use these, and keep all their other names behind an underscore.
RESERVED = frozenset(
    "Any Array Data DType DTypeLike Generic Ints Literal Meta NamedTuple Operand Scalar Sequence "
    "TypeVar Wrapper annotations ctx overload self None True False".split()
)
_ARGUMENT = re.compile(
    r"(\w+(?:\s*\(\s*\w+\s*\))?(?:\s*\[\]|\.\.\.)?\??)\s*(?<!\w)(\w+)\s*(?:=(.*))?", re.DOTALL
)
_OUTPUT = re.compile(
    rf"(\w+)\s*(\[\])?\s*(?:\(\s*(\w+)\s*\))?\s*(?:{paddle.LIST_SIZE})?", re.DOTALL
)
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w\s]+|.""", re.DOTALL)


def check_name(name: str, what: str) -> str:
    """Return a name as Python spells it, if generated code can use it."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise Mistake(
            f"{what} {name!r} must be ASCII letters, digits and _, and start with a letter"
        )
    if name in RESERVED:
        raise Mistake(f"{what} {name!r} is reserved; choose another")
    return python_name(name)


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    if len(text) > MAX_LINE:
        raise Mistake(f"the line is over the limit of {MAX_LINE} characters")
    parts, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0:
            break
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    if depth:
        raise Mistake(f"unbalanced brackets in {text!r}")
    parts = [part.strip() for part in parts]
    return parts if parts[-1] else parts[:-1]


def split_parenthesised(text: str, example: str) -> list[str]:
    """Split `(a, b)` into its items."""
    text = text.strip()
    if not (text.startswith("(") and text.endswith(")")):
        raise Mistake(f"{text!r} must be in parentheses, like {example}")
    return split_commas(text[1:-1])


def parse_args(text: str) -> tuple[tuple[Input, ...], tuple[Attribute, ...]]:
    """Parse `(Tensor x, int axis = -1, *, bool keepdim = false)`."""
    inputs: list[Input] = []
    attributes: list[Attribute] = []
    keyword_only = False
    for part in split_parenthesised(text, "(Tensor x, bool upper = false)"):
        if part == "*" and not keyword_only:
            keyword_only = True
            continue
        match = _ARGUMENT.fullmatch(part)
        if not match:
            raise Mistake(f"cannot read the argument {part!r}; write its type, then its name")
        spelt, name = re.sub(r"\s", "", match[1]), check_name(match[2], "the argument name")
        if spelt == "Tensor...":
            if inputs or keyword_only or match[3] is not None:
                raise Mistake(f"Tensor... {name} must be the only Tensor, and has no default")
            inputs.append(Input(name, is_list=True, is_variadic=True))
            keyword_only = True
        elif spelt in ("Tensor", "Tensor[]"):
            if attributes or keyword_only:
                raise Mistake(f"the Tensor {name} must come before the attributes")
            if match[3] is not None and match[3].strip() != "None":
                raise Mistake(f"the Tensor {name} can have no default but None")
            inputs.append(Input(name, spelt != "Tensor", optional=match[3] is not None))
        elif kind := _KINDS.get(spelt.removesuffix("?")):
            default = Parameter.empty if match[3] is None else parse_default(kind, match[3].strip())
            nullable = default is None or spelt.endswith("?")
            attributes.append(Attribute(name, kind, default, keyword_only, nullable))
        else:
            known = ["Tensor", "Tensor[]", "Tensor...", *_KINDS]
            raise Mistake(f"unknown type {spelt!r} for {name}{suggest(spelt, known)}")
    _check_distinct([item.name for item in inputs] + [item.name for item in attributes], "argument")
    return tuple(inputs), tuple(attributes)


def check_default_order(attributes: Iterable[Attribute]) -> None:
    """Refuse a required attribute that follows one with a default, as Python would."""
    defaulted = None
    for attribute in attributes:
        if attribute.has_default:
            defaulted = attribute.name
        elif defaulted and not attribute.keyword_only:
            raise Mistake(f"{attribute.name} needs a default, because it follows {defaulted}")


def parse_outputs(text: str) -> tuple[Output, ...]:
    """Parse `Tensor(q), Tensor(r)`. A sole output that has no name is called `out`."""
    parts = split_commas(text)
    outputs = []
    for part in parts:
        match = _OUTPUT.fullmatch(part)
        if not match or match[1] != "Tensor" or (len(parts) > 1 and not match[3]):
            raise Mistake(f"cannot read the output {part!r}; write Tensor(name) or Tensor[](name)")
        outputs.append(Output(check_name(match[3] or "out", "the output name"), bool(match[2])))
    if not outputs:
        raise Mistake("an op needs at least one output, such as Tensor(out)")
    _check_distinct([output.name for output in outputs], "output")
    return tuple(outputs)


def parse_forward(text: str) -> tuple[str, Signature]:
    """Parse `name (args) -> outputs`."""
    match = re.fullmatch(r"\s*(\w+)\s*(\(.*\))\s*->(.*)", text[: 2 * MAX_LINE], re.DOTALL)
    if not match:
        raise Mistake("forward must read like `cholesky (Tensor x, bool upper) -> Tensor(out)`")
    return python_name(match[1]), Signature(*parse_args(match[2]), parse_outputs(match[3]))


def _check_distinct(names: list[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise Mistake(f"two {what}s are named {name!r}")
