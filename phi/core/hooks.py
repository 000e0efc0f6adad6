"""The few operations that Tensors and the tape need. `phi.ops` installs them as it is imported."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

accumulate: Callable[[Any, Any], Any]
sum_over: Callable[..., Any]  # (x, axes)
reshape: Callable[[Any, tuple[int, ...]], Any]
cast: Callable[[Any, Any], Any]
real_part: Callable[[Any], Any]
zeros: Callable[..., Any]  # (shape, dtype=, device=)
read_items: Callable[..., Any]  # (x, index arrays, key)
write_items: Callable[..., Any]  # (x, value, index arrays, key)
select: Callable[..., Any]  # (mask, where it is true, elsewhere)
rows_of: Callable[..., Any]
# The body of `Tensor.backward` and `Tensor.to`, which the tape provides.
backward: Callable[[Any, Any], None]
transfer: Callable[[Any, Any], Any]

# phi.library sets this, for plug-ins that name spec files.
load_library: Callable[..., Any]
