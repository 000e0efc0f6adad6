// Householder QR of many matrices, which the vendor libraries would take one at a time.
//
// A block works in place on a column-major m x n matrix, and a warp takes a column at a time. The
// algorithms are LAPACK's unblocked ones. The first warp prepares the column that comes next, so
// that a step needs only one barrier.

#include "../reflection.cuh"
#include "../warp.cuh"

struct Matrix {
  scalar* data;
  int m, n, lane, warp, warps;

  INLINE Matrix(scalar* batch, index_t m, index_t n)
      : data(batch + blockIdx.x * m * n),
        m(m),
        n(n),
        lane(threadIdx.x % WARP),
        warp(threadIdx.x / WARP),
        warps(blockDim.x / WARP) {}

  INLINE scalar* column(index_t j) const { return data + j * m; }

  // Applies I - tau v v^H to the columns right of j. v is 1 at row j, then column j below it.
  INLINE void reflect(int j, scalar tau) const {
    if (is_zero(tau)) return;
    const scalar* v = column(j);
    const int stride = warps == 1 ? 1 : warp ? warps - 1 : n;  // the first warp has other work
    for (index_t c = j + 1 + warp; c < n; c += stride) {
      scalar* target = column(c);
      scalar sum = 0;
      for (int i = j + lane; i < m; i += WARP) {
        sum = add_product(sum, i == j ? scalar(1) : conj(v[i]), target[i]);
      }
      const scalar weight = -tau * lanes_sum(sum);
      for (int i = j + lane; i < m; i += WARP) {
        target[i] = add_product(target[i], i == j ? scalar(1) : v[i], weight);
      }
    }
    __syncwarp();
  }

  // Turns column j into its reflection, and returns the tau.
  INLINE scalar make_reflection(int j) const {
    scalar* v = column(j);
    int tail = 0;
    for (int i = j + 1 + lane; i < m; i += WARP) tail = max(tail, size_of(v[i]));
    Reflection reflection(v[j], lanes_max(tail));
    real squares = 0;
    for (int i = j + 1 + lane; i < m; i += WARP) squares += abs2(v[i] * reflection.scale);
    reflection.finish(lanes_sum(squares));
    __syncwarp();
    for (int i = j + lane; i < m; i += WARP) {
      v[i] = i == j ? scalar(reflection.diagonal) : v[i] * reflection.scale * reflection.shrink;
    }
    return reflection.tau;
  }

  // Turns reflection j into its own column j.
  INLINE void expand(int j, scalar tau) const {
    scalar* q = column(j);
    for (int i = lane; i < m; i += WARP) {
      q[i] = i == j ? scalar(1) - tau : i < j || is_zero(tau) ? scalar(0) : -tau * q[i];
    }
    __syncwarp();
  }
};

extern "C" __global__ void __launch_bounds__(1024)
    geqrf(scalar* batch, scalar* taus, index_t m, index_t n) {
  const Matrix a(batch, m, n);
  const int steps = min(m, n);
  taus += index_t(blockIdx.x) * steps;
  for (int j = 0; j < steps; ++j) {
    if (a.warp == 0) {
      const scalar tau = a.make_reflection(j);
      if (a.lane == 0) taus[j] = tau;
    }
    __syncthreads();
    a.reflect(j, conj(taus[j]));
  }
}

// Forms the first n columns of Q from `steps` reflections, last one first.
extern "C" __global__ void __launch_bounds__(1024)
    orgqr(scalar* batch, const scalar* taus, index_t m, index_t n, index_t steps) {
  const Matrix a(batch, m, n);
  for (int j = n - 1; j >= 0; --j) {
    const scalar tau = j < steps ? taus[blockIdx.x * steps + j] : scalar(0);
    a.reflect(j, tau);
    __syncthreads();
    if (a.warp == 0) a.expand(j, tau);
  }
}
