// The causal loop of flash attention, in which PoCL 7.1 gives all threads one accumulator.
// block 32
// grid 2
// want: [sum(16 * j + d for j in range(row + 1)) for row in range(64) for d in range(16)]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ __align__(16) int tile[8 * 16];
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sums[16] = {};
  for (int first = 0; first < in[64]; first += 8) {
    if (first > (blockIdx.x + 1) * blockDim.x - 1) break;
    for (int i = threadIdx.x; i < 32; i += blockDim.x) ((int4*)tile)[i] = ((const int4*)(in + first * 16))[i];
    __syncthreads();
    for (int j = 0; j < 8 && first + j <= row; ++j) {
      for (int d = 0; d < 16; ++d) sums[d] += tile[j * 16 + d];
    }
    __syncthreads();
  }
  for (int d = 0; d < 16; ++d) out[row * 16 + d] = sums[d];
}
