// CUDA's complex numbers for C, which are pairs of floats or doubles.
#pragma once

// Libraries test this to learn whether the types exist.
#define CU_COMPLEX_H_

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

#define PKA_DEFINE(Complex, T, f)                                                                   \
  PKA_HOST_INTRINSIC Complex make_##Complex(T re, T im) { return {re, im}; }                        \
  PKA_HOST_INTRINSIC T cuCreal##f(Complex z) { return z.x; }                                        \
  PKA_HOST_INTRINSIC T cuCimag##f(Complex z) { return z.y; }                                        \
  PKA_HOST_INTRINSIC Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                           \
  PKA_HOST_INTRINSIC Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }     \
  PKA_HOST_INTRINSIC Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }     \
  PKA_HOST_INTRINSIC Complex cuCmul##f(Complex a, Complex b) {                                      \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                          \
  }                                                                                                 \
  PKA_HOST_INTRINSIC Complex cuCfma##f(Complex a, Complex b, Complex c) {                           \
    return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x};                              \
  }                                                                                                 \
  /* Both of these scale their operands first, so that no square overflows. */                      \
  PKA_HOST_INTRINSIC Complex cuCdiv##f(Complex a, Complex b) {                                      \
    const T scale = 1 / (fabs(b.x) + fabs(b.y));                                                    \
    const Complex divisor{b.x * scale, b.y * scale};                                                \
    const Complex top = cuCmul##f({a.x * scale, a.y * scale}, cuConj##f(divisor));                  \
    const T inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                          \
    return {top.x * inverse, top.y * inverse};                                                      \
  }                                                                                                 \
  PKA_HOST_INTRINSIC T cuCabs##f(Complex z) {                                                       \
    const T x = fabs(z.x), y = fabs(z.y), larger = x > y ? x : y, ratio = (x > y ? y : x) / larger; \
    return ratio == ratio ? larger * sqrt(1 + ratio * ratio) : x + y;                               \
  }
PKA_DEFINE(cuFloatComplex, float, f)
PKA_DEFINE(cuDoubleComplex, double, )
#undef PKA_DEFINE

PKA_HOST_INTRINSIC cuComplex make_cuComplex(float re, float im) { return {re, im}; }
PKA_HOST_INTRINSIC cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
PKA_HOST_INTRINSIC cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return make_cuComplex(z.x, z.y); }
