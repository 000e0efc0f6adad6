"""The tables of ops, kernels and backends. Writers hold one lock; readers need none."""

from __future__ import annotations

import dataclasses
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any, Self, TypeVar, overload

from phi.core import dtypes as dtype_names
from phi.core import hooks
from phi.core.devices import plugins
from phi.core.devices.backend import EVERY_BACKEND, Backend, backends, get_backend
from phi.core.errors import AlreadyExists, InvalidArgument, InvalidType, NotFound, suggest
from phi.core.records.kernel import DEFAULT_PRIORITY, Kernel
from phi.core.records.op import Op
from phi.core.records.reference import Place, Reference

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OpLike = str | Op | Callable[..., Any]

_NAMES = ("__module__", "__qualname__")
_STATE = ("__closure__", "__defaults__", "__kwdefaults__", "__self__")

_lock = threading.RLock()
_ops: dict[str, Op] = {}
_aliases: dict[str, str] = {}
_installed: dict[str, tuple[Sequence[Op], Sequence[Kernel]]] = {}
_version = 0


def version() -> int:
    """Return a number that changes whenever any op's kernels, or the choice among them, do."""
    return _version


def invalidate(changed: Iterable[Op]) -> None:
    """Make the next call of these ops, and of every compiled function, choose kernels anew."""
    global _version
    with _lock:
        for op in changed:
            op.plans = {}
        _version += 1


def ops() -> list[str]:
    """List the names of the public ops, built-in, installed and loaded."""
    plugins.load()
    return sorted(name for name, op in _ops.items() if op.is_public)


def all_ops() -> list[Op]:
    """List every op record, gradient and internal ops included."""
    plugins.load()
    return list(_ops.values())


def has_op(name: str) -> bool:
    """Tell whether an op is registered, or installed as a plug-in."""
    if name not in _ops:
        plugins.load_library(name.rpartition(".")[0])
    return _real_name(name) in _ops


def _real_name(name: str) -> str:
    """Return the name of the op for which `name` is an alias, or else `name`."""
    return _aliases.get(name, name)


def has_library(name: str) -> bool:
    """Tell whether a library's ops are registered by now."""
    return name in _owners()


def library(name: str) -> ModuleType:
    """Return a loaded or installed library, with its ops as attributes."""
    plugins.load_library(name)
    owners = _owners()
    if name not in owners:
        raise NotFound(f"unknown library {name!r}{suggest(name, owners)}")
    return sys.modules[owners[name]]


def get_op(op: _OpLike) -> Op:
    """Return the record of an op, given its name or its function."""
    if isinstance(op, Op):
        return op
    if isinstance(op, str):
        if has_op(op):
            return _ops[_real_name(op)]
        qualified = [name for name in _ops if name.endswith(f".{op}")]
        hint = f"; did you mean {qualified[0]!r}?" if qualified else suggest(op, _ops)
        raise NotFound(f"unknown op {op!r}{hint}")
    if found := next((record for record in _ops.values() if record.function is op), None):
        return found
    raise InvalidType(f"expected a registered op or its name, got {op!r}")


def _get_op_near(name: str, caller: str) -> Op:
    """Return the op that `name` means inside the op `caller`: its own library's, if it has one."""
    library, dot, _ = caller.rpartition(".")
    own = _real_name(library + dot + name)
    return (_ops.get(own) if own != caller else None) or get_op(name)


def kernels(op: _OpLike) -> list[Kernel]:
    """List an op's kernels on every backend, in the order in which they are tried."""
    plugins.load()
    record = get_op(op)
    members, names, (for_members, for_names, found) = record.kernels, tuple(backends), record.ranked
    if for_members is not members or for_names != names:
        found = _ranked(members, names)
        record.ranked = members, names, found
    return list(found)


def _ranked(members: Sequence[Kernel], names: Sequence[str]) -> list[Kernel]:
    ranked = sorted(
        _without_redefined(members),
        key=lambda k: (k.priority, k.when is not None, k.backend != EVERY_BACKEND),
    )
    ranked.reverse()  # the sort is stable, so the latest of equals now comes first
    return [
        dataclasses.replace(kernel, backend=name) if kernel.backend == EVERY_BACKEND else kernel
        for kernel in ranked
        for name in names
        if kernel.backend in (name, EVERY_BACKEND)
    ]


