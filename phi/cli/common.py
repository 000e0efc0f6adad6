"""What the commands share: options, consoles and progress bars."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for a script to read.")]
Name = Annotated[
    str | None,
    typer.Option(help="The library's name. By default, the stem of the first spec file."),
]
LoadedSpecs = Annotated[
    list[Path] | None,
    typer.Option("--spec", "-s", help="Load this spec file first. Repeat it for several files."),
]


def load(specs: list[Path] | None) -> str:
    """Load spec files, if there are any, and return what their ops' names start with."""
    if not specs:
        return ""
    from phi.library import load

    load(*specs)
    return f"{specs[0].stem}."


def print_json(value: Any) -> None:
    """Print a value as JSON, which is ASCII whatever the terminal's encoding."""
    typer.echo(json.dumps(value, indent=2))


def as_records(errors: Iterable[Exception]) -> list[dict[str, Any]]:
    """Return errors as data for JSON. Only a mistake in a spec has a file, a line and an op."""
    return [
        {key: getattr(error, key, None) for key in ("file", "line", "op")}
        | {"message": getattr(error, "message", str(error))}
        for error in errors
    ]


def console(stderr: bool = False) -> Console:
    """Return a console on which users' text stays text, and a pipe gets whole lines."""
    from rich.console import Console

    made = Console(stderr=stderr, highlight=False, markup=False, emoji=False, soft_wrap=True)
    if not made.is_terminal:
        made.width = 10_000
    return made


def progress() -> Progress:
    """Return a progress bar that shows on a terminal only, and leaves nothing behind."""
    from rich.progress import Progress

    errors = console(stderr=True)
    return Progress(console=errors, transient=True, disable=not errors.is_terminal)


def counted(count: int, noun: str) -> str:
    """Write `1 op` or `2 ops`."""
    return f"{count} {noun}{'s' * (count != 1)}"
