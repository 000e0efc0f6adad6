// An m x k times a k x n matrix, too small to repay the time that cuBLAS takes to choose a kernel.
// A block takes a square of the result, and a thread 2 x 2 elements of it.

#include "block.cuh"

constexpr int SIDE = 32, THREADS = SIDE * SIDE / 4;
constexpr int PITCH = SIDE + 16 / sizeof(scalar);  // keeps the rows aligned for wide loads

KERNEL(THREADS) matmul(const scalar* x, const scalar* y, scalar* out, Batch<3> batch) {
  __shared__ __align__(16) scalar lefts[SIDE][PITCH], rights[SIDE][PITCH];
  const int m = batch.numbers[0], k = batch.numbers[1], n = batch.numbers[2];
  const int squares_across = (n + SIDE - 1) / SIDE;
  const int top = batch.part() / squares_across * SIDE, left = batch.part() % squares_across * SIDE;
  const int down = threadIdx.x / (SIDE / 2) * 2, across = threadIdx.x % (SIDE / 2) * 2;

  Patch<SIDE, SIDE, THREADS> of_x(batch.input(0, x)), of_y(batch.input(1, y));
  const auto fetch = [&](int start) {
    of_x.fetch(top, start, [&](int i, int j) { return i < m && j < k; });
    of_y.fetch(start, left, [&](int i, int j) { return i < k && j < n; });
  };
  scalar sums[2][2] = {};
  fetch(0);
  for (int start = 0; start < k; start += SIDE) {
    __syncthreads();
    of_x.put(lefts);
    of_y.put(rights);
    __syncthreads();
    fetch(start + SIDE);
    UNROLLED for (int j = 0; j < SIDE; ++j) {
      UNROLLED for (int r = 0; r < 2; ++r) {
        UNROLLED for (int c = 0; c < 2; ++c) {
          sums[r][c] = add_product(sums[r][c], lefts[down + r][j], rights[j][across + c]);
        }
      }
    }
  }
  UNROLLED for (int r = 0; r < 2; ++r) {
    UNROLLED for (int c = 0; c < 2; ++c) {
      const int i = top + down + r, j = left + across + c;
      if (i < m && j < n) out[(batch.item() * m + i) * n + j] = sums[r][c];
    }
  }
}
