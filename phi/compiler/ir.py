"""The scalar IR: pure nodes, interned so that equal ones are one, and simplified when made."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np

from phi.compiler.target import Target
from phi.core.dtypes import DType

BOOL, INDEX, DOUBLE = np.dtype(bool), np.dtype("int64"), np.dtype("float64")
NOTHING: frozenset[Any] = frozenset()
NEEDS_TOTAL = "each step needs a result of the whole batch"


class Unfusable(Exception):
    """An equation cannot be part of a kernel. The message says why."""


class Barrier(Unfusable):
    """An equation cannot join this kernel, but it may be part of a later one."""


@dataclass(eq=False)
class Range:
    """An axis that a kernel loops over. That of a `scan` is `sequential`."""

    size: int
    is_sequential: bool = False

    @property
    def index(self) -> Node:
        """The position along the axis."""
        own = frozenset([self])
        return graph().node("index", INDEX, (), self, own, own)


class Node:
    """One number. It is computed inside the loops that are `free` in it, and no others.

    It `varies` along some of those ranges. Its `level` counts the loops that must end before it.
    """

    __slots__ = ("arg", "args", "dtype", "free", "level", "op", "serial", "varies")

    op: str
    dtype: DType
    args: tuple[Node, ...]
    arg: Any
    free: frozenset[Any]
    varies: frozenset[Range]
    level: int
    serial: int

    def like(self, other: Any) -> Node:
        """Return a node as it is, and a Python number as a constant of this dtype."""
        return other if other.__class__ is Node else constant(other, self.dtype)

    def equals(self, value: float) -> bool:
        """Tell whether this is a constant of that value."""
        return self.op == "constant" and bool(self.arg == value)

    def _binary(op: Any, is_reflected: bool = False) -> Callable[[Node, Any], Any]:
        def method(self: Node, other: Any) -> Any:
            if other.__class__ is not Node:
                if not isinstance(other, int | float | np.generic):
                    return NotImplemented
                other = constant(other, self.dtype)
            return apply(op, other, self) if is_reflected else apply(op, self, other)

        return method

    __add__, __radd__ = _binary("add"), _binary("add", True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", True)
    __lt__, __gt__ = _binary("lt"), _binary("lt", True)
    __le__, __ge__ = _binary("le"), _binary("le", True)
    __and__, __or__, __xor__ = _binary("and"), _binary("or"), _binary("xor")
    __lshift__, __rshift__ = _binary("shl"), _binary("shr")
    eq = _binary("eq")

    def __neg__(self) -> Node:
        return apply("neg", self)

    def __invert__(self) -> Node:
        return apply("not", self)

    def __abs__(self) -> Node:
        return apply("abs", self) if self.dtype.kind == "f" else select(self < 0, -self, self)

    def __bool__(self) -> bool:
        raise TypeError("a node has no value while it is being built")

    @property
    def real(self) -> Node:
        """As for a complex number."""
        return self

    @property
    def imag(self) -> Node:
        """As for a complex number."""
        return self.like(0)

    @property
    def parts(self) -> tuple[Node, ...]:
        """The real numbers that memory holds for it."""
        return (self,)

    def conjugate(self) -> Node:
        """As for a complex number."""
        return self


class Graph:
    """The nodes of one kernel, and the conditions under which the next are made."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.nodes: dict[Hashable, Node] = {}
        self.results: dict[Hashable, Any] = {}  # of loops, which are not interned as nodes are
        self.lane: Range | None = None  # the axis of the kernel's items
        # In gradients and factorisations, zeros are skipped and multiply-adds are fused.
        self.is_relaxed = False
        self.fills_with_nan = False  # under errstate(linalg="nan")
        self.active: Node | None = None  # the items that take the current branch
        self.steps: tuple[Range, ...] = ()  # the ranges of the scans that are open
        self.checks: list[Node] = []
        self.level = 0  # the highest of any node
        self.most_nodes = math.inf

    def node(
        self,
        op: str,
        dtype: DType,
        args: tuple[Node, ...],
        arg: Any = None,
        free: Any = None,
        varies: Any = None,
        level: int | None = None,
    ) -> Node:
        """Return the one node of this kind. By default it depends on all that its `args` do."""
        key = op, dtype, args, arg.tobytes() if op == "constant" else arg
        if (node := self.nodes.get(key)) is not None:
            return node
        if len(self.nodes) >= self.most_nodes:
            raise Barrier("it is too large")
        node = self.nodes[key] = Node()
        node.op, node.dtype, node.args, node.arg = op, dtype, args, arg
        node.serial, node.free, node.varies, node.level = len(self.nodes), NOTHING, NOTHING, 0
        for x in args:
            if not x.free <= node.free:
                node.free = node.free | x.free if node.free else x.free
            if not x.varies <= node.varies:
                node.varies = node.varies | x.varies if node.varies else x.varies
            node.level = max(node.level, x.level)
        if free is not None:
            node.free, node.varies = free, varies
        if level is not None:
            node.level = level
            self.level = max(self.level, level)
        return node

    @contextmanager
    def under(self, **conditions: Any) -> Iterator[None]:
        """Make this the current graph for a block, with some of its attributes changed."""
        before, token = {name: getattr(self, name) for name in conditions}, _current.set(self)
        vars(self).update(conditions)
        try:
            yield
        finally:
            vars(self).update(before)
            _current.reset(token)


