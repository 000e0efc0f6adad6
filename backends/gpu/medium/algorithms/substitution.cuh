// Solving with triangles of up to THREADS rows. A block takes COLUMNS of the k right-hand sides,
// and a thread holds one row of them.
//
// A step goes DEPTH columns further through a triangle. The warp that has its diagonal solves for
// those rows, and the warps below it then subtract them.

#include "../../scaling.cuh"
#include "../../search.cuh"
#include "../../warp.cuh"
#include "block.cuh"

struct Triangle {
  View matrix;
  bool is_upper, is_unit, is_conjugated;
};

// The odd pitch spares bank conflicts.
__shared__ scalar panel[THREADS][DEPTH + 1];
static_assert(COLUMNS <= DEPTH, "the right-hand sides pass through the panel");

struct Solution {
  const int n, k, first_column;
  scalar at[COLUMNS];
  bool is_reversed = false;  // an upper triangle is a lower one, if the rows are taken last first
  int zero = THREADS;        // this thread's row, if its diagonal has a zero

  // Takes each element from right(i, j).
  template <typename Right>
  INLINE Solution(int n, int k, int part, Right right) : n(n), k(k), first_column(part * COLUMNS) {
    UNROLLED for (int c = 0; c < COLUMNS; ++c) {
      at[c] = is_inside(c) ? right(row(), first_column + c) : scalar(0);
    }
  }

  INLINE int row() const { return is_reversed ? n - 1 - threadIdx.x : threadIdx.x; }
  INLINE bool is_inside(int c) const { return threadIdx.x < n && first_column + c < k; }

  INLINE void reverse() {
    __syncthreads();
    UNROLLED for (int c = 0; c < COLUMNS; ++c) panel[threadIdx.x][c] = at[c];
    __syncthreads();
    UNROLLED for (int c = 0; c < COLUMNS; ++c) {
      if (threadIdx.x < n) at[c] = panel[n - 1 - threadIdx.x][c];
    }
    is_reversed = !is_reversed;
  }

  INLINE void substitute(Triangle triangle) {
    __shared__ __align__(16) scalar solved[2][DEPTH][COLUMNS];  // used by turns
    View l = triangle.matrix;
    if (triangle.is_upper) l = {l.data + (n - 1) * (l.row + l.column), -l.row, -l.column};
    const int own = threadIdx.x, top = own / WARP * WARP;
    const auto is_below = [&](int i, int j) { return j < i && i < n; };
    Patch<WARP, DEPTH, WARP> patch(l);
    patch.fetch(top, 0, is_below);
    const scalar diagonal = triangle.is_unit || own >= n ? scalar(1) : l(own, own);

    if (triangle.is_upper != is_reversed) reverse();
    __syncthreads();
    if (is_zero(diagonal)) zero = min(zero, row());
    const Divisor divisor(triangle.is_conjugated ? conj(diagonal) : diagonal);

    for (int start = 0; start < n; start += DEPTH) {
      const auto x = solved[start / DEPTH % 2];
      if (start < top + WARP) {
        __syncwarp();
        patch.put(panel + top, triangle.is_conjugated);
        __syncwarp();
        if (start + DEPTH < top + WARP) patch.fetch(top, start + DEPTH, is_below);
      }
      if (start / WARP == own / WARP) {
        UNROLLED for (int j = 0; j < DEPTH; ++j) {
          const scalar weight = -panel[own][j];
          UNROLLED for (int c = 0; c < COLUMNS; ++c) {
            const scalar found = shuffle(divisor(at[c]), start % WARP + j);
            if (own > start + j) at[c] = add_product(at[c], weight, found);
          }
        }
        UNROLLED for (int c = 0; c < COLUMNS; ++c) {
          if (own / DEPTH == start / DEPTH) x[own % DEPTH][c] = at[c] = divisor(at[c]);
        }
      }
      __syncthreads();
      if (start >= top) continue;
      UNROLLED for (int j = 0; j < DEPTH; ++j) {
        const scalar weight = -panel[own][j];
        UNROLLED for (int c = 0; c < COLUMNS; ++c) at[c] = add_product(at[c], weight, x[j][c]);
      }
    }
  }

  template <int NUMBERS>
  INLINE void finish(scalar* out, const Batch<NUMBERS>& batch, int* flag, int* status) const {
    const int failure = first_of_block(zero, THREADS);
    out += (batch.item() * n + row()) * k + first_column;
    UNROLLED for (int c = 0; c < COLUMNS; ++c) {
      if (is_inside(c)) out[c] = failure ? not_a_number() : at[c];
    }
    batch.report(failure, flag, status);
  }
};
