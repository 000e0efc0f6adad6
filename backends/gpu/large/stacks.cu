// The passes over a stack of matrices that come before and after a factorisation.

#include "../scaling.cuh"
#include "../search.cuh"

constexpr int SIDE = 32;
enum Diagonal { AS_GIVEN, ONES, REAL_PARTS };

// Of m x n matrices with these strides, the elements with low <= j - i <= high.
struct Band {
  index_t step, row, column, m, n, low, high, diagonal;
};

// Copies a band into dense matrices, and zeroes the rest. A block takes a square, and turns it in
// shared memory if need be. If `sizes` is given, each matrix's entry is raised to the size of its
// largest element.
extern "C" __global__ void copy_band(const scalar* x, scalar* out, int* sizes, Band band) {
  const auto [step, row, column, m, n, low, high, diagonal] = band;
  __shared__ scalar square[SIDE][SIDE + 1];
  __shared__ int largest;
  const unsigned across = (n + SIDE - 1) / SIDE, down = (m + SIDE - 1) / SIDE;
  const index_t item = blockIdx.x / across / down;
  const index_t top = index_t(blockIdx.x / across % down) * SIDE;
  const index_t left = index_t(blockIdx.x % across) * SIDE;
  const bool by_columns = llabs(row) < llabs(column), leads = threadIdx.x + threadIdx.y == 0;
  if (leads) largest = 0;

  int size = 0;
  UNROLLED for (int pass = 0; pass < SIDE; pass += 8) {
    const int line = pass + threadIdx.y;
    const int r = by_columns ? threadIdx.x : line, c = by_columns ? line : threadIdx.x;
    const index_t i = top + r, j = left + c;
    const bool is_kept = i < m && j < n && low <= j - i && j - i <= high;
    scalar value = is_kept ? x[item * step + i * row + j * column] : scalar(0);
    if (i == j && diagonal != AS_GIVEN) value = diagonal == ONES ? real(1) : re(value);
    square[r][c] = value;
    size = max(size, size_of(value));
  }
  __syncthreads();
  UNROLLED for (int pass = 0; pass < SIDE; pass += 8) {
    const index_t i = top + pass + threadIdx.y, j = left + threadIdx.x;
    if (i < m && j < n) out[(item * m + i) * n + j] = square[pass + threadIdx.y][threadIdx.x];
  }
  if (!sizes) return;
  atomicMax(&largest, size);
  __syncthreads();
  if (leads) atomicMax(sizes + item, largest);
}

// Brings each matrix to size 1, or to zeros if it is not finite. `parts` blocks share a matrix.
extern "C" __global__ void normalise(scalar* a, index_t length, index_t parts, const int* sizes) {
  const index_t item = blockIdx.x / parts, first = blockIdx.x % parts * blockDim.x + threadIdx.x;
  const bool is_finite = sizes[item] < INFINITE_SIZE;
  const int exponent = exponent_of(sizes[item]);
  a += item * length;
  for (index_t i = first; i < length; i += parts * blockDim.x) {
    a[i] = is_finite ? a[i] * power_of_two(-exponent) : scalar(0);
  }
}

// Undoes that for each matrix's n values, and sets `info` to -1 if it was not finite.
extern "C" __global__ void restore(real* values, index_t count, index_t n, const int* sizes,
                                   int* info) {
  const index_t i = index_t(blockIdx.x) * blockDim.x + threadIdx.x, item = i / n;
  if (item >= count) return;
  values[i] *= power_of_two(exponent_of(sizes[item]));
  if (i % n == 0 && sizes[item] >= INFINITE_SIZE) info[item] = -1;
}

// Fills with NaN each matrix whose size is not finite.
extern "C" __global__ void fill_nan(scalar* a, index_t length, index_t parts, const int* sizes) {
  const index_t item = blockIdx.x / parts, first = blockIdx.x % parts * blockDim.x + threadIdx.x;
  if (sizes[item] < INFINITE_SIZE) return;
  for (index_t i = first; i < length; i += parts * blockDim.x) {
    a[item * length + i] = not_a_number();
  }
}

