"""An op's backward binding: the function that the tape calls, and the record of what it reads."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from phi.codegen.emit import api, layout
from phi.codegen.emit.layout import Block, Code, literal
from phi.codegen.emit.target import Target
from phi.codegen.model import Binding, Derivation, Op
from phi.core import dtypes

_INEXACT = frozenset(dtypes.expand(("half", "bfloat16", "floating", "complex")))
Backward = tuple[Block | None, Code | None]


def backward(op: Op, target: Target) -> Backward:
    """Write an op's backward function and its record. If every gradient is zero, only a record."""
    if op.derivation:
        return _from_formulas(op, op.derivation)
    if op.binding:
        return _from_backward_op(op, op.binding, target)
    if op.backward_name and op.is_written_in_ops:
        # With no binding, the gradient of the `invoke` would silently stand in for the lost one.
        name = op.backward_name.target
        problem = f"{name} does not fit" if name in target.ops else f"unknown backward_op {name!r}"
        body = [target.raising(problem, op.backward_name.location, op)]
        saves = dict.fromkeys(op.signature.input_names, ())
        return _binding(op, body, ["None"] * len(saves), saves, range(len(op.signature.outputs)))
    return None, None


def _from_formulas(op: Op, derivation: Derivation) -> Backward:
    lines, saves = derivation.lines, derivation.saves
    if not lines and all(
        item.name in saves or (item.dtypes and not set(item.dtypes) & _INEXACT)
        for item in op.signature.inputs
    ):
        return None, "_rt.CONSTANT"
    body: list[Code | Block]
    if len(saves) == 1:  # then the tape calls it only for that one input
        body = [layout.prefixed(f"{x.name}: Any = ", layout.from_tree(x.tree)) for x, _ in lines]
    else:
        body = [f"{line.name}: Any = None" for line, _ in lines]
        for users, group in groupby(lines, key=lambda pair: pair[1]):
            codes = [layout.prefixed(f"{x.name} = ", layout.from_tree(x.tree)) for x, _ in group]
            body.append(Block(f"if {' or '.join(f'_needs[{i}]' for i in users)}:", codes))
    defined = {line.name for line, _ in lines}
    results = [f"{x}_grad" if f"{x}_grad" in defined else "None" for x in op.signature.input_names]
    taken = derivation.taken if lines else range(len(op.signature.outputs))  # 0 needs no terms
    return _binding(op, body, results, saves, taken)


def _from_backward_op(op: Op, binding: Binding, target: Target) -> Backward:
    names, inputs = _parameter_names(op), op.signature.input_names
    own = target.ops[binding.gradient].signature
    arguments, read = [], []
    for position, source in enumerate(binding.arguments):
        if source is None:
            continue
        value = names[source[0]][source[1]]
        if position in binding.unread:
            value = f"_rt.placeholder({value})"
        elif source[0] in ("input", "output"):
            read.append(source[1] + (len(inputs) if source[0] == "output" else 0))
        is_input = position < len(own.inputs)
        arguments.append(value if is_input else f"{own.argument_names[position]}={value}")
    callee = binding.gradient if target.name else f"_ops.{binding.gradient}"
    if any(binding.gradient in group for group in names.values()):  # a parameter hides it
        callee = f"_op_{binding.gradient}.function"
    results = ["None"] * len(inputs)
    for position, index in enumerate(binding.results):
        results[index] = "_grads" if len(binding.results) == 1 else f"_grads[{position}]"
    saves = {
        name: tuple(sorted(read))
        for index, name in enumerate(inputs)
        if index in binding.results or name in op.no_need_buffer or op.omits_zero_gradients
    }
    taken = {source[1] for source in binding.arguments if source and source[0] == "grad"}
    body = [layout.call(f"_grads = {callee}", *arguments)]
    return _binding(op, body, results, saves, taken, binding.optional_grads)


def _parameter_names(op: Op) -> dict[str, list[str]]:
    """Name the parameters of the function. An output may be called what an argument is."""
    signature = op.signature
    taken = set(signature.argument_names)

    def unique(name: str) -> str:
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    return {
        "input": signature.input_names,
        "output": [unique(name) for name in signature.output_names],
        "grad": [unique(f"{name}_grad") for name in signature.output_names],
        "attribute": signature.attribute_names,
    }


def _binding(
    op: Op,
    body: Sequence[Code | Block],
    results: list[str],
    saves: Mapping[str, tuple[int, ...]],
    taken: Collection[int],
    optional: tuple[int, ...] = (),
) -> Backward:
    names, outputs = _parameter_names(op), enumerate(op.signature.outputs)
    refused = tuple(i for i, output in outputs if i not in taken and not output.constant)
    guards = [
        Block(f"if _used[{i}]:", [f"raise _rt.no_gradient_through(_op_{op.name}, {i})"])
        for i in refused
    ]
    parameters = ["_needs: Sequence[bool]", "_used: Sequence[bool]"]
    parameters += [f"{name}: Any" for kind in ("input", "output", "grad") for name in names[kind]]
    parameters += api.normalised_parameters(op, "Any", names["attribute"])
    head = layout.definition(f"_backward_{op.name}", parameters, "tuple[Any, ...]")
    returned = layout.prefixed("return ", layout.tuple_of(results))
    record = layout.call(
        "_rt.Backward",
        f"_backward_{op.name}",
        saves=layout.dict_of({name: literal(positions) for name, positions in saves.items()}),
        optional=literal(optional) if optional else None,
        refused=literal(refused) if refused else None,
    )
    return Block(head, [*guards, *body, returned]), record
