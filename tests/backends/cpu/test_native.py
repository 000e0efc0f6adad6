"""CPU kernels that a spec gives as C or C++."""

import os
import shutil
import subprocess
import threading

import numpy as np
import pytest
from support import assert_close, each, output_of, rand

import phi
from phi.errors import InvalidArgument, LinAlgError, SpecError

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

SPEC = """\
- op: matvec
  args: (Tensor a, Tensor x, Tensor bias = None, float scale = 1.0)
  output: Tensor(y)
  infer_meta:
    shape: (..., m, n), (..., n), (m) -> (..., m)
  kernel:
    impls:
      - {backend: cpu, native: "matvec.c:step"}
"""
# The C library has a `step` too.
SOURCE = """\
#include "limit.h"
int step(R scale, const T *restrict a, T const *x, const T *bias, T *y, int m, long n, int batch) {
  for (int item = 0; item < batch; ++item, a += m * n, x += n, y += m) {
    for (int i = 0; i < m; ++i) {
      for (int j = 0; j < n; ++j) y[i] += scale * a[i * n + j] * x[j];
      if (bias) y[i] += bias[i];
    }
    if (x[0] == LIMIT) return 7;
  }
  return 0;
}
"""
ONE = """\
- op: f
  args: (Tensor x)
  output: Tensor
  infer_meta: {shape: "%s"}
  kernel: {impls: [{backend: cpu, %s}]}
"""


@pytest.fixture
def matvec(load, write):
    def matvec(old="", new=""):
        assert old in SPEC + SOURCE
        write("limit.h", "#define LIMIT 99")
        write("matvec.c", SOURCE.replace(old, new))
        return load(SPEC.replace(old, new)).matvec

    return matvec


@pytest.fixture
def unary(load, write):
    def unary(source, options="", shape="(...) -> (...)", file="f.c"):
        write(file, source)
        return load(ONE % (shape, f'native: "{file}:f", {options}')).f

    return unary


@each("dtype", ["float32", "complex128"])
def test_parameters_are_filled_by_name(matvec, dtype):
    a, x = rand(3, 1, 4, 2, dtype=dtype).mT, rand(5, 8, dtype=dtype)[:, ::2]
    op, bias, want = matvec(), rand(2, dtype=dtype), (a @ x[..., None])[..., 0]
    assert_close(op(a, x), want)
    assert_close(op(a, x.astype(x.dtype.newbyteorder()), bias, scale=2), 2 * want + bias)
    assert_close(op(a[0, 0], x[0]), want[0, 0])
    assert op(a[:0], x).shape == (0, 5, 2)


def test_the_items_that_fail_are_found_and_the_others_kept(matvec):
    op, a, x = matvec(), rand(2, 2), rand(2, 40, 2)
    x[0, 3, 0] = x[1, 30, 0] = 99
    with pytest.raises(LinAlgError, match=r"\[0, 3\].*step returned 7") as caught:
        op(a, x)
    assert caught.value.indices == [(0, 3), (1, 30)]
    with phi.errstate(linalg="nan"):
        assert_close(op(a, x), np.where(x[..., :1] == 99, np.nan, x @ a.T))


def test_cpp_templates_and_exceptions(unary):
    source = """
        template <typename U> static void f(const U* x, U* out) {
          if (*x < 0) throw 1;
          *out = *x / 2;
        }
    """
    op = unary(source, "dtypes: [int64]", file="f.cpp")
    assert_close(op(np.array([[4, 9]])), [[2, 4]])
    with pytest.raises(LinAlgError, match=r"\[1\].*f threw"):
        op(np.array([1, -1]))


def test_a_batch_that_is_not_first_and_an_output_without_one(unary):
    source = "void f(const T *x, T *out, int n) { for (int i = 0; i < n; ++i) out[i] += i * x[i]; }"
    x = rand(3, 4, 5)
    want = np.arange(3)[:, None, None] * x
    assert_close(unary(source, shape="(n, ...) -> (..., n)")(x), np.moveaxis(want, 0, -1))
    assert_close(unary(source, shape="(n, ...) -> (n, ...)")(x), want)
    assert_close(unary(source, shape="(n, ...) -> (n)")(x), want.sum((1, 2)))


