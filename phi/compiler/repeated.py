"""Compiling a plain op, or its backward formula, once it has been called often with one signature.

The op's own lowering then gives in one kernel what its registered kernel gives in several passes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import Any

import numpy as np

from phi.compiler.lowering import lowering_of
from phi.core import hooks, loading
from phi.core.autograd.nodes import BackwardPlan
from phi.core.autograd.tape import Tape
from phi.core.devices import failures
from phi.core.devices.backend import host
from phi.core.dispatch import composites, launch, registry, selection
from phi.core.dispatch.plans import invoke
from phi.core.dtypes import is_inexact
from phi.core.errors import PhiError
from phi.core.meta import Meta, with_shape
from phi.core.records.call import Call
from phi.core.tensor import Tensor, wrap
from phi.transforms import primitives
from phi.transforms.bounding import Bounded
from phi.transforms.programs import Equation, Flags, FlatFunction, picked, scattered
from phi.transforms.staging import stage

CALLS_BEFORE_COMPILING = 16
_replayed, _staging, _policy = hooks.replayed.get, hooks.staging.get, failures.policy.get


class _Repeated:
    """A function of arrays that are like some Metas, with a count of the calls."""

    def __init__(self, function: FlatFunction, metas: Sequence[Meta], is_gradient: bool) -> None:
        self._function, self._is_gradient = function, is_gradient
        self._metas = [with_shape(meta, meta.shape) for meta in metas]
        self._run: FlatFunction | None = None
        self._calls, self._kernels, self._may_fail = 0, -1, False
        self._is_on_host = self._device() == host()

    def compiled(self) -> FlatFunction | None:
        """Count a call, and return the compiled function if that is to be used."""
        if _replayed() or launch.instrument:  # `jit` keeps its bits, and a profile sees each kernel
            return None
        if self._kernels == registry.version():
            policy = _policy()
            if self._may_fail and policy.mode != "raise":  # the mode in which it was traced
                return None
            if policy.recorder:
                policy.recorder.kept.append(self._run)
            return None if self._is_on_host and "raise" in np.geterr().values() else self._run
        self._calls += 1
        if self._calls >= CALLS_BEFORE_COMPILING and not self._device().backend.is_recording():
            version, self._run, self._calls = registry.version(), None, 0
            with loading.lock, suppress(PhiError):  # such as that it reads values
                self._run = Context().run(self._compile)
            self._kernels = version
        return None

    def _device(self) -> Any:
        return self._metas[0].device

    def _compile(self) -> FlatFunction | None:
        from phi.compiler.planning import Fused, device_for
        from phi.compiler.running import Executable
        from phi.compiler.simplifying import must_run

        program = stage(self._function, self._metas, False)[0]
        if device_for(program) != self._device():
            return None
        executable = Executable(program, self._device(), owns_outputs=not self._is_gradient)
        steps, has_teams = list(executable.plan.all_steps()), executable.plan.target.has_teams
        fused = [step for step in steps if isinstance(step, Fused)]
        made = [equation for step in steps for equation in step.equations]
        if any(map(_runs_a_chosen_kernel, made)):
            return None  # which the op's own kernel might not call
        if any(isinstance(equation.step, Bounded) for equation in made):
            return None  # it would compile again for each number of steps
        # Only an op that waits for the device anyway, to report a failure, may wait for a check.
        self._may_fail = any(map(must_run, made))
        if has_teams and not self._may_fail and any(step.kernel.may_give_up for step in fused):
            return None
        # On a GPU, the time of Python and of CuPy's own launches counts even for one kernel.
        # NumPy is quick in one pass, and in finding positions.
        is_search = not any(is_inexact(var.meta.dtype) for var in program.outputs)
        pays = has_teams or (not is_search and any(step.equations[1:] for step in fused))
        return executable.run if pays else None


def _runs_a_chosen_kernel(equation: Equation) -> bool:
    call = equation.step
    kernel = isinstance(call, Call) and selection.choose(call, call.device.backend.name)
    return bool(kernel and selection.must_run(kernel, call))


def _is_everyday(call: Call, allows_special: bool = False) -> bool:
    """Tell whether a call is to a built-in op, and not to a kernel written for just such calls."""
    op, kernel = call.op, selection.choose(call, call.device.backend.name)
    if op.returns_views or op.is_gradient or not op.is_pure:
        return False
    if not all(x.dtype.isnative for x in call.given if x):
        return False
    if kernel is None:
        return op.composite is not None and "." not in op.name and None not in call.given
    lowering = lowering_of(call)
    is_generic = (
        kernel.is_builtin and (allows_special or not kernel.when) and None not in call.given
    )
    return bool(is_generic and lowering and lowering.pays_alone and not lowering.may_fail)


def _is_on_matrices(call: Call) -> bool:
    return bool(call.op.shapes and any(x.dims[1:] for x in call.op.shapes.inputs))


def _placing(call: Call) -> list[tuple[int, Callable[[Any], Any]]]:
    """List the numbers and the indices from the host, with what brings each to the device."""
    backend, steps = call.device.backend, []
    for i, (given, wanted) in enumerate(zip(call.given, call.inputs, strict=True)):
        if given.device != call.device:
            convert: Any = call.converters[i]
            if given.device is None and is_inexact(wanted.dtype):
                convert = partial(backend.constant, dtype=wanted.dtype)
            steps.append((i, backend.bind(convert, call.device.number)))
    return steps


def _is_huge(x: Any) -> bool:
    """Such an int may need another dtype, or fit none."""
    return x.__class__ is int and x.bit_length() > 63


def forward(call: Call, run: Callable[..., Any]) -> Callable[..., Any]:
    """Return what takes the place of a call's runner."""
    if not (_is_everyday(call) and call.op.returns_one_array):
        return run
    metas, steps = list(call.given), _placing(call)
    for position, _ in steps:
        metas[position] = call.inputs[position]
    compiled = _Repeated(lambda *x: [invoke(call, x)], metas, False).compiled

    def either(*inputs: Any) -> Any:
        if (fused := None if _staging() else compiled()) is None:
            return run(*inputs)
        if not steps:
            return fused(*inputs)[0]
        arrays = list(inputs)
        for position, convert in steps:
            if _is_huge(inputs[position]):
                return run(*inputs)
            arrays[position] = convert(inputs[position])
        return fused(*arrays)[0]

    return either


