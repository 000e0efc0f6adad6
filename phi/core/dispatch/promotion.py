"""The dtype in which a call is computed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from phi.core import dtypes
from phi.core.devices.backend import EVERY_BACKEND
from phi.core.dispatch import registry
from phi.core.dispatch.operands import WEAK, Operand
from phi.core.dtypes import DType
from phi.core.errors import UnsupportedDtype, WrongDtype
from phi.core.records.op import Input, Op


def kernel_dtype(op: Op, operands: Sequence[Operand], backend: str) -> DType:
    """Promote as NumPy 2 does, then move up to a kind of number that the op supports."""
    dtype = np.result_type(*(x.cls() if x.cls in WEAK else x.meta.dtype for x in operands))
    served = [
        name for k in op.kernels if k.backend in (backend, EVERY_BACKEND) for name in k.dtypes
    ]
    # Kernels may add dtypes to the spec's, but the spec says what the others are promoted to.
    names = op.dtypes or dtypes.expand(name for k in op.kernels for name in k.dtypes)
    if not names or dtype.name in (*names, *served) or op.is_gradient:
        return dtype
    supported = [np.dtype(name) for name in names]
    kinds = {candidate.kind for candidate in supported}
    if dtype.kind in "biu" and kinds.isdisjoint("iu") and not kinds.isdisjoint("fc"):
        inexact = [c for c in supported if c.kind == ("f" if "f" in kinds else "c")]
        roomy = [c for c in inexact if op.smallest_float and np.can_cast(dtype, c)]
        return roomy[0] if roomy else inexact[-1]
    if dtype.kind == "f" and "f" not in kinds and dtypes.complex_of(dtype) in supported:
        return dtypes.complex_of(dtype)
    raise UnsupportedDtype(
        f"no kernel for {dtype}; cast the inputs. {registry.describe_kernels(op)}"
    )


def fixed_dtype(declared: Input, operand: Operand) -> DType:
    """Check an input that takes no part in promotion, and return the dtype that it keeps."""
    dtype = operand.meta.dtype
    if not declared.dtypes or dtype.name in declared.dtypes:
        return dtype
    if operand.cls in WEAK:
        return literal_dtype(declared, dtype)
    raise _wrong_dtype(declared, dtype)


def literal_dtype(declared: Input, dtype: DType) -> DType:
    """Choose the dtype for a Python number or list that NumPy would read as `dtype`."""
    if not declared.dtypes or dtype.name in declared.dtypes:
        return dtype
    for name in reversed(declared.dtypes):
        if dtype.kind != "b" and np.result_type(name, dtype.type().item()) == name:
            return np.dtype(name)
    raise _wrong_dtype(declared, dtype)


def _wrong_dtype(declared: Input, dtype: DType) -> WrongDtype:
    return WrongDtype(f"{declared.name} must be {dtypes.describe(declared.dtypes)}, got {dtype}")
