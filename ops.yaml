# Every built-in op. docs/spec.md explains the keys; run `phi generate` after an edit.

- family: linalg
  doc: |
    Every op takes a batch of matrices in its last two axes, and broadcasts the batch dims. For a
    positive definite system use `cholesky` and `cholesky_solve`, which do half the work of `lu`.
    For least squares use `qr` and `triangular_solve`.

- op: matmul
  doc: |
    Multiply matrices, as `x @ y` does.

    A 1-D operand is one vector: a row on the left, a column on the right.
  example: |
    >>> phi.matmul([[1, 2], [3, 4]], [1, 1])
    array([3, 7])
  args: (Tensor x, Tensor y)
  output: Tensor
  infer_meta:
    shape: (..., m?, k), (..., k, n?) -> (..., m?, n?)
  kernel:
    dtypes: &all [bool, integer, half, floating, complex]
    impls:
      - {backend: any, call: "xp:matmul"}
  backward:
    x_grad: out_grad @ y.mH
    y_grad: x.mH @ out_grad

- op: cholesky
  doc: |
    Factor a Hermitian positive definite matrix as `L @ L.mH`, or with `upper` as `U.mH @ U`.

    Only the triangle that `upper` names is read, and the factor's other triangle is zero. A matrix
    that is not positive definite, or not finite, raises `LinAlgError`. The gradient is
    symmetrised, so it holds for Hermitian perturbations.
  example: |
    >>> phi.cholesky([[4.0, 2.0], [2.0, 5.0]])
    array([[2., 0.],
           [1., 2.]])
  args: (Tensor x, bool upper = false)
  output: Tensor
  infer_meta:
    shape: (..., n, n) -> (..., n, n)
  kernel:
    dtypes: &inexact [floating, complex]
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.cholesky:cholesky"}
      - backend: cpu
        call: phi.backends.cpu.cholesky:cholesky_interleaved
        when: phi.backends.common.conditions:is_many_small
        dtypes: [floating]
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.cholesky:cholesky_warp
        when: phi.backends.common.conditions:is_small
        priority: 5
  backward:
    # With A = L L^H and P = tril(L^H dL) with half its diagonal, dA is the Hermitian part of
    # L^-H P L^-1 (Murray, "Differentiation of the Cholesky decomposition", 2016).
    u: out if upper else out.mH
    p: tril(u @ tril(out_grad.mH if upper else out_grad))
    half: triangular_solve(u, (p + tril(p, -1)) * 0.25)
    s: triangular_solve(u, half.mH)
    x_grad: s + s.mH
  samples: {x: positive_definite}

- op: cholesky_solve
  doc: |
    Solve `A @ out = x`, given the Cholesky factor `y` of `A`.

    The right-hand side comes first, and is one vector if it is 1-D. Only the triangle of `y` that
    `upper` names is read. A zero on its diagonal raises `LinAlgError`.
  example: |
    >>> factor = phi.cholesky([[4.0, 2.0], [2.0, 5.0]])
    >>> phi.cholesky_solve([8.0, 12.0], factor)
    array([1., 2.])
  args: (Tensor x, Tensor y, bool upper = false)
  output: Tensor
  infer_meta:
    shape: (..., n, k?), (..., n, n) -> (..., n, k?)
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.cholesky:cholesky_solve"}
      - backend: cpu
        call: phi.backends.cpu.cholesky:cholesky_solve_interleaved
        when: phi.backends.common.conditions:is_many_small_systems
        dtypes: [floating]
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.cholesky:cholesky_solve_warp
        when: phi.backends.common.conditions:is_small_system
        priority: 5
  backward:
    # dA = -x_grad out^H and dL = (dA + dA^H) L, in an order that forms no n^3 product.
    x_grad: cholesky_solve(out_grad, y, upper)
    lower: triu(y).mH if upper else tril(y)
    lower_grad: -tril(x_grad @ (out.mH @ lower) + out @ (x_grad.mH @ lower))
    y_grad: lower_grad.mH if upper else lower_grad
  samples: {y: diagonally_dominant}

