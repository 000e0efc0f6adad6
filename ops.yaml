# Every built-in op. docs/spec.md explains the keys; run `phi generate` after an edit.
# A kernel that names no dtypes computes bfloat16 in float32, unless its op returns views.

- family: linalg
  doc: |
    Every op takes a batch of matrices in its last two axes, and broadcasts the batch dims. Use
    `solve` for a square system, and `cholesky` with `cholesky_solve`, at half the work, for a
    positive definite one. Either is faster and more accurate than multiplying by `inverse`. For
    least squares use `qr` and `triangular_solve` at full rank, and `lstsq` at any rank. For a
    function of a matrix use its own op, whose derivatives are right at repeated eigenvalues.
  arg_docs:
    x: A matrix, or a batch of them.
    out: The result for each matrix of the batch.
    upper: Whether the triangle is the upper one, and not the lower.
    UPLO: The triangle of `x` that is read, "L" for the lower or "U" for the upper.
    rcond: Singular values up to this fraction of the largest count as zero.
    hermitian: A hint that `x` is Hermitian. It changes no result.
    mix_ties: Whether the vectors of a repeated value get a basis with no pattern.
  related:
    - [solve, cholesky_solve, triangular_solve, lu_solve, lstsq, inverse]
    - [cholesky, lu, qr, eigh, svd]
    - [lstsq, pinv, matrix_rank, svdvals]
    - [det, slogdet, trace]
    - [eigvalsh, svdvals]
    - [matrix_power, matrix_exp, matmul]
    - [sqrtm, logm, fractional_matrix_power, matrix_exp, polar]
    - [eig, eigvals, schur, eigh, eigh_generalized]
    - [solve_continuous_lyapunov, solve_discrete_lyapunov, solve_continuous_are, solve_discrete_are]

- op: matmul
  doc: |
    Multiply matrices, as `x @ y` does.

    A 1-D operand is one vector: a row on the left, a column on the right.
  arg_docs: {x: The left factor., y: The right factor., out: The product.}
  example: |
    >>> phi.matmul([[1, 2], [3, 4]], [1, 1])
    array([3, 7])
  args: (Tensor x, Tensor y)
  output: Tensor
  infer_meta:
    shape: (..., m?, k), (..., k, n?) -> (..., m?, n?)
  kernel:
    dtypes: &all [bool, integer, half, bfloat16, floating, complex]
    impls:
      - {backend: any, call: "xp:matmul"}
      - backend: cpu
        call: phi.backends.common.accumulation:matmul_long
        when: phi.backends.common.accumulation:has_long_inner
        dtypes: [float16, float32, complex64]
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.matmul:matmul_compiled
        when: phi.backends.cpu.conditions:is_many_small
        dtypes: [floating, complex]
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.large.matmul:matmul_cublas
        when: phi.backends.gpu.large.conditions:has_elements
        dtypes: [floating, complex]
        priority: 3
      - backend: gpu
        call: phi.backends.gpu.medium.kernels:matmul_medium
        when: phi.backends.gpu.medium.configs:medium_matmul
        dtypes: [floating, complex]
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:matmul_small
        when: phi.backends.gpu.small.configs:small_matmul
        dtypes: [floating, complex]
        priority: 5
  backward:
    x_grad: out_grad @ y.mH
    y_grad: x.mH @ out_grad
  lower: phi.compiler.lowerings.reductions:matmul

- op: cholesky
  doc: |
    Factor a Hermitian positive definite matrix as $A = LL^H$, or with `upper` as $A = U^HU$.

    Only the triangle that `upper` names is read, and the factor's other triangle is zero. A matrix
    that is not positive definite, or not finite, raises `LinAlgError`. The gradient is
    symmetrised, so it holds for Hermitian perturbations.
  arg_docs: {out: The triangular factor. Its diagonal is positive.}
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
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.cholesky:cholesky"}
      - backend: cpu
        call: phi.backends.cpu.few.triangular:cholesky_few
        when: phi.backends.cpu.conditions:is_few
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:cholesky_repeated
        when: phi.backends.cpu.conditions:is_dozens
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:cholesky_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.medium.kernels:cholesky_medium
        when: phi.backends.gpu.medium.configs:medium_cholesky
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:cholesky_small
        when: phi.backends.gpu.small.configs:small_cholesky
        priority: 5
  backward: cholesky_grad
  samples: {x: positive_definite}
  reference: numpy.linalg:cholesky
  lower: phi.compiler.lowerings.factors:cholesky

- backward_op: cholesky_grad
  doc: It is Hermitian, since only Hermitian changes of `x` are meaningful.
  args: (Tensor out, Tensor out_grad, bool upper)
  output: Tensor(x_grad)
  infer_meta: &like_out {func: "phi.infermeta.gradients:like", param: [out]}
  rule: phi.rules.cholesky:cholesky_grad
  kernel:
    dtypes: *inexact
    impls:
      - backend: gpu
        call: phi.backends.gpu.gradients:cholesky_grad_large
        when: phi.backends.gpu.large.conditions:fits_cholesky_on_cuda
        priority: 3
      - backend: gpu
        call: phi.backends.gpu.gradients:cholesky_grad_medium
        when: phi.backends.gpu.medium.configs:medium_cholesky_grad
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:cholesky_grad_small
        when: phi.backends.gpu.small.configs:small_cholesky_grad
        priority: 5

- op: cholesky_solve
  doc: |
    Solve $AX = B$ for the right-hand side `x`, given the Cholesky factor `y` of $A$.

    The right-hand side comes first, and is one vector if it is 1-D. Only the triangle of `y` that
    `upper` names is read. A zero on its diagonal raises `LinAlgError`.
  arg_docs:
    x: The right-hand side, which is a matrix or one vector.
    y: The factor from `cholesky`.
    out: The solution.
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
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.cholesky:cholesky_solve"}
      - backend: cpu
        call: phi.backends.cpu.few.triangular:cholesky_solve_few
        when: phi.backends.cpu.conditions:is_few
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:cholesky_solve_repeated
        when: phi.backends.cpu.conditions:is_dozens
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:cholesky_solve_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.medium.kernels:cholesky_solve_medium
        when: phi.backends.gpu.medium.configs:medium_cholesky_solve
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:cholesky_solve_small
        when: phi.backends.gpu.small.configs:small_cholesky_solve
        priority: 5
  backward:
    # dA = -x_grad out^H and dL = (dA + dA^H) L, in an order that forms no n^3 product.
    x_grad: cholesky_solve(out_grad, y, upper)
    lower: triu(y).mH if upper else tril(y)
    lower_grad: -tril(x_grad @ (out.mH @ lower) + out @ (x_grad.mH @ lower))
    y_grad: lower_grad.mH if upper else lower_grad
  samples: {y: diagonally_dominant}
  lower: phi.compiler.lowerings.factors:cholesky_solve

- op: triangular_solve
  doc: |
    Solve `x @ out = y` for a triangular `x`, or `x.mT @ out = y` with `transpose`.

    Only the triangle that `upper` names is read, before any transposing, and `transpose` does not
    conjugate. With `unitriangular` the diagonal is taken to be ones; otherwise a zero on it raises
    `LinAlgError`. A 1-D `y` is one vector.
  arg_docs:
    x: The triangular matrix.
    y: The right-hand side, which is a matrix or one vector.
    transpose: Whether to solve with the transpose of `x`.
    unitriangular: Whether to take the diagonal of `x` as ones.
    out: The solution.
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
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.cholesky:triangular_solve"}
      - backend: cpu
        call: phi.backends.cpu.few.triangular:triangular_solve_few
        when: phi.backends.cpu.conditions:is_few
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:triangular_solve_repeated
        when: phi.backends.cpu.conditions:is_dozens
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:triangular_solve_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.medium.kernels:triangular_solve_medium
        when: phi.backends.gpu.medium.configs:medium_triangular_solve
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:triangular_solve_small
        when: phi.backends.gpu.small.configs:small_triangular_solve
        priority: 5
  backward:
    y_grad: triangular_solve(conj(x), out_grad, upper, not transpose, unitriangular)
    product: -y_grad @ out.mH
    whole: product.mT if transpose else product
    skip: 1 if unitriangular else 0
    x_grad: triu(whole, skip) if upper else tril(whole, -skip)
  samples: {x: diagonally_dominant}
  lower: phi.compiler.lowerings.factors:triangular_solve

- op: qr
  doc: |
    Factor a matrix as $A = QR$, where `q` has orthonormal columns and `r` is upper triangular.

    Mode "reduced" gives `min(m, n)` columns and "complete" all `m`. Mode "r" skips `q`, which then
    has size 0. The signs are those of LAPACK's Householder QR. The gradient needs the first
    `min(m, n)` columns of `x` to be independent, and raises `LinAlgError` at a zero on the
    diagonal of `r`.
  arg_docs:
    mode: Which columns of `q` are computed.
    q: The orthonormal columns.
    r: The upper triangular factor.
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
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.qr:qr"}
      - backend: cpu
        call: phi.backends.cpu.few.orthogonal:qr_few
        when: phi.backends.cpu.conditions:is_few_and_light
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.interleaved:qr_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.small.kernels:qr_small
        when: phi.backends.gpu.small.configs:small_qr
        priority: 5
  backward: qr_grad
  samples: {x: well_conditioned}
  lower: phi.compiler.lowerings.factors:qr

- backward_op: qr_grad
  doc: It is exact in every mode, also for the extra columns of a complete `q`.
  args: (Tensor x, Tensor q, Tensor r, Tensor q_grad, Tensor r_grad, str mode)
  optional: q_grad, r_grad
  output: Tensor(x_grad)
  infer_meta: &like_x {func: "phi.infermeta.gradients:like", param: [x]}
  rule: phi.rules.qr:qr_grad
  kernel:
    dtypes: *inexact
    impls:
      - backend: gpu
        call: phi.backends.gpu.gradients:qr_grad_large
        when: phi.backends.gpu.large.conditions:fits_qr_with_both_gradients
        priority: 3
      - backend: gpu
        call: phi.backends.gpu.gradients:qr_grad_medium
        when: phi.backends.gpu.medium.configs:medium_qr_grad
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:qr_grad_small
        when: phi.backends.gpu.small.configs:small_qr_grad
        priority: 5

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
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.qr:qr_reflection_signs"}
      - backend: gpu
        call: phi.backends.gpu.small.kernels:qr_reflection_signs_small
        when: phi.backends.gpu.small.configs:small_qr_reflection_signs
        priority: 5
  backward: &constant
    x_grad: 0
  lower: phi.compiler.lowerings.factors:qr_reflection_signs

- op: lu
  doc: |
    Factor a matrix as $A = PLU$, with partial pivoting unless `pivot` is false.

    `out` holds `U` and, below its diagonal, the unit lower triangle `L`; `lu_unpack` separates
    them. Row `i` was swapped with row `pivots[i] - 1`, in order: these are SciPy's pivots plus 1.
    A singular matrix does not raise. `infos` gives the position of its first zero pivot, from 1,
    and is 0 for the others.
  arg_docs:
    pivot: Whether rows are swapped.
    out: Both factors, packed into one matrix.
    pivots: The row with which each was swapped, counted from 1.
    infos: The position of the first zero pivot, or 0.
  example: |
    >>> out, pivots, infos = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> out
    array([[4.  , 4.  ],
           [0.25, 1.  ]])
    >>> pivots
    array([2, 2], dtype=int32)
  args: (Tensor x, bool pivot = true)
  output: Tensor(out), Tensor(pivots), Tensor(infos)
  constant: pivots, infos
  infer_meta:
    shape: (..., m, n) -> (..., m, n), (..., k), (...)
    where: {k: "min(m, n)"}
    dtype: {pivots: int32, infos: int32}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.lu:lu"}
      - backend: cpu
        call: phi.backends.cpu.few.elimination:lu_few
        when: phi.backends.cpu.conditions:is_few
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.interleaved:lu_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.large.kernels:lu_unpivoted
        when: phi.backends.gpu.large.conditions:is_unpivoted_panel
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:lu_small
        when: phi.backends.gpu.small.configs:small_lu
        priority: 5
  backward: lu_grad
  samples: {x: diagonally_dominant}
  lower: phi.compiler.lowerings.factors:lu

