"""`phi bench`: time an op's kernels side by side."""

from __future__ import annotations

import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from phi.cli import common
from phi.cli.explain import read_arguments
from phi.core.dispatch import registry
from phi.core.dispatch.explain import analyse_arguments
from phi.core.errors import InvalidArgument, NotFound
from phi.core.records.call import Call
from phi.core.records.op import Op


def bench(
    specs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SPEC]...", help="The files of one library. Default: built-ins."),
    ] = None,
    ops: Annotated[
        list[str] | None, typer.Option("--op", help="Time only this op. May be repeated.")
    ] = None,
    calls: Annotated[
        list[str] | None,
        typer.Option("--call", help="As 'float32[8,3,3] upper=True'. May be repeated."),
    ] = None,
    dtype: Annotated[
        str | None, typer.Option(help="The dtype without --call. Default: the op's widest.")
    ] = None,
    backends: Annotated[
        list[str] | None, typer.Option("--backend", help="Time only this backend.")
    ] = None,
    name: common.Name = None,
    as_json: common.Json = False,
) -> None:
    """Time each kernel that accepts a call, and say which give another answer than the default."""
    from phi.testing import Report, checker, suite
    from phi.tuning import timing
    from phi.tuning.bench import time_call, usual_calls

    if not (specs or ops):
        raise InvalidArgument("bench: give a spec, or name a built-in op with --op")
    rows: list[dict[str, Any]] = []
    with redirect_stdout(sys.stderr), common.progress() as bar:
        for op in map(registry.get_op, bar.track(suite.chosen_ops(specs or [], name, ops or []))):
            devices = checker.devices_for(Report(op.name, 0), op, backends or None)
            for call in [_read(op, text) for text in calls] if calls else usual_calls(op, dtype):
                rows += [
                    {"op": op.name, "call": timing.spelt(call), "backend": backend}
                    | found._asdict()
                    for backend, found in time_call(call, devices)
                ]
    if not rows:
        raise NotFound(
            "bench: no kernel here accepts any call that was tried; give one with --call"
        )
    if as_json:
        common.print_json(rows)
    else:
        _print_table(rows)
    if any(row["rejected"] for row in rows):
        raise typer.Exit(1)


def _read(op: Op, text: str) -> Call:
    words = re.sub(r",\s+", ",", text).split()
    call = analyse_arguments(op, *read_arguments(words))
    if not all(meta.is_known for meta in call.inputs if meta):
        raise InvalidArgument(f"bench: every dim must be a number, in {text!r}")
    return call


def _print_table(rows: list[dict[str, Any]]) -> None:
    from rich.table import Column, Table

    from phi.tuning.timing import readable

    figures = (Column(title, justify="right", no_wrap=True) for title in ("time", "speed-up"))
    table = Table("op", "call", "backend", "kernel", *figures, box=None, pad_edge=False)
    problems = []
    for row in rows:
        heading, default = [row["op"], row["call"], row["backend"]], next(iter(row["seconds"]))
        for kernel, seconds in row["seconds"].items():
            ratio = "default" if kernel == default else f"{row['seconds'][default] / seconds:.2f}x"
            table.add_row(*heading, kernel, readable(seconds), ratio)
            heading = [""] * 3
        for kernel, reason in row["rejected"].items():
            table.add_row(*heading, kernel, "-", "rejected")
            problems.append(f"{row['op']}: {kernel} with {row['call']}: {reason}")
    common.console().print(table, soft_wrap=False)
    for problem in problems:
        typer.secho(problem, fg="red")
