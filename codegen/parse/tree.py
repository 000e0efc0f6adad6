"""YAML as a tree whose leaves are all text and whose nodes know their line.

Leaves stay text so that a dim called `n` or a choice spelt `no` is not read as a boolean.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from phi.codegen.model import Location
from phi.core.errors import SpecError, suggest

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 16
MAX_NODES = 1_000_000  # with aliases expanded; MAX_BYTES bounds their text likewise

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_MERGE_KEY = "<<"


@dataclass(frozen=True)
class Node:
    """Text, a list of nodes, or a mapping kept as its key and value nodes in order."""

    value: str | list[Node] | tuple[tuple[Node, Node], ...]
    location: Location

    @property
    def is_text(self) -> bool:
        """Whether this is a leaf."""
        return isinstance(self.value, str)

    def error(self, message: str) -> SpecError:
        """Return an error at this node's line."""
        return self.location.error(message)

    def text(self, what: str) -> str:
        """Return the text of a leaf."""
        if not isinstance(self.value, str):
            raise self.error(
                f"{what} must be text; put quotes round a value that starts with [ or {{"
            )
        return self.value

    def flag(self, what: str) -> bool:
        """Read `true` or `false`."""
        word = self.text(what).lower()
        if word not in ("true", "false", "yes", "no"):
            raise self.error(f"{what} must be true or false, got {self.value!r}")
        return word in ("true", "yes")

    def items(self, what: str) -> list[Node]:
        """Return the members of a list."""
        if not isinstance(self.value, list):
            raise self.error(f"{what} must be a list, with each item after '- '")
        return self.value

    def words(self, what: str) -> list[str]:
        """Read a list of names, written as a YAML list or separated by commas."""
        if isinstance(self.value, str):
            return [word.strip() for word in self.value.split(",") if word.strip()]
        return [item.text(f"each item of {what}") for item in self.items(what)]

    def mapping(self, what: str, may_repeat: Collection[str] = ()) -> dict[str, Node]:
        """Return a mapping's values by key, each placed at its key's line."""
        if not isinstance(self.value, tuple):
            raise self.error(f"{what} must be a mapping of `key: value` lines")
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key, value in self.value:
            name = key.text("a key")
            if name.count(")") > name.count("(") or "->" in name:
                raise key.error(
                    f"a comma inside {{ }} ends a value before {name!r}; quote the value"
                )
            if name == _MERGE_KEY:
                merged |= value.mapping(_MERGE_KEY)
            elif name in own and name not in may_repeat:
                raise key.error(
                    f"duplicate key {name!r}; it is also on line {own[name].location.line}"
                )
            else:
                own[name] = Node(value.value, key.location)
        return merged | own


def read_tree(path: str) -> Node:
    """Read a file that holds one YAML document."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SpecError(f"cannot read the file: {error.strerror}", path) from None
    if len(data) > MAX_BYTES:
        raise SpecError(f"the file is over the limit of {MAX_BYTES // 2**20} MiB", path)
    try:
        return _Builder(path, yaml.parse(data, Loader=_LOADER)).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = ", ".join(part for part in (error.context, error.problem) if part)
        hint = "Indent with spaces, and quote a value that holds ': ' or starts with punctuation"
        raise SpecError(
            f"bad YAML: {problem}. {hint}", path, mark.line + 1 if mark else None
        ) from None
    except yaml.reader.ReaderError as error:
        problem = f"cannot read byte {error.position} as text ({error.reason}); save it as UTF-8"
        raise SpecError(problem, path, data.count(b"\n", 0, error.position) + 1) from None


class _Builder:
    """Builds the tree from parser events, so that limits apply before anything is expanded."""

    def __init__(self, path: str, events: Iterator[Any]) -> None:
        self._path = path
        self._events = events
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._nodes = 0
        self._characters = 0

    def document(self) -> Node:
        roots = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        roots = [root for root in roots if root.value != ""]
        if len(roots) > 1:
            raise roots[1].error("a spec is one YAML document; remove the '---' above")
        if not roots:
            raise SpecError(
                "the file is empty; a spec is a list of `- op: name` entries", self._path, 1
            )
        return roots[0]

    def _node(self, event: Any, depth: int) -> Node:
        location = Location(self._path, event.start_mark.line + 1)
        if depth > MAX_DEPTH:
            raise location.error(f"nested deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                hint = suggest(event.anchor, self._anchors)
                raise location.error(f"unknown anchor {event.anchor!r}{hint}")
            node, nodes, characters = self._anchors[event.anchor]
            self._count(nodes, characters, location)
            return node
        nodes, characters = self._nodes, self._characters
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, len(event.value), location)
            node = Node(event.value, location)
        else:
            self._count(1, 0, location)
            members = []
            while not isinstance(member := next(self._events), yaml.CollectionEndEvent):
                members.append(self._node(member, depth + 1))
            if isinstance(event, yaml.SequenceStartEvent):
                node = Node(members, location)
            else:
                node = Node(tuple(zip(members[::2], members[1::2], strict=True)), location)
        if event.anchor:
            self._anchors[event.anchor] = node, self._nodes - nodes, self._characters - characters
        return node

    def _count(self, nodes: int, characters: int, location: Location) -> None:
        self._nodes += nodes
        self._characters += characters
        if self._nodes > MAX_NODES or self._characters > MAX_BYTES:
            limit = f"{MAX_NODES:,} values or {MAX_BYTES // 2**20} MiB of text"
            raise location.error(
                f"with its aliases expanded, the spec is over the limit of {limit}"
            )
