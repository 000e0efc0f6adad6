// L L^H X = B. An upper factor comes transposed, and is to be conjugated.

#include "algorithms/substitution.cuh"

KERNEL(THREADS) cholesky_solve(const scalar* x, const scalar* y, scalar* out, Batch<3> batch,
                               int* flag, int* status) {
  const auto [n, k, is_conjugated] = batch.numbers;
  const View l = batch.input(1, y);
  Solution solution(n, k, batch.part(), batch.input(0, x));
#pragma unroll 1
  for (int is_second = 0; is_second < 2; ++is_second) {
    const View triangle = is_second ? l.transposed() : l;
    solution.substitute({triangle, bool(is_second), false, is_second != is_conjugated});
  }
  solution.finish(out, batch, flag, status);
}
