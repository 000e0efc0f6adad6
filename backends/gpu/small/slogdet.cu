#include "determinant.cuh"

KERNEL(Input::ROOM) slogdet(const scalar* x, scalar* sign, real* logabsdet, Batch batch) {
  if (batch.is_past_end()) return;
  const ScaledProduct product = determinant(x, batch);
  if (!batch.leads()) return;
  sign[batch.item()] = product.sign();
  logabsdet[batch.item()] = product.logarithm();
}
