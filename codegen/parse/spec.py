"""Reading spec files into one library."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from phi.codegen.model import Environment, Family, KernelFor, Library, Location, Op
from phi.codegen.parse import arguments, keys, paddle, schema
from phi.codegen.parse.entries import read_op
from phi.codegen.parse.kernels import read_impls
from phi.codegen.parse.linking import link, with_variants
from phi.codegen.parse.problems import Mistake, Problems
from phi.codegen.parse.tree import Node, read_tree
from phi.core.errors import SpecError, limited_suggestions, suggest

_KINDS = tuple(schema.ENTRIES)


class Report(NamedTuple):
    """What was read, and all that is wrong with it. With errors, the library is incomplete."""

    library: Library
    errors: list[SpecError]
    warnings: list[SpecError]


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause the cycle collector, whose passes over a large spec's objects would find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_spec(paths: Sequence[str], environment: Environment, *, strict: bool = False) -> Library:
    """Read spec files as one library to generate from, so with the variants that `inplace` adds.

    The error for the first mistake lists the others too. If `strict`, a warning is a mistake.
    """
    library, errors, warnings = check_spec(paths, environment)
    if errors := errors + warnings * strict:
        errors[0].others = errors[1:]
        raise errors[0]
    return with_variants(library)


@without_collection()
@limited_suggestions()
def check_spec(paths: Sequence[str], environment: Environment) -> Report:
    """Read spec files as one library, and list every mistake. No code of theirs is run."""
    reader = _Reader(environment)
    problems = reader.problems
    for path in paths:
        reader.read_file(path)
    ops, families = tuple(reader.ops.values()), tuple(reader.families.values())
    unlinked = Library(tuple(paths), ops, tuple(reader.kernels_for), families, environment)
    library = link(unlinked, reader.unreadable, problems)
    for found in (problems.errors, problems.warnings):
        found.sort(key=lambda error: (paths.index(error.file or paths[0]), error.line or 0))
    return Report(library, problems.errors, problems.warnings)


class _Reader:
    def __init__(self, environment: Environment) -> None:
        self.problems = Problems()
        self.ops: dict[str, Op] = {}
        self.kernels_for: list[KernelFor] = []
        self.families: dict[str, Family] = {}
        self.unreadable: set[str] = set()
        self._environment = environment
        self._declared: dict[str, Location] = {}
        self._family = Family("", "")
        self._is_among_pasted = False

    def read_file(self, path: str) -> None:
        self._family, self._is_among_pasted, self.problems.op = Family("", ""), False, None
        with self.problems.at(Location(path, 1)):
            for entry in read_tree(path).items("a spec"):
                self.problems.op = _name_of(entry)
                with self.problems.at(entry.location):
                    self._read_entry(entry)

    def _read_entry(self, entry: Node) -> None:
        name = self.problems.op or ""
        is_new = name not in self.ops
        if is_new:
            self.unreadable.add(name)
        fields = entry.mapping("an entry", schema.IGNORED)
        kinds = [kind for kind in _KINDS if kind in fields]
        if len(kinds) != 1:
            hint = suggest(next(iter(fields), ""), _KINDS) if not kinds else "; is a '- ' missing?"
            raise Mistake(f"an entry starts with exactly one key that gives its kind{hint}")
        if kinds == ["family"]:
            self._read_family(fields)
        elif kinds == ["kernel_for"]:
            self._read_kernel_for(fields)
        elif reason := paddle.why_left_out(fields, self._is_among_pasted):
            self.problems.add(entry.error(f"left out, since {reason}"), is_warning=True)
        else:
            location = fields[kinds[0]].location
            if (first := self._declared.get(name)) is not None:
                raise location.error(f"duplicate op; it is also at {first.file}:{first.line}")
            self._declared[name] = location
            op = read_op(fields, kinds[0], self.problems, self._environment)
            if op is None:
                return
            if op.name in self.ops:
                raise location.error(f"duplicate op; another is also spelt {op.name} in Python")
            if paddle.has_only_sparse_kernels(fields):
                problem = "its kernels are for sparse tensors, which Phi lacks; here it is dense"
                self.problems.add(location.error(problem), is_warning=True)
            self._is_among_pasted |= op.is_pasted
            texts = dict((*self._family.arg_docs, *op.arg_docs))
            self.ops[op.name] = replace(op, family=self._family.name, arg_docs=tuple(texts.items()))
        if is_new:
            self.unreadable.discard(name)

    def _read_family(self, fields: keys.Fields) -> None:
        keys.check_keys(fields, schema.ENTRIES["family"], "a family", self.problems)
        name = arguments.check_name(fields["family"].text("family"), "the family name")
        doc = fields["doc"].text("doc").strip() if "doc" in fields else ""
        texts = keys.read_texts(fields["arg_docs"], "arg_docs") if "arg_docs" in fields else {}
        groups = fields["related"].items("related") if "related" in fields else []
        related = tuple((group.location, tuple(group.words("related"))) for group in groups)
        self._family = Family(name, doc, tuple(texts.items()), related)
        self.families.setdefault(name, self._family)

    def _read_kernel_for(self, fields: keys.Fields) -> None:
        keys.check_keys(fields, schema.ENTRIES["kernel_for"], "a kernel_for entry", self.problems)
        if "impls" not in fields:
            raise Mistake("a kernel_for entry needs the key 'impls'")
        head = fields["kernel_for"]
        impls = read_impls(fields["impls"], self.problems, self._environment)
        if impl := next((impl for impl in impls if impl.runs_invoke), None):
            raise impl.call.location.error("`jit: true` belongs in the entry that has the `invoke`")
        self.kernels_for.append(KernelFor(head.text("kernel_for"), head.location, impls))


def _name_of(entry: Node) -> str | None:
    """Find an entry's name even if the entry is wrong, so that its errors can carry it."""
    pairs = entry.value if isinstance(entry.value, tuple) else ()
    return next((str(v.value) for k, v in pairs if k.value in _KINDS and v.is_text), None)
