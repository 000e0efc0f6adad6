"""The records that put an op and its kernels in the registry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from phi.codegen.emit import forward, layout
from phi.codegen.emit.backward import backward
from phi.codegen.emit.layout import Block, Code, literal
from phi.codegen.emit.target import BUILTIN_PRIORITY, Target
from phi.codegen.model import Attribute, CSource, Impl, Input, Op, Output, Pattern
from phi.core import dtypes


def definitions(op: Op, target: Target) -> tuple[list[Block], list[Code]]:
    """Write the functions that an op's record names, and then its constants and the record."""
    function, binding = backward(op, target)
    functions = [forward.infer_meta(op, target), forward.composite(op, target), function]
    constants = [_shapes(op)]
    for role, reference in (("rule", op.rule), ("adapt", op.adapt)):
        if reference:
            code = target.reference(reference, op)
            if role == "adapt" and target.name is None:  # torch.compile cannot trace its import
                code = layout.suffixed(code, ".function")
            constants.append(layout.prefixed(f"_{role}_{op.name} = ", code))
    constants.append(_record(op, target, binding))
    constants += [f"{alias} = {op.name}" for alias in op.aliases]
    return list(filter(None, functions)), list(filter(None, constants))


def _shapes(op: Op) -> Code | None:
    if not op.shapes:
        return None

    def side(items: Iterable[Input | Output], patterns: Iterable[Pattern]) -> Code:
        return layout.tuple_of(
            layout.call("_rt.Pattern", literal(x.name), *map(literal, p.parts))
            for x, p in zip(items, patterns, strict=True)
        )

    return layout.call(
        f"_shapes_{op.name} = _rt.ShapeSignature",
        side(op.signature.inputs, op.shapes.inputs),
        side(op.signature.outputs, op.shapes.outputs),
    )


def _record(op: Op, target: Target, binding: Code | None) -> Code:
    signature = op.signature
    attributes = layout.tuple_of(map(_attribute, signature.attributes))
    # Compiled, an `invoke` is written for one item, so it must never see a whole batch.
    is_for_items = op.shapes and any(impl.runs_invoke for impl in op.impls)
    aliases = tuple(f"{target.name}.{alias}" if target.name else alias for alias in op.aliases)
    return layout.call(
        f"_op_{op.name} = _rt.Op",
        literal(target.registered_name(op.name)),
        op.name,
        inputs=layout.tuple_of(map(_input, signature.inputs)),
        outputs=layout.tuple_of(map(_output, signature.outputs)),
        attributes=attributes if attributes.items else None,
        dtypes=_dtypes(op.dtypes),
        infer=f"_infer_{op.name}" if op.infer_meta else None,
        shapes=f"_shapes_{op.name}" if op.shapes else None,
        backward=binding,
        composite=f"_compose_{op.name}" if (op.rule or op.invoke) and not is_for_items else None,
        batching=target.reference(op.batching, op) if op.batching else None,
        **_changed(op, "kernel_parameters", "returns_views", "core_ranks"),
        lowering=target.reference(op.lowering, op) if op.lowering else None,
        **_changed(op, "smallest_float", "exact_integers", "is_gradient", "is_pure"),
        is_public=None if op.is_public and not op.variant_of else "False",
        inplace=_inplace(op) if op.writes_in_place else None,
        variant_of=f"_op_{op.variant_of}" if op.variant_of else None,
        testing=_testing(op, target),
        aliases=literal(aliases) if aliases else None,
    )


def _inplace(op: Op) -> Code:
    inputs, outputs = op.signature.input_names, op.signature.output_names
    return layout.tuple_of(literal((inputs.index(x), outputs.index(y))) for x, y in op.inplace)


