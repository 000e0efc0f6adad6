import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import assert_close, output_of, positive_definite

import phi


def test_eight_threads_call_differentiate_and_register_at_once(backend):
    a = positive_definite(300, 4, 4)
    log_determinant = phi.grad(lambda a: 2 * phi.log(phi.cholesky(a).diagonal(0, -2, -1)).sum())

    def work(number):
        size = 11 + number
        for _ in range(10):
            assert_close(backend.call(log_determinant, a * size), np.linalg.inv(a * size))
            options = {"backend": backend.name, "when": lambda x: x.shape == (size,)}
            with phi.register_kernel("negative", lambda x: x * size, **options):
                assert backend.call(phi.negative, np.ones(size))[0] == size
            assert backend.call(phi.negative, np.ones(size))[0] == -1
            x = backend.tensor([[-1.0]], requires_grad=True)
            if number % 2:
                with phi.no_grad(), phi.errstate(linalg="nan"):
                    assert not phi.cholesky(x).requires_grad
            else:
                assert (x * 2).requires_grad
                with pytest.raises(phi.errors.LinAlgError):
                    phi.cholesky(x)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_an_interrupt_deep_in_nested_transforms_leaves_no_state(error):
    def interrupted(x):
        with phi.no_grad(), phi.errstate(linalg="defer"), phi.cpu_fallback(), phi.profile():
            phi.cholesky(-phi.eye(2) * x)
            raise error

    with pytest.raises(error):
        phi.vmap(phi.hessian(interrupted))(np.ones(2))
    assert phi.grad(phi.grad(phi.exp))(0.0) == 1
    assert phi.core.dispatch.launch.instrument is None
    with pytest.raises(phi.errors.LinAlgError):
        phi.cholesky([[-1.0]])


def test_ever_changing_shapes_leave_memory_flat():
    program = """
        import gc, sys, numpy as np, phi
        def blocks_after(start, stop):
            for size in range(start, stop):
                phi.grad(lambda x: (x * 2).sum())(np.empty((size, 0)))
            gc.collect()
            return sys.getallocatedblocks()
        period = phi.core.dispatch.plans.MAX_PLANS
        first = blocks_after(0, 2 * period)
        print(blocks_after(2 * period, 8 * period) - first)
    """
    assert int(output_of(program)) < 3072  # under one object for each further shape
