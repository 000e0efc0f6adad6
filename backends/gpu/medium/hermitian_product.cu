// The first step of the gradients of Cholesky and QR: the Hermitian matrix whose lower triangle is
// that of L^H tril(dL) - dQ^T conj(Q). L is n x n and Q is m x n. Either gradient may be null.

#include "algorithms/product.cuh"

KERNEL(THREADS) hermitian_product(const scalar* l, const scalar* l_grad, const scalar* q,
                                  const scalar* q_grad, scalar* out, Batch<2> batch) {
  const int m = batch.numbers[0], n = batch.numbers[1];
  Square square(n, n, batch.part());
  if (square.top < square.left) return;
  if (q_grad) {
    square.add({batch.input(3, q_grad).transposed()}, {batch.input(2, q), true}, m);
    square.each([](int, int, scalar& sum) { sum = -sum; });
  }
  if (l_grad) square.add<true>({batch.input(0, l).transposed(), true}, {batch.input(1, l_grad)}, n);
  out += batch.item() * n * n;
  square.each([&](index_t i, index_t j, scalar sum) {
    if (i >= j) out[i * n + j] = i == j ? scalar(re(sum)) : sum;
    if (i > j) out[j * n + i] = conj(sum);
  });
}
