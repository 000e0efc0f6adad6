"""The way in for torch.compile, whose tracer takes a whole call as one node of its graph."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch._dynamo.types import FrameAction, FrameExecStrategy

from phi.core.devices.backend import HOST, get_backend
from phi.core.dispatch import registry
from phi.core.dispatch.keys import keys
from phi.core.records.call import BoundOp
from phi.interop.programs import OpCall
from phi.interop.pytorch import autograd, calls


def plan(bound: BoundOp) -> Callable[..., Any]:
    """As `calls.plan`. This runs in the tracer, so it only passes the arguments on."""
    name, lengths, attributes = bound.op.name, bound.lengths, tuple(bound.attributes.values())
    return lambda *flat: call_op(name, lengths, attributes, *flat)


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def call_op(name: str, lengths: Any, attributes: Any, *flat: Any) -> Any:
    """Run an op. It is always recorded, since a graph hides whether forward mode is on."""
    # The compiled code guards on the table of keys. Fill that now, or the first run would.
    is_cuda = any(isinstance(x, torch.Tensor) and x.is_cuda for x in flat)
    for backend in (HOST, "gpu") if is_cuda else (HOST,):
        keys[get_backend(backend).xp.ndarray]
    bound = OpCall(registry.get_op(name), lengths, attributes).bound
    return calls.plan(bound, flat, autograd.record)(*flat)


@torch.compiler.disable(reason="phi.jit checks at each call what its function reads")  # type: ignore[untyped-decorator]
def call_untraced(function: Any, args: Any, kwargs: Any) -> Any:
    """Call a function under `phi.jit` between two of torch's graphs."""
    # All such functions share one code object, which torch would compile again for each of them.
    skip = FrameExecStrategy(FrameAction.SKIP, FrameAction.SKIP)
    torch._C._dynamo.eval_frame.set_code_exec_strategy(function.__code__, skip)
    return function(*args, **kwargs)
