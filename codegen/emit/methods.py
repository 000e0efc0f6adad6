"""The operators, properties and methods of Tensor and Meta."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from phi.codegen import operators
from phi.codegen.emit import layout
from phi.codegen.emit.api import Api
from phi.codegen.emit.layout import Code, Group
from phi.codegen.model import Op


class Method(NamedTuple):
    """The method form of an op."""

    op: str
    definition: Group
    call: Code


def methods(ops: Iterable[Op]) -> Iterator[Method]:
    """Yield a method for each public op whose first input is one array."""
    for op in ops:
        signature = op.signature
        inputs, attributes = signature.inputs, signature.attributes
        if not op.is_public or not inputs or inputs[0].is_list:
            continue
        if op.name in operators.PROPERTIES or op.name in operators.NOT_METHODS:
            continue
        api = Api(op)
        parameters = ["self: Any", *api.parameters(["Operand"] * len(inputs))[1:]]
        arguments = ["self", *(item.name for item in inputs[1:])]
        arguments += [f"{a.name}={a.name}" if a.keyword_only else a.name for a in attributes]
        if len(inputs) == 1 and [(a.kind, a.keyword_only) for a in attributes] == [
            ("int[]", False)
        ]:
            parameters.append("*more: int")  # as in NumPy, x.reshape(2, 3) is x.reshape((2, 3))
            arguments[-1] = f"_joined({arguments[-1]}, more)"
        if "keepdim=keepdim" in arguments:  # so that NumPy code runs on Tensors
            parameters.append("keepdims: bool = False")
            arguments[arguments.index("keepdim=keepdim")] += " or keepdims"
        parameters[0] = "self"
        result = api.result("Self").replace(f"{api.result_class}[", f"results.{api.result_class}[")
        definition = Group(f"def {op.name}(", tuple(parameters), f") -> {result}:")
        yield Method(op.name, definition, layout.call(f"return _call.{op.name}", *arguments))
