"""Running the `example` of an op's entry."""

from __future__ import annotations

import doctest
import re
import sys
from typing import Any

import numpy as np

from phi.core.dispatch import registry
from phi.core.errors import Unavailable
from phi.core.records.op import Op
from phi.testing.report import Failure, Report


def check_example(report: Report, op: Op) -> None:
    """Run the docstring as a doctest. A line that shows no output may print anything."""
    text = op.function.__doc__ or ""
    problem = ""
    try:
        test = doctest.DocTestParser().get_doctest(text, _names(op, text), op.name, None, 0)
        for example in test.examples:
            example.want = example.want or "..."
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        doctest.DebugRunner(verbose=False, optionflags=flags).run(test)
        report.checks.update(["example"] * bool(test.examples))
    except doctest.DocTestFailure as failure:
        line, got = failure.example, failure.got.strip() or "nothing"
        problem = f"`{line.source.strip()}` gives {got}, but the example shows {line.want.strip()}"
    except doctest.UnexpectedException as failure:
        cause = failure.exc_info[1]
        if isinstance(cause, ImportError | Unavailable):
            report.skip(f"example: {cause}")
        else:
            problem = f"`{failure.example.source.strip()}` raises {type(cause).__name__}: {cause}"
    except ValueError as error:
        problem = f"it is not laid out as a Python session: {error}"
    if problem:
        report.add(Failure(op.name, "example", problem, report.seed))


def _names(op: Op, text: str) -> dict[str, Any]:
    """The library may be loaded under another name than its examples use."""
    names: dict[str, Any] = {}
    library, _, own = op.name.rpartition(".")
    if library:
        aliases = [library, *re.findall(rf"(\w+)\.{own}\(", text)]
        names = dict.fromkeys(aliases, registry.library(library)) | {own: op.function}
    return names | {"np": np, "phi": sys.modules["phi"]}
