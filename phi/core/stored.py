"""What a library that `phi generate` wrote needs at import. Its users keep such files."""

from __future__ import annotations

from pathlib import Path

from phi.core.errors import PreconditionNotMet

# Raise FORMAT when generated code starts to need something new of `phi.core.runtime`.
# Raise OLDEST_FORMAT only when something that it used is taken away.
FORMAT = 3
OLDEST_FORMAT = 1


def require_format(version: int, module_file: str) -> None:
    """Refuse generated code that this release cannot run."""
    if not OLDEST_FORMAT <= version <= FORMAT:
        remedy = "upgrade phi-ops, or run" if version > FORMAT else "run"
        raise PreconditionNotMet(
            f"{module_file} was generated in format {version}, and this release of Phi reads "
            f"formats {OLDEST_FORMAT} to {FORMAT}; {remedy} `phi generate` on its spec again"
        )


class Source:
    """A spec file and the folder of its modules, from paths relative to the generated module.

    While the spec is where it was, the modules beside it are used, so that edits take effect.
    Once the generated folder has been moved away from it, their `copies` are.
    """

    def __init__(self, module_file: str, spec: str, copies: str | None = None) -> None:
        home = Path(module_file).resolve().parent
        path = (home / spec).resolve()
        is_left_behind = copies is not None and not path.is_file()
        self.file = path.name if is_left_behind else str(path)
        self.folder = str(home / copies if copies and is_left_behind else path.parent)
