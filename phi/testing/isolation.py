"""Checking ops in another process, so that a kernel which kills it is named and the rest go on."""

from __future__ import annotations

import ctypes
import dataclasses
import json
import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from phi.core.devices.backend import HOST
from phi.core.devices.context import Context
from phi.core.dispatch import launch
from phi.core.errors import PhiError
from phi.core.records.kernel import Kernel
from phi.library import load
from phi.testing.checker import check_op
from phi.testing.report import Failure, Report

_NOTE_BYTES = 1 << 16


def check_apart(
    paths: Sequence[Path], name: str | None, ops: Sequence[str], options: dict[str, Any]
) -> Generator[Report, None, None]:
    """Yield a report for each op. `options` are those of `check_op`."""
    spawn = multiprocessing.get_context("spawn")  # a GPU's driver does not survive a fork
    waiting = list(ops)
    while waiting:
        note = spawn.RawArray(ctypes.c_char, _NOTE_BYTES)
        receiver, sender = spawn.Pipe(duplex=False)
        worker = spawn.Process(target=_work, args=(paths, name, waiting, options, note, sender))
        worker.start()
        sender.close()
        try:
            while waiting and (found := receiver.recv()) is not None:
                if isinstance(found, PhiError):
                    raise found
                waiting.pop(0)
                yield found
        except EOFError:
            worker.join()
            yield _crash(waiting.pop(0), options["seed"], worker.exitcode or 0, note.value)
        finally:
            worker.kill()
            worker.join()
            receiver.close()


def _work(
    paths: Sequence[Path],
    name: str | None,
    ops: Sequence[str],
    options: dict[str, Any],
    note: Any,
    sender: Any,
) -> None:
    """Send each report, or None to ask for a new process."""
    os.dup2(2, 1)  # what a kernel prints is no part of the report
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
    launch.instrument = _Notes(note).instrument
    try:
        if paths:
            load(*paths, name=name)
        for op in ops:
            note.value = b""
            report = check_op(op, raises=False, **options)
            # After a bad address, a GPU refuses all work from this process.
            is_spoilt = any(f.cause and f.backend not in (None, HOST) for f in report.failures)
            report.failures = [dataclasses.replace(f, cause=None) for f in report.failures]
            sender.send(report)
            if is_spoilt:
                break
        sender.send(None)
    except PhiError as error:
        sender.send(error)


class _Notes:
    """Keeps the kernel that is running, or else the last that ran, in memory that outlives us."""

    def __init__(self, note: Any) -> None:
        self._note = note
        self._running: list[bytes] = []

    def instrument(self, run: launch.Runner, kernel: Kernel, ctx: Context) -> launch.Runner:
        """Wrap the kernel of one plan."""
        text = b""

        def noted(*inputs: Any) -> Any:
            nonlocal text
            text = text or _described(kernel, inputs)
            self._running.append(text)
            self._note.value = b"+" + text
            try:
                return run(*inputs)
            finally:
                self._running.pop()
                self._note.value = b"+" + self._running[-1] if self._running else b"-" + text

        return noted


def _described(kernel: Kernel, inputs: Sequence[Any]) -> bytes:
    given = [f"{x.dtype} of shape {x.shape}" for x in inputs[:100] if x is not None]
    return json.dumps([kernel.op, kernel.name, kernel.backend, ", ".join(given)]).encode()


def _crash(op: str, seed: int, code: int, note: bytes) -> Report:
    how = f"exited with status {code}"
    with suppress(ValueError):
        how = f"was killed by {signal.Signals(-code).name}"
    failure = Failure(op, "crash", f"the process {how} before any kernel ran", seed)
    if note:
        owner, kernel, backend, case = json.loads(note[1:])
        when = "while this kernel ran" if note[:1] == b"+" else "after this kernel had returned"
        message = f"the process {how} {when}" + f" for {owner}" * (owner != op)
        failure = Failure(op, "crash", message, seed, kernel, backend, case=case)
    return Report(op, seed, [failure])
