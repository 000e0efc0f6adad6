// P L U of an M x N matrix, or L U unless PIVOT.

#include "algorithms/elimination.cuh"

using Input = Tile<0, M, N>;
using Output = Tile<1, M, N>;
constexpr int ROOM = most(Input::ROOM, Output::ROOM);

KERNEL(ROOM) lu(const scalar* x, scalar* out, int* pivots, int* infos, Batch batch) {
  if (batch.is_past_end()) return;
  const auto input = loaded<Input, ROOM>(x, batch);
  const Output output(input.room);

  Elimination<Matrix<M, N>, PIVOT> lu;
  lu.a.read(input);
  int info = 0;
  int* const own_pivots = pivots + batch.item() * least(M, N);
  const bool leads = batch.leads();
  lu.factor([&](int j, int place, scalar pivot) {
    if (leads) own_pivots[j] = place + 1;
    if (!info && is_zero(pivot)) info = j + 1;
  });
  if (leads) infos[batch.item()] = info;
  lu.write(output);
  output.store(out, batch);
}
