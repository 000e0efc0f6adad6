"""What a kernel returned: checking it against InferMeta, and giving it memory of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from phi.core.devices import memory
from phi.core.devices.backend import Backend
from phi.core.dtypes import promoted
from phi.core.errors import PreconditionNotMet
from phi.core.meta import Meta
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel
from phi.core.records.op import Op
from phi.core.tensor import Tensor, storage


def check_outputs(
    op: Op, kernel: Kernel, backend: Backend, result: Any, expected: Sequence[Meta | None]
) -> list[Any]:
    """Return the arrays of a result, flat, or raise if they are not the expected ones."""

    def fault(problem: str) -> PreconditionNotMet:
        return PreconditionNotMet(f"{op.name}: kernel {kernel.name} ({kernel.source}) {problem}")

    names = [output.name for output in op.outputs]
    is_sequence = isinstance(result, tuple | list)
    if not op.returns_one_array and not is_sequence:
        raise fault(f"must return a sequence for {', '.join(names)}, got {type(result).__name__}")
    if len(names) > 1 and len(result) != len(names):
        raise fault(f"must return {len(names)} outputs ({', '.join(names)}), got {len(result)}")
    arrays = op.flatten_result(result)
    if not expected:  # a backward_op may have no InferMeta
        return arrays
    if len(arrays) != len(expected):
        raise fault(f"returned {len(arrays)} arrays, but InferMeta gives {len(expected)}")
    if len(arrays) != len(names):
        names = [f"output {position}" for position in range(len(arrays))]
    optional = {output.name for output in op.outputs if output.optional or op.is_gradient}
    for name, array, meta in zip(names, arrays, expected, strict=True):
        if meta is None or (array is None and name in optional):
            continue
        if problem := _mismatch(backend, array, meta, kernel.jit):
            raise fault(f"returned {problem} for {name}, but InferMeta gives {meta}")
    return arrays


def _mismatch(backend: Backend, array: Any, meta: Meta, is_traced: bool) -> str | None:
    if type(array) in (bool, int, float, complex):
        fits = meta.ndim == 0 and promoted(meta.dtype, array) == meta.dtype
        return None if fits else f"the number {array!r}"
    is_array = backend.owns(type(array)) or isinstance(array, np.generic)
    if not is_array and not (is_traced and isinstance(array, Tensor)):
        return f"a {type(array).__module__}.{type(array).__name__}, not a {backend.name} array,"
    fits = len(array.shape) == meta.ndim and all(
        dim == size for dim, size in zip(meta.shape, array.shape, strict=True) if type(dim) is int
    )
    if not fits:
        return f"shape {array.shape}"
    return None if array.dtype == meta.dtype else f"dtype {array.dtype}"


def apart(output: Any, inputs: Sequence[Any], lent: list[int]) -> Any:
    """Copy an output if it shares memory with an input at one of the positions `lent`."""
    array = storage(output)
    for position in lent:
        if memory.may_alias(array, inputs[position]):
            return output.copy()
    return output


def all_apart(call: Call, result: Any, inputs: Sequence[Any], lent: list[int]) -> Any:
    """Keep outputs apart from those inputs and, unless they will be Tensors, from each other."""
    owners: set[int] = set()

    def own(output: Any) -> Any:
        owner = id(memory.owner_of(storage(output)))
        if owner in owners and Tensor not in call.types:
            return output.copy()
        owners.add(owner)
        return apart(output, inputs, lent)

    return call.op.map_result(own, result)
