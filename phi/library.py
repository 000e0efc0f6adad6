"""Loading a spec at run time: generate its module, run it, and register what it defines."""

from __future__ import annotations

import inspect
import linecache
import os
import sys
import threading
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from phi import infermeta, ops
from phi.core import reference, registry
from phi.core.backend import backends
from phi.core.errors import AlreadyExists, InvalidArgument, suggest
from phi.core.op import Op

if TYPE_CHECKING:
    from phi.codegen import Environment

_MODULE_PREFIX = "phi_library_"
_lock = threading.RLock()
_first_files: dict[str, Path] = {}
_loads = count(1)


class Library(ModuleType):
    """The ops of a loaded spec, as attributes."""

    def __getattr__(self, name: str) -> Any:
        known = vars(self).get("__all__", ())
        library = self.__name__.removeprefix(_MODULE_PREFIX)
        raise AttributeError(f"the library {library} has no op {name!r}{suggest(name, known)}")

    def __dir__(self) -> list[str]:
        return list(self.__all__)


def load(*paths: str | os.PathLike[str], name: str | None = None) -> Library:
    """Load spec files as one library, and return it with its ops as attributes.

    The library is named after the first file's stem, and its ops are registered as `"name.op"`.
    Loading the same file again replaces the library. A load that fails changes nothing.
    """
    from phi import codegen  # PyYAML and Jinja2 are not needed until now

    if not paths:
        raise InvalidArgument("load: give at least one spec file")
    files = [Path(path).expanduser() for path in paths]
    name = files[0].stem if name is None else name
    if not isinstance(name, str) or not name:
        raise InvalidArgument(f"load: name must be a non-empty string, got {name!r}")
    with _lock:
        spec = codegen.read_spec([str(file) for file in files], environment())
        first = files[0].resolve()
        if _first_files.get(name, first) != first:
            raise AlreadyExists(
                f"load: the library {name!r} came from {_first_files[name]}; "
                f"pass another name= for {first}"
            )
        library = _run(codegen.render_library(spec, name), name)
        _first_files[name] = first
        for file in files:
            reference.forget_modules_in(str(file.resolve().parent))
    return library


def environment() -> Environment:
    """Describe what a user's spec may refer to: the built-in ops, shape functions and backends."""
    from phi.codegen import Environment

    return Environment(
        ops={name: _signature(registry.get_op(name)) for name in ops.__all__},
        shape_functions=infermeta.SHAPE_FUNCTIONS,
        backends=tuple(backends),
        registered=[op.name for op in registry.all_ops()],
    )


def _signature(op: Op) -> inspect.Signature:
    result = None if op.returns_one_array else tuple
    return inspect.signature(op.function).replace(return_annotation=result)


def _run(source: str, name: str) -> Library:
    library = Library(_MODULE_PREFIX + name.replace(".", "\N{MIDDLE DOT}"))
    # Each load has a file name of its own, so a function from an earlier one keeps its source.
    file = library.__file__ = f"<phi.load {next(_loads)}>/{name!r}.py".replace("'", "")
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), vars(library))  # its last statement registers the ops
    sys.modules[library.__name__] = library
    return library
