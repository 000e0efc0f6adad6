// The gradient of cholesky.cu, by the formula of phi.rules.cholesky.

#include "algorithms/substitution.cuh"

using S = Matrix<N, N>;
using Factor = Tile<0, N, N>;
using Seed = Tile<1, N, N>;
using Output = Tile<2, N, N>;
constexpr int ROOM = Factor::ROOM + most(Seed::ROOM, Output::ROOM);

KERNEL(ROOM) cholesky_grad(const scalar* out, const scalar* out_grad, scalar* x_grad, Batch batch) {
  if (batch.is_past_end()) return;
  const Factor l(room_of_warp<ROOM>());
  const Seed seed(l.room + Factor::ROOM);
  const Output output(seed.room);
  l.start_load<LOWER_PART>(out, batch);
  seed.start_load<LOWER_PART>(out_grad, batch);
  finish_loads();

  const auto adjoint = [&](int i, int j) { return conj(l(j, i)); };
  S s;
  s.fill(0);
  s.add_matmul<N>([&](int i, int k) { return k >= i ? adjoint(i, k) : scalar(0); },
                  [&](int k, int j) { return k >= j ? seed(k, j) : scalar(0); });
  S::each([&](int r, int c) {
    const int i = S::row(r), j = S::column(c);
    s.at[r][c] = i < j ? scalar(0) : s.at[r][c] * real(i == j ? 0.25 : 0.5);
  });
#pragma unroll 1
  for (int side = 0; side < 2; ++side) {
    substitute<BACKWARD>(s, adjoint);
    s.write([&](int i, int j, scalar x) { output(i, j) = x; });
    S::each([&](int r, int c) {
      const scalar mirrored = conj(output(S::column(c), S::row(r)));
      s.at[r][c] = side == 0 ? mirrored : s.at[r][c] + mirrored;
    });
  }
  s.store(output, x_grad, batch);
}
