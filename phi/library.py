"""Loading a spec at run time: generate its module, run it, and register what it defines."""

from __future__ import annotations

import atexit
import importlib
import inspect
import linecache
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from phi import infermeta, ops
from phi.core import loading
from phi.core.devices import plugins
from phi.core.devices.backend import backends
from phi.core.dispatch import registry
from phi.core.errors import AlreadyExists, InvalidArgument, suggest
from phi.core.records import reference
from phi.core.records.op import Op
from phi.infermeta import paddle

if TYPE_CHECKING:
    from phi.codegen import Environment

_MODULE_PREFIX = "phi_library_"
_libraries: dict[str, Library] = {}
_loads = count(1)


class _ModuleName(str):
    """A library's `__name__`, and so its ops' `__module__`. Unpickling it loads the library.

    Pickle stores a function or a class as the names of its module and itself, with no other hook.
    """

    library: str
    files: tuple[str, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.library, self.files)

    def __deepcopy__(self, memo: object) -> _ModuleName:
        return self


def _restore(name: str, files: tuple[str, ...]) -> str:
    """Return a library's module name. Stored pickles name this function, so it stays as it is."""
    with loading.lock:
        library = _libraries[name] if name in _libraries else load(*files, name=name)
    return str(library.__name__)


class Library(ModuleType):
    """The ops of a loaded spec, as attributes."""

    __name__: _ModuleName
    __source__: str

    def __getattr__(self, name: str) -> Any:
        known = vars(self).get("__all__", ())
        library = self.__name__.removeprefix(_MODULE_PREFIX)
        raise AttributeError(f"the library {library} has no op {name!r}{suggest(name, known)}")

    def __dir__(self) -> list[str]:
        return list(self.__all__)

    def __reduce__(self) -> tuple[Any, ...]:
        return importlib.import_module, (self.__name__,)


class _RegisteredOps(Collection[str]):
    """The names of all ops. Looking one up loads its plug-in, if that is still waiting."""

    def __contains__(self, name: object) -> bool:
        return registry.has_op(str(name))

    def __iter__(self) -> Iterator[str]:
        return (op.name for op in registry.all_ops())

    def __len__(self) -> int:
        return len(registry.all_ops())


def load(*paths: str | os.PathLike[str], name: str | None = None) -> Library:
    """Load spec files as one library, and return it with its ops as attributes.

    The library is named after the first file's stem, and its ops are registered as `"name.op"`.
    Loading the same file again replaces the library. A load that fails changes nothing.
    """
    from phi import codegen  # PyYAML and Jinja2 are not needed until now
    from phi.codegen.parse.spec import without_collection

    if not paths:
        raise InvalidArgument("load: give at least one spec file")
    files = [Path(path).expanduser() for path in paths]
    name = files[0].stem if name is None else name
    if not isinstance(name, str) or not name:
        raise InvalidArgument(f"load: name must be a non-empty string, got {name!r}")
    with loading.lock, without_collection():
        spec = codegen.read_spec([str(file) for file in files], environment())
        resolved = tuple(str(file.resolve()) for file in files)
        first = (_libraries[name].__name__.files if name in _libraries else resolved)[0]
        if first != resolved[0] and not plugins.provides(name):
            raise AlreadyExists(
                f"load: the library {name!r} came from {first}; "
                f"pass another name= for {resolved[0]}"
            )
        return install(codegen.render_library(spec, name), name, resolved)


def install(source: str, name: str, files: tuple[str, ...]) -> Library:
    """Run the module that was generated from spec files, in place of any library of that name."""
    module_name = _ModuleName(_MODULE_PREFIX + name.replace(".", "\N{MIDDLE DOT}"))
    module_name.library, module_name.files = name, files
    library = Library(module_name)
    library.__source__ = source
    with loading.lock:
        path = library.__file__ = _file_for(source)
        linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
        exec(compile(source, path, "exec"), vars(library))  # its last statement registers the ops
        sys.modules[module_name] = _libraries[name] = library
        plugins.loaded[name] = module_name
        for file in files:
            reference.forget_modules_in(str(Path(file).parent))
    return library


def loaded() -> dict[str, Library]:
    """Return the libraries that `load` has made, in the order in which they first came."""
    with loading.lock:
        return dict(_libraries)


def environment() -> Environment:
    """Describe what a user's spec may refer to: the built-in ops, shape functions and backends."""
    from phi.codegen import Environment

    plugins.load(plugins.BACKENDS)
    return Environment(
        ops={name: _signature(registry.get_op(name)) for name in ops.__all__},
        shape_functions=infermeta.SHAPE_FUNCTIONS,
        backends=tuple(backends),
        registered=_RegisteredOps(),
        paddle_functions={
            name: f"{paddle.__name__}:{function.__name__}"
            for name, function in paddle.FUNCTIONS.items()
        },
    )


def _signature(op: Op) -> inspect.Signature:
    result = None if op.returns_one_array else tuple
    return inspect.signature(op.function).replace(return_annotation=result)


def _file_for(source: str) -> str:
    """Give each load a file name of its own, so a function from an earlier one keeps its source."""
    name = f"phi_load_{os.getpid()}_{next(_loads)}.py"
    if sys.version_info < (3, 13):  # where the traceback that ends a program reads only real files
        with suppress(OSError):
            (path := Path(_source_folder().name, name)).write_text(source, encoding="utf-8")
            return str(path)
    return f"<phi.load>/{name}"


@cache
def _source_folder() -> Any:
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory(prefix="phi-", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return folder


def _install_plugin(name: str, find: Callable[[], Any]) -> None:
    # It is there already if it was imported, or if its author loaded a copy.
    if not registry.has_library(name) and (found := find()) is not None:
        load(*([found] if isinstance(found, str | os.PathLike) else found), name=name)


plugins.installers[plugins.LIBRARIES] = _install_plugin
