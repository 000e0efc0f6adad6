// Returns the least of the block's positions, counted from 1, or 0 if none is below `end`.
INLINE int first_of_block(int position, int end) {
  __shared__ int first;
  if (threadIdx.x == 0) first = end;
  if (!__syncthreads_or(position < end)) return 0;
  atomicMin(&first, position);
  __syncthreads();
  return first + 1;
}
