"""The Dask bridge: an op or a mapped function runs lazily, a chunk of the batch at a time.

`calls` builds the graph of an op and `mapping` that of `phi.vmap`, both from the parts in `blocks`.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from phi.interop.dask.calls import plan
from phi.interop.dask.mapping import described, jit, vmap
from phi.interop.shipping import with_libraries

__all__ = ["described", "jit", "key", "plan", "vmap", "with_libraries"]


def key(array: Any, /) -> Hashable:
    """Return an array's part in the key of a plan. Plans serve every shape and dtype."""
    cls: type = type(array)
    return cls
