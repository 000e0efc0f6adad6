"""Reverse-mode differentiation of functions."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, Literal, ParamSpec, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from phi import ops
from phi.core.autograd.backward import as_seed, backpropagate
from phi.core.autograd.tape import Tape
from phi.core.dtypes import is_complex, is_inexact
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.meta import Meta
from phi.core.tensor import Tensor, meta_of
from phi.core.trace import Edge, Leaf
from phi.transforms import containers
from phi.transforms.values import as_private_value, as_value, for_caller, without_later_traces

Function = Callable[..., Any]
_P = ParamSpec("_P")
_R = TypeVar("_R")
_X = TypeVar("_X", bound=Any)  # with no bound, pyright would refuse the body of a lambda
# A function sees a Tensor for any of these, so its own annotation does not bind its caller.
Primal: TypeAlias = NDArray[Any] | np.generic | complex | Tensor


class TapedRun:
    """One run of a function on a tape of its own."""

    def __init__(
        self, name: str, function: Function, primals: Sequence[Any], has_aux: bool
    ) -> None:
        self.name = name
        self._leaves: list[Leaf] = []
        self.input_metas: list[Meta] = []
        self.inputs = containers.map_leaves(lambda _: 0, tuple(primals))
        with Tape() as self._tape:
            arguments = containers.map_leaves(self._watch, tuple(primals))
            self._tape.place_beside(self.input_metas)
            result = function(*arguments)
        self.aux = None
        if has_aux:
            if not isinstance(result, tuple | list) or len(result) != 2:
                raise InvalidType(f"{name}: with has_aux, the function must return (output, aux)")
            result, self.aux = result[0], containers.map_leaves(for_caller, result[1])
        self._edges: list[Edge | None] = []
        self.output = containers.map_leaves(self._peel, result)

    def _watch(self, primal: Any) -> Tensor:
        value = as_private_value(primal, f"{self.name}: an argument")
        meta = meta_of(value)
        if not is_inexact(meta.dtype):
            raise InvalidType(
                f"{self.name}: an argument that is differentiated must be floating or complex, "
                f"got {meta.dtype}; write 3.0 for 3, or leave it out of argnums"
            )
        self._leaves.append(Leaf())
        self.input_metas.append(meta)
        return Tensor(value, meta, self._tape, (self._leaves[-1], 0))

    def _peel(self, output: Any) -> Any:
        output = without_later_traces(output, self._tape)
        is_ours = output.__class__ is Tensor and output._trace is self._tape
        self._edges.append(output._edge if is_ours else None)
        return as_value(output._value if is_ours else output, f"{self.name}: the result")

    def pull(
        self, cotangents: Any, release: bool, subject: str = "the cotangent"
    ) -> tuple[Any, ...]:
        """Return the gradient of each argument, given that of the output."""
        seeds: list[Any] = []

        def add_seed(output: Any, cotangent: Any) -> None:
            meta = meta_of(output)
            if cotangent is None or not is_inexact(meta.dtype):
                seeds.append(None)
            else:
                seeds.append(as_seed(cotangent, meta, f"{self.name}: {subject}"))

        containers.map_leaves(add_seed, self.output, cotangents)
        pairs = zip(self._edges, seeds, strict=True)
        found = backpropagate([(e, seed) for e, seed in pairs if e and seed is not None], release)
        taken = set(map(id, seeds))
        grads = (
            for_caller(found[leaf], taken) if leaf in found else ops.zeros(meta.shape, like=meta)
            for leaf, meta in zip(self._leaves, self.input_metas, strict=True)
        )
        result: tuple[Any, ...] = containers.with_leaves(self.inputs, grads)
        return result


@overload
def vjp(
    function: Callable[..., _R], *primals: Any, has_aux: Literal[False] = False
) -> tuple[_R, Callable[[Any], tuple[Any, ...]]]: ...
@overload
def vjp(function: Function, *primals: Any, has_aux: bool) -> tuple[Any, ...]: ...
def vjp(function: Function, *primals: Any, has_aux: bool = False) -> tuple[Any, ...]:
    """Return `function(*primals)` and its pullback, and then `aux` with `has_aux`.

    The pullback takes a gradient for the output, nested as the output is, and returns a tuple
    with the gradient of each primal. It can be called many times.
    """
    run = TapedRun("vjp", function, primals, has_aux)

    def pullback(cotangents: Any) -> tuple[Any, ...]:
        return run.pull(cotangents, release=False)

    output = containers.map_leaves(for_caller, run.output)
    return (output, pullback, run.aux) if has_aux else (output, pullback)


def value_and_grad(
    function: Callable[Concatenate[_X, _P], _R],
    argnums: int | Sequence[int] = 0,
    has_aux: bool = False,
) -> Callable[Concatenate[_X | Primal, _P], tuple[_R, Any]]:
    """Make a function that returns `(value, gradient)` for one that returns a real scalar.

    The gradient is for the positional argument `argnums`, or is a tuple if that is a sequence.
    With `has_aux`, `function` returns `(value, aux)`, and the result is `((value, aux), gradient)`.
    The gradient for a complex argument is dL/dRe + i dL/dIm.
    """

    @functools.wraps(function, updated=())
    def transformed(*args: Any, **kwargs: Any) -> tuple[Any, Any]:
        partial, primals = select_arguments("grad", function, argnums, args, kwargs)
        run = TapedRun("grad", partial, primals, has_aux)
        value = run.output
        if not hasattr(value, "dtype") or value.shape or is_complex(value.dtype):
            found = (
                f"{value.dtype} of shape {value.shape}"
                if hasattr(value, "dtype")
                else type(value).__name__
            )
            raise InvalidArgument(
                f"grad: the function must return a real scalar, got {found}; "
                "reduce it, or use has_aux or phi.vjp"
            )
        grads = run.pull(ops.ones((), like=value), release=True)
        value = for_caller(value)
        return (value, run.aux) if has_aux else value, grads[0] if is_one(argnums) else grads

    return transformed


def grad(
    function: Callable[Concatenate[_X, _P], Any],
    argnums: int | Sequence[int] = 0,
    has_aux: bool = False,
) -> Callable[Concatenate[_X | Primal, _P], Any]:
    """Make a function that returns the gradient of one that returns a real scalar.

    See `value_and_grad`. With `has_aux`, the result is `(gradient, aux)`.
    """
    both: Function = value_and_grad(function, argnums, has_aux)

    @functools.wraps(function, updated=())
    def transformed(*args: Any, **kwargs: Any) -> Any:
        value, gradient = both(*args, **kwargs)
        return (gradient, value[1]) if has_aux else gradient

    return transformed


def select_arguments(
    name: str, function: Function, argnums: Any, args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[Function, list[Any]]:
    """Return a function of the arguments that `argnums` names, and those arguments."""
    asked = [argnums] if is_one(argnums) else list(argnums)
    if not all(isinstance(n, int | np.integer) and -len(args) <= n < len(args) for n in asked):
        raise InvalidArgument(
            f"{name}: argnums is {argnums}, but {len(args)} positional arguments were given"
        )
    positions = [number % len(args) for number in asked]
    if len(set(positions)) < len(positions):
        raise InvalidArgument(f"{name}: argnums {argnums} names an argument twice")

    def partial(*selected: Any) -> Any:
        replaced = dict(zip(positions, selected, strict=True))
        return function(*(replaced.get(i, x) for i, x in enumerate(args)), **kwargs)

    return partial, [args[position] for position in positions]


def is_one(argnums: Any) -> bool:
    """Tell whether `argnums` names one argument, whose gradient then comes without a tuple."""
    return not isinstance(argnums, Sequence)
