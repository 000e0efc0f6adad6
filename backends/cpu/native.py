"""The kernels that a spec gives as C or C++. Generated libraries name the public class."""

from __future__ import annotations

import ctypes
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from phi.backends.common.declared import Arguments, Function, c_type, real_type
from phi.backends.cpu import CpuContext, threads, toolchain
from phi.core import loading
from phi.core.dtypes import DType, is_complex
from phi.core.records.reference import Place

_MAX_INDEX = 2**31 - 1
_THREW = -(2**31)  # the status of an item for which C++ threw an exception
_WORTH_A_THREAD = 1e-4  # seconds of work
_LONGEST_CALL = 0.2  # seconds, so that Python sees Ctrl-C

_PRELUDE = """\
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
{header}
typedef {T} T;
typedef {R} R;
"""
# It calls the function on `phi_count` items at a time, and tells whether any call failed.
_ENTRY = """
#line 1 "<phi>"
#ifdef __cplusplus
extern "C"
#endif
__attribute__((visibility("default")))
int phi_entry(char **phi_at, const ptrdiff_t *phi_step, int32_t *phi_status,
              int64_t phi_item, int64_t phi_stop, int64_t phi_count) {{
  int phi_failed = 0;
  for (; phi_item < phi_stop; phi_item += phi_count) {{
    int phi_code = 0;
    {statement}
    for (int64_t phi_i = 0; phi_code && phi_i < phi_count; ++phi_i)
      phi_status[phi_item + phi_i] = phi_code;
    phi_failed |= phi_code != 0;
  }}
  return phi_failed;
}}
"""
_SIGNATURE = (ctypes.c_int, *[ctypes.c_void_p] * 3, *[ctypes.c_int64] * 3)


class Native(Function):
    """A C or C++ function. One that takes `batch` does that many items, and any other does one."""

    def __init__(
        self,
        place: Place,
        folder: str,
        language: str,
        can_fail: bool = False,
        flags: Sequence[str] = (),
        link: Sequence[str] = (),
        threads: bool = True,
        **declaration: Any,
    ) -> None:
        self.language = language
        super().__init__(place, **declaration)
        self._build = toolchain.Build(language, Path(folder), flags, link)
        self._can_fail, self._is_thread_safe = can_fail, threads
        self._batch = next((item for item in self.parameters if item.name == "batch"), None)

    def __call__(self, ctx: CpuContext, /, *inputs: Any, **attributes: Any) -> Any:
        """Run the function."""
        aligned = [x if x is None or x.flags.aligned else x.copy() for x in inputs]
        arguments = self.arrange(ctx, aligned, attributes)
        dtype, count, stacks = arguments.dtype, math.prod(arguments.batch), arguments.stacks
        named = {**arguments.values, **stacks, "batch": 0}
        given = [self.argument(item, named, dtype) for item in self.parameters]
        given = [x if x is None else np.asarray(x) for x in given]
        addresses = [0 if x is None else x.ctypes.data for x in given]
        steps = [stacks[x.name][:1].nbytes if x.name in stacks else 0 for x in self.parameters]
        tables = [(ctypes.c_ssize_t * len(given))(*column) for column in (addresses, steps)]
        status, entry = np.zeros(count, np.int32), self._entry(dtype)

        def run(start: int, stop: int, at_once: bool = True) -> int:
            each = stop - start if at_once and self._batch else 1
            if self._batch:
                self.number("batch", each, self._batch.dtype(dtype))
            failed: int = entry(*tables, status.ctypes.data, start, stop, each)
            return failed

        if failed := self._share_out(ctx, run, count, arguments.widest):
            if self._batch and self.can_split and self.op.is_pure:  # find which items it was
                for start, stop in failed:
                    code, status[start:stop] = status[start], 0
                    for name in self.outputs:
                        stacks[name][start:stop] = 0
                    if not run(start, stop, at_once=False):
                        status[start:stop] = code
            self._report(ctx, arguments, status)
        return self.result(arguments)

    def _share_out(
        self, ctx: CpuContext, run: Callable[[int, int], int], count: int, widest: int
    ) -> list[tuple[int, int]]:
        """Cut the batch by what the plan's last call cost, and return the parts that failed."""
        is_parallel = self.can_split and self._is_thread_safe and self.op.is_pure
        portions = min(count, int(ctx.seconds / _WORTH_A_THREAD)) if is_parallel else 1
        pieces = min(portions, 4 * threads.thread_count()) if portions > 1 else 1
        pieces = max(pieces, int(ctx.seconds / _LONGEST_CALL))
        share = min(-(-count // pieces), _MAX_INDEX // max(widest, 1)) if self.can_split else count
        starts, failed = iter(range(0, count, share := max(share, 1))), []

        def work() -> float:
            began = time.perf_counter()
            for start in starts:
                if run(start, stop := min(start + share, count)):
                    failed.append((start, stop))
            return time.perf_counter() - began

        ctx.seconds = sum(threads.together(work, portions, lambda: deque(starts)))
        return failed

    def _report(self, ctx: CpuContext, arguments: Arguments, status: Any) -> None:
        def reason(code: int) -> str:
            what = "threw an exception" if code == _THREW else f"returned {code}"
            return f"failed: {self.function} {what}"

        by_item = status.reshape(arguments.batch) if self.can_split else status[status != 0][0]
        ctx.report(np.asarray(by_item), reason, *arguments.outputs)

    def _entry(self, dtype: DType) -> Any:
        if dtype not in self.compiled:
            with loading.lock:
                try:
                    library = self._build.load(self._program(dtype))
                except toolchain.Failure as error:
                    problem = f"the {self.language} source fails for {dtype}:\n{error}"
                    raise self.place.error(problem) from None
                # Holding the GIL keeps the program's own threads apart too.
                prototype = ctypes.CFUNCTYPE if self._is_thread_safe else ctypes.PYFUNCTYPE
                self.compiled[dtype] = prototype(*_SIGNATURE)(("phi_entry", library))
        return self.compiled[dtype]

    def _program(self, dtype: DType) -> str:
        arguments = []
        for position, (name, spelt, is_pointer, _) in enumerate(self.parameters):
            address = f"({spelt}*)(phi_at[{position}] + phi_item * phi_step[{position}])"
            arguments.append("phi_count" if name == "batch" else "*" * (not is_pointer) + address)
        statement = f"{'phi_code = ' * self._can_fail}{self.instance}({', '.join(arguments)});"
        real, header = c_type(real_type(dtype)), ""
        element = {"float16": "_Float16", "bfloat16": "__bf16"}.get(dtype.name, c_type(dtype))
        if dtype.kind in "iu":  # as <stdint.h> spells it, since `long` is not `long long` in C++
            element = f"{dtype.name}_t"
        elif is_complex(dtype):
            element = f"{real} _Complex" if self.language == "C" else f"std::complex<{real}>"
            header = "#include <complex>" * (self.language == "C++")
        if self.language == "C++":
            statement = f"try {{ {statement} }} catch (...) {{ phi_code = INT32_MIN; }}"
        prelude = _PRELUDE.format(header=header, T=element, R=real)
        return prelude + self.source + _ENTRY.format(statement=statement)
