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

  INLINE void factor(scalar* taus) const {
    for (int j = 0; j < min(m, n); ++j) {
      if (warp == 0) {
        const scalar tau = make_reflection(j);
        if (lane == 0) taus[j] = tau;
      }
      __syncthreads();
      reflect(j, conj(taus[j]));
    }
  }

  // Forms the first n columns of Q from `steps` reflections, last one first.
  INLINE void form_q(const scalar* taus, int steps) const {
    for (int j = n - 1; j >= 0; --j) {
      const scalar tau = j < steps ? taus[j] : scalar(0);
      reflect(j, tau);
      __syncthreads();
      if (warp == 0) expand(j, tau);
    }
  }
};

#define KERNEL extern "C" __global__ void __launch_bounds__(1024)

// Runs work(a), on a copy in the launch's shared memory if `is_staged`.
template <typename Work>
INLINE void in_place(Matrix a, bool is_staged, Work work) {
  extern __shared__ __align__(16) scalar room[];
  scalar* const stored = a.data;
  const int size = is_staged ? a.m * a.n : 0;
  for (int k = threadIdx.x; k < size; k += blockDim.x) room[k] = stored[k];
  __syncthreads();
  if (is_staged) {  // a branch of its own, in which the compiler knows the kind of memory
    a.data = room;
    work(a);
  } else {
    work(a);
  }
  __syncthreads();
  for (int k = threadIdx.x; k < size; k += blockDim.x) stored[k] = room[k];
}

KERNEL geqrf(scalar* batch, scalar* taus, index_t m, index_t n, index_t is_staged) {
  taus += blockIdx.x * min(m, n);
  in_place(Matrix(batch, m, n), is_staged, [&](const Matrix& a) { a.factor(taus); });
}

KERNEL orgqr(scalar* batch, const scalar* taus, index_t m, index_t n, index_t is_staged,
             index_t steps) {
  taus += blockIdx.x * steps;
  in_place(Matrix(batch, m, n), is_staged, [&](const Matrix& a) { a.form_q(taus, steps); });
}
