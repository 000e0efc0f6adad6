"""The `phi` command."""

from __future__ import annotations

import io
import sys
from typing import Annotated

import typer

import phi
from phi.cli import (
    bench,
    check,
    common,
    demo,
    docs,
    doctor,
    explain,
    generate,
    lint,
    new,
    ops,
    schema,
    warmup,
)
from phi.core.errors import PhiError

__all__ = ["main"]

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(new.new)
app.command()(lint.lint)
app.command()(check.check)
app.command()(bench.bench)
app.command()(generate.generate)
app.command()(schema.schema)
app.command()(docs.docs)
app.command()(ops.ops)
# An argument may be a negative number, which looks like an option.
app.command(context_settings={"ignore_unknown_options": True})(explain.explain)
app.command()(doctor.doctor)
app.command()(warmup.warmup)
app.command()(demo.demo)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"phi {phi.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Declare an operator in YAML; get its API, shapes, gradients and docs."""


def main() -> None:
    """Run the command. A mistake of the user's ends in a message, not a traceback."""
    for stream in (sys.stdout, sys.stderr):  # a spec's text may not fit the terminal's encoding
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="phi")
    except (PhiError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        if "--json" in sys.argv:
            errors = common.as_records([error, *getattr(error, "others", ())])
            common.print_json({"ok": False, "errors": errors})
        sys.exit(1)
