"""Phi, through its public API and with its failure checks on."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch

import phi
from benchmarks.cases import Case
from benchmarks.libraries.common import Function, Library, Way, nothing, way


def load(device: str) -> Library:
    put, wait = torch.Tensor.numpy, nothing
    if device == "gpu":
        import cupy

        stream = cupy.cuda.get_current_stream()
        put, wait = cupy.from_dlpack, lambda _: stream.synchronize()
    return Library(phi.__version__, put, wait, _ways, _may_loop, compiles_at="call")


def _may_loop(case: Case) -> bool:
    return case.device == "gpu" and case.op == "svd" and case.side > 32


def _ways(case: Case) -> list[Way]:
    op = case.op.removesuffix("_grad")
    function = getattr(phi, op)
    if op != case.op:
        return [Way("vjp", partial(_bind_gradient, function), checks=True)]
    if op == "lu":
        return [way(op, lambda a: function(a)[:2], checks=True)]
    if op == "triangular_solve" or case.upper:
        function = partial(function, **({"UPLO": "U"} if op == "eigh" else {"upper": case.upper}))
    return [way(op, function, checks=True)]


def _bind_gradient(function: Function, *arrays: Any) -> Function:
    a, *cotangents = map(phi.tensor, arrays)

    def of_one() -> Any:
        output, pullback = phi.vjp(function, a)
        return output, *pullback(cotangents[0])

    def of_several() -> Any:
        outputs, pullback = phi.vjp(function, a)
        return *outputs, *pullback(outputs._make(cotangents))

    return of_one if len(cotangents) == 1 else of_several
