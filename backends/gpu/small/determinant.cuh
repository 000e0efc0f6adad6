// The determinant of an N x N matrix, with its exponent kept apart so that it never leaves range.

#include "elimination.cuh"

using Input = Tile<0, N, N>;

struct Determinant {
  using A = Matrix<N, N>;
  static constexpr int HEADROOM = 32;  // bits, for the growth of the entries during elimination

  scalar part;  // of a size from 1 to 2, unless it is zero or not finite
  int exponent;

  // Few matrices need their columns scaled, so they are found by their pivots and done again.
  INLINE Determinant(const scalar* x, const Batch& batch) {
    const Input input(room_of_warp<Input::ROOM>());
    input.start_load(x, batch);
    finish_loads();
    bool is_extreme = false;
#pragma unroll 1
    for (int attempt = 0; attempt < 2; ++attempt) {
      Elimination<A> lu;
      lu.a.read(input);
      part = 1;
      exponent = attempt ? scale_columns(lu.a, is_extreme) : 0;
      lu.factor([&](int j, int place, scalar pivot) {
        const int size = size_of(pivot);
        is_extreme |= size < HEADROOM << EXPONENT_SHIFT || size >= INFINITE_SIZE;
        part = normalised(part * normalised(place == j ? pivot : -pivot));
      });
      if (!__any_sync(WHOLE_WARP, is_extreme)) break;
    }
  }

  INLINE scalar normalised(scalar x) {
    const int own = exponent_of(size_of(x));
    exponent += own;
    return x * power_of_two(-own);
  }

  // Moves the columns that are near the ends of the range, which changes no pivot's place.
  static INLINE int scale_columns(A& a, bool is_wanted) {
    constexpr int LIMIT = BIAS - HEADROOM;
    int total = 0;
    UNROLLED for (int c = 0; c < A::COLUMNS; ++c) {
      int size = 0;
      UNROLLED for (int r = 0; r < A::ROWS; ++r) size = max(size, size_of(a.at[r][c]));
      size = A::max_down(size);
      const int own = size && is_wanted ? exponent_of(size) : 0;
      const int shift = own >= LIMIT ? HEADROOM : own < -LIMIT / 2 ? own : 0;
      UNROLLED for (int r = 0; r < A::ROWS; ++r) a.at[r][c] = a.at[r][c] * power_of_two(-shift);
      total += shift;
    }
    return lanes_sum<A::WIDTH>(total);
  }
};
