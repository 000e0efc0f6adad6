// -1 for each column that qr.cu leaves unreflected. On the same grid, it rounds in the same way.

#include "algorithms/householder.cuh"

using A = Matrix<M, N>;
using Input = Tile<0, M, N>;

KERNEL(Input::ROOM) qr_reflection_signs(const scalar* x, scalar* out, Batch batch) {
  if (batch.is_past_end()) return;
  const auto input = loaded<Input, Input::ROOM>(x, batch);

  Householder<A> qr;
  qr.a.read(input);
  qr.factor();
  UNROLLED for (int c = 0; c < A::COLUMNS; ++c) {
    if (batch.has_item() && A::row(0) == 0 && A::column(c) < qr.STEPS) {
      out[batch.item() * qr.STEPS + A::column(c)] = is_zero(qr.taus[c]) ? -1 : 1;
    }
  }
}
