"""Splitting a program into fused kernels and calls of registered ones, and running the result."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import groupby
from textwrap import fill, indent
from typing import Any

from phi.compiler.axes import Layout, lay_out
from phi.compiler.fusing import Fusion
from phi.compiler.ir import Barrier, Unfusable
from phi.compiler.lowering import Lowering, per_item
from phi.compiler.simplifying import LARGEST_FOR_A_THREAD, Views, has_team_kernel, simplify
from phi.core.devices.backend import Device, host
from phi.core.dispatch import selection
from phi.core.errors import PhiError
from phi.core.records.call import Call
from phi.transforms.programs import Equation, FlatFunction, Program, Var
from phi.transforms.scanning import Scan
from phi.transforms.values import for_caller

_NODES_PER_KERNEL = 6_000  # past which no more is added; LLVM's time grows faster than a kernel
_NODES_PER_PROGRAM = 120_000  # past which the rest is not fused
_MAX_ARRAYS = 200  # with the table, they fit in 4 KiB
_MAX_WAITING = 200  # equations that one kernel turns away, before it is closed
_SMALL_STEP = 1 << 20  # a loop with no independent items is fused if a step has less work

Env = dict[Var, Any]


def _reader(var: Var | None, views: Views) -> Callable[[Env], Any]:
    if var is None or var.value is not None:
        return lambda _: var and var.value
    if var not in views:
        return lambda env: env[var]
    root, shape, strides, offset = views[var]
    if views[var].is_whole:
        return lambda env: env[root].reshape(shape)
    view = root.meta.device.backend.compiler().view
    return lambda env: view(env[root], shape, strides, offset)


class Unfused:
    """An equation that runs its registered kernel, or a loop that Python drives."""

    def __init__(self, equation: Equation, views: Views, reason: str, device: Any = None) -> None:
        self.equations, self._reason = [equation], reason
        self._readers = [_reader(var, views) for var in equation.inputs]
        self.bodies: list[Plan] = []
        self._run: Callable[..., Any] = equation.evaluate
        self.escaping: set[Var] = set()
        if device and equation.step.__class__ is not Call:

            def prepare(program: Program) -> Plan:
                self.bodies.append(Plan(program, device_for(program) or device))
                return self.bodies[-1]

            runner = equation.step.runner(prepare)
            self._run = lambda *values: equation.setting.call(runner, *values)

    def __call__(self, env: Env) -> None:
        """Run it, and add its results to the arrays at hand."""
        values = [read(env) for read in self._readers]
        taken = set(map(id, values))
        for var, y in zip(self.equations[0].outputs, self._run(*values), strict=True):
            env[var] = for_caller(y, taken) if var in self.escaping else y

    def launches(self, device: Device) -> float:
        """As for a plan."""
        step = self.equations[0].step
        if isinstance(step, Scan) and self.bodies:
            return step.length * (self.bodies[0].launches + len(step.outputs) - step.carried)
        kernel = step.__class__ is Call and selection.choose(step, device.backend.name)
        is_here = all(var.meta.device == device for var in self.equations[0].inputs if var)
        return 1 if kernel and kernel.is_builtin and is_here else math.inf

    def describe(self) -> str:
        """Say what it is, for `explain`."""
        own = f"{self.equations[0].name}, not fused: {self._reason}"
        return "\n".join([own, *(indent(body.describe(), "    ") for body in self.bodies)])


class Fused:
    """A compiled kernel. If it gives up, its equations run one by one."""

    def __init__(self, fusion: Fusion, outputs: list[Var], views: Views) -> None:
        self.equations, self.outputs, self._views = fusion.equations, outputs, views
        self.kernel = fusion.layouts.target.compile(fusion.close(outputs))
        self._inputs: list[Var] = self.kernel.inputs
        self.escaping: set[Var] = set()

    def run_kernel(self, inputs: list[Any]) -> Any:
        """Return the kernel's results, or None if it gave up."""
        return self.kernel(inputs)

    def __call__(self, env: Env) -> None:
        """Run it, and add its results to the arrays at hand."""
        results = self.run_kernel([env.get(var, var.value) for var in self._inputs])
        if results is None:
            own = env.copy()
            for equation in self.equations:
                step = Unfused(equation, self._views, "")
                step.escaping = self.escaping
                step(own)
            results = [own[var] for var in self.outputs]
        env.update(zip(self.outputs, results))  # noqa: B905 (strict is slow)

    def launches(self, device: Device) -> float:
        """As for a plan."""
        return 1

    def describe(self) -> str:
        """Say what it is, for `explain`."""
        counts = Counter(_names(self.equations, self._views))
        listed = ", ".join(name if n == 1 else f"{name} x{n}" for name, n in counts.items())
        return f"fused kernel, {self.kernel}\n" + indent(fill(listed, 92), "    ")


