"""PyTorch, eager."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch import Tensor, linalg

from benchmarks.cases import Case
from benchmarks.libraries import common
from benchmarks.libraries.common import Function, Library, Way, way

_EIGH_BATCH = 32_768  # on the GPU, `eigh` raises on twice as many


def load(device: str) -> Library:
    wait = common.nothing
    if device == "gpu":
        # Handing each backward pass to the device's own thread would only add to its time.
        torch.autograd.set_multithreading_enabled(False)
        stream = torch.cuda.current_stream()
        wait = lambda _: stream.synchronize()  # noqa: E731
    return Library(torch.__version__, lambda x: x, wait, _ways, common.vendor_may_loop)


def cholesky_unchecked(a: Tensor) -> Tensor:
    """Factor without waiting for the status."""
    return linalg.cholesky_ex(a).L


def two_triangular_solves(b: Tensor, l: Tensor) -> Tensor:
    """On the GPU this beats `cholesky_solve`."""
    return linalg.solve_triangular(l.mH, linalg.solve_triangular(l, b, upper=False), upper=True)


def _ways(case: Case) -> list[Way]:
    op, upper = case.op, case.upper
    checking = common.numpy_style(torch, case)
    unchecked: dict[str, Function] = {
        "cholesky": cholesky_unchecked,
        "cholesky_solve": two_triangular_solves,
        "triangular_solve": partial(linalg.solve_triangular, upper=upper),
        "solve": lambda a, b: linalg.solve_ex(a, b).result,
        "inverse": lambda a: linalg.inv_ex(a).inverse,
        "lu": lambda a: linalg.lu_factor_ex(a)[:2],
        "lu_unpack": torch.lu_unpack,
    }
    if upper:
        checking["cholesky"] = partial(linalg.cholesky, upper=True)
        unchecked["cholesky"] = lambda a: linalg.cholesky_ex(a, upper=True).L
        unchecked["cholesky_solve"] = lambda b, u: two_triangular_solves(b, u.mH)
    if case.device == "gpu" and case.count > _EIGH_BATCH:
        checking["eigh"] = partial(_in_chunks, checking["eigh"])

    forward = op.removesuffix("_grad")
    bind = partial if forward == op else _bind_gradient
    ways = []
    if forward in unchecked:
        ways.append(Way("unchecked", partial(bind, unchecked[forward])))
    if forward in checking:
        ways.append(Way(forward, partial(bind, checking[forward]), True, is_extra=bool(ways)))
    # Given several columns on the GPU, this one may loop over the batch.
    if op == "cholesky_solve" and (case.device == "cpu" or not case.columns or case.count <= 256):
        ways.append(way(op, partial(torch.cholesky_solve, upper=upper)))
    return ways


def _in_chunks(function: Function, a: Tensor) -> Any:
    return [torch.cat(parts) for parts in zip(*map(function, a.split(_EIGH_BATCH)), strict=True)]


def _bind_gradient(function: Function, a: Tensor, *cotangents: Tensor) -> Function:
    leaf = a.detach().requires_grad_()

    def call() -> Any:
        result = function(leaf)
        outputs = (result,) if isinstance(result, Tensor) else tuple(result)
        return *outputs, *torch.autograd.grad(outputs, leaf, cotangents)

    return call