- backward_op: lu_grad
  doc: The pivots are held fixed. A zero pivot before the last raises `LinAlgError`.
  args: (Tensor out, Tensor pivots, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: *like_out
  rule: phi.rules.lu:lu_grad

- op: lu_unpack
  doc: |
    Turn the result `x` and pivots `y` of `lu` into matrices with `A = pmat @ l @ u`.

    The pivots must be int32 and lie between 1 and `m`. An output that is switched off has size 0.
  arg_docs:
    x: The packed factors from `lu`.
    y: The pivots from `lu`.
    unpack_ludata: Whether to compute `l` and `u`.
    unpack_pivots: Whether to compute `pmat`.
    pmat: The permutation matrix.
    l: The unit lower triangular factor.
    u: The upper triangular factor.
  example: |
    >>> out, pivots, _ = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> pmat, l, u = phi.lu_unpack(out, pivots)
    >>> pmat @ l @ u
    array([[1., 2.],
           [4., 4.]])
  args: (Tensor x, Tensor y, bool unpack_ludata = true, bool unpack_pivots = true)
  input_dtypes: {y: int32}
  output: Tensor(pmat), Tensor(l), Tensor(u)
  constant: pmat
  infer_meta:
    shape: (..., m, n), (..., k) -> (..., p, p), (..., m, j), (..., j, n)
    where:
      k: min(m, n)
      p: m if unpack_pivots else 0
      j: k if unpack_ludata else 0
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.lu:lu_unpack"}
      - backend: gpu
        call: phi.backends.gpu.large.kernels:lu_unpack_tiled
        when: phi.backends.gpu.large.conditions:fills_tiles
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:lu_unpack_small
        when: phi.backends.gpu.small.configs:small_lu_unpack
        priority: 5
  backward: lu_unpack_grad
  samples: {y: pivots}
  lower: phi.compiler.lowerings.factors:lu_unpack

- backward_op: lu_unpack_grad
  doc: Each triangle of `x` gets the gradient of its own factor.
  args: (Tensor l_grad, Tensor u_grad, bool unpack_ludata)
  output: Tensor(x_grad)
  infer_meta: {func: "phi.infermeta.gradients:from_factors", param: [l_grad, u_grad]}
  rule: phi.rules.lu:lu_unpack_grad

- op: swap_rows
  doc: Make the row swaps of `lu` pivots, which gives `P.mT @ x`, or undo them for `P @ x`.
  internal: true
  args: (Tensor x, Tensor pivots, bool inverse = false, bool check = false)
  input_dtypes: {pivots: int32}
  output: Tensor
  infer_meta:
    shape: (..., m, n), (..., k) -> (..., m, n)
  kernel:
    dtypes: *inexact
    impls:
      - {backend: cpu, call: "phi.backends.common.linalg.lu:swap_rows"}
      - backend: cpu
        call: phi.backends.cpu.few.elimination:swap_rows_few
        when: phi.backends.cpu.conditions:is_one_short_matrix
        priority: 4
      - {backend: gpu, call: "phi.backends.gpu.large.kernels:swap_rows_gathered"}
  backward:
    x_grad: swap_rows(out_grad, pivots, not inverse)
  samples: {pivots: pivots}
  lower: phi.compiler.lowerings.factors:swap_rows

- op: lu_solve
  doc: |
    Solve $AX = B$, given the result `lu` and the `pivots` of `phi.lu` for $A$.

    With `trans` "T" the matrix is $A^T$, and with "C" it is $A^H$. A 1-D `b` is one vector. A
    zero pivot raises `LinAlgError`.
  arg_docs:
    b: The right-hand side, which is a matrix or one vector.
    lu: The packed factors from `phi.lu`.
    pivots: The pivots from `phi.lu`.
    trans: Whether to use the matrix, its transpose or its adjoint.
    out: The solution.
  example: |
    >>> lu, pivots, _ = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> phi.lu_solve([5.0, 12.0], lu, pivots)
    array([1., 2.])
  args: (Tensor b, Tensor lu, Tensor pivots, str trans = "N")
  choices: {trans: [N, T, C]}
  input_dtypes: {pivots: int32}
  output: Tensor
  infer_meta:
    shape: (..., n, k?), (..., n, n), (..., n) -> (..., n, k?)
  kernel: {dtypes: *inexact}
  invoke: phi.composites.linalg:lu_solve
  samples: {lu: diagonally_dominant, pivots: pivots}

- op: solve
  doc: |
    Solve `x @ out = y` for a square `x`, by LU with partial pivoting.

    A 1-D `y` is one vector; anything else is a matrix. A singular `x` raises `LinAlgError`.
  arg_docs:
    y: The right-hand side, which is a matrix or one vector.
    out: The solution.
  example: |
    >>> phi.solve([[1.0, 2.0], [4.0, 4.0]], [5.0, 12.0])
    array([1., 2.])
  args: (Tensor x, Tensor y)
  output: Tensor
  infer_meta:
    shape: (..., n, n), (..., n, k?) -> (..., n, k?)
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.solve:solve"}
      - backend: cpu
        call: phi.backends.cpu.few.elimination:solve_few
        when: phi.backends.cpu.conditions:is_few_systems
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:solve_repeated
        when: phi.backends.cpu.conditions:is_dozens_of_systems
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:solve_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.medium.kernels:solve_medium
        when: phi.backends.gpu.medium.configs:medium_solve
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:solve_small
        when: phi.backends.gpu.small.configs:small_solve
        priority: 5
  backward:
    y_grad: solve(x.mH, out_grad)
    x_grad: -y_grad @ out.mH
  samples: {x: well_conditioned}
  reference: numpy.linalg:solve
  lower: phi.compiler.lowerings.factors:solve

- op: inverse
  doc: Invert a square matrix. A singular one raises `LinAlgError`.
  arg_docs: {out: The inverse.}
  example: |
    >>> phi.inverse([[2.0, 1.0], [2.0, 2.0]])
    array([[ 1. , -0.5],
           [-1. ,  1. ]])
  <<: &square
    args: (Tensor x)
    output: Tensor
    infer_meta: {shape: "(..., n, n) -> (..., n, n)"}
    samples: {x: well_conditioned}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.solve:inverse"}
      - backend: cpu
        call: phi.backends.cpu.few.elimination:inverse_few
        when: phi.backends.cpu.conditions:is_few
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:inverse_repeated
        when: phi.backends.cpu.conditions:is_dozens
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:inverse_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.medium.kernels:inverse_medium
        when: phi.backends.gpu.medium.configs:medium_inverse
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:inverse_small
        when: phi.backends.gpu.small.configs:small_inverse
        priority: 5
  backward:
    x_grad: -out.mH @ out_grad @ out.mH
  reference: numpy.linalg:inv
  lower: phi.compiler.lowerings.factors:inverse

- op: det
  doc: |
    Take the determinant, which overflows only if the result does.

    Gradients of every order are right at singular matrices too.
  arg_docs: {out: The determinant.}
  example: |
    >>> phi.det([[1.0, 2.0], [4.0, 4.0]])
    array(-4.)
  <<: *square
  infer_meta: {shape: "(..., n, n) -> (...)"}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.determinant:det"}
      - backend: cpu
        call: phi.backends.cpu.few.elimination:det_few
        when: phi.backends.cpu.conditions:is_few
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:det_repeated
        when: phi.backends.cpu.conditions:is_dozens_for_det
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:det_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.large.kernels:det_by_lu
        when: phi.backends.gpu.large.conditions:has_elements
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:det_small
        when: phi.backends.gpu.small.configs:small_det
        priority: 5
  backward:
    cofactors: cofactor(x)
    x_grad: out_grad[..., None, None] * conj(cofactors)
  reference: numpy.linalg:det
  lower: phi.compiler.lowerings.factors:det

- op: cofactor
  doc: Take the matrix of cofactors, which is the derivative of `det`.
  internal: true
  <<: *square
  kernel:
    dtypes: *inexact
    impls: [{backend: [cpu, gpu], call: "phi.backends.common.linalg.determinant:cofactor"}]
  backward: cofactor_grad
  lower: phi.compiler.lowerings.factors:cofactor

- backward_op: cofactor_grad
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.determinant:cofactor_grad

- op: slogdet
  doc: |
    Take the sign, or phase, of the determinant and the logarithm of its size.

    A singular matrix gives `(0, -inf)`, where the gradient raises `LinAlgError`.
  arg_docs:
    sign: The determinant divided by its size, or 0.
    logabsdet: The natural logarithm of that size.
  example: |
    >>> phi.slogdet([[0.0, 1.0], [1.0, 0.0]])
    SlogdetResult(sign=array(-1.), logabsdet=array(0.))
  <<: *square
  output: Tensor(sign), Tensor(logabsdet)
  infer_meta:
    shape: (..., n, n) -> (...), (...)
    dtype: {logabsdet: real}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.determinant:slogdet"}
      - backend: cpu
        call: phi.backends.cpu.few.elimination:slogdet_few
        when: phi.backends.cpu.conditions:is_few
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:slogdet_repeated
        when: phi.backends.cpu.conditions:is_dozens_for_slogdet
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:slogdet_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.large.kernels:slogdet_by_lu
        when: phi.backends.gpu.large.conditions:has_elements
        priority: 4
      - backend: gpu
        call: phi.backends.gpu.small.kernels:slogdet_small
        when: phi.backends.gpu.small.configs:small_slogdet
        priority: 5
  backward: slogdet_grad
  reference: numpy.linalg:slogdet
  lower: phi.compiler.lowerings.factors:slogdet

- backward_op: slogdet_grad
  doc: With $g$ for `logabsdet` and $h$ for the sign $s$, it is $(g + i\,\mathrm{Im}(h\bar s))\,A^{-H}$.
  args: (Tensor x, Tensor sign, Tensor sign_grad, Tensor logabsdet_grad)
  optional: sign_grad, logabsdet_grad
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.determinant:slogdet_grad

- op: eigh
  doc: |
    Factor a Hermitian matrix as $A = V \mathrm{diag}(w) V^H$, with the eigenvalues `w` ascending.

    Only the triangle that `UPLO` names is read, and a non-finite one raises `LinAlgError`. The
    sign or phase of each vector is unspecified, so a loss must not depend on it. The gradient is
    symmetrised. At repeated eigenvalues it is right or raises `LinAlgError`, and higher orders
    raise. For that it needs `mix_ties`, which gives the vectors of a repeated value a basis with
    no pattern, and is switched on for you when `x` is being differentiated.
  arg_docs:
    w: The eigenvalues, ascending.
    v: The eigenvectors, as columns in the same order.
  example: |
    >>> phi.eigh([[2.0, 1.0], [1.0, 2.0]]).w
    array([1., 3.])
  <<: &hermitian
    args: (Tensor x, str UPLO = "L")
    choices: {UPLO: [L, U]}
    samples: {x: hermitian}
  args: (Tensor x, str UPLO = "L", *, bool mix_ties = false)
  adapt: &mixing phi.composites.arguments:mixing_ties
  opt_in: mix_ties
  output: Tensor(w), Tensor(v)
  infer_meta:
    shape: (..., n, n) -> (..., n), (..., n, n)
    dtype: {w: real}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.spectral:eigh"}
      - backend: cpu
        call: phi.backends.cpu.few.orthogonal:eigh_few
        when: phi.backends.cpu.conditions:is_few_for_eigh
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.interleaved:eigh_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.small.kernels:eigh_small
        when: phi.backends.gpu.small.configs:small_eigh
        priority: 5
      - backend: any
        call: phi.backends.common.linalg.ties:eigh_mixed
        when: phi.backends.common.linalg.ties:is_asked
        priority: 1
  backward: eigh_grad
  invariant: phi.rules.invariants:eigh
  reference: numpy.linalg:eigh
  lower: phi.compiler.lowerings.spectral:eigh

- backward_op: eigh_grad
  doc: |
    $\bar A = V(\mathrm{diag}(\bar w) + K / E)V^H$, where $K$ is the skew-Hermitian part of
    $V^H \bar V$ and $E_{ij} = w_j - w_i$. Tied values share their gradient.
  args: (Tensor w, Tensor v, Tensor w_grad, Tensor v_grad)
  optional: w_grad, v_grad
  output: Tensor(x_grad)
  infer_meta: {func: "phi.infermeta.gradients:like", param: [v]}
  rule: phi.rules.spectral:eigh_grad

- op: eigvalsh
  doc: Find the eigenvalues of a Hermitian matrix, ascending. See `eigh`.
  arg_docs: {out: The eigenvalues in ascending order.}
  example: |
    >>> phi.eigvalsh([[2.0, 1.0], [1.0, 2.0]])
    array([1., 3.])
  <<: *hermitian
  output: Tensor
  infer_meta: {shape: "(..., n, n) -> (..., n)", dtype: {out: real}}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.spectral:eigvalsh"}
      - backend: cpu
        call: phi.backends.cpu.few.orthogonal:eigvalsh_few
        when: phi.backends.cpu.conditions:is_few_unshared
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:eigvalsh_repeated
        when: phi.backends.cpu.conditions:is_dozens_for_spectra
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:eigvalsh_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.small.kernels:eigvalsh_small
        when: phi.backends.gpu.small.configs:small_eigvalsh
        priority: 5
  backward: eigvalsh_grad
  reference: numpy.linalg:eigvalsh
  lower: phi.compiler.lowerings.spectral:eigvalsh

- backward_op: eigvalsh_grad
  doc: $\bar A = V \mathrm{diag}(\bar w) V^H$. Tied values share their gradient.
  args: (Tensor x, Tensor out_grad, str UPLO)
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.spectral:eigvalsh_grad

- op: svd
  doc: |
    Factor a matrix as $A = U \mathrm{diag}(s) V^H$, with the singular values `s` descending.

    With `full_matrices`, `u` and `vh` are square. Non-finite input raises `LinAlgError`. The sign
    or phase of each pair of vectors is unspecified, so a loss must not depend on it. At repeated
    or zero singular values the gradient is right or raises `LinAlgError`, and higher orders raise.
    `mix_ties` is as for `eigh`.
  arg_docs:
    full_matrices: Whether `u` and `vh` are completed to square matrices.
    u: The left singular vectors, as columns.
    s: The singular values, descending.
    vh: The right singular vectors, conjugated, as rows.
  example: |
    >>> phi.svd([[0.0, 2.0], [3.0, 0.0], [0.0, 0.0]]).s
    array([3., 2.])
  args: (Tensor x, bool full_matrices = false, *, bool mix_ties = false)
  adapt: *mixing
  opt_in: mix_ties
  output: Tensor(u), Tensor(s), Tensor(vh)
  infer_meta:
    shape: (..., m, n) -> (..., m, i), (..., k), (..., j, n)
    where:
      k: min(m, n)
      i: m if full_matrices else k
      j: n if full_matrices else k
    dtype: {s: real}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.spectral:svd"}
      - backend: cpu
        call: phi.backends.cpu.few.orthogonal:svd_few
        when: phi.backends.cpu.conditions:is_few_for_svd
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.interleaved:svd_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.small.kernels:svd_small
        when: phi.backends.gpu.small.configs:small_svd
        priority: 5
      - backend: any
        call: phi.backends.common.linalg.ties:svd_mixed
        when: phi.backends.common.linalg.ties:is_asked
        priority: 1
  backward: svd_grad
  samples: {x: well_conditioned}
  invariant: phi.rules.invariants:svd
  lower: phi.compiler.lowerings.spectral:svd

- backward_op: svd_grad
  doc: |
    It covers the extra vectors of `full_matrices` for losses that depend only on the space that
    they span. Tied values share their gradient.
  args: (Tensor u, Tensor s, Tensor vh, Tensor u_grad, Tensor s_grad, Tensor vh_grad)
  optional: u_grad, s_grad, vh_grad
  output: Tensor(x_grad)
  infer_meta: {func: "phi.infermeta.gradients:from_factors", param: [u, vh]}
  rule: phi.rules.spectral:svd_grad

- op: svdvals
  doc: Find the singular values of a matrix, descending. See `svd`.
  arg_docs: {out: The singular values in descending order.}
  example: |
    >>> phi.svdvals([[0.0, 2.0], [3.0, 0.0]])
    array([3., 2.])
  args: (Tensor x)
  output: Tensor
  infer_meta:
    shape: (..., m, n) -> (..., k)
    where: {k: "min(m, n)"}
    dtype: {out: real}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.spectral:svdvals"}
      - backend: cpu
        call: phi.backends.cpu.few.orthogonal:svdvals_few
        when: phi.backends.cpu.conditions:is_few_unshared
        priority: 4
      - backend: cpu
        call: phi.backends.cpu.repeated:svdvals_repeated
        when: phi.backends.cpu.conditions:is_dozens_for_spectra
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.interleaved:svdvals_interleaved
        when: phi.backends.cpu.conditions:is_many_small
        priority: 5
      - backend: gpu
        call: phi.backends.gpu.small.kernels:svdvals_small
        when: phi.backends.gpu.small.configs:small_svdvals
        priority: 5
  backward: svdvals_grad
  samples: {x: well_conditioned}
  reference: scipy.linalg:svdvals
  lower: phi.compiler.lowerings.spectral:svdvals

- backward_op: svdvals_grad
  doc: $\bar A = U \mathrm{diag}(\bar s) V^H$. Tied values share their gradient.
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.spectral:svdvals_grad

- op: unknown_at_ties
  doc: |
    Tell for which matrices the gradients of the factors, at repeated values, leave that of the
    matrix unknown. `u` is the eigenvectors or, with `v`, either side's singular vectors.
  internal: true
  args: >
    (Tensor u, Tensor u_grad, Tensor values, Tensor values_grad = None, Tensor v = None,
    Tensor v_grad = None)
  input_dtypes: {values: floating, values_grad: floating}
  output: Tensor
  infer_meta:
    shape: (..., m, k), (..., m, k), (..., k), (..., k), (..., n, k), (..., n, k) -> (...)
    dtype: {out: bool}
  kernel:
    dtypes: *inexact
    impls: [{backend: any, call: "phi.backends.common.linalg.ties:unknown_at_ties"}]
  lower: phi.compiler.lowerings.spectral:unknown_at_ties

- op: refuse_where
  doc: Copy `x`, and report the matrices that `mask` marks as having no gradient that can be known.
  internal: true
  <<: &refusing
    args: (Tensor x, Tensor mask, str reason)
    input_dtypes: {mask: bool}
    output: Tensor
    infer_meta: {shape: "(..., m, n), (...) -> (..., m, n)"}
    backward:
      x_grad: refuse_where(out_grad, mask, reason)
    samples: {mask: "between(0, 0)", reason: has none}
  kernel:
    dtypes: *inexact
    impls: [{backend: any, call: "phi.backends.common.linalg.spectral:refuse_where"}]
  lower: phi.compiler.lowerings.spectral:refuse_where

- op: refuse_gradient_where
  doc: Return `x`, and report the matrices that `mask` marks only if this is differentiated.
  internal: true
  view: (x -> out)
  <<: *refusing
  kernel:
    dtypes: *inexact
    impls: [{backend: any, call: "phi.backends.common.elementwise:first_input"}]
  lower: phi.compiler.lowerings.shapes:expand

- op: pinv
  doc: |
    Take the Moore-Penrose pseudo-inverse.

    Singular values up to `rcond` times the largest count as zero; by default `rcond` is
    `max(m, n)` times the dtype's epsilon. `hermitian` is a hint that changes no result. Non-finite
    input raises `LinAlgError`. The gradient holds for perturbations that keep the rank, at
    repeated singular values too.
  arg_docs: {out: The pseudo-inverse.}
  example: |
    >>> phi.pinv([[2.0, 0.0], [0.0, 0.0]])
    array([[0.5, 0. ],
           [0. , 0. ]])
  args: (Tensor x, float rcond = None, bool hermitian = false)
  output: Tensor
  infer_meta: {shape: "(..., m, n) -> (..., n, m)"}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.spectral:pinv"}
      - backend: cpu
        call: phi.backends.cpu.few.least_squares:pinv_few
        when: phi.backends.cpu.conditions:is_few_and_light
        priority: 4
  backward: pinv_grad
  samples: {x: well_conditioned, rcond: [None, 1e-4]}
  lower: phi.compiler.lowerings.spectral:pinv

- backward_op: pinv_grad
  doc: It is Golub and Pereyra's formula, which does not differentiate the SVD.
  args: (Tensor x, Tensor out, Tensor out_grad, float? rcond)
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.least_squares:pinv_grad

- op: lstsq
  doc: |
    Find the `solution` of least norm among those that minimise $\|AX - B\|$, at any rank.

    `x` is $A$ and `y` is $B$. `rcond` is as for `pinv`, and a 1-D `y` is one vector. `residuals` holds each column's squared
    error if `m > n`, and otherwise has size 0. Every `driver` uses the SVD, so none returns
    garbage at low rank: "gels" and "gelsy" only switch `singular_values` off, and "gelsy"
    `residuals` too. Non-finite `x` raises `LinAlgError`.
  arg_docs:
    y: The right-hand side, which is a matrix or one vector.
    driver: The name of a LAPACK routine. It only switches results off.
    solution: The least-squares solution of least norm.
    residuals: The squared error of each column.
    rank: The number of singular values that count.
    singular_values: Those of `x`, descending.
  example: |
    >>> phi.lstsq([[1.0, 1.0], [1.0, 1.0]], [2.0, 2.0]).solution
    array([1., 1.])
  args: (Tensor x, Tensor y, float rcond = None, str driver = None)
  choices: {driver: [gels, gelsy, gelsd, gelss]}
  output: Tensor(solution), Tensor(residuals), Tensor(rank), Tensor(singular_values)
  constant: rank
  infer_meta:
    shape: (..., m, n), (..., m, k?) -> (..., n, k?), (..., r), (...), (..., j)
    where:
      r: k if driver != "gelsy" and m > n else 0
      j: 0 if driver in ("gels", "gelsy") else min(m, n)
    dtype: {residuals: real, rank: int32, singular_values: real}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.spectral:lstsq"}
      - backend: cpu
        call: phi.backends.cpu.few.least_squares:lstsq_few
        when: phi.backends.cpu.conditions:is_few_and_light
        priority: 4
  backward: lstsq_grad
  samples: {x: well_conditioned, rcond: [None, 1e-4]}
  lower: phi.compiler.lowerings.spectral:lstsq

- backward_op: lstsq_grad
  doc: It follows from that of `pinv`, so it holds at repeated singular values and at low rank.
  args: >
    (Tensor x, Tensor y, Tensor solution, Tensor solution_grad, Tensor residuals_grad,
    Tensor singular_values_grad, float? rcond)
  optional: solution_grad, residuals_grad, singular_values_grad
  output: Tensor(x_grad), Tensor(y_grad)
  infer_meta: {func: "phi.infermeta.gradients:lstsq", param: [x, y, solution]}
  rule: phi.rules.least_squares:lstsq_grad

- op: matrix_rank
  doc: |
    Count the singular values above `tol`, or above `rtol` times the largest.

    By default `rtol` is `max(m, n)` times the dtype's epsilon. `hermitian` is a hint that changes
    no result. A vector is a matrix of one row.
  arg_docs:
    tol: Singular values up to this count as zero.
    rtol: The same, as a fraction of the largest.
    out: The rank.
  example: |
    >>> phi.matrix_rank([[1.0, 2.0], [2.0, 4.0]])
    array(1)
  args: (Tensor x, float tol = None, bool hermitian = false, *, float rtol = None)
  output: Tensor
  infer_meta: {shape: "(..., m?, n) -> (...)", dtype: {out: int64}}
  kernel: {dtypes: *inexact}
  invoke: phi.composites.linalg:matrix_rank
  samples: {x: well_conditioned, tol: [None, 1e-3], rtol: None}

- op: matrix_power
  doc: Raise a square matrix to an integer power. A negative one raises `LinAlgError` if it is singular.
  arg_docs: {n: The exponent., out: The power.}
  example: |
    >>> phi.matrix_power([[1, 1], [1, 0]], 10)
    array([[89, 55],
           [55, 34]])
  args: (Tensor x, int n)
  output: Tensor
  infer_meta: {func: matrix_power}
  kernel: {dtypes: [integer, floating, complex]}
  invoke: phi.composites.linalg:matrix_power
  samples: {x: "well_conditioned (2, 3, 3)", n: [0, 1, 3, -2]}
  reference: numpy.linalg:matrix_power

- op: eigh_generalized
  doc: |
    Solve $Av = wBv$ for a Hermitian `a` and a positive definite `b`, as `scipy.linalg.eigh(a, b)`.

    The eigenvalues `w` ascend, and $V^H B V = I$. Only the lower triangles are read. A `b` that is
    not positive definite raises `LinAlgError`. Phases, gradients and ties are as for `eigh`.
  arg_docs:
    a: A Hermitian matrix.
    b: A positive definite matrix.
    w: The eigenvalues, ascending.
    v: The eigenvectors, as columns.
  example: |
    >>> phi.eigh_generalized([[2.0, 0.0], [0.0, 12.0]], [[1.0, 0.0], [0.0, 4.0]]).w
    array([2., 3.])
  args: (Tensor a, Tensor b)
  output: Tensor(w), Tensor(v)
  infer_meta:
    shape: (..., n, n), (..., n, n) -> (..., n), (..., n, n)
    dtype: {w: real}
  kernel: {dtypes: *inexact}
  invoke: phi.composites.equations:eigh_generalized
  samples: {a: hermitian, b: positive_definite}
  invariant: phi.rules.invariants:eigh

- op: mirror_lower
  doc: Make the Hermitian matrix that has this lower triangle. The gradient is symmetrised.
  internal: true
  <<: *square
  kernel: {dtypes: *inexact}
  invoke: phi.composites.matrix_functions:mirror_lower
  backward:
    x_grad: (out_grad + out_grad.mH) / 2
  samples: {x: hermitian}

- op: eig
  doc: |
    Find the eigenvalues `w` of a square matrix, and its right eigenvectors, the columns of `v`.

    Both are always complex. The values are in about ascending order of their real parts, and each
    vector has length 1. Non-finite input raises `LinAlgError`. Repeated values share their
    gradient. There, a gradient of the vectors, one at a defective matrix and any higher order raise
    `LinAlgError`.
  arg_docs:
    w: The eigenvalues.
    v: The eigenvectors, as columns.
  example: |
    >>> phi.eig([[0.0, -1.0], [1.0, 0.0]]).w.imag
    array([ 1., -1.])
  <<: *square
  output: Tensor(w), Tensor(v)
  infer_meta:
    shape: (..., n, n) -> (..., n), (..., n, n)
    dtype: {w: complex, v: complex}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.nonsymmetric:eig"}
      - &compiled_on_cpu
        backend: cpu
        call: phi.backends.common.linalg.compiled:of_matrix
        when: phi.backends.cpu.conditions:is_long_batch
        priority: 5
      - &compiled_on_gpu
        backend: gpu
        call: phi.backends.common.linalg.compiled:of_matrix
        when: phi.backends.common.linalg.conditions:are_small
        priority: 5
  backward: eig_grad
  samples: &separated {x: "phi.rules.samples:separated"}
  lower: phi.compiler.lowerings.schur:eig

- backward_op: eig_grad
  doc: It follows the length and the phase that `eig` gives each vector.
  args: (Tensor x, Tensor w, Tensor v, Tensor w_grad, Tensor v_grad)
  optional: w_grad, v_grad
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.matrix_functions:eig_grad

- op: eigvals
  doc: Find the eigenvalues of a square matrix, as complex numbers. See `eig`.
  arg_docs:
    out: The eigenvalues.
  example: |
    >>> phi.eigvals([[3.0, 1.0], [0.0, 2.0]])
    array([2.+0.j, 3.+0.j])
  <<: *square
  infer_meta: {shape: "(..., n, n) -> (..., n)", dtype: {out: complex}}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: [cpu, gpu], call: "phi.backends.common.linalg.nonsymmetric:eigvals"}
      - *compiled_on_cpu
      - *compiled_on_gpu
  backward: eigvals_grad
  samples: *separated
  lower: phi.compiler.lowerings.schur:eigvals

