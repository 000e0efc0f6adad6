"""Arithmetic on batches of tiny matrices, with the batch as the inner loop."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from numba import from_dtype, types

from phi.backends.cpu import jit
from phi.core.dtypes import DType

OPERATIONS = ("add", "subtract", "multiply", "divide", "copy")
# Two inputs and the result, each as an address and its strides in bytes: to the next item, down
# and across.
OPERANDS = types.UniTuple(types.UniTuple(types.int64, 4), 3)
_BLOCK_NUMBERS = 512  # of each operand, which stay in the first cache while they are walked


@jit.intrinsic
def read(_: Any, like: Any, address: Any) -> Any:
    """Load a number of the same type as `like` from an address."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.function.attributes.add("optsize")  # or LLVM prepares for strides of 1
        return builder.load(builder.inttoptr(values[1], values[0].type.as_pointer()), align=1)

    return like(like, types.int64), emit


@jit.intrinsic
def store(_: Any, address: Any, value: Any) -> Any:
    """Write a number or a real vector at an address."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[1], builder.inttoptr(values[0], values[1].type.as_pointer()), align=1)

    return types.void(types.int64, value), emit


def loop(operation: str, dtype: DType) -> Callable[..., bool]:
    """Return the loop for an operation. It tells whether all its results were finite."""
    number, choice = from_dtype(dtype), OPERATIONS.index(operation)
    is_checked = operation != "copy"

    def combine(operands: Any, start: int, stop: int, rows: int, columns: int) -> bool:
        left, right, result = operands
        block, like, is_finite = _BLOCK_NUMBERS // (rows * columns) + 1, number(0), True
        for first in range(start, stop, block):
            for i in range(rows):
                for j in range(columns):
                    x = left[0] + first * left[1] + i * left[2] + j * left[3]
                    y = right[0] + first * right[1] + i * right[2] + j * right[3]
                    out = result[0] + first * result[1] + i * result[2] + j * result[3]
                    for _ in range(min(block, stop - first)):
                        a, b = read(like, x), read(like, y)
                        value = (a + b, a - b, a * b, a / b, a)[choice]
                        store(out, value)
                        is_finite &= not is_checked or abs(value) < math.inf
                        x, y, out = x + left[1], y + right[1], out + result[1]
        return is_finite

    signature = types.boolean(OPERANDS, *[types.int64] * 4)
    return jit.compiled(combine, signature, f"{operation}_{dtype}")
