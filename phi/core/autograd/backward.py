"""The backward pass: a walk over the recorded graph, from some outputs to the leaves."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextvars import ContextVar
from heapq import heappop, heappush
from typing import Any

from phi.core import hooks
from phi.core.autograd.sums import GradientSum, IndexedGradient, summed
from phi.core.devices.backend import device_of
from phi.core.dtypes import is_complex
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.meta import Meta
from phi.core.tensor import Tensor, meta_of, tensor, unwrap_constant
from phi.core.trace import Edge, Leaf, Node

# What the rules of the running backward pass leave for those that follow them.
notes: ContextVar[dict[Hashable, Any]] = ContextVar("backward_notes")


def backpropagate(seeds: Iterable[tuple[Edge, Any]], release: bool) -> dict[Leaf, Any]:
    """Send gradients from some outputs to the leaves that they reach."""
    token = notes.set({})
    try:
        return _walk(seeds, release)
    finally:
        notes.reset(token)


def _walk(seeds: Iterable[tuple[Edge, Any]], release: bool) -> dict[Leaf, Any]:
    """Visit nodes latest first, so that all the users of a value come before it."""
    pending: dict[Node, dict[int, Any]] = {}
    queue: list[tuple[int, Node]] = []
    leaves: dict[Leaf, Any] = {}
    arrivals: Iterable[tuple[Edge | None, Any]] = seeds
    while True:
        for edge, grad in arrivals:
            if edge is None or grad is None:
                continue
            node, position = edge
            grads = pending.get(node)
            if grads is None:
                grads = pending[node] = {}
                heappush(queue, (-node.order, node))
            earlier = grads.get(position)
            if earlier is None:
                grads[position] = GradientSum(grad) if grad.__class__ is IndexedGradient else grad
                continue
            if earlier.__class__ is not GradientSum:
                earlier = grads[position] = GradientSum(earlier)
            earlier.add(grad)
        if not queue:
            return leaves
        grad = earlier = grads = None  # let go of them before the next rule allocates its own
        node = heappop(queue)[1]
        if isinstance(node, Leaf):
            leaves[node], arrivals = summed(pending.pop(node)[0]), ()
        else:
            arrivals = zip(node.edges, node.pull(pending.pop(node), release), strict=False)


def as_seed(gradient: Any, output: Meta, subject: str) -> Any:
    """Check a caller's gradient for an output, and give it that output's dtype."""
    if gradient.__class__ is not Tensor and device_of(gradient) is None:
        gradient = tensor(gradient, device=str(output.device))
    gradient = unwrap_constant(gradient)
    found = meta_of(gradient)
    if found._key == output._key:
        return gradient
    if (found.shape, found.device) != (output.shape, output.device):
        raise InvalidArgument(
            f"{subject} must have shape {output.shape} on {output.device}, "
            f"got {found.shape} on {found.device}"
        )
    if is_complex(found.dtype) and not is_complex(output.dtype):
        raise InvalidType(f"{subject} must be real, like the value, got {found.dtype}")
    return gradient if found.dtype == output.dtype else hooks.ops.cast(gradient, output.dtype)
