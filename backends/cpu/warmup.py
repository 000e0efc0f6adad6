"""Everything that the CPU backend compiles, so that it can be done ahead of time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from phi.backends.cpu import lapack
from phi.backends.cpu.conditions import MIN_COMPILED_BATCH
from phi.backends.cpu.lanes import ALGORITHMS, driver, rows, strided, unrolled
from phi.backends.cpu.matmul import unrolled_columns
from phi.core.dtypes import DType, is_floating, limits_of


def steps(dtypes: Sequence[DType]) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield a name and a function for each piece. One that is on disk already is only loaded."""
    for dtype in dtypes:
        yield f"{dtype} tiles", partial(driver.driver, limits_of(dtype).bits)
        for name in ALGORITHMS:
            yield f"{dtype} {name.partition('.')[2]}", partial(driver.algorithm, name, dtype)
        for size in rows.VECTOR_BYTES:
            yield f"{dtype} matmul by rows", partial(rows.row_products, dtype, size)
        yield f"{dtype} LAPACK loops", partial(_run_every_routine, dtype)
        for size in unrolled_columns(dtype):
            yield f"{dtype} matmul of {size}", partial(unrolled.unrolled_products, dtype, size)
        if is_floating(dtype):
            for name in strided.OPERATIONS:
                yield f"{dtype} {name}", partial(strided.loop, name, dtype)


def _run_every_routine(dtype: DType) -> None:
    a = np.ones((MIN_COMPILED_BATCH, 1, 1), dtype)
    lapack.potrf(a, False)
    lapack.trsm(a, None, a.copy(), False, "N", False)
    lapack.permutation(lapack.getrf(a)[1], 1, False)
    lapack.orgqr(a, lapack.geqrf(a))
    lapack.eigh(a, True)
    lapack.svd(a, True, False)
