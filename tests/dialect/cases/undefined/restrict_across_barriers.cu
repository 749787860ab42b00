// __restrict__ says nothing about what other threads do between barriers.
// block 8
// want: [10 * (t ^ 1) + 6 for t in range(8)] + [t ^ 1 for t in range(8)] + [(t + 3) % 8 for t in range(8)]
__device__ int sumTiles(int* __restrict__ tile, const int* in) {
  int sum = 0;
  for (int round = 0; round < 4; ++round) {
    tile[threadIdx.x] = in[round] + (round + 1) * threadIdx.x;
    __syncthreads();
    sum += tile[threadIdx.x ^ 1];
    __syncthreads();
  }
  return sum;
}

__device__ int swapInWarp(int* __restrict__ cells, int value) {
  cells[threadIdx.x] = value;
  __syncwarp();
  const int other = cells[threadIdx.x ^ 1];
  __syncwarp();
  cells[threadIdx.x] = 0;
  return other;
}

extern "C" __global__ void k(int* __restrict__ out, const int* __restrict__ in) {
  __shared__ int cells[8];
  const int t = threadIdx.x;
  out[t] = sumTiles(cells, in);
  out[8 + t] = swapInWarp(cells, t);
  out[16 + t] = t;
  __syncthreads();
  for (int round = 0; round < 3; ++round) {
    const int next = out[16 + (t + 1) % 8];
    __syncthreads();
    out[16 + t] = next;
    __syncthreads();
  }
}