_current: ContextVar[Graph] = ContextVar("graph")
graph = _current.get


def constant(value: Any, dtype: DType) -> Node:
    """Return a number that is known now."""
    return graph().node("constant", dtype, (), dtype.type(value))


def apply(op: str, *args: Node, dtype: DType | None = None, arg: Any = None) -> Node:
    """Return `op(*args)`, or something simpler that is equal."""
    current = graph()
    if dtype is None:
        dtype = BOOL if op in ("lt", "le", "eq") else args[-1].dtype
    kinds = {x.op for x in args}
    if "constant" in kinds and len(kinds) == 1 and op in _FOLDS:
        return constant(_FOLDS[op](*[x.arg for x in args]), dtype)
    if op in _COMMUTATIVE and _rank(args[0]) > _rank(args[1]):
        args = args[1], args[0], *args[2:]
    if op in _RULES and (simpler := _RULES[op](current.is_relaxed, *args)) is not None:
        return simpler
    if "partial" in kinds:
        return _over_partials(op, args, dtype)
    is_contracted = current.is_relaxed and op in ("add", "sub", "mul") and dtype.kind == "f"
    return current.node(op, dtype, args, "contract" if is_contracted else arg)


def _rank(x: Node) -> float:
    return math.inf if x.op == "constant" else x.serial


def select(condition: Node, x: Any, y: Any) -> Any:
    """Return x where the condition holds, and y elsewhere. One of them may be a Python number."""
    model = y if isinstance(x, int | float) else x
    x, y = model.like(x), model.like(y)
    if x.__class__ is Node:
        return apply("select", condition, x, y)
    return x.__class__(select(condition, x.real, y.real), select(condition, x.imag, y.imag))


def fma(x: Node, y: Any, z: Any) -> Node:
    """Return x * y + z, rounded once where the hardware can."""
    return apply("fma", x, x.like(y), x.like(z)) if x.dtype.kind == "f" else x * y + z


def convert(x: Node, dtype: DType) -> Node:
    """Return a real number in another real dtype, in whose range it must lie."""
    if x.dtype == dtype or dtype == BOOL:
        return x if x.dtype == dtype else ~x.eq(0)
    if x.op == "constant":
        return constant(np.asarray(x.arg).astype(dtype), dtype)
    return apply("convert", x, dtype=dtype)


def assuming(is_sound: Node, x: Any) -> Any:
    """Return x, which is right only where `is_sound`. Elsewhere the kernel gives up, if x is used.

    Its ops then run one by one, so hard input gets the registered kernels' answers and errors.
    """
    if x.__class__ is not Node:
        return x.__class__(assuming(is_sound, x.real), assuming(is_sound, x.imag))
    active = graph().active
    is_sound = is_sound if active is None else is_sound | ~active
    return x if is_sound.equals(True) else apply("assume", is_sound, x)


def check(is_sound: Node) -> None:
    """Make the kernel give up where something does not hold, even if no result is used."""
    if is_sound.op == "partial":
        raise Unfusable(NEEDS_TOTAL)
    active = graph().active
    graph().checks.append(is_sound if active is None else is_sound | ~active)


