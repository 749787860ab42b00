// The constants of math_constants.h.
// block 1
// want: [0x7f80_0000, 1, 0x4049_0fdb, -0x8000_0000, 1, 1, 1]
#include <math_constants.h>

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = __float_as_int(CUDART_INF_F);
  out[1] = isnan(CUDART_NAN_F + in[0]) && isnan(CUDART_NAN + in[0]) && isinf(CUDART_INF + in[0]);
  out[2] = __float_as_int(CUDART_PI_F);
  out[3] = __float_as_int(CUDART_NEG_ZERO_F);
  out[4] = __float_as_int(CUDART_MIN_DENORM_F);
  out[5] = fabs(sin(CUDART_PI_HI + in[0]) / CUDART_PI_LO - 1) < 1e-14;
  out[6] = fabs(exp(CUDART_LN2 * in[3]) - 8) < 1e-14;
}
