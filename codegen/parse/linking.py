"""Checks across entries: each name must lead somewhere, and each gradient must fit its op."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from phi.codegen.model import Environment, KernelFor, Op
from phi.codegen.parse import cuda, formulas, gradients
from phi.codegen.parse.arguments import python_signature
from phi.codegen.parse.bindings import bind, core_ranks
from phi.codegen.parse.formulas import Callee, Scope
from phi.codegen.parse.problems import Mistake, Problems
from phi.codegen.parse.variants import variant_name
from phi.core.errors import SpecError, suggest

_ANY_ARGUMENTS = inspect.signature(lambda *args, **kwargs: None)


def link(
    ops: Sequence[Op],
    kernels_for: Sequence[KernelFor],
    unreadable: Collection[str],
    environment: Environment,
    problems: Problems,
) -> tuple[Op, ...]:
    """Resolve the names in each op. `unreadable` holds the entries that are already reported."""
    callees, builtins = _callees(ops, environment, unreadable)
    gradient_ops = {op.name: op for op in ops if op.is_gradient}
    differentiated = {op.backward_name.target for op in ops if op.backward_name}
    linked = {op.name: op for op in ops}
    calls: dict[str, list[str]] = {}
    for op in ops:
        problems.op = op.name
        with problems.at(op.location):
            if op.formulas:
                op = replace(op, derivation=gradients.derive(op, callees, builtins, problems))
            if op.invoke:
                op, calls[op.name] = _link_invoke(op, callees, builtins, problems)
            if op.backward_name and op.backward_name.target not in unreadable:
                op = _link_backward(op, gradient_ops, problems)
            if op.is_gradient and op.name not in differentiated and not unreadable:
                error = op.location.error(f"no op has `backward: {op.name}`")
                problems.add(error, is_warning=op.allows_unresolved)
            for impl in op.impls:
                if not impl.batched and not op.shapes and (op.infer_meta or op.is_gradient):
                    problem = "`batched: false` needs infer_meta.shape to loop by"
                    raise impl.call.location.error(problem)
            if (variant := variant_name(op)) in linked:
                raise Mistake(f"`inplace` adds {variant}, but that is an op already")
        for impl in op.impls:
            if impl.cuda:
                with problems.at(impl.call.location):
                    cuda.check_names(op, impl.call, impl.cuda)
        linked[op.name] = op
    for op in list(linked.values()):
        if op.binding and (ranks := core_ranks(op)):
            linked[op.binding.gradient] = replace(linked[op.binding.gradient], core_ranks=ranks)
    served = {entry.op for entry in kernels_for}
    for cycle in _cycles(calls):
        problem = f"in invoke: the calls {' -> '.join(cycle)} never end"
        op = linked[cycle[0]] = replace(linked[cycle[0]], endless=problem)
        if op.invoke and not any(_may_end(linked[name]) or name in served for name in cycle):
            problems.op = op.name
            problems.add(op.invoke.location.error(problem), is_warning=True)
    if (registered := environment.registered) is not None:
        for entry in kernels_for:
            problems.op = entry.op
            if not any(entry.op in group for group in (linked, unreadable, registered)):
                hint = suggest(entry.op, chain(linked, registered))
                problems.add(entry.location.error(f"unknown op{hint}"))
    return tuple(linked.values())


def _callees(
    ops: Sequence[Op], environment: Environment, unreadable: Collection[str]
) -> tuple[dict[str, Callee], dict[str, Callee]]:
    """Return the ops that formulas can call, the library's own first, and the built-ins alone."""
    prefix = "" if environment.ops else "_ops."  # without any, this is the built-in library
    own = {name: Callee(name, _ANY_ARGUMENTS) for name in unreadable}
    own |= {op.name: Callee(prefix + op.name, python_signature(op.signature)) for op in ops}
    builtins = {name: Callee(f"_ops.{name}", taken) for name, taken in environment.ops.items()}
    return builtins | own, builtins or own


def _link_invoke(
    op: Op, callees: Mapping[str, Callee], builtins: Mapping[str, Callee], problems: Problems
) -> tuple[Op, list[str]]:
    """Translate an op's `invoke`, and list the ops that it calls."""
    assert op.invoke is not None
    signature = op.signature
    lists = [item.name for item in signature.inputs if item.is_list]
    like = next((name for name in signature.input_names if name not in lists), None)
    scope = Scope(signature.input_names, signature.attribute_names, callees, builtins, lists, like)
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
        return replace(op, binding=bind(op, gradient_ops[name]))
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
