"""Running Sphinx, and putting its result in place without harming a user's files."""

from __future__ import annotations

import html
import importlib.util
import io
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from phi.core.errors import AlreadyExists, Unavailable
from phi.docsite import sources
from phi.docsite.pages import Site

# Lists the files of a site, which are the only ones that the next build may delete.
_MANIFEST = ".phi-site"
_TOOLS = ("sphinx", "myst_parser", "furo")


def build(site: Site, output: Path, on_progress: Callable[[int, int], None]) -> list[str]:
    """Write a site as HTML, and return Sphinx's warnings. A failed build changes nothing."""
    is_in_use = output.exists() and (not output.is_dir() or any(output.iterdir()))
    if is_in_use and not (output / _MANIFEST).is_file():
        raise AlreadyExists(
            f"docs: {output} is not empty and is not an earlier site, so nothing was written; "
            "choose another folder with -o"
        )
    if missing := [tool for tool in _TOOLS if not importlib.util.find_spec(tool)]:
        raise Unavailable(
            f"docs: {', '.join(missing)} not found; install Phi's `docs` extra, "
            "or run `pip install sphinx myst-parser furo`"
        )
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        _write_sources(site, work / "source")
        warnings = _run_sphinx(site, work, on_progress)
        _publish(work / "html", output)
    return warnings


def _write_sources(site: Site, folder: Path) -> None:
    sources = {name: file.read_bytes() for name, file in site.images.items()}
    for page, text in site.pages.items():
        for children in site.children.get(page, {}).values():  # these give "next" and "previous"
            text += "\n/".join(["\n\n```{toctree}\n:hidden:", *children]) + "\n```\n"
        sources[f"{page}.md"] = text.encode(errors="replace")
    for name, content in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _settings(site: Site) -> dict[str, Any]:
    return {
        "project": html.escape(site.title),
        "extensions": ["myst_parser", "sphinx.ext.autodoc", "phi.docsite.extension"],
        "phi_children": site.children,
        "phi_objects": site.objects,
        "phi_sources": {name: str(file) for name, file in site.sources.files.items()},
        "default_role": "code",
        "autodoc_member_order": "bysource",
        "autodoc_typehints": "none",
        "toc_object_entries_show_parents": "hide",
        "highlight_language": "text",
        "smartquotes": False,
        "suppress_warnings": ["misc.highlighting_failure", "myst.header"],
        # A page is plain Markdown, so nothing in a spec's text can become HTML.
        "myst_disable_syntax": [
            *("html_block", "html_inline", "front_matter", "myst_role", "myst_target"),
            *("myst_line_comment", "myst_block_break"),
        ],
        "myst_enable_extensions": ["dollarmath"],
        "myst_url_schemes": {
            **dict.fromkeys(["http", "https", "mailto", "ftp"]),
            sources.SCHEME: "../source/{{path}}.html#{{fragment}}",
        },
        "myst_dmath_allow_digits": False,
        "myst_dmath_allow_labels": False,
        "myst_heading_anchors": 4,
        "html_theme": "furo",
        "html_title": html.escape(site.title),
        "html_math_renderer": "mathml",
        "html_static_path": [str(Path(__file__).with_name("static"))],
        "html_css_files": ["phi.css"],
        "html_copy_source": False,
        "html_show_copyright": False,
        "html_use_index": False,
    }


def _run_sphinx(site: Site, work: Path, on_progress: Callable[[int, int], None]) -> list[str]:
    from sphinx.application import Sphinx
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    source, log = work / "source", io.StringIO()
    total = 2 * len(site.pages)  # each is read, then written
    steps = iter(range(1, total))
    with patch_docutils(source), docutils_namespace():
        app = Sphinx(
            source, None, work / "html", work / "trees", "html", _settings(site), None, log
        )
        app.env.settings |= {"raw_enabled": False, "file_insertion_enabled": False}
        for event in ("source-read", "html-page-context"):
            app.connect(event, lambda *_: on_progress(next(steps, total), total))
        app.build()
    return log.getvalue().replace(str(source), "docs").splitlines()


def _publish(built: Path, output: Path) -> None:
    """Replace the files of an earlier site. Whatever else has been put there stays."""
    manifest = output / _MANIFEST
    (built / ".nojekyll").touch()  # or GitHub Pages would leave out _static
    new = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
    old = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()
    for name in sorted(new - old):
        if (output / name).exists() and (built / name).stat().st_size:
            raise AlreadyExists(f"docs: {output / name} is not from the earlier site; move it away")
    output.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(sorted(old | new)), encoding="utf-8")  # in case copying fails
    shutil.copytree(built, output, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for path in list(output.rglob("*")):
        if path.relative_to(output).as_posix() in old - new and path.is_file():
            path.unlink()
    manifest.write_text("\n".join(sorted(new)), encoding="utf-8")