def expansion(call: Call) -> Callable[..., Any] | None:
    """Return what takes the place of `composites.expand`. It takes the highest trace first."""
    if not (call.op.returns_one_array and _is_everyday(call)):
        return None
    if not (steps := _placing(call)):
        return partial(_expand, call, {})
    if any(call.given[i].device or not is_inexact(call.inputs[i].dtype) for i, _ in steps):
        return None

    def with_arrays_for_numbers(top: Any, *inputs: Any) -> Any:
        arrays = list(inputs)
        for position, convert in steps:
            if _staging() or _is_huge(inputs[position]):
                return composites.expand(call, *inputs)
            arrays[position] = wrap(convert(inputs[position]))
        return invoke(call, arrays)

    return with_arrays_for_numbers


def backward(plan: BackwardPlan) -> Callable[[list[Any], Any], Sequence[Any] | None] | None:
    """Return what gives a node's gradients from its values and its output's, or None till then."""
    if not (plan.is_direct and _is_everyday(plan.call, not _is_on_matrices(plan.call))):
        return None
    saved, wanted = sorted(i for i, _ in plan.keepers), [i for i, _ in plan.wanted]
    flags = [i in wanted for i in range(len(plan.call.inputs))]

    def pull(grad: Any, *arrays: Any) -> list[Any]:
        values = scattered(arrays, [i in saved for i in range(len(plan.unsaved))], plan.unsaved)
        return picked(plan.pull(values, {0: grad}, ()), flags)

    compiled = _Repeated(pull, [plan.unsaved[i] for i in (-1, *saved)], True).compiled

    def either(values: list[Any], grad: Any) -> Sequence[Any] | None:
        arrays = [grad, *[values[i] for i in saved]]
        if Tensor in map(type, arrays) or _staging() or not (fused := compiled()):
            return None
        return scattered(fused(*arrays), flags)

    return either


class _Whole(primitives.Primitive):
    """A composite as one node of a tape. Its gradient runs its parts again."""

    programs, is_pure = (), True

    def __init__(self, call: Call, needs: Flags, output: Meta) -> None:
        self.name, self.outputs, self._call = call.op.name, [output], call
        metas = [output, *call.given]
        self.gradient = _Repeated(lambda g, *x: self._pull(list(x), needs, [g]), metas, True)

    def runner(self, prepare: primitives.Prepare) -> FlatFunction:
        return lambda *values: [self._call.run(*values)]

    def _pull(self, values: list[Any], needs: Flags, grads: list[Any]) -> list[Any]:
        def parts(*inputs: Any) -> list[Any]:
            return [composites.expand(self._call, *inputs)]

        return primitives.pull(parts, values, needs, grads)

    def backward(self, values: list[Any], needs: Flags, grads: list[Any]) -> Sequence[Any]:
        fused = grads[0].__class__ is not Tensor and not _staging() and self.gradient.compiled()
        if fused:
            return scattered(fused(*grads, *values), needs)
        return scattered(self._pull(values, needs, grads), needs)


def _expand(call: Call, wholes: dict[tuple[bool, ...], _Whole], top: Any, *inputs: Any) -> Any:
    """Record a composite whole once its gradient is compiled, if one tape alone is following it."""
    is_own = [x.__class__ is Tensor and x._trace is top for x in inputs]
    values = (x._value if flag else x for x, flag in zip(inputs, is_own, strict=True))
    if top.__class__ is Tape and Tensor not in map(type, values):
        needs = tuple([flag and bool(x._edge) for x, flag in zip(inputs, is_own, strict=True)])
        if (whole := wholes.get(needs)) and whole.gradient.compiled():
            return whole.bind(inputs)[0]
        result = composites.expand(call, *inputs)
        if not whole and result.__class__ is Tensor and result._edge:
            wholes[needs] = _Whole(call, needs, result._meta)
        return result
    return composites.expand(call, *inputs)
