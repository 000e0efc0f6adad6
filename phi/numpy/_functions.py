"""The functions of `phi.numpy`. Each call goes to NumPy, or to its adapter in `phi.interop`."""

from __future__ import annotations

from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from phi.core.tensor import Tensor, first_tensor
from phi.interop import numpy_functions, numpy_ufuncs
from phi.interop.numpy_adapters.creation import CREATORS
from phi.interop.numpy_constants import for_transform

# They make arrays, but need no adapter, and NumPy does not dispatch them.
_OTHER_CREATORS = frozenset(
    """
    asarray_chkfinite bartlett blackman fftfreq frombuffer fromfunction fromiter hamming hanning
    indices kaiser require rfftfreq tri
    """.split()
)
_UFUNC_METHODS = ("accumulate", "at", "outer", "reduce", "reduceat")
_DISPATCHED = (np.ufunc, type(np.sum))


def mirror(module: ModuleType, namespace: dict[str, Any]) -> None:
    """Give a module the names of one of NumPy's. Those that are not wrapped are NumPy's own."""
    wrappers: dict[Any, Function] = {}  # two names of one function stay one function
    for name, member in vars(module).items():
        is_creator = name in _OTHER_CREATORS or any(member is known for known in CREATORS)
        if name in module.__all__ and (is_creator or isinstance(member, _DISPATCHED)):
            namespace[name] = wrappers.setdefault(
                member, Function(member, namespace["__name__"], name)
            )

    namespace.update(
        __all__=list(module.__all__), __getattr__=partial(getattr, module), __dir__=module.__dir__
    )


def isscalar(element: Any) -> bool:
    """Count a 0-d Tensor as a scalar, since it is what stands for one of NumPy's."""
    return not element.ndim if element.__class__ is Tensor else np.isscalar(element)


class Function:
    """One of NumPy's functions or ufuncs, or a method of a ufunc, with its attributes."""

    def __init__(self, function: Any, module: str, name: str) -> None:
        self.__wrapped__, self.__doc__ = function, function.__doc__
        self.__module__, self.__qualname__ = module, name
        if isinstance(function, np.ufunc):
            for method in _UFUNC_METHODS:
                setattr(
                    self, method, Function(getattr(function, method), module, f"{name}.{method}")
                )

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> str:
        return self.__qualname__

    def __repr__(self) -> str:
        return f"<{self.__module__}.{self.__qualname__}>"

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        function = self.__wrapped__
        tensor = first_tensor((*args, *kwargs.values()) if kwargs else args)
        if tensor is None:
            result = function(*args, **kwargs)
            return result if kwargs.get("out") is not None else for_transform(result)
        kwargs.pop("like", None)
        result = _adapted(tensor, function, args, dict(kwargs))
        return function(*args, **kwargs) if result is NotImplemented else result


def _adapted(tensor: Tensor, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Do what NumPy's dispatch would, had it looked for Tensors in every argument and list."""
    ufunc = getattr(function, "__self__", function)
    if not isinstance(ufunc, np.ufunc):
        return numpy_functions.apply(tensor, function, (), args, kwargs)
    method = "__call__" if function is ufunc else function.__name__
    if method in ("reduce", "accumulate"):
        kwargs |= zip(
            ("axis", "dtype", "out", "keepdims", "initial", "where"), args[1:], strict=False
        )
        args = args[:1] or (kwargs.pop("array"),)
    elif method == "__call__" and len(args) > ufunc.nin:
        args, kwargs["out"] = args[: ufunc.nin], args[ufunc.nin :]
    if (out := kwargs.pop("out", None)) is not None:
        kwargs["out"] = out if isinstance(out, tuple) else (out,)
    return numpy_ufuncs.apply(ufunc, method, args, kwargs)
