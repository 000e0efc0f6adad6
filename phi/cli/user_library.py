"""Writing a user's library: its module, copies of the modules that it names, and skeletons."""

from __future__ import annotations

import importlib.util
import keyword
import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import typer

from phi import builtin_spec, codegen, spec_modules
from phi.cli import files
from phi.codegen.emit.stubs import Stub, kernel, named_in
from phi.codegen.emit.target import Source, Storage, Target
from phi.codegen.model import Reference
from phi.core.errors import AlreadyExists, InvalidArgument
from phi.core.stored import FORMAT
from phi.library import environment

# A copy is checked where its author keeps it.
_COPY_HEADER = (
    "# Copied by phi.codegen. Do not edit.\n# ruff: noqa\n# mypy: ignore-errors\n# fmt: off\n"
)
_DEFAULT_MODULE = "kernels"
# What a spec may name although it is not installed here. `xp` is each backend's array library.
_ELSEWHERE = ("xp", "cupy", "cupyx")


def generate_library(
    specs: list[Path], name: str, output: Path, *, check: bool = False, stubs: bool = False
) -> None:
    """Write the module that registers the ops of some spec files when it is imported."""
    library = codegen.read_spec([str(spec) for spec in specs], environment())
    if not is_module_name(name):
        raise InvalidArgument(
            f"generate: Python could not import a library called {name!r}; choose one with --name"
        )
    folder = output.resolve()
    wanted = _library_files(library, name, folder)
    if stubs:
        _write_stubs(library, name)
        wanted = _library_files(library, name, folder)  # now with the new modules
    files.update(wanted, sorted((folder / _copies_of(name)).rglob("*.py")), folder, check=check)


def is_module_name(name: str) -> bool:
    """Tell whether a name can be a module's, and cannot hide Phi."""
    is_identifier = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) and not keyword.iskeyword(name)
    return bool(is_identifier) and name != "phi"


def _library_files(library: codegen.Library, name: str, folder: Path) -> dict[Path, str]:
    """Return the files that make `folder` hold the library, wherever it is moved."""
    # In a package of the library's name, NAME.py would hide that package from its own kernels.
    is_own_package = folder.name == name and (folder / "__init__.py").is_file()
    module = folder / ("ops.py" if is_own_package else f"{name}.py")
    named = list(spec_modules.references((library.ops, library.kernels_for)))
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
            for file, text in spec_modules.with_their_imports(home, modules).items():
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


def _copies_of(name: str) -> str:
    return f"_{name}_modules"


def _relative(spec: Path, folder: Path) -> str:
    if spec.drive != folder.drive:  # no relative path leads there, so only the copies are used
        return spec.name
    return Path(os.path.relpath(spec, folder)).as_posix()


def _write_stubs(library: codegen.Library, name: str) -> None:
    """Write what is missing into new files beside the spec. No file that exists is changed."""
    builtins = {op.name: op for op in builtin_spec.read().ops} if library.kernels_for else {}
    unnamed = list(_for_ops_without_kernels(library))
    missing: dict[Path, dict[str, Stub]] = {}
    for stub in [*named_in(library, builtins), *unnamed]:
        if file := _lacking(stub.reference):
            missing.setdefault(file, {}).setdefault(stub.reference.name, stub)
    for file, stubs in missing.items():
        text = codegen.render_stubs(list(stubs.values()), Target(library, name))
        path = _place_for(file, text)
        if not path.exists():
            files.create(path, text)
        advice = "" if path == file else f"; move into {file.name}, which was left as it is"
        typer.echo(f"{path}: skeletons of {', '.join(stubs)}{advice}")
    for reference in (stub.reference for stub in unnamed):
        place = f"{reference.location.file}:{reference.location.line}"
        impl = f'{{backend: cpu, call: "{reference.target}"}}'
        typer.echo(f"{place}: {reference.name} has no kernel; add to kernel.impls: {impl}")


def _for_ops_without_kernels(library: codegen.Library) -> Iterator[Stub]:
    served = {entry.op for entry in library.kernels_for}
    for op in library.ops:
        if not (op.impls or op.rule or op.invoke or op.variant_of or op.name in served):
            yield kernel(op, Reference(f"{_DEFAULT_MODULE}:{op.name}", op.location))


def _lacking(reference: Reference) -> Path | None:
    """Return the file beside the spec that ought to define a function, and does not."""
    folder, module = reference.folder, reference.module
    if not reference.name.isidentifier():
        return None
    if file := spec_modules.find(folder, module):
        return None if spec_modules.may_define(file, reference.name) else file
    top = module.partition(".")[0]
    is_local = (folder / top).is_dir()
    if not is_local and (top in _ELSEWHERE or importlib.util.find_spec(top)):
        return None  # a file of that name would hide the real module
    return folder.joinpath(*module.split(".")).with_suffix(".py")


def _place_for(file: Path, text: str) -> Path:
    """Return `file` if it is free, or else a name near it that is free or holds this very text."""
    others = (
        file.with_stem(f"{file.stem}_stubs{number if number > 1 else ''}") for number in count(1)
    )
    if not file.exists():
        return file
    return next(path for path in others if not path.exists() or path.read_bytes() == text.encode())
