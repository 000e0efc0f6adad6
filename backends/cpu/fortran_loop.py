"""The compiled loop that calls a routine once for each row of a table of addresses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from phi.backends.cpu.jit import compiled, intrinsic


@intrinsic
def _call_with_row(_: Any, address: Any, table: Any, row: Any, arity: Any) -> Any:
    if not isinstance(arity, types.IntegerLiteral):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = context.get_value_type(types.voidptr)
        routine_type = ir.FunctionType(ir.VoidType(), [pointer] * arity.literal_value)
        cells = context.make_array(table)(context, builder, values[1]).data
        first = builder.gep(cells, [builder.mul(values[2], values[3])])
        arguments = [
            builder.inttoptr(builder.load(builder.gep(first, [ir.IntType(32)(i)])), pointer)
            for i in range(arity.literal_value)
        ]
        builder.call(builder.inttoptr(values[0], routine_type.as_pointer()), arguments)

    return types.void(address, table, types.intp, arity), emit


def loop_for(arity: int) -> Callable[..., None]:
    """Return the loop for routines with this many arguments.

    The routine's address is an argument, not a constant, which lets Numba cache the loop on disk.
    """

    def loop(address: int, table: Any) -> None:
        for row in range(len(table)):
            _call_with_row(address, table, row, arity)

    return compiled(loop, types.void(types.intp, types.intp[:, ::1]), arity)