def select(op: _OpLike, backend: str, dtype: Any) -> Kernel:
    """Return the best kernel for a key among those that have no `when`."""
    get_backend(backend)
    name = dtype_names.as_dtype(dtype).name
    for kernel in kernels(op):
        if kernel.backend == backend and name in kernel.dtypes and kernel.when is None:
            return kernel
    record = get_op(op)
    raise NotFound(f"{record.name}: no kernel for ({backend}, {name}). {describe_kernels(record)}")


def describe_kernels(op: Op) -> str:
    """Say which keys an op has kernels for."""
    by_backend: dict[str, list[str]] = {}
    for kernel in kernels(op):
        by_backend.setdefault(kernel.backend, []).extend(kernel.dtypes)
    if not by_backend:
        return "It has no kernels; add one with phi.register_kernel"
    keys = (f"{name} ({dtype_names.describe(names)})" for name, names in by_backend.items())
    return f"It has kernels for {' and '.join(keys)}"


class Registration:
    """A kernel's place in the registry. `remove()`, or the end of a `with` block, gives it up."""

    def __init__(self, op: Op, kernel: Kernel) -> None:
        self._op = op
        self.kernel = kernel

    def remove(self) -> None:
        """Undo the registration. A second call does nothing."""
        with _lock:
            _set_kernels(self._op, [k for k in self._op.kernels if k is not self.kernel])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


@overload
def register_kernel(
    op: _OpLike,
    function: None = None,
    *,
    backend: str,
    dtypes: Iterable[Any] | None = None,
    priority: int = DEFAULT_PRIORITY,
    when: Callable[..., Any] | None = None,
    batched: bool = True,
) -> Callable[[_Function], _Function]: ...
@overload
def register_kernel(
    op: _OpLike,
    function: Callable[..., Any],
    *,
    backend: str,
    dtypes: Iterable[Any] | None = None,
    priority: int = DEFAULT_PRIORITY,
    when: Callable[..., Any] | None = None,
    batched: bool = True,
) -> Registration: ...
def register_kernel(
    op: _OpLike,
    function: Callable[..., Any] | None = None,
    *,
    backend: str,
    dtypes: Iterable[Any] | None = None,
    priority: int = DEFAULT_PRIORITY,
    when: Callable[..., Any] | None = None,
    batched: bool = True,
) -> Any:
    """Add a kernel to an op. Without `function` this is a decorator.

    The kernel takes the op's inputs by position and its attributes by keyword, after `ctx` if it
    wants the device context. `dtypes` holds dtypes or group names, and defaults to the op's. The
    highest `priority` whose `when` accepts a call wins; `when` sees Metas for arrays. With
    `batched=False` the kernel handles one item, and the registry loops over the batch.
    """
    record = get_op(op)
    caller = sys._getframe(1)
    place = Place(caller.f_code.co_filename, caller.f_lineno, record.name)
    if dtypes is not None and (isinstance(dtypes, str) or not isinstance(dtypes, Iterable)):
        dtypes = [dtypes]
    names = () if dtypes is None else dtype_names.expand(dtypes)
    if dtypes is not None and not names:
        raise InvalidArgument(f"{record.name}: a kernel needs at least one dtype")
    if not isinstance(priority, int):
        raise InvalidType(f"{record.name}: priority must be an int, got {priority!r}")

    def register(target: Callable[..., Any]) -> Registration:
        if not callable(target) or not (when is None or callable(when)):
            raise InvalidType(f"{record.name}: a kernel and its `when` must be functions")
        kernel = Kernel(record.name, backend, names, target, place, priority, when, batched)
        kernel = _with_dtypes(kernel, record)
        kernel.parameters(record)
        if when is not None:
            kernel.condition_parameters(record)
        _require_backend(kernel)
        with _lock:
            _set_kernels(record, _extended(record, record.kernels, kernel))
        return Registration(record, kernel)

    def decorate(target: _Function) -> _Function:
        register(target)
        return target

    return decorate if function is None else register(function)