- backward_op: eigvals_grad
  doc: $\bar A = V^{-H} \mathrm{diag}(\bar w) V^H$. Tied values share their gradient.
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.matrix_functions:eigvals_grad

- op: schur
  doc: |
    Factor a square matrix as $A = ZTZ^H$, where `z` is unitary and `t` is upper triangular.

    With `output` "real", a real matrix has real factors, and `t` has a 2 x 2 block on its diagonal
    for each pair of complex eigenvalues. The order of the eigenvalues is unspecified. Non-finite
    input raises `LinAlgError`. There is no gradient. On a GPU the real form takes at most 8 rows;
    beyond that, ask for "complex" or use `phi.cpu_fallback()`.
  arg_docs:
    output: Whether a real matrix has "real" factors or "complex" ones.
    t: The Schur form.
    z: Its unitary basis.
  example: |
    >>> phi.schur([[1.0, 2.0], [0.0, 3.0]]).t
    array([[1., 2.],
           [0., 3.]])
  args: (Tensor x, str output = "real")
  choices: {output: [real, complex]}
  adapt: phi.composites.arguments:schur
  <<: &schur
    output: Tensor(t), Tensor(z)
    invariant: phi.rules.invariants:schur
  infer_meta: {shape: "(..., n, n) -> (..., n, n), (..., n, n)"}
  kernel:
    dtypes: *inexact
    param: [x]
    impls:
      - &lapack_schur {backend: cpu, call: "phi.backends.cpu.nonsymmetric:schur"}
      - backend: gpu
        call: phi.backends.common.linalg.nonsymmetric:schur_from_eig
        dtypes: [complex]
      - *compiled_on_cpu
      - *compiled_on_gpu
  samples: {output: real}
  lower: phi.compiler.lowerings.schur:schur

- op: complex_schur
  doc: Find the complex Schur form. For a real matrix, most of the work is in real numbers.
  internal: true
  args: (Tensor x)
  <<: *schur
  infer_meta:
    shape: (..., n, n) -> (..., n, n), (..., n, n)
    dtype: {t: complex, z: complex}
  kernel:
    dtypes: *inexact
    impls:
      - *lapack_schur
      - {backend: gpu, call: "phi.backends.common.linalg.nonsymmetric:schur_from_eig"}
      - *compiled_on_cpu
      - *compiled_on_gpu
  lower: phi.compiler.lowerings.schur:complex_schur

- op: matrix_exp
  doc: |
    Take the matrix exponential $e^A$, by scaling and squaring a Taylor polynomial.

    Derivatives of every order are right at repeated eigenvalues too.
  arg_docs: {out: The exponential.}
  example: |
    >>> phi.matrix_exp([[0.0, 3.0], [0.0, 0.0]])
    array([[1., 3.],
           [0., 1.]])
  <<: *square
  kernel:
    dtypes: *inexact
    impls:
      - {backend: any, call: "phi.backends.common.linalg.exponential:matrix_exp"}
      - *compiled_on_cpu
      - *compiled_on_gpu
  backward:
    x_grad: matrix_derivative(x.mH, out_grad)
  reference: scipy.linalg:expm
  lower: phi.compiler.lowerings.exponential:matrix_exp

- op: sqrtm
  doc: |
    Take the principal square root of a matrix, whose eigenvalues have real parts of at least zero.

    The dtype is kept, so a real matrix with a negative eigenvalue raises `LinAlgError`; cast it to
    complex. So does one that is not finite, or has no root. With `hermitian`, which is quicker,
    only the lower triangle is read and the gradient is symmetrised. Derivatives of every order are
    right at repeated eigenvalues and at defective matrices. At singular ones they raise.
  arg_docs:
    hermitian: &is_hermitian Whether to read only the lower triangle, as that of a Hermitian matrix.
    out: The root.
  example: |
    >>> phi.sqrtm([[4.0, 4.0], [0.0, 4.0]])
    array([[2., 1.],
           [0., 2.]])
  <<: &matrix_function
    <<: *square
    args: (Tensor x, bool hermitian = false)
    kernel: {dtypes: *inexact}
    samples: {x: positive_definite}
  invoke: phi.composites.matrix_functions:sqrtm
  backward:
    whole: mirror_lower(x) if hermitian else x
    slope: matrix_derivative(whole, out_grad.mH, "power", 0.5, hermitian)
    x_grad: &from_slope (slope + slope.mH) / 2 if hermitian else slope.mH
  reference: scipy.linalg:sqrtm

- op: logm
  doc: |
    Take the principal logarithm of a matrix, whose eigenvalues have imaginary parts in $(-\pi, \pi]$.

    A singular matrix raises `LinAlgError`. The dtype, `hermitian`, other failures and the
    derivatives are as for `sqrtm`.
  arg_docs:
    hermitian: *is_hermitian
    out: The logarithm.
  example: |
    >>> phi.logm([[1.0, 3.0], [0.0, 1.0]]).round(12)
    array([[0., 3.],
           [0., 0.]])
  <<: *matrix_function
  invoke: phi.composites.matrix_functions:logm
  backward:
    whole: mirror_lower(x) if hermitian else x
    slope: matrix_derivative(whole, out_grad.mH, "log", 0.0, hermitian)
    x_grad: *from_slope

- op: fractional_matrix_power
  doc: |
    Raise a matrix to a real power, as $e^{t \log A}$ with the principal logarithm.

    A whole `t` is as for `matrix_power`. A singular matrix raises `LinAlgError` if `t` is negative.
    The dtype, `hermitian`, other failures and the derivatives are as for `sqrtm`.
  arg_docs:
    t: The exponent.
    hermitian: *is_hermitian
    out: The power.
  example: |
    >>> phi.fractional_matrix_power([[4.0, 0.0], [0.0, 9.0]], 1.5).round(12)
    array([[ 8.,  0.],
           [ 0., 27.]])
  <<: *matrix_function
  args: (Tensor x, float t, bool hermitian = false)
  invoke: phi.composites.matrix_functions:fractional_matrix_power
  backward:
    whole: mirror_lower(x) if hermitian else x
    slope: matrix_derivative(whole, out_grad.mH, "power", t, hermitian)
    x_grad: *from_slope
  samples: {x: positive_definite, t: [0.3]}

- op: matrix_derivative
  doc: Take the derivative at `x`, along `e`, of the matrix exponential, logarithm or power `t`.
  internal: true
  args: (Tensor x, Tensor e, str function = "exp", float t = 0.0, bool hermitian = false)
  choices: {function: [exp, log, power]}
  output: Tensor
  infer_meta: &of_pair {shape: "(..., n, n), (..., n, n) -> (..., n, n)"}
  kernel:
    dtypes: *inexact
    impls:
      - {backend: any, call: "phi.backends.common.linalg.exponential:exp_derivative"}
      - <<: *compiled_on_cpu
        call: phi.backends.common.linalg.compiled:exp_derivative_compiled
      - <<: *compiled_on_gpu
        call: phi.backends.common.linalg.compiled:exp_derivative_compiled
  invoke: phi.composites.matrix_functions:matrix_derivative
  backward:
    # The result is the top right block of f([[x, e], [0, x]]), so its derivative is one of that.
    e_grad: matrix_derivative(x, out_grad.mH, function, t, hermitian).mH
    ratio: stop_gradient(matrix_norm(e, keepdim=True) / matrix_norm(x + (x == 0), keepdim=True))
    scale: where(ratio > 0, ratio, 1)
    zero: zeros_like(out)
    block: concat([concat([x + zero, e / scale + zero], -1), concat([zero, x + zero], -1)], -2)
    both: concat([concat([out_grad.mH, zero], -1), concat([zero, out_grad.mH], -1)], -2)
    n: out.shape[-1]
    x_grad: scale * matrix_derivative(block, both, function, t)[..., :n, n:].mH
  samples: {x: positive_definite, function: [exp], t: [0.0], hermitian: [false]}
  lower: phi.compiler.lowerings.exponential:matrix_exp

- op: triangular_sqrt
  doc: Take the principal square root of an upper triangle with at most one zero on its diagonal.
  internal: true
  <<: *square
  kernel:
    dtypes: [complex]
    impls:
      - {backend: any, call: "phi.backends.common.linalg.triangular:triangular_sqrt"}
      - *compiled_on_cpu
      - *compiled_on_gpu
  samples: {x: &triangular "phi.rules.samples:upper_triangular"}
  lower: phi.compiler.lowerings.schur:triangular_sqrt

- op: triangular_log
  doc: Take the principal logarithm of an upper triangular matrix or, given `e`, its derivative.
  internal: true
  args: (Tensor x, Tensor e = None)
  output: Tensor
  infer_meta: *of_pair
  kernel:
    dtypes: [complex]
    impls: [{backend: any, call: "phi.backends.common.linalg.triangular:triangular_log"}]
  samples: {x: *triangular}

- op: polar
  doc: |
    Factor a matrix as $A = UP$ or, with `side` "left", as $A = PU$.

    `p` is positive semidefinite. `u` has the shape of `x`, and is the nearest matrix to it with
    orthonormal columns, or rows if it is wide. Any rank will do, and non-finite input raises
    `LinAlgError`. Derivatives of every order are right at repeated singular values, such as a
    rotation's. They need full rank, or raise; a real square matrix may have one less, and then
    they are those of the factors that keep the determinant of `u`.
  arg_docs:
    side: The side of `u` on which `p` stands.
    u: The factor with orthonormal columns, or rows.
    p: The positive semidefinite factor.
  example: |
    >>> phi.polar([[0.0, -3.0], [2.0, 0.0]]).p
    array([[2., 0.],
           [0., 3.]])
  args: (Tensor x, str side = "right")
  choices: {side: [right, left]}
  output: Tensor(u), Tensor(p)
  infer_meta:
    shape: (..., m, n) -> (..., m, n), (..., k, k)
    where: {k: 'n if side == "right" else m'}
  kernel: {dtypes: *inexact}
  invoke: phi.composites.matrix_functions:polar
  samples: {x: well_conditioned}

- op: polar_factor
  doc: Find the factor `u` of `polar`.
  internal: true
  <<: *square
  infer_meta: {shape: "(..., m, n) -> (..., m, n)"}
  kernel: {dtypes: *inexact}
  invoke: phi.composites.matrix_functions:polar_factor
  backward: polar_factor_grad

