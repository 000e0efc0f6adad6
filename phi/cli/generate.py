"""`phi generate`: write the code and reference pages of the built-in ops."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from phi import codegen, infermeta
from phi.cli import files
from phi.codegen.render import DOCS_FOLDER, OPS_FOLDER
from phi.core.errors import NotFound, SpecError

_SPEC = "ops.yaml"


def generate(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file is stale.")
    ] = False,
) -> None:
    """Rewrite phi/ops and docs/reference from ops.yaml."""
    root = _checkout()
    environment = codegen.Environment(shape_functions=infermeta.SHAPE_FUNCTIONS)
    library = codegen.read_spec([str(root / _SPEC)], environment)
    for op in library.ops:
        if not op.family or op.unavailable:
            problem = op.unavailable or "a built-in op must follow a `- family:` entry"
            raise SpecError(problem, *op.location, op.name)
    wanted = {root / path: text for path, text in codegen.render_builtins(library).items()}
    present = [*(root / OPS_FOLDER).glob("*.py"), *(root / DOCS_FOLDER).glob("*.md")]
    left_over = [path for path in present if path not in wanted and files.is_generated(path)]
    files.update(wanted, left_over, root, check=check)


def _checkout() -> Path:
    """Find the checkout that the working directory is in, or else the one that this runs from."""
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).resolve().parents[2]):
        if (folder / _SPEC).is_file() and (folder / "phi" / "core").is_dir():
            return folder
    raise NotFound(f"generate: no checkout of Phi with its {_SPEC} is here or above")
