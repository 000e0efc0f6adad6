// The singular values of an M x N matrix, M >= N, and if VECTORS its V^H and K columns of its U.
//
// U is the Q of the sorted columns of A V, on a grid that is QR_DOWN high. Merely normalising them
// would give no U that is orthogonal where singular values vanish, nor any columns beyond N.

#include "algorithms/householder.cuh"
#include "algorithms/jacobi.cuh"

using Input = Tile<0, M, N>;
using Left = Tile<1, M, K, QR_DOWN>;
using Right = Tile<3, N, N>;
constexpr int ROOM = most(Input::ROOM, most(Left::ROOM, Right::ROOM));
using J = Jacobi<M, N, VECTORS>;
using W = J::W;

// Scaled, since a column may be too small for its squares.
INLINE real column_norm(const W& w, int c) {
  int size = 0;
  UNROLLED for (int r = 0; r < W::ROWS; ++r) size = max(size, size_of(w.at[r][c]));
  const int exponent = exponent_of(W::max_down(size));
  real squares = 0;
  UNROLLED for (int r = 0; r < W::ROWS; ++r) squares += abs2(w.at[r][c] * power_of_two(-exponent));
  return sqrt(W::sum_down(squares)) * power_of_two(exponent);
}

KERNEL(ROOM) svd(const scalar* x, scalar* u, real* s, scalar* vh, Batch batch, int* flag,
                 int* status) {
  if (batch.is_past_end()) return;
  const auto input = loaded<Input, ROOM>(x, batch);

  J jacobi(input);
  const auto product = [&](int i, int j) { return J::dot(jacobi.w, i, jacobi.w, j); };
  jacobi.iterate([&] {
    const real first = W::sum_down(re(product(0, 0))), second = W::sum_down(re(product(1, 1)));
    return Corner::of_columns(first, second, W::sum_down(product(0, 1)), W::ROWS / 16);
  });
  batch.report(jacobi.failure, flag, status);

  const real keys[2] = {-column_norm(jacobi.w, 0), -column_norm(jacobi.w, 1)};
  const int ranks[2] = {jacobi.rank(keys, 0), jacobi.rank(keys, 1)};
  UNROLLED for (int c = 0; c < 2; ++c) {
    if (ranks[c] < N && W::row(0) == 0 && batch.has_item()) {
      s[batch.item() * N + ranks[c]] = jacobi.value(-keys[c]);
    }
  }
  if constexpr (VECTORS) {
    const Right right(input.room);
    __syncwarp();
    UNROLLED for (int c = 0; c < 2; ++c) {
      jacobi.write_vector(c, ranks[c] < N, [&](int i, scalar x) { right(ranks[c], i) = conj(x); });
    }
    __syncwarp();
    right.store(vh, batch);

    const Left left(input.room);
    __syncwarp();
    W::each([&](int r, int c) {
      if (ranks[c] < N) left(W::row(r), ranks[c]) = jacobi.w.at[r][c];
    });
    __syncwarp();
    using A = Matrix<M, N, QR_DOWN>;
    Householder<A> qr;
    qr.a.read(left);
    qr.factor();
    auto q = qr.q<K>();
    q.each([&](int r, int c) {
      if (c < A::COLUMNS && qr.diagonal[least(c, A::COLUMNS - 1)] < 0) q.at[r][c] = -q.at[r][c];
    });
    if (jacobi.failure) q.fill(not_a_number());
    q.store(left, u, batch);
  }
}
