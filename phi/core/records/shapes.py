"""Shape signatures such as `(..., m, k), (..., k, n?) -> (..., m, n?)`, as data."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from phi.core.meta import Meta


class Pattern:
    """The shape of one input or output: `Pattern("y", ..., "n", "k?")`."""

    __slots__ = ("batched", "dims", "lead", "name", "optional")

    def __init__(self, name: str, *dims: Any) -> None:
        self.name = name
        self.batched = ... in dims
        self.lead = dims.index(...) if self.batched else 0  # how many dims stand before `...`
        core = [dim for dim in dims if dim is not ...]
        self.optional = frozenset(dim[:-1] for dim in core if str(dim).endswith("?"))
        self.dims: tuple[str | int, ...] = tuple(
            dim.removesuffix("?") if isinstance(dim, str) else dim for dim in core
        )

    def __str__(self) -> str:
        dims = [f"{dim}?" if dim in self.optional else str(dim) for dim in self.dims]
        return f"({', '.join(self.joined(['...'], dims))})"

    def joined(self, batch: Sequence[Any], core: Sequence[Any]) -> tuple[Any, ...]:
        """Put batch dims, if it has `...`, in their place among the others."""
        return (*core[: self.lead], *(batch if self.batched else ()), *core[self.lead :])

    def axes_of(self, names: Collection[str]) -> tuple[int, ...]:
        """Return where the named dims stand, counted from the end."""
        return tuple(i - len(self.dims) for i, dim in enumerate(self.dims) if dim in names)

    def batch_of(self, shape: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return the batch dims of a shape that has all its optional dims."""
        return shape[self.lead : self.lead + len(shape) - len(self.dims)]

    def core_of(self, shape: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return the other dims of such a shape."""
        return shape[: self.lead] + shape[self.lead + len(shape) - len(self.dims) :]

    def batch_first(self, x: Any) -> Any:
        """Return a view of an array that has its batch dims first."""
        return self._rotated(x, self.lead) if self.lead else x

    def batch_in_place(self, x: Any) -> Any:
        """Undo `batch_first`."""
        return self._rotated(x, x.ndim - len(self.dims)) if self.lead else x

    def _rotated(self, x: Any, by: int) -> Any:
        end = self.lead + x.ndim - len(self.dims)
        return x.transpose((*range(by, end), *range(by), *range(end, x.ndim)))


class ShapeSignature(NamedTuple):
    """One pattern for each input and each output of an op."""

    inputs: tuple[Pattern, ...]
    outputs: tuple[Pattern, ...]

    @property
    def is_batch_first(self) -> bool:
        """Whether each `...` comes first. If not, a kernel may mix the elements along it."""
        return not any(pattern.lead for pattern in self.inputs + self.outputs)

    def absent(self, metas: Sequence[Meta | None]) -> frozenset[str]:
        """Return the optional dims that these inputs leave out, by being of lower rank."""
        return frozenset(
            name
            for pattern, meta in zip(self.inputs, metas, strict=True)
            if meta is not None and meta.ndim < len(pattern.dims)
            for name in pattern.optional
        )


def with_unit_axes(shape: tuple[Any, ...], axes: tuple[int, ...]) -> tuple[Any, ...]:
    """Insert dims of size 1 so that they stand at the negative positions `axes`."""
    dims = iter(shape)
    return tuple(1 if i in axes else next(dims) for i in range(-len(shape) - len(axes), 0))


@lru_cache(maxsize=256)
def without_axes(shape: tuple[Any, ...], axes: tuple[int, ...]) -> tuple[Any, ...]:
    """Drop the dims at the negative positions `axes`."""
    return tuple(dim for i, dim in enumerate(shape, -len(shape)) if i not in axes)
