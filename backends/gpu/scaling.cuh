// Exact scaling by powers of two, which keeps squares and reciprocals in range.

constexpr bool IS_SINGLE = sizeof(real) == 4;
constexpr real EPSILON = IS_SINGLE ? 0x1p-23 : 0x1p-52;
constexpr int BIAS = IS_SINGLE ? 127 : 1023, EXPONENT_SHIFT = IS_SINGLE ? 23 : 20;

// A size is the leading 32 bits of |x|. Sizes order as the numbers do, and only zero's is 0.
constexpr int INFINITE_SIZE = (2 * BIAS + 1) << EXPONENT_SHIFT;  // NaN's is larger still

INLINE int size_of(real x) {
  if constexpr (IS_SINGLE) return __float_as_int(x) & 0x7fffffff;
  else return (__double2hiint(x) & 0x7fffffff) | (__double2loint(x) != 0);
}

#if IS_COMPLEX
INLINE int size_of(scalar x) { return max(size_of(x.re), size_of(x.im)); }
#endif

INLINE real of_size(int size) {
  if constexpr (IS_SINGLE) return __int_as_float(size);
  else return __hiloint2double(size, 0);
}

INLINE real not_a_number() { return of_size(0x7fffffff); }
INLINE real power_of_two(int exponent) { return of_size((exponent + BIAS) << EXPONENT_SHIFT); }

// Kept within the range in which a power of two and its reciprocal are both normal.
INLINE int exponent_of(int size) {
  return min(max(size >> EXPONENT_SHIFT, 1), 2 * BIAS - 1) - BIAS;
}

// Divides many numbers by one, even if its reciprocal is out of range.
struct Divisor {
  real scale;
  scalar unit, inverse;

  Divisor() = default;

  INLINE explicit Divisor(scalar y)
      : scale(power_of_two(-exponent_of(size_of(y)))), unit(y * scale), inverse(reciprocal(unit)) {
    if (size_of(y) == INFINITE_SIZE) unit = inverse = 0;
  }

  INLINE scalar operator()(scalar x) const { return x * scale * inverse; }

  // With a Newton step, after which y / y is 1, so that equal rows cancel to an exact zero.
  INLINE scalar refined(scalar x) const {
    const scalar quotient = (*this)(x);
    return add_product(quotient, add_product(x * scale, -quotient, unit), inverse);
  }
};
