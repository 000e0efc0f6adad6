import copy
import inspect
import pickle
import traceback

import numpy as np
import pytest
import scipy.linalg as sl
from support import (
    ROOT,
    Backend,
    assert_close,
    check_gradients,
    dominant,
    each,
    each_double,
    each_dtype,
    output_of,
    rand,
    run_python,
)

import phi
from phi.errors import AlreadyExists, SpecError, Unimplemented

CPU = Backend("cpu")
SYLVESTER = (ROOT / "phi/cli/demo.yaml").read_text()
UNARY = """
- op: f
  args: (Tensor x)
  output: Tensor
  infer_meta: {shape: (...) -> (...)}
  kernel:
    impls: [{backend: cpu, call: "kernels:f"}]
"""
CUBE = """
- op: cube
  args: (Tensor x, float lambda = 1.0f)
  output: Tensor
  infer_meta: {shape: (...) -> (...)}
  kernel:
    impls: [{backend: cpu, call: "kernels:cube"}]
  backward: cube_grad
- backward_op: cube_grad
  args: (Tensor x, Tensor out_grad, float lambda)
  output: Tensor(x_grad)
"""
CUBE_KERNELS = """
calls = []
def cube(x, lambda_): return lambda_ * x**3
def rule(x, out_grad, lambda_):
    calls.append("rule")
    return 3 * lambda_ * x.conj() ** 2 * out_grad
def fused(x, out_grad, lambda_):
    calls.append("fused")
    return 3 * lambda_ * x.conj() ** 2 * out_grad
"""
RULE = "  rule: kernels:rule\n"
FUSED = '  kernel: {impls: [{backend: cpu, call: "kernels:fused", dtypes: [float64]}]}\n'


@each_dtype
def test_sylvester_values(load, dtype):
    a, b, c = (
        dominant(4, 3, 3, dtype=dtype),
        dominant(2, 2, dtype=dtype),
        rand(5, 1, 3, 2, dtype=dtype),
    )
    library = load(SYLVESTER)
    x = library.sylvester(a, b, c)
    assert_close(a @ x + x @ b, np.broadcast_to(c, (5, 4, 3, 2)))
    assert_close(phi.dispatch(f"{load.name}.sylvester", a, b, c=c), x)
    assert library.sylvester(phi.Meta((None, 3, 3), dtype), b, c[0, 0]) == phi.Meta(
        (None, 3, 2), dtype
    )


@each_double
def test_sylvester_gradients(load, dtype):
    inputs = dominant(2, 3, 3, dtype=dtype), dominant(2, 2, dtype=dtype), rand(3, 2, dtype=dtype)
    check_gradients(CPU, load(SYLVESTER).sylvester, *inputs)


def test_a_loaded_op_is_a_documented_python_function(load):
    library = load(SYLVESTER)
    assert library.sylvester.__doc__.startswith("Solve a @ x + x @ b = c for x.")
    assert list(inspect.signature(library.sylvester).parameters) == ["a", "b", "c"]
    assert dir(library) == ["sylvester"]
    with pytest.raises(AttributeError, match="did you mean 'sylvester'"):
        _ = library.silvester


def test_tracebacks_show_the_generated_source(load):
    library = load(UNARY + "  backward: {x_grad: out_grad @ x.mH}", "def f(x): return x * 2")
    with pytest.raises(phi.errors.InvalidArgument) as caught:
        phi.grad(lambda x: library.f(x).sum())(np.ones(2))
    text = "".join(traceback.format_exception(caught.value))
    assert "x_grad: Any = _ops.matmul(out_grad, _ops.adjoint(x))" in text
    assert "def f(" in inspect.getsource(library.f)


