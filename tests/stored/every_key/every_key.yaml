# Between them, these ops make the generator write every construct that a library can hold.
- family: shapes
  doc: Ops with a shape signature.

- op: project
  doc: Multiply by a matrix or a vector.
  args: (Tensor a, Tensor b, Tensor bias = None)
  output: Tensor
  infer_meta: {shape: "(..., m, k), (..., k, n?), (...) -> (..., m, n?)"}
  kernel:
    dtypes: [floating, complex]
    impls:
      - {backend: any, call: "parts:project", batched: false}
      - {backend: cpu, call: "parts:project", priority: 20, when: "parts:is_single"}
  backward:
    a_grad: out_grad @ conj(b).mT
    b_grad: a.mH @ out_grad
    bias_grad: out_grad.sum((-2, -1))

- op: head
  args: (Tensor x, Tensor mask, int count = 1, *, str side = "left")
  output: Tensor(values), Tensor(size)
  choices: {side: [left, right]}
  input_dtypes: {mask: bool}
  infer_meta:
    shape: (..., n), (n) -> (..., k), (2)
    where: {k: "min(n, max(abs(count), 0))"}
    dtype: {values: real, size: int32}
  kernel:
    impls: [{backend: any, call: "parts:head"}]
  samples: {x: "between(1, 2) (4)", mask: "(4)", count: [1, 2]}

- op: moments
  args: (Tensor x)
  output: Tensor(total), Tensor(squares), Tensor(doubled), Tensor(positive)
  intermediate: doubled
  constant: positive
  infer_meta: {shape: "(..., n) -> (...), (...), (..., n), (...)"}
  kernel:
    dtypes: [floating]
    impls: [{backend: any, call: "parts:moments"}]
  backward:
    x_grad: total_grad[..., None] * ones(x.shape[-1]) + squares_grad[..., None] * doubled

- op: rounded
  args: (Tensor x)
  output: Tensor
  inplace: (x -> out)
  infer_meta: {shape: (...) -> (...)}
  kernel:
    dtypes: [half, floating]
    integers_as: smallest_float
    impls: [{backend: any, call: "xp:rint"}]
  backward: {x_grad: 0}
  reference: numpy:rint
  invariant: parts:same
  samples: {x: "parts:draw"}

- op: below
  args: (Tensor x = None, Tensor y = None)
  output: Tensor(out), Tensor(lifted)
  infer_meta:
    shape: (...), (...) -> (...), (...)
    dtype: {out: bool, lifted: complex}
  kernel:
    dtypes: [integer, floating]
    integers_as: exact
    impls: [{backend: any, call: "parts:below", dtypes: [floating]}]

- op: row_sum
  args: (Tensor x, float scale = 1.0)
  output: Tensor
  infer_meta: {shape: "(..., n) -> (...)"}
  kernel:
    dtypes: [floating]
    impls:
      - {backend: cpu, call: "parts:row_sum"}
      - backend: gpu
        cuda: row_sum.cu:row_sum
        grid: max((batch + 63) // 64, 1)
        block: 64
        shared: itemsize

- op: leaky
  args: (Tensor x, float slope = 0.5)
  output: Tensor
  infer_meta: {shape: (...) -> (...)}
  kernel:
    dtypes: [floating]
    impls: [{backend: gpu, elementwise: "out = x > 0 ? x : slope * x"}]

- kernel_for: leaky
  impls: [{backend: cpu, call: "parts:leaky"}]

- kernel_for: det
  impls: [{backend: cpu, call: "parts:det", when: "parts:is_one_by_one", dtypes: [float32]}]

- family: functions
  doc: Ops with a shape function, or written in other ops.

- op: ramp
  args: (IntArray shape, DataType dtype = None, Place device = None)
  output: Tensor
  infer_meta: {func: "parts:ramp_meta", param: [shape, dtype]}
  kernel:
    dtypes: [floating]
    param: [shape]
    impls: [{backend: any, call: "parts:ramp"}]

- op: glue
  args: (Tensor[] xs, int axis = 0)
  output: Tensor
  infer_meta: {func: concat}
  kernel:
    impls: [{backend: any, call: "parts:glue"}]
  vmap: parts:glue_batched

- op: halves
  args: (Tensor[] xs)
  output: Tensor[](ys)
  infer_meta: {func: "parts:same"}
  kernel:
    impls: [{backend: any, call: "parts:halves"}]
  backward: halves_grad

- backward_op: halves_grad
  args: (Tensor[] ys_grad)
  output: Tensor[](xs_grad)
  rule: parts:halves

- op: weighted
  args: (float weight, Tensor... terms, Scalar shift = 0)
  output: Tensor
  invoke: weight * sum(stack(terms), 0)[...] + shift

- op: twice
  internal: true
  args: (Tensor x)
  output: Tensor
  invoke: x + x

- op: tail
  args: (Tensor x, int? start = 1)
  output: Tensor
  adapt: parts:named_start
  invoke: twice(x)[start:] * sqrt(4.0)

- op: centre
  args: (Tensor x)
  output: Tensor
  invoke: parts:centre

- op: echo
  args: >
    (Tensor x, bool[] flags = {true}, float[] weights = {0.5f}, str[] names = {"a"},
    Scalar[] values = {1}, IntOrInts axes = 0, NestedInts widths = ((1, 2), (0, 1)),
    NestedScalars fills = 0.5, Order order = "fro", Index at = {0})
  output: Tensor
  invoke: x[at] * weights[0] * widths[0][1]
  samples: {at: ["1:, None"]}

- family: pasted
  doc: Entries as Paddle writes them.

- op : cube
  args : (Tensor x, float lambda = 1.0f)
  output : Tensor(out)
  infer_meta : {func : UnchangedInferMeta, param : [x]}
  kernel :
    func : cube
    impls: [{backend: any, call: "parts:cube"}]
  backward : cube_grad

- backward_op : cube_grad
  forward : cube (Tensor x, float lambda) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, float lambda)
  output : Tensor(x_grad)
  infer_meta : {func : UnchangedInferMeta, param : [x]}
  kernel :
    func : cube_grad
    data_type : out_grad
    impls: [{backend: any, call: "parts:cube_grad"}]
  no_need_buffer : out

- op : blur
  args : (Tensor x)
  output : Tensor
  infer_meta : {func : BlurInferMeta}
  kernel : {func : blur}

- op : native
  args : (Tensor x)
  output : Tensor
  invoke : native_impl(x)
