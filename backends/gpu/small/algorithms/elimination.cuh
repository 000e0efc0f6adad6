// LU with partial pivoting. Rows stay in their registers, and only their places are swapped.

#include "matrix.cuh"

template <typename A, bool PIVOTS = true>
struct Elimination {
  // The columns of registers in a stage. More make the code shorter, for a little more work.
  static constexpr int SPAN = ceiling(A::ROWS * A::COLUMNS * A::COLUMNS * (1 + IS_COMPLEX), CODE);

  A a;
  int places[A::ROWS];  // where each of this lane's rows stands after the swaps so far

  // Calls note(j, place, pivot) at step j, which swaps the rows at j and at `place`.
  template <typename Note>
  INLINE void factor(Note note) {
    UNROLLED for (int r = 0; r < A::ROWS; ++r) places[r] = A::row(r) < A::M ? A::row(r) : -1;
    in_stages<least(A::M, A::N), SPAN * A::WIDTH>([&](auto first, int j) {
      constexpr int C = first.value / A::WIDTH, OWN = least(SPAN, A::COLUMNS - C);
      scalar l[A::ROWS];
      UNROLLED for (int r = 0; r < A::ROWS; ++r) {
        const auto candidate = [&](int c) { return a.at[r][C + c]; };
        l[r] = A::from_column(chosen<OWN>(j / A::WIDTH - C, candidate), j);
      }
      const unsigned winner = PIVOTS ? search(l, j) : j * 257;
      const int place = winner / 256, row = winner % 256, slot = winner % 256 / A::HEIGHT;
      const scalar pivot = A::from_row(chosen<A::ROWS>(slot, [&](int r) { return l[r]; }), row);
      note(j, place, pivot);

      const Divisor divisor(is_zero(pivot) ? scalar(1) : pivot);  // LAPACK also steps over a zero
      UNROLLED for (int r = 0; r < A::ROWS; ++r) {
        places[r] = A::row(r) == row ? j : places[r] == j ? place : places[r];
        l[r] = divisor.refined(l[r]);
        UNROLLED for (int c = C; c < C + OWN; ++c) {
          if (places[r] > j && A::column(c) == j) a.at[r][c] = l[r];
        }
      }
      UNROLLED for (int c = C + (A::WIDTH == 1); c < A::COLUMNS; ++c) {
        const scalar u = A::from_row(chosen<A::ROWS>(slot, [&](int r) { return a.at[r][c]; }), row);
        UNROLLED for (int r = 0; r < A::ROWS; ++r) {
          if (places[r] > j && (c >= C + OWN || A::column(c) > j)) {
            a.at[r][c] = add_product(a.at[r][c], -l[r], u);
          }
        }
      }
    });
  }

  // Finds the first largest entry from place j on, or a NaN. Returns 256 * its place + its row.
  INLINE int search(const scalar (&column)[A::ROWS], int j) const {
    real largest = 0;
    UNROLLED for (int r = 0; r < A::ROWS; ++r) {
      if (places[r] >= j && abs1(column[r]) > largest) largest = abs1(column[r]);
    }
    largest = A::max_down(largest);
    int winner = 256 * A::M;
    UNROLLED for (int r = 0; r < A::ROWS; ++r) {
      const int own = 256 * places[r] + A::row(r);
      if (places[r] >= j && !(abs1(column[r]) < largest)) winner = min(winner, own);
    }
    return A::min_down(winner);
  }

  // Puts L and U into a tile, with the rows in their places.
  template <typename Factors>
  INLINE void write(Factors tile) const {
    __syncwarp();
    A::each([&](int r, int c) { tile(places[r], A::column(c)) = a.at[r][c]; });
    __syncwarp();
  }
};
