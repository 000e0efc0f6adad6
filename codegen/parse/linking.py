"""Checks across entries: each name must lead somewhere, and each gradient must fit its op."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain

from phi.codegen.model import Impl, Library, Op, Signature
from phi.codegen.parse import c_sources, gradients, invoking
from phi.codegen.parse.formulas import Callee, Scope
from phi.codegen.parse.keys import all_of
from phi.codegen.parse.problems import Mistake, Problems
from phi.core.errors import SpecError, suggest

_ANY_ARGUMENTS = inspect.signature(lambda *args, **kwargs: None)


def link(library: Library, unreadable: Collection[str], problems: Problems) -> Library:
    """Resolve the names in each op. `unreadable` holds the entries that are already reported."""
    ops, environment = library.ops, library.environment
    aliases = _aliases(ops, problems)
    kernels_for = tuple(replace(x, op=aliases.get(x.op, x.op)) for x in library.kernels_for)
    callees = _callees(library, unreadable)
    gradient_ops = {op.name: op for op in ops if op.is_gradient}
    differentiated = {op.backward_name.target for op in ops if op.backward_name}
    linked = {op.name: op for op in ops}
    calls: dict[str, list[str]] = {}
    for op in ops:
        problems.op = op.name
        with problems.at(op.location):
            if op.formulas:
                op = replace(op, derivation=gradients.derive(op, callees, problems))
            if op.invoke:
                op, calls[op.name] = invoking.link(op, callees, problems)
            if op.backward_name and op.backward_name.target not in unreadable:
                op = _link_backward(op, gradient_ops, problems)
            if op.is_gradient and op.name not in differentiated and not unreadable:
                error = op.location.error(f"no op has `backward: {op.name}`")
                problems.add(error, is_warning=op.allows_unresolved)
            if (variant := _variant_name(op)) in linked:
                raise Mistake(f"`inplace` adds {variant}, but that is an op already")
        for impl in op.impls:
            with problems.at(impl.call.location):
                _check_impl(op, impl)
        linked[op.name] = op
    for op in list(linked.values()):
        if op.binding and (ranks := gradients.core_ranks(op)):
            linked[op.binding.gradient] = replace(linked[op.binding.gradient], core_ranks=ranks)
    served = {entry.op for entry in kernels_for}
    for cycle in invoking.cycles({op: [aliases.get(x, x) for x in calls[op]] for op in calls}):
        problem = f"in invoke: the calls {' -> '.join(cycle)} never end"
        op = linked[cycle[0]] = replace(linked[cycle[0]], recursion_error=problem)
        if not any(invoking.may_end(linked[name]) or name in served for name in cycle):
            problems.op = op.name
            problems.add(op.invoke[0].location.error(problem), is_warning=True)
    for family in library.families:
        problems.op = family.name
        for location, group in family.related:
            with problems.at(location):
                all_of(list(group), [*linked, *unreadable], "op")
    if (registered := environment.registered) is not None:
        for entry in kernels_for:
            problems.op = entry.op
            if not any(entry.op in group for group in (linked, unreadable, registered)):
                hint = suggest(entry.op, chain(linked, registered))
                problems.add(entry.location.error(f"unknown op{hint}"))
    return replace(library, ops=tuple(linked.values()), kernels_for=kernels_for)


def with_variants(library: Library) -> Library:
    """Put after each op the `name_` variant that its `inplace` adds."""
    ops = []
    for op in library.ops:
        ops.append(op)
        if name := _variant_name(op):
            written = " and ".join(f"`{source}`" for source, _ in op.inplace)
            doc = f"Run `{op.name}`, and store the result in {written}."
            variant = Op(name, op.location, op.signature, family=op.family, doc=doc)
            variant = replace(variant, arg_docs=op.arg_docs, deprecation=op.deprecation)
            ops.append(replace(variant, inplace=op.inplace, adapt=op.adapt, variant_of=op.name))
    return replace(library, ops=tuple(ops))


def _variant_name(op: Op) -> str | None:
    """Name the function that `inplace` adds. An op that ends in `_` is itself that function."""
    return f"{op.name}_" if op.inplace and op.is_public and not op.writes_in_place else None


def _callees(library: Library, unreadable: Collection[str]) -> Scope:
    """Return the scope that holds only the ops that formulas can call."""
    given = library.environment.ops
    prefix = "" if given else "_ops."  # without any, this is the built-in library
    own = {name: Callee(name, _ANY_ARGUMENTS) for name in unreadable}
    own |= {op.name: Callee(prefix + op.name, _as_python(op.signature)) for op in library.ops}
    own |= {
        alias: own[op.name]._replace(path=f"_op_{op.name}.function") if given else own[op.name]
        for op in library.ops
        for alias in op.aliases
    }
    builtins = {name: Callee(f"_ops.{name}", taken) for name, taken in given.items()}
    return Scope(builtins | own, builtins or own)


def _as_python(signature: Signature) -> inspect.Signature:
    """Describe how an op is called. It returns `tuple` if it has several results."""
    result = tuple if len(signature.returned) > 1 or signature.returned[0].is_list else None
    # Mistakes in the order of the parameters are reported where `args` is read.
    return inspect.Signature(
        signature.parameters, return_annotation=result, __validate_parameters__=False
    )


def _link_backward(op: Op, gradient_ops: Mapping[str, Op], problems: Problems) -> Op:
    assert op.backward_name is not None
    name, location = op.backward_name.target, op.backward_name.location
    if name not in gradient_ops:
        error = location.error(f"unknown backward_op {name!r}{suggest(name, gradient_ops)}")
        problems.add(error, is_warning=op.allows_unresolved)
        return op
    gradient = gradient_ops[name]
    try:
        return replace(op, binding=gradients.bind(op, gradient))
    except Mistake as mistake:
        error = SpecError(str(mistake), *gradient.location, name)
        problems.add(error, is_warning=op.is_pasted and gradient.allows_unresolved)
        return op


def _check_impl(op: Op, impl: Impl) -> None:
    if impl.source:
        c_sources.check_names(op, impl.call, impl.source)
    if not impl.batched and not op.shapes and (op.infer_meta or op.is_gradient):
        raise Mistake("`batched: false` needs infer_meta.shape to loop by")
    all_of(list(impl.argument_names), op.signature.argument_names, "argument")
    if impl.runs_invoke and not (op.invoke or op.rule):
        raise Mistake("`jit: true` compiles the op's `invoke`, and it has none")
    if impl.runs_invoke and op.kernel_parameters is not None:
        raise Mistake("`jit: true` cannot go with kernel.param, since `invoke` takes everything")


def _aliases(ops: Collection[Op], problems: Problems) -> dict[str, str]:
    """Map each alias to its op's name."""
    taken = {name for op in ops for name in (op.name, _variant_name(op))}
    found: dict[str, str] = {}
    for op in ops:
        problems.op = op.name
        for alias in op.aliases:
            if alias in taken or alias in found:
                problems.add(op.location.error(f"the alias {alias!r} names another op already"))
            found[alias] = op.name
    return found
