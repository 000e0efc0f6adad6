"""An op's Python face: its function with overloads, its method, result class and kernel type."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from phi.codegen import operators
from phi.codegen.emit import layout
from phi.codegen.emit.layout import Code, Group, literal
from phi.codegen.model import Attribute, Input, Op, Output
from phi.core.dtypes import describe

# For each kind of attribute: what a caller may pass, and what a kernel gets.
_ANNOTATIONS = {
    "bool": ("bool", "bool"),
    "int": ("int", "int"),
    "float": ("float", "float"),
    "str": ("str", "str"),
    "scalar": ("Scalar", "Scalar"),
    "dtype": ("DTypeLike", "DType"),
    "device": ("str", "str"),
    "index": ("tuple[Any, ...]", "tuple[Any, ...]"),
    "int|int[]": ("Ints", "int | tuple[int, ...]"),
    "pairs": ("Any", "Any"),
    "scalar pairs": ("Any", "Any"),
    "order": ("float | str", "float | str"),
    "bool[]": ("Sequence[bool]", "tuple[bool, ...]"),
    "int[]": ("Ints", "tuple[int, ...]"),
    "float[]": ("Sequence[float]", "tuple[float, ...]"),
    "str[]": ("Sequence[str]", "tuple[str, ...]"),
    "scalar[]": ("Sequence[Scalar]", "tuple[Scalar, ...]"),
}


def annotation(attribute: Attribute, *, normalised: bool = False) -> str:
    """Return an attribute's type."""
    spelt = _ANNOTATIONS[attribute.kind][normalised]
    if attribute.choices:
        spelt = f"Literal[{', '.join(map(literal, attribute.choices))}]"
    return f"{spelt} | None" if attribute.nullable and spelt != "Any" else spelt


def array_annotation(item: Input | Output, array: str, sequence: str = "list") -> str:
    """Return the type of an input or output whose arrays have the type `array`."""
    spelt = f"{sequence}[{array}]" if item.is_list else array
    return f"{spelt} | None" if item.optional and spelt != "Any" else spelt


def normalised_parameters(op: Op, array: str, names: Collection[str] | None = None) -> list[str]:
    """Return all or the named parameters of a function that is called with checked arguments."""
    types = {item.name: array_annotation(item, array) for item in op.signature.inputs}
    types |= {item.name: annotation(item, normalised=True) for item in op.signature.attributes}
    return [f"{name}: {spelt}" for name, spelt in types.items() if names is None or name in names]


def plain_result(op: Op, array: str) -> str:
    """Return the type of all the outputs, in a plain tuple if there are several."""
    types = [array_annotation(output, array) for output in op.signature.outputs]
    return types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"


def camel_case(name: str) -> str:
    """Turn an op's name into a class name. Different ops never share one."""
    words = name.split("_")
    if all(word[:1].islower() and word == word.lower() for word in words):
        return "".join(word.capitalize() for word in words)
    return f"Op_{name}_"


