"""Finding the source of an op, for its page to link to. None of it is imported."""

from __future__ import annotations

import ast
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote

import phi
from phi import spec_modules
from phi.codegen.emit import docs
from phi.codegen.emit.target import Target
from phi.codegen.model import Op, Reference
from phi.core.errors import InvalidArgument

SCHEME = "source"


class Sources:
    """The files that a site shows, by the names of their pages."""

    def __init__(self) -> None:
        self.files: dict[str, Path] = {}
        self._definitions = cache(_definitions)

    def links(self, op: Op, target: Target) -> dict[str, str]:
        """Return the addresses of an op's entry and functions, as `render_page` takes them."""
        spec = Path(op.location.file)
        links = {docs.ENTRY: self._link(spec, spec.name, op.location.line)}
        for reference in docs.references(op, target):
            if link := self._find(reference):
                links[reference.target] = link
        return links

    def _find(self, reference: Reference) -> str | None:
        module, folder = reference.module, reference.folder
        if module.partition(".")[0] == "phi":
            folder = Path(phi.__file__).parents[1]
        if file := spec_modules.find(folder, module):
            line = self._definitions(file).get(reference.name, 1)
            return self._link(file, file.relative_to(folder).as_posix(), line)
        file = folder / module
        return self._link(file, file.name, 1) if file.suffix and file.is_file() else None

    def _link(self, file: Path, name: str, line: int) -> str:
        while self.files.setdefault(name, file.resolve()) != file.resolve():
            name = f"_{name}"  # another spec's folder has a file of that name
        return f"{SCHEME}:{quote(name)}#line-{line}"


def _definitions(file: Path) -> dict[str, int]:
    with suppress(InvalidArgument):
        body = spec_modules.read(file)[1].body
        return {node.name: node.lineno for node in body if isinstance(node, ast.FunctionDef)}
    return {}
