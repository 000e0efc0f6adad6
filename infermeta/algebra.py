"""Arithmetic on dims that may be unknown. A shape is refused only if no sizes could fit it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from phi.core.errors import InvalidArgument, OutOfRange
from phi.core.meta import Dim, Meta, Shape
from phi.core.records.shapes import Pattern, ShapeSignature

Axes = tuple[int, ...]


class _NeedsUnknownDimError(Exception):
    pass


class _Unknown:
    """An unknown dim inside a `where` expression. It can be passed along, but not looked into."""

    def __init__(self, dim: str | None) -> None:
        self.dim = dim

    def __repr__(self) -> str:
        return self.dim or "unknown"

    def _refuse(self, *_: object) -> NoReturn:
        raise _NeedsUnknownDimError

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = _refuse
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __bool__ = __index__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _refuse
    __hash__ = object.__hash__


def smallest(*dims: Any) -> Any:
    """Return `min` of dims in a `where` expression."""
    return 0 if any(isinstance(dim, int) and dim == 0 for dim in dims) else _extreme(min, dims)


def largest(*dims: Any) -> Any:
    """Return `max` of dims in a `where` expression."""
    return _extreme(max, dims)


def _extreme(choose: Callable[..., Any], dims: Sequence[Any]) -> Any:
    names = {dim.dim if isinstance(dim, _Unknown) else None for dim in dims}
    return dims[0] if len(names) == 1 and None not in names else choose(*dims)


class Equalities:
    """What named dims must equal, given the dims that have been matched with each other."""

    def __init__(self) -> None:
        self._values: dict[str, int | str] = {}

    def resolve(self, dim: Dim) -> Dim:
        """Return the most that is known of a dim."""
        while isinstance(dim, str) and dim in self._values:
            dim = self._values[dim]
        return dim

    def unify(self, first: Dim, second: Dim) -> Dim:
        """Make two dims equal and return that dim. Raise ValueError if they cannot be."""
        first, second = self.resolve(first), self.resolve(second)
        if first is None or second is None or first == second:
            return second if first is None else first
        if isinstance(second, str):
            self._values[second] = first
            return first
        if isinstance(first, str):
            self._values[first] = second
            return second
        raise ValueError


class Dims:
    """The dims of one call, by their names in the op's shape signature."""

    def __init__(self, signature: ShapeSignature, metas: Sequence[Meta | None]) -> None:
        self._outputs = {pattern.name: pattern for pattern in signature.outputs}
        self._absent = signature.absent(metas)
        self._equal = Equalities()
        self._sizes: dict[str, Dim] = dict.fromkeys(self._absent, 1)
        self._origins: dict[str, tuple[Pattern, Meta]] = {}
        given = [(p, meta) for p, meta in zip(signature.inputs, metas, strict=True) if meta]
        batches = {pattern.name: self._bind(pattern, meta) for pattern, meta in given}
        ranks = {p.name: len(batches[p.name]) for p, _ in given if p.batched}
        if len(set(ranks.values())) > 1 and not signature.is_batch_first:
            counts = " and ".join(f"{rank} in {name}" for name, rank in ranks.items())
            raise InvalidArgument(f"`...` must stand for as many dims in each input, got {counts}")
        self._batch = broadcast(
            **{name: tuple(map(self._equal.resolve, batch)) for name, batch in batches.items()}
        )

    def _bind(self, pattern: Pattern, meta: Meta) -> Shape:
        """Match one input's core dims, and return its batch dims."""
        dims = [dim for dim in pattern.dims if dim not in self._absent]
        extra = meta.ndim - len(dims)
        mismatch = f"{pattern.name} must have shape {pattern}, got {meta.shape}"
        if extra < 0 or (extra and (not pattern.batched or len(dims) < len(pattern.dims))):
            left_out = sorted(pattern.optional & self._absent)
            reason = f"; another input leaves out {left_out[0]}" if left_out and extra > 0 else ""
            raise InvalidArgument(mismatch + reason)
        start, stop = pattern.lead, pattern.lead + extra
        for dim, size in zip(dims, meta.shape[:start] + meta.shape[stop:], strict=True):
            known = dim if isinstance(dim, int) else self._sizes.get(dim)
            try:
                unified = self._equal.unify(known, size)
            except ValueError:
                raise InvalidArgument(self._conflict(pattern, dim, meta) or mismatch) from None
            if isinstance(dim, str):
                self._sizes[dim] = unified
                self._origins.setdefault(dim, (pattern, meta))
        return meta.shape[start:stop]

    def _conflict(self, pattern: Pattern, dim: str | int, meta: Meta) -> str | None:
        if not isinstance(dim, str) or dim not in self._origins:
            return None
        origin, other = self._origins[dim]
        if origin is not pattern:
            return (
                f"{pattern.name} must have shape {pattern} with {dim} = "
                f"{self._equal.resolve(self._sizes[dim])}, to match {origin.name} of shape "
                f"{other.shape}, got {meta.shape}"
            )
        if pattern.dims[pattern.lead :][-2:] == (dim, dim):
            return f"{pattern.name} must be square in its last two axes, got shape {meta.shape}"
        return None

    def __getitem__(self, name: str) -> Any:
        dim = self._equal.resolve(self._sizes.get(name))
        return dim if isinstance(dim, int) else _Unknown(dim)

    def derive(self, name: str, compute: Callable[[], Any]) -> None:
        """Define a dim by an expression. If an input has that dim too, the two must agree."""
        try:
            value = compute()
        except _NeedsUnknownDimError:
            value = None
        except (ArithmeticError, IndexError, TypeError) as error:
            raise InvalidArgument(f"cannot compute the dim {name}: {error}") from None
        if isinstance(value, _Unknown):
            value = value.dim
        elif value is not None:
            if not isinstance(value, int) or value < 0:
                raise InvalidArgument(f"the dim {name} must be a size, but comes to {value!r}")
            value = int(value)
        try:
            self._sizes[name] = self._equal.unify(self._sizes.get(name), value)
        except ValueError:
            pattern, meta = self._origins[name]
            raise InvalidArgument(
                f"{pattern.name} must have shape {pattern} with {name} = {value}, got {meta.shape}"
            ) from None

    def shape_of(self, output: str) -> Shape:
        """Return the shape of an output."""
        pattern = self._outputs[output]
        core = [
            dim if isinstance(dim, int) else self._sizes.get(dim)
            for dim in pattern.dims
            if dim not in self._absent
        ]
        return tuple(map(self._equal.resolve, pattern.joined(self._batch, core)))


