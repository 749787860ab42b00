// Blocks that run at the same time each have their own shared memory. Every block counts whether it found its own
// number. block 8 grid 3000 want: [3000]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int cells[8];
  bool isOwn = true;
  for (int round = 0; round < in[4]; ++round) {
    cells[threadIdx.x] = blockIdx.x + round;
    __syncthreads();
    isOwn = isOwn && cells[7 - threadIdx.x] == blockIdx.x + round;
    __syncthreads();
  }
  if (threadIdx.x == 0 && isOwn) atomicAdd(out, 1);
}
