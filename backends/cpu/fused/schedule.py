"""Choosing how a kernel runs: which ranges fill the vectors, and how its items are shared out."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any, NamedTuple

from phi.compiler.emitting import trips
from phi.compiler.ir import Node, Range
from phi.compiler.loops import Buffer, Kernel, live_parts

_SCATTERED_ACCESS = 1  # the cost of each lane of a gather or a scatter, in instructions
_WORK_PER_CHUNK = 100_000  # instructions, which just repay waking a thread
_MAX_CHUNKS = 64
_MAX_CHAIN_NODES, _MAX_CHAIN_BREADTH = 700, 10
_MAX_WIDTH = 16  # a shorter range than the vectors needs code of its own


class Schedule(NamedTuple):
    """The items are cut into `chunks` that depend on no thread count, so sums have one order."""

    nodes: dict[Node, None]
    buffers: set[Buffer]
    vectors: frozenset[Range]  # no loop along one of them is inside a loop along another
    width: int
    chunks: int
    items_per_chunk: int
    shares: dict[Buffer, int]  # of each buffer that is combined, the lanes that each element has


def _savings(kernel: Kernel, nodes: dict[Node, None], width: int) -> tuple[float, dict[Any, float]]:
    """Estimate the instructions that run without vectors, and those that each range would save."""
    # The loops that steps are in and, for loads and stores, the terms of the address.
    steps = Counter((x.free, x.arg[1] if x.op == "load" else ()) for x in nodes)
    for store in [*kernel.stores, *(store for x in nodes if x.op == "fill" for store in x.arg)]:
        steps[store.value.free.union(store.ranges), store.terms] += 1
    indices = [x.arg for x in nodes if x.op == "index"]
    ranges = [*indices, *(r for store in kernel.stores for r in store.ranges)]
    long = [r for r in ranges if not r.is_sequential and r.size >= width]
    savings = {r: 0.0 for r in (kernel.lane, *long) if r}
    total = 0.0
    for (free, terms), count in steps.items():
        total += (runs := count * trips(free))
        for r in free & savings.keys():
            along = [(x.op, stride) for x, stride in terms if r in x.varies]
            is_scattered = along not in ([], [("index", 1)])
            savings[r] += runs * (1 - math.ceil(r.size / width) / r.size)
            savings[r] -= runs * _SCATTERED_ACCESS * is_scattered
    return total, savings


def _nests(kernel: Kernel, nodes: dict[Node, None]) -> set[frozenset[Any]]:
    """List the sets of ranges whose loops are inside each other."""
    nests = {x.free for x in nodes} | {frozenset(store.ranges) for store in kernel.stores}
    for x in nodes:
        if x.op == "reduce":
            nests.add(x.free.union(x.arg[1]))
        elif x.op in ("fill", "loop"):
            own = x.arg if x.op == "fill" else [*x.arg.setup, *x.arg.stores, *x.arg.handover]
            nests |= {x.free.union(store.ranges) for store in own}
    return nests


def _is_a_chain(nodes: dict[Node, None]) -> bool:
    """Tell whether the busiest steps wait for each other, so that two registers each would pay."""
    if not 0 < len(nodes) <= _MAX_CHAIN_NODES:
        return False
    runs = {x: trips(x.free) for x in sorted(nodes, key=lambda x: x.serial)}
    most, depths = max(runs.values()), dict[Node, int]()
    for x in (x for x in runs if runs[x] == most):
        depths[x] = 1 + max((depths.get(y, 0) for y in x.args), default=0)
    return len(depths) <= _MAX_CHAIN_BREADTH * max(depths.values())


def schedule(kernel: Kernel, vector_bytes: int) -> Schedule:
    """Pick the ranges for which the estimate of the instructions that run is least."""
    (nodes, buffers), lane = live_parts(kernel), kernel.lane
    sizes = Counter(x.dtype.itemsize for x in nodes if x.dtype.kind == "f")
    width = vector_bytes // (4 if sizes[4] > sizes[8] else 8)
    work, savings = _savings(kernel, nodes, width)
    nests, barred = _nests(kernel, nodes), {lane}
    chosen: list[Any] = []
    for r in sorted(savings, key=savings.__getitem__, reverse=True):
        if savings[r] > 0 and r not in barred:
            chosen.append(r)
            barred = barred.union(*(nest for nest in nests if r in nest))
    if lane and lane.size > 1 and savings[lane] >= sum(savings[r] for r in chosen):
        chosen = [lane]
    work -= sum(savings[r] for r in chosen)
    shortest = min((r.size for r in chosen), default=1)
    if _is_a_chain(nodes) and (len(chosen) == 1 or shortest >= 2 * width):
        width = min(2 * width, _MAX_WIDTH)
    width = min(width, 1 << (shortest - 1).bit_length())
    group = width if lane in chosen else 1
    shares = {buffer: group for buffer in kernel.outputs if buffer.combine}
    for store in kernel.stores:
        indices = (x for x, _ in store.terms if x.op != "constant")
        if store.buffer in shares and any(x.op != "index" or x.arg in chosen for x in indices):
            shares[store.buffer] = 1
    # Each chunk has its own sums, which must be cleared and added up.
    overhead = _WORK_PER_CHUNK + 8 * sum(buffer.size * lanes for buffer, lanes in shares.items())
    wanted = min(max(int(work / overhead), 1), _MAX_CHUNKS)
    wanted = 1 << (wanted.bit_length() - 1)  # which two, four or eight threads divide evenly
    items = lane.size if lane else 1
    per_chunk = group * math.ceil(items / group / wanted)
    chunks = math.ceil(items / per_chunk)
    return Schedule(nodes, buffers, frozenset(chosen), width, chunks, per_chunk, shares)
