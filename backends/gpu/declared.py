"""The kernels that a spec gives as CUDA C. Generated libraries name the two public classes."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from phi.backends.common.declared import Declared, Function, c_type, real_type
from phi.backends.gpu import launch_shape
from phi.backends.gpu.compiler import DEFAULT_SHARED_BYTES, most_shared_bytes
from phi.core.devices.context import Context
from phi.core.dtypes import DType, is_complex, is_half, is_inexact
from phi.core.errors import InvalidArgument
from phi.core.records.op import Op
from phi.core.records.reference import Place


class Elementwise(Declared):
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
        with _compiling(ctx, self.place, dtype):
            kernel(*arrays, *numbers, *outputs)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _kernel(self, ctx: Context, dtype: DType, *dtypes: DType) -> Any:
        # The statements get a function of their own, since CuPy's loop reserves `i` and `n`.
        names = [item.name for item in self.inputs] + [item.name for item in self.attributes]
        count, parameters = len(names), []
        for position, (name, own) in enumerate(zip(names + self.outputs, dtypes, strict=True)):
            spelt = f"const {c_type(own)}" if position < count else f"{c_type(own)}&"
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


class Raw(Function):
    """A `__global__` function. A batch that is too large for one launch is split."""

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
        super().__init__(place, op, source, names, function, is_template, parameters)
        self.launch = launch
        if "batch" not in names and any(pattern.batched for pattern in self.patterns):
            raise place.error(
                f"neither {self.function} nor its grid uses `batch`, so only one item would be done"
            )

    def __call__(self, ctx: Context, /, *inputs: Any, **attributes: Any) -> Any:
        """Launch the function."""
        arguments = self.arrange(ctx, inputs, attributes)
        dtype, count, values = arguments.dtype, math.prod(arguments.batch), arguments.values
        try:
            parts = launch_shape.split(self.launch, values, count, arguments.widest, self.can_split)
        except InvalidArgument as error:
            raise InvalidArgument(f"{self.op.name}: {error} (at {self.place})") from None
        for items, shape in parts:
            part = {name: x[items] for name, x in arguments.stacks.items()}
            named = {**values, **part, "batch": items.stop - items.start}
            given = (self.argument(item, named, dtype) for item in self.parameters)
            filled = tuple(np.uintp(0) if x is None else x for x in given)
            kernel = self._kernel(ctx, dtype)
            if shape.shared and shape.shared + kernel.shared_size_bytes > DEFAULT_SHARED_BYTES:
                self._allow_shared(ctx, kernel, shape.shared)
            kernel(shape.grid, shape.block, filled, shared_mem=shape.shared)
        return self.result(arguments)

    def _kernel(self, ctx: Context, dtype: DType) -> Any:
        key: Any = dtype, ctx.device.number
        if (kernel := self.compiled.get(key)) is None:
            used = [dtype, *(parameter.dtype(dtype) for parameter in self.parameters)]
            code = _headers(used) + _aliases(dtype) + self.source
            with _compiling(ctx, self.place, dtype):
                module = ctx.xp.RawModule(code=code, name_expressions=[self.instance])
                kernel = self.compiled[key] = module.get_function(self.instance)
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


@contextmanager
def _compiling(ctx: Context, place: Place, dtype: DType) -> Iterator[None]:
    """Report what the compiler refuses at the spec's line."""
    try:
        yield
    except ctx.xp.cuda.compiler.CompileException as error:
        log = error.get_message().strip()
        raise place.error(f"the CUDA source fails for {dtype}:\n{log}") from None


def _natural_dtype(kind: str, value: Any, key: DType) -> DType:
    """Type an attribute. A Scalar is as weak as a Python number, so 1 / s never truncates."""
    if isinstance(value, complex):
        return np.promote_types(real_type(key), np.complex64)
    if isinstance(value, float) or (kind == "scalar" and is_inexact(key)):
        return real_type(key)
    return np.dtype(bool if isinstance(value, bool) else np.int64)


def _aliases(dtype: DType) -> str:
    return f"using T = {c_type(dtype)};\nusing R = {c_type(real_type(dtype))};\n"


def _headers(dtypes: Sequence[DType]) -> str:
    """Include only what these dtypes need, since each header slows the compiler down."""
    names = ["complex"] * any(map(is_complex, dtypes))
    names += sorted({dtype.name for dtype in dtypes if is_half(dtype)})
    return "".join(f"#include <cupy/{name}.cuh>\n" for name in names)
