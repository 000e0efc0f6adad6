// One vocabulary for real and complex arithmetic. `real` and IS_COMPLEX are defined above this.
// CuPy's complex header would quadruple the compile time.

using index_t = long long;

#define INLINE __device__ __forceinline__
#define UNROLLED _Pragma("unroll")

#if IS_COMPLEX

struct alignas(2 * sizeof(real)) scalar {
  real re, im;
  scalar() = default;
  __device__ scalar(real re, real im = 0) : re(re), im(im) {}
};

INLINE real re(scalar x) { return x.re; }
INLINE real im(scalar x) { return x.im; }
INLINE scalar conj(scalar x) { return {x.re, -x.im}; }
INLINE scalar operator-(scalar x) { return {-x.re, -x.im}; }
INLINE scalar operator+(scalar x, scalar y) { return {x.re + y.re, x.im + y.im}; }
INLINE scalar operator-(scalar x, scalar y) { return {x.re - y.re, x.im - y.im}; }
INLINE scalar operator*(scalar x, real y) { return {x.re * y, x.im * y}; }
INLINE scalar operator/(scalar x, real y) { return {x.re / y, x.im / y}; }

INLINE scalar operator*(scalar x, scalar y) {
  return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

INLINE real abs2(scalar x) { return x.re * x.re + x.im * x.im; }

// sum + x y, in four operations where the operators would take six.
INLINE scalar add_product(scalar sum, scalar x, scalar y) {
  return {fma(-x.im, y.im, fma(x.re, y.re, sum.re)), fma(x.im, y.re, fma(x.re, y.im, sum.im))};
}

// For x of a size near 1.
INLINE scalar reciprocal(scalar x) { return conj(x) * (1 / abs2(x)); }

#else

using scalar = real;

INLINE real re(scalar x) { return x; }
INLINE real im(scalar) { return 0; }
INLINE scalar conj(scalar x) { return x; }
INLINE real abs2(scalar x) { return x * x; }
INLINE scalar add_product(scalar sum, scalar x, scalar y) { return fma(x, y, sum); }
INLINE scalar reciprocal(scalar x) { return 1 / x; }

#endif

INLINE bool is_zero(scalar x) { return re(x) == 0 && im(x) == 0; }

// LAPACK's measure for choosing a pivot.
INLINE real abs1(scalar x) { return IS_COMPLEX ? fabs(re(x)) + fabs(im(x)) : fabs(re(x)); }
