"""`phi docs`: a searchable HTML site that works offline."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from phi.cli import common


def docs(
    specs: Annotated[
        list[Path] | None,
        typer.Argument(help="Spec files, read as one library. With none, Phi's ops and manual."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new or empty folder, or an earlier site.")
    ] = Path("site"),
    name: common.Name = None,
) -> None:
    """Build a searchable HTML reference, without running any of the library's code."""
    from phi import builtin_spec, docsite

    if specs and not builtin_spec.is_at(specs[0]):
        site = docsite.library_site(specs, name or specs[0].stem)
    else:
        site = docsite.builtin_site()
    with common.progress() as progress:
        task = progress.add_task("Building the site", total=None)
        warnings = docsite.build(
            site, output, lambda done, total: progress.update(task, completed=done, total=total)
        )
    for warning in warnings:
        typer.echo(warning, err=True)
    typer.echo(f"{common.counted(len(site.pages), 'page')}; open {output / 'index.html'}")
