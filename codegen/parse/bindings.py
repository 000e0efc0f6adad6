"""Binding a backward_op to the op that names it."""

from __future__ import annotations

from phi.codegen.model import Binding, Missing, Op
from phi.codegen.parse.problems import Mistake
from phi.core.errors import suggest


def bind(op: Op, gradient: Op) -> Binding:
    """Match a backward_op's arguments to the forward op's, by the names of its `forward` line."""
    seen = op.signature
    if gradient.forward:
        name, seen = gradient.forward
        if name != op.name:
            raise Mistake(f"forward names {name!r}, but this is the backward of {op.name!r}")
        for part in ("inputs", "attributes", "outputs"):
            count, expected = len(getattr(seen, part)), len(getattr(op.signature, part))
            if count != expected:
                raise Mistake(f"forward has {count} {part}, but {op.name} has {expected}")
    tensors = {f"{y.name}_grad": ("grad", i) for i, y in enumerate(seen.outputs)}
    tensors |= {y.name: ("output", i) for i, y in enumerate(seen.outputs)}
    tensors |= {x.name: ("input", i) for i, x in enumerate(seen.inputs)}
    attributes = {item.name: ("attribute", i) for i, item in enumerate(seen.attributes)}
    results = {f"{x.name}_grad": i for i, x in enumerate(seen.inputs)}

    own = gradient.signature
    for name in own.input_names:
        if name not in tensors:
            raise Mistake(f"{op.name} has nothing called {name!r}{suggest(name, tensors)}")
    for attribute in own.attributes:
        if attribute.name not in attributes and attribute.default is Missing.DEFAULT:
            hint = suggest(attribute.name, attributes)
            raise Mistake(f"{op.name} has no attribute {attribute.name!r}{hint}")
    for output in own.outputs:
        if output.name not in results:
            hint = suggest(output.name, results)
            raise Mistake(f"{output.name!r} is not the gradient of an input of {op.name}{hint}")
    sources = [tensors[item.name] for item in own.inputs]
    required = {source for source, x in zip(sources, own.inputs, strict=True) if not x.optional}
    return Binding(
        gradient=gradient.name,
        arguments=(*sources, *(attributes.get(item.name) for item in own.attributes)),
        results=tuple(results[output.name] for output in own.outputs),
        optional_grads=tuple(i for i in range(len(seen.outputs)) if ("grad", i) not in required),
        unread=tuple(
            i
            for i, item in enumerate(own.inputs)
            if item.name in gradient.no_need_buffer and sources[i][0] != "grad"
        ),
    )


def core_ranks(op: Op) -> tuple[int, ...]:
    """Count the dims after `...` in each array that an op gives to its backward_op."""
    if not (
        op.binding and op.shapes and all(p.batched for p in op.shapes.inputs + op.shapes.outputs)
    ):
        return ()
    patterns = {"input": op.shapes.inputs, "output": op.shapes.outputs, "grad": op.shapes.outputs}
    arrays = (source for source in op.binding.arguments if source and source[0] in patterns)
    return tuple(len(patterns[kind][position].dims) for kind, position in arrays)
