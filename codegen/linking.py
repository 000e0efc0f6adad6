"""Checks across entries: each name must lead somewhere, and each gradient must fit its op."""

from __future__ import annotations

import inspect
from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from phi.codegen import cuda, formulas, gradients
from phi.codegen.formulas import Callee, Scope
from phi.codegen.model import Binding, Environment, KernelFor, Missing, Op, Signature
from phi.codegen.problems import Mistake, Problems
from phi.codegen.variants import variant_name
from phi.core.errors import SpecError, suggest

_ANY_ARGUMENTS = inspect.signature(lambda *args, **kwargs: None)


class Namespace:
    """The ops that a library's formulas can call: its own, then the built-ins."""

    def __init__(
        self, ops: Sequence[Op], environment: Environment, unreadable: Collection[str] = ()
    ) -> None:
        is_builtin = not environment.ops
        prefix = "_ops." if is_builtin else ""
        own = {op.name: Callee(prefix + op.name, python_signature(op.signature)) for op in ops}
        own |= {name: Callee(name, _ANY_ARGUMENTS) for name in unreadable if name not in own}
        others = {name: Callee(f"_ops.{name}", taken) for name, taken in environment.ops.items()}
        self.builtins: Mapping[str, Callee] = own if is_builtin else others
        self.ops: Mapping[str, Callee] = ChainMap(own, others)

    def derive(self, op: Op, problems: Problems) -> gradients.Derivation:
        """Analyse an op's backward formulas."""
        return gradients.derive(op, self.ops, self.builtins, problems)

    def translate_invoke(self, op: Op) -> formulas.Translation:
        """Translate an op's `invoke`."""
        assert op.invoke is not None
        inputs = op.signature.inputs
        scope = Scope(
            arrays=[item.name for item in inputs],
            attributes=[item.name for item in op.signature.attributes],
            ops=self.ops,
            builtins=self.builtins,
            lists=[item.name for item in inputs if item.is_list],
            like=next((item.name for item in inputs if not item.is_list), None),
        )
        return formulas.translate(op.invoke.tree, scope)


def has_default_none(signature: Signature, position: int) -> bool:
    """Tell whether an input can be left out: it and all later positional ones are optional."""
    attributes = [item for item in signature.attributes if not item.keyword_only]
    return all(item.optional for item in signature.inputs[position:]) and all(
        item.default is not Missing.DEFAULT for item in attributes
    )


def python_signature(signature: Signature) -> inspect.Signature:
    """Describe how an op is called. It returns `tuple` if it has several results."""
    kinds = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    members = [
        (x.name, False, has_default_none(signature, i)) for i, x in enumerate(signature.inputs)
    ]
    members += [
        (a.name, a.keyword_only, a.default is not Missing.DEFAULT) for a in signature.attributes
    ]
    members += [("like", True, True)] * signature.creates
    parameters = [
        inspect.Parameter(name, kinds[named], default=None if optional else inspect.Parameter.empty)
        for name, named, optional in members
    ]
    if any(item.is_variadic for item in signature.inputs):
        star = parameters[0].replace(
            kind=inspect.Parameter.VAR_POSITIONAL, default=inspect.Parameter.empty
        )
        parameters = sorted([star, *parameters[1:]], key=lambda parameter: parameter.kind)
    several = len(signature.returned) > 1 or signature.returned[0].is_list
    # Mistakes in the order of the parameters are reported where `args` is read.
    return inspect.Signature(
        parameters, return_annotation=tuple if several else None, __validate_parameters__=False
    )


def link(
    ops: Sequence[Op],
    kernels_for: Sequence[KernelFor],
    unreadable: Collection[str],
    environment: Environment,
    problems: Problems,
) -> tuple[Op, ...]:
    """Resolve the names in each op. `unreadable` holds the entries that are already reported."""
    namespace = Namespace(ops, environment, unreadable)
    gradient_ops = {op.name: op for op in ops if op.is_gradient}
    differentiated = {op.backward_name.target for op in ops if op.backward_name}
    names = {op.name for op in ops}
    linked = []
    for op in ops:
        problems.op = op.name
        with problems.at(op.location):
            if op.formulas:
                namespace.derive(op, problems)
            if op.invoke:
                op = _check_invoke(op, namespace, problems)
            if op.backward_name and op.backward_name.target not in unreadable:
                op = _bind_backward(op, gradient_ops, problems)
            if op.is_gradient and op.name not in differentiated and not unreadable:
                _doubt(op, problems, op.location.error(f"no op has `backward: {op.name}`"))
            _check_loops(op)
            if (variant := variant_name(op)) in names:
                raise Mistake(f"`inplace` adds {variant}, but that is an op already")
        for impl in op.impls:
            if impl.cuda:
                with problems.at(impl.call.location):
                    cuda.check_names(op, impl.call, impl.cuda)
        linked.append(op)
    if environment.registered is not None:
        for entry in kernels_for:
            problems.op = entry.op
            groups = (names, unreadable, environment.registered)
            if not any(entry.op in group for group in groups):
                hint = suggest(entry.op, chain(names, environment.registered))
                problems.add([entry.location.error(f"unknown op{hint}")])
    return tuple(linked)


def _doubt(op: Op, problems: Problems, error: SpecError) -> None:
    """Report a name that leads nowhere: in Paddle's own entries, it may lead to another file."""
    if op.is_from_paddle or (op.forward and not op.rule and not op.impls):
        problems.warn(error)
    else:
        problems.add([error])


def _check_loops(op: Op) -> None:
    for impl in op.impls:
        shapes = op.infer_meta and op.infer_meta.shapes
        if not impl.batched and not shapes and (op.infer_meta or op.is_gradient):
            raise impl.call.location.error("`batched: false` needs infer_meta.shape to loop by")


def _check_invoke(op: Op, namespace: Namespace, problems: Problems) -> Op:
    assert op.invoke is not None
    try:
        namespace.translate_invoke(op)
    except Mistake as mistake:
        for message in mistake.args:
            _doubt(op, problems, op.invoke.location.error(f"in invoke: {message}"))
        return replace(op, unavailable=f"in invoke: {mistake}")
    return op


def _bind_backward(op: Op, gradient_ops: Mapping[str, Op], problems: Problems) -> Op:
    assert op.backward_name is not None
    name, location = op.backward_name.target, op.backward_name.location
    if name not in gradient_ops:
        hint = "" if op.is_from_paddle else suggest(name, gradient_ops)
        _doubt(op, problems, location.error(f"unknown backward_op {name!r}{hint}"))
        return op
    gradient = gradient_ops[name]
    try:
        return replace(op, binding=_binding(op, gradient))
    except Mistake as mistake:
        error = gradient.location.error(str(mistake))
        error.op = gradient.name
        raise error from None


def _binding(op: Op, gradient: Op) -> Binding:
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
    for item in own.inputs:
        if item.name not in tensors:
            raise Mistake(
                f"{op.name} has nothing called {item.name!r}{suggest(item.name, tensors)}"
            )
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
