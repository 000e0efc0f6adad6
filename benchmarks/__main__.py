"""Time Phi and its peers in one run, check every result, and print the ratios as Markdown."""

import typer

from benchmarks.batched import batched
from benchmarks.overhead import overhead

app = typer.Typer(help=__doc__, no_args_is_help=True, add_completion=False)
for command in (batched, overhead):
    app.command()(command)
app()
