"""`phi generate`: write the code of a user's library, or of the built-in ops."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from phi.cli import common, files
from phi.core.errors import InvalidArgument, NotFound


def generate(
    specs: Annotated[
        list[Path] | None,
        typer.Argument(help="Spec files, read as one library. With none, Phi's own ops.yaml."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The folder for NAME.py. By default, the spec's."),
    ] = None,
    name: common.Name = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file is stale.")
    ] = False,
    stubs: Annotated[
        bool, typer.Option("--stubs", help="Also write skeletons of the missing kernels.")
    ] = False,
) -> None:
    """Write a library as typed Python that needs no YAML at import."""
    if check and stubs:
        raise InvalidArgument("generate: --check changes nothing, so it cannot go with --stubs")
    if specs:
        from phi.cli.user_library import generate_library

        name = specs[0].stem if name is None else name
        generate_library(specs, name, output or specs[0].parent, check=check, stubs=stubs)
    elif output or name or stubs:
        raise InvalidArgument("generate: -o, --name and --stubs need a spec file")
    else:
        _generate_builtins(check)


def _generate_builtins(check: bool) -> None:
    from phi import codegen
    from phi.builtin_spec import SPEC, read
    from phi.codegen.emit.render import DOCS_FOLDER, OPS_FOLDER

    root = _checkout(SPEC)
    generated = codegen.render_builtins(read(root))
    wanted = {root / path: text for path, text in generated.items()}
    present = [*(root / OPS_FOLDER).glob("*.py"), *(root / DOCS_FOLDER).glob("*.md")]
    files.update(wanted, present, root, check=check)


def _checkout(spec: str) -> Path:
    """Find the checkout that the working directory is in, or else the one that this runs from."""
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).resolve().parents[2]):
        if (folder / spec).is_file() and (folder / "phi" / "core").is_dir():
            return folder
    raise NotFound("generate: name a spec file, or run this in a checkout of Phi")
