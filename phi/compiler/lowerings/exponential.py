"""The exponential of one small matrix, and its derivative."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.compiler import ir, loops, numbers
from phi.compiler.ir import Node
from phi.compiler.lowering import Block, mapped
from phi.compiler.lowerings import complete, jacobi, spectral
from phi.compiler.lowerings.taylor import exponential


class _Item:
    stride = 1
    product = staticmethod(spectral.product)
    sqrt = staticmethod(functools.partial(mapped, numbers.sqrt))
    unit_scale = staticmethod(functools.partial(mapped, jacobi.unit_scale))

    def norm(self, a: Block) -> Block:
        larger = functools.partial(loops.combined, "max")
        return np.full((1, 1), functools.reduce(larger, map(numbers.total_size, a.T)))

    def less(self, x: Any, y: Any) -> Block:
        return mapped(operator.lt, np.asarray(x), np.asarray(y))

    def where(self, condition: Block, x: Any, y: Any) -> Block:
        return mapped(ir.select, condition, np.asarray(x), np.asarray(y))

    def diagonal(self, a: Block) -> Block:
        return a.diagonal()[:, None]

    def plus_ones(self, a: Block, where: Block) -> Block:
        return np.where(np.eye(len(a), dtype=bool), self.where(where, a + 1, a), a)

    def horner(self, step: Callable[..., Sequence[Any]], first: int, *state: Block) -> Any:
        def on_parts(parts: list[Node]) -> list[Node]:
            k, *rest = parts
            return [k - 1, *jacobi.flat(step(k, *jacobi.nested(rest, state)))]

        parts = jacobi.flat(state)
        return jacobi.nested(
            loops.iterate(on_parts, first + 1, [parts[0].like(first), *parts])[1:], state
        )

    def doubling(self, step: Callable[..., Sequence[Any]], scale: Block, *state: Block) -> Any:
        def doubled(scale: Block, *state: Block) -> Any:
            return scale.item() >= 0.5, [scale * 2, *step(*state)]

        limit = np.finfo(scale.item().dtype).maxexp
        return complete.repeat(doubled, scale.item() >= 1, limit, scale, *state)[1][1:]


def _of_item(x: Block, *direction: Block, **_: Any) -> Any:
    return complete.success(), exponential(_Item(), x[0, 0].dtype, x, *direction)


matrix_exp = complete.complete(_of_item)
