"""An op's rules as Python: its InferMeta function, its backward binding and its composite."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from phi.codegen import emit_api, expressions, gradients, layout
from phi.codegen.emit_target import Target
from phi.codegen.layout import Code, Group, literal
from phi.codegen.model import InferMeta, Op
from phi.codegen.problems import Problems


class Statement(NamedTuple):
    """A statement, which runs only if `condition` holds when there is one."""

    code: Code
    condition: str | None = None


class Function(NamedTuple):
    """A generated function."""

    name: str
    parameters: list[str]
    result: str
    body: list[Statement]

    @property
    def definition(self) -> Group:
        """The `def` line."""
        return Group(f"def {self.name}(", tuple(self.parameters), f") -> {self.result}:")


class BackwardBinding(NamedTuple):
    """The record of a backward binding, and its function unless every gradient is zero."""

    function: Function | None
    record: Code


def infer_meta(op: Op, target: Target) -> Function | None:
    """Write the function that gives the outputs' Metas."""
    rule = op.infer_meta
    if rule is None:
        return None
    parameters = emit_api.normalised_parameters(op, "Meta")
    if rule.shapes:
        body, result = _from_shapes(op, rule), emit_api.plain_result(op, "Meta")
    else:
        body, result = _from_function(op, rule, target), "Any"
    return Function(f"_infer_{op.name}", parameters, result, [Statement(code) for code in body])


def _from_function(op: Op, rule: InferMeta, target: Target) -> Iterator[Code]:
    assert rule.function is not None
    name = rule.function.target
    arguments = op.signature.argument_names if rule.parameters is None else rule.parameters
    ported = target.library.environment.paddle_functions
    if ":" in name or name in ported:
        function = replace(rule.function, target=ported.get(name, name))
        yield layout.prefixed("_function = ", target.reference(function, op))
        yield layout.call("return _function.call_checked", *arguments)
    elif name in target.library.environment.shape_functions:
        yield layout.call(f"return _infermeta.{name}", *arguments)
    else:
        advice = "give the op an infer_meta.shape, or a Python function as module:function"
        problem = f"its shape function {name} is not among those ported from Paddle's C++; {advice}"
        yield layout.call("raise _rt.Unimplemented", literal(problem))


def _from_shapes(op: Op, rule: InferMeta) -> Iterator[Code]:
    assert rule.shapes is not None
    signature = op.signature
    names = (item.name for item in signature.inputs)
    yield layout.call("_dims = _infermeta.match", f"_shapes_{op.name}", *names)
    dims = [name for pattern in rule.shapes.inputs for name in pattern.names]
    attributes = [item.name for item in signature.attributes]
    for line in rule.derived:
        value = layout.from_tree(expressions.translate_dim(line.tree, dims, attributes))
        yield layout.call("_dims.derive", literal(line.name), layout.prefixed("lambda: ", value))
        dims.append(line.name)
    metas = [
        layout.call(
            "Meta", f"_dims.shape_of({literal(output.name)})", _dtype(op, rule, output.name)
        )
        for output in signature.outputs
    ]
    yield layout.prefixed("return ", metas[0] if len(metas) == 1 else layout.tuple_of(metas))


def _dtype(op: Op, rule: InferMeta, output: str) -> str:
    promoted = [item for item in op.signature.inputs if item.promoted]
    certain = next((item.name for item in promoted if not item.optional), None)
    first = certain or f"_infermeta.first_given({', '.join(item.name for item in promoted)})"
    common = f"{first}.dtype"
    source = dict(rule.dtypes).get(output)
    if source is None:
        return common
    if source in ("real", "complex"):
        return f"_rt.dtypes.{source}_of({common})"
    if source in (item.name for item in op.signature.inputs):
        return f"{source}.dtype"
    attribute = next((item for item in op.signature.attributes if item.name == source), None)
    if attribute is None:
        return literal(source)
    fallback = common if promoted else literal("float64")
    return f"{fallback} if {source} is None else {source}" if attribute.nullable else source


def composite(op: Op, target: Target) -> Function | None:
    """Write the function that computes an op from other ops."""
    signature = op.signature
    if op.rule:
        inputs = (item.name for item in signature.inputs)
        arguments = (f"_op_{op.name}", f"_rule_{op.name}", *inputs)
        named = (f"{item.name}={item.name}" for item in signature.attributes)
        code: Code = layout.call("return _rt.run_rule", *arguments, *named)
    elif op.invoke is None:
        return None
    elif op.unavailable:
        place = layout.suffixed(target.place(op.invoke.location, op), ".error(")
        code = Group(f"raise {place}", (literal(op.unavailable),), ")")
    else:
        code = layout.prefixed(
            "return ", layout.from_tree(target.namespace.translate_invoke(op).tree)
        )
    parameters = emit_api.normalised_parameters(op, "Any")
    return Function(f"_compose_{op.name}", parameters, "Any", [Statement(code)])


