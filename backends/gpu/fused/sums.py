"""CUDA's text for results of the whole batch. The kernel leaves shares, which later ones finish."""

from __future__ import annotations

import math
from collections.abc import Sequence

from phi.backends.gpu.fused.expressions import combiner, literal, type_of
from phi.backends.gpu.fused.writer import Scope, Writer, block, where
from phi.backends.gpu.launch_config import WARP
from phi.compiler.ir import INDEX, Range
from phi.compiler.loops import Buffer, Store, identity

FINISHING_BLOCK = 1024  # as in sums.cuh
_CELL_BYTES, _TERM_BYTES = 24, 16
_MAX_BLOCKS = 1024


class Sums:
    """It collects the lines for the kernel's `start` and `end`, and for the kernels that follow."""

    def __init__(self, writer: Writer) -> None:
        self._writer, self._plan = writer, writer.plan
        self.start, self.end = list[str](), list[str]()
        self.later: dict[str, list[str]] = {"add_up": [], "finish": []}
        self.blocks = dict.fromkeys(self.later, 1)
        scattered = [y for y in writer.kernel.outputs if y.is_scattered]
        self._cells = {y: writer.reserve("Cell", y.size * _CELL_BYTES) for y in scattered}
        self.cleared_bytes = writer.workspace_bytes  # at the start of the workspace

    def _follow(self, kernel: str, line: str, blocks: float) -> None:
        self.later[kernel].append(line)
        self.blocks[kernel] = min(max(self.blocks[kernel], math.ceil(blocks)), _MAX_BLOCKS)

    def _number(self, value: int) -> str:
        return self._writer.parameter(self._writer.name(), value, INDEX)

    def stored(self, scope: Scope, stores: Sequence[Store], is_owner: list[str]) -> list[str]:
        """Return the lines for all the stores to one buffer."""
        if stores[0].buffer.is_scattered:
            return self._scattered(scope, stores)
        writer, buffer, team = self._writer, stores[0].buffer, self._plan.team
        kind, combine = type_of(buffer.dtype), combiner(buffer.combine or "", buffer.dtype)
        start = literal(identity(buffer.combine or "", buffer.dtype), buffer.dtype)
        is_in_registers = scope.heads is not None
        is_by_warps = is_in_registers and len(self._plan.grid) == 1 and not team.spans_warps
        together = WARP // team.size if is_by_warps else 1  # slots that leave one share
        rows, size = -(-self._plan.slots // together), self._number(buffer.size)
        shares = writer.reserve(kind, rows * buffer.size * buffer.dtype.itemsize)
        lines, own = [], f"({shares} + slot / {together} * {size})"
        for store in stores:
            place = f"{own}[{writer.position(scope, buffer, store.terms, store.offset)}]"
            term = writer.value(scope, store.value)
            if not is_in_registers:
                lines.append(f"{place} = {combine}(first ? {place} : {start}, {term});")
                continue
            total = writer.name()
            self.start.append(f"{kind} {total} = {start};")
            lines.append(f"{total} = {combine}({total}, {term});")
            if is_by_warps:
                self.end.append(f"{total} = across_lanes<TEAM, WARP>({total}, {combine});")
            leads = ["threadIdx.x % WARP < TEAM"] * is_by_warps + ["member == 0"] * (
                not scope.is_private
            )
            last = where(["has_item", *leads, *is_owner], [f"{place} = {total};"])
            for head in (scope.heads or [])[::-1]:
                last = block(head, last)
            self.end += last
        # Each thread adds a few shares, of as many results as fill a sector of memory or more.
        height = min(1 << (rows // 4).bit_length(), FINISHING_BLOCK // min(buffer.size, 4))
        width = FINISHING_BLOCK >> (height.bit_length() - 1)
        numbers = f"{self._number(rows)}, {size}, {self._number(width)}"
        call = f"total({shares}, {numbers}, {writer.array(scope, buffer)}, {start}, {combine});"
        self._follow("finish", call, buffer.size / width)
        return lines

    def _scattered(self, scope: Scope, stores: Sequence[Store]) -> list[str]:
        writer, buffer, lane = self._writer, stores[0].buffer, self._writer.kernel.lane
        ranges = [r for r in self._plan.grid if r is lane or r in stores[0].ranges]
        ranges += [r for r in stores[0].ranges[::-1] if r not in ranges]
        each, cells = math.prod(r.size for r in ranges), self._cells[buffer]
        count = each * len(stores)
        bits = self._number(62 - count.bit_length())  # so that no sum overflows
        pairs = [
            (writer.position(scope, buffer, s.terms, s.offset), writer.value(scope, s.value))
            for s in stores
        ]
        self._read(buffer, bits)
        if buffer.dtype.kind != "f":
            return [f"add_integer({cells}, {place}, {term});" for place, term in pairs]
        terms, step = writer.reserve("Term", count * _TERM_BYTES), self._number(each)
        call = f"add_terms({cells}, {terms}, {self._number(count)}, {bits});"
        self._follow("add_up", call, count / FINISHING_BLOCK)
        own = f"{terms} + {self._flat(scope, ranges)}"
        return [
            f"note_term({cells}, {own} + {i} * {step}, {place}, {term});"
            for i, (place, term) in enumerate(pairs)
        ]

    def _read(self, buffer: Buffer, bits: str) -> None:
        out, size = self._writer.array(self._writer.top, buffer), self._number(buffer.size)
        call = f"read_cells({self._cells[buffer]}, {size}, {bits}, {out});"
        self._follow("finish", call, buffer.size / FINISHING_BLOCK)

    def _flat(self, scope: Scope, ranges: Sequence[Range]) -> str:
        """Number the positions along some ranges, of which the first moves fastest."""
        text = "0ll"
        for r in ranges[::-1]:
            text = f"({text} * {self._writer.size(r)} + {scope.find(r)})"
        return text
