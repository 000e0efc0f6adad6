# A complete op with no Python of its own. SciPy computes it on the CPU,
# and the formulas give gradients of every order.
- op: sylvester
  doc: Solve a @ x + x @ b = c for x.
  args: (Tensor a, Tensor b, Tensor c)
  output: Tensor(x)
  infer_meta:
    shape: (..., m, m), (..., n, n), (..., m, n) -> (..., m, n)
  kernel:
    dtypes: [floating, complex]
    impls:
      - {backend: cpu, call: "scipy.linalg:solve_sylvester", batched: false}
  backward:
    c_grad: sylvester(a.mH, b.mH, x_grad)
    a_grad: -c_grad @ x.mH
    b_grad: -x.mH @ c_grad
