"""Item assignment on the GPU, where repeated indices would otherwise race."""

from __future__ import annotations

from typing import Any

from phi.backends.common import indexing
from phi.core.context import Context
from phi.infermeta.indexing import Key


def setitem_in_order(ctx: Context, x: Any, value: Any, indices: list[Any], key: Key) -> Any:
    """Let the last of several writes to one element win, as in NumPy."""
    if not indices:
        return indexing.setitem(ctx, x, value, indices, key)
    xp, out = ctx.xp, x.copy()
    filled = indexing.filled_key(ctx, x.shape, indices, key)
    winners = xp.zeros(x.shape, "uint64")
    selected = winners[filled]
    if selected.size:
        xp.maximum.at(
            winners, filled, xp.arange(selected.size, dtype="uint64").reshape(selected.shape)
        )
        out[filled] = xp.broadcast_to(value, selected.shape).ravel()[winners[filled]]
    return out
