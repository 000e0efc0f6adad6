// The determinant of an N x N matrix.

#include "../scaled_product.cuh"
#include "elimination.cuh"

using A = Matrix<N, N>;
using Input = Tile<0, N, N>;

// Returns the sum of the shifts.
INLINE int shift_columns(A& a, bool is_wanted) {
  int total = 0;
  UNROLLED for (int c = 0; c < A::COLUMNS; ++c) {
    int size = 0;
    UNROLLED for (int r = 0; r < A::ROWS; ++r) size = max(size, size_of(a.at[r][c]));
    size = A::max_down(size);
    const int shift = is_wanted ? column_shift(size) : 0;
    UNROLLED for (int r = 0; r < A::ROWS; ++r) a.at[r][c] = a.at[r][c] * power_of_two(-shift);
    total += shift;
  }
  return lanes_sum<A::WIDTH>(total);
}

// Few matrices need their columns scaled, so they are found by their pivots and done again.
INLINE ScaledProduct determinant(const scalar* x, const Batch& batch) {
  const Input input(room_of_warp<Input::ROOM>());
  input.start_load(x, batch);
  finish_loads();
  ScaledProduct product;
  bool is_extreme = false;
#pragma unroll 1
  for (int attempt = 0; attempt < 2; ++attempt) {
    Elimination<A> lu;
    lu.a.read(input);
    product = {1, attempt ? shift_columns(lu.a, is_extreme) : 0};
    lu.factor([&](int j, int place, scalar pivot) {
      const int size = size_of(pivot);
      is_extreme |= size < HEADROOM << EXPONENT_SHIFT || size >= INFINITE_SIZE;
      product.multiply(place == j ? pivot : -pivot);
    });
    if (!__any_sync(WHOLE_WARP, is_extreme)) break;
  }
  return product;
}
