"""The Tensor: an immutable array, wrapped once for each transform that is watching it."""

from __future__ import annotations

import functools
import importlib
import math
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Self
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from phi.core import arrays, hooks
from phi.core.devices.backend import Device, device_of, host, parse_device
from phi.core.dtypes import DType, as_dtype, can_store, is_complex, is_inexact, is_integer
from phi.core.errors import InvalidArgument, InvalidType, PhiError, PreconditionNotMet, warn
from phi.core.meta import Meta, placed, with_shape
from phi.core.trace import Edge, Leaf, Trace, innermost

if TYPE_CHECKING:
    from phi.ops.methods import TensorMethods
else:
    TensorMethods = object  # phi.ops installs the methods

ARRAY_API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
# Other libraries' protocols are written in ops, so they are imported by name at their first use.
_module = functools.cache(importlib.import_module)
_NOT_NESTS = frozenset({np.ndarray, np.float64, float, int, bool, str, type, type(None)})
_numpy: Any = np  # its functions take Tensors, though their types do not say so


def _method_for(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the method that ndarray has for one of NumPy's functions."""
    return lambda self, *args, **kwargs: function(self, *args, **kwargs)


class Tensor(TensorMethods):
    """An array that can be differentiated. Make one with `phi.tensor`.

    Item assignment and the in-place operators point this one object at a new value, so no other
    Tensor sees them.
    """

    # `_value` is a plain array, or a Tensor of a lower trace.
    __slots__ = (
        "__weakref__",
        "_bases",
        "_edge",
        "_is_assigned",
        "_leaf",
        "_meta",
        "_trace",
        "_value",
    )
    __hash__ = None  # type: ignore[assignment]

    __pandas_priority__ = 5000  # above a DataFrame's, whose operators then leave the work to ours

    # Level 0, on which `.backward()` works. The tape sets it.
    _base_trace: Any
    _leaf: Leaf  # set only on a leaf

    def __init__(self, value: Any, meta: Meta, trace: Trace, edge: Edge | None) -> None:
        self._value = value
        self._meta: Meta = meta
        self._trace = trace
        self._edge = edge
        # The Tensors that a write to this one would change in NumPy.
        self._bases: tuple[ref[Tensor], ...] = ()
        # Whether its array came from an item assignment, so that the next one may reuse it.
        self._is_assigned = False

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each dim."""
        return self._meta.shape

    @property
    def dtype(self) -> DType:
        """The NumPy dtype."""
        return self._meta.dtype

    @property
    def ndim(self) -> int:
        """The number of dims."""
        return len(self._meta.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self._meta.shape)

    @property
    def itemsize(self) -> int:
        """The number of bytes in an element."""
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The number of bytes in all the elements."""
        return self.size * self.itemsize

    @property
    def flat(self) -> _Flat:
        """The elements in C order, to iterate over, index or assign to."""
        return _Flat(self)

    @property
    def device(self) -> str:
        """The device, such as `"cpu"` or `"gpu:0"`."""
        return str(self._meta.device)

    @property
    def requires_grad(self) -> bool:
        """Whether `.backward()` or a running transform is differentiating this value."""
        return any(layer._edge and layer._trace.is_active for layer in layers(self))

    @property
    def grad(self) -> Tensor | None:
        """The sum of what `.backward()` has sent to this leaf. Assign None to reset it."""
        return self._leaf.grad if hasattr(self, "_leaf") else None

    @grad.setter
    def grad(self, value: Any) -> None:
        if not hasattr(self, "_leaf"):
            raise PreconditionNotMet("only phi.tensor(..., requires_grad=True) has a .grad")
        grad = None if value is None else tensor(value, self.dtype, self.device)
        if grad is not None and grad.shape != self.shape:
            raise InvalidArgument(f".grad must have shape {self.shape}, got {grad.shape}")
        self._leaf.grad = grad

    def backward(self, gradient: Any = None) -> None:
        """Add to the `.grad` of each leaf that this depends on.

        `gradient` is the gradient of the loss with respect to this Tensor. Leave it out for a
        real scalar, which is the loss itself.
        """
        self._base_trace.backward(self, gradient)

    def numpy(self) -> NDArray[Any]:
        """Copy the values to a NumPy array, leaving any gradient behind."""
        array = plain(self)
        on_host: NDArray[Any] = self._meta.device.backend.to_host(array)
        return on_host.copy() if on_host is array else on_host

    def item(self) -> Any:
        """Return the one element as a Python number, leaving any gradient behind."""
        if self.size != 1:
            raise InvalidArgument(f"item() needs exactly one element, got shape {self.shape}")
        return plain(self).item()

    def tolist(self) -> Any:
        """Return nested lists of numbers or, if a transform follows this, of 0-d Tensors."""
        if has_values(self):
            return plain(self).tolist()
        return [row.tolist() for row in self] if self.ndim else wrap(self)

    def to(self, device: Any = None, dtype: Any = None) -> Tensor:
        """Return the values on another device, in another dtype, or both. Gradients follow."""
        if dtype is None and device is not None and not _names_a_device(device):
            device, dtype = None, device
        result: Tensor = wrap(self) if dtype is None else hooks.ops.cast(self, dtype)
        if device is not None and (target := parse_device(device)) != self._meta.device:
            result = hooks.ops.transfer(result, str(target))
        return result

    def to_device(self, device: str, /, *, stream: Any = None) -> Tensor:
        """Return the values on another device, as the Array API spells it."""
        if stream is not None:
            raise InvalidArgument("to_device: make the stream current, in place of passing it")
        return self.to(str(parse_device(device)))

    def astype(self, dtype: Any, *, copy: bool = True) -> Tensor:
        """Return the values in another dtype, as NumPy spells it."""
        return (
            self if not copy and as_dtype(dtype) == self.dtype else self.to(dtype=as_dtype(dtype))
        )

    def copy(self, order: str = "C") -> Tensor:
        """Return the values in memory of their own. Gradients follow."""
        return self.to(dtype=self.dtype)

    def ravel(self, order: str = "C") -> Tensor:
        """Return the elements in one dim, by rows or, with `order="F"`, by columns."""
        if order not in ("C", "F"):
            raise InvalidArgument(f"a Tensor has no layout, so order is 'C' or 'F', got {order!r}")
        result: Tensor = hooks.ops.reshape(self if order == "C" else self.T, (self.size,))
        return result

    def flatten(self, order: str = "C") -> Tensor:
        """Return the same as `ravel`. As in NumPy, it does not count as a view."""
        return wrap(self.ravel(order))

    def conjugate(self) -> Tensor:
        """Return the same as `conj`."""
        return self.conj()

    def fill(self, value: Any) -> None:
        """Assign one value to every element."""
        self[...] = value

    def sort(self, axis: int = -1, kind: str | None = None, *, stable: bool | None = None) -> None:
        """Sort in place, as NumPy's method does. `phi.sort` returns a new Tensor."""
        self._rebind(hooks.ops.sort(self, axis))

    def partition(self, kth: Any, axis: int = -1) -> None:
        """Partition in place, as NumPy's method does."""
        self._rebind(_numpy.partition(self, kth, axis))

    argpartition = _method_for(np.argpartition)
    choose = _method_for(np.choose)
    compress = _method_for(lambda a, condition, axis=None: np.compress(condition, a, axis))
    put = _method_for(np.put)
    swapaxes = _method_for(np.swapaxes)
    take = _method_for(np.take)

    @property
    def _is_leaf(self) -> bool:
        return hasattr(self, "_leaf") and self._edge == (self._leaf, 0)

    def _augment(self, new: Tensor) -> Any:
        """Finish `self += v` or its like. A trace for `jit` has a check of its own."""
        is_number = not self._meta.shape and innermost.get()
        if (
            is_number
            and sys.getrefcount(self) > _Probe.count()
            and self._trace is not hooks.staging.get()
        ):
            warn(
                "an operator such as `t += v` changes this single number under its other names "
                "too, where a NumPy scalar would keep its value. Write `t = t + v`; or, to change "
                "it under all of them, `t[...] += v`"
            )
        return self._trace.augment(self, new)

    def _rebind(self, new: Tensor) -> Self:
        """Point this object at the result of an in-place operation."""
        if new.shape != self.shape:
            raise InvalidArgument(f"cannot store shape {new.shape} in a Tensor of {self.shape}")
        if new.dtype != self.dtype:
            if not can_store(new.dtype, self.dtype):
                raise InvalidType(f"cannot store {new.dtype} in a Tensor of {self.dtype}")
            new = hooks.ops.cast(new, self.dtype)
        self._check_write(self._is_leaf and new._edge is None and new._trace.level == 0)
        return self._become(new)

    def _check_write(self, stays_leaf: bool) -> None:
        """Object to a write that would lose a gradient, or that NumPy would pass through a view."""
        if staging := hooks.staging.get():
            staging.check_write(self)
        traces = (layer._trace for layer in layers(self) if layer._edge and layer._trace.is_active)
        if not stays_leaf and not all(t.is_recording() for t in traces):
            raise PreconditionNotMet(
                "under no_grad, changing this Tensor in place would cut all of it from its "
                "gradient; change it outside no_grad, or .detach() it first"
            )
        if any(base() is not None for base in self._bases):
            warn(
                "this writes to a slice or view of another Tensor, which, unlike a NumPy array, "
                "keeps its old values. Assign into that one, as in a[i, j] = v or a[i] *= 2; "
                "or, to change only this one, take its .copy() first"
            )

    def _become(self, new: Tensor) -> Self:
        # A parameter that is updated under no_grad is still one.
        if new._edge or new._trace.level or not self._is_leaf:
            self._edge = new._edge
        self._value, self._trace, self._is_assigned = new._value, new._trace, False
        return self

    def _constant(self, wanted: str) -> Any:
        if self.requires_grad:
            raise InvalidType(
                f"turning a Tensor that is being differentiated into {wanted} would lose its "
                "gradient; use phi's ops on it, or .item(), .numpy() or .detach() to mean that"
            )
        return plain(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        array = self._constant("a NumPy array")
        if self._meta.device != host():
            raise InvalidType(f"the Tensor is on {self.device}; .numpy() copies it to the CPU")
        view = array.view()
        view.flags.writeable = False
        return np.array(view, dtype, copy=copy)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version not in (None, *ARRAY_API_VERSIONS):
            known = ", ".join(ARRAY_API_VERSIONS)
            raise InvalidArgument(f"api_version must be one of {known}, got {api_version!r}")
        return _module("phi.array_api.v2025" if api_version == "2025.12" else "phi.array_api")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _module("phi.interop.numpy_ufuncs").apply(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return _module("phi.interop.numpy_functions").apply(self, function, types, args, kwargs)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return _module("phi.array_api._dlpack").to_dlpack(
            self, stream, max_version, dl_device, copy
        )

    def __dlpack_device__(self) -> Any:
        return plain(self).__dlpack_device__()

    def __float__(self) -> float:
        return float(self._constant("a float"))

    def __complex__(self) -> complex:
        return complex(self._constant("a complex"))

    def __int__(self) -> int:
        return int(self._constant("an int"))

    def __index__(self) -> int:
        if not is_integer(self.dtype) or self.ndim:
            raise InvalidType("only a 0-d integer Tensor can be used as an int")
        return int(self)

    def __bool__(self) -> bool:
        return bool(plain(self))

    def __round__(self, ndigits: int | None = None) -> Any:
        return int(self.round()) if ndigits is None else self.round(ndigits)

    def __divmod__(self, other: Any) -> tuple[Tensor, Tensor]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Tensor, Tensor]:
        return other // self, other % self

    def __len__(self) -> int:
        if not self.shape:
            raise InvalidType("a 0-d Tensor has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Tensor]:
        return iter(hooks.ops.unstack(self) if len(self) else ())

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __format__(self, format_spec: str) -> str:
        return format(self.item(), format_spec) if format_spec else str(self)

    def __repr__(self) -> str:
        for layer in layers(self):
            if not layer._trace.holds_one_value:
                return f"Tensor(shape={self.shape}, dtype={self.dtype}, {layer._trace.adjective})"
        values = np.array2string(self.numpy(), separator=", ", prefix="Tensor(")
        device = "" if self._meta.device == host() else f", device={self.device!r}"
        flag = ", requires_grad=True" if self.requires_grad else ""
        return f"Tensor({values}, dtype={self.dtype}{device}{flag})"

    def __copy__(self) -> Tensor:
        return wrap(self)

    def __reduce__(self) -> tuple[Any, ...]:
        is_leaf = self._is_leaf
        array = self._value if is_leaf else self._constant("a pickle or a deep copy")
        return _unpickle, (array, is_leaf, self._leaf.grad if is_leaf else None)


class _Probe:
    """Counts the references that `Tensor._augment` sees to an object with one name."""

    @classmethod
    def count(cls) -> Any:
        """Count them now, since a hook such as `torch.compile`'s changes how Python makes calls."""
        probe = cls()
        probe += None
        return probe

    def __iadd__(self, _: None) -> Any:
        return _Probe._augment(self)

    def _augment(self) -> int:
        return sys.getrefcount(self)


class _Flat:
    """What `Tensor.flat` gives."""

    def __init__(self, base: Tensor) -> None:
        self._base = base

    def __len__(self) -> int:
        return self._base.size

    def __iter__(self) -> Iterator[Tensor]:
        return iter(self._base.flatten())

    def __getitem__(self, key: Any) -> Tensor:
        return wrap(self._base.flatten()[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        elements = self._base.flatten()
        elements[key] = value
        self._base._rebind(elements.reshape(self._base.shape))


def _unpickle(array: Any, requires_grad: bool, grad: Any) -> Tensor:
    """Rebuild a Tensor. Stored pickles name this function, so it keeps its path and arguments."""
    result = tensor(array, requires_grad=requires_grad)
    if grad is not None:
        result.grad = grad
    return result


def tensor(
    data: Any, dtype: Any = None, device: str | None = None, requires_grad: bool = False
) -> Tensor:
    """Copy an array, a list or a number into a new Tensor.

    With `requires_grad`, it is a leaf whose `.grad` is filled in by `.backward()`.
    """
    if isinstance(data, Tensor):
        if hooks.staging.get() and not (requires_grad or data.requires_grad):
            return data.to(device, data.dtype if dtype is None else dtype)
        data = data._constant("a new Tensor")
    source = device_of(data)
    if source is None:
        data, source = from_python(data, dtype, "tensor: data"), host()
    found = as_dtype(data.dtype)
    dtype = found if dtype is None else as_dtype(dtype)
    target = source if device is None else parse_device(device)
    if requires_grad and not is_inexact(dtype):
        raise InvalidType(f"tensor: requires_grad needs a floating or complex dtype, got {dtype}")
    if is_complex(found) and not is_complex(dtype):
        raise InvalidType(f"tensor: {dtype} would drop the imaginary part; take .real first")
    result = wrap(move(source.run(data.astype, dtype), source, target))
    if requires_grad:
        result._leaf = Leaf()
        result._edge = (result._leaf, 0)
    return adopted(result)


def first_tensor(data: Any) -> Tensor | None:
    """Return one of the Tensors in a nest of lists and tuples, or None."""
    if data.__class__ is tuple and _NOT_NESTS.issuperset(map(type, data)):  # most calls' arguments
        return None
    found = (level for level, classes in arrays.levels_of(data) if Tensor in classes)
    return next((x for level in found for x in level if x.__class__ is Tensor), None)


def holds_tensors(data: Any) -> bool:
    """Tell whether a value is a list or tuple with a Tensor in it, at any depth."""
    return isinstance(data, list | tuple) and first_tensor(data) is not None


def stacked(data: Any, device: str | None = None) -> Tensor:
    """Join a nest of lists that holds Tensors, as `numpy.array` would, and keep their gradients."""
    if data.__class__ is Tensor:
        return as_strong(data if device in (None, data.device) else data.to(device))
    if (first := first_tensor(data)) is None:
        return tensor(data, device=device)
    result: Tensor = hooks.ops.stack([stacked(x, device or first.device) for x in data])
    return result


def as_strong(x: Tensor) -> Tensor:
    """Return a traced Python number as a 0-d array, whose dtype counts in promotion."""
    return Tensor(x._value, with_shape(x._meta, ()), x._trace, x._edge) if x._meta.is_weak else x


def adopted(new: Tensor) -> Tensor:
    """Let a function that is being traced write to a Tensor that it has made."""
    if staging := hooks.staging.get():
        staging.adopt(new)
    return new


def from_python(data: Any, dtype: Any, name: str) -> Any:
    """Convert numbers that are about to be cast, and refuse Python ints that would wrap round."""
    array = arrays.to_numpy(data, name)
    if dtype is not None and not hasattr(data, "dtype") and is_integer(array.dtype):
        if is_integer(as_dtype(dtype)) and (array.astype(dtype) != array).any():
            raise InvalidArgument(f"{name} has values that do not fit {as_dtype(dtype)}")
    return array


def move(array: Any, source: Device, target: Device) -> Any:
    """Bring a plain array from one device to another."""
    return array if source == target else target.from_host(source.backend.to_host(array))


def meta_of(value: Any) -> Meta:
    """Describe a Tensor, a backend's array or a Meta."""
    if value.__class__ is Tensor:
        return value._meta
    if value.__class__ is Meta:
        return value
    return placed(value.shape, value.dtype, device_of(value))


def wrap(value: Any) -> Tensor:
    """Return a new Tensor object for a value, which nobody else can rebind. Nothing is copied."""
    if value.__class__ is Tensor:
        return Tensor(value._value, value._meta, value._trace, value._edge)
    if isinstance(value, np.generic):
        value = np.asarray(value)
    return Tensor(value, meta_of(value), Tensor._base_trace, None)


def layers(value: Any) -> Iterator[Tensor]:
    """Yield the wrappers of a value, from the highest trace down."""
    while value.__class__ is Tensor:
        yield value
        value = value._value


def _references(x: Tensor) -> int:
    return sys.getrefcount(x._value)


_ONE_REFERENCE = _references(SimpleNamespace(_value=object()))  # type: ignore[arg-type]


def is_unshared(x: Tensor) -> bool:
    """Tell whether only `x` leads to its memory: no view, other Tensor or tape node does."""
    return all(_references(layer) == _ONE_REFERENCE for layer in layers(x))


def plain(value: Any, all_items: bool = False) -> Any:
    """Return the array that a value stands for. Each trace is asked, and may refuse."""
    while value.__class__ is Tensor:
        value = value._trace.read(value, all_items)
    return value


def storage(value: Any) -> Any:
    """Return the array that holds a value's memory: under vmap, that of the whole batch."""
    while value.__class__ is Tensor:
        value = value._value
    return value


def is_constant(value: Any) -> bool:
    """Tell whether a plain array could stand for a value, as it could not under grad or vmap."""
    return unwrap_constant(value).__class__ is not Tensor


def has_values(x: Tensor) -> bool:
    """Tell whether a Tensor can be read now without loss, as a constant under `jit` can too."""
    try:
        x._constant("an array")
    except PhiError:
        return False
    return True


def unwrap_constant(value: Any) -> Any:
    """Drop the outer wrappers that no running transform needs."""
    while value.__class__ is Tensor and value._trace.holds_one_value:
        if value._edge is not None and value._trace.is_active:
            break
        value = value._value
    return value


def _names_a_device(value: Any) -> bool:
    try:
        as_dtype(value)
    except InvalidType:
        return True
    return False
