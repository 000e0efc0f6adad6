"""Numba types for SIMD vectors, in which each lane belongs to a different matrix.

An algorithm is written once, as if for one real or complex matrix, and every operation fills the
vector registers. A comparison gives a mask, and `where` takes the place of a branch.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

from phi.core.dtypes import limits_of

INDEX, WORD = ir.IntType(32), ir.IntType(64)
_SCALARS = (types.Integer, types.Float, types.Boolean)


class Vector(types.Type):  # type: ignore[misc]
    """`width` floats of `bits` each. A complex vector is two of those."""

    def __init__(self, bits: int, width: int, is_complex: bool = False) -> None:
        self.bits, self.width, self.is_complex = bits, width, is_complex
        super().__init__(f"Vector({bits}, {width}, {is_complex})")

    @property
    def real(self) -> Vector:
        """The type of either part."""
        return Vector(self.bits, self.width)

    @property
    def part(self) -> Any:
        """LLVM's type for either part."""
        return ir.VectorType(ir.FloatType() if self.bits == 32 else ir.DoubleType(), self.width)

    @property
    def integers(self) -> Any:
        """LLVM's type for the bits of either part."""
        return ir.VectorType(ir.IntType(self.bits), self.width)

    @property
    def limits(self) -> Any:
        """NumPy's `finfo`."""
        return limits_of(f"float{self.bits}")

    def can_convert_from(self, _: Any, other: Any) -> Any:
        """Scalars fill every lane, and real vectors become complex."""
        return Conversion.safe if isinstance(other, _SCALARS) or other == self.real else None

    def unify(self, context: Any, other: Any) -> Any:
        """Let a variable start as a scalar."""
        return self if self.can_convert_from(context, other) else None


class Mask(types.Type):  # type: ignore[misc]
    """A truth value for each lane."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Mask({width})")


@register_model(Vector)
def _vector_model(manager: Any, vector: Vector) -> Any:
    stored = ir.LiteralStructType([vector.part] * 2) if vector.is_complex else vector.part
    return models.PrimitiveModel(manager, vector, stored)


@register_model(Mask)
def _mask_model(manager: Any, mask: Mask) -> Any:
    return models.PrimitiveModel(manager, mask, ir.VectorType(ir.IntType(1), mask.width))


def spread(builder: Any, number: Any, kind: Any) -> Any:
    """Write the code that puts one number in every lane of a vector of LLVM's type `kind`."""
    first = builder.insert_element(kind(ir.Undefined), number, INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INDEX, kind.count)(None))


class _Emitter:
    """Writes the LLVM instructions for one operation. A value is a list of one or two parts."""

    def __init__(self, context: Any, builder: Any, vector: Vector) -> None:
        self.context, self.builder, self.vector = context, builder, vector

    def parts(self, kind: Any, value: Any) -> Any:
        builder, vector = self.builder, self.vector
        if isinstance(kind, Mask):
            return value
        if isinstance(kind, Vector):
            return [builder.extract_value(value, i) for i in (0, 1)] if kind.is_complex else [value]
        scalar = self.context.cast(builder, value, kind, types.Float(f"float{vector.bits}"))
        return [spread(builder, scalar, vector.part)]

    def packed(self, kind: Any, result: Any) -> Any:
        if not isinstance(kind, Vector):
            return result
        if not kind.is_complex:
            return result[0]
        return cgutils.make_anonymous_struct(self.builder, self.both(result))

    def both(self, x: Any) -> Any:
        return x if len(x) == 2 else [x[0], self.vector.part(None)]

    def arithmetic(self, instruction: str, x: Any, y: Any) -> Any:
        # "contract" allows fused multiply-add, and nothing that could hide a NaN.
        return getattr(self.builder, instruction)(x, y, flags=["contract"])

    def llvm(self, name: str, *operands: Any) -> Any:
        part, builder = self.vector.part, self.builder
        name = f"llvm.{name}.v{self.vector.width}f{self.vector.bits}"
        function_type = ir.FunctionType(part, [part] * len(operands))
        function = cgutils.get_or_insert_function(builder.module, function_type, name)
        return builder.call(function, operands)


def _widest(operands: Any) -> Vector | None:
    vectors = [kind for kind in operands if isinstance(kind, Vector)]
    if not vectors or not all(isinstance(kind, (Vector, Mask, *_SCALARS)) for kind in operands):
        return None
    return max(vectors, key=lambda vector: vector.is_complex)


