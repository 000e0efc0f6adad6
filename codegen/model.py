"""What a spec says, checked and linked. `parse` builds this, and `emit` only reads it."""

from __future__ import annotations

import ast
import inspect
import keyword
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter
from pathlib import Path
from typing import Any, NamedTuple

from phi.core.errors import SpecError

WHOLE_RESULT = "_result"  # the name of the only line of an `invoke` that is one formula


class Location(NamedTuple):
    """A line of a spec file."""

    file: str
    line: int

    def error(self, message: str) -> SpecError:
        """Return an error that points here."""
        return SpecError(message, self.file, self.line)


def python_name(name: str) -> str:
    """Spell a spec's name as Python must: `lambda` is `lambda_`."""
    return f"{name}_" if keyword.iskeyword(name) else name


@dataclass(frozen=True)
class Input:
    """An array argument."""

    name: str
    is_list: bool = False
    optional: bool = False
    promoted: bool = True
    dtypes: tuple[str, ...] = ()
    is_variadic: bool = False  # a list that callers pass as `*name`, after positional attributes


@dataclass(frozen=True)
class Attribute:
    """Any other argument. `kind` is its type with C++'s spellings merged, such as `int[]`."""

    name: str
    kind: str
    default: Any = Parameter.empty
    keyword_only: bool = False
    nullable: bool = False
    choices: tuple[Any, ...] = ()
    opt_in: bool = False  # only a kernel that names it takes it

    @property
    def has_default(self) -> bool:
        """Whether a call may leave it out."""
        return self.default is not Parameter.empty


@dataclass(frozen=True)
class Output:
    """An array result. An intermediate one is there for the gradient, and not returned."""

    name: str
    is_list: bool = False
    optional: bool = False
    intermediate: bool = False
    constant: bool = False  # its derivative is zero, so a backward need not take its gradient


@dataclass(frozen=True)
class Signature:
    """An entry's `args` and `output`."""

    inputs: tuple[Input, ...]
    attributes: tuple[Attribute, ...]
    outputs: tuple[Output, ...]

    @property
    def input_names(self) -> list[str]:
        """The inputs' names."""
        return [item.name for item in self.inputs]

    @property
    def attribute_names(self) -> list[str]:
        """The attributes' names."""
        return [item.name for item in self.attributes]

    @property
    def output_names(self) -> list[str]:
        """The outputs' names."""
        return [item.name for item in self.outputs]

    @property
    def argument_names(self) -> list[str]:
        """The inputs' names, then the attributes'."""
        return self.input_names + self.attribute_names

    @property
    def returned(self) -> list[Output]:
        """The outputs that the caller gets."""
        return [output for output in self.outputs if not output.intermediate]

    @property
    def creates(self) -> bool:
        """Whether this is a creation op, which also takes `like=`."""
        return not self.inputs and any(item.kind == "device" for item in self.attributes)

    @cached_property
    def parameters(self) -> list[Parameter]:
        """The parameters of the op's Python function, in order."""
        parameters = [Parameter("like", Parameter.KEYWORD_ONLY, default=None)] * self.creates
        can_omit = True  # an input, if it and all later positional parameters are optional
        for a in reversed(self.attributes):
            kind = Parameter.KEYWORD_ONLY if a.keyword_only else Parameter.POSITIONAL_OR_KEYWORD
            parameters.insert(0, Parameter(a.name, kind, default=a.default))
            can_omit &= a.keyword_only or a.has_default
        for x in reversed(self.inputs):
            can_omit &= x.optional and not x.is_variadic
            place = Parameter.VAR_POSITIONAL if x.is_variadic else Parameter.POSITIONAL_OR_KEYWORD
            default = None if can_omit else Parameter.empty
            parameters.insert(0, Parameter(x.name, place, default=default))
        return sorted(parameters, key=lambda parameter: parameter.kind)


@dataclass(frozen=True)
class Pattern:
    """One shape of a signature. A dim is a name, perhaps ending in `?`, or a size."""

    batched: bool
    dims: tuple[str | int, ...]
    lead: int = 0  # how many dims stand before `...`

    @property
    def parts(self) -> tuple[Any, ...]:
        """The dims, with `...` in its place."""
        return (*self.dims[: self.lead], *[...] * self.batched, *self.dims[self.lead :])

    @property
    def names(self) -> list[str]:
        """The named dims, without `?`."""
        return [dim.removesuffix("?") for dim in self.dims if isinstance(dim, str)]

    def __str__(self) -> str:
        return f"({', '.join('...' if dim is ... else str(dim) for dim in self.parts)})"


