"""Shape algebra, and the shape functions that a spec can name in `infer_meta.func`."""

from phi.infermeta.algebra import broadcast, first_given, largest, match, smallest
from phi.infermeta.indexing import add_items, getitem, setitem
from phi.infermeta.shapes import (
    arange,
    concat,
    create,
    create_like,
    diag_embed,
    diagonal,
    expand,
    eye,
    full,
    moveaxis,
    reduce,
    reduce_widening,
    reshape,
    squeeze,
    stack,
    transpose,
    unsqueeze,
    unstack,
)

__all__ = [
    "SHAPE_FUNCTIONS",
    "add_items",
    "arange",
    "broadcast",
    "concat",
    "create",
    "create_like",
    "diag_embed",
    "diagonal",
    "expand",
    "eye",
    "first_given",
    "full",
    "getitem",
    "largest",
    "match",
    "moveaxis",
    "reduce",
    "reduce_widening",
    "reshape",
    "setitem",
    "smallest",
    "squeeze",
    "stack",
    "transpose",
    "unsqueeze",
    "unstack",
]

_ALGEBRA = {"SHAPE_FUNCTIONS", "broadcast", "first_given", "largest", "match", "smallest"}
SHAPE_FUNCTIONS = frozenset(__all__) - _ALGEBRA