def test_kernel_for_adds_a_kernel_until_the_spec_drops_it(load):
    spec = """
        - kernel_for: cholesky
          impls:
            - {backend: cpu, call: "kernels:root", when: "kernels:is_scalar", dtypes: [float64]}
    """
    kernels = "def root(x): return x**0.5 + 1\ndef is_scalar(x): return x.shape[-1] == 1"
    for _ in range(2):
        load(spec, kernels)
        assert (phi.cholesky([[4.0]]), phi.cholesky(4 * np.eye(2))[0, 0]) == (3, 2)
    assert phi.registry.kernels("cholesky")[0].source.endswith("spec.yaml:3")
    load("[]")
    assert phi.cholesky([[4.0]]) == 2


def test_kernel_for_reaches_another_library_and_its_own(load, write):
    library = load(SYLVESTER)
    write("other/faster.py", "def solve(a, b, c): return c * 0 + 7")
    impls = '[{backend: cpu, call: "faster:solve", priority: 20, batched: false}]'
    phi.load(
        write("other/extra.yaml", f"- {{kernel_for: {load.name}.sylvester, impls: {impls}}}"),
        name=load.name + "2",
    )
    assert library.sylvester([[1]], [[1]], [[1]]) == 7
    own = UNARY + '- {kernel_for: f, impls: [{backend: cpu, call: "numpy:sqrt", priority: 11}]}'
    assert load(own, "").f(9.0) == 3


@each_double
def test_a_backward_op_with_a_rule_serves_every_order(load, dtype):
    library = load(CUBE + RULE, CUBE_KERNELS)
    check_gradients(CPU, lambda x: library.cube(x, lambda_=0.5), rand(3, dtype=dtype), order=3)


def test_a_fused_kernel_is_used_unless_a_higher_order_is_recorded(load):
    library = load(CUBE + RULE + FUSED, CUBE_KERNELS)
    calls = phi.registry.kernels(library.cube)[0].function.__globals__["calls"]
    first = phi.grad(library.cube)
    assert (first(2.0), phi.grad(first)(2.0), first(np.float32(2))) == (12, 12, 12)
    assert calls == ["fused", "rule", "rule"]


def test_without_a_rule_a_kernel_gives_only_the_first_order(load):
    first = phi.grad(load(CUBE + FUSED, CUBE_KERNELS).cube)
    assert first(2.0) == 12
    with pytest.raises(Unimplemented, match=r"cube_grad: .*`rule`"):
        phi.grad(first)(2.0)


def test_a_backward_op_may_have_a_backward_or_an_invoke(load):
    second = """
  backward: cube_double_grad
- backward_op: cube_double_grad
  forward: cube_grad (Tensor x, Tensor grad_out, float lambda) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(x_grad)
  invoke: multiply(x * grad_out, grad_x_grad * 6.0f)
"""
    library = load(CUBE + FUSED + second.lstrip("\n"), CUBE_KERNELS)
    assert phi.grad(phi.grad(library.cube))(2.0) == 12


each_doc = each("doc", ["", "doc: Words.", "example: '>>> 1'"])


@each_doc
def test_a_term_that_a_second_order_entry_leaves_out_is_refused(load, doc):
    second = f"""\
  {doc}
  invoke: 3 * x**2 * out_grad
  backward: cube_double_grad
- backward_op: cube_double_grad
  {doc}
  args: (Tensor x, Tensor x_grad_grad)
  output: Tensor(out_grad_grad)
  invoke: 3 * x**2 * x_grad_grad
"""
    cube = load(CUBE + second, CUBE_KERNELS).cube
    assert phi.jvp(cube, (2.0,), (1.0,))[1] == 12
    with pytest.raises(Unimplemented, match="cube_grad: "):
        phi.hessian(cube)(2.0)


@each_doc
@each("kernel,dtype", [("{dtypes: [floating]}", "float64"), ("{func: f}", "float32")])
def test_only_kernel_func_turns_promotion_off(load, doc, kernel, dtype):
    library = load(f"""
        - op: f
          {doc}
          args: (Tensor x, Tensor y)
          output: Tensor
          infer_meta: {{func: UnchangedInferMeta, param: [y]}}
          kernel: {kernel}
          invoke: y * 2
    """)
    assert library.f(np.ones(1), np.ones(1, "float32")).dtype == dtype


