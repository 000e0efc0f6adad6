"""Traces, and the graph that reverse mode records and walks."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any, TypeAlias

from phi.core import hooks

if TYPE_CHECKING:
    from phi.core.records.call import Call

# One clock orders traces and nodes: whatever is made later has the larger number.
clock = itertools.count(1)


class Trace:
    """One running transform. An op gives its call to the trace with the highest level."""

    # False if a Tensor of this trace stands for many values, as under vmap.
    holds_one_value = True

    def __init__(self, level: int | None = None) -> None:
        self.level = next(clock) if level is None else level
        self.is_active = True

    def is_recording(self) -> bool:
        """Tell whether this trace follows the calls that are made now."""
        return self.is_active

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Peel this trace off the inputs, run the call on what is left, and wrap the result."""
        raise NotImplementedError


class Node:
    """A step of a computation. It points only at earlier nodes, so graphs have no cycles."""

    __slots__ = ("edges", "order", "width")

    edges: Sequence[Edge | None]  # for each input, where its gradient goes
    order: int
    width: int  # the number of outputs

    def pull(self, grads: list[Any]) -> Sequence[Any]:
        """Turn the gradients of the outputs into those of the inputs. None is zero."""
        raise NotImplementedError

    def release(self) -> None:
        """Let go of whatever was saved for `pull`."""


class Leaf(Node):
    """A value with respect to which gradients are taken."""

    __slots__ = ("grad",)

    def __init__(self) -> None:
        self.order = next(clock)
        self.width = 1
        self.grad: Any = None


Edge: TypeAlias = tuple[Node, int]  # a node and one of its outputs


def backpropagate(seeds: Iterable[tuple[Edge, Any]], release: bool) -> dict[Leaf, Any]:
    """Send gradients from some outputs to the leaves that they reach.

    Nodes are visited latest first, so all the users of a value come before it.
    """
    pending: dict[Node, list[Any]] = {}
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
                grads = pending[node] = [None] * node.width
                heappush(queue, (-node.order, node))
            earlier = grads[position]
            grads[position] = grad if earlier is None else hooks.accumulate(earlier, grad)
        if not queue:
            return leaves
        grad = earlier = grads = None  # let go of them before the next rule allocates its own
        node = heappop(queue)[1]
        if isinstance(node, Leaf):
            leaves[node], arrivals = pending.pop(node)[0], ()
        else:
            arrivals = zip(node.edges, node.pull(pending.pop(node)), strict=True)
            if release:
                node.release()
