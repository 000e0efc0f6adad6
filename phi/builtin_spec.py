"""The spec of the built-in ops and the manual, in a checkout or in an installed package."""

from __future__ import annotations

from pathlib import Path

from phi import codegen, infermeta
from phi.core.errors import SpecError

SPEC = "ops.yaml"


def root() -> Path:
    """Return the folder that holds ops.yaml and docs/. A wheel has them in phi/source."""
    package = Path(__file__).resolve().parent
    return package / "source" if (package / "source" / SPEC).is_file() else package.parent


def is_at(path: Path) -> bool:
    """Tell whether a path is that of the built-in spec."""
    return path.resolve() == root() / SPEC


def environment() -> codegen.Environment:
    """Describe what the built-in spec may refer to. This works without the generated ops."""
    return codegen.Environment(shape_functions=infermeta.SHAPE_FUNCTIONS)


def read(folder: Path | None = None) -> codegen.Library:
    """Read the built-in spec, from another checkout if one is given."""
    library = codegen.read_spec([str((folder or root()) / SPEC)], environment(), strict=True)
    for op in library.ops:
        if not op.family:
            raise SpecError("a built-in op must follow a `- family:` entry", *op.location, op.name)
    return library
