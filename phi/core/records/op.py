"""The record of an op: all that dispatch, the tape and the tools know about it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from phi.core.records.attributes import Attribute
from phi.core.records.shapes import ShapeSignature

if TYPE_CHECKING:
    from phi.core.records.kernel import Kernel


class Input(NamedTuple):
    """An array argument. One that is not `promoted` stays out of the kernel key."""

    name: str
    is_list: bool = False
    optional: bool = False
    promoted: bool = True
    dtypes: tuple[str, ...] = ()


class Output(NamedTuple):
    """An array result. An intermediate one is there for the gradient, and not returned."""

    name: str
    is_list: bool = False
    optional: bool = False
    intermediate: bool = False


class Backward(NamedTuple):
    """An op's backward binding.

    `function(needs, used, *inputs, *outputs, *output_grads, *attributes)` returns one gradient,
    or None for zero, per input. `saves` has an entry for each input that has a rule: the
    positions, among the inputs and then the outputs, of the values that its gradient reads. The
    gradient of an unused output is zeros, or None if the output's position is in `optional`.
    It raises if an output in `refused` was used, since it has no term for that gradient.
    """

    function: Callable[..., tuple[Any, ...]]
    saves: dict[str, tuple[int, ...]]
    optional: tuple[int, ...] = ()
    refused: tuple[int, ...] = ()


class Sample(NamedTuple):
    """How tests draw an input: a kind of values or a function, with bounds and shapes if given."""

    kind: str | Callable[..., Any]
    bounds: tuple[float, ...] = ()
    shapes: tuple[tuple[int, ...], ...] = ()


class Testing(NamedTuple):
    """What a spec tells tests: how to draw inputs, attribute values to try, and what to compare."""

    inputs: dict[str, Sample]
    attributes: dict[str, tuple[Any, ...]]
    reference: Callable[..., Any] | None = None
    invariant: Callable[..., Any] | None = None


# The backward of an op through which no gradient flows, such as `sign`. Its calls are not recorded.
CONSTANT = Backward(lambda *_: (), {})


@dataclass(eq=False, repr=False)
class Op:
    """One operator. The generator writes these from a spec."""

    name: str
    function: Callable[..., Any]
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    attributes: tuple[Attribute, ...] = ()
    dtypes: tuple[str, ...] = ()
    infer: Callable[..., Any] | None = None
    shapes: ShapeSignature | None = None
    backward: Backward | None = None
    # The op written in other ops: a backward_op's rule, or an `invoke`.
    composite: Callable[..., Any] | None = None
    # How vmap treats an op that has no shape signature.
    batching: Callable[..., Any] | None = None
    # The arguments that kernels take, if not all.
    kernel_parameters: tuple[str, ...] | None = None
    # Integers become the smallest float that holds them, as in NumPy's ufuncs, not float64.
    smallest_float: bool = False
    # Inputs that are all integers are not cast, so that int64 compares exactly with uint64.
    exact_integers: bool = False
    # A backward_op, whose inputs the forward op has already promoted.
    is_gradient: bool = False
    is_public: bool = True
    # The positions of each input that `function` stores a result in, and of that output.
    inplace: tuple[tuple[int, int], ...] = ()
    # For `relu_`, the record of `relu`, whose kernels and rules it runs.
    variant_of: Op | None = None
    testing: Testing | None = None
    # The registry replaces these two; changing them in place would race with a call.
    kernels: tuple[Kernel, ...] = ()
    plans: dict[Hashable, Callable[..., Any]] = field(default_factory=dict)
    # Its results may share memory with its first input, as those of `reshape` do.
    returns_views: bool = False
    # For a backward_op, how many dims of each input are not batch dims, if its forward op tells.
    core_ranks: tuple[int, ...] = ()
    # False if it draws random numbers or has effects, so that each call must run exactly once.
    is_pure: bool = True
    # How `jit` fuses it with other ops: a `phi.compiler.lowering.Lowering`, by name.
    lowering: Any = None
    # Other names by which the registry finds it.
    aliases: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # The registry's last ranking: of which kernels, for which backends, and its result.
        self.ranked: tuple[Any, Any, list[Kernel]] = None, None, []
        self.has_list_input = any(item.is_list for item in self.inputs)
        self.has_list_output = any(item.is_list for item in self.outputs)
        self.returns_one_array = len(self.outputs) == 1 and not self.has_list_output

    def __repr__(self) -> str:
        return f"<op {self.name}>"

    @property
    def is_written_in_ops(self) -> bool:
        """Whether it has a definition that transforms can follow."""
        return self.composite is not None or any(kernel.jit for kernel in self.kernels)

    def goes_to_kernel(self, name: str) -> bool:
        """Tell whether kernels take the argument of this name."""
        return self.kernel_parameters is None or name in self.kernel_parameters

    def by_output(self, result: Any) -> list[Any]:
        """Return one value for each declared output, given one output or a tuple of several."""
        return [result] if len(self.outputs) == 1 else list(result)

    def flatten_result(self, result: Any) -> list[Any]:
        """List the arrays of a result, some of whose outputs may be lists."""
        return [result] if self.returns_one_array else flatten(self.outputs, self.by_output(result))

    def map_result(self, function: Callable[[Any], Any], result: Any) -> Any:
        """Apply a function to each array of a result, in order. An absent output stays None."""
        if self.returns_one_array:
            return None if result is None else function(result)

        def apply(output: Output, value: Any) -> Any:
            if value is None:
                return None
            return [function(item) for item in value] if output.is_list else function(value)

        if len(self.outputs) == 1:
            return apply(self.outputs[0], result)
        return tuple([apply(*pair) for pair in zip(self.outputs, result, strict=True)])


def flatten(declared: Sequence[Input | Output], values: Any) -> list[Any]:
    """List the arrays of one value per declaration. An absent list adds nothing."""
    flat: list[Any] = []
    for item, value in zip(declared, values, strict=True):
        if item.is_list:
            flat += value or ()
        else:
            flat.append(value)
    return flat


def lengths_of(declared: Sequence[Input | Output], values: Any) -> Lengths:
    """Note how to undo `flatten`."""
    pairs = zip(declared, values, strict=True)
    return tuple(len(value or ()) if item.is_list else None for item, value in pairs)


def regroup(lengths: Lengths, flat: Any) -> list[Any]:
    """Undo `flatten`."""
    items = iter(flat)
    return [next(items) if n is None else [next(items) for _ in range(n)] for n in lengths]


Lengths = tuple[int | None, ...]
