// A team of TEAM lanes, a power of two up to a warp, works on one item of the batch.
//
// Warps share nothing, so no kernel has a block barrier. The teams of a warp take every branch that
// holds a shuffle together, and those beyond the end of the batch repeat its last item.

#include "../../batch.cuh"
#include "../../warp.cuh"

constexpr int TEAMS = WARP / TEAM;

__device__ constexpr int least(int a, int b) { return a < b ? a : b; }
__device__ constexpr int most(int a, int b) { return a > b ? a : b; }
__device__ constexpr int ceiling(int a, int b) { return (a + b - 1) / b; }

INLINE int own_lane() { return threadIdx.x % TEAM; }
INLINE int own_team() { return threadIdx.x % WARP / TEAM; }

struct Batch : Items {
  index_t misfits;  // a bit for each input that does not lie as LAYOUTS says

  INLINE index_t first_of_warp() const {
    return (index_t(blockIdx.x) * (blockDim.x / WARP) + threadIdx.x / WARP) * TEAMS;
  }

  INLINE int items_of_warp() const { return int(min(count - first_of_warp(), index_t(TEAMS))); }
  INLINE bool is_past_end() const { return first_of_warp() >= count; }
  INLINE index_t item() const { return min(first_of_warp() + own_team(), count - 1); }
  INLINE bool has_item() const { return first_of_warp() + own_team() < count; }
  INLINE bool leads() const { return own_lane() == 0 && has_item(); }

  INLINE void report(int failure, int* flag, int* status) const {
    if (leads()) report_item(item(), failure, flag, status);
  }
};

// The block size for a kernel whose warps each need this many scalars of shared memory. The
// launcher reads it from the compiled kernel.
__device__ constexpr int threads_for(int room) {
  return WARP * most(1, least(4, 24 * 1024 / (room * int(sizeof(scalar)))));
}

#define KERNEL(room) extern "C" __global__ void __launch_bounds__(threads_for(room))

template <int ROOM>
INLINE scalar* room_of_warp() {
  __shared__ __align__(16) scalar room[threads_for(ROOM) / WARP][ROOM];
  return room[threadIdx.x / WARP];
}

template <int VALUE>
struct Constant {
  static constexpr int value = VALUE;
};

enum Direction { FORWARD, BACKWARD };

// Calls step(first, j) for each j below COUNT, where `first` is a Constant: j rounded down to a
// multiple of STAGE. Registers can be indexed only by constants, so each stage gets its own code,
// but its steps share a loop. That keeps the code, and the time to compile it, small.
template <int COUNT, int STAGE, Direction DIRECTION = FORWARD, int UNROLL = 1, int FIRST = 0,
          typename Step>
INLINE void in_stages(Step step) {
  if constexpr (FIRST < COUNT) {
    constexpr int END = least(FIRST + STAGE, COUNT);
    if constexpr (DIRECTION == BACKWARD) in_stages<COUNT, STAGE, DIRECTION, UNROLL, END>(step);
#pragma unroll UNROLL
    for (int j = FIRST; j < END; ++j) {
      step(Constant<FIRST>(), DIRECTION == FORWARD ? j : FIRST + END - 1 - j);
    }
    if constexpr (DIRECTION == FORWARD) in_stages<COUNT, STAGE, DIRECTION, UNROLL, END>(step);
  }
}
