"""Compile every CUDA source with NVRTC, for each dtype. This needs no GPU and no driver."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import numpy as np
from cuda.bindings import nvrtc

from phi.backends.gpu import compiler
from phi.backends.gpu.medium import configs as medium
from phi.backends.gpu.small import configs as small
from phi.core.dtypes import DType
from phi.core.meta import Meta

OPTIONS = [b"-arch=sm_90", b"-std=c++17", b"--device-as-default-execution-space"]
# Each dtype takes one size and one layout: together a lone lane, odd teams and a whole warp.
VARIANTS = {
    "float32": (32, 0),
    "float64": (3, 0x155),
    "complex64": (13, 0x3F),
    "complex128": (6, 0),
}
CONSTANTS = {"jacobi": {"LANES": 8}, "lu": {"THREADS": 1024, "ROWS": 2, "WIDTH": 4, "PIVOT": 1}}
CONFIGS = {"hermitian_product": "hermitian_product", "qr_grad": "qr_grad_of_factors"}
FLAGS = {"mode": "reduced", "UPLO": "L", "unitriangular": False}

Module = tuple[str, DType, dict[str, int]]


def modules() -> Iterator[Module]:
    """Yield each file with a dtype and its compile-time constants."""
    for name, (n, layouts) in VARIANTS.items():
        dtype = np.dtype(name)
        for path in compiler.FOLDER.glob("large/*.cu"):
            yield f"large/{path.name}", dtype, CONSTANTS.get(path.stem, {})
        for path in compiler.FOLDER.glob("medium/*.cu"):
            yield f"medium/{path.name}", dtype, _constants(medium, path, Meta((5 * n,) * 2, dtype))
        for path in compiler.FOLDER.glob("small/*.cu"):
            constants = _constants(small, path, Meta((9, n, n), dtype))
            yield f"small/{path.name}", dtype, {**constants, "LAYOUTS": layouts}


def _constants(configs: ModuleType, path: Path, operand: Meta) -> dict[str, int]:
    choose = getattr(configs, CONFIGS.get(path.stem, f"{path.parent.name}_{path.stem}"))
    arguments = [
        operand if "Meta" in own.annotation else FLAGS.get(own.name, True)
        for own in inspect.signature(choose).parameters.values()
    ]
    return dict(choose(*arguments).constants)


def complaints(module: Module) -> str:
    """Return the compiler's errors and warnings."""
    file, dtype, constants = module
    source = compiler.source(file, dtype, **constants)
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), file.encode(), 0, [], [])
    (status,) = nvrtc.nvrtcCompileProgram(program, len(OPTIONS), OPTIONS)
    log = b" " * nvrtc.nvrtcGetProgramLogSize(program)[1]
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(program)
    failure = "" if status == nvrtc.nvrtcResult.NVRTC_SUCCESS else status.name
    text = log.decode().strip("\0 \n") or failure
    return text and f"{file} for {dtype} with {constants}:\n{text}"


def main() -> int:
    """Return 1 if any source gives an error or a warning."""
    with ThreadPoolExecutor(4) as pool:
        logs = list(pool.map(complaints, modules()))
    failures = list(filter(None, logs))
    summary = f"CUDA: {len(logs) - len(failures)} of {len(logs)} modules compiled cleanly"
    print(*failures, summary, sep="\n")
    return int(bool(failures) or not logs)


if __name__ == "__main__":
    sys.exit(main())
