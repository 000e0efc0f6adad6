"""What the harness needs to know of a library."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import torch

from benchmarks.cases import Case

Function = Callable[..., Any]


@dataclass(frozen=True)
class Way:
    """One spelling of an op. `bind` takes the inputs and returns the call that is timed."""

    name: str
    bind: Callable[..., Callable[[], Any]]
    checks: bool = False  # it raises on failure
    is_extra: bool = False  # it is another way plus a check, so it cannot be the fastest


@dataclass(frozen=True)
class Library:
    """How to view a tensor as the library's array, wait for a result, and run each op."""

    version: str
    put: Function
    wait: Function
    ways: Callable[[Case], list[Way]]
    may_loop: Callable[[Case], bool]  # over the batch, so that a slice must be tried first
    compiles_at: Literal["bind", "call", None] = None
    first_pivot: int = 1

    def get(self, case: Case, result: Any) -> list[torch.Tensor]:
        """Return the outputs as tensors on their own device, with pivots counted from 1."""
        outputs = list(map(as_tensor, result if isinstance(result, tuple | list) else [result]))
        if case.op == "lu":
            outputs[1] = outputs[1] + (1 - self.first_pivot)
        return outputs


def as_tensor(array: Any) -> torch.Tensor:
    """View any library's array as a tensor."""
    if isinstance(array, torch.Tensor):
        return array.detach()
    if isinstance(array, np.ndarray | np.generic):
        return torch.from_numpy(np.array(array))
    if min(getattr(array, "strides", ()), default=0) < 0:  # PyTorch has no negative strides
        array = array.copy()
    return torch.from_dlpack(array)


def way(name: str, function: Function, checks: bool = False, is_extra: bool = False) -> Way:
    """Make a way of a function that takes the inputs as they are."""
    return Way(name, partial(partial, function), checks, is_extra)


def nothing(_: Any) -> None:
    """A CPU library has finished when it returns."""


def vendor_may_loop(case: Case) -> bool:
    """Tell whether a slice predicts the batch. Other GPU ops change routine with the count."""
    is_decomposition = case.op in ("qr", "qr_grad", "svd", "eigh")
    return case.device == "cpu" or is_decomposition or (case.op == "lu" and case.m != case.n)


def numpy_style(xp: Any, case: Case) -> dict[str, Function]:
    """Return the ops that NumPy, PyTorch, JAX and CuPy all spell alike."""
    linalg = xp.linalg
    return {
        **{op: getattr(linalg, op) for op in ("cholesky", "qr", "solve", "det", "slogdet")},
        "eigh": partial(linalg.eigh, UPLO="U") if case.upper else linalg.eigh,
        "inverse": linalg.inv,
        "svd": partial(linalg.svd, full_matrices=False),
        "matmul": xp.matmul,
    }


def adjoint(a: Any) -> Any:
    """Return the conjugate transpose."""
    return a.swapaxes(-1, -2).conj()


def broadcasting(xp: Any, function: Function) -> Function:
    """Adapt a function whose operands must have the same batch dims."""

    def call(*operands: Any) -> Any:
        batch = max(x.shape[:-2] for x in operands)
        return function(*(xp.broadcast_to(x, batch + x.shape[-2:]) for x in operands))

    return call
