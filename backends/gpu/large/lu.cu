// Two of the three steps of a blocked LU of dense m x n matrices. The third is a matrix product.
//
// The panel is the WIDTH columns from `start`, below the rows that are finished. Its rows are
// numbered from its top, and there are at most ROWS for each of THREADS threads.

#include "../scaling.cuh"
#include "../warp.cuh"

// What a panel's swaps come to. Any row that leaves the top square began in it.
struct Moves {
  int sources[WIDTH];  // of the rows that end in the top square
  int targets[WIDTH];  // of the rows that began there
};

// A candidate for the pivot. A negative size is none.
struct Bid {
  real size;
  int place;

  // The first of the largest, as in LAPACK.
  INLINE Bid best_of_warp() const {
    const real largest = lanes_max(size);
    return {largest, lanes_min(size == largest ? place : ROWS * THREADS)};
  }
};

// A thread keeps its rows in registers, and only their places are swapped.
extern "C" __global__ void __launch_bounds__(THREADS)
    factor_panel(scalar* batch, int* pivots, Moves* moves, index_t m, index_t n, index_t start) {
  // Each warp offers its best row. Steps use the two halves by turns, so they need one barrier.
  __shared__ Bid bids[2][THREADS / WARP];
  __shared__ __align__(16) scalar offers[2][THREADS / WARP][WIDTH];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  const int width = min(min(m, n) - start, index_t(WIDTH));
  scalar* const panel = batch + (blockIdx.x * m + start) * n + start;
  pivots += blockIdx.x * min(m, n) + start;

  const auto origin = [](int r) { return int(r * blockDim.x + threadIdx.x); };
  int places[ROWS];
  scalar a[ROWS][WIDTH];
  UNROLLED for (int r = 0; r < ROWS; ++r) {
    places[r] = origin(r) < m - start ? origin(r) : -1;
    UNROLLED for (int c = 0; c < WIDTH; ++c) {
      a[r][c] = places[r] >= 0 && c < width ? panel[places[r] * n + c] : scalar(0);
    }
  }
  UNROLLED for (int j = 0; j < WIDTH; ++j) {
    if (j >= width) break;
    Bid own{-1, -1};
    UNROLLED for (int r = 0; r < ROWS; ++r) {
      const real size = fmin(abs1(a[r][j]), of_size(INFINITE_SIZE));  // NaN wins
      const bool is_better = size > own.size || (size == own.size && places[r] < own.place);
      if (PIVOT ? places[r] >= j && is_better : places[r] == j) own = {size, places[r]};
    }
    own = own.best_of_warp();
    if (lane == 0) bids[j % 2][warp] = own;
    UNROLLED for (int r = 0; r < ROWS; ++r) {
      if (places[r] < j || places[r] != own.place) continue;
      UNROLLED for (int c = j; c < WIDTH; ++c) offers[j % 2][warp][c] = a[r][c];
    }
    __syncthreads();

    const Bid bid = lane < blockDim.x / WARP ? bids[j % 2][lane] : Bid{-1, -1};
    const int winner = bid.best_of_warp().place;
    const scalar* u = offers[j % 2][__ffs(__ballot_sync(WHOLE_WARP, bid.place == winner)) - 1];
    if (threadIdx.x == 0) pivots[j] = start + winner + 1;
    const Divisor divisor(is_zero(u[j]) ? scalar(1) : u[j]);
    UNROLLED for (int r = 0; r < ROWS; ++r) {
      places[r] = places[r] == winner ? j : places[r] == j ? winner : places[r];
      if (places[r] <= j) continue;
      a[r][j] = divisor.refined(a[r][j]);
      UNROLLED for (int c = j + 1; c < WIDTH; ++c) a[r][c] = add_product(a[r][c], -a[r][j], u[c]);
    }
  }
  UNROLLED for (int r = 0; r < ROWS; ++r) {
    if (places[r] < 0) continue;
    UNROLLED for (int c = 0; c < WIDTH; ++c) {
      if (c < width) panel[places[r] * n + c] = a[r][c];
    }
    if (places[r] < width) moves[blockIdx.x].sources[places[r]] = origin(r);
    if (origin(r) < width) moves[blockIdx.x].targets[origin(r)] = places[r];
  }
}

// A thread takes a column outside the panel. It makes the swaps and, right of the panel, its part
// of U. `parts` blocks share a matrix.
extern "C" __global__ void swap_and_solve(scalar* batch, const Moves* all_moves, index_t m,
                                          index_t n, index_t start, index_t parts) {
  __shared__ __align__(16) scalar l[WIDTH][WIDTH];
  __shared__ Moves moves;
  const index_t item = blockIdx.x / parts, j = blockIdx.x % parts * blockDim.x + threadIdx.x;
  const int width = min(min(m, n) - start, index_t(WIDTH));
  scalar* const rows = batch + (item * m + start) * n;
  for (int k = threadIdx.x; k < WIDTH * WIDTH; k += blockDim.x) {
    const int r = k / WIDTH, c = k % WIDTH;
    l[r][c] = c < r && r < width ? rows[r * n + start + c] : scalar(0);
  }
  if (threadIdx.x < width) {
    moves.sources[threadIdx.x] = all_moves[item].sources[threadIdx.x];
    moves.targets[threadIdx.x] = all_moves[item].targets[threadIdx.x];
  }
  __syncthreads();
  if (j >= n || (start <= j && j < start + width)) return;

  scalar arriving[WIDTH], leaving[WIDTH];
  UNROLLED for (int r = 0; r < WIDTH; ++r) {
    arriving[r] = r < width ? rows[moves.sources[r] * n + j] : scalar(0);
    leaving[r] = r < width ? rows[r * n + j] : scalar(0);
  }
  UNROLLED for (int r = 0; r < WIDTH; ++r) {
    if (r < width && moves.targets[r] >= width) rows[moves.targets[r] * n + j] = leaving[r];
  }
  UNROLLED for (int r = 0; r < WIDTH; ++r) {
    if (j > start) {
      UNROLLED for (int c = 0; c < r; ++c) {
        arriving[r] = add_product(arriving[r], -l[r][c], arriving[c]);
      }
    }
    if (r < width) rows[r * n + j] = arriving[r];
  }
}