- op: triangular_solve
  doc: |
    Solve `x @ out = y` for a triangular `x`, or `x.mT @ out = y` with `transpose`.

    Only the triangle that `upper` names is read, before any transposing, and `transpose` does not
    conjugate. With `unitriangular` the diagonal is taken to be ones; otherwise a zero on it raises
    `LinAlgError`. A 1-D `y` is one vector.
  example: |
    >>> phi.triangular_solve([[2.0, 1.0], [0.0, 4.0]], [4.0, 8.0])
    array([1., 2.])
  args: (Tensor x, Tensor y, bool upper = true, bool transpose = false, bool unitriangular = false)
  output: Tensor
  infer_meta:
    shape: (..., n, n), (..., n, k?) -> (..., n, k?)
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.cholesky:triangular_solve"}
  backward:
    y_grad: triangular_solve(conj(x), out_grad, upper, not transpose, unitriangular)
    product: -y_grad @ out.mH
    whole: product.mT if transpose else product
    skip: 1 if unitriangular else 0
    x_grad: triu(whole, skip) if upper else tril(whole, -skip)
  samples: {x: diagonally_dominant}

- op: qr
  doc: |
    Factor a matrix as `q @ r`, where `q` has orthonormal columns and `r` is upper triangular.

    Mode "reduced" gives `min(m, n)` columns and "complete" all `m`. Mode "r" skips `q`, which then
    has size 0. The signs are those of LAPACK's Householder QR. The gradient needs the first
    `min(m, n)` columns of `x` to be independent, and raises `LinAlgError` at a zero on the
    diagonal of `r`.
  example: |
    >>> q, r = phi.qr([[3.0, 1.0], [4.0, 3.0]])
    >>> r
    array([[-5., -3.],
           [ 0.,  1.]])
  args: (Tensor x, str mode = "reduced")
  choices: {mode: [reduced, complete, r]}
  output: Tensor(q), Tensor(r)
  infer_meta:
    shape: (..., m, n) -> (..., m, j), (..., k, n)
    where:
      k: m if mode == "complete" else min(m, n)
      j: 0 if mode == "r" else k
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.qr:qr"}
  backward: qr_grad
  samples: {x: well_conditioned}

- backward_op: qr_grad
  doc: It is exact in every mode, also for the extra columns of a complete `q`.
  args: (Tensor x, Tensor q, Tensor r, Tensor q_grad, Tensor r_grad, str mode)
  optional: q_grad, r_grad
  output: Tensor(x_grad)
  rule: phi.rules.qr:qr_grad

- op: qr_reflection_signs
  doc: Give -1 for each column that Householder QR leaves unreflected, and 1 for the others.
  internal: true
  args: (Tensor x)
  output: Tensor
  infer_meta:
    shape: (..., m, n) -> (..., k)
    where: {k: "min(m, n)"}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.qr:qr_reflection_signs"}
  backward: &constant
    x_grad: 0

- op: lu
  doc: |
    Factor a matrix as `P @ L @ U`, with partial pivoting unless `pivot` is false.

    `out` holds `U` and, below its diagonal, the unit lower triangle `L`; `lu_unpack` separates
    them. Row `i` was swapped with row `pivots[i] - 1`, in order: these are SciPy's pivots plus 1.
    A singular matrix does not raise. `infos` gives the position of its first zero pivot, from 1,
    and is 0 for the others.
  example: |
    >>> out, pivots, infos = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> out
    array([[4.  , 4.  ],
           [0.25, 1.  ]])
    >>> pivots
    array([2, 2], dtype=int32)
  args: (Tensor x, bool pivot = true)
  output: Tensor(out), Tensor(pivots), Tensor(infos)
  infer_meta:
    shape: (..., m, n) -> (..., m, n), (..., k), (...)
    where: {k: "min(m, n)"}
    dtype: {pivots: int32, infos: int32}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.lu:lu"}
  backward: lu_grad
  samples: {x: diagonally_dominant}

- backward_op: lu_grad
  doc: The pivots are held fixed. A zero pivot before the last raises `LinAlgError`.
  args: (Tensor out, Tensor pivots, Tensor out_grad)
  output: Tensor(x_grad)
  rule: phi.rules.lu:lu_grad

