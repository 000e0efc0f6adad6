"""Reading specs: mistakes, files as editors save them, limits, and text that must stay text."""

import cProfile
import inspect
import math
import pstats

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import each

import phi
from phi.codegen import check_spec
from phi.codegen.emit import layout, markdown
from phi.codegen.parse import arguments, defaults, expressions, shapes, tree
from phi.codegen.parse.problems import Mistake
from phi.errors import SpecError
from phi.library import environment

GOOD = """\
- op: scale
  doc: Größe × 2.
  args: (Tensor x, float factor = 2.0, str mode = "on")
  choices: {mode: [on, no]}
  output: Tensor(y)
  infer_meta:
    shape: (..., n) -> (..., k)
    where: {k: n}
  kernel:
    dtypes: [floating]
    impls:
      - {backend: cpu, call: "kernels:scale"}
  backward:
    x_grad: y_grad * factor
"""  # noqa: RUF001
KERNELS = "def scale(x, factor): return x * factor"


@each(
    "old,new,line,message",
    [
        ("doc:", "docs:", 2, "unknown key 'docs'.*did you mean 'doc'"),
        ("output:", "outputs:", 5, "did you mean 'output'"),
        ("  output: Tensor(y)\n", "", 1, "missing key 'output'"),
        ("float factor", "flaot factor", 3, "unknown type 'flaot'.*did you mean 'float'"),
        ("float factor", "float x", 3, "two arguments are named 'x'"),
        ("float factor", "float _factor", 3, "start with a letter"),
        ("float factor", "float None", 3, "reserved"),
        ("= 2.0", "= two", 3, "unknown name 'two'"),
        ("= 2.0", '= "2"', 3, "must be a number"),
        (' = "on"', "", 3, "mode needs a default"),
        ('"on")', '"on", Tensor z)', 3, "must come before"),
        ("{mode:", "{mod:", 4, "did you mean 'mode'"),
        ("[on, no]", "[off]", 4, "default 'on' of mode is not a choice"),
        ("Tensor(y)", "Tensor y", 5, "cannot read the output"),
        ("-> (..., k)", "-> (..., kk)", 7, "'kk'.*did you mean 'k'"),
        ("-> (..., k)", "-> (..., k), (k)", 7, "2 output shapes"),
        ("(..., n) ->", "(..., n, ...) ->", 7, "more than one"),
        ("{k: n}", "{k: nn + 1}", 8, "unknown dim 'nn'; did you mean 'n'"),
        ("{k: n}", "{k: min(n, 2)}", 8, "a comma inside .*quote the value"),
        ("{k: n}", "{k: n.real}", 8, "not allowed"),
        ("[floating]", "[floatng]", 10, "did you mean 'floating'"),
        ("backend: cpu", "backend: cpus", 12, "did you mean 'cpu'"),
        ("backend: cpu", "backend: cpu, priorty: 1", 12, "did you mean 'priority'"),
        ("backend: cpu", "backend: cpu, batched: maybe", 12, "true or false"),
        ("kernels:scale", "kernels.scale", 12, "module:function"),
        ("* factor", "* factr", 14, "did you mean 'factor'"),
        ("y_grad * factor", "trill(y_grad)", 14, "unknown op 'trill'; did you mean 'tril'"),
        ("y_grad * factor", "tril(y_grad, k=1)", 14, r"tril takes \(x, diagonal\)"),
        ("y_grad * factor", "y_grad.mh", 14, "unknown property"),
        ("y_grad * factor", "x * factor", 14, "linear in y_grad"),
        ("y_grad * factor", "y_grad if y_grad > 0 else x", 14, "cannot branch"),
        ("y_grad * factor", "(lambda:y_grad)()", 14, "cannot read"),
        ("y_grad * factor", "y_grad.__class__", 14, "unknown property"),
        ("y_grad * factor", "y_grad *", 14, "cannot read"),
        ("x_grad:", "xgrad:", 14, "did you mean 'x_grad'"),
        (
            "backward:\n    x_grad: y_grad * factor",
            "backward: scale_grad",
            13,
            "unknown backward_op",
        ),
        ("  kernel:", "  doc: again\n  kernel:", 9, "duplicate key 'doc'.*line 2"),
        ("* factor\n", "* factor\n" + GOOD, 15, "duplicate op"),
    ],
)
def test_a_mistake_is_reported_at_its_line(load, old, new, line, message):
    assert old in GOOD
    with pytest.raises(SpecError, match=message) as caught:
        load(GOOD.replace(old, new))
    error = caught.value
    assert (error.file[-9:], error.line, error.op, error.others) == ("spec.yaml", line, "scale", [])