- backward_op: polar_factor_grad
  args: (Tensor x, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.matrix_functions:polar_factor_grad

- op: solve_skew_lyapunov
  doc: Solve `p @ out + out @ p = c - c.mH` for a positive semidefinite `p`.
  internal: true
  args: (Tensor p, Tensor c)
  output: Tensor
  infer_meta: *of_pair
  kernel: {dtypes: *inexact}
  invoke: phi.composites.matrix_functions:solve_skew_lyapunov
  backward:
    c_grad: solve_skew_lyapunov(p, out_grad)
    p_grad: (c_grad @ out + out @ c_grad) / 2
  samples: {p: positive_definite}

- op: refuse_order
  doc: Give zeros like `x`, and report the matrices that `mask` marks at the derivative of this order.
  internal: true
  <<: *refusing
  args: (Tensor x, Tensor mask, int order, str reason)
  kernel: {dtypes: *inexact}
  invoke: where(mask[..., None, None], zeros_like(x), 0)
  backward:
    x_grad: >
      out_grad * refuse_order(x, mask, order - 1, reason) if order > 1
      else refuse_where(0 * out_grad, mask, reason)
  samples: {mask: "between(0, 0)", order: [2], reason: has none}

- op: solve_sylvester
  doc: |
    Solve $AX + XB = Q$.

    If an eigenvalue of `a` cancels one of `b`, to working precision, there is no unique solution,
    and it raises `LinAlgError`. So does an `a` or `b` that is not finite.
  arg_docs:
    a: The matrix on the left of $X$.
    b: The matrix on its right.
    q: The right-hand side.
    out: The solution $X$.
  example: |
    >>> phi.solve_sylvester([[1.0, 0.0], [0.0, 3.0]], [[1.0]], [[2.0], [8.0]])
    array([[1.],
           [2.]])
  args: (Tensor a, Tensor b, Tensor q)
  output: Tensor
  infer_meta: &sylvester {shape: "(..., m, m), (..., n, n), (..., m, n) -> (..., m, n)"}
  kernel: {dtypes: *inexact}
  invoke: phi.composites.equations:solve_sylvester
  backward:
    q_grad: solve_sylvester(a.mH, b.mH, out_grad)
    a_grad: -q_grad @ out.mH
    b_grad: -out.mH @ q_grad
  samples: {a: diagonally_dominant, b: diagonally_dominant}
  reference: scipy.linalg:solve_sylvester

- op: solve_continuous_lyapunov
  doc: Solve $AX + XA^H = Q$. It fails as `solve_sylvester` does.
  arg_docs:
    a: The matrix $A$.
    q: The right-hand side.
    out: The solution $X$.
  example: |
    >>> phi.solve_continuous_lyapunov([[-1.0, 0.0], [0.0, -3.0]], [[-2.0, -8.0], [-8.0, -30.0]])
    array([[1., 2.],
           [2., 5.]])
  args: (Tensor a, Tensor q)
  output: Tensor
  infer_meta: *of_pair
  kernel: {dtypes: *inexact}
  invoke: phi.composites.equations:solve_continuous_lyapunov
  backward:
    q_grad: solve_continuous_lyapunov(a.mH, out_grad)
    a_grad: -(q_grad @ out.mH + q_grad.mH @ out)
  samples: {a: diagonally_dominant}
  reference: scipy.linalg:solve_continuous_lyapunov

- op: solve_discrete_lyapunov
  doc: |
    Solve $AXA^H - X + Q = 0$.

    If an eigenvalue of `a` times the conjugate of one is 1, to working precision, there is no
    unique solution, and it raises `LinAlgError`. `method` is SciPy's, and changes nothing.
  arg_docs:
    a: The matrix $A$.
    q: The constant term.
    method: SciPy's option. It changes nothing.
    out: The solution $X$.
  example: |
    >>> phi.solve_discrete_lyapunov([[0.5]], [[3.0]])
    array([[4.]])
  args: (Tensor a, Tensor q, str method = None)
  choices: {method: [direct, bilinear]}
  output: Tensor
  infer_meta: *of_pair
  kernel: {dtypes: *inexact}
  invoke: phi.composites.equations:solve_discrete_lyapunov
  backward:
    q_grad: solve_discrete_lyapunov(a.mH, out_grad)
    a_grad: q_grad @ a @ out.mH + q_grad.mH @ a @ out
  samples: {a: "phi.rules.samples:stable", method: direct}
  reference: scipy.linalg:solve_discrete_lyapunov

- op: triangular_sylvester
  doc: Solve $AX + XB = C$, or with `discrete` $X - AXB = C$, for upper triangular `a` and `b`.
  internal: true
  args: (Tensor a, Tensor b, Tensor c, bool discrete = false)
  output: Tensor
  infer_meta: *sylvester
  kernel:
    dtypes: [complex]
    impls:
      - {backend: any, call: "phi.backends.common.linalg.triangular:triangular_sylvester"}
      - backend: cpu
        call: phi.backends.cpu.nonsymmetric:triangular_sylvester_leaf
        when: phi.backends.cpu.conditions:is_one_leaf
        priority: 4
      - <<: *compiled_on_cpu
        call: phi.backends.common.linalg.compiled:triangular_sylvester_compiled
      - <<: *compiled_on_gpu
        call: phi.backends.common.linalg.compiled:triangular_sylvester_compiled
  samples: {a: *triangular, b: *triangular}
  lower: phi.compiler.lowerings.schur:triangular_sylvester

- op: solve_continuous_are
  doc: |
    Find the stabilising solution of $E^HXA + A^HXE - (E^HXB + S)R^{-1}(B^HXE + S^H) + Q = 0$.

    By default `e` is the identity and `s` is zero. Only the Hermitian parts of `q` and `r` count.
    If there is no stabilising solution, or an input is not finite, it raises `LinAlgError`. The
    equation is always balanced, whatever `balanced` says. Derivatives come from the equation.
  example: |
    >>> phi.solve_continuous_are([[0.0]], [[1.0]], [[4.0]], [[1.0]]).round(12)
    array([[2.]])
  <<: &riccati
    arg_docs:
      a: The matrix $A$ of the states.
      b: The matrix $B$ of the inputs.
      q: The cost $Q$ of the states.
      r: The cost $R$ of the inputs.
      e: The descriptor matrix $E$.
      s: The cross cost $S$.
      balanced: SciPy's option. It changes nothing.
      out: The stabilising solution $X$.
    args: >
      (Tensor a, Tensor b, Tensor q, Tensor r, Tensor e = None, Tensor s = None,
      bool balanced = true)
    output: Tensor
    infer_meta:
      shape: >
        (..., n, n), (..., n, m), (..., n, n), (..., m, m), (..., n, n), (..., n, m) -> (..., n, n)
    kernel: {dtypes: *inexact}
    samples:
      a: phi.rules.samples:stable
      b: well_conditioned
      q: positive_definite
      r: positive_definite
      e: diagonally_dominant
      s: phi.rules.samples:contraction
      balanced: [true]
  invoke: phi.composites.equations:solve_continuous_are

- op: solve_discrete_are
  doc: |
    Find the stabilising solution of
    $A^HXA - E^HXE - (A^HXB + S)(R + B^HXB)^{-1}(B^HXA + S^H) + Q = 0$.

    `r` may be singular. The rest is as for `solve_continuous_are`.
  example: |
    >>> phi.solve_discrete_are([[1.0]], [[1.0]], [[1.0]], [[2.0]]).round(12)
    array([[2.]])
  <<: *riccati
  invoke: phi.composites.equations:solve_discrete_are

- op: riccati
  doc: Solve either algebraic Riccati equation, with `e` the identity and Hermitian `q` and `r`.
  internal: true
  args: (Tensor a, Tensor b, Tensor q, Tensor r, Tensor s, bool discrete)
  output: Tensor
  infer_meta:
    shape: (..., n, n), (..., n, m), (..., n, n), (..., m, m), (..., n, m) -> (..., n, n)
  kernel:
    dtypes: *inexact
    impls: [{backend: any, call: "phi.backends.common.linalg.riccati:riccati"}]
  backward:
    # The gain is optimal, so only the closed loop's Lyapunov equation is differentiated.
    half: b.mH @ out
    gain: solve(r + half @ b, half @ a + s.mH) if discrete else solve(r, half + s.mH)
    closed: a - b @ gain
    seed: (out_grad + out_grad.mH) / 2
    q_grad: >
      solve_discrete_lyapunov(closed, seed) if discrete
      else solve_continuous_lyapunov(closed, -seed)
    a_grad: 2 * (out @ closed if discrete else out) @ q_grad
    b_grad: -a_grad @ gain.mH
    r_grad: gain @ q_grad @ gain.mH
    s_grad: -2 * q_grad @ gain.mH
  samples:
    a: phi.rules.samples:stable
    b: well_conditioned
    q: positive_definite
    r: positive_definite
    s: phi.rules.samples:contraction

- op: tridiagonal_solve
  doc: |
    Solve $AX = B$ for a tridiagonal $A$, with partial pivoting and in linear time.

    Row `i` of $A$ is `dl[i], d[i], du[i]`, so `dl[0]` and `du[-1]` are not read, as in JAX. A 1-D
    `b` is one vector. A zero pivot raises `LinAlgError`. On a GPU each system has one thread for
    each column, so it pays for batches, and not for one long system.
  arg_docs:
    dl: The entries below the diagonal.
    d: The diagonal.
    du: The entries above it.
    b: The right-hand side.
    out: The solution $X$.
  example: |
    >>> phi.tridiagonal_solve([0.0, 1.0], [0.0, 1.0], [2.0, 0.0], [4.0, 3.0])
    array([1., 2.])
  args: (Tensor dl, Tensor d, Tensor du, Tensor b)
  output: Tensor
  infer_meta:
    shape: (..., n), (..., n), (..., n), (..., n, k?) -> (..., n, k?)
  kernel:
    dtypes: *inexact
    impls:
      - backend: cpu
        call: phi.backends.cpu.nonsymmetric:tridiagonal_solve
        when: phi.backends.cpu.conditions:is_few_tridiagonal
  invoke: phi.composites.equations:tridiagonal_solve
  backward:
    b_grad: tridiagonal_solve(conj(roll(du, 1, -1)), conj(d), conj(roll(dl, -1, -1)), out_grad)
    row: arange(d.shape[-1], dtype=int64)
    dl_grad: where(row > 0, -vecdot(roll(out, 1, -2), b_grad), 0)
    d_grad: -vecdot(out, b_grad)
    du_grad: where(row < d.shape[-1] - 1, -vecdot(roll(out, -1, -2), b_grad), 0)
  samples: {dl: "between(-0.5, 0.5)", d: "between(1.5, 3)", du: "between(-0.5, 0.5)"}

- op: cholesky_update
  doc: |
    Turn the lower Cholesky factor of $A$ into that of $A + vv^H$, or with `sign` -1 of $A - vv^H$.

    It takes $O(n^2)$ work, and reads only the lower triangle. A factor with a zero on its diagonal,
    or a result that is not positive definite or not finite, raises `LinAlgError`.
  arg_docs:
    factor: The lower Cholesky factor.
    v: The vector.
    sign: 1 to add its outer product, and -1 to subtract it.
    out: The new factor.
  example: |
    >>> phi.cholesky_update([[3.0, 0.0], [0.0, 1.0]], [4.0, 0.0]).round(12)
    array([[5., 0.],
           [0., 1.]])
  args: (Tensor factor, Tensor v, int sign = 1)
  choices: {sign: [1, -1]}
  output: Tensor
  infer_meta:
    shape: (..., n, n), (..., n) -> (..., n, n)
  kernel: {dtypes: *inexact}
  invoke: phi.composites.equations:cholesky_update
  samples: {factor: diagonally_dominant, v: "phi.rules.samples:contraction"}

- op: balancing_exponents
  doc: Find the powers of two to divide by, for each running product to have a size of about 1.
  internal: true
  args: (Tensor x)
  output: Tensor
  infer_meta: {shape: "(..., n) -> (..., n)", dtype: {out: int64}}
  kernel:
    dtypes: [half, bfloat16, floating, complex]
    impls:
      - {backend: any, call: "phi.backends.common.scaling:balancing_exponents"}
      - backend: gpu
        call: phi.backends.gpu.rows.kernels:balancing_exponents_rows
        when: phi.backends.gpu.rows.kernels:suits_warps
        dtypes: [floating]
        priority: 3
  lower: phi.compiler.lowerings.scaling:balancing_exponents

- op: times_power_of_two
  doc: Multiply by `2**exponent` exactly, even where that power itself is out of range.
  internal: true
  args: (Tensor x, Tensor exponent)
  input_dtypes: {exponent: int64}
  output: Tensor
  infer_meta: {shape: "(...), (...) -> (...)"}
  kernel:
    dtypes: [half, bfloat16, floating, complex]
    impls: [{backend: any, call: "phi.backends.common.scaling:times_power_of_two"}]
  backward:
    x_grad: times_power_of_two(out_grad, exponent)
  samples: {exponent: "between(-2, 2)"}
  lower: phi.compiler.lowerings.scaling:times_power_of_two

- family: products
  doc: Norms and products of arrays. They are written in other ops, and get their gradients from those.
  arg_docs:
    x: The first factor.
    y: The second factor.
    out: The product.
    keepdim: Whether the axes that are reduced stay, with size 1.
  related:
    - [vector_norm, matrix_norm]
    - [matmul, dot, vecdot, tensordot, einsum]
    - [outer, kron, cross]

- op: vector_norm
  doc: |
    Take the `ord`-norm over some axes, or all. It overflows or underflows only if the result does.

    `ord` may be any number: 0 counts the non-zeros, and `inf` gives the largest size. The gradient
    is zero at a zero vector, and at a zero element.
  arg_docs:
    x: The array.
    axis: The axes that make up a vector. None means all.
    ord: The order of the norm.
    out: The norm of each vector.
  example: |
    >>> phi.vector_norm([3e200, 4e200]) / 1e200
    np.float64(5.0)
  args: (Tensor x, IntArray axis = None, *, bool keepdim = false, float ord = 2)
  output: Tensor
  infer_meta: {func: reduce_to_real, param: [x, axis, keepdim]}
  kernel: {dtypes: [half, bfloat16, floating, complex]}
  invoke: phi.composites.norms:vector_norm
  samples: {x: distinct, axis: [None, -1], ord: [2, 1, 3, 0, -1.5, inf, -inf]}

- op: matrix_norm
  doc: |
    Take a norm of each matrix.

    `ord` is "fro" or "nuc"; 2 or -2 for the largest or smallest singular value; 1 or -1 for the
    largest or smallest column sum of sizes; and `inf` or `-inf` for the same of rows.
  arg_docs:
    x: A matrix, or a batch of them.
    ord: Which norm to take.
    out: The norm of each matrix.
  example: |
    >>> phi.matrix_norm([[1.0, -2.0], [3.0, 4.0]], ord=1)
    array(6.)
  args: (Tensor x, *, bool keepdim = false, Order ord = "fro")
  output: Tensor
  infer_meta: {func: matrix_norm}
  kernel: {dtypes: *inexact}
  invoke: phi.composites.norms:matrix_norm
  samples: {x: "well_conditioned (2, 3, 4)", ord: ['"fro"', '"nuc"', 1, -1, 2, -2, inf, -inf]}

- op: trace
  doc: Sum a diagonal. As in NumPy the axes default to the first two.
  arg_docs:
    x: The array.
    offset: 0 is the main diagonal, and a positive number is above it.
    axis1: The axis of the rows.
    axis2: The axis of the columns.
    out: The sum, without those two axes.
  example: |
    >>> phi.trace([[1, 2], [3, 4]])
    array(5)
  args: (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)
  output: Tensor
  kernel: {dtypes: *all}
  invoke: sum(diagonal(x, offset, axis1, axis2), -1)
  samples: {x: "(3, 4, 2, 3)", offset: [0, -1], axis1: [0, 2], axis2: [1, -1]}

- op: dot
  doc: Sum products over the last axis of `x` and the second last, or only, axis of `y`, as NumPy does.
  example: |
    >>> phi.dot([1, 2], [3, 4])
    array(11)
  args: (Tensor x, Tensor y)
  output: Tensor
  infer_meta: {func: dot}
  kernel: {dtypes: *all}
  invoke: phi.composites.products:dot
  samples: {x: "(2, 3)", y: "(2, 3, 4)"}
  reference: numpy:dot

- op: vecdot
  doc: Sum `conj(x) * y` along an axis, which each array counts among its own. The other dims broadcast.
  arg_docs: {axis: The axis that holds the vectors.}
  example: |
    >>> phi.vecdot([[1, 2], [3, 4]], [1, 10])
    array([21, 43])
  args: (Tensor x, Tensor y, *, int axis = -1)
  output: Tensor
  infer_meta: {func: vecdot}
  kernel: {dtypes: *all}
  invoke: phi.composites.products:vecdot
  samples: {x: "(3, 2, 3)", y: "(3, 1, 3)", axis: [-1, 0]}

- op: tensordot
  doc: Sum products over the last and first `axes` axes, or over the two lists of axes in `axes`.
  arg_docs:
    axes: How many axes to sum over, or a list of them for each factor.
  example: |
    >>> phi.tensordot(np.ones((2, 3, 4)), np.ones((4, 3)), ([1, 2], [1, 0]))
    array([12., 12.])
  args: (Tensor x, Tensor y, NestedInts axes = 2)
  output: Tensor
  infer_meta: {func: tensordot}
  kernel: {dtypes: *all}
  invoke: phi.composites.products:tensordot
  samples: {x: "(2, 3, 4)", y: "(3, 4, 2)", axes: [2, 0, "((0, 1), (2, 0))"]}

- op: outer
  doc: Multiply each element of `x` by each of `y`. Both are flattened first.
  example: |
    >>> phi.outer([1, 2], [3, 4])
    array([[3, 4],
           [6, 8]])
  args: (Tensor x, Tensor y)
  output: Tensor
  infer_meta: {func: outer}
  kernel: {dtypes: *all}
  invoke: reshape(x, (x.size, 1)) * reshape(y, y.size)
  samples: {x: "(2, 2)", y: (3)}
  reference: numpy:outer

- op: cross
  doc: Take the cross product of vectors of length 3 along `axis`. The other dims broadcast.
  arg_docs: {axis: The axis that holds the vectors.}
  example: |
    >>> phi.cross([1, 0, 0], [0, 1, 0])
    array([0, 0, 1])
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor
  infer_meta: {func: cross}
  kernel: {dtypes: [integer, half, bfloat16, floating, complex]}
  invoke: phi.composites.products:cross
  samples: {x: "(3, 1, 3)", y: "(3, 2, 3)", axis: [-1, 0]}

- op: kron
  doc: Take the Kronecker product, over all axes as NumPy does. Use `vmap` for a batch.
  example: |
    >>> phi.kron([1, 10], [1, 2])
    array([ 1,  2, 10, 20])
  args: (Tensor x, Tensor y)
  output: Tensor
  infer_meta: {func: kron}
  kernel: {dtypes: *all}
  invoke: phi.composites.products:kron
  samples: {x: "(2, 3)", y: "(2, 2, 2)"}
  reference: numpy:kron

- op: einsum
  doc: |
    Sum products of the operands as Einstein's notation says, such as `"...ij,...jk->...ik"`.

    It takes NumPy's equations, or its lists of labels after each operand, and multiplies two
    operands at a time in a cheap order.
  arg_docs:
    equation: The labels of each operand's axes and, after `->`, of the result's.
    operands: The factors.
  example: |
    >>> phi.einsum("ii,i->", [[1, 2], [3, 4]], [10, 1])
    array(14)
  args: (str equation, Tensor... operands)
  output: Tensor
  infer_meta: {func: einsum}
  kernel: {dtypes: *all}
  adapt: phi.composites.arguments:einsum
  invoke: phi.composites.einsum:einsum
  samples:
    operands: (2, 3, 3), (3, 2), (1, 2)
    equation: ["...ii,ij,kj", "aij,jb,cb->ca"]

- family: elementwise
  doc: |
    These broadcast their inputs and promote them as NumPy 2 does. Python's operators on a Tensor
    call them.
  arg_docs:
    x: The operand, or the first of several.
    y: The second operand, which broadcasts with `x`.
    out: The result for each element.
  related:
    - [add, subtract, multiply, divide, negative, positive, reciprocal]
    - [pow, square, sqrt, rsqrt, cbrt, hypot]
    - [exp, exp2, expm1, sigmoid]
    - [exp, log, log2, log10, log1p]
    - [logaddexp, logsumexp]
    - [erf, erfc]
    - [relu, softplus, gelu, sigmoid]
    - [sin, cos, tan, asin, acos, atan, atan2]
    - [sinh, cosh, tanh, asinh, acosh, atanh]
    - [real, imag, conj, angle, abs, complex]
    - [sign, signbit, copysign, nextafter]
    - [floor, ceil, trunc, round, cast]
    - [maximum, minimum, clip, where]

- op: add
  doc: Add, as `x + y` does.
  example: |
    >>> phi.add([1, 2], 0.5)
    array([1.5, 2.5])
  <<: &binary
    args: (Tensor x, Tensor y)
    output: Tensor
    infer_meta: {shape: "(...), (...) -> (...)"}
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "xp:add", dtypes: *all}
      - backend: cpu
        call: phi.backends.cpu.tiny:add_tiny
        when: phi.backends.cpu.conditions:is_many_tiny
        dtypes: [floating]
        priority: 5
  backward:
    x_grad: out_grad
    y_grad: out_grad
  lower: phi.compiler.lowerings.arithmetic:add

- op: subtract
  doc: Subtract, as `x - y` does.
  example: |
    >>> phi.subtract([1, 2], 1)
    array([0, 1])
  <<: *binary
  kernel:
    dtypes: &numbers [integer, half, bfloat16, floating, complex]
    impls:
      - {backend: any, call: "xp:subtract", dtypes: *numbers}
      - backend: cpu
        call: phi.backends.cpu.tiny:subtract_tiny
        when: phi.backends.cpu.conditions:is_many_tiny
        dtypes: [floating]
        priority: 5
  backward:
    x_grad: out_grad
    y_grad: -out_grad
  lower: phi.compiler.lowerings.arithmetic:subtract

- op: multiply
  doc: Multiply, as `x * y` does.
  example: |
    >>> phi.multiply([1, 2], 3)
    array([3, 6])
  <<: *binary
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "xp:multiply", dtypes: *all}
      - backend: cpu
        call: phi.backends.cpu.tiny:multiply_tiny
        when: phi.backends.cpu.conditions:is_many_tiny
        dtypes: [floating]
        priority: 5
  backward:
    x_grad: out_grad * conj(y)
    y_grad: out_grad * conj(x)
  lower: phi.compiler.lowerings.arithmetic:multiply

- op: divide
  doc: Divide, as `x / y` does.
  example: |
    >>> phi.divide([1, 2], 4)
    array([0.25, 0.5 ])
  <<: *binary
  kernel:
    dtypes: &floats [half, bfloat16, floating, complex]
    impls:
      - {backend: any, call: "xp:divide", dtypes: *floats}
      - backend: cpu
        call: phi.backends.cpu.tiny:divide_tiny
        when: phi.backends.cpu.conditions:is_many_tiny
        dtypes: [floating]
        priority: 5
  backward:
    x_grad: out_grad / conj(y)
    y_grad: -x_grad * conj(out)  # y * y could overflow
  samples: {y: nonzero}
  lower: phi.compiler.lowerings.arithmetic:divide

- op: pow
  doc: |
    Raise `x` to the power `y`, as `x ** y` does.

    Where `y` is 0 the gradient for `x` is 0, and where `x` is 0 so is the gradient for `y`.
  arg_docs: {x: The base., y: The exponent.}
  example: |
    >>> phi.pow([2.0, 3.0], 2)
    array([4., 9.])
  <<: *binary
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "phi.backends.common.elementwise:power"}]}
  backward:
    slope: y * where((x == 0) & (y == 0), 1, x) ** (y - 1)
    x_grad: out_grad * conj(slope)
    growth: out * log(where(x == 0, 1, x))
    y_grad: out_grad * conj(growth)
  samples: {x: positive, y: "between(0, 3)"}
  lower: phi.compiler.lowerings.functions:pow_

- op: negative
  doc: Negate, as `-x` does.
  example: |
    >>> phi.negative([1, -2])
    array([-1,  2])
  <<: &unary
    args: (Tensor x)
    output: Tensor
    infer_meta: {shape: (...) -> (...)}
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "xp:negative", dtypes: *numbers}]}
  backward:
    x_grad: -out_grad
  lower: phi.compiler.lowerings.arithmetic:negative

- op: positive
  doc: Copy, as `+x` does.
  example: |
    >>> phi.positive([1, -2])
    array([ 1, -2])
  <<: *unary
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "xp:positive"}]}
  backward:
    x_grad: out_grad
  lower: phi.compiler.lowerings.arithmetic:positive

- op: square
  doc: Multiply each element by itself.
  example: |
    >>> phi.square([2, -3])
    array([4, 9])
  <<: *unary
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "xp:square"}]}
  backward:
    x_grad: out_grad * 2 * conj(x)
  lower: phi.compiler.lowerings.arithmetic:square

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
  lower: phi.compiler.lowerings.functions:sqrt

- op: exp
  doc: Raise e to each element.
  example: |
    >>> phi.exp([0.0, 1.0]).round(3)
    array([1.   , 2.718])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:exp"}]}
  backward:
    x_grad: out_grad * conj(out)
  lower: phi.compiler.lowerings.functions:exp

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
  lower: phi.compiler.lowerings.functions:log

- op: reciprocal
  doc: Divide 1 by each element.
  example: |
    >>> phi.reciprocal([2, 4])
    array([0.5 , 0.25])
  <<: *unary
  kernel:
    dtypes: *floats
    impls: [{backend: any, call: "phi.backends.common.elementwise:reciprocal"}]
  backward:
    x_grad: -out_grad * conj(out) * conj(out)
  samples: {x: nonzero}
  lower: phi.compiler.lowerings.arithmetic:reciprocal

- op: rsqrt
  doc: Divide 1 by the square root.
  example: |
    >>> phi.rsqrt([4.0])
    array([0.5])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "phi.backends.common.elementwise:rsqrt"}]}
  backward:
    x_grad: -0.5 * out_grad * conj(out) / conj(x)
  samples: {x: positive}
  lower: phi.compiler.lowerings.functions:rsqrt

- op: cbrt
  doc: Take the real cube root.
  example: |
    >>> phi.cbrt([-8.0])
    array([-2.])
  <<: *unary
  kernel:
    <<: &real_ufunc {dtypes: [half, bfloat16, floating], integers_as: smallest_float}
    impls: [{backend: any, call: "xp:cbrt"}]
  backward:
    x_grad: out_grad / (3 * out * out)
  samples: {x: nonzero}
  lower: phi.compiler.lowerings.functions:cbrt

- op: exp2
  doc: Raise 2 to each element.
  example: |
    >>> phi.exp2([3.0])
    array([8.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:exp2"}]}
  backward:
    x_grad: out_grad * conj(out) * log(2.0)
  lower: phi.compiler.lowerings.functions:exp2

- op: expm1
  doc: Take `exp(x) - 1`, accurately near 0.
  example: |
    >>> phi.expm1([1e-20])
    array([1.e-20])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "phi.backends.common.elementwise:expm1"}]}
  backward:
    x_grad: out_grad * exp(conj(x))
  lower: phi.compiler.lowerings.functions:expm1

