"""The files of a user's generated library: one module, and copies of the modules that it names."""

from __future__ import annotations

import os
from pathlib import Path

from phi import beside, codegen
from phi.cli import files
from phi.codegen.emit.target import Source, Storage
from phi.core.errors import AlreadyExists
from phi.core.stored import FORMAT

# A copy is checked where its author keeps it.
_COPY_HEADER = (
    "# Copied by phi.codegen. Do not edit.\n# ruff: noqa\n# mypy: ignore-errors\n# fmt: off\n"
)


def library_files(library: codegen.Library, name: str, folder: Path) -> dict[Path, str]:
    """Return the files that make `folder` hold the library, wherever it is moved."""
    # In a package of the library's name, NAME.py would hide that package from its own kernels.
    is_own_package = folder.name == name and (folder / "__init__.py").is_file()
    module = folder / ("ops.py" if is_own_package else f"{name}.py")
    named = list(beside.references((library.ops, library.kernels_for)))
    specs = {file: Path(file).resolve() for file in library.files}
    copies: dict[Path, str] = {}
    wanted: dict[Path, str] = {}
    for home in dict.fromkeys(spec.parent for spec in specs.values()):
        modules = {item.module for item in named if item.folder == home}
        if home == folder and module.stem in modules:
            raise AlreadyExists(
                f"generate: the spec names a module that {module} would replace or hide; "
                "choose another --name or -o"
            )
        if not home.is_relative_to(folder):
            copies[home] = f"{_copies_of(name)}/spec{len(copies) + 1}"
            for file, text in beside.with_their_imports(home, modules).items():
                wanted[folder / copies[home] / file.relative_to(home)] = _COPY_HEADER + text
                # As packages, they go into a wheel and do not clash with the originals in mypy.
                for package in (_copies_of(name), copies[home]):
                    wanted[folder / package / "__init__.py"] = _COPY_HEADER
    sources = {
        file: Source(_relative(spec, folder), copies.get(spec.parent))
        for file, spec in specs.items()
    }
    wanted[module] = codegen.render_library(library, name, Storage(FORMAT, sources))
    for path in wanted:
        if path.is_file() and not files.is_generated(path):
            raise AlreadyExists(
                f"generate: {path} is not a generated file, so nothing was written; "
                "choose another --name or -o"
            )
    return wanted


def earlier_copies(name: str, folder: Path) -> list[Path]:
    """List the copies that an earlier run made."""
    return sorted(filter(files.is_generated, (folder / _copies_of(name)).rglob("*.py")))


def _copies_of(name: str) -> str:
    return f"_{name}_modules"


def _relative(spec: Path, folder: Path) -> str:
    if spec.drive != folder.drive:  # no relative path leads there, so only the copies are used
        return spec.name
    return Path(os.path.relpath(spec, folder)).as_posix()
