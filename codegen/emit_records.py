"""The records that put an op and its kernels in the registry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from phi.codegen import cuda, expressions, layout
from phi.codegen.emit_target import BUILTIN_PRIORITY, Target
from phi.codegen.layout import Code, literal
from phi.codegen.model import Attribute, Cuda, Impl, Input, Missing, Op, Output, Pattern
from phi.core import dtypes


def shapes(op: Op) -> Code | None:
    """Write an op's shape signature."""
    signature = op.infer_meta and op.infer_meta.shapes
    if not signature:
        return None

    def side(items: Iterable[Input | Output], patterns: Iterable[Pattern]) -> Code:
        return layout.tuple_of(
            layout.call("_rt.Pattern", literal(x.name), *["..."] * p.batched, *map(literal, p.dims))
            for x, p in zip(items, patterns, strict=True)
        )

    return layout.call(
        f"_shapes_{op.name} = _rt.ShapeSignature",
        side(op.signature.inputs, signature.inputs),
        side(op.signature.outputs, signature.outputs),
    )


def record(op: Op, target: Target, backward: Code | None) -> Code:
    """Write an op's record."""
    signature = op.signature
    return layout.call(
        f"_op_{op.name} = _rt.Op",
        literal(target.registered_name(op.name)),
        op.name,
        inputs=layout.tuple_of(map(_input, signature.inputs)),
        outputs=layout.tuple_of(map(_output, signature.outputs)),
        attributes=layout.tuple_of(map(_attribute, signature.attributes))
        if signature.attributes
        else None,
        dtypes=_dtypes(op.dtypes),
        infer=f"_infer_{op.name}" if op.infer_meta else None,
        shapes=f"_shapes_{op.name}" if op.infer_meta and op.infer_meta.shapes else None,
        backward=backward,
        composite=f"_compose_{op.name}" if op.rule or op.invoke else None,
        batching=target.reference(op.batching, op) if op.batching else None,
        kernel_parameters=None if op.kernel_parameters is None else literal(op.kernel_parameters),
        returns_views=_flag(op.returns_views),
        smallest_float=_flag(op.smallest_float),
        exact_integers=_flag(op.exact_integers),
        is_gradient=_flag(op.is_gradient),
        is_public=None if op.is_public and not op.variant_of else "False",
        inplace=_inplace(op) if op.writes_in_place else None,
        variant_of=f"_op_{op.variant_of}" if op.variant_of else None,
        testing=_testing(op, target),
    )


def _inplace(op: Op) -> Code:
    inputs, outputs = op.signature.argument_names, [item.name for item in op.signature.outputs]
    return layout.tuple_of(literal((inputs.index(x), outputs.index(y))) for x, y in op.inplace)


def _testing(op: Op, target: Target) -> Code | None:
    if not (op.input_samples or op.attribute_samples or op.reference or op.invariant):
        return None
    inputs = [
        layout.call(
            f"{literal(sample.name)}: _rt.Sample",
            literal(kind) if isinstance(kind := sample.kind, str) else target.reference(kind, op),
            bounds=literal(sample.bounds) if sample.bounds else None,
            shapes=literal(sample.shapes) if sample.shapes else None,
        )
        for sample in op.input_samples
    ]
    attributes = [
        layout.prefixed(f"{literal(name)}: ", layout.tuple_of(map(literal, values)))
        for name, values in op.attribute_samples
    ]
    return layout.call(
        "_rt.Testing",
        layout.Group("{", tuple(inputs), "}"),
        layout.Group("{", tuple(attributes), "}"),
        reference=target.reference(op.reference, op) if op.reference else None,
        invariant=target.reference(op.invariant, op) if op.invariant else None,
    )


def kernels(op: str, impls: Iterable[Impl], target: Target) -> Iterator[Code]:
    """Write the records of the kernels that YAML registers for an op."""
    for impl in impls:
        priority = impl.priority
        if priority is None and target.name is None:
            priority = BUILTIN_PRIORITY
        for backend in impl.backends:
            yield layout.call(
                "_rt.declared_kernel",
                literal(target.registered_name(op)),
                literal(backend),
                _cuda(op, impl, impl.cuda, target)
                if impl.cuda
                else target.reference(impl.call, op),
                dtypes=_dtypes(impl.dtypes),
                priority=None if priority is None else str(priority),
                when=target.reference(impl.when, op) if impl.when else None,
                batched=None if impl.batched else "False",
            )


def _cuda(op: str, impl: Impl, source: Cuda, target: Target) -> Code:
    """Write a kernel that is given as CUDA C. The text goes in, so that no file is needed later."""
    lines = layout.Group("[", tuple(map(literal, source.source.split("\n"))), "]")
    options: dict[str, Code] = {
        "op": f"_op_{op}" if op in target.ops else literal(op),
        "source": layout.call('"\\n".join', lines),
        "names": layout.tuple_of(map(literal, source.names)),
    }
    if source.function:
        sizes = (
            layout.prefixed(
                f"{literal(size.name)}: lambda _dims: ",
                layout.from_tree(expressions.translate_dim(size.tree, cuda.names_in(size), ())),
            )
            for size in source.launch
        )
        options |= {
            "function": literal(source.function),
            "is_template": literal(source.is_template),
            "parameters": layout.tuple_of(map(literal, source.parameters)),
            "launch": layout.Group("{", tuple(sizes), "}"),
        }
    entries = (layout.prefixed(f"{literal(key)}: ", code) for key, code in options.items())
    return layout.call(
        "_rt.Recipe",
        literal(f"phi.backends.gpu.declared:{'Raw' if source.function else 'Elementwise'}"),
        target.place(impl.call.location, op),
        label=literal(source.function or "elementwise"),
        options=layout.Group("{", tuple(entries), "}"),
    )


def _flag(value: bool) -> str | None:
    return "True" if value else None


def _dtypes(names: tuple[str, ...]) -> Code | None:
    """Write dtype names, by their groups where those are whole."""
    if not names:
        return None
    words: list[str] = []
    for group, members in dtypes.GROUPS.items():
        present = [name for name in members if name in names]
        words += [group] if len(present) == len(members) else present
    return f"_rt.dtypes.expand({literal(tuple(words))})"


def _input(item: Input) -> Code:
    return layout.call(
        "_rt.Input",
        literal(item.name),
        is_list=_flag(item.is_list),
        optional=_flag(item.optional),
        promoted=None if item.promoted else "False",
        dtypes=_dtypes(item.dtypes),
    )


def _output(item: Output) -> Code:
    flags = {"is_list": _flag(item.is_list), "optional": _flag(item.optional)}
    return layout.call(
        "_rt.Output", literal(item.name), **flags, intermediate=_flag(item.intermediate)
    )


def _attribute(item: Attribute) -> Code:
    return layout.call(
        "_rt.Attribute",
        literal(item.name),
        literal(item.kind),
        default=None if item.default is Missing.DEFAULT else literal(item.default),
        nullable=_flag(item.nullable),
        choices=literal(item.choices) if item.choices else None,
    )