def partial(x: Node, combine: str = "add") -> Node:
    """Return the sum, or another reduction, of x over all the items, of which each has its share.

    The total exists only once the kernel has ended. Until then, sums pass through linear steps.
    """
    return (
        x if combine == "add" and x.equals(0) else graph().node("partial", x.dtype, (x,), combine)
    )


def share_of(x: Node) -> Node:
    """Return each item's share of a sum. Of any other number, the first item gets all."""
    lane = graph().lane
    if lane is None or (x.op == "partial" and x.arg != "add"):
        raise Unfusable(NEEDS_TOTAL)
    share: Node = x.args[0] if x.op == "partial" else select(lane.index.eq(0), x, 0)
    return share


def _over_partials(op: str, args: tuple[Node, ...], dtype: DType) -> Node:
    first, last = args[0], args[-1]
    if op == "fma":
        with graph().under(is_relaxed=True):
            return first * args[1] + last  # type: ignore[no-any-return]
    # Shares that cancel would lose the total's digits, if each were rounded to fewer.
    may_convert = first.dtype.kind == dtype.kind == "f" and (dtype == DOUBLE or graph().is_relaxed)
    if op in ("add", "sub", "neg") or (op == "convert" and may_convert):
        return partial(apply(op, *map(share_of, args), dtype=dtype))
    if op in ("select", "assume") and first.op != "partial":
        return partial(apply(op, first, *map(share_of, args[1:])))
    if op == "mul" and last.op == "partial":
        first, last = last, first
    is_plain = last.op == "constant" and 0 < abs(last.arg) < math.inf
    if op in ("mul", "div") and last.op != "partial" and (is_plain or graph().is_relaxed):
        return partial(apply(op, share_of(first), last))
    raise Unfusable(NEEDS_TOTAL)


# Each rule returns something simpler, or None. Unless it is relaxed, that has the very same bits.


def _add(is_relaxed: bool, x: Node, y: Node) -> Node | None:
    return x if y.equals(0) and (is_relaxed or y.dtype.kind != "f" or np.signbit(y.arg)) else None


def _sub(is_relaxed: bool, x: Node, y: Node) -> Node | None:
    if y.equals(0) and (is_relaxed or not np.signbit(y.arg)):
        return x
    return -y if is_relaxed and x.equals(0) else None


def _mul(is_relaxed: bool, x: Node, y: Node) -> Node | None:
    if y.equals(0) and (is_relaxed or y.dtype.kind != "f"):
        return y.like(0)
    return x if y.equals(1) else -x if y.equals(-1) else None


def _div(is_relaxed: bool, x: Node, y: Node) -> Any:
    # A larger divisor may be a batch size, on which the code must not depend.
    if y.op == "constant" and abs(math.frexp(y.arg)[0]) == 0.5 and 2**-99 < abs(y.arg) <= 16:
        return x * (1 / y.arg)
    return x.like(0) if is_relaxed and x.equals(0) else None


def _fma(is_relaxed: bool, x: Node, y: Node, z: Node) -> Any:
    if y.equals(0) and is_relaxed:
        return z
    return x * y + z if y.equals(1) or y.equals(-1) or (is_relaxed and z.equals(0)) else None


def _select(_: bool, condition: Node, x: Node, y: Node) -> Node | None:
    return (x if condition.arg else y) if condition.op == "constant" else x if x is y else None


def _and(_: bool, x: Node, y: Node) -> Node | None:
    return y if y.equals(0) or x is y else x if y.dtype == BOOL and y.equals(1) else None


def _or(_: bool, x: Node, y: Node) -> Node | None:
    return x if y.equals(0) or x is y else y if y.dtype == BOOL and y.equals(1) else None


_RULES: dict[str, Callable[..., Node | None]] = {
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "div": _div,
    "fma": _fma,
    "select": _select,
    "and": _and,
    "or": _or,
    "neg": lambda _, x: x.args[0] if x.op == "neg" else None,
    "not": lambda _, x: x.args[0] if x.op == "not" else None,
}
_COMMUTATIVE = frozenset(["add", "mul", "fma", "eq", "and", "or", "xor"])
_FOLDS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "fma": lambda x, y, z: x * y + z,
    "neg": np.negative,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "lt": np.less,
    "le": np.less_equal,
    "eq": np.equal,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "not": np.invert,
}
