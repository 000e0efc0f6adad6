// A matrix in the registers of a team, whose lanes form a grid that is HEIGHT high.
//
// The grid is laid over the matrix again and again, so that element (i, j) is at[i / HEIGHT]
// [j / WIDTH] of the lane at (i % HEIGHT, j % WIDTH). Every lane then keeps some work as an
// elimination shrinks the matrix. A team of one lane needs no shuffles at all.

#include "../../scaling.cuh"
#include "tile.cuh"

// values[index], without the dynamic indexing that would move an array out of the registers.
template <int COUNT, typename Value>
INLINE scalar chosen(int index, Value value) {
  scalar result = value(0);
  UNROLLED for (int r = 1; r < COUNT; ++r) result = index == r ? value(r) : result;
  return result;
}

template <int ROW_COUNT, int COLUMN_COUNT, int GRID_HEIGHT = DOWN>
struct Matrix {
  static constexpr int M = ROW_COUNT, N = COLUMN_COUNT;
  static constexpr int HEIGHT = GRID_HEIGHT, WIDTH = TEAM / HEIGHT;
  static constexpr int ROWS = ceiling(M, HEIGHT), COLUMNS = ceiling(N, WIDTH);

  scalar at[ROWS][COLUMNS];

  static INLINE int row(int r) { return r * HEIGHT + own_lane() / WIDTH; }
  static INLINE int column(int c) { return c * WIDTH + own_lane() % WIDTH; }

  // What lies over the edge of the matrix stands for its last row or column.
  static INLINE int clamped_row(int r) { return min(row(r), M - 1); }
  static INLINE int clamped_column(int c) { return min(column(c), N - 1); }

  // The `x` of the lane above or below this one that holds row i.
  template <typename T>
  static INLINE T from_row(T x, unsigned i) {
    if constexpr (HEIGHT == 1) return x;
    else return shuffle(x, i % HEIGHT * WIDTH + own_lane() % WIDTH, TEAM);
  }

  // The `x` of the lane beside this one that holds column j.
  template <typename T>
  static INLINE T from_column(T x, unsigned j) {
    if constexpr (WIDTH == 1) return x;
    else return shuffle(x, j % WIDTH, WIDTH);
  }

  template <typename T>
  static INLINE T sum_down(T x) { return lanes_sum<HEIGHT, WIDTH>(x); }
  template <typename T>
  static INLINE T max_down(T x) { return lanes_max<HEIGHT, WIDTH>(x); }
  template <typename T>
  static INLINE T min_down(T x) { return lanes_min<HEIGHT, WIDTH>(x); }

  // Calls visit(r, c) for each of this lane's registers that lies inside the matrix.
  template <typename Visit>
  static INLINE void each(Visit visit) {
    UNROLLED for (int r = 0; r < ROWS; ++r) {
      UNROLLED for (int c = 0; c < COLUMNS; ++c) {
        if (row(r) < M && column(c) < N) visit(r, c);
      }
    }
  }

  INLINE void fill(scalar value) {
    UNROLLED for (int r = 0; r < ROWS; ++r) {
      UNROLLED for (int c = 0; c < COLUMNS; ++c) at[r][c] = value;
    }
  }

  // Takes each element from entry(i, j), and zero over the edge.
  template <typename Entry>
  INLINE void read(Entry entry) {
    fill(0);
    each([&](int r, int c) { at[r][c] = entry(row(r), column(c)); });
  }

  // Calls put(i, j, element) once the warp has finished with the shared memory that it may write.
  template <typename Put>
  INLINE void write(Put put) const {
    __syncwarp();
    each([&](int r, int c) { put(row(r), column(c), at[r][c]); });
    __syncwarp();
  }

  template <typename Output>
  INLINE void store(Output tile, scalar* target, const Batch& batch) const {
    write([&](int i, int j, scalar x) { tile(i, j) = x; });
    tile.store(target, batch);
  }

  // Adds the product of an M x K and a K x N matrix, given as functions of (i, k) and (k, j).
  template <int K, typename Left, typename Right>
  INLINE void add_matmul(Left left, Right right) {
    constexpr int UNROLL = K <= 8 ? K : 4;
#pragma unroll UNROLL
    for (int k = 0; k < K; ++k) {
      scalar y[COLUMNS];
      UNROLLED for (int c = 0; c < COLUMNS; ++c) y[c] = right(k, clamped_column(c));
      UNROLLED for (int r = 0; r < ROWS; ++r) {
        const scalar x = left(clamped_row(r), k);
        UNROLLED for (int c = 0; c < COLUMNS; ++c) at[r][c] = add_product(at[r][c], x, y[c]);
      }
    }
  }
};
