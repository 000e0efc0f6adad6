"""`phi new`: a package that holds one finished op, to grow a library from."""

from __future__ import annotations

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

import phi
from phi.cli import files
from phi.core.errors import AlreadyExists, InvalidArgument

# Each file of the package, and its template.
_FILES = {
    ".gitignore": "gitignore.j2",
    "README.md": "README.md.j2",
    "pyproject.toml": "pyproject.toml.j2",
    "src/{name}/__init__.py": "init.py.j2",
    "src/{name}/{name}.yaml": "spec.yaml.j2",
    "src/{name}/kernels.py": "kernels.py.j2",
    "src/{name}/py.typed": "py.typed.j2",
    "tests/test_ops.py": "test_ops.py.j2",
}
# A package of one of these names would hide what it, or Phi, imports.
_TAKEN = (
    *("cupy", "jinja2", "llvmlite", "numba", "numpy", "pytest", "rich", "scipy", "typer", "yaml"),
    *("kernels", "phi_ops", "squareplus"),
)


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The library's name, and the folder to make.")
    ],
) -> None:
    """Start an op library: a package that installs, passes its checks and builds its docs."""
    import jinja2

    from phi import codegen, library
    from phi.cli.user_library import generate_library, is_module_name

    name = folder.resolve().name.replace("-", "_")
    if not is_module_name(name) or name.endswith("_"):
        raise InvalidArgument(
            f"new: {name!r} cannot name a package; use ASCII letters and digits, with _ between "
            "words, start with a letter, and avoid Python's keywords and 'phi'"
        )
    if name in sys.stdlib_module_names or name in _TAKEN:
        raise InvalidArgument(f"new: the package needs the name {name!r} itself; choose another")
    if folder.exists() and (folder.is_file() or any(p.name != ".git" for p in folder.iterdir())):
        raise AlreadyExists(f"new: {folder} exists and is not empty, so nothing was written")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("skeleton")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
    )
    for path, template in _FILES.items():
        text = templates.get_template(template).render(name=name, version=phi.__version__)
        files.create(folder / path.format(name=name), text)
    schema = codegen.json_schema(library.environment().backends)
    files.create(folder / "phi.schema.json", json.dumps(schema, indent=2) + "\n")
    spec = Path("src", name, f"{name}.yaml")
    generate_library([folder / spec], name, folder / spec.parent)
    steps = [f"cd {shlex.quote(str(folder))}", f"phi check {spec}", f"phi docs {spec} -o site"]
    typer.echo("\n    ".join([f"Made the library {name}. Next:", *steps, "pip install -e ."]))
