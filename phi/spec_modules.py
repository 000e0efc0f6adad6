"""The Python modules beside a spec, looked at without running them."""

from __future__ import annotations

import ast
import dataclasses
import symtable
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path

from phi.codegen.model import Reference
from phi.core.errors import InvalidArgument


def references(value: object) -> Iterator[Reference]:
    """Yield every `module:function` in some part of the spec model."""
    if isinstance(value, Reference):
        if value.module:
            yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from references(item)
    elif dataclasses.is_dataclass(value):
        yield from references(tuple(vars(value).values()))


def find(folder: Path, module: str) -> Path | None:
    """Return the file of a module in a folder, if it is there."""
    stem = folder.joinpath(*module.split("."))
    candidates = (stem / "__init__.py", stem.with_name(f"{stem.name}.py"))
    return next((file for file in candidates if file.is_file()), None)


def read(file: Path) -> tuple[str, ast.Module]:
    """Return a module's text and syntax tree."""
    try:
        with tokenize.open(file) as stream:
            text = stream.read()
        return text, ast.parse(text, str(file))
    except (SyntaxError, ValueError) as error:
        raise InvalidArgument(f"{file} is not valid Python: {error}") from None


def may_define(file: Path, name: str) -> bool:
    """Tell whether a module binds a name, or may do so in a way that only running it shows."""
    text, tree = read(file)
    symbols = symtable.symtable(text, str(file), "exec").get_symbols()
    bound = {symbol.get_name() for symbol in symbols if symbol.is_local()}
    has_star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    return has_star or bool(bound & {name, "__getattr__"})


def with_their_imports(folder: Path, modules: Iterable[str]) -> dict[Path, str]:
    """Return the text of those modules that are in a folder, and of all there that they import."""
    found: dict[Path, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        if "." in module:
            pending.append(module.rpartition(".")[0])
        file = find(folder, module) if module else None
        if file and file not in found:
            found[file], tree = read(file)
            pending += _imports(tree, file.relative_to(folder).parent.parts)
    return found


def _imports(tree: ast.Module, package: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, [*base, node.module, alias.name]))
