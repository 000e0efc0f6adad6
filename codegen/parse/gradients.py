"""An op's backward: what its formulas need and save, or how its backward_op is called."""

from __future__ import annotations

import ast
import re
from dataclasses import replace

from phi.codegen.model import Binding, Derivation, Expression, Op
from phi.codegen.parse import formulas
from phi.codegen.parse.expressions import UNREADABLE
from phi.codegen.parse.formulas import Scope, Translation
from phi.codegen.parse.problems import Mistake, Problems
from phi.core.errors import suggest


def _is_zero(formula: Expression) -> bool:
    """Tell whether a formula is the literal 0, which says that no gradient flows."""
    return isinstance(formula.tree, ast.Constant) and formula.tree.value == 0


def derive(op: Op, callees: Scope, problems: Problems) -> Derivation | None:
    """Check an op's formulas and work out their dependencies."""
    signature = op.signature
    values = signature.input_names + signature.output_names
    upstream = [f"{output.name}_grad" for output in signature.outputs]
    wanted = [f"{item.name}_grad" for item in signature.inputs]
    arrays = [*values, *upstream]
    attributes = signature.attribute_names
    given = [*arrays, *attributes]
    if clash := next((name for name in given if given.count(name) > 1), None):
        problem = f"formulas cannot tell the two things called {clash!r} apart; rename one"
        problems.add(op.formulas[0].location.error(problem))
        return None
    lists = [item.name for item in signature.inputs if item.is_list]
    lists += [n for y in signature.outputs if y.is_list for n in (y.name, f"{y.name}_grad")]
    like = next((f"{y.name}_grad" for y in signature.outputs if not y.is_list), None)
    if len(signature.outputs) > 1:  # an integer output has no gradient to imitate
        certain = (x for x in signature.inputs if x.promoted and not (x.is_list or x.optional))
        like = next((item.name for item in certain), like)
    sources = {name: frozenset([position]) for position, name in enumerate(upstream)}
    scope = Scope(callees.ops, callees.builtins, arrays, attributes, lists, like, sources)

    done: dict[str, Translation] = {}
    # For each line, every name that it uses directly or through earlier lines.
    mentions: dict[str, set[str]] = {}
    reads: dict[str, set[str]] = {}
    translated = 0
    for formula in op.formulas:
        name, translation = formula.name, Translation(formula.tree, is_array=True)
        with problems.at(formula.location):
            if name in given:
                hint = suggest(name, wanted)
                raise Mistake(f"{name!r} is given to the formulas, so none can define it{hint}")
            if formula.tree is not UNREADABLE:
                translation = formulas.translate(formula.tree, scope)
                translated += 1
        done[name] = translation
        earlier = [used for used in translation.mentions if used in mentions]
        mentions[name] = translation.mentions.union(*(mentions[used] for used in earlier))
        reads[name] = translation.reads.union(*(reads[used] for used in earlier))
        sources[name] = frozenset(i for i, grad in enumerate(upstream) if grad in reads[name])
        (arrays if translation.is_array else attributes).append(name)

    is_sound = translated == len(op.formulas)
    # A line with a mistake may have meant to use any other, so then only near misses are reported.
    misspelt = set() if is_sound else _misspelt_gradients(op, wanted) - set(given)
    lines = []
    for formula in op.formulas:
        name = formula.name
        users = [
            i for i, goal in enumerate(wanted) if goal == name or name in mentions.get(goal, ())
        ]
        with problems.at(formula.location):
            if (is_sound and not users) or name in misspelt:
                raise Mistake(f"no gradient uses the line {name!r}{suggest(name, wanted)}")
            if is_sound and name in wanted and not _is_zero(formula):
                if reads[name].isdisjoint(upstream):
                    raise Mistake(f"{name} must be linear in {' and '.join(upstream)}, or be 0")
        tree = done[name].tree
        is_final = name in wanted and not any(name in used for used in mentions.values())
        if is_final and _is_zero(formula):
            continue
        if is_final and 0 < len(sources[name]) < len(upstream):
            tree = ast.IfExp(formulas.any_used(sources[name]), tree, ast.Constant(None))
        lines.append((replace(formula, tree=tree), tuple(users)))
    saves = {
        item.name: tuple(i for i, value in enumerate(values) if value in reads[goal])
        for item, goal in zip(signature.inputs, wanted, strict=True)
        if goal in reads
    }
    taken = frozenset(i for goal in wanted if goal in reads for i in sources[goal])
    return Derivation(tuple(lines), saves, taken)


def _misspelt_gradients(op: Op, wanted: list[str]) -> set[str]:
    """Find the lines that no other names, and whose names are near that of a missing gradient."""
    names = {formula.name for formula in op.formulas}
    words = {word for formula in op.formulas for word in re.findall(r"\w+", formula.text)}
    missing = set(wanted) - names
    return {name for name in names - words - set(wanted) if suggest(name, missing).endswith("?")}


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
        if attribute.name not in attributes and not attribute.has_default:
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
    shapes = op.shapes
    if not (op.binding and shapes):
        return ()
    if not all(p.batched and not p.lead for p in shapes.inputs + shapes.outputs):
        return ()
    patterns = {"input": shapes.inputs, "output": shapes.outputs, "grad": shapes.outputs}
    arrays = (source for source in op.binding.arguments if source and source[0] in patterns)
    return tuple(len(patterns[kind][position].dims) for kind, position in arrays)
