// Cholesky factorisation and substitution for batches of N x N matrices, N <= 32.
//
// A team of TEAM lanes takes one matrix, a row to each lane, and shares values by shuffles. A
// block's matrices pass through shared memory so that global accesses are coalesced. There they
// always stand as the lower factor L: with UPPER, they are conjugated and transposed on the way.
//
// A failure sets `alarm`, and is described in `status` unless that is null.
//
// Constants: N, UPPER, TEAM (a power of two, at least N) and THREADS (per block).

constexpr int MATRICES = THREADS / TEAM;
constexpr int PITCH = N | 1;  // odd, so that a column lies in different banks
constexpr int ROUNDS = (MATRICES * N * N + THREADS - 1) / THREADS;

using Tile = scalar[MATRICES][N * PITCH];

// Where an element of the block's part of the batch stands in the tile.
struct Place {
  int matrix, offset;
  bool in_triangle;

  __device__ explicit Place(int element) : matrix(element / (N * N)) {
    const int row = element / N % N, column = element % N;
    offset = UPPER ? column * PITCH + row : row * PITCH + column;
    in_triangle = UPPER ? row <= column : row >= column;
  }
};

// Reads only the named triangle. `step` is 0 if one matrix serves the whole batch.
__device__ inline void load_tile(Tile& tile, const scalar* __restrict__ source, int step, int count) {
  scalar values[ROUNDS];  // all the loads are in flight before the first is used
#pragma unroll
  for (int round = 0; round < ROUNDS; ++round) {
    const int element = round * THREADS + threadIdx.x;
    const Place place(element);
    const bool wanted = place.matrix < count && place.in_triangle;
    values[round] = wanted ? source[place.matrix * step + element % (N * N)] : scalar(0);
  }
#pragma unroll
  for (int round = 0; round < ROUNDS; ++round) {
    const Place place(round * THREADS + threadIdx.x);
    if (place.matrix < MATRICES) {
      tile[place.matrix][place.offset] = UPPER ? conj(values[round]) : values[round];
    }
  }
  __syncthreads();
}

// Gives each lane its matrix and row. Spare lanes repeat the last row and store nothing.
struct Seat {
  index_t first;
  int count, matrix, lane, row;
  bool is_real_row;

  __device__ explicit Seat(index_t batch)
      : first(index_t(blockIdx.x) * MATRICES),
        count(int(min(index_t(MATRICES), batch - first))),
        matrix(threadIdx.x / TEAM),
        lane(threadIdx.x % TEAM),
        row(min(lane, N - 1)),
        is_real_row(lane < N && matrix < count) {}

  __device__ void report(int failure, int* status, int* alarm) const {
    if (lane == 0 && matrix < count) {
      if (status) status[first + matrix] = failure;
      if (failure) *alarm = 1;
    }
  }
};

// `status` gets the order of the first leading minor that fails, or 0.
extern "C" __global__ void __launch_bounds__(THREADS)
    cholesky(const scalar* __restrict__ a, scalar* __restrict__ factor, index_t batch, int* alarm,
             int* status) {
  __shared__ Tile tile;
  const Seat seat(batch);
  load_tile(tile, a + seat.first * (N * N), N * N, seat.count);

  scalar* const own = tile[seat.matrix] + seat.row * PITCH;
  scalar row[N];
#pragma unroll
  for (int j = 0; j < N; ++j) row[j] = own[j];

  // Finish column j, then take its outer product from the columns to its right.
  int failure = 0;
#pragma unroll
  for (int j = 0; j < N; ++j) {
    const real pivot = shuffle(re(row[j]), j, TEAM);
    if (!failure && !(pivot > 0 && isfinite(pivot))) failure = j + 1;
    const real root = sqrt(pivot);
    row[j] = seat.row == j ? scalar(root) : row[j] * (1 / root);
#pragma unroll
    for (int k = j + 1; k < N; ++k) row[k] = row[k] - row[j] * conj(shuffle(row[j], k, TEAM));
  }
  seat.report(failure, status, alarm);

  __syncwarp();  // spare lanes have read the row that is now overwritten
  if (seat.is_real_row) {
#pragma unroll
    for (int j = 0; j < N; ++j) own[j] = row[j];
  }
  __syncthreads();
#pragma unroll 4  // fully unrolled, this would hold every Place of the load in registers
  for (int round = 0; round < ROUNDS; ++round) {
    const int element = round * THREADS + threadIdx.x;
    const Place place(element);
    if (place.matrix < seat.count) {
      const scalar value = tile[place.matrix][place.offset];
      factor[seat.first * (N * N) + element] =
          !place.in_triangle ? scalar(0) : UPPER ? conj(value) : value;
    }
  }
}

// Solves L L^H x = b for each of `columns` columns. `status` gets the position, from 1, of the
// first zero on the diagonal, or 0.
extern "C" __global__ void __launch_bounds__(THREADS)
    cholesky_solve(const scalar* __restrict__ factor, const scalar* __restrict__ b,
                   scalar* __restrict__ x, index_t batch, index_t factor_step, index_t columns,
                   int* alarm, int* status) {
  __shared__ Tile tile;
  const Seat seat(batch);
  load_tile(tile, factor + seat.first * factor_step, int(factor_step), seat.count);

  const scalar* const l = tile[seat.matrix];
  const scalar diagonal = l[seat.row * PITCH + seat.row];
  const unsigned zeros = __ballot_sync(WHOLE_WARP, is_zero(diagonal));
  const unsigned team_mask = WHOLE_WARP >> (WARP - TEAM);
  seat.report(__ffs(zeros >> (threadIdx.x % WARP - seat.lane) & team_mask), status, alarm);

  const scalar scale = scalar(1) / diagonal;
  const index_t start = ((seat.first + seat.matrix) * N + seat.row) * columns;
  for (index_t column = 0; column < columns; ++column) {
    scalar value = seat.is_real_row ? b[start + column] : scalar(0);
#pragma unroll
    for (int j = 0; j < N - 1; ++j) {  // L z = b
      const scalar z = shuffle(value * scale, j, TEAM);
      if (seat.row > j) value = value - l[seat.row * PITCH + j] * z;
    }
    value = value * scale;
#pragma unroll
    for (int j = N - 1; j > 0; --j) {  // L^H x = z
      const scalar solved = shuffle(value * conj(scale), j, TEAM);
      if (seat.row < j) value = value - conj(l[j * PITCH + seat.row]) * solved;
    }
    if (seat.is_real_row) x[start + column] = value * conj(scale);
  }
}