def backward(op: Op, target: Target) -> BackwardBinding | None:
    """Write the function that the tape calls, and the record of what it reads."""
    if op.formulas:
        is_complete = len(op.formulas) >= sum(item.promoted for item in op.signature.inputs)
        if is_complete and all(map(gradients.is_zero, op.formulas)):
            return BackwardBinding(None, "_rt.CONSTANT")
        return _from_formulas(op, target)
    return _from_backward_op(op, target) if op.binding else None


def _from_formulas(op: Op, target: Target) -> BackwardBinding:
    derivation = target.namespace.derive(op, Problems())
    names = _Names(op)
    lines = derivation.lines
    if len(derivation.saves) == 1:  # then the tape calls it only for that one input
        codes = (layout.prefixed(f"{x.name}: Any = ", layout.from_tree(x.tree)) for x in lines)
        body = list(map(Statement, codes))
    else:
        body = [Statement(f"{line.name}: Any = None") for line in lines]
        for line in lines:
            code = layout.prefixed(f"{line.name} = ", layout.from_tree(line.tree))
            body.append(Statement(code, " or ".join(f"_needs[{i}]" for i in line.needed_by)))
    defined = {line.name for line in lines}
    results = [f"{x}_grad" if f"{x}_grad" in defined else "None" for x in names.inputs]
    return _binding(op, names, body, results, derivation.saves, derivation.taken, ())


def _from_backward_op(op: Op, target: Target) -> BackwardBinding:
    assert op.binding is not None
    binding, names = op.binding, _Names(op)
    gradient = target.ops[binding.gradient]
    groups = {
        "input": names.inputs,
        "output": names.outputs,
        "grad": names.grads,
        "attribute": names.attributes,
    }
    arguments, read = [], []
    own = gradient.signature
    for position, (name, source) in enumerate(
        zip(own.argument_names, binding.arguments, strict=True)
    ):
        if source is None:
            continue
        value = groups[source[0]][source[1]]
        if position in binding.unread:
            value = f"_rt.placeholder({value})"
        elif source[0] in ("input", "output"):
            read.append(source[1] + (len(names.inputs) if source[0] == "output" else 0))
        arguments.append(value if position < len(own.inputs) else f"{name}={value}")
    is_hidden = gradient.name in [name for group in groups.values() for name in group]
    callee = (
        f"_op_{gradient.name}.function" if is_hidden else target.namespace.ops[gradient.name].path
    )
    results = ["None"] * len(names.inputs)
    for position, index in enumerate(binding.results):
        results[index] = "_grads" if len(binding.results) == 1 else f"_grads[{position}]"
    body = [Statement(layout.call(f"_grads = {callee}", *arguments))]
    saves = {
        name: tuple(sorted(read))
        for index, name in enumerate(names.inputs)
        if index in binding.results or _has_zero_gradient(op, name)
    }
    taken = {source[1] for source in binding.arguments if source and source[0] == "grad"}
    return _binding(op, names, body, results, saves, taken, binding.optional_grads)


def _has_zero_gradient(op: Op, name: str) -> bool:
    """Tell whether an input for which the backward_op has no output has zero, not an unknown one.

    Paddle's higher-order entries leave out the terms that vanish, as relu's does.
    """
    return name in op.no_need_buffer or (op.is_gradient and op.is_from_paddle)


class _Names:
    """The parameters of a backward binding. In Paddle's entries, some would otherwise clash."""

    def __init__(self, op: Op) -> None:
        self.inputs = [item.name for item in op.signature.inputs]
        self.attributes = [item.name for item in op.signature.attributes]
        taken = {*self.inputs, *self.attributes}

        def unique(name: str) -> str:
            while name in taken:
                name += "_"
            taken.add(name)
            return name

        self.outputs = [unique(item.name) for item in op.signature.outputs]
        self.grads = [unique(f"{item.name}_grad") for item in op.signature.outputs]


def _binding(
    op: Op,
    names: _Names,
    body: list[Statement],
    results: list[str],
    saves: dict[str, tuple[int, ...]],
    taken: Collection[int],
    optional: tuple[int, ...],
) -> BackwardBinding:
    outputs = enumerate(op.signature.outputs)
    refused = tuple(i for i, output in outputs if i not in taken and not output.constant)
    guards = [
        Statement(f"raise _rt.no_gradient_through(_op_{op.name}, {i})", f"_used[{i}]")
        for i in refused
    ]
    body = [*guards, *body]
    parameters = ["_needs: Sequence[bool]", "_used: Sequence[bool]"]
    parameters += [f"{name}: Any" for name in (*names.inputs, *names.outputs, *names.grads)]
    parameters += emit_api.normalised_parameters(op, "Any")[len(names.inputs) :]
    returned = Statement(layout.prefixed("return ", layout.tuple_of(results)))
    function = Function(f"_backward_{op.name}", parameters, "tuple[Any, ...]", [*body, returned])
    table = Group("{", tuple(f"{literal(k)}: {literal(v)}" for k, v in saves.items()), "}")
    record = layout.call(
        "_rt.Backward",
        function.name,
        saves=table,
        optional=literal(optional) if optional else None,
        refused=literal(refused) if refused else None,
    )
    return BackwardBinding(function, record)
