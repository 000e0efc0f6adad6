"""What surrounds a kernel's own code: its arguments, its chunks, the GIL and Ctrl-C.

The function takes a tuple of NumPy arrays: the table, the outputs and the inputs. It also takes a
queue that threads share, of the next chunk and a flag to stop; or null, if it runs alone. It
returns 1 if it gave up.
"""

from __future__ import annotations

from collections.abc import Callable

from phi.backends.cpu.fused.writer import Scope, Writer

PYTHON_FUNCTIONS = ("PyEval_SaveThread", "PyEval_RestoreThread", "PyErr_CheckSignals")
_ITEMS, _DATA = tuple.__basicsize__, object.__basicsize__  # offsets in a tuple and in an array
_FUEL = 1 << 27  # instructions between two looks at the signals

_MODULE = """\
define i64 @kernel(ptr %arrays, ptr %shared) nounwind {{
entry:
%own = alloca [2 x i64], align 64 ; or LLVM would spill vectors to unaligned places
%fuel = alloca i64
%failed = alloca i64
store [2 x i64] zeroinitializer, ptr %own
store volatile i64 {fuel}, ptr %fuel
store volatile i64 0, ptr %failed
%is_alone = icmp eq ptr %shared, null
%queue = select i1 %is_alone, ptr %own, ptr %shared
%stop = getelementptr i64, ptr %queue, i64 1
%first = getelementptr i8, ptr %arrays, i64 {items}
%object = load ptr, ptr %first
%field = getelementptr i8, ptr %object, i64 {data}
%table = load ptr, ptr %field
%thread = call ptr @PyEval_SaveThread()
{allocation}
{body}
br label %leave
give_up:
store volatile i64 1, ptr %failed
br label %leave
leave:
{release}
call void @PyEval_RestoreThread(ptr %thread)
%result = load volatile i64, ptr %failed
ret i64 %result
}}

define internal i1 @must_stop(ptr %thread, ptr %stop, ptr %fuel, ptr %failed) #0 {{
store volatile i64 {fuel}, ptr %fuel
call void @PyEval_RestoreThread(ptr %thread)
%signal = call i32 @PyErr_CheckSignals()
call ptr @PyEval_SaveThread()
%raised = sext i32 %signal to i64
%asked = load volatile i64, ptr %stop
%wrong = load volatile i64, ptr %failed
%either = or i64 %raised, %asked
%any = or i64 %either, %wrong
%result = icmp ne i64 %any, 0
ret i1 %result
}}

declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare i32 @PyErr_CheckSignals()
declare ptr @malloc(i64)
declare void @free(ptr)
{declarations}
attributes #0 = {{ nounwind noinline cold }}
!0 = !{{!"branch_weights", i32 1, i32 100000}}
"""
_ALLOCATION = """\
%size_field = getelementptr i8, ptr %table, i64 {place}
%size = load i64, ptr %size_field
%memory = call ptr @malloc(i64 %size)
%address = ptrtoint ptr %memory to i64
%negated = sub i64 0, %address
%padding = and i64 %negated, 63
%scratch = getelementptr i8, ptr %memory, i64 %padding
%is_refused = icmp eq ptr %memory, null
br i1 %is_refused, label %give_up, label %allocated, !prof !0
allocated:"""


def array(writer: Writer, number: int) -> str:
    """Return the data of one of the arrays that follow the table."""
    item = writer.add(writer.top, f"getelementptr ptr, ptr %first, i64 {number + 1}")
    field = writer.add(writer.top, f"load ptr, ptr {item}")
    field = writer.add(writer.top, f"getelementptr i8, ptr {field}, i64 {_DATA}")
    return writer.add(writer.top, f"load ptr, ptr {field}")


def for_each_chunk(writer: Writer, count: str, body: Callable[[Scope, str], None]) -> None:
    """Take chunks from the queue until none is left."""
    take = "atomicrmw add ptr %queue, i64 1 monotonic"

    def step(scope: Scope, carry: list[str]) -> list[str]:
        body(scope, carry[0])
        return [writer.add(scope, take)]

    def goes_on(scope: Scope, carry: list[str]) -> str:
        return writer.add(scope, f"icmp slt i64 {carry[0]}, {count}")

    writer.loop(writer.top, ["chunk"], [("i64", writer.add(writer.top, take))], goes_on, step)


def fail_if(writer: Writer, scope: Scope, is_wrong: str) -> None:
    """Note a failure. The kernel is safe to go on, and does so until it next polls."""
    flag = writer.add(scope, f"zext i1 {is_wrong} to i64")
    earlier = writer.add(scope, "load volatile i64, ptr %failed")
    scope.lines.append(
        f"store volatile i64 {writer.add(scope, f'or i64 {earlier}, {flag}')}, ptr %failed"
    )


def poll(writer: Writer, scope: Scope) -> list[str]:
    """End a loop's step. Now and then, look whether the kernel should stop."""
    left = writer.add(scope, "load volatile i64, ptr %fuel")
    left = writer.add(scope, f"sub i64 {left}, {len(scope.lines) + 16}")
    scope.lines.append(f"store volatile i64 {left}, ptr %fuel")
    look, stops = writer.name(), writer.name()
    writer.leave_if(scope, writer.add(scope, f"icmp slt i64 {left}, 0"), look)
    scope.lines[-1:-1] = [
        f"{look}:",
        f"%{stops} = call i1 @must_stop(ptr %thread, ptr %stop, ptr %fuel, ptr %failed)",
        f"br i1 %{stops}, label %give_up, label %{scope.block}",
    ]
    return []


def module(writer: Writer, scratch_bytes: int) -> str:
    """Return the whole text."""
    allocation = _ALLOCATION.format(place=len(writer.table)) if scratch_bytes else ""
    writer.table += (scratch_bytes + 64).to_bytes(8, "little")
    return _MODULE.format(
        fuel=_FUEL,
        items=_ITEMS,
        data=_DATA,
        allocation=allocation,
        body="\n".join(writer.top.lines),
        release="call void @free(ptr %memory)" if scratch_bytes else "",
        declarations="\n".join(writer.declarations.values()),
    )
