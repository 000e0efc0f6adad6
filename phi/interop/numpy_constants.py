"""Inside a transform, `phi.numpy` gives Tensors where NumPy gave arrays. They must work as well."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from phi.array_api import asarray
from phi.core import dtypes
from phi.core.devices.backend import HOST, device_of
from phi.core.errors import InvalidType, PhiError
from phi.core.tensor import Tensor
from phi.core.trace import innermost


def for_transform(result: Any) -> Any:
    """Return NumPy's result or, inside a transform, the same with Tensors for its arrays."""
    trace = innermost.get()
    if trace is None:
        return result
    device = str(trace.nearest_device or HOST)

    def as_tensor(x: Any) -> Any:
        if isinstance(x, np.generic) or device_of(x) is None or x.dtype.name not in dtypes.NAMES:
            return x
        return asarray(x, device=device if isinstance(x, np.ndarray) else None)

    return _mapped(as_tensor, result)


def left_to_numpy(
    refusal: InvalidType, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]
) -> Any:
    """Inside a transform, let NumPy do a call that no op takes, if its Tensors are constants."""
    if innermost.get() is None:
        raise refusal
    try:
        args, values = _mapped(_as_array, (args, list(kwargs.values())))
    except PhiError:
        raise refusal from None
    options = dict(zip(kwargs, values, strict=True))
    try:
        result = function(*args, **options)
    except ValueError as error:
        if "read-only" in str(error):
            raise refusal from None
        raise
    return result if options.get("out") is not None else for_transform(result)


def _as_array(x: Any) -> Any:
    """The array is read-only, since a write to it would not reach the Tensor."""
    return np.asarray(x.to(HOST)) if x.__class__ is Tensor else x


def _mapped(function: Callable[[Any], Any], nest: Any) -> Any:
    if not isinstance(nest, list | tuple):
        return function(nest)
    return getattr(nest, "_make", nest.__class__)(_mapped(function, x) for x in nest)
