"""Plain calls on a few small matrices, beside NumPy."""

from __future__ import annotations

import math
import statistics
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import numpy as np
import scipy.linalg
import typer

import phi
from benchmarks.timing import WrongResultError
from phi.backends.cpu import repeated

_BATCHES = [(), (1,), (2,), (4,), (16,), (64,), (255,), (256,), (1000,)]
_TARGET = 1.5
_RUN_SECONDS = 1e-4  # short, so that some runs escape a busy machine's interruptions
_Function = Callable[..., Any]


def _two_solves(b: Any, lower: Any) -> Any:
    return np.linalg.solve(lower.mT.conj(), np.linalg.solve(lower, b))


def _cho_solve(b: Any, lower: Any) -> Any:
    return scipy.linalg.cho_solve((lower, True), b, check_finite=False)


def _lstsq(a: Any, b: Any) -> Any:
    """NumPy's takes one matrix."""
    return np.linalg.lstsq(a, b)[0] if a.ndim == 2 else np.array(list(map(_lstsq, a, b)))


_solve_triangular = partial(scipy.linalg.solve_triangular, check_finite=False)
# Each op's kinds of input, and its peers, of which the fastest counts.
_OPS: dict[str, tuple[list[str], list[_Function]]] = {
    "matmul": (["dense", "dense"], [np.matmul]),
    "cholesky": (["definite"], [np.linalg.cholesky]),
    "cholesky_solve": (["column", "lower"], [_two_solves, _cho_solve]),
    "triangular_solve": (["upper", "column"], [np.linalg.solve, _solve_triangular]),
    "solve": (["general", "column"], [np.linalg.solve]),
    "lu": (["general"], [partial(scipy.linalg.lu_factor, check_finite=False)]),
    "qr": (["dense"], [np.linalg.qr]),
    "inverse": (["general"], [np.linalg.inv]),
    "det": (["general"], [np.linalg.det]),
    "slogdet": (["general"], [np.linalg.slogdet]),
    "eigh": (["hermitian"], [np.linalg.eigh]),
    "eigvalsh": (["hermitian"], [np.linalg.eigvalsh]),
    "svd": (["dense"], [partial(np.linalg.svd, full_matrices=False)]),
    "svdvals": (["dense"], [partial(np.linalg.svd, compute_uv=False)]),
    "pinv": (["general"], [np.linalg.pinv]),
    "lstsq": (["general", "column"], [_lstsq]),
}


def small(
    ops: Annotated[str, typer.Option(help="Separated by commas.")] = ",".join(_OPS),
    sides: Annotated[str, typer.Option(help="Separated by commas.")] = "2,3,4,8,16,32",
    dtypes: Annotated[str, typer.Option(help="Separated by commas.")] = "float64",
    seconds: Annotated[float, typer.Option(help="Time spent on each case.")] = 0.01,
    cells: Annotated[bool, typer.Option(help="Print every side and dtype too.")] = False,
    first: Annotated[bool, typer.Option(help="Time early calls, not repeated ones.")] = False,
) -> None:
    """Time 1 to 1,000 small matrices, and print Phi's time over NumPy's (or SciPy's)."""
    repeated.CALLS_BEFORE_COMPILING = sys.maxsize if first else 0
    print("Phi's time over the peer's: the geometric mean over sides and dtypes (and the worst).\n")
    _print_row("op", "no batch", *(count for (count,) in _BATCHES[1:]), "Phi, 255 / 256")
    print("|---" + "|--:" * (len(_BATCHES) + 1) + "|")
    every: list[float] = []
    for op in ops.split(","):
        rows = []
        for dtype in dtypes.split(","):
            for side in map(int, sides.split(",")):
                times = [_times(op, (*batch, side, side), dtype, seconds) for batch in _BATCHES]
                rows.append([*(own / peer for own, peer in times), times[-3][0] / times[-2][0]])
                every += rows[-1][:-1]
                if cells:
                    shown = (f"{own / peer:.2f}, {1e6 * own:.1f} µs" for own, peer in times)
                    _print_row(f"{op}, {dtype}, {side}", *shown, f"{rows[-1][-1]:.2f}")
        _print_row(op, *map(_summary, zip(*rows, strict=True)))
    over = sum(ratio > _TARGET for ratio in every)
    print(f"\nAll {len(every)} cases: {_summary(every)}. {over} are over {_TARGET}.")


def _print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _summary(ratios: Any) -> str:
    return f"{statistics.geometric_mean(ratios):.2f} ({max(ratios):.1f})"


def _draw(kind: str, shape: tuple[int, ...], dtype: str, rng: np.random.Generator) -> Any:
    """Dense and Hermitian matrices are plain Gaussian ones, so some are graded by chance."""
    a: Any = rng.normal(size=shape)
    n = shape[-1]
    if "complex" in dtype:
        a = a + 1j * rng.normal(size=shape)
    if kind == "column":
        a = a[..., :1]
    elif kind == "hermitian":
        a = a + a.mT.conj()
    elif kind == "general":  # well conditioned, with a determinant in range, and needs pivoting
        a = np.roll(np.eye(n) + a / (5 * math.sqrt(n)), 1, axis=-1)
    elif kind != "dense":
        a = a @ a.mT.conj() / n + np.eye(n)
        a = a if kind == "definite" else np.linalg.cholesky(a, upper=kind == "upper")
    return np.ascontiguousarray(a, dtype)


def _comparable(op: str, result: Any) -> list[Any]:
    """Return arrays that do not depend on the signs of vectors."""
    if op == "eigh":
        w, v = result
        return [w, v * w[..., None, :] @ v.mT.conj()]
    if op == "svd":
        u, s, vh = result
        return [s, u * s[..., None, :] @ vh]
    if op == "lu" or (op == "lstsq" and isinstance(result, tuple)):
        return [result[0]]
    return list(result) if isinstance(result, tuple) else [result]


def _times(op: str, shape: tuple[int, ...], dtype: str, seconds: float) -> tuple[float, float]:
    """Return the least time of Phi and of its fastest peer, having checked that they agree."""
    kinds, peers = _OPS[op]
    rng = np.random.default_rng(shape)
    inputs = [_draw(kind, shape, dtype, rng) for kind in kinds]
    calls = [partial(function, *inputs) for function in (getattr(phi, op), *peers)]
    found, expected = (_comparable(op, call()) for call in calls[:2])
    for got, want in zip(found, expected, strict=True):
        room = math.sqrt(np.finfo(dtype).eps) * max(1, abs(want).max())
        if not abs(got - want).max() <= room:
            raise WrongResultError(f"{op} of {dtype} {shape}")
    timers = [timeit.Timer(call) for call in calls]
    least = [timer.timeit(1) for timer in timers]
    repeats = math.ceil(_RUN_SECONDS / min(least))
    for _ in range(math.ceil(seconds / (repeats * sum(least)))):
        times = [timer.timeit(repeats) / repeats for timer in timers]
        least = list(map(min, least, times))
    return least[0], min(least[1:])
