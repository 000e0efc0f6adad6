"""Compiling our `.cu` files with NVRTC, one small module per dtype and size."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from phi.core.dtypes import DType, real_of

FOLDER = Path(__file__).parent


def source(file: str, dtype: DType, **constants: int) -> str:
    """Return a file's text, specialised for a dtype and some compile-time constants.

    The header is pasted in, because CuPy's disk cache would not notice an edit to an included one.
    """
    lines = [
        f"using real = {'float' if real_of(dtype).itemsize == 4 else 'double'};",
        f"#define IS_COMPLEX {int(dtype.kind == 'c')}",
        *(f"constexpr int {name} = {int(value)};" for name, value in constants.items()),
    ]
    for name in ("scalar.cuh", file):
        lines += [f'#line 1 "{name}"', (FOLDER / name).read_text(encoding="utf-8")]
    return "\n".join(lines)


@cache
def kernel(file: str, name: str, dtype: DType, **constants: int) -> Any:
    """Return a kernel, which is compiled or loaded from CuPy's disk cache at its first launch."""
    import cupy

    return cupy.RawKernel(source(file, dtype, **constants), name)
