// Lanes that want the same bin tag their writes, and those that lose try again.
// block 32
// want: [11, 11, 10]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ volatile unsigned bins[32];
  const unsigned t = threadIdx.x, bin = in[t] % 3;
  bins[t] = 0;
  unsigned tagged;
  do {
    tagged = t << 27 | ((bins[bin] & 0x7ffffff) + 1);
    bins[bin] = tagged;
  } while (bins[bin] != tagged);
  __syncwarp();
  if (t < 3) out[t] = bins[t] & 0x7ffffff;
}
