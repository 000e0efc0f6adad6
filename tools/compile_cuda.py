"""Compile every CUDA source with NVRTC, for each dtype. This needs no GPU and no driver."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator

import numpy as np
from cuda.bindings import nvrtc

from phi.backends.gpu import cholesky, compiler
from phi.core.dtypes import DType, expand

OPTIONS = [b"-arch=sm_90", b"-std=c++17"]


def variants(file: str, dtype: DType) -> Iterator[dict[str, int]]:
    """Yield the compile-time constants to try: the ends of each range, and an odd size."""
    if file == "cholesky.cu":
        for n, upper in [(1, False), (5, True), (32, False)]:
            yield cholesky.constants(dtype, n, upper)
    else:
        yield {}


def complaints(source: str, name: str) -> str:
    """Return the compiler's errors and warnings."""
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), name.encode(), 0, [], [])
    (status,) = nvrtc.nvrtcCompileProgram(program, len(OPTIONS), OPTIONS)
    log = b" " * nvrtc.nvrtcGetProgramLogSize(program)[1]
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(program)
    failure = "" if status == nvrtc.nvrtcResult.NVRTC_SUCCESS else status.name
    return log.decode().strip("\0 \n") or failure


def main() -> int:
    """Return 1 if any source gives an error or a warning."""
    files = sorted(path.name for path in compiler.FOLDER.glob("*.cu"))
    dtypes = [np.dtype(name) for name in expand(["floating", "complex"])]
    compiled = failed = 0
    for file, dtype in itertools.product(files, dtypes):
        for constants in variants(file, dtype):
            if log := complaints(compiler.source(file, dtype, **constants), file):
                print(f"{file} for {dtype} with {constants}:\n{log}")
                failed += 1
            else:
                compiled += 1
    print(f"CUDA: {compiled} modules from {len(files)} files compiled cleanly, {failed} did not")
    return int(failed > 0 or compiled == 0)


if __name__ == "__main__":
    sys.exit(main())
