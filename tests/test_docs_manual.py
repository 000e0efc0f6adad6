"""The manual's examples, run as a reader would.

Each page gets an empty folder. A code block whose first line is a comment that holds a file's name
is written there, and the `pycon` blocks run in order in one namespace.
"""

import doctest
import importlib.util
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from support import ROOT, each, run_python

WALKTHROUGH = ROOT / "docs" / "walkthrough.md"
# `make test-interop` runs the examples of these.
BRIDGES = [ROOT / "docs" / f"{name}.md" for name in ("pytorch", "interop/jax", "dask")]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


class Block(NamedTuple):
    language: str
    text: str
    line: int

    def write_if_named(self):
        if match := re.match(
            r"(?:#|//) ([\w/]+\.(?:yaml|py|cu|c))(?::.*|(, continued))?\n", self.text
        ):
            path = Path(match[1])
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a" if match[2] else "w", encoding="utf-8") as file:
                file.write(self.text)


def blocks(page):
    text = Path(page).read_text(encoding="utf-8")
    for match in re.finditer(r"^( *`{3,})(\w*)\n(.*?)^\1$", text, re.MULTILINE | re.DOTALL):
        yield Block(match[2], textwrap.dedent(match[3]), text.count("\n", 0, match.start(3)))


def run_examples(page, write_files=True):
    """Return the number of failures. It gets a fresh process, since pages register ops."""
    import numpy as np

    import phi

    runner, names = doctest.DocTestRunner(optionflags=FLAGS), {"np": np, "phi": phi}
    names["__name__"] = "__main__"
    for block in blocks(page):
        if block.language == "pycon":
            test = doctest.DocTestParser().get_doctest(block.text, {}, "page", page, block.line)
            test.globs = names
            runner.run(test, clear_globs=False)
        elif write_files:
            block.write_if_named()
    return runner.failures


def check_examples(page, folder, *paths, write_files=True):
    program = f"""
        from test_docs_manual import run_examples
        raise SystemExit(bool(run_examples({str(page)!r}, {write_files})))
    """
    root = os.pathsep.join(map(str, [ROOT, ROOT / "tests", *paths]))
    result = run_python(program, cwd=folder, root=root)
    assert result.returncode == 0, result.stdout + result.stderr


PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if page not in (WALKTHROUGH, *BRIDGES)
    and any(block.language == "pycon" for block in blocks(page))
]


@each("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, tmp_path):
    check_examples(page, tmp_path)


def test_the_manual_s_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("docs/interop/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
        for target in re.findall(r"\]\(([\w./-]+)[#)]", prose):
            assert (page.parent / target).exists(), (page.name, target)


def test_a_wrong_example_is_noticed(write, tmp_path):
    page = write("page.md", "```pycon\n>>> x = 1\n```\n\n```pycon\n>>> x + 1\n3\n```\n")
    with pytest.raises(AssertionError, match=r"Got:\s+2"):
        check_examples(page, tmp_path)


@pytest.mark.packaging
def test_the_walkthrough(tmp_path, monkeypatch):
    """Its `console` blocks are run and their output compared; its Python then uses the install."""
    for tool in ("pip", "setuptools", "sphinx", "myst_parser", "furo"):
        if not importlib.util.find_spec(tool):
            pytest.skip(f"needs {tool}")
    monkeypatch.chdir(tmp_path)
    installed = tmp_path / "site-packages"
    environment = os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{installed}"}
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--target", installed]
    for block in blocks(WALKTHROUGH):
        block.write_if_named()
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE)
        for command, expected in steps if block.language == "console" else ():
            words = shlex.split(command)
            if words[0] == "cd":
                monkeypatch.chdir(words[1])
            elif words[0] == "rm":
                Path(words[1]).unlink()
            else:
                result = subprocess.run(
                    [sys.executable, "-m", *words, *offline * (words[0] == "pip")],
                    env=environment,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                    check=False,
                )
                is_expected = doctest.OutputChecker().check_output(expected, result.stdout, FLAGS)
                assert is_expected or not expected, f"$ {command}\n{result.stdout}"
                assert bool(result.returncode) == bool(re.search("error:|1 failed", expected)), (
                    result
                )
    check_examples(WALKTHROUGH, tmp_path, installed, write_files=False)
