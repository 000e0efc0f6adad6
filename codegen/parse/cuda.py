"""Kernels that a spec gives as CUDA C: one elementwise line, or a function in a `.cu` file."""

from __future__ import annotations

import ast
import re
from pathlib import Path

from phi.codegen.model import Cuda, CudaParameter, Expression, Op, Reference
from phi.codegen.parse import arguments, expressions
from phi.codegen.parse.problems import Mistake, located
from phi.codegen.parse.shapes import translate_dim
from phi.codegen.parse.tree import MAX_BYTES, Node
from phi.core.errors import suggest

LAUNCH_KEYS = ("grid", "block", "shared")
LAUNCH_NAMES = ("batch", "itemsize")

_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
_BOUNDS = re.compile(r"__launch_bounds__\s*\([^()]*\)")
_KERNEL = re.compile(
    r"(?:template\s*<\s*(?:typename|class)\s+(?P<type>\w+)\s*>\s*)?"
    r"(?:__global__\s+void|void\s+__global__)\s+(?P<name>\w+)\s*\((?P<parameters>[^()]*)\)"
)
_PARAMETER = re.compile(r"(?P<type>[\w\s:<>]+?)\s*(?P<pointer>\*[\w\s]*?)?\b(?P<name>\w+)")
_LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)".*$', re.MULTILINE)
_PRAGMA_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.MULTILINE)


def read_elementwise(fields: dict[str, Node]) -> tuple[Reference, Cuda]:
    """Read `elementwise: out = x * x`."""
    node = fields["elementwise"]
    source = expressions.respell_lambda(node.text("elementwise").strip())
    words = re.findall(r"(?<![\w.])[A-Za-z]\w*", _NOT_CODE.sub(" ", source))
    return Reference("cuda:elementwise", node.location), Cuda(source, tuple(dict.fromkeys(words)))


def read_raw(fields: dict[str, Node]) -> tuple[Reference, Cuda]:
    """Read `cuda: file.cu:function` and its launch shape."""
    node = fields["cuda"]
    target = node.text("cuda").strip()
    file, _, function = target.rpartition(":")
    if not file or not function.isidentifier():
        raise node.error(f"cuda must be written as file.cu:function, got {target!r}")
    if missing := [key for key in ("grid", "block") if key not in fields]:
        raise node.error(f"a `cuda` kernel needs the key {missing[0]!r}, its launch shape")
    launch = tuple(_launch_size(key, fields[key]) for key in LAUNCH_KEYS if key in fields)
    with located(node.location):
        source = expressions.respell_lambda(_read(Path(node.location.file).parent / file, set()))
        is_template, parameters = _declaration(source, file, function)
    names = [item.name for item in parameters] + [n for x in launch for n in _names_in(x.text)]
    cuda = Cuda(source, tuple(dict.fromkeys(names)), function, is_template, parameters, launch)
    return Reference(target, node.location), cuda


def _names_in(text: str) -> list[str]:
    """List the dims and attributes that a launch expression reads."""
    nodes = list(ast.walk(expressions.parse_tree(text)))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]
    return [name for name in names if name not in expressions.LITERALS]


def check_names(op: Op, call: Reference, cuda: Cuda) -> None:
    """Refuse a name that the op does not have. The rest is checked when the kernel is built."""
    outputs = op.signature.output_names
    if op.shapes and cuda.function:
        sizes = [*op.shapes.names, *op.signature.attribute_names, *LAUNCH_NAMES]
        for size in cuda.launch:
            with located(size.location, f"in {size.name}: "):
                translate_dim(expressions.parse_tree(size.text), sizes, ())
        known = [*op.signature.argument_names, *outputs, *sizes]
        if name := next((name for name in cuda.names if name not in known), None):
            problem = f"{cuda.function} takes {name!r}, which is no argument, output or dim"
            raise call.location.error(problem + suggest(name, known))
    if name := next((name for name in outputs if name not in cuda.names), None):
        raise call.location.error(f"the CUDA source never assigns the output {name!r}")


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


def _read(path: Path, seen: set[Path]) -> str:
    """Read a file with the headers beside it pasted in, once each, so that it stands alone."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except UnicodeError:
        raise Mistake(f"cannot read {path.name} as text; save it as UTF-8") from None
    except (OSError, ValueError) as error:
        hint = suggest(path.name, [other.name for other in path.parent.glob("*.cu")])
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
        return f'{_read(header, seen)}\n#line {line} "{name}"'

    return f'#line 1 "{name}"\n{_LOCAL_INCLUDE.sub(paste, text)}'


def _declaration(source: str, file: str, function: str) -> tuple[bool, tuple[CudaParameter, ...]]:
    """Read a kernel's parameters. CUDA checks no launch argument, so we must."""
    code = " ".join(_BOUNDS.sub(" ", _NOT_CODE.sub(" ", source)).split())
    kernels = {match["name"]: match for match in _KERNEL.finditer(code)}
    if function not in kernels:
        raise Mistake(f"{file} has no `__global__ void {function}`{suggest(function, kernels)}")
    template_type, parameters = kernels[function]["type"], []
    for text in arguments.split_commas(kernels[function]["parameters"]):
        match = _PARAMETER.fullmatch(text)
        if not match:
            raise Mistake(f"cannot read the parameter {text!r}; write `const T* x` or `int n`")
        words = match["type"].split()
        spelt = " ".join("T" if w == template_type else w for w in words if w != "const")
        is_pointer = bool(match["pointer"])
        parameters.append(CudaParameter(match["name"], spelt, is_pointer, "const" in words))
    return template_type is not None, tuple(parameters)