def _operation(result: str, *operators: Any, takes_complex: bool = True) -> Callable[..., Any]:
    """Define a function of vectors, or some operators. `result` is "widest", "real" or "mask"."""

    def define(emit: Callable[..., Any]) -> Any:
        def result_type(*operands: Any) -> Any:
            vector = _widest(operands)
            if vector is None or (vector.is_complex and not takes_complex):
                return None
            return {"widest": vector, "real": vector.real, "mask": Mask(vector.width)}[result]

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector = _widest(signature.args)
            assert vector
            emitter = _Emitter(context, builder, vector)
            operands = map(emitter.parts, signature.args, values)
            return emitter.packed(signature.return_type, emit(emitter, *operands))

        arity = emit.__code__.co_argcount - 1
        typers = {
            1: lambda x: result_type(x),
            2: lambda x, y: result_type(x, y),
            3: lambda x, y, z: result_type(x, y, z),
        }
        mixed = [(Vector, Vector), (Vector, types.Number), (types.Number, Vector)]
        for function in operators or [emit]:
            type_callable(function)(lambda _: typers[arity])
            patterns = (
                [[types.Any] * arity] if not operators else mixed if arity == 2 else [[Vector]]
            )
            for pattern in patterns:
                lower_builtin(function, *pattern)(lower)
        return emit

    return define


@lower_cast(types.Number, Vector)
@lower_cast(types.IntegerLiteral, Vector)
@lower_cast(Vector, Vector)
def _convert(context: Any, builder: Any, source: Any, target: Vector, value: Any) -> Any:
    emitter = _Emitter(context, builder, target)
    return emitter.packed(target, emitter.parts(source, value))


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    """The parts of a vector, whether it has two, and the `eps` and `tiny` of its dtype."""

    key = Vector

    def generic_resolve(self, vector: Vector, name: str) -> Any:
        constants = {"eps": types.float64, "tiny": types.float64, "is_complex": types.boolean}
        return vector.real if name in ("real", "imag") else constants.get(name)


@lower_getattr_generic(Vector)
def _attribute(context: Any, builder: Any, vector: Vector, value: Any, name: str) -> Any:
    if name in ("eps", "tiny"):
        return context.get_constant(types.float64, float(getattr(vector.limits, name)))
    if name == "is_complex":
        return context.get_constant(types.boolean, vector.is_complex)
    emitter = _Emitter(context, builder, vector)
    return emitter.both(emitter.parts(vector, value))[name == "imag"]


def _partwise(instruction: str) -> Callable[..., Any]:
    def emit(code: _Emitter, x: Any, y: Any) -> Any:
        if len(x) != len(y):
            x, y = code.both(x), code.both(y)
        return [code.arithmetic(instruction, *pair) for pair in zip(x, y, strict=True)]

    return emit


_operation("widest", operator.add, operator.iadd)(_partwise("fadd"))
_operation("widest", operator.sub, operator.isub)(_partwise("fsub"))


@_operation("widest", operator.mul, operator.imul)
def _multiply(code: _Emitter, x: Any, y: Any) -> Any:
    products = [code.arithmetic("fmul", a, b) for a in x for b in y]
    if len(products) < 4:
        return products
    rr, ri, ir, ii = products
    return [code.arithmetic("fsub", rr, ii), code.arithmetic("fadd", ri, ir)]


@_operation("widest", operator.truediv, operator.itruediv)
def _divide(code: _Emitter, x: Any, y: Any) -> Any:
    if len(y) == 2:  # scaled, so that the square of the divisor stays in range
        scale = unit_scale(code, size(code, y))
        y = _multiply(code, y, scale)
        inverse = _divide(code, scale, norm2(code, y))
        return _multiply(code, _multiply(code, x, conj(code, y)), inverse)
    return [code.builder.fdiv(part, y[0]) for part in x]


@_operation("widest", operator.neg)
def _negative(code: _Emitter, x: Any) -> Any:
    return [code.builder.fneg(part) for part in x]


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda code, x, y: code.builder.fcmp_ordered(symbol, x[0], y[0])


