// Where LU's swaps take a row or, going backward, where they took it from.
INLINE int followed(int row, const int* pivots, int swaps, bool is_backward) {
#pragma unroll 16
  for (int step = 0; step < swaps; ++step) {
    const int j = is_backward ? swaps - 1 - step : step, other = pivots[j] - 1;
    row = row == j ? other : row == other ? j : row;
  }
  return row;
}