MEETING = """
    #include <unistd.h>
    static _Atomic int inside;
    void f(const T *x, T *out) {
      ++inside;
      for (int i = 0; i < *x && inside < 2; ++i) usleep(1000);
      *out = inside;
      if (*x < 100) --inside;
    }
"""


def test_threads_share_the_batch_unless_that_is_forbidden(unary, monkeypatch):
    monkeypatch.setenv("PHI_NUM_THREADS", "2")
    assert unary(MEETING)([20_000.0, 20_000.0]).tolist() == [2, 2]  # each waits for the other
    op, results = unary(MEETING + "int fresh;", "threads: false"), []
    callers = [threading.Thread(target=lambda: results.extend(op([9.0, 9.0]))) for _ in range(2)]
    for method in (threading.Thread.start, threading.Thread.join):
        list(map(method, callers))
    assert results == [1] * 4


def test_flags_libraries_and_the_cache(unary, write, tmp_path, monkeypatch):
    monkeypatch.setenv("PHI_CACHE_DIR", str(cache := tmp_path / "cache"))
    write("twice.c", "double twice(double x) { return 2 * x; }")
    subprocess.run("cc -shared -fPIC -o libtwice.so twice.c".split(), cwd=tmp_path, check=True)
    write("include/shift.h", "#define SHIFT 1")
    source = """
        #include <shift.h>
        double twice(double);
        void f(const T *x, T *out) { *out = SIGN twice(*x) + SHIFT; }
    """
    options = "flags: -Iinclude -DSIGN=-, link: [%s]"
    with pytest.raises(SpecError, match=r"twice.*`link`"):
        unary(source, options % "")(3.0)
    assert unary(source, options % "twice")(3.0) == -5
    kept = {path: path.stat().st_ino for path in cache.iterdir()}
    assert unary(source, options % "twice")(3.0) == -5
    assert {path: path.stat().st_ino for path in cache.iterdir()} == kept

    for path in kept:  # replaced, since this process has it mapped
        write("cut", "").write_bytes(path.read_bytes()[:3000])
        (tmp_path / "cut").replace(path)
    assert output_of("import phi; print(phi.load('spec.yaml').f(3.0))", cwd=tmp_path) == "-5.0"
    write("include/shift.h", "#define SHIFT 2")
    assert unary(source, options % "twice")(3.0) == -4
    monkeypatch.setenv("PHI_CACHE_DIR", os.devnull)
    assert unary(source, options % "twice.c")(3.0) == -4


@each(
    "old,new,message",
    [
        ("matvec.c:", "matvec.f:", "file.c:function or file.cpp"),
        ("matvec.c:", "matvek.c:", "cannot read .*did you mean 'matvec.c'"),
        ("int step", "float step", "no `void step` or `int step`"),
        ("backend: cpu", "backend: any", "needs `backend: cpu`"),
        ('native: "matvec.c:step"', "call: a:b, link: m", "`link` goes with `native`"),
        ("R scale,", "R scales,", "did you mean 'scale'"),
        ("T const *x", "T *x", "is an input"),
        ("const T *bias", "const float *bias", r"takes bias as `float\*`, but it is float64"),
        ("return 7", "return seven", r"(?s)fails for float64.*matvec.c:8:.*seven"),
    ],
)
def test_a_mistake_is_placed(matvec, old, new, message):
    with pytest.raises(SpecError, match=message) as caught:
        matvec(old, new)(rand(2, 2), rand(2), rand(2))
    assert (caught.value.line, caught.value.op) == (8, "matvec")


def test_no_compiler_and_a_number_that_does_not_fit(matvec, monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc")
    with pytest.raises(SpecError, match=r"(?s)spec.yaml:8: .*no compiler 'no-such-cc'.*set CC"):
        matvec()(rand(2, 2), rand(2))
    with pytest.raises(InvalidArgument, match="n=200 does not fit the `signed char`"):
        matvec("long n", "int8_t n")(rand(2, 200), rand(200))