- op: lu_unpack
  doc: |
    Turn the result `x` and pivots `y` of `lu` into matrices with `A = pmat @ l @ u`.

    The pivots must be int32 and lie between 1 and `m`. An output that is switched off has size 0.
  example: |
    >>> out, pivots, _ = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> pmat, l, u = phi.lu_unpack(out, pivots)
    >>> pmat @ l @ u
    array([[1., 2.],
           [4., 4.]])
  args: (Tensor x, Tensor y, bool unpack_ludata = true, bool unpack_pivots = true)
  input_dtypes: {y: int32}
  output: Tensor(pmat), Tensor(l), Tensor(u)
  infer_meta:
    shape: (..., m, n), (..., k) -> (..., p, p), (..., m, j), (..., j, n)
    where:
      k: min(m, n)
      p: m if unpack_pivots else 0
      j: k if unpack_ludata else 0
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.lu:lu_unpack"}
  backward: lu_unpack_grad
  samples: {y: pivots}

- backward_op: lu_unpack_grad
  doc: Each triangle of `x` gets the gradient of its own factor.
  args: (Tensor l_grad, Tensor u_grad, bool unpack_ludata)
  output: Tensor(x_grad)
  rule: phi.rules.lu:lu_unpack_grad

- op: swap_rows
  doc: Make the row swaps of valid `lu` pivots, which gives `P.mT @ x`, or undo them for `P @ x`.
  internal: true
  args: (Tensor x, Tensor pivots, bool inverse = false)
  input_dtypes: {pivots: int32}
  output: Tensor
  infer_meta:
    shape: (..., m, n), (..., k) -> (..., m, n)
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.lu:swap_rows"}
  backward:
    x_grad: swap_rows(out_grad, pivots, not inverse)
  samples: {pivots: pivots}

- family: elementwise
  doc: |
    These broadcast their inputs and promote them as NumPy 2 does. Python's operators on a Tensor
    call them.

- op: add
  doc: Add, as `x + y` does.
  example: |
    >>> phi.add([1, 2], 0.5)
    array([1.5, 2.5])
  <<: &binary
    args: (Tensor x, Tensor y)
    output: Tensor
    infer_meta: {shape: "(...), (...) -> (...)"}
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:add"}]}
  backward:
    x_grad: out_grad
    y_grad: out_grad

- op: subtract
  doc: Subtract, as `x - y` does.
  example: |
    >>> phi.subtract([1, 2], 1)
    array([0, 1])
  <<: *binary
  kernel:
    dtypes: &numbers [integer, half, floating, complex]
    impls: [{backend: any, call: "xp:subtract"}]
  backward:
    x_grad: out_grad
    y_grad: -out_grad

- op: multiply
  doc: Multiply, as `x * y` does.
  example: |
    >>> phi.multiply([1, 2], 3)
    array([3, 6])
  <<: *binary
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:multiply"}]}
  backward:
    x_grad: out_grad * conj(y)
    y_grad: out_grad * conj(x)

- op: divide
  doc: Divide, as `x / y` does.
  example: |
    >>> phi.divide([1, 2], 4)
    array([0.25, 0.5 ])
  <<: *binary
  kernel:
    dtypes: &floats [half, floating, complex]
    impls: [{backend: any, call: "xp:divide"}]
  backward:
    x_grad: out_grad / conj(y)
    y_grad: -x_grad * conj(out)  # y * y could overflow
  samples: {y: nonzero}

- op: pow
  doc: |
    Raise `x` to the power `y`, as `x ** y` does.

    Where `y` is 0 the gradient for `x` is 0, and where `x` is 0 so is the gradient for `y`.
  example: |
    >>> phi.pow([2.0, 3.0], 2)
    array([4., 9.])
  <<: *binary
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "xp:power"}]}
  backward:
    slope: y * where((x == 0) & (y == 0), 1, x) ** (y - 1)
    x_grad: out_grad * conj(slope)
    growth: out * log(where(x == 0, 1, x))
    y_grad: out_grad * conj(growth)
  samples: {x: positive}

- op: negative
  doc: Negate, as `-x` does.
  example: |
    >>> phi.negative([1, -2])
    array([-1,  2])
  <<: &unary
    args: (Tensor x)
    output: Tensor
    infer_meta: {shape: (...) -> (...)}
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "xp:negative"}]}
  backward:
    x_grad: -out_grad

- op: positive
  doc: Copy, as `+x` does.
  example: |
    >>> phi.positive([1, -2])
    array([ 1, -2])
  <<: *unary
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "xp:positive"}]}
  backward:
    x_grad: out_grad

- op: square
  doc: Multiply each element by itself.
  example: |
    >>> phi.square([2, -3])
    array([4, 9])
  <<: *unary
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "xp:square"}]}
  backward:
    x_grad: out_grad * 2 * conj(x)

