"""Making a program a function of arrays: a plan for each layout, and a graph for many launches."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from phi import ops
from phi.compiler.planning import Plan
from phi.compiler.simplifying import c_strides
from phi.core import loading
from phi.core.devices.backend import Device
from phi.core.errors import PhiError
from phi.core.meta import with_shape
from phi.core.recording import Recorder
from phi.transforms.programs import FlatFunction, Program, Var
from phi.transforms.replaying import Inputs, Replay
from phi.transforms.staging import stage

_WORTH_A_PLAN = 1 << 16  # elements, of an argument that would otherwise be copied into C order
_MAX_LAYOUTS = 8
_MAX_RECORDED_LAUNCHES = 50_000
_MAX_RECORDED_BYTES = 32 << 20  # of an array. Past that, launches cost less than a graph's copies.

Order = tuple[int, ...] | None


class Executable:
    """A compiled program. `run` takes plain arrays, with any strides."""

    def __init__(self, program: Program, device: Device, owns_outputs: bool = True) -> None:
        self._program, self._device, self._owns_outputs = program, device, owns_outputs
        self.plan = device.run(Plan, program, device, owns_outputs)
        self._in_c_order = _Replaying.if_it_pays(self.plan, program, device)
        self._large = [i for i, x in enumerate(program.inputs) if _size(x) >= _WORTH_A_PLAN]
        self._by_strides: dict[tuple[Any, ...], FlatFunction] = {}
        run = self._by_layout if self._large else self._in_c_order
        self.run: FlatFunction = device.backend.bind(run, device.number)

    def __call__(self, *values: Any) -> Sequence[Any]:
        """Run the program."""
        return self.run(*values)

    def describe(self) -> str:
        """List the steps for arguments in C order, for `explain`."""
        is_replayed = isinstance(self._in_c_order, _Replaying)
        note = "\nThe steps are replayed as one graph, if they can be recorded." * is_replayed
        return str(self.plan.describe() + note)

    def _by_layout(self, *values: Any) -> Sequence[Any]:
        key = tuple([values[i].strides for i in self._large])
        run = self._by_strides.get(key)
        if run is None:
            run = self._in_c_order
            if len(self._by_strides) < _MAX_LAYOUTS and not self._device.backend.is_recording():
                orders = {i: order for i in self._large if (order := _order(values[i])) is not None}
                run = self._by_strides[key] = self._for_orders(orders) if orders else run
        return run(*values)

    def _for_orders(self, orders: dict[int, tuple[int, ...]]) -> FlatFunction:
        """Compile the program for the dense arrays of which some arguments are views."""
        metas = [var.meta for var in self._program.inputs]
        shapes = {i: metas[i].shape for i in orders}
        for i, order in orders.items():
            metas[i] = with_shape(metas[i], tuple(shapes[i][axis] for axis in order))

        def of_dense(*values: Any) -> list[Any]:
            triples = ((x, orders.get(i), shapes.get(i)) for i, x in enumerate(values))
            return self._program(*[_view(*triple) for triple in triples])

        with loading.lock:
            program = stage(of_dense, metas, False)[0]
            plan = Plan(program, self._device, self._owns_outputs)
        run = _Replaying.if_it_pays(plan, program, self._device)
        return lambda *values: run(*[_dense(x, orders.get(i)) for i, x in enumerate(values)])


def _size(var: Var) -> int:
    return var.meta.size or 0


def _order(x: Any) -> Order:
    """Find an order of a transposed or broadcast array's axes in which it is dense."""
    long = [axis for axis, size in enumerate(x.shape) if size > 1]
    order = sorted((axis for axis in long if x.strides[axis]), key=lambda axis: -x.strides[axis])
    dense = [stride * x.itemsize for stride in c_strides([x.shape[axis] for axis in order])]
    return tuple(order) if order != long and [x.strides[axis] for axis in order] == dense else None


def _dense(x: Any, order: Order) -> Any:
    if order is None:
        return x
    others = [axis for axis in range(x.ndim) if axis not in order]
    return x.transpose(*others, *order)[(*[0] * len(others), ...)]


def _view(dense: Any, order: Order, shape: Any) -> Any:
    """Undo `_dense`, with ops."""
    if order is None:
        return dense
    others = tuple(axis for axis in range(len(shape)) if axis not in order)
    moved = ops.transpose(dense, [order.index(axis) for axis in sorted(order)])
    return ops.expand(ops.unsqueeze(moved, others), shape)


class _Replaying:
    """A plan that is recorded at its second call, as `capture` would record it."""

    def __init__(self, plan: Plan, device: Device) -> None:
        self._plan, self._device, self._calls = plan, device, 0
        self._replay: Replay | None = None

    @staticmethod
    def if_it_pays(plan: Plan, program: Program, device: Device) -> FlatFunction:
        """A replay copies each argument and result, which takes as long as a launch."""
        arrays = [*program.inputs, *program.outputs]
        made = (var for equation in program.equations for var in equation.outputs if var)
        largest = max((_size(x) * x.meta.dtype.itemsize for x in (*arrays, *made)), default=0)
        is_fit = plan.target.has_teams and program.is_pure and largest <= _MAX_RECORDED_BYTES
        is_fit = is_fit and all(var.meta.device == device for var in arrays)
        pays = is_fit and len(arrays) + 3 < plan.launches <= _MAX_RECORDED_LAUNCHES
        return _Replaying(plan, device) if pays else plan.shortened()

    def __call__(self, *values: Any) -> Sequence[Any]:
        graph_type = self._device.backend.graph_type()
        if graph_type and self._replay:
            with suppress(PhiError):  # the plan finds which op would be the first to fail
                results: Any = self._replay(Inputs(values))
                if results is not None:
                    return results  # type: ignore[no-any-return]
        elif graph_type:
            self._calls += 1
            if self._calls == 2:
                return self._run_and_record(graph_type(), values)
        return self._plan(*values)

    def _run_and_record(self, graph: Any, values: Sequence[Any]) -> Sequence[Any]:
        with graph.preparing():
            results, apart = self._plan(*values), [x.copy() for x in values]
            recorder = Recorder(self._device, graph, may_run_again=True)
            with suppress(PhiError, MemoryError):  # cuBLAS and cuSOLVER cannot be recorded
                self._replay = Replay(self._plan, (apart, {}), Inputs(apart), recorder)
        return results
