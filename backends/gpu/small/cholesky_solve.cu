// L L^H X = B for K right-hand sides. An upper factor comes transposed, and is to be CONJUGATED.

#include "algorithms/substitution.cuh"

using Right = Tile<0, N, K>;
using Factor = Tile<1, N, N>;
using Output = Tile<2, N, K>;
constexpr int ROOM = Factor::ROOM + most(Right::ROOM, Output::ROOM);

KERNEL(ROOM) cholesky_solve(const scalar* x, const scalar* y, scalar* out, Batch batch, int* flag,
                            int* status) {
  if (batch.is_past_end()) return;
  const Factor factor(room_of_warp<ROOM>());
  const Right right(factor.room + Factor::ROOM);
  factor.start_load<LOWER_PART>(y, batch);
  right.start_load(x, batch);
  finish_loads();

  const auto l = [&](int i, int j) { return CONJUGATED ? conj(factor(i, j)) : factor(i, j); };
  Matrix<N, K> b;
  b.read(right);
  const int failure = first_zero(b, l);
  substitute<FORWARD>(b, l);
  substitute<BACKWARD>(b, [&](int i, int j) { return conj(l(j, i)); });
  if (failure) b.fill(not_a_number());
  b.store(Output(right.room), out, batch);
  batch.report(failure, flag, status);
}
