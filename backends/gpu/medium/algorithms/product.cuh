// Matrix products. A block takes a square of the result, and a thread 2 x 2 elements of it.

#include "block.cuh"

constexpr int SIDE = 32, THREADS = SIDE * SIDE / 4;
constexpr int PITCH = SIDE + 16 / sizeof(scalar);  // keeps the rows aligned for wide loads

__shared__ __align__(16) scalar lefts[SIDE][PITCH], rights[SIDE][PITCH];

struct Factor {
  View matrix;
  bool is_conjugated;
};

struct Square {
  const int m, n, top, left;
  const int down = threadIdx.x / (SIDE / 2) * 2, across = threadIdx.x % (SIDE / 2) * 2;
  scalar sums[2][2] = {};

  INLINE Square(int m, int n, int part)
      : m(m),
        n(n),
        top(part / ((n + SIDE - 1) / SIDE) * SIDE),
        left(part % ((n + SIDE - 1) / SIDE) * SIDE) {}

  // Calls visit(i, j, sum) for each of this thread's elements that lies inside the result.
  template <typename Visit>
  INLINE void each(Visit visit) {
    UNROLLED for (int r = 0; r < 2; ++r) {
      UNROLLED for (int c = 0; c < 2; ++c) {
        const int i = top + down + r, j = left + across + c;
        if (i < m && j < n) visit(i, j, sums[r][c]);
      }
    }
  }

  // Adds an m x k times a k x n matrix or, for TRIANGLES, the upper of x times the lower of y.
  template <bool TRIANGLES = false>
  INLINE void add(Factor x, Factor y, int k) {
    Patch<SIDE, SIDE, THREADS> of_x(x.matrix), of_y(y.matrix);
    const auto fetch = [&](int start) {
      of_x.fetch(top, start, [&](int i, int j) { return i < (TRIANGLES ? j + 1 : m) && j < k; });
      of_y.fetch(start, left, [&](int i, int j) { return i < k && j < (TRIANGLES ? i + 1 : n); });
    };
    const int first = TRIANGLES ? max(top, left) : 0;
    fetch(first);
    for (int start = first; start < k; start += SIDE) {
      __syncthreads();
      of_x.put(lefts, x.is_conjugated);
      of_y.put(rights, y.is_conjugated);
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
  }
};