def test_all_mistakes_are_listed_at_once(load):
    spec = GOOD.replace("doc:", "dok:").replace("[floating]", "[real]").replace("* factor", "* f")
    with pytest.raises(SpecError) as caught:
        load(spec + "- {kernel_for: choleski, impls: []}")
    assert [error.line for error in (caught.value, *caught.value.others)] == [2, 10, 14, 15]


def test_an_unreadable_entry_hides_no_other_mistake(load):
    broken = GOOD.replace("op: scale", "op: other").replace("float factor", "flaot factor")
    with pytest.raises(SpecError) as caught:
        load(broken + GOOD.replace("y_grad * factor", "other(y_grad) * factr"))
    assert [error.line for error in (caught.value, *caught.value.others)] == [3, 28]


def test_the_work_grows_in_step_with_the_spec(write):
    def calls(count):
        entries = (GOOD.replace("scale\n", f"scale_{i}\n") for i in range(count))
        path = write("many.yaml", "".join(entries).replace("y_grad *", "scale_0(y_grad) *"))
        with cProfile.Profile() as profile:
            phi.codegen.render_library(phi.codegen.read_spec([str(path)], environment()), "many")
        return pstats.Stats(profile).total_calls

    calls(1)  # the first run also compiles the templates
    base = calls(1)
    assert (calls(201) - base) / (calls(21) - base) == pytest.approx(10, rel=0.02)


def test_hints_stop_when_there_are_too_many_to_look_for():
    names = [f"name_{i}" for i in range(50_000)]
    with phi.core.errors.limited_suggestions():
        hints = [phi.core.errors.suggest("nome_777", names) for _ in range(10)]
    assert (hints[0], hints[-1]) == ("; did you mean 'name_777'?", "")


@each(
    "content,message",
    [
        (b"", "empty"),
        (b"op: scale", "must be a list"),
        (b"- scale", "must be a mapping"),
        (b"- opp: scale", "did you mean 'op'"),
        (b"- op: a\n\targs: x", ":2: bad YAML"),
        (b"- op: a\n---\n- op: b", "one YAML document"),
        (b"- op: *nowhere", "unknown anchor"),
        (GOOD.encode("cp1252"), ":2: .*save it as UTF-8"),
        (b"[" * 20 + b"]" * 20, "nested deeper"),
        (b"[" * 100_000, "nested deeper|nesting depth"),
        (b"#" * (tree.MAX_BYTES + 1), "over the limit"),
        (
            b"- &a0 [x, x]\n"
            + b"".join(b"- &a%d [*a%d, *a%d]\n" % (i + 1, i, i) for i in range(60)),
            "aliases",
        ),
        (GOOD.replace("y_grad * factor", "-" * 900 + "y_grad").encode(), "nested deeper"),
    ],
    ids=range(13),
)
def test_a_file_that_is_no_spec_is_refused(tmp_path, content, message):
    (tmp_path / "bad.yaml").write_bytes(content)
    with pytest.raises(SpecError, match=message):
        phi.load(tmp_path / "bad.yaml")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SpecError, match=r"absent\.yaml: cannot read the file"):
        phi.load(tmp_path / "absent.yaml")


@each("encoding", ["utf-8-sig", "utf-16", "utf-8"])
@each("newline", ["\n", "\r\n"])
def test_a_spec_reads_the_same_however_it_is_saved(load, tmp_path, encoding, newline):
    clean = inspect.getsource(load(GOOD, KERNELS).scale)
    (tmp_path / "spec.yaml").write_text(GOOD, encoding=encoding, newline=newline)
    library = phi.load(tmp_path / "spec.yaml", name=load.name)
    assert inspect.getsource(library.scale) == clean
    assert library.scale([1.0], mode="on") == 2


