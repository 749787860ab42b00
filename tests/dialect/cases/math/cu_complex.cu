// cuComplex.h. Division and the modulus must not overflow where only the squares would.
// block 1
// want: [-5, 10, 1, 2, 4, -6, -4, 12, 5, 2, -2]
#include <cuComplex.h>

extern "C" __global__ void k(int* out, const int* in) {
  const cuComplex a = make_cuComplex(in[1], in[2]), b = make_cuFloatComplex(in[3], in[4]);
  const cuDoubleComplex wideA = cuComplexFloatToDouble(a), wideB = make_cuDoubleComplex(in[3], in[4]);
  const cuFloatComplex product = cuCmulf(a, b), huge = make_cuComplex(1e30F, 0);
  const cuFloatComplex quotient = cuCdivf(cuCmulf(product, huge), cuCmulf(b, huge));
  const cuDoubleComplex sum = cuConj(cuCadd(wideA, wideB)), fused = cuCfma(wideA, wideB, wideA);
  out[0] = cuCrealf(product), out[1] = cuCimagf(product);
  out[2] = lrintf(quotient.x), out[3] = lrintf(quotient.y);
  out[4] = cuCreal(sum), out[5] = cuCimag(sum);
  out[6] = fused.x, out[7] = fused.y;
  out[8] = lrintf(cuCabsf(cuCmulf(b, huge)) / 1e30F);
  out[9] = cuComplexDoubleToFloat(cuCsub(wideB, wideA)).x;
  out[10] = cuCsubf(a, b).y;
}
