"""The way in for torch.compile, whose tracer takes a whole call as one node of its graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from phi.core.devices.backend import HOST, get_backend
from phi.core.dispatch import operands, registry
from phi.core.records.op import Op, lengths_of, regroup
from phi.interop.pytorch import autograd, calls


def plan(op: Op, inputs: Sequence[Any], attributes: Sequence[Any]) -> Callable[..., Any]:
    """As `calls.plan`. This runs in the tracer, so it only passes the arguments on."""
    name, lengths = op.name, lengths_of(op.inputs, inputs)
    return lambda *flat: call_op(name, lengths, tuple(attributes), *flat)


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def call_op(name: str, lengths: Any, attributes: Any, *flat: Any) -> Any:
    """Run an op. It is always recorded, since a graph hides whether forward mode is on."""
    # The compiled code guards on the table of keys. Fill that now, or the first run would.
    is_cuda = any(isinstance(x, torch.Tensor) and x.is_cuda for x in flat)
    for backend in (HOST, "gpu") if is_cuda else (HOST,):
        operands.keys[get_backend(backend).xp.ndarray]
    run = calls.plan(registry.get_op(name), regroup(lengths, flat), attributes, autograd.record)
    return run(*flat)