def match(signature: ShapeSignature, *metas: Meta | None) -> Dims:
    """Match inputs against a shape signature."""
    return Dims(signature, metas)


def require(holds: Callable[[], Any], text: str, message: str, values: dict[str, Any]) -> None:
    """Check a condition of `infer_meta.require`, unless it needs a dim that is unknown."""
    try:
        if holds():
            return
    except _NeedsUnknownDimError:
        return
    except (ArithmeticError, IndexError, TypeError):
        pass  # `n % groups == 0` does not hold where groups is 0
    got = ", ".join(f"{name} = {value!r}" for name, value in values.items())
    raise InvalidArgument(f"{message.removesuffix('.')} (needs {text}, got {got})".lstrip())


def first_given(*metas: Meta | None) -> Meta:
    """Return the first of some optional inputs that is there."""
    for meta in metas:
        if meta is not None:
            return meta
    raise InvalidArgument("at least one input must be given")


def broadcast(**shapes: Shape) -> Shape:
    """Broadcast shapes, which are named for the error message."""
    result: list[Dim] = []
    for dims in itertools.zip_longest(*map(reversed, shapes.values()), fillvalue=1):
        others = {dim for dim in dims if dim != 1}
        sizes = [dim for dim in others if isinstance(dim, int)]
        if len(sizes) > 1:
            listed = " and ".join(f"{shape} of {name}" for name, shape in shapes.items())
            raise InvalidArgument(f"cannot broadcast the dims {listed}")
        # Of two different unknown dims either may be 1, so neither name is sure.
        result.append(sizes[0] if sizes else None if len(others) > 1 else next(iter(others), 1))
    return tuple(reversed(result))


def check_broadcasts_to(name: str, shape: Shape, target: Shape) -> None:
    """Refuse a shape that cannot be broadcast to `target`."""
    pairs = zip(reversed(shape), reversed(target), strict=False)
    clash = any(type(a) is type(b) is int and a not in (1, b) for a, b in pairs)
    if clash or len(shape) > len(target):
        raise InvalidArgument(f"cannot broadcast {name} of shape {shape} to {target}")


def product(dims: Iterable[Dim]) -> Dim:
    """Multiply dims."""
    factors = [dim for dim in dims if dim != 1]
    sizes = [dim for dim in factors if isinstance(dim, int)]
    if 0 in sizes or len(sizes) == len(factors):
        return math.prod(sizes)
    return factors[0] if len(factors) == 1 else None


def resized(x: Meta, axis: int, size: Dim) -> Shape:
    """Return the shape of x with another size along one axis."""
    axis = axis_of(axis, x.ndim)
    return (*x.shape[:axis], size, *x.shape[axis + 1 :])


def flattened(x: Meta) -> Meta:
    """Return the Meta of the same elements along one axis."""
    return Meta([product(x.shape)], x.dtype)


def axis_of(axis: int, ndim: int, name: str = "axis") -> int:
    """Check an axis, and count it from the front."""
    if not -ndim <= axis < ndim:
        raise OutOfRange(f"{name} {axis} is out of range for {ndim} dims")
    return axis % ndim


def axes_of(axes: Sequence[int] | None, ndim: int, name: str = "axis") -> tuple[int, ...]:
    """Check distinct axes, and count them from the front. None is all of them."""
    if axes is None:
        return tuple(range(ndim))
    result = tuple(axis_of(axis, ndim, name) for axis in axes)
    if len(set(result)) < len(result):
        raise InvalidArgument(f"{name} {tuple(axes)} names an axis twice")
    return result
