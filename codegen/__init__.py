"""The generator: YAML, to a frozen model, to Python and Markdown."""

from phi.codegen.emit.render import render_builtins, render_library, render_stubs
from phi.codegen.model import Environment, Library
from phi.codegen.parse.schema import json_schema
from phi.codegen.parse.spec import Report, check_spec, read_spec

__all__ = [
    "Environment",
    "Library",
    "Report",
    "check_spec",
    "json_schema",
    "read_spec",
    "render_builtins",
    "render_library",
    "render_stubs",
]
