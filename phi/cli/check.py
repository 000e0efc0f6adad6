"""`phi check`: test the ops of a spec, or the built-in ones."""

from __future__ import annotations

import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from phi.cli import common


def check(
    specs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SPEC]...", help="The files of one library. Default: built-ins."),
    ] = None,
    ops: Annotated[
        list[str] | None, typer.Option("--op", help="Check only this op. May be repeated.")
    ] = None,
    backends: Annotated[
        list[str] | None,
        typer.Option("--backend", help="Check only this backend, and fail if it is missing."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The seed from which inputs are drawn.")] = 0,
    quick: Annotated[
        bool, typer.Option("--quick", help="Leave out the slower checks, such as large sizes.")
    ] = False,
    name: common.Name = None,
    as_json: common.Json = False,
) -> None:
    """Run every kernel of each op, and check its shapes, values, batching and gradients."""
    from rich.markup import escape

    from phi.testing import isolation, suite

    reports = []
    with redirect_stdout(sys.stderr):  # what a kernel prints is no part of the report
        chosen = suite.chosen_ops(specs or [], name, ops or [])
        options = {"backend": backends or None, "seed": seed, "quick": quick}
        found = isolation.check_apart(specs or [], name, chosen, options)
        with common.progress() as bar, closing(found):
            task = bar.add_task("", total=len(chosen))
            for op in chosen:
                bar.update(task, description=escape(op))
                reports.append(next(found))
                bar.advance(task)
    failed = [report for report in reports if not report.ok]
    if as_json:
        summary = {"ok": not failed, "seed": seed, "ops": [r.as_dict() for r in reports]}
        common.print_json(summary)
    else:
        # What holds for every op, such as a missing GPU, is said once.
        shared = [x for x in reports[0].unchecked if all(x in r.unchecked for r in reports)]
        for report in sorted(reports, key=lambda report: not report.ok):
            report.unchecked = [reason for reason in report.unchecked if reason not in shared]
            typer.secho(str(report), fg=None if report.ok else "red")
        for reason in shared:
            typer.echo(f"not checked: {reason}")
        typer.echo(f"{len(reports) - len(failed)} passed, {len(failed)} failed (seed {seed})")
    if failed:
        raise typer.Exit(1)
