// The one-sided Jacobi SVD, for many matrices that are too large for a warp's registers.
//
// A block takes the n columns of a matrix of size about 1, each m >= n long and contiguous, and
// turns them into W = A V. A warp takes a pair at a time, in the order of a round-robin tournament.

#include "../rotation.cuh"
#include "../warp.cuh"

INLINE void turn(const Rotation& rotation, scalar* x, scalar* y, index_t length) {
  for (index_t i = threadIdx.x % WARP; i < length; i += WARP) rotation.turn(x[i], y[i]);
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

// `v` may be null.
extern "C" __global__ void __launch_bounds__(1024)
    orthogonalise(scalar* w, scalar* v, real* norms, int* info, index_t m, index_t n) {
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
  w += blockIdx.x * m * n;
  if (v) v += blockIdx.x * n * n;
  for (index_t k = threadIdx.x; v && k < n * n; k += blockDim.x) v[k] = real(k % (n + 1) == 0);
  __syncthreads();

  const int ring = (n - 1) | 1;  // all columns but one go round, and that one may not exist
  bool is_active = true;
  for (int sweep = 0; sweep < MAX_SWEEPS && is_active; ++sweep) {
    bool has_moved = false;
    for (int round = 0; round < ring; ++round) {
      for (int pair = warp; 2 * pair < ring; pair += warps) {
        const int p = (round + pair) % ring, q = pair ? (round + ring - pair) % ring : ring;
        if (q == n) continue;
        scalar *const x = w + p * m, *const y = w + q * m;
        real first = 0, second = 0;
        scalar off = 0;
        for (index_t i = lane; i < m; i += WARP) {
          first += abs2(x[i]), second += abs2(y[i]), off = add_product(off, conj(x[i]), y[i]);
        }
        const auto corner = Corner::of_columns(lanes_sum(first), lanes_sum(second), lanes_sum(off));
        if (!corner.is_due()) continue;
        const Rotation rotation(corner);
        turn(rotation, x, y, m);
        if (v) turn(rotation, v + p * n, v + q * n, n);
        has_moved |= rotation.calls_for_a_sweep;
      }
      __syncthreads();
    }
    is_active = __syncthreads_or(has_moved);
  }
  if (threadIdx.x == 0) info[blockIdx.x] = is_active ? NOT_CONVERGED : 0;
  for (int j = warp; j < n; j += warps) {
    const real norm = column_norm(w + j * m, m);
    if (lane == 0) norms[blockIdx.x * n + j] = norm;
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
