__global__ void row_sum(const T* x, T* out, int batch, int n, R scale) {
  const int item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item >= batch) return;
  for (int j = 0; j < n; ++j) out[item] += scale * x[item * n + j];
}
