"""One large matrix on the CPU: time and memory, beside SciPy."""

from __future__ import annotations

import tracemalloc
from typing import Annotated

import typer

from benchmarks.cases import Case
from benchmarks.libraries import LOADERS, Function
from benchmarks.problems import CPU_OPS
from benchmarks.timing import WrongResultError, taking_turns


def large(
    n: Annotated[int, typer.Option(min=1, help="The matrix size.")] = 2000,
    dtype: Annotated[str, typer.Option(help="The dtype.")] = "float64",
    seconds: Annotated[float, typer.Option(help="Time spent on each op.")] = 3,
) -> None:
    """Compare with SciPy's fastest way, and measure the memory taken beyond the outputs."""
    phi, scipy, numpy = (LOADERS["cpu"][name]("cpu") for name in ("Phi", "SciPy", "NumPy"))
    print("| op | Phi, ms | SciPy, ms | Phi / SciPy | working copies | SciPy's |")
    print("|---|--:|--:|--:|--:|--:|")
    for op in CPU_OPS:
        case = Case(op, dtype, 1, n, n)
        inputs = case.inputs()
        peers = scipy.ways(case) or numpy.ways(case)[:1]  # SciPy leaves matmul to NumPy
        ways = [way.bind(*map(phi.put, inputs)) for way in phi.ways(case) + peers]
        if not case.is_solved_by(inputs, phi.get(case, ways[0]())):
            raise WrongResultError(op)
        ours, *theirs = taking_turns(ways, seconds)
        best, matrix_bytes = min(theirs), max(x.nbytes for x in inputs)
        copies = [_extra_bytes(ways[i]) / matrix_bytes for i in (0, 1 + theirs.index(best))]
        times = f"{1e3 * ours:,.1f} | {1e3 * best:,.1f} | {ours / best:.2f}"
        print(f"| `{op}` | {times} | {copies[0]:.2f} | {copies[1]:.2f} |", flush=True)


def _extra_bytes(function: Function) -> int:
    tracemalloc.start()
    result = function()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak - kept
