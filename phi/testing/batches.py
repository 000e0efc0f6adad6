"""Computing a batch one item at a time, to check a batched kernel or `vmap` against."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from phi import transforms
from phi.testing.cases import Case, draw
from phi.testing.compare import assert_close
from phi.testing.gradients import subsets, substituted
from phi.testing.routes import Route, fetch, observe

MAX_ITEMS = 300
VMAP_ITEMS = 3


def batch_of(case: Case) -> tuple[int, ...]:
    """Return the batch shape of a case, or () if it cannot be split into items."""
    signature = case.op.shapes
    if not (signature and signature.is_batch_first and all(p.batched for p in signature.outputs)):
        return ()
    pairs = zip(signature.inputs, case.call.kernel_inputs, strict=True)
    return np.broadcast_shapes(*(pattern.batch_of(x.shape) for pattern, x in pairs if x))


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
    op, batch = case.op, batch_of(case)
    count = math.prod(batch)  # of too many items, take some from the first to the last
    flat = np.linspace(0, count - 1, min(count, limit)).round().astype(int)
    positions = np.unravel_index(flat, batch)
    chosen = zip(*positions, strict=True)
    items = [op.flatten_result(function(item_inputs(case, index))) for index in chosen]
    stacks = [None if parts[0] is None else np.stack(parts) for parts in zip(*items, strict=True)]
    picked = op.map_result(lambda y: y[positions], result)
    return picked, stacks[0] if len(stacks) == 1 else tuple(stacks)


def check_vmap(route: Route, case: Case) -> None:
    """Map over each subset of the inputs, along their first and last axes in turn."""
    if not all(meta is None or meta.is_known for meta in case.call.outputs):
        route.report.skip("vmap: the shapes of the outputs depend on the values")
        return

    def run(mapped: Sequence[int], *arguments: Any) -> dict[str, Any]:
        inputs = substituted(list(map(route.put, case.arrays)), mapped, arguments)
        return observe(case, route.apply(case, inputs))

    draws = [draw(case.call, route.report.seed, f"vmap {i}").arrays for i in range(VMAP_ITEMS)]
    present = [position for position, x in enumerate(case.arrays) if x is not None]
    for turn, mapped in enumerate(subsets(present)):
        axis = -((turn + case.size) % 2)
        source = f"a loop over {', '.join(case.call.declared[i].name for i in mapped)}"
        with route.checking("vmap", case):
            items = [run(mapped, *(route.put(arrays[i]) for i in mapped)) for arrays in draws]
            stacks = [route.put(np.stack([arrays[i] for arrays in draws], axis)) for i in mapped]
            for name, got in transforms.vmap(partial(run, mapped), in_axes=axis)(*stacks).items():
                want = np.stack([fetch(item[name]) for item in items])
                assert_close(name, fetch(got), want, source, case)