@dataclass(frozen=True)
class Api:
    """The pieces of the generated API of one op."""

    op: Op

    @property
    def result_class(self) -> str | None:
        """The named tuple that holds several results."""
        return f"{camel_case(self.op.name)}Result" if len(self.op.signature.returned) > 1 else None

    @property
    def result_fields(self) -> list[str]:
        """The fields of the result class."""
        return [f"{y.name}: {array_annotation(y, '_T')}" for y in self.op.signature.returned]

    def result(self, array: str) -> str:
        """Return the type of the result."""
        if self.result_class:
            return f"{self.result_class}[{array}]"
        return array_annotation(self.op.signature.returned[0], array)

    def parameters(self, arrays: list[str]) -> list[str]:
        """Return the parameters, with these types for the inputs."""
        signature = self.op.signature
        types = {item.name: annotation(item) for item in signature.attributes}
        for x, array in zip(signature.inputs, arrays, strict=True):
            types[x.name] = array if x.is_variadic else array_annotation(x, array, "Sequence")
        parts: list[str] = []
        for item in signature.parameters:
            if item.kind is item.KEYWORD_ONLY and not any(part[0] == "*" for part in parts):
                parts.append("*")
            star = "*" * (item.kind is item.VAR_POSITIONAL)
            default = "" if item.default is item.empty else f" = {literal(item.default)}"
            parts.append(f"{star}{item.name}: {types.get(item.name, 'Operand | None')}{default}")
        return parts

    def definition(self) -> Group:
        """Return the `def` line of the function itself."""
        array = "Operand" if self.op.is_public else "Any"
        parameters = self.parameters([array] * len(self.op.signature.inputs))
        result = self.result("Array") if self.op.signature.creates else "Any"
        return layout.definition(self.op.name, parameters, result)

    def overloads(self) -> Iterator[Code]:
        """Tell a type checker that a Tensor, even torch's, or a Meta decides the result."""
        inputs = self.op.signature.inputs
        if not self.op.is_public or not inputs:
            return
        count = len(inputs)
        cases = [(["Data"] * count, "Array")]
        cases += [
            (["Data"] * i + ["Wrapper"] + ["Operand"] * (count - i - 1), "Wrapper")
            for i, item in enumerate(inputs)
            if not item.optional
        ]
        if any(item.is_list or item.optional for item in inputs):
            cases.append((["Operand"] * count, "Any"))
        for arrays, result in cases:
            returned = "Any" if result == "Any" else self.result(result)
            line = layout.definition(self.op.name, self.parameters(arrays), returned)
            yield layout.suffixed(line, " ...")

    @property
    def docstring(self) -> str:
        """The op's doc, followed by its arguments, shapes, dtypes and example."""
        op, texts = self.op, dict(self.op.arg_docs if self.op.is_public else ())
        sections = [layout.fill(op.doc, 4) or f"Run the op `{op.name}`."]
        if op.deprecation is not None:
            sections.append(layout.fill(f"Deprecated. {op.deprecation}".strip(), 4))
        results = [output.name for output in op.signature.returned]
        arguments = [parameter.name for parameter in op.signature.parameters]
        for title, names in ("Args", arguments), ("Returns", results):
            lines = [layout.item(x, texts[x]) for x in names if x in texts]
            sections += ["\n".join([f"{title}:", *lines])] * bool(lines)
        facts = []
        if op.infer_meta and op.shapes:
            derived = "".join(f", {line.name} = {line.text}" for line in op.infer_meta.derived)
            facts.append(f"Shapes: {op.shapes}{derived.replace(',', ', where', 1)}")
        if op.dtypes:
            facts.append(f"Dtypes: {describe(op.dtypes)}")
        sections += ["\n".join(layout.fill(fact, 4) for fact in facts), op.example]
        return "\n\n".join(filter(None, sections))

    def body(self, registered_name: str) -> Iterator[Code | layout.Block]:
        """Yield the statements that find the plan and run it."""
        op, signature = self.op, self.op.signature
        record, name = f"_op_{op.variant_of or op.name}", literal(registered_name)
        if op.adapt:
            names = signature.argument_names
            yield layout.call(f"{', '.join(names)} = _adapt_{op.name}", *names)
        if signature.creates:
            dtype, device = (
                next((item.name for item in signature.attributes if item.kind == kind), None)
                for kind in ("dtype", "device")
            )
            yield f"{dtype or '_'}, {device} = _rt.placement({name}, {dtype}, {device}, like)"
        for item in signature.inputs:
            if item.is_list and not item.is_variadic:
                yield f"{item.name} = _rt.as_list({name}, {literal(item.name)}, {item.name})"
        parts = [
            f"_rt.list_key({x.name})" if x.is_list else f"_keys[{x.name}.__class__]({x.name})"
            for x in signature.inputs
        ] + [f"_freeze({attribute.name})" for attribute in signature.attributes]
        key = layout.prefixed("_key = ", parts[0] if len(parts) == 1 else layout.tuple_of(parts))
        inputs = layout.tuple_of(signature.input_names)
        attributes = layout.tuple_of(signature.attribute_names)
        if op.writes_in_place:
            yield layout.call("_rt.check_writable", f"_op_{op.name}", inputs)
        miss = layout.call("_rt.plan", record, "_key", inputs, attributes)
        lookup = [key, layout.prefixed(f"_run = {record}.plans.get(_key) or ", miss)]
        if op.deprecation is not None:  # after the key, since torch.compile cannot trace a warning
            lookup.insert(1, layout.call("_rt.warn_deprecated", name, literal(op.deprecation)))
        if signature.inputs:  # a `try` is free until something is raised
            bridged = layout.call("_run = _rt.bridged", record, inputs, attributes)
            yield layout.Block("try:", lookup)
            yield layout.Block("except _rt.Traced:", (bridged,))
        else:
            yield from lookup
        run = layout.call("_run", *("*" * item.is_list + item.name for item in signature.inputs))
        if op.writes_in_place:
            run = layout.call("_rt.write_back", f"_op_{op.name}", inputs, run)
        yield from self._returning(run)

    def _returning(self, run: Group) -> Iterator[Code]:
        outputs = self.op.signature.outputs
        if any(output.intermediate for output in outputs):
            yield layout.prefixed("_outputs = ", run)
            kept = [f"_outputs[{i}]" for i, output in enumerate(outputs) if not output.intermediate]
            result = layout.call(self.result_class, *kept) if self.result_class else kept[0]
        elif self.result_class:
            result = layout.call(self.result_class, layout.prefixed("*", run))
        else:
            result = run
        if self.op.signature.creates and not self.result_class:
            yield layout.prefixed(f"_result: {self.result('Array')} = ", result)
            result = "_result"
        yield layout.prefixed("return ", result)

    def method(self) -> tuple[Group, Group, Group | None] | None:
        """Return a method's `def` line, statement and any call of NumPy, if the op has one."""
        op, inputs, attributes = self.op, self.op.signature.inputs, self.op.signature.attributes
        is_taken = op.name in operators.PROPERTIES or op.name in operators.NOT_METHODS
        if is_taken or not op.is_public or not inputs or inputs[0].is_list:
            return None
        parameters = ["self", *self.parameters(["Operand"] * len(inputs))[1:]]
        arguments = ["self", *(item.name for item in inputs[1:])]
        arguments += [f"{a.name}={a.name}" if a.keyword_only else a.name for a in attributes]
        positional_kinds = [a.kind for a in attributes if not a.keyword_only]
        if len(arguments) == 2 and positional_kinds == ["int[]"]:
            parameters.append("*more: int")  # as in NumPy, x.reshape(2, 3) is x.reshape((2, 3))
            arguments[-1] = f"_joined({arguments[-1]}, more)"
        if "keepdim=keepdim" in arguments:  # so that NumPy code runs on Tensors
            parameters.append("keepdims: bool = False")
            arguments[arguments.index("keepdim=keepdim")] += " or keepdims"
        result = "results." * bool(self.result_class) + self.result("Self")
        call = layout.call(f"return _call.{op.name}", *arguments)
        numpys = None
        if op.name in operators.NUMPY_METHODS:
            parameters.append("**options: Any")
            spelt = (x.replace("keepdim=", "keepdims=") for x in arguments)
            numpys = layout.call(f"return _numpy(self).{op.name}", *spelt, "**options")
        return layout.definition(op.name, parameters, result), call, numpys

    @property
    def kernel_protocol(self) -> str:
        """The name of the type of the op's kernels."""
        return f"{camel_case(self.op.name)}Kernel"

    @property
    def kernels(self) -> list[list[str]]:
        """The module and the name of each of the op's kernels that is one of Phi's functions."""
        targets = dict.fromkeys(impl.call.target for impl in self.op.impls)
        return [target.split(":") for target in targets if target.startswith("phi.")]

    def kernel_definition(self, name: str, *first: str, omitted: Collection[str] = ()) -> Group:
        """Return the `def` line of a kernel, with the parameters `first` before its inputs."""
        op, signature = self.op, self.op.signature
        taken = signature.argument_names if op.kernel_parameters is None else op.kernel_parameters
        inputs, attributes = (
            normalised_parameters(op, "Any", [x for x in names if x in taken and x not in omitted])
            for names in (signature.input_names, signature.attribute_names)
        )
        keywords = ["*", *attributes] if attributes else []
        return layout.definition(name, (*first, *inputs, "/", *keywords), plain_result(op, "Any"))

    def shorter_kernel_definitions(self) -> Iterator[Group]:
        """Yield the types of kernels that leave out `ctx`, optional attributes, or both."""
        attributes = self.op.signature.attributes
        optional = [a.name for a in attributes if a.has_default or a.kind == "device"]
        yield self.kernel_definition("__call__", "self")
        for kept in range(len(optional)):  # an op grows at the end
            yield self.kernel_definition("__call__", "self", omitted=optional[kept:])
            yield self.kernel_definition("__call__", "self", "ctx: Any", omitted=optional[kept:])
