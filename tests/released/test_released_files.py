"""Files that the last release wrote. They stand for those that users keep: never rewrite them."""

import pickle
from pathlib import Path

import numpy as np
from support import ROOT, assert_close, each, output_of

import phi

HERE = Path(__file__).parent
LIBRARY = ROOT / "tests" / "stored" / "every_key"


def stored(name):
    return pickle.loads((HERE / "pickles" / f"{name}.pickle").read_bytes())


def test_a_constant_tensor():
    x = stored("tensor")
    assert (type(x), x.requires_grad, x.grad) == (phi.Tensor, False, None)
    assert_close(x, [[1, 2]], "float32")


def test_a_leaf_keeps_its_gradient_and_adds_to_it():
    x = stored("leaf")
    assert (x.numpy().tolist(), x.requires_grad, x.grad.tolist()) == ([1, 2], True, [2, 4])
    x.sum().backward()
    assert x.grad.tolist() == [3, 5]


def test_a_meta():
    meta, fresh = stored("meta"), phi.Meta(("batch", None, 3), "complex64")
    assert (meta, hash(meta)) == (fresh, hash(fresh))
    assert phi.abs(meta) == phi.Meta(("batch", None, 3), "float32")


def test_an_op_and_a_result_tuple():
    assert stored("op") is phi.cholesky
    result = stored("result")
    assert type(result) is type(phi.slogdet(np.eye(1)))
    assert (result.sign.item(), result.logabsdet.item()) == (-1, 0)


def test_errors():
    linalg, spec, dtype, check = (
        stored(f"{x}_error") for x in ("linalg", "spec", "dtype", "check")
    )
    assert (type(linalg), linalg.indices) == (phi.errors.LinAlgError, [(1,)])
    assert str(linalg).startswith("cholesky: ")
    assert (type(spec), spec.file, spec.line, spec.op) == (phi.errors.SpecError, "a.yaml", 3, "f")
    assert str(spec) == "a.yaml:3: f: unknown key\na.yaml:7: g: missing key"
    assert {phi.errors.NotFound, phi.errors.InvalidType} <= set(type(dtype).__mro__)
    assert (type(check), check.report.seed) == (phi.testing.CheckError, 7)
    assert check.report.failures[0].message == "it broke"


def test_a_loaded_library_with_its_op_and_its_result():
    program = f"""
        import pathlib, pickle
        data = pathlib.Path({str(HERE / "pickles" / "library.pickle")!r}).read_bytes()
        library, centre, moments = pickle.loads(data)
        print(library.centre is centre, centre([1.0, 3.0]), moments.squares)
    """
    assert output_of(program, cwd=LIBRARY) == "True [-1.  1.] 5.0"


@each("source", ["every_key.py", "every_key.yaml"])
def test_a_generated_library_and_its_spec(source, backend):
    assert output_of(HERE / "use_every_key.py", source, backend.name, cwd=LIBRARY) == "done"
