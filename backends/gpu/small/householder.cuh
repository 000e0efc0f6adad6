// Householder QR, with LAPACK's signs and its way of keeping the reflections below the diagonal.

#include "matrix.cuh"

// Applies I - tau v v^H to the columns from `start` on. v is zero above row FIRST.
template <int FIRST, typename A>
INLINE void reflect(A& a, const scalar (&v)[A::ROWS], scalar tau, int start) {
  constexpr int R = FIRST / A::HEIGHT, C = FIRST / A::WIDTH;
  UNROLLED for (int c = C; c < A::COLUMNS; ++c) {
    if (A::WIDTH == 1 && c < start) continue;
    scalar along = conj(v[R]) * a.at[R][c];
    UNROLLED for (int r = R + 1; r < A::ROWS; ++r) along = add_product(along, conj(v[r]), a.at[r][c]);
    along = -tau * A::sum_down(along);
    if (c > C || A::column(c) >= start) {
      UNROLLED for (int r = R; r < A::ROWS; ++r) a.at[r][c] = add_product(a.at[r][c], v[r], along);
    }
  }
}

template <typename A>
struct Householder {
  static constexpr int STEPS = least(A::M, A::N), STAGE = least(A::HEIGHT, A::WIDTH);

  A a;
  scalar taus[A::COLUMNS] = {};   // 0 for a column that needed no reflection
  real diagonal[A::COLUMNS] = {};  // of R

  INLINE void factor() {
    in_stages<STEPS, STAGE>([&](auto first, int j) {
      constexpr int R = first.value / A::HEIGHT, C = first.value / A::WIDTH;
      scalar v[A::ROWS];
      UNROLLED for (int r = R; r < A::ROWS; ++r) v[r] = A::from_column(a.at[r][C], j);
      const scalar head = A::from_row(v[R], j);
      if (A::row(R) <= j) v[R] = 0;

      // The column is brought to size 1, so that no square that matters leaves the range.
      int tail = 0;
      UNROLLED for (int r = R; r < A::ROWS; ++r) tail = max(tail, size_of(v[r]));
      tail = A::max_down(tail);
      const int exponent = exponent_of(max(tail, size_of(head)));
      const real scale = power_of_two(-exponent);
      real squares = 0;
      UNROLLED for (int r = R; r < A::ROWS; ++r) {
        v[r] = v[r] * scale;
        squares += abs2(v[r]);
      }
      const scalar alpha = head * scale;
      const real beta = -copysign(sqrt(A::sum_down(squares) + abs2(alpha)), re(alpha));
      const bool is_done = tail == 0 && im(head) == 0;
      const scalar tau = is_done ? scalar(0) : (scalar(beta) - alpha) / beta;
      const scalar shrink = is_done ? scalar(0) : reciprocal(alpha - scalar(beta));
      UNROLLED for (int r = R; r < A::ROWS; ++r) v[r] = v[r] * shrink;

      if (A::column(C) == j) {
        taus[C] = tau;
        diagonal[C] = is_done ? re(head) : beta * power_of_two(exponent);
        if (A::row(R) >= j) a.at[R][C] = A::row(R) == j ? scalar(diagonal[C]) : v[R];
        UNROLLED for (int r = R + 1; r < A::ROWS; ++r) a.at[r][C] = v[r];
      }
      if (A::row(R) == j) v[R] = 1;
      reflect<first.value>(a, v, conj(tau), j + 1);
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
        if (Q::column(C) == j && (r > R || Q::row(r) > j)) q.at[r][C] = 0;
      }
      reflect<first.value>(q, v, Q::from_column(taus[C], j), j);
    });
    return q;
  }
};
