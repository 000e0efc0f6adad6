"""`phi ops`: which dtypes each op has a kernel for, on each backend."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import Annotated, Any

import typer

from phi.cli import common
from phi.core import dtypes
from phi.core.devices.backend import backends, get_backend
from phi.core.dispatch import registry
from phi.core.errors import NotFound, suggest


def ops(
    patterns: Annotated[
        list[str] | None, typer.Argument(help="Names of ops, with * for any text.")
    ] = None,
    specs: common.LoadedSpecs = None,
    backend: Annotated[str | None, typer.Option(help="Show only this backend.")] = None,
    as_json: common.Json = False,
) -> None:
    """Show the dtypes that each op has a kernel for, on each backend."""
    prefix = common.load(specs)
    known = registry.ops()
    names = _matching(patterns, known) if patterns else [n for n in known if n.startswith(prefix)]
    columns = [get_backend(backend).name] if backend else list(backends)
    rows = [_support(name, columns) for name in names]
    if as_json:
        common.print_json(rows)
    else:
        _print_table(rows, columns)


def _matching(patterns: list[str], known: list[str]) -> list[str]:
    names: list[str] = []
    for pattern in patterns:
        found = [
            name
            for name in known
            if fnmatchcase(name, pattern) or fnmatchcase(name.rpartition(".")[2], pattern)
        ]
        if not found:
            raise NotFound(f"no op matches {pattern!r}{suggest(pattern, known)}")
        names += found
    return list(dict.fromkeys(names))


def _support(name: str, columns: list[str]) -> dict[str, Any]:
    op, kernels = registry.get_op(name), registry.kernels(name)

    def served(backend: str, conditional: bool) -> list[str]:
        own = (k for k in kernels if k.backend == backend and (k.when is not None) == conditional)
        return list(dtypes.expand(dtype for kernel in own for dtype in kernel.dtypes))

    always = {backend: served(backend, False) for backend in columns}
    sometimes = {b: [d for d in served(b, True) if d not in always[b]] for b in columns}
    return {
        "op": name,
        "backends": always,
        "conditional": sometimes,
        "composite": op.composite is not None,
    }


def _print_table(rows: list[dict[str, Any]], columns: list[str]) -> None:
    from rich.table import Column, Table

    table = Table(Column("op", no_wrap=True), *columns, box=None, pad_edge=False)
    for row in rows:
        cells = []
        for backend in columns:
            always, sometimes = row["backends"][backend], row["conditional"][backend]
            parts = [
                _briefly(always),
                f"{_briefly(sometimes)} in some calls" if sometimes else "",
                "through other ops" if row["composite"] else "",
            ]
            cells.append("; ".join(filter(None, parts)) or "-")
        table.add_row(row["op"], *cells)
    common.console().print(table, soft_wrap=False)


def _briefly(names: list[str]) -> str:
    """Write dtypes as `int f32 c64`."""
    text = dtypes.describe(names) if names else ""
    for long, short in (("integer", "int"), ("float", "f"), ("complex", "c"), (",", "")):
        text = text.replace(long, short)
    return text
