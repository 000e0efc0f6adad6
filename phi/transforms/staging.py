"""The trace that writes a function's calls down as a Program, in place of running them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from phi import ops
from phi.core import hooks
from phi.core.autograd.tape import Tape, is_paused
from phi.core.devices import failures, memory
from phi.core.dispatch import composites, conversion, selection
from phi.core.dispatch.operands import WEAK
from phi.core.dispatch.plans import invoke
from phi.core.dtypes import is_inexact
from phi.core.errors import PhiError, PreconditionNotMet
from phi.core.meta import Meta, weakened, with_shape
from phi.core.records.call import Call
from phi.core.tensor import Tensor, meta_of, plain, storage, unwrap_constant, wrap
from phi.core.trace import Leaf, Trace, innermost
from phi.transforms.constants import constant, evaluate, place_for_values
from phi.transforms.programs import Equation, FlatFunction, Program, Setting, Var, scattered
from phi.transforms.values import as_value

# The operators under which Python's bools stay bools. `~` is here as it is in NumPy.
_LOGICAL = {ops.bitwise_and, ops.bitwise_or, ops.bitwise_xor, ops.bitwise_not}
# The edge of a staged Tensor that may be differentiated later. Rules ask for `requires_grad`.
_DIFFERENTIATED = (Leaf(), 0)


class ValueNeeded(PreconditionNotMet):
    """A function that was being staged asked for values, which do not exist yet."""


class _Ambiguous(Var):
    """What the other names of `t` stand for, after `t += v` on a single number."""

    __slots__ = ()


class Staging(Trace):
    """It takes every call on a Tensor, even one from outside, so that nothing runs too early."""

    holds_one_value = False

    def __init__(self, is_differentiated: bool) -> None:
        super().__init__()
        self.is_differentiated = is_differentiated
        self.equations: list[Equation] = []
        self.captured: dict[Any, tuple[Var, Tensor]] = {}
        self._adopted: dict[int, Tensor] = {}

    def attach(self, var: Var, requires_grad: bool = False) -> Tensor:
        """Return a Tensor that stands for an array of the program."""
        edge = _DIFFERENTIATED if requires_grad and is_inexact(var.meta.dtype) else None
        return Tensor(var, var.meta, self, edge)

    def lift(self, value: Any) -> Var:
        """Return the Var of an array. A traced one from outside becomes one more input."""
        self._refuse_if_ended()
        value = unwrap_constant(value)
        if value.__class__ is not Tensor:
            device = meta_of(value).device
            return constant(memory.protect(value, device), device)
        if value._value.__class__ is _Ambiguous:
            raise ValueNeeded(
                "a single number was changed with an operator such as `t += v`, and is used again "
                "under another name. In a plain call that name has the old value if it is a NumPy "
                "scalar, and the new one if it is an array; write `t = t + v`, or `t[...] += v`"
            )
        if value._trace is self or _is_constant(value):
            var: Var = value._value
            return var
        fresh = Var(with_shape(value._meta, value.shape)), wrap(value)
        return self.captured.setdefault(identity_of(value), fresh)[0]

    def _refuse_if_ended(self) -> None:
        if not self.is_active:
            raise PreconditionNotMet(
                "a Tensor from inside jit, a loop or a branch was used outside it; return it, "
                "or pass it as an argument"
            )

    def read(self, tensor: Tensor, all_items: bool) -> Any:
        """Give the value of a constant, and refuse any other."""
        if not _is_constant(tensor):
            self._refuse_if_ended()
            raise ValueNeeded(
                "this Tensor is being traced, so it has no value yet; use phi.where or phi.cond in "
                "place of `if`, and Phi's ops in place of `math`, `max` or `np.array`, or name the "
                "argument in jit's static_argnames"
            )
        return tensor._value.value

    def adopt(self, tensor: Tensor) -> None:
        """Note that a Tensor is the traced function's own, and stands for no NumPy scalar."""
        self._adopted[id(tensor)] = tensor

    def augment(self, tensor: Any, new: Any) -> Any:
        """One number may stand for a NumPy scalar, which never changes, or for a 0-d array."""
        if tensor.ndim or tensor._bases or not self.is_active or id(tensor) in self._adopted:
            return tensor._rebind(new)
        tensor._check_write(stays_leaf=True)
        tensor._value = _Ambiguous(tensor._meta)
        return new

    def check_write(self, tensor: Tensor) -> None:
        """Refuse a write that would happen once, however often the traced function runs."""
        if tensor._trace.level < self.level and id(tensor) not in self._adopted:
            raise ValueNeeded(
                "under jit, or in a loop's body or a branch, a function cannot change a Tensor "
                "from outside in place; change a .copy(), and return that or put it in the carry"
            )

    def create(self, call: Call) -> Any:
        """Make a constant, as a Tensor, so that traced values can be assigned into it."""
        return self.apply(call, ()) if hooks.staging.get() is self else call.run()

    def has_rule(self, call: Call, inputs: Sequence[Any]) -> bool:
        """Keep an op whole if its parts would lose a backward or a kernel of its own."""
        op = call.op
        return bool(op.backward or not op.is_pure or has_kernel(call))

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Write the call down or, if its inputs are all constant, run it."""
        if not self.is_active and all(_is_constant(x) for x in inputs if x.__class__ is Tensor):
            return invoke(call, [wrap(x._value.value) if _is_constant(x) else x for x in inputs])
        if any(x and (x.is_weak or not x.device) for x in call.given):
            return self._apply_to_numbers(call, inputs)
        if any(x is not None and x.__class__ is not Tensor for x in inputs):
            return invoke(call, [None if x is None else self.as_tensor(x) for x in inputs])
        variables = [None if x is None else self.lift(x) for x in inputs]
        if call.op.is_pure and all(var is None or var.value is not None for var in variables):
            # A failure is left for the run, which may never take this branch.
            with suppress(PhiError), unstaged(), failures.errstate(linalg="raise"):
                result = evaluate(call, variables)
                base = storage(inputs[0]) if _gives_views(call) else None
                made = partial(constant, device=call.device, base=base)
                return call.op.map_result(lambda y: self.attach(made(y)), result)
        return self.write_down(call, inputs)

    def write_down(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Add a call whose inputs are Tensors to the program."""
        result = call.result if call.has_known_outputs else _outputs_of(call)
        outputs = self.record(call, inputs, call.op.flatten_result(result))
        if _gives_views(call):
            for y in outputs:
                y._value.base = self.lift(inputs[0])
        present = (y for y in outputs if y is not None)
        return call.op.map_result(lambda _: next(present), result)

    def _apply_to_numbers(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Give each number the dtype that promotion chose, so that no equation has a weak input."""
        strong = list(inputs)
        for i, (x, given) in enumerate(zip(inputs, call.given, strict=True)):
            if given and not given.device:
                strong[i] = self.from_number(call, i, x)
            elif given and given.is_weak:
                strong[i] = as_value(x, "a number")
                if given.dtype != (dtype := call.inputs[i].dtype):
                    strong[i] = ops.cast_number(strong[i], dtype)
                if given.device != call.device:
                    strong[i] = ops.transfer(strong[i], str(call.device))
        return invoke(call, [None if x is None else self.as_tensor(x) for x in strong])

    def from_number(self, call: Call, position: int, number: Any) -> Tensor:
        """Return an input that is a number as a constant, in the dtype that promotion chose."""
        here, dtype = place_for_values(call.device), call.inputs[position].dtype
        array = here.run(conversion.number_converter(call.op, here.backend, dtype), number)
        return self.attach(constant(array, call.device))

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        """Python's operators make a number of numbers, and do arithmetic on bools as on ints."""
        if not all(map(is_number, operands)):
            return op(*operands)
        if op not in _LOGICAL:
            operands = tuple(map(_without_bool, operands))
        if op is ops.pow and operands[1].__class__ is int and operands[1] < 0:
            operands = operands[0], float(operands[1])
        result = op(*operands)
        if op in (ops.multiply, ops.pow) and result.dtype == "int64":
            result = result + _zero_if_it_fits(op(operands[0] * 1.0, operands[1]))
        return as_number(result)

    def as_tensor(self, value: Any) -> Tensor:
        """Return an array or a Tensor from anywhere as a Tensor of this trace."""
        return self.attach(self.lift(value), value.__class__ is Tensor and value.requires_grad)

    def record(self, step: Any, inputs: Sequence[Any], metas: Sequence[Any]) -> list[Any]:
        """Add an equation, and return its outputs."""
        variables = [None if x is None else self.lift(x) for x in inputs]
        outputs = [meta and Var(meta) for meta in metas]
        equation = Equation(step, variables, outputs, Setting.now(is_paused(self)))
        self.equations.append(equation)
        flows = any(x.__class__ is Tensor and x.requires_grad for x in inputs)
        return [y and self.attach(y, flows and equation.passes_gradient_to(y)) for y in outputs]


def has_kernel(call: Call) -> bool:
    """Tell whether a kernel takes the call on its own device, and hides what it computes."""
    kernel = selection.choose(call, call.device.backend.name)
    return kernel is not None and not kernel.jit


def _gives_views(call: Call) -> bool:
    return call.op.returns_views and len(call.given) == 1


def is_number(value: Any) -> bool:
    """Tell whether a value is a Python number, traced or not."""
    return value.__class__ in WEAK or (value.__class__ is Tensor and value._meta.is_weak)


def as_number(value: Tensor) -> Tensor:
    """Return a staged 0-d Tensor as a traced Python number."""
    return Tensor(value._value, weakened(value._meta), value._trace, value._edge)


def _zero_if_it_fits(estimate: Tensor) -> Any:
    """Fail, when the program runs, where an int64 would wrap round and Python's int would not."""
    return ops.cast_number(ops.cast(ops.abs(estimate) >= 2.0**63, "uint64") * 2**63, "int64")


def _without_bool(number: Any) -> Any:
    if number.__class__ is not Tensor:
        return +number
    return as_number(ops.cast(number, "int64")) if number.dtype == bool else number


def is_staged(value: Any) -> bool:
    """Tell whether a value is a Tensor that has no value outside the trace that made it."""
    return value.__class__ is Tensor and getattr(storage(value), "value", True) is None


def identity_of(value: Tensor) -> Any:
    """Return a key that all wrappers of one traced value share."""
    return value._trace, id(value._value), value._edge


def _is_constant(value: Any) -> bool:
    is_staged = value.__class__ is Tensor and value._value.__class__ is Var
    return is_staged and value._value.value is not None


def zeros_var(meta: Meta) -> Var:
    """Return a constant of zeros."""
    with unstaged():
        zero = ops.zeros((), meta.dtype, device=str(place_for_values(meta.device)))
        return constant(ops.expand(plain(zero), meta.shape), meta.device)


def _outputs_of(call: Call) -> Any:
    """Return the Metas of a call whose InferMeta leaves something open."""
    if call.outputs and all(y is None or y.is_known for y in call.outputs):
        return call.result
    if call.composite is not None and not call.op.is_gradient:
        return _outputs_of_parts(call)
    if not (call.op.is_gradient and call.op.is_pure):
        raise ValueNeeded(
            f"{call.op.name}: only the values can tell the shape of its result, so it cannot be "
            "traced; use phi.where or phi.cond, or name its input in jit's static_argnames"
        )
    with unstaged(), failures.errstate(linalg="nan"), np.errstate(all="ignore"):
        ones = [x and call.device.from_host(np.ones(x.shape, x.dtype)) for x in call.given]
        return call.op.map_result(meta_of, call.run(*ones))


def _outputs_of_parts(call: Call) -> Any:
    results: list[Any] = []

    def parts(*present: Any) -> list[Any]:
        inputs = scattered(present, list(map(bool, call.given)))
        results.append(call.op.map_result(meta_of, composites.expand(call, *inputs)))
        return []

    stage(parts, list(filter(None, call.given)), False)
    return results[-1]


@contextmanager
def unstaged() -> Iterator[None]:
    """Run the block's calls at once."""
    token = hooks.staging.set(None)
    try:
        yield
    finally:
        hooks.staging.reset(token)


def may_be_differentiated(values: Sequence[Any] = ()) -> bool:
    """Tell whether a gradient may be asked of what is computed now from these values."""
    running = innermost.get()
    return any(x.__class__ is Tensor and x.requires_grad for x in values) or any(
        trace.__class__ is Tape or getattr(trace, "is_differentiated", False)
        for trace in (running.with_enclosing() if running else ())
    )


def stage(
    function: FlatFunction,
    metas: Sequence[Meta],
    is_differentiated: bool,
    trace_type: Callable[[bool], Staging] = Staging,
) -> tuple[Program, list[Tensor]]:
    """Trace a function. Return its program, and the traced values that it took from outside.

    Those are the program's last inputs.
    """
    inputs = [Var(with_shape(meta, meta.shape)) for meta in metas]
    with trace_type(is_differentiated) as trace:
        trace.place_beside(metas)
        token = hooks.staging.set(trace)
        try:
            arguments = [trace.attach(var, is_differentiated) for var in inputs]
            for x, meta in zip(arguments, metas, strict=True):
                x._meta = meta  # it may be weak
            outputs = [trace.lift(as_value(y, "a result")) for y in function(*arguments)]
        except ValueError as error:
            if not isinstance(error.__cause__, ValueNeeded):  # which NumPy's `a[i] = t` hides
                raise
            raise ValueNeeded(
                "a NumPy array cannot hold a value that is being traced; make the array with "
                "phi.numpy, phi.zeros or np.zeros_like(t), or join the values with phi.stack"
            ).with_traceback(error.__traceback__) from None
        finally:
            hooks.staging.reset(token)
    captured = [x for _, x in trace.captured.values()]
    if not is_differentiated and any(x.requires_grad for x in captured):
        return stage(function, metas, True)
    inputs += [var for var, _ in trace.captured.values()]
    return Program(inputs, trace.equations, outputs), captured


def stage_closed(
    function: FlatFunction, like: Sequence[Any], values: Sequence[Any] = ()
) -> Program:
    """Trace a function that takes nothing from outside.

    Its arguments are `like` these arrays or Metas, and will come from these `values`.
    """
    metas = [with_shape(meta_of(x), x.shape) for x in like]
    program, captured = stage(function, metas, may_be_differentiated([*like, *values]))
    if captured:
        raise PreconditionNotMet(
            "a backward rule uses a traced value from outside; pass that value as an argument"
        )
    return program
