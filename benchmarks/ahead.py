"""Compiling for every case before any is timed. NVRTC and XLA both release the GIL."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from benchmarks.cases import Case
from benchmarks.cell import Entry
from benchmarks.timing import slices

_ENOUGH = 4096  # Phi picks the same kernels for this many matrices as for more


def compile_all(cells: Sequence[tuple[Case, list[Entry]]], workers: int) -> None:
    """Draw the inputs in this thread, compile in `workers` others, and wait for them all."""
    started = set()
    with ThreadPoolExecutor(workers) as pool:
        # The gradients come last in the grid, and take the longest.
        for case, entries in sorted(cells, key=lambda cell: not cell[0].op.endswith("_grad")):
            for entry in entries:
                with _surviving(case, entry):
                    for part, count in _rehearsals(case, entry):
                        arrays = list(map(entry.library.put, part.inputs(count)))
                        job = pool.submit(_compile, part, entry, arrays)
                        if entry.name not in started:  # a first call imports and initialises
                            started.add(entry.name)
                            job.result()


def _rehearsals(case: Case, entry: Entry) -> list[tuple[Case, int]]:
    """Return the cases, and how many of their matrices, that reach all the code to be timed."""
    library = entry.library
    if library.compiles_at is None:
        return []
    if library.compiles_at == "bind":  # once for each shape
        parts = [(case, count) for count in (*slices(library, case), case.count)]
        return parts + ([(case.quarter, case.count)] if case.quarter else [])
    if entry.name == "Phi" and not library.may_loop(case):
        return [(case, _ENOUGH)]
    return [(case.quarter or case, 2)]  # only kernels that suit any shape


def _compile(case: Case, entry: Entry, arrays: list[Any]) -> None:
    with _surviving(case, entry):
        call = entry.way.bind(*arrays)
        if entry.library.compiles_at == "call":
            entry.library.wait(call())


@contextmanager
def _surviving(case: Case, entry: Entry) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # it is recorded when the case is timed
        print(f"{entry.name} failed ahead of {case}: {error!r:.300}", file=sys.stderr)
