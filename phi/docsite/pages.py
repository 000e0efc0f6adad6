"""The pages of a site, as Markdown. None of a library's own code is run to write them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from phi import builtin_spec, codegen, library
from phi.codegen.emit.docs import KernelRow, kernel_note
from phi.codegen.emit.render import render_overview, render_page
from phi.codegen.emit.target import Target
from phi.codegen.model import Family, Op
from phi.core.dispatch import registry
from phi.core.records.kernel import Kernel
from phi.core.records.reference import Recipe, Reference
from phi.docsite import api
from phi.docsite.sources import Sources

HOME = "index"
_OVERVIEW = "op-reference"
_LISTED_PAGE = re.compile(r"^- \[[^\]]*\]\(((?!reference/)[\w/-]+)\.md\)", re.MULTILINE)
_RELATIVE_LINK = re.compile(r"(?<![!\w\]])\[((?:[^\[\]`]|`[^`]*`)+)\]\(([\w./-]+)(#[\w-]*)?\)")


@dataclass
class Site:
    """Pages by name, and for some of them the groups of pages below, by caption."""

    title: str
    pages: dict[str, str] = field(default_factory=dict)
    children: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    images: dict[str, Path] = field(default_factory=dict)
    sources: Sources = field(default_factory=Sources)
    # For an op's page, the names under which other sites find it in objects.inv.
    objects: dict[str, list[str]] = field(default_factory=dict)


def builtin_site() -> Site:
    """Return the manual, with the reference of the built-in ops."""
    folder = builtin_spec.root() / "docs"
    site = Site("Phi")
    for file in sorted([*folder.glob("*.md"), *folder.glob("interop/*.md")]):
        name, text = file.relative_to(folder).with_suffix(""), file.read_text(encoding="utf-8")
        site.pages[name.as_posix()] = _RELATIVE_LINK.sub(partial(_in_site, folder, file), text)
    for pattern in ("*.png", "*.svg"):
        site.images |= {file.relative_to(folder).as_posix(): file for file in folder.rglob(pattern)}
    # The home page lists the manual in reading order. Any other pages follow.
    order = dict.fromkeys([*_LISTED_PAGE.findall(site.pages[HOME]), *site.pages])
    site.children[HOME] = {"Manual": [name for name in order if name not in (HOME, _OVERVIEW)]}
    _add_reference(site, Target(builtin_spec.read(), None), _OVERVIEW, "All ops")
    site.pages |= (others := api.pages())
    site.children[HOME]["Classes and functions"] = list(others)
    return site


def _in_site(manual: Path, page: Path, link: re.Match[str]) -> str:
    """Rewrite a link of the manual. One to another file of the repository keeps only its words."""
    words, target, anchor = link.groups("")
    if target in ("reference/", "reference/README.md"):
        return f"[{words}]({_OVERVIEW}.md{anchor})"
    file = (page.parent / target).resolve()
    is_page = file.suffix == ".md" and file.is_relative_to(manual.resolve()) and file.is_file()
    return link[0] if is_page or target.startswith("reference/") else words


def library_site(specs: Sequence[Path], name: str) -> Site:
    """Return the reference of a user's library."""
    spec = codegen.read_spec([str(file) for file in specs], library.environment())
    library.load(*specs, name=name)  # this registers kernels by name, and imports none
    site = Site(name, children={HOME: {}})
    _add_reference(site, Target(spec, name), HOME, name)
    return site


def _add_reference(site: Site, target: Target, overview: str, title: str) -> None:
    spec = target.library
    members: dict[str, list[Op]] = {}
    for op in spec.ops:
        if op.is_public:
            members.setdefault(op.family, []).append(op)
    declared = {family.name: family for family in spec.families} | {"": Family("other", "")}
    families = {family: members[key] for key, family in declared.items() if key in members}
    extended = {e.op: _kernels(e.op) for e in spec.kernels_for if e.op not in target.ops}
    site.pages[overview] = _without_banner(render_overview(title, target, families, extended))
    entries = site.children[HOME]["Ops"] = [overview] * (overview != HOME)
    for family, ops in families.items():
        page = f"families/{family.name}"
        for op in ops:
            _add_op(site, target, op, f"/{page}.md" if op.family and len(families) > 1 else "")
        if len(families) == 1:
            entries += map(_page_of, ops)
        else:
            heading = family.name.replace("_", " ").capitalize()
            site.pages[page] = _without_banner(render_overview(heading, target, {family: ops}, {}))
            site.children.setdefault(page, {"": []})[""] += map(_page_of, ops)
            entries.append(page)


def _add_op(site: Site, target: Target, op: Op, family: str) -> None:
    kernels, links = _kernels(target.registered_name(op.name)), site.sources.links(op, target)
    site.pages[_page_of(op)] = _without_banner(render_page(op, target, kernels, links, family))
    site.objects[_page_of(op)] = [f"{target.name or 'phi'}.{x}" for x in (op.name, *op.aliases)]


def _without_banner(page: str) -> str:
    return page.partition("\n")[2]


def _page_of(op: Op) -> str:
    return f"reference/{op.name}"


def _function_of(kernel: Kernel) -> str:
    target = kernel.implementation
    if isinstance(target, Recipe):
        return f"{kernel.name} ({target.options.get('language', 'CUDA C')})"
    return target.target.removeprefix(":") if isinstance(target, Reference) else kernel.name


def _kernels(op: str) -> list[KernelRow]:
    """List an op's kernels in the order in which they are tried, one row for like backends."""
    backends: dict[KernelRow, list[str]] = {}
    for kernel in registry.kernels(op):
        when = kernel.when
        row = KernelRow(
            backends=(),
            dtypes=kernel.dtypes,
            function=_function_of(kernel),
            priority=kernel.priority,
            when=when.name if isinstance(when, Reference) else getattr(when, "__name__", None),
            note=kernel_note(kernel.batched, kernel.jit),
        )
        backends.setdefault(row, []).append(kernel.backend)
    return [row._replace(backends=tuple(sorted(names))) for row, names in backends.items()]
