"""Computing a batch one item at a time, by the op's shape signature."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from phi.testing.cases import Case

MAX_ITEMS = 300


def batch_of(case: Case) -> tuple[int, ...]:
    """Return the batch shape of a case, or () if it cannot be split into items."""
    signature = case.op.shapes
    if signature is None or not all(pattern.batched for pattern in signature.outputs):
        return ()
    pairs = zip(signature.inputs, case.call.kernel_inputs, strict=True)
    return np.broadcast_shapes(*(pattern.batch_of(x.shape) for pattern, x in pairs if x))


def indices(batch: tuple[int, ...], limit: int = MAX_ITEMS) -> list[tuple[Any, ...]]:
    """Return the index of each item or, of too many, of some from the first to the last."""
    count = int(np.prod(batch))
    chosen = np.linspace(0, count - 1, min(count, limit)).round().astype(int)
    return list(zip(*np.unravel_index(chosen, batch), strict=True))


def item_inputs(case: Case, index: tuple[Any, ...]) -> list[Any]:
    """Return the inputs of one item."""
    assert case.op.shapes is not None

    def item(x: Any, filled: Any, pattern: Any) -> Any:
        if x is None or not (own := pattern.batch_of(filled.shape)):
            return x
        return x[(*(i % n for i, n in zip(index[-len(own) :], own, strict=True)), ...)]

    return list(map(item, case.arrays, case.call.kernel_inputs, case.op.shapes.inputs))


def looped(
    case: Case, result: Any, function: Callable[[list[Any]], Any], limit: int = MAX_ITEMS
) -> tuple[Any, Any]:
    """Return some items of a batched result, and what `function` gives for each, both stacked."""
    op, chosen = case.op, indices(batch_of(case), limit)
    items = [op.flatten_result(function(item_inputs(case, index))) for index in chosen]
    stacks = [None if parts[0] is None else np.stack(parts) for parts in zip(*items, strict=True)]
    picked = op.map_result(lambda y: y[tuple(np.transpose(chosen))], result)
    return picked, stacks[0] if len(stacks) == 1 else tuple(stacks)
