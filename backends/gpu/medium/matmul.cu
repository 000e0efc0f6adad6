// An m x k times a k x n matrix, plus an addend unless that is null.

#include "algorithms/product.cuh"

KERNEL(THREADS) matmul(const scalar* x, const scalar* y, const scalar* addend, scalar* out,
                       Batch<3> batch) {
  const int m = batch.numbers[0], k = batch.numbers[1], n = batch.numbers[2];
  Square square(m, n, batch.part());
  if (addend) square.each([&](int i, int j, scalar& sum) { sum = batch.input(2, addend)(i, j); });
  square.add({batch.input(0, x)}, {batch.input(1, y)}, k);
  out += batch.item() * m * n;
  square.each([&](int i, int j, scalar sum) { out[i * n + j] = sum; });
}
