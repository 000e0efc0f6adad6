"""`phi warmup`: compile the CPU's kernels ahead of time."""

from __future__ import annotations

import time
from typing import Annotated

import numpy as np
import typer

from phi.cli import common
from phi.core.errors import InvalidArgument, PreconditionNotMet, suggest

_DTYPES = ("float32", "float64", "complex64", "complex128")


def warmup(
    dtypes: Annotated[
        list[str] | None, typer.Option("--dtype", help="Compile only this dtype. May be repeated.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Compile the CPU's kernels into the disk cache, so that no later call has to."""
    from phi.backends.cpu.conditions import MAY_COMPILE

    for name in dtypes or ():
        if name not in _DTYPES:
            raise InvalidArgument(
                f"warmup: no kernel is compiled for {name!r}{suggest(name, _DTYPES)}"
            )
    if not MAY_COMPILE:
        raise PreconditionNotMet("warmup: PHI_JIT or NUMBA_DISABLE_JIT turns compiling off")
    from phi.backends.cpu import jit
    from phi.backends.cpu.warmup import steps

    pieces = list(steps([np.dtype(name) for name in dict.fromkeys(dtypes or _DTYPES)]))
    times = []
    with common.progress() as bar:
        task = bar.add_task("", total=len(pieces))
        for name, step in pieces:
            bar.update(task, description=name)
            start = time.perf_counter()
            step()
            times.append({"kernel": name, "seconds": time.perf_counter() - start})
            bar.advance(task)
    if jit.unsaved:
        raise PreconditionNotMet(
            "warmup: nothing could be saved; set NUMBA_CACHE_DIR to a writable folder"
        )
    if as_json:
        common.print_json({"ok": True, "kernels": times})
    else:
        typer.echo(f"{common.counted(len(pieces), 'kernel')} are in the disk cache")
