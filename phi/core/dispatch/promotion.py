"""The dtype in which a call is computed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from phi.core import dtypes
from phi.core.devices.backend import EVERY_BACKEND
from phi.core.dispatch import registry
from phi.core.dispatch.operands import WEAK
from phi.core.dtypes import DType, is_bool, is_exact, is_floating, is_integer
from phi.core.errors import UnsupportedDtype, WrongDtype
from phi.core.records.op import Input, Op


def promote(
    op: Op, declared: Sequence[Input], types: Sequence[type], given: Sequence[Any], backend: str
) -> tuple[DType | None, list[Any]]:
    """Return the dtype that the inputs have in common, if any, and the dtype that each gets."""
    types = [
        type(x.dtype.type(0).item()) if x and x.is_weak else cls
        for cls, x in zip(types, given, strict=True)
    ]
    inputs = list(zip(declared, types, given, strict=True))
    keyed = [cls() if cls in WEAK else x.dtype for item, cls, x in inputs if x and item.promoted]
    common = _kernel_dtype(op, dtypes.promoted(*keyed), backend) if keyed else None
    # No one dtype holds both int64 and uint64, or uint8 and -1.
    keeps_integers = op.exact_integers and all(is_integer(x.dtype) for x in given if x)
    is_cast = not (op.is_gradient or keeps_integers)
    return common, [
        x and (common if item.promoted and is_cast else _fixed_dtype(item, cls, x.dtype))
        for item, cls, x in inputs
    ]


def _kernel_dtype(op: Op, dtype: DType, backend: str) -> DType:
    """Move up from NumPy's promotion to a kind of number that the op supports."""
    served = [
        name for k in op.kernels if k.backend in (backend, EVERY_BACKEND) for name in k.dtypes
    ]
    # Kernels may add dtypes to the spec's, but the spec says what the others are promoted to.
    names = op.dtypes or dtypes.expand(name for k in op.kernels for name in k.dtypes)
    if not names or dtype.name in (*names, *served) or op.is_gradient:
        return dtype
    supported = [np.dtype(name) for name in names if name != dtypes.BFLOAT16]
    kinds = {candidate.kind for candidate in supported}
    if is_exact(dtype) and kinds.isdisjoint("iu") and not kinds.isdisjoint("fc"):
        inexact = [c for c in supported if c.kind == ("f" if "f" in kinds else "c")]
        roomy = [c for c in inexact if op.smallest_float and np.can_cast(dtype, c)]
        return roomy[0] if roomy else inexact[-1]
    if is_floating(dtype) and "f" not in kinds and dtypes.complex_of(dtype) in supported:
        return dtypes.complex_of(dtype)
    raise UnsupportedDtype(
        f"no kernel for {dtype}; cast the inputs. {registry.describe_kernels(op)}"
    )


def _fixed_dtype(declared: Input, cls: type, dtype: DType) -> DType:
    """Check an input that takes no part in promotion, and return the dtype that it keeps."""
    if not declared.dtypes or dtype.name in declared.dtypes:
        return dtypes.as_dtype(dtype)
    if cls in WEAK:
        return literal_dtype(declared, dtype)
    raise _wrong_dtype(declared, dtype)


def literal_dtype(declared: Input, dtype: DType) -> DType:
    """Choose the dtype for a Python number or list that NumPy would read as `dtype`."""
    if not declared.dtypes or dtype.name in declared.dtypes:
        return dtype
    for own in map(dtypes.as_dtype, reversed(declared.dtypes)):
        if not is_bool(dtype) and dtypes.promoted(own, dtype.type(0).item()) == own:
            return own
    raise _wrong_dtype(declared, dtype)


def _wrong_dtype(declared: Input, dtype: DType) -> WrongDtype:
    return WrongDtype(f"{declared.name} must be {dtypes.describe(declared.dtypes)}, got {dtype}")
