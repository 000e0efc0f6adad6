"""A kernel goes on after a bad index, and computes idle lanes and branches. None may do harm.

The inputs border on pages that cannot be read, so a stray load ends the process.
"""

import ctypes
import mmap
import os

import numpy as np
import pytest
from compiled import assert_fused, kernel_runs
from support import each

import phi

pytestmark = [
    pytest.mark.usefixtures("each_target"),
    pytest.mark.skipif(os.name != "posix", reason="needs mprotect"),
]
PLACES, ITEMS = 70, 67


def fenced(x, at_end=True):
    page = mmap.PAGESIZE
    room = -(-x.nbytes // page) * page
    memory = mmap.mmap(-1, room + 2 * page)
    start = np.frombuffer(memory, np.uint8).ctypes.data
    for fence in start, start + page + room:
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence), ctypes.c_size_t(page), 0) == 0
    copy = np.ndarray(x.shape, x.dtype, memory, page + at_end * (room - x.nbytes))
    copy[...] = x
    return copy


def walk(table, at):
    return phi.scan(lambda i, _: (table[i], None), at, length=3)[0]


USES = {
    "gather": lambda table, at: table[at],
    "gather twice": lambda table, at: table[table[at] + at - at % PLACES],
    "rows": lambda table, at: table.reshape(PLACES, 1)[at] * 2,
    "scatter": lambda table, at: phi.index_add(table, at, table[:ITEMS]),
    "scan": walk,
    "each step": lambda table, at: phi.scan(lambda c, i: (c + table[i], None), 0, at)[0],
    "scratch": lambda table, at: phi.vmap(lambda i: (table * i)[i])(at),
    "gradient": lambda table, at: phi.grad(lambda t: phi.sum(t[at] ** 2))(table * 1.0),
}


@each("use", USES.values(), ids=USES)
def test_a_bad_index_touches_no_memory(use):
    good, compiled = np.arange(ITEMS), phi.jit(use)
    table = np.arange(PLACES)[::-1]
    assert_fused(use, fenced(table), fenced(good))
    for bad in PLACES, -PLACES - 1, 2**40, -(2**63), 2**63 - 1:
        for item in 0, -1:
            at = good.copy()
            at[item] = bad
            with kernel_runs() as finished, pytest.raises(IndexError):
                compiled(fenced(table, bad > 0), fenced(at))
            assert False in finished


@each("items", [1, ITEMS])
def test_an_idle_item_may_hold_any_index(items):
    def lookup(table, i):
        inside = (i >= 0) & (i < PLACES)
        return phi.cond(inside, lambda: phi.tensor(table)[i], lambda: i)

    def chase(table, i):
        return phi.while_loop(lambda i: (i >= 0) & (i < PLACES), lambda i: phi.tensor(table)[i], i)

    def from_float(table, i):
        x = 1 / (i * 1.0 - PLACES) * (i - PLACES) * i  # NaN for one item
        return phi.cond(
            abs(x) < PLACES - 1, lambda: phi.tensor(table)[phi.cast(x, "int64")], lambda: i
        )

    table = np.append(np.arange(1, PLACES), 2**40)
    at = np.resize([PLACES, 3, -(2**50), 2**62, PLACES - 1, -PLACES - 1], items)
    for function in lookup, chase, from_float:
        with np.errstate(all="ignore"):
            assert_fused(phi.vmap(function, (None, 0)), fenced(table), fenced(at))


@each("dtype", ["int8", "int32", "int64", "uint64"])
@each("items", [1, ITEMS])
def test_no_division_of_integers_traps(dtype, items):
    def divide(x, y):
        return x // y, x % y, phi.cond(y, lambda: x // y, lambda: x)

    x = np.resize(np.array([np.iinfo(dtype).min, 7], dtype), items)
    for divisors in [0], [-1], [3, 0, -1]:
        y = np.resize(np.array(divisors).astype(dtype), items)
        with np.errstate(all="ignore"):
            assert_fused(phi.vmap(divide), fenced(x), fenced(y))


@each("at_end", [False, True])
@each("dtype", ["bool", "float32", "complex128"])
def test_a_ragged_batch_reads_nothing_beside_its_arrays(dtype, at_end):
    def function(x):
        steps = phi.scan(lambda c, row: (c * row, c), x[0], x, reverse=True)
        return x[::-1, ::-1] * x, x.sum(0), x.sum(1), x.T * x[:, -1], x[1:, 1::2] * x[0, 0], steps

    x = np.random.default_rng(0).uniform(-1, 1, (19, ITEMS)).round(1).astype(dtype)
    assert_fused(function, fenced(x, at_end))
