// Eigenvalues by Householder's reduction to a real tridiagonal matrix, and implicit QL steps on that.
//
// Each lane holds whole rows, so that it reflects and rotates them without its neighbours. All the
// lanes of a team work out each rotation, which costs no more than one of them doing so.

#include "../../reflection.cuh"
#include "matrix.cuh"

using Rows = Matrix<N, N, TEAM>;

// A number for each row, kept by that row's lane.
template <typename T>
struct PerRow {
  T at[Rows::ROWS] = {};

  INLINE T operator[](int i) const {
    T own = at[0];
    UNROLLED for (int r = 1; r < Rows::ROWS; ++r) own = i >= r * TEAM ? at[r] : own;
    return Rows::from_row(own, i);
  }

  INLINE void set(int i, T x) {
    UNROLLED for (int r = 0; r < Rows::ROWS; ++r) at[r] = Rows::row(r) == i ? x : at[r];
  }
};

// `Room` is a tile. Its row k takes the k-th reflection's vector, and its last row is scratch.
template <typename Room>
struct Tridiagonal {
  static constexpr int ROWS = Rows::ROWS;

  const Room room;
  PerRow<real> d, e;  // the diagonal, and what lies below it
  PerRow<scalar> taus;
  bool has_underflowed = false;

  INLINE Tridiagonal(Rows& a, Room room) : room(room) {
    in_stages<N, TEAM>([&](auto first, int k) { reflect<decltype(first)::value>(a, k); });
  }

  // Clears column k below its subdiagonal. The rows and columns before FIRST are finished.
  template <int FIRST>
  INLINE void reflect(Rows& a, int k) {
    constexpr int TOP = FIRST / TEAM;
    PerRow<scalar> v, w;
    UNROLLED for (int r = TOP; r < ROWS; ++r) {
      v.at[r] = chosen<least(TEAM, N - FIRST)>(k - FIRST, [&](int c) { return a.at[r][FIRST + c]; });
    }
    if (Rows::row(TOP) == k) d.at[TOP] = re(v.at[TOP]);
    if (k == N - 1) return;
    const scalar head = v[k + 1];
    int tail = 0;
    UNROLLED for (int r = TOP; r < ROWS; ++r) {
      if (Rows::row(r) <= k + 1) v.at[r] = 0;
      tail = max(tail, size_of(v.at[r]));
    }
    Reflection reflection(head, Rows::max_down(tail));
    real squares = 0;
    UNROLLED for (int r = TOP; r < ROWS; ++r) squares += abs2(v.at[r] = v.at[r] * reflection.scale);
    reflection.finish(Rows::sum_down(squares));
    const scalar tau = reflection.tau;
    if (Rows::row(TOP) == k) e.at[TOP] = reflection.diagonal, taus.at[TOP] = tau;
    UNROLLED for (int r = TOP; r < ROWS; ++r) {
      v.at[r] = Rows::row(r) == k + 1 ? scalar(1) : v.at[r] * reflection.shrink;
    }
    share<TOP>(v, k);

    // With w = tau A v - (tau / 2) (w^H v) v, the reflected matrix is A - v w^H - w v^H.
    scalar overlap = 0;
    UNROLLED for (int r = TOP; r < ROWS; ++r) {
      w.at[r] = tau * times_vector<FIRST>(a, r, k);
      overlap = add_product(overlap, conj(w.at[r]), v.at[r]);
    }
    overlap = tau * Rows::sum_down(overlap) * real(-0.5);
    UNROLLED for (int r = TOP; r < ROWS; ++r) w.at[r] = add_product(w.at[r], overlap, v.at[r]);
    share<TOP>(w, N - 1);
    UNROLLED for (int j = FIRST; j < N; ++j) {
      const scalar of_v = -conj(room(k, j)), of_w = -conj(room(N - 1, j));
      UNROLLED for (int r = TOP; r < ROWS; ++r) {
        a.at[r][j] = add_product(add_product(a.at[r][j], v.at[r], of_w), w.at[r], of_v);
      }
    }
  }

  template <int TOP>
  INLINE void share(const PerRow<scalar>& x, int line) const {
    __syncwarp();
    UNROLLED for (int r = TOP; r < ROWS; ++r) {
      if (Rows::row(r) < N) room(line, Rows::row(r)) = x.at[r];
    }
    __syncwarp();
  }

  template <int FIRST>
  INLINE scalar times_vector(const Rows& a, int r, int k) const {
    scalar sums[2] = {0, 0};
    UNROLLED for (int j = FIRST; j < N; ++j) {
      sums[j % 2] = add_product(sums[j % 2], a.at[r][j], room(k, j));
    }
    return sums[0] + sums[1];
  }

