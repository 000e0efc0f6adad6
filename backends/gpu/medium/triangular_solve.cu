// T X = B. A triangle that is to be transposed comes so.

#include "algorithms/substitution.cuh"

KERNEL(THREADS) triangular_solve(const scalar* x, const scalar* y, scalar* out, Batch<5> batch,
                                 int* flag, int* status) {
  const auto [n, k, is_upper, is_unit, is_conjugated] = batch.numbers;
  Solution solution(n, k, batch.part(), batch.input(1, y));
  solution.substitute({batch.input(0, x), bool(is_upper), bool(is_unit), bool(is_conjugated)});
  solution.finish(out, batch, flag, status);
}
