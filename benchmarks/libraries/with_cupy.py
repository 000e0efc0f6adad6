"""CuPy. It has no gradients, and an LU only of single matrices."""

from __future__ import annotations

from functools import partial
from typing import Any

from benchmarks.cases import Case
from benchmarks.libraries import common
from benchmarks.libraries.common import Function, Library, Way, adjoint, way

_EIGH_BATCH = 2_000_000  # beyond it, the size of the workspace overflows


def load(_: str) -> Library:
    import cupy

    stream = cupy.cuda.get_current_stream()
    return Library(
        cupy.__version__,
        put=cupy.from_dlpack,
        wait=lambda _: stream.synchronize(),
        ways=_ways,
        may_loop=common.vendor_may_loop,
        compiles_at="call",
        first_pivot=0,
    )


def _ways(case: Case) -> list[Way]:
    import cupy
    import cupyx
    from cupyx.scipy.linalg import lu_factor, solve_triangular

    op, lower = case.op, not case.upper
    triangular = partial(solve_triangular, lower=lower, check_finite=False)
    first, second = ("N", "C") if lower else ("C", "N")
    functions = common.numpy_style(cupy, case) | {
        "triangular_solve": triangular,
        "cholesky_solve": lambda b, f: triangular(f, triangular(f, b, first), second),
    }
    if case.upper:
        functions["cholesky"] = lambda a: adjoint(cupy.linalg.cholesky(a))
    if case.count == 1:
        functions["lu"] = partial(lu_factor, check_finite=False)
    if op not in functions or (op == "eigh" and case.count > _EIGH_BATCH):
        return []
    found = {op: functions[op]}
    if case.layout == "broadcast" and op != "matmul":
        found = {name: common.broadcasting(cupy, function) for name, function in found.items()}
    ways = [way(name, function) for name, function in found.items()]
    if op == "cholesky_solve" and case.layout != "broadcast":
        ways.append(Way("potrs", partial(_bind_potrs, lower)))
    if op in ("cholesky", "solve", "inverse", "eigh", "svd"):
        checking = partial(_under, partial(cupyx.errstate, linalg="raise"), found[op])
        ways.append(way("errstate", checking, checks=True, is_extra=True))
    return ways


def _bind_potrs(lower: bool, b: Any, factor: Any) -> Function:
    """It overwrites its right-hand side, and uses the factor's other triangle as scratch space."""
    import cupyx.lapack

    own = factor.copy(order="K")
    return lambda: cupyx.lapack.potrs(own, b.copy(), lower)


def _under(context: Function, function: Function, *inputs: Any) -> Any:
    with context():
        return function(*inputs)
