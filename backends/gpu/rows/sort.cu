// A stable sort of rows of up to SIZE numbers, a power of two, by a bitonic network in shared memory.
// If IS_INTEGER, the numbers are signed integers as wide as `real`.

constexpr int LEVELS = 3, EACH = 1 << LEVELS;  // a thread takes so many levels in its registers
constexpr int TEAM = SIZE / EACH, THREADS = TEAM < 128 ? 128 : TEAM;

template <int BYTES> struct Integer { using type = int; };
template <> struct Integer<8> { using type = long long; };
using Bits = Integer<sizeof(real)>::type;
constexpr Bits LARGEST = ~0ull >> (65 - 8 * sizeof(Bits));
constexpr Bits INFINITE = sizeof(real) == 4 ? 0x7f800000 : Bits(0x7ffll << 52);

// An integer that orders as the number does, with the two zeros equal and NaN last.
INLINE Bits key_of(Bits x) {
  const Bits size = x & LARGEST;
  return IS_INTEGER ? x : size > INFINITE ? LARGEST : x < 0 ? -size : size;
}

struct alignas(2 * sizeof(Bits)) Entry {
  Bits key;
  int place;

  INLINE bool operator<(Entry other) const {
    return (key < other.key) | (key == other.key & place < other.place);
  }
};

// The rows lie along the middle axis of (outer, n, inner). Either result may be null.
extern "C" __global__ void __launch_bounds__(THREADS)
    sort(const Bits* x, Bits* values, index_t* order, index_t rows, index_t n, index_t inner) {
  __shared__ Entry room[THREADS / TEAM][SIZE + TEAM];
  const auto at = [&](int i) -> Entry& { return room[threadIdx.x / TEAM][i + i / EACH]; };
  const int member = threadIdx.x % TEAM;
  const index_t row = index_t(blockIdx.x) * (THREADS / TEAM) + threadIdx.x / TEAM;
  const index_t start = row / inner * n * inner + row % inner;
  const int length = row < rows ? n : 0;
  UNROLLED for (int k = 0, i = member; k < EACH; ++k, i += TEAM) {
    at(i) = {i < length ? key_of(x[start + i * inner]) : LARGEST, i};
  }
  for (int run = 2, first_bit = 0; run <= SIZE; run *= 2, ++first_bit) {
    for (int top = first_bit; top >= 0; top -= LEVELS) {
      const int low = max(top + 1 - LEVELS, 0);
      const int base = (member >> low << low + LEVELS) + (member & (1 << low) - 1);
      Entry own[EACH];
      __syncthreads();
      UNROLLED for (int k = 0; k < EACH; ++k) own[k] = at(base + (k << low));
      UNROLLED for (int level = LEVELS - 1; level >= 0; --level) {
        if (low + level > top) continue;
        UNROLLED for (int k = 0; k < EACH; ++k) {
          if (k >> level & 1) continue;
          const Entry a = own[k], b = own[k + (1 << level)];
          const bool swaps = (b < a) != bool(base + (k << low) & run);
          own[k] = swaps ? b : a, own[k + (1 << level)] = swaps ? a : b;
        }
      }
      UNROLLED for (int k = 0; k < EACH; ++k) at(base + (k << low)) = own[k];
    }
  }
  __syncthreads();
  for (int i = member; i < length; i += TEAM) {
    if (values) values[start + i * inner] = x[start + at(i).place * inner];
    if (order) order[start + i * inner] = at(i).place;
  }
}