def test_the_users_text_stays_text(load):
    doc = 'Say """ + 1/0 + """, \\n, {{ 7 * 7 }} and <script>\\'
    spec = GOOD.replace("Größe × 2.", f"|\n    {doc}").replace("  choices: {mode: [on, no]}\n", "")  # noqa: RUF001
    library = load(spec.replace('"on"', r'"a\", \\ {{ x }} 1.0f"'), KERNELS)
    assert library.scale.__doc__.startswith(doc)
    assert inspect.signature(library.scale).parameters["mode"].default == 'a", \\ {{ x }} 1.0f'
    assert markdown.prose("<script> `a < b`") == "&lt;script&gt; `a < b`"


def test_names_that_python_uses_are_harmless(load):
    spec = GOOD.replace("op: scale", "op: list").replace("factor", "type").replace("mode", "list")
    library = load(spec, "def scale(x, type): return x * type")
    assert phi.grad(lambda x: library.list(x, type=3).sum())(phi.ones(1)) == 3


@given(st.text())
def test_any_text_survives_as_a_literal_and_a_docstring(text):
    assert eval(layout.literal(text)) == text
    assert eval(layout.docstring(text)).strip() == text.strip()


@each(
    "kind,text,value",
    [
        ("int", "10000L", 10000),
        ("int", "(2 << 12) - 1", 8191),
        ("int", "INT64_MAX", 2**63 - 1),
        ("float", "1.0f/8", 0.125),
        ("float", "1e-6f", 1e-6),
        ("float", "24", 24.0),
        ("scalar", "false", False),
        ("int[]", "{1,1}", (1, 1)),
        ("int[]", "{}", ()),
        ("dtype", "DataType::INT64", "int64"),
        ("dtype", "DataType::UNDEFINED", None),
        ("device", "CPUPlace()", "cpu"),
        ("device", "{}", None),
        ("int|int[]", "2", 2),
        ("int|int[]", "(1, 3)", (1, 3)),
        ("pairs", "((1, 2), (0, 1))", ((1, 2), (0, 1))),
        ("order", '"fro"', "fro"),
        ("order", "-inf", -math.inf),
    ],
)
def test_cpp_defaults(kind, text, value):
    assert repr(defaults.parse_default(kind, text)) == repr(value)


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", "f"]))
def test_any_float_default_is_read_exactly(value, suffix):
    found = defaults.parse_default("float", f"{value!r}{suffix}")
    assert (found, math.copysign(1, found)) == (value, math.copysign(1, value))


DIMS = st.lists(st.sampled_from(["m", "n", "no", "3", "0"]), max_size=3)


@given(st.lists(DIMS, min_size=1, max_size=3), DIMS, st.sampled_from(["", " ", "  "]))
def test_a_shape_signature_prints_back(inputs, output, space):
    def spell(space):
        sides = ["(" + f",{space}".join(["...", *dims]) + ")" for dims in (*inputs, output)]
        return f",{space}".join(sides[:-1]) + f"{space}->{space}" + sides[-1]

    assert str(shapes.parse_shapes(spell(space))) == spell(" ")


WORDS = "Tensor Tensor[] int float str x y_grad factor n k? None true if else .mH sum( lambda"
MARKS = "... ( ) { } [ ] , = -> * / << - . \" ' \\ 0 1.0f 1e999 : DataType:: \0"
TOKENS = st.sampled_from(f"{WORDS} {MARKS}".split(" "))
SOUP = st.lists(TOKENS | st.just(" "), max_size=14).map("".join)


@given(SOUP)
def test_the_parsers_raise_nothing_but_mistakes(text):
    parsers = [arguments.parse_outputs, arguments.parse_forward, expressions.parse_tree]
    parsers += [
        lambda t: arguments.parse_args(f"({t})"),
        lambda t: shapes.parse_shapes(f"({t}) -> ()"),
    ]
    parsers += [
        lambda t, kind=kind: defaults.parse_default(kind, t) for kind in ("float", "int[]", "str")
    ]
    for parse in parsers:
        try:
            parse(text)
        except Mistake as mistake:
            assert str(mistake)  # noqa: PT017


@given(SOUP)
def test_any_formula_is_refused_or_compiles(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "formula.yaml"
    path.write_text(GOOD.replace("y_grad * factor", f"|\n      y_grad * {text}"), encoding="utf-8")
    report = check_spec([str(path)], environment())
    if not report.errors:
        compile(phi.codegen.render_library(report.library, "soup"), "soup", "exec")
    assert all(error.line for error in report.errors)
