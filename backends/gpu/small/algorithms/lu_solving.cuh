// A X = B for an N x N matrix, by LU. The right-hand sides lie on a grid that is RIGHT_DOWN high.

#include "elimination.cuh"
#include "substitution.cuh"

// Overwrites the tile with its factors. `right(i, j)` gives B. Returns the first zero pivot's
// position, from 1, or 0.
template <int K, typename Square, typename Right>
INLINE int solve_by_lu(Square tile, Right right, Matrix<N, K, RIGHT_DOWN>& x) {
  using A = Matrix<N, N>;
  __shared__ unsigned char orders[4 * TEAMS][N];
  unsigned char* const order = orders[threadIdx.x / TEAM];  // which row ends in each place

  Elimination<A> lu;
  lu.a.read(tile);
  int failure = 0;
  lu.factor([&](int j, int, scalar pivot) {
    if (!failure && is_zero(pivot)) failure = j + 1;
  });
  UNROLLED for (int r = 0; r < A::ROWS; ++r) {
    if (A::row(r) < N && A::column(0) == 0) order[lu.places[r]] = A::row(r);
  }
  lu.write(tile);

  x.read([&](int i, int j) { return right(order[i], j); });
  substitute<FORWARD, true>(x, tile);
  substitute<BACKWARD>(x, tile);
  if (failure) x.fill(not_a_number());
  return failure;
}
