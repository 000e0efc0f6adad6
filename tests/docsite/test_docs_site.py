"""`phi docs`."""

import importlib.util
import inspect
import json
import shutil
import sys
import tarfile
import zipfile
import zlib
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from isolation import hide_the_checkout
from support import ROOT, output_of

import phi
from phi import docsite

pytest.importorskip("sphinx")
pytest.importorskip("myst_parser")
pytest.importorskip("furo")

TEXTS = [
    "<script>alert(1)</script> & &amp; <b>",
    "{{ 7 * 7 }} {% raw %} {sub-ref}",
    '''it's "quoted" -- """''',
    r"C:\new\*.txt \\server\_share",
    "a*b and c*d cost $5 and $6",
    "f[i](x) [a](/etc/hostname)",
]
SPEC = r"""
- op: index
  doc: %s
  arg_docs: {x: "A <b>square</b> | one, as for `double`."}
  example: |
    >>> print("```</pre><script>")
  args: (Tensor x, str tag = "<script>|`{{ x }}")
  output: Tensor
  infer_meta:
    shape: (..., n, n) -> (..., n)
  kernel:
    impls:
      - {backend: any, call: "kernels:general", dtypes: [floating]}
      - {backend: gpu, call: "kernels:fast", dtypes: [float32], when: "kernels:small", priority: 20}
  backward:
    x_grad: diag_embed(out_grad)
- op: double
  args: (Tensor x)
  output: Tensor
  inplace: (x -> out)
  infer_meta: {shape: (...) -> (...)}
  kernel: {impls: [{backend: gpu, elementwise: out = 2 * x}]}
- kernel_for: cholesky
  impls: [{backend: cpu, call: "kernels:factor", dtypes: [float16]}]
"""
MARKUP = r"""
A singular `x` raises `LinAlgError`. Maths: $a < b^2$, $\text{<script>}$ and $\nosuch{<script>}$.

$$\frac{1}{2}$$

```{raw} html
<script>alert(2)</script>
```

- ```{include} /etc/hostname
  ```

```python
if a < b:

    print("\n")
```

[click](javascript:alert(3))
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.loads, self.scripts, self._parts = [], [], [], [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join("".join(self._parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        found = [value for key, value in attrs if key in ("href", "src")]
        (self.links if tag == "a" else self.loads).extend(found)

    def handle_data(self, data):
        (self.scripts if self.cdata_elem else self._parts).append(data)


def inventory(site):
    """The address of each Python object in objects.inv."""
    lines = zlib.decompress((site / "objects.inv").read_bytes().split(b"\n", 4)[4]).decode()
    return {x[0]: x[3].replace("$", x[0]) for x in map(str.split, lines.splitlines())}


@pytest.fixture
def spec(write, tmp_path):
    write("kernels.py", "raise SystemExit('this was imported')\ndef general(x): '<script>'")
    doc = "\n\n".join([" ".join(TEXTS), MARKUP])
    path = write(f"{tmp_path.name}.yaml", SPEC % json.dumps(doc))
    yield path
    phi.load(write(path.name, "[]"))


def test_a_page_has_every_part_and_text_stays_text(cli, spec, tmp_path):
    assert cli("docs", spec, "-o", "site").err == ""
    home, page = Page(tmp_path / "site/index.html"), Page(tmp_path / "site/reference/index.html")
    for text in TEXTS:
        assert text in home.text
        assert text in page.text
    for text in [
        f'{spec.stem}.index(x, tag="<script>|`{{{{ x }}}}") -> out',
        'default "<script>|`{{ x }}"',
        'print("```</pre><script>")',
        'if a < b: print("\\n")',
        "<script>alert(2)</script>",
        "{include} /etc/hostname",
        "x array (..., n, n)",
        "x_grad = diag_embed(out_grad)",
        "LinAlgError A singular x raises LinAlgError.",
        "gpu float32 kernels:fast 20 small cpu, gpu float32, float64 kernels:general 10 always",
    ]:
        assert text in page.text
    assert {"math", "mfrac", "msup"} <= set(page.tags)
    assert page.tags.count("script") == home.tags.count("script")
    assert "alert" not in "".join(page.scripts + home.scripts + page.links)
    assert "elementwise (CUDA C)" in Page(tmp_path / "site/reference/double.html").text
    assert "kernels of double," in Page(tmp_path / "site/reference/double_.html").text
    assert "x array (..., n, n) A <b>square</b> | one, as for double." in page.text
    assert {"double.html", f"../source/{spec.name}.html#line-1"} <= set(page.links)
    assert "../source/kernels.py.html#line-2" in page.links
    source = Page(tmp_path / "site/source/kernels.py.html")
    assert "def general(x): '<script>'" in source.text
    assert source.tags.count("script") == home.tags.count("script")
    assert inventory(tmp_path / "site")[f"{spec.stem}.index"] == "reference/index.html#index"
    assert "Kernels for cholesky" in home.text
    assert "kernels:factor" in home.text


@pytest.mark.packaging
def test_an_installed_copy_of_the_library_is_not_imported(spec, write, tmp_path):
    write("theirs.py", "open('imported', 'w').close()")
    write("theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1")
    write("theirs-1.dist-info/entry_points.txt", "[phi.libraries]\nmine = theirs")
    for command in (["lint"], ["docs", "--name", "mine"], ["generate", "--name", "mine"]):
        output_of("-m", "phi", *command, spec, cwd=tmp_path)
        assert not (tmp_path / "imported").exists(), command


def test_a_library_s_name_stays_text(cli, write, tmp_path):
    name = "<script>x {{ y }} & `z`"
    cli("docs", write("empty.yaml", "[]"), "--name", name)
    home = Page(tmp_path / "site/index.html")
    assert home.text.count(name) >= 3  # the title, the sidebar and the heading
    assert "<script>x" not in (tmp_path / "site/index.html").read_text(encoding="utf-8")


def test_only_the_files_of_an_earlier_site_are_replaced(cli, spec, write, tmp_path):
    notes = write("mine/index.html", "mine")
    assert "not an earlier site" in cli("docs", spec, "-o", "mine", code=1).err
    assert "not an earlier site" in cli("docs", spec, "-o", notes, code=1).err
    assert [path.read_text() for path in notes.parent.iterdir()] == ["mine"]

    cli("docs", spec)
    added = write("site/reference/CNAME", "mine")
    spec.write_text("- op: broken")
    cli("docs", spec, code=1)
    assert (tmp_path / "site/reference/index.html").exists()
    spec.write_text("[]")
    cli("docs", spec)
    assert list(added.parent.iterdir()) == [added]


def test_a_missing_extra_is_named(cli, spec, monkeypatch):
    monkeypatch.setitem(sys.modules, "furo", None)
    assert "`docs` extra" in cli("docs", spec, code=1).err


def test_the_kernel_table_is_the_registry_s():
    def my_own_factor(x):
        raise AssertionError

    with phi.register_kernel("cholesky", my_own_factor, backend="cpu", dtypes=["float32"]):
        page = docsite.builtin_site().pages["reference/cholesky"]
    assert "| cpu | float32 | `my_own_factor` | 10 | always |" in page


@pytest.mark.packaging
def test_a_wheel_from_an_sdist_builds_the_whole_site(tmp_path, write):
    if not importlib.util.find_spec("setuptools"):  # importing it here would clash with pip
        pytest.skip("needs setuptools")
    source, site = tmp_path / "source", tmp_path / "site"
    unwanted = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", "build", "dist", "site")
    shutil.copytree(ROOT, source, symlinks=True, ignore=unwanted)
    for link in filter(lambda path: path.is_symlink(), source.glob("phi/*")):
        link.unlink()
    build = "from setuptools import build_meta; build_meta.build_%s('..')"
    output_of(build % "sdist", cwd=source, root=tmp_path)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        sdist.extractall(tmp_path, filter="data")
    output_of(build % "wheel", cwd=next(tmp_path.glob("phi_ops-*/")), root=tmp_path)
    shutil.rmtree(source)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    hide_the_checkout(tmp_path / "installed")
    installed = {"cwd": tmp_path / "installed", "root": tmp_path / "installed"}
    output_of("-m", "phi", "new", tmp_path / "fresh", **installed)
    for name in ("rows.c", "lib/libsolver.so.1"):
        write(f"fresh/src/fresh/{name}", "")
    output_of(build % "wheel", cwd=tmp_path / "fresh", root=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("fresh-*.whl"))) as wheel:
        assert {"fresh/rows.c", "fresh/lib/libsolver.so.1"} <= set(wheel.namelist())
    output_of("-m", "phi", "docs", "-o", site, **installed)

    manual = [f"{page.stem}.html" for page in ROOT.glob("docs/*.md") if page.stem != "index"]
    ops = [f"reference/{name}.html" for name in phi.ops.__all__]
    assert {*manual, "interop/jax.html", "op-reference.html"} <= set(
        Page(site / "index.html").links
    )
    assert "../jit.html#values-from-outside" in Page(site / "interop/jax.html").links
    assert set(ops) <= set(Page(site / "op-reference.html").links)
    objects = inventory(site)
    public = {name for name in phi.__all__ if not inspect.ismodule(getattr(phi, name))}
    public |= {"Tensor.backward", "Context.report", "errors.SpecError", "registry.select"}
    assert {f"phi.{name}" for name in public} <= set(objects)
    assert any("source/phi/rules/qr.py.html#" in x for x in Page(site / "reference/qr.html").links)
    assert "cholesky.html" in Page(site / "reference/qr.html").links
    for path in [
        *site.glob("*.html"),
        *site.glob("api/*"),
        site / "reference/qr.html",
        site / "families/linalg.html",
    ]:
        page = Page(path)
        assert not [url for url in page.loads if urlsplit(url).netloc], "it must work offline"
        assert not [url for url in page.links if ".md" in url and url.startswith("#")], path
        for url in map(urlsplit, page.links + page.loads):
            assert url.netloc or (path.parent / unquote(url.path)).exists(), (path, url)
    assert "reference/cholesky" in (site / "searchindex.js").read_text(encoding="utf-8")
