"""Timing each op, in Phi and in every peer that has it."""

from __future__ import annotations

import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks.functions.peers import PEERS, Peer, with_phi
from benchmarks.functions.problems import PROBLEMS, draw
from benchmarks.timing import BEHIND, SPARE_JAX_THREADS, WrongResultError, taking_turns

_SLOW_SECONDS = 0.03  # a peer that takes longer on a slice of the batch is scaled up from it
_WARM_CALLS, _WARM_SECONDS = 20, 1  # Phi compiles a composite once it has been called often


def functions(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "cpu",
    op: Annotated[list[str] | None, typer.Option(help="Only these ops.")] = None,
    n: Annotated[list[int] | None, typer.Option(help="The matrix sizes: 2, 4 and 8.")] = None,
    count: Annotated[int, typer.Option(min=1, help="The matrices in a batch.")] = 65536,
    dtype: Annotated[str, typer.Option(help="The dtype.")] = "float64",
    peer: Annotated[list[str] | None, typer.Option(help="Only these peers.")] = None,
) -> None:
    """Time matrix functions and equations. For one large matrix, give --count 1 --n 1000."""
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.environ.setdefault("PJRT_NPROC", SPARE_JAX_THREADS)
    ours, peers, sizes = with_phi(device), {}, n or [2, 4, 8]
    for name in peer or PEERS:
        try:
            peers[name] = PEERS[name](device)
        except (ImportError, RuntimeError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
    print("| op |", *(f"n = {size}: Phi, ms; speed-up |" for size in sizes), "geometric mean |")
    print("|---|" + "--:|" * (len(sizes) + 1))
    for name in op or PROBLEMS:
        cells, ratios = [], []
        for size in sizes:
            inputs = draw(PROBLEMS[name].kinds, count, size, dtype)
            own, others = _seconds(ours, name, inputs, _WARM_CALLS), _of_peers(peers, name, inputs)
            if not others:
                cells.append(f"{1e3 * own:,.2f}")
                continue
            best, fastest = min(others)
            if best < BEHIND * own:  # so close that the machine's changing speed would show
                calls = [_bound(each, name, inputs) for each in (ours, peers[fastest])]
                own, best = taking_turns(calls, 0)
            ratios.append(best / own)
            cells.append(f"{1e3 * own:,.2f}; {ratios[-1]:,.2f}x {fastest}")
        mean = f"{statistics.geometric_mean(ratios):,.2f}x" if ratios else "no peer"
        print(f"| `{name}` |", *(f"{cell} |" for cell in cells), f"{mean} |", flush=True)


def _of_peers(peers: dict[str, Peer], op: str, inputs: list[Any]) -> list[tuple[float, str]]:
    found, count = [], len(inputs[0])
    for name, peer in peers.items():
        try:
            for part in sorted({min(count, 16**k) for k in (1, 2, 3)} | {count}):
                if op not in peer.functions:
                    break
                seconds = _seconds(peer, op, [x[:part] for x in inputs], 1)
                if seconds > _SLOW_SECONDS or part == count:
                    found.append((seconds * count / part, name))
                    break
        except Exception as error:
            print(f"{name} is left out of {op}: {error!r:.100}", file=sys.stderr)
    return found


def _bound(peer: Peer, op: str, inputs: list[Any]) -> Callable[[], Any]:
    arrays = list(map(peer.put, inputs))

    def call() -> Any:
        peer.wait(result := peer.functions[op](*arrays))
        return result

    return call


def _seconds(peer: Peer, op: str, inputs: list[Any], warm_calls: int) -> float:
    """Return the median time of a call, having checked the result for two of its items."""
    call, times = _bound(peer, op, inputs), []
    while len(times) < warm_calls + 5 and (len(times) < 3 or sum(times[1:]) < 2 * _WARM_SECONDS):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    for i in 0, -1:
        results = [
            peer.get(y[i]) for y in (result if isinstance(result, tuple | list) else [result])
        ]
        got, want = PROBLEMS[op].sides(*(x[i] for x in inputs), *results)
        if not abs(got - want).max() <= np.finfo(inputs[0].dtype).eps ** 0.45 * np.abs(want).max():
            raise WrongResultError(op)
    return statistics.median(times[1:][-5:])
