"""The kernels that a spec gives as CUDA C. Generated libraries name the two public classes."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from phi.backends.gpu import launch_shape
from phi.backends.gpu.compiler import DEFAULT_SHARED_BYTES, most_shared_bytes
from phi.core.devices.context import Context
from phi.core.dispatch import registry
from phi.core.dtypes import DType, is_complex, is_half, is_inexact, real_of
from phi.core.errors import InvalidArgument, suggest
from phi.core.records.op import Op
from phi.core.records.reference import Place

_C_TYPES = {
    "bool": ("bool",),
    "int8": ("signed char", "int8_t"),
    "int16": ("short", "int16_t"),
    "int32": ("int", "int32_t"),
    "int64": ("long long", "long long int", "int64_t", "ptrdiff_t"),
    "uint8": ("unsigned char", "uint8_t"),
    "uint16": ("unsigned short", "uint16_t"),
    "uint32": ("unsigned int", "unsigned", "uint32_t"),
    "uint64": ("unsigned long long", "uint64_t", "size_t"),
    "float16": ("float16",),
    "float32": ("float",),
    "float64": ("double",),
    "complex64": ("complex<float>",),
    "complex128": ("complex<double>",),
}
_DTYPES = {spelt: np.dtype(name) for name, spellings in _C_TYPES.items() for spelt in spellings}
_NUMBER_KINDS = ("bool", "int", "float", "scalar")


class _Declared:
    """What both kinds share. An instance is called as any kernel is."""

    def __init__(self, place: Place, op: Op | str, names: Collection[str]) -> None:
        self.place = place
        self.op = record = registry.get_op(op)
        self.inputs = [item for item in record.inputs if record.goes_to_kernel(item.name)]
        self.outputs = [item.name for item in record.outputs]
        self.compiled: dict[tuple[DType, ...], Any] = {}
        if record.infer is None:
            raise place.error("a CUDA kernel needs infer_meta, to allocate its outputs")
        if record.has_list_input or any(item.is_list for item in record.outputs):
            raise place.error("a CUDA kernel cannot take or return a Tensor[]")
        if name := next((name for name in self.outputs if name not in names), None):
            raise place.error(f"the CUDA source never assigns the output {name!r}")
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
                raise self.place.error(f"CUDA cannot take {item.name}, which is not a number")

    def number(self, name: str, value: Any, dtype: DType) -> Any:
        """Convert a launch argument, unless that would change more than its precision."""
        allowed = {bool: "biufc", int: "iufc", float: "fc", complex: "c"}.get(type(value), "")
        try:
            if dtype.kind in allowed:
                return dtype.type(value)
        except OverflowError:
            pass
        raise InvalidArgument(
            f"{self.op.name}: {name}={value!r} does not fit the `{_c_type(dtype)}` "
            f"of the CUDA kernel at {self.place}"
        )

    @contextmanager
    def compiling(self, ctx: Context, dtype: DType) -> Iterator[None]:
        """Report what the compiler refuses at the spec's line."""
        try:
            yield
        except ctx.xp.cuda.compiler.CompileException as error:
            log = error.get_message().strip()
            raise self.place.error(f"the CUDA source fails for {dtype}:\n{log}") from None


