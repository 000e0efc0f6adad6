"""The backend: how Phi finds the device's arrays, and copies to and from it."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

import phi
from phi_metered import arrays

traffic: Counter[str] = Counter()


class MeteredBackend(phi.Backend):
    """Host memory that counts its copies, to show what a program would move to a real device."""

    name = "metered"
    module = "phi_metered.arrays"

    def from_host(self, array: Any) -> Any:
        traffic["to device"] += array.nbytes
        return arrays.adopt(array.copy())

    def to_host(self, array: Any) -> Any:
        traffic["to host"] += array.nbytes
        return np.array(array)

    def from_scalar(self, value: Any, dtype: Any) -> Any:
        return arrays.asarray(value, dtype)
