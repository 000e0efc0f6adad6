"""The names, signatures and commands of the last release. A later one may only add to them."""

import inspect
import pkgutil
import re
from inspect import Parameter
from pathlib import Path

import numpy as np
import pytest
from support import each

import phi

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def a_context():
    seen = []

    def kernel(ctx, x):
        seen.append(ctx)
        return np.exp(x)

    with phi.register_kernel("exp", kernel, backend="cpu"):
        phi.exp(np.ones(1))
    return seen[0]


def a_profile_row():
    with phi.profile(show=False) as profile:
        phi.exp(np.ones(1))
    return profile.rows[0]


# The objects that users get from a call, and whose classes may therefore live anywhere.
INSTANCES = {
    "<ctx>": a_context,
    "<ctx>.solvers": lambda: a_context().solvers,
    "<explanation>": lambda: phi.explain("exp", np.ones(1)),
    "<failure>": lambda: phi.testing.Failure("f", "run", "it broke", 0),
    "<kernel>": lambda: phi.registry.kernels("exp")[0],
    "<meta>": lambda: phi.Meta((2,), "float32"),
    "<profile row>": a_profile_row,
    "<report>": lambda: phi.testing.Report("f", 0),
}


def released():
    text = Path(__file__).with_name("names.txt").read_text(encoding="utf-8")
    lines = {}
    for section in text.split("\n\n")[1:]:
        heading, *members = section.splitlines()
        for owner in heading.strip("[]").split(", "):
            lines.setdefault(owner, []).extend(members)
    return lines


def parameters_in(line):
    namespace = {}
    exec(f"def function{line[line.index('(') :]}: pass", namespace)
    return list(inspect.signature(namespace["function"]).parameters.values())


def breaks(old, new):
    """Yield each way in which a call that suited the `old` parameters may not suit the `new`."""
    positional = [x for x in new if x.kind in POSITIONAL]
    named = {x.name: x for x in new if x.kind in (Parameter.KEYWORD_ONLY, POSITIONAL[1])}
    kept = []
    for position, was in enumerate(old):
        if was.kind in VARIADIC:
            now = next((x for x in new if x.kind is was.kind), None)
            if was.kind is Parameter.VAR_POSITIONAL and len(positional) != position:
                now = None
        elif was.kind is Parameter.KEYWORD_ONLY:
            now = named.get(was.name)
        else:
            now = positional[position] if position < len(positional) else None
            if was.kind is Parameter.POSITIONAL_OR_KEYWORD and named.get(was.name) is not now:
                now = None
        if now is None:
            yield f"{was.name} is removed, renamed or moved"
        elif was.default is ...:
            yield from [f"{was.name} lost its default"] * (now.default is Parameter.empty)
        elif was.default is not Parameter.empty and repr(now.default) != repr(was.default):
            yield f"{was.name} has another default"
        kept.append(now)
    for now in new:
        if now not in kept and now.kind not in VARIADIC and now.default is Parameter.empty:
            yield f"{now.name} is newly required"


@each(("path", "lines"), released().items(), ids=released())
def test_names_and_signatures(path, lines):
    owner = INSTANCES[path]() if path in INSTANCES else pkgutil.resolve_name(path)
    problems = []
    for line in lines:
        name = line.partition("(")[0]
        if not hasattr(owner, name):
            problems.append(f"{name} is gone")
        elif "(" in line:
            now = list(inspect.signature(getattr(owner, name)).parameters.values())
            if inspect.isclass(owner) and inspect.isfunction(inspect.getattr_static(owner, name)):
                now = now[1:]  # self
            problems += [f"{name}: {problem}" for problem in breaks(parameters_in(line), now)]
    assert not problems


@each(
    "now,is_kept",
    [
        ("(a, /, b=1, *, c=2)", True),
        ("(x, b=1, d=0, *, e=0, c=2)", True),
        ("(a, /, d=0, b=1, *, c=2)", False),
        ("(a, b=1, /, *, c=2)", False),
        ("(a, /, b=1, *, d=2)", False),
        ("(a, /, b=True, *, c=2)", False),
        ("(a, /, b=1, *, c=2, d)", False),
    ],
)
def test_the_comparison_of_signatures(now, is_kept):
    assert any(breaks(parameters_in("(a, /, b=1, *, c=2)"), parameters_in(now))) != is_kept


def test_a_star_import_gives_every_op():
    ops = {line.partition("(")[0] for line in released()["phi.ops"] if line[0].islower()}
    assert ops <= set(phi.__all__)


def test_the_function_that_ships_libraries_to_dask():
    pytest.importorskip("dask.array")
    assert pkgutil.resolve_name("phi.interop.dask.with_libraries")(abs)(-1) == 1


@each(
    "name,bases",
    {
        "AlreadyExists": [RuntimeError],
        "InvalidArgument": [ValueError],
        "InvalidType": [TypeError],
        "LinAlgError": [phi.errors.PreconditionNotMet, np.linalg.LinAlgError],
        "NotFound": [LookupError, RuntimeError],
        "OutOfRange": [phi.errors.InvalidArgument, IndexError],
        "PreconditionNotMet": [RuntimeError],
        "SpecError": [ValueError],
        "Unavailable": [RuntimeError],
        "Unimplemented": [NotImplementedError],
    }.items(),
)
def test_what_catches_an_error(name, bases):
    assert {phi.errors.PhiError, *bases} <= set(getattr(phi.errors, name).__mro__)


@each(
    "command,arguments,flags",
    [
        ("", "", "--version"),
        ("check", "spec", "--op --backend --seed --name --json"),
        ("demo", "", "--device"),
        ("docs", "specs", "--output -o --name"),
        ("doctor", "", "--json"),
        ("explain", "op arguments", "--device --spec -s --json"),
        ("generate", "specs", "--output -o --name --check --stubs"),
        ("lint", "specs", "--strict --json"),
        ("new", "name", ""),
        ("ops", "patterns", "--spec -s --backend --json"),
        ("warmup", "", "--dtype --json"),
    ],
)
def test_commands_and_flags(cli, command, arguments, flags):
    text = re.sub(r"\x1b\[[\d;]*m", "", cli(*command.split(), "--help").out)
    usage = re.search(r"\[OPTIONS\](.*)", text)[1]
    assert re.findall(r"\w+", usage.lower())[: len(arguments.split())] == arguments.split()
    assert set(flags.split()) <= set(re.findall(r"(?<=\s)--?[a-z]+", text))
