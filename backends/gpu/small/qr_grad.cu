// The gradient of qr.cu for a square R, by the formula of phi.rules.qr. It reads the gradient of Q
// if HAS_Q_GRAD, and that of R if HAS_R_GRAD.

#include "algorithms/substitution.cuh"

using Orthogonal = Tile<0, M, N>;
using Triangle = Tile<1, N, N>;
using OrthogonalSeed = Tile<2, M, N>;
using TriangleSeed = Tile<3, N, N>;
using Output = Tile<4, M, N>;
constexpr int FIRST_ROOM = most(Orthogonal::ROOM, Output::ROOM);
constexpr int ROOM = FIRST_ROOM + Triangle::ROOM + OrthogonalSeed::ROOM + TriangleSeed::ROOM;

KERNEL(ROOM) qr_grad(const scalar* qs, const scalar* rs, const scalar* q_grads,
                     const scalar* r_grads, scalar* x_grad, Batch batch, int* flag, int* status) {
  if (batch.is_past_end()) return;
  const Orthogonal q(room_of_warp<ROOM>());
  const Triangle r(q.room + FIRST_ROOM);
  const OrthogonalSeed q_grad(r.room + Triangle::ROOM);
  const TriangleSeed r_grad(q_grad.room + OrthogonalSeed::ROOM);
  q.start_load(qs, batch);
  r.start_load(rs, batch);
  if (HAS_Q_GRAD) q_grad.start_load(q_grads, batch);
  if (HAS_R_GRAD) r_grad.start_load<UPPER_PART>(r_grads, batch);
  finish_loads();

  Matrix<N, N> product;
  product.fill(0);
  if (HAS_R_GRAD) {
    product.add_matmul<N>([&](int i, int k) { return i <= k ? r_grad(i, k) : scalar(0); },
                          [&](int k, int j) { return conj(r(j, k)); });
  }
  if (HAS_Q_GRAD) product.add_matmul<M>([&](int i, int k) { return -conj(q(k, i)); }, q_grad);
  const TriangleSeed h = r_grad;
  product.write([&](int i, int j, scalar x) {
    if (i < j) h(i, j) = x, h(j, i) = conj(x);
    if (i == j) h(i, i) = re(x);
  });

  // The gradient's adjoint is R^-1 (dQ + Q H)^H.
  Matrix<N, M> b;
  b.read([&](int i, int j) { return HAS_Q_GRAD ? conj(q_grad(j, i)) : scalar(0); });
  b.add_matmul<N>(h, [&](int k, int j) { return conj(q(j, k)); });
  const int failure = first_zero(b, r);
  substitute<BACKWARD>(b, r);
  if (failure) b.fill(not_a_number());
  const Output output(q.room);
  b.write([&](int i, int j, scalar x) { output(j, i) = conj(x); });
  output.store(x_grad, batch);
  batch.report(failure, flag, status);
}
