"""Kernels that a spec gives as source: one line of CUDA, or a function in C, C++ or CUDA."""

from __future__ import annotations

import ast
import re
import shlex
from dataclasses import replace
from pathlib import Path

from phi.codegen.model import CParameter, CSource, Expression, Op, Reference
from phi.codegen.parse import arguments, expressions
from phi.codegen.parse.problems import Mistake, located
from phi.codegen.parse.shapes import translate_dim
from phi.codegen.parse.tree import MAX_BYTES, Node
from phi.core.errors import suggest

LAUNCH_KEYS = ("grid", "block", "shared")
LAUNCH_NAMES = ("batch", "itemsize")

_CUDA = "CUDA C"
_LANGUAGES = {".c": "C", ".cc": "C++", ".cpp": "C++", ".cxx": "C++"}
_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
_BOUNDS = re.compile(r"__launch_bounds__\s*\([^()]*\)")
_TEMPLATE = r"(?:template\s*<\s*(?:typename|class)\s+(?P<type>\w+)\s*>\s*)?"
_DECLARATOR = r"\s+(?P<name>\w+)\s*\((?P<parameters>[^()]*)\)"
_KERNEL = re.compile(rf"{_TEMPLATE}(?P<result>__global__\s+void|void\s+__global__){_DECLARATOR}")
_FUNCTION = re.compile(rf"{_TEMPLATE}(?:(?:static|inline) )*\b(?P<result>void|int){_DECLARATOR}")
_PARAMETER = re.compile(r"(?P<type>[\w\s:<>]+?)\s*(?P<pointer>\*[\w\s]*?)?\b(?P<name>\w+)")
_LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)".*$', re.MULTILINE)
_PRAGMA_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.MULTILINE)


def read(fields: dict[str, Node], backends: tuple[str, ...] | None) -> tuple[Reference, CSource]:
    """Read an impl's `native`, `cuda` or `elementwise`, and the keys that go with it."""
    what, backend = ("`native`", "cpu") if "native" in fields else ("CUDA source", "gpu")
    if backends not in (None, (backend,)):
        raise fields["backend"].error(f"{what} needs `backend: {backend}`")
    if "elementwise" in fields:
        return _elementwise(fields["elementwise"])
    key = "native" if "native" in fields else "cuda"
    with located(fields[key].location):
        target = fields[key].text(key).strip()
        file, _, function = target.rpartition(":")
        language = _CUDA if key == "cuda" else _LANGUAGES.get(Path(file).suffix)
        if not (file and language and function.isidentifier()):
            form = "file.cu:function" if key == "cuda" else "file.c:function or file.cpp:function"
            raise Mistake(f"{key} must be written as {form}, got {target!r}")
        text = _with_headers(Path(fields[key].location.file).parent / file, set())
        source = _declared(language, expressions.respell_lambda(text), file, function)
        source = _with_launch(source, fields) if key == "cuda" else _with_options(source, fields)
    return Reference(target, fields[key].location), source


def _elementwise(node: Node) -> tuple[Reference, CSource]:
    text = expressions.respell_lambda(node.text("elementwise").strip())
    words = dict.fromkeys(re.findall(r"(?<![\w.])[A-Za-z]\w*", _NOT_CODE.sub(" ", text)))
    return Reference("cuda:elementwise", node.location), CSource(_CUDA, text, tuple(words))


def _with_launch(source: CSource, fields: dict[str, Node]) -> CSource:
    if missing := [key for key in ("grid", "block") if key not in fields]:
        raise Mistake(f"a `cuda` kernel needs the key {missing[0]!r}, its launch shape")
    launch = tuple(_launch_size(key, fields[key]) for key in LAUNCH_KEYS if key in fields)
    names = [*source.names, *(name for size in launch for name in _names_in(size.text))]
    return replace(source, names=tuple(dict.fromkeys(names)), launch=launch)


def _with_options(source: CSource, fields: dict[str, Node]) -> CSource:
    flags, link = (_options(fields[key], key) if key in fields else () for key in ("flags", "link"))
    threads = "threads" not in fields or fields["threads"].flag("threads")
    return replace(source, flags=flags, link=link, threads=threads)


