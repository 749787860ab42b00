// The types of <cuda_fp8.h>: one, two or four values of each format. All their conversions are explicit, and saturate.
#pragma once

#define PKA_FROM(Type, T, encode)                    \
  PKA_HOST_INTRINSIC explicit Type(T value) {        \
    const float x = pka::dialect::toOddFloat(value); \
    __x = encode;                                    \
  }
#define PKA_TO(T) \
  PKA_HOST_INTRINSIC explicit operator T() const { return static_cast<T>(operator float()); }
#define PKA_TO_NARROW(T) \
  PKA_HOST_INTRINSIC explicit operator T() const { return pka::dialect::saturate<T>(operator int()); }

// `encode` is an expression for the bits of the float x, and `decode` one for the value of __x.
#define PKA_SCALAR(Type, encode, decode)                                  \
  struct Type {                                                           \
    __nv_fp8_storage_t __x;                                               \
    Type() = default;                                                     \
    PKA_FROM(Type, float, encode)                                         \
    PKA_FROM(Type, double, encode)                                        \
    PKA_FROM(Type, __half, encode)                                        \
    PKA_FROM(Type, __nv_bfloat16, encode)                                 \
    PKA_FROM(Type, short, encode)                                         \
    PKA_FROM(Type, int, encode)                                           \
    PKA_FROM(Type, long, encode)                                          \
    PKA_FROM(Type, long long, encode)                                     \
    PKA_FROM(Type, unsigned short, encode)                                \
    PKA_FROM(Type, unsigned, encode)                                      \
    PKA_FROM(Type, unsigned long, encode)                                 \
    PKA_FROM(Type, unsigned long long, encode)                            \
    PKA_HOST_INTRINSIC explicit operator float() const { return decode; } \
    PKA_TO(double)                                                        \
    PKA_TO(__half)                                                        \
    PKA_TO(__nv_bfloat16)                                                 \
    PKA_TO(bool)                                                          \
    PKA_TO(int)                                                           \
    PKA_TO(long)                                                          \
    PKA_TO(long long)                                                     \
    PKA_TO(unsigned)                                                      \
    PKA_TO(unsigned long)                                                 \
    PKA_TO(unsigned long long)                                            \
    PKA_TO_NARROW(char)                                                   \
    PKA_TO_NARROW(signed char)                                            \
    PKA_TO_NARROW(unsigned char)                                          \
    PKA_TO_NARROW(short)                                                  \
    PKA_TO_NARROW(unsigned short)                                         \
  };

namespace pka::dialect {
template <typename One, typename... T>
PKA_HOST_INTRINSIC unsigned packFp8(T... values) {
  unsigned bits = 0, shift = 0;
  ((bits |= static_cast<unsigned>(One(values).__x) << shift, shift += 8), ...);
  return bits;
}

template <typename One>
PKA_HOST_INTRINSIC float unpackFp8(unsigned bits, int index) {
  return static_cast<float>(__builtin_bit_cast(One, static_cast<unsigned char>(bits >> 8 * index)));
}
}  // namespace pka::dialect

#define PKA_FROM_TWO(Two, One, T) \
  PKA_HOST_INTRINSIC explicit Two(T v) : __x(pka::dialect::packFp8<One>(v.x, v.y)) {}
#define PKA_TO_TWO(One, T)                                                               \
  PKA_HOST_INTRINSIC explicit operator T() const {                                       \
    return {pka::dialect::unpackFp8<One>(__x, 0), pka::dialect::unpackFp8<One>(__x, 1)}; \
  }
#define PKA_FROM_TWO_PAIRS(Four, One, T) \
  PKA_HOST_INTRINSIC explicit Four(T low, T high) : __x(pka::dialect::packFp8<One>(low.x, low.y, high.x, high.y)) {}
#define PKA_FROM_FOUR(Four, One, T) \
  PKA_HOST_INTRINSIC explicit Four(T v) : __x(pka::dialect::packFp8<One>(v.x, v.y, v.z, v.w)) {}
#define PKA_VECTORS(One, Two, Four)                                                        \
  struct Two {                                                                             \
    __nv_fp8x2_storage_t __x;                                                              \
    Two() = default;                                                                       \
    PKA_FROM_TWO(Two, One, float2)                                                         \
    PKA_FROM_TWO(Two, One, double2)                                                        \
    PKA_FROM_TWO(Two, One, __half2)                                                        \
    PKA_FROM_TWO(Two, One, __nv_bfloat162)                                                 \
    PKA_TO_TWO(One, float2)                                                                \
    PKA_TO_TWO(One, __half2)                                                               \
    PKA_TO_TWO(One, __nv_bfloat162)                                                        \
  };                                                                                       \
  struct Four {                                                                            \
    __nv_fp8x4_storage_t __x;                                                              \
    Four() = default;                                                                      \
    PKA_FROM_FOUR(Four, One, float4)                                                       \
    PKA_FROM_FOUR(Four, One, double4)                                                      \
    PKA_FROM_TWO_PAIRS(Four, One, __half2)                                                 \
    PKA_FROM_TWO_PAIRS(Four, One, __nv_bfloat162)                                          \
    PKA_HOST_INTRINSIC explicit operator float4() const {                                  \
      const auto at = [&](int index) { return pka::dialect::unpackFp8<One>(__x, index); }; \
      return {at(0), at(1), at(2), at(3)};                                                 \
    }                                                                                      \
  };

PKA_SCALAR(__nv_fp8_e4m3, __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3),
           __half(__nv_cvt_fp8_to_halfraw(__x, __NV_E4M3)))
PKA_SCALAR(__nv_fp8_e5m2, __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2),
           __half(__nv_cvt_fp8_to_halfraw(__x, __NV_E5M2)))
PKA_SCALAR(__nv_fp8_e8m0, __nv_cvt_float_to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf),
           __nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(__x)))
PKA_VECTORS(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3)
PKA_VECTORS(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2)
PKA_VECTORS(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0)

#undef PKA_VECTORS
#undef PKA_FROM_FOUR
#undef PKA_FROM_TWO_PAIRS
#undef PKA_TO_TWO
#undef PKA_FROM_TWO
#undef PKA_SCALAR
#undef PKA_TO_NARROW
#undef PKA_TO
#undef PKA_FROM
