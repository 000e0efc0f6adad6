"""A call to try: first its shapes and attributes, then its values."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from phi.core.devices.backend import HOST
from phi.core.dispatch import analysis, composites
from phi.core.dtypes import DType, is_inexact
from phi.core.errors import InvalidArgument, InvalidType, SpecError, UnsupportedDtype, WrongDtype
from phi.core.meta import Meta
from phi.core.records.call import Call, bind
from phi.core.records.op import Input, Op, Sample, Testing
from phi.testing import values

_INDEX = Sample("between", (0, 1))


def hints(op: Op) -> Testing:
    """Return what an op's spec tells tests."""
    return op.testing or Testing({}, {})


def sample_of(op: Op, declared: Input) -> Sample:
    """Return how to draw an input, or a member of a list such as `x[1]`."""
    if given := hints(op).inputs.get(declared.name.partition("[")[0]):
        return given
    is_index = not declared.promoted and declared.dtypes and "int" in declared.dtypes[-1]
    return _INDEX if is_index else Sample("any")


class Layout(NamedTuple):
    """For each input a shape, a list of shapes or None; and the attributes."""

    shapes: tuple[Any, ...]
    attributes: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Case:
    """An analysed call with its flat inputs, as NumPy arrays that nothing may write."""

    call: Call
    arrays: Sequence[Any]
    scale: float = 1  # by which the drawn values were multiplied

    @property
    def op(self) -> Op:
        """The op."""
        return self.call.op

    @property
    def dtype(self) -> DType | None:
        """The dtype of the kernel key, which a composite with no inputs may lack."""
        return key_dtype(self.call)

    @property
    def size(self) -> int:
        """The number of elements in the largest input."""
        return max((x.size for x in self.arrays if x is not None), default=0)

    @property
    def is_empty(self) -> bool:
        """Whether an input has no elements."""
        return any(x is not None and x.size == 0 for x in self.arrays)

    @cached_property
    def label(self) -> str:
        """The shapes and attributes, for a reader."""
        call = self.call
        pairs = zip(call.declared, call.inputs, strict=True)
        inputs = [f"{item.name}: {x and x.shape}" for item, x in pairs]
        shown = [a.name for a in self.op.attributes if a.kind != "device"]
        text = ", ".join([*inputs, *(f"{name}={call.attributes[name]!r}" for name in shown)])
        return text if self.scale == 1 else f"{text}, and values times {self.scale:.2g}"

    def rng(self, seed: int, purpose: str) -> Generator:
        """Return random numbers that do not depend on which other cases were run."""
        text = f"{purpose} {self.dtype} {self.label}"
        return np.random.default_rng([seed, zlib.crc32(text.encode())])

    def with_arrays(self, arrays: Sequence[Any]) -> Case:
        """Return the same call on inputs of other shapes or dtypes."""
        return case_of(self.op, self.call.regroup(arrays), self.call.attributes)


def key_dtype(call: Call) -> DType | None:
    """Return the dtype of a call's kernel key, if anything gives it one."""
    return call.dtype if any(call.inputs) or any(call.outputs) else None


def case_of(op: Op, inputs: Sequence[Any], attributes: dict[str, Any]) -> Case:
    """Make a case of given NumPy inputs."""
    bound, flat = bind(op, inputs, _on_host(op, attributes))
    return Case(analysis.analyse(bound, flat), flat)


def analyse(op: Op, layout: Layout, dtype: DType) -> Call:
    """Run InferMeta on a layout. Raise InvalidArgument or InvalidType if it is no valid call."""

    def meta(declared: Input, shape: Any) -> Any:
        if isinstance(shape, list):
            return [meta(declared, member) for member in shape]
        return None if shape is None else Meta(shape, _input_dtype(op, declared, dtype))

    attributes = dict(layout.attributes)
    if not any(declared.promoted for declared in op.inputs):  # then an attribute sets the key
        attributes |= {a.name: dtype for a in op.attributes if a.kind == "dtype"}
    metas = list(map(meta, op.inputs, layout.shapes))
    call = analysis.analyse(*bind(op, metas, _on_host(op, attributes)))
    for declared, x in zip(call.declared, call.inputs, strict=True):
        sample = sample_of(op, declared)
        if x and not values.fits(sample, x.shape, x.dtype, _rows(call, declared)):
            raise InvalidArgument(f"{declared.name}: no {x} is of the kind {sample.kind}")
    if op.composite and op.inputs and not op.is_gradient and not (op.infer and op.dtypes):
        _ask_the_parts(call)
    return call


def _ask_the_parts(call: Call) -> None:
    """Where an entry does not say which shapes or dtypes it takes, its `invoke` decides."""
    try:
        composites.expand(call)
    except Exception as error:  # any other is for the run to report, which has values to read
        is_dtype = isinstance(error, UnsupportedDtype | WrongDtype)
        if (
            (not call.op.dtypes)
            if is_dtype
            else (isinstance(error, InvalidArgument) and not call.op.infer)
        ):
            raise


def try_analyse(op: Op, layout: Layout, dtype: DType) -> Call | None:
    """Analyse a layout, or return None if the op refuses it."""
    try:
        return analyse(op, layout, dtype)
    except (ValueError, InvalidType, IndexError) as error:
        if isinstance(error, SpecError):  # the call is not to blame
            raise
        return None


def draw(call: Call, seed: int, purpose: str = "inputs") -> Case:
    """Draw the inputs of a call."""
    rng = Case(call, ()).rng(seed, purpose)
    has_unit_dim = any(x and 1 in x.shape for x in call.inputs)

    def sample(item: Input) -> Sample:
        found = sample_of(call.op, item)
        return Sample("between", (0, 0)) if found is _INDEX and has_unit_dim else found

    arrays = [
        x and values.draw(rng, sample(item), x.shape, x.dtype, _rows(call, item))
        for item, x in zip(call.declared, call.inputs, strict=True)
    ]
    return Case(call, arrays)


def _input_dtype(op: Op, declared: Input, dtype: DType) -> Any:
    if declared.promoted:
        return dtype
    if not declared.dtypes:
        return "int32" if sample_of(op, declared).kind == "pivots" else dtype
    liked = [dtype.name] * (is_inexact(dtype)) + ["float64", "int64", "int32"]
    return next((name for name in liked if name in declared.dtypes), declared.dtypes[-1])


def _on_host(op: Op, attributes: dict[str, Any]) -> list[Any]:
    return [HOST if a.kind == "device" else attributes[a.name] for a in op.attributes]


def _rows(call: Call, pivots: Input) -> int | None:
    """Return the number of rows of the first matrix beside an input, which may be its pivots."""
    pairs = zip(call.declared, call.kernel_inputs, strict=True)
    return next((x.shape[-2] for item, x in pairs if x and x.ndim > 1 and item != pivots), None)
