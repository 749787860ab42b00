// Only a plain product may be fused with a sum. Division and sqrt are correctly rounded, as the doubles show.
// block 64
// want: [0, 1, 0, 0]
extern "C" __global__ void k(int* out, const int* in) {
  const float x = 1 + in[1] * 0x1p-13F, y = 1 - in[1] * 0x1p-13F, one = in[1];
  out[0] = __fmul_rn(x, y) - one != 0;
  out[1] = fmaf(x, y, -one) != 0;
  for (int i = threadIdx.x + 1; i < 4096; i += blockDim.x) {
    const float a = in[i] * 1.37F, b = in[4096 - i] * 0.73F;
    const volatile double wideA = a, wideB = b;
    if (a / b != (float)(wideA / wideB)) atomicAdd(out + 2, 1);
    if (sqrtf(a) != (float)sqrt(wideA)) atomicAdd(out + 3, 1);
  }
}
