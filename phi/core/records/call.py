"""All that follows from the types, shapes, devices and attributes of a call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from phi.core.devices.backend import HOST, Device, host, parse_device
from phi.core.dispatch import operands as operand_kinds
from phi.core.dispatch import promotion
from phi.core.dispatch.operands import Operand
from phi.core.dtypes import DType, is_differentiable
from phi.core.errors import InvalidArgument, InvalidType, PhiError, PreconditionNotMet, SpecError
from phi.core.meta import Meta
from phi.core.records.op import CONSTANT, Input, Op, flatten, lengths_of, regroup
from phi.core.records.shapes import with_unit_axes
from phi.core.tensor import Tensor, TensorInfo

NO_DEVICE = "meta"  # the device of a creation op that is called with `like=` a Meta


class Call:
    """An analysed call. It holds no arrays, so it can be cached and kept on the tape.

    Per-input sequences are flat: a `Tensor[]` input has one item for each member.
    """

    # Takes the flat inputs as plain arrays and scalars. Dispatch sets it.
    run: Callable[..., Any]

    def __init__(self, op: Op, inputs: Sequence[Any], attributes: Sequence[Any]) -> None:
        self.op = op
        self.lengths = lengths_of(op.inputs, inputs)
        self.declared = declarations(op, inputs)
        # What the tape keeps, for each combination of inputs that want a gradient.
        self.saves: dict[tuple[bool, ...], tuple[int, ...]] = {}
        try:
            self.attributes = {
                attribute.name: attribute.normalise(value)
                for attribute, value in zip(op.attributes, attributes, strict=True)
            }
            self.operands = list(map(_describe, self.declared, flatten(op.inputs, inputs)))
            self._place()
            self._promote()
            self._infer()
        except PhiError as error:
            raise in_op(op, error) from error.__cause__

    def regroup(self, flat: Sequence[Any]) -> Sequence[Any]:
        """Turn one item per array into one per declared input."""
        return regroup(self.lengths, flat) if self.op.has_list_input else flat

    def _present(self) -> list[tuple[Input, Operand]]:
        return [(d, x) for d, x in zip(self.declared, self.operands, strict=True) if x is not None]

    def _place(self) -> None:
        classes = {operand.cls for _, operand in self._present()}
        named = [self.attributes[a.name] for a in self.op.attributes if a.kind == "device"]
        self.has_tensor = Tensor in classes
        self.is_meta = Meta in classes or NO_DEVICE in named
        placed = [(declared, operand.device) for declared, operand in self._present()]
        asked = [parse_device(name) for name in named if name not in (None, NO_DEVICE)]
        self.device = common_device([*placed, *((Input("the result"), at) for at in asked)])

    def _promote(self) -> None:
        keyed = [operand for declared, operand in self._present() if declared.promoted]
        backend = self.device.backend.name
        self._dtype = promotion.kernel_dtype(self.op, keyed, backend) if keyed else None
        # No one dtype holds both int64 and uint64, or uint8 and -1.
        is_exact = self.op.exact_integers and all(x.meta.dtype.kind in "iu" for x in keyed)
        keeps_dtypes = self.op.is_gradient or is_exact

        def promoted(declared: Input, operand: Operand | None) -> Meta | None:
            if operand is None:
                return None
            if declared.promoted and not keeps_dtypes:
                return Meta(operand.meta.shape, self._dtype)
            return Meta(operand.meta.shape, promotion.fixed_dtype(declared, operand))

        self.inputs = list(map(promoted, self.declared, self.operands))
        self.input_infos = [x and self._meta(x.meta) for x in self.operands]

    def _infer(self) -> None:
        op = self.op
        self.result: Any = None
        self.outputs: list[Meta | None] = []
        if op.infer is not None:
            self.result = op.infer(*self.regroup(self.inputs), *self.attributes.values())
            self.outputs = _check_inferred(op, self.result)
        known = bool(self.outputs) and all(meta and meta.is_known for meta in self.outputs)
        # None if only the values can tell the shapes.
        self.output_infos = [self._meta(m) for m in self.outputs if m] if known else None
        self.has_differentiable_output = op.backward is not CONSTANT and (
            not self.outputs or any(meta and is_differentiable(meta.dtype) for meta in self.outputs)
        )
        absent = op.shapes.absent(self.inputs) if op.shapes else frozenset()
        self.has_absent_dims = bool(absent)
        self.absent_in: list[tuple[int, ...]] = [()] * len(self.inputs)
        self.absent_out: list[tuple[int, ...]] = [()] * len(self.outputs)
        if op.shapes and absent:
            self.absent_in = [pattern.axes_of(absent) for pattern in op.shapes.inputs]
            self.absent_out = [pattern.axes_of(absent) for pattern in op.shapes.outputs]
        # Whether rules must see the inputs in another dtype or shape than the caller gave.
        self.adapts_inputs = self.has_absent_dims or any(
            x and meta and x.meta.dtype != meta.dtype
            for x, meta in zip(self.operands, self.inputs, strict=True)
        )

    def _meta(self, meta: Meta) -> TensorInfo:
        return TensorInfo(self.device, meta.dtype, meta.shape)

    @property
    def dtype(self) -> DType:
        """The dtype of the kernel key: the promoted inputs' or, with none, the first output's."""
        if self._dtype is not None:
            return self._dtype
        return next(meta.dtype for meta in (*self.outputs, *self.inputs) if meta)

    @property
    def kernel_inputs(self) -> list[Any]:
        """The inputs as kernels see them: an absent optional dim has size 1."""
        return list(map(_filled_in, self.inputs, self.absent_in))

    @property
    def kernel_outputs(self) -> list[Any]:
        """The outputs as kernels return them."""
        return list(map(_filled_in, self.outputs, self.absent_out))


def in_op(op: Op, error: PhiError) -> PhiError:
    """Put the op's name before a message that states only the local fact."""
    if not isinstance(error, SpecError) and not str(error).startswith(f"{op.name}: "):
        error.args = (f"{op.name}: {error}",)
    return error


