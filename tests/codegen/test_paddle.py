"""Phi's own dialect: entries as Paddle writes them, and its files in PHI_PADDLE_YAML."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import Backend, assert_close, check_gradients, each, host, output_of, rand

import phi
from phi import Meta
from phi.codegen import check_spec
from phi.core.dispatch.registry import get_op
from phi.errors import InvalidArgument, InvalidType, PreconditionNotMet, SpecError, Unimplemented
from phi.infermeta import paddle
from phi.library import environment

CPU = Backend("cpu")
# Made-up ops, with the spacing and the spellings of Paddle's files.
SPEC = """
- op : damp
  args : (Tensor x,  Tensor bias, float lambda=1.0f/2, Scalar(int) ring = 0L, IntArray tags={})
  output : Tensor (out)
  infer_meta :
    func : UnchangedInferMeta
    param : [x]
    spmd_rule : ElementwiseUnaryInferSpmd
  kernel :
    func : damp {dense, dense -> dense}
           damp_sr {selected_rows, dense -> selected_rows}
    param : [x, bias, lambda]
    data_type : x
  optional : bias
  inplace: (x->out)
  backward : damp_grad
  traits : pir::SideEffectTrait

- backward_op : damp_grad
  forward : damp (Tensor x, Tensor bias, float lambda, Scalar ring, IntArray tags) -> Tensor(out)
  args : (Tensor x, Tensor bias, Tensor out_grad, float lambda, int axis = -1)
  output : Tensor(x_grad), Tensor(bias_grad)
  infer_meta :
    func : GeneralBinaryGradInferMeta
    param : [x, bias]
  kernel :
    func : damp_grad
    data_type : out_grad
  optional : bias
  no_need_buffer : x
  backward : damp_double_grad

- backward_op : damp_double_grad
  forward : damp_grad (Tensor x, Tensor bias, Tensor grad_out, float lambda, int axis)
    -> Tensor(grad_x), Tensor(grad_bias)
  args : (Tensor grad_x_grad, Tensor grad_bias_grad, float lambda)
  output : Tensor(grad_out_grad)
  invoke : damp (grad_x_grad, grad_bias_grad, lambda)

- op : swap_
  args : (Tensor[] left, Tensor[] right)
  output : Tensor[](left_out){left.size()}, Tensor[](right_out){right.size()}
  infer_meta : {func : GeneralBinaryGradInferMeta}
  kernel : {func : swap, data_type : left}
  inplace : (left -> left_out), (right -> right_out)

- op : grow
  args : (Tensor x)
  output : Tensor(out), Tensor(slope)
  infer_meta : {func : GeneralBinaryGradInferMeta, param : [x, x]}
  kernel : {func : grow}
  intermediate : slope
  inplace : (x -> out)
  backward : grow_grad

- backward_op : grow_grad
  forward : grow (Tensor x) -> Tensor(out), Tensor(slope)
  args : (Tensor slope, Tensor out_grad)
  output : Tensor(x_grad)
  invoke : multiply( slope, out_grad)

- op : pick
  args : (Tensor mask, Tensor x)
  output : Tensor
  infer_meta : {func : UnchangedInferMeta, param : [x]}
  kernel : {func : pick}

- op : blur
  args : (Tensor x)
  output : Tensor
  infer_meta : {func : BlurInferMeta}
  kernel : {func : blur}
