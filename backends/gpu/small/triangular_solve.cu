// T X = B for an N x N triangle and K right-hand sides, with the flags UPPER and UNIT.

#include "algorithms/substitution.cuh"

using Triangle = Tile<0, N, N>;
using Right = Tile<1, N, K>;
using Output = Tile<2, N, K>;
constexpr int ROOM = Triangle::ROOM + most(Right::ROOM, Output::ROOM);

KERNEL(ROOM) triangular_solve(const scalar* x, const scalar* y, scalar* out, Batch batch,
                              int* flag, int* status) {
  if (batch.is_past_end()) return;
  const Triangle triangle(room_of_warp<ROOM>());
  const Right right(triangle.room + Triangle::ROOM);
  triangle.start_load<UPPER ? UPPER_PART : LOWER_PART>(x, batch);
  right.start_load(y, batch);
  finish_loads();

  Matrix<N, K> b;
  b.read(right);
  const int failure = UNIT ? 0 : first_zero(b, triangle);
  substitute<UPPER ? BACKWARD : FORWARD, UNIT>(b, triangle);
  if (failure) b.fill(not_a_number());
  b.store(Output(right.room), out, batch);
  if (!UNIT) batch.report(failure, flag, status);
}
