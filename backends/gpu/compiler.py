"""Compiling our `.cu` files with NVRTC, one small module per dtype and size."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from phi.core.dtypes import DType, real_of

FOLDER = Path(__file__).resolve().parent
OPTIONS = ("-std=c++17",)
DEFAULT_SHARED_BYTES = 48 * 1024  # static and dynamic together, for a kernel that does not ask
_THREADS = 256
_INCLUDE = re.compile(r'#include "(.+)"')


@cache
def runs_cuda() -> bool:
    """Tell whether kernels may assume warps of 32 lanes and PTX, which under ROCm they may not."""
    try:
        import cupy
    except ImportError:  # `phi explain` describes GPU calls on any machine
        return True
    return not cupy.cuda.runtime.is_hip


def source(file: str, dtype: DType, **constants: int) -> str:
    """Return a file's text, specialised for a dtype and some compile-time constants."""
    lines = [
        f"using real = {'float' if real_of(dtype).itemsize == 4 else 'double'};",
        f"#define IS_COMPLEX {int(dtype.kind == 'c')}",
        *(
            f"[[maybe_unused]] constexpr int {name} = {int(value)};"
            for name, value in constants.items()
        ),
    ]
    return "\n".join([*lines, _with_headers(file)])


@cache
def _with_headers(file: str) -> str:
    """Paste headers in, once each, so that an edit to one changes the key in the disk cache."""
    lines, pasted = [], set()

    def paste(path: Path) -> None:
        pasted.add(path)
        text = path.read_text(encoding="utf-8")
        for name in _INCLUDE.findall(text):
            header = (path.parent / name).resolve()
            if header not in pasted:
                paste(header)
        lines.extend([f'#line 1 "{path.name}"', _INCLUDE.sub("", text)])

    paste(FOLDER / "scalar.cuh")
    paste(FOLDER / file)
    return "\n".join(lines)


def function(file: str, name: str, dtype: DType, *options: str, **constants: int) -> Any:
    """Return a kernel for the current device. It is compiled, or loaded from the disk cache."""
    import cupy

    text = source(file, dtype, **constants)
    return module(text, OPTIONS + options, cupy.cuda.runtime.getDevice()).get_function(name)


@cache
def kernel(file: str, name: str, dtype: DType, **constants: int) -> Any:
    """Return a kernel that runs on whichever device is current when it is launched."""
    from cupy.cuda import driver, runtime

    on_device = cache(lambda _: function(file, name, dtype, **constants))

    def launch(grid: Any, block: Any, arguments: Any, shared_mem: int = 0) -> None:
        device = runtime.getDevice()
        if shared_mem > DEFAULT_SHARED_BYTES:
            limit = driver.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            driver.funcSetAttribute(on_device(device).ptr, limit, most_shared_bytes(device))
        on_device(device)(grid, block, arguments, shared_mem=shared_mem)

    return launch


def run_per_element(file: str, name: str, dtype: DType, count: int, arguments: Any) -> None:
    """Launch a kernel with at least `count` threads."""
    kernel(file, name, dtype)((-(-count // _THREADS),), (_THREADS,), arguments)


def shared_bytes_if_fit(size: int) -> int:
    """Return `size`, or 0 if a block cannot have so much shared memory on the current device."""
    import cupy

    return size if size <= most_shared_bytes(cupy.cuda.runtime.getDevice()) else 0


@cache
def most_shared_bytes(device: int) -> int:
    """Return the shared memory that a block can have if it asks."""
    import cupy

    return int(cupy.cuda.Device(device).attributes.get("MaxSharedMemoryPerBlockOptin", 0))


@cache  # which also keeps the module loaded for any graph that has recorded its kernels
def module(text: str, options: tuple[str, ...], device: int) -> Any:
    """Do what `cupy.RawModule` does, except that it would flush float32's subnormals to zero."""
    import cupy
    from cupy.cuda import compiler, nvrtc

    if cupy.cuda.runtime.is_hip:
        return cupy.RawModule(code=text, options=options)
    key = (text, options, cupy.cuda.Device(device).compute_capability, nvrtc.getVersion())
    entry = f"phi-{hashlib.sha256(repr(key).encode()).hexdigest()}.cubin"
    disk, binary = compiler._kernel_cache_backend, None
    uses_disk = not compiler._get_bool_env_variable("CUPY_CACHE_IN_MEMORY", False)
    # A cache that is read-only, full or another user's costs only a compile.
    with suppress(OSError):
        binary = disk.load(entry) if uses_disk else None
    if binary is None:
        with cupy.cuda.Device(device):
            binary, _ = compiler.compile_using_nvrtc(text, options, cache_in_memory=True)
        if uses_disk:
            with suppress(OSError):
                disk.save(entry, binary, text)
    loaded = cupy.cuda.Module()
    with cupy.cuda.Device(device):  # this may be a new thread
        loaded.load(binary)
    return loaded
