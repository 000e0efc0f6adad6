// A warp's matrices in shared memory, through which they pass so that global accesses coalesce.
//
// LAYOUTS has two bits for each operand: whether its columns, and not its rows, are the lines that
// lie together in memory; and whether it is anything but dense and aligned. An input that lies
// otherwise is still read right, but slowly, which spares a small batch a compile.

#include "team.cuh"

enum Part { WHOLE, LOWER_PART, UPPER_PART };

template <int COUNT>
struct alignas(COUNT * sizeof(scalar)) Pack {
  scalar values[COUNT];
};

template <typename T>
INLINE void start_copy(T* shared, const T* global) {
#if __CUDA_ARCH__ >= 800
  const unsigned target = unsigned(__cvta_generic_to_shared(shared));
  if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(target), "l"(global));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(target), "l"(global),
                 "n"(sizeof(T)));
  }
#else
  *shared = *global;
#endif
}

INLINE void finish_loads() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncwarp();
}

__device__ constexpr int odd_multiple(int unit, int at_least) {
  return (ceiling(at_least, unit) | 1) * unit;
}

// The M x N matrices of an operand, padded to spare bank conflicts to a team that is HEIGHT high.
template <int OPERAND, int M, int N, int HEIGHT = DOWN>
struct Tile {
  static constexpr bool BY_COLUMNS = N == 1 || (M > 1 && (LAYOUTS >> 2 * OPERAND & 1));
  static constexpr bool IS_STRIDED = LAYOUTS >> 2 * OPERAND & 2;
  static constexpr int LINES = BY_COLUMNS ? N : M, LENGTH = BY_COLUMNS ? M : N;
  static constexpr int PACK = IS_STRIDED ? 1 : least(LENGTH & -LENGTH, 16 / sizeof(scalar));
  static constexpr int ALONG = BY_COLUMNS ? HEIGHT : TEAM / HEIGHT;  // lanes on one line
  static constexpr int UNIT = most(PACK, least(ALONG, 4)), SPAN = TEAM / ALONG * UNIT;
  static constexpr int PITCH = TEAM == 1 ? LENGTH : odd_multiple(UNIT, LENGTH);
  static constexpr int STEP =
      odd_multiple(SPAN * sizeof(scalar) < 128 ? SPAN : UNIT, LINES * PITCH);
  static constexpr int ROOM = ceiling(TEAMS * STEP, 4) * 4;

  scalar* const room;

  INLINE explicit Tile(scalar* room) : room(room) {}

  INLINE scalar& operator()(int i, int j) const {
    return room[own_team() * STEP + (BY_COLUMNS ? j * PITCH + i : i * PITCH + j)];
  }

  // What lies outside PART is left undefined. Call finish_loads() before the first use.
  template <Part PART = WHOLE>
  INLINE void start_load(const scalar* source, const Batch& batch) const {
    if constexpr (IS_STRIDED) load<PART, true, 8>(source, batch);
    else if (batch.misfits >> OPERAND & 1) load<WHOLE, true, 1>(source, batch);
    else load<PART, false, 8>(source, batch);
  }

  template <Part PART, bool BY_STRIDES, int UNROLL>
  INLINE void load(const scalar* source, const Batch& batch) const {
    constexpr int COUNT = BY_STRIDES ? 1 : PACK;
    const Strides strides = batch.operands[OPERAND];
    const int last = batch.items_of_warp() - 1;
    source += batch.first_of_warp() * (BY_STRIDES ? strides.step : M * N);
    each_pack<COUNT, UNROLL>([&](int team, int line, int place, Pack<COUNT>* pack) {
      const bool keeps_start = (PART == LOWER_PART) != BY_COLUMNS;
      if (PART != WHOLE && (keeps_start ? place > line : place + COUNT <= line)) return;
      const int item = min(team, last), i = BY_COLUMNS ? place : line, j = line + place - i;
      const scalar* from = BY_STRIDES
                               ? source + item * strides.step + i * strides.row + j * strides.column
                               : source + ((item * LINES + line) * LENGTH + place);
      start_copy(pack, reinterpret_cast<const Pack<COUNT>*>(from));
    });
  }

  // Outputs are dense. Only the teams of some `lanes` store theirs.
  INLINE void store(scalar* target, const Batch& batch, unsigned lanes = WHOLE_WARP) const {
    const int items = batch.items_of_warp();
    target += batch.first_of_warp() * (M * N);
    each_pack<PACK, 8>([&](int team, int line, int place, Pack<PACK>* pack) {
      scalar* to = target + ((team * LINES + line) * LENGTH + place);
      const bool is_wanted = lanes == WHOLE_WARP || lanes >> team * TEAM & 1;
      if (team < items && is_wanted) *reinterpret_cast<Pack<PACK>*>(to) = *pack;
    });
  }

  template <int COUNT, int UNROLL, typename Visit>
  INLINE void each_pack(Visit visit) const {
    constexpr unsigned ELEMENTS = TEAMS * M * N;
#pragma unroll UNROLL
    for (unsigned start = 0; start < ELEMENTS; start += WARP * COUNT) {
      const unsigned element = start + threadIdx.x % WARP * COUNT;
      const int team = element / (M * N), line = element / LENGTH % LINES, place = element % LENGTH;
      if (ELEMENTS % (WARP * COUNT) == 0 || element < ELEMENTS) {
        scalar* own = room + (team * STEP + line * PITCH + place);
        visit(team, line, place, reinterpret_cast<Pack<COUNT>*>(own));
      }
    }
  }
};

// An element of the Hermitian matrix of which a tile has the upper or the lower triangle.
template <bool IS_UPPER, typename Input>
INLINE scalar hermitian_entry(const Input& input, int i, int j) {
  const bool is_given = IS_UPPER ? i < j : i > j;
  const scalar entry = input(is_given ? i : j, is_given ? j : i);
  return i == j ? scalar(re(entry)) : is_given ? entry : conj(entry);
}

// Loads a kernel's only input into the start of the warp's ROOM, and waits for it.
template <typename Input, int ROOM, Part PART = WHOLE>
INLINE Input loaded(const scalar* source, const Batch& batch) {
  const Input input(room_of_warp<ROOM>());
  input.template start_load<PART>(source, batch);
  finish_loads();
  return input;
}