- op: log2
  doc: Take the logarithm to base 2.
  example: |
    >>> phi.log2([8.0])
    array([3.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:log2"}]}
  backward:
    x_grad: out_grad / conj(x) / log(2.0)
  samples: {x: positive}
  lower: phi.compiler.lowerings.functions:log2

- op: log10
  doc: Take the logarithm to base 10.
  example: |
    >>> phi.log10([100.0])
    array([2.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:log10"}]}
  backward:
    x_grad: out_grad / conj(x) / log(10.0)
  samples: {x: positive}
  lower: phi.compiler.lowerings.functions:log10

- op: log1p
  doc: Take `log(1 + x)`, accurately near 0.
  example: |
    >>> phi.log1p([1e-20])
    array([1.e-20])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:log1p"}]}
  backward:
    x_grad: out_grad / (1 + conj(x))
  samples: {x: positive}
  lower: phi.compiler.lowerings.functions:log1p

- op: logaddexp
  doc: Take `log(exp(x) + exp(y))` without overflow.
  example: |
    >>> phi.logaddexp([1000.0], -np.inf)
    array([1000.])
  <<: *binary
  kernel: {<<: *real_ufunc, impls: [{backend: any, call: "xp:logaddexp"}]}
  backward:
    tied: isinf(x) & (x == y)
    lead: where(tied, 0, x) - where(tied, 0, y)
    x_grad: out_grad * sigmoid(lead)
    y_grad: out_grad * sigmoid(-lead)
  lower: phi.compiler.lowerings.functions:logaddexp

- op: hypot
  doc: Take `sqrt(x**2 + y**2)` without overflow. The gradient at the origin is 0.
  example: |
    >>> phi.hypot([3.0], 4)
    array([5.])
  <<: *binary
  kernel: {<<: *real_ufunc, impls: [{backend: any, call: "xp:hypot"}]}
  backward:
    is_zero: out == 0
    length: where(is_zero, 1, out)
    x_grad: at_kink(out_grad * (x / length), out_grad, x, is_zero)
    y_grad: at_kink(out_grad * (y / length), out_grad, y, is_zero)
  samples: {x: nonzero}
  lower: phi.compiler.lowerings.functions:hypot

- op: copysign
  doc: Give `x` the sign bit of `y`. The gradient is 0 for `y`, and for `x` at 0.
  example: |
    >>> phi.copysign([1.0, -2.0], [-0.0, 3.0])
    array([-1.,  2.])
  <<: *binary
  kernel: {<<: *real_ufunc, impls: [{backend: any, call: "xp:copysign"}]}
  backward:
    x_grad: at_kink(out_grad * (sign(x) * sign(out)), out_grad, x, x == 0)
    y_grad: 0
  samples: {x: nonzero, y: nonzero}
  lower: phi.compiler.lowerings.arithmetic:copysign

- op: nextafter
  doc: Take the nearest other number of the dtype from `x` towards `y`. The gradient is that of `x`.
  example: |
    >>> phi.nextafter([1.0], 2.0) - 1
    array([2.22044605e-16])
  <<: *binary
  kernel:
    <<: *real_ufunc
    impls: [{backend: any, call: "phi.backends.common.elementwise:nextafter", dtypes: [half, bfloat16, floating]}]
  backward:
    x_grad: out_grad
    y_grad: 0
  lower: phi.compiler.lowerings.functions:nextafter

- op: sin
  doc: Take the sine.
  example: |
    >>> phi.sin([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:sin"}]}
  backward:
    x_grad: out_grad * cos(conj(x))
  lower: phi.compiler.lowerings.functions:sin

- op: cos
  doc: Take the cosine.
  example: |
    >>> phi.cos([0.0])
    array([1.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:cos"}]}
  backward:
    x_grad: -out_grad * sin(conj(x))
  lower: phi.compiler.lowerings.functions:cos

- op: tan
  doc: Take the tangent.
  example: |
    >>> phi.tan([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:tan"}]}
  backward:
    x_grad: out_grad * (1 + square(conj(out)))
  samples: {x: "between(-0.8, 0.8)"}
  lower: phi.compiler.lowerings.functions:tan

- op: asin
  doc: Take the inverse sine.
  example: |
    >>> phi.asin([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:arcsin"}]}
  backward:
    x_grad: out_grad / (sqrt(1 - conj(x)) * sqrt(1 + conj(x)))
  samples: {x: "between(-0.8, 0.8)"}
  lower: phi.compiler.lowerings.functions:asin

- op: acos
  doc: Take the inverse cosine.
  example: |
    >>> phi.acos([1.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:arccos"}]}
  backward:
    x_grad: -out_grad / (sqrt(1 - conj(x)) * sqrt(1 + conj(x)))
  samples: {x: "between(-0.8, 0.8)"}
  lower: phi.compiler.lowerings.functions:acos

- op: atan
  doc: Take the inverse tangent.
  example: |
    >>> phi.atan([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:arctan"}]}
  backward:
    is_real: x.dtype.kind == "f"  # then x * x, which can overflow, is avoided
    first: hypot(x, 1) if is_real else 1 + 1j * conj(x)
    x_grad: out_grad / first / (first if is_real else 1 - 1j * conj(x))
  samples: {x: "between(-0.8, 0.8)"}
  lower: phi.compiler.lowerings.functions:atan

- op: atan2
  doc: Take the angle of the point `(y, x)`, as `arctan(x / y)` in the right quadrant.
  arg_docs: {x: The vertical coordinate., y: The horizontal coordinate., out: The angle in radians.}
  example: |
    >>> phi.atan2([0.0], 1.0)
    array([0.])
  <<: *binary
  kernel: {<<: *real_ufunc, impls: [{backend: any, call: "xp:arctan2"}]}
  backward:
    distance: hypot(x, y)
    is_zero: distance == 0
    length: where(is_zero, 1, distance)
    x_grad: at_kink(out_grad * (y / length) / length, out_grad, x, is_zero)
    y_grad: at_kink(-out_grad * (x / length) / length, out_grad, y, is_zero)
  samples: {x: nonzero}
  lower: phi.compiler.lowerings.functions:atan2

- op: sinh
  doc: Take the hyperbolic sine.
  example: |
    >>> phi.sinh([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:sinh"}]}
  backward:
    x_grad: out_grad * cosh(conj(x))
  lower: phi.compiler.lowerings.functions:sinh

- op: cosh
  doc: Take the hyperbolic cosine.
  example: |
    >>> phi.cosh([0.0])
    array([1.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:cosh"}]}
  backward:
    x_grad: out_grad * sinh(conj(x))
  lower: phi.compiler.lowerings.functions:cosh

- op: tanh
  doc: Take the hyperbolic tangent.
  example: |
    >>> phi.tanh([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:tanh"}]}
  backward:
    # 1 - out^2 would round to 0 in the tails.
    tails: 4 * sigmoid(2 * x) * sigmoid(-2 * x) if x.dtype.kind == "f" else None
    x_grad: out_grad * (1 - square(conj(out)) if tails is None else tails)
  samples: {x: "between(-0.8, 0.8)"}
  lower: phi.compiler.lowerings.functions:tanh

- op: asinh
  doc: Take the inverse hyperbolic sine.
  example: |
    >>> phi.asinh([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:arcsinh"}]}
  backward:
    x_grad: out_grad / (hypot(x, 1) if x.dtype.kind == "f" else cosh(conj(out)))
  samples: {x: "between(-0.8, 0.8)"}
  lower: phi.compiler.lowerings.functions:asinh

- op: acosh
  doc: Take the inverse hyperbolic cosine.
  example: |
    >>> phi.acosh([1.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:arccosh"}]}
  backward:
    x_grad: out_grad / (sqrt(conj(x) - 1) * sqrt(conj(x) + 1))
  samples: {x: "between(2, 3)"}
  lower: phi.compiler.lowerings.functions:acosh

- op: atanh
  doc: Take the inverse hyperbolic tangent.
  example: |
    >>> phi.atanh([0.0])
    array([0.])
  <<: *unary
  kernel: {<<: *ufunc, impls: [{backend: any, call: "xp:arctanh"}]}
  backward:
    x_grad: out_grad / (1 - conj(x)) / (1 + conj(x))
  samples: {x: "between(-0.8, 0.8)"}
  lower: phi.compiler.lowerings.functions:atanh

- op: sigmoid
  doc: Take `1 / (1 + exp(-x))` without overflow.
  example: |
    >>> phi.sigmoid([-1000.0, 0.0])
    array([0. , 0.5])
  <<: *unary
  kernel:
    <<: *real_ufunc
    impls: [{backend: any, call: "phi.backends.common.elementwise:sigmoid"}]
  backward:
    x_grad: out_grad * out * sigmoid(-x)
  reference: scipy.special:expit
  lower: phi.compiler.lowerings.functions:sigmoid

- op: relu
  doc: Take `maximum(x, 0)`. The gradient at zero is 0.
  example: |
    >>> phi.relu([-1.0, 2.0])
    array([0., 2.])
  <<: *unary
  kernel: {dtypes: [integer, half, bfloat16, floating]}
  invoke: maximum(x, 0)
  backward:
    x_grad: where(x <= 0, 0, out_grad)
  samples: {x: nonzero}

- op: softplus
  doc: Take `log(1 + exp(x))` without overflow.
  example: |
    >>> phi.softplus([-1000.0, 1000.0])
    array([   0., 1000.])
  <<: *unary
  kernel: *real_ufunc
  invoke: logaddexp(x, 0)
  backward:
    x_grad: out_grad * sigmoid(x)

- op: gelu
  doc: |
    Multiply `x` by the probability that a standard normal number is below it.

    With `approximate`, that is taken as $(1 + \tanh(\sqrt{2 / \pi} (x + 0.044715 x^3))) / 2$.
  arg_docs: {approximate: Whether to use the formula with tanh.}
  example: |
    >>> phi.gelu([-1.0, 0.0, 1.0]).round(4)
    array([-0.1587,  0.    ,  0.8413])
  <<: *unary
  args: (Tensor x, bool approximate = false)
  kernel: *real_ufunc
  invoke: phi.composites.activations:gelu

- op: erf
  doc: Take the error function.
  example: |
    >>> phi.erf([0.0])
    array([0.])
  <<: *unary
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: [cpu, gpu], call: "phi.backends.common.special:erf"}]
  backward:
    bell: &bell exp(-square(clip(x, -30, 30))) * (2 / sqrt(pi))
    x_grad: out_grad * bell
  lower: phi.compiler.lowerings.functions:erf

- op: erfc
  doc: Take `1 - erf(x)`, accurately for large `x`.
  example: |
    >>> phi.erfc([0.0])
    array([1.])
  <<: *unary
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: [cpu, gpu], call: "phi.backends.common.special:erfc"}]
  backward:
    bell: *bell
    x_grad: -out_grad * bell
  lower: phi.compiler.lowerings.functions:erfc

- op: lgamma
  doc: Take the logarithm of the size of the gamma function.
  example: |
    >>> phi.lgamma([1.0, 2.0])
    array([0., 0.])
  <<: *unary
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: [cpu, gpu], call: "phi.backends.common.special:lgamma"}]
  backward:
    x_grad: out_grad * digamma(x)
  samples: {x: positive}
  lower: phi.compiler.lowerings.functions:lgamma

- op: digamma
  doc: Take the derivative of `lgamma`.
  example: |
    >>> phi.digamma([1.0]).round(4)
    array([-0.5772])
  <<: *unary
  kernel: {dtypes: [half, bfloat16, floating]}
  invoke: polygamma(x, 0)
  samples: {x: positive}

- op: polygamma
  doc: Take the derivative of order `n` of `digamma`.
  arg_docs: {n: The order of the derivative.}
  example: |
    >>> phi.polygamma([1.0], 1).round(4)
    array([1.6449])
  <<: *unary
  args: (Tensor x, int n)
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: [cpu, gpu], call: "phi.backends.common.special:polygamma"}]
  backward:
    x_grad: out_grad * polygamma(x, n + 1)
  samples: {x: "between(1, 3)", n: [0, 1, 2]}
  lower: phi.compiler.lowerings.functions:polygamma

- op: abs
  doc: |
    Take the absolute value, which is real for complex input.

    At 0 the gradient is 0. Higher derivatives there are NaN, unless the loss is linear in the result.
  example: |
    >>> phi.abs([3 + 4j, -2])
    array([5., 2.])
  <<: &to_real
    <<: *unary
    infer_meta: {shape: (...) -> (...), dtype: {out: real}}
  kernel: &absolute {dtypes: *all, impls: [{backend: any, call: "xp:absolute"}]}
  backward:
    x_grad: at_kink(out_grad * sign(x), out_grad, x, x == 0)
  samples: {x: nonzero}
  lower: phi.compiler.lowerings.arithmetic:abs_

- op: abs_unmarked
  doc: Take `abs` with no kink marked, for a norm, which knows where its own kinks are.
  internal: true
  <<: *to_real
  kernel: *absolute
  backward:
    x_grad: out_grad * sign(x)
  samples: {x: nonzero}
  lower: phi.compiler.lowerings.arithmetic:abs_

# The chain rule cannot see that a square smooths a kink, so a second derivative there would be a
# plausible wrong number. These ops make it NaN. They stay linear in gradients and tangents,
# and leave first orders alone, because only a derivative for `x` meets the NaN.
- op: mark_kink
  doc: Return `x`, of which what follows has a kink where `mask` is true.
  internal: true
  view: (x -> out)
  <<: &kink
    args: (Tensor x, Tensor mask)
    input_dtypes: {mask: bool}
    output: Tensor
    infer_meta: {shape: "(...), (...) -> (...)"}
    kernel:
      dtypes: *floats
      impls: [{backend: any, call: "phi.backends.common.elementwise:first_input"}]
    samples: {mask: "between(0, 0)"}
  backward:
    x_grad: kink_gradient(out_grad, x, mask)
  lower: phi.compiler.lowerings.shapes:expand

- op: at_kink
  doc: Return `v`, which `out_grad` gives `x`, as a `kink_gradient` unless `out_grad` is constant.
  internal: true
  <<: *kink
  args: (Tensor v, Tensor out_grad, Tensor x, Tensor mask)
  view: (v -> out)
  infer_meta: {shape: "(...), (...), (...), (...) -> (...)"}
  invoke: phi.rules.kinks:at_kink
  lower: phi.compiler.lowerings.shapes:expand

- op: kink_gradient
  doc: Return `v`, a gradient or a tangent of `x`, whose own derivative is unknown at `mask`.
  internal: true
  <<: *kink
  args: (Tensor v, Tensor x, Tensor mask, bool is_tangent = false)
  view: (v -> out)
  infer_meta: &three_operands {shape: "(...), (...), (...) -> (...)"}
  backward:
    v_grad: kink_gradient(out_grad, x, mask, not is_tangent)
    # A zero tangent does not move the kink, but a zero gradient may hide a square.
    x_grad: kink_nan(v, x + out_grad, mask) if is_tangent else kink_nan(out_grad, x, mask)
  lower: phi.compiler.lowerings.shapes:expand

- op: kink_nan
  doc: Give NaN where the tangent `v` moves an element of `mask`, else 0. So do its derivatives.
  internal: true
  <<: *kink
  args: (Tensor v, Tensor x, Tensor mask)
  infer_meta: *three_operands
  kernel:
    dtypes: *floats
    impls: [{backend: any, call: "phi.backends.common.elementwise:kink_nan"}]
  backward:
    v_grad: kink_nan(out_grad, x, mask)
    x_grad: kink_nan(out_grad, x, mask & (v != 0))
  lower: phi.compiler.lowerings.arithmetic:kink_nan

- op: real
  doc: Take the real part. A real array is its own.
  example: |
    >>> phi.real([1 + 2j])
    array([1.])
  <<: *to_real
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:real"}]}
  backward:
    x_grad: out_grad
  lower: phi.compiler.lowerings.arithmetic:real

- op: imag
  doc: Take the imaginary part, which is zero for a real array.
  example: |
    >>> phi.imag([1 + 2j])
    array([2.])
  <<: *to_real
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:imag"}]}
  backward:
    x_grad: complex(0, out_grad)
  lower: phi.compiler.lowerings.arithmetic:imag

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
      - {backend: any, call: "xp:copy", dtypes: &reals [bool, integer, half, bfloat16, floating]}
  backward:
    x_grad: conj(out_grad)
  lower: phi.compiler.lowerings.arithmetic:conj

- op: angle
  doc: Take the angle of a complex number. The gradient at 0 is 0.
  example: |
    >>> phi.angle([1j, 1]) / np.pi
    array([0.5, 0. ])
  <<: *to_real
  kernel: {<<: *ufunc, impls: [{backend: any, call: "phi.backends.common.elementwise:angle"}]}
  backward:
    is_zero: x == 0
    x_grad: at_kink(out_grad * 1j * sign(x) / where(is_zero, 1, abs(x)), out_grad, x, is_zero)
  samples: {x: positive}
  lower: phi.compiler.lowerings.functions:angle

- op: sign
  doc: Take `x / abs(x)`, which for a real number is -1 or 1, and 0 at 0.
  example: |
    >>> phi.sign([-2.0, 0.0, 3.0])
    array([-1.,  0.,  1.])
  <<: *unary
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:sign"}]}
  backward:
    across: out_grad - out * (conj(out) * out_grad).real if x.dtype.kind == "c" else None
    scale: (x != 0) / where(x == 0, 1, abs(x)) if across is not None else None
    x_grad: across * scale if across is not None else None
  samples: {x: nonzero}
  lower: phi.compiler.lowerings.arithmetic:sign

- op: floor
  doc: Round down.
  example: |
    >>> phi.floor([-1.5, 1.5])
    array([-2.,  1.])
  <<: *unary
  kernel:
    impls:
      - {backend: any, call: "xp:floor", dtypes: [half, bfloat16, floating]}
      - &whole {backend: any, call: "xp:copy", dtypes: [bool, integer]}
  backward: *constant
  samples: {x: "between(0.6, 0.9)"}
  lower: phi.compiler.lowerings.arithmetic:floor

- op: ceil
  doc: Round up.
  example: |
    >>> phi.ceil([-1.5, 1.5])
    array([-1.,  2.])
  <<: *unary
  kernel:
    impls:
      - {backend: any, call: "xp:ceil", dtypes: [half, bfloat16, floating]}
      - *whole
  backward: *constant
  samples: {x: "between(0.6, 0.9)"}
  lower: phi.compiler.lowerings.arithmetic:ceil

- op: trunc
  doc: Round towards zero.
  example: |
    >>> phi.trunc([-1.5, 1.5])
    array([-1.,  1.])
  <<: *unary
  kernel:
    impls:
      - {backend: any, call: "xp:trunc", dtypes: [half, bfloat16, floating]}
      - *whole
  backward: *constant
  samples: {x: "between(0.6, 0.9)"}
  lower: phi.compiler.lowerings.arithmetic:trunc

- op: round
  doc: Round to some decimals. A half goes to the even neighbour.
  arg_docs: {decimals: The digits to keep after the point. It may be negative.}
  example: |
    >>> phi.round([0.5, 1.5, 2.567], 0)
    array([0., 2., 3.])
  <<: *unary
  args: (Tensor x, int decimals = 0)
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "phi.backends.common.elementwise:round_"}]}
  backward: *constant
  samples: {x: "between(0.66, 0.74)", decimals: [0, 1]}
  lower: phi.compiler.lowerings.arithmetic:round_

- op: floor_divide
  doc: Divide and round down, as `x // y` does.
  example: |
    >>> phi.floor_divide([7, -7], 2)
    array([ 3, -4])
  <<: *binary
  kernel:
    dtypes: [integer, half, bfloat16, floating]
    impls: [{backend: any, call: "phi.backends.common.elementwise:floor_divide"}]
  backward:
    x_grad: 0
    y_grad: 0
  samples: {x: "between(4.2, 5.5)", y: "between(2, 2.05)"}
  lower: phi.compiler.lowerings.arithmetic:floor_divide

- op: remainder
  doc: Take what `floor_divide` leaves, as `x % y` does. It has the sign of `y`.
  example: |
    >>> phi.remainder([7, -7], 4)
    array([3, 1])
  <<: *binary
  kernel:
    dtypes: [integer, half, bfloat16, floating]
    impls: [{backend: any, call: "phi.backends.common.elementwise:remainder"}]
  backward:
    x_grad: out_grad
    y_grad: -out_grad * (x // y)
  samples: {x: "between(4.2, 5.5)", y: "between(2, 2.05)"}
  lower: phi.compiler.lowerings.arithmetic:remainder

- op: maximum
  doc: Take the larger of two, or NaN if either is. A tie shares the gradient.
  example: |
    >>> phi.maximum([1, 3], 2)
    array([2, 3])
  <<: *binary
  kernel: {dtypes: *reals, impls: [{backend: any, call: "xp:maximum"}]}
  backward:
    shared: where(x == y, out_grad * 0.5, out_grad)
    x_grad: where(x < y, 0, shared)
    y_grad: where(y < x, 0, shared)
  lower: phi.compiler.lowerings.arithmetic:maximum

- op: minimum
  doc: Take the smaller of two, or NaN if either is. A tie shares the gradient.
  example: |
    >>> phi.minimum([1, 3], 2)
    array([1, 2])
  <<: *binary
  kernel: {dtypes: *reals, impls: [{backend: any, call: "xp:minimum"}]}
  backward:
    shared: where(x == y, out_grad * 0.5, out_grad)
    x_grad: where(x > y, 0, shared)
    y_grad: where(y > x, 0, shared)
  lower: phi.compiler.lowerings.arithmetic:minimum

- op: clip
  doc: Limit `x` to lie between `min` and `max`, either of which may be None. A tie shares the gradient.
  arg_docs: {min: The lower bound., max: The upper bound.}
  example: |
    >>> phi.clip([1, 5, 9], 2, 6)
    array([2, 5, 6])
  args: (Tensor x, Tensor min = None, Tensor max = None)
  output: Tensor
  infer_meta: {shape: "(...), (...), (...) -> (...)"}
  kernel: {dtypes: *reals}
  adapt: phi.composites.arguments:clip
  invoke: phi.composites.arrays:clip

- op: complex
  doc: Make complex numbers from their real and imaginary parts.
  arg_docs: {real: The real parts., imag: The imaginary parts.}
  example: |
    >>> phi.complex([1.0, 2.0], 3.0)
    array([1.+3.j, 2.+3.j])
  args: (Tensor real, Tensor imag)
  output: Tensor
  infer_meta: {shape: "(...), (...) -> (...)", dtype: {out: complex}}
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: any, call: "phi.backends.common.elementwise:complex_from_parts"}]
  backward:
    real_grad: out_grad.real
    imag_grad: out_grad.imag
  lower: phi.compiler.lowerings.arithmetic:complex_

- op: cast
  doc: Convert to another dtype. A complex number that becomes real keeps its real part.
  arg_docs: {dtype: The dtype of the result.}
  example: |
    >>> phi.cast([1.5, 2.5], "float32")
    array([1.5, 2.5], dtype=float32)
  args: (Tensor x, DataType dtype)
  output: Tensor
  infer_meta: {shape: (...) -> (...), dtype: {out: dtype}}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:cast", dtypes: *all}]}
  backward:
    x_grad: out_grad
  samples: {dtype: [float32, complex128, int32]}
  lower: phi.compiler.lowerings.arithmetic:cast

- op: cast_number
  doc: Convert a traced Python number. As in NumPy, an int must fit an integer dtype.
  internal: true
  args: (Tensor x, DataType dtype)
  output: Tensor
  infer_meta: {shape: (...) -> (...), dtype: {out: dtype}}
  kernel:
    dtypes: *all
    impls: [{backend: any, call: "phi.backends.common.elementwise:cast_number"}]
  backward:
    x_grad: out_grad
  samples: {dtype: [complex128]}
  lower: phi.compiler.lowerings.arithmetic:cast_number

- op: stop_gradient
  doc: Return `x` as a constant, through which no gradient flows.
  example: |
    >>> phi.grad(lambda x: x * phi.stop_gradient(x))(3.0)
    array(3.)
  <<: *unary
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:first_input"}]}
  backward: *constant
  samples: {x: detached}
  lower: phi.compiler.lowerings.shapes:reshape

- op: transfer
  doc: Bring `x` to a device. Dispatch does the copy, and the tape sends the gradient back.
  internal: true
  args: (Tensor x, Place device)
  output: Tensor
  infer_meta: {shape: (...) -> (...)}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.elementwise:first_input"}]}
  backward:
    x_grad: out_grad

- op: where
  doc: Take `x` where `condition` is true, and `y` elsewhere.
  arg_docs: {condition: Where to take `x`., x: The values where it is true., y: The other values.}
  example: |
    >>> phi.where([True, False], [1, 2], 0)
    array([1, 0])
  args: (Tensor condition, Tensor x, Tensor y)
  input_dtypes: {condition: bool}
  output: Tensor
  infer_meta: {shape: "(...), (...), (...) -> (...)"}
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:where"}]}
  backward:
    x_grad: where(condition, out_grad, 0)
    y_grad: where(condition, 0, out_grad)
  lower: phi.compiler.lowerings.arithmetic:where

- family: logic
  doc: Comparisons, and operations on bools and bits. No gradient flows through them.
  arg_docs:
    x: The operand, or the first of two.
    y: The second operand, which broadcasts with `x`.
    out: The result for each element.
  related:
    - [equal, not_equal, less_than, less_equal, greater_than, greater_equal]
    - [bitwise_and, bitwise_or, bitwise_xor, bitwise_not, bitwise_left_shift, bitwise_right_shift]
    - [logical_and, logical_or, logical_xor, logical_not, any, all]
    - [isnan, isinf, isfinite]

- op: equal
  doc: Compare, as `x == y` does.
  example: |
    >>> phi.equal([1, 2], 2)
    array([False,  True])
  <<: &comparison
    <<: *binary
    infer_meta: {shape: "(...), (...) -> (...)", dtype: {out: bool}}
  kernel: {dtypes: *all, integers_as: exact, impls: [{backend: any, call: "xp:equal"}]}
  lower: phi.compiler.lowerings.arithmetic:equal

- op: not_equal
  doc: Compare, as `x != y` does.
  example: |
    >>> phi.not_equal([1, 2], 2)
    array([ True, False])
  <<: *comparison
  kernel: {dtypes: *all, integers_as: exact, impls: [{backend: any, call: "xp:not_equal"}]}
  lower: phi.compiler.lowerings.arithmetic:not_equal

- op: less_than
  doc: Compare, as `x < y` does.
  example: |
    >>> phi.less_than([1, 2], 2)
    array([ True, False])
  <<: *comparison
  kernel: {dtypes: *reals, integers_as: exact, impls: [{backend: any, call: "xp:less"}]}
  lower: phi.compiler.lowerings.arithmetic:less_than

- op: less_equal
  doc: Compare, as `x <= y` does.
  example: |
    >>> phi.less_equal([2, 3], 2)
    array([ True, False])
  <<: *comparison
  kernel: {dtypes: *reals, integers_as: exact, impls: [{backend: any, call: "xp:less_equal"}]}
  lower: phi.compiler.lowerings.arithmetic:less_equal

- op: greater_than
  doc: Compare, as `x > y` does.
  example: |
    >>> phi.greater_than([2, 3], 2)
    array([False,  True])
  <<: *comparison
  kernel: {dtypes: *reals, integers_as: exact, impls: [{backend: any, call: "xp:greater"}]}
  lower: phi.compiler.lowerings.arithmetic:greater_than

- op: greater_equal
  doc: Compare, as `x >= y` does.
  example: |
    >>> phi.greater_equal([1, 2], 2)
    array([False,  True])
  <<: *comparison
  kernel: {dtypes: *reals, integers_as: exact, impls: [{backend: any, call: "xp:greater_equal"}]}
  lower: phi.compiler.lowerings.arithmetic:greater_equal

- op: bitwise_and
  doc: Combine bits or bools, as `x & y` does.
  example: |
    >>> phi.bitwise_and([6, 5], 3)
    array([2, 1])
  <<: *binary
  kernel: {dtypes: &bits [bool, integer], impls: [{backend: any, call: "xp:bitwise_and"}]}
  lower: phi.compiler.lowerings.arithmetic:bitwise_and

- op: bitwise_or
  doc: Combine bits or bools, as `x | y` does.
  example: |
    >>> phi.bitwise_or([4, 5], 2)
    array([6, 7])
  <<: *binary
  kernel: {dtypes: *bits, impls: [{backend: any, call: "xp:bitwise_or"}]}
  lower: phi.compiler.lowerings.arithmetic:bitwise_or

- op: bitwise_not
  doc: Invert bits or bools, as `~x` does.
  example: |
    >>> phi.bitwise_not([True, False])
    array([False,  True])
  <<: *unary
  kernel: {dtypes: *bits, impls: [{backend: any, call: "xp:invert"}]}
  lower: phi.compiler.lowerings.arithmetic:bitwise_not

- op: bitwise_xor
  doc: Combine bits or bools, as `x ^ y` does.
  example: |
    >>> phi.bitwise_xor([6, 5], 3)
    array([5, 6])
  <<: *binary
  kernel: {dtypes: *bits, impls: [{backend: any, call: "xp:bitwise_xor"}]}
  lower: phi.compiler.lowerings.arithmetic:bitwise_xor

- op: bitwise_left_shift
  doc: Shift bits, as `x << y` does.
  example: |
    >>> phi.bitwise_left_shift([1, 3], 2)
    array([ 4, 12])
  <<: *binary
  kernel:
    dtypes: [integer]
    impls: [{backend: any, call: "phi.backends.common.elementwise:left_shift"}]
  lower: phi.compiler.lowerings.arithmetic:bitwise_left_shift

- op: bitwise_right_shift
  doc: Shift bits, as `x >> y` does.
  example: |
    >>> phi.bitwise_right_shift([4, -13], 2)
    array([ 1, -4])
  <<: *binary
  kernel:
    dtypes: [integer]
    impls: [{backend: any, call: "phi.backends.common.elementwise:right_shift"}]
  lower: phi.compiler.lowerings.arithmetic:bitwise_right_shift

- op: logical_and
  doc: Tell where both are non-zero.
  example: |
    >>> phi.logical_and([0, 2], True)
    array([False,  True])
  <<: *comparison
  kernel:
    dtypes: *all
    impls: [{backend: any, call: "phi.backends.common.elementwise:logical_and"}]
  lower: phi.compiler.lowerings.arithmetic:logical_and

- op: logical_or
  doc: Tell where either is non-zero.
  example: |
    >>> phi.logical_or([0, 2], True)
    array([ True,  True])
  <<: *comparison
  kernel:
    dtypes: *all
    impls: [{backend: any, call: "phi.backends.common.elementwise:logical_or"}]
  lower: phi.compiler.lowerings.arithmetic:logical_or

- op: logical_xor
  doc: Tell where exactly one is non-zero.
  example: |
    >>> phi.logical_xor([0, 2], True)
    array([ True, False])
  <<: *comparison
  kernel:
    dtypes: *all
    impls: [{backend: any, call: "phi.backends.common.elementwise:logical_xor"}]
  lower: phi.compiler.lowerings.arithmetic:logical_xor

- op: logical_not
  doc: Tell where an element is zero.
  example: |
    >>> phi.logical_not([0, 2])
    array([ True, False])
  <<: &predicate
    <<: *unary
    infer_meta: {shape: (...) -> (...), dtype: {out: bool}}
  kernel:
    dtypes: *all
    impls: [{backend: any, call: "phi.backends.common.elementwise:logical_not"}]
  lower: phi.compiler.lowerings.arithmetic:logical_not

- op: isnan
  doc: Tell where an element is NaN.
  example: |
    >>> phi.isnan([1.0, np.inf, np.nan])
    array([False, False,  True])
  <<: *predicate
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:isnan"}]}
  lower: phi.compiler.lowerings.arithmetic:isnan

- op: isinf
  doc: Tell where an element is infinite.
  example: |
    >>> phi.isinf([1.0, np.inf, np.nan])
    array([False,  True, False])
  <<: *predicate
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:isinf"}]}
  lower: phi.compiler.lowerings.arithmetic:isinf

- op: isfinite
  doc: Tell where an element is neither infinite nor NaN.
  example: |
    >>> phi.isfinite([1.0, np.inf, np.nan])
    array([ True, False, False])
  <<: *predicate
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:isfinite"}]}
  lower: phi.compiler.lowerings.arithmetic:isfinite

- op: signbit
  doc: Tell where the sign bit is set, as it is for negative numbers and -0.0.
  example: |
    >>> phi.signbit([-1.0, -0.0, 0.0])
    array([ True,  True, False])
  <<: *predicate
  kernel: {<<: *real_ufunc, impls: [{backend: any, call: "xp:signbit"}]}
  lower: phi.compiler.lowerings.arithmetic:signbit

- family: reduction
  doc: "`axis` is one axis, several, or None for all. With `keepdim` the reduced axes stay, with size 1."
  arg_docs:
    x: The array.
    axis: The axis or axes to work along. None means all.
    keepdim: Whether the axes that are reduced stay, with size 1.
    ddof: What to take from the number of elements, such as 1 for a sample's variance.
    out: The result, without the axes that are reduced.
  related:
    - [sum, mean, var, std, prod]
    - [sum, prod, cumsum, cumprod, diff]
    - [max, min, argmax, argmin, maximum, minimum]
    - [logsumexp, softmax, log_softmax]
    - [sort, argsort, topk, searchsorted, unique_all]

- op: sum
  doc: Add up the elements along some axes. Bools and small integers are summed in 64 bits.
  example: |
    >>> phi.sum([[1, 2], [3, 4]], axis=0)
    array([4, 6])
  <<: &reduction
    args: (Tensor x, IntArray axis = None, *, bool keepdim = false)
    output: Tensor
    infer_meta: {func: reduce}
    vmap: phi.rules.batching:along_axes
    samples: {axis: [None, 0, -1, "(0, 1)"]}
  infer_meta: {func: reduce_widening}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.reduction:sum_over"}]}
  backward:
    kept: &kept out_grad if keepdim or axis is None else unsqueeze(out_grad, axis)
    x_grad: expand(kept, x.shape)
  lower: phi.compiler.lowerings.reductions:sum_

- op: mean
  doc: Average the elements along some axes. The mean of none is NaN.
  example: |
    >>> phi.mean([[1, 2], [3, 4]], axis=1)
    array([1.5, 3.5])
  <<: *reduction
  kernel: {dtypes: *floats, impls: [{backend: any, call: "phi.backends.common.reduction:mean_over"}]}
  backward:
    kept: *kept
    wide: &wide cast(kept, float32) if x.dtype == float16 or x.dtype == bfloat16 else kept  # a count may not fit
    x_grad: expand(wide * (out.size / max(x.size, 1)), x.shape)
  lower: phi.compiler.lowerings.reductions:mean

- op: prod
  doc: Multiply the elements along some axes. Gradients of every order are right at zeros.
  example: |
    >>> phi.prod([[1, 2], [3, 4]], axis=0)
    array([3, 8])
  <<: *reduction
  infer_meta: {func: reduce_widening}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.reduction:prod_over"}]}
  backward: prod_grad
  lower: phi.compiler.lowerings.reductions:prod

- backward_op: prod_grad
  doc: Each element gets the product of the others, found without dividing.
  args: (Tensor x, Tensor out_grad, IntArray? axis)
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.reduction:prod_grad

- op: max
  doc: Take the largest element along some axes, or NaN if there is one. Ties share the gradient.
  example: |
    >>> phi.max([[1, 5], [3, 4]], axis=1)
    array([5, 4])
  <<: &extreme
    <<: *reduction
    infer_meta: {func: reduce_nonempty}
    backward:
      kept: *kept
      best: out if keepdim or axis is None else unsqueeze(out, axis)
      wins: (x == best) | isnan(x)
      wide: *wide
      x_grad: where(wins, wide / cast(sum(wins, axis, keepdim=True), wide.dtype), 0)
    samples: {x: distinct, axis: [None, 0, "(0, -1)"]}
  kernel: {dtypes: *reals, impls: [{backend: any, call: "phi.backends.common.reduction:max_over"}]}
  lower: phi.compiler.lowerings.reductions:max_

- op: min
  doc: Take the smallest element along some axes, or NaN if there is one. Ties share the gradient.
  example: |
    >>> phi.min([[1, 5], [3, 4]], axis=1)
    array([1, 3])
  <<: *extreme
  kernel: {dtypes: *reals, impls: [{backend: any, call: "phi.backends.common.reduction:min_over"}]}
  lower: phi.compiler.lowerings.reductions:min_

- op: var
  doc: Average the squared distances from the mean, dividing by their number less `ddof`.
  example: |
    >>> phi.var([1.0, 3.0], ddof=1)
    array(2.)
  <<: &spread
    args: (Tensor x, IntArray axis = None, *, float ddof = 0, bool keepdim = false)
    output: Tensor
    infer_meta: {func: reduce_to_real, param: [x, axis, keepdim]}
    kernel: {dtypes: *floats}
    samples: {x: "distinct (3, 4)", axis: [None, -1], ddof: [0, 1]}
  invoke: phi.composites.norms:var

- op: std
  doc: Take the square root of `var`, without overflow. The gradient at equal elements is zero.
  example: |
    >>> phi.std([1.0, 3.0])
    array(1.)
  <<: *spread
  invoke: phi.composites.norms:std

- op: logsumexp
  doc: Take `log(sum(exp(x)))` along some axes, without overflow.
  example: |
    >>> phi.logsumexp([1000.0, -np.inf])
    array(1000.)
  <<: *reduction
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: any, call: "phi.backends.common.reduction:logsumexp"}]
  backward:
    kept: *kept
    x_grad: kept * softmax(x, axis)
  lower: phi.compiler.lowerings.reductions:logsumexp

- op: softmax
  doc: Take `exp(x)`, scaled to sum to 1 along some axes. Tied infinities share equally.
  arg_docs: {axis: The axes along which the results sum to 1., out: The probabilities.}
  example: |
    >>> phi.softmax([1000.0, 1000.0, -np.inf])
    array([0.5, 0.5, 0. ])
  <<: &normalising
    args: (Tensor x, IntArray? axis = -1)
    output: Tensor
    infer_meta: {func: along_axes}
    vmap: phi.rules.batching:along_axes
    samples: {axis: [-1, 0, None]}
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: any, call: "phi.backends.common.reduction:softmax"}]
  backward:
    x_grad: out * (out_grad - sum(out_grad * out, axis, keepdim=True))
  lower: phi.compiler.lowerings.reductions:softmax

- op: log_softmax
  doc: Take the logarithm of `softmax`, without underflow.
  arg_docs: {axis: The axes along which the probabilities sum to 1., out: Their logarithms.}
  example: |
    >>> phi.log_softmax([0.0, -1000.0])
    array([    0., -1000.])
  <<: *normalising
  kernel:
    dtypes: [half, bfloat16, floating]
    impls: [{backend: any, call: "phi.backends.common.reduction:log_softmax"}]
  backward:
    is_half: x.dtype == float16 or x.dtype == bfloat16
    wide: cast(out_grad, float32) if is_half else out_grad
    x_grad: wide - exp(cast(out, float32) if is_half else out) * sum(wide, axis, keepdim=True)
  lower: phi.compiler.lowerings.reductions:log_softmax

- op: cumsum
  doc: Take running sums along an axis, or of the flattened array if that is None.
  arg_docs: {axis: The axis to run along. None flattens `x`., out: The running sums.}
  example: |
    >>> phi.cumsum([1, 2, 3])
    array([1, 3, 6])
  <<: &running
    args: (Tensor x, int axis = None)
    output: Tensor
    infer_meta: {func: scan}
    vmap: phi.rules.batching:along_axis_or_flat
    samples: {axis: [None, 0, -1]}
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "phi.backends.common.accumulation:cumsum"}
      - backend: gpu
        call: phi.backends.gpu.rows.kernels:cumsum_rows
        when: phi.backends.gpu.rows.kernels:scans_by_warps
        dtypes: [floating]
        priority: 3
  backward:
    x_grad: reshape(flip(cumsum(flip(out_grad, axis), axis), axis), x.shape)
  lower: phi.compiler.lowerings.reductions:cumsum

- op: cumprod
  doc: Take running products, as `cumsum` does sums. Gradients of every order are right at zeros.
  arg_docs: {axis: The axis to run along. None flattens `x`., out: The running products.}
  example: |
    >>> phi.cumprod([1, 2, 3])
    array([1, 2, 6])
  <<: *running
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "phi.backends.common.accumulation:cumprod"}
      - backend: gpu
        call: phi.backends.gpu.rows.kernels:cumprod_rows
        when: phi.backends.gpu.rows.kernels:scans_by_warps
        dtypes: [floating]
        priority: 3
  backward:
    along: 0 if axis is None else axis
    rows: moveaxis(reshape(x, out_grad.shape), along, -1)
    pulled: cumprod_derivative(conj(rows), moveaxis(out_grad, along, -1), True)
    x_grad: reshape(moveaxis(pulled, -1, along), x.shape)
  lower: phi.compiler.lowerings.reductions:cumprod

- op: cumprod_derivative
  doc: Multiply `v` by the Jacobian of `cumprod` at `x`, or by its transpose.
  internal: true
  args: (Tensor x, Tensor v, bool transposed)
  output: Tensor
  infer_meta: {shape: "(..., n), (..., n) -> (..., n)"}
  kernel:
    dtypes: *floats
    impls:
      - {backend: any, call: "phi.backends.common.products:cumprod_derivative"}
      - backend: gpu
        call: phi.backends.gpu.rows.kernels:cumprod_derivative_rows
        when: phi.backends.gpu.rows.kernels:suits_warps
        dtypes: [floating]
        priority: 3
  backward:
    weights: v if transposed else conj(out_grad)
    x_grad: cumprod_curvature(x, weights, out_grad if transposed else conj(v))
    v_grad: cumprod_derivative(conj(x), out_grad, not transposed)
  samples: {x: (5), v: "(2, 5)"}
  lower: phi.compiler.lowerings.scaling:cumprod_derivative

- op: cumprod_curvature
  doc: Pull `v` back to `x` through `cumprod_derivative(x, weights, True)`.
  internal: true
  args: (Tensor x, Tensor weights, Tensor v)
  output: Tensor
  infer_meta: {shape: "(..., n), (..., n), (..., n) -> (..., n)"}
  kernel: {dtypes: *floats}
  invoke: phi.rules.reduction:cumprod_curvature
  samples: {x: (3), weights: "(2, 3)", v: (3)}

- op: diff
  doc: Subtract each element from the next along an axis, `n` times over. For bools, tell if they differ.
  arg_docs:
    n: How many times to take differences.
    axis: The axis to run along.
    out: The differences, of which there are `n` fewer.
  example: |
    >>> phi.diff([1, 4, 9])
    array([3, 5])
  args: (Tensor x, int n = 1, int axis = -1)
  output: Tensor
  infer_meta: {func: diff}
  kernel: {dtypes: *all}
  invoke: phi.composites.arrays:diff
  samples: {x: "(2, 4)", n: [1, 3], axis: [-1, 0]}
  reference: numpy:diff

- op: argmax
  doc: Find the first largest element, or first NaN, along an axis or in the flattened array.
  arg_docs: {axis: The axis to search. None flattens `x`., out: The position of the largest.}
  example: |
    >>> phi.argmax([1, 5, 5])
    array(1)
  <<: &locating
    args: (Tensor x, int axis = None, *, bool keepdim = false)
    output: Tensor
    infer_meta: {func: locate}
    vmap: phi.rules.batching:along_axis_or_flat
    samples: {axis: [None, 0, -1]}
  kernel: {dtypes: *reals, impls: [{backend: any, call: "phi.backends.common.reduction:argmax"}]}
  lower: phi.compiler.lowerings.reductions:argmax

- op: argmin
  doc: Find the first smallest element, or first NaN, along an axis or in the flattened array.
  arg_docs: {axis: The axis to search. None flattens `x`., out: The position of the smallest.}
  example: |
    >>> phi.argmin([3, 1, 1])
    array(1)
  <<: *locating
  kernel: {dtypes: *reals, impls: [{backend: any, call: "phi.backends.common.reduction:argmin"}]}
  lower: phi.compiler.lowerings.reductions:argmin

- op: any
  doc: Tell whether any element along some axes is non-zero.
  example: |
    >>> phi.any([[0, 1], [0, 0]], axis=1)
    array([ True, False])
  <<: *reduction
  infer_meta: {func: reduce_to_bool}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.reduction:any_over"}]}
  lower: phi.compiler.lowerings.reductions:any_

- op: all
  doc: Tell whether every element along some axes is non-zero.
  example: |
    >>> phi.all([[0, 1], [1, 1]], axis=1)
    array([False,  True])
  <<: *reduction
  infer_meta: {func: reduce_to_bool}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.reduction:all_over"}]}
  lower: phi.compiler.lowerings.reductions:all_

- op: sort
  doc: |
    Sort along an axis, or the flattened array if that is None, with NaN last.

    Each element's gradient follows it. Tied elements keep their order, so that a smooth loss of
    the sorted values has the right gradients of every order.
  arg_docs: {axis: The axis to sort. None flattens `x`., out: The elements in ascending order.}
  example: |
    >>> phi.sort([3, 1, 2])
    array([1, 2, 3])
  <<: &sorting
    args: (Tensor x, int? axis = -1)
    output: Tensor
    vmap: phi.rules.batching:along_axis_or_flat
    samples: {x: distinct, axis: [-1, 0, None]}
  infer_meta: {func: sort}
  kernel:
    dtypes: *reals
    impls:
      - {backend: any, call: "xp:sort"}
      - backend: gpu
        call: phi.backends.gpu.rows.kernels:sort_rows
        when: phi.backends.gpu.rows.kernels:sorts_in_a_block
        dtypes: [floating, int32, int64]
        priority: 3
  backward:
    order: argsort(x, axis)
    ranks: argsort(cast(order, int32) if x.size < 2**31 else order, axis)  # a GPU sorts that sooner
    x_grad: reshape(take_along_axis(out_grad, ranks, axis), x.shape)
  lower: phi.compiler.lowerings.sorting:sort

- op: argsort
  doc: Find the order that sorts an array. Tied elements keep their order.
  arg_docs: {axis: The axis to sort. None flattens `x`., out: The positions in sorted order.}
  example: |
    >>> phi.argsort([3, 1, 1])
    array([1, 2, 0])
  <<: *sorting
  infer_meta: {func: argsort}
  kernel:
    dtypes: *reals
    impls:
      - {backend: any, call: "phi.backends.common.reduction:argsort"}
      - backend: gpu
        call: phi.backends.gpu.rows.kernels:argsort_rows
        when: phi.backends.gpu.rows.kernels:sorts_in_a_block
        dtypes: [floating, int32, int64]
        priority: 3
  lower: phi.compiler.lowerings.sorting:argsort

- op: topk
  doc: |
    Take the `k` largest or smallest elements along an axis, in that order, with their positions.

    NaN counts as the largest. Of tied elements the first is taken first, and gets the gradient.
  arg_docs:
    k: How many elements to take.
    axis: The axis to work along.
    largest: Whether to take the largest, and not the smallest.
    values: The elements, with `k` along the axis.
    indices: Their positions along the axis.
  example: |
    >>> phi.topk([3, 9, 1, 9], 3)
    TopkResult(values=array([9, 9, 3]), indices=array([1, 3, 0]))
  args: (Tensor x, int k, int axis = -1, *, bool largest = true)
  output: Tensor(values), Tensor(indices)
  infer_meta: {func: topk, param: [x, k, axis]}
  kernel:
    dtypes: *reals
    impls:
      - backend: cpu
        call: phi.backends.common.searching:topk_partitioned
        when: phi.backends.common.searching:is_few_of_many
        priority: 5
  invoke: phi.composites.searching:topk
  backward:
    x_grad: scatter_add(zeros(x.shape, like=values_grad), indices, values_grad, axis)
  samples: {x: distinct, k: [2, 1], axis: [-1, 0]}
  vmap: phi.rules.batching:along_axes

- family: shape
  doc: These rearrange elements. Given a plain array, those that can return a view of it.
  arg_docs:
    x: The array.
    out: Its elements in their new places.
    diagonal: 0 is the main diagonal, and a positive number is above it.
    offset: 0 is the main diagonal, and a positive number is above it.
    axis1: The axis of the rows.
    axis2: The axis of the columns.
  related:
    - [reshape, squeeze, unsqueeze, expand]
    - [transpose, moveaxis, matrix_transpose, adjoint]
    - [tril, triu, diagonal, diag, diag_embed]
    - [concat, stack, split, unstack]
    - [flip, roll, tile, repeat, pad]

- op: reshape
  doc: Give the same elements, in C order, another shape. One size may be -1, for whatever is left.
  arg_docs: {shape: The new shape.}
  example: |
    >>> phi.reshape([1, 2, 3, 4], (2, -1))
    array([[1, 2],
           [3, 4]])
  args: (Tensor x, IntArray shape)
  output: Tensor
  infer_meta: {func: reshape}
  view: (x -> out)
  kernel: &reshaping
    dtypes: *all
    impls: [{backend: any, call: "phi.backends.common.shape:reshape"}]
  backward: &reshape_back
    x_grad: reshape(out_grad, x.shape)
  samples: {x: "(2, 3, 2)", shape: ["(3, -1)", 12]}
  vmap: phi.rules.batching:reshape
  lower: phi.compiler.lowerings.shapes:reshape

- op: squeeze
  doc: Drop some axes of size 1, or all of them.
  arg_docs: {axis: The axes to drop. None means all of size 1.}
  example: |
    >>> phi.squeeze([[1, 2]])
    array([1, 2])
  args: (Tensor x, IntArray axis = None)
  output: Tensor
  infer_meta: {func: squeeze}
  view: (x -> out)
  kernel: *reshaping
  backward: *reshape_back
  samples: {x: "(1, 3, 1)", axis: [None, -1]}
  vmap: phi.rules.batching:reshape
  lower: phi.compiler.lowerings.shapes:reshape

- op: unsqueeze
  doc: Insert axes of size 1, at these positions of the result.
  arg_docs: {axis: The positions of the new axes.}
  example: |
    >>> phi.unsqueeze([1, 2], 0)
    array([[1, 2]])
  args: (Tensor x, IntArray axis)
  output: Tensor
  infer_meta: {func: unsqueeze}
  view: (x -> out)
  kernel: *reshaping
  backward: *reshape_back
  samples: {axis: [0, "(0, -1)"]}
  vmap: phi.rules.batching:reshape
  lower: phi.compiler.lowerings.shapes:reshape

- op: expand
  doc: Broadcast to a shape, without copying.
  arg_docs: {shape: The shape of the result., out: A view in which elements repeat.}
  example: |
    >>> phi.expand([1, 2], (2, 2))
    array([[1, 2],
           [1, 2]])
  args: (Tensor x, IntArray shape)
  output: Tensor
  infer_meta: {func: expand}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:broadcast_to"}]}
  backward:
    x_grad: out_grad  # the tape undoes broadcasting
  samples: {x: "(3, 1)", shape: ["(2, 3, 4)"]}
  vmap: phi.rules.batching:expand
  lower: phi.compiler.lowerings.shapes:expand

- op: transpose
  doc: Put the axes in the given order, or reverse them as `x.T` does.
  arg_docs: {axes: The axes of `x` in their new order.}
  example: |
    >>> phi.transpose(np.zeros((2, 3, 4)), (2, 0, 1)).shape
    (4, 2, 3)
  args: (Tensor x, IntArray axes = None)
  output: Tensor
  infer_meta: {func: transpose}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:transpose"}]}
  backward:
    order: range(x.ndim)
    x_grad: out_grad.T if axes is None else moveaxis(out_grad, order, axes)
  samples: {x: "(2, 3, 4)", axes: [None, "(1, 2, 0)"]}
  vmap: phi.rules.batching:transpose
  lower: phi.compiler.lowerings.shapes:transpose

- op: moveaxis
  doc: Move some axes to new positions, and keep the others in order.
  arg_docs: {source: The axes to move., destination: Their new positions.}
  example: |
    >>> phi.moveaxis(np.zeros((2, 3, 4)), 0, -1).shape
    (3, 4, 2)
  args: (Tensor x, IntArray source, IntArray destination)
  output: Tensor
  infer_meta: {func: moveaxis}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "xp:moveaxis"}]}
  backward:
    x_grad: moveaxis(out_grad, destination, source)
  samples: {x: "(2, 3, 4)", source: [0, "(0, 1)"], destination: [-1, "(2, 0)"]}
  vmap: phi.rules.batching:along_axes
  lower: phi.compiler.lowerings.shapes:moveaxis

- op: matrix_transpose
  doc: Transpose each matrix of a batch, as `x.mT` does.
  arg_docs:
    x: A matrix, or a batch of them.
    out: The transpose.
  example: |
    >>> phi.matrix_transpose([[1], [2]])
    array([[1, 2]])
  <<: &transposing
    <<: *unary
    infer_meta: {shape: "(..., m, n) -> (..., n, m)"}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:matrix_transpose"}]}
  backward:
    x_grad: out_grad.mT
  lower: phi.compiler.lowerings.shapes:matrix_transpose

- op: adjoint
  doc: Take the conjugate transpose of each matrix of a batch, as `x.mH` does.
  arg_docs:
    x: A matrix, or a batch of them.
    out: The conjugate transpose.
  example: |
    >>> phi.adjoint([[1 + 1j], [2 + 3j]])
    array([[1.-1.j, 2.-3.j]])
  <<: *transposing
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:adjoint"}]}
  backward:
    x_grad: out_grad.mH
  lower: phi.compiler.lowerings.shapes:adjoint

- op: tril
  doc: Keep each matrix on and below a diagonal, and zero the rest, even where it is NaN.
  arg_docs: {out: The lower triangle.}
  example: |
    >>> phi.tril([[1, 2], [3, 4]])
    array([[1, 0],
           [3, 4]])
  <<: &triangle
    args: (Tensor x, int diagonal = 0)
    output: Tensor
    infer_meta: {shape: "(..., m, n) -> (..., m, n)"}
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "phi.backends.common.shape:tril"}
      - backend: gpu
        call: phi.backends.gpu.large.kernels:tril_tiled
        when: phi.backends.gpu.large.conditions:fills_tiles
        dtypes: [floating, complex]
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.tiny:tril_tiny
        when: phi.backends.cpu.conditions:is_many_tiny
        dtypes: [floating]
        priority: 5
  backward:
    x_grad: tril(out_grad, diagonal)
  samples: &diagonals {diagonal: [0, 1, -1]}
  lower: phi.compiler.lowerings.shapes:tril

- op: triu
  doc: Keep each matrix on and above a diagonal, and zero the rest, even where it is NaN.
  arg_docs: {out: The upper triangle.}
  example: |
    >>> phi.triu([[1, 2], [3, 4]], 1)
    array([[0, 2],
           [0, 0]])
  <<: *triangle
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "phi.backends.common.shape:triu"}
      - backend: gpu
        call: phi.backends.gpu.large.kernels:triu_tiled
        when: phi.backends.gpu.large.conditions:fills_tiles
        dtypes: [floating, complex]
        priority: 5
      - backend: cpu
        call: phi.backends.cpu.tiny:triu_tiny
        when: phi.backends.cpu.conditions:is_many_tiny
        dtypes: [floating]
        priority: 5
  backward:
    x_grad: triu(out_grad, diagonal)
  samples: *diagonals
  lower: phi.compiler.lowerings.shapes:triu

- op: diagonal
  doc: |
    Take a diagonal of two axes, which becomes the last axis.

    As in NumPy the axes default to the first two, so pass `axis1=-2, axis2=-1` for a batch.
  arg_docs: {out: The diagonal as the last axis.}
  example: |
    >>> phi.diagonal([[1, 2], [3, 4]])
    array([1, 4])
  args: (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)
  output: Tensor
  infer_meta: {func: diagonal}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:diagonal"}]}
  backward: diagonal_grad
  samples: {x: "(3, 4, 2)", offset: [0, 1, -1], axis1: [0, 2], axis2: [1, -1]}
  vmap: phi.rules.batching:along_axes
  lower: phi.compiler.lowerings.shapes:diagonal

- backward_op: diagonal_grad
  doc: The gradient is put back on that diagonal, among zeros.
  args: (Tensor x, Tensor out_grad, int offset, int axis1, int axis2)
  no_need_buffer: x
  output: Tensor(x_grad)
  infer_meta: *like_x
  rule: phi.rules.shape:diagonal_grad

- op: diag_embed
  doc: Turn each vector in the last axis into a diagonal of a square matrix of zeros.
  arg_docs: {x: A vector or a batch of them., out: The matrices.}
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
  samples: {x: "(2, 3)", offset: [0, 1, -2], axis1: [-2, 0], axis2: [-1, 1]}
  vmap: phi.rules.batching:along_axes
  lower: phi.compiler.lowerings.shapes:diag_embed

- op: concat
  doc: Join arrays along an axis that they have, or flattened if `axis` is None.
  arg_docs:
    x: The arrays, which may differ in size only along `axis`.
    axis: The axis to join along.
    out: The joined array.
  example: |
    >>> phi.concat([[1, 2], [3]])
    array([1, 2, 3])
  args: (Tensor[] x, int? axis = 0)
  output: Tensor
  infer_meta: {func: concat}
  kernel:
    dtypes: *all
    impls:
      - {backend: any, call: "phi.backends.common.shape:concat", dtypes: *all}
      - backend: cpu
        call: phi.backends.cpu.tiny:concat_tiny
        when: phi.backends.cpu.conditions:joins_many_tiny
        dtypes: [floating]
        priority: 5
  backward: concat_grad
  samples: {x: "(2, 3), (2, 1)", axis: [-1, None]}
  vmap: phi.rules.batching:along_axis_or_flat
  lower: phi.compiler.lowerings.shapes:concat

- backward_op: concat_grad
  doc: Each array gets its own part of the gradient.
  args: (Tensor[] x, Tensor out_grad, int? axis)
  no_need_buffer: x
  output: Tensor[](x_grad)
  infer_meta: *like_x
  rule: phi.rules.shape:concat_grad

- op: stack
  doc: Join arrays of one shape along a new axis.
  arg_docs: {x: The arrays., axis: The position of the new axis., out: The joined array.}
  example: |
    >>> phi.stack([[1, 2], [3, 4]], axis=1)
    array([[1, 3],
           [2, 4]])
  args: (Tensor[] x, int axis = 0)
  output: Tensor
  infer_meta: {func: stack}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:stack", dtypes: *all}]}
  backward:
    x_grad: unstack(out_grad, axis)
  samples: {x: "(2, 3), (2, 3)", axis: [0, -1]}
  vmap: phi.rules.batching:along_axes
  lower: phi.compiler.lowerings.shapes:stack

- op: unstack
  doc: Take an array apart along an axis, into a list.
  arg_docs: {axis: The axis to take away., out: An array for each position along it.}
  example: |
    >>> phi.unstack([[1, 2], [3, 4]], axis=1)
    [array([1, 3]), array([2, 4])]
  args: (Tensor x, int axis = 0)
  output: Tensor[](out)
  infer_meta: {func: unstack}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:unstack"}]}
  backward:
    x_grad: stack(out_grad, axis)
  samples: {axis: [0, -1]}
  vmap: phi.rules.batching:along_axes
  lower: phi.compiler.lowerings.shapes:pieces

- op: split
  doc: Cut an array along an axis into so many equal parts, or at a rising sequence of positions.
  arg_docs:
    indices_or_sections: The number of parts, or the positions of the cuts.
    axis: The axis to cut.
    out: The parts.
  example: |
    >>> phi.split([1, 2, 3, 4], [1, 3])
    [array([1]), array([2, 3]), array([4])]
  args: (Tensor x, IntOrInts indices_or_sections, int axis = 0)
  output: Tensor[](out)
  infer_meta: {func: split}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:split"}]}
  backward:
    x_grad: concat(out_grad, axis)
  samples: {x: "(2, 4)", indices_or_sections: [2, "(1, -1)"], axis: [0, -1]}
  vmap: phi.rules.batching:along_axes
  lower: phi.compiler.lowerings.shapes:pieces

- op: flip
  doc: Reverse the order along some axes, or all.
  arg_docs: {axis: The axes to reverse. None means all.}
  example: |
    >>> phi.flip([1, 2, 3])
    array([3, 2, 1])
  args: (Tensor x, IntArray axis = None)
  output: Tensor
  infer_meta: {func: along_axes}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:flip"}]}
  backward:
    x_grad: flip(out_grad, axis)
  samples: {axis: [None, 0, -1]}
  vmap: phi.rules.batching:along_axes
  lower: phi.compiler.lowerings.shapes:flip

- op: roll
  doc: Shift elements round along some axes, or as if the array were flat.
  arg_docs: {shift: How far the elements move along each axis., axis: The axes to move them along.}
  example: |
    >>> phi.roll([1, 2, 3], 1)
    array([3, 1, 2])
  args: (Tensor x, IntArray shift, IntArray axis = None)
  output: Tensor
  infer_meta: {func: roll}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.shape:roll"}]}
  backward:
    x_grad: flip(roll(flip(out_grad), shift, axis))
  samples: {x: "(3, 4)", shift: [1, "(2, -1)"], axis: [None, -1, "(0, 1)"]}
  vmap: phi.rules.batching:roll
  lower: phi.compiler.lowerings.shapes:roll

- op: tile
  doc: Repeat the whole array so many times along each of the last axes.
  arg_docs: {reps: The number of copies along each axis., out: The copies side by side.}
  example: |
    >>> phi.tile([1, 2], 2)
    array([1, 2, 1, 2])
  args: (Tensor x, IntArray reps)
  output: Tensor
  infer_meta: {func: tile}
  kernel: {dtypes: *all}
  invoke: phi.composites.arrays:tile
  samples: {x: "(2, 3)", reps: [2, "(2, 1, 2)", "(1, 0)"]}
  reference: numpy:tile

- op: repeat
  doc: |
    Repeat each element along an axis, or of the flattened array if that is None.

    `repeats` is one count for all the elements, or a count for each.
  arg_docs:
    repeats: How often each element appears.
    axis: The axis to repeat along.
    out: The repeated elements.
  example: |
    >>> phi.repeat([1, 2], [1, 3])
    array([1, 2, 2, 2])
  args: (Tensor x, IntArray repeats, int axis = None)
  output: Tensor
  infer_meta: {func: repeat}
  kernel: {dtypes: *all}
  invoke: phi.composites.arrays:repeat
  samples: {x: "(2, 3)", repeats: [2, "(1, 0, 2)"], axis: [None, -1]}
  reference: numpy:repeat

- op: pad
  doc: |
    Add elements before and after each axis, with NumPy's modes.

    `pad_width` and `constant_values` are each one number, one `(before, after)` pair, or a pair
    for each axis.
  arg_docs:
    pad_width: How many elements to add.
    mode: How their values are chosen.
    constant_values: Their values, in the mode "constant".
    out: The padded array.
  example: |
    >>> phi.pad([1, 2, 3], (2, 1), "reflect")
    array([3, 2, 1, 2, 3, 2])
  args: (Tensor x, NestedInts pad_width, str mode = "constant", *, NestedScalars constant_values = 0)
  choices: {mode: [constant, edge, reflect, symmetric, wrap]}
  output: Tensor
  infer_meta: {func: pad}
  kernel: {dtypes: *all}
  invoke: phi.composites.arrays:pad
  samples: {x: "(2, 3)", pad_width: [1, "((0, 3), (2, 0))"], constant_values: [0, "(1, 2)"]}

- op: diag
  doc: Put a vector on the diagonal `k` of a square matrix, or take that diagonal of a matrix.
  arg_docs:
    x: A vector or a matrix.
    k: 0 is the main diagonal, and a positive number is above it.
    out: A matrix for a vector, and a vector for a matrix.
  example: |
    >>> phi.diag([[1, 2], [3, 4]], 1)
    array([2])
  args: (Tensor x, int k = 0)
  output: Tensor
  infer_meta: {func: diag}
  view: (x -> out)
  kernel: {dtypes: *all}
  invoke: diag_embed(x, k) if x.ndim == 1 else diagonal(x, k)
  samples: {k: [0, 1, -1]}

- family: indexing
  doc: |
    A Tensor takes all of NumPy's index forms, in `x[key]` and in `x[key] = value`, with gradients.
    Repeated indices accumulate their gradients, and an index that is out of range raises on
    every backend.
  arg_docs:
    x: The array.
    indices: The positions. A negative one counts from the end.
    axis: The axis along which the positions count.
  related:
    - [gather, take_along_axis, index_add, nonzero]
    - [take_along_axis, put_along_axis, scatter_add, one_hot]

- op: gather
  doc: Take elements by their positions along an axis, or in the flattened array, as `numpy.take` does.
  arg_docs: {out: The elements. The axes of `indices` take the place of `axis`.}
  example: |
    >>> phi.gather([[1, 2], [3, 4]], [1, 1], axis=0)
    array([[3, 4],
           [3, 4]])
  args: (Tensor x, Tensor indices, int axis = None)
  input_dtypes: &integer_indices {indices: integer}
  output: Tensor
  infer_meta: {func: gather}
  kernel: {dtypes: *all}
  invoke: phi.composites.indexing:gather
  samples: {x: "(3, 4)", indices: "between(-3, 2) (2, 3)", axis: [None, 0, -1]}

- op: take_along_axis
  doc: Take elements along an axis, with other positions for each row. The other dims broadcast.
  arg_docs: {out: An element for each of `indices`.}
  example: |
    >>> phi.take_along_axis([[1, 2], [3, 4]], [[1], [0]], axis=1)
    array([[2],
           [3]])
  args: (Tensor x, Tensor indices, int? axis = -1)
  input_dtypes: *integer_indices
  output: Tensor
  infer_meta: {func: take_along_axis}
  kernel: {dtypes: *all}
  invoke: phi.composites.indexing:take_along_axis
  samples: {x: "(3, 4)", indices: "between(-3, 2) (3, 4)", axis: [0, -1]}

- op: put_along_axis
  doc: |
    Return `x` with `values` in the places that `take_along_axis` would read.

    Of several writes to one element, the last wins.
  arg_docs: {values: What to write. It broadcasts to the places., out: A changed copy of `x`.}
  example: |
    >>> phi.put_along_axis([[1, 2], [3, 4]], [[1], [0]], 0, axis=1)
    array([[1, 0],
           [0, 4]])
  <<: &writing_along_axis
    args: (Tensor x, Tensor indices, Tensor values, int? axis = -1)
    input_dtypes: *integer_indices
    output: Tensor
    infer_meta: {func: put_along_axis}
    samples: {x: "(3, 4)", indices: "between(-3, 2) (3, 4)", values: "(3, 4)", axis: [0, -1]}
  kernel: {dtypes: *all}
  invoke: phi.composites.indexing:put_along_axis

- op: scatter_add
  doc: Return `x` with `values` added in the places that `take_along_axis` would read. Repeats accumulate.
  arg_docs: {values: What to add. It broadcasts to the places., out: A changed copy of `x`.}
  example: |
    >>> phi.scatter_add([[0, 0], [0, 0]], [[1, 1], [0, 1]], [1, 10], axis=1)
    array([[ 0, 11],
           [ 1, 10]])
  <<: *writing_along_axis
  kernel: {dtypes: *numbers}
  invoke: phi.composites.indexing:scatter_add

- op: one_hot
  doc: |
    Add a last axis of `num_classes` elements, which are 1 at each index and 0 elsewhere.

    The result is float32 by default. An index below 0, or not below `num_classes`, raises.
  arg_docs:
    indices: The class of each element.
    num_classes: How many classes there are.
    dtype: The dtype of the result.
    out: A row for each index.
  example: |
    >>> phi.one_hot([2, 0], 3)
    array([[0., 0., 1.],
           [1., 0., 0.]], dtype=float32)
  args: (Tensor indices, int num_classes, *, DataType dtype = float32)
  input_dtypes: *integer_indices
  output: Tensor
  infer_meta: {shape: "(...) -> (..., num_classes)", dtype: {out: dtype}}
  kernel: {dtypes: *all}
  invoke: phi.composites.indexing:one_hot
  samples: &classes {indices: "between(0, 2)", num_classes: [3, 5]}

- op: checked_classes
  doc: Return indices as int64, or raise unless each lies from 0 to `num_classes - 1`.
  internal: true
  args: (Tensor indices, int num_classes)
  output: Tensor
  infer_meta: {shape: (...) -> (...), dtype: {out: int64}}
  kernel:
    dtypes: [integer]
    impls: [{backend: any, call: "phi.backends.common.indexing:checked_classes"}]
  samples: *classes
  lower: phi.compiler.lowerings.indexing:checked_classes

- op: index_add
  doc: Return `x` with `value` added at some positions along an axis. Repeated positions accumulate.
  arg_docs: {index: The positions., value: What to add at each., out: A new array like `x`.}
  example: |
    >>> phi.index_add([0, 0, 0], [2, 0, 2], [1, 10, 100])
    array([ 10,   0, 101])
  args: (Tensor x, Tensor index, Tensor value, int axis = 0)
  input_dtypes: {index: integer}
  output: Tensor
  infer_meta: {func: index_add}
  kernel: {dtypes: *numbers}
  invoke: phi.composites.indexing:index_add
  samples: {x: "(3, 3)", index: "between(-2, 1) (3)", value: "(3, 3)", axis: [0, -1]}

- op: getitem
  doc: Return `x[key]`, with `indices` in the places that the key leaves for arrays.
  internal: true
  args: (Tensor x, Tensor[] indices, Index key)
  input_dtypes: *integer_indices
  output: Tensor
  infer_meta: {func: getitem}
  view: (x -> out)
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.indexing:getitem"}]}
  backward:
    x_grad: add_items(out_grad, indices, key, x.shape)
  samples: {x: "(3, 4)", indices: "between(-3, 2) (5)", key: ["array, 1:", "..., None, array"]}
  vmap: phi.rules.batching:getitem
  lower: phi.compiler.lowerings.indexing:getitem

- op: add_items
  doc: Add `x` to the part `[key]` of an array of zeros, once for each time that it is indexed.
  internal: true
  args: (Tensor x, Tensor[] indices, Index key, IntArray shape)
  input_dtypes: *integer_indices
  output: Tensor
  infer_meta: {func: add_items}
  kernel: {dtypes: *numbers, impls: [{backend: any, call: "phi.backends.common.indexing:add_items"}]}
  backward:
    x_grad: getitem(out_grad, indices, key)
  samples:
    x: (5, 3)
    indices: between(-3, 2) (5)
    key: "array, 1:"
    shape: (3, 4)
  vmap: phi.rules.batching:add_items
  lower: phi.compiler.lowerings.indexing:add_items

- op: add_at
  doc: Return `x` with `value` added to `x[key]`, once for each time that an element is indexed.
  internal: true
  args: (Tensor x, Tensor value, Tensor[] indices, Index key)
  input_dtypes: *integer_indices
  output: Tensor
  infer_meta: {func: setitem}
  kernel: {dtypes: *floats, impls: [{backend: any, call: "phi.backends.common.indexing:add_at"}]}
  backward:
    x_grad: out_grad
    value_grad: getitem(out_grad, indices, key)
  samples: {x: "(3, 4)", value: "(5, 3)", indices: "between(-3, 2) (5)", key: "array, 1:"}
  vmap: phi.rules.batching:setitem
  lower: phi.compiler.lowerings.indexing:add_at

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
  lower: phi.compiler.lowerings.indexing:setitem

- backward_op: setitem_grad
  doc: An element's gradient goes to the write that won it, or to `x` if there was none.
  args: (Tensor[] indices, Tensor out_grad, Index key)
  input_dtypes: *integer_indices
  output: Tensor(x_grad), Tensor(value_grad)
  infer_meta: {func: "phi.infermeta.gradients:setitem"}
  rule: phi.rules.indexing:setitem_grad

- family: searching
  doc: |
    These find positions. Where the values decide a size, a Meta gets `None` for it, the call waits
    for a GPU, and `vmap` raises.
  arg_docs: {x: The array to search.}

- op: nonzero
  doc: Find the positions of the non-zero elements, in C order, as one array for each axis.
  arg_docs: {out: The positions along each axis.}
  example: |
    >>> phi.nonzero([[0, 5], [7, 0]])
    [array([0, 1]), array([1, 0])]
  args: (Tensor x)
  output: Tensor[](out)
  infer_meta: {func: nonzero}
  kernel: {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.searching:nonzero"}]}
  vmap: &sized_by_values phi.rules.batching:sized_by_values

- op: unique_all
  doc: |
    Find the distinct `values`, ascending, with the first position and the count of each.

    `indices` are positions in the flattened array, and `values[inverse_indices]` is `x`. Every NaN
    is distinct. A value's gradient goes to its first position.
  arg_docs:
    values: The distinct values.
    indices: Where each first stands.
    inverse_indices: For each element, the position of its value in `values`.
    counts: How often each appears.
  example: |
    >>> found = phi.unique_all([5, 2, 5])
    >>> found.values, found.counts
    (array([2, 5]), array([1, 2]))
  args: (Tensor x)
  output: Tensor(values), Tensor(indices), Tensor(inverse_indices), Tensor(counts)
  infer_meta: {func: unique_all}
  kernel: {dtypes: *all}
  invoke: phi.composites.searching:unique_all
  samples: {x: "distinct (2, 3), ()"}
  vmap: *sized_by_values

- op: searchsorted
  doc: |
    Find where each of `values` would go in the ascending last axis of `x`, with NaN last.

    Among equal elements, `side` picks the first place or the one after the last. Any other dims of
    `x` broadcast with those of `values`.
  arg_docs:
    values: The values to place.
    side: Whether a value goes before or after those that equal it.
    out: The position for each value.
  example: |
    >>> phi.searchsorted([1, 3, 3, 5], [3, 6])
    array([1, 4])
  args: (Tensor x, Tensor values, str side = "left")
  choices: {side: [left, right]}
  output: Tensor
  infer_meta: {shape: "(..., n), (...) -> (...)", dtype: {out: int64}}
  kernel:
    dtypes: *reals
    impls: [{backend: any, call: "phi.backends.common.searching:searchsorted"}]
  samples: {x: "phi.rules.samples:ascending"}

- family: fourier
  doc: |
    Discrete Fourier transforms along one axis, in the precision of their input. `norm` says which
    direction is divided by the number of points; "ortho" divides both by its square root.
    `phi.array_api.fft` applies them along several axes.
  arg_docs:
    x: The signal or, for an inverse, its transform.
    n: The number of points. None takes it from `x`.
    axis: The axis to transform.
    norm: The direction that is divided by `n`. With "ortho", both are divided by its root.
    out: The transform, along the same axis.
  related:
    - [fft, ifft, rfft, irfft]

- op: fft
  doc: Take the Fourier transform of `x`, cut or padded with zeros to `n` points.
  example: |
    >>> phi.fft([1, 2])
    array([ 3.+0.j, -1.+0.j])
  <<: &fourier
    args: (Tensor x, int n = None, int axis = -1, str norm = "backward")
    choices: {norm: [backward, ortho, forward]}
    output: Tensor
    infer_meta: {func: fft, param: [x, n, axis]}
    samples: {x: "(3, 4)", n: [None, 2, 7], axis: [-1, 0]}
    vmap: phi.rules.batching:along_axes
  kernel: {dtypes: [complex], impls: [{backend: any, call: "phi.backends.common.fourier:fft"}]}
  backward: fft_grad

- backward_op: fft_grad
  doc: It is the inverse transform, with the scale of the forward one.
  <<: &fourier_grad
    args: (Tensor x, Tensor out_grad, int axis, str norm)
    no_need_buffer: x
    output: Tensor(x_grad)
    infer_meta: *like_x
  rule: phi.rules.fourier:fft_grad

- op: ifft
  doc: Take the inverse of `fft`, of `x` cut or padded with zeros to `n` points.
  example: |
    >>> phi.ifft([3, -1])
    array([1.+0.j, 2.+0.j])
  <<: *fourier
  kernel: {dtypes: [complex], impls: [{backend: any, call: "phi.backends.common.fourier:ifft"}]}
  backward: ifft_grad

- backward_op: ifft_grad
  doc: It is the forward transform, with the scale of the inverse one.
  <<: *fourier_grad
  rule: phi.rules.fourier:ifft_grad

- op: rfft
  doc: Take the first `n // 2 + 1` terms of the `fft` of a real array, which decide the others.
  example: |
    >>> phi.rfft([1, 0, 0, 0])
    array([1.+0.j, 1.+0.j, 1.+0.j])
  <<: *fourier
  infer_meta: {func: rfft, param: [x, n, axis]}
  kernel: {dtypes: [floating], impls: [{backend: any, call: "phi.backends.common.fourier:rfft"}]}
  backward: rfft_grad

- backward_op: rfft_grad
  doc: It is that of `fft`, with zeros for the terms that were left out.
  <<: *fourier_grad
  args: (Tensor x, Tensor out_grad, int? n, int axis, str norm)
  rule: phi.rules.fourier:rfft_grad

- op: irfft
  doc: |
    Take the inverse of `rfft`, as `n` real points; from `m` terms, by default `2 * (m - 1)`.

    The imaginary parts of term 0 and, for an even `n`, of term `n // 2` are not read.
  example: |
    >>> phi.irfft([1, 1, 1])
    array([1., 0., 0., 0.])
  <<: *fourier
  infer_meta: {func: irfft, param: [x, n, axis]}
  kernel: {dtypes: [complex], impls: [{backend: any, call: "phi.backends.common.fourier:irfft"}]}
  backward: irfft_grad

- backward_op: irfft_grad
  doc: It is `rfft`, doubled for each term that also stands for its mirror image.
  <<: *fourier_grad
  rule: phi.rules.fourier:irfft_grad

- family: creation
  doc: |
    These return plain arrays on `device`, which is `"cpu"` unless given. `like=x` takes the dtype
    and device of `x` for whichever of the two is left out.
  arg_docs:
    x: The array to imitate. Its values are not read.
    shape: The size of each axis.
    fill_value: The value of every element.
    dtype: The dtype of the result.
    device: Where the result is made, such as "cpu", "gpu" or "gpu:1".
    like: An array whose dtype and device are used, unless those are given.
    out: The new array.
  related:
    - [zeros, ones, empty, full, eye]
    - [zeros_like, ones_like, empty_like, full_like]
    - [arange, linspace]

- op: zeros
  doc: Make an array of zeros, float64 by default.
  example: |
    >>> phi.zeros(2, dtype="float32")
    array([0., 0.], dtype=float32)
  <<: &from_shape
    args: (IntArray shape, DataType dtype = None, *, Place device = None)
    output: Tensor
    infer_meta: {func: create, param: [shape, dtype]}
  kernel: &zeros {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.creation:zeros", dtypes: *all}]}
  samples: &some_shapes {shape: [3, "(2, 0)", "()"]}

- op: ones
  doc: Make an array of ones, float64 by default.
  example: |
    >>> phi.ones(2)
    array([1., 1.])
  <<: *from_shape
  kernel: &ones {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.creation:ones"}]}
  samples: *some_shapes

- op: empty
  doc: Make an array whose values are whatever its memory held, float64 by default.
  example: |
    >>> phi.empty((2, 3)).shape
    (2, 3)
  <<: *from_shape
  kernel: &empty {dtypes: *all, impls: [{backend: any, call: "phi.backends.common.creation:empty", dtypes: *all}]}
  samples: *some_shapes
  invariant: phi.rules.invariants:any_values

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
  arg_docs:
    n: The number of rows.
    m: The number of columns.
    k: 0 is the main diagonal, and a positive number is above it.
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
  arg_docs:
    start: The first number or, without `stop`, the end.
    stop: The end, which is left out.
    step: The distance between numbers.
  example: |
    >>> phi.arange(1, 7, 2)
    array([1, 3, 5])
  args: (Scalar start, Scalar stop = None, Scalar step = 1, DataType dtype = None, *, Place device = None)
  output: Tensor
  infer_meta: {func: arange, param: [start, stop, step, dtype]}
  kernel:
    dtypes: [integer, half, bfloat16, floating]
    impls: [{backend: any, call: "phi.backends.common.creation:arange"}]
  samples: {start: [3, 0.5], stop: [None, 7], step: [1, 2]}

- op: linspace
  doc: Make `num` evenly spaced numbers from `start` to `stop`, which `endpoint` includes.
  arg_docs:
    start: The first number.
    stop: The end.
    num: How many numbers to make.
    endpoint: Whether the last is `stop`.
  example: |
    >>> phi.linspace(0, 1, 3)
    array([0. , 0.5, 1. ])
  args: >
    (Scalar start, Scalar stop, int num = 50, bool endpoint = true,
    *, DataType dtype = None, Place device = None)
  output: Tensor
  infer_meta: {func: linspace, param: [start, stop, num, dtype]}
  kernel:
    dtypes: *numbers
    impls: [{backend: any, call: "phi.backends.common.creation:linspace"}]
  samples: {start: [0, 1.5], stop: [4], num: [0, 1, 5]}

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
  lower: phi.compiler.lowerings.arithmetic:zeros_like

- op: ones_like
  doc: Make ones with the shape, device and, by default, dtype of `x`.
  example: |
    >>> phi.ones_like([1.5, 2.5])
    array([1., 1.])
  <<: *from_array
  kernel: *ones
  lower: phi.compiler.lowerings.arithmetic:ones_like

- op: empty_like
  doc: Make an array with the shape, device and, by default, dtype of `x`, and any values.
  example: |
    >>> phi.empty_like([1.5, 2.5]).shape
    (2,)
  <<: *from_array
  kernel: *empty
  invariant: phi.rules.invariants:any_values
  lower: phi.compiler.lowerings.arithmetic:zeros_like

- op: full_like
  doc: Make an array of one number, with the shape, device and, by default, dtype of `x`.
  example: |
    >>> phi.full_like([1.5, 2.5], 7)
    array([7., 7.])
  <<: *from_array
  args: (Tensor x, Scalar fill_value, DataType dtype = None)
  kernel: *full
  samples: {fill_value: [1]}
  lower: phi.compiler.lowerings.arithmetic:full_like
