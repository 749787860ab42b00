// NVIDIA's floating-point intrinsics on the other targets, for sources that call clang's __nvvm_ builtins.
#pragma once

#include "fast.h"
#include "rounded.h"

namespace pka::math {

// The forms with ftz in their names take subnormal floats for 0, both as operands and as results.
template <typename T>
PKA_INTRINSIC T flushed(T x) {
  if constexpr (std::is_same_v<T, float>) return abs(x) < 0x1p-126F ? copysign(0.0F, x) : x;
  return x;
}

}  // namespace pka::math

#define PKA_FLUSHED(x) pka::math::flushed(x)
#define PKA_ONE_OPERAND(Result, T, name, suffix, function)                 \
  PKA_EXPORT Result __pka_nvvm_##name##suffix(T a) { return function(a); } \
  PKA_ONLY_FLUSHED(Result, T, name, suffix, function)
#define PKA_ONLY_FLUSHED(Result, T, name, suffix, function) \
  PKA_EXPORT Result __pka_nvvm_##name##_ftz##suffix(T a) { return PKA_FLUSHED(function(PKA_FLUSHED(a))); }
#define PKA_UNARY(name, forFloat, forDouble)        \
  PKA_ONE_OPERAND(float, float, name, _f, forFloat) \
  PKA_EXPORT double __pka_nvvm_##name##_d(double a) { return forDouble(a); }
#define PKA_FLOAT_BINARY(name, function)                                              \
  PKA_EXPORT float __pka_nvvm_##name##_f(float a, float b) { return function(a, b); } \
  PKA_EXPORT float __pka_nvvm_##name##_ftz_f(float a, float b) {                      \
    return PKA_FLUSHED(function(PKA_FLUSHED(a), PKA_FLUSHED(b)));                     \
  }
#define PKA_BINARY(name, forFloat, forDouble) \
  PKA_FLOAT_BINARY(name, forFloat)            \
  PKA_EXPORT double __pka_nvvm_##name##_d(double a, double b) { return forDouble(a, b); }

#define PKA_INTEGER(Integer, letters, name, mode, nvvm, rounding)                                    \
  PKA_ONLY_FLUSHED(Integer, float, f2##letters##_##nvvm, , __float2##name##_##mode)                  \
  PKA_EXPORT float __pka_nvvm_##letters##2f_##nvvm(Integer a) { return __##name##2float_##mode(a); } \
  PKA_EXPORT double __pka_nvvm_##letters##2d_##nvvm(Integer a) {                                     \
    return pka::math::convert<double>(pka::math::rounding, a);                                       \
  }
#define PKA_DEFINE(mode, nvvm, rounding)                                                                      \
  PKA_BINARY(add_##nvvm, __fadd_##mode, __dadd_##mode)                                                        \
  PKA_BINARY(mul_##nvvm, __fmul_##mode, __dmul_##mode)                                                        \
  PKA_BINARY(div_##nvvm, __fdiv_##mode, __ddiv_##mode)                                                        \
  PKA_UNARY(rcp_##nvvm, __frcp_##mode, __drcp_##mode)                                                         \
  PKA_UNARY(sqrt_##nvvm, __fsqrt_##mode, __dsqrt_##mode)                                                      \
  PKA_EXPORT float __pka_nvvm_fma_##nvvm##_f(float a, float b, float c) { return __fmaf_##mode(a, b, c); }    \
  PKA_EXPORT double __pka_nvvm_fma_##nvvm##_d(double a, double b, double c) { return __fma_##mode(a, b, c); } \
  PKA_EXPORT float __pka_nvvm_fma_##nvvm##_ftz_f(float a, float b, float c) {                                 \
    return PKA_FLUSHED(__fmaf_##mode(PKA_FLUSHED(a), PKA_FLUSHED(b), PKA_FLUSHED(c)));                        \
  }                                                                                                           \
  PKA_ONE_OPERAND(float, double, d2f_##nvvm, , __double2float_##mode)                                         \
  PKA_INTEGER(int, i, int, mode, nvvm, rounding)                                                              \
  PKA_INTEGER(unsigned, ui, uint, mode, nvvm, rounding)                                                       \
  PKA_INTEGER(long long, ll, ll, mode, nvvm, rounding)                                                        \
  PKA_INTEGER(unsigned long long, ull, ull, mode, nvvm, rounding)
PKA_EACH_ROUNDING(PKA_DEFINE)
#undef PKA_DEFINE

// conversions.h has the forms that round toward zero.
#define PKA_TO_INTEGER(Integer, letters, name, mode, nvvm)                                           \
  PKA_EXPORT Integer __pka_nvvm_f2##letters##_##nvvm(float a) { return __float2##name##_##mode(a); } \
  PKA_EXPORT Integer __pka_nvvm_d2##letters##_##nvvm(double a) { return __double2##name##_##mode(a); }
#define PKA_DEFINE(...)                           \
  PKA_TO_INTEGER(int, i, int, __VA_ARGS__)        \
  PKA_TO_INTEGER(unsigned, ui, uint, __VA_ARGS__) \
  PKA_TO_INTEGER(long long, ll, ll, __VA_ARGS__)  \
  PKA_TO_INTEGER(unsigned long long, ull, ull, __VA_ARGS__)
PKA_DEFINE(rn, rn)
PKA_DEFINE(rd, rm)
PKA_DEFINE(ru, rp)

PKA_BINARY(fmin, fminf, fmin)
PKA_BINARY(fmax, fmaxf, fmax)
PKA_UNARY(floor, floorf, floor)
PKA_UNARY(ceil, ceilf, ceil)
PKA_UNARY(trunc, truncf, trunc)
// Unlike C's function of this name, it rounds ties to even.
PKA_UNARY(round, rintf, rint)
PKA_UNARY(saturate, __saturatef, [](double x) { return x > 0 ? fmin(x, 1.0) : 0; })
PKA_UNARY(rsqrt_approx, rsqrtf, rsqrt)
PKA_FLOAT_BINARY(div_approx, __fdividef)
PKA_ONE_OPERAND(float, float, fabs, _f32, fabsf)
PKA_ONE_OPERAND(float, float, ex2_approx, _f32, pka::math::fast::exp2)
PKA_ONE_OPERAND(float, float, lg2_approx, _f, __log2f)
PKA_ONE_OPERAND(float, float, sin_approx, _f, __sinf)
PKA_ONE_OPERAND(float, float, cos_approx, _f, __cosf)
PKA_ONE_OPERAND(float, float, sqrt_approx, _f, sqrtf)
PKA_ONE_OPERAND(unsigned short, float, f2h_rn, , [](float x) { return __half_as_ushort(x); })
PKA_ONLY_FLUSHED(float, float, rcp_approx, _f, [](float x) { return __fdividef(1, x); })
PKA_ONLY_FLUSHED(double, double, rcp_approx, _d, __drcp_rn)
PKA_EXPORT int __pka_nvvm_d2i_hi(double x) { return __double2hiint(x); }
PKA_EXPORT int __pka_nvvm_d2i_lo(double x) { return __double2loint(x); }
PKA_EXPORT double __pka_nvvm_lohi_i2d(int low, int high) { return __hiloint2double(high, low); }

#undef PKA_DEFINE
#undef PKA_TO_INTEGER
#undef PKA_INTEGER
#undef PKA_BINARY
#undef PKA_FLOAT_BINARY
#undef PKA_UNARY
#undef PKA_ONLY_FLUSHED
#undef PKA_ONE_OPERAND
#undef PKA_FLUSHED
