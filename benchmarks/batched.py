"""Batches of matrices: Phi beside each peer, and beside the memory floor."""

from __future__ import annotations

import itertools
import json
import statistics
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import cases, chart, timing
from benchmarks.libraries import LOADERS, Library


def batched(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    ops: Annotated[str, typer.Option(help="Ops, separated by commas.")] = ",".join(cases.OPS),
    sizes: Annotated[str, typer.Option(help="Matrix sizes.")] = "2,3,4,6,8,16",
    dtypes: Annotated[str, typer.Option(help="Dtypes.")] = "float32,float64",
    scale: Annotated[float, typer.Option(min=0, help="A factor on the batch size.")] = 1,
    seconds: Annotated[float, typer.Option(help="Time spent on each measurement.")] = 0.2,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write the times here.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the ratios into this file.")] = None,
) -> None:
    """Compare Phi, with its failure checks on, against the fastest peer for each problem."""
    if device not in LOADERS or not set(ops.split(",")) <= set(cases.OPS):
        raise typer.BadParameter(
            f"devices are {', '.join(LOADERS)}; ops are {', '.join(cases.OPS)}"
        )
    libraries = {name: load(device) for name, load in LOADERS[device].items()}
    print(", ".join(f"{name} {library.version}" for name, library in libraries.items()), "\n")
    print(f"| op | dtype | batch | {' | '.join(libraries)} | ratio | over floor |")
    print("|---|---|---|" + "--:|" * (len(libraries) + 2))
    rows: list[dict[str, Any]] = []
    grid = itertools.product(ops.split(","), dtypes.split(","), map(int, sizes.split(",")))
    for op, dtype, n in grid:
        count = max(1, round(scale * cases.batch_size(device, n)))
        case = cases.make(op, count, n, dtype)
        times = {name: timing.fastest(name, libraries[name], case, seconds) for name in libraries}
        ours, *peers = times.values()
        assert ours is not None
        ratio, floor = min(filter(None, peers)) / ours, _floor(libraries["Phi"], case)
        cells = " | ".join(f"{time * 1e6:,.0f}" if time else "-" for time in times.values())
        batch = f"{count:,} x {n}²"
        print(
            f"| {op} | {dtype} | {batch} | {cells} | {ratio:.2f} | {ours / floor:.1f} |", flush=True
        )
        place = {"op": op, "dtype": dtype, "n": n, "count": count}
        rows.append({**place, "seconds": times, "floor": floor, "ratio": ratio})
    print("\nTimes are in µs. The ratio is the fastest peer's time over Phi's. Geometric means:\n")
    for op in [*ops.split(","), "all"]:
        ratios = [row["ratio"] for row in rows if op in (row["op"], "all")]
        print(f"- {op}: {statistics.geometric_mean(ratios):.2f} (least {min(ratios):.2f})")
    if json_file:
        json_file.write_text(json.dumps(rows, indent=1), encoding="utf-8")
    if plot:
        chart.draw(rows, plot)


def _floor(phi: Library, case: cases.Case) -> float:
    """Time one copy that moves as many bytes as reading the inputs and writing the outputs."""
    outputs = phi.ways[case.op][0](*map(phi.put, case.inputs))
    arrays = [*case.inputs, *(outputs if isinstance(outputs, tuple) else [outputs])]
    source = phi.put(np.ones(sum(x.nbytes for x in arrays) // 32 + 1, np.complex128))
    return timing.taking_turns([lambda: phi.wait(source.copy())], 0.02)[0]
