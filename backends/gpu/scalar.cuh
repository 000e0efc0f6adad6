// One vocabulary for real and complex arithmetic. `real` and IS_COMPLEX are defined above this.
// CuPy's complex header would quadruple the compile time.

using index_t = long long;

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffffu;

__device__ inline real shuffle(real x, int lane, int width = WARP) {
  return __shfl_sync(WHOLE_WARP, x, lane, width);
}

__device__ inline int shuffle(int x, int lane, int width = WARP) {
  return __shfl_sync(WHOLE_WARP, x, lane, width);
}

#if IS_COMPLEX

struct alignas(2 * sizeof(real)) scalar {
  real re, im;
  scalar() = default;
  __device__ scalar(real re, real im = 0) : re(re), im(im) {}
};

__device__ inline real re(scalar x) { return x.re; }
__device__ inline real im(scalar x) { return x.im; }
__device__ inline scalar conj(scalar x) { return {x.re, -x.im}; }
__device__ inline scalar operator-(scalar x) { return {-x.re, -x.im}; }
__device__ inline scalar operator+(scalar x, scalar y) { return {x.re + y.re, x.im + y.im}; }
__device__ inline scalar operator-(scalar x, scalar y) { return {x.re - y.re, x.im - y.im}; }
__device__ inline scalar operator*(scalar x, real y) { return {x.re * y, x.im * y}; }
__device__ inline scalar operator/(scalar x, real y) { return {x.re / y, x.im / y}; }

__device__ inline scalar operator*(scalar x, scalar y) {
  return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

// Scaled, so that |y|^2 neither overflows nor underflows.
__device__ inline scalar operator/(scalar x, scalar y) {
  const real size = fmax(fabs(y.re), fabs(y.im));
  const scalar unit = y / size;
  return x / size * conj(unit) / (unit.re * unit.re + unit.im * unit.im);
}

__device__ inline scalar shuffle(scalar x, int lane, int width = WARP) {
  return {shuffle(x.re, lane, width), shuffle(x.im, lane, width)};
}

__device__ inline real abs2(scalar x) { return x.re * x.re + x.im * x.im; }

// sum + x y, in four operations where the operators would take six.
__device__ inline scalar add_product(scalar sum, scalar x, scalar y) {
  return {fma(-x.im, y.im, fma(x.re, y.re, sum.re)), fma(x.im, y.re, fma(x.re, y.im, sum.im))};
}

// For x of a size near 1.
__device__ inline scalar reciprocal(scalar x) { return conj(x) * (1 / abs2(x)); }

#else

using scalar = real;

__device__ inline real re(scalar x) { return x; }
__device__ inline real im(scalar) { return 0; }
__device__ inline scalar conj(scalar x) { return x; }
__device__ inline real abs2(scalar x) { return x * x; }
__device__ inline scalar add_product(scalar sum, scalar x, scalar y) { return fma(x, y, sum); }
__device__ inline scalar reciprocal(scalar x) { return 1 / x; }

#endif

__device__ inline bool is_zero(scalar x) { return re(x) == 0 && im(x) == 0; }

// LAPACK's measure for choosing a pivot.
__device__ inline real abs1(scalar x) { return IS_COMPLEX ? fabs(re(x)) + fabs(im(x)) : fabs(re(x)); }

// Combines one value from each lane of a warp, and gives every lane the result.
template <typename T, typename Combine>
__device__ inline T across_warp(T x, Combine combine) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    x = combine(x, shuffle(x, (threadIdx.x % WARP) ^ distance));
  }
  return x;
}

template <typename T>
__device__ inline T warp_sum(T x) {
  return across_warp(x, [](T a, T b) { return a + b; });
}

__device__ inline real warp_max(real x) {
  return across_warp(x, [](real a, real b) { return fmax(a, b); });
}
