// The one-sided Jacobi SVD, for many matrices that are too large for a warp's registers.
//
// A block takes the n columns of a matrix of size about 1, each m >= n long and contiguous, and
// turns them into W = A V. LANES lanes take a pair at a time, as in a round-robin tournament.

#include "../rotation.cuh"
#include "../warp.cuh"

// Fewer lanes than a warp work in shared memory, where their accesses need not coalesce.
constexpr bool IS_STAGED = LANES < WARP;

struct Columns {
  scalar* data;
  int length, pitch;

  INLINE scalar* operator[](int j) const { return data + j * pitch; }

  // A copy at `room`, padded so that neighbouring columns begin in different banks.
  INLINE Columns staged(scalar* room) const {
    return IS_STAGED ? Columns{room, length, ((length + LANES - 1) / LANES | 1) * LANES} : *this;
  }

  template <typename Entry>
  INLINE void fill(int n, Entry entry) const {
    for (int j = threadIdx.x / WARP; j < n; j += blockDim.x / WARP) {
      for (int i = threadIdx.x % WARP; i < length; i += WARP) (*this)[j][i] = entry(i, j);
    }
  }

  INLINE void copy_from(Columns other, int n) const {
    if (IS_STAGED) fill(n, [&](int i, int j) { return other[j][i]; });
  }

  INLINE void turn(const Rotation& rotation, int p, int q) const {
    scalar *__restrict__ x = (*this)[p], *__restrict__ y = (*this)[q];
#pragma unroll 4
    for (int i = threadIdx.x % LANES; i < length; i += LANES) rotation.turn(x[i], y[i]);
  }

  // Lanes that have no pair must still take part in the sums.
  INLINE Corner products(int p, int q, bool is_pair) const {
    real first = 0, second = 0;
    scalar off = 0;
#pragma unroll 4
    for (int i = threadIdx.x % LANES; i < length * is_pair; i += LANES) {
      const scalar x = (*this)[p][i], y = (*this)[q][i];
      first += abs2(x), second += abs2(y), off = add_product(off, conj(x), y);
    }
    first = lanes_sum<LANES>(first), second = lanes_sum<LANES>(second);
    return Corner::of_columns(first, second, lanes_sum<LANES>(off), length / LANES);
  }
};

// Tells whether another sweep is needed.
INLINE bool sweep(Columns w, Columns v, int n) {
  const int ring = (n - 1) | 1;  // all columns but one go round, and that one may not exist
  const auto wrapped = [&](int j) { return j < ring ? j : j - ring; };
  bool has_moved = false;
  for (int round = 0; round < ring; ++round) {
    for (int first = 0; 2 * first < ring; first += blockDim.x / LANES) {
      const int pair = first + threadIdx.x / LANES;
      const int p = wrapped(round + pair), q = pair ? wrapped(round + ring - pair) : ring;
      const Corner corner = w.products(p, q, 2 * pair < ring && q < n);
      if (!corner.is_due()) continue;
      const Rotation rotation(corner);
      w.turn(rotation, p, q);
      v.turn(rotation, p, q);
      has_moved |= rotation.calls_for_a_sweep;
    }
    __syncthreads();
  }
  return __syncthreads_or(has_moved);
}

// Scaled, since a column may be too small for its squares.
INLINE real column_norm(const scalar* x, index_t length) {
  int size = 0;
  for (index_t i = threadIdx.x % WARP; i < length; i += WARP) size = max(size, size_of(x[i]));
  const int exponent = exponent_of(lanes_max(size));
  real squares = 0;
  for (index_t i = threadIdx.x % WARP; i < length; i += WARP) {
    squares += abs2(x[i] * power_of_two(-exponent));
  }
  return sqrt(lanes_sum(squares)) * power_of_two(exponent);
}

// `vs` may be null.
extern "C" __global__ void __launch_bounds__(1024)
    orthogonalise(scalar* ws, scalar* vs, real* norms, int* info, index_t m, index_t n) {
  extern __shared__ __align__(16) scalar room[];
  const int length = vs ? n : 0;
  const Columns stored_w{ws + blockIdx.x * m * n, int(m), int(m)};
  const Columns stored_v{vs + blockIdx.x * n * length, length, length};
  const Columns w = stored_w.staged(room), v = stored_v.staged(w[n]);
  w.copy_from(stored_w, n);
  v.fill(n, [](int i, int j) { return real(i == j); });
  __syncthreads();

  int sweeps = 0;
  while (sweeps < MAX_SWEEPS && sweep(w, v, n)) ++sweeps;
  if (threadIdx.x == 0) info[blockIdx.x] = sweeps == MAX_SWEEPS ? NOT_CONVERGED : 0;
  stored_w.copy_from(w, n);
  stored_v.copy_from(v, n);
  for (int j = threadIdx.x / WARP; j < n; j += blockDim.x / WARP) {
    const real norm = column_norm(w[j], m);
    if (threadIdx.x % WARP == 0) norms[blockIdx.x * n + j] = norm;
  }
}

// Copies the norms to `s`, largest first. If there is a V, it copies W's columns in that order into
// the first n of `width` columns, and V^H, less the drift in its rows' lengths.
extern "C" __global__ void __launch_bounds__(1024)
    sort_columns(const scalar* w, const scalar* v, const real* norms, real* s, scalar* sorted,
                 scalar* vh, index_t m, index_t n, index_t width) {
  const int lane = threadIdx.x % WARP;
  const index_t first = blockIdx.x * n;
  norms += first;
  for (int j = threadIdx.x / WARP; j < n; j += blockDim.x / WARP) {
    int rank = 0;
    for (int k = lane; k < n; k += WARP) {
      rank += norms[k] > norms[j] || (norms[k] == norms[j] && k < j);
    }
    rank = lanes_sum(rank);
    if (lane == 0) s[first + rank] = norms[j];
    if (!v) continue;
    scalar* const column = sorted + (blockIdx.x * width + rank) * m;
    for (index_t i = lane; i < m; i += WARP) column[i] = w[(first + j) * m + i];
    const scalar* const vector = v + (first + j) * n;
    const real length = column_norm(vector, n);
    for (int i = lane; i < n; i += WARP) vh[(first + rank) * n + i] = conj(vector[i]) / length;
  }
}
