"""Version 2025.12 of the standard, in which three functions give tuples in place of lists."""

# mypy: disable-error-code="no-redef, override"
from __future__ import annotations

from phi import array_api as _earlier
from phi.array_api import *  # noqa: F403
from phi.core.tensor import Tensor as _Tensor

__all__ = _earlier.__all__
__array_api_version__ = "2025.12"


class __array_namespace_info__(_earlier.__array_namespace_info__):
    def devices(self) -> tuple[str, ...]:
        return tuple(super().devices())


def broadcast_arrays(*arrays: _Tensor) -> tuple[_Tensor, ...]:
    return tuple(_earlier.broadcast_arrays(*arrays))


def meshgrid(*arrays: _Tensor, indexing: str = "xy") -> tuple[_Tensor, ...]:
    return tuple(_earlier.meshgrid(*arrays, indexing=indexing))
