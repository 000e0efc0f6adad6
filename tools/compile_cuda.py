"""Compile every CUDA source, and some generated kernels, with NVRTC. This needs no GPU."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np
from cuda.bindings import nvrtc

import phi
from benchmarks.programs import dialects, models
from phi.backends.cpu import CpuBackend
from phi.backends.gpu import compiler
from phi.backends.gpu.fused import TARGET
from phi.backends.gpu.fused.emitter import Emitter
from phi.backends.gpu.fused.schedule import schedule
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

Source = tuple[str, str]  # a title and a text


def _files() -> Iterator[tuple[str, DType, dict[str, int]]]:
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
        if dtype.kind == "f":
            yield "rows/scan.cu", dtype, {}
            yield "rows/sort.cu", dtype, {"SIZE": 2048 if n % 2 else 32, "IS_INTEGER": n % 2}


def _written() -> Iterator[Source]:
    for file, dtype, constants in _files():
        yield f"{file} for {dtype} with {constants}", compiler.source(file, dtype, **constants)


def _every_dtype(x: Any, index: Any) -> Any:
    arrays = [phi.cast(x, name) for name in ("int8", "uint16", "int64", "float32", "float64")]
    found = [(y.max(0), y.prod(1), -y * y // 3, phi.argsort(y[:, :4])) for y in arrays]
    added = [phi.index_add(y, index, y[::-1]) for y in arrays[2:]]
    return found, added, (x > 0).any(0), phi.eigh(x[:, :9].reshape(-1, 3, 3)), phi.exp(x * 1j) ** x


def _generated() -> Iterator[Source]:
    """Trace programs on host arrays, and have the compiler write what it would for a GPU."""
    texts: list[str] = []

    def write(kernel: Any) -> Any:
        emitter = Emitter(kernel, schedule(kernel))
        texts.append(emitter.module())
        return SimpleNamespace(inputs=[])

    xp, rng = dialects.of_phi("cpu"), np.random.default_rng(0)
    programs = {name: make(xp, rng) for name, make in models.PROGRAMS.items()}
    programs["every dtype"] = _every_dtype, (rng.normal(size=(5000, 40)), np.arange(5000))
    with mock.patch.object(CpuBackend, "compiler", return_value=TARGET._replace(compile=write)):
        for name, (function, arguments) in programs.items():
            phi.jit(function).explain(*arguments)
            assert texts, f"{name} has no fused kernel"
            yield from ((f"kernel {i} of {name}", text) for i, text in enumerate(texts, 1))
            texts.clear()


def _constants(configs: ModuleType, path: Path, operand: Meta) -> dict[str, int]:
    choose = getattr(configs, CONFIGS.get(path.stem, f"{path.parent.name}_{path.stem}"))
    arguments = [
        operand if "Meta" in own.annotation else FLAGS.get(own.name, True)
        for own in inspect.signature(choose).parameters.values()
    ]
    return dict(choose(*arguments).constants)


def complaints(source: Source) -> str:
    """Return the compiler's errors and warnings."""
    title, code = source
    _, program = nvrtc.nvrtcCreateProgram(code.encode(), b"generated.cu", 0, [], [])
    (status,) = nvrtc.nvrtcCompileProgram(program, len(OPTIONS), OPTIONS)
    log = b" " * nvrtc.nvrtcGetProgramLogSize(program)[1]
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(program)
    failure = "" if status == nvrtc.nvrtcResult.NVRTC_SUCCESS else status.name
    text = log.decode().strip("\0 \n") or failure
    return text and f"{title}:\n{text}"


def main() -> int:
    """Return 1 if any source gives an error or a warning."""
    with ThreadPoolExecutor(4) as pool:
        logs = list(pool.map(complaints, [*_written(), *_generated()]))
    failures = list(filter(None, logs))
    summary = f"CUDA: {len(logs) - len(failures)} of {len(logs)} modules compiled cleanly"
    print(*failures, summary, sep="\n")
    return int(bool(failures) or not logs)


if __name__ == "__main__":
    sys.exit(main())
