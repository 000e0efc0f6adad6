# A new op, for every backend.
- op: area
  doc: The signed area of the parallelogram that the rows of x span.
  args: (Tensor x)
  output: Tensor
  infer_meta:
    shape: (..., 2, 2) -> (...)
  kernel:
    dtypes: [floating]
    impls:
      - {backend: any, call: "phi_metered.kernels:determinant_2x2"}
  backward:
    first: stack([x[..., 1, 1], -x[..., 1, 0]], -1)
    second: stack([-x[..., 0, 1], x[..., 0, 0]], -1)
    x_grad: out_grad[..., None, None] * stack([first, second], -2)

# A built-in op that has no kernel for `backend: any`, on the new device.
- kernel_for: cholesky
  impls:
    - {backend: metered, call: "phi_metered.kernels:cholesky", batched: false}
