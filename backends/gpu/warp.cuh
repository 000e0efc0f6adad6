// Passing values between the lanes of a warp. A kernel that includes this needs CUDA, not ROCm.

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffffu;

template <typename T>
INLINE T shuffle(T x, int lane, int width = WARP) {
  return __shfl_sync(WHOLE_WARP, x, lane, width);
}

#if IS_COMPLEX
INLINE scalar shuffle(scalar x, int lane, int width = WARP) {
  return {shuffle(x.re, lane, width), shuffle(x.im, lane, width)};
}
#endif

// Combines the values of COUNT lanes that stand SPACING apart, and gives each the same result.
template <int COUNT, int SPACING, typename T, typename Combine>
INLINE T combined(T x, Combine combine) {
  UNROLLED for (int distance = SPACING; distance < COUNT * SPACING; distance *= 2) {
    x = combine(x, shuffle(x, (threadIdx.x % WARP) ^ distance));
  }
  return x;
}

template <int COUNT = WARP, int SPACING = 1, typename T>
INLINE T lanes_sum(T x) {
  return combined<COUNT, SPACING>(x, [](T a, T b) { return a + b; });
}

template <int COUNT = WARP, int SPACING = 1, typename T>
INLINE T lanes_max(T x) {
  return combined<COUNT, SPACING>(x, [](T a, T b) { return a > b ? a : b; });
}

template <int COUNT = WARP, int SPACING = 1, typename T>
INLINE T lanes_min(T x) {
  return combined<COUNT, SPACING>(x, [](T a, T b) { return a < b ? a : b; });
}
