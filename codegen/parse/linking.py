"""Checks across entries: each name must lead somewhere, and each gradient must fit its op."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from phi.codegen.model import Library, Op, Signature
from phi.codegen.parse import cuda, formulas, gradients
from phi.codegen.parse.formulas import Callee, Scope
from phi.codegen.parse.problems import Mistake, Problems
from phi.core.errors import SpecError, suggest

_ANY_ARGUMENTS = inspect.signature(lambda *args, **kwargs: None)


def link(library: Library, unreadable: Collection[str], problems: Problems) -> Library:
    """Resolve the names in each op. `unreadable` holds the entries that are already reported."""
    ops, kernels_for, environment = library.ops, library.kernels_for, library.environment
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
                op, calls[op.name] = _link_invoke(op, callees, problems)
            if op.backward_name and op.backward_name.target not in unreadable:
                op = _link_backward(op, gradient_ops, problems)
            if op.is_gradient and op.name not in differentiated and not unreadable:
                error = op.location.error(f"no op has `backward: {op.name}`")
                problems.add(error, is_warning=op.allows_unresolved)
            for impl in op.impls:
                if not impl.batched and not op.shapes and (op.infer_meta or op.is_gradient):
                    problem = "`batched: false` needs infer_meta.shape to loop by"
                    raise impl.call.location.error(problem)
            if (variant := _variant_name(op)) in linked:
                raise Mistake(f"`inplace` adds {variant}, but that is an op already")
        for impl in op.impls:
            if impl.cuda:
                with problems.at(impl.call.location):
                    cuda.check_names(op, impl.call, impl.cuda)
        linked[op.name] = op
    for op in list(linked.values()):
        if op.binding and (ranks := gradients.core_ranks(op)):
            linked[op.binding.gradient] = replace(linked[op.binding.gradient], core_ranks=ranks)
    served = {entry.op for entry in kernels_for}
    for cycle in _cycles(calls):
        problem = f"in invoke: the calls {' -> '.join(cycle)} never end"
        op = linked[cycle[0]] = replace(linked[cycle[0]], recursion_error=problem)
        if op.invoke and not any(_may_end(linked[name]) or name in served for name in cycle):
            problems.op = op.name
            problems.add(op.invoke.location.error(problem), is_warning=True)
    if (registered := environment.registered) is not None:
        for entry in kernels_for:
            problems.op = entry.op
            if not any(entry.op in group for group in (linked, unreadable, registered)):
                hint = suggest(entry.op, chain(linked, registered))
                problems.add(entry.location.error(f"unknown op{hint}"))
    return replace(library, ops=tuple(linked.values()))


def with_variants(library: Library) -> Library:
    """Put after each op the `name_` variant that its `inplace` adds."""
    ops = []
    for op in library.ops:
        ops.append(op)
        if name := _variant_name(op):
            written = " and ".join(f"`{source}`" for source, _ in op.inplace)
            doc = f"Run `{op.name}`, and store the result in {written}."
            variant = Op(name, op.location, op.signature, family=op.family, doc=doc)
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
    builtins = {name: Callee(f"_ops.{name}", taken) for name, taken in given.items()}
    return Scope(builtins | own, builtins or own)


def _as_python(signature: Signature) -> inspect.Signature:
    """Describe how an op is called. It returns `tuple` if it has several results."""
    result = tuple if len(signature.returned) > 1 or signature.returned[0].is_list else None
    # Mistakes in the order of the parameters are reported where `args` is read.
    return inspect.Signature(
        signature.parameters, return_annotation=result, __validate_parameters__=False
    )


def _link_invoke(op: Op, callees: Scope, problems: Problems) -> tuple[Op, list[str]]:
    """Translate an op's `invoke`, and list the ops that it calls."""
    assert op.invoke is not None
    inputs, attributes = op.signature.input_names, op.signature.attribute_names
    lists = [item.name for item in op.signature.inputs if item.is_list]
    like = next((name for name in inputs if name not in lists), None)
    scope = Scope(callees.ops, callees.builtins, inputs, attributes, lists, like)
    try:
        translation = formulas.translate(op.invoke.tree, scope)
    except Mistake as mistake:
        for message in mistake.args:
            error = op.invoke.location.error(f"in invoke: {message}")
            problems.add(error, is_warning=op.allows_unresolved)
        return replace(op, unavailable=f"in invoke: {mistake}"), []
    return replace(op, invoke=replace(op.invoke, tree=translation.tree)), sorted(translation.calls)


def _link_backward(op: Op, gradient_ops: Mapping[str, Op], problems: Problems) -> Op:
    assert op.backward_name is not None
    name, location = op.backward_name.target, op.backward_name.location
    if name not in gradient_ops:
        error = location.error(f"unknown backward_op {name!r}{suggest(name, gradient_ops)}")
        problems.add(error, is_warning=op.allows_unresolved)
        return op
    try:
        return replace(op, binding=gradients.bind(op, gradient_ops[name]))
    except Mistake as mistake:
        raise SpecError(str(mistake), *gradient_ops[name].location, name) from None


def _cycles(calls: dict[str, list[str]]) -> Iterator[tuple[str, ...]]:
    """Yield cycles of calls, such as `(f, g, f)`, until each has an op that begins one of those."""
    while True:
        try:
            TopologicalSorter(calls).prepare()
            return
        except CycleError as error:
            cycle = tuple(reversed(error.args[1]))
            del calls[cycle[0]]
            yield cycle


def _may_end(op: Op) -> bool:
    """Tell whether a cycle may end at this op: in a kernel, or in a branch of its `invoke`."""
    nodes = ast.walk(op.invoke.tree) if op.invoke else ()
    return bool(op.impls) or any(isinstance(node, ast.IfExp) for node in nodes)
