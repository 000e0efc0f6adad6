"""A program as one step of torch's autograd, forward mode and `torch.func`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import torch
from torch.autograd import forward_ad

from phi.core.devices import failures
from phi.core.errors import Unimplemented
from phi.interop.programs import Batched, Program, Pullback, Pushforward
from phi.interop.pytorch import operator
from phi.interop.pytorch.memory import described

_is_transformed = torch._C._are_functorch_transforms_active
_is_old_style_batch = torch._C._functorch.is_legacy_batchedtensor


def apply(program: Program, arguments: Sequence[Any]) -> Sequence[Any]:
    """Run a program, and record it if a gradient or a transform may need that."""
    if _is_transformed() or _is_differentiated(arguments):
        return record(program, arguments)
    return operator.execute(program, arguments)


def record(program: Program, arguments: Sequence[Any]) -> Sequence[Any]:
    """Run a program as a Function."""
    function = PhiOpInTransform if _is_transformed() else PhiOp
    outputs: Sequence[Any] = function.apply(program, *arguments)
    return outputs


def _is_differentiated(arguments: Sequence[Any]) -> bool:
    if forward_ad._current_level >= 0 and torch._C._is_fwd_grad_enabled():
        return True
    return bool(torch.is_grad_enabled() and torch._C._any_requires_grad(*arguments))


class PhiOp(torch.autograd.Function):  # type: ignore[misc]
    """The Function of every program. Its derivatives are programs too, so they have their own."""

    @staticmethod
    def forward(ctx: Any, program: Program, *arguments: Any) -> tuple[Any, ...]:
        outputs = tuple(operator.execute(program, arguments))
        _prepare(ctx, program, arguments, outputs)
        return outputs

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> tuple[Any, ...]:
        needs = ctx.needs_input_grad[1:]
        if all(grad is None for grad in grads):
            return (None,) * (1 + len(needs))
        values = _restored(ctx, ctx.saved_tensors)
        # On CUDA this is a thread of torch's own, which is in none of the caller's blocks.
        is_lenient = ctx.linalg_mode == "nan" and failures.policy.get(None) is None
        with failures.errstate(linalg="nan") if is_lenient else nullcontext():
            return None, *_derive(Pullback(ctx.program, needs), [*values, *grads])

    @staticmethod
    def jvp(ctx: Any, _: None, *tangents: Any) -> tuple[Any, ...]:
        program, count = ctx.program, len(ctx.metas) - len(tangents)
        if program.is_constant:
            return (None,) * count
        read = program.reads(tuple([tangent is not None for tangent in tangents]), count)
        values = _restored(ctx, _among(ctx.saved_tensors, read))
        return tuple(_derive(Pushforward(program, len(tangents)), [*values, *tangents]))


class PhiOpInTransform(PhiOp):
    """The form that `torch.func` requires. Torch takes several times as long to call it."""

    @staticmethod
    def forward(program: Program, *arguments: Any) -> tuple[Any, ...]:  # type: ignore[override]
        return tuple(operator.execute(program, arguments))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], outputs: tuple[Any, ...]) -> None:
        _prepare(ctx, inputs[0], inputs[1:], outputs)

    @staticmethod
    def vmap(_: Any, axes: tuple[Any, ...], program: Program, *arguments: Any) -> tuple[Any, Any]:
        pairs = list(zip(arguments, axes[1:], strict=True))
        batched = Batched(program, tuple([axis is not None for _, axis in pairs]))
        outputs = record(batched, [x.movedim(axis, 0) if axis else x for x, axis in pairs])
        return outputs, tuple([None if y is None else 0 for y in outputs])


def _prepare(ctx: Any, program: Program, arguments: Sequence[Any], outputs: Sequence[Any]) -> None:
    """Save only what the wanted gradients read, so that the rest may be freed or changed."""
    values = (*arguments, *outputs)
    ctx.program, ctx.linalg_mode = program, failures.policy.get().mode
    tensors = [x if isinstance(x, torch.Tensor) else None for x in values]
    ctx.metas = list(map(described, values))  # which stand in for the tensors that are not saved
    ctx.save_for_backward(*_among(tensors, program.reads(ctx.needs_input_grad[1:], len(outputs))))
    ctx.save_for_forward(*tensors)
    ctx.set_materialize_grads(False)  # a rule must know which outputs were not used
    if program.is_constant:
        ctx.mark_non_differentiable(*[y for y in outputs if y is not None])


def _among(tensors: Sequence[Any], positions: Collection[int]) -> list[Any]:
    return [x if i in positions else None for i, x in enumerate(tensors)]


def _restored(ctx: Any, saved: Sequence[Any]) -> list[Any]:
    return [meta if x is None else x for x, meta in zip(saved, ctx.metas, strict=True)]


def _derive(program: Program, arguments: list[Any]) -> Sequence[Any]:
    """Apply a derivative, also in the older vmap of `jacobian(vectorize=True)` and its kin."""
    mapped = [isinstance(x, torch.Tensor) and _is_old_style_batch(x) for x in arguments]
    if not any(mapped):
        return apply(program, arguments)
    pairs = zip(arguments, mapped, strict=True)
    whole = [torch._remove_batch_dim(x, 1, 1, 0) if flag else x for x, flag in pairs]
    if any(_is_old_style_batch(x) for x in whole if isinstance(x, torch.Tensor)):
        raise Unimplemented("batched gradients cannot be nested; use torch.func.vmap")
    outputs = apply(Batched(program, tuple(mapped)), whole)
    return [y if y is None else torch._add_batch_dim(y, 0, 1) for y in outputs]


def _operator_with_gradient(name: str, text: str, tensors: list[Any]) -> Sequence[Any]:
    """Differentiate the custom op where a graph holds it bare, as an exported one does."""
    if _is_differentiated(tensors):
        return [y for y in record(*operator.decode(text, tensors)) if y is not None]
    with torch._C._AutoDispatchBelowAutograd():
        outputs: Sequence[Any] = getattr(torch.ops.phi, name)(text, tensors)
    return outputs


for _name in operator.NAMES:
    operator.library.impl(_name, partial(_operator_with_gradient, _name), "Autograd")
