// Math functions of 16-bit floats, which round the result in float. See all.h for the macros.

// These names are not reserved, so a source may have its own unless it includes <cuda_fp16.h>.
namespace pka::fallback::inline float16_math {

#define PKA_FUNCTION(name, result)                        \
  PKA_INTRINSIC PKA_SCALAR h##name(PKA_SCALAR argument) { \
    const float x = argument;                             \
    return result;                                        \
  }                                                       \
  PKA_INTRINSIC PKA_PAIR h2##name(PKA_PAIR v) { return {h##name(v.x), h##name(v.y)}; }
PKA_FUNCTION(ceil, ceilf(x))
PKA_FUNCTION(floor, floorf(x))
PKA_FUNCTION(trunc, truncf(x))
PKA_FUNCTION(rint, rintf(x))
PKA_FUNCTION(rcp, 1 / x)
PKA_FUNCTION(sqrt, sqrtf(x))
PKA_FUNCTION(rsqrt, rsqrtf(x))
PKA_FUNCTION(exp, expf(x))
PKA_FUNCTION(exp2, exp2f(x))
PKA_FUNCTION(exp10, exp10f(x))
PKA_FUNCTION(log, logf(x))
PKA_FUNCTION(log2, log2f(x))
PKA_FUNCTION(log10, log10f(x))
PKA_FUNCTION(sin, sinf(x))
PKA_FUNCTION(cos, cosf(x))
PKA_FUNCTION(tanh, tanhf(x))
PKA_FUNCTION(tanh_approx, __tanhf(x))
#undef PKA_FUNCTION

}  // namespace pka::fallback::inline float16_math
