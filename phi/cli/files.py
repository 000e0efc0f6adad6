"""Writing generated files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import typer

from phi.core.errors import AlreadyExists, PreconditionNotMet


def is_generated(path: Path) -> bool:
    """Tell whether a file starts with the generator's banner."""
    with path.open("rb") as file:
        return b"by phi.codegen" in file.readline()


def create(path: Path, text: str) -> None:
    """Write a new file. One that exists is an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)


def update(wanted: Mapping[Path, str], present: Sequence[Path], root: Path, check: bool) -> None:
    """Write the files that differ, and delete those left over. With `check`, only name them."""
    left_over = [path for path in present if path not in wanted and is_generated(path)]
    changed = {
        path: text
        for path, text in wanted.items()
        if not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text
    }
    for path in changed:
        if path.is_dir():
            raise AlreadyExists(f"{path} is a folder, so nothing was written")
    names = [str(path.relative_to(root)) for path in (*changed, *left_over)]
    if check and names:
        raise PreconditionNotMet(f"stale, so run `phi generate`: {', '.join(names)}")
    # All are written before any is replaced, so that a full disk leaves the old set whole.
    drafts = {path: path.with_name(f".{path.name}.new") for path in changed}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(changed[path], encoding="utf-8", newline="\n")
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    for path in left_over:
        path.unlink()
    typer.echo(f"{len(names)} of {len(wanted)} files changed" if names else "up to date")
