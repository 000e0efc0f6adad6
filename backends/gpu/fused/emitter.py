"""CUDA's text for a fused kernel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from phi.backends.gpu.fused.expressions import combiner, expression, literal, type_of
from phi.backends.gpu.fused.schedule import CHECKS, SMALL_BLOCK, Schedule, by_nest
from phi.backends.gpu.fused.sums import FINISHING_BLOCK, Sums
from phi.backends.gpu.fused.writer import Scope, Writer, block, where
from phi.compiler import emitting
from phi.compiler.ir import Node, Range
from phi.compiler.loops import Buffer, Kernel, Loop, Store, identity, may_give_up
from phi.core.dtypes import real_of

_SHORT_BODY, _UNROLLED_LINES = 48, 300

_Body = Callable[[Scope], list[str]]


@cache
def _header(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Emitter(Writer):
    """A method that writes a loop returns its lines, after adding what it hoists to the scope."""

    def __init__(self, kernel: Kernel, plan: Schedule) -> None:
        super().__init__(kernel, plan)
        self.may_give_up, self.sums = may_give_up(kernel, plan.nodes), Sums(self)
        self._siblings = emitting.siblings(plan.nodes)

    def module(self) -> str:
        """Return the text. The kernel `fused` and those of `sums.later` take the same arguments."""
        team, lines = self.plan.team, self._body()
        outputs = [(type_of(real_of(y.var.meta.dtype)), "y") for y in self.kernel.outputs]
        inputs = [(f"const {type_of(x.dtype)}", "x") for x in self.inputs]
        arrays = [
            f"{kind}* __restrict__ {letter}{i}"
            for some in (outputs, inputs)
            for i, (kind, letter) in enumerate(some)
        ]
        parameters = ", ".join([*arrays, "char* workspace", "int* flag", "const Table table"])
        kernels = [("fused", self.plan.block if team.spans_warps else SMALL_BLOCK, lines)]
        kernels += [(name, FINISHING_BLOCK, body) for name, body in self.sums.later.items() if body]
        text = [
            f"using index_t = {type_of(self.index)};",
            f"constexpr int TEAM = {team.size}, COLUMNS = {team.columns};",
            f"struct Table {{ {' '.join(self.fields)} }};",
            _header("kernel.cuh"),
            _header("sums.cuh") if kernels[1:] else "",
        ]
        for name, threads, body in kernels:
            head = f'extern "C" __global__ void __launch_bounds__({threads}) {name}({parameters})'
            text += block(head, body)
        return "\n".join(text)

    def _body(self) -> list[str]:
        """Teams past the end repeat the last item and store nothing, so that all stay together."""
        top, lane, plan = self.top, self.kernel.lane, self.plan
        teams, slots = self.parameter("teams", plan.teams), self.parameter("slots", plan.slots)
        top.lines += [
            "const int member = own_member();",
            f"const bool has_item = own_team() < {teams};",
            f"index_t rest = min(own_team(), {teams} - 1);",
        ]
        slot = "0"
        for r in plan.grid:
            size = slots if r is lane else self.size(r)
            index = self.add(top, "index_t", "rest" if r is plan.grid[-1] else f"rest % {size}")
            top.lines += [f"rest /= {size};"] * (r is not plan.grid[-1])
            slot, top.known[r] = index if r is lane else slot, index
        top.lines += [f"const index_t slot = {slot};", "[[maybe_unused]] bool is_sound = true;"]
        top.lines += ["Watch<false> own_watch;", "Watch<true> team_watch;"] * plan.is_long
        prelude, top.lines = top.lines, []
        item, items = Scope(top, [lane]), self.size(lane) if lane else "1"
        item.known[lane] = self.add(item, "index_t", f"min(first + slot, {items} - 1)")
        item.lines.append(f"const bool is_live = has_item && first + slot < {items};")
        for ranges, stores in by_nest(plan.effects, plan.grid).items():
            lines = self._nest(item, ranges, partial(self._stored, stores))
            item.lines += lines
        loop = _unrolled(f"for (index_t first = 0; first < {items}; first += {slots})", item.lines)
        work = where(["has_item"] * (plan.team.size == 1), [*top.lines, *loop])
        lines = [*prelude, *self.sums.start, *work, *self.sums.end]
        lines += ["report(is_sound, flag);"] * self.may_give_up
        self.place_shared(lines)
        if not self.shared_bytes:
            return lines
        own = f"char* const shared = of_block + team_in_block() * {self.shared_bytes};"
        return ["extern __shared__ __align__(16) char of_block[];", own, *lines]

    def _emit(self, scope: Scope, roots: Iterable[Node]) -> None:
        emitting.emit(scope, roots, self._node)

    def _node(self, scope: Scope, x: Node) -> Any:
        op = x.op
        if op in ("reduce", "fill"):
            return self._reductions(scope, x)
        if op == "loop":
            return self._sequence(scope, x)
        if op == "result":
            return scope.home(x.args[0].free).known[x.args[0]][x.arg]
        if op in ("step", "ran"):  # they only say what must come first
            return "true"
        if op == "index":
            return f"((long long){scope.known[x.arg]})"
        if op == "load":
            return self.load(scope, x)
        args = [self.value(scope, y) for y in x.args]
        if op == "assume":
            scope.lines.append(f"is_sound &= {args[0]};")
            return args[1]
        return self.add(scope, type_of(x.dtype), expression(x, args))

    def _stored(self, stores: Sequence[Store], scope: Scope) -> list[str]:
        """Where all the members of a team or several teams have a number, only one stores it."""
        self._emit(scope, [x for store in stores for x in store.nodes])
        by_buffer: dict[Buffer, list[Store]] = defaultdict(list)
        for store in stores:
            by_buffer[store.buffer].append(store)
        lines = [f"is_sound &= {self.value(scope, s.value)};" for s in by_buffer.pop(CHECKS, ())]
        for buffer, group in by_buffer.items():
            leads = [] if scope.is_private else ["member == 0"]
            if buffer.var is None:
                lines += where(leads, self.stored(scope, group))
                continue
            lane = self.kernel.lane if buffer.combine else None
            absent = [r for r in self.plan.grid if r not in group[0].ranges and r is not lane]
            is_owner = [f"{scope.find(r)} == 0" for r in absent]
            if buffer.combine:
                own = self.sums.stored(scope, group, is_owner)
            else:
                own = self.stored(scope, group)
            lines += where(["is_live", *leads, *is_owner], own)
        return lines

    def _nest(self, scope: Scope, ranges: Sequence[Range], body: _Body) -> list[str]:
        """Write loops along ranges. Unless a thread is on its own, the members share them."""
        counts = [1] * len(ranges) if scope.is_private else self.plan.team.spread(ranges)

        def loops(scope: Scope, depth: int, members: int) -> list[str]:
            if depth == len(ranges):
                return body(scope)
            r, count = ranges[depth], counts[depth]
            inner, size = Scope(scope, [r], is_private=count > 1), self.size(r)
            i = inner.known[r] = self.name("i")
            start = f"member / {members // count} % {count}" if count > 1 else "0"
            head = f"for (index_t {i} = {start}; {i} < {size}; {i} += {count})"
            steps = -(-r.size // count) if size.isdigit() else None
            inner.heads = [*scope.heads, head] if steps == 1 and scope.heads is not None else None
            lines = loops(inner, depth + 1, members // count)
            return _unrolled(head, [*inner.lines, *lines], steps)

        return loops(scope, 0, 1 if scope.is_private else self.plan.team.size)

    def _between_syncs(self, scope: Scope, lines: list[str]) -> list[str]:
        """Scratch is written once all have read what its place held, and read once all is there."""
        return lines if scope.is_private or not lines else ["sync_team();", *lines, "sync_team();"]

    def _reductions(self, scope: Scope, first: Node) -> Any:
        """Write one loop for a reduction or a fill, and for all its siblings."""
        group, ranges = self._siblings[first], emitting.ranges_in(first)
        totals = {x: self.name() for x in group if x.op == "reduce"}
        stores = [store for x in group if x.op == "fill" for store in x.arg]
        declarations = self.declare(scope, stores)

        def step(inner: Scope) -> list[str]:
            self._emit(inner, [x.args[0] for x in totals])
            return self._stored(stores, inner) + [
                f"{total} = {combiner(x.arg[0], x.dtype)}({total}, {self.value(inner, x.args[0])});"
                for x, total in totals.items()
            ]

        lines, after = self._nest(scope, ranges, step), []
        for x, total in totals.items():
            start = literal(identity(x.arg[0], x.dtype), x.dtype)
            declarations.append(f"{type_of(x.dtype)} {total} = {start};")
            after.append(f"{total} = across_team({total}, {start}, {combiner(x.arg[0], x.dtype)});")
        scope.lines += declarations + (self._between_syncs(scope, lines) if stores else lines)
        scope.lines += [] if scope.is_private else after
        scope.known.update({x: totals.get(x, "") for x in group})
        return scope.known[first]

    def _store_all(self, scope: Scope, stores: Iterable[Store]) -> None:
        live, lines = [store for store in stores if store.buffer in self.plan.buffers], []
        for ranges, group in by_nest(live, ()).items():
            lines += self._nest(scope, ranges, partial(self._stored, group))
        scope.lines += self._between_syncs(scope, lines)

    def _sequence(self, scope: Scope, node: Node) -> dict[int, str]:
        """Write a scan or a while loop, and return the name of each live parameter."""
        loop: Loop = node.arg
        names = {i: self.name() for i, x in enumerate(loop.parameters) if x in self.plan.nodes}
        self._emit(scope, [loop.starts[i] for i in names])
        stores = [s for s in (*loop.setup, *loop.stores) if s.buffer in self.plan.buffers]
        scope.lines += self.declare(scope, stores)
        self._store_all(scope, loop.setup)
        inner = Scope(scope, [loop, *filter(None, [loop.range])])
        for i, name in names.items():
            x = loop.parameters[i]
            scope.lines.append(f"{type_of(x.dtype)} {name} = {self.value(scope, loop.starts[i])};")
            inner.known[x] = self.add(inner, type_of(x.dtype), name)
        if loop.range:
            t, size = self.name("i"), self.size(loop.range)
            inner.known[loop.range] = f"({size} - 1 - {t})" if loop.reverse else t
            head = f"for (index_t {t} = 0; {t} < {size}; ++{t})"
        else:
            head = f"while ({names[0] if scope.is_private else f'any_thread({names[0]})'})"
        stacked = [s.value for s in loop.stores if not s.ranges and s.buffer in self.plan.buffers]
        self._emit(inner, [*(loop.nexts[i] for i in names), *loop.checks, *stacked])
        inner.lines += [f"is_sound &= {self.value(inner, x)};" for x in loop.checks]
        self._store_all(inner, loop.stores)
        self._store_all(inner, loop.handover)
        inner.lines += [
            f"{name} = {self.value(inner, loop.nexts[i])};" for i, name in names.items()
        ]
        if self.plan.is_long:
            watch = "own_watch" if scope.is_private else "team_watch"
            inner.lines.append(f"if ({watch}.says_stop(is_sound, flag)) break;")
        scope.lines += _unrolled(head, inner.lines, may_unroll=not self.plan.is_long)
        return names


def _unrolled(
    head: str, lines: list[str], steps: int | None = None, may_unroll: bool = True
) -> list[str]:
    """Write a loop. A short body is repeated, so that the loads of several steps overlap."""
    if steps and steps * len(lines) <= _UNROLLED_LINES:
        return ["#pragma unroll", *block(head, lines)]
    is_short = len(lines) <= _SHORT_BODY and not any("#pragma" in line for line in lines)
    return [f"#pragma unroll {4 if is_short and may_unroll else 1}", *block(head, lines)]
