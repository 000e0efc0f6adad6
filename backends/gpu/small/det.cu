// The determinant of an N x N matrix or, if LOGARITHM, its sign and the logarithm of its size.

#include "../scaled_product.cuh"
#include "algorithms/elimination.cuh"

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
KERNEL(Input::ROOM) det(const scalar* x, scalar* out, real* logarithms, Batch batch) {
  if (batch.is_past_end()) return;
  const auto input = loaded<Input, Input::ROOM>(x, batch);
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
  if (!batch.leads()) return;
  out[batch.item()] = LOGARITHM ? product.sign() : product.value();
  if (LOGARITHM) logarithms[batch.item()] = product.logarithm();
}