@each_doc
def test_a_name_that_leads_nowhere_from_an_invoke_raises_when_it_is_used(load, doc):
    library = load(f"""
        - op: f
          args: (Tensor x)
          output: Tensor
          invoke: round(x)
          backward: straight_through
          {doc}
        - op: g
          args: (Tensor x)
          output: Tensor
          invoke: sqrtt(x)
          {doc}
    """)
    assert library.f(1.2) == 1
    with pytest.raises(SpecError, match=r"spec.yaml:5: f: unknown backward_op 'straight_through'"):
        phi.grad(library.f)(1.2)
    with pytest.raises(SpecError, match=r"spec.yaml:10: g: .*did you mean 'sqrt'"):
        library.g(1.0)


@each("zero,absent", [(0, 1), (1, 0)])
def test_a_zero_gradient_says_nothing_of_an_input_outside_the_key(load, zero, absent):
    f = load(f"""
        - op: f
          args: (Tensor x, Tensor y)
          output: Tensor
          infer_meta: {{shape: "(...), (...) -> (...)"}}
          kernel: {{data_type: x, impls: [{{backend: cpu, call: "numpy:add"}}]}}
          backward: {{{"xy"[zero]}_grad: 0}}
    """).f
    assert phi.grad(f, zero)(1.0, 2.0) == 0
    with pytest.raises(Unimplemented, match=f"{'xy'[absent]}_grad"):
        phi.grad(f, absent)(1.0, 2.0)


def invoking(**bodies):
    entry = "- op: {}\n  args: (Tensor x)\n  output: Tensor\n  invoke: {}\n"
    return "".join(entry.format(*item) for item in bodies.items())


@each(
    "spec,line,message",
    [
        (invoking(f="2 * f(x)"), 4, "f -> f never"),
        (invoking(f="g(x)", g="x.f()"), 4, "f -> g -> f never"),
        (invoking(f="g(x)", g="h(ok(x))", h="i(x)", i="g(x)", ok="-x"), 8, "g -> h -> i -> g"),
        (invoking(f="f(x) if x.size else x"), 4, "f -> f never"),
        (invoking(f="f(x)") + "  kernel: {impls: [{backend: gpu, call: 'xp:exp'}]}", 4, "f -> f"),
        (invoking(f="kernels:to_f", ok="kernels:same"), 4, "kernels:to_f leads back"),
        (invoking(f="g(ok(x))", g="kernels:to_f", ok="kernels:same"), 8, "to_f leads back"),
    ],
)
def test_ops_that_invoke_each_other_without_end(load, spec, line, message):
    kernels = f"""
        import phi
        def same(x): return x
        def to_f(x): return phi.dispatch("{load.name}.f", phi.dispatch("{load.name}.ok", x))
    """
    f = load(spec, kernels).f
    for call in (f, phi.grad(f), lambda x: f(phi.Meta((), "float64"))):
        with pytest.raises(SpecError, match=message) as caught:
            call(1.0)
        assert caught.value.file.endswith("spec.yaml")
        assert caught.value.line == line


def test_lint_warns_of_a_cycle_across_files_but_not_of_recursion_that_ends(load, write, cli):
    first, second = write("a.yaml", invoking(f="g(x)")), write("b.yaml", invoking(g="f(x)"))
    assert (
        "a.yaml:4: f: in invoke: the calls f -> g -> f never end" in cli("lint", first, second).out
    )
    spec = invoking(product="x[0] * product(x[1:]) if x.size > 1 else x[0]")
    cli("lint", "--strict", write("ends.yaml", spec))
    assert phi.grad(load(spec).product)(np.array([2.0, 3.0, 4.0])).tolist() == [12, 8, 6]