def register_backend(backend: Backend) -> None:
    """Add a kind of device. It gets every kernel that is declared for `backend: any`."""
    if not isinstance(backend, Backend):
        raise InvalidType(f"register_backend takes an instance of phi.Backend, got {backend!r}")
    name, module = (getattr(backend, field, None) for field in ("name", "module"))
    if not (isinstance(name, str) and name.isidentifier() and isinstance(module, str)):
        raise InvalidArgument(
            f"register_backend: {type(backend).__name__} must set `name` to one word "
            "and `module` to the name of its array library"
        )
    with _lock:
        if backend.name in backends or backend.name == EVERY_BACKEND:
            raise AlreadyExists(f"the backend name {backend.name!r} is taken")
        backends[backend.name] = backend


def _install_backend(name: str, load: Callable[[], Any]) -> None:
    found = load()
    if found is not None and type(backends.get(getattr(found, "name", name))) is not type(found):
        register_backend(found)


def install(owner: str, new_ops: Sequence[Op], new_kernels: Sequence[Kernel]) -> None:
    """Replace all that `owner`, a generated module, has registered. A failure changes nothing."""
    global _ops, _aliases
    own = {op.name for op in new_ops}
    for kernel in new_kernels:  # before the lock is taken, since this may load plug-ins
        _require_backend(kernel)
        if kernel.op not in own:
            has_op(kernel.op)
    new_kernels = [
        k if k.op in own else dataclasses.replace(k, op=_real_name(k.op)) for k in new_kernels
    ]
    name = _library_of(new_ops)
    if plugins.loaded.get(name, owner) != owner and plugins.provides(name):
        for op in new_ops:  # its functions work, but the names stay with the author's copy
            _set_kernels(op, (_with_dtypes(k, op) for k in new_kernels if k.op == op.name))
        return
    with _lock:
        # An author's own copy of an installed library takes its place.
        replaced = {owner, _owners().get(name, owner)} if plugins.provides(name) else {owner}
        old_ops = {op.name: op for old in replaced for op in _installed.get(old, ((), ()))[0]}
        old_kernels = [kernel for old in replaced for kernel in _installed.get(old, ((), ()))[1]]
        table = {key: op for key, op in _ops.items() if key not in old_ops}
        for op in new_ops:
            if table.setdefault(op.name, op) is not op:
                raise AlreadyExists(f"the op {op.name!r} is already registered")
        stale = set(map(id, old_kernels))
        touched = {table[k.op] for k in (*old_kernels, *new_kernels) if k.op in table}
        changed = {op: [k for k in op.kernels if id(k) not in stale] for op in touched}
        added = []
        for kernel in new_kernels:
            if kernel.op not in table:
                raise kernel.place.error(f"unknown op {kernel.op!r}{suggest(kernel.op, table)}")
            op = table[kernel.op]
            added.append(_with_dtypes(kernel, op))
            changed[op] = _extended(op, changed[op], added[-1])
        others = [k for old, (_, ks) in _installed.items() if old not in replaced for k in ks]
        for kernel in (kernel for kernel in others if kernel.op in own):
            op = table[kernel.op]
            changed[op] = _carried_over(kernel, old_ops.get(op.name), op, changed.get(op, []))
        for op, members in changed.items():
            _set_kernels(op, members)
        _ops, _aliases = table, {alias: op.name for op in table.values() for alias in op.aliases}
        for old in replaced:
            _installed.pop(old, None)
        _installed[owner] = (new_ops, added)


