"""Filling the templates."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from phi.codegen import operators
from phi.codegen.emit import docs, layout, markdown, records
from phi.codegen.emit.api import Api
from phi.codegen.emit.stubs import Stub
from phi.codegen.emit.target import Storage, Target
from phi.codegen.model import Family, Library, Op

OPS_FOLDER = "phi/ops"
DOCS_FOLDER = "docs/reference"

# What generated code may import: for each block of imports, the statement for each name.
_IMPORTS = (
    {
        "import builtins as _builtins": ["_builtins"],
        "from collections.abc import ": ["Sequence"],
        "from typing import ": [
            *("TYPE_CHECKING", "Any", "Generic", "Literal", "NamedTuple", "Protocol", "Self"),
            *("TypeVar", "overload"),
        ],
    },
    {
        "import phi.infermeta as _infermeta": ["_infermeta"],
        "import phi.ops as _ops": ["_ops"],
        "from phi.core import runtime as _rt": ["_rt"],
        "from phi.core.runtime import ": [
            *("Array", "Context", "Data", "DType", "DTypeLike", "Ints", "Meta", "Operand"),
            *("Scalar", "Wrapper"),
        ],
    },
)
_IMPORTS_GO_HERE = "\0"


def render_library(library: Library, name: str, storage: Storage | None = None) -> str:
    """Return the source of one module that defines a library's ops and registers them.

    With `storage` the module is fit to keep in a file; without, to run here and now.
    """
    return _module(Target(library, name, storage), library.ops, f"The op library {name}.")


def render_builtins(library: Library) -> dict[str, str]:
    """Return the generated files of the built-in ops, by their paths in the repository."""
    target = Target(library, None)
    families = {
        family: [op for op in library.ops if op.family == family.name]
        for family in library.families
    }
    public = [op for op in library.ops if op.is_public]
    files = {
        f"{OPS_FOLDER}/{family.name}.py": _module(target, ops, f"The {family.name} ops.")
        for family, ops in families.items()
    }
    exports = {
        family.name: [x for op in ops for x in (op.name, *op.aliases, Api(op).result_class) if x]
        for family, ops in families.items()
    }
    names = sorted(target.exported, key=_natural_order)
    package = _python("package.py.j2", target, exports=exports, public=names)
    files[f"{OPS_FOLDER}/__init__.py"] = package
    apis = [Api(op) for op in library.ops]
    for name in ("results", "signatures", "_conformance"):
        files[f"{OPS_FOLDER}/{name}.py"] = _python(f"{name}.py.j2", target, apis=apis)
    files[f"{OPS_FOLDER}/methods.py"] = _python(
        "methods.py.j2",
        target,
        binary=operators.BINARY.values(),
        unary=[*operators.UNARY.values(), *operators.BUILTIN_FUNCTIONS.items()],
        comparisons=operators.COMPARISONS.values(),
        properties=[(op, name) for name, op in operators.PROPERTIES.items()],
        apis=apis,
    )
    files[f"{DOCS_FOLDER}/README.md"] = render_overview("Op reference", target, families, {}, "")
    for op in public:
        kernels = list(docs.declared_kernels(op))
        links, family = docs.links_in_repository(op, target), f"README.md#{op.family}"
        files[f"{DOCS_FOLDER}/{op.name}.md"] = render_page(op, target, kernels, links, family)
    return files


def render_page(
    op: Op, target: Target, kernels: Sequence[docs.KernelRow], links: Mapping[str, str], family: str
) -> str:
    """Return an op's page, which `links` to its functions' source and to its `family`'s page."""
    values = {"op": op, "kernels": kernels, "links": links, "family": family}
    return _fill("page.md.j2", target, api=Api(op), **values)


def render_overview(
    title: str,
    target: Target,
    families: Mapping[Family, Sequence[Op]],
    extended: Mapping[str, Sequence[docs.KernelRow]],
    folder: str = "/reference/",
) -> str:
    """Return a page that links to ops' pages in `folder`, and lists the `extended` ops' kernels."""
    values = {"title": title, "families": families, "extended": extended, "folder": folder}
    return _fill("overview.md.j2", target, links={}, **values)


def render_stubs(stubs: Sequence[Stub], target: Target) -> str:
    """Return a module of functions for a library's author to fill in."""
    return _python("stubs.py.j2", target, stubs=stubs)


def _natural_order(name: str) -> str:
    """Put log2 before log10, as ruff wants in `__all__`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def _module(target: Target, ops: Sequence[Op], doc: str) -> str:
    owners = [(op.name, op.impls) for op in ops]
    owners += [(entry.op, entry.impls) for entry in target.library.kernels_for if target.name]
    kernels = [code for name, impls in owners for code in records.kernels(name, impls, target)]
    names = layout.list_of(f"_op_{op.name}" for op in ops)
    install = layout.call("_rt.install", "__name__", names, layout.list_of(kernels))
    is_kept = target.name is None or target.storage is not None  # else nobody reads its imports
    apis = list(map(Api, ops))
    return _python("module.py.j2", target, is_kept, doc=doc, apis=apis, install=install)


def _python(template: str, target: Target, prune_imports: bool = True, **values: Any) -> str:
    """Fill a template of Python, and write the imports that the result needs."""
    head, marker, body = _fill(template, target, **values).partition(_IMPORTS_GO_HERE)
    if not marker:
        return head
    nodes = ast.walk(ast.parse(body)) if prune_imports else ()
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    if target.name is None:  # the built-in ops reach each other through a hook
        used.discard("_ops")
    blocks = []
    for statements in _IMPORTS:
        lines = []
        for statement, names in statements.items():
            needed = tuple(name for name in names if name in used or not prune_imports)
            line = statement + ", ".join(needed) if statement.endswith(" ") else statement
            if len(line) > layout.WIDTH:
                line = layout.lay_out(layout.Group(f"{statement}(", needed, ")"))
            lines += [line] * bool(needed)
        blocks += ["\n".join(lines)] * bool(lines)
    return head + "\n\n".join(blocks) + body


def _fill(template: str, target: Target, **values: Any) -> str:
    sources = ", ".join(ascii(Path(file).name)[1:-1] for file in target.library.files)
    banner = f"Generated from {sources} by phi.codegen with {template}. Do not edit."
    render = _templates().get_template(template).render
    return render(banner=banner, sources=sources, imports=_IMPORTS_GO_HERE, target=target, **values)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "code": layout.lay_out,
        "docstring": layout.docstring,
        "literal": layout.literal,
    }
    environment.globals |= {
        "docs": docs,
        "layout": layout,
        "markdown": markdown,
        "records": records,
    }
    return environment
