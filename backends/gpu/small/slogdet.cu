#include "determinant.cuh"

KERNEL(Input::ROOM) slogdet(const scalar* x, scalar* sign, real* logabsdet, Batch batch) {
  if (batch.is_past_end()) return;
  const Determinant det(x, batch);
  if (!batch.leads()) return;
  const real size = IS_COMPLEX ? sqrt(abs2(det.part)) : fabs(re(det.part));
  const bool is_real_infinity = !IS_COMPLEX && isinf(size);
  sign[batch.item()] = size == 0          ? scalar(0)
                       : is_real_infinity ? scalar(copysign(real(1), re(det.part)))
                                          : det.part / size;
  logabsdet[batch.item()] = log(double(size)) + det.exponent * 0.693147180559945309;
}
