"""`phi schema`: the JSON Schema of a spec file."""

from __future__ import annotations

from phi.cli import common


def schema() -> None:
    """Print a JSON Schema, with which an editor completes and checks a spec's keys."""
    from phi import codegen, library

    common.print_json(codegen.json_schema(library.environment().backends))