@dataclass(frozen=True)
class Shapes:
    """A shape signature."""

    inputs: tuple[Pattern, ...]
    outputs: tuple[Pattern, ...]

    @property
    def names(self) -> list[str]:
        """The named dims of both sides."""
        return [name for pattern in self.inputs + self.outputs for name in pattern.names]

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.inputs))} -> {', '.join(map(str, self.outputs))}".strip()


@dataclass(frozen=True)
class Expression:
    """A named line of a spec. Once linked, `tree` is the Python that computes it."""

    name: str
    text: str
    tree: ast.expr = field(compare=False)
    location: Location


@dataclass(frozen=True)
class Reference:
    """A function as `module:function` or, for InferMeta, a bare name."""

    target: str
    location: Location

    @property
    def module(self) -> str:
        """The module's name, which is empty for a bare name."""
        return self.target.rpartition(":")[0]

    @property
    def name(self) -> str:
        """The function's name."""
        return self.target.rpartition(":")[2]

    @property
    def folder(self) -> Path:
        """The folder of the spec that names it."""
        return Path(self.location.file).resolve().parent


@dataclass(frozen=True)
class InputSample:
    """How tests draw an input: a kind of values or a function, with bounds and shapes if given."""

    name: str
    kind: str | Reference
    bounds: tuple[float, ...] = ()
    shapes: tuple[tuple[int, ...], ...] = ()


class Requirement(NamedTuple):
    """A condition on dims and attributes, named by its message, and the Python for each of them."""

    condition: Expression
    values: dict[str, ast.expr]


@dataclass(frozen=True)
class InferMeta:
    """Either a shape signature with what refines it, or a function with its arguments."""

    shapes: Shapes | None = None
    derived: tuple[Expression, ...] = ()
    dtypes: tuple[tuple[str, str], ...] = ()
    function: Reference | None = None
    parameters: tuple[str, ...] | None = None
    unavailable: str = ""  # why there is neither
    requirements: tuple[Requirement, ...] = ()


class CParameter(NamedTuple):
    """A parameter of a C, C++ or CUDA function."""

    name: str
    c_type: str
    is_pointer: bool
    is_const: bool


@dataclass(frozen=True)
class CSource:
    """Code and the names that it uses: elementwise statements or, with a `function`, a file."""

    language: str  # "CUDA C", "C" or "C++"
    text: str
    names: tuple[str, ...]
    function: str = ""
    is_template: bool = False
    parameters: tuple[CParameter, ...] = ()
    launch: tuple[Expression, ...] = ()
    # For the CPU: what the function returns, and how it is built and run.
    can_fail: bool = False
    flags: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    threads: bool = True


@dataclass(frozen=True)
class Impl:
    """A kernel that is registered from YAML. No dtypes means the op's."""

    backends: tuple[str, ...]
    call: Reference
    dtypes: tuple[str, ...] = ()
    batched: bool = True
    priority: int | None = None
    when: Reference | None = None
    source: CSource | None = None  # then `call` only names it for readers
    jit: bool = False  # it is written in ops, for one item
    # How the function is called, if the spec says, and the op's arguments that this reads.
    arguments: Expression | None = None
    argument_names: tuple[str, ...] = ()

    @property
    def runs_invoke(self) -> bool:
        """Whether it is the op's own `invoke`, compiled."""
        return self.jit and not self.call.module


@dataclass(frozen=True)
class Derivation:
    """What runs for an op's backward formulas.

    Each line comes with the positions of the inputs whose gradients need it. `saves` has, for each
    input with a formula, the positions among the inputs and outputs of the values that it reads.
    """

    lines: tuple[tuple[Expression, tuple[int, ...]], ...]
    saves: dict[str, tuple[int, ...]]
    taken: frozenset[int]  # the outputs whose gradients some line reads


