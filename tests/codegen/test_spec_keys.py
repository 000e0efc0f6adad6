"""Lines in `invoke`, `require`, a later `...`, arguments in `call`, other names, and the schema."""

import json
import pickle
import re

import numpy as np
import pytest
import scipy.linalg
import yaml
from support import ROOT, assert_close, check_gradients, dominant, each, output_of, rand

import phi
from phi import Meta
from phi.errors import InvalidArgument, NotFound, SpecError

SPEC = """\
- family: layers
  arg_docs: {x: The batch., out: A result.}
- op: norm
  arg_docs: {out: The rows with length 1.}
  aliases: [unit]
  args: (Tensor x, float eps = 0.0)
  output: Tensor(out), Tensor(length)
  invoke:
    parts: slogdet(x @ x.mT)
    square: square(x)
    length: sqrt(sum(square, -1) + eps) * parts[0]
    out: x / length[..., None]
- op: square
  deprecated: Write x * x.
  args: (Tensor x)
  output: Tensor
  invoke: x * x
  kernel: {dtypes: [floating]}
- op: pool
  args: (Tensor x, int k = 1)
  output: Tensor
  infer_meta:
    shape: (..., n) -> (..., m)
    where: {m: n // k}
    require:
      0 < k <= n: k must fit the row
      m * k == n: k must divide the row
  invoke: x.reshape([*x.shape[:-1], -1, k]).sum(-1)
- op: centre
  args: (Tensor x, Tensor scale)
  output: Tensor
  infer_meta: {shape: "(c, ...), (c, ...) -> (c, ...)"}
  kernel: {impls: [{backend: any, call: "kernels:centre"}]}
  backward:
    x_grad: centre(out_grad * scale.conj(), ones_like(scale))
    scale_grad: out_grad * centre(x, ones_like(scale)).conj()
- op: substitute
  args: (Tensor b, Tensor a, bool upper = false, float unused = 0)
  output: Tensor
  infer_meta: {shape: "(..., n), (..., n, n) -> (..., n)"}
  kernel:
    impls:
      - backend: cpu
        call: scipy.linalg:solve_triangular(a, b, lower=not upper, check_finite=false)
        batched: false
- kernel_for: square
  impls: [{backend: any, call: "xp:power(x, 4 / 2)", dtypes: [float32]}]
"""
KERNELS = """
def centre(x, scale):
    return scale * (x - x.mean(tuple(range(1, x.ndim)), keepdims=True))
"""


@pytest.fixture
def library(load):
    return load(SPEC, KERNELS)


@pytest.mark.filterwarnings("ignore:.*is deprecated")
def test_invoke_as_lines(library, backend):
    x = dominant(2, 3)
    out, length = backend.call(library.norm, x)
    assert_close(length, np.linalg.norm(x, axis=-1))
    assert_close(out, x / length[:, None])
    assert library.norm(Meta((2, 3), "float32")).length == Meta((2,), "float32")
    check_gradients(backend, lambda x: library.norm(x).out, x, order=1)


def test_requirements(library):
    assert library.pool([1, 2, 3, 4], 2).tolist() == [3, 7]
    assert library.pool(Meta((5, "n"), "int8"), 9).shape == (5, None)
    for k, message in [
        (0, "k must fit the row (needs 0 < k <= n, got k = 0, n = 4)"),
        (-1, "k must fit the row"),
        (3, "k must divide the row (needs m * k == n, got m = 1, k = 3, n = 4)"),
    ]:
        with pytest.raises(InvalidArgument, match=re.escape(f"pool: {message}")):
            library.pool(rand(4), k)


def test_dots_that_are_not_first_are_no_batch_for_vmap(library, backend):
    x, scale = rand(5, 2, 3, 4), rand(2, 1, 4)
    want = scale * (x - x.mean((2, 3), keepdims=True))
    assert_close(backend.call(phi.vmap(library.centre, (0, None)), x, scale), want)
    assert library.centre(Meta((2, None, 1), "float32"), scale).shape == (2, None, 4)
    check_gradients(backend, library.centre, x[0], scale, order=1)
    with pytest.raises(InvalidArgument, match="as many dims in each input, got 2 in x and 1 in"):
        library.centre(x[0], scale[:, 0])


def test_a_kernel_for_one_item_is_looped_over_later_dots(load, backend):
    spec = SPEC.replace('"kernels:centre"', '"xp:subtract(scale, x)", batched: false')
    op = load(
        spec.replace("(c, ...), (c, ...) -> (c, ...)", "(c, ...), (..., c) -> (c, ...)")
    ).centre
    x, y = rand(2, 3, 4), rand(1, 4, 2)
    assert_close(backend.call(op, x, y), np.moveaxis(y, -1, 0) - x)


