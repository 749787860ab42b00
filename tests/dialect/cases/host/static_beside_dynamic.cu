// Static arrays of odd sizes overlap neither each other nor dynamic shared memory.
// block 32
// shared 128
// want: [1000 * (31 - t) + 10 * (t % 5) + 7 + t for t in range(32)]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ char small[5];
  __shared__ long long large[33];
  extern __shared__ int dynamic[];
  const int t = threadIdx.x;
  if (t < 5) small[t] = 10 * in[t];
  large[t + 1] = 1000 * in[t];
  dynamic[t] = 7 + in[t];
  __syncthreads();
  out[t] = large[32 - t] + small[t % 5] + dynamic[t];
}
