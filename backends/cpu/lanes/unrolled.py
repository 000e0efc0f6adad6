"""Products with a tiny real matrix on the right, which stays in registers, a row to a vector."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from phi.backends.cpu import jit
from phi.backends.cpu.lanes.rows import SIGNATURE
from phi.backends.cpu.lanes.vectors import INDEX, Vector, spread
from phi.backends.cpu.matmul import MAX_UNROLLED
from phi.core.dtypes import DType

_WORD = ir.IntType(64)


class _Products:
    """Writes the loop over some items, for one shape of the right operand."""

    def __init__(self, builder: Any, vector: Vector, layout: Any) -> None:
        self.builder, self.row = builder, vector.part
        self.left, self.right, self.out = layout[:4], layout[4:8], layout[8:12]
        self.rows = layout[12]

    def _address(self, operand: Any, indices: Any, kind: Any) -> Any:
        address = operand[0]
        for index, stride in zip(indices, operand[1:], strict=False):
            index = _WORD(index) if isinstance(index, int) else index
            address = self.builder.add(address, self.builder.mul(index, stride))
        return self.builder.inttoptr(address, kind.as_pointer())

    def _number(self, operand: Any, *indices: Any) -> Any:
        return self.builder.load(self._address(operand, indices, self.row.element), align=1)

    def _right_row(self, item: Any, k: int, is_dense: bool) -> Any:
        if is_dense:
            return self.builder.load(self._address(self.right, (item, k), self.row), align=1)
        row = self.row(ir.Undefined)
        for j in range(self.row.count):
            row = self.builder.insert_element(row, self._number(self.right, item, k, j), INDEX(j))
        return row

    def write(self, start: Any, stop: Any, inner: int, is_dense: bool) -> None:
        builder = self.builder
        with cgutils.for_range(builder, stop, start) as items:
            right = [self._right_row(items.index, k, is_dense) for k in range(inner)]
            with cgutils.for_range(builder, self.rows) as rows:
                place, total = (items.index, rows.index), self.row(None)
                for k, row in enumerate(right):
                    factor = spread(builder, self._number(self.left, *place, k), self.row)
                    term = builder.fmul(factor, row, flags=["contract"])
                    total = builder.fadd(total, term, flags=["contract"])
                builder.store(total, self._address(self.out, place, self.row), align=1)


@jit.intrinsic
def _multiply(_: Any, bits: Any, columns: Any, layout: Any, start: Any, stop: Any) -> Any:
    if not (isinstance(bits, types.Literal) and isinstance(columns, types.Literal)):
        return None
    vector = Vector(bits.literal_value, columns.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.function.attributes.add("optsize")  # all that should be unrolled is
        words = cgutils.unpack_tuple(builder, values[2])
        products = _Products(builder, vector, words)
        has_dense_rows = builder.icmp_signed("==", words[7], _WORD(vector.bits // 8))
        for inner in range(1, MAX_UNROLLED + 1):
            with (
                builder.if_then(builder.icmp_signed("==", words[13], _WORD(inner))),
                builder.if_else(has_dense_rows) as branches,
            ):
                for branch, is_dense in zip(branches, (True, False), strict=True):
                    with branch:
                        products.write(values[3], values[4], inner, is_dense)

    return types.void(bits, columns, layout, types.int64, types.int64), emit


@cache
def unrolled_products(dtype: DType, columns: int) -> Callable[..., None]:
    """Return the loop for right operands with this many columns. See `rows.SIGNATURE`."""
    bits = 8 * dtype.itemsize

    def multiply(layout: Any, count: int, share: int, counter: Any) -> None:
        start = jit.take(counter, share)
        while start < count:
            _multiply(bits, columns, layout, start, min(start + share, count))
            start = jit.take(counter, share)

    return jit.compiled(multiply, SIGNATURE, f"unrolled_{dtype}_{columns}")