def _options(node: Node, key: str) -> tuple[str, ...]:
    """Read a list, or words as on a command line. An option may hold commas, as `-Wl,-s` does."""
    if not node.is_text:
        return tuple(node.words(key))
    try:
        return tuple(word.removesuffix(",") for word in shlex.split(node.text(key)))
    except ValueError as error:
        raise node.error(f"cannot read {key}: {error}") from None


def _names_in(text: str) -> list[str]:
    return expressions.names_in(expressions.parse_tree(text))


def check_names(op: Op, call: Reference, source: CSource) -> None:
    """Refuse a name that the op does not have. The rest is checked when the kernel is built."""
    outputs = op.signature.output_names
    if op.shapes and source.function:
        sizes = [*op.shapes.names, *op.signature.attribute_names, *LAUNCH_NAMES]
        for size in source.launch:
            with located(size.location, f"in {size.name}: "):
                translate_dim(expressions.parse_tree(size.text), sizes, ())
        known = [*op.signature.argument_names, *outputs, *sizes]
        if name := next((name for name in source.names if name not in known), None):
            problem = f"{source.function} takes {name!r}, which is no argument, output or dim"
            raise call.location.error(problem + suggest(name, known))
    if name := next((name for name in outputs if name not in source.names), None):
        raise call.location.error(f"the source never assigns the output {name!r}")


def _launch_size(key: str, node: Node) -> Expression:
    is_list = isinstance(node.value, list)
    text = ", ".join(node.words(key)) if is_list else node.text(key).strip()
    with located(node.location, f"in {key}: "):
        tree = translate_dim(expressions.parse_tree(text), _names_in(text), ())
    axes = len(tree.elts) if isinstance(tree, ast.Tuple) else 1
    if not 1 <= axes <= (1 if key == "shared" else 3):
        wanted = "one number of bytes" if key == "shared" else "one to three sizes"
        raise node.error(f"{key} must be {wanted}, got {text!r}")
    return Expression(key, text, tree, node.location)


def _with_headers(path: Path, seen: set[Path]) -> str:
    """Read a file with the headers beside it pasted in, once each, so that it stands alone."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except UnicodeError:
        raise Mistake(f"cannot read {path.name} as text; save it as UTF-8") from None
    except (OSError, ValueError) as error:
        hint = suggest(path.name, [other.name for other in path.parent.glob("*.c*")])
        raise Mistake(f"cannot read {path}: {getattr(error, 'strerror', error)}{hint}") from None
    if len(text) > MAX_BYTES:
        raise Mistake(f"{path.name} is over the limit of {MAX_BYTES // 2**20} MiB")
    seen.add(path.resolve())
    name = re.sub(r"[^\w. -]", "_", path.name, flags=re.ASCII)
    text = _PRAGMA_ONCE.sub("", text)

    def paste(match: re.Match[str]) -> str:
        header = path.parent / match[1]
        if not header.is_file():
            return match[0]
        if header.resolve() in seen:
            return ""
        line = text.count("\n", 0, match.start()) + 2
        return f'{_with_headers(header, seen)}\n#line {line} "{name}"'

    return f'#line 1 "{name}"\n{_LOCAL_INCLUDE.sub(paste, text)}'


def _declared(language: str, text: str, file: str, function: str) -> CSource:
    """Read a function's parameters. Nothing checks the arguments of a launch, so we must."""
    code = " ".join(_BOUNDS.sub(" ", _NOT_CODE.sub(" ", text)).split())
    pattern = _KERNEL if language == _CUDA else _FUNCTION
    found = {match["name"]: match for match in pattern.finditer(code)}
    if function not in found:
        results = ["__global__ void"] if language == _CUDA else ["void", "int"]
        wanted = " or ".join(f"`{result} {function}`" for result in results)
        raise Mistake(f"{file} has no {wanted}{suggest(function, found)}")
    template_type, parameters = found[function]["type"], []
    for part in arguments.split_commas(found[function]["parameters"]):
        match = _PARAMETER.fullmatch(part)
        if not match:
            raise Mistake(f"cannot read the parameter {part!r}; write `const T* x` or `int n`")
        words = match["type"].split()
        spelt = " ".join("T" if w == template_type else w for w in words if w != "const")
        is_pointer = bool(match["pointer"])
        parameters.append(CParameter(match["name"], spelt, is_pointer, "const" in words))
    names = tuple(item.name for item in parameters)
    source = CSource(language, text, names, function, bool(template_type), tuple(parameters))
    return replace(source, can_fail=found[function]["result"] == "int")
