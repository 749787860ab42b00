// Threads that have returned are not waited for, in a loop or outside it.
// block 64
// want: [39 - t + 6 * ((t ^ 1) + 1) for t in range(40)] + [0] * 24
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int tile[64];
  const int t = threadIdx.x, n = in[40];
  if (t >= n) return;
  tile[t] = in[t];
  __syncthreads();
  int sum = tile[n - 1 - t];
  for (int round = 0; round < in[6]; ++round) {
    __syncthreads();
    tile[t] = t + 1;
    __syncthreads();
    sum += tile[t ^ 1];
  }
  out[t] = sum;
}