def _testing(op: Op, target: Target) -> Code | None:
    if not (op.input_samples or op.attribute_samples or op.reference or op.invariant):
        return None
    inputs = {
        sample.name: layout.call(
            "_rt.Sample",
            literal(kind) if isinstance(kind := sample.kind, str) else target.reference(kind, op),
            **_changed(sample, "bounds", "shapes"),
        )
        for sample in op.input_samples
    }
    attributes = {name: layout.tuple_of(map(literal, xs)) for name, xs in op.attribute_samples}
    return layout.call(
        "_rt.Testing",
        layout.dict_of(inputs),
        layout.dict_of(attributes),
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
                _function(op, impl, target),
                dtypes=_dtypes(impl.dtypes),
                priority=None if priority is None else str(priority),
                when=target.reference(impl.when, op) if impl.when else None,
                **_changed(impl, "batched", "jit"),
            )


def _function(op: str, impl: Impl, target: Target) -> Code:
    place = target.place(impl.call.location, op)
    if impl.source:
        return _from_source(op, impl, impl.source, target)
    if impl.runs_invoke:
        return layout.call("_rt.Inline", literal(":invoke"), place, body=f"_compose_{op}")
    if impl.arguments is None:
        return target.reference(impl.call, op)
    head = f"lambda {', '.join(['_function', *impl.argument_names])}: "
    return target.reference(
        impl.call,
        op,
        "Rewritten",
        op=f"_op_{op}" if op in target.ops else literal(op),
        rewrite=layout.prefixed(head, layout.from_tree(impl.arguments.tree)),
    )


def _from_source(op: str, impl: Impl, source: CSource, target: Target) -> Code:
    """Write a kernel that is given as source. The text goes in, so no file is needed later."""
    maker, lines = "gpu.declared:Elementwise", map(literal, source.text.split("\n"))
    options: dict[str, Code] = {
        "op": f"_op_{op}" if op in target.ops else literal(op),
        "source": layout.call('"\\n".join', layout.list_of(lines)),
        "names": layout.tuple_of(map(literal, source.names)),
    }
    if source.function:
        options |= {
            "function": literal(source.function),
            "is_template": literal(source.is_template),
            "parameters": layout.tuple_of(map(literal, source.parameters)),
        }
    if source.launch:
        sizes = {
            size.name: layout.prefixed("lambda _dims: ", layout.from_tree(size.tree))
            for size in source.launch
        }
        maker, options["launch"] = "gpu.declared:Raw", layout.dict_of(sizes)
    elif source.function:
        maker, options["folder"] = "cpu.native:Native", target.folder(impl.call)
        options["language"] = literal(source.language)
        options |= _changed(source, "can_fail", "flags", "link", "threads")
    return layout.call(
        "_rt.Recipe",
        literal(f"phi.backends.{maker}"),
        target.place(impl.call.location, op),
        label=literal(source.function or "elementwise"),
        options=layout.dict_of(options),
    )


def _changed(item: Any, *fields: str) -> dict[str, str]:
    """Write those of a record's fields that are not at their defaults."""
    changed = (name for name in fields if getattr(item, name) != getattr(type(item), name))
    return {name: literal(getattr(item, name)) for name in changed}


def _dtypes(names: tuple[str, ...]) -> Code | None:
    """Write dtype names, by their groups where those are whole."""
    if not names:
        return None
    words: list[str] = []
    for group, members in dtypes.GROUPS.items():
        present = [name for name in members if name in names]
        words += [group] if len(present) == len(members) else present
    return layout.call("_rt.dtypes.expand", literal(tuple(words)))


def _input(item: Input) -> Code:
    flags = _changed(item, "is_list", "optional", "promoted")
    return layout.call("_rt.Input", literal(item.name), **flags, dtypes=_dtypes(item.dtypes))


def _output(item: Output) -> Code:
    flags = _changed(item, "is_list", "optional", "intermediate")
    return layout.call("_rt.Output", literal(item.name), **flags)


def _attribute(item: Attribute) -> Code:
    options = _changed(item, "default", "nullable", "choices", "opt_in")
    return layout.call("_rt.Attribute", literal(item.name), literal(item.kind), **options)