- op: sqrt
  doc: Take the square root.
  example: |
    >>> phi.sqrt([4.0, 9.0])
    array([2., 3.])
  <<: *unary
  kernel:
    <<: &ufunc {dtypes: *floats, integers_as: smallest_float}
    impls: [{backend: any, call: "xp:sqrt"}]
  backward:
    x_grad: out_grad / (2 * conj(out))
  samples: {x: positive}

- op: exp
  doc: Raise e to each element.
  example: |
    >>> phi.exp([0.0, 1.0]).round(3)
    array([1.   , 2.718])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:exp"}]}
  backward:
    x_grad: out_grad * conj(out)

- op: log
  doc: Take the natural logarithm.
  example: |
    >>> phi.log([1.0, np.e])
    array([0., 1.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:log"}]}
  backward:
    x_grad: out_grad / conj(x)
  samples: {x: positive}

- op: abs
  doc: Take the absolute value, which is real for complex input. The gradient at 0 is 0.
  example: |
    >>> phi.abs([3 + 4j, -2])
    array([5., 2.])
  <<: &to_real
    <<: *unary
    infer_meta: {shape: (...) -> (...), dtype: {out: real}}
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:absolute"}]}
  backward:
    x_grad: out_grad * (x / where(out == 0, 1, out))
  samples: {x: nonzero}

- op: real
  doc: Take the real part. A real array is its own.
  example: |
    >>> phi.real([1 + 2j])
    array([1.])
  <<: *to_real
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:real"}]}
  backward:
    x_grad: out_grad

- op: imag
  doc: Take the imaginary part, which is zero for a real array.
  example: |
    >>> phi.imag([1 + 2j])
    array([2.])
  <<: *to_real
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:imag"}]}
  backward:
    x_grad: complex(0, out_grad)

- op: conj
  doc: Take the complex conjugate.
  example: |
    >>> phi.conj([1 + 2j])
    array([1.-2.j])
  <<: *unary
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "xp:conjugate", dtypes: [complex]}
      - {backend: any, call: "xp:copy", dtypes: &reals [bool, integer, half, floating]}
  backward:
    x_grad: conj(out_grad)

- op: complex
  doc: Make complex numbers from their real and imaginary parts.
  example: |
    >>> phi.complex([1.0, 2.0], 3.0)
    array([1.+3.j, 2.+3.j])
  args: (Tensor real, Tensor imag)
  output: Tensor
  infer_meta: {shape: "(...), (...) -> (...)", dtype: {out: complex}}
  kernel:
    dtypes: [half, floating]
    impls: [{backend: any, call: "phi.backends.common.elementwise:complex_from_parts"}]
  backward:
    real_grad: out_grad.real
    imag_grad: out_grad.imag

- op: cast
  doc: Convert to another dtype. A complex number that becomes real keeps its real part.
  example: |
    >>> phi.cast([1.5, 2.5], "float32")
    array([1.5, 2.5], dtype=float32)
  args: (Tensor x, DataType dtype)
  output: Tensor
  infer_meta: {shape: (...) -> (...), dtype: {out: dtype}}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:cast"}]}
  backward:
    x_grad: out_grad
  samples: {dtype: [float32, complex128, int32]}

- op: stop_gradient
  doc: Return `x` as a constant, through which no gradient flows.
  example: |
    >>> phi.grad(lambda x: x * phi.stop_gradient(x))(3.0)
    array(3.)
  <<: *unary
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:identity"}]}
  backward: *constant

- op: where
  doc: Take `x` where `condition` is true, and `y` elsewhere.
  example: |
    >>> phi.where([True, False], [1, 2], 0)
    array([1, 0])
  args: (Tensor condition, Tensor x, Tensor y)
  input_dtypes: {condition: bool}
  output: Tensor
  infer_meta: {shape: "(...), (...), (...) -> (...)"}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:where"}]}
  backward:
    x_grad: where(condition, out_grad, 0)
    y_grad: where(condition, 0, out_grad)

- family: logic
  doc: Comparisons, and operations on bools and bits. No gradient flows through them.

- op: equal
  doc: Compare, as `x == y` does.
  example: |
    >>> phi.equal([1, 2], 2)
    array([False,  True])
  <<: &comparison
    <<: *binary
    infer_meta: {shape: "(...), (...) -> (...)", dtype: {out: bool}}
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:equal"}]}

- op: not_equal
  doc: Compare, as `x != y` does.
  example: |
    >>> phi.not_equal([1, 2], 2)
    array([ True, False])
  <<: *comparison
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:not_equal"}]}

- op: less_than
  doc: Compare, as `x < y` does.
  example: |
    >>> phi.less_than([1, 2], 2)
    array([ True, False])
  <<: *comparison
  kernel: {dtypes: *reals, impls: [{backend: any, call: "xp:less"}]}

- op: less_equal
  doc: Compare, as `x <= y` does.
  example: |
    >>> phi.less_equal([2, 3], 2)
    array([ True, False])
  <<: *comparison
  kernel: {dtypes: *reals, impls: [{backend: any, call: "xp:less_equal"}]}

- op: greater_than
  doc: Compare, as `x > y` does.
  example: |
    >>> phi.greater_than([2, 3], 2)
    array([False,  True])
  <<: *comparison
  kernel: {dtypes: *reals, impls: [{backend: any, call: "xp:greater"}]}

- op: greater_equal
  doc: Compare, as `x >= y` does.
  example: |
    >>> phi.greater_equal([1, 2], 2)
    array([False,  True])
  <<: *comparison
  kernel: {dtypes: *reals, impls: [{backend: any, call: "xp:greater_equal"}]}

- op: bitwise_and
  doc: Combine bits or bools, as `x & y` does.
  example: |
    >>> phi.bitwise_and([6, 5], 3)
    array([2, 1])
  <<: *binary
  kernel: {dtypes: &bits [bool, integer], impls: [{backend: any, call: "xp:bitwise_and"}]}

- op: bitwise_or
  doc: Combine bits or bools, as `x | y` does.
  example: |
    >>> phi.bitwise_or([4, 5], 2)
    array([6, 7])
  <<: *binary
  kernel: {dtypes: *bits, impls: [{backend: any, call: "xp:bitwise_or"}]}

- op: bitwise_not
  doc: Invert bits or bools, as `~x` does.
  example: |
    >>> phi.bitwise_not([True, False])
    array([False,  True])
  <<: *unary
  kernel: {dtypes: *bits, impls: [{backend: any, call: "xp:invert"}]}

- family: reduction
  doc: "`axis` is one axis, several, or None for all. With `keepdim` the reduced axes stay, with size 1."

- op: sum
  doc: Add up the elements along some axes. Bools and small integers are summed in 64 bits.
  example: |
    >>> phi.sum([[1, 2], [3, 4]], axis=0)
    array([4, 6])
  <<: &reduction
    args: (Tensor x, IntArray axis = None, *, bool keepdim = false)
    output: Tensor
    infer_meta: {func: reduce}
  infer_meta: {func: reduce_widening}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.reduction:sum_over"}]}
  backward:
    kept: &kept out_grad if keepdim or axis is None else unsqueeze(out_grad, axis)
    x_grad: expand(kept, x.shape)
  samples: &some_axes {axis: [None, 0, -1, "(0, 1)"]}
  vmap: phi.rules.batching:along_axes

- op: mean
  doc: Average the elements along some axes. The mean of none is NaN.
  example: |
    >>> phi.mean([[1, 2], [3, 4]], axis=1)
    array([1.5, 3.5])
  <<: *reduction
  kernel: {dtypes: *floats, impls: [{backend: any, call: "phi.backends.common.reduction:mean_over"}]}
  backward:
    kept: *kept
    x_grad: expand(kept * (out.size / max(x.size, 1)), x.shape)
  samples: *some_axes
  vmap: phi.rules.batching:along_axes

- family: shape
  doc: These rearrange elements. Given a plain array, those that can return a view of it.

- op: reshape
  doc: Give the same elements, in C order, another shape. One size may be -1, for whatever is left.
  example: |
    >>> phi.reshape([1, 2, 3, 4], (2, -1))
    array([[1, 2],
           [3, 4]])
  args: (Tensor x, IntArray shape)
  output: Tensor
  infer_meta: {func: reshape}
  kernel: &reshaping
    dtypes: *all
    impls: [{backend: any, call: "phi.backends.common.shape:reshape"}]
  backward: &reshape_back
    x_grad: reshape(out_grad, x.shape)
  samples: {x: "(2, 3, 2)", shape: ["(3, -1)", 12]}
  vmap: phi.rules.batching:reshape

- op: squeeze
  doc: Drop some axes of size 1, or all of them.
  example: |
    >>> phi.squeeze([[1, 2]])
    array([1, 2])
  args: (Tensor x, IntArray axis = None)
  output: Tensor
  infer_meta: {func: squeeze}
  kernel: *reshaping
  backward: *reshape_back
  samples: {x: "(1, 3, 1)", axis: [None, -1]}
  vmap: phi.rules.batching:reshape

- op: unsqueeze
  doc: Insert axes of size 1, at these positions of the result.
  example: |
    >>> phi.unsqueeze([1, 2], 0)
    array([[1, 2]])
  args: (Tensor x, IntArray axis)
  output: Tensor
  infer_meta: {func: unsqueeze}
  kernel: *reshaping
  backward: *reshape_back
  samples: {axis: [0, "(0, -1)"]}
  vmap: phi.rules.batching:reshape

- op: expand
  doc: Broadcast to a shape, without copying.
  example: |
    >>> phi.expand([1, 2], (2, 2))
    array([[1, 2],
           [1, 2]])
  args: (Tensor x, IntArray shape)
  output: Tensor
  infer_meta: {func: expand}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:expand"}]}
  backward:
    x_grad: out_grad  # the tape undoes broadcasting
  samples: {x: "(3, 1)", shape: ["(2, 3, 4)"]}
  vmap: phi.rules.batching:expand

- op: transpose
  doc: Put the axes in the given order, or reverse them as `x.T` does.
  example: |
    >>> phi.transpose(np.zeros((2, 3, 4)), (2, 0, 1)).shape
    (4, 2, 3)
  args: (Tensor x, IntArray axes = None)
  output: Tensor
  infer_meta: {func: transpose}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:transpose"}]}
  backward:
    order: range(x.ndim)
    x_grad: out_grad.T if axes is None else moveaxis(out_grad, order, axes)
  samples: {x: "(2, 3, 4)", axes: [None, "(1, 2, 0)"]}
  vmap: phi.rules.batching:transpose

- op: moveaxis
  doc: Move some axes to new positions, and keep the others in order.
  example: |
    >>> phi.moveaxis(np.zeros((2, 3, 4)), 0, -1).shape
    (3, 4, 2)
  args: (Tensor x, IntArray source, IntArray destination)
  output: Tensor
  infer_meta: {func: moveaxis}
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:moveaxis"}]}
  backward:
    x_grad: moveaxis(out_grad, destination, source)
  samples: {x: "(2, 3, 4)", source: [0, "(0, 1)"], destination: [-1, "(2, 0)"]}
  vmap: phi.rules.batching:along_axes

- op: matrix_transpose
  doc: Transpose each matrix of a batch, as `x.mT` does.
  example: |
    >>> phi.matrix_transpose([[1], [2]])
    array([[1, 2]])
  <<: &transposing
    <<: *unary
    infer_meta: {shape: "(..., m, n) -> (..., n, m)"}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:matrix_transpose"}]}
  backward:
    x_grad: out_grad.mT

- op: adjoint
  doc: Take the conjugate transpose of each matrix of a batch, as `x.mH` does.
  example: |
    >>> phi.adjoint([[1 + 1j], [2 + 3j]])
    array([[1.-1.j, 2.-3.j]])
  <<: *transposing
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:adjoint"}]}
  backward:
    x_grad: out_grad.mH

- op: tril
  doc: Keep each matrix on and below a diagonal, and zero the rest, even where it is NaN.
  example: |
    >>> phi.tril([[1, 2], [3, 4]])
    array([[1, 0],
           [3, 4]])
  <<: &triangle
    args: (Tensor x, int diagonal = 0)
    output: Tensor
    infer_meta: {shape: "(..., m, n) -> (..., m, n)"}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:tril"}]}
  backward:
    x_grad: tril(out_grad, diagonal)
  samples: &diagonals {diagonal: [0, 1, -1]}

- op: triu
  doc: Keep each matrix on and above a diagonal, and zero the rest, even where it is NaN.
  example: |
    >>> phi.triu([[1, 2], [3, 4]], 1)
    array([[0, 2],
           [0, 0]])
  <<: *triangle
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:triu"}]}
  backward:
    x_grad: triu(out_grad, diagonal)
  samples: *diagonals

- op: diagonal
  doc: |
    Take a diagonal of two axes, which becomes the last axis.

    As in NumPy the axes default to the first two, so pass `axis1=-2, axis2=-1` for a batch.
  example: |
    >>> phi.diagonal([[1, 2], [3, 4]])
    array([1, 4])
  args: (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)
  output: Tensor
  infer_meta: {func: diagonal}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:diagonal"}]}
  backward: diagonal_grad
  samples: {x: "(3, 4, 2)", offset: [0, 1, -1], axis2: [1, -1]}
  vmap: phi.rules.batching:along_axes

- backward_op: diagonal_grad
  doc: The gradient is put back on that diagonal, among zeros.
  args: (Tensor x, Tensor out_grad, int offset, int axis1, int axis2)
  no_need_buffer: x
  output: Tensor(x_grad)
  rule: phi.rules.shape:diagonal_grad

- op: diag_embed
  doc: Turn each vector in the last axis into a diagonal of a square matrix of zeros.
  example: |
    >>> phi.diag_embed([1, 2])
    array([[1, 0],
           [0, 2]])
  args: (Tensor x, int offset = 0, int axis1 = -2, int axis2 = -1)
  output: Tensor
  infer_meta: {func: diag_embed}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:diag_embed"}]}
  backward:
    x_grad: diagonal(out_grad, offset, axis1, axis2)
  samples: {x: "(2, 3)", offset: [0, 1, -2], axis1: [-2, 0]}
  vmap: phi.rules.batching:along_axes

- op: concat
  doc: Join arrays along an axis that they have, or flattened if `axis` is None.
  example: |
    >>> phi.concat([[1, 2], [3]])
    array([1, 2, 3])
  args: (Tensor[] x, int? axis = 0)
  output: Tensor
  infer_meta: {func: concat}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:concat"}]}
  backward: concat_grad
  samples: {x: "(2, 3), (2, 1)", axis: [-1, None]}
  vmap: phi.rules.batching:along_axis_or_flat

- backward_op: concat_grad
  doc: Each array gets its own part of the gradient.
  args: (Tensor[] x, Tensor out_grad, int? axis)
  no_need_buffer: x
  output: Tensor[](x_grad)
  rule: phi.rules.shape:concat_grad

- op: stack
  doc: Join arrays of one shape along a new axis.
  example: |
    >>> phi.stack([[1, 2], [3, 4]], axis=1)
    array([[1, 3],
           [2, 4]])
  args: (Tensor[] x, int axis = 0)
  output: Tensor
  infer_meta: {func: stack}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:stack"}]}
  backward:
    x_grad: unstack(out_grad, axis)
  samples: {x: "(2, 3), (2, 3)", axis: [0, -1]}
  vmap: phi.rules.batching:along_axes

- op: unstack
  doc: Take an array apart along an axis, into a list.
  example: |
    >>> phi.unstack([[1, 2], [3, 4]], axis=1)
    [array([1, 3]), array([2, 4])]
  args: (Tensor x, int axis = 0)
  output: Tensor[](out)
  infer_meta: {func: unstack}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:unstack"}]}
  backward:
    x_grad: stack(out_grad, axis)
  samples: {axis: [0, -1]}
  vmap: phi.rules.batching:along_axes

- family: indexing
  doc: |
    A Tensor takes all of NumPy's index forms, in `x[key]` and in `x[key] = value`, with gradients.
    Repeated indices accumulate their gradients, and an index that is out of range raises on
    every backend.

- op: getitem
  doc: Return `x[key]`, with `indices` in the places that the key leaves for arrays.
  internal: true
  args: (Tensor x, Tensor[] indices, Index key)
  input_dtypes: &integer_indices {indices: integer}
  output: Tensor
  infer_meta: {func: getitem}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.indexing:getitem"}]}
  backward:
    x_grad: add_items(out_grad, indices, key, x.shape)
  samples: {x: "(3, 4)", indices: "between(-3, 2) (5)", key: ["array, 1:", "..., None, array"]}
  vmap: phi.rules.batching:getitem

- op: add_items
  doc: Add `x` to the part `[key]` of an array of zeros, once for each time that it is indexed.
  internal: true
  args: (Tensor x, Tensor[] indices, Index key, IntArray shape)
  input_dtypes: *integer_indices
  output: Tensor
  infer_meta: {func: add_items}
  kernel: {dtypes: *floats, impls: [{backend: any, call: "phi.backends.common.indexing:add_items"}]}
  backward:
    x_grad: getitem(out_grad, indices, key)
  samples:
    x: (5, 3)
    indices: between(-3, 2) (5)
    key: "array, 1:"
    shape: (3, 4)
  vmap: phi.rules.batching:add_items

- op: setitem
  doc: Return a copy of `x` in which `x[key] = value`. Of several writes to an element, the last wins.
  internal: true
  args: (Tensor x, Tensor value, Tensor[] indices, Index key)
  input_dtypes: *integer_indices
  output: Tensor
  infer_meta: {func: setitem}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.indexing:setitem"}]}
  backward: setitem_grad
  samples: {x: "(3, 4)", value: "(5, 3)", indices: "between(-3, 2) (5)", key: "array, 1:"}
  vmap: phi.rules.batching:setitem

- backward_op: setitem_grad
  doc: An element's gradient goes to the write that won it, or to `x` if there was none.
  args: (Tensor[] indices, Tensor out_grad, Index key)
  input_dtypes: *integer_indices
  output: Tensor(x_grad), Tensor(value_grad)
  rule: phi.rules.indexing:setitem_grad

- family: creation
  doc: |
    These return plain arrays on `device`, which is `"cpu"` unless given. `like=x` takes the dtype
    and device of `x` for whichever of the two is left out.

- op: zeros
  doc: Make an array of zeros, float64 by default.
  example: |
    >>> phi.zeros(2, dtype="float32")
    array([0., 0.], dtype=float32)
  <<: &from_shape
    args: (IntArray shape, DataType dtype = None, *, Place device = None)
    output: Tensor
    infer_meta: {func: create, param: [shape, dtype]}
  kernel: &zeros {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.creation:zeros"}]}
  samples: &some_shapes {shape: [3, "(2, 0)", "()"]}

- op: ones
  doc: Make an array of ones, float64 by default.
  example: |
    >>> phi.ones(2)
    array([1., 1.])
  <<: *from_shape
  kernel: &ones {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.creation:ones"}]}
  samples: *some_shapes

- op: full
  doc: Make an array that holds one number throughout, in that number's dtype by default.
  example: |
    >>> phi.full(2, 7)
    array([7, 7])
  args: (IntArray shape, Scalar fill_value, DataType dtype = None, *, Place device = None)
  output: Tensor
  infer_meta: {func: full, param: [shape, fill_value, dtype]}
  kernel: &full {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.creation:full"}]}
  samples: {shape: [3, "(2, 2)"], fill_value: [1, 2.5]}

- op: eye
  doc: Make an `n` by `m` matrix with ones on the diagonal `k`, square and float64 by default.
  example: |
    >>> phi.eye(2)
    array([[1., 0.],
           [0., 1.]])
  args: (int n, int m = None, int k = 0, DataType dtype = None, *, Place device = None)
  output: Tensor
  infer_meta: {func: eye, param: [n, m, dtype]}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.creation:eye"}]}
  samples: {n: [0, 3], m: [None, 2], k: [0, 1]}

- op: arange
  doc: Count from `start` up to but not including `stop`. With one bound, count from 0 to it.
  example: |
    >>> phi.arange(1, 7, 2)
    array([1, 3, 5])
  args: (Scalar start, Scalar stop = None, Scalar step = 1, DataType dtype = None, *, Place device = None)
  output: Tensor
  infer_meta: {func: arange, param: [start, stop, step, dtype]}
  kernel:
    dtypes: [integer, half, floating]
    impls: [{backend: any, call: "phi.backends.common.creation:arange"}]
  samples: {start: [3, 0.5], stop: [None, 7], step: [1, 2]}

- op: zeros_like
  doc: Make zeros with the shape, device and, by default, dtype of `x`.
  example: |
    >>> phi.zeros_like([1, 2])
    array([0, 0])
  <<: &from_array
    args: (Tensor x, DataType dtype = None)
    output: Tensor
    infer_meta: {shape: (...) -> (...), dtype: {out: dtype}}
    backward: *constant
  kernel: *zeros

- op: ones_like
  doc: Make ones with the shape, device and, by default, dtype of `x`.
  example: |
    >>> phi.ones_like([1.5, 2.5])
    array([1., 1.])
  <<: *from_array
  kernel: *ones
