// Householder QR of many matrices, which the vendor libraries would take one at a time.
//
// A block takes one column-major m x n matrix and works on it in place. A warp takes a column,
// so its accesses are coalesced. The algorithms are LAPACK's unblocked ones.

#include "../warp.cuh"

struct Matrix {
  scalar* data;
  index_t m, n;
  int lane, warp, warps;

  __device__ Matrix(scalar* batch, index_t m, index_t n)
      : data(batch + blockIdx.x * m * n),
        m(m),
        n(n),
        lane(threadIdx.x % WARP),
        warp(threadIdx.x / WARP),
        warps(blockDim.x / WARP) {}

  __device__ scalar* column(index_t j) const { return data + j * m; }

  // Applies I - tau v v^H to the columns right of j. v is 1 at row j, then column j below it.
  __device__ void reflect(index_t j, scalar tau) const {
    if (is_zero(tau)) return;
    const scalar* v = column(j);
    for (index_t c = j + 1 + warp; c < n; c += warps) {
      scalar* target = column(c);
      scalar sum = 0;
      for (index_t i = j + lane; i < m; i += WARP) {
        sum = sum + (i == j ? target[i] : conj(v[i]) * target[i]);
      }
      const scalar weight = tau * lanes_sum(sum);
      for (index_t i = j + lane; i < m; i += WARP) {
        target[i] = target[i] - (i == j ? weight : v[i] * weight);
      }
    }
  }
};

extern "C" __global__ void __launch_bounds__(1024)
    geqrf(scalar* batch, scalar* taus, index_t m, index_t n) {
  const Matrix a(batch, m, n);
  const index_t steps = min(m, n);
  for (index_t j = 0; j < steps; ++j) {
    // Each warp finds the column's norm for itself, scaled so that no square overflows.
    scalar* v = a.column(j);
    real largest = 0;
    bool has_tail = false;
    for (index_t i = j + a.lane; i < m; i += WARP) {
      largest = fmax(largest, fmax(fabs(re(v[i])), fabs(im(v[i]))));
      has_tail |= i == j ? im(v[i]) != 0 : !is_zero(v[i]);
    }
    largest = lanes_max(largest);
    has_tail = __any_sync(WHOLE_WARP, has_tail);
    real squares = 0;
    for (index_t i = j + a.lane; i < m; i += WARP) squares += abs2(v[i] / largest);
    const scalar alpha = v[j] / largest;
    const real beta = -copysign(sqrt(lanes_sum(squares)), re(alpha));
    const scalar tau = has_tail ? (scalar(beta) - alpha) / beta : scalar(0);
    __syncthreads();

    if (has_tail) {
      for (index_t i = j + threadIdx.x; i < m; i += blockDim.x) {
        v[i] = i == j ? scalar(beta * largest) : v[i] / largest / (alpha - scalar(beta));
      }
    }
    if (threadIdx.x == 0) taus[blockIdx.x * steps + j] = tau;
    __syncthreads();
    a.reflect(j, conj(tau));
    __syncthreads();
  }
}

// Forms the first n columns of Q from `steps` reflectors, last reflector first.
extern "C" __global__ void __launch_bounds__(1024)
    orgqr(scalar* batch, const scalar* taus, index_t m, index_t n, index_t steps) {
  const Matrix a(batch, m, n);
  for (index_t j = n - 1; j >= 0; --j) {
    const scalar tau = j < steps ? taus[blockIdx.x * steps + j] : scalar(0);
    a.reflect(j, tau);
    __syncthreads();
    scalar* q = a.column(j);
    for (index_t i = threadIdx.x; i < m; i += blockDim.x) {
      q[i] = i == j ? scalar(1) - tau : i < j || is_zero(tau) ? scalar(0) : -tau * q[i];
    }
    __syncthreads();
  }
}