def test_recursion_inside_a_function_is_not_blamed_on_the_spec(load):
    with pytest.raises(RecursionError):
        load(invoking(f="kernels:f"), "def f(x): return f(x)").f(1.0)


def test_an_op_with_no_rule_raises_rather_than_give_zeros(load):
    library = load(UNARY, "def f(x): return x * 2")
    with pytest.raises(Unimplemented, match="no backward rule gives x_grad"):
        phi.grad(library.f)(1.0)


def test_only_the_lines_that_are_needed_are_evaluated(load):
    library = load("""
        - op: f
          args: (Tensor x, Tensor y, Tensor z)
          output: Tensor
          infer_meta: {shape: "(...), (...), (...) -> (...)"}
          kernel: {impls: [{backend: cpu, call: "kernels:f"}]}
          backward:
            x_grad: out_grad
            y_grad: cholesky(out_grad)
    """, "def f(x, y, z): return x + y + z")  # fmt: skip
    assert phi.grad(library.f)(1.0, 1.0, 1.0) == 1
    with pytest.raises(phi.errors.InvalidArgument, match="cholesky"):
        phi.grad(library.f, 1)(1.0, 1.0, 1.0)
    with pytest.raises(Unimplemented, match="z_grad"):
        phi.grad(library.f, 2)(1.0, 1.0, 1.0)


def test_an_unused_output_adds_nothing_even_where_its_slope_is_infinite(load):
    library = load("""
        - op: f
          args: (Tensor x)
          output: Tensor(root), Tensor(double)
          infer_meta: {shape: "(...) -> (...), (...)"}
          kernel: {impls: [{backend: cpu, call: "kernels:f"}]}
          backward:
            x_grad: root_grad / (2 * root) + 2 * double_grad
    """, "def f(x): return x**0.5, 2 * x")  # fmt: skip
    assert phi.grad(lambda x: library.f(x).double)(0.0) == 2
    check_gradients(CPU, library.f, rand(3) + 2)


def test_formulas_have_attributes_creation_ops_indexing_and_the_librarys_ops_first(load, backend):
    library = load("""
        - op: exp
          args: (Tensor x)
          output: Tensor
          invoke: multiply(x, 2)
        - op: f
          args: (Tensor x, float scale = 4.0)
          output: Tensor
          infer_meta: {shape: "(..., n, n) -> (...)"}
          kernel: {impls: [{backend: any, call: "kernels:f"}]}
          backward:
            n: x.shape[-1]
            x_grad: exp(out_grad)[..., None, None] * eye(n) * sqrt(scale)
    """, """
        def f(ctx, x, scale): return ctx.call("exp", x.diagonal(0, -2, -1).sum(-1)) * scale**0.5
    """)  # fmt: skip
    check_gradients(backend, library.f, rand(2, 3, 3))


def test_optional_dims_derived_dims_and_fixed_dtypes(load):
    library = load("""
        - op: head
          args: (Tensor x, Tensor mask, int count, str side = "on")
          choices: {side: [on, no]}
          input_dtypes: {mask: bool}
          output: Tensor(out), Tensor(size)
          infer_meta:
            shape: (..., n, k?), (n) -> (..., j, k?), (..., 2)
            where: {j: "min(n, count)"}
            dtype: {out: real, size: int32}
          kernel: {impls: [{backend: cpu, call: "kernels:head", batched: false}]}
    """, """
        import numpy as np
        def head(x, mask, count): return abs(x * mask[:, None])[:count], np.int32(x.shape)
    """)  # fmt: skip
    out, size = library.head(np.array([3j, 4, 5], "complex64"), [True, False, True], 2)
    assert_close(out, [3, 0], "float32")
    assert_close(size, [3, 1], "int32")
    with pytest.raises(phi.errors.NotFound, match="does not take side"):
        library.head([1.0], [True], 1, "no")
    with pytest.raises(phi.errors.InvalidArgument, match="j must be a size"):
        library.head([1.0], [True], -1)


