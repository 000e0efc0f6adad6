"""`phi generate --stubs`: skeletons of the functions that a spec needs and nobody has written."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import typer

from phi import beside, builtin_spec, codegen
from phi.cli import files
from phi.codegen.emit.stubs import Stub, kernel, named_in
from phi.codegen.emit.target import Target
from phi.codegen.model import Reference

_DEFAULT_MODULE = "kernels"
# What a spec may name although it is not installed here. `xp` is each backend's array library.
_ELSEWHERE = ("xp", "cupy", "cupyx")


def write_stubs(library: codegen.Library, name: str) -> None:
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
    if file := beside.find(folder, module):
        return None if beside.may_define(file, reference.name) else file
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
