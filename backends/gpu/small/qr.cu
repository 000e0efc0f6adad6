// Q R of an M x N matrix, where R has K rows, and Q has K columns if VECTORS.

#include "algorithms/householder.cuh"

using Input = Tile<0, M, N>;
using Orthogonal = Tile<1, M, K>;
using Triangle = Tile<2, K, N>;
constexpr int ROOM = most(Input::ROOM, most(Orthogonal::ROOM, Triangle::ROOM));

KERNEL(ROOM) qr(const scalar* x, scalar* q, scalar* r, Batch batch) {
  if (batch.is_past_end()) return;
  const auto input = loaded<Input, ROOM>(x, batch);

  Householder<Matrix<M, N>> qr;
  qr.a.read(input);
  qr.factor();
  const Triangle triangle(input.room);
  qr.a.write([&](int i, int j, scalar x) {
    if (i < K) triangle(i, j) = i <= j ? x : scalar(0);
  });
  triangle.store(r, batch);
  if constexpr (VECTORS) qr.q<K>().store(Orthogonal(input.room), q, batch);
}
