"""Building shared libraries with the system's compiler, and keeping them on disk."""

from __future__ import annotations

import ctypes
import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from phi.backends.cpu.caches import cache_folder

# The variable that names the compiler, its default, and how it is told the language.
_LANGUAGES = {
    "C": ("CC", "cc", "c", "-Werror=implicit-function-declaration"),
    "C++": ("CXX", "c++", "c++", "-std=c++17"),
}
# Hidden, a function called `step` or `index` cannot be mistaken for the C library's.
_FLAGS = ("-O3", "-fPIC", "-fvisibility=hidden", "-Werror=return-type")


class Failure(Exception):
    """There is no compiler, or it or the loader has refused."""


class Build(NamedTuple):
    """How a kernel is built. Paths in `flags` and `link` are relative to `folder`."""

    language: str
    folder: Path
    flags: Sequence[str]
    link: Sequence[str]

    def load(self, source: str) -> ctypes.CDLL:
        """Return the library of some source, from the cache if it is there."""
        variable, default, language, option = _LANGUAGES[self.language]
        compiler = shlex.split(os.environ.get(variable, "")) or [default]
        if not shutil.which(compiler[0]):
            raise Failure(f"there is no compiler {compiler[0]!r}; install one, or set {variable}")
        common, (linked, files) = [*compiler, *_FLAGS, option, "-I.", *self.flags], self._linked()
        # Preprocessed, the source holds every header, and in its macros the compiler and the CPU.
        key = hashlib.sha256(self._run([*common, "-E", "-dD", "-x", language, "-"], source))
        key.update(repr((common, linked, list(map(_digest, files)))).encode())
        with suppress(OSError):
            for path in cache_folder().glob(f"{key.hexdigest()}-*.so"):
                if path.stem.endswith(_digest(path)):  # a damaged one is not run
                    return ctypes.CDLL(str(path))
        with tempfile.TemporaryDirectory() as work:
            built = Path(work, "kernel.so")
            command = [*common, "-shared", "-o", str(built), "-x", language, "-", "-x", "none"]
            self._run([*command, *linked, "-lm"], source)
            try:
                return ctypes.CDLL(str(_kept(built, f"{key.hexdigest()}-{_digest(built)}.so")))
            except OSError as error:
                raise Failure(f"{error}; is a library missing from `link`?") from None

    def _linked(self) -> tuple[list[str], list[Path]]:
        """Return the linker's arguments, and the files among them."""
        arguments, files, folders = [], [], [self.folder]
        for item in self.link:
            if (path := self.folder / item).is_file():
                arguments.append(str(path))
                files.append(path)
                folders.append(path.parent)
            else:
                arguments.append(item if item.startswith("-") or "/" in item else f"-l{item}")
        options = [*self.flags, *arguments]
        folders += [self.folder / item[2:] for item in options if item.startswith("-L")]
        for folder in dict.fromkeys(folders if self.link or folders[1:] else ()):
            arguments += [f"-L{folder}", "-Xlinker", "-rpath", "-Xlinker", str(folder)]
            archives = (folder / f"lib{item[2:]}.a" for item in options if item.startswith("-l"))
            files += filter(Path.is_file, archives)
        return arguments, files

    def _run(self, command: list[str], source: str) -> bytes:
        folder = self.folder if self.folder.is_dir() else None
        done = subprocess.run(command, input=source.encode(), cwd=folder, capture_output=True)
        if done.returncode:
            raise Failure(done.stderr.decode(errors="replace").strip())
        return done.stdout


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _kept(built: Path, name: str) -> Path:
    """Copy a file into the cache and return that copy or, if it cannot be written, the file."""
    with suppress(OSError):
        cache_folder().mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
            return Path(shutil.copy(built, folder)).replace(cache_folder() / name)
    return built
