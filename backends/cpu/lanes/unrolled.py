"""Products with a tiny matrix on the right, which stays in registers, a row to a vector."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from phi.backends.cpu import jit
from phi.backends.cpu.lanes import MAX_UNROLLED
from phi.backends.cpu.lanes.rows import SIGNATURE, times_i
from phi.backends.cpu.lanes.vectors import INDEX, WORD, Vector, spread
from phi.core.dtypes import DType, is_complex


class _Products:
    """Writes the loop over some items, for one shape of the right operand."""

    def __init__(self, builder: Any, vector: Vector, parts: int, operands: Any, rows: Any) -> None:
        self.builder, self.row, self.parts = builder, vector.part, parts
        self.part_bytes = WORD(vector.bits // 8)
        self.left, self.right, self.out = (cgutils.unpack_tuple(builder, x) for x in operands)
        self.rows = rows

    def _address(self, operand: Any, indices: Any, kind: Any) -> Any:
        address = operand[0]
        for index, stride in zip(indices, (*operand[1:], self.part_bytes), strict=False):
            index = WORD(index) if isinstance(index, int) else index
            address = self.builder.add(address, self.builder.mul(index, stride))
        return self.builder.inttoptr(address, kind.as_pointer())

    def _number(self, operand: Any, *indices: Any) -> Any:
        return self.builder.load(self._address(operand, indices, self.row.element), align=1)

    def _right_row(self, item: Any, k: int, is_dense: bool) -> Any:
        if is_dense:
            return self.builder.load(self._address(self.right, (item, k), self.row), align=1)
        row = self.row(ir.Undefined)
        for j in range(self.row.count):
            number = self._number(self.right, item, k, *divmod(j, self.parts))
            row = self.builder.insert_element(row, number, INDEX(j))
        return row

    def write(self, start: Any, stop: Any, inner: int, is_dense: bool) -> None:
        builder = self.builder
        with cgutils.for_range(builder, stop, start) as items:
            right = [self._right_row(items.index, k, is_dense) for k in range(inner)]
            if self.parts == 2:  # the imaginary part on the left takes i times the row
                right = [turned for row in right for turned in (row, times_i(builder, row))]
            with cgutils.for_range(builder, self.rows) as rows:
                place, total = (items.index, rows.index), self.row(None)
                for k, row in enumerate(right):
                    factor = self._number(self.left, *place, *divmod(k, self.parts))
                    term = builder.fmul(spread(builder, factor, self.row), row, flags=["contract"])
                    total = builder.fadd(total, term, flags=["contract"])
                builder.store(total, self._address(self.out, place, self.row), align=1)


@jit.intrinsic
def _multiply(_: Any, bits: Any, parts: Any, columns: Any, operands: Any, sizes: Any) -> Any:
    if not all(isinstance(kind, types.Literal) for kind in (bits, parts, columns)):
        return None
    vector = Vector(bits.literal_value, columns.literal_value * parts.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.function.attributes.add("optsize")  # all that should be unrolled is
        rows, inner_size, start, stop = cgutils.unpack_tuple(builder, values[4])
        arrays = cgutils.unpack_tuple(builder, values[3])
        products = _Products(builder, vector, parts.literal_value, arrays, rows)
        item_bytes = WORD(vector.bits // 8 * parts.literal_value)
        has_dense_rows = builder.icmp_signed("==", products.right[3], item_bytes)
        for inner in range(1, MAX_UNROLLED + 1):
            with (
                builder.if_then(builder.icmp_signed("==", inner_size, WORD(inner))),
                builder.if_else(has_dense_rows) as branches,
            ):
                for branch, is_dense in zip(branches, (True, False), strict=True):
                    with branch:
                        products.write(start, stop, inner, is_dense)

    return types.void(bits, parts, columns, operands, sizes), emit


@cache
def unrolled_products(dtype: DType, columns: int) -> Callable[..., None]:
    """Return the loop for right operands with this many columns. See `rows.SIGNATURE`."""
    parts = 1 + is_complex(dtype)
    bits = 8 * dtype.itemsize // parts

    def multiply(operands: Any, rows: int, inner: int, _columns: int, queue: Any) -> None:
        for _ in range(queue[3]):
            start, stop = jit.next_share(queue)
            if start >= stop:
                break
            _multiply(bits, parts, columns, operands, (rows, inner, start, stop))

    return jit.compiled(multiply, SIGNATURE, f"unrolled_{dtype}_{columns}")
