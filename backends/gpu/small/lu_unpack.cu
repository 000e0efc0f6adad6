// The matrices P, if PERMUTATION, and L and U, if TRIANGLES, from the results of an M x N LU.

#include "algorithms/matrix.cuh"

constexpr int K = least(M, N);
using Input = Tile<0, M, N>;
using Permutation = Tile<2, M, M>;
using Lower = Tile<3, M, K>;
using Upper = Tile<4, K, N>;
constexpr int ROOM =
    most(most(Input::ROOM, PERMUTATION ? Permutation::ROOM : 0), most(Lower::ROOM, Upper::ROOM));

// A pivot that is out of range is a failure.
KERNEL(ROOM) lu_unpack(const scalar* x, const int* pivots, scalar* pmat, scalar* l, scalar* u,
                       Batch batch, int* flag, int* status) {
  if (batch.is_past_end()) return;
  const Input input(room_of_warp<ROOM>());
  if (TRIANGLES) input.start_load(x, batch);

  using P = Matrix<M, M>;
  int places[P::ROWS];
  UNROLLED for (int r = 0; r < P::ROWS; ++r) places[r] = P::row(r);
  bool is_outside = false;
  const Strides strides = batch.operands[1];
  pivots += batch.item() * strides.step;
#pragma unroll 8
  for (int j = 0; j < K; ++j) {
    const unsigned other = unsigned(pivots[j * strides.column]) - 1;
    is_outside |= other >= M;
    UNROLLED for (int r = 0; r < P::ROWS; ++r) {
      places[r] = places[r] == j ? other : places[r] == other ? j : places[r];
    }
  }
  batch.report(is_outside, flag, status);

  if constexpr (TRIANGLES) {
    finish_loads();
    Matrix<M, N> a;
    a.read(input);
    const Lower lower(input.room);
    a.write([&](int i, int j, scalar x) {
      if (j < K) lower(i, j) = i > j ? x : scalar(i == j);
    });
    lower.store(l, batch);
    const Upper upper(input.room);
    a.write([&](int i, int j, scalar x) {
      if (i < K) upper(i, j) = i <= j ? x : scalar(0);
    });
    upper.store(u, batch);
  }
  if constexpr (PERMUTATION) {
    P p;
    P::each([&](int r, int c) { p.at[r][c] = real(places[r] == P::column(c)); });
    p.store(Permutation(input.room), pmat, batch);
  }
}
