"""The `name_` variants that `inplace` adds to a library."""

from __future__ import annotations

from dataclasses import replace

from phi.codegen.model import Library, Op


def variant_name(op: Op) -> str | None:
    """Name the function that `inplace` adds. An op that ends in `_` is itself that function."""
    return f"{op.name}_" if op.inplace and op.is_public and not op.writes_in_place else None


def with_variants(library: Library) -> Library:
    """Put each variant after its op."""
    ops = []
    for op in library.ops:
        ops.append(op)
        if name := variant_name(op):
            written = " and ".join(f"`{source}`" for source, _ in op.inplace)
            doc = f"Run `{op.name}`, and store the result in {written}."
            variant = Op(name, op.location, op.signature, family=op.family, doc=doc)
            ops.append(replace(variant, inplace=op.inplace, adapt=op.adapt, variant_of=op.name))
    return replace(library, ops=tuple(ops))
