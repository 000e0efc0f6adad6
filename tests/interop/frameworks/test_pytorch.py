"""The PyTorch bridge, on the CPU and, where there is one, on a GPU."""

import gc
import sys
import weakref

import numpy as np
import pytest
from bridge_cases import DROPOUT_KERNELS, DROPOUT_SPEC, layer, layer_cases
from support import assert_close, dominant, each, each_double, output_of, positive_definite, rand

import phi
from phi.errors import InvalidArgument, InvalidType, LinAlgError, Unimplemented

torch = pytest.importorskip("torch")
forward_ad = torch.autograd.forward_ad
same = torch.testing.assert_close
# Torch warns of its own use of torch.jit, and when its backward thread first calls cuBLAS.
pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning:torch", "ignore:Attempting to run cuBLAS"
)

SPEC = """
- op: sylvester
  args: (Tensor a, Tensor b, Tensor c)
  output: Tensor(x)
  infer_meta:
    shape: (..., m, m), (..., n, n), (..., m, n) -> (..., m, n)
  kernel:
    dtypes: [floating, complex]
    impls:
      - {backend: cpu, call: "scipy.linalg:solve_sylvester", batched: false}
  backward:
    c_grad: sylvester(a.mH, b.mH, x_grad)
    a_grad: -c_grad @ x.mH
    b_grad: -x.mH @ c_grad
- op: twins
  args: (Tensor x, Tensor scale)
  optional: scale
  output: Tensor(first), Tensor(second)
  infer_meta:
    shape: (...), (...) -> (...), (...)
  kernel:
    dtypes: [floating]
    impls:
      - {backend: any, call: "kernels:twins"}
- op: grow
  args: (Tensor x)
  output: Tensor(out), Tensor(slope)
  infer_meta: {shape: "(...) -> (...), (...)"}
  kernel: {impls: [{backend: cpu, call: "kernels:grow"}]}
  intermediate: slope
  inplace: (x -> out)
  backward:
    x_grad: slope * out_grad
- op: swap
  args: (Tensor[] left, Tensor[] right)
  output: Tensor[](first), Tensor[](second)
  infer_meta: {func: "kernels:swap"}
  kernel: {impls: [{backend: cpu, call: "kernels:swap"}]}
  backward:
    left_grad: second_grad
    right_grad: first_grad
"""
KERNELS = """
seen = []

def twins(x, scale):
    y = x * (2 if scale is None else scale)
    seen[:] = x, y
    return y, y

def grow(x): return x * x, 2 * x
def swap(left, right): return list(right), list(left)
"""


@pytest.fixture
def put(backend):
    device = {"cpu": "cpu", "gpu": "cuda"}[backend.name]
    return lambda values, grad=False: torch.tensor(values, device=device, requires_grad=grad)


@pytest.fixture
def library(load):
    return load(SPEC, KERNELS)


@pytest.fixture
def compiled():
    torch.compiler.reset()
    return lambda f, **options: torch.compile(
        f, **{"fullgraph": True, "backend": "aot_eager"} | options
    )


def loss(qr):
    """Build a loss that uses both factors, and not their signs."""

    def f(x):
        q, r = qr(x)
        return (q.abs() ** 3).sum() + (r.abs() ** 2).cos().sum()

    return f


ours, theirs = loss(phi.qr), loss(torch.linalg.qr)


def value_and_gradient(f, x):
    y = f(x)
    return y, *torch.autograd.grad(y, x)


def test_tensors_come_back_in_the_op_s_result_class(put):
    a = rand(3, 4, 2, dtype="float32")
    x = put(a)
    result = phi.qr(x)
    assert (type(result.q), result.q.device, result.q.requires_grad) == (type(x), x.device, False)
    for got, want in zip(result, phi.qr(a), strict=True):
        assert_close(got.numpy(force=True), want)


def test_nothing_is_copied(library, put):
    x = put(rand(4, 6)).T[1::2]
    first, second = library.twins(x)
    kernel = phi.registry.kernels(library.twins)[0].implementation.function
    seen = [a.data.ptr if x.is_cuda else a.ctypes.data for a in kernel.__globals__["seen"]]
    assert seen == [x.data_ptr(), first.data_ptr()]
    first.zero_()
    same(second, 2 * x)