  // Makes q the product of the reflections.
  INLINE void multiply_out(Rows& q) const {
    q.read([](int i, int j) { return scalar(i == j); });
    in_stages<N - 1, TEAM>([&](auto first, int k) {
      constexpr int FIRST = decltype(first)::value;
      const scalar tau = taus[k];
      UNROLLED for (int r = 0; r < ROWS; ++r) {
        const scalar step = -tau * times_vector<FIRST>(q, r, k);
        UNROLLED for (int j = FIRST; j < N; ++j) {
          q.at[r][j] = add_product(q.at[r][j], step, conj(room(k, j)));
        }
      }
    });
  }

  // A bit for each element of e that still matters, given that the largest of A was about 1.
  INLINE unsigned links() const {
    unsigned found = 0;
    UNROLLED for (int r = 0; r < ROWS; ++r) {
      const bool matters = fabs(e.at[r]) > EPSILON / 2 * fmax(fabs(d.at[r]), real(0.5));
      const unsigned votes = __ballot_sync(WHOLE_WARP, matters) >> own_team() * TEAM;
      found |= (votes & WHOLE_WARP >> (WARP - TEAM)) << r * TEAM;
    }
    return found;
  }

  // Leaves the eigenvalues in d, and if VECTORS rotates q's columns. Tells whether it converged.
  INLINE bool diagonalise(Rows& q) {
    for (int sweep = 0;; ++sweep) {
      const unsigned found = links(), all = has_underflowed ? 0 : found;
      if (!__any_sync(WHOLE_WARP, all) || sweep == 8 * N) return !all && !has_underflowed;
      step(q, all & ~(all + (all & -all)));  // the first run of links
    }
  }

  // One QL step with Wilkinson's shift on the rows from `top` to `bottom`, as in EISPACK's imtql2.
  // Each rotation waits for the one before, so a few share a stretch of code without branches, in
  // which the other work overlaps that wait. Outside its run, a team computes numbers that it drops.
  INLINE void step(Rows& q, unsigned run) {
    const int top = max(__ffs(run) - 1, 0), bottom = top + __popc(run);
    const real corner = d[top], link = e[top], gap = (d[top + 1] - corner) / 2;
    const real radius2 = gap * gap + link * link;
    const real side = fabs(gap) + radius2 * inverse_root(radius2), over_side = inverse_root(side * side);
    const real start = d[bottom] - corner + copysign(link * link * over_side, gap);
    real g = 0, sine = 0, cosine = 0, p = 0;
    constexpr int STRETCH = 4;
    UNROLLED for (int last = N - 2; last >= 0; last -= STRETCH) {
      const int first = most(last + 1 - STRETCH, 0);
      if (!__any_sync(WHOLE_WARP, run >> first & (2 << last - first) - 1)) continue;
      real below = d[last + 1];
      UNROLLED for (int i = last; i >= first; --i) {
        const real own = d[i], off = e[i];
        const bool is_due = run >> i & 1;
        if (i + 1 == bottom) g = start, sine = cosine = 1, p = 0;
        const real f = sine * off, b = cosine * off, rest = below - p;
        const real length2 = g * g + f * f, inverse = inverse_root(length2);
        has_underflowed |= is_due && size_of(length2) < 30 << EXPONENT_SHIFT;
        const real r = ((own - rest) * f + 2 * b * g) * inverse;
        sine = f * inverse, cosine = g * inverse;
        p = sine * r, g = cosine * r - b, below = own;
        if (is_due && own_lane() == (i + 1) % TEAM) {
          e.at[(i + 1) / TEAM] = length2 * inverse, d.at[(i + 1) / TEAM] = rest + p;
        }
        if (i == top && is_due && own_lane() == i % TEAM) e.at[i / TEAM] = g, d.at[i / TEAM] = own - p;
        const real c = is_due ? cosine : 1, s = is_due ? sine : 0;
        UNROLLED for (int row = 0; row < (VECTORS ? ROWS : 0); ++row) {
          const scalar left = q.at[row][i], right = q.at[row][i + 1];
          q.at[row][i] = left * c - right * s, q.at[row][i + 1] = left * s + right * c;
        }
      }
    }
    if (run) e.set(bottom, 0);
  }

  // Of a normal number: the hardware's estimate, and a step of third order. It has no branches.
  static INLINE real inverse_root(real x) {
    real y;
    if constexpr (IS_SINGLE) asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"((float&)y) : "f"(float(x)));
    else asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"((double&)y) : "d"(double(x)));
    const real error = fma(-x * y, y, real(1));
    return fma(y * error, IS_SINGLE ? real(0.5) : fma(error, real(0.375), real(0.5)), y);
  }

  // Where each eigenvalue stands in ascending order.
  INLINE PerRow<int> ranks() const {
    PerRow<int> before;
    UNROLLED for (int j = 0; j < N; ++j) {
      const real other = d[j];
      UNROLLED for (int r = 0; r < ROWS; ++r) {
        before.at[r] += other < d.at[r] || (other == d.at[r] && j < Rows::row(r));
      }
    }
    return before;
  }
};
