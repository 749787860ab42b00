// A shift by the width or more shifts every bit out.
// block 70
// want: [v for n in range(70) for v in (2**n - 1 if n < 32 else -1, 2**31 >> n, -2**31 >> n, (2**n >> 32) % 2**32)]
extern "C" __global__ void k(int* out, const int* in) {
  const int n = in[threadIdx.x];
  out[4 * n] = (1u << n) - 1;
  out[4 * n + 1] = 0x80000000u >> n;
  out[4 * n + 2] = INT_MIN >> n;
  out[4 * n + 3] = (1ull << n) >> 32;
}
