// A X = I. Gauss-Jordan elimination would take fewer steps, but leaves larger residuals.

#include "algorithms/lu_solving.cuh"

using Square = Tile<0, N, N>;
using Output = Tile<1, N, N, RIGHT_DOWN>;
constexpr int ROOM = most(Square::ROOM, Output::ROOM);

KERNEL(ROOM) inverse(const scalar* x, scalar* out, Batch batch, int* flag, int* status) {
  if (batch.is_past_end()) return;
  const auto square = loaded<Square, ROOM>(x, batch);

  Matrix<N, N, RIGHT_DOWN> solution;
  const auto identity = [](int i, int j) { return scalar(i == j); };
  batch.report(solve_by_lu(square, identity, solution), flag, status);
  solution.store(Output(square.room), out, batch);
}
