"""Noting which Tensors NumPy would have made views, so that a write to one can warn."""

from __future__ import annotations

from collections.abc import Callable
from opcode import opmap
from types import FrameType
from typing import Any
from weakref import ref

from phi.core.devices.memory import may_alias
from phi.core.records.call import Call
from phi.core.tensor import Tensor, storage

_COPY = opmap["COPY"]


def note_view(view: Tensor, base: Tensor) -> Tensor:
    """Remember `base`, and the live Tensors that it is itself a view of."""
    if may_alias(storage(view._value), storage(base._value)):
        view._bases = (*[earlier for earlier in base._bases if earlier() is not None], ref(base))
    return view


def noting_views(call: Call, run: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap the plan of an op that returns views of its first input."""
    op = call.op
    if call.types[:1] != [Tensor]:
        return run
    if op.returns_one_array and call.has_known_outputs and call.outputs[0].shape:
        return lambda x, *others: note_view(run(x, *others), x)
    # For one element NumPy gives a number, not a view.
    return lambda x, *others: op.map_result(
        lambda y: note_view(y, x) if y.shape else y, run(x, *others)
    )


def is_stored_back(frame: FrameType) -> bool:
    """Tell whether a frame is reading the `a[i]` of `a[i] += v`, whose write does reach `a`.

    Only there does Python copy both `a` and `i` just before it indexes.
    """
    code, position = frame.f_code.co_code, frame.f_lasti
    while not code[position]:  # the instruction's inline caches
        position -= 2
    return code[position - 2] == code[position - 4] == _COPY
