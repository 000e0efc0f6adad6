// Solving with a triangle, given as a function of (i, j), for right-hand sides in registers.

#include "matrix.cuh"

// Returns the position, from 1, of the first zero on the diagonal, or 0.
template <typename B, typename Triangle>
INLINE int first_zero(const B&, Triangle triangle) {
  int first = B::M;
  UNROLLED for (int r = B::ROWS - 1; r >= 0; --r) {
    const int i = B::clamped_row(r);
    if (is_zero(triangle(i, i))) first = i;
  }
  first = B::min_down(first);
  return first == B::M ? 0 : first + 1;
}

// Goes FORWARD through a lower triangle, or BACKWARD through an upper one.
template <Direction DIRECTION, bool IS_UNIT = false, typename B, typename Triangle>
INLINE void substitute(B& b, Triangle triangle) {
  Divisor diagonal[B::ROWS];
  UNROLLED for (int r = 0; r < B::ROWS; ++r) {
    diagonal[r] = Divisor(IS_UNIT ? scalar(1) : triangle(B::clamped_row(r), B::clamped_row(r)));
  }
  const auto solved = [&](int r, int c) { return IS_UNIT ? b.at[r][c] : diagonal[r](b.at[r][c]); };

  // Short steps are unrolled, so that their loads are merged and made early.
  constexpr int UNROLL = B::ROWS * B::COLUMNS <= 8 ? B::HEIGHT : 1;
  in_stages<B::M, B::HEIGHT, DIRECTION, UNROLL>([&](auto first, int j) {
    constexpr int R = first.value / B::HEIGHT;
    constexpr int BEGIN = DIRECTION == FORWARD ? R : 0;
    constexpr int END = DIRECTION == FORWARD ? B::ROWS : R + 1;
    scalar x[B::COLUMNS];
    UNROLLED for (int c = 0; c < B::COLUMNS; ++c) x[c] = B::from_row(solved(R, c), j);
    UNROLLED for (int r = BEGIN; r < END; ++r) {
      const scalar weight = -triangle(B::clamped_row(r), j);
      if (r != R || (DIRECTION == FORWARD ? B::row(r) > j : B::row(r) < j)) {
        UNROLLED for (int c = 0; c < B::COLUMNS; ++c) {
          b.at[r][c] = add_product(b.at[r][c], weight, x[c]);
        }
      }
    }
  });
  B::each([&](int r, int c) { b.at[r][c] = solved(r, c); });
}
