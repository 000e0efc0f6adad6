// A X = B for K right-hand sides.

#include "algorithms/lu_solving.cuh"

using Square = Tile<0, N, N>;
using Right = Tile<1, N, K, RIGHT_DOWN>;
using Output = Tile<2, N, K, RIGHT_DOWN>;
constexpr int ROOM = Square::ROOM + most(Right::ROOM, Output::ROOM);

KERNEL(ROOM) solve(const scalar* x, const scalar* y, scalar* out, Batch batch, int* flag,
                   int* status) {
  if (batch.is_past_end()) return;
  const Square square(room_of_warp<ROOM>());
  const Right right(square.room + Square::ROOM);
  square.start_load(x, batch);
  right.start_load(y, batch);
  finish_loads();

  Matrix<N, K, RIGHT_DOWN> solution;
  batch.report(solve_by_lu(square, right, solution), flag, status);
  solution.store(Output(right.room), out, batch);
}
