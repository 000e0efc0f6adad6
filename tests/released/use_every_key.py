"""Use each op of tests/stored/every_key, in a process of its own since it registers them."""

import sys

import numpy as np
import pytest

import phi

source, device = sys.argv[1:]
if source.endswith(".yaml"):
    lib = phi.load(source)
else:
    sys.path.insert(0, ".")
    import every_key as lib


def array(values, dtype="float64"):
    return phi.cast(phi.add(phi.zeros((), device=device), values), dtype)


def gradient(function, x):
    return phi.grad(lambda x: phi.real(function(x)).sum())(x).tolist()


x, a = array([1, -2, 3]), array([[1, 0, 2], [0, 1, 0]])

assert lib.project(a, x, 1.0).tolist() == [8, -1]
assert lib.project(phi.stack([a, 2 * a]), x).tolist() == [[7, -2], [14, -4]]
assert lib.project(phi.Meta((None, 2, 3), "float32"), x) == phi.Meta((None, 2), "float64")
assert gradient(lambda a: lib.project(a, x), a) == [[1, -2, 3]] * 2
assert gradient(lambda x: lib.project(a, x), x) == [1, 1, 2]
assert gradient(lambda a: lib.project(a, 1j * x), a + 0j) == [[-1j, 2j, -3j]] * 2

values, size = lib.head(1j * x, [True, True, False], 2, side="right")
assert (values.tolist(), values.dtype, size.tolist()) == ([2, 0], "float64", [3, 2])
with pytest.raises(phi.errors.InvalidArgument, match="side"):
    lib.head(x, [True] * 3, side="middle")

assert lib.moments(x)._fields == ("total", "squares", "positive")
assert gradient(lambda x: lib.moments(x).squares, x) == [2, -4, 6]
assert gradient(lambda x: sum(lib.moments(x)), x) == [3, -3, 7]
with pytest.raises(phi.errors.Unimplemented, match="doubled_grad"):
    phi.hessian(lambda x: lib.moments(x).squares)(x)

written = x / 4
assert lib.rounded_(written) is written
assert written.tolist() == [0, 0, 1]
assert lib.rounded(array([1], "int8")).dtype == "float16"
assert gradient(lambda x: lib.rounded(x) + x, x) == [1, 1, 1]
assert phi.testing.check_op(lib.rounded).ok

out, lifted = lib.below(y=x)
assert (out.tolist(), lifted.tolist()) == ([False, True, False], [1j, -2j, 3j])
assert lib.row_sum(a, 2.0).tolist() == [6, 2]
assert lib.leaky(x).tolist() == [1, -1, 3]
assert phi.explain("det", np.ones((1, 1), "float32")).kernel.priority == 10

assert lib.ramp((1, 2), device=device).tolist() == [[0, 1]]
assert lib.ramp(2, like=array([0], "float32")).dtype == "float32"
assert lib.glue([x, x[:1]]).tolist() == [1, -2, 3, 1]
assert phi.vmap(lambda row: lib.glue([row, row[:1]]))(a).tolist() == [[1, 0, 2, 1], [0, 1, 0, 0]]
assert gradient(lambda x: sum(lib.halves([x, 3 * x])), x) == [2, 2, 2]

assert lib.weighted(2, x, x, shift=1).tolist() == [5, -7, 13]
assert (lib.tail(x).tolist(), lib.tail(x, "last").tolist()) == ([-8, 12], [12])
assert phi.jvp(lib.centre, (x,), (array([3, 0, 0]),))[1].tolist() == [2, -1, -1]
assert lib.echo(a).tolist() == [1, 0, 2]

assert gradient(lambda x: lib.cube(x, lambda_=2), x) == [6, 24, 54]
with pytest.raises(phi.errors.Unimplemented, match="BlurInferMeta"):
    lib.blur(x)
with pytest.raises(phi.errors.SpecError, match="native_impl"):
    lib.native(x)
print("done")
