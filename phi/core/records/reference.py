"""Functions that a spec names as `module:function`, imported when they are first needed."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import inspect
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, cast

from phi.core.errors import SpecError, suggest
from phi.core.loading import lazy_property

_NAMESPACE_MODULE = "xp"  # "xp:exp" is numpy.exp on the CPU and cupy.exp on a GPU
_PRIVATE_PREFIX = "_phi_beside_"
_import_lock = threading.RLock()
# For each spec's folder, the modules in it that its modules imported by their plain names.
_siblings: dict[str, dict[str, ModuleType]] = {}


class Place(NamedTuple):
    """Where something was declared."""

    file: str
    line: int | None = None
    op: str | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def error(self, message: str) -> SpecError:
        """Return an error that points here."""
        return SpecError(message, self.file, self.line, self.op)


@dataclass(frozen=True)
class Reference:
    """A function by name. A module in `folder`, the spec's own, wins over an installed one."""

    target: str
    place: Place
    folder: str | None = None

    @property
    def name(self) -> str:
        """The function's name."""
        return self.target.partition(":")[2]

    @property
    def is_in_namespace(self) -> bool:
        """Whether the function is looked up in the array namespace of the backend."""
        return self.target.startswith(f"{_NAMESPACE_MODULE}:")

    @lazy_property
    def function(self) -> Callable[..., Any]:
        """The function itself."""
        return self.find_in(self._module())

    @lazy_property
    def value(self) -> Any:
        """What the name stands for, where that need not be a function."""
        return getattr(self._module(), self.name)

    def _module(self) -> ModuleType:
        module_name = self.target.partition(":")[0]
        try:
            return _import(module_name, self.folder)
        except (Exception, SystemExit) as error:
            problem = f"{type(error).__name__}: {error}"
            raise self.place.error(f"cannot import {module_name!r} ({problem})") from error

    def find_in(self, module: Any) -> Callable[..., Any]:
        """Look the function up in a module."""
        try:
            found: Callable[..., Any] = reduce(getattr, self.name.split("."), module)
        except AttributeError:
            public = [name for name in dir(module) if not name.startswith("_")]
            hint = suggest(self.name, public)
            raise self.place.error(f"{self.target!r} does not exist{hint}") from None
        if not callable(found):
            raise self.place.error(f"{self.target!r} is not a function")
        return found

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Call the function."""
        return self.function(*args, **kwargs)

    def call_checked(self, *args: Any) -> Any:
        """Call the function, and blame the spec if it cannot take this many arguments."""
        signature = inspect.signature(self.function)
        try:
            signature.bind(*args)
        except TypeError as error:
            takes = ", ".join(signature.parameters)
            problem = f"{self.name} takes ({takes}), but is given {len(args)} arguments: {error}"
            raise self.place.error(problem) from None
        return self.function(*args)


@dataclass(frozen=True)
class Recipe(Reference):
    """A function that `target(place, **options)` makes at its first use, such as a CUDA kernel."""

    label: str = ""
    options: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)

    @property
    def name(self) -> str:
        """What the function is called in messages."""
        return self.label

    @lazy_property
    def function(self) -> Callable[..., Any]:
        """The function itself."""
        made: Callable[..., Any] = Reference(self.target, self.place)(self.place, **self.options)
        return made


@dataclass(frozen=True)
class Inline(Reference):
    """A function of the generated module itself."""

    body: Any = None

    @lazy_property
    def function(self) -> Callable[..., Any]:
        """The function itself."""
        return cast(Callable[..., Any], self.body)


def forget_modules_in(folder: str) -> None:
    """Make the next use of each module beside a spec read its file again."""
    package = _package_for(folder)
    with _import_lock:
        for name in [name for name in list(sys.modules) if name.partition(".")[0] == package]:
            del sys.modules[name]
        _unlist(_siblings.pop(folder, {}))
    importlib.invalidate_caches()


class _FreshLoader(importlib.machinery.SourceFileLoader):
    """Ignores cached bytecode, which misses an edit of equal length within the same second."""

    def path_stats(self, path: str) -> dict[str, Any]:
        raise OSError


def _package_for(folder: str) -> str:
    """Name the private package that keeps one folder's `kernels.py` apart from another's."""
    import hashlib

    return _PRIVATE_PREFIX + hashlib.sha256(bytes(Path(folder))).hexdigest()[:12]


def _import(name: str, folder: str | None) -> ModuleType:
    if folder is None:
        return importlib.import_module(name)
    stem = Path(folder, *name.split("."))
    file = next((f for f in (stem / "__init__.py", stem.with_suffix(".py")) if f.is_file()), None)
    imported = getattr(sys.modules.get(name), "__file__", None)
    if file is None or (imported and Path(imported).resolve() == file.resolve()):
        return importlib.import_module(name)
    with _import_lock, _as_a_script_in(folder):
        return _import_privately(name, folder, file)


@contextmanager
def _as_a_script_in(folder: str) -> Iterator[None]:
    """Let a module import its siblings, and never another folder's of the same name."""
    own = _siblings.setdefault(folder, {})
    for modules in _siblings.values():
        _unlist({name: module for name, module in modules.items() if _is_in(folder, name)})
    sys.modules |= {name: module for name, module in own.items() if name not in sys.modules}
    before = set(sys.modules)
    machinery = importlib.machinery
    loaders = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES), (_FreshLoader, [".py"])
    sys.path_importer_cache[folder] = machinery.FileFinder(folder, *loaders)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
        sys.path_importer_cache.pop(folder, None)
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] not in before and _is_in(folder, name):
                file = getattr(module, "__file__", None)
                if file is None or Path(file).is_relative_to(folder):
                    own[name] = module


def _is_in(folder: str, name: str) -> bool:
    top = Path(folder, name.partition(".")[0])
    return top.is_dir() or top.with_suffix(".py").is_file()


def _unlist(modules: Mapping[str, ModuleType]) -> None:
    for name, module in modules.items():
        if sys.modules.get(name) is module:
            del sys.modules[name]


def _import_privately(name: str, folder: str, file: Path) -> ModuleType:
    package = _package_for(folder)
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [folder]
    full_name = f"{package}.{name}"
    if full_name not in sys.modules:
        loader = _FreshLoader(full_name, str(file))
        spec = importlib.util.spec_from_file_location(full_name, file, loader=loader)
        assert spec is not None
        module = sys.modules[full_name] = importlib.util.module_from_spec(spec)
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[full_name]
            raise
    return sys.modules[full_name]
