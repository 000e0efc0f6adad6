// The eigenvalues, and if VECTORS the vectors, of a Hermitian matrix's UPPER or lower triangle.
// If it IS_SECOND, it takes only the matrices that eigh_by_ql.cu has left.

#include "algorithms/jacobi.cuh"

using Input = Tile<0, N, N>;
using Output = Tile<2, N, N>;
constexpr int ROOM = most(Input::ROOM, Output::ROOM);

KERNEL(ROOM) eigh(const scalar* x, real* values, scalar* vectors, Batch batch, int* flag,
                  int* status) {
  if (batch.is_past_end()) return;
  const bool is_wanted = !IS_SECOND || isnan(values[batch.item() * N]);
  const unsigned wanted_lanes = __ballot_sync(WHOLE_WARP, is_wanted);
  if (!wanted_lanes) return batch.report(0, flag, status);
  const auto input = loaded<Input, ROOM, UPPER ? UPPER_PART : LOWER_PART>(x, batch);

  using J = Jacobi<N, N, true, true>;
  J jacobi([&](int i, int j) { return hermitian_entry<UPPER>(input, i, j); });
  // The rounding errors of V^H W are relative to scales s with |a_ij|^2 <= s_i s_j, which for a
  // positive definite matrix are its diagonal. A size is nearly a logarithm, so this takes the
  // largest |a_ij| min(1, |a_ij / a_ii|) of each column.
  UNROLLED for (int c = 0; c < 2; ++c) {
    int size = 0;
    UNROLLED for (int r = 0; r < J::W::ROWS; ++r) {
      const int i = min(J::W::row(r), N - 1), own = size_of(jacobi.w.at[r][c]);
      const int diagonal = size_of(re(input(i, i)) * power_of_two(-jacobi.exponent));
      size = max(size, own - max(diagonal - own, 0));
    }
    jacobi.scales[c] = of_size(J::W::max_down(size)) / 4;  // with a margin
  }
  const auto product = [&](int i, int j) { return J::dot(jacobi.v, i, jacobi.w, j); };
  jacobi.iterate([&] {
    const real first = J::W::sum_down(re(product(0, 0)));
    const real second = J::W::sum_down(re(product(1, 1)));
    // Rounding leaves V^H W not quite Hermitian, and no rotation could remove the other part.
    const scalar off = J::W::sum_down(product(0, 1) + conj(product(1, 0))) * real(0.5);
    const real first_size = fmax(fabs(first), jacobi.scales[0]);
    return Corner::of(first, second, off, first_size, fmax(fabs(second), jacobi.scales[1]));
  });
  batch.report(is_wanted ? jacobi.failure : 0, flag, status);

  real found[2];
  UNROLLED for (int c = 0; c < 2; ++c) {
    const real length2 = J::V::sum_down(re(J::dot(jacobi.v, c, jacobi.v, c)));
    found[c] = J::W::sum_down(re(product(c, c))) / length2;
  }
  const Output output(input.room);
  __syncwarp();
  UNROLLED for (int c = 0; c < 2; ++c) {
    const int j = jacobi.rank(found, c);
    if (j < N && J::W::row(0) == 0 && batch.has_item() && is_wanted) {
      values[batch.item() * N + j] = jacobi.value(found[c]);
    }
    if (VECTORS) jacobi.write_vector(c, j < N, [&](int i, scalar x) { output(i, j) = x; });
  }
  __syncwarp();
  if (VECTORS) output.store(vectors, batch, wanted_lanes);
}
