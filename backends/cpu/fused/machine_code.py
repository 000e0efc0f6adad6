"""Compiling LLVM's text for this CPU, and keeping the result on disk. This imports llvmlite."""

from __future__ import annotations

import ctypes
import hashlib
import itertools
import tempfile
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from phi.backends.cpu.caches import cache_folder
from phi.backends.cpu.fused.frame import PYTHON_FUNCTIONS

# It is called with the GIL, so that ctypes raises what a signal handler has raised within it.
_PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.py_object, ctypes.c_void_p)
_DIGEST_BYTES = 32
_libraries = itertools.count()


@cache
def _host() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def vector_bytes() -> int:
    """Return the size of the vectors to compute in."""
    return 64 if "+avx512f" in _host()[1] else 32


@cache
def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # Level 2 takes twice as long, and its code is no faster.
    return target.create_target_machine(*_host(), opt=1, reloc="pic", codemodel="small")


@cache
def _linker() -> Any:
    return llvm.create_lljit_compiler(_machine(), use_jit_link=True)


def _object_code(text: str) -> bytes:
    """A file begins with a digest of its name and its code, so that a damaged one is not run."""
    key = hashlib.sha256(repr((text, _host(), _machine().triple, llvm.llvm_version_info)).encode())
    path = cache_folder() / f"{key.hexdigest()}.kernel"

    def digest(code: bytes) -> bytes:
        return hashlib.sha256(key.digest() + code).digest()

    with suppress(OSError):
        saved = path.read_bytes()
        if saved[:_DIGEST_BYTES] == digest(saved[_DIGEST_BYTES:]):
            return saved[_DIGEST_BYTES:]
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple = _machine().triple
        module.verify()
        code: bytes = _machine().emit_object(module)
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            Path(folder, "new").write_bytes(digest(code) + code)
            Path(folder, "new").replace(path)
    return code


@lru_cache(maxsize=1024)
def load(text: str) -> Any:
    """Return the function `kernel` of a module."""
    builder = llvm.JITLibraryBuilder().add_object_img(_object_code(text)).add_current_process()
    for name in PYTHON_FUNCTIONS:
        builder.import_symbol(name, ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value)
    library = builder.export_symbol("kernel").link(_linker(), f"kernel{next(_libraries)}")
    function: Any = _PROTOTYPE(library["kernel"])
    function.library = library  # which owns the code
    return function
