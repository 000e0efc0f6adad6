"""Reading one entry of a spec. Each key has a short reader, which refines the op so far."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from phi.codegen import cuda, expressions, samples, signatures
from phi.codegen.defaults import cpp_to_python, parse_default
from phi.codegen.gradients import UNREADABLE
from phi.codegen.model import (
    Attribute,
    Cuda,
    Environment,
    Expression,
    Family,
    Impl,
    InferMeta,
    KernelFor,
    Missing,
    Op,
    Reference,
    Shapes,
    Signature,
    python_name,
)
from phi.codegen.problems import Mistake, Problems, raise_any
from phi.codegen.tree import Node, unknown_keys
from phi.core import dtypes
from phi.core.errors import suggest

KINDS = ("op", "backward_op", "kernel_for", "family")
EVERY_BACKEND = "any"

# Phi's keys that mean nothing here.
_IGNORED = ("interfaces", "traits", "data_transform", "composite")
_IGNORED_IN_INFER_META = ("spmd_rule", "local_shape", "global_shape")
_IGNORED_IN_KERNEL = ("func", "backend", "layout")
_PROMOTING = ("ElementwiseInferMeta", "CompareInferMeta", "LogicalBinaryInferMeta")
_SOURCES = ("call", "elementwise", "cuda")
_TARGET = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*", re.ASCII)

Fields = dict[str, Node]


class EntryReader:
    """Reads entries, and notes each mistake without stopping at it."""

    def __init__(self, problems: Problems, environment: Environment) -> None:
        self._problems = problems
        self._environment = environment

    def family(self, fields: Fields) -> Family:
        """Read a `family` entry."""
        self._problems.add(unknown_keys(fields, ("family", "doc"), "a family"))
        name = signatures.check_name(fields["family"].text("family"), "the family name")
        return Family(name, fields["doc"].text("doc").strip() if "doc" in fields else "")

    def kernel_for(self, fields: Fields) -> KernelFor:
        """Read a `kernel_for` entry."""
        self._problems.add(unknown_keys(fields, ("kernel_for", "impls"), "a kernel_for entry"))
        head = fields["kernel_for"]
        impls = self._impls(_required(fields, "impls", "a kernel_for entry"))
        return KernelFor(head.text("kernel_for"), head.location, impls)

    def op(self, fields: Fields, kind: str, family: str) -> Op | None:
        """Read an `op` or `backward_op` entry. Return None if its signature is unreadable."""
        readers: dict[str, Callable[[Op, Node], Op]] = {
            "doc": lambda op, node: replace(op, doc=node.text("doc").strip()),
            "example": lambda op, node: replace(op, example=node.text("example").strip()),
            "internal": lambda op, node: replace(op, is_internal=node.flag("internal")),
            "view": lambda op, node: replace(op, returns_views=True),
            "optional": _optional,
            "intermediate": _intermediate,
            "constant": _constant,
            "no_need_buffer": _no_need_buffer,
            "inplace": _inplace,
            "choices": self._choices,
            "input_dtypes": self._input_dtypes,
            "kernel": self._kernel,
            "infer_meta": self._infer_meta,
            "invoke": _invoke,
            "backward": self._backward,
            "vmap": lambda op, node: replace(op, batching=_reference(node, "vmap")),
            "adapt": lambda op, node: replace(op, adapt=_reference(node, "adapt")),
            "samples": lambda op, node: self._each(op, node, "samples", _sample),
            "reference": lambda op, node: replace(op, reference=_reference(node, "reference")),
            "invariant": lambda op, node: replace(op, invariant=_reference(node, "invariant")),
        }
        if kind == "backward_op":
            readers["forward"] = _forward
            readers["rule"] = lambda op, node: replace(op, rule=_reference(node, "rule"))
        known = [kind, "args", "output", *readers, *_IGNORED]
        misspelt = list(unknown_keys(fields, known, f"an entry of kind {kind}"))
        self._problems.add(misspelt)
        head = fields[kind]
        name = signatures.check_name(head.text(kind), "the op name")
        signature = self._signature(fields, kind, report_missing=not misspelt)
        if signature is None:
            self._check_without_signature(fields)
            return None
        op = Op(name, head.location, signature, kind == "backward_op", family=family)
        op = _keeping_ignored(op, fields, _IGNORED)
        for key, reader in readers.items():
            if key in fields:
                with self._problems.at(fields[key].location):
                    op = reader(op, fields[key])
        if op.is_from_paddle and "kernel" in fields:
            with self._problems.at(fields["kernel"].location):
                op = _with_paddles_key(op, fields["kernel"].mapping("kernel"))
        if not misspelt and kind == "op" and not {"infer_meta", "invoke"} & set(fields):
            problem = "missing key 'infer_meta'; give the shapes, as in `shape: (...) -> (...)`"
            self._problems.add([head.error(problem)])
        return op

    def _check_without_signature(self, fields: Fields) -> None:
        """Look for the mistakes in kernels, which do not depend on the arguments."""
        if "kernel" in fields:
            with self._problems.at(fields["kernel"].location):
                kernel = fields["kernel"].mapping("kernel")
                for key, read in (("dtypes", _dtypes), ("impls", self._impls)):
                    if key in kernel:
                        with self._problems.at(kernel[key].location):
                            read(kernel[key])

    def _signature(self, fields: Fields, kind: str, report_missing: bool) -> Signature | None:
        parts: dict[str, Any] = {}
        for key, parse in (("args", signatures.parse_args), ("output", signatures.parse_outputs)):
            if key in fields:
                with self._problems.at(fields[key].location):
                    parts[key] = parse(fields[key].text(key))
            elif report_missing:
                self._problems.add([fields[kind].error(f"missing key {key!r}")])
        if len(parts) < 2:
            return None
        signature = Signature(parts["args"][0], parts["args"][1], parts["output"])
        with self._problems.at(fields["args"].location):
            signatures.check_default_order(signature.attributes)
            if signature.creates and "like" in signature.argument_names:
                raise Mistake("a creation op gets `like` by itself; remove it")
        return signature

    def _each(self, op: Op, node: Node, what: str, read: Callable[[Op, str, Node], Op]) -> Op:
        for name, value in node.mapping(what).items():
            with self._problems.at(value.location):
                op = read(op, python_name(name), value)
        return op

    def _choices(self, op: Op, node: Node) -> Op:
        def read(op: Op, name: str, value: Node) -> Op:
            attributes = {item.name: item for item in op.signature.attributes}
            attribute = attributes[_known(name, attributes, "attribute")]
            return _with_member(op, "attributes", name, choices=_read_choices(attribute, value))

        return self._each(op, node, "choices", read)

    def _input_dtypes(self, op: Op, node: Node) -> Op:
        def read(op: Op, name: str, value: Node) -> Op:
            _known(name, _input_names(op), "input")
            return _with_member(op, "inputs", name, promoted=False, dtypes=_dtypes(value))

        return self._each(op, node, "input_dtypes", read)

    def _kernel(self, op: Op, node: Node) -> Op:
        fields = node.mapping("kernel")
        readers: dict[str, Callable[[Op, Node], Op]] = {
            "dtypes": lambda op, node: replace(op, dtypes=_dtypes(node)),
            "integers_as": _integers_as,
            "param": lambda op, node: replace(op, kernel_parameters=_parameters(op, node)),
            "data_type": _data_type,
            "impls": lambda op, node: replace(op, impls=self._impls(node)),
        }
        self._problems.add(unknown_keys(fields, [*readers, *_IGNORED_IN_KERNEL], "kernel"))
        for key, reader in readers.items():
            if key in fields:
                with self._problems.at(fields[key].location):
                    op = reader(op, fields[key])
        if op.impls and not op.dtypes:
            implied = (impl.dtypes or ("floating", "complex") for impl in op.impls)
            op = replace(op, dtypes=dtypes.expand(name for names in implied for name in names))
        op = _keeping_ignored(op, fields, _IGNORED_IN_KERNEL, "kernel.")
        return replace(op, is_from_paddle="func" in fields)

    def _impls(self, node: Node) -> tuple[Impl, ...]:
        impls = []
        for item in node.items("impls"):
            with self._problems.at(item.location):
                if impl := self._impl(item):
                    impls.append(impl)
        return tuple(impls)

    def _impl(self, item: Node) -> Impl | None:
        fields, count = item.mapping("each item of impls"), len(self._problems.errors)
        readers: dict[str, Callable[[Node], Any]] = {
            "backend": self._backends,
            "dtypes": _dtypes,
            "batched": lambda node: node.flag("batched"),
            "priority": _priority,
            "when": lambda node: _reference(node, "when"),
        }
        misspelt = list(unknown_keys(fields, (*readers, *_SOURCES, *cuda.LAUNCH_KEYS), "an impl"))
        self._problems.add(misspelt)
        found: dict[str, Any] = {}
        for key in (key for key in readers if key in fields):
            with self._problems.at(fields[key].location):
                found[key] = readers[key](fields[key])
        if misspelt:  # what is missing may be what was misspelt
            if "call" in fields:
                _reference(fields["call"], "call")
            return None
        _required(fields, "backend", "an impl")
        call, source = _implementation(fields, found.get("backend", ("gpu",)))
        if len(self._problems.errors) > count:
            return None
        return Impl(
            found["backend"],
            call,
            found.get("dtypes", ()),
            found.get("batched", True),
            found.get("priority"),
            found.get("when"),
            source,
        )

    def _backends(self, node: Node) -> tuple[str, ...]:
        known = [*self._environment.backends, EVERY_BACKEND]
        return _all_known(node.words("backend") or [""], known, "backend")

    def _infer_meta(self, op: Op, node: Node) -> Op:
        fields = node.mapping("infer_meta")
        known = ("shape", "where", "dtype", "func", "param", *_IGNORED_IN_INFER_META)
        if misspelt := list(unknown_keys(fields, known, "infer_meta")):
            self._problems.add(misspelt)
            if "shape" in fields:
                with self._problems.at(fields["shape"].location):
                    _shapes(op, fields["shape"].text("shape"))
            return op
        op = _keeping_ignored(op, fields, _IGNORED_IN_INFER_META, "infer_meta.")
        if ("shape" in fields) == ("func" in fields):
            raise Mistake("infer_meta needs either `shape` or `func`")
        for key, partner in (("where", "shape"), ("dtype", "shape"), ("param", "func")):
            if key in fields and partner not in fields:
                raise fields[key].error(f"`{key}` goes with `{partner}`")
        if "func" in fields:
            parameters = _parameters(op, fields["param"]) if "param" in fields else None
            function = self._shape_function(fields["func"])
            return replace(op, infer_meta=InferMeta(function=function, parameters=parameters))
        with self._problems.at(fields["shape"].location):
            shapes = _shapes(op, fields["shape"].text("shape"))
            derived = self._derived_dims(op, shapes, fields)
            output_dtypes = _output_dtypes(op, fields.get("dtype"))
            return replace(op, infer_meta=InferMeta(shapes, derived, output_dtypes))
        return op

    def _shape_function(self, node: Node) -> Reference:
        name = node.text("func")
        if ":" in name:
            return _reference(node, "func")
        # Phi's C++ functions are in CamelCase. One that we lack fails only when it is called.
        if not re.fullmatch(r"[A-Z]\w*(Meta|InferShape)\w*", name, re.ASCII):
            known = [*self._environment.shape_functions, *self._environment.paddle_functions]
            if name not in known:
                raise node.error(f"unknown shape function {name!r}{suggest(name, known)}")
        return Reference(name, node.location)

    def _derived_dims(self, op: Op, shapes: Shapes, fields: Fields) -> tuple[Expression, ...]:
        lines = fields["where"].mapping("where") if "where" in fields else {}
        attributes = [item.name for item in op.signature.attributes]
        used = [name for pattern in shapes.inputs + shapes.outputs for name in pattern.names]
        # A dim that is named like an int attribute has that attribute's value.
        implied = {
            item.name: Node(item.name, fields["shape"].location)
            for item in op.signature.attributes
            if item.kind == "int" and item.name in used
        }
        dims = [name for pattern in shapes.inputs for name in pattern.names]
        derived = []
        for name, node in (implied | lines).items():
            with self._problems.at(node.location):
                derived.append(_expression(name, node))
                expressions.translate_dim(derived[-1].tree, dims, attributes)
            dims.append(name)
        raise_any(
            f"the output dim {name!r} is in no input and not under `where`{suggest(name, dims)}"
            for name in used
            if name not in dims
        )
        return tuple(derived)

    def _backward(self, op: Op, node: Node) -> Op:
        if node.is_text:
            name = signatures.check_name(node.text("backward"), "the backward_op name")
            return replace(op, backward_name=Reference(name, node.location))

        def read(op: Op, name: str, value: Node) -> Op:
            text = value.text(signatures.check_name(name, "the name")).strip()
            formula = Expression(name, text, UNREADABLE, value.location)
            with self._problems.at(value.location):
                formula = _expression(name, value)
            return replace(op, formulas=(*op.formulas, formula))

        complete = self._each(op, node, "backward", read)
        # With a line missing, checking the others would only give false alarms.
        return complete if len(complete.formulas) == len(node.mapping("backward")) else op


def _required(fields: Fields, key: str, what: str) -> Node:
    if key not in fields:
        raise Mistake(f"{what} needs the key {key!r}")
    return fields[key]


def _implementation(fields: Fields, backends: tuple[str, ...]) -> tuple[Reference, Cuda | None]:
    if sum(key in fields for key in _SOURCES) != 1:
        raise Mistake("an impl needs exactly one of the keys 'call', 'elementwise' and 'cuda'")
    for key in cuda.LAUNCH_KEYS:
        if key in fields and "cuda" not in fields:
            raise fields[key].error(f"`{key}` goes with `cuda`")
    if "call" in fields:
        return _reference(fields["call"], "call"), None
    if backends != ("gpu",):
        raise fields["backend"].error("CUDA source needs `backend: gpu`")
    if "batched" in fields:
        raise fields["batched"].error("`batched` goes with `call`")
    if "cuda" in fields:
        return cuda.read_raw(fields)
    return cuda.read_elementwise(fields["elementwise"])


def _known(name: str, names: Collection[str], what: str) -> str:
    return _all_known([name], names, what)[0]


def _all_known(names: list[str], known: Collection[str], what: str) -> tuple[str, ...]:
    raise_any(f"unknown {what} {x!r}{suggest(x, known)}" for x in names if x not in known)
    return tuple(names)


def _names(node: Node, key: str, known: Collection[str], what: str) -> tuple[str, ...]:
    return _all_known(list(map(python_name, node.words(key))), known, what)


def _input_names(op: Op) -> list[str]:
    return [item.name for item in op.signature.inputs]


def _output_names(op: Op) -> list[str]:
    return [item.name for item in op.signature.outputs]


def _with_member(op: Op, group: str, name: str, **changes: Any) -> Op:
    """Change one input, attribute or output, if the op has it."""
    members = getattr(op.signature, group)
    if all(member.name != name for member in members):
        return op
    changed: Any = {group: tuple(replace(m, **changes) if m.name == name else m for m in members)}
    return replace(op, signature=replace(op.signature, **changed))


def _keeping_ignored(op: Op, fields: Fields, keys: Iterable[str], prefix: str = "") -> Op:
    def as_text(node: Node) -> str:
        if isinstance(node.value, tuple):
            return "; ".join(f"{key.value}: {as_text(value)}" for key, value in node.value)
        return node.value if isinstance(node.value, str) else ", ".join(map(as_text, node.value))

    kept = tuple((prefix + key, as_text(fields[key])) for key in keys if key in fields)
    return replace(op, ignored=op.ignored + kept) if kept else op


def _reference(node: Node, what: str) -> Reference:
    target = node.text(what).strip()
    if not _TARGET.fullmatch(target):
        raise node.error(f"{what} must be written as module:function, got {target!r}")
    return Reference(target, node.location)


def _expression(name: str, node: Node) -> Expression:
    text = node.text(name).strip()
    return Expression(name, text, expressions.parse_tree(text), node.location)


def _dtypes(node: Node) -> tuple[str, ...]:
    names = dtypes.expand(
        _all_known(node.words("dtypes"), [*dtypes.GROUPS, *dtypes.NAMES], "dtype")
    )
    if not names:
        raise node.error("name at least one dtype")
    return names


def _priority(node: Node) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", node.text("priority")):
        raise node.error(f"priority must be an integer, got {node.value!r}")
    return int(node.text("priority"))


def _parameters(op: Op, node: Node) -> tuple[str, ...]:
    return _names(node, "param", op.signature.argument_names, "argument")


def _read_choices(attribute: Attribute, node: Node) -> tuple[Any, ...]:
    if attribute.kind not in ("str", "int"):
        raise Mistake(f"choices are for str and int attributes, and {attribute.name} is neither")
    words = node.words("choices")
    choices = tuple(words if attribute.kind == "str" else (parse_default("int", w) for w in words))
    if not choices:
        raise Mistake(f"{attribute.name} needs at least one choice")
    if attribute.default not in (Missing.DEFAULT, None, *choices):
        raise Mistake(f"the default {attribute.default!r} of {attribute.name} is not a choice")
    return choices


def _optional(op: Op, node: Node) -> Op:
    for name in _names(node, "optional", _input_names(op) + _output_names(op), "tensor"):
        op = _with_member(op, "inputs", name, optional=True)
        op = _with_member(op, "outputs", name, optional=True)
    return op


def _intermediate(op: Op, node: Node) -> Op:
    for name in _names(node, "intermediate", _output_names(op), "output"):
        op = _with_member(op, "outputs", name, intermediate=True)
    if not op.signature.returned:
        raise Mistake("at least one output must not be intermediate")
    return op


def _constant(op: Op, node: Node) -> Op:
    for name in _names(node, "constant", _output_names(op), "output"):
        op = _with_member(op, "outputs", name, constant=True)
    return op


def _no_need_buffer(op: Op, node: Node) -> Op:
    return replace(op, no_need_buffer=_names(node, "no_need_buffer", _input_names(op), "input"))


def _inplace(op: Op, node: Node) -> Op:
    pairs = []
    for part in signatures.split_commas(node.text("inplace")):
        match = re.fullmatch(r"\(\s*(\w+)\s*->\s*(\w+)\s*\)", part)
        if not match:
            raise Mistake(f"cannot read {part!r}; write (input -> output)")
        source = _known(python_name(match[1]), _input_names(op), "input")
        result = _known(python_name(match[2]), _output_names(op), "output")
        is_list = op.signature.inputs[_input_names(op).index(source)].is_list
        if is_list != op.signature.outputs[_output_names(op).index(result)].is_list:
            raise Mistake(f"{source} and {result} must both be Tensor, or both Tensor[]")
        pairs.append((source, result))
    return replace(op, inplace=tuple(pairs))


def _integers_as(op: Op, node: Node) -> Op:
    rule = _known(node.text("integers_as"), ("float64", "smallest_float", "exact"), "rule")
    return replace(op, smallest_float=rule == "smallest_float", exact_integers=rule == "exact")


def _data_type(op: Op, node: Node) -> Op:
    """Take the key from the inputs that are named. With none, it is the first output's dtype."""
    text = node.text("data_type")
    named = [python_name(word) for word in re.split(r"\s*[,>]\s*", text.strip())]
    if not re.fullmatch(r"DataType::\w+|complex\(\w+\)", text):
        for name in named:
            _known(name, op.signature.argument_names, "argument")
    for name in _input_names(op):
        if name not in named or ">" in text:
            op = _with_member(op, "inputs", name, promoted=False)
    return op