def test_a_shape_function_and_optional_inputs(load):
    library = load("""
        - op: f
          args: (Tensor[] xs, Tensor bias = None, IntArray times = {2})
          output: Tensor[](ys), Tensor(scratch)
          intermediate: scratch
          infer_meta: {func: "kernels:shapes", param: [xs, times]}
          kernel: {impls: [{backend: cpu, call: "kernels:f"}]}
          backward:
            xs_grad: ys_grad
    """, """
        def shapes(xs, times): return list(xs), xs[0]
        def f(xs, bias, times): return [x + (times[0] if bias is None else bias) for x in xs], xs[0]
    """)  # fmt: skip
    assert library.f([1.0, 2.0]) == [3, 4]
    assert library.f([1.0], 5) == [6]
    check_gradients(CPU, lambda a, b: library.f([a, b]), rand(2), rand(3))


def test_a_gradient_of_the_wrong_shape_is_caught(load):
    library = load(UNARY + "  backward: {x_grad: out_grad.sum(0)}", "def f(x): return x * 2")
    with pytest.raises(phi.errors.PreconditionNotMet, match=r"gave shape \(3,\) for x_grad"):
        phi.grad(lambda x: library.f(x).sum())(np.ones((3, 3)))


def test_loading_again_replaces_and_reads_edited_kernels(load):
    assert load(UNARY, "def f(x): return x * 2").f(1.0) == 2
    assert load(UNARY, "def f(x): return x * 3").f(1.0) == 3
    assert phi.dispatch(f"{load.name}.f", 1.0) == 3
    load(SYLVESTER)
    assert f"{load.name}.f" not in phi.registry.ops()


def test_libraries_keep_their_names_and_modules_apart(write):
    specs = [write(f"{folder}/apart.yaml", UNARY) for folder in "ab"]
    for folder, factor in zip("ab", (2, 3), strict=True):
        write(
            f"{folder}/kernels.py",
            f"import helper_{folder}\ndef f(x): return x * helper_{folder}.K",
        )
        write(f"{folder}/helper_{folder}.py", f"K = {factor}")
    first = phi.load(specs[0])
    with pytest.raises(AlreadyExists, match="name="):
        phi.load(specs[1])
    assert (first.f(1.0), phi.load(specs[1], name="apart too").f(1.0)) == (2, 3)
    assert phi.dispatch("apart.f", 1.0) == 2


def test_several_files_make_one_library(write):
    write("kernels.py", CUBE_KERNELS)
    forward, backward = CUBE.split("- backward_op")
    library = phi.load(
        write("halves.yaml", forward), write("back.yaml", f"- backward_op{backward}{RULE}")
    )
    assert phi.grad(library.cube)(2.0) == 12


@each(
    "broken", ["- op: [", UNARY + '- {kernel_for: f, impls: [{backend: cpu, call: "numpy:exp"}]}']
)
def test_a_failed_load_leaves_the_library_whole(load, broken):
    load(SYLVESTER)
    with pytest.raises((SpecError, AlreadyExists)):
        load(broken, "")
    a = dominant(2, 2)
    assert_close(phi.dispatch(f"{load.name}.sylvester", a, a, a), sl.solve_sylvester(a, a, a))
    assert f"{load.name}.f" not in phi.registry.ops()


@each(
    "kernels,message",
    [
        ("import no_such_module", "cannot import 'kernels' .*no_such_module"),
        ("def ff(x): ...", "did you mean 'ff'"),
        ("def f(x, y): ...", r"must take \(x\), but takes \(x, y\)"),
    ],
)
def test_a_bad_kernel_is_reported_at_first_use_with_its_line(load, kernels, message):
    library = load(UNARY, kernels)
    assert library.f(phi.Meta((2,), "float32")).shape == (2,)
    with pytest.raises(SpecError, match=rf"spec.yaml:6: f: .*{message}"):
        library.f(1.0)


