// The 8-bit floats e4m3 and e5m2, and the power of two e8m0, with their conversions. They have no arithmetic.
#pragma once

#include <cuda_bf16.h>

// Libraries test these to learn whether the types exist.
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// The result can be rounded again, to fewer digits, as if it were the double itself.
extern "C" __host__ __device__ float __pka_double_to_odd_float(double);

namespace pka::dialect {

template <typename T>
PKA_HOST_INTRINSIC float toOddFloat(T x) {
  if constexpr (sizeof(T) < 4 || __is_same(T, float)) {
    return x;
  } else if constexpr (__is_same(T, double)) {
    return __pka_double_to_odd_float(x);
  } else {
    const unsigned long long magnitude = x < 0 ? -static_cast<unsigned long long>(x) : x;
    const int excess = magnitude >> 24 == 0 ? 0 : 40 - __builtin_clzll(magnitude);
    const unsigned long long kept = magnitude >> excess;
    const auto odd = static_cast<float>((kept | (kept << excess != magnitude)) << excess);
    return x < 0 ? -odd : odd;
  }
}

PKA_HOST_INTRINSIC unsigned short joinBytes(unsigned char low, unsigned char high) { return low | high << 8; }

}  // namespace pka::dialect

// Rounds to nearest. e4m3 has no infinity, so without saturation it overflows to NaN.
PKA_HOST_INTRINSIC __nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, __nv_saturation_t saturation,
                                                            __nv_fp8_interpretation_t format) {
#pragma clang fp contract(off)
  const unsigned dropped = format == __NV_E4M3 ? 20 : 21, largest = format == __NV_E4M3 ? 0x7e : 0x7b;
  const float smallestNormal = format == __NV_E4M3 ? 0x1p-6F : 0x1p-14F;
  // The floats after this one are as far apart as the subnormal results, so adding it does the rounding.
  const float shifter = smallestNormal * static_cast<float>(1 << dropped);
  const unsigned bits = __builtin_bit_cast(unsigned, fabsf(x));
  const unsigned rebased = bits - __builtin_bit_cast(unsigned, smallestNormal / 2);
  const unsigned normal = (rebased + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
  const unsigned subnormal = __builtin_bit_cast(unsigned, fabsf(x) + shifter) - __builtin_bit_cast(unsigned, shifter);
  const unsigned rounded = fabsf(x) < smallestNormal ? subnormal : normal;
  const unsigned limited = rounded <= largest ? rounded : largest + (saturation == __NV_NOSAT);
  return x != x ? 0x7f : limited | (__builtin_bit_cast(unsigned, x) >> 24 & 0x80);
}

PKA_HOST_INTRINSIC __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
  if ((x & 0x7f) > (format == __NV_E4M3 ? 0x7e : 0x7c)) return {0x7fff};
  if (format == __NV_E5M2) return {static_cast<unsigned short>(x << 8)};
  // With its fields in half's places, e4m3 differs only in the exponent's bias.
  return __hmul_rn(__ushort_as_half((x & 0x80) << 8 | (x & 0x7f) << 7), __half_raw{0x5c00});
}

PKA_HOST_INTRINSIC __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(x & 0xff, format).x, __nv_cvt_fp8_to_halfraw(x >> 8, format).x};
}

// Ignores the sign. `rounding` is cudaRoundZero or cudaRoundPosInf.
PKA_HOST_INTRINSIC __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x, __nv_saturation_t saturation,
                                                             cudaRoundMode rounding) {
  const unsigned bits = __builtin_bit_cast(unsigned, fabsf(x));
  const unsigned power = (rounding == cudaRoundPosInf && fabsf(x) > 0x1p-127F ? bits + 0x7fffff : bits) >> 23;
  return x != x ? 0xff : power == 0xff && saturation == __NV_SATFINITE ? 0xfe : power;
}

PKA_HOST_INTRINSIC __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return {static_cast<unsigned short>(x == 0xff ? 0x7fff : x == 0 ? 0x40 : x << 7)};
}

PKA_HOST_INTRINSIC __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return {__nv_cvt_e8m0_to_bf16raw(x & 0xff).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x};
}

// The conversions from other types go through float. `Option` is the type of their last argument.
#define PKA_FROM_SCALAR(from, to, Option, T, Value)                                                                   \
  PKA_HOST_INTRINSIC __nv_fp8_storage_t __nv_cvt_##from##_to_##to(T x, __nv_saturation_t saturation, Option option) { \
    return __nv_cvt_float_to_##to(pka::dialect::toOddFloat(Value(x)), saturation, option);                            \
  }
#define PKA_FROM_PAIR(from, to, Option, T, Value)                                                                     \
  PKA_HOST_INTRINSIC __nv_fp8x2_storage_t __nv_cvt_##from##_to_##to##x2(T v, __nv_saturation_t saturation,            \
                                                                        Option option) {                              \
    return pka::dialect::joinBytes(__nv_cvt_float_to_##to(pka::dialect::toOddFloat(Value(v).x), saturation, option),  \
                                   __nv_cvt_float_to_##to(pka::dialect::toOddFloat(Value(v).y), saturation, option)); \
  }
PKA_FROM_SCALAR(double, fp8, __nv_fp8_interpretation_t, double, double)
PKA_FROM_SCALAR(halfraw, fp8, __nv_fp8_interpretation_t, __half_raw, __half)
PKA_FROM_SCALAR(bfloat16raw, fp8, __nv_fp8_interpretation_t, __nv_bfloat16_raw, __nv_bfloat16)
PKA_FROM_PAIR(float2, fp8, __nv_fp8_interpretation_t, float2, float2)
PKA_FROM_PAIR(double2, fp8, __nv_fp8_interpretation_t, double2, double2)
PKA_FROM_PAIR(halfraw2, fp8, __nv_fp8_interpretation_t, __half2_raw, __half2)
PKA_FROM_PAIR(bfloat16raw2, fp8, __nv_fp8_interpretation_t, __nv_bfloat162_raw, __nv_bfloat162)
PKA_FROM_SCALAR(double, e8m0, cudaRoundMode, double, double)
PKA_FROM_SCALAR(bfloat16raw, e8m0, cudaRoundMode, __nv_bfloat16_raw, __nv_bfloat16)
PKA_FROM_PAIR(float2, e8m0, cudaRoundMode, float2, float2)
PKA_FROM_PAIR(double2, e8m0, cudaRoundMode, double2, double2)
PKA_FROM_PAIR(bfloat162raw, e8m0, cudaRoundMode, __nv_bfloat162_raw, __nv_bfloat162)
#undef PKA_FROM_PAIR
#undef PKA_FROM_SCALAR

#include <pka/dialect/fp8_types.h>
