"""`torch.ops.phi.run`: the custom op through which tracers and fake tensors see any program.

The program is a JSON string, so a graph that holds the op can be cached and saved. Its twin
`run_once` takes those that are not pure, and torch never merges, drops or reorders its calls.
"""

from __future__ import annotations

import dataclasses
import json
import uuid
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch._higher_order_ops import effects

from phi.core.dispatch import registry
from phi.core.errors import NotFound, Unimplemented
from phi.core.meta import Meta
from phi.core.records.op import Op
from phi.interop.compiled import CompiledCall
from phi.interop.programs import Batched, OpCall, Program, Pullback, Pushforward
from phi.interop.pytorch import memory, shapes

_PLAIN = (torch.Tensor, torch.nn.Parameter)
# In the text, where the op's tensors go. Exported programs store these words.
_TENSOR, _META = "tensor", "outline"
_ALIGNMENT = 16  # bytes, which compiled code assumes of a result
# The compiled functions that some graph holds, by names that mean nothing to another process.
_compiled: dict[str, CompiledCall] = {}
_names: dict[CompiledCall, str] = {}


def _compiled_call(name: str) -> CompiledCall:
    if name not in _compiled:
        raise NotFound(
            "this graph holds a function under phi.jit, which runs only in the process that "
            "traced it; export the model again, here"
        )
    return _compiled[name]


_MAKERS: dict[str, Any] = {
    **{cls.__name__: cls for cls in (OpCall, Pullback, Pushforward, Batched, complex, slice)},
    "ellipsis": lambda: ...,
    "op": registry.get_op,
    "jit": _compiled_call,
}

library = torch.library.Library("phi", "DEF")
NAMES = ("run", "run_once")
for _name in NAMES:
    _schema = f"{_name}(str program, Tensor[] tensors) -> Tensor[]"
    # A kernel may wait for the device to learn of a failure, which no CUDA graph can replay.
    library.define(_schema, tags=[torch.Tag.cudagraph_unsafe])
effects._register_effectful_op(torch.ops.phi.run_once.default, effects._EffectType.ORDERED)


def is_watched(arguments: Sequence[Any]) -> bool:
    """Tell whether something has to see a call as an op."""
    for x in arguments:
        if isinstance(x, torch.Tensor) and (x.__class__ not in _PLAIN or x.is_meta):
            return True
    return bool(torch._C._len_torch_dispatch_stack())


def execute(program: Program, arguments: Sequence[Any]) -> list[Any]:
    """Run a program below autograd: directly, unless something has to see it as an op."""
    if torch._C._is_tracing():
        raise Unimplemented("torch.jit.trace cannot record Phi's ops; use torch.export")
    if not is_watched(arguments):
        return memory.run(program.run, arguments)
    dtypes = [y and y[1] for y in shapes.infer(program, arguments)]
    template, tensors = list(arguments), []
    for position, x in enumerate(arguments):
        if isinstance(x, torch.Tensor):
            template[position] = _TENSOR
            tensors.append(x)
        elif isinstance(x, Meta):  # a tensor with no memory carries its shape through the graph
            template[position] = _META
            device = "cpu" if x.device.number is None else f"cuda:{x.device.number}"
            one = torch.empty((), dtype=memory.TORCH_DTYPES[x.dtype], device=device)
            tensors.append(one.expand(x.shape))
    # Torch's caches key on this text. With the dtypes in it, they notice an edit to the spec.
    text = json.dumps([program, template, list(map(str, dtypes))], default=_encode)
    outputs = iter(
        (torch.ops.phi.run if program.is_pure else torch.ops.phi.run_once)(text, tensors)
    )
    return [dtype and next(outputs) for dtype in dtypes]


def decode(text: str, tensors: Sequence[Any]) -> tuple[Program, list[Any]]:
    """Turn the arguments of the custom op back into a program and its arguments."""
    program, template = _parse(text)
    inner: Any = program
    while not isinstance(inner, OpCall | CompiledCall):
        inner = inner.program
    if isinstance(inner, OpCall) and inner.op is not registry.get_op(inner.op.name):
        _parse.cache_clear()  # its library has been loaded again
        program, template = _parse(text)
    arguments = list(template)
    places = (position for position, x in enumerate(template) if x in (_TENSOR, _META))
    for position, x in zip(places, tensors, strict=True):
        arguments[position] = x if template[position] == _TENSOR else memory.described(x)
    return program, arguments


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[Program, list[Any]]:
    def make(node: dict[str, Any]) -> Any:
        [(name, fields)] = node.items()
        return _MAKERS[name](*map(_as_tuples, fields))

    program, template, _ = json.loads(text, object_hook=make)
    return program, template


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def _encode(value: Any) -> Any:
    if isinstance(value, np.dtype):
        return value.name
    if isinstance(value, Op):
        return {"op": [value.name]}
    if isinstance(value, CompiledCall):
        name = _names.setdefault(value, uuid.uuid4().hex)
        _compiled[name] = value
        return {"jit": [name]}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, slice):
        return {"slice": [value.start, value.stop, value.step]}
    if value is ...:
        return {"ellipsis": []}
    fields = [getattr(value, field.name) for field in dataclasses.fields(value) if field.init]
    return {type(value).__name__: fields}


def _run(text: str, tensors: list[Any]) -> list[Any]:
    program, arguments = decode(text, tensors)
    outputs = [y.contiguous() for y in memory.run(program.run, arguments) if y is not None]
    return [y.clone() if y.storage_offset() or y.data_ptr() % _ALIGNMENT else y for y in outputs]


def _run_on_shapes(text: str, tensors: list[Any]) -> list[Any]:
    like = next((x for x in tensors if x.device.type != "cpu"), tensors[0])
    return [
        like.new_empty(
            [torch.library.get_ctx().new_dynamic_size() if dim is None else dim for dim in shape],
            dtype=dtype,
        )
        for shape, dtype in filter(None, shapes.infer(*decode(text, tensors)))
    ]


for _name in NAMES:
    library.impl(_name, _run, "CompositeExplicitAutograd")
    torch.library.register_fake(f"phi::{_name}", _run_on_shapes, lib=library)
