"""Running a kernel that handles one item over a whole batch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.devices.failures import Policy, using
from phi.core.dispatch.outputs import check_outputs
from phi.core.errors import Unimplemented
from phi.core.meta import Meta
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel


def item_outputs(call: Call) -> tuple[Meta, ...]:
    """Return the Metas of one item's outputs."""
    assert call.op.shapes is not None
    pairs = zip(call.op.shapes.outputs, call.kernel_outputs, strict=True)
    return tuple(Meta(pattern.core_of(m.shape), m.dtype) for pattern, m in pairs)


def batch_of(call: Call) -> tuple[int, ...]:
    """Return the shape of the batch, over which a kernel for one item is run."""
    op = call.op
    assert op.shapes is not None
    pairs = zip(op.shapes.inputs, call.kernel_inputs, strict=True)
    batch = np.broadcast_shapes(*(p.batch_of(meta.shape) for p, meta in pairs if meta))
    if batch and not all(pattern.batched for pattern in op.shapes.outputs):
        raise Unimplemented(f"{op.name}: a kernel for one item needs `...` in every output's shape")
    return batch


def over_batch(
    call: Call, kernel: Kernel, item: Callable[..., Any], ctx: Context
) -> Callable[..., Any]:
    """Broadcast the inputs by the shape signature, and call `item` for each batch index."""
    op, xp, backend = call.op, ctx.xp, ctx.device.backend
    assert op.shapes is not None
    (patterns, output_patterns), batch = op.shapes, batch_of(call)
    shapes = [
        (*batch, *p.core_of(meta.shape)) if meta and p.batched else None
        for p, meta in zip(patterns, call.kernel_inputs, strict=True)
    ]
    expected = item_outputs(call)

    def run(*inputs: Any) -> Any:
        spread = [
            (x, False) if shape is None else (xp.broadcast_to(p.batch_first(x), shape), True)
            for x, p, shape in zip(inputs, patterns, shapes, strict=True)
        ]
        results = [xp.zeros(meta.shape, dtype=meta.dtype) for meta in ctx.outputs]
        outputs = [p.batch_first(y) for p, y in zip(output_patterns, results, strict=True)]
        status = np.zeros(batch, np.int64)
        reasons: list[str] = []
        # So that each failure arrives here, with its index, and none is left for after a replay.
        with using(Policy("raise", [])):
            for index in np.ndindex(batch):
                at = (*index, ...)
                arguments = [x[at] if is_batched else x for x, is_batched in spread]
                try:
                    result = item(*arguments)
                except Exception as error:
                    if not _is_numerical(error, xp, arguments):
                        error.add_note(f"This happened in {op.name}, for item {list(index)}.")
                        raise
                    reasons.append(f"failed: {error}")
                    status[index] = len(reasons)
                    continue
                # Every item is checked, because assignment would broadcast or cast a wrong one.
                arrays = check_outputs(op, kernel, backend, result, expected)
                for output, array in zip(outputs, arrays, strict=True):
                    output[at] = array
        if reasons:
            ctx.report(backend.from_host(status), lambda code: reasons[code - 1], *outputs)
        return results[0] if len(results) == 1 else tuple(results)

    return run


def _is_numerical(error: Exception, xp: Any, arguments: list[Any]) -> bool:
    """Tell a bad matrix from a bad kernel. SciPy refuses NaN and inf with a bare ValueError."""
    if isinstance(error, np.linalg.LinAlgError):
        return True
    return type(error) is ValueError and not all(
        x is None or xp.isfinite(x).all() for x in arguments
    )