def _names(equations: Sequence[Equation], views: Views) -> Iterator[str]:
    for equation in equations:
        if not any(var in views for var in equation.outputs):
            yield equation.name
        for program in getattr(equation.step, "programs", ()):
            yield from _names(program.equations, views)


def _is_too_large_for_a_thread(call: Any, layout: Layout) -> bool:
    if not isinstance(layout.lowering, per_item) or len(call.op.shapes.inputs[0].dims) < 2:
        return False
    largest = max(min(x.shape[-2:]) ** 2 for x in call.inputs if x and x.ndim > 1)
    return largest > LARGEST_FOR_A_THREAD and has_team_kernel(call)


def device_for(program: Program) -> Device | None:
    """Return the one device of a program, the host aside, or None if it cannot be compiled."""
    made = (var for equation in program.equations for var in equation.outputs if var)
    devices = {var.meta.device for var in (*program.inputs, *made, *program.outputs)} - {host()}
    can_compile = len(devices) < 2 and all(x.backend.compiler() for x in (*devices, host()))
    return next(iter(devices), host()) if can_compile else None


class Plan:
    """A compiled program. If it `owns_outputs`, it returns arrays that nothing else holds."""

    def __init__(self, program: Program, device: Device, owns_outputs: bool = True) -> None:
        self._source, self._device = program, device
        simplified, self._views = simplify(program, owns_outputs)
        self._layouts = lay_out(simplified, self._views, device)
        self._inputs, self._budget = simplified.inputs, _NODES_PER_PROGRAM
        equations = [e for e in simplified.equations if not self._layouts.is_view(e)]
        results = {self._views[var].root for var in simplified.outputs}
        self._uses = Counter([*results, *(root for e in equations for root in self._roots(e))])
        self._steps: list[Any] = []
        # Nothing moves past an equation that has effects.
        for is_pure, run in groupby(equations, lambda equation: equation.is_pure):
            for part in [list(run)] if is_pure else ([equation] for equation in run):
                self._schedule(part)
        self._finished = self._last_uses(results)
        for step in self._steps:
            step.escaping = results
        self._results = [
            _reader(var, self._views) if var.value is None else lambda _, x=var.value: x.copy()
            for var in simplified.outputs
        ]
        self._outputs, self.target = simplified.outputs, self._layouts.target
        del self._layouts

    def all_steps(self) -> Iterator[Fused | Unfused]:
        """Yield the steps, with those of the loops that Python drives."""
        for step in self._steps:
            yield step
            for body in getattr(step, "bodies", ()):
                yield from body.all_steps()

    @property
    def launches(self) -> float:
        """About how many kernels it runs, or infinity if Python has more to do than run them."""
        return sum(step.launches(self._device) for step in self._steps)

    def _roots(self, equation: Equation) -> set[Var]:
        return {self._views[var].root for var in equation.inputs if var}

    def _last_uses(self, results: set[Var]) -> list[list[Var]]:
        seen, lists = set(results), list[list[Var]]()
        for step in reversed(self._steps):
            touched = {var for e in step.equations for var in (*self._roots(e), *e.outputs)}
            lists.append(list(touched - seen) if lists else [])
            seen |= touched
        return lists[::-1]

    def _schedule(self, equations: list[Equation]) -> None:
        """Grow each kernel by the equations whose inputs are ready, for as long as any will join.

        Small batches go first, so that a large one finds more of its inputs ready.
        """
        maker = {var: i for i, equation in enumerate(equations) for var in equation.outputs}
        waits = [{maker[root] for root in self._roots(e) if root in maker} for e in equations]
        users: list[list[int]] = [[] for _ in equations]
        for i, earlier in enumerate(waits):
            for j in earlier:
                users[j].append(i)
        ranks = [(self._batch_size(equation), i) for i, equation in enumerate(equations)]
        ready = sorted(rank for rank, earlier in zip(ranks, waits, strict=True) if not earlier)
        reasons: dict[int, str] = {}
        while ready:
            fusion, later = Fusion(self._layouts, self._views), list[tuple[int, int]]()
            while ready and len(later) < _MAX_WAITING:
                i = (rank := heappop(ready))[1]
                try:
                    self._add(fusion, equations[i], reasons.get(i))
                except Unfusable as refusal:
                    if not isinstance(refusal, Barrier):
                        reasons[i] = str(refusal)
                    if fusion.equations:
                        later.append(rank)
                        continue
                    step = Unfused(equations[i], self._views, str(refusal), self._device)
                    self._steps.append(step)
                    self._budget -= len(fusion.graph.nodes) // 8  # made, though never compiled
                    fusion = Fusion(self._layouts, self._views)
                for user in users[i]:
                    waits[user].remove(i)
                    if not waits[user]:
                        heappush(ready, ranks[user])
            if fusion.equations:
                self._close(fusion)
            ready += later
            heapify(ready)

    def _batch_size(self, equation: Equation) -> int:
        layout = self._layouts[equation]
        if isinstance(layout, Layout):
            return lane.size if (lane := layout.lane()) else 0
        return max((n for var in equation.inputs if var for n in var.meta.shape), default=0)

    def _add(self, fusion: Fusion, equation: Equation, reason: str | None) -> None:
        layout = reason or self._layouts[equation]
        if isinstance(layout, str) or self._budget < 0:
            raise Unfusable(layout if isinstance(layout, str) else "the program is too large")
        if len(fusion.graph.nodes) > _NODES_PER_KERNEL and equation.inputs and layout.lowering:
            raise Barrier("the kernel is full")
        if self._layouts.target.has_teams:
            self._limit_arrays(fusion, equation)
        lane = layout.lane()
        if layout.lowering:
            if _is_too_large_for_a_thread(equation.step, layout):
                raise Unfusable("its kernel shares each matrix among several threads")
            return fusion.add(equation, lane)
        is_small = layout.work <= _SMALL_STEP
        if equation.name == "cond" and not layout.own and not is_small:
            raise Unfusable("one branch serves the whole batch")
        try:
            if lane or is_small:
                return fusion.add(equation, lane)
            raise Unfusable("its steps are large enough to be kernels")
        except Unfusable as refusal:
            if isinstance(refusal, Barrier) or not (lane and is_small):
                raise
        return fusion.add(equation, None)  # all as one item

    def _limit_arrays(self, fusion: Fusion, equation: Equation) -> None:
        """Each array is a parameter of a CUDA kernel. Any that is not yet used may be stored."""
        own = len(self._roots(equation)) + len(equation.outputs)
        if own > _MAX_ARRAYS:
            raise Unfusable("it has too many arrays")
        if own + len(fusion.inputs) + len(fusion.equations) > _MAX_ARRAYS:
            if own + len(fusion.inputs) + len(self._needed_outside(fusion)) > _MAX_ARRAYS:
                raise Barrier("the kernel is full")

    def _needed_outside(self, fusion: Fusion) -> list[Var]:
        inside = Counter(root for equation in fusion.equations for root in self._roots(equation))
        made = (var for equation in fusion.equations for var in equation.outputs)
        return [var for var in made if self._uses[var] > inside[var]]

    def _close(self, fusion: Fusion) -> None:
        (first, *others), views = fusion.equations, self._views
        layout: Any = self._layouts[first]
        pays = (layout.lowering or Lowering).pays_alone or layout.work < _SMALL_STEP
        if not (others or pays or (self._layouts.target.has_teams and not layout.mixes_axes)):
            self._steps.append(Unfused(first, views, "there is nothing to fuse it with"))
            return
        self._steps.append(Fused(fusion, self._needed_outside(fusion), self._views))
        self._budget -= len(fusion.graph.nodes)

    def __call__(self, *values: Any) -> list[Any]:
        """Run the program."""
        env = dict(zip(self._inputs, values))  # noqa: B905 (strict is slow)
        try:
            for step, finished in zip(self._steps, self._finished):  # noqa: B905
                step(env)
                for var in finished:
                    env.pop(var, None)
        except PhiError as error:
            failure = error
        else:
            return [read(env) for read in self._results]
        if len(self._steps) > 1 and self._source.is_pure:
            self._source(*values)  # an op that was moved later may be the first to fail
        raise failure

    def shortened(self) -> FlatFunction:
        """Return the plan as a function. One kernel that gives the results needs no bookkeeping."""
        step = self._steps[0] if len(self._steps) == 1 else None
        if not isinstance(step, Fused) or step.outputs != self._outputs:
            return self
        constants = [var for var in step.kernel.inputs if var.value is not None]
        places = list(map([*self._inputs, *constants].index, step.kernel.inputs))
        known = tuple(var.value for var in constants)

        def run(*values: Any) -> list[Any]:
            arrays = values + known
            return step.run_kernel([arrays[place] for place in places]) or self(*values)

        return run

    def describe(self) -> str:
        """List the steps, for `explain`."""
        steps = (f"{number}. {step.describe()}" for number, step in enumerate(self._steps, 1))
        return "\n".join(steps) or "nothing to compute"
