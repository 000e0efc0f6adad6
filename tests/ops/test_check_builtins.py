"""Every built-in op passes check_op, on each backend, with every one of its kernels run."""

from support import each, usually

import phi
from phi.testing import check_op, checker, suite

NO_GRADIENT = "schur complex_schur triangular_sqrt triangular_log triangular_sylvester".split()
# These iterate, or compile much code. Usually they are transformed in one case, and not under jit.
SLOW = """
    eig eigvals eigh_generalized sqrtm logm fractional_matrix_power matrix_derivative polar
    solve_sylvester solve_continuous_lyapunov solve_discrete_lyapunov solve_continuous_are
    solve_discrete_are riccati tridiagonal_solve cholesky_update
""".split()


@each("op", suite.builtin_ops())
def test_builtin(op, backend, monkeypatch):
    def one_case(finite, is_first, all_cases=checker._for_jit):
        return all_cases(finite, is_first)[:is_first]

    def first(*args, finite=checker.Checker._finite):
        return finite(*args)[:1]

    if op in usually(SLOW, ()):
        monkeypatch.setattr(checker.Checker, "_finite", first)
        monkeypatch.setattr(checker, "check_jit", lambda *_: None)
    monkeypatch.setattr(checker, "_for_jit", usually(one_case, checker._for_jit))
    report = check_op(op, backend=backend.name, quick=True)
    kernels = [kernel for kernel in phi.registry.kernels(op) if kernel.backend == backend.name]
    keys = [(k, name) for k in kernels for name in k.dtypes if name != "bfloat16"]
    assert report.kernels >= {(op, k.name, k.backend, name) for k, name in keys}
    derivatives = ("gradient", "second-order gradient", "forward mode")
    assert any(reason.startswith(derivatives) for reason in report.unchecked) == (op in NO_GRADIENT)
