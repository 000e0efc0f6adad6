// Householder QR, with LAPACK's signs and its way of keeping the reflections below the diagonal.

#include "../../reflection.cuh"
#include "matrix.cuh"

// Applies I - tau v v^H to the columns from `start` on. v is zero above row FIRST.
template <int FIRST, typename A>
INLINE void reflect(A& a, const scalar (&v)[A::ROWS], scalar tau, int start) {
  constexpr int R = FIRST / A::HEIGHT, C = FIRST / A::WIDTH;
  UNROLLED for (int c = C; c < A::COLUMNS; ++c) {
    if (A::WIDTH == 1 && c < start) continue;
    scalar along = conj(v[R]) * a.at[R][c];
    UNROLLED for (int r = R + 1; r < A::ROWS; ++r) {
      along = add_product(along, conj(v[r]), a.at[r][c]);
    }
    along = -tau * A::sum_down(along);
    if (c > C || A::column(c) >= start) {
      UNROLLED for (int r = R; r < A::ROWS; ++r) a.at[r][c] = add_product(a.at[r][c], v[r], along);
    }
  }
}

template <typename A>
struct Householder {
  // The rows of registers in a stage. Two make long code shorter, for a little more work.
  static constexpr int SPAN = 1 + (A::WIDTH > A::HEIGHT && A::ROWS * A::COLUMNS > 72 >> IS_COMPLEX);
  static constexpr int STEPS = least(A::M, A::N), STAGE = least(SPAN * A::HEIGHT, A::WIDTH);

  A a;
  scalar taus[A::COLUMNS] = {};   // 0 for a column that needed no reflection
  real diagonal[A::COLUMNS] = {};  // of R

  INLINE void factor() {
    in_stages<STEPS, STAGE>([&](auto first, int j) {
      constexpr int R = first.value / A::HEIGHT, C = first.value / A::WIDTH;
      constexpr int END = least(R + SPAN, A::ROWS);  // of the registers that row j may be in
      scalar v[A::ROWS];
      UNROLLED for (int r = R; r < A::ROWS; ++r) v[r] = A::from_column(a.at[r][C], j);
      const auto candidate = [&](int r) { return v[R + r]; };
      const scalar head = A::from_row(chosen<END - R>(j / A::HEIGHT - R, candidate), j);
      UNROLLED for (int r = R; r < END; ++r) v[r] = A::row(r) <= j ? scalar(0) : v[r];

      int tail = 0;
      UNROLLED for (int r = R; r < A::ROWS; ++r) tail = max(tail, size_of(v[r]));
      Reflection reflection(head, A::max_down(tail));
      real squares = 0;
      UNROLLED for (int r = R; r < A::ROWS; ++r) {
        v[r] = v[r] * reflection.scale;
        squares += abs2(v[r]);
      }
      reflection.finish(A::sum_down(squares));
      UNROLLED for (int r = R; r < A::ROWS; ++r) v[r] = v[r] * reflection.shrink;

      if (A::column(C) == j) {
        taus[C] = reflection.tau;
        diagonal[C] = reflection.diagonal;
        UNROLLED for (int r = R; r < A::ROWS; ++r) {
          if (r >= END || A::row(r) > j) a.at[r][C] = v[r];
          else if (A::row(r) == j) a.at[r][C] = reflection.diagonal;
        }
      }
      UNROLLED for (int r = R; r < END; ++r) v[r] = A::row(r) == j ? scalar(1) : v[r];
      reflect<first.value>(a, v, conj(reflection.tau), j + 1);
    });
  }

  // Multiplies out the first COUNT columns of Q, last reflection first. Until its turn, each
  // reflection waits in the column that it will make.
  template <int COUNT>
  INLINE Matrix<A::M, COUNT, A::HEIGHT> q() const {
    using Q = Matrix<A::M, COUNT, A::HEIGHT>;
    Q q;
    q.fill(0);
    Q::each([&](int r, int c) {
      const int i = Q::row(r), j = Q::column(c);
      q.at[r][c] = i > j && j < STEPS ? a.at[r][least(c, A::COLUMNS - 1)] : scalar(i == j);
    });
    in_stages<STEPS, STAGE, BACKWARD>([&](auto first, int j) {
      constexpr int R = first.value / Q::HEIGHT, C = first.value / Q::WIDTH;
      scalar v[Q::ROWS];
      UNROLLED for (int r = R; r < Q::ROWS; ++r) {
        v[r] = Q::from_column(q.at[r][C], j);
        if (Q::column(C) == j && (r >= R + SPAN || Q::row(r) > j)) q.at[r][C] = 0;
      }
      reflect<first.value>(q, v, Q::from_column(taus[C], j), j);
    });
    return q;
  }
};
