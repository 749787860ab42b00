// The last warp of a reduction, as it was written before __syncwarp existed.
// block 64
// want: [2016]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int cells[64];
  const int t = threadIdx.x;
  cells[t] = in[t];
  __syncthreads();
  if (t < 32) {
    volatile int* shared = cells;
    shared[t] += shared[t + 32];
    shared[t] += shared[t + 16];
    shared[t] += shared[t + 8];
    shared[t] += shared[t + 4];
    shared[t] += shared[t + 2];
    shared[t] += shared[t + 1];
  }
  if (t == 0) out[0] = cells[0];
}
