// What generated kernels call. The types index_t and Table, and TEAM and COLUMNS, come before this.

#pragma nv_diag_suppress 186  // one lowering serves all integers, so it may ask if an unsigned is < 0
#define INLINE __device__ __forceinline__

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffffu;

template <typename To, typename From>
INLINE To bitcast(From x) {
  To y;
  memcpy(&y, &x, sizeof y);
  return y;
}

template <typename T, int COUNT>
struct alignas(COUNT * sizeof(T)) Pack {
  T at[COUNT];
};

// A thread's own array, whose elements lie beside those of the other threads.
template <typename T>
struct Interleaved {
  T* first;
  long long threads;
  INLINE T& operator[](long long i) const { return first[i * threads]; }
};

// Integers wrap round, and an extreme keeps a NaN.
struct Add {
  template <typename T>
  INLINE T operator()(T x, T y) const {
    if constexpr (T(0.5) != 0) return x + y;
    else return (unsigned long long)x + y;
  }
};
struct Mul {
  template <typename T>
  INLINE T operator()(T x, T y) const {
    if constexpr (T(0.5) != 0) return x * y;
    else return (unsigned long long)x * y;
  }
};
struct Max {
  template <typename T>
  INLINE T operator()(T x, T y) const { return (x > y) | (x != x) ? x : y; }
};
struct Min {
  template <typename T>
  INLINE T operator()(T x, T y) const { return (x < y) | (x != x) ? x : y; }
};

// The threads of a team take each branch that holds an exchange together with all those of their
// warp or, if the team SPANS_WARPS, of their block.
constexpr bool SPANS_WARPS = TEAM * COLUMNS > WARP;

INLINE int own_member() { return threadIdx.x / COLUMNS % TEAM; }
INLINE int team_in_block() { return SPANS_WARPS ? threadIdx.x % COLUMNS : threadIdx.x / TEAM; }
INLINE index_t own_team() { return index_t(blockIdx.x) * (blockDim.x / TEAM) + team_in_block(); }
INLINE long long own_thread() { return (long long)blockIdx.x * blockDim.x + threadIdx.x; }

INLINE void sync_team() {
  if constexpr (SPANS_WARPS) __syncthreads();
  else __syncwarp();
}

INLINE bool any_thread(bool x) {
  return SPANS_WARPS ? __syncthreads_or(x) : __any_sync(WHOLE_WARP, x);
}

// Combines the lanes whose numbers differ only in the bits from LOW up to HIGH.
template <int LOW, int HIGH, typename T, typename Combine>
INLINE T across_lanes(T x, Combine combine) {
#pragma unroll
  for (int bit = LOW; bit < HIGH; bit *= 2) x = combine(x, T(__shfl_xor_sync(WHOLE_WARP, +x, bit)));
  return x;
}

INLINE long long* room_for_warps() {
  __shared__ long long room[SPANS_WARPS ? TEAM * COLUMNS / WARP * COLUMNS : 1];
  return room;
}

// Gives every member the very same result.
template <typename T, typename Combine>
INLINE T across_team(T x, T start, Combine combine) {
  const int lane = threadIdx.x % WARP;
  x = across_lanes<COLUMNS, SPANS_WARPS ? WARP : TEAM>(x, combine);
  if constexpr (SPANS_WARPS) {
    T* room = (T*)room_for_warps();
    __syncthreads();
    if (lane < COLUMNS) room[threadIdx.x / WARP * COLUMNS + lane] = x;
    __syncthreads();
    x = start;
    for (int i = lane; i < TEAM * COLUMNS / WARP * COLUMNS; i += WARP) x = combine(x, room[i]);
    x = across_lanes<COLUMNS, WARP>(x, combine);
  }
  return __shfl_sync(WHOLE_WARP, +x, SPANS_WARPS ? lane % COLUMNS : lane / TEAM * TEAM);
}

// Ends the loops once any thread has given up, since they may then be endless, or the host has set
// the flag at Ctrl-C. The flag lies in the host's memory, so it is read only every few milliseconds.
template <bool IS_SHARED>
struct Watch {
  unsigned ticks = 0;
  long long latest = clock64();
  bool is_over = false;

  INLINE bool says_stop(bool is_sound, volatile int* flag) {
    if (is_over || ++ticks % 256) return is_over;
    is_over = !is_sound;
    if (flag && clock64() - latest > 1 << 24) latest = clock64(), is_over |= *flag;
    return is_over = IS_SHARED ? any_thread(is_over) : is_over;
  }
};

INLINE void report(bool is_sound, int* flag) {
  if (!__all_sync(WHOLE_WARP, is_sound) && threadIdx.x % WARP == 0) *flag = 1;
}
