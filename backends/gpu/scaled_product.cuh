// A product of pivots whose exponent is kept apart, so that it never leaves the range.

#include "scaling.cuh"

constexpr int HEADROOM = 32;  // bits, for the growth of the entries during elimination

// The power of two by which to divide a column of this size. That changes no pivot's place.
INLINE int column_shift(int size) {
  constexpr int LIMIT = BIAS - HEADROOM;
  const int exponent = size ? exponent_of(size) : 0;
  return exponent >= LIMIT ? HEADROOM : exponent < -LIMIT / 2 ? exponent : 0;
}

struct ScaledProduct {
  scalar part;  // of a size from 1 to 2, unless it is zero or not finite
  int exponent;

  // By x 2^shift.
  INLINE void multiply(scalar x, int shift = 0) {
    exponent += shift;
    part = normalised(part * normalised(x));
  }

  INLINE scalar normalised(scalar x) {
    const int own = exponent_of(size_of(x));
    exponent += own;
    return x * power_of_two(-own);
  }

  INLINE scalar value() const {
    const auto scaled = [&](real x) { return ldexp(x + 0, exponent); };  // -0 + 0 is 0
#if IS_COMPLEX
    return {scaled(part.re), scaled(part.im)};
#else
    return scaled(part);
#endif
  }

  INLINE real size() const { return IS_COMPLEX ? sqrt(abs2(part)) : fabs(re(part)); }

  INLINE scalar sign() const {
    if (!IS_COMPLEX && isinf(size())) return copysign(real(1), re(part));
    return size() == 0 ? scalar(0) : part / size();
  }

  INLINE real logarithm() const { return log(double(size())) + exponent * 0.693147180559945309; }
};
