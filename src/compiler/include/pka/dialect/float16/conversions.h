// Conversions of a 16-bit float, and moves between the halves of pairs. See all.h for the macros.

#define PKA_CONVERSIONS_FROM(mode, rounding)                              \
  PKA_CONVERSION_FROM(float, __float2, float_to_, mode, rounding)         \
  PKA_CONVERSION_FROM(short, __short2, ll_to_, mode, rounding)            \
  PKA_CONVERSION_FROM(int, __int2, ll_to_, mode, rounding)                \
  PKA_CONVERSION_FROM(long long, __ll2, ll_to_, mode, rounding)           \
  PKA_CONVERSION_FROM(unsigned short, __ushort2, ull_to_, mode, rounding) \
  PKA_CONVERSION_FROM(unsigned, __uint2, ull_to_, mode, rounding)         \
  PKA_CONVERSION_FROM(unsigned long long, __ull2, ull_to_, mode, rounding)
#define PKA_CONVERSION_FROM(T, prefix, library, mode, rounding)              \
  PKA_HOST_INTRINSIC PKA_SCALAR PKA_NAME(prefix, mode)(T x) {                \
    return PKA_FROM_BITS(PKA_LIBRARY(library, )(x, pka::dialect::rounding)); \
  }
PKA_CONVERSIONS_FROM(_rn, kToNearest)
PKA_CONVERSIONS_FROM(_rz, kTowardZero)
PKA_CONVERSIONS_FROM(_rd, kDown)
PKA_CONVERSIONS_FROM(_ru, kUp)
#undef PKA_CONVERSION_FROM
#undef PKA_CONVERSIONS_FROM

#define PKA_CONVERSIONS_TO(mode)                                                                           \
  PKA_INTRINSIC int PKA_NAME(__, 2int##mode)(PKA_SCALAR x) { return __float2int##mode(x); }                \
  PKA_INTRINSIC unsigned PKA_NAME(__, 2uint##mode)(PKA_SCALAR x) { return __float2uint##mode(x); }         \
  PKA_INTRINSIC long long PKA_NAME(__, 2ll##mode)(PKA_SCALAR x) { return __float2ll##mode(x); }            \
  PKA_INTRINSIC unsigned long long PKA_NAME(__, 2ull##mode)(PKA_SCALAR x) { return __float2ull##mode(x); } \
  PKA_INTRINSIC short PKA_NAME(__, 2short##mode)(PKA_SCALAR x) {                                           \
    return pka::dialect::saturate<short>(__float2int##mode(x));                                            \
  }                                                                                                        \
  PKA_INTRINSIC unsigned short PKA_NAME(__, 2ushort##mode)(PKA_SCALAR x) {                                 \
    return pka::dialect::saturate<unsigned short>(__float2int##mode(x));                                   \
  }
PKA_CONVERSIONS_TO(_rn)
PKA_CONVERSIONS_TO(_rd)
PKA_CONVERSIONS_TO(_ru)
#undef PKA_CONVERSIONS_TO
PKA_HOST_INTRINSIC signed char PKA_NAME(__, 2char_rz)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC unsigned char PKA_NAME(__, 2uchar_rz)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC short PKA_NAME(__, 2short_rz)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC unsigned short PKA_NAME(__, 2ushort_rz)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC int PKA_NAME(__, 2int_rz)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC unsigned PKA_NAME(__, 2uint_rz)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC long long PKA_NAME(__, 2ll_rz)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC unsigned long long PKA_NAME(__, 2ull_rz)(PKA_SCALAR x) { return x; }

PKA_HOST_INTRINSIC PKA_SCALAR PKA_NAME(__float2, )(float x) { return x; }
PKA_HOST_INTRINSIC PKA_SCALAR PKA_NAME(__double2, )(double x) { return x; }
PKA_HOST_INTRINSIC float PKA_NAME(__, 2float)(PKA_SCALAR x) { return x; }
PKA_HOST_INTRINSIC short PKA_NAME(__, _as_short)(PKA_SCALAR x) { return __builtin_bit_cast(short, x); }
PKA_HOST_INTRINSIC unsigned short PKA_NAME(__, _as_ushort)(PKA_SCALAR x) { return PKA_BITS(x); }
PKA_HOST_INTRINSIC PKA_SCALAR PKA_NAME(__short_as_, )(short bits) { return PKA_FROM_BITS(bits); }
PKA_HOST_INTRINSIC PKA_SCALAR PKA_NAME(__ushort_as_, )(unsigned short bits) { return PKA_FROM_BITS(bits); }

PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__float2, 2_rn)(float x) { return {x, x}; }
PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__floats2, 2_rn)(float low, float high) { return {low, high}; }
PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
PKA_HOST_INTRINSIC float2 PKA_NAME(__, 22float2)(PKA_PAIR v) { return {v.x, v.y}; }
PKA_HOST_INTRINSIC float __low2float(PKA_PAIR v) { return v.x; }
PKA_HOST_INTRINSIC float __high2float(PKA_PAIR v) { return v.y; }

PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(make_, 2)(PKA_SCALAR low, PKA_SCALAR high) { return {low, high}; }
PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__halves2, 2)(PKA_SCALAR low, PKA_SCALAR high) { return {low, high}; }
PKA_HOST_INTRINSIC PKA_SCALAR PKA_NAME(__low2, )(PKA_PAIR v) { return v.x; }
PKA_HOST_INTRINSIC PKA_SCALAR PKA_NAME(__high2, )(PKA_PAIR v) { return v.y; }
PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__low2, 2)(PKA_PAIR v) { return {v.x, v.x}; }
PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__high2, 2)(PKA_PAIR v) { return {v.y, v.y}; }
PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__lows2, 2)(PKA_PAIR a, PKA_PAIR b) { return {a.x, b.x}; }
PKA_HOST_INTRINSIC PKA_PAIR PKA_NAME(__highs2, 2)(PKA_PAIR a, PKA_PAIR b) { return {a.y, b.y}; }
PKA_HOST_INTRINSIC PKA_PAIR __lowhigh2highlow(PKA_PAIR v) { return {v.y, v.x}; }