@dataclass(frozen=True)
class Binding:
    """How a backward_op is called for its forward op.

    Each argument is `("input" | "output" | "grad" | "attribute", position in the forward op)`, or
    None for an attribute that keeps its default. `results` has, per output, the input it is for.
    """

    gradient: str
    arguments: tuple[tuple[str, int] | None, ...]
    results: tuple[int, ...]
    optional_grads: tuple[int, ...]
    unread: tuple[int, ...]  # the arguments of which only the shape and dtype are used


@dataclass(frozen=True)
class Op:
    """An `op` or `backward_op` entry."""

    name: str
    location: Location
    signature: Signature
    is_gradient: bool = False
    is_internal: bool = False
    family: str = ""
    doc: str = ""
    example: str = ""
    arg_docs: tuple[tuple[str, str], ...] = ()
    aliases: tuple[str, ...] = ()
    deprecation: str | None = None
    infer_meta: InferMeta | None = None
    dtypes: tuple[str, ...] = ()
    returns_views: bool = False
    smallest_float: bool = False
    exact_integers: bool = False
    impls: tuple[Impl, ...] = ()
    kernel_parameters: tuple[str, ...] | None = None
    formulas: tuple[Expression, ...] = ()  # as written
    derivation: Derivation | None = None
    backward_name: Reference | None = None
    binding: Binding | None = None
    # For a backward_op, how many dims of each input are not batch dims, if its forward op tells.
    core_ranks: tuple[int, ...] = ()
    forward: tuple[str, Signature] | None = None
    rule: Reference | None = None
    invoke: tuple[Expression, ...] = ()
    batching: Reference | None = None
    lowering: Reference | None = None
    is_pure: bool = True
    adapt: Reference | None = None
    no_need_buffer: tuple[str, ...] = ()
    inplace: tuple[tuple[str, str], ...] = ()
    variant_of: str = ""  # the op whose `inplace` adds this one
    input_samples: tuple[InputSample, ...] = ()
    attribute_samples: tuple[tuple[str, tuple[Any, ...]], ...] = ()
    reference: Reference | None = None
    invariant: Reference | None = None
    # A name that leads nowhere is a warning, and raises only when it is used.
    allows_unresolved: bool = False
    is_pasted: bool = False  # it is one of Paddle's entries
    unavailable: str = ""  # why its `invoke` cannot run
    recursion_error: str = ""  # if its `invoke` can lead back to it, what to say when it never ends

    @property
    def shapes(self) -> Shapes | None:
        """Its shape signature."""
        return self.infer_meta.shapes if self.infer_meta else None

    @property
    def omits_zero_gradients(self) -> bool:
        """Whether an input that its backward_op leaves out has a gradient of zero."""
        return self.is_pasted and self.is_gradient  # as in the second derivative of Paddle's relu

    @property
    def is_written_in_ops(self) -> bool:
        """Whether it has a definition that transforms can follow."""
        return bool(self.rule or self.invoke) or any(impl.jit for impl in self.impls)

    @property
    def is_public(self) -> bool:
        """Whether users call it."""
        return not (self.is_gradient or self.is_internal)

    @property
    def writes_in_place(self) -> bool:
        """Whether its function stores results in its inputs, as only one named `name_` does."""
        return bool(self.inplace) and self.name.endswith("_") and not self.is_gradient


@dataclass(frozen=True)
class KernelFor:
    """New kernels for an op that is declared elsewhere."""

    op: str
    location: Location
    impls: tuple[Impl, ...]


@dataclass(frozen=True)
class Family:
    """A heading for the ops that follow it."""

    name: str
    doc: str
    arg_docs: tuple[tuple[str, str], ...] = ()  # for those of its ops that give no text
    related: tuple[tuple[Location, tuple[str, ...]], ...] = ()  # groups of ops whose pages link


@dataclass(frozen=True)
class Environment:
    """What a spec may refer to without declaring it."""

    ops: Mapping[str, inspect.Signature] = field(default_factory=dict)
    shape_functions: Collection[str] = ()
    backends: Collection[str] = ("cpu", "gpu")
    # The ops that `kernel_for` may name, or None to leave that check to the registry.
    registered: Collection[str] | None = None
    # Only for parsing: the C++ InferMeta functions that are ported, as `module:function`.
    paddle_functions: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Library:
    """One or more spec files, checked and linked."""

    files: tuple[str, ...]
    ops: tuple[Op, ...]
    kernels_for: tuple[KernelFor, ...]
    families: tuple[Family, ...]
    environment: Environment
