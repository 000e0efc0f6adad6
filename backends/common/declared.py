"""What the kernels that a spec gives as C, C++ or CUDA share: their parameters go by name."""

from __future__ import annotations

import inspect
import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from phi.core.devices.context import Context
from phi.core.dispatch import registry
from phi.core.dtypes import DType, as_dtype, is_half, is_inexact, real_of
from phi.core.errors import InvalidArgument, suggest
from phi.core.records.op import Op
from phi.core.records.reference import Place

_C_TYPES = {
    "bool": ("bool", "_Bool"),
    "int8": ("signed char", "int8_t"),
    "int16": ("short", "int16_t"),
    "int32": ("int", "int32_t"),
    "int64": ("long long", "long long int", "int64_t", "ptrdiff_t"),
    "uint8": ("unsigned char", "uint8_t"),
    "uint16": ("unsigned short", "uint16_t"),
    "uint32": ("unsigned int", "unsigned", "uint32_t"),
    "uint64": ("unsigned long long", "uint64_t", "size_t"),
    "float16": ("float16", "_Float16"),
    "bfloat16": ("bfloat16", "__bf16"),
    "float32": ("float",),
    "float64": ("double",),
    "complex64": ("complex<float>", "float complex", "float _Complex"),
    "complex128": ("complex<double>", "double complex", "double _Complex"),
}
_DTYPES = {spelt: name for name, spellings in _C_TYPES.items() for spelt in spellings}
_DTYPES |= {"long": np.dtype("long").name, "unsigned long": np.dtype("ulong").name}
_NUMBER_KINDS = ("bool", "int", "float", "scalar")


def c_type(dtype: DType) -> str:
    """Return the name of a dtype in CUDA."""
    return _C_TYPES[dtype.name][0]


def real_type(dtype: DType) -> DType:
    """Return `R`, the type of real numbers beside arrays of this dtype."""
    return np.promote_types(real_of(dtype), np.float32) if is_inexact(dtype) else np.dtype(float)


class Declared:
    """An instance is called as any kernel is."""

    language = "CUDA"

    def __init__(self, place: Place, op: Op | str, names: Collection[str]) -> None:
        self.place = place
        self.op = record = registry.get_op(op)
        self.inputs = [item for item in record.inputs if record.goes_to_kernel(item.name)]
        self.outputs = [item.name for item in record.outputs]
        self.compiled: dict[Any, Any] = {}
        if record.infer is None:
            raise place.error(f"a {self.language} kernel needs infer_meta, to allocate its outputs")
        if record.has_list_input or any(item.is_list for item in record.outputs):
            raise place.error(f"a {self.language} kernel cannot take or return a Tensor[]")
        if name := next((name for name in self.outputs if name not in names), None):
            raise place.error(f"the source never assigns the output {name!r}")
        self.offered = [item for item in record.attributes if record.goes_to_kernel(item.name)]
        self.attributes = [item for item in self.offered if item.name in names]
        # An attribute that only sets a dim reaches the kernel through the shapes.
        patterns = record.shapes.inputs + record.shapes.outputs if record.shapes else ()
        self.dims = {dim for pattern in patterns for dim in pattern.dims if isinstance(dim, str)}
        taken = [item.name for item in self.offered if item.name in {*names, *self.dims}]
        by_position = ["ctx", *(item.name for item in self.inputs)]
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in by_position]
            + [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in taken]
        )

    def key_dtype(self, ctx: Context, arrays: Sequence[Any]) -> DType:
        """Return `T`: the dtype of the promoted inputs or, with none, of the first output."""
        keyed = (x for item, x in zip(self.inputs, arrays, strict=True) if item.promoted)
        dtype: DType = next((x for x in keyed if x is not None), ctx.outputs[0]).dtype
        return dtype

    def require_numbers(self, names: Collection[str]) -> None:
        """Refuse attributes that have no C type."""
        for item in self.attributes:
            if item.name in names and item.kind not in _NUMBER_KINDS:
                problem = f"{self.language} cannot take {item.name}, which is not a number"
                raise self.place.error(problem)

    def number(self, name: str, value: Any, dtype: DType) -> Any:
        """Convert an argument, unless that would change more than its precision."""
        allowed = {bool: "biufc", int: "iufc", float: "fc", complex: "c"}.get(type(value), "")
        try:
            if ("f" if is_half(dtype) else dtype.kind) in allowed:
                return dtype.type(value)
        except OverflowError:
            pass
        raise InvalidArgument(
            f"{self.op.name}: {name}={value!r} does not fit the `{c_type(dtype)}` "
            f"of the {self.language} kernel at {self.place}"
        )


class Parameter(NamedTuple):
    """A parameter of a function, with its type as the source spells it."""

    name: str
    c_type: str
    is_pointer: bool
    is_const: bool

    def dtype(self, key: DType) -> DType:
        """Return its type, or what it points to, where `T` is `key`."""
        if self.c_type in ("T", "R"):
            return key if self.c_type == "T" else real_type(key)
        return as_dtype(_DTYPES[self.c_type.removeprefix("std::")])


