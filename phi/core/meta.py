"""An array's shape, dtype and device, without its data."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np

from phi.core.dtypes import DType, as_dtype
from phi.core.errors import InvalidArgument, InvalidType

if TYPE_CHECKING:
    from phi.ops.methods import ArrayMethods
else:
    ArrayMethods = object  # phi.ops installs the methods

Dim: TypeAlias = int | str | None
Shape: TypeAlias = tuple[Dim, ...]


@dataclass(frozen=True, init=False, repr=False)
class Meta(ArrayMethods):
    """A shape and a dtype. An op that is given a Meta returns Metas and runs no kernel.

    An unknown dim is `None` (also spelt -1) or a name such as `"batch"`.
    """

    shape: tuple[Any, ...]
    dtype: DType
    # None, unless Phi made this Meta for an array that exists. It plays no part in `==`.
    device: ClassVar[Any] = None
    # Whether it stands for a Python number that `jit` is tracing, which promotes as numbers do.
    is_weak: ClassVar[bool] = False
    _key: ClassVar[Hashable]  # its part in the key of a plan, as a tuple, which hashes quickly

    __array_ufunc__ = None

    def __init__(self, shape: Iterable[Dim], dtype: Any) -> None:
        if isinstance(shape, str) or not isinstance(shape, Iterable):
            raise InvalidType(f"Meta: shape must be a tuple of dims, got {shape!r}")
        self.__setstate__({"shape": tuple(map(_as_dim, shape)), "dtype": as_dtype(dtype)})

    @property
    def ndim(self) -> int:
        """The number of dims."""
        return len(self.shape)

    @property
    def is_known(self) -> bool:
        """Whether every dim is a number."""
        return all(isinstance(dim, int) for dim in self.shape)

    @property
    def size(self) -> int | None:
        """The number of elements, or None if unknown dims leave it open."""
        if 0 in self.shape:
            return 0
        return math.prod(self.shape) if self.is_known else None

    if not TYPE_CHECKING:
        _meta = property(lambda self: self)  # for the operators, which it shares with Tensor

    def __repr__(self) -> str:
        return f"Meta({self.shape}, {self.dtype.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {"shape": self.shape, "dtype": self.dtype}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _key=(None, state["dtype"], state["shape"]))


def placed(shape: tuple[Any, ...], dtype: DType, device: Any) -> Meta:
    """Return the Meta of an array on a device. For speed, nothing is checked."""
    meta = object.__new__(Meta)
    fields = meta.__dict__
    fields["shape"], fields["dtype"], fields["device"] = shape, dtype, device
    fields["_key"] = device, dtype, shape
    return meta


def weakened(meta: Meta) -> Meta:
    """Return the Meta of a traced Python number, given that of the 0-d array that holds it."""
    weak = placed((), meta.dtype, meta.device)
    weak.__dict__.update(is_weak=True, _key=(meta.device, meta.dtype, "weak"))
    return weak


def with_shape(meta: Meta, shape: tuple[Any, ...]) -> Meta:
    """Return a Meta of the same dtype and device."""
    return placed(shape, meta.dtype, meta.device)


def _as_dim(dim: object) -> Dim:
    if dim is None or isinstance(dim, str):
        return dim
    if isinstance(dim, bool) or not isinstance(dim, int | np.integer):
        raise InvalidType(f"Meta: a dim must be an int, a name or None, got {dim!r}")
    if dim < -1:
        raise InvalidArgument(f"Meta: a dim must be at least 0, or -1 if unknown, got {dim}")
    return None if dim == -1 else int(dim)
