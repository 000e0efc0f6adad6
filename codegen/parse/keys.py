"""What the readers of an entry's keys share. Each takes the op so far, and returns it refined."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from phi.codegen.model import Op, Reference, python_name
from phi.codegen.parse.problems import Problems, raise_any
from phi.codegen.parse.tree import Node
from phi.core import dtypes
from phi.core.errors import suggest

Fields = dict[str, Node]
Reader = Callable[[Op, Node], Op]

FUNCTION = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*", re.ASCII)


def check_keys(fields: Fields, known: Collection[str], what: str, problems: Problems) -> bool:
    """Report each key that is not known, and tell whether all are."""
    unknown = [key for key in fields if key not in known]
    for key in unknown:
        problems.add(fields[key].error(f"unknown key {key!r} in {what}{suggest(key, known)}"))
    return not unknown


def check_partners(fields: Fields, partners: Mapping[str, str]) -> None:
    """Refuse a key that means nothing without another."""
    for key, partner in partners.items():
        if key in fields and partner not in fields:
            raise fields[key].error(f"`{key}` goes with `{partner}`")


def read_keys(op: Op, fields: Fields, readers: Mapping[str, Reader], problems: Problems) -> Op:
    """Run the reader of each key that is present, in the readers' order."""
    for key, reader in readers.items():
        if key in fields:
            with problems.at(fields[key].location):
                op = reader(op, fields[key])
    return op


def with_members(op: Op, group: str, names: Collection[str], **changes: Any) -> Op:
    """Change those of the op's inputs, attributes or outputs that have these names."""
    members = getattr(op.signature, group)
    changed: Any = {group: tuple(replace(m, **changes) if m.name in names else m for m in members)}
    return replace(op, signature=replace(op.signature, **changed))


def one_of(name: str, known: Collection[str], what: str) -> str:
    """Return a name, if it is known."""
    return all_of([name], known, what)[0]


def all_of(names: list[str], known: Collection[str], what: str) -> tuple[str, ...]:
    """Return some names, if all are known."""
    raise_any(f"unknown {what} {x!r}{suggest(x, known)}" for x in names if x not in known)
    return tuple(names)


def read_names(node: Node, key: str, known: Collection[str], what: str) -> tuple[str, ...]:
    """Read a list of an op's arguments or outputs."""
    return all_of(list(map(python_name, node.words(key))), known, what)


def read_texts(node: Node, key: str) -> dict[str, str]:
    """Read a mapping from the names of arguments and outputs to text."""
    texts = node.mapping(key).items()
    return {python_name(name): " ".join(value.text(name).split()) for name, value in texts}


def read_dtypes(node: Node) -> tuple[str, ...]:
    """Read dtypes and groups of them."""
    names = dtypes.expand(all_of(node.words("dtypes"), [*dtypes.GROUPS, *dtypes.NAMES], "dtype"))
    if not names:
        raise node.error("name at least one dtype")
    return names


def read_reference(node: Node, what: str) -> Reference:
    """Read `module:function`."""
    target = node.text(what).strip()
    if not FUNCTION.fullmatch(target):
        raise node.error(f"{what} must be written as module:function, got {target!r}")
    return Reference(target, node.location)
