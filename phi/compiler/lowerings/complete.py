"""Algorithms that take any matrix, however hard, and so can be an op's kernel as well."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.compiler import ir, loops, storage
from phi.compiler.ir import Node, Range, select
from phi.compiler.lowering import Block, Strided, mapped, per_item
from phi.compiler.lowerings.jacobi import flat, nested
from phi.compiler.simplifying import c_strides
from phi.core.meta import Meta
from phi.infermeta.thresholds import LARGEST_COMPILED
from phi.transforms.programs import Var

STATUS = np.dtype("int32")


class complete(per_item):
    """The function returns an item's status, which is 0 unless it failed, and then its results."""

    def __init__(self, function: Callable[..., Sequence[Any]]) -> None:
        super().__init__(self._checked, LARGEST_COMPILED, may_fail=True)
        self._algorithm = function

    def _checked(self, *blocks: Block, **attributes: Any) -> Any:
        with ir.graph().under(is_relaxed=True):
            status, *results = self._algorithm(*blocks, **attributes)
        if ir.graph().fills_with_nan:
            results = [mapped(lambda x: select(status.eq(0), x, math.nan), y) for y in results]
        elif not status.equals(0):
            ir.check(status.eq(0))
        return results if results[1:] else results[0]

    def compile(
        self, batch: tuple[int, ...], inputs: Sequence[Meta], outputs: Sequence[Meta], **given: Any
    ) -> Callable[..., list[Any]]:
        """Return a function from arrays of that batch to the results, and any status last."""
        target, lane = inputs[0].device.backend.compiler(), Range(math.prod(batch))
        variables = list(map(Var, inputs))

        def layout(meta: Meta) -> tuple[tuple[int, ...], tuple[Range | None, ...]]:
            item = meta.shape[len(batch) :]
            return (lane.size, *item), (lane, *[None] * len(item))

        def load(var: Var) -> Block:
            memory, (shape, ranges) = (
                storage.Memory.new(var.meta.dtype, 0, var=var),
                layout(var.meta),
            )
            return storage.read_block(Strided(memory.read, 0, c_strides(shape)), shape, ranges)[0]

        with np.errstate(all="ignore"), ir.Graph(target).under(lane=lane, is_relaxed=True):
            status, *results = self._algorithm(*map(load, variables), **given)
            if not status.equals(0):
                results, outputs = [*results, np.array(status)], [*outputs, Meta(batch, STATUS)]
            kernel = loops.Kernel(lane, [], [], [])
            for block, meta in zip(results, outputs, strict=True):
                memory = storage.Memory.new(meta.dtype, math.prod(meta.shape), var=Var(meta))
                kernel.stores.extend(memory.write_block(block[None], *layout(meta)))
                kernel.outputs.append(memory.buffer)
        run = target.compile(kernel)
        order = list(map(variables.index, run.inputs))
        return lambda *arrays: run([arrays[i] for i in order])


def success() -> Node:
    """Return the status of an algorithm that cannot fail."""
    return ir.constant(0, STATUS)


def repeat(
    step: Callable[..., tuple[Node, Sequence[Block]]], is_done: Node, limit: int, *state: Block
) -> tuple[Node, list[Block]]:
    """Apply `is_done, state = step(*state)` until an item is done, at most `limit` times."""

    def on_parts(parts: list[Node]) -> tuple[Node, list[Node]]:
        is_done, blocks = step(*nested(parts, state))
        return is_done, flat(blocks)

    is_done, parts = loops.repeat(on_parts, is_done, flat(state), limit)
    return is_done, nested(parts, state)
