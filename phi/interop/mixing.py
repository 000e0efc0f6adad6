"""What cannot stand beside the arrays of a framework that has its own autodiff."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core import foreign, hooks
from phi.core.devices.backend import device_of
from phi.core.errors import InvalidType
from phi.core.tensor import Tensor


def refuse_beside(theirs: str, name: str, x: Any, transforms: str, importer: str) -> None:
    """Raise for a value that is not the framework's own, unless it is NumPy's or Python's."""
    if isinstance(x, Tensor):
        remedy = f"use one kind, and {transforms} for transforms"
        if hooks.staging.get():
            remedy = "pass that array as an argument of the function under phi.jit"
        raise InvalidType(
            f"{name} is a phi.Tensor, beside {theirs}; neither's gradient could pass through the "
            f"other, so {remedy}"
        )
    if device_of(x) and not isinstance(x, np.ndarray):
        raise InvalidType(f"{name} is a {device_of(x)} array; convert it with {importer}")
    foreign.refuse(x.__class__, f"{name}, beside {theirs}, is", "convert one of them")
