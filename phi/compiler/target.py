"""What the compiler needs of a backend, and what it must know about that backend's devices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple


class Target(NamedTuple):
    """`Backend.compiler` returns one. The defaults suit a CPU."""

    # From a `Kernel` to its function, which also has `inputs`, the Vars that it takes, and
    # `may_give_up`.
    compile: Callable[[Any], Any]
    # From an array, and a shape, strides and an offset into its elements in C order, to that view.
    view: Callable[[Any, tuple[int, ...], tuple[int, ...], int], Any]
    # Whether it takes thousands of items to keep a device busy, and a team can share an item.
    has_teams: bool = False
    most_nodes: int = 40_000  # in one kernel, which then takes some seconds to compile
    most_loops: int = 50  # one after another, in one kernel
    unrolled_per_loop: int = 30_000  # nodes
    unrolled_work: int = 4096  # for one product or factorisation
    unrolled_elements: int = 32  # where each is used once, so that registers gain little
    library: frozenset[str] = frozenset()  # the functions of `elementary` that it has itself
