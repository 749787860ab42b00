// CUDA's complex numbers for C, which are pairs of floats or doubles.
#pragma once

// Libraries test this to learn whether the types exist.
#define CU_COMPLEX_H_

#include <math.h>
#include <pka/dialect/vectors.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#ifdef __CUDA__
#define PKA_FUNCTION PKA_HOST_INTRINSIC
#else
#define PKA_FUNCTION static __inline__
#endif

#define PKA_DEFINE(Complex, T, f)                                                                         \
  PKA_FUNCTION Complex make_##Complex(T re, T im) { return make_##T##2(re, im); }                         \
  PKA_FUNCTION T cuCreal##f(Complex z) { return z.x; }                                                    \
  PKA_FUNCTION T cuCimag##f(Complex z) { return z.y; }                                                    \
  PKA_FUNCTION Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }                         \
  PKA_FUNCTION Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); }   \
  PKA_FUNCTION Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); }   \
  PKA_FUNCTION Complex cuCmul##f(Complex a, Complex b) {                                                  \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                  \
  }                                                                                                       \
  PKA_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) {                                       \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                      \
  }                                                                                                       \
  /* Both of these scale their operands first, so that no square overflows. */                            \
  PKA_FUNCTION Complex cuCdiv##f(Complex a, Complex b) {                                                  \
    const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                    \
    const Complex divisor = make_##Complex(b.x * scale, b.y * scale);                                     \
    const Complex top = cuCmul##f(make_##Complex(a.x * scale, a.y * scale), cuConj##f(divisor));          \
    const T inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                                \
    return make_##Complex(top.x * inverse, top.y * inverse);                                              \
  }                                                                                                       \
  PKA_FUNCTION T cuCabs##f(Complex z) {                                                                   \
    const T x = fabs##f(z.x), y = fabs##f(z.y), larger = x > y ? x : y, ratio = (x > y ? y : x) / larger; \
    return ratio == ratio ? larger * sqrt##f(1 + ratio * ratio) : x + y;                                  \
  }
PKA_DEFINE(cuFloatComplex, float, f)
PKA_DEFINE(cuDoubleComplex, double, )
#undef PKA_DEFINE

PKA_FUNCTION cuComplex make_cuComplex(float re, float im) { return make_float2(re, im); }
PKA_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_double2(z.x, z.y); }
PKA_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return make_float2((float)z.x, (float)z.y); }
#undef PKA_FUNCTION
