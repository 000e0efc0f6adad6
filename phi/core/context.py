"""What a kernel receives as `ctx`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from phi.core import failures
from phi.core.meta import Meta

if TYPE_CHECKING:
    from phi.core.backend import Device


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
        from phi.core import registry  # which imports this module

        return registry.get_op_near(name, self.op).function(*args, **kwargs)

    def empty(self, output: int = 0) -> Any:
        """Allocate the output at this position, C-contiguous and uninitialised."""
        meta = self.outputs[output]
        return self.xp.empty(meta.shape, dtype=meta.dtype)

    @property
    def raises_at_once(self) -> bool:
        """Whether `report` will wait for the device and raise, as it does by default."""
        return failures.policy.get().mode == "raise"

    def report(self, status: Any, reason: Callable[[int], str], *outputs: Any) -> None:
        """Report the items of a batch that failed, as `phi.errstate` asks.

        `status` has the batch shape and is non-zero where an item failed. `reason(code)` ends the
        sentence "the matrix ...". Unless this raises, the failed items of `outputs` become NaN.
        """

        def check() -> None:
            failures.raise_if_failed(self.op, self.device.backend.to_host(status), reason)

        policy = failures.policy.get()
        if policy.mode == "raise":
            if status.any():
                check()
            return
        for output in outputs:
            if output.dtype.kind in "fc":
                failed = (status != 0)[(..., *[None] * (output.ndim - status.ndim))]
                self.xp.copyto(output, float("nan"), where=failed)
        if policy.mode == "defer":
            policy.deferred.append(self.after_pending_work(check))

    def after_pending_work(self, function: Callable[[], None]) -> Callable[[], None]:
        """Return a function that waits for the work queued so far, then calls `function`."""
        return function
