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


def note_view(view: Tensor, base: Tensor) -> None:
    """Remember `base`, and the earliest live Tensor that it is itself a view of."""
    if may_alias(storage(view), storage(base)):
        earlier = [other for other in getattr(base, "_bases", ()) if other() is not None]
        view._bases = (*earlier[:1], ref(base))


def noting_views(call: Call, run: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap the plan of an op that returns views."""
    op, positions = call.op, [i for i, cls in enumerate(call.types) if cls is Tensor]

    def noting(*inputs: Any) -> Any:
        result = run(*inputs)
        for view in op.flatten_result(result):
            if view is not None and view.shape:  # for one element NumPy gives a number
                for position in positions:
                    note_view(view, inputs[position])
        return result

    return noting


def is_stored_back(frame: FrameType) -> bool:
    """Tell whether a frame is reading the `a[i]` of `a[i] += v`, whose write does reach `a`.

    Only there does Python copy both `a` and `i` just before it indexes.
    """
    opcodes = frame.f_code.co_code[max(frame.f_lasti - 32, 0) : frame.f_lasti + 1 : 2]
    return list(opcodes.rstrip(b"\0")[-3:-1]) == [opmap["COPY"]] * 2  # the zeros are caches
