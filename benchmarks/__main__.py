"""Time Phi and its peers in one run, check every result, and print the ratios as Markdown."""

from __future__ import annotations

import itertools
import json
import statistics
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks import cases, timing
from benchmarks.libraries import LOADERS, Library


def main(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    ops: Annotated[str, typer.Option(help="Ops, separated by commas.")] = ",".join(cases.OPS),
    sizes: Annotated[str, typer.Option(help="Matrix sizes, separated by commas.")] = "4,8,16,32",
    seconds: Annotated[float, typer.Option(help="Time spent on each measurement.")] = 0.3,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write the times here.")] = None,
) -> None:
    """Compare Phi, with its failure checks on, against the fastest peer for each problem."""
    if device not in LOADERS or not set(ops.split(",")) <= set(cases.OPS):
        raise typer.BadParameter(
            f"devices are {', '.join(LOADERS)}; ops are {', '.join(cases.OPS)}"
        )
    libraries = {name: load(device) for name, load in LOADERS[device].items()}
    print(", ".join(f"{name} {library.version}" for name, library in libraries.items()), "\n")
    print(f"| op | dtype | batch | {' | '.join(libraries)} | ratio |")
    print("|---|---|---|" + "--:|" * (len(libraries) + 1))
    rows: list[dict[str, Any]] = []
    grid = itertools.product(ops.split(","), ("float32", "float64"), map(int, sizes.split(",")))
    for op, dtype, n in grid:
        count = cases.batch_size(device, n)
        case = cases.make(op, count, n, dtype)
        times = {name: _best(name, library, case, seconds) for name, library in libraries.items()}
        ours, *peers = times.values()
        assert ours is not None
        ratio = min(filter(None, peers)) / ours
        cells = " | ".join(f"{time * 1e6:,.0f}" if time else "failed" for time in times.values())
        print(f"| {op} | {dtype} | {count:,} x {n}² | {cells} | {ratio:.1f} |", flush=True)
        rows.append(
            {"op": op, "dtype": dtype, "n": n, "count": count, "seconds": times, "ratio": ratio}
        )
    print("\nTimes are in µs. The ratio is the fastest peer's time over Phi's. Geometric means:\n")
    for op in ops.split(","):
        mean = statistics.geometric_mean(row["ratio"] for row in rows if row["op"] == op)
        print(f"- {op}: {mean:.1f}")
    if json_file:
        json_file.write_text(json.dumps(rows, indent=1), encoding="utf-8")


def _best(name: str, library: Library, case: cases.Case, seconds: float) -> float | None:
    times = []
    for number, way in enumerate(library.ways[case.op], 1):
        try:
            times.append(timing.seconds_per_call(library, way, case, seconds))
        except Exception as error:
            if name == "Phi":
                raise
            print(f"{name}'s way {number} for {case.op} failed: {error!r}", file=sys.stderr)
    return min(times, default=None)


typer.run(main)
