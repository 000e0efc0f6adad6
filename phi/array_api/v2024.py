"""The standard's versions up to 2024.12, in which three functions give lists and not tuples."""

# mypy: disable-error-code="no-redef, override"
from __future__ import annotations

from phi import array_api as _latest
from phi.array_api import *  # noqa: F403
from phi.core.tensor import Tensor as _Tensor

__all__ = _latest.__all__
__array_api_version__ = "2024.12"


class __array_namespace_info__(_latest.__array_namespace_info__):
    def devices(self) -> list[str]:
        return list(super().devices())


def broadcast_arrays(*arrays: _Tensor) -> list[_Tensor]:
    return list(_latest.broadcast_arrays(*arrays))


def meshgrid(*arrays: _Tensor, indexing: str = "xy") -> list[_Tensor]:
    return list(_latest.meshgrid(*arrays, indexing=indexing))
