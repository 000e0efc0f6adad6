"""What only a fresh process can show: the cache, threads, fork, Ctrl-C and the switches."""

import os

import pytest
from support import ROOT, each, output_of

START = """
import hashlib, os, signal, threading
import numpy as np, phi

def loss(s, xs):
    return phi.scan(lambda c, x: (phi.sin(c * s + x), None), 0.0, xs)[0].sum()

def digest(steps, items):
    xs = np.random.default_rng(0).normal(size=(steps, items))
    results = phi.jit(phi.value_and_grad(loss))(0.5, xs)
    np.testing.assert_allclose(results, phi.value_and_grad(loss)(0.5, xs), rtol=1e-9)
    return hashlib.sha256(np.array(results).tobytes()).hexdigest()
"""


def test_the_cache_only_saves_time_and_threads_change_no_bit(tmp_path):
    def run(threads, folder=tmp_path):
        program = START + "print(digest(20, 20_001))"
        return output_of(program, PHI_CACHE_DIR=str(folder), PHI_NUM_THREADS=threads)

    def files():
        return {path: path.read_bytes() for path in tmp_path.iterdir()}

    first, saved = run("1"), files()
    assert saved
    for path, code in saved.items():
        path.write_bytes(code[:-200] + bytes(200))
    assert run("2") == first
    assert files() == saved
    assert run("2", next(iter(saved)) / "not a folder") == first


def test_a_new_batch_size_or_length_needs_no_new_code(tmp_path):
    program = f"""{START}
for steps, items in (20, 1000), (21, 1000), (20, 1003), (50, 20_000), (7, 64):
    digest(steps, items)
    print(len(os.listdir({str(tmp_path)!r})))
"""
    assert len(set(output_of(program, PHI_CACHE_DIR=str(tmp_path)).split())) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")
@each("threads", ["1", "2"])
def test_ctrl_c_ends_an_endless_loop_and_calls_go_on_after_fork(threads):
    program = f"""{START}
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.alarm(100)
grow = phi.jit(phi.vmap(lambda x: phi.while_loop(lambda y: y < 9, lambda y: 2 * y, x)))
for size in 1, 200_000:
    for endless in slice(None), 0, -1:
        x = np.ones(size)
        assert (grow(x) == 16).all()
        x[endless] = 0
        threading.Timer(0.03, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            grow(x)
        except KeyboardInterrupt:
            print("stopped")
if os.fork() == 0:
    os._exit(int(grow(np.ones(size))[-1] + phi.jit(phi.add)(x, 1)[-1]))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert output_of(program, PHI_NUM_THREADS=threads).split() == [*["stopped"] * 6, "17"]


def test_without_a_compiler_the_ops_run_one_by_one():
    program = f"""{START}
import sys
digest(3, 4)
print(phi.jit(loss).explain(0.5, np.ones(3)), "llvmlite" in sys.modules)
"""
    assert output_of(program, PHI_JIT="0") == "not compiled: the ops run one by one False"


def test_a_plug_in_backend():
    program = f"""{START}
import sys
sys.path.append({str(ROOT / "examples" / "plugin")!r})
from phi_metered.backend import MeteredBackend
phi.register_backend(MeteredBackend())

def function(s, xs):
    grow = lambda x: phi.while_loop(lambda y: y < 9, lambda y: y * (s + 1), x)
    return loss(s, xs) + phi.vmap(lambda x: phi.cond(x > 0, grow, phi.sin, x))(xs[0]).sum()

xs, compiled = np.array([[1.0, -1.0], [2.0, 3.0]]), phi.jit(phi.grad(function, 1))
on_device = phi.tensor(xs, device="metered")
got = compiled(0.5, on_device)
np.testing.assert_allclose(got.numpy(), phi.grad(function, 1)(0.5, xs))
print(got.device, compiled.explain(0.5, on_device))
"""
    assert output_of(program) == "metered not compiled: the ops run one by one"
