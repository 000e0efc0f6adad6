"""Writing random programs as Python source, and running them with and without `jit`.

The plain side has Python's loops and `if` for `scan`, `while_loop`, `cond` and `vmap`.
"""

import math
import random
from contextlib import contextmanager

import numpy as np

import phi
from phi.core.records.attributes import ARRAY

SIZES = (1, 2, 3, 5, 8, 16, 17, 20, 33, 64, 65, 100, 300)
_WHOLE = ("int8", "uint8", "int16", "int32", "uint32", "int64")
MOST_ELEMENTS = 120_000  # of one array, over all the passes through a body


def _stacked(rows):
    return tuple(phi.stack(list(column)) for column in zip(*rows, strict=True))


def _scan(step, carry, xs, reverse):
    order, rows = -1 if reverse else 1, []
    for t in range(xs[0].shape[0])[::order]:
        carry, ys = step(carry, tuple(x[t] for x in xs))
        rows.append(ys)
    return carry, _stacked(rows[::order])


def _while_loop(goes_on, step, carry):
    while goes_on(carry):
        carry = step(carry)
    return carry


def _vmap(f):
    return lambda *xs: _stacked([f(*(x[i] for x in xs)) for i in range(xs[0].shape[0])])


def _repeated(ys, count):
    return tuple(np.broadcast_to(y, (count, *y.shape)) for y in ys)


PLAIN = {
    "scan": _scan,
    "while_loop": _while_loop,
    "cond": lambda pred, if_true, if_false: if_true() if pred else if_false(),
    "vmap": _vmap,
    "grad": phi.grad,
    "jvp": phi.jvp,
    "checkpoint": lambda f: f,
}
STAGED = {name: getattr(phi, name) for name in PLAIN}
_SHAPES_ONLY = {
    "scan": lambda f, c, xs, reverse: (c, _repeated(f(c, [x[0] for x in xs])[1], len(xs[0]))),
    "while_loop": lambda goes_on, step, carry: carry,
    "cond": lambda pred, if_true, if_false: if_true(),
    "vmap": lambda f: lambda *xs: _repeated(f(*(x[0] for x in xs)), len(xs[0])),
    "grad": lambda f: lambda x: x,
    "jvp": lambda f, xs, _: (f(*xs),) * 2,
    "checkpoint": lambda f: f,
}


