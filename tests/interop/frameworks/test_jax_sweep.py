"""Every built-in op through the JAX bridge, against the same call on NumPy arrays."""

import numpy as np
import pytest
from bridge_cases import Subject, cases_of, each_op, noise
from support import assert_close

import phi

jax = pytest.importorskip("jax")


@each_op
def test_values_and_derivatives_agree_with_phi_s_own(op):
    *_, case = cases_of(op)
    subject = Subject(case)
    wanted = [subject.outputs(*case.arrays)]
    outputs = (op.backward or op.composite) and subject.arrays and subject(*subject.arrays)
    if outputs:
        seeds, tangents = noise(outputs), noise(subject.arrays)
        gradients = phi.vjp(subject, *subject.arrays)[1](tuple(map(np.conj, seeds)))
        wanted += [list(map(np.conj, gradients)), phi.jvp(subject, subject.arrays, tangents)[1]]

    def all_three(*inputs):
        found, free = [subject.outputs(*inputs)], tuple(inputs[i] for i in subject.free)
        if outputs:
            found += [jax.vjp(subject, *free)[1](seeds), jax.jvp(subject, free, tangents)[1]]
        return found

    is_traceable = all(meta.is_known for meta in case.call.outputs if meta)
    with jax.enable_x64(True), jax.default_device(jax.devices("cpu")[0]):
        found = (jax.jit(all_three) if is_traceable else all_three)(*jax.device_put(case.arrays))
    for got, want in zip(jax.tree.leaves(found), jax.tree.leaves(wanted), strict=True):
        assert_close(np.asarray(got), want, ulps=4096)
