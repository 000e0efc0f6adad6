"""All that generated code uses of the core. Generated libraries rely on these names."""

from __future__ import annotations

import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from phi.core import dtypes, hooks
from phi.core.autograd import tape
from phi.core.devices.context import Context
from phi.core.dispatch.keys import freeze, keys, list_key
from phi.core.dispatch.operands import as_list, defers_to, is_array_like, refuse_matrix
from phi.core.dispatch.plans import bridged, placement, plan
from phi.core.dispatch.registry import install
from phi.core.dispatch.rewriting import Rewritten
from phi.core.dtypes import DType, is_complex
from phi.core.errors import PhiError, PreconditionNotMet, Unimplemented
from phi.core.foreign import Traced
from phi.core.indexing import get_item, set_item
from phi.core.inplace import check_writable, write_back
from phi.core.meta import Meta
from phi.core.records.attributes import Attribute
from phi.core.records.kernel import Kernel, read_parameters
from phi.core.records.op import CONSTANT, Backward, Input, Op, Output, Sample, Testing
from phi.core.records.reference import Inline, Place, Recipe, Reference
from phi.core.records.shapes import Pattern, ShapeSignature
from phi.core.tensor import Tensor

__all__ = [
    "CONSTANT",
    "Array",
    "Attribute",
    "Backward",
    "Context",
    "DType",
    "DTypeLike",
    "Data",
    "Inline",
    "Input",
    "Ints",
    "Meta",
    "Op",
    "Operand",
    "Output",
    "Pattern",
    "Place",
    "Recipe",
    "Reference",
    "Rewritten",
    "Sample",
    "Scalar",
    "ShapeSignature",
    "Tensor",
    "Testing",
    "Traced",
    "Unimplemented",
    "Wrapper",
    "add_methods",
    "as_list",
    "bridged",
    "check_writable",
    "declared_kernel",
    "defers_to",
    "dtypes",
    "freeze",
    "get_item",
    "hooks",
    "if_complex",
    "install",
    "is_array_like",
    "key",
    "keys",
    "list_key",
    "no_gradient_through",
    "placeholder",
    "placement",
    "plan",
    "rebind",
    "refuse_matrix",
    "run_rule",
    "set_item",
    "tape",
    "total",
    "warn_deprecated",
    "write_back",
]


class TorchTensor(Protocol):
    """What tells a `torch.Tensor` from other arrays, so that a type checker need not read torch."""

    def resolve_conj(self) -> Any:
        """No other array has this."""


# CuPy has no type annotations, so its arrays match every one of these.
Array: TypeAlias = NDArray[Any]
Scalar: TypeAlias = complex | np.generic
Data: TypeAlias = Array | Scalar | Sequence[Any]
Operand: TypeAlias = Data | Tensor | Meta | TorchTensor
Ints: TypeAlias = int | Sequence[int]
Wrapper = TypeVar("Wrapper", bound=Tensor | Meta | TorchTensor)


key = np.s_  # key[..., 0] is the index itself
rebind: Callable[[Any, Any], Any] = Tensor._augment


def add_methods(cls: type, *sources: type) -> None:
    """Give a class the methods and properties of others."""
    for source in sources:
        for name, member in vars(source).items():
            if isinstance(member, property) or callable(member):
                setattr(cls, name, member)


def declared_kernel(
    op: str, backend: str, call: Reference, dtypes: tuple[str, ...] = (), **options: Any
) -> Kernel:
    """Describe a kernel that a spec registers. With no dtypes, `install` gives it the op's."""
    return Kernel(op, backend, dtypes, call, call.place, **options)


def warn_deprecated(op: str, advice: str) -> None:
    """Warn at the line that called an op."""
    warnings.warn(f"{op} is deprecated. {advice}".strip(), DeprecationWarning, stacklevel=3)


def if_complex(function: Callable[[Any], Any], x: Any) -> Any:
    """Apply a function that would only copy a real array."""
    return function(x) if is_complex(x.dtype) else x


def placeholder(value: Any) -> Any:
    """Stand in for a `no_need_buffer` argument: an array of its shape that takes no memory."""
    if isinstance(value, list):
        return list(map(placeholder, value))
    if not isinstance(value, Meta):
        return value
    zero = hooks.ops.zeros((), dtype=value.dtype, device=str(value.device))
    return hooks.ops.expand(zero, value.shape)


def total(*terms: Any) -> Any:
    """Add the terms of a formula, of which those that are None are zero."""
    result = None
    for term in terms:
        if term is not None:
            result = term if result is None else hooks.ops.add(result, term)
    return result


def no_gradient_through(op: Op, position: int) -> PhiError:
    """Return the error for a gradient that reached an output which the op's backward leaves out."""
    output = op.outputs[position]
    problem = (
        f"{op.name}: this differentiates the output {output.name}, but the backward never reads "
        f"{output.name}_grad; add that term, or `constant: {output.name}` if its derivative is zero"
    )
    # Only a higher order reaches an intermediate output, and an op need not offer those.
    return Unimplemented(problem) if output.intermediate else PreconditionNotMet(problem)


def run_rule(op: Op, rule: Reference, *inputs: Any, **attributes: Any) -> Any:
    """Call a hand-written backward rule, and check that it fits its backward_op."""
    try:
        result = rule(*inputs, **attributes)
    except RecursionError as error:
        frames = traceback.walk_tb(error.__traceback__)
        if sum(frame.f_locals.get("rule") is rule for frame, _ in frames) > 1:
            raise rule.place.error(f"{rule.target} leads back to this op without end") from None
        raise
    except TypeError:
        try:
            omitted = set(attributes) - set(read_parameters(op, rule.function).attributes)
        except TypeError as error:
            raise rule.place.error(f"the rule {rule.name} {error}") from None
        if omitted:
            raise rule.place.error(f"the rule {rule.name} must take {min(omitted)}") from None
        raise
    count = len(op.outputs)
    if count == 1 and op.returns_one_array and isinstance(result, tuple) and len(result) == 1:
        return result[0]
    if count > 1 and not (isinstance(result, tuple | list) and len(result) == count):
        names = ", ".join(output.name for output in op.outputs)
        raise PreconditionNotMet(f"{op.name}: the rule {rule.name} must return ({names})")
    return result
