// Determinants from LU factors, with the exponent kept apart so that no step leaves the range.

#include "../scaled_product.cuh"

constexpr int THREADS = 256, ACROSS = 8;

// Moves the columns of dense matrices that are near the ends of the range, and notes each shift.
// A block takes ACROSS columns.
extern "C" __global__ void shift_columns(scalar* a, index_t n, int* shifts) {
  __shared__ int sizes[ACROSS];
  const index_t parts = (n + ACROSS - 1) / ACROSS, item = blockIdx.x / parts;
  const int c = threadIdx.x % ACROSS, top = threadIdx.x / ACROSS;
  const int j = blockIdx.x % parts * ACROSS + c;
  scalar* const column = a + item * n * n + j;
  if (top == 0) sizes[c] = 0;
  __syncthreads();
  int size = 0;
  for (index_t i = top; i < n && j < n; i += THREADS / ACROSS) {
    size = max(size, size_of(column[i * n]));
  }
  atomicMax(sizes + c, size);
  __syncthreads();
  if (j >= n) return;
  const int shift = column_shift(sizes[c]);
  if (top == 0) shifts[item * n + j] = shift;
  for (index_t i = top; i < n && shift; i += THREADS / ACROSS) {
    column[i * n] = column[i * n] * power_of_two(-shift);
  }
}

// A block takes a matrix. With `logarithms` it gives the sign and those, and otherwise the value.
extern "C" __global__ void determinant(const scalar* factors, const int* pivots, const int* shifts,
                                       index_t n, scalar* out, real* logarithms) {
  __shared__ ScaledProduct products[THREADS];
  const index_t item = blockIdx.x;
  ScaledProduct own{1, 0};
  for (index_t j = threadIdx.x; j < n; j += THREADS) {
    const scalar pivot = factors[item * n * n + j * (n + 1)];
    own.multiply(pivots[item * n + j] == j + 1 ? pivot : -pivot, shifts[item * n + j]);
  }
  for (int half = THREADS / 2; half > 0; half /= 2) {
    products[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x < half) {
      own.multiply(products[threadIdx.x + half].part, products[threadIdx.x + half].exponent);
    }
    __syncthreads();
  }
  if (threadIdx.x != 0) return;
  out[item] = logarithms ? own.sign() : own.value();
  if (logarithms) logarithms[item] = own.logarithm();
}
