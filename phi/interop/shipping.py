"""Taking loaded libraries to other processes, which may share no files with this one.

A library travels as its generated module and the Python modules beside its spec. A process runs
each version once, and replaces an older one, so that a reload reaches workers that are running.
"""

from __future__ import annotations

import ast
import atexit
import hashlib
import pickle
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import cloudpickle

from phi import library
from phi.core import loading
from phi.core.devices import plugins
from phi.core.dispatch import registry
from phi.library import Library


class _Parcel(NamedTuple):
    """All of one library. `modules` has, for each folder, the bytes of its files by their paths."""

    name: str
    files: tuple[str, ...]
    source: str
    modules: dict[str, dict[str, bytes]]


# What each library here was packed as, or was unpacked from.
_parcels: WeakKeyDictionary[Library, _Parcel] = WeakKeyDictionary()


class _Shipment:
    """A function that, once unpickled, installs the sender's libraries before its first call."""

    def __init__(self, function: Callable[..., Any], is_frozen: bool) -> None:
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        self._parcels = list(map(_pack, library.loaded().values()))
        # Kept as bytes, since a scheduler unpickles graphs too, and must not need the libraries.
        self._pickled = cloudpickle.dumps(function)
        self._function: Callable[..., Any] | None = self._unpickled() if is_frozen else function

    def _unpickled(self) -> Any:
        return _unpickle(self._pickled, registry.version())

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._function is None:
            plugins.load()
            with loading.lock:
                for parcel in self._parcels:
                    _unpack(parcel)
                self._function = self._unpickled()
        return self._function(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_function": None}

    def __dask_tokenize__(self) -> str:
        return hashlib.sha256(repr(self._parcels).encode() + self._pickled).hexdigest()


def with_libraries(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that takes along, when it is pickled, all that `phi.load` has loaded."""
    return _Shipment(function, is_frozen=False)


def frozen(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `with_libraries`, and in this process too it keeps what it reads from outside as it is."""
    return _Shipment(function, is_frozen=True)


@lru_cache(maxsize=16)
def _unpickle(pickled: bytes, kernels: int) -> Any:
    """Each task brings its own copy. They must share one, or each would be compiled again."""
    return pickle.loads(pickled)


def _pack(loaded: Library) -> _Parcel:
    if loaded not in _parcels:
        from phi import spec_modules

        named: dict[str, set[str]] = {}
        for target, folder in _references(ast.parse(loaded.__source__)):
            named.setdefault(str(folder.value), set()).add(target.partition(":")[0])
        modules = {
            folder: {
                file.relative_to(folder).as_posix(): file.read_bytes()
                for file in sorted(spec_modules.with_their_imports(Path(folder), names))
            }
            for folder, names in named.items()
        }
        name = loaded.__name__
        _parcels[loaded] = _Parcel(name.library, name.files, loaded.__source__, modules)
    return _parcels[loaded]


def _unpack(parcel: _Parcel) -> None:
    present = library.loaded().get(parcel.name)
    if present is not None and _parcels.get(present) == parcel:
        return
    homes = {folder: _home_for(folder, files) for folder, files in parcel.modules.items()}
    source = parcel.source
    if any(home != folder for folder, home in homes.items()):
        tree = ast.parse(source)
        for _, folder in _references(tree):
            folder.value = homes[str(folder.value)]
        source = ast.unparse(tree)
    _parcels[library.install(source, parcel.name, parcel.files)] = parcel


def _references(tree: ast.Module) -> list[tuple[str, ast.Constant]]:
    """Find each `Reference(target, place, folder)` in a generated module."""
    found = []
    for node in ast.walk(tree):
        match node:
            case ast.Call(
                func=ast.Attribute(attr="Reference"),
                args=[ast.Constant(value=str(target)), _, ast.Constant() as folder],
            ):
                found.append((target, folder))
    return found


def _home_for(folder: str, files: dict[str, bytes]) -> str:
    """Return a folder with these files: their own if it is here, since data may lie beside them."""
    with suppress(OSError):
        if all(Path(folder, path).read_bytes() == data for path, data in files.items()):
            return folder
    copy = Path(tempfile.mkdtemp(prefix="phi-library-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for path, data in files.items():
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        (copy / path).write_bytes(data)
    return str(copy)
