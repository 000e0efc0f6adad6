"""NumPy and SciPy."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import torch

from benchmarks.cases import Case
from benchmarks.libraries import common
from benchmarks.libraries.common import Library, Way, adjoint, way

_ARRAYS = (torch.Tensor.numpy, common.nothing)


def load(_: str) -> Library:
    return Library(np.__version__, *_ARRAYS, _ways, common.vendor_may_loop)


def load_scipy(_: str) -> Library:
    import scipy

    return Library(scipy.__version__, *_ARRAYS, _scipy_ways, common.vendor_may_loop, first_pivot=0)


def _ways(case: Case) -> list[Way]:
    def cholesky_solve(b: Any, f: Any) -> Any:
        return np.linalg.solve(adjoint(f) @ f if case.upper else f @ adjoint(f), b)

    functions = common.numpy_style(np, case) | {
        "cholesky": partial(np.linalg.cholesky, upper=case.upper),
        # NumPy has no triangular solver, and no LU.
        "cholesky_solve": cholesky_solve,
        "triangular_solve": np.linalg.solve,
    }
    ways = [way(case.op, functions[case.op], checks=True)] if case.op in functions else []
    if case.op == "matmul":
        ways.append(way("einsum", partial(np.einsum, "...ik,...kj->...ij")))
    return ways


def _scipy_ways(case: Case) -> list[Way]:
    import scipy.linalg as sl

    lower = not case.upper
    functions: dict[str, dict[str, common.Function]] = {
        "cholesky": {"cholesky": partial(sl.cholesky, lower=lower)},
        "cholesky_solve": {"cho_solve": lambda b, f, **off: sl.cho_solve((f, lower), b, **off)},
        "triangular_solve": {"solve_triangular": partial(sl.solve_triangular, lower=lower)},
        "qr": {"qr": partial(sl.qr, mode="economic")},
        "lu": {"lu_factor": sl.lu_factor},
        "solve": {
            "solve": partial(sl.solve, assume_a="gen"),
            "lu_solve": lambda a, b, **off: sl.lu_solve(sl.lu_factor(a, **off), b, **off),
        },
        "inverse": {"inv": sl.inv},
        "det": {"det": lambda a, **off: np.asarray(sl.det(a, **off), a.dtype)},
        "eigh": {name: partial(sl.eigh, lower=lower, driver=name) for name in ("evr", "evd")},
        "svd": {"svd": partial(sl.svd, full_matrices=False)},
    }
    return [
        way(name, partial(function, check_finite=False), name not in ("cho_solve", "lu_solve"))
        for name, function in functions.get(case.op, {}).items()
    ]
