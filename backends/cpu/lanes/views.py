"""Numba types for the matrices of a tile, whose elements are vectors.

A view is indexed and sliced as a NumPy array is, but for negative indices, steps and bounds checks.
"""

from __future__ import annotations

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

from phi.backends.cpu.jit import intrinsic
from phi.backends.cpu.lanes.vectors import WORD, Vector


class Tile(types.Type):  # type: ignore[misc]
    """An algorithm's memory. It starts with each slot's offset, rows, columns and row stride."""

    def __init__(self, vector: Vector) -> None:
        self.vector = vector
        super().__init__(f"Tile({vector})")


class View(types.Type):  # type: ignore[misc]
    """An address, then a length and a stride in bytes for each of one or two axes."""

    def __init__(self, vector: Vector, ndim: int) -> None:
        self.vector, self.ndim = vector, ndim
        super().__init__(f"View({vector}, {ndim})")


_ADDRESS = ir.IntType(8).as_pointer()


@register_model(Tile)
def _tile_model(manager: Any, tile: Tile) -> Any:
    return models.PrimitiveModel(manager, tile, _ADDRESS)


@register_model(View)
def _view_model(manager: Any, view: View) -> Any:
    stored = ir.LiteralStructType([_ADDRESS, *[WORD] * (2 * view.ndim)])
    return models.PrimitiveModel(manager, view, stored)


def _unpacked(builder: Any, view: View, value: Any) -> tuple[Any, list[Any]]:
    # Loops here are short, so unrolling them would only slow both the compiler and the code.
    builder.function.attributes.add("optsize")
    address, *words = (builder.extract_value(value, i) for i in range(1 + 2 * view.ndim))
    return address, list(zip(words[::2], words[1::2], strict=True))


def _packed(builder: Any, address: Any, axes: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [address, *(w for axis in axes for w in axis)])


def _slot(tile: Tile, vector: Vector) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        words = builder.bitcast(values[0], ir.ArrayType(WORD, 4).as_pointer())
        header = builder.load(builder.gep(words, [values[1]]))
        offset, rows, columns, down = (builder.extract_value(header, i) for i in range(4))
        across = WORD(vector.bits // 8 * vector.width * (1 + vector.is_complex))
        return _packed(builder, builder.gep(values[0], [offset]), [(rows, down), (columns, across)])

    return View(vector, 2)(tile, types.int64), emit


@intrinsic
def matrix(_: Any, tile: Any, slot: Any) -> Any:
    """Return the matrix in one of a tile's slots."""
    return _slot(tile, tile.vector)


@intrinsic
def real_matrix(_: Any, tile: Any, slot: Any) -> Any:
    """Return the matrix in a slot that is real even when the tile is complex."""
    return _slot(tile, tile.vector.real)


@intrinsic
def flipped(_: Any, view: Any) -> Any:
    """Return a view with its rows in reverse order."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address, ((rows, down), *others) = _unpacked(builder, view, values[0])
        last = builder.gep(address, [builder.mul(builder.sub(rows, WORD(1)), down)])
        return _packed(builder, last, [(rows, builder.neg(down)), *others])

    return view(view), emit


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = View

    def resolve_T(self, view: View) -> View:
        return view


@lower_getattr_generic(View)
def _transposed(_: Any, builder: Any, view: View, value: Any, name: str) -> Any:
    address, axes = _unpacked(builder, view, value)
    return _packed(builder, address, axes[::-1])


type_callable(len)(lambda _: lambda view: types.int64 if isinstance(view, View) else None)
lower_builtin(len, View)(lambda _, builder, __, values: builder.extract_value(values[0], 1))


def _item_type(view: Any, index: Any) -> Any:
    if not isinstance(view, View):
        return None
    indices = index if isinstance(index, types.BaseTuple) else [index]
    ndim = view.ndim - sum(isinstance(kind, types.Integer) for kind in indices)
    return View(view.vector, ndim) if ndim else view.vector


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        item = _item_type(*arguments)
        return item and signature(item, *arguments)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        item = _item_type(*arguments[:2])
        return signature(types.none, *arguments[:2], item) if isinstance(item, Vector) else None


def _indexed(context: Any, builder: Any, kinds: Any, values: Any) -> tuple[Any, list[Any]]:
    """Return the address that an index leads to, and the axes that are left."""
    address, axes = _unpacked(builder, kinds[0], values[0])
    indices = [(kinds[1], values[1])]
    if isinstance(kinds[1], types.BaseTuple):
        indices = list(zip(kinds[1], cgutils.unpack_tuple(builder, values[1]), strict=True))
    left = []
    for (kind, index), (length, stride) in zip(indices, axes, strict=False):
        if isinstance(kind, types.SliceType):
            bounds = context.make_helper(builder, kind, index)
            index, stop = bounds.start, bounds.stop
            stop = builder.select(builder.icmp_signed("<", stop, length), stop, length)
            left.append((builder.sub(stop, index), stride))
        address = builder.gep(address, [builder.mul(index, stride)])
    return address, left + axes[len(indices) :]


@lower_builtin(operator.getitem, View, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address, axes = _indexed(context, builder, signature.args, values)
    if axes:
        return _packed(builder, address, axes)
    pointer = context.get_value_type(signature.return_type).as_pointer()
    return builder.load(builder.bitcast(address, pointer), align=32)


@lower_builtin(operator.setitem, View, types.Any, Vector)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address, _ = _indexed(context, builder, signature.args, values)
    builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=32)
    return context.get_dummy_value()