"""


@pytest.fixture
def library(load):
    def damp_grad(x, bias, out_grad, lambda_):
        assert not any(x.strides)
        return lambda_ * out_grad, None if bias is None else out_grad

    kernels = {
        "damp": lambda x, bias, lambda_: lambda_ * x + (0 if bias is None else bias),
        "damp_grad": damp_grad,
        "swap_": lambda left, right: (right, left),
        "grow": lambda x: (x * x, 2 * x),
        "pick": lambda mask, x: x * ~mask,
        "blur": lambda x: x,
    }
    library = load(SPEC)
    for name, kernel in kernels.items():
        phi.register_kernel(f"{load.name}.{name}", kernel, backend="any")
    return library


def test_pasted_entries_run(library, backend):
    x = rand(3, dtype="float32")
    assert_close(backend.call(library.damp, x), x / 2)
    assert_close(backend.call(library.damp, x, x, lambda_=2, ring=5, tags=[1]), 3 * x)
    assert_close(backend.call(library.grow, x), x * x)
    assert_close(backend.call(library.pick, x > 0, x), np.minimum(x, 0))


def test_pasted_entries_differentiate(library):
    check_gradients(CPU, lambda x, bias: library.damp(x, bias, 3) ** 2, rand(3), rand(3, seed=1))
    assert phi.grad(library.damp)(1.0) == 0.5
    assert phi.grad(library.grow)(3.0) == 6
    assert phi.jvp(library.grow, (3.0,), (1.0,))[1] == 6
    with pytest.raises(Unimplemented, match="never reads slope_grad"):
        phi.hessian(library.grow)(3.0)


def test_a_higher_order_entry_may_leave_out_the_terms_that_vanish(library):
    assert phi.grad(phi.grad(library.damp))(1.0) == 0


def test_a_shape_function_that_cannot_serve_says_so(library, load):
    with pytest.raises(Unimplemented, match=r"blur: .*BlurInferMeta.*infer_meta.shape"):
        library.blur(1.0)
    with pytest.raises(SpecError, match=r"spec.yaml:\d+: pick: unchanged takes \(x\)"):
        load(SPEC.replace(", param : [x]}", "}")).pick(True, 1.0)
    with pytest.raises(SpecError, match="did you mean 'UnchangedInferMeta'"):
        load(SPEC.replace("BlurInferMeta", "UnchangedInfer"))


def test_in_place_writes_into_an_array(library, backend):
    whole = backend.xp.arange(4.0)
    view = whole[::2]
    assert library.damp_(view, lambda_=3) is view
    assert library.grow_(whole) is whole
    assert host(whole).tolist() == [0, 1, 36, 9]
    assert library.grow_(Meta((None,), "float32")) == Meta((None,), "float32")
    assert {"damp_", "grow_", "swap_"} == {name for name in dir(library) if name.endswith("_")}


def test_in_place_rebinds_one_tensor(library):
    x = phi.tensor([1.0, 2.0])
    alias = x.detach()
    assert library.grow_(x) is x
    assert (x.tolist(), alias.tolist()) == ([1, 4], [1, 2])
    bias = phi.tensor([0.0, 0.0], requires_grad=True)
    library.damp_(x, bias).sum().backward()
    assert bias.grad.tolist() == [1, 1]


def test_in_place_results_may_be_the_other_inputs(library):
    a, b, c, t = np.zeros(1), np.ones(1), np.full(1, 2.0), phi.tensor([3.0])
    library.swap_([a], [b])
    assert library.swap_([t], [c]).left_out[0] is t
    c += 10
    assert [x.item() for x in (a, b, c, t)] == [1, 0, 13, 2]


def test_in_place_refuses_what_it_would_spoil(library):
    x = phi.tensor([2.0], requires_grad=True)
    with pytest.raises(PreconditionNotMet, match="grow_: x requires a gradient"):
        library.grow_(x)
    with pytest.raises(PreconditionNotMet, match="requires a gradient"):
        phi.grad(library.grow_)(2.0)
    with pytest.raises(PreconditionNotMet, match="plain array x cannot record"):
        library.damp_(np.ones(1), x)
    with pytest.raises(InvalidArgument, match="read-only"):
        library.grow_(CPU.array([1.0]))
    with pytest.raises(InvalidType, match="got list"):
        library.grow_([1.0])
    with pytest.raises(InvalidArgument, match="runs the kernels of"):
        phi.register_kernel(library.grow_, lambda x: x, backend="cpu")
    with phi.no_grad():
        library.grow_(x)
    assert (x.item(), x.requires_grad) == (4, True)


def test_in_place_stores_all_results_or_none(load):
    spec = """
        - op: both_
          args: (Tensor x, Tensor y)
          output: Tensor(a), Tensor(b)
          invoke: (x + 1, x + y)
          inplace: (x -> a), (y -> b)
    """
    both_, x = load(spec).both_, np.ones(2)
    for y, message in [(np.ones(1), "cannot store shape"), (np.ones(2, int), "cannot store float")]:
        with pytest.raises(phi.errors.PhiError, match=message):
            both_(x, y)
    assert x.tolist() == [1, 1]


def f32(*shape):
    return Meta(shape, "float32")


def resized(layout="NCHW", sizes=(0, 0, 0), scale=(), out_size=None):
    return f32(2, 3, 10, 5), out_size, [], None, layout, *sizes, scale, "bilinear", True, 1


@each(
    "name,arguments,result",
    [
        ("Unchanged", [f32(None, 2)], f32(None, 2)),
        ("StridedUnChanged", [f32(2)], f32(2)),
        ("AllReduce", [f32(2)], f32(2)),
        ("GeneralUnaryGrad", [f32(2)], f32(2)),
        ("GeneralBinaryGrad", [f32(2), None], (f32(2), None)),
        ("GeneralTernaryGrad", [f32(1), f32(2), f32(3)], (f32(1), f32(2), f32(3))),
        ("GradSameWithX", [Meta((2, 3), "int32"), f32(6)], f32(2, 3)),
        ("Elementwise", [f32(None, 1, 2), f32(4, 3, 1)], f32(4, 3, 2)),
        ("Compare", [f32(2, 1), f32(3)], Meta((2, 3), bool)),
        ("RealAndImag", [Meta((2,), "complex64")], f32(2)),
        ("Reduce", [f32(2, 3, 4), (-1, 0), True], f32(1, 3, 1)),
        ("Reduce", [f32(2, 3), (), False], f32()),
        ("Reduce", [f32(), (-1,), False], f32()),
        ("Interpolate", resized(sizes=(0, 7, 8)), f32(2, 3, 7, 8)),
        ("Interpolate", resized("NHWC", scale=(1.5, 0.7)), f32(2, 4, 7, 5)),
        ("Interpolate", resized(out_size=Meta((2,), "int32")), f32(2, 3, None, None)),
    ],
)
def test_phis_shape_functions(name, arguments, result):
    assert paddle.FUNCTIONS[f"{name}InferMeta"](*arguments) == result


@each("options", [{}, {"scale": (2.0,)}, {"scale": (1.0, -1.0)}, {"layout": "HW"}])
def test_interpolate_refuses_bad_sizes(options):
    with pytest.raises(InvalidArgument):
        paddle.interpolate(*resized(**options))


# Made-up ops again, with what only Paddle's fused, sparse, static and strings files have.
OTHER_FILES = """
- op : fuse
  args : (Tensor x, Tensor y, int seed = true)
  output : Tensor(x_out), Tensor(y_out)
  infer_meta : {func : GeneralBinaryGradInferMeta, param : [x, y]}
  kernel : {func : fuse, data_type : FuseKernelKey, force_backend : seed}
  inplace : (x -> x_out, y -> y_out)
  support_dygraph_mode : true
  interfaces : one
  interfaces : two
  backward : fuse_grad