def declarations(op: Op, inputs: Sequence[Any]) -> list[Input]:
    """Return the declaration of each flat input."""
    members = [
        [item._replace(name=f"{item.name}[{i}]", optional=False) for i in range(len(value))]
        if item.is_list
        else item
        for item, value in zip(op.inputs, inputs, strict=True)
    ]
    return flatten(op.inputs, members)


def common_device(placed: Sequence[tuple[Input, Device | None]]) -> Device:
    """Return the one device of the inputs. Scalars and index arrays on the host follow it."""
    names: dict[Device, str] = {}
    for declared, device in placed:
        is_index = declared.dtypes and not declared.dtypes[-1].startswith(("float", "complex"))
        if device is not None and not (is_index and device.backend.name == HOST):
            names.setdefault(device, declared.name)
    if len(names) > 1:
        places = " but ".join(f"{name} is on {device}" for device, name in names.items())
        raise InvalidArgument(f"{places}; nothing is copied between devices unless you ask")
    return next(iter(names), host())


def _describe(declared: Input, value: Any) -> Operand | None:
    if value is None:
        if declared.optional:
            return None
        raise InvalidType(f"{declared.name} must be an array, got None")
    try:
        return operand_kinds.describe(value)
    except InvalidType as error:
        raise InvalidType(f"{declared.name}: {error}") from None


def _filled_in(meta: Meta | None, axes: tuple[int, ...]) -> Meta | None:
    return Meta(with_unit_axes(meta.shape, axes), meta.dtype) if meta and axes else meta


def _check_inferred(op: Op, result: Any) -> list[Meta | None]:
    try:
        flat = op.flatten_result(result)
        if all(meta is None or isinstance(meta, Meta) for meta in flat) and result is not None:
            return flat
    except (TypeError, ValueError):
        pass
    names = ", ".join(output.name for output in op.outputs)
    raise PreconditionNotMet(f"InferMeta must return a Meta for each of {names}, got {result!r}")
