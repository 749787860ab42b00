// One warp shuffles while another waits at a barrier, and a third has returned. Halves of a warp use their own masks.
// block 96
// want: [120 + 376] * 64 + [0]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int halves[2];
  const int t = threadIdx.x;
  if (t >= 64) return;
  int sum = in[t];
  if (t < 16) {
    for (int step = 8; step > 0; step /= 2) sum += __shfl_xor_sync(0xffff, sum, step);
    halves[0] = sum;
  } else if (t < 32) {
    for (int step = 1; step < 16; step *= 2) sum += __shfl_down_sync(0xffff0000, sum, step, 16);
    if (t == 16) halves[1] = sum;
  }
  __syncthreads();
  out[t] = halves[0] + halves[1];
}
