// Jacobi's method: rotating pairs of columns of W = A V and of V, starting from V = I.
//
// For the SVD the rotations make W^H W diagonal, and for eigenvalues V^H W. Both need only products
// of the two columns, so each column of lanes holds one pair. After each round, one column of every
// pair moves on round a ring, in the odd-even order: all pairs have met after as many rounds as
// there are columns. An odd count is made up with a column of zeros, which never rotates.

#include "../../rotation.cuh"
#include "matrix.cuh"

template <int M, int N, bool KEEPS_V, bool KEEPS_SCALES = false>
struct Jacobi {
  static constexpr int PAIRS = ceiling(N, 2);
  using W = Matrix<M, 2 * TEAM / DOWN>;
  using V = Matrix<N, 2 * TEAM / DOWN>;

  W w;
  V v;
  real scales[2];  // set by the caller, and mixed by each rotation as squared lengths are
  int names[2];    // which columns these began as. From N on they are padding.
  int exponent;    // W is A V / 2^exponent
  int failure;

  template <typename Entry>
  INLINE explicit Jacobi(Entry entry) {
    int size = 0;
    UNROLLED for (int c = 0; c < 2; ++c) {
      const int j = names[c] = 2 * W::column(0) + c;
      UNROLLED for (int r = 0; r < V::ROWS; ++r) v.at[r][c] = real(V::row(r) == j && j < N);
      UNROLLED for (int r = 0; r < W::ROWS; ++r) {
        w.at[r][c] = W::row(r) < M && j < N ? entry(W::row(r), j) : scalar(0);
        size = max(size, size_of(w.at[r][c]));
      }
    }
    size = lanes_max<TEAM>(size);
    exponent = exponent_of(size);
    failure = size >= INFINITE_SIZE ? NOT_FINITE : 0;
    UNROLLED for (int r = 0; r < W::ROWS; ++r) {
      UNROLLED for (int c = 0; c < 2; ++c) w.at[r][c] = w.at[r][c] * power_of_two(-exponent);
    }
  }

  // This lane's share of the product of a column of x, conjugated, and one of y.
  template <typename X>
  static INLINE scalar dot(const X& x, int i, const X& y, int j) {
    scalar sum = conj(x.at[0][i]) * y.at[0][j];
    UNROLLED for (int r = 1; r < X::ROWS; ++r) sum = add_product(sum, conj(x.at[r][i]), y.at[r][j]);
    return sum;
  }

  // A team that has finished stops rotating, so that its result does not depend on its neighbours.
  template <typename Measure>
  INLINE void iterate(Measure measure) {
    bool is_active = !failure;
    for (int sweep = 0; sweep < MAX_SWEEPS && __any_sync(WHOLE_WARP, is_active); ++sweep) {
      bool has_moved = false;
#pragma unroll 1
      for (int seam = PAIRS - 1; seam >= 0; --seam) {
        has_moved |= rotate(measure(), is_active);
        pass_on(false);
        has_moved |= rotate(measure(), is_active);
        pass_on(W::column(0) == seam);
      }
      is_active = lanes_max<TEAM>(int(has_moved));
    }
    if (is_active) failure = NOT_CONVERGED;
  }

  // Tells whether the rotation calls for another sweep.
  INLINE bool rotate(Corner corner, bool is_active) {
    if (!is_active || !corner.is_due()) return false;
    const Rotation rotation(corner);
    UNROLLED for (int r = 0; r < W::ROWS; ++r) rotation.turn(w.at[r][0], w.at[r][1]);
    if constexpr (KEEPS_V) {
      UNROLLED for (int r = 0; r < V::ROWS; ++r) rotation.turn(v.at[r][0], v.at[r][1]);
    }
    if constexpr (KEEPS_SCALES) {
      const real moved = abs2(rotation.sine) * (scales[1] - scales[0]);
      scales[0] += moved, scales[1] -= moved;
    }
    return rotation.calls_for_a_sweep;
  }

  // The second column moves on, except at the seam, where the two ends of the order meet.
  INLINE void pass_on(bool is_seam) {
    const int own = W::column(0), next = own >= PAIRS ? own : own + 1 == PAIRS ? 0 : own + 1;
    const auto pass = [&](auto& pair) {
      const auto leaving = is_seam ? pair[0] : pair[1];
      pair[0] = is_seam ? pair[1] : pair[0];
      pair[1] = W::from_column(leaving, next);
    };
    pass(names);
    if constexpr (KEEPS_SCALES) pass(scales);
    UNROLLED for (int r = 0; r < W::ROWS; ++r) pass(w.at[r]);
    if constexpr (KEEPS_V) {
      UNROLLED for (int r = 0; r < V::ROWS; ++r) pass(v.at[r]);
    }
  }

  // Where column c stands if the keys are put in ascending order. Padding gets N or more.
  INLINE int rank(const real (&keys)[2], int c) const {
    int before = 0;
#pragma unroll 2
    for (int pair = 0; pair < PAIRS; ++pair) {
      UNROLLED for (int other = 0; other < 2; ++other) {
        const real key = W::from_column(keys[other], pair);
        const int name = W::from_column(names[other], pair);
        before += name < N && (key < keys[c] || (key == keys[c] && name < names[c]));
      }
    }
    return names[c] >= N || failure ? names[c] : before;
  }

  // Undoes the scaling.
  INLINE real value(real x) const { return failure ? not_a_number() : x * power_of_two(exponent); }

  // Calls put(i, element) for this lane's part of column c of V, less the drift in its length.
  template <typename Put>
  INLINE void write_vector(int c, bool is_wanted, Put put) const {
    const real excess = V::sum_down(re(dot(v, c, v, c))) - 1;
    const real correction = failure ? not_a_number() : -excess / 2;
    UNROLLED for (int r = 0; r < V::ROWS; ++r) {
      if (is_wanted && V::row(r) < N) put(V::row(r), v.at[r][c] + v.at[r][c] * correction);
    }
  }
};
