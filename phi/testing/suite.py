"""Checking whole libraries: which ops a spec touches, and a pytest test for each."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from phi.core.dispatch import registry
from phi.core.errors import InvalidArgument, NotFound, suggest
from phi.core.records.op import Op
from phi.library import load
from phi.testing.checker import check_op

Source = str | os.PathLike[str] | ModuleType | Callable[..., Any]


def builtin_ops() -> list[str]:
    """List the built-in ops, internal ones included. Their backward_ops go with them."""
    return [op.name for op in registry.all_ops() if "." not in op.name and _stands_alone(op)]


def ops_of_spec(*paths: str | os.PathLike[str], name: str | None = None) -> list[str]:
    """Load spec files as one library, and list the ops that it declares or adds kernels to."""
    before = {op: op.kernels for op in registry.all_ops()}
    load(*paths, name=name)
    return [
        op.name
        for op in registry.all_ops()
        if ({*map(id, op.kernels)} - {*map(id, before[op])} if op in before else _stands_alone(op))
    ]


def chosen_ops(paths: Sequence[Path], name: str | None, ops: Sequence[str]) -> list[str]:
    """Load a library, or with no paths take the built-in ops, and list some or all of its ops."""
    known = ops_of_spec(*paths, name=name) if paths else builtin_ops()
    names = {full.rpartition(".")[2]: full for full in known} | {full: full for full in known}
    if unknown := [op for op in ops if op not in names]:
        raise NotFound(f"unknown op {unknown[0]!r}{suggest(unknown[0], names)}")
    if not known:
        raise NotFound("the spec has no op")
    return [names[op] for op in ops] or known


def ops_of_module(module: ModuleType) -> list[str]:
    """List the ops of a loaded or generated library, internal ones included."""
    members = set(map(id, vars(module).values()))
    own = {op.name.rpartition(".")[0] for op in registry.all_ops() if id(op.function) in members}
    found = (op for op in registry.all_ops() if op.name.rpartition(".")[0] in own)
    return [op.name for op in found if _stands_alone(op)]


def op_tests(
    *sources: Source, backend: str | Iterable[str] | None = None, seed: int = 0, quick: bool = False
) -> Callable[[str], None]:
    """Make a pytest test that runs `check_op` on each op: `test_ops = op_tests("ops.yaml")`.

    A source is a spec file, a library, an op or an op's name. The files make one library.
    """
    import pytest

    files: list[str | os.PathLike[str]] = []
    names: list[str] = []
    for source in sources:
        if isinstance(source, ModuleType):
            names += ops_of_module(source)
        elif isinstance(source, os.PathLike) or str(source).endswith((".yaml", ".yml")):
            files.append(source)  # type: ignore[arg-type]
        else:
            names.append(source if isinstance(source, str) else registry.get_op(source).name)
    names += ops_of_spec(*files) if files else []
    if not names:
        raise InvalidArgument("op_tests: there is no op to test; give a spec, a library or an op")
    backends = backend if backend is None or isinstance(backend, str) else tuple(backend)

    @pytest.mark.parametrize("op", list(dict.fromkeys(names)))
    def test(op: str) -> None:
        # `pytest -rP` shows what was left out.
        print(check_op(op, backend=backends, seed=seed, quick=quick))

    return test


def _stands_alone(op: Op) -> bool:
    """A backward_op and an in-place variant are checked with the op that they belong to."""
    return not op.is_gradient and op.variant_of is None
