// The product of an M x K and a K x N matrix.

#include "algorithms/matrix.cuh"

using Left = Tile<0, M, K>;
using Right = Tile<1, K, N>;
using Output = Tile<2, M, N>;
constexpr int ROOM = most(Left::ROOM + Right::ROOM, Output::ROOM);

KERNEL(ROOM) matmul(const scalar* x, const scalar* y, scalar* out, Batch batch) {
  if (batch.is_past_end()) return;
  const Left left(room_of_warp<ROOM>());
  const Right right(left.room + Left::ROOM);
  left.start_load(x, batch);
  right.start_load(y, batch);
  finish_loads();

  Matrix<M, N> product;
  product.fill(0);
  product.add_matmul<K>(left, right);
  product.store(Output(left.room), out, batch);
}
