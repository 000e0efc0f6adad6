"""Traces, which follow the ops that a program calls, and the graph in which a tape records them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, Self, TypeAlias

from phi.core.devices.backend import HOST
from phi.core.errors import PhiError
from phi.core.meta import Meta
from phi.core.records.call import Call

# One clock orders traces and nodes: whatever is made later has the larger number.
clock = itertools.count(1)
# The trace of the transform whose function is running now, if there is one.
innermost: ContextVar[Trace | None] = ContextVar("innermost_trace", default=None)


class Trace:
    """One running transform. All that a program does to its Tensors arrives at one of its methods.

    It is active until the end of its `with` block.
    """

    # False if a Tensor of this trace stands for many values, as under vmap.
    holds_one_value = True
    adjective = "traced"  # what such a Tensor prints in place of its values
    device: Any = None  # that of the transform's arguments, if they are not on the host

    def __init__(self, level: int | None = None) -> None:
        self.level = next(clock) if level is None else level
        self.is_active = True
        self._enclosing: Trace | None = None

    def __enter__(self) -> Self:
        self._enclosing = innermost.get()
        innermost.set(self)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if kind is ValueError and error and isinstance(error.__cause__, PhiError):
            # NumPy's `a[i] = t` hides our error behind one about sequences.
            error.add_note("A NumPy array cannot hold this Tensor; make the array with phi.numpy.")
        innermost.set(self._enclosing)
        self.is_active, self._enclosing = False, None

    def with_enclosing(self) -> Iterator[Trace]:
        """Yield this trace, and then those of the transforms inside which it is running."""
        yield self
        if self._enclosing:
            yield from self._enclosing.with_enclosing()

    @property
    def nearest_device(self) -> Any:
        """Its `device`, or else that of the innermost trace around it that has one."""
        return next(filter(None, (trace.device for trace in self.with_enclosing())), None)

    def place_beside(self, metas: Iterable[Meta]) -> None:
        """Note the device of some arguments, where loops and `phi.numpy` then make arrays."""
        for meta in metas:
            if meta.device and meta.device.backend.name != HOST:
                self.device = meta.device

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        """Apply one of Python's operators, for a Tensor of this trace that stands for a number."""
        return op(*operands)

    def augment(self, tensor: Any, new: Any) -> Any:
        """Finish `tensor += v` or its like, for a Tensor of this trace, given the new value."""
        return tensor._rebind(new)

    def is_recording(self) -> bool:
        """Tell whether this trace follows the calls that are made now."""
        return self.is_active

    def has_rule(self, call: Call, inputs: Sequence[Any]) -> bool:
        """Tell whether to take an op that is written in other ops whole, and not as its parts."""
        return True

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Peel this trace off the inputs, run the call on what is left, and wrap the result."""
        raise NotImplementedError

    def create(self, call: Call) -> Any:
        """Run an op that has no inputs, such as `zeros`. The innermost trace is asked."""
        return call.run() if self._enclosing is None else self._enclosing.create(call)

    def read(self, tensor: Any, all_items: bool) -> Any:
        """Return the value under one of this trace's Tensors, for `.item()` or an `if`.

        With `all_items`, the reader can do with the values of a whole batch.
        """
        return tensor._value


class Node:
    """A step of a computation. It points only at earlier nodes, so graphs have no cycles."""

    __slots__ = ("edges", "order")

    edges: Sequence[Edge | None]  # for each input, where its gradient goes
    order: int

    def pull(self, grads: dict[int, Any], release: bool) -> Sequence[Any]:
        """Turn the gradients of the outputs that were used into those of the inputs, None if zero.

        With `release`, this is the last time, so the saved values can go.
        """
        raise NotImplementedError


class Leaf(Node):
    """A value with respect to which gradients are taken."""

    __slots__ = ("grad",)

    def __init__(self) -> None:
        self.order = next(clock)
        self.grad: Any = None


Edge: TypeAlias = tuple[Node, int]  # a node and one of its outputs
