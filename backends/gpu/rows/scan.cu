// Running sums and products along rows, in double precision. A warp takes a row, 32 numbers at a time.

#include "../warp.cuh"

constexpr int THREADS = 128;

INLINE index_t own_row() { return (index_t(blockIdx.x) * THREADS + threadIdx.x) / WARP; }
INLINE int own_lane() { return threadIdx.x % WARP; }

// Combines each lane's value with those of the lanes before it.
template <typename T, typename Combine>
INLINE T scanned(T x, Combine combine) {
  UNROLLED for (int distance = 1; distance < WARP; distance *= 2) {
    const T earlier = shuffle(x, own_lane() - distance);
    if (own_lane() >= distance) x = combine(earlier, x);
  }
  return x;
}

extern "C" __global__ void __launch_bounds__(THREADS)
    scan(const real* x, real* out, index_t rows, index_t n, index_t row_step, index_t step,
         index_t is_product) {
  if (own_row() >= rows) return;
  x += own_row() * row_step, out += own_row() * n;
  const auto combine = [=](double a, double b) { return is_product ? a * b : a + b; };
  double carry = is_product ? 1 : -0.0;
  constexpr int AHEAD = 8;  // loads that are under way at once
  for (int first = own_lane(); first - own_lane() < n; first += AHEAD * WARP) {
    real loaded[AHEAD];
    UNROLLED for (int k = 0, i = first; k < AHEAD; ++k, i += WARP) loaded[k] = i < n ? x[i * step] : 0;
    UNROLLED for (int k = 0, i = first; k < AHEAD; ++k, i += WARP) {
      if (i - own_lane() >= n) break;
      const double total = combine(carry, scanned(double(loaded[k]), combine));
      if (i < n) out[i] = total;
      carry = shuffle(total, WARP - 1);
    }
  }
}

// As in common/scaling.py.
extern "C" __global__ void __launch_bounds__(THREADS)
    balancing_exponents(const real* x, index_t* out, index_t rows, index_t n) {
  if (own_row() >= rows) return;
  x += own_row() * n, out += own_row() * n;
  const auto add = [](double a, double b) { return a + b; };
  double carry = 0;
#pragma unroll 4
  for (int i = own_lane(); i - own_lane() < n; i += WARP) {
    const double own = i < n ? log2(fabs(double(x[i]))) : 0;
    const double total = carry + scanned(isfinite(own) ? own : 0, add);
    const double before = shuffle(total, own_lane() - 1);
    if (i < n) out[i] = llrint(total) - llrint(own_lane() ? before : carry);
    carry = shuffle(total, WARP - 1);
  }
}

// A number with an exponent of its own, so that no product of a row leaves the range.
struct Wide {
  static constexpr int OF_ZERO = -(1 << 28);
  double fraction;
  int exponent;

  static INLINE Wide of(double x, int exponent = 0) {
    int own;
    const double fraction = frexp(x, &own);
    return {fraction, x == 0 ? OF_ZERO : own + exponent};
  }

  INLINE Wide balanced() const { return of(fraction, exponent); }
  INLINE double value() const { return scalbn(fraction, exponent); }

  INLINE Wide operator*(Wide y) const {
    return {fraction * y.fraction, max(exponent + y.exponent, OF_ZERO)};
  }

  INLINE Wide operator+(Wide y) const {
    const int larger = max(exponent, y.exponent);
    const auto unit = [=](int own) { return __hiloint2double(max(own - larger + 1023, 1) << 20, 0); };
    return {fraction * unit(exponent) + y.fraction * unit(y.exponent), larger};
  }
};

// The map from r to link * r + term.
struct Step {
  Wide link, term;
};

INLINE Wide shuffle(Wide x, int lane) { return {shuffle(x.fraction, lane), shuffle(x.exponent, lane)}; }
INLINE Step shuffle(Step x, int lane) { return {shuffle(x.link, lane), shuffle(x.term, lane)}; }

// Applies the lanes' steps in turn, starting from `carry`, which it brings up to date.
INLINE Wide stepped(Step step, Wide& carry) {
  step = scanned(step, [](Step a, Step b) { return Step{a.link * b.link, b.link * a.term + b.term}; });
  const Wide result = carry.fraction == 0 ? step.term : step.link * carry + step.term;
  carry = shuffle(result, WARP - 1).balanced();
  return result;
}

// As in common/products.py. Transposed, it goes backwards, from the products that it keeps in `starts`.
extern "C" __global__ void __launch_bounds__(THREADS)
    cumprod_derivative(const real* x, const real* v, real* out, Wide* starts, index_t rows, index_t n) {
  if (own_row() >= rows) return;
  const int parts = (n + WARP - 1) / WARP;
  x += own_row() * n, v += own_row() * n, out += own_row() * n;
  const auto factor = [&](int i) { return Wide::of(0 <= i && i < n ? x[i] : 1); };
  const auto before = [&](int part, Wide start) {
    return start * scanned(factor(part * WARP + own_lane() - 1), [](Wide a, Wide b) { return a * b; });
  };
  Wide start = Wide::of(1), carry = Wide::of(0);
  for (int part = 0; part < parts; ++part) {
    const int i = part * WARP + own_lane();
    const Wide product = before(part, start);
    if (!starts) {
      const Wide sum = stepped({factor(i), product * Wide::of(i < n ? v[i] : 0)}, carry);
      if (i < n) out[i] = sum.value();
    } else if (own_lane() == 0) {
      starts[own_row() * parts + part] = start;
    }
    start = shuffle(product, WARP - 1).balanced();
  }
  __syncwarp();
  for (int part = parts - 1; starts && part >= 0; --part) {
    const int mirror = WARP - 1 - own_lane(), i = part * WARP + mirror;
    const Wide product = shuffle(before(part, starts[own_row() * parts + part]), mirror);
    const Wide sum = stepped({factor(i + 1), Wide::of(i < n ? v[i] : 0)}, carry);
    if (i < n) out[i] = (product * sum).value();
  }
}