def test_a_rule_with_the_wrong_signature_is_reported(load):
    library = load(CUBE + RULE, CUBE_KERNELS + "def rule(out_grad): ...")
    with pytest.raises(SpecError, match=r"spec.yaml:11: cube_grad: the rule rule must take"):
        phi.grad(library.cube)(1.0)


def test_ops_and_results_unpickle_in_another_process(load, tmp_path):
    spec = UNARY.replace("output: Tensor", "output: Tensor(low), Tensor(high)")
    spec = spec.replace("{shape: (...) -> (...)}", '{shape: "(...) -> (...), (...)"}')
    library = load(spec, "def f(x): return x - 1, x + 1")
    result = library.f(np.ones(1))
    assert pickle.loads(pickle.dumps(library.f)) is library.f
    assert type(copy.deepcopy(result)) is type(result)
    (tmp_path / "stored").write_bytes(pickle.dumps((result, library.f, library)))
    program = f"""
        import pathlib, pickle
        result, f, library = pickle.loads(pathlib.Path({str(tmp_path / "stored")!r}).read_bytes())
        print(result.high, f(result.high).high, library.f is f)
    """
    assert output_of(program) == "[2.] [3.] True"


def test_each_library_gets_its_own_siblings_as_they_are_now(load, write):
    kernels = "from helper import VALUE\ndef f(x): return x + VALUE"
    for name, text in {"spec.yaml": UNARY, "kernels.py": kernels, "helper.py": "VALUE = 5"}.items():
        path = write(f"other/{name}", text)
    other = phi.load(path.with_name("spec.yaml"), name=load.name + "2")
    for value in (1, 2):
        write("helper.py", f"VALUE = {value}")
        assert (load(UNARY, kernels).f(0.0), other.f(0.0)) == (value, 5)
    phi.load(write("other/spec.yaml", "[]"), name=load.name + "2")


def test_a_reload_keeps_another_librarys_kernels_while_they_fit(load, write):
    load(UNARY, "def f(x): return x\ndef better(x): return x + 1")
    impls = '[{backend: cpu, call: "kernels:better", priority: 20}]'
    extra = write("extra.yaml", f"- {{kernel_for: {load.name}.f, impls: {impls}}}")
    phi.load(extra, name=load.name + "2")
    assert load(UNARY).f(0.0) == 1
    with pytest.warns(RuntimeWarning, match=r"lost the kernel at .*extra.yaml:1"):
        assert load(UNARY.replace("(...)", "(n)")).f([0.0]) == 0
    phi.load(write("extra.yaml", "[]"), name=load.name + "2")


def test_a_variadic_input_follows_positional_attributes(load):
    spec = """
        - op: total
          args: (float scale, Tensor... terms, float shift = 0)
          output: Tensor
          invoke: scale * sum(stack(terms), 0) + shift
        - op: thrice
          args: (Tensor x)
          output: Tensor
          invoke: total(1, x, x, x, shift=1)
    """
    library = load(spec)
    assert list(inspect.signature(library.total).parameters) == ["scale", "terms", "shift"]
    assert (library.total(2, 1.0, 2.0, shift=1), library.thrice(2.0)) == (7, 7)
    assert phi.grad(lambda x: library.total(2, x, x * x))(3.0) == 14
    with pytest.raises(SpecError, match="only Tensor"):
        load(spec.replace("float scale", "Tensor scale"))


def test_the_traceback_that_ends_a_program_shows_the_generated_source(write):
    spec = UNARY.replace("kernels:f", "numpy:negative") + "  backward: {x_grad: out_grad @ x.mH}"
    program = f"""
        import numpy as np, phi
        library = phi.load({str(write("ending.yaml", spec))!r})
        phi.grad(lambda x: library.f(x).sum())(np.ones(2))
    """
    assert "_ops.matmul(out_grad, _ops.adjoint(x))" in run_python(program).stderr