// A block gives the first j below n for which fails(j), counted from 1, or 0.
template <typename Fails>
INLINE void find_first(int n, Fails fails, int* position) {
  int own = n;
  for (int j = threadIdx.x; j < n; j += blockDim.x) own = fails(j) ? min(own, j) : own;
  const int first = first_of_block(own, n);
  if (threadIdx.x == 0) *position = first;
}

extern "C" __global__ void first_zero(const scalar* x, index_t step, index_t along, index_t n,
                                      int* status) {
  x += blockIdx.x * step;
  find_first(n, [&](int j) { return is_zero(x[j * along]); }, status + blockIdx.x);
}

// A block tells whether a matrix's diagonal is positive, and spans more than half the precision.
extern "C" __global__ void has_graded_diagonal(const scalar* a, index_t n, int* answers) {
  __shared__ int least, largest;
  if (threadIdx.x == 0) least = INFINITE_SIZE, largest = 0;
  __syncthreads();
  for (index_t j = threadIdx.x; j < n; j += blockDim.x) {
    const int size = size_of(fmax(re(a[blockIdx.x * n * n + j * (n + 1)]), real(0)));
    atomicMin(&least, size), atomicMax(&largest, size);
  }
  __syncthreads();
  constexpr int SPAN = (IS_SINGLE ? 12 : 26) << EXPONENT_SHIFT;
  if (threadIdx.x == 0) answers[blockIdx.x] = least > 0 && largest - least > SPAN;
}

// A block of up to 256 threads takes a column that should have length 1.
extern "C" __global__ void has_wrong_length(const scalar* columns, index_t m, bool* answers) {
  __shared__ double sums[256];
  double sum = 0;
  for (index_t i = threadIdx.x; i < m; i += blockDim.x) sum += abs2(columns[blockIdx.x * m + i]);
  sums[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int k = 1; k < blockDim.x; ++k) sum += sums[k];
  answers[blockIdx.x] = fabs(sum - 1) >= (32 + 8 * sqrt(real(m))) * EPSILON;
}

// After potrf on upper triangles. Unlike LAPACK, cuSOLVER may use the rest as scratch space. Its
// `info` misses most non-finite input, so that becomes the first pivot that is not in (0, inf).
extern "C" __global__ void finish_cholesky(scalar* a, index_t n, index_t parts, int* info) {
  const index_t item = blockIdx.x / parts, part = blockIdx.x % parts;
  a += item * n * n;
  for (index_t i = part * (blockDim.x / SIDE) + threadIdx.x / SIDE; i < n;
       i += parts * (blockDim.x / SIDE)) {
    for (index_t j = threadIdx.x % SIDE; j < i; j += SIDE) a[i * n + j] = 0;
  }
  if (part > 0) return;
  const int named = info[item];
  const auto fails = [&](int j) {
    const real pivot = re(a[j * (n + 1)]);
    return !(pivot > 0 && isfinite(pivot)) || named == j + 1;
  };
  find_first(n, fails, info + item);
}

// Of dense matrices, a quarter of X + X^H, or else the upper triangle mirrored.
extern "C" __global__ void hermitian(const scalar* x, scalar* out, index_t size, index_t n,
                                     index_t is_summed) {
  const index_t k = index_t(blockIdx.x) * blockDim.x + threadIdx.x, gap = k % n - k / n % n;
  if (k >= size) return;
  const scalar own = x[k], other = conj(x[k + gap * (n - 1)]);
  const scalar mirrored = gap == 0 ? scalar(re(own)) : gap > 0 ? own : other;
  out[k] = is_summed ? (own + other) * real(0.25) : mirrored;
}

extern "C" __global__ void addresses(index_t first, index_t step, const index_t* items,
                                     index_t count, index_t* out) {
  const index_t i = index_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) out[i] = first + step * (items ? items[i] : i);
}
