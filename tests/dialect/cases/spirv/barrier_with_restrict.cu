// __restrict__ says nothing about other threads, so no access may cross a barrier.
// block 8
// want: [(t + 3) % 8 + 100 * (t ^ 1) for t in range(8)]
__device__ int exchange(int* __restrict__ tile, int value) {
  tile[threadIdx.x] = value;
  __syncthreads();
  const int other = tile[threadIdx.x ^ 1];
  __syncthreads();
  tile[threadIdx.x] = 0;
  return other;
}
extern "C" __global__ void k(int* __restrict__ out, const int* in) {
  __shared__ int tile[8];
  const int t = threadIdx.x;
  out[t] = t;
  __syncthreads();
  for (int round = 0; round < 3; ++round) {
    const int next = out[(t + 1) % blockDim.x];
    __syncthreads();
    out[t] = next;
    __syncthreads();
  }
  out[t] += 100 * exchange(tile, in[t]);
}