- backward_op : fuse_grad
  forward : fsue (Tensor x, Tensor y) -> Tensor(x_out), Tensor(y_out)
  args : (Tensor x_out_grad)
  output : Tensor(x_grad)
  kernel : {func : fuse_grad}
- op : total
  args : (Tensor x, IntArray axis)
  output : Tensor
  infer_meta : {func : ReduceInferMeta, param : [x, axis, true]}
  kernel : {func : total}
- op : thin
  args : (Tensor x)
  output : Tensor(out)
  infer_meta : {func : "sparse::ThinInferMeta"}
  kernel :
    func : thin_coo{sparse_coo -> sparse_coo}, thin_csr{sparse_csr -> dense}
- op : shout
  args : (Tensor x)
  output : Tensor(out@StringTensor)
  kernel : {func : strings_shout}
- op : post
  args : (Tensor in)
  output :
  kernel : {func : post}
- op : wait
  args : (Tensor x)
  output : Tensor(out)
  kernel : {func : wait}
- op : slot
  args : (str name)
  output : Tensor(out)
  traits : pir::ImmutableLayoutTrait
- backward_op : total_grad
  forward : total (Tensor x, IntArray axis) -> Tensor(out)
  args : (Tensor out_grad, IntArray dims)
  output : Tensor(x_grad)
  kernel : {func : total_grad, param : [out_grad, axis]}
"""


def test_what_has_a_meaning_in_the_other_files_is_read_and_the_rest_is_named(load, tmp_path):
    library = load(OTHER_FILES)
    assert dir(library) == ["fuse", "fuse_", "thin", "total", "wait"]
    warnings = check_spec([str(tmp_path / "spec.yaml")], environment()).warnings
    reasons = {
        "fuse_grad": "forward names 'fsue'",
        "thin": "sparse tensors",
        "shout": "arrays of strings",
        "post": "no output",
        "slot": "static graphs",
        "total_grad": "kernel.param has 'axis'",
    }
    assert [warning.op for warning in warnings] == list(reasons)
    assert all(reasons[warning.op] in warning.message for warning in warnings)
    assert library.total(f32(2, 3), [0]) == f32(1, 3)
    phi.register_kernel(library.fuse, lambda x, y, seed: (x + seed, x + y), backend="cpu")
    x, y = np.ones(1), np.full(1, 5.0)
    library.fuse_(x, y)
    assert (x, y) == (2, 6)
    with pytest.raises(Unimplemented, match="no backward rule"):
        phi.grad(lambda x: library.fuse(x, x)[0])(1.0)
    for op, message in (library.thin, "sparse::ThinInferMeta"), (library.wait, "no infer_meta"):
        with pytest.raises(Unimplemented, match=message):
            op(x)


@pytest.fixture(scope="module")
def files():
    if not (folder := os.environ.get("PHI_PADDLE_YAML")):
        pytest.skip("PHI_PADDLE_YAML does not name the folder of Paddle's ops.yaml")
    names = ("ops", "backward", "dygraph_ops", "dygraph_backward")
    return [str(Path(folder, f"{name}.yaml")) for name in names]


@pytest.fixture(scope="module")
def real(files, tmp_path_factory):
    """All of Paddle's entries as a library. Its first file is empty, so it can be unloaded."""
    first = tmp_path_factory.mktemp("paddle") / "paddle.yaml"
    first.write_text("[]")
    yield phi.load(first, *files)
    phi.load(first)


