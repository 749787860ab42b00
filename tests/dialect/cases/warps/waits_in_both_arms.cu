// Lanes meet at a shuffle from different arms of a branch, and then warps meet at a barrier in the same way.
// block 96
// want: [100 * (t % 2) + (t ^ 1) for t in range(96)] + [(t + 32) % 96 + (1000 if t >= 64 else 0) for t in range(96)]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int cells[96];
  const int t = threadIdx.x;
  if (in[t] % 2 == 0) {
    out[t] = __shfl_xor_sync(0xffffffff, in[t] + 100, 1);
    __threadfence_block();
  } else {
    __threadfence();
    out[t] = __shfl_xor_sync(0xffffffff, in[t], 1);
  }
  if (t < 32) {
    cells[t] = in[1000 + t];
    __syncthreads();
    out[96 + t] = cells[t + 32];
  } else {
    cells[t] = in[t];
    __syncthreads();
    out[96 + t] = cells[(t + 32) % 96];
  }
}
