"""Running a composite as fused kernels from its first call."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from phi.compiler.compiling import jit
from phi.core.tensor import Tensor
from phi.infermeta.thresholds import LARGEST_COMPILED, LONG_BATCH


@lru_cache(64)
def _compiled(function: Callable[..., Any], *_: Any, **attributes: Any) -> Any:
    """Each signature has a `jit` of its own, since one would warn of meeting many."""
    return jit(partial(function, **attributes))


def compiled(function: Callable[..., Tensor], *inputs: Tensor, **attributes: Any) -> Tensor:
    """Call a function under `jit`."""
    signature = ((x.shape, x.dtype) for x in inputs)
    result: Tensor = _compiled(function, *signature, **attributes)(*inputs)
    return result


def compiled_if_long(function: Callable[..., Tensor], *inputs: Tensor, **attributes: Any) -> Tensor:
    """Do that only if the first input is a long batch, and all the matrices are small."""
    are_small = all(x.shape[-1] <= LARGEST_COMPILED for x in inputs)
    if are_small and math.prod(inputs[0].shape[:-2]) >= LONG_BATCH:
        return compiled(function, *inputs, **attributes)
    return function(*inputs, **attributes)