class Arguments(NamedTuple):
    """One call, with its arrays laid out as a function sees them."""

    dtype: DType
    batch: tuple[int, ...]
    values: dict[str, Any]  # the numbers, and the arrays that have no batch dims
    stacks: dict[str, Any]  # the other arrays, with a row for each item
    outputs: list[Any]  # each with its batch dims first

    @property
    def widest(self) -> int:
        """The most elements that an item has in one array."""
        return max((x.shape[1] for x in self.stacks.values()), default=0)


class Function(Declared):
    """A function whose parameters are filled in by name.

    It sees C-contiguous arrays whose batch dims are broadcast and flattened into one, and outputs
    that start as zeros.
    """

    def __init__(
        self,
        place: Place,
        op: Op | str,
        source: str,
        names: Collection[str],
        function: str,
        is_template: bool,
        parameters: Sequence[tuple[str, str, bool, bool]],
    ) -> None:
        super().__init__(place, op, names)
        self.source, self.function = source, function
        self.instance = f"{function}<T>" if is_template else function
        self.parameters = [Parameter(*parameter) for parameter in parameters]
        if self.op.shapes is None:
            raise place.error(f"{function} needs infer_meta.shape, which names its dims")
        every = (*self.op.shapes.inputs, *self.op.shapes.outputs)
        by_name = {pattern.name: pattern for pattern in every}
        self.patterns = [by_name[name] for name in [x.name for x in self.inputs] + self.outputs]
        self.can_split = all(pattern.batched for pattern in self.op.shapes.outputs)
        self.require_numbers([parameter.name for parameter in self.parameters])
        self._check_names(names, [pattern.name for pattern in every])

    def _check_names(self, names: Collection[str], declared: Sequence[str]) -> None:
        arrays = [pattern.name for pattern in self.patterns]
        dims = {dim for pattern in self.patterns for dim in pattern.dims if isinstance(dim, str)}
        numbers = {*dims, *(item.name for item in self.offered)}
        every = [*declared, *numbers, "batch", "itemsize"]
        if name := next((name for name in every if every.count(name) > 1), None):
            raise self.place.error(f"{name!r} would mean two things to the kernel; rename one")
        known = [*arrays, *numbers, "batch", "itemsize"]
        if name := next((name for name in names if name not in known), None):
            raise self.place.error(f"{name!r} is no argument, output or dim{suggest(name, known)}")
        for name, spelt, is_pointer, is_const in self.parameters:
            if spelt.removeprefix("std::") not in (types := [*_DTYPES, "T", "R"]):
                problem = f"has the unknown type {spelt!r}{suggest(spelt, types)}"
            elif is_pointer != (name in arrays):
                problem = "must not be a pointer" if is_pointer else "must be a pointer"
            elif is_pointer and not is_const and name not in self.outputs:
                problem = f"is an input, so it must be `const {spelt}*`"
            else:
                continue
            raise self.place.error(f"the parameter {name} of {self.function} {problem}")

    def arrange(self, ctx: Context, inputs: Sequence[Any], attributes: dict[str, Any]) -> Arguments:
        """Allocate the outputs, and lay out the inputs."""
        xp, dtype = ctx.xp, self.key_dtype(ctx, inputs)
        outputs = [
            xp.zeros(pattern.batch_of(meta.shape) + pattern.core_of(meta.shape), meta.dtype)
            for pattern, meta in zip(self.patterns[len(inputs) :], ctx.outputs, strict=True)
        ]
        pairs = zip(self.patterns, inputs, strict=False)
        given = [(pattern, pattern.batch_first(x)) for pattern, x in pairs if x is not None]
        given += zip(self.patterns[len(inputs) :], outputs, strict=True)
        batches = {x.shape[: x.ndim - len(pattern.dims)] for pattern, x in given}
        batch = np.broadcast_shapes(*batches) if len(batches) > 1 else batches.pop()
        # The dims of an optional input that is left out are 0.
        values = {**dict.fromkeys(self.dims, 0), **attributes, "itemsize": dtype.itemsize}
        stacks = {}
        for pattern, x in given:
            core = x.shape[x.ndim - len(pattern.dims) :]
            values |= {str(dim): size for dim, size in zip(pattern.dims, core, strict=True)}
            if pattern.batched:
                spread = x if x.shape == batch + core else xp.broadcast_to(x, batch + core)
                rows = math.prod(batch), math.prod(core)
                stacks[pattern.name] = xp.ascontiguousarray(spread).reshape(rows)
            else:
                values[pattern.name] = xp.ascontiguousarray(x)
        return Arguments(dtype, batch, values, stacks, outputs)

    def argument(self, parameter: Parameter, values: dict[str, Any], key: DType) -> Any:
        """Return a NumPy scalar or an array of the parameter's type, or None for a null pointer."""
        name, dtype = parameter.name, parameter.dtype(key)
        if not parameter.is_pointer:
            return self.number(name, values[name], dtype)
        if name in values and values[name].dtype != dtype:
            raise self.place.error(
                f"{self.function} takes {name} as `{parameter.c_type}*`, but it is "
                f"{values[name].dtype}; change that type, or give the kernel other `dtypes`"
            )
        return values.get(name)

    def result(self, arguments: Arguments) -> Any:
        """Return the outputs as the op does."""
        pairs = zip(self.patterns[len(self.inputs) :], arguments.outputs, strict=True)
        outputs = tuple(pattern.batch_in_place(y) for pattern, y in pairs)
        return outputs[0] if len(outputs) == 1 else outputs
