"""A Sphinx extension: a quick sidebar, maths with no scripts, source pages and an index of ops."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

# A longer list of ops is left to the page that gives its overview.
_MOST_SIDEBAR_ENTRIES = 100
_LEXERS = {".py": "python", ".yaml": "yaml", ".yml": "yaml", ".cu": "cuda"}


def setup(app: Sphinx) -> dict[str, Any]:
    """Add the extension to a build."""
    for name in ("phi_children", "phi_objects", "phi_sources"):
        app.add_config_value(name, {}, "env")
    app.connect("doctree-read", _index_ops)
    app.connect("html-collect-pages", _source_pages)
    app.connect("html-page-context", _replace_sidebar, priority=100)  # before the theme reads it
    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    return {"parallel_read_safe": True}


def _index_ops(app: Sphinx, document: nodes.document) -> None:
    """Put the op of a page in objects.inv and in the search, as a Python function."""
    for name in app.config.phi_objects.get(app.env.docname, ()):
        anchor = next(document.findall(nodes.section))["ids"][0]
        app.env.domains.python_domain.note_object(name, "function", anchor)


def _source_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    for name, file in app.config.phi_sources.items():
        lexer = get_lexer_by_name(_LEXERS.get(Path(file).suffix, "cpp"), stripnl=False)
        data = Path(file).read_bytes()
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
        body = f"<h1>{escape(name)}</h1>{highlight(text, lexer, HtmlFormatter(linespans='line'))}"
        yield f"source/{name}", {"title": escape(name), "body": body}, "page.html"


def _replace_sidebar(app: Sphinx, page: str, _: str, context: dict[str, Any], __: object) -> None:
    """Open only the page's own family. Sphinx's whole tree on each page takes quadratic time."""
    groups = app.config.phi_children

    def entries(names: list[str], level: int) -> str:
        if len(names) > _MOST_SIDEBAR_ENTRIES:
            names = [name for name in names if name == page]
        items = []
        for name in names:
            below = groups.get(name, {}).get("", [])
            is_open = name == page or page in below
            link = escape(context["pathto"](name))
            items.append(
                f'<li class="toctree-l{level}{" current" * is_open}">'
                f'<a class="reference internal" href="{link}">'
                f"{escape(app.env.titles[name].astext())}</a>"
                f"{entries(below, level + 1) if is_open else ''}</li>"
            )
        return f"<ul>{''.join(items)}</ul>" if items else ""

    context["toctree"] = lambda **_: "".join(
        f'<p class="caption" role="heading"><span class="caption-text">{caption}</span></p>{links}'
        for caption, names in groups[app.config.root_doc].items()
        if (links := entries(names, 1))
    )


def _write_maths(writer: HTML5Translator, node: nodes.Element) -> None:
    """Write MathML, which browsers draw themselves. LaTeX that cannot be read shows as it is."""
    source, is_block = node.astext(), isinstance(node, nodes.math_block)
    try:
        markup = tex2mathml(source, as_block=is_block)
    except (MathError, IndexError, ValueError):
        markup = f"<code>{writer.encode(source)}</code>"
    writer.body.append(f'<div class="math">{markup}</div>' if is_block else markup)
    raise nodes.SkipNode
