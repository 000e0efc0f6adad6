// P L U X = B, from the factors and the dense pivots of an LU. If B is null, it is the identity.

#include "../swaps.cuh"
#include "algorithms/substitution.cuh"

KERNEL(THREADS) solve(const scalar* factors, const scalar* y, const int* pivots, scalar* out,
                      Batch<2> batch, int* flag, int* status) {
  const int n = batch.numbers[0], k = batch.numbers[1];
  pivots += batch.item() * batch.operands[2].step;
  // cuSOLVER's pivots of a matrix that is not finite may be out of range.
  const int source = min(max(followed(threadIdx.x, pivots, n, true), 0), n - 1);
  const View right = batch.input(1, y);
  const auto swapped = [&](int, int j) { return y ? right(source, j) : scalar(source == j); };
  Solution solution(n, k, batch.part(), swapped);
#pragma unroll 1
  for (int is_upper = 0; is_upper < 2; ++is_upper) {
    solution.substitute({batch.input(0, factors), bool(is_upper), !is_upper});
  }
  solution.finish(out, batch, flag, status);
}
