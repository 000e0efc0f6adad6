// A = L L^H, from the lower triangle of an N x N matrix. The upper factor is the transpose of the
// lower factor of the transpose, so it needs only another layout.

#include "algorithms/matrix.cuh"

using A = Matrix<N, N>;
using Input = Tile<0, N, N>;
using Output = Tile<1, N, N>;
constexpr int ROOM = most(Input::ROOM, Output::ROOM);
static_assert(A::HEIGHT >= A::WIDTH, "the lanes of a column must agree on the register of a row");

// Returns the order of the first leading minor that fails, or 0. Overwrites the upper triangle.
INLINE int factor(A& a) {
  int failure = 0;
  in_stages<N, A::WIDTH>([&](auto first, int j) {
    constexpr int R = first.value / A::HEIGHT, C = first.value / A::WIDTH;
    scalar l[A::ROWS];
    UNROLLED for (int r = R; r < A::ROWS; ++r) l[r] = A::from_column(a.at[r][C], j);
    const real pivot = A::from_row(re(l[R]), j);
    if (!failure && !(pivot > 0 && isfinite(pivot))) failure = j + 1;
    const real root = sqrt(pivot), inverse = 1 / root;
    UNROLLED for (int r = R; r < A::ROWS; ++r) {
      l[r] = l[r] * inverse;
      if (A::column(C) == j) a.at[r][C] = r == R && A::row(r) == j ? scalar(root) : l[r];
    }
    UNROLLED for (int c = C + (A::WIDTH == 1); c < A::COLUMNS; ++c) {
      const int top = c * A::WIDTH / A::HEIGHT;
      const scalar weight = -conj(A::from_row(l[top], A::column(c)));
      UNROLLED for (int r = R; r < A::ROWS; ++r) {
        if (r >= top && (c > C || A::column(c) > j)) {
          a.at[r][c] = add_product(a.at[r][c], l[r], weight);
        }
      }
    }
  });
  return failure;
}

KERNEL(ROOM) cholesky(const scalar* x, scalar* out, Batch batch, int* flag, int* status) {
  if (batch.is_past_end()) return;
  const auto input = loaded<Input, ROOM, LOWER_PART>(x, batch);

  A a;
  a.read(input);
  const int failure = factor(a);
  A::each([&](int r, int c) {
    if (A::row(r) < A::column(c)) a.at[r][c] = 0;
  });
  if (failure) a.fill(not_a_number());
  a.store(Output(input.room), out, batch);
  batch.report(failure, flag, status);
}