@pytest.fixture(scope="module")
def entries(files):
    return check_spec(files, environment()).library.ops


def test_paddles_files_lint(files):
    report = json.loads(output_of("-m", "phi", "lint", "--json", *files))
    assert (report["ops"], report["backward_ops"], report["errors"]) == (505, 379, [])
    for dangling in ("add_n_grad", "pull_sparse_v2_grad", "push_gpups_sparse", "copy_to_impl"):
        assert dangling in str(report["warnings"])


def test_the_most_used_shape_functions_are_ported(files):
    text = "".join(Path(file).read_text(encoding="utf-8") for file in files)
    uses = Counter(re.findall(r"^ +func ?: *(\w+InferMeta)\b", text, re.MULTILINE))
    assert {name for name, count in uses.items() if count > 3} < set(paddle.FUNCTIONS) <= set(uses)


def test_every_entry_with_a_ported_shape_function_runs(real, entries):
    def sevens(ctx, *inputs, **attributes):
        metas = iter(ctx.outputs)
        outputs = [
            [np.full(meta.shape, 7, meta.dtype) for meta in metas]
            if output.is_list
            else np.full((meta := next(metas)).shape, 7, meta.dtype)
            for output in get_op(ctx.op).outputs
        ]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    shape = (1, 2, 3, 4)
    by_kind = {"bool": False, "str": "NCHW", "dtype": "float64", "int[]": [0], "float[]": [1]}
    by_name = {"shape": shape, "out_h": 2, "out_w": 2, "dtype": "float64"}
    ported = [op for op in entries if op.infer_meta and op.infer_meta.function]
    assert len(ported) > 400
    for op in ported:
        arguments = {
            x.name: [np.zeros(shape)] * 2 if x.is_list else np.zeros(shape)
            for x in op.signature.inputs
        }
        if op.infer_meta.function.target.endswith(":interpolate"):
            arguments |= dict.fromkeys(list(arguments)[1:])
        for item in op.signature.attributes:
            if not item.has_default or item.name in by_name:
                arguments[item.name] = by_name.get(item.name, by_kind.get(item.kind, 1))
        function = getattr(real, op.name)
        with phi.register_kernel(function, sevens, backend="cpu"):
            results = get_op(function).flatten_result(function(**arguments))
        assert all(y.size and y.all() for y in results), op.name


def test_paddles_tanh_to_third_order(real):
    def double_grad(out, grad_out, grad_x_grad):
        return -2 * out * grad_out * grad_x_grad, (1 - out**2) * grad_x_grad

    def triple_grad(out, grad_out, grad_x_grad, out_new_grad, grad_out_grad_grad):
        a, b = (0 * out if grad is None else grad for grad in (out_new_grad, grad_out_grad_grad))
        return (
            -2 * grad_x_grad * (grad_out * a + out * b),
            -2 * out * grad_x_grad * a,
            -2 * out * grad_out * a + (1 - out**2) * b,
        )

    kernels = {
        "tanh": np.tanh,
        "tanh_grad": lambda out, out_grad: (1 - out**2) * out_grad,
        "tanh_double_grad": double_grad,
        "tanh_triple_grad": triple_grad,
    }
    for name, kernel in kernels.items():
        phi.register_kernel(f"paddle.{name}", kernel, backend="cpu")
    t = np.tanh(0.3)
    assert phi.grad(phi.grad(phi.grad(real.tanh)))(0.3) == pytest.approx(
        (6 * t**2 - 2) * (1 - t**2)
    )
    assert real.tanh_(np.array([0.3])) == t


def test_what_paddle_keeps_in_cpp_fails_when_it_is_called(real):
    with pytest.raises(Unimplemented, match="CholeskyInferMeta"):
        real.cholesky(np.eye(2))
    with pytest.raises(SpecError, match=r"dygraph_ops.yaml:\d+: add_n: .*add_n_impl"):
        real.add_n([1.0])
