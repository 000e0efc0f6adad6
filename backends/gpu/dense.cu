// Batched routines that the vendor libraries lack: QR, rectangular LU and row permutations.
//
// A block takes one column-major m x n matrix and works on it in place. A warp takes a column,
// so its accesses are coalesced. The algorithms are LAPACK's unblocked ones.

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
      const scalar weight = tau * warp_sum(sum);
      for (index_t i = j + lane; i < m; i += WARP) {
        target[i] = target[i] - (i == j ? weight : v[i] * weight);
      }
    }
  }
};

extern "C" __global__ void geqrf(scalar* batch, scalar* taus, index_t m, index_t n) {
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
    largest = warp_max(largest);
    has_tail = __any_sync(WHOLE_WARP, has_tail);
    real squares = 0;
    for (index_t i = j + a.lane; i < m; i += WARP) squares += abs2(v[i] / largest);
    const scalar alpha = v[j] / largest;
    const real beta = -copysign(sqrt(warp_sum(squares)), re(alpha));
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
extern "C" __global__ void orgqr(scalar* batch, const scalar* taus, index_t m, index_t n,
                                 index_t steps) {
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

extern "C" __global__ void getrf(scalar* batch, int* pivots, index_t m, index_t n) {
  const Matrix a(batch, m, n);
  const index_t steps = min(m, n);
  for (index_t j = 0; j < steps; ++j) {
    // Each warp finds the first largest entry for itself. A NaN never wins, so `row` is valid.
    scalar* l = a.column(j);
    real size = -1;
    int row = int(j);
    for (index_t i = j + a.lane; i < m; i += WARP) {
      if (abs1(l[i]) > size) size = abs1(l[i]), row = int(i);
    }
    row = size == warp_max(size) ? row : int(m);
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
      row = min(row, __shfl_xor_sync(WHOLE_WARP, row, distance));
    }
    const scalar pivot = l[row];
    __syncthreads();

    if (threadIdx.x == 0) pivots[blockIdx.x * steps + j] = row + 1;
    for (index_t c = threadIdx.x; c < n; c += blockDim.x) {
      const scalar top = a.column(c)[j];
      a.column(c)[j] = a.column(c)[row];
      a.column(c)[row] = top;
    }
    __syncthreads();
    if (!is_zero(pivot)) {
      for (index_t i = j + 1 + threadIdx.x; i < m; i += blockDim.x) l[i] = l[i] / pivot;
    }
    __syncthreads();
    for (index_t c = j + 1 + a.warp; c < n; c += a.warps) {
      scalar* target = a.column(c);
      for (index_t i = j + 1 + a.lane; i < m; i += WARP) target[i] = target[i] - l[i] * target[j];
    }
    __syncthreads();
  }
}

// A thread takes one matrix, since its swaps must be made in order.
extern "C" __global__ void permutation(const int* pivots, index_t* orders, index_t batch,
                                       index_t rows, index_t swaps, index_t inverse) {
  const index_t item = index_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (item >= batch) return;
  index_t* order = orders + item * rows;
  for (index_t i = 0; i < rows; ++i) order[i] = i;
  for (index_t step = 0; step < swaps; ++step) {
    const index_t i = inverse ? swaps - 1 - step : step;
    const index_t other = pivots[item * swaps + i] - 1;
    const index_t moved = order[i];
    order[i] = order[other];
    order[other] = moved;
  }
}
