"""Forward mode, and whole Jacobians. Both come from the backward rules."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, overload

from phi import ops
from phi.core.dtypes import complex_of, is_complex, is_floating, is_inexact
from phi.core.errors import InvalidArgument, InvalidType, Unimplemented
from phi.transforms import containers
from phi.transforms.batching import vmap
from phi.transforms.reverse import Function, Primal, TapedRun, is_one, select_arguments
from phi.transforms.values import for_caller

_P = ParamSpec("_P")
_R = TypeVar("_R")
_X = TypeVar("_X", bound=Any)  # with no bound, pyright would refuse the body of a lambda


@overload
def jvp(
    function: Callable[..., _R],
    primals: Sequence[Any],
    tangents: Sequence[Any],
    has_aux: Literal[False] = False,
) -> tuple[_R, _R]: ...
@overload
def jvp(
    function: Function, primals: Sequence[Any], tangents: Sequence[Any], has_aux: bool
) -> tuple[Any, ...]: ...
def jvp(
    function: Function, primals: Sequence[Any], tangents: Sequence[Any], has_aux: bool = False
) -> tuple[Any, ...]:
    """Return `function(*primals)` and its derivative along `tangents`, then `aux` with `has_aux`.

    `primals` and `tangents` are tuples with one entry for each argument, nested alike.
    """
    if not isinstance(primals, tuple | list) or not isinstance(tangents, tuple | list):
        raise InvalidType("jvp: primals and tangents must be tuples, as in jvp(f, (x,), (dx,))")
    run = TapedRun("jvp", function, primals, has_aux)
    tangent = _pushforward(run)(tangents)
    output = containers.map_leaves(for_caller, run.output)
    return (output, tangent, run.aux) if has_aux else (output, tangent)


def _pushforward(run: TapedRun) -> Function:
    """The pullback is linear, so its own pullback is the derivative, wherever it is taken."""
    outputs = containers.leaves(run.output)
    live = [is_inexact(y.dtype) for y in outputs]

    def pullback(*cotangents: Any) -> Any:
        given = iter(cotangents)
        nested = containers.with_leaves(
            run.output, (next(given) if flag else None for flag in live)
        )
        return run.pull(nested, release=False)

    probes = [generic_like(y) for y, flag in zip(outputs, live, strict=True) if flag]
    transposed = TapedRun(run.name, pullback, probes, has_aux=False)

    def push(tangents: Any) -> Any:
        found = iter(transposed.pull(tangents, release=False, subject="a tangent"))
        pairs = zip(outputs, live, strict=True)
        results = (next(found) if flag else ops.zeros(y.shape, like=y) for y, flag in pairs)
        return containers.with_leaves(run.output, results)

    return push


def generic_like(y: Any) -> Any:
    """Values with no pattern. At zeros, a rule could not tell that it is asked the unknowable."""
    steps = ops.arange(1, y.size + 1, dtype="float64", like=y)
    waves = ops.exp(steps * steps * 1j).reshape(y.shape)
    return ops.cast(waves, y.dtype)


def jacobian(
    function: Callable[Concatenate[_X, _P], Any],
    argnums: int | Sequence[int] = 0,
    has_aux: bool = False,
) -> Callable[Concatenate[_X | Primal, _P], Any]:
    """Make a function that returns all the first derivatives, then `aux` with `has_aux`.

    The result is nested as the output is, and within that as the argument is. Each block has the
    shape `output.shape + argument.shape`. For a real output and a complex argument the rows are
    gradients; for a complex output the arguments must be real.
    """

    @functools.wraps(function, updated=())
    def transformed(*args: Any, **kwargs: Any) -> Any:
        partial, primals = select_arguments("jacobian", function, argnums, args, kwargs)
        run = TapedRun("jacobian", partial, primals, has_aux)
        outputs, inputs = containers.leaves(run.output), run.input_metas
        if any(is_complex(y.dtype) for y in outputs) and any(is_complex(x.dtype) for x in inputs):
            raise InvalidArgument(
                "jacobian: a complex function of complex arguments has no single Jacobian unless "
                "it is holomorphic; differentiate its .real and .imag, or use phi.jvp"
            )
        blocks = None
        if _is_forward_cheaper(outputs, inputs):
            with suppress(Unimplemented):  # it needs rules that can be differentiated again
                blocks = _by_columns(run)
        blocks = _by_rows(run) if blocks is None else blocks
        rows = [containers.with_leaves(run.inputs, map(for_caller, row)) for row in blocks]
        result = containers.with_leaves(run.output, (r[0] if is_one(argnums) else r for r in rows))
        return (result, run.aux) if has_aux else result

    return transformed


def _is_forward_cheaper(outputs: Sequence[Any], inputs: Sequence[Any]) -> bool:
    """Each way does one batched pass, whose size is that of the side that it starts from.

    Forward mode also does one plain pass, whose calls outweigh a small saving.
    """
    rows, columns = sum(y.size for y in outputs), sum(x.size for x in inputs)
    is_tall = rows > (1.5 if rows > 256 else 4) * columns
    return is_tall and all(is_floating(x.dtype) for x in inputs)


def _by_rows(run: TapedRun) -> list[list[Any]]:
    outputs = containers.leaves(run.output)

    def rows(position: int, unit: complex) -> list[Any]:
        y = outputs[position]

        def pull(cotangent: Any) -> Any:
            seeds = (cotangent if i == position else None for i in range(len(outputs)))
            return run.pull(containers.with_leaves(run.output, seeds), release=False)

        found = containers.leaves(vmap(pull)(_basis(y) * unit))
        return [ops.reshape(block, y.shape + block.shape[1:]) for block in found]

    return [
        list(map(ops.complex, rows(i, 1), rows(i, 1j))) if is_complex(y.dtype) else rows(i, 1)
        for i, y in enumerate(outputs)
    ]


def _by_columns(run: TapedRun) -> list[list[Any]]:
    push, inputs = _pushforward(run), run.input_metas

    def columns(position: int) -> list[Any]:
        x = inputs[position]

        def along(tangent: Any) -> Any:
            seeds = (tangent if i == position else None for i in range(len(inputs)))
            return push(containers.with_leaves(run.inputs, seeds))

        found = containers.leaves(vmap(along, out_axes=-1)(_basis(x)))
        blocks = (ops.reshape(block, block.shape[:-1] + x.shape) for block in found)
        # As by rows, a block has the precision of the argument.
        return [
            ops.cast(b, complex_of(x.dtype) if is_complex(b.dtype) else x.dtype) for b in blocks
        ]

    return [list(row) for row in zip(*map(columns, range(len(inputs))), strict=True)]


def _basis(like: Any) -> Any:
    return ops.eye(like.size, like=like).reshape(like.size, *like.shape)


def hessian(
    function: Callable[Concatenate[_X, _P], Any],
    argnums: int | Sequence[int] = 0,
    has_aux: bool = False,
) -> Callable[Concatenate[_X | Primal, _P], Any]:
    """Make a function that returns all the second derivatives, then `aux` with `has_aux`.

    For a scalar function of one real array, the result has the shape `x.shape + x.shape`.
    """
    return jacobian(jacobian(function, argnums, has_aux), argnums, has_aux)
