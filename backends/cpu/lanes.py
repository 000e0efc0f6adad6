"""A SIMD vector type for Numba, in which each lane belongs to a different matrix.

A tile holds `width` matrices interleaved, so `load(tile, p)` is element p of all of them. An
algorithm is then written once, as if for one matrix, and every operation fills a vector register.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from phi.backends.cpu.jit import helper, intrinsic
from phi.backends.cpu.tiles import VECTOR_BYTES

_INDEX = ir.IntType(32)


class Lanes(types.Type):  # type: ignore[misc]
    """Numba's type for a vector of floats."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.width = VECTOR_BYTES * 8 // dtype.bitwidth
        self.vector = ir.VectorType(
            ir.FloatType() if dtype.bitwidth == 32 else ir.DoubleType(), self.width
        )
        super().__init__(f"Lanes({dtype})")


register_model(Lanes)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, lanes.vector))


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), Lanes(array_type.dtype).vector.as_pointer())


@intrinsic
def width_of(_: Any, array: Any) -> Any:
    """Return how many matrices of this array's dtype a tile holds."""
    width = Lanes(array.dtype).width
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, width)


@intrinsic
def filled(_: Any, array: Any, value: Any) -> Any:
    """Return a vector, of this array's dtype, with one number in every lane."""
    lanes = Lanes(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        one = builder.insert_element(lanes.vector(ir.Undefined), values[1], _INDEX(0))
        return builder.shuffle_vector(one, one, ir.VectorType(_INDEX, lanes.width)(None))

    return lanes(array, array.dtype), emit


@intrinsic
def load(_: Any, tile: Any, position: Any) -> Any:
    """Read one element of every matrix."""
    lanes = Lanes(tile.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        offset = builder.mul(values[1], values[1].type(lanes.width))
        return builder.load(_pointer(context, builder, tile, values[0], offset), align=1)

    return lanes(tile, types.intp), emit


@intrinsic
def store(_: Any, tile: Any, position: Any, value: Any) -> Any:
    """Write one element of every matrix."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        offset = builder.mul(values[1], values[1].type(value.width))
        builder.store(values[2], _pointer(context, builder, tile, values[0], offset), align=1)

    return types.void(tile, types.intp, value), emit


@intrinsic
def sqrt(_: Any, x: Any) -> Any:
    """Return the square root of each lane, NaN for a negative one."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.sqrt.v{x.width}f{x.dtype.bitwidth}"
        function_type = ir.FunctionType(x.vector, [x.vector])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, function_type, name), values
        )

    return x(x), emit


@intrinsic
def has_nan(_: Any, x: Any) -> Any:
    """Tell whether any lane is NaN."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(
            builder.fcmp_unordered("uno", values[0], values[0]), ir.IntType(x.width)
        )
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(x), emit


def _define(instruction: str, *operators: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, x: Any, y: Any) -> Any:
        # "contract" allows fused multiply-add, and nothing that could hide a NaN.
        return x(x, y), lambda _, builder, __, values: getattr(builder, instruction)(
            *values, flags=["contract"]
        )

    def choose(x: Any, y: Any) -> Any:
        def implementation(x: Any, y: Any) -> Any:
            return apply(x, y)

        return implementation if isinstance(x, Lanes) and x == y else None

    for function in operators:
        overload(function, inline="always")(choose)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv, operator.itruediv)


@intrinsic
def _copy_transposed(
    _: Any, source: Any, start: Any, step: Any, target: Any, target_start: Any, target_step: Any
) -> Any:
    """Copy a block of `width` vectors, transposing it in registers."""
    width = Lanes(source.dtype).width

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def row(array_type: Any, operands: Any, i: int) -> Any:
            array, first, stride = operands
            offset = builder.add(first, builder.mul(stride, stride.type(i)))
            return _pointer(context, builder, array_type, array, offset)

        rows = [builder.load(row(source, values[:3], i), align=1) for i in range(width)]
        # Each round swaps the off-diagonal squares of side `bit` in every block of twice that.
        for bit in (1 << power for power in range(width.bit_length() - 1)):
            low = [width + j - bit if j & bit else j for j in range(width)]
            masks = [ir.VectorType(_INDEX, width)([j + shift for j in low]) for shift in (0, bit)]
            rows = [
                builder.shuffle_vector(rows[i & ~bit], rows[i | bit], masks[bool(i & bit)])
                for i in range(width)
            ]
        for i, vector in enumerate(rows):
            builder.store(vector, row(target, values[3:], i), align=1)

    return types.void(source, types.intp, types.intp, target, types.intp, types.intp), emit


@helper
def gather(source: Any, first: int, step: int, size: int, blocks: Any, tile: Any) -> None:
    """Fill a tile from matrices of `size` elements, `step` apart. See `tiles.blocks`."""
    width = width_of(tile)
    for position in blocks:
        _copy_transposed(source, first * step + position, step, tile, position * width, width)
    for position in range(size if size < width else 0):
        for lane in range(width):
            tile[position * width + lane] = source[(first + lane) * step + position]


@helper
def scatter(tile: Any, target: Any, first: int, size: int) -> None:
    """Write a tile's matrices, of `size` elements, to their places in a batch."""
    width = width_of(tile)
    if size < width:
        for position in range(size):
            for lane in range(width):
                target[(first + lane) * size + position] = tile[position * width + lane]
    else:
        for block in range(0, size, width):
            position = min(block, size - width)
            _copy_transposed(tile, position * width, width, target, first * size + position, size)