class Elementwise(_Declared):
    """Statements on one element of each array. CuPy supplies the loop, for any strides."""

    def __init__(self, place: Place, op: Op | str, source: str, names: Collection[str]) -> None:
        super().__init__(place, op, names)
        self.source, self.names = source, names
        self.require_numbers(names)
        if any(item.optional for item in self.inputs):
            raise place.error("`elementwise` cannot take an optional input; use `cuda`")
        if shapes := self.op.shapes:
            pairs = zip(self.op.inputs, shapes.inputs, strict=True)
            read = [pattern for item, pattern in pairs if item in self.inputs]
            if len({str(pattern) for pattern in (*read, *shapes.outputs)}) > 1:
                raise place.error("`elementwise` needs one shape throughout, as in (...) -> (...)")

    def __call__(self, ctx: Context, /, *arrays: Any, **attributes: Any) -> Any:
        """Run the statements."""
        dtype = self.key_dtype(ctx, arrays)
        numbers = [
            self.number(item.name, value, _natural_dtype(item.kind, value, dtype))
            for item, value in ((item, attributes[item.name]) for item in self.attributes)
        ]
        outputs = [ctx.empty(position) for position in range(len(self.outputs))]
        key = (dtype, *(value.dtype for value in (*arrays, *numbers, *outputs)))
        if (kernel := self.compiled.get(key)) is None:
            kernel = self.compiled[key] = self._kernel(ctx, *key)
        with self.compiling(ctx, dtype):
            kernel(*arrays, *numbers, *outputs)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _kernel(self, ctx: Context, dtype: DType, *dtypes: DType) -> Any:
        # The statements get a function of their own, since CuPy's loop reserves `i` and `n`.
        names = [item.name for item in self.inputs] + [item.name for item in self.attributes]
        count, parameters = len(names), []
        for position, (name, own) in enumerate(zip(names + self.outputs, dtypes, strict=True)):
            spelt = f"const {_c_type(own)}" if position < count else f"{_c_type(own)}&"
            parameters.append(f"{spelt} {name}" if name in self.names else spelt)
        function = (
            f"{_headers(dtypes)}namespace phi {{\n{_aliases(dtype)}"
            f"__device__ inline void element({', '.join(parameters)}) {{\n"
            f'#line 1 "elementwise"\n{self.source}\n;}}\n}}\n'
        )
        slots = [f"slot{position}" for position in range(len(dtypes))]
        typed = [f"{own.name} {slot}" for own, slot in zip(dtypes, slots, strict=True)]
        return ctx.xp.ElementwiseKernel(
            ", ".join(typed[:count]),
            ", ".join(typed[count:]),
            f"phi::element({', '.join(slots)})",
            re.sub(r"\W", "_", f"phi_{self.op.name}", flags=re.ASCII),
            preamble=function,
        )


class _Parameter(NamedTuple):
    name: str
    c_type: str
    is_pointer: bool
    is_const: bool

    def dtype(self, key: DType) -> DType:
        return {**_DTYPES, "T": key, "R": _real(key)}[self.c_type]


