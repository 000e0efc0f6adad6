"""An op's `invoke`: translating its lines, and finding the calls that lead back to it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from phi.codegen.model import WHOLE_RESULT, Op
from phi.codegen.parse import formulas
from phi.codegen.parse.expressions import UNREADABLE
from phi.codegen.parse.formulas import Scope
from phi.codegen.parse.problems import Mistake, Problems
from phi.core.errors import suggest


def link(op: Op, callees: Scope, problems: Problems) -> tuple[Op, list[str]]:
    """Translate an op's `invoke`, and list the ops that it calls."""
    signature, names = op.signature, [line.name for line in op.invoke]
    arrays, attributes = signature.input_names, signature.attribute_names
    lists = [item.name for item in signature.inputs if item.is_list]
    like = next((name for name in arrays if name not in lists), None)
    ops = dict(callees.ops)
    for name in names:  # as a local variable, a line would hide the library's op of its name
        if name in ops and ops[name].path == name:
            ops[name] = ops[name]._replace(path=f"_op_{name}.function")
    scope = Scope(ops, callees.builtins, arrays, attributes, lists, like)
    lines, calls, used = [], set(), {WHOLE_RESULT, *signature.output_names}
    for line in op.invoke:
        if line.tree is UNREADABLE:
            return op, []
        try:
            if line.name in signature.argument_names and line.name not in signature.output_names:
                raise Mistake(f"{line.name!r} is an argument, so no line can define it")
            translation = formulas.translate(line.tree, scope)
        except Mistake as mistake:
            for message in mistake.args:
                error = line.location.error(f"in invoke: {message}")
                problems.add(error, is_warning=op.allows_unresolved and names == [WHOLE_RESULT])
            return replace(op, unavailable=f"in invoke: {mistake}"), []
        (arrays if translation.is_array else attributes).append(line.name)
        lists += [line.name] * formulas.gives_several(line.tree, scope)
        lines.append(replace(line, tree=translation.tree))
        calls |= translation.calls
        used |= translation.mentions
    missing = [name for name in signature.output_names if not {name, WHOLE_RESULT} & set(names)]
    if unused := next((line for line in lines if line.name not in used), None):
        problem = f"no output uses the line {unused.name!r}{suggest(unused.name, missing)}"
        problems.add(unused.location.error(f"in invoke: {problem}"))
    elif missing:
        problems.add(lines[-1].location.error(f"in invoke: no line gives {missing[0]!r}"))
    return replace(op, invoke=tuple(lines)), sorted(calls)


def cycles(calls: dict[str, list[str]]) -> Iterator[tuple[str, ...]]:
    """Yield cycles of calls, such as `(f, g, f)`, until each has an op that begins one of those."""
    while True:
        try:
            TopologicalSorter(calls).prepare()
            return
        except CycleError as error:
            cycle = tuple(reversed(error.args[1]))
            del calls[cycle[0]]
            yield cycle


def may_end(op: Op) -> bool:
    """Tell whether a cycle may end at this op: in a kernel, or in a branch of its `invoke`."""
    nodes = (node for line in op.invoke for node in ast.walk(line.tree))
    has_kernel = any(not impl.runs_invoke for impl in op.impls)
    return has_kernel or any(isinstance(node, ast.IfExp) for node in nodes)
