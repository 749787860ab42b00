// Thread t leaves after t % 4 + 1 rounds, and each round counts those that are left.
// block 10x4
// want: [[40, 70, 90, 100][t % 4] for t in range(40)]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = threadIdx.x + threadIdx.y * blockDim.x;
  for (int round = 0; round < in[4]; ++round) {
    out[t] += __syncthreads_count(1);
    if (round == t % 4) return;
  }
}