def _with_paddles_key(op: Op, kernel: Fields) -> Op:
    """With no `data_type`, Phi keys on the last input and casts none, unless the op broadcasts."""
    function = op.infer_meta and op.infer_meta.function
    required = [item.name for item in op.signature.inputs if item.promoted and not item.optional]
    if "data_type" in kernel or not function or function.target in _PROMOTING or not required:
        return op
    for name in _input_names(op):
        if name != required[-1]:
            op = _with_member(op, "inputs", name, promoted=False)
    return op


def _shapes(op: Op, text: str) -> Shapes:
    shapes, signature = signatures.parse_shapes(text), op.signature
    sides = (
        ("input", shapes.inputs, _input_names(op)),
        ("output", shapes.outputs, _output_names(op)),
    )
    for what, patterns, names in sides:
        if len(patterns) != len(names):
            raise Mistake(
                f"the signature has {len(patterns)} {what} shapes, "
                f"but the op has {len(names)} ({', '.join(names)})"
            )
    if any(item.is_list for item in signature.inputs) or any(y.is_list for y in signature.outputs):
        raise Mistake("a shape signature cannot describe a Tensor[]; use `func`")
    return shapes


def _output_dtypes(op: Op, node: Node | None) -> tuple[tuple[str, str], ...]:
    sources = [item.name for item in op.signature.attributes if item.kind == "dtype"]
    known = ["real", "complex", *dtypes.NAMES, *sources, *_input_names(op)]
    rules = {}
    for name, value in (node.mapping("dtype") if node else {}).items():
        try:
            output = _known(python_name(name), _output_names(op), "output")
            rules[output] = _known(value.text("a dtype"), known, "dtype")
        except Mistake as mistake:
            raise value.error(str(mistake)) from None
    if not any(item.promoted for item in op.signature.inputs):
        for name in _output_names(op):
            if rules.get(name, "real") in ("real", "complex"):
                raise Mistake(f"no input gives {name} a dtype; name one under infer_meta.dtype")
    return tuple(rules.items())


def _invoke(op: Op, node: Node) -> Op:
    text = node.text("invoke").strip()
    if _TARGET.fullmatch(text):
        return replace(op, rule=_reference(node, "invoke"))
    tree = expressions.parse_tree(cpp_to_python(text))
    is_from_paddle = not op.doc  # Paddle's entries have no docs
    return replace(
        op, invoke=Expression("invoke", text, tree, node.location), is_from_paddle=is_from_paddle
    )


def _forward(op: Op, node: Node) -> Op:
    return replace(op, forward=signatures.parse_forward(node.text("forward")))


def _sample(op: Op, name: str, node: Node) -> Op:
    if _known(name, op.signature.argument_names, "argument") in _input_names(op):
        return replace(op, input_samples=(*op.input_samples, samples.read_input_sample(name, node)))
    attribute = next(item for item in op.signature.attributes if item.name == name)
    values = samples.read_attribute_samples(attribute, node)
    return replace(op, attribute_samples=(*op.attribute_samples, (name, values)))
