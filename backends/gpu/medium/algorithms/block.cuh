// One or more blocks work on an item of the batch. Sizes, flags and strides come at run time.

#include "../../batch.cuh"

struct View {
  const scalar* data;
  index_t row, column;

  INLINE scalar operator()(int i, int j) const { return data[i * row + j * column]; }
  INLINE View transposed() const { return {data, column, row}; }
  INLINE bool is_by_columns() const { return llabs(row) < llabs(column); }
};

template <int NUMBERS>
struct Batch : Items {
  index_t numbers[NUMBERS];

  INLINE index_t item() const { return blockIdx.x / unsigned(blocks); }
  INLINE int part() const { return blockIdx.x % unsigned(blocks); }

  INLINE View input(int operand, const scalar* x) const {
    const Strides strides = operands[operand];
    return {x + item() * strides.step, strides.row, strides.column};
  }

  INLINE void report(int failure, int* flag, int* status) const {
    if (threadIdx.x == 0 && part() == 0) report_item(item(), failure, flag, status);
  }
};

// The launcher reads the block size from the compiled kernel.
#define KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads)

// A HEIGHT x WIDTH patch of a matrix, on its way to shared memory. It waits in the registers of
// LANES threads, which read along whichever lines lie together, while they use the patch before it.
template <int HEIGHT, int WIDTH, int LANES>
struct Patch {
  static constexpr int COUNT = HEIGHT * WIDTH / LANES;

  const View matrix;
  int i, j, down, across;  // a lane's first element, and the way to its next
  scalar values[COUNT];

  INLINE explicit Patch(View matrix) : matrix(matrix) {
    const int lane = threadIdx.x % LANES;
    if (matrix.is_by_columns()) {
      i = lane % HEIGHT, j = lane / HEIGHT, down = 0, across = LANES / HEIGHT;
    } else {
      i = lane / WIDTH, j = lane % WIDTH, down = LANES / WIDTH, across = 0;
    }
  }

  // Takes zero for each element of the matrix that is not wanted(i, j).
  template <typename Wanted>
  INLINE void fetch(int top, int left, Wanted wanted) {
    const scalar* first = matrix.data + (top + i) * matrix.row + (left + j) * matrix.column;
    const index_t step = down * matrix.row + across * matrix.column;
    UNROLLED for (int k = 0; k < COUNT; ++k, first += step) {
      values[k] = wanted(top + i + k * down, left + j + k * across) ? *first : scalar(0);
    }
  }

  template <int PITCH>
  INLINE void put(scalar (*rows)[PITCH], bool is_conjugated = false) const {
    scalar* const first = &rows[i][j];
    UNROLLED for (int k = 0; k < COUNT; ++k) {
      first[k * (down * PITCH + across)] = is_conjugated ? conj(values[k]) : values[k];
    }
  }
};
