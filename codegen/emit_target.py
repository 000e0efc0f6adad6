"""What differs between generating the built-in ops and generating a library."""

from __future__ import annotations

from pathlib import Path

from phi.codegen import layout
from phi.codegen.layout import Code, literal
from phi.codegen.linking import Namespace
from phi.codegen.model import Library, Location, Op, Reference

BUILTIN_PRIORITY = 0


class Target:
    """A library that is being generated. Its `name` is None if it is the built-in one."""

    def __init__(self, library: Library, name: str | None) -> None:
        self.library = library
        self.name = name
        self.ops = {op.name: op for op in library.ops}
        self.namespace = Namespace(library.ops, library.environment)

    def registered_name(self, op: str) -> str:
        """Return the name by which the registry knows an op."""
        return f"{self.name}.{op}" if self.name and op in self.ops else op

    def place(self, location: Location, op: Op | str) -> Code:
        """Write where something was declared."""
        if self.name is None:  # with lines, one edit of ops.yaml would change all that follows it
            return "_PLACE"
        name = op if isinstance(op, str) else op.name
        return layout.call("_rt.Place", literal(location.file), str(location.line), literal(name))

    def reference(self, reference: Reference, op: Op | str) -> Code:
        """Write a function that is imported at its first use."""
        arguments = [literal(reference.target), self.place(reference.location, op)]
        if self.name is not None:
            arguments.append(literal(str(Path(reference.location.file).resolve().parent)))
        return layout.call("_rt.Reference", *arguments)
