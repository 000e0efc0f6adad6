"""The function that computes an op from other ops: its `invoke`, or its `rule`."""

from __future__ import annotations

from phi.codegen.emit import api, layout
from phi.codegen.emit.layout import Block, Code
from phi.codegen.emit.target import Target
from phi.codegen.model import Op


def composite(op: Op, target: Target) -> Block | None:
    """Write the function."""
    body: list[Code | Block]
    if op.rule:
        arguments = (f"_op_{op.name}", f"_rule_{op.name}", *op.signature.input_names)
        named = (f"{name}={name}" for name in op.signature.attribute_names)
        body = [layout.call("return _rt.run_rule", *arguments, *named)]
    elif op.invoke is None:
        return None
    elif op.unavailable:
        body = [target.raising(op.unavailable, op.invoke.location, op)]
    else:
        body = [layout.prefixed("return ", layout.from_tree(op.invoke.tree))]
        if op.endless:  # only a call can tell, since a branch or a kernel may end the cycle
            error = layout.suffixed(
                target.raising(op.endless, op.invoke.location, op), " from None"
            )
            body = [Block("try:", body), Block("except _builtins.RecursionError:", [error])]
    parameters = api.normalised_parameters(op, "Any")
    return Block(layout.definition(f"_compose_{op.name}", parameters, "Any"), body)