class Raw(_Declared):
    """A `__global__` function, whose parameters are filled in by name.

    It sees C-contiguous arrays whose batch dims are broadcast and flattened into one, and outputs
    that start as zeros. A batch that is too large for one launch is split.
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
        launch: Mapping[str, Callable[[Mapping[str, Any]], Any]],
    ) -> None:
        super().__init__(place, op, names)
        self.source, self.function, self.is_template = source, function, is_template
        self.parameters = [_Parameter(*parameter) for parameter in parameters]
        self.launch = launch
        if self.op.shapes is None:
            raise place.error("a `cuda` kernel needs infer_meta.shape, which names its dims")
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
        if "batch" not in names and any(pattern.batched for pattern in self.patterns):
            raise self.place.error(
                f"neither {self.function} nor its grid uses `batch`, so only one item would be done"
            )
        for name, c_type, is_pointer, is_const in self.parameters:
            if c_type not in (types := [*_DTYPES, "T", "R"]):
                problem = f"has the unknown type {c_type!r}{suggest(c_type, types)}"
            elif is_pointer != (name in arrays):
                problem = "must not be a pointer" if is_pointer else "must be a pointer"
            elif is_pointer and not is_const and name not in self.outputs:
                problem = f"is an input, so it must be `const {c_type}*`"
            else:
                continue
            raise self.place.error(f"the parameter {name} of {self.function} {problem}")

    def __call__(self, ctx: Context, /, *inputs: Any, **attributes: Any) -> Any:
        """Launch the function."""
        xp, dtype = ctx.xp, self.key_dtype(ctx, inputs)
        outputs = [xp.zeros(meta.shape, meta.dtype) for meta in ctx.outputs]
        pairs = zip(self.patterns, [*inputs, *outputs], strict=True)
        given = [(pattern, x) for pattern, x in pairs if x is not None]
        batch = np.broadcast_shapes(*(pattern.batch_of(x.shape) for pattern, x in given))
        # The dims of an optional input that is left out are 0.
        values = {**dict.fromkeys(self.dims, 0), **attributes, "itemsize": dtype.itemsize}
        count, whole, stacks = math.prod(batch), {}, {}
        for pattern, x in given:
            core = x.shape[x.ndim - len(pattern.dims) :]
            values |= {str(dim): size for dim, size in zip(pattern.dims, core, strict=True)}
            if pattern.batched:
                spread = xp.ascontiguousarray(xp.broadcast_to(x, batch + core))
                stacks[pattern.name] = spread.reshape(count, math.prod(core))
            else:
                whole[pattern.name] = xp.ascontiguousarray(x)
        widest = max((x.shape[1] for x in stacks.values()), default=0)
        try:
            parts = launch_shape.split(self.launch, values, count, widest, self.can_split)
        except InvalidArgument as error:
            raise InvalidArgument(f"{self.op.name}: {error} (at {self.place})") from None
        for items, shape in parts:
            part = {name: x[items] for name, x in stacks.items()}
            named = {**values, **whole, **part, "batch": items.stop - items.start}
            arguments = tuple(self._argument(item, named, dtype) for item in self.parameters)
            kernel = self._kernel(ctx, dtype)
            if shape.shared and shape.shared + kernel.shared_size_bytes > DEFAULT_SHARED_BYTES:
                self._allow_shared(ctx, kernel, shape.shared)
            kernel(shape.grid, shape.block, arguments, shared_mem=shape.shared)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _argument(self, parameter: _Parameter, values: Mapping[str, Any], key: DType) -> Any:
        name, dtype = parameter.name, parameter.dtype(key)
        if not parameter.is_pointer:
            return self.number(name, values[name], dtype)
        if name not in values:
            return np.uintp(0)
        if values[name].dtype != dtype:
            raise self.place.error(
                f"{self.function} takes {name} as `{parameter.c_type}*`, but it is "
                f"{values[name].dtype}; change that type, or give the kernel other `dtypes`"
            )
        return values[name]

    def _kernel(self, ctx: Context, dtype: DType) -> Any:
        key: Any = dtype, ctx.device.number
        if (kernel := self.compiled.get(key)) is None:
            used = [dtype, *(parameter.dtype(dtype) for parameter in self.parameters)]
            name = f"{self.function}<T>" if self.is_template else self.function
            code = _headers(used) + _aliases(dtype) + self.source
            with self.compiling(ctx, dtype):
                module = ctx.xp.RawModule(code=code, name_expressions=[name])
                kernel = self.compiled[key] = module.get_function(name)
        return kernel

    def _allow_shared(self, ctx: Context, kernel: Any, wanted: int) -> None:
        most = most_shared_bytes(ctx.xp.cuda.runtime.getDevice())
        static = kernel.shared_size_bytes
        if wanted + static > most:
            beside = f", beside {static} that the source declares" * bool(static)
            raise InvalidArgument(
                f"{self.op.name}: shared comes to {wanted} bytes{beside}, but this GPU has {most} "
                f"(at {self.place}); limit the kernel with `when`"
            )
        kernel.max_dynamic_shared_size_bytes = most - static


def _c_type(dtype: DType) -> str:
    return _C_TYPES[dtype.name][0]


def _real(dtype: DType) -> DType:
    """Return `R`, the type of real numbers beside arrays of this dtype."""
    return np.promote_types(real_of(dtype), np.float32) if is_inexact(dtype) else np.dtype(float)


def _natural_dtype(kind: str, value: Any, key: DType) -> DType:
    """Type an attribute. A Scalar is as weak as a Python number, so 1 / s never truncates."""
    if isinstance(value, complex):
        return np.promote_types(_real(key), np.complex64)
    if isinstance(value, float) or (kind == "scalar" and key.kind in "fc"):
        return _real(key)
    return np.dtype(bool if isinstance(value, bool) else np.int64)


def _aliases(dtype: DType) -> str:
    return f"using T = {_c_type(dtype)};\nusing R = {_c_type(_real(dtype))};\n"


def _headers(dtypes: Sequence[DType]) -> str:
    """Include only what these dtypes need, since each header slows the compiler down."""
    has_complex = any(is_complex(dtype) for dtype in dtypes)
    has_half = any(is_half(dtype) for dtype in dtypes)
    return (
        "#include <cupy/complex.cuh>\n" * has_complex + "#include <cupy/float16.cuh>\n" * has_half
    )
