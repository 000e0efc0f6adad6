"""`phi explain`: which kernel a call would run, and why."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from phi.cli import common
from phi.core.dispatch import registry
from phi.core.dispatch.explain import explain_on
from phi.core.errors import InvalidArgument
from phi.core.meta import Meta
from phi.core.records.kernel import Kernel

_ARRAY = re.compile(r"(\w+)\[([^\[\]]*)\]")


def explain(
    op: Annotated[str, typer.Argument(help="The op's name.")],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(help="Arrays as 'float32[8,3,3]', other values as 2.5 or upper=True."),
    ] = None,
    device: Annotated[
        str, typer.Option(help="The backend that holds the arrays. It need not be present.")
    ] = "cpu",
    specs: common.LoadedSpecs = None,
    as_json: common.Json = False,
) -> None:
    """Show which kernel a call would run, and why each other one would not."""
    prefix = common.load(specs)
    record = registry.get_op(prefix + op if prefix + op in registry.ops() else op)
    args, kwargs = read_arguments(arguments or ())
    if not args and not kwargs and record.inputs:
        example = " ".join("'float64[3,3]'" for item in record.inputs if not item.optional)
        raise InvalidArgument(f"explain: describe the arguments, as in: phi explain {op} {example}")
    found = explain_on(device.partition(":")[0], record, args, kwargs)
    if not as_json:
        typer.echo(found)
        return
    common.print_json(
        {
            "key": dict(zip(("op", "backend", "dtype"), found.key, strict=True)),
            "casts": found.casts,
            "outputs": {name: _describe(meta) for name, meta in found.outputs.items()},
            "chosen_by": found.chosen_by,
            "composite": found.is_composite,
            "chosen": _kernel(found.kernel) if found.kernel else None,
            "rejected": [_kernel(kernel) | {"reason": reason} for kernel, reason in found.rejected],
        }
    )


def read_arguments(words: Iterable[str]) -> tuple[list[Any], dict[str, Any]]:
    """Read the arguments of a call, with Metas for its arrays."""
    args, kwargs = [], {}
    for word in words:
        if word.startswith("--"):
            raise typer.BadParameter(f"no such option: {word}")
        if match := re.fullmatch(r"(\w+)=(.*)", word, re.DOTALL):
            kwargs[match[1]] = _value(match[2])
        else:
            args.append(_value(word))
    return args, kwargs


def _value(text: str) -> Any:
    """Read an array, a bracketed list of arrays, a Python literal, or else a word."""
    if match := _ARRAY.fullmatch(text):
        dims = [dim.strip() for dim in match[2].split(",") if dim.strip()]
        shape = [None if dim == "?" else _value(dim) for dim in dims]
        return Meta(shape, match[1])
    if text.startswith("[") and _ARRAY.search(text):
        return [_value(match[0]) for match in _ARRAY.finditer(text)]
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (SyntaxError, TypeError, ValueError):
        return float(text) if text in ("inf", "-inf", "nan") else text


def _describe(meta: Meta | list[Meta] | None) -> Any:
    if isinstance(meta, Meta):
        return {"shape": meta.shape, "dtype": meta.dtype.name}
    return meta and list(map(_describe, meta))


def _kernel(kernel: Kernel) -> dict[str, Any]:
    return {"name": kernel.name, "backend": kernel.backend, "priority": kernel.priority}
