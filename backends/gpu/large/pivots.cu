// From LU's row swaps to permutations. A thread follows one row through all the swaps.

#include "../swaps.cuh"

// Which row stands in each place after the swaps, or after their `inverse`.
extern "C" __global__ void permutation(const int* pivots, index_t* orders, index_t count,
                                       index_t rows, index_t swaps, index_t inverse) {
  const index_t i = index_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count * rows) orders[i] = followed(i % rows, pivots + i / rows * swaps, swaps, !inverse);
}

// Takes the rows of x in those orders, which are out of range if the pivots were.
extern "C" __global__ void gather_rows(const scalar* x, index_t step, index_t row, index_t column,
                                       const index_t* orders, scalar* out, index_t size, index_t m,
                                       index_t n) {
  const index_t i = index_t(blockIdx.x) * blockDim.x + threadIdx.x, line = i / n;
  if (i >= size) return;
  const index_t source = min(max(orders[line], index_t(0)), m - 1);
  out[i] = x[line / m * step + source * row + (i - line * n) * column];
}

// Puts the ones of P into matrices of zeros, if they are given. A pivot out of range sets `flag`.
extern "C" __global__ void place_ones(const int* pivots, scalar* matrices, index_t count,
                                      index_t rows, index_t swaps, int* flag, int*) {
  const index_t i = index_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count * rows) return;
  const int row = i % rows;
  pivots += i / rows * swaps;
  if (flag && row < swaps && unsigned(pivots[row]) - 1 >= rows) *flag = 1;
  if (!matrices) return;
  const unsigned column = followed(row, pivots, swaps, false);
  if (column < rows) matrices[i * rows + column] = 1;
}
