"""The objects of `phi.numpy` that are indexed: `r_`, `c_`, `mgrid` and `ogrid`."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi import ops
from phi.array_api import asarray
from phi.core.errors import InvalidType
from phi.core.tensor import first_tensor
from phi.interop.numpy_adapters.arguments import promoted, rearranged
from phi.interop.numpy_constants import for_transform


class Grid:
    """`mgrid` or `ogrid`."""

    def __init__(self, numpys: Any) -> None:
        self._numpys = numpys

    def __getitem__(self, key: Any) -> Any:
        return for_transform(self._numpys[key])


class Joiner(Grid):
    """`r_` or `c_`."""

    def __getitem__(self, key: Any) -> Any:
        items = list(key) if isinstance(key, tuple) else [key]
        if (first := first_tensor(items)) is None:
            return super().__getitem__(key)
        directive = [items.pop(0)] if isinstance(items[0], str) else []
        if directive in (["r"], ["c"]):
            raise InvalidType("a numpy.matrix cannot hold Tensors; leave out the 'r' or 'c'")
        parts = promoted(
            *(asarray(np.r_[x], device=first.device) if isinstance(x, slice) else x for x in items)
        )
        if directive:
            return rearranged(lambda *places: self._numpys[*directive, *places], *parts)
        if self._numpys is np.r_:
            return ops.concat([x if x.ndim else x[None] for x in parts])
        return ops.concat([x.reshape(x.size, 1) if x.ndim < 2 else x for x in parts], -1)
