"""Matrix products in which a vector holds part of one row, so that nothing is rearranged."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types

from phi.backends.cpu import jit
from phi.backends.cpu.lanes.strided import OPERANDS, read, store
from phi.backends.cpu.lanes.vectors import INDEX, Vector
from phi.core.dtypes import DType, is_complex, real_of

VECTOR_BYTES = (32, 64)
# The operands, the result's rows, the inner size, its columns, and the queue of shares.
SIGNATURE = types.void(OPERANDS, types.int64, types.int64, types.int64, types.int64[::1])


@jit.intrinsic
def _load(_: Any, bits: Any, width: Any, address: Any) -> Any:
    if not (isinstance(bits, types.Literal) and isinstance(width, types.Literal)):
        return None
    vector = Vector(bits.literal_value, width.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.function.attributes.add("optsize")  # unrolling gains nothing
        return builder.load(builder.inttoptr(values[2], vector.part.as_pointer()), align=1)

    return vector(bits, width, types.int64), emit


def times_i(builder: Any, pairs: Any) -> Any:
    """Write the code that multiplies a vector of (real, imaginary) pairs by i."""
    width = pairs.type.count
    picks = [j - 1 if j % 2 else width + j + 1 for j in range(width)]
    return builder.shuffle_vector(pairs, builder.fneg(pairs), ir.VectorType(INDEX, width)(picks))


@jit.intrinsic
def _times_i(_: Any, vector: Any) -> Any:
    return vector(vector), lambda _, builder, __, values: times_i(builder, values[0])


@cache
def row_products(dtype: DType, vector_bytes: int) -> Callable[..., None]:
    """Return the loop for rows of at least `vector_bytes`. See `SIGNATURE`."""
    has_imaginary = is_complex(dtype)
    item_bytes, part_bytes = dtype.itemsize, dtype.itemsize // (1 + has_imaginary)
    bits, width, like = 8 * part_bytes, vector_bytes // part_bytes, real_of(dtype).type(0)

    def multiply(operands: Any, rows: int, inner: int, columns: int, queue: Any) -> None:
        lefts, left_step, left_down, left_across = operands[0]
        rights, right_step, right_down, _across = operands[1]
        out, out_step, row_bytes = operands[2][0], operands[2][1], columns * item_bytes
        for _share in range(queue[3]):
            start, stop = jit.next_share(queue)
            if start >= stop:
                break
            for item in range(start, stop):
                # Four rows and one vector of columns at a time. The last block repeats some.
                for i0 in range(0, rows, 4):
                    i1, i2, i3 = min(i0 + 1, rows - 1), min(i0 + 2, rows - 1), min(i0 + 3, rows - 1)
                    for block in range(0, row_bytes, vector_bytes):
                        column = min(block, row_bytes - vector_bytes)
                        left, right = lefts + item * left_step, rights + item * right_step + column
                        c0 = c1 = c2 = c3 = 0
                        for _ in range(inner):
                            b = _load(bits, width, right)
                            for part in range(1 + has_imaginary):
                                a = left + part * part_bytes
                                c0 += b * read(like, a + i0 * left_down)
                                c1 += b * read(like, a + i1 * left_down)
                                c2 += b * read(like, a + i2 * left_down)
                                c3 += b * read(like, a + i3 * left_down)
                                b = _times_i(b)
                            left, right = left + left_across, right + right_down
                        corner = out + item * out_step + column
                        store(corner + i0 * row_bytes, c0)
                        store(corner + i1 * row_bytes, c1)
                        store(corner + i2 * row_bytes, c2)
                        store(corner + i3 * row_bytes, c3)

    return jit.compiled(multiply, SIGNATURE, f"{dtype}_{vector_bytes}")
