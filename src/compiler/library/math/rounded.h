// CUDA's arithmetic and conversions that name their rounding. On NVIDIA each is one instruction.
#pragma once

#include "../conversions.h"
#include "directed.h"

// Calls X with CUDA's suffix for each rounding, NVVM's suffix, and ours.
#define PKA_EACH_ROUNDING(X) X(rn, rn, kToNearest) X(rz, rz, kTowardZero) X(rd, rm, kDown) X(ru, rp, kUp)

#if PKA_TARGET_NVIDIA
#define PKA_OPERATION(name, letter, nvvm, rounding, ...) __nvvm_##name##_##nvvm##_##letter(__VA_ARGS__)
#define PKA_TO_FLOAT(T, name, nvvm, rounding, x) __nvvm_##name##_##nvvm(x)
#define PKA_TO_INTEGER(name, nvvm, rounding, x) __nvvm_##name##_##nvvm(x)
#else
#define PKA_OPERATION(name, letter, nvvm, rounding, ...) pka::math::name(pka::math::rounding, __VA_ARGS__)
#define PKA_TO_FLOAT(T, name, nvvm, rounding, x) pka::math::convert<T>(pka::math::rounding, x)
#define PKA_TO_INTEGER(name, nvvm, rounding, x) __pka_nvvm_##name##_rz(pka::math::roundToWhole(pka::math::rounding, x))
#endif

// `t` is f or d.
#define PKA_DEFINE_FOR(T, t, mode, ...)                                                                     \
  PKA_EXPORT T __##t##add_##mode(T a, T b) { return PKA_OPERATION(add, t, __VA_ARGS__, a, b); }             \
  PKA_EXPORT T __##t##sub_##mode(T a, T b) { return PKA_OPERATION(add, t, __VA_ARGS__, a, -b); }            \
  PKA_EXPORT T __##t##mul_##mode(T a, T b) { return PKA_OPERATION(mul, t, __VA_ARGS__, a, b); }             \
  PKA_EXPORT T __##t##div_##mode(T a, T b) { return PKA_OPERATION(div, t, __VA_ARGS__, a, b); }             \
  PKA_EXPORT T __##t##rcp_##mode(T x) { return PKA_OPERATION(rcp, t, __VA_ARGS__, x); }                     \
  PKA_EXPORT T __##t##sqrt_##mode(T x) { return PKA_OPERATION(sqrt, t, __VA_ARGS__, x); }                   \
  PKA_EXPORT int __##T##2int_##mode(T x) { return PKA_TO_INTEGER(t##2i, __VA_ARGS__, x); }                  \
  PKA_EXPORT unsigned __##T##2uint_##mode(T x) { return PKA_TO_INTEGER(t##2ui, __VA_ARGS__, x); }           \
  PKA_EXPORT long long __##T##2ll_##mode(T x) { return PKA_TO_INTEGER(t##2ll, __VA_ARGS__, x); }            \
  PKA_EXPORT unsigned long long __##T##2ull_##mode(T x) { return PKA_TO_INTEGER(t##2ull, __VA_ARGS__, x); } \
  PKA_EXPORT T __ll2##T##_##mode(long long x) { return PKA_TO_FLOAT(T, ll2##t, __VA_ARGS__, x); }           \
  PKA_EXPORT T __ull2##T##_##mode(unsigned long long x) { return PKA_TO_FLOAT(T, ull2##t, __VA_ARGS__, x); }
#define PKA_DEFINE(mode, ...)                                                                                          \
  PKA_DEFINE_FOR(float, f, mode, __VA_ARGS__)                                                                          \
  PKA_DEFINE_FOR(double, d, mode, __VA_ARGS__)                                                                         \
  PKA_EXPORT float __fmaf_##mode(float a, float b, float c) { return PKA_OPERATION(fma, f, __VA_ARGS__, a, b, c); }    \
  PKA_EXPORT float __fmaf_ieee_##mode(float a, float b, float c) { return __fmaf_##mode(a, b, c); }                    \
  PKA_EXPORT double __fma_##mode(double a, double b, double c) { return PKA_OPERATION(fma, d, __VA_ARGS__, a, b, c); } \
  PKA_EXPORT float __int2float_##mode(int x) { return PKA_TO_FLOAT(float, i2f, __VA_ARGS__, x); }                      \
  PKA_EXPORT float __uint2float_##mode(unsigned x) { return PKA_TO_FLOAT(float, ui2f, __VA_ARGS__, x); }               \
  PKA_EXPORT float __double2float_##mode(double x) { return PKA_TO_FLOAT(float, d2f, __VA_ARGS__, x); }
PKA_EACH_ROUNDING(PKA_DEFINE)
#undef PKA_DEFINE
#undef PKA_DEFINE_FOR
#undef PKA_TO_INTEGER
#undef PKA_TO_FLOAT
#undef PKA_OPERATION

PKA_EXPORT double __int2double_rn(int x) { return x; }
PKA_EXPORT double __uint2double_rn(unsigned x) { return x; }

#if PKA_TARGET_NVIDIA
PKA_EXPORT float __nv_frsqrt_rn(float);
PKA_EXPORT float __frsqrt_rn(float x) { return __nv_frsqrt_rn(x); }
#else
PKA_EXPORT float __frsqrt_rn(float x) {
  using namespace pka::math;
  const int power = split(x).exponent >> 1;
  const float scaled = pka::math::ldexp(x, -2 * power), rough = rsqrtf(scaled);
  // The step after this one rounds correctly from any guess that is within 1 ulp.
  const float guess = fmaf(rough / 2, fmaf(-scaled * rough, rough, 1), rough);
  // With e = 1 - x guess^2 to twice the digits, the result is guess (1 + e/2 + 3e^2/8).
  const Wide<float> square = exactProduct(guess, guess), product = exactProduct(scaled, square.high);
  const float e = 1 - product.high - fmaf(scaled, square.low, product.low);
  const float result = fmaf(guess, fmaf(0.375F * e, e, 0.5F * e), guess);
  return x > 0 && isFinite(x) ? result * powerOfTwo<float>(-power) : rough;
}
#endif
