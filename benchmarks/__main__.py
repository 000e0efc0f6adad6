"""Time Phi and its peers in one run, check every result, and print the ratios as Markdown."""

import typer

from benchmarks.batched import batched
from benchmarks.everyday import everyday
from benchmarks.functions.running import functions
from benchmarks.kalman import kalman
from benchmarks.kalman_layer import layer
from benchmarks.large import large
from benchmarks.overhead import overhead
from benchmarks.programs.running import programs
from benchmarks.report import report
from benchmarks.small import small

app = typer.Typer(help=__doc__, no_args_is_help=True, add_completion=False)
commands = programs, everyday, batched, functions, report, large, kalman, layer, overhead, small
for command in commands:
    app.command()(command)
app()
