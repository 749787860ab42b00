// A scan in which each step has fewer lanes, and a loop whose length is known only at run time.
// block 64
// want: [sum(range(t // 32 * 32, t + 1)) for t in range(64)]
__device__ int scanWarp(volatile int* cells, int lane, int width) {
  for (int step = 1; step < width; step *= 2) {
    if (lane >= step) cells[lane] = cells[lane] + cells[lane - step];
  }
  return cells[lane];
}

extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int cells[64];
  const int t = threadIdx.x;
  cells[t] = in[t];
  out[t] = scanWarp(cells + t / 32 * 32, t % 32, in[32]);
}
