"""Batches of matrices: Phi beside each peer, and beside the memory floor."""

from __future__ import annotations

import gc
import json
import os
import time
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import torch
import typer
from typer import Option

from benchmarks import ahead, cases, cell, chart, tables
from benchmarks.libraries import LOADERS
from benchmarks.problems import CPU_OPS, LAYOUTS, OPS

_DTYPES = ("float32", "float64", "complex64", "complex128")


def batched(
    device: Annotated[str, Option(help="cpu or gpu.")] = "cpu",
    ops: Annotated[str, Option(help=f"Separated by commas: all, or {', '.join(OPS)}.")] = "",
    sizes: Annotated[str, Option(help="Like 8, 64x8, or with a count 128:256 and 4096:1.")] = "",
    dtypes: Annotated[str, Option(help="Dtypes.")] = "float32,float64",
    layout: Annotated[str, Option(help=f"Any of {', '.join(LAYOUTS)}.")] = "plain",
    columns: Annotated[int | None, Option(min=1, help="Of a solve's or product's right.")] = None,
    checked: Annotated[bool, Option(help="Also compare with only the peers that check.")] = False,
    scale: Annotated[float, Option(min=0, help="A factor on the batch size.")] = 1,
    seconds: Annotated[float | None, Option(help="Time spent on each measurement.")] = None,
    workers: Annotated[int | None, Option(min=0, help="Threads that compile ahead.")] = None,
    json_file: Annotated[Path | None, Option("--json", help="Write the times here.")] = None,
    plot: Annotated[Path | None, Option(help="Draw the ratios into this file.")] = None,
) -> None:
    """Compare Phi, with its failure checks on, against the fastest peer for each problem.

    An op is left out of the sizes and layouts that do not apply to it.
    """
    if device not in LOADERS:
        raise typer.BadParameter(f"devices are {', '.join(LOADERS)}")
    start, is_gpu = time.perf_counter(), device == "gpu"
    if ops in ("", "all"):
        ops = ",".join(OPS if ops or is_gpu else CPU_OPS)
    names = _split("ops", ops, OPS), _split("layouts", layout, LAYOUTS)
    shapes = (sizes or ("4,8,16,32" if is_gpu else "2,3,4,6,8,16")).split(",")
    try:
        types = _split("dtypes", dtypes, _DTYPES)
        grid = list(cases.grid(device, *names, types, shapes, columns, scale))
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if not grid:
        raise typer.BadParameter("none of these ops takes these sizes and layouts")
    if seconds is None:
        seconds = 0.03 if is_gpu else 0.2
    if workers is None:
        workers = min(16, os.cpu_count() or 1) if is_gpu else 0

    libraries = {name: load(device) for name, load in LOADERS[device].items()}
    print(", ".join(f"{name} {library.version}" for name, library in libraries.items()))
    if is_gpu:
        print(f"{torch.cuda.get_device_name()}, copying {cell.gpu_bandwidth() / 1e12:.2f} TB/s")
    cells = [(case, cell.entries(libraries, case, checked)) for _, case in grid]
    if workers:
        ahead.compile_all(cells, workers)
    gc.collect()
    gc.freeze()  # a full collection of what the libraries hold would take longer than a timing
    print(f"Ready after {time.perf_counter() - start:.0f} s.\n")

    print(tables.heading(libraries, checked), flush=True)
    rows: list[cell.Row] = []
    for (size, _), (case, entries) in zip(grid, cells, strict=True):
        rows.append({"size": size, **cell.run(case, entries, seconds)})
        print(tables.line(rows[-1], libraries, checked), flush=True)
        if json_file:
            _save(rows, json_file)
        if is_gpu and torch.cuda.memory_reserved() > 2**34:  # workspaces that the others may need
            torch.cuda.empty_cache()
    print(f"\n{tables.LEGEND} The run took {time.perf_counter() - start:.0f} s.\n")
    print(tables.summary(rows))
    if plot:
        chart.draw(rows, plot)
    if any(map(tables.has_failed, rows)):
        raise typer.Exit(1)


def _split(what: str, text: str, known: Collection[str]) -> list[str]:
    if not set(text.split(",")) <= set(known):
        raise typer.BadParameter(f"{what} are {', '.join(known)}")
    return text.split(",")


def _save(rows: list[cell.Row], path: Path) -> None:
    """Replace the file in one step, so that it is whole whenever the run is killed."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_text(json.dumps(rows, indent=1), encoding="utf-8")
    draft.replace(path)
