// SPIR-V has only some of these, so the others become loops.
// block 64
// grid 4
// want: [256 % 10, (-256) % 7, 128, 0, 0, 0x40700000, 256 << 16 | 128, 255, 0, 256, -255]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  atomicInc((unsigned*)out, 9);
  atomicDec((unsigned*)out + 1, 6);
  if (t % 2 == 0) atomicAdd(out + 2, 1);
  atomicAdd((double*)(out + 4), 1.0);
  for (int half = t % 2; half < 2; ++half) {
    unsigned short* counter = (unsigned short*)(out + 6) + half;
    unsigned short seen = 0, expected;
    do {
      expected = seen;
      seen = atomicCAS(counter, expected, (unsigned short)(expected + 1));
    } while (seen != expected);
  }
  __threadfence();
  atomicMax(out + 7, in[t]);
  atomicAdd((unsigned long long*)(out + 8), 1ULL << 32);
  atomicMin(out + 10, -in[t]);
}
