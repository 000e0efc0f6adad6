"""Tables and a chart from saved runs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import chart, tables


def report(
    files: Annotated[list[Path], typer.Argument(exists=True, help="Written by batched --json.")],
    cells: Annotated[bool, typer.Option(help="Print every case's times too.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the ratios into this file.")] = None,
) -> None:
    """Summarise saved runs of `batched`. Where two measured a case, the later file counts."""
    latest = {
        (tables.title(row), row["dtype"], row["size"]): row
        for file in files
        for row in json.loads(file.read_text(encoding="utf-8"))
    }
    rows = list(latest.values())
    if cells:
        labels = (label for row in rows for key in ("ways", "errors") for label in row[key])
        libraries = dict.fromkeys(["Phi", *(label.split()[0] for label in labels)])
        checked = any(row["checked_ratio"] for row in rows)
        lines = [tables.line(row, libraries, checked) for row in rows]
        print(tables.heading(libraries, checked), *lines, "", tables.LEGEND, "", sep="\n")
    print(tables.summary(rows))
    if plot:
        chart.draw(rows, plot)
