"""The loop that fills a tile from a batch, runs an algorithm on it, and writes the results out.

It knows the algorithm only by its address, so it is compiled once for each precision. `tiles.py`
makes its tables.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from phi.backends.cpu import jit
from phi.backends.cpu.lanes import ELEMENT_BYTES, RUN_BYTES
from phi.backends.cpu.lanes.vectors import INDEX, WORD, Vector
from phi.backends.cpu.lanes.views import Tile
from phi.core.dtypes import DType, is_complex, limits_of

_SPAN = 2 * RUN_BYTES  # the bytes of a vector that one pass over a port's moves fills


def _shuffled(builder: Any, x: Any, y: Any, picks: Any) -> Any:
    picks = list(picks)
    return builder.shuffle_vector(x, y, ir.VectorType(INDEX, len(picks))(picks))


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Transpose the square in each half of some vectors, which takes only cheap shuffles."""
    side = len(rows)
    low = [j // side * side + j % side // 2 + j % 2 * 2 * side for j in range(2 * side)]
    high = [pick + side // 2 for pick in low]
    for _ in range(side.bit_length() - 1):
        pairs = zip(rows[: side // 2], rows[side // 2 :], strict=True)
        rows = [_shuffled(builder, x, y, picks) for x, y in pairs for picks in (low, high)]
    return rows


class _Mover:
    """Writes the code that moves elements between some matrices and their lanes in a tile."""

    def __init__(self, builder: Any, bits: int, matrices: list[Any], tile: Any) -> None:
        self.builder, self.matrices, self.tile = builder, matrices, tile
        self.side = len(matrices) // 2
        self.element = ir.FloatType() if bits == 32 else ir.DoubleType()
        self.run = ir.VectorType(self.element, self.side)
        self.span = ir.VectorType(self.element, 2 * self.side)

    def _at(self, base: Any, offset: Any, kind: Any) -> Any:
        return self.builder.inttoptr(self.builder.add(base, offset), kind.as_pointer())

    def read_run(self, offset: Any, places: list[Any]) -> None:
        builder, side = self.builder, self.side
        runs = [builder.load(self._at(x, offset, self.run), align=1) for x in self.matrices]
        rows = [_shuffled(builder, runs[i], runs[i + side], range(2 * side)) for i in range(side)]
        for row, place in zip(_transposed(builder, rows), places, strict=False):
            builder.store(row, self._at(self.tile, place, self.span))

    def write_run(self, offset: Any, places: list[Any]) -> None:
        builder, side = self.builder, self.side
        rows = [builder.load(self._at(self.tile, place, self.span)) for place in places[:side]]
        rows = _transposed(builder, rows)
        for lane, x in enumerate(self.matrices):
            row, start = rows[lane % side], lane // side * side
            run = _shuffled(builder, row, row, range(start, start + side))
            builder.store(run, self._at(x, offset, self.run), align=1)

    def read_one(self, offset: Any, places: list[Any]) -> None:
        builder, row = self.builder, self.span(ir.Undefined)
        for lane, x in enumerate(self.matrices):
            value = builder.load(self._at(x, offset, self.element), align=1)
            row = builder.insert_element(row, value, INDEX(lane))
        builder.store(row, self._at(self.tile, places[0], self.span))

    def write_one(self, offset: Any, places: list[Any]) -> None:
        builder = self.builder
        for lane, x in enumerate(self.matrices):
            start = builder.add(self.tile, WORD(lane * _SPAN // len(self.matrices)))
            value = builder.load(self._at(start, places[0], self.element))
            builder.store(value, self._at(x, offset, self.element), align=1)


def _words(builder: Any, address: Any, row: Any, count: int) -> list[Any]:
    """Load a row of a table of `count` columns."""
    table = builder.inttoptr(address, ir.ArrayType(WORD, count).as_pointer())
    return [builder.load(builder.gep(table, [row, INDEX(i)])) for i in range(count)]


def _addresses(
    builder: Any, base: Any, step: Any, offsets: Any, first: Any, last: Any, bits: int
) -> list[Any]:
    """Find each lane's matrix."""
    items = [builder.add(first, WORD(i)) for i in range(_SPAN * 8 // bits)]
    start, cells = builder.add(base, builder.mul(first, step)), []
    for _ in items:
        cells.append(cgutils.alloca_once_value(builder, start))
        start = builder.add(start, step)
    is_listed = cgutils.is_not_null(builder, offsets)
    with builder.if_then(builder.or_(is_listed, builder.icmp_signed(">", items[-1], last)), False):
        for item, cell in zip(items, cells, strict=True):
            item = builder.select(builder.icmp_signed("<", item, last), item, last)
            builder.store(builder.add(base, builder.mul(item, step)), cell)
            with builder.if_then(is_listed):
                builder.store(builder.add(base, _words(builder, offsets, item, 1)[0]), cell)
    return [builder.load(cell) for cell in cells]


@jit.intrinsic
def _transfer(
    _: Any, bits: Any, writes: Any, ports: Any, port: Any, first: Any, last: Any, tile: Any
) -> Any:
    """Move one operand of the items from `first` on. Lanes past `last` repeat that item."""
    if not (isinstance(bits, types.Literal) and isinstance(writes, types.Literal)):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.function.attributes.add("optsize")  # unrolling gains nothing
        table, row, first, last, tile = values[2:]
        base, step, offsets, moves, count, has_runs = _words(builder, table, row, 6)
        matrices = _addresses(builder, base, step, offsets, first, last, bits.literal_value)
        mover = _Mover(builder, bits.literal_value, matrices, tile)
        ways = (mover.read_run, mover.read_one)
        if writes.literal_value:
            ways = (mover.write_run, mover.write_one)
        with builder.if_else(cgutils.is_not_null(builder, has_runs)) as branches:
            for branch, move in zip(branches, ways, strict=True):
                with branch, cgutils.for_range(builder, count) as loop:
                    offset, *places = _words(builder, moves, loop.index, 5)
                    move(offset, places)

    return types.void(bits, writes, *[types.int64] * 5), emit


@jit.intrinsic
def _call(_: Any, address: Any, tile: Any, option: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = ir.IntType(8).as_pointer()
        kind = ir.FunctionType(WORD, [pointer, WORD]).as_pointer()
        arguments = [builder.inttoptr(values[1], pointer), values[2]]
        return builder.call(builder.inttoptr(values[0], kind), arguments)

    return types.int64(*[types.int64] * 3), emit


@cache
def driver(bits: int) -> Callable[..., None]:
    """Return the loop for one precision. Threads share the batch through its queue."""
    span_lanes = _SPAN * 8 // bits

    def drive(
        algorithm: int,
        option: int,
        ports: Any,
        reads: int,
        width: int,
        header: Any,
        fallback_mask: Any,
        memory: Any,
        queue: Any,
    ) -> None:
        address, table = types.int64(memory.ctypes.data), types.int64(ports.ctypes.data)
        skipped = (-address & 63) // 8
        for word in range(len(header)):
            memory[skipped + word] = header[word]
        tile, count = address + 8 * skipped, queue[1]
        for _ in range(queue[3]):
            start, stop = jit.next_share(queue)
            if start >= stop:
                break
            for first in range(start, stop, width):
                for port in range(reads):
                    for lane in range(0, width, span_lanes):
                        place = tile + lane * (bits // 8)
                        _transfer(bits, 0, table, port, first + lane, count - 1, place)
                failed = ~_call(algorithm, tile, option) & ((1 << width) - 1)
                if failed:
                    fallback_mask[first // width] = failed
                for port in range(reads, len(ports) // 6):
                    for lane in range(0, min(width, count - first), span_lanes):
                        place = tile + lane * (bits // 8)
                        _transfer(bits, 1, table, port, first + lane, count - 1, place)

    word, words = types.int64, types.int64[::1]
    signature = types.void(word, word, words, word, word, words, types.uint16[::1], words, words)
    return jit.compiled(drive, signature, bits)


@cache
def algorithm(name: str, dtype: DType) -> Any:
    """Return "module.function" of this package as a C function. One serves every size."""
    module, function = name.split(".")
    vector = Vector(limits_of(dtype).bits, ELEMENT_BYTES // dtype.itemsize, is_complex(dtype))
    source = getattr(import_module(f"{__package__}.{module}"), function)
    return jit.compiled_for_c(source, types.int64(Tile(vector), types.int64), dtype)
