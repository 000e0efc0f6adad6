"""Sorting a short axis, by swapping neighbours. That has no branches, and keeps ties in order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from phi.compiler import ir
from phi.compiler.ir import INDEX, Node, Unfusable, select
from phi.compiler.lowering import AlongAxis, Block, Labels
from phi.core.records.call import Call
from phi.transforms.programs import Equation

_LONGEST = 16


def sort_by(keys: Block, *rows: Block) -> None:
    """Sort the keys in place, ascending and with NaN last, and each row with them."""
    for start in range(len(keys)):
        for i in range(start % 2, len(keys) - 1, 2):
            swaps = _is_before(keys[i + 1], keys[i])
            for row in (keys, *rows):
                x, y = row[i], row[i + 1]
                row[i], row[i + 1] = select(swaps, y, x), select(swaps, x, y)


def _is_before(x: Node, y: Node) -> Any:
    return ~(y <= x) & x.eq(x) if x.dtype.kind == "f" else x < y


class _Sorting(AlongAxis):
    def __init__(self, gives_order: bool) -> None:
        self._gives_order = gives_order

    def labels(self, equation: Equation) -> Labels:
        if equation.step.inputs[0].shape[equation.step.attributes["axis"]] > _LONGEST:
            raise Unfusable(f"it sorts more than {_LONGEST} elements")
        return super().labels(equation)

    def of_row(self, call: Call, row: Block) -> Sequence[Any]:
        keys, order = list(row), [ir.constant(i, INDEX) for i in range(len(row))]
        sort_by(keys, order)
        return order if self._gives_order else keys


sort, argsort = _Sorting(gives_order=False), _Sorting(gives_order=True)
