"""What a kernel receives as `ctx`."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from typing import TYPE_CHECKING, Any

from phi.core import hooks
from phi.core.devices import failures
from phi.core.dtypes import is_inexact
from phi.core.meta import Meta
from phi.core.recording import Check, Recorder

if TYPE_CHECKING:
    from phi.core.devices.backend import Device


class Context:
    """A kernel's view of its device. One is made per plan, and shared between threads.

    `xp` is the array namespace, `op` the op's name, and `outputs` the Metas that InferMeta gave.
    """

    def __init__(self, op: str, device: Device, outputs: tuple[Meta, ...]) -> None:
        self.op = op
        self.device = device
        self.outputs = outputs
        self.xp = device.backend.xp

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Run another op. The library's own ops are found before the built-in ones."""
        function = partial(hooks.find_op(name, self.op).function, *args, **kwargs)
        if hooks.staging.get():  # a kernel needs arrays back, even while `jit` is tracing
            return copy_context().run(_unstaged, self.op, function)
        return failures.on_behalf_of((self.op,), function)

    def empty(self, output: int = 0) -> Any:
        """Allocate the output at this position, C-contiguous and uninitialised."""
        meta = self.outputs[output]
        return self.xp.empty(meta.shape, dtype=meta.dtype)

    @property
    def recorder(self) -> Recorder | None:
        """Set while `phi.capture` records this device's work, when no value can be read."""
        recorder = failures.policy.get().recorder
        return recorder if recorder and recorder.device == self.device else None

    @property
    def raises_at_once(self) -> bool:
        """Whether `report` will wait for the device and raise, as it does by default."""
        policy = failures.policy.get()
        return policy.mode == "raise" and not (policy.recorder and self.recorder)

    def check(self, is_wrong: Any, fail: Callable[..., None], *evidence: Any) -> None:
        """Check the values of an argument: at once or, under `phi.capture`, after each replay.

        If any element of the array `is_wrong` is non-zero, `fail` gets NumPy copies of it and of
        the `evidence` arrays, and must raise. A replay goes on, so the kernel must be safe anyway.
        """
        if recorder := self.recorder:
            recorder.checks.append(Check(is_wrong, failures.for_later(fail), evidence))
        elif is_wrong.any() if is_wrong.ndim else is_wrong:
            fail(*map(self.device.backend.to_host, (is_wrong, *evidence)))

    def report(self, status: Any, reason: Callable[[int], str], *outputs: Any) -> None:
        """Report the items of a batch that failed, as `phi.errstate` asks.

        `status` has the batch shape and is non-zero where an item failed. `reason(code)` ends the
        sentence "the matrix ...". Unless this raises, the failed items of `outputs` become NaN.
        """

        def check() -> None:
            failures.raise_if_failed(self.op, self.device.backend.to_host(status), reason)

        policy = failures.policy.get()
        recorder = policy.recorder and self.recorder
        if policy.mode == "raise" and not recorder:
            if self.has_failures(status):
                check()
            return
        for output in outputs:
            if is_inexact(output.dtype):
                failed = (status != 0)[(..., *[None] * (output.ndim - status.ndim))]
                self.xp.copyto(output, float("nan"), where=failed)
        if recorder and policy.mode != "nan":
            fail = partial(failures.raise_if_failed, self.op, reason=reason)
            later = Check(status, failures.for_later(fail))
            if policy.mode == "raise":
                recorder.checks.append(later)
            else:
                policy.deferred.append(lambda: recorder.checks.append(later))
        elif policy.mode == "defer":
            policy.deferred.append(self.after_pending_work(failures.for_later(check)))

    def has_failures(self, status: Any) -> bool:
        """Wait for `status`, and tell whether any element of it is non-zero."""
        return bool(status.any())

    def after_pending_work(self, function: Callable[[], None]) -> Callable[[], None]:
        """Return a function that waits for the work queued so far, then calls `function`."""
        return function


def _unstaged(op: str, function: Callable[[], Any]) -> Any:
    hooks.staging.set(None)
    return failures.on_behalf_of((op,), function)
