"""`phi lint`: every mistake in some spec files, found without running their code."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from phi.cli import common


def lint(
    specs: Annotated[
        list[Path], typer.Argument(help="Spec files, read as one library.", readable=False)
    ],
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: common.Json = False,
) -> None:
    """List every mistake in a spec, without running any of its code."""
    from phi import builtin_spec, codegen
    from phi.library import environment

    files = [str(path) for path in dict.fromkeys(specs)]
    known = builtin_spec.environment() if builtin_spec.is_at(specs[0]) else environment()
    library, errors, warnings = codegen.check_spec(files, known)
    backward_ops = sum(op.is_gradient for op in library.ops)
    counts = {"ops": len(library.ops) - backward_ops, "backward_ops": backward_ops}
    if as_json:
        found = {"errors": common.as_records(errors), "warnings": common.as_records(warnings)}
        common.print_json(counts | found)
    else:
        for warning in warnings:
            typer.echo(f"{typer.style('warning', fg='yellow', bold=True)}: {warning}")
        for error in errors:
            typer.echo(f"{typer.style('error', fg='red', bold=True)}: {error}")
        totals = {
            "op": counts["ops"],
            "backward op": backward_ops,
            "error": len(errors),
            "warning": len(warnings),
        }
        typer.echo(", ".join(common.counted(count, noun) for noun, count in totals.items()))
    if errors or (strict and warnings):
        raise typer.Exit(1)
