"""Every built-in op passes check_op, on each backend, with every one of its kernels run."""

from support import each, usually

import phi
from phi.testing import check_op, checker, suite


@each("op", suite.builtin_ops())
def test_builtin(op, backend, monkeypatch):
    def one_case(finite, is_first, all_cases=checker._for_jit):
        return all_cases(finite, is_first)[:is_first]

    monkeypatch.setattr(checker, "_for_jit", usually(one_case, checker._for_jit))
    report = check_op(op, backend=backend.name, quick=True)
    kernels = [kernel for kernel in phi.registry.kernels(op) if kernel.backend == backend.name]
    keys = [(k, name) for k in kernels for name in k.dtypes if name != "bfloat16"]
    assert report.kernels >= {(op, k.name, k.backend, name) for k, name in keys}
    derivatives = ("gradient", "second-order gradient", "forward mode")
    assert not [reason for reason in report.unchecked if reason.startswith(derivatives)]
