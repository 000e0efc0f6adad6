"""InferMeta on tensors whose sizes may be symbols. A symbol becomes a named dim."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from phi.core.errors import PhiError
from phi.core.meta import Dim, Meta
from phi.interop.programs import Program
from phi.interop.pytorch.memory import TORCH_DTYPES, described


def infer(program: Program, arguments: Sequence[Any]) -> list[Any]:
    """Return the shape and the dtype of each output, with None for a size that only values tell.

    A symbol stays free unless InferMeta needs its size. Then it is fixed, and torch recompiles for
    another size.
    """
    given = list(map(described, arguments))
    all_sizes = (size for x in given if isinstance(x, Meta) for size in x.shape)
    symbols: dict[Any, Any] = {str(size): size for size in all_sizes if _is_symbol(size)}
    sizes = {name: symbol.node.hint for name, symbol in symbols.items()}
    sizes = {name: size for name, size in sizes.items() if size is not None}
    metas = example = program.infer(*(as_meta(x, sizes) for x in given))

    def attempt(dims: Mapping[str, Dim]) -> list[Any] | None:
        """Infer with some symbols left as names, if the answer loses nothing by that."""
        try:
            found = program.infer(*(as_meta(x, dims) for x in given))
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


def as_meta(x: Any, dims: Mapping[str, Dim] | None = None) -> Any:
    """Describe a tensor. A symbol is what `dims` says, or else a name. No `dims` fixes all."""

    def as_dim(size: Any) -> Any:
        if dims is not None and _is_symbol(size):
            return dims.get(str(size), str(size))
        return int(size) if isinstance(size, torch.SymInt) else size

    x = described(x)
    return Meta(map(as_dim, x.shape), x.dtype) if isinstance(x, Meta) else x


def hint_of(size: Any) -> Any:
    """Return the present value of a size, if it has one, without fixing it."""
    return size.node.hint if isinstance(size, torch.SymInt) else size


def _is_symbol(size: Any) -> bool:
    return isinstance(size, torch.SymInt) and size.node.maybe_as_int() is None
