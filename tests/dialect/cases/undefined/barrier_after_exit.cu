// Threads that have returned are not waited for, even if thread 0 is among them.
// block 128
// want: [0] * 3 + [72 - t + 67000 for t in range(3, 70)] + [0] * 58
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int cells[128];
  const int t = threadIdx.x;
  if (t < in[3] || t >= in[70]) return;
  cells[t] = in[t];
  const int arrived = __syncthreads_count(1);
  out[t] = cells[72 - t] + 1000 * arrived;
}