def _carried_over(kernel: Kernel, old: Op | None, new: Op, members: list[Kernel]) -> list[Kernel]:
    """Give a reloaded op the kernel that another library declared for it, or say why not."""

    def arrays(op: Op) -> list[str]:
        patterns = op.shapes.inputs + op.shapes.outputs if op.shapes else ()
        return [*(item.name for item in op.inputs + op.outputs), *map(str, patterns)]

    problem = "the op's inputs or outputs have changed"
    if old and any(k is kernel for k in old.kernels) and arrays(old) == arrays(new):
        try:
            return _extended(new, members, kernel)
        except AlreadyExists as error:
            problem = str(error)
    message = f"{new.name} lost the kernel at {kernel.place}, so load that again: {problem}"
    warnings.warn(message, RuntimeWarning, stacklevel=2)
    return members


def _library_of(records: Sequence[Op]) -> str:
    return records[0].name.rpartition(".")[0] if records else ""


def _owners() -> dict[str, str]:
    """Map each library that has ops to the name of its module."""
    named = ((_library_of(own), owner) for owner, (own, _) in tuple(_installed.items()))
    return {name: owner for name, owner in named if name}


def _with_dtypes(kernel: Kernel, op: Op) -> Kernel:
    """Give a kernel that names no dtypes the op's. An entry that names none allows any."""
    names = kernel.dtypes or op.dtypes or dtype_names.NAMES
    # Few libraries compute in bfloat16, and those that do also add up in it.
    widens = not (kernel.dtypes or op.returns_views) and "float32" in names
    return dataclasses.replace(kernel, dtypes=names, widens=widens)


def _require_backend(kernel: Kernel) -> None:
    if kernel.backend != EVERY_BACKEND:
        get_backend(kernel.backend)


def _set_kernels(op: Op, members: Iterable[Kernel]) -> None:
    # In this order, a plan made from the old kernels can only land in the old cache.
    op.kernels = tuple(members)
    invalidate([op])


def _extended(op: Op, members: Sequence[Kernel], new: Kernel) -> list[Kernel]:
    """Return an op's kernels with one more, if it may join them."""
    if op.variant_of:
        raise InvalidArgument(f"{op.name} runs the kernels of {op.variant_of.name}; add it there")
    if not new.batched and op.shapes is None:
        raise InvalidArgument(f"{op.name}: batched=False needs a shape signature to loop by")
    extended = [*members, new]
    for old in _without_redefined(extended)[:-1]:
        shared = [name for name in old.dtypes if name in new.dtypes]
        tied = (old.backend, old.priority) == (new.backend, new.priority)
        if shared and tied and old.when is None and new.when is None:
            raise AlreadyExists(
                f"{op.name}: {new.name} ({new.source}) and {old.name} ({old.source}) both serve "
                f"({new.backend}, {shared[0]}) at priority {new.priority}; "
                "give one a higher priority or a `when`"
            )
    return extended


def _without_redefined(members: Sequence[Kernel]) -> list[Kernel]:
    """Hide each kernel from the dtypes that a later definition of its function serves."""
    visible = []
    for position, kernel in enumerate(members):
        later = [other for other in members[position + 1 :] if _redefines(other, kernel)]
        left = tuple(name for name in kernel.dtypes if all(name not in k.dtypes for k in later))
        if left == kernel.dtypes:
            visible.append(kernel)
        elif left:
            visible.append(dataclasses.replace(kernel, dtypes=left))
    return visible


def _redefines(new: Kernel, old: Kernel) -> bool:
    """Tell whether `new` is `old` over again, as when a notebook cell is run twice."""
    first, second = old.implementation, new.implementation
    if new.backend != old.backend or isinstance(first, Reference):
        return False
    if first is second:
        return (old.priority, old.when) == (new.priority, new.when)
    if new.name in ("<lambda>", "_") or not hasattr(first, "__qualname__"):
        return False
    if any(getattr(first, name, None) != getattr(second, name, None) for name in _NAMES):
        return False
    if getattr(first, "__code__", first) is not getattr(second, "__code__", second):
        return True
    # One `def` that ran twice, in a loop or a factory, or one method of two objects.
    is_alike = all(getattr(first, name, None) is getattr(second, name, None) for name in _STATE)
    return is_alike and (old.priority, old.when) == (new.priority, new.when)


hooks.find_op = _get_op_near
plugins.installers[plugins.BACKENDS] = _install_backend
