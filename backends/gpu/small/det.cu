#include "determinant.cuh"

KERNEL(Input::ROOM) det(const scalar* x, real* out, Batch batch) {
  if (batch.is_past_end()) return;
  const Determinant det(x, batch);
  if (!batch.leads()) return;
  out += batch.item() * (1 + IS_COMPLEX);
  out[0] = ldexp(re(det.part) + 0, det.exponent);  // adding 0 turns -0 into 0
  if (IS_COMPLEX) out[1] = ldexp(im(det.part) + 0, det.exponent);
}
