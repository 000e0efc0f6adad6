// A = L L^H, from the lower triangle of a matrix that takes TILES * SIDE rows to cover. The upper
// factor is the transpose of the lower factor of the transpose.
//
// The triangle stays in registers. The block is a square that is laid over it again and again, so
// that all threads keep working as it shrinks.

#include "../scaling.cuh"
#include "algorithms/block.cuh"

constexpr int SIDE = 16;

KERNEL(SIDE * SIDE) cholesky(const scalar* x, scalar* out, Batch<2> batch, int* flag,
                             int* status) {
  __shared__ scalar columns[2][TILES * SIDE];  // used by turns, so a step needs one barrier
  const int n = batch.numbers[0], is_upper = batch.numbers[1];
  const View input = batch.input(0, x);
  const int down = is_upper ? threadIdx.x % SIDE : threadIdx.x / SIDE;
  const int across = is_upper ? threadIdx.x / SIDE : threadIdx.x % SIDE;

  scalar a[TILES][TILES];
  UNROLLED for (int r = 0; r < TILES; ++r) {
    const int i = min(r * SIDE + down, n - 1);  // what lies outside the triangle is never used
    UNROLLED for (int c = 0; c <= r; ++c) {
      a[r][c] = input(i, c < r ? c * SIDE + across : min(c * SIDE + across, i));
    }
  }

  int failure = 0;
  UNROLLED for (int t = 0; t < TILES; ++t) {
#pragma unroll 1
    for (int k = 0; k < (t < TILES - 1 ? SIDE : n - t * SIDE); ++k) {
      scalar* const column = columns[k % 2];
      UNROLLED for (int r = t; r < TILES; ++r) {
        if (across == k) column[r * SIDE + down] = a[r][t];
      }
      __syncthreads();
      const real pivot = re(column[t * SIDE + k]);
      if (!failure && !(pivot > 0 && isfinite(pivot))) failure = t * SIDE + k + 1;
      const real root = sqrt(pivot), inverse = 1 / root;
      scalar l[TILES];
      UNROLLED for (int r = t; r < TILES; ++r) {
        l[r] = column[r * SIDE + down] * inverse;
        if (across == k) a[r][t] = r == t && down == k ? scalar(root) : l[r];
      }
      UNROLLED for (int c = t; c < TILES; ++c) {
        const scalar weight = -conj(column[c * SIDE + across]) * inverse;
        UNROLLED for (int r = c; r < TILES; ++r) {
          if (c > t || across > k) a[r][c] = add_product(a[r][c], l[r], weight);
        }
      }
    }
  }

  out += batch.item() * n * n;
  const int row = is_upper ? 1 : n, column = is_upper ? n : 1;
  UNROLLED for (int r = 0; r < TILES; ++r) {
    const int i = r * SIDE + down;
    if (i >= n) break;
    scalar* const line = out + i * row + across * column;
    UNROLLED for (int c = 0; c <= r; ++c) {
      if (c < r || across <= down) line[c * SIDE * column] = failure ? not_a_number() : a[r][c];
    }
#pragma unroll 1
    for (int c = r + (across <= down); c * SIDE + across < n; ++c) {
      line[c * SIDE * column] = failure ? not_a_number() : 0;
    }
  }
  batch.report(failure, flag, status);
}
