"""The PyTorch bridge: an op that is given torch tensors returns them, inside torch's autograd.

A call takes only the layers that it needs. `memory` runs a program on the tensors' own memory.
Where a gradient or a transform needs it, `autograd` wraps that in a Function. Tensors with no
memory, or with a tracer watching them, reach it through the custom op of `operator`. `dynamo` is
the way in for torch.compile.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import torch

from phi.core.errors import InvalidType, Unavailable
from phi.core.foreign import JitCall, Traced, VmapCall
from phi.core.records.call import BoundOp

if torch.__version__ < "2.8.0.dev0":  # torch compares this as a version
    raise Unavailable(
        f"ops on torch tensors need PyTorch 2.8 or later, but this is {torch.__version__}; "
        "upgrade it, or pass NumPy or CuPy arrays"
    )

from phi.interop.pytorch import calls

__all__ = ["described", "jit", "key", "plan", "vmap"]

described = calls.described


def key(array: Any, /) -> Hashable:
    """Return a tensor's part in the key of a plan. Plans serve every shape."""
    if torch.compiler.is_dynamo_compiling():
        raise Traced
    return array.__class__, array.dtype, array.layout, array.device


def plan(bound: BoundOp, inputs: Sequence[Any], /) -> Callable[..., Any]:
    """Return the function that runs a call on tensors."""
    if torch.compiler.is_dynamo_compiling():
        from phi.interop.pytorch import dynamo

        return dynamo.plan(bound)
    return calls.plan(bound, inputs)


def jit(call: JitCall, /) -> Any:
    """Make a call of a compiled function, as one node of torch's graph."""
    return calls.jit(call)


def vmap(call: VmapCall, /) -> Any:
    """Refuse, since no Tensor of Phi's can hold one of torch's."""
    raise InvalidType(
        "vmap: a mapped argument is a torch Tensor; use torch.vmap, or phi.jit(phi.vmap(f))"
    )
