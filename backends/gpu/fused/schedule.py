"""Choosing how a kernel runs: which ranges make the grid, and how many threads share a position.

A *team* of threads takes each position of the grid. All its members compute the same numbers,
except in the outermost loops that are not sequential, which are *spread* among them. Nothing here
asks the device, so sums have the same order on every GPU.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from phi.backends.gpu.launch_config import WARP
from phi.compiler.emitting import ranges_in, trips
from phi.compiler.ir import BOOL, Node, Range
from phi.compiler.loops import Buffer, Kernel, Store, Terms, live_parts

CHECKS = Buffer(BOOL, 0)  # a store to it is a check
SMALL_BLOCK = 128
_CORES, _RESIDENT = 1 << 14, 1 << 18  # threads that issue at once, and that a large GPU holds
_SHARED_BYTES = 24 << 20  # of all its multiprocessors
_LINE = 128  # bytes
_SLOW_STEPS = {"call": 30, "div": 10, "sqrt": 10}
_SHARE_IN_MEMORY = 64  # steps, to add to it
_MOST_SHARES = 1 << 20  # numbers, which a later kernel must read
_LIGHT, _HEAVY = 200, 1000  # nodes
_WORKSPACE_BYTES = 1 << 30  # past which fewer items run at once
_LONG_RUN = 1e8  # steps of one thread, which a user may want to interrupt

Ranges = tuple[Range, ...]


class Team(NamedTuple):
    """So many `columns` of teams are interleaved, where it is their data that lies side by side."""

    size: int
    columns: int = 1

    @property
    def spans_warps(self) -> bool:
        """Whether its threads make a block, and not a part of a warp."""
        return self.size * self.columns > WARP

    def spread(self, ranges: Sequence[Range]) -> list[int]:
        """Say how many members go along each range of a nest. The inner ones choose first."""
        counts, left = [], self.size
        for r in ranges[:0:-1]:
            counts.append(min(left, 1 << (r.size - 1).bit_length()))
            left //= counts[-1]
        return [left, *counts[::-1]][: len(ranges)]


class Schedule(NamedTuple):
    """The lane has only `slots` places in the grid. Each takes one item after another."""

    nodes: dict[Node, None]
    buffers: set[Buffer]
    effects: list[Store]  # the kernel's stores and checks
    grid: Ranges  # the one along which memory is densest comes first
    team: Team
    slots: int
    teams: int
    block: int
    is_long: bool

    @property
    def blocks(self) -> int:
        """The size of the launch."""
        return -(-self.teams * self.team.size // self.block)


def _as_stores(checks: Sequence[Node]) -> Iterator[Store]:
    """Any thread may give up, so a check needs no reduction, and can share the loops of stores."""
    pending = [(x, tuple[Range, ...]()) for x in checks]
    while pending:
        x, ranges = pending.pop()
        if x.op == "and":
            pending += [(y, ranges) for y in x.args]
        elif x.op == "reduce" and x.arg[0] == "and":
            pending.append((x.args[0], ranges + x.arg[1]))
        else:
            yield Store(CHECKS, (), 0, x, tuple(r for r in ranges if r in x.free))


def _inner_stores(x: Node) -> Sequence[Store]:
    stores: Sequence[Store] = x.arg if x.op == "fill" else ()
    return [*x.arg.setup, *x.arg.stores, *x.arg.handover] if x.op == "loop" else stores


def _grid(kernel: Kernel, nodes: dict[Node, None], effects: list[Store]) -> list[Range]:
    """To the lane, add each range of the stores along which little would be computed again."""
    loops = [x for x in nodes if x.op in ("reduce", "fill", "loop")]
    barred = {r for x in loops for store in _inner_stores(x) for r in store.ranges}
    barred.update(r for x in loops for r in (x.arg[1] if x.op == "reduce" else ()))
    barred.update(x.arg.range for x in loops if x.op == "loop")
    steps = Counter(x.free for x in nodes if x.free)
    steps.update(frozenset(store.ranges) for store in effects)
    grid = [kernel.lane] if kernel.lane else []
    for r in dict.fromkeys(r for store in effects for r in store.ranges[::-1]):
        if r not in barred and r not in grid and all(r in x.free for x in loops):
            work = Counter[bool]()
            for free, count in steps.items():
                work[r in free] += count * trips(free.difference(grid, [r]))
            if work[False] <= work[True] + 16:
                grid.append(r)
    return grid


def is_stack(terms: Terms) -> bool:
    """Tell whether an address follows the steps of a scan."""
    return any(x.op == "index" and x.arg.is_sequential for x, _ in terms)


def _stride(terms: Terms, r: Range) -> float:
    """Return how far an address moves along a range. A computed index may move it anywhere."""
    return sum(abs(s) if x.op == "index" else math.inf for x, s in terms if r in x.varies)


class _Costs:
    """An estimate of the time that a kernel takes, in the steps that a thread issues."""

    def __init__(
        self, nodes: dict[Node, None], buffers: set[Buffer], effects: list[Store], grid: list[Range]
    ) -> None:
        stores = [*effects, *(s for x in nodes for s in _inner_stores(x) if s.buffer in buffers)]
        self._steps = Counter[frozenset[Any]]()
        scans = [x for x in nodes if x.op == "loop" and x.arg.range]
        for x in nodes:  # what is computed before a scan has ended is most likely in it
            around = [y.arg for y in scans if y.arg.range in x.free and x.level < y.level]
            self._steps[x.free.difference(grid).union(around)] += _SLOW_STEPS.get(x.op, 1)
        accesses: list[Any] = [(x.free, *x.arg[:2]) for x in nodes if x.op == "load"]
        accesses += [(s.value.free.union(s.ranges), s.buffer, s.terms) for s in stores]
        self._accesses = Counter((free.difference(grid), x, terms) for free, x, terms in accesses)
        self.grid = tuple(sorted(grid, key=self._lines_along))
        self._teams = math.prod(r.size for r in grid)
        self._latency = 16 if len(nodes) < _LIGHT else 4  # steps that pass while a thread waits
        self._resident = _RESIDENT / min(max(len(nodes) / 64, 1), 8)  # as registers allow
        # The loops that the members share, with the loops that each is in.
        self._nests = Counter(
            (ranges_in(x), x.free.difference(grid), x.op == "reduce")
            for x in nodes
            if x.op in ("reduce", "fill")
            and all(getattr(r, "is_sequential", True) for r in x.free.difference(grid))
        )
        own = [*effects, *(s for x in nodes if x.op == "loop" for s in _inner_stores(x))]
        for ranges in dict.fromkeys(store.ranges for store in own):
            self._nests[tuple(r for r in ranges if r not in grid), frozenset(), False] += 1
        scratch = {x: x.size * x.dtype.itemsize for x in buffers if x.var is None}
        stacks = {store.buffer for store in stores if is_stack(store.terms)}
        sizes = [size for buffer, size in scratch.items() if buffer not in stacks]
        self.scratch_bytes = sum(scratch.values())
        self._shared_bytes = min(sum(sizes), 4 * max(sizes, default=0), 32 << 10)

    def _lines_along(self, r: Range) -> float:
        return sum(
            count * trips(free) * min(_stride(terms, r) or 1, _LINE)
            for (free, buffer, terms), count in self._accesses.items()
            if buffer.var is not None
        )

    def _share(self, team: Team, free: frozenset[Any]) -> tuple[float, dict[Range, int]]:
        """Return how often a member does something, and how many members go along each range."""
        best: tuple[float, dict[Range, int]] = trips(free), {}
        apart = free.difference(getattr(x, "range", None) for x in free)  # from an open scan's
        for ranges in {ranges for ranges, _, _ in self._nests if not apart.isdisjoint(ranges)}:
            along = {r: n for r, n in zip(ranges, team.spread(ranges), strict=True) if r in free}
            runs = trips(free) * math.prod(-(-r.size // n) / r.size for r, n in along.items())
            best = min(best, (runs, along), key=lambda pair: pair[0])
        return best

    def _access(self, team: Team, buffer: Buffer, terms: Terms, along: dict[Range, int]) -> float:
        """Memory serves a warp one line at a time."""
        if buffer.var is None:
            if is_stack(terms):
                return 4 if team.size == 1 else 8
            return 2 if team.size > 1 else 12 * (buffer.size > 32)
        members = min(team.size, WARP // team.columns)
        axes = [(r, min(n, members)) for r, n in along.items() if n > 1][-1:]
        axes += [(r, WARP // members) for r in self.grid[:1]]
        reach = ((n, _stride(terms, r) * buffer.dtype.itemsize) for r, n in axes)
        return 8 + 2 * math.prod(max(min(n, n * size / _LINE), 1) for n, size in reach)

    def time(self, team: Team) -> float:
        """Return the estimate for a team."""
        shares = {free: self._share(team, free) for free in {*self._steps}}
        steps = sum(count * shares[free][0] for free, count in self._steps.items())
        for (free, buffer, terms), count in self._accesses.items():
            runs, along = shares.get(free) or self._share(team, free)
            if buffer.combine and not buffer.is_scattered:  # one share can stay in a register
                steps += count * runs * _SHARE_IN_MEMORY * (runs > 1)
            elif buffer is not CHECKS:
                steps += count * runs * self._access(team, buffer, terms, along)
        for (_, free, is_reduced), count in self._nests.items():
            exchange = 3 * math.log2(team.size) * is_reduced + 30 * team.spans_warps
            steps += count * trips(free) * (exchange + 2)
        threads, resident = self._teams * team.size, self._resident
        if team.size > 1 and self._shared_bytes:
            resident = min(resident, _SHARED_BYTES / self._shared_bytes * team.size)
        return steps * max(self._latency * max(threads / resident, 1), threads / _CORES)

    def candidates(self, largest: int) -> list[Team]:
        """List the teams that a kernel could have."""
        if not any(ranges for ranges, _, _ in self._nests):
            return [Team(1)]
        sizes = [1 << bits for bits in range(largest.bit_length())]
        teams = [Team(n) for n in sizes if n == 1 or n * self._teams >= WARP]  # lest scratch idle
        for columns in (8, WARP) if self._teams >= 64 else ():
            teams += [Team(n, columns) for n in sizes[1:] if WARP < n * columns <= largest]
        return teams


def schedule(kernel: Kernel) -> Schedule:
    """Pick the team for which the estimate is least. A larger one must gain a tenth."""
    effects = [*kernel.stores, *dict.fromkeys(_as_stores(kernel.checks))]
    nodes, buffers = live_parts(Kernel(kernel.lane, effects, [], kernel.outputs))
    costs = _Costs(nodes, buffers, effects, _grid(kernel, nodes, effects))
    team, *others = costs.candidates(256 if len(nodes) > _HEAVY else 1024)
    best = costs.time(team)
    for other in others:
        if (time := costs.time(other)) < 0.9 * best:
            team, best = other, time
    beside = math.prod(r.size for r in costs.grid if r is not kernel.lane)
    slots = _slots(kernel, nodes, team.size * beside, costs.scratch_bytes * beside)
    is_few = slots * beside * team.size <= 2 * _CORES or (team.size > 1 and costs.scratch_bytes)
    block = team.size * team.columns if team.spans_warps else WARP if is_few else SMALL_BLOCK
    has_while = any(x.op == "loop" and not (x.arg.range or x.arg.is_bounded) for x in nodes)
    is_long = has_while or (best > _LONG_RUN and any(x.op == "loop" for x in nodes))
    return Schedule(
        nodes, buffers, effects, costs.grid, team, slots, slots * beside, block, is_long
    )


def _slots(kernel: Kernel, nodes: dict[Node, None], threads: int, scratch_bytes: int) -> int:
    """Count the items that run at once, each of which takes so many threads and bytes."""
    items = most = kernel.lane.size if kernel.lane else 1
    is_light = len(nodes) < _LIGHT and not any(x.op in ("reduce", "fill", "loop") for x in nodes)
    if is_light:  # a thread that takes several items has more loads under way
        most = max(items // 4, _RESIDENT // 2 // threads)
    if sums := sum(y.size for y in kernel.outputs if y.combine and not y.is_scattered):
        few = items // 16 if is_light else _MOST_SHARES // sums  # since each slot has its own sums
        most = min(max(few, 2 * _CORES // threads), _RESIDENT // threads, items)
    most = max(min(most, _WORKSPACE_BYTES // max(scratch_bytes, 1)), 1)
    return -(-items // -(-items // most))


def by_nest(stores: Sequence[Store], outer: Sequence[Range]) -> dict[Ranges, list[Store]]:
    """Group stores by the loops that they need beside the outer ones. The first sets the order."""
    groups: dict[frozenset[Range], list[Store]] = defaultdict(list)
    for store in stores:
        groups[frozenset(store.ranges).difference(outer)].append(store)
    return {tuple(r for r in group[0].ranges if r in key): group for key, group in groups.items()}
