"""InferMeta on tensors whose sizes may be symbols. A symbol becomes a named dim."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from phi.core.errors import PhiError
from phi.core.meta import Dim, Meta
from phi.interop.programs import Program
from phi.interop.pytorch.memory import NUMPY_DTYPES, TORCH_DTYPES, Outline

_SHAPED = (torch.Tensor, Outline)


def infer(program: Program, arguments: Sequence[Any]) -> list[Any]:
    """Return the shape and the dtype of each output, with None for a size that only values tell.

    A symbol stays free unless InferMeta needs its size. Then it is fixed, and torch recompiles for
    another size.
    """
    symbols = _symbols(arguments)
    sizes = {name: symbol.node.hint for name, symbol in symbols.items()}
    sizes = {name: size for name, size in sizes.items() if size is not None}
    metas = example = program.infer(*as_metas(arguments, sizes))

    def attempt(dims: Mapping[str, Dim]) -> list[Any] | None:
        """Infer with some symbols left as names, if the answer loses nothing by that."""
        try:
            found = program.infer(*as_metas(arguments, dims))
        except PhiError:
            return None
        filled = [y and Meta([sizes.get(dim, dim) for dim in y.shape], y.dtype) for y in found]
        return found if filled == example else None

    if sizes and (found := attempt({})):
        metas = found
    elif sizes:
        # Symbols of one size are freed together, since broadcasting needs to know they are equal.
        leaders = {size: name for name, size in sizes.items()}
        chosen = dict(sizes)
        for size, leader in leaders.items():
            freed = chosen | {name: leader for name in sizes if sizes[name] == size}
            if found := attempt(freed):
                metas, chosen = found, freed
        for name, dim in chosen.items():
            bool(symbols[name] == symbols.get(dim, dim))  # asking makes torch guard the answer
    return [
        y and ([symbols.get(dim, dim) for dim in y.shape], TORCH_DTYPES[y.dtype]) for y in metas
    ]


def as_metas(arguments: Sequence[Any], dims: Mapping[str, Dim] | None = None) -> list[Any]:
    """Describe the tensors. A symbol is what `dims` says, or else a name. No `dims` fixes all."""

    def as_dim(size: Any) -> Dim:
        if dims is not None and _is_symbol(size):
            return dims.get(str(size), str(size))
        return int(size)

    return [
        Meta(map(as_dim, x.shape), NUMPY_DTYPES[x.dtype]) if isinstance(x, _SHAPED) else x
        for x in arguments
    ]


def _symbols(arguments: Sequence[Any]) -> dict[Any, Any]:
    sizes = (size for x in arguments if isinstance(x, _SHAPED) for size in x.shape)
    return {str(size): size for size in sizes if _is_symbol(size)}


def _is_symbol(size: Any) -> bool:
    return isinstance(size, torch.SymInt) and size.node.maybe_as_int() is None