def given(seed, shape, dtype):
    """Return an input. Its memory may be in C order, transposed, or backwards with gaps."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 300, shape) if np.dtype(dtype).kind in "iu" else rng.normal(size=shape)
    x = np.asarray(x).astype(dtype)
    return [x, x.T.copy().T, np.repeat(x[::-1], 2, 0)[::-2]][seed % 3] if x.ndim else x


def bent(x):
    """Like sin, it lies in [-1, 1]. But it is quick to compile, and magnifies no rounding."""
    return 2 * x / (1 + x * x)


_NAMES = {"phi": phi, "np": np, "given": given, "bent": bent, "ARRAY": ARRAY}


def function_of(source, words):
    names = {**_NAMES, **words}
    exec(source, names)
    return names["program"]


def arguments_of(inputs, batch=()):
    return {
        name: given(int(name[1:]), (*batch, *shape), dtype)
        for name, (shape, dtype) in inputs.items()
    }


class Writer:
    """`source` defines `program(a)`, where `a` is a dict of arrays as `inputs` describes them."""

    def __init__(self, seed, sizes=SIZES, most_passes=400, items=1):
        self._rng = rng = random.Random(seed)
        self._sizes = rng.choices(sizes, k=rng.randint(1, 3)) + rng.choices(SIZES[:4], k=1)
        self._float = rng.choice(["float64"] * 4 + ["float32"])
        self._lines, self.inputs, self._scope = ["def program(a):"], {}, []
        self._values = {**_NAMES, **_SHAPES_ONLY, "a": {}}
        self._depth, self._passes, self._most_passes, self._count = 1, items, most_passes * items, 0
        self._nesting = rng.choice([0, 0.15, 0.3, 0.4])
        for _ in range(rng.randint(1, 3)):
            self._input(self._shape())
        self._statements(rng.randint(2, 9))
        results = dict.fromkeys([self._scope[-1], self._pick(), self._pick()])
        self._write(f"return {_tuple(results)}")
        self.source = "\n".join(self._lines)

    def _write(self, text):
        self._lines.append("    " * self._depth + text)

    def _name(self, letter="v"):
        self._count += 1
        return f"{letter}{self._count}"

    def _bind(self, value):
        self._values[name := self._name()] = np.asarray(value)
        self._scope.append(name)
        return name

    def _let(self, text):
        with np.errstate(all="ignore"):
            name = self._bind(eval(text, self._values))
        self._write(f"{name} = {text}  # {self._shape_of(name)}, '{self._values[name].dtype}'")
        return name

    def _input(self, shape, dtype=None):
        self.inputs[name := self._name()] = spec = tuple(shape), dtype or self._float
        self._values["a"][name] = given(0, *spec)
        return self._let(f"a['{name}']")

    def _shape_of(self, x):
        return self._values[x].shape

    def _fits(self, shape):
        return math.prod(shape) * self._passes <= MOST_ELEMENTS and len(shape) <= 4

    def _shape(self):
        shape = self._rng.choices(self._sizes, k=self._rng.choice([0, 1, 1, 2, 2, 2, 3, 3]))
        while not self._fits(shape):
            shape.pop()
        return tuple(shape)

    def _pick(self, ndim=0):
        """Choose a float array, more often a recent one."""
        floats = [x for x in self._scope if self._values[x].dtype.kind == "f"]
        found = [x for x in floats if self._values[x].ndim >= ndim]
        found = [x for x in found if self._fits(self._shape_of(x))]
        if not found:
            return self._input([2] * ndim)
        return found[-1 - int(self._rng.expovariate(0.4)) % len(found)]

    def _with_axis(self):
        x = self._pick(1)
        axis = self._rng.randrange(len(self._shape_of(x)))
        return x, axis, self._shape_of(x)[axis]

    def _fit(self, x, shape, is_exact=False):
        """Reduce, transpose and widen an array, until it broadcasts to a shape."""
        own, places = self._shape_of(x), {}
        for place in self._rng.sample(range(len(shape)), len(shape)):
            free = [i for i, n in enumerate(own) if n == shape[place] and i not in places.values()]
            if free and self._rng.random() < 0.9:
                places[place] = self._rng.choice(free)
        kept, order = sorted(places.values()), [places[place] for place in sorted(places)]
        if others := tuple(i for i in range(len(own)) if i not in kept):
            how = self._rng.choice(["mean", "mean", "sum", "sum", "max", "item"])
            key = ", ".join(
                str(self._rng.randrange(n)) if i in others else ":" for i, n in enumerate(own)
            )
            x = self._let(f"{x}[{key}]" if how == "item" else f"phi.{how}({x}, {others})")
        if order != kept:
            x = self._let(f"phi.transpose({x}, {[kept.index(i) for i in order]})")
        if places and len(places) < len(shape):
            x = self._let(
                f"{x}[{', '.join(':' if i in places else 'None' for i in range(len(shape)))}]"
            )
        if is_exact and self._shape_of(x) != tuple(shape):
            x = self._let(f"phi.expand({x}, {tuple(shape)})")
        return x

    def _beside(self, x):
        return self._fit(self._pick(), self._shape_of(x))

    def _statements(self, count):
        nested = [self._scan] * 4 + [self._vmap] * 3 + [self._cond, self._while, self._grad] * 2
        simple = [self._unary, self._binary, self._binary, self._reduce, self._reduce, self._outer]
        simple += [self._matmul, self._transpose, self._reshape, self._slice, self._diagonal]
        simple += [self._concat, self._gather, self._scatter, self._factor, self._other_dtype]
        simple += [self._assign, self._shift, self._constant, self._lookup]
        for _ in range(count):
            nests = self._rng.random() < self._nesting and self._depth < 5
            self._rng.choice([*nested, self._jvp, self._checkpoint] if nests else simple)()

    def _unary(self):
        forms = [
            "phi.sin(bent({}))",
            "phi.tanh({})",
            "-{}",
            "{} * 0.3",
            "{} + 1",
            "phi.sqrt({}**2 + 1)",
        ]
        self._let(self._rng.choice(forms).format(self._pick()))

    def _binary(self):
        forms = ["{0} + {1}", "{1} - {0}", "{0} * {1}", "{0} / (1 + {1} * {1})"]
        forms += ["phi.where({1} > 0.123, {0}, {1} * 2)"]
        self._let(self._rng.choice(forms).format(x := self._pick(), self._beside(x)))

    def _reduce(self):
        (x, axis, n), rng = self._with_axis(), self._rng
        how = rng.choice(["sum", "sum", "mean", "max", "min", "logsumexp", "softmax", "cumsum"])
        if how in ("softmax", "cumsum"):
            self._let(f"phi.{how}({x}, {axis})")
        elif rng.random() < 0.1:
            self._let(f"phi.prod(1 + bent({x}) / {2 * n}, {axis})")
        elif rng.random() < 0.4:
            self._let(f"{x} - phi.{how}({x}, {axis}, keepdim=True) * 0.5")
        else:
            self._let(f"phi.{how}({x}, {rng.choice([axis, axis, None])})")

    def _outer(self):
        (x, axis, _), n = self._with_axis(), self._rng.choice(self._sizes)
        shape = [*self._shape_of(x)[:axis], n, *self._shape_of(x)[axis:]]
        if self._fits(shape):
            other = self._fit(self._rng.choice([x, self._pick()]), shape)
            self._let(f"phi.unsqueeze({x}, {axis}) * {other}")

    def _matmul(self):
        x = self._pick(1)
        *batch, inner = self._shape_of(x)
        n = self._rng.choice(self._sizes)
        shape = self._rng.choice([(inner,), (inner, n), (*batch[:-1], inner, n)])
        if self._fits(shape) and self._fits([*batch, n]):
            is_new = self._rng.random() < 0.4
            y = self._input(shape) if is_new else self._fit(self._pick(), shape, is_exact=True)
            self._let(f"{x} @ {y} / {inner}")

    def _transpose(self):
        ndim = len(self._shape_of(x := self._pick(2)))
        self._let(f"phi.transpose({x}, {self._rng.sample(range(ndim), ndim)})")

    def _reshape(self):
        x, axis, n = self._with_axis()
        shape, factors = list(self._shape_of(x)), [k for k in range(2, n) if n % k == 0]
        if factors and len(shape) < 4 and self._rng.random() < 0.5:
            shape[axis : axis + 1] = (k := self._rng.choice(factors)), n // k
        elif self._rng.random() < 0.7:
            shape[axis : axis + 2] = [math.prod(shape[axis : axis + 2])]
        else:
            self._rng.shuffle(shape)
        self._let(f"phi.reshape({x}, {shape})")

    def _slice(self):
        (x, axis, n), rng = self._with_axis(), self._rng
        start, step = rng.randrange(n), rng.choice([1, 1, 2, 3, -1, -2])
        stop = min(n, start + rng.choice(self._sizes))
        key = rng.choice([f"{start}::{step}", f"::{step}", f"{start}:{stop}", f"{start}", "::-1"])
        self._let(f"{x}[{':, ' * axis}{key}]")

    def _diagonal(self):
        shape = self._shape_of(x := self._pick(2))
        first, second = self._rng.sample(range(len(shape)), 2)
        offset = self._rng.choice([0, 0, 1]) if shape[second] > 1 else 0
        self._let(f"phi.diagonal({x}, {offset}, {first}, {second})")

    def _concat(self):
        x, axis, _ = self._with_axis()
        shape = self._shape_of(x)
        if self._fits([2, *shape]):
            y = self._fit(self._pick(), shape, is_exact=True)
            self._let(f"phi.{self._rng.choice(['concat', 'stack'])}([{x}, {y}], {axis})")

    def _assign(self):
        (x, axis, n), rng = self._with_axis(), self._rng
        at = rng.choice([rng.randrange(n), slice(rng.randrange(n), None, rng.choice([1, 2, -1]))])
        key = (*[slice(None)] * axis, at)
        value = self._fit(self._pick(), self._values[x][key].shape)
        self._let(f"phi.ops.setitem({x}, {value}, [], {key})")

    def _shift(self):
        x, axis, _ = self._with_axis()
        widths = [(i == axis, 2 * (i == axis)) for i in range(len(self._shape_of(x)))]
        forms = [
            f"roll({x}, 1, {axis})",
            f"flip({x}, {axis})",
            f"pad({x}, {np.int8(widths).tolist()})",
        ]
        self._let(f"phi.{self._rng.choice(forms)}")

    def _constant(self):
        x, rng = self._pick(), self._rng
        shape = tuple(rng.choice([1, n, n]) for n in self._shape_of(x))
        known = f"given({rng.randrange(9)}, {shape}, '{self._float}')"
        self._let(rng.choice([f"{x} * {known}", f"{x} * np.maximum({known}, 0) + 1"]))

    def _gather(self):
        x, axis, n = self._with_axis()
        shape = list(self._shape_of(x))
        shape[axis] = self._rng.choice(self._sizes)
        if self._fits(shape):
            how, ends = self._rng.choice(["gather", "take_along_axis", "found"]), f"% {n}, {axis})"
            if how == "found":
                at = self._let(
                    f"phi.argmax({self._input(self._shape_of(x))}, {axis}, keepdim=True)"
                )
            else:
                at = self._input([shape[axis]] if how == "gather" else shape, "int64")
            self._let(f"phi.{how if how == 'gather' else 'take_along_axis'}({x}, {at} {ends}")

    def _lookup(self):
        """Read or write at one position, which depends on values and so on the step or the item."""
        x, axis, n = self._with_axis()
        at = self._let(f"phi.cast(bent({self._fit(self._pick(), ())}) * 7.7, 'int64') % {n}")
        key = f"[{at}], ({'slice(None), ' * axis}ARRAY,)"
        item = self._let(f"phi.ops.getitem({x}, {key})")
        if self._rng.random() < 0.5:
            self._let(f"phi.ops.setitem({x}, {item} * 0.5 + {self._beside(item)}, {key})")

    def _scatter(self):
        x, axis, n = self._with_axis()
        shape = list(self._shape_of(x))
        shape[axis] = self._rng.choice(self._sizes)
        if self._fits(shape):
            target, at = self._fit(self._pick(), shape, is_exact=True), self._input([n], "int32")
            self._let(f"phi.index_add({target}, {at} % {shape[axis]}, {x}, {axis})")

    def _factor(self):
        x = self._pick(1)
        if (n := self._shape_of(x)[-1]) <= 5 and self._fits([*self._shape_of(x), n]):
            v = self._let(f"bent({x})")
            m = self._let(
                f"{v}[..., None] * {v}[..., None, :] + np.eye({n}, dtype='{self._float}')"
            )
            forms = ["phi.cholesky({0})", "phi.solve({0}, {1}[..., None])", "phi.det({0})"]
            self._let(self._rng.choice(forms).format(m, x))

    def _other_dtype(self):
        x, rng = self._pick(), self._rng
        y, shape = self._beside(x), self._shape_of(x)
        axis = rng.choice([None, *range(len(shape))])
        kind = rng.choice(["complex", "bool", "int", "float32"])
        if kind == "complex":
            x, y = self._let(f"bent({x})"), self._let(f"bent({y})")  # lest large terms cancel
            z = self._let(f"phi.complex({x}, {y}) * phi.complex({y}, {x} * 2)")
            z = self._let(f"phi.sum({z}, {axis}, keepdim=True) * phi.conj({z})")
            z = self._let(f"phi.{rng.choice(['real', 'imag'])}({z})")
            self._let(f"{z} / {math.prod(shape)}")
        elif kind == "bool":
            how = rng.choice(["any", "all"])
            flag = self._let(f"phi.{how}({x} > {rng.choice([-1.9, 1.9])}, {axis}, keepdim=True)")
            self._let(f"phi.where({flag} ^ ({y} < 0.321), {x}, {y})")
        elif kind == "int":
            whole = self._input(shape, rng.choice(_WHOLE))
            whole = self._let(rng.choice(["{0}", "77 // ({0} % 4)", "{0} >> 2"]).format(whole))
            how = rng.choice(["sum", "max"])
            total = self._let(f"phi.{how}({whole} * ({y} > 0.123), {axis}, keepdim=True)")
            self._let(f"phi.cast({total} % 3, '{self._float}') + {x}")
        elif rng.random() < 0.3:
            self._let(f"phi.cast(phi.cast({x}, 'float32') * 3, '{self._float}')")

    @contextmanager
    def _function(self, passes=1):
        """Open a function, whose first lines name its arguments."""
        name, scope, before = self._name("f"), self._scope.copy(), self._passes
        first = len(self._lines)
        self._write(f"def {name}(*p):")
        self._depth, self._passes = self._depth + 1, before * passes
        yield name
        self._depth, self._passes, self._scope = self._depth - 1, before, scope
        lines = [line[4 * self._depth :] for line in self._lines[first:]]
        exec("\n".join(lines), self._values)

    def _argument(self, text, like):
        self._write(f"{(name := self._bind(like))} = {text}")
        return name

    def _unpack(self, text):
        """Name the flat results of a call."""
        with np.errstate(all="ignore"):
            results = eval(text, self._values)
        self._write(f"{(name := self._name('r'))} = {text}")
        self._values[name] = results
        return [self._let(f"{name}[{i}]") for i in range(len(results))]

    def _sequences(self):
        """Choose arrays with a first axis in common, along which Python can afford to loop."""
        x, axis, n = self._with_axis()
        if n * self._passes > self._most_passes:
            return []
        xs = [self._let(f"phi.moveaxis({x}, {axis}, 0)") if axis else x]
        shape = [n, *self._shape()[:2]]
        if self._rng.random() < 0.4 and self._fits(shape):
            xs.append(self._fit(self._pick(), shape, is_exact=True))
        return xs

    def _starts(self, passes, likely=()):
        starts = []
        for _ in range(self._rng.randint(1, 2)):
            shape = self._rng.choice([self._shape(), self._shape_of(self._pick()), likely, likely])
            shape = shape if self._fits([passes, *shape]) else ()
            starts.append(self._fit(self._pick(), shape, is_exact=True))
        return starts

    def _advanced(self, carry):
        forms = ["{0} * 0.5 + bent({1}) * 0.1", "{0} * 0.5 + {1} * 0.01", "{0} + {1} * 0.001"]
        news = [self._let(self._rng.choice(forms).format(c, self._beside(c))) for c in carry]
        is_alike = len({self._shape_of(c) for c in carry}) == 1
        return news[::-1] if is_alike and self._rng.random() < 0.3 else news

    def _scan(self):
        if not (xs := self._sequences()):
            return
        n, *item = self._shape_of(xs[0])
        starts = self._starts(n, tuple(item))
        with self._function(n) as step:
            carry = [self._argument(f"p[0][{i}]", self._values[x]) for i, x in enumerate(starts)]
            for i, x in enumerate(xs):
                self._argument(f"p[1][{i}]", self._values[x][0])
            self._statements(self._rng.randint(0, 3))
            news = self._advanced(carry)
            ys = [self._pick() for _ in range(self._rng.randint(0, 2))]
            ys = [y for y in ys if len(self._shape_of(y)) < 4]
            self._write(f"return {_tuple(news)}, {_tuple(ys)}")
        reverse = self._rng.random() < 0.3
        self._unpack(f"sum(scan({step}, {_tuple(starts)}, {_tuple(xs)}, reverse={reverse}), ())")

    def _while(self):
        if 4 * self._passes > self._most_passes:
            return
        starts, limit = self._starts(4), self._fit(self._pick(), ())
        count = self._let(f"bent({limit} * 3) * 2 + 1.123")
        with self._function(4) as step:
            left = self._argument("p[0][0]", self._values[count])
            carry = [self._argument(f"p[0][{i}]", self._values[x]) for i, x in enumerate(starts, 1)]
            self._statements(self._rng.randint(0, 3))
            self._write(f"return {_tuple([f'{left} - 1', *self._advanced(carry)])}")
        self._unpack(f"while_loop(lambda c: c[0] > 0, {step}, {_tuple([count, *starts])})")

    def _cond(self):
        pred, shapes, branches = self._fit(self._pick(), ()), [], []
        for _ in range(2):
            with self._function() as branch:
                self._statements(self._rng.randint(0, 2))
                shapes = shapes or [self._shape_of(self._pick()) for _ in range(2)]
                ys = [self._fit(self._pick(), shape, is_exact=True) for shape in shapes]
                self._write(f"return {_tuple(ys)}")
            branches.append(branch)
        self._unpack(f"cond(bent({pred} * 3) > 0.123, {', '.join(branches)})")

    def _vmap(self):
        if not (xs := self._sequences()):
            return
        with self._function(self._shape_of(xs[0])[0]) as item:
            for i, x in enumerate(xs):
                self._argument(f"p[{i}]", self._values[x][0])
            if self._depth < 5:
                self._rng.choice([self._cond, self._while, self._scan, self._vmap, self._grad])()
            self._statements(self._rng.randint(0, 2))
            ys = [y for y in (self._pick(), self._pick()) if len(self._shape_of(y)) < 4]
            self._write(f"return {_tuple(ys or [self._fit(self._pick(), ())])}")
        self._unpack(f"vmap({item})({', '.join(xs)})")

    def _differentiated(self, result):
        x = self._pick()
        with self._function(2) as f:
            own = self._argument("p[0]", self._values[x])
            self._statements(self._rng.randint(1, 4))
            y = self._pick()
            y = self._let(f"bent({y} + {self._fit(own, self._shape_of(y))})")
            self._write(f"return {result.format(y)}")
        return f, x

    def _grad(self):
        self._let("grad({})({})".format(*self._differentiated("phi.sum({})")))

    def _checkpoint(self):
        self._let("checkpoint({})({})".format(*self._differentiated("{}")))

    def _jvp(self):
        f, x = self._differentiated("{}")
        self._unpack(f"jvp({f}, ({x},), (bent({x}),))")


def _tuple(names):
    return f"({''.join(f'{name}, ' for name in names)})"
