"""The record of a call: all that follows from its types, shapes, devices and attributes.

A call's inputs are flattened once, by `bind`. After that a `Tensor[]` input has one item for each
of its members, in every sequence.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from phi.core import hooks
from phi.core.devices.backend import Device
from phi.core.dtypes import DType, is_inexact
from phi.core.errors import PhiError, SpecError
from phi.core.meta import Meta, with_shape
from phi.core.records.op import CONSTANT, Input, Lengths, Op, flatten, lengths_of, regroup
from phi.core.records.shapes import with_unit_axes


@dataclass(eq=False)
class BoundOp:
    """An op with its attributes and the lengths of its lists: a function of flat inputs."""

    op: Op
    lengths: Lengths
    attributes: dict[str, Any]

    def regroup(self, flat: Sequence[Any]) -> Sequence[Any]:
        """Turn one item per array into one per declared input."""
        return regroup(self.lengths, flat) if self.op.has_list_input else flat

    def declarations(self) -> list[Input]:
        """Return the declaration of each flat input."""
        return [
            item if i is None else item._replace(name=f"{item.name}[{i}]", optional=False)
            for item, length in zip(self.op.inputs, self.lengths, strict=True)
            for i in ([None] if length is None else range(length))
        ]


def bind(op: Op, inputs: Sequence[Any], attributes: Sequence[Any]) -> tuple[BoundOp, list[Any]]:
    """Split an op's arguments into its flat inputs and all the rest."""
    named = {item.name: value for item, value in zip(op.attributes, attributes, strict=True)}
    return BoundOp(op, lengths_of(op.inputs, inputs), named), flatten(op.inputs, inputs)


@dataclass(eq=False)
class Call(BoundOp):
    """An analysed call. It holds no arrays, so it can be cached and kept on the tape."""

    declared: list[Input]
    types: list[type]
    # The inputs as they came. A number has no device, and an absent input is None.
    given: list[Any]
    # The inputs after promotion, and the dtype that it chose.
    inputs: list[Any]
    promoted_dtype: DType | None
    device: Device
    is_meta: bool
    # What InferMeta gave, nested and flat. With no InferMeta, None and an empty list.
    result: Any
    outputs: list[Any]
    # Takes the flat inputs as plain arrays and numbers. Dispatch sets it.
    run: Callable[..., Any] = field(init=False)
    # The op written in other ops: its `invoke` or rule, or a `jit` kernel that takes this call.
    composite: Callable[..., Any] | None = field(init=False)
    # If set, it runs a composite on Tensors, and takes their highest trace first.
    expand: Callable[..., Any] | None = None
    # For each input, what brings it to the call's device and dtype, or None if it is there.
    converters: list[Callable[[Any], Any] | None] = field(init=False)
    # The tape's plan for each combination of inputs that want a gradient.
    backward_plans: dict[tuple[bool, ...], Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        op, outputs = self.op, self.outputs
        self.composite = op.composite
        # False if only the values can tell the shapes.
        self.has_known_outputs = bool(outputs) and all(y and y.is_known for y in outputs)
        self.has_differentiable_output = op.backward is not CONSTANT and (
            not outputs or any(y and is_inexact(y.dtype) for y in outputs)
        )
        # Kernels and rules see an optional dim that the call leaves out as a dim of size 1.
        absent = op.shapes.absent(self.inputs) if op.shapes else frozenset()
        self.has_absent_dims = bool(absent)
        self.absent_in: list[tuple[int, ...]] = [()] * len(self.inputs)
        self.absent_out: list[tuple[int, ...]] = [()] * len(outputs)
        self.kernel_inputs, self.kernel_outputs = self.inputs, outputs
        if op.shapes and absent:
            self.absent_in = [pattern.axes_of(absent) for pattern in op.shapes.inputs]
            self.absent_out = [pattern.axes_of(absent) for pattern in op.shapes.outputs]
            self.kernel_inputs = list(map(with_absent_axes, self.inputs, self.absent_in))
            self.kernel_outputs = list(map(with_absent_axes, outputs, self.absent_out))

    @property
    def is_worth_compiling(self) -> bool:
        """Whether its arrays are large enough for that, should it be made often."""
        least = self.device.backend.compiles_from
        sizes = (x.size or 0 for x in (*self.inputs, *self.outputs) if x)
        return bool(least and hooks.repeated and self.inputs and max(sizes, default=0) >= least)

    @property
    def dtype(self) -> DType:
        """The dtype of the kernel key: the promoted inputs' or, with none, the first output's."""
        if self.promoted_dtype is not None:
            return self.promoted_dtype
        first: Meta = next(meta for meta in (*self.outputs, *self.inputs) if meta)
        return first.dtype


def with_absent_axes(value: Any, axes: tuple[int, ...]) -> Any:
    """Give an array or a Meta its absent dims, at size 1."""
    if value is None or not axes:
        return value
    shape = with_unit_axes(value.shape, axes)
    return with_shape(value, shape) if type(value) is Meta else hooks.ops.reshape(value, shape)


def in_op(op: Op, error: PhiError) -> PhiError:
    """Put the op's name before a message that states only the local fact."""
    if not isinstance(error, SpecError) and not str(error).startswith(f"{op.name}: "):
        error.args = (f"{op.name}: {error}",)
    return error
