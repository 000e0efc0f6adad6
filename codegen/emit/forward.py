"""What an op's record calls in the forward pass: its InferMeta, and its `invoke` or `rule`."""

from __future__ import annotations

from collections.abc import Iterator

from phi.codegen.emit import api, layout
from phi.codegen.emit.layout import Block, Code, literal
from phi.codegen.emit.target import Target
from phi.codegen.model import WHOLE_RESULT, InferMeta, Op, Requirement


def infer_meta(op: Op, target: Target) -> Block | None:
    """Write the function that gives the Metas of the outputs."""
    rule = op.infer_meta
    if rule is None:
        return None
    if rule.shapes:
        body, result = _from_shapes(op, rule), api.plain_result(op, "Meta")
    else:
        body, result = _from_function(op, rule, target), "Any"
    parameters = api.normalised_parameters(op, "Meta")
    return Block(layout.definition(f"_infer_{op.name}", parameters, result), list(body))


def _from_function(op: Op, rule: InferMeta, target: Target) -> Iterator[Code]:
    arguments = op.signature.argument_names if rule.parameters is None else rule.parameters
    yield from map(_check, rule.requirements)
    if rule.function is None:
        yield layout.call("raise _rt.Unimplemented", literal(rule.unavailable))
    elif rule.function.module:
        yield layout.prefixed("_function = ", target.reference(rule.function, op))
        yield layout.call("return _function.call_checked", *arguments)
    else:
        yield layout.call(f"return _infermeta.{rule.function.target}", *arguments)


def _from_shapes(op: Op, rule: InferMeta) -> Iterator[Code]:
    yield layout.call("_dims = _infermeta.match", f"_shapes_{op.name}", *op.signature.input_names)
    # A condition is checked as soon as it can be, since it may be what makes a later dim valid.
    derived = ["" if x.name in op.signature.attribute_names else x.name for x in rule.derived]
    waiting = list(rule.requirements)
    for position, line in enumerate(rule.derived):
        ready = [item for item in waiting if item.values.keys().isdisjoint(derived[position:])]
        waiting = [item for item in waiting if item not in ready]
        yield from map(_check, ready)
        value = layout.prefixed("lambda: ", layout.from_tree(line.tree))
        yield layout.call("_dims.derive", literal(line.name), value)
    yield from map(_check, waiting)
    metas = [
        layout.call("Meta", f"_dims.shape_of({literal(name)})", _dtype(op, rule, name))
        for name in op.signature.output_names
    ]
    yield layout.prefixed("return ", metas[0] if len(metas) == 1 else layout.tuple_of(metas))


def _check(requirement: Requirement) -> Code:
    condition, values = requirement
    return layout.call(
        "_infermeta.require",
        layout.prefixed("lambda: ", layout.from_tree(condition.tree)),
        literal(" ".join(condition.text.split())),
        literal(condition.name),
        layout.dict_of({name: layout.from_tree(tree) for name, tree in values.items()}),
    )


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
    if source in op.signature.input_names:
        return f"{source}.dtype"
    attribute = next((item for item in op.signature.attributes if item.name == source), None)
    if attribute is None:
        return literal(source)
    fallback = common if promoted else literal("float64")
    return f"{fallback} if {source} is None else {source}" if attribute.nullable else source


def composite(op: Op, target: Target) -> Block | None:
    """Write the function that computes an op from other ops."""
    body: list[Code | Block]
    if op.rule:
        arguments = (f"_op_{op.name}", f"_rule_{op.name}", *op.signature.input_names)
        named = (f"{name}={name}" for name in op.signature.attribute_names)
        body = [layout.call("return _rt.run_rule", *arguments, *named)]
    elif not op.invoke:
        return None
    elif op.unavailable:
        body = [target.raising(op.unavailable, op.invoke[0].location, op)]
    else:
        body = list(_lines(op))
        if op.recursion_error:  # only a call can tell, since a branch or a kernel may end the cycle
            raising = target.raising(op.recursion_error, op.invoke[0].location, op)
            error = layout.suffixed(raising, " from None")
            body = [Block("try:", body), Block("except _builtins.RecursionError:", [error])]
    parameters = api.normalised_parameters(op, "Any")
    return Block(layout.definition(f"_compose_{op.name}", parameters, "Any"), body)


def _lines(op: Op) -> Iterator[Code]:
    if op.invoke[0].name == WHOLE_RESULT:
        yield layout.prefixed("return ", layout.from_tree(op.invoke[0].tree))
        return
    for line in op.invoke:
        annotation = ": Any" * (line.name not in op.signature.argument_names)
        yield layout.prefixed(f"{line.name}{annotation} = ", layout.from_tree(line.tree))
    yield f"return {', '.join(op.signature.output_names)}"
