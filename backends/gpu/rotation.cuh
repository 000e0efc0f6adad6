// One step of Jacobi's method: the rotation of two columns that makes a 2 x 2 matrix diagonal.

#include "scaling.cuh"

constexpr int NOT_FINITE = -1, NOT_CONVERGED = 1;  // as in checks.failed_iteration
constexpr int MAX_SWEEPS = 200;  // 5 to 10 are usual, but 200 graded rows can take over 60

// That matrix, which is Hermitian.
struct Corner {
  real first, second;
  scalar off;
  real size2;       // the square of what `off` is measured against
  real negligible;  // an |off|^2 that is noise whatever the size

  // `off` is measured against the geometric mean of the two columns' own sizes, which keeps the
  // small values of a graded matrix (Demmel and Veselic, 1992).
  static INLINE Corner of(real first, real second, scalar off, real first_size, real second_size) {
    // Columns of rounding errors may shrink for ever without becoming orthogonal.
    constexpr real LEAST_OFF = IS_SINGLE ? 0x1p-110 : 0x1p-320;
    // In single precision, the squares of a small corner would underflow.
    const int size = max(size_of(off), size_of(fmax(first_size, second_size)));
    const real unit = IS_SINGLE ? power_of_two(-exponent_of(size)) : 1;
    const real least = IS_SINGLE ? fmax(LEAST_OFF * unit, real(0x1p-62)) : LEAST_OFF;
    const real size2 = (first_size * unit) * (second_size * unit);
    return {first * unit, second * unit, off * unit, size2, least * least};
  }

  // For the products of two columns with themselves and each other. Longer sums are noisier, by
  // the square root of `noise2`, and where columns are equally long that would keep them turning.
  static INLINE Corner of_columns(real first, real second, scalar off, int noise2) {
    return of(first, second, off, first, second * max(noise2, 1));
  }

  INLINE bool is_due() const {
    constexpr real TOLERANCE = 1.5f * EPSILON;
    return abs2(off) > TOLERANCE * TOLERANCE * size2 + negligible;
  }
};

struct Rotation {
  scalar sine;
  scalar t;  // the tangent of half the angle: the rotation is orthogonal however it is rounded
  bool calls_for_a_sweep;

  INLINE explicit Rotation(Corner corner) {
    const real off2 = abs2(corner.off);
    const real gap = (corner.second - corner.first) / 2, radius2 = gap * gap + off2;
    const real side = fabs(gap) + radius2 * rsqrt(radius2), length2 = side * side + off2;
    t = corner.off * (1 / copysign(side + length2 * rsqrt(length2), gap));
    sine = t * (2 / (1 + abs2(t)));
    // Convergence is quadratic, so angles below the square root of the precision are the last.
    constexpr real SMALL2 = EPSILON / 16;
    calls_for_a_sweep = abs2(sine) > SMALL2 || off2 > SMALL2 * corner.size2;
  }

  // As a correction to each column, so that small angles add hardly any error (Rutishauser).
  INLINE void turn(scalar& first, scalar& second) const {
    const scalar x = first, y = second;
    first = add_product(x, -conj(sine), add_product(y, t, x));
    second = add_product(y, sine, add_product(x, -conj(t), y));
  }
};
