"""`phi generate`: write the code of a user's library, or of the built-in ops."""

from __future__ import annotations

import keyword
import re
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
        name = specs[0].stem if name is None else name
        generate_library(specs, name, output or specs[0].parent, check=check, stubs=stubs)
    elif output or name or stubs:
        raise InvalidArgument("generate: -o, --name and --stubs need a spec file")
    else:
        _generate_builtins(check)


def generate_library(
    specs: list[Path], name: str, output: Path, *, check: bool = False, stubs: bool = False
) -> None:
    """Write the module that registers the ops of some spec files when it is imported."""
    from phi import codegen
    from phi.cli import storing
    from phi.cli.stubs import write_stubs
    from phi.library import environment

    library = codegen.read_spec([str(spec) for spec in specs], environment())
    if not is_module_name(name):
        raise InvalidArgument(
            f"generate: Python could not import a library called {name!r}; choose one with --name"
        )
    folder = output.resolve()
    wanted = storing.library_files(library, name, folder)
    if stubs:
        write_stubs(library, name)
        wanted = storing.library_files(library, name, folder)  # now with the new modules
    left_over = [path for path in storing.earlier_copies(name, folder) if path not in wanted]
    files.update(wanted, left_over, folder, check=check)


def is_module_name(name: str) -> bool:
    """Tell whether a name can be a module's, and cannot hide Phi."""
    is_identifier = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) and not keyword.iskeyword(name)
    return bool(is_identifier) and name != "phi"


def _generate_builtins(check: bool) -> None:
    from phi import codegen
    from phi.builtin_spec import SPEC, read
    from phi.codegen.emit.render import DOCS_FOLDER, OPS_FOLDER

    root = _checkout(SPEC)
    generated = codegen.render_builtins(read(root))
    wanted = {root / path: text for path, text in generated.items()}
    present = [*(root / OPS_FOLDER).glob("*.py"), *(root / DOCS_FOLDER).glob("*.md")]
    left_over = [path for path in present if path not in wanted and files.is_generated(path)]
    files.update(wanted, left_over, root, check=check)


def _checkout(spec: str) -> Path:
    """Find the checkout that the working directory is in, or else the one that this runs from."""
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).resolve().parents[2]):
        if (folder / spec).is_file() and (folder / "phi" / "core").is_dir():
            return folder
    raise NotFound("generate: name a spec file, or run this in a checkout of Phi")
