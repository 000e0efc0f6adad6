"""What differs between generating the built-in ops and generating a library."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from phi.codegen.emit import layout
from phi.codegen.emit.layout import Code, literal
from phi.codegen.model import Library, Location, Op, Reference

BUILTIN_PRIORITY = 0


class Source(NamedTuple):
    """A spec file, and the copies of its modules if any, relative to the generated module."""

    spec: str
    copies: str | None


class Storage(NamedTuple):
    """What a module that is kept on disk records: its format, and a `Source` per spec file."""

    format: int
    sources: Mapping[str, Source]


class Target:
    """A library that is being generated. Its `name` is None if it is the built-in one."""

    def __init__(self, library: Library, name: str | None, storage: Storage | None = None) -> None:
        self.storage = storage
        self.library = library
        self.name = name
        self.ops = {op.name: op for op in library.ops}

    @property
    def exported(self) -> list[str]:
        """The names of the public ops, and their aliases."""
        return [name for op in self.library.ops if op.is_public for name in (op.name, *op.aliases)]

    def registered_name(self, op: str) -> str:
        """Return the name by which the registry knows an op."""
        return f"{self.name}.{op}" if self.name and op in self.ops else op

    def place(self, location: Location, op: Op | str) -> Code:
        """Write where something was declared."""
        if self.name is None:  # with lines, one edit of ops.yaml would change all that follows it
            return "_PLACE"
        name = op if isinstance(op, str) else op.name
        file = f"{self._source(location.file)}.file" if self.storage else literal(location.file)
        return layout.call("_rt.Place", file, str(location.line), literal(name))

    def reference(
        self, reference: Reference, owner: Op | str, cls: str = "Reference", **more: Code
    ) -> Code:
        """Write a function that is imported at its first use."""
        arguments = [literal(reference.target), self.place(reference.location, owner)]
        folder = [] if self.name is None else [self.folder(reference)]
        return layout.call(f"_rt.{cls}", *arguments, *folder, **more)

    def folder(self, reference: Reference) -> str:
        """Write the folder in which the files that a spec names are found."""
        if self.storage:
            return f"{self._source(reference.location.file)}.folder"
        return literal(str(reference.folder))

    def raising(self, problem: str, location: Location, op: Op) -> Code:
        """Write the statement that raises a SpecError."""
        return layout.Group(f"raise {self.place(location, op)}.error(", (literal(problem),), ")")

    def source_definitions(self) -> list[Code]:
        """Write the constants through which a stored module finds its files."""
        return [
            layout.call(
                f"{self._source(file)} = _stored.Source",
                "__file__",
                literal(source.spec),
                copies=source.copies and literal(source.copies),
            )
            for file, source in (self.storage.sources.items() if self.storage else ())
        ]

    def _source(self, file: str) -> str:
        return f"_SOURCE_{self.library.files.index(file) + 1}"