@each_double
def test_gradcheck_and_gradgradcheck(put, dtype):
    x = put(rand(2, 3, 2, dtype=dtype), grad=True)
    options = {"fast_mode": True, "check_batched_grad": True}
    assert torch.autograd.gradcheck(phi.qr, x, check_forward_ad=True, **options)
    assert torch.autograd.gradgradcheck(phi.qr, x, check_fwd_over_rev=True, **options)


def test_a_user_s_op_has_gradients_batches_and_compiles(library, compiled):
    shapes = (2, 3, 3), (2, 2), (3, 2)
    inputs = a, b, c = [torch.tensor(dominant(*shape), requires_grad=True) for shape in shapes]
    x = library.sylvester(*inputs)
    same(a @ x + x @ b, c.expand(2, 3, 2))
    assert torch.autograd.gradcheck(library.sylvester, inputs, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(library.sylvester, inputs, fast_mode=True)
    same(torch.vmap(library.sylvester, (0, None, None))(*inputs), x)

    def f(c):
        return library.sylvester(a, b, c).square().sum()

    same(value_and_gradient(compiled(f), c), value_and_gradient(f, c))


def test_an_intermediate_output_is_saved_and_not_returned(library):
    x = torch.tensor(3.0, requires_grad=True)
    assert [y.item() for y in value_and_gradient(library.grow, x)] == [9, 6]
    assert torch.func.jvp(library.grow, (x,), (x,))[1] == 18
    with pytest.raises(InvalidType, match="grow_: x is a torch Tensor; call the op that returns"):
        library.grow_(x)


def test_a_second_derivative_through_an_intermediate_output_is_right_or_raises(library, load):
    x, func = torch.tensor(3.0), torch.func
    orders = [
        lambda f: func.grad(func.grad(f))(x),
        lambda f: func.hessian(f)(x),
        lambda f: func.jacrev(func.jacfwd(f))(x),
        lambda f: func.jacfwd(func.jacfwd(f))(x),
        lambda f: func.hessian(lambda x: func.vmap(f)(x).sum())(x[None]),
        lambda f: torch.autograd.functional.hessian(f, x),
    ]
    assert torch.autograd.functional.jvp(library.grow, x, x)[1] == 18
    assert func.jacfwd(func.vmap(library.grow))(x[None]) == 6
    for second in orders:
        with pytest.raises(phi.errors.Unimplemented, match="never reads slope_grad"):
            second(library.grow)
    whole = load(SPEC.replace("slope * out_grad", "slope * out_grad + 2 * slope_grad"))
    assert [second(whole.grow).item() for second in orders] == [2] * len(orders)


def test_a_call_with_no_tensor_input_does_not_drop_an_attribute_s_gradient():
    x = torch.tensor(2.0, requires_grad=True)
    for call in (lambda: phi.linspace(x, 3, 2), lambda: phi.pad([1.0], 1, constant_values=(x, 0))):
        with pytest.raises(InvalidType, match="this argument is a constant"):
            call()


def test_several_lists_go_in_and_come_out(library):
    a, b, c = (torch.full((n,), 1.0, requires_grad=True) for n in (1, 2, 3))
    first, second = library.swap([a], [b, c])
    assert [[len(y) for y in side] for side in (first, second)] == [[2, 3], [1]]
    (2 * first[1].sum() + 5 * second[0].sum()).backward()
    assert [x.grad.tolist() for x in (a, b, c)] == [[5], [0, 0], [2, 2, 2]]


def along(f):
    return lambda x: torch.func.jvp(f, (x,), (x.cos(),))[1]


TRANSFORMS = {
    "grad": torch.func.grad,
    "jvp": along,
    "jvp of jvp": lambda f: along(along(f)),
    "grad of jvp": lambda f: torch.func.grad(along(f)),
    "hessian": torch.func.hessian,
    "jacrev of jacrev": lambda f: torch.func.jacrev(torch.func.jacrev(f)),
    "jacfwd of jacfwd": lambda f: torch.func.jacfwd(torch.func.jacfwd(f)),
    "third order": lambda f: along(along(torch.func.grad(f))),
    "vmap of grad": lambda f: torch.vmap(torch.func.grad(f), 1, 2),
    "jvp of vmap of vmap": lambda f: along(torch.vmap(torch.vmap(lambda x: f(x[:, None])), 1)),
    "vectorised hessian": lambda f: (
        lambda x: torch.autograd.functional.hessian(f, x, vectorize=True)
    ),
}


@each("name", TRANSFORMS)
def test_transforms_agree_with_torch_s_own_op(put, name):
    x, transform = put(rand(2, 3, 2)), TRANSFORMS[name]
    same(transform(ours)(x).cpu(), transform(theirs)(x.cpu()))


def test_a_tangent_of_a_dual_tensor_can_be_differentiated(put):
    x = put(rand(3, 2), grad=True)

    def tangent(f):
        with forward_ad.dual_level():
            return forward_ad.unpack_dual(f(forward_ad.make_dual(x, x.cos()))).tangent

    same(*(value_and_gradient(lambda _, f=f: tangent(f), x) for f in (ours, theirs)))


def test_the_gradient_of_an_input_that_a_batch_shares(put):
    a, b = put(dominant(3, 3), grad=True), put(rand(3, 5))
    same(
        *(
            value_and_gradient(lambda a, f=f: torch.vmap(f, (None, 1))(a, b).sin().sum(), a)
            for f in (phi.solve, torch.linalg.solve)
        )
    )


def test_lazy_bits_and_odd_strides_are_read_as_the_values_they_stand_for(put):
    z = put(rand(3, 4, dtype="complex128"))
    views = z.conj(), z.conj().imag, z.mH, z[:1].expand(3, 4), z[1:, ::2], z[0, 0], z[:0]
    for x in (*views, z.real.as_strided((1, 4), (0, 2))):
        same(phi.exp(x), x.exp())
    x = z.clone().requires_grad_()
    same(*(torch.autograd.grad(f(x), x, z.conj()) for f in (phi.exp, torch.exp)))


@each(
    "view",
    [phi.real, phi.flip, phi.matrix_transpose, phi.diagonal, lambda x: phi.expand(x, (2, 3, 3))],
)
def test_what_numpy_would_return_as_a_view_is_safe_to_change(put, view):
    a = rand(3, 3)
    x = put(a, grad=True)
    y = view(x).mul_(2)
    y.sum().backward()
    assert_close(y.numpy(force=True), 2 * view(a))
    assert_close(x.numpy(force=True), a)
    assert_close(x.grad.numpy(force=True), phi.grad(lambda x: 2 * view(x).sum())(a))


def test_a_change_in_place_raises_only_if_the_gradient_reads_that_value(put):
    x = put(rand(3), grad=True)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        phi.exp(x).add_(1).sum().backward()
    inner = x * 1
    y = phi.sin(inner)
    inner.add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()
    phi.sin(x).add_(1).sum().backward()
    same(x.grad, x.cos())


def test_a_graph_is_freed_without_the_cycle_collector(put):
    x = put(rand(3), grad=True)
    gc.disable()
    try:
        unread = x * 2
        y = phi.exp(unread)
        references = weakref.ref(unread), weakref.ref(y)
        del unread
        assert references[0]() is None
        del y
        assert references[1]() is None
    finally:
        gc.enable()


def test_checkpointing_recomputes_what_was_saved(put):
    from torch.utils.checkpoint import checkpoint

    x = put(rand(4, 3), grad=True)
    found = value_and_gradient(lambda x: checkpoint(ours, x, use_reentrant=False), x)
    same(found, value_and_gradient(theirs, x))


def test_numbers_are_weak_and_lists_follow_the_tensor(put):
    x = put(np.float32([1, 2]), grad=True)
    for exponent in (2, 3.0, np.float32(4)):
        found = value_and_gradient(lambda x, n=exponent: phi.pow(x, n).sum(), x)
        same(found, value_and_gradient(lambda x, n=exponent: (x ** float(n)).sum(), x))
    same(phi.add([1.0, 2.0], x), 2 * x.double())
    same(phi.gather(x, np.array([1, 1])), x[[1, 1]])
    same(phi.clip(x, None, 1.5), x.clamp(max=1.5))


def test_a_numpy_operand_may_be_reused_before_the_backward_pass():
    x, weights = torch.ones(3, dtype=torch.float64, requires_grad=True), np.arange(3.0)
    y = phi.multiply(weights[::-1], x)
    weights[:] = 0
    y.sum().backward()
    assert x.grad.tolist() == [2, 1, 0]


def test_lists_of_tensors_go_in_and_come_out(put):
    x, constant = put(rand(2, 3), grad=True), put(rand(1, 3, dtype="float32"))
    pieces = phi.split(phi.concat([constant, x, x]), [1, 3])
    assert [piece.shape[0] for piece in pieces] == [1, 2, 2]
    pieces[1].square().sum().backward()
    same(x.grad, 2 * x)


def test_integer_constant_and_unused_outputs(put):
    x = put(dominant(3, 3), grad=True)
    out, pivots, _ = phi.lu(x)
    assert (out.requires_grad, pivots.requires_grad, pivots.dtype) == (True, False, torch.int32)
    assert not phi.stop_gradient(x).requires_grad
    identity = put(np.eye(3), grad=True)  # its eigenvectors have no gradient, but are not used
    phi.eigh(identity).w.sum().backward()
    same(identity.grad, identity)


def test_an_op_with_no_rule_raises_and_never_gives_zeros(library):
    x = torch.ones(2, requires_grad=True)
    with pytest.raises(Unimplemented, match="no backward rule gives x_grad"):
        library.twins(x).first.sum().backward()
    with pytest.raises(Unimplemented, match="no backward rule gives x_grad"):
        torch.func.jvp(library.twins, (x,), (x,))


@each("mode", ["no_grad", "inference_mode"])
def test_nothing_is_recorded_where_torch_records_nothing(put, mode):
    x = torch.nn.Parameter(put(rand(3)))
    with getattr(torch, mode)():
        y = phi.exp(phi.exp(x))
    assert (y.requires_grad, y.is_inference()) == (False, mode == "inference_mode")
    same(y, x.exp().exp())


def test_a_subclass_keeps_its_type_and_its_gradient(put):
    class Tagged(torch.Tensor):
        pass

    x = put(rand(3), grad=True)
    y = phi.sin(x.as_subclass(Tagged))
    y.sum().backward()
    assert type(y) is Tagged
    same(x.grad, x.cos())


def test_attributes_may_be_torch_s_dtypes_and_sizes(put):
    x = put(rand(2, 3))
    same(phi.cast(phi.reshape(x, x.T.shape), torch.float32), x.reshape(3, 2).float())


def test_failures_follow_errstate_in_both_directions(put):
    a = positive_definite(3, 2, 2)
    a[1] = -a[1]
    with pytest.raises(LinAlgError) as caught:
        phi.cholesky(put(a, grad=True))
    assert caught.value.indices == [(1,)]
    x = put(np.stack([np.diag([1.0, 2.0]), np.eye(2)]), grad=True)
    with pytest.raises(LinAlgError, match="repeated eigenvalues"):
        phi.eigh(x).v.sum().backward()
    with phi.errstate(linalg="nan"):
        assert phi.cholesky(put(a)).isnan().all((1, 2)).tolist() == [False, True, False]
        y = phi.eigh(x).v.sum()
    y.backward()
    assert x.grad.isnan().any((1, 2)).tolist() == [False, True]


def test_meta_tensors_and_metas_give_shapes():
    x = torch.empty(7, 5, 3, device="meta", requires_grad=True)
    q, r = phi.qr(x)
    assert (q.shape, r.shape, r.is_meta) == ((7, 5, 3), (7, 3, 3), True)
    r.sum().backward()
    assert x.grad.shape == x.shape
    assert phi.add(torch.ones(3), phi.Meta(("n", 1), "float64")) == phi.Meta(("n", 3), "float64")
    with pytest.raises(InvalidArgument, match=r"must be square .* got shape \(7, 5, 3\)"):
        phi.det(x)


@each(
    ("call", "error", "message"),
    [
        (lambda x: phi.qr(x.to(torch.float8_e5m2)), InvalidType, "qr: x is torch.float8.*cast it"),
        (lambda x: phi.qr(x.bfloat16()), InvalidType, "qr: no kernel for bfloat16"),
        (lambda x: phi.qr(x.half()), InvalidType, "qr: no kernel for float16"),
        (lambda x: phi.qr(x.to_sparse()), InvalidType, "qr: x must be a dense tensor"),
        (lambda x: phi.add(x, phi.tensor(1.0)), InvalidType, "add: y is a phi.Tensor"),
        (lambda x: phi.add(x, "one"), InvalidType, "add: y must be an array"),
        (lambda x: phi.add(x, np.ma.ones(2)), InvalidType, "add: y is a MaskedArray"),
        (lambda x: phi.sum([x, x]), InvalidType, "sum: x holds a torch Tensor; join"),
        (lambda x: phi.grad(phi.det)(x), InvalidType, "an argument is a torch Tensor"),
        (lambda x: phi.full_like(x, x.sum()), InvalidType, "fill_value is an attribute"),
        (lambda x: phi.qr(x, "thin"), InvalidArgument, "qr: mode must be one of"),
        (lambda x: phi.qr(x[0]), InvalidArgument, "qr: x must have shape"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.eye(2, requires_grad=True))


def test_inductor_compiles_forward_and_backward(put, compiled):
    """With no arithmetic of torch's own, this needs no C++ compiler."""
    x = put(rand(5, 3, 4), grad=True)

    def f(x):
        q = phi.qr(phi.multiply(phi.flip(x.mT, 0), 0.5)).q
        return phi.sum(phi.sin(phi.matrix_transpose(q)))

    fast = compiled(f, backend="inductor", options={"cpp.vec_isa_ok": False})
    same(value_and_gradient(fast, x), value_and_gradient(f, x))


def test_one_compilation_serves_every_batch_size_whatever_else_is_called(
    put, compiled, monkeypatch
):
    def f(a, b):
        return phi.solve(a, phi.qr(b).q).square().sum()

    fast = compiled(f, dynamic=True)
    for turn, size in enumerate((5, 6, 9)):
        a, b = put(dominant(size, 4, 4)), put(rand(size, 4, 3), grad=True)
        monkeypatch.setitem(sys.modules, f"imported_in_turn_{turn}", gc)
        with torch.compiler.set_stance("fail_on_recompile" if turn else "default"):
            found = value_and_gradient(lambda b, a=a: fast(a, b), b)
        same(found, value_and_gradient(lambda b, a=a: f(a, b), b))
    a, b = put(dominant(9, 4, 4)), put(rand(9, 4, 6))  # qr's shapes depend on min(m, n)
    same(fast(a, b), f(a, b))


def test_symbolic_sizes_and_numbers_as_arguments(compiled):
    def f(x, scale):
        return phi.multiply(phi.reshape(x, (x.shape[1], -1)), scale) + phi.add(x, x.shape[0]).sum()

    fast = compiled(f, dynamic=True)
    for shape, scale in [((2, 3), 0.5), ((2, 3), 1.5), ((4, 5), 1.5)]:
        x = torch.tensor(rand(*shape))
        same(fast(x, scale), f(x, scale))


@each("name", ["grad", "jvp", "jvp of jvp", "vmap of grad"])
def test_transforms_compile(compiled, name):
    x, transform = torch.tensor(rand(2, 3, 2)), TRANSFORMS[name]
    same(compiled(transform(ours))(x), transform(theirs)(x))


def test_forward_mode_inside_a_compiled_function(compiled):
    def f(x):
        with forward_ad.dual_level():
            return forward_ad.unpack_dual(phi.sin(forward_ad.make_dual(x, x))).tangent

    x = torch.tensor(rand(3))
    same(compiled(f)(x), x * x.cos())


def test_a_compiled_rule_knows_which_outputs_were_not_used(compiled):
    x = torch.eye(3, requires_grad=True)  # its eigenvectors have no gradient
    same(value_and_gradient(compiled(lambda x: phi.eigh(x).w.sum()), x), (x.trace(), x))


def test_a_size_that_only_values_can_tell_compiles(compiled):
    count = compiled(lambda x: phi.unique_all(x).values.sum())
    assert [count(torch.tensor(x)).item() for x in ([1, 1, 2], [1, 2, 3])] == [3, 6]


def test_calls_on_numpy_arrays_can_be_kept_from_the_compiler(compiled):
    a, x = dominant(3, 3), torch.tensor(rand(3))
    solve = torch.compiler.disable(phi.solve)
    same(
        compiled(lambda x: phi.sin(solve(a, x * 2)), fullgraph=False)(x), phi.solve(a, 2 * x).sin()
    )


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_an_exported_graph_holds_the_op_and_can_be_differentiated():
    class Model(torch.nn.Module):
        def forward(self, x):
            return ours(x)

    example, x = torch.tensor(rand(2, 4, 3)), torch.tensor(rand(5, 4, 3), requires_grad=True)
    exported = torch.export.export(Model(), (example,), dynamic_shapes=[{0: torch.export.Dim("n")}])
    same(value_and_gradient(exported.module(), x), value_and_gradient(theirs, x))
    with pytest.raises(Unimplemented, match=r"use torch\.export"):
        torch.jit.trace(Model(), example)


def test_a_library_that_is_loaded_again_is_traced_again(load):
    from torch.fx.experimental.proxy_tensor import make_fx

    x = torch.ones(2)
    for factor in (2, 3):
        twins = load(SPEC, KERNELS.replace("2 if", f"{factor} if")).twins
        same(make_fx(twins)(x, None)(x, None)[0], factor * x)


def test_torch_is_imported_by_the_user_and_the_first_call_may_be_compiled():
    program = """
        import sys, phi
        phi.add([1.0], 2)
        assert "torch" not in sys.modules
        import torch
        det = torch.compile(phi.det, fullgraph=True, backend="eager")
        det(torch.eye(2))
        with torch.compiler.set_stance("fail_on_recompile"):
            print(det(3 * torch.eye(2)).item())
    """
    assert float(output_of(program)) == pytest.approx(9)


def test_a_torch_that_is_too_old_is_refused_at_each_call():
    program = """
        import phi, torch
        for version in ("2.7.1+cu126", "1.13.1", "2.10.0a0+git5228986"):
            torch.__version__ = type(torch.__version__)(version)
            try:
                print(phi.exp(torch.zeros(())).item())
            except phi.errors.Unavailable as error:
                print(error)
    """
    first, second, third = output_of(program).splitlines()
    assert "need PyTorch 2.8 or later, but this is 2.7.1+cu126" in first
    assert "this is 1.13.1" in second
    assert third == "1.0"


def test_the_first_call_may_be_in_a_trace_that_starts_over():
    program = """
        import phi, torch
        def f(x, scale):  # the tracer starts over once it finds that the float must be fixed
            return phi.multiply(phi.exp(x), scale)
        fast = torch.compile(f, fullgraph=True, dynamic=True, backend="aot_eager")
        print(fast(torch.zeros(3), 0.5).sum().item())
    """
    assert float(output_of(program)) == pytest.approx(1.5)


def test_the_first_call_of_an_op_that_adapts_its_arguments_may_be_compiled():
    program = """
        import phi, torch
        def f(x):
            return phi.einsum("i,i", phi.eigh(x).w, phi.clip(phi.svd(x).s, 0.0, 2.0))
        print(torch.compile(f, fullgraph=True, backend="aot_eager")(3 * torch.eye(2)).item())
    """
    assert float(output_of(program)) == pytest.approx(12)


@each("dtype", [torch.bfloat16, torch.float16], ids=str)
def test_under_autocast_what_has_no_kernel_runs_in_float32(put, compiled, dtype):
    a = put(np.float32([[2, 0], [1, 3]]), grad=True)

    def through(cholesky):
        def f(a):
            with torch.autocast(a.device.type, dtype):
                gram = a @ a.T
                factor = cholesky(gram)
            assert (gram.dtype, factor.dtype) == (dtype, torch.float32)
            return factor.diagonal().log().sum()

        return f

    wanted = value_and_gradient(through(lambda x: torch.linalg.cholesky(x.float())), a)
    for f in through(phi.cholesky), through(phi.jit(phi.cholesky)), compiled(through(phi.cholesky)):
        same(value_and_gradient(f, a), wanted)
    with torch.autocast(a.device.type, dtype):
        assert phi.exp(a.to(dtype)).dtype == dtype
    with pytest.raises(InvalidType, match="float16"):
        phi.cholesky(a.to(dtype))


def test_bfloat16_reaches_the_ops_that_take_it(put, compiled):
    x = put(np.float32(rand(3, 600) + 1)).bfloat16().requires_grad_()

    def through(softmax, total):
        return lambda x: total(softmax(x.T[::2], 0) * x.T[::2]) + total(x)

    wanted = value_and_gradient(through(torch.softmax, torch.sum), x.float())
    f = through(phi.softmax, phi.sum)
    for function in f, compiled(f), phi.jit(f):
        same(value_and_gradient(function, x), [y.bfloat16() for y in wanted])
    assert phi.cast(x.float(), torch.bfloat16).equal(x)


@pytest.fixture
def dropping(load):
    return load(DROPOUT_SPEC, DROPOUT_KERNELS)


@each("name", ["layer", "marked_layer", "by_noise", "in_python"])
def test_the_gradient_of_a_random_composite_is_that_of_its_own_draw(dropping, put, name):
    op, x = getattr(dropping, name), put(rand(64) + 2, grad=True)
    y = op(x)
    (grad,) = torch.autograd.grad(y.sum(), x, create_graph=True)
    (second,) = torch.autograd.grad(grad.sum(), x)
    assert (0 < y.count_nonzero() < 64, dropping.draws(np.zeros(()))) == (True, 1)
    same((grad, second), (2 * y / x, 2 * y / x**2))
    y, tangent = torch.func.jvp(op, (x,), (x,))
    same(tangent, 2 * y)


@each("name", ["layer", "marked_layer"])
def test_torch_compile_neither_merges_nor_drops_nor_repeats_a_draw(dropping, put, compiled, name):
    op, x = getattr(dropping, name), put(rand(64) + 2, grad=True)
    f = compiled(lambda x: (op(x), op(x), op(x))[:2])
    f(x)
    before = dropping.draws(np.zeros(()))
    first, second = f(x)
    same(torch.autograd.grad((first + second).sum(), x)[0], 2 * (first + second) / x)
    assert (first.equal(second), dropping.draws(np.zeros(())) - before) == (False, 3)


def test_a_gradient_that_would_draw_again_raises(dropping, put, compiled):
    x = put(rand(64) + 2, grad=True)
    with pytest.raises(Unimplemented, match="would run an op with `pure: false` again"):
        dropping.reading(x).sum().backward()
    f = compiled(dropping.in_python)
    assert not f(x).equal(f(x))
    with pytest.raises(Unimplemented, match="would run an op with `pure: false` again"):
        f(x).sum().backward()
    with pytest.raises(Exception, match="mark it so too"):
        compiled(dropping.by_noise)(x)


def recursion(xp, scan):
    def f(a, weights):
        return scan(lambda p, w: (w * xp.sin(p @ a) + a * a.mT, None), a, weights)[0].real.sum()

    return f


def python_scan(step, carry, xs):
    for x in xs:
        carry, _ = step(carry, x)
    return carry, None


jitted, unrolled = phi.jit(recursion(phi, phi.scan)), recursion(torch, python_scan)


def test_a_compiled_function_is_one_node(put):
    inputs = put(rand(5, 2, 2), grad=True), put(rand(3), grad=True)
    y, wanted = jitted(*inputs), unrolled(*inputs)
    assert [node.variable for node, _ in y.grad_fn.next_functions if node] == list(inputs)
    same((y, *torch.autograd.grad(y, inputs)), (wanted, *torch.autograd.grad(wanted, inputs)))
    assert "scan" in jitted.explain(*inputs)


def test_a_compiled_layer_gives_each_call_its_own_results(put):
    f, cases = phi.jit(layer), layer_cases()
    inputs = [[put(x, grad=True) for x in pair] for pair, _ in cases]
    values = [f(*pair) for pair in inputs]
    sum(values).backward()
    for y, pair, (_, (value, gradients)) in zip(values, inputs, cases, strict=True):
        same([y, *(x.grad for x in pair)], list(map(put, (value, *gradients))))


def test_a_compiled_function_takes_and_returns_numpy_s_values(put):
    x = put(rand(100))
    found = phi.jit(lambda x, scale: (x * scale, np.ones(2)))(x, np.float32(2))
    same(found, (2 * x, torch.ones(2).double()))


@each("name", ["jvp", "vmap of grad", "jacrev of jacrev"])
def test_transforms_of_a_compiled_function(name):
    x, weights = torch.tensor(rand(2, 2, 2)), torch.tensor(rand(3))
    same(*(TRANSFORMS[name](lambda a, f=f: f(a, weights))(x) for f in (jitted, unrolled)))


def test_a_compiled_function_takes_containers_numbers_and_outside_values():
    shift, traces = 1.0, []

    @phi.jit(static_argnames="power")
    def f(pair, scale, power):
        traces.append(power)
        return {"y": (scale * pair[0] + shift) ** power * pair[1], "top": pair[0].real.argmax()}

    x, c = torch.tensor(rand(3, dtype="complex64"), requires_grad=True), np.float32([1, 2, 3])
    for scale, shift in [(0.5, 1.0), (2.0, 1.0), (2.0, 3.0)]:
        found, wanted = f((x, c), scale, 2), (scale * x + shift) ** 2 * torch.tensor(c)
        same(found, {"y": wanted, "top": x.real.argmax()})
    shift = c[:] = 0  # too late for the gradient
    same(*(torch.autograd.grad(y, x, x) for y in (found["y"], wanted)))
    assert len(traces) == 2


def test_a_compiled_function_keeps_its_rules_and_errors():
    @phi.custom_vjp
    def clipped(x):
        return x

    clipped.defvjp(lambda x: (x, None), lambda _, grad: (phi.clip(grad, -1, 1),))
    x = torch.eye(2, requires_grad=True)
    (5 * phi.jit(clipped)(x)).sum().backward()
    same(x.grad, torch.ones(2, 2))
    with pytest.raises(LinAlgError) as caught:
        phi.jit(phi.cholesky)(torch.stack([x, -x]))
    assert caught.value.indices == [(1,)]
    with pytest.raises(InvalidType, match="pass that array as an argument"):
        phi.jit(lambda y: y * x)(x)
    outside = phi.tensor(1.0, requires_grad=True)
    with pytest.raises(InvalidType, match="Tensor that is being differentiated"):
        phi.jit(lambda y: y * outside)(x)


# At any graph break, torch reads the `.grad` of the tensors that cross it.
@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:The .grad attribute")
def test_a_compiled_function_in_a_model_that_torch_compiles_or_exports(put, compiled):
    class Model(torch.nn.Module):
        def forward(self, x):
            return jitted(x.cos(), weights).exp()

    x, weights = put(rand(5, 2, 2), grad=True), put(rand(3))
    wanted = value_and_gradient(lambda x: unrolled(x.cos(), weights).exp(), x)
    fast = compiled(Model(), fullgraph=False)
    same(value_and_gradient(fast, x), wanted)
    with torch.compiler.set_stance("fail_on_recompile"):
        same(value_and_gradient(fast, x), wanted)
    same(value_and_gradient(torch.export.export(Model(), (x,)).module(), x), wanted)


def test_torch_compile_leaves_compiled_functions_alone(compiled):
    scale = 1.0
    functions = [phi.jit(lambda x, i=i: i * scale * x) for i in range(3)]
    with torch._dynamo.config.patch(recompile_limit=1, fail_on_recompile_limit_hit=True):
        for rank, f in enumerate(functions):
            assert compiled(f, fullgraph=False)(torch.ones([1] * rank)).item() == rank
    model = compiled(lambda x: functions[2](x + 1) + 1, fullgraph=False)
    for scale in 2.0, 3.0:
        assert model(torch.ones(())) == 4 * scale + 1
    with pytest.raises(Exception, match=r"phi\.jit checks at each call"):
        compiled(lambda x: functions[2](x))(torch.ones(()))


def test_work_is_queued_on_torch_s_current_stream(gpu):
    x, stream = torch.zeros(1 << 20, device="cuda", requires_grad=True), torch.cuda.Stream()
    for shift in (1.0, 2.0):  # the first round loads the kernels, which may wait for the device
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(200_000_000)  # a kernel on any other stream would run before the sum
            y = phi.exp(x + shift)
            has_waited = stream.query()
            torch.cuda._sleep(200_000_000)
            (gradient,) = torch.autograd.grad(y, x, x.detach() + shift)
    torch.cuda.synchronize()
    assert not has_waited
    same(y, torch.full_like(x, np.exp(2)))
    same(gradient, torch.full_like(x, 2 * np.exp(2)))
    assert gpu.xp.cuda.get_current_stream().ptr == 0


@each("on_side_stream", [False, True])
def test_cupy_s_stream_is_left_as_it_was(gpu, on_side_stream, monkeypatch):
    monkeypatch.delattr(torch.cuda.Stream, "__cuda_stream__", raising=False)  # new in 2.10
    before, own = gpu.xp.cuda.get_current_stream(), gpu.xp.cuda.Stream().use()
    try:
        with torch.cuda.stream(torch.cuda.Stream(priority=-1) if on_side_stream else None):
            x = torch.ones(1, 1, device="cuda")
            same(phi.exp(x), x.exp())
            assert gpu.xp.cuda.get_current_stream() is own
            with pytest.raises(LinAlgError):
                phi.cholesky(-x)
            assert gpu.xp.cuda.get_current_stream() is own
    finally:
        before.use()


def test_results_come_from_torch_s_allocator(gpu):
    x, pool = torch.ones(1 << 20, device="cuda"), gpu.xp.get_default_memory_pool()
    gc.collect()
    before = torch.cuda.memory_allocated(), pool.used_bytes()
    y = phi.exp(x)
    assert torch.cuda.memory_allocated() - before[0] >= y.nbytes
    assert pool.used_bytes() == before[1]
    del y
    assert torch.cuda.memory_allocated() == before[0]


def test_nothing_moves_between_devices(gpu):
    x = torch.ones(2, device="cuda")
    for other in torch.ones(2), np.ones(2):
        with pytest.raises(InvalidArgument, match="x is on gpu:0 but y is on cpu"):
            phi.add(x, other)
    with pytest.raises(InvalidType, match=r"torch\.from_dlpack"):
        phi.add(x, gpu.array([1.0]))
