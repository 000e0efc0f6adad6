// As eigh.cu, in a fraction of its time, but with errors relative to the largest eigenvalue. So it
// leaves a graded or failing matrix to that kernel, by giving it NaN for a first value.

#include "algorithms/tridiagonal.cuh"

using Input = Tile<0, N, N>;
using Output = Tile<2, N, N>;
constexpr int ROOM = most(Input::ROOM, Output::ROOM);
constexpr real WIDEST_SPAN = 16;  // of the diagonal of a matrix that may be definite

KERNEL(ROOM) eigh_by_ql(const scalar* x, real* values, scalar* vectors, Batch batch, int*, int*) {
  if (batch.is_past_end()) return;
  const auto input = loaded<Input, ROOM, UPPER ? UPPER_PART : LOWER_PART>(x, batch);
  Rows a;
  a.read([&](int i, int j) { return hermitian_entry<UPPER>(input, i, j); });
  int size = 0;
  a.each([&](int r, int c) { size = max(size, size_of(a.at[r][c])); });
  size = Rows::max_down(size);
  real low = re(input(0, 0)), high = low;
  UNROLLED for (int r = 0; r < Rows::ROWS; ++r) {
    const real own = re(input(Rows::clamped_row(r), Rows::clamped_row(r)));
    low = fmin(low, own), high = fmax(high, own);
  }
  low = Rows::min_down(low), high = Rows::max_down(high);
  const bool is_graded = low >= 0 ? high > WIDEST_SPAN * low : high <= 0 && low < WIDEST_SPAN * high;
  const int exponent = exponent_of(size);
  // The tolerances need elements near 1, which scaling cannot make of subnormal ones.
  const bool is_left = is_graded || size >= INFINITE_SIZE || size < 1 << EXPONENT_SHIFT;
  real* const own_values = values + batch.item() * N;
  if (is_left && batch.leads()) own_values[0] = not_a_number();
  if (__all_sync(WHOLE_WARP, is_left)) return;
  a.each([&](int r, int c) { a.at[r][c] = is_left ? 0 : a.at[r][c] * power_of_two(-exponent); });

  const Output output(input.room);
  Tridiagonal<Output> form(a, output);
  if (VECTORS) form.multiply_out(a);
  const bool has_converged = form.diagonalise(a);
  if (!has_converged && batch.leads()) own_values[0] = not_a_number();
  const PerRow<int> ranks = form.ranks();
  UNROLLED for (int r = 0; r < Rows::ROWS; ++r) {
    if (Rows::row(r) < N && batch.has_item() && has_converged && !is_left) {
      own_values[ranks.at[r]] = form.d.at[r] * power_of_two(exponent);
    }
  }
  if (!VECTORS) return;
  __syncwarp();
  UNROLLED for (int j = 0; j < N; ++j) {
    real length2 = 0;
    UNROLLED for (int r = 0; r < Rows::ROWS; ++r) length2 += abs2(a.at[r][j]);
    const real correction = (1 - Rows::sum_down(length2)) / 2;  // for the drift in its length
    const int rank = ranks[j];
    UNROLLED for (int r = 0; r < Rows::ROWS; ++r) {
      // A zero's sign would depend on how many idle rotations the other teams have caused.
      const scalar entry = a.at[r][j] + a.at[r][j] * correction + scalar(0);
      if (Rows::row(r) < N) output(Rows::row(r), rank) = entry;
    }
  }
  __syncwarp();
  output.store(vectors, batch);
}
