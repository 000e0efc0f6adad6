// Results of the whole batch, put together in an order that never changes.

[[maybe_unused]] constexpr int FINISHING_BLOCK = 1024;

// Combines `rows` shares of each of `size` results. A block takes `width` results at a time.
template <typename T, typename Out, typename Combine>
__device__ void total(const T* shares, long long rows, long long size, int width, Out* out, T start,
                      Combine combine) {
  __shared__ T room[FINISHING_BLOCK];
  const int own = threadIdx.x;
  for (long long first = (long long)blockIdx.x * width; first < size; first += gridDim.x * width) {
    const long long column = first + own % width;
    T x = start;
#pragma unroll 4
    for (long long row = column < size ? own / width : rows; row < rows;
         row += FINISHING_BLOCK / width) {
      x = combine(x, shares[row * size + column]);
    }
    for (int half = FINISHING_BLOCK / 2; half >= width; half /= 2) {
      if (own >= half && own < 2 * half) room[own] = x;
      __syncthreads();
      if (own < half) x = combine(x, room[own + half]);
    }
    if (own < width && column < size) out[column] = x;
    __syncthreads();
  }
}

// A scatter adds in fixed point, where the order of the atomic additions does not matter. A first
// pass finds the largest exponent of each place, and a second keeps 2 * `bits` digits below that.
struct Cell {
  unsigned long long high, low;
  int exponent;  // the biased one, of the largest finite term
  int specials;  // bit 0 for an infinity, bit 1 for a negative one, and both for NaN
};

struct Term {
  long long place;
  double value;
};

INLINE void note_term(Cell* cells, Term* term, long long place, double x) {
  const int exponent = __double2hiint(x) >> 20 & 0x7ff;
  *term = {place, exponent == 0x7ff ? 0 : x};
  if (exponent == 0x7ff) atomicOr(&cells[place].specials, !(x < 0) + 2 * !(x > 0));
  else if (x != 0) atomicMax(&cells[place].exponent, exponent);
}

INLINE void add_integer(Cell* cells, long long place, unsigned long long x) {
  if (x) atomicAdd(&cells[place].high, x);
}

INLINE void add_terms(Cell* cells, const Term* terms, long long count, int bits) {
  for (long long i = own_thread(); i < count; i += (long long)gridDim.x * blockDim.x) {
    const Term term = terms[i];
    if (term.value == 0) continue;
    Cell* cell = cells + term.place;
    const double scaled = scalbn(term.value, bits + 1022 - cell->exponent), high = rint(scaled);
    const long long low = llrint((scaled - high) * (1ll << bits));
    atomicAdd(&cell->high, (long long)high);
    if (low) atomicAdd(&cell->low, low);
  }
}

template <typename Out>
INLINE void read_cells(const Cell* cells, long long size, int bits, Out* out) {
  for (long long i = own_thread(); i < size; i += (long long)gridDim.x * blockDim.x) {
    const Cell cell = cells[i];
    if constexpr (Out(0.5) == 0.5) {
      const double sum = (long long)cell.high + double((long long)cell.low) / (1ll << bits);
      const double infinity = __longlong_as_double(0x7ffll << 52);
      const double special = (cell.specials & 1 ? infinity : 0) - (cell.specials & 2 ? infinity : 0);
      out[i] = cell.specials ? special : scalbn(sum, cell.exponent - 1022 - bits);
    } else {
      out[i] = cell.high;
    }
  }
}