for _symbol, _operator in {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq"}.items():
    _operation("mask", getattr(operator, _operator), takes_complex=False)(_comparison(_symbol))


@_operation("widest")
def conj(code: _Emitter, x: Any) -> Any:
    """The complex conjugate."""
    return [x[0], *map(code.builder.fneg, x[1:])]


@_operation("real")
def size(code: _Emitter, x: Any) -> Any:
    """|re| + |im|, by which LAPACK also chooses pivots."""
    first, *others = (code.llvm("fabs", part) for part in x)
    return [code.arithmetic("fadd", first, *others) if others else first]


@_operation("real")
def norm2(code: _Emitter, x: Any) -> Any:
    """The square of the modulus."""
    first, *others = (code.arithmetic("fmul", part, part) for part in x)
    return [code.arithmetic("fadd", first, *others) if others else first]


@_operation("real", takes_complex=False)
def sqrt(code: _Emitter, x: Any) -> Any:
    """The square root, NaN for a negative number."""
    return [code.llvm("sqrt", *x)]


@_operation("real", takes_complex=False)
def copysign(code: _Emitter, x: Any, y: Any) -> Any:
    """The size of x with the sign of y."""
    return [code.llvm("copysign", *x, *y)]


@_operation("widest")
def where(code: _Emitter, mask: Any, x: Any, y: Any) -> Any:
    """x in the lanes of the mask, and y in the others."""
    if len(x) != len(y):
        x, y = code.both(x), code.both(y)
    chosen = (code.builder.select(mask, *pair) for pair in zip(x, y, strict=True))
    # The fence keeps LLVM from making a masked store of this, which is very slow on AMD's cores.
    return [code.llvm("arithmetic.fence", part) for part in chosen]


def _exponent_bits(code: _Emitter, x: Any) -> tuple[Any, Callable[[int], Any]]:
    """Return a non-negative number's exponent field, kept off both ends, and a maker of fields."""
    builder, vector = code.builder, code.vector

    def field(exponent: int) -> Any:
        return vector.integers([exponent << vector.limits.nmant] * vector.width)

    tiny = float(vector.limits.tiny)
    low, high = (vector.part([bound] * vector.width) for bound in (tiny, 1 / tiny))
    x = builder.select(builder.fcmp_ordered(">", x[0], low), x[0], low)
    x = builder.select(builder.fcmp_ordered("<", x, high), x, high)
    bits = builder.bitcast(x, vector.integers)
    return builder.and_(bits, field(2 * vector.limits.maxexp - 1)), field


@_operation("real", takes_complex=False)
def unit_scale(code: _Emitter, x: Any) -> Any:
    """The power of two that brings x >= 0 into [1, 2), or as near as a normal number can."""
    bits, field = _exponent_bits(code, x)
    inverse = code.builder.sub(field(2 * (code.vector.limits.maxexp - 1)), bits)
    return [code.builder.bitcast(inverse, code.vector.part)]


@_operation("real", takes_complex=False)
def exponent_of(code: _Emitter, x: Any) -> Any:
    """The e for which `unit_scale(x)` is 2 ** -e."""
    builder, vector = code.builder, code.vector
    bits, field = _exponent_bits(code, x)
    unbiased = builder.sub(bits, field(vector.limits.maxexp - 1))
    shifted = builder.ashr(unbiased, vector.integers([vector.limits.nmant] * vector.width))
    if vector.bits == 64:  # before AVX-512, only 32-bit integers convert a vector at a time
        shifted = builder.trunc(shifted, ir.VectorType(INDEX, vector.width))
    return [builder.sitofp(shifted, vector.part)]


def lanes_of(mask: Any) -> int:
    """The mask as an integer with one bit for each lane, so 0 if no lane is in it."""
    raise NotImplementedError("only compiled code has masks")


type_callable(lanes_of)(lambda _: lambda mask: types.int64 if isinstance(mask, Mask) else None)


@lower_builtin(lanes_of, Mask)
def _lanes_of(_: Any, builder: Any, signature: Any, values: Any) -> Any:
    bits = builder.bitcast(values[0], ir.IntType(signature.args[0].width))
    return builder.zext(bits, WORD)


def _logical(instruction: str, *operators: Any) -> None:
    for function in operators:
        type_callable(function)(
            lambda _: lambda x, y: x if isinstance(x, Mask) and x == y else None
        )
        lower_builtin(function, Mask, Mask)(
            lambda _, builder, __, values: getattr(builder, instruction)(*values)
        )


_logical("and_", operator.and_, operator.iand)
_logical("or_", operator.or_, operator.ior)