def test_a_call_with_its_own_arguments(library):
    a, b = dominant(3, 3), rand(2, 3)
    for upper in (False, True):
        want = scipy.linalg.solve_triangular(a, b.T, lower=not upper).T
        assert_close(library.substitute(b, a, upper), want)
    assert np.isnan(library.substitute(b * np.nan, a)).all()
    with pytest.raises(NotFound, match="does not take unused"):
        library.substitute(b, a, unused=1)


def test_deprecation_and_aliases(library, load, write):
    with pytest.warns(DeprecationWarning, match=r"square is deprecated. Write x \* x.") as caught:
        assert_close(library.square(np.float32([3])), np.float32([9]))
    assert caught[0].filename == __file__
    assert pickle.loads(pickle.dumps(library.unit)) is library.norm
    assert "unit" in dir(library)
    impl = "{backend: cpu, call: 'builtins:divmod(x, 2)', dtypes: [int8]}"
    other = write("other.yaml", f"- {{kernel_for: {load.name}.unit, impls: [{impl}]}}")
    phi.load(other, name=f"{load.name}_other")
    assert phi.dispatch(f"{load.name}.unit", np.int8([7])) == (3, 1)
    phi.load(write("other.yaml", "[]"), name=f"{load.name}_other")


def test_arguments_are_described_by_the_op_or_else_its_family(library):
    text = " ".join(library.norm.__doc__.split())
    assert "Args: x: The batch. Returns: out: The rows with length 1." in text


@each(
    "old,new,line,message",
    [
        ("{out: The rows", "{outs: The rows", 4, "did you mean 'out'"),
        ("{x: The batch.,", "{x: The batch.}\n  related: [[norm, poll]]\n#", 3, "mean 'pool'"),
        ("[unit]", "[pool]", 3, "names another op"),
        ("    out: x /", "    outs: x /", 12, "no output uses the line 'outs'; did you mean 'out'"),
        ("    out: x / length[..., None]\n", "", 11, "no line gives 'out'"),
        ("parts: slogdet", "eps: slogdet", 9, "'eps' is an argument"),
        ("sum(square,", "sum(squares,", 11, "did you mean 'square'"),
        ("0 < k <= n:", "0 < k <= nn:", 26, "unknown dim 'nn'"),
        ("(c, ...), (c, ...) -> (c,", "(c, ...), (..., c?) -> (c,", 32, "optional"),
        ("not upper", "not uper", 44, "did you mean 'upper'"),
        ("(a, b,", "(a.T, b,", 44, "`a.T` is not allowed"),
        ("=false)", "=false)[0]", 44, "write the call's arguments as"),
        ("check_finite=", "lower=", 44, "a name of its own"),
        ("check_finite=", "check_fine=", 44, "solve_triangular takes .*check_fine"),
        ("power(x,", "power(y,", 47, "unknown argument 'y'"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is deprecated")
def test_a_mistake_is_reported_at_its_line(load, old, new, line, message):
    def use(library):
        library.substitute(rand(2), dominant(2, 2))
        library.square(np.float32(2))

    assert old in SPEC
    with pytest.raises(SpecError, match=message) as caught:
        use(load(SPEC.replace(old, new), KERNELS))
    assert caught.value.line == line


def test_a_generated_library_has_all_of_it(cli, write, tmp_path):
    write("kernels.py", KERNELS)
    cli("generate", write("lib.yaml", SPEC), "-o", "out")
    program = "import lib; print(lib.unit([[3.0, 4.0]]).out, lib.substitute([4.0], [[2.0]]))"
    assert output_of(program, cwd=tmp_path / "out") == "[[0.6 0.8]] [2.]"


def test_the_schema_takes_what_the_parser_does(cli, tmp_path):
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads(cli("schema").out)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    cli("new", "made")
    made = tmp_path / "made/src/made/made.yaml"
    named = re.match(r"# yaml-language-server: \$schema=(.*)", made.read_text())[1]
    assert json.loads((made.parent / named).read_text()) == schema
    for file in (made, ROOT / "ops.yaml", ROOT / "tests/stored/every_key/every_key.yaml"):
        validator.validate(yaml.load(file.read_bytes(), yaml.CSafeLoader))
    validator.validate(yaml.load(SPEC, yaml.CSafeLoader))
    for old, new in [
        ("aliases:", "alias:"),
        ("- op: pool", "- name: pool"),
        ("  args: (Tensor x)\n", ""),
        ("    require:", "    requires:"),
        ("batched: false", "batched: never"),
        ("[float32]", "[float23]"),
        ("- backend: cpu\n       ", "-"),
    ]:
        assert not validator.is_valid(yaml.load(SPEC.replace(old, new), yaml.CSafeLoader)), new
