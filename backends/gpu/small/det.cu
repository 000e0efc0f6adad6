#include "determinant.cuh"

KERNEL(Input::ROOM) det(const scalar* x, scalar* out, Batch batch) {
  if (batch.is_past_end()) return;
  const ScaledProduct product = determinant(x, batch);
  if (batch.leads()) out[batch.item()] = product.value();
}
