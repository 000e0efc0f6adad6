"""Choosing how a kernel runs: which range fills the vectors, and how its items are shared out."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any, NamedTuple

from phi.compiler.ir import Node, Range
from phi.compiler.loops import Buffer, Kernel, live_parts

_WHILE_STEPS = 8  # a guess, for a loop whose length the values decide
_SCATTERED_ACCESS = 2  # the cost of each lane of a gather or a scatter, in instructions
_WORK_PER_CHUNK = 100_000  # instructions, which just repay waking a thread
_MAX_CHUNKS = 64
_FEW_NODES = 700  # so few wait for each other, and two registers for each keep the core busier
_MAX_WIDTH = 16  # a shorter range than the vectors needs code of its own


class Schedule(NamedTuple):
    """The items are cut into `chunks` that depend on no thread count, so sums have one order."""

    nodes: dict[Node, None]
    buffers: set[Buffer]
    vector: Range | None
    width: int
    chunks: int
    items_per_chunk: int
    shares: dict[Buffer, int]  # of each buffer that is combined, the lanes that each element has


def _trips(free: Any) -> float:
    """Count how often something is computed, given the loops that it is in."""
    counted = {getattr(x, "range", None) or x for x in free}
    return math.prod(x.size if x.__class__ is Range else _WHILE_STEPS for x in counted)


def schedule(kernel: Kernel, vector_bytes: int) -> Schedule:
    """Pick the range for which the estimate of the instructions that run is least."""
    nodes, buffers = live_parts(kernel)
    sizes = Counter(x.dtype.itemsize for x in nodes if x.dtype.kind == "f")
    width = vector_bytes // (4 if sizes[4] > sizes[8] else 8)
    computed = Counter((x.free, x.varies) for x in nodes if x.op != "constant")
    accesses = Counter((x.free, x.arg[1]) for x in nodes if x.op == "load")
    for store in kernel.stores:
        accesses[store.value.free.union(store.ranges), store.terms] += 1

    def cost(vector: Range | None) -> float:
        saving = vector.size / math.ceil(vector.size / width) if vector else 1
        total = 0.0
        for (free, _), count in computed.items():
            total += count * _trips(free) / (saving if vector in free else 1)
        for (free, terms), count in accesses.items():
            along = [(x.op, stride) for x, stride in terms if vector in x.varies]
            is_scattered = along and along != [("index", 1)]
            total += (
                count
                * _trips(free)
                * (_SCATTERED_ACCESS if is_scattered else 1 / saving if along else 0)
            )
        return total

    found = {x.arg: None for x in nodes if x.op == "index"}
    found |= {r: None for store in kernel.stores for r in store.ranges}
    ranges = [r for r in found if r is not kernel.lane and not r.is_sequential and r.size >= width]
    vector = min([kernel.lane, *ranges], key=cost)
    if len(nodes) < _FEW_NODES:
        width = min(2 * width, _MAX_WIDTH)
    width = min(width, 1 << (vector.size - 1).bit_length()) if vector else width
    shares = {
        buffer: width if vector and vector is kernel.lane else 1
        for buffer in kernel.outputs
        if buffer.combine
    }
    for store in kernel.stores:
        if store.buffer in shares and any(
            x.op not in ("index", "constant") or x.arg is vector for x, _ in store.terms
        ):
            shares[store.buffer] = 1
    # Each chunk has its own sums, which must be cleared and added up.
    overhead = _WORK_PER_CHUNK + 8 * sum(buffer.size * lanes for buffer, lanes in shares.items())
    items, group = kernel.lane.size if kernel.lane else 1, width if vector is kernel.lane else 1
    wanted = min(max(int(cost(vector) / overhead), 1), _MAX_CHUNKS)
    wanted = 1 << (wanted.bit_length() - 1)  # which two, four or eight threads divide evenly
    per_chunk = group * math.ceil(items / group / wanted)
    return Schedule(nodes, buffers, vector, width, math.ceil(items / per_chunk), per_chunk, shares)
