// The functions of C whose results are exact. They are the same code on every target.
#pragma once

#include "rounded.h"
#include "standard.h"

namespace pka::math {

template <typename T>
PKA_INTRINSIC T round(T x) {
  // Adding 0.5 itself would round the number just below 0.5 up to 1.
  return trunc(x + copysign(fromBits<T>(bitsOf(T(0.5)) - 1), x));
}

template <typename T>
PKA_INTRINSIC T fdim(T x, T y) {
  return x <= y ? 0 : x - y;
}

template <typename T>
PKA_INTRINSIC T nextafter(T x, T y) {
  const T next = x == 0 ? copysign(fromBits<T>(1), y) : fromBits<T>(bitsOf(x) + ((x < y) == (x > 0) ? 1 : -1));
  return x != x || y != y ? x + y : x == y ? y : next;
}

template <typename T>
PKA_INTRINSIC T logb(T x) {
  return x == 0 ? -kInfinity<T> : isFinite(x) ? T(split(x).exponent - 1) : abs(x);
}

template <typename T>
PKA_INTRINSIC int ilogb(T x) {
  return x == 0 || x != x ? -__INT_MAX__ - 1 : isFinite(x) ? split(x).exponent - 1 : __INT_MAX__;
}

template <typename T>
PKA_INTRINSIC T frexp(T x, int* exponent) {
  const Split<T> parts = split(x);
  *exponent = parts.exponent;
  return parts.fraction;
}

template <typename T>
PKA_INTRINSIC T modf(T x, T* whole) {
  *whole = trunc(x);
  return copysign(abs(x) == kInfinity<T> ? 0 : x - trunc(x), x);
}

// Long division of what is left after a multiple of 8y gives the quotient's last three bits, which is all CUDA keeps.
template <typename T>
PKA_INTRINSIC T remquo(T x, T y, int* quotient) {
  PKA_NO_FUSING
  const T divisor = abs(y);
  T rest = fmod(abs(x), 8 * divisor);
  int bits = 0;
  for (int bit = 4; bit != 0; bit /= 2) {
    if (rest >= bit * divisor) rest -= bit * divisor, bits += bit;
  }
  if (rest > divisor - rest || (rest == divisor - rest && bits % 2 != 0)) rest -= divisor, ++bits;
  *quotient = isNegative(x) == isNegative(y) ? bits % 8 : -(bits % 8);
  return isNegative(x) ? -rest : rest;
}

}  // namespace pka::math

PKA_EXPORT_BOTH(round, PKA_X)
PKA_EXPORT_BOTH(logb, PKA_X)
PKA_EXPORT_BOTH(fdim, PKA_XY)
PKA_EXPORT_BOTH(nextafter, PKA_XY)

#define PKA_DEFINE(T, f)                                                                                    \
  PKA_EXPORT int ilogb##f(T x) noexcept { return pka::math::ilogb(x); }                                     \
  PKA_EXPORT T frexp##f(T x, int* exponent) noexcept { return pka::math::frexp(x, exponent); }              \
  PKA_EXPORT T modf##f(T x, T* whole) noexcept { return pka::math::modf(x, whole); }                        \
  PKA_EXPORT T remquo##f(T x, T y, int* quotient) noexcept { return pka::math::remquo(x, y, quotient); }    \
  PKA_EXPORT T ldexp##f(T x, int power) noexcept { return pka::math::ldexp(x, power); }                     \
  PKA_EXPORT T scalbn##f(T x, int power) noexcept { return pka::math::ldexp(x, power); }                    \
  PKA_EXPORT T scalbln##f(T x, long power) noexcept {                                                       \
    return pka::math::ldexp(x, static_cast<int>(pka::math::clamp<long>(power, -__INT_MAX__, __INT_MAX__))); \
  }                                                                                                         \
  PKA_EXPORT long lrint##f(T x) noexcept { return __##T##2ll_rn(x); }                                       \
  PKA_EXPORT long long llrint##f(T x) noexcept { return __##T##2ll_rn(x); }                                 \
  PKA_EXPORT long lround##f(T x) noexcept { return __##T##2ll_rz(pka::math::round(x)); }                    \
  PKA_EXPORT long long llround##f(T x) noexcept { return __##T##2ll_rz(pka::math::round(x)); }              \
  PKA_EXPORT T nan##f(const char*) noexcept { return pka::math::kNaN<T>; }                                  \
  PKA_EXPORT int __finite##f(T x) noexcept { return pka::math::isFinite(x); }                               \
  PKA_EXPORT int __isinf##f(T x) noexcept { return pka::math::abs(x) == pka::math::kInfinity<T>; }          \
  PKA_EXPORT int __isnan##f(T x) noexcept { return x != x; }                                                \
  PKA_EXPORT int __signbit##f(T x) noexcept { return pka::math::isNegative(x); }
PKA_DEFINE(float, f)
PKA_DEFINE(double, )
#undef PKA_DEFINE

// clang turns a call of one of these into an instruction, so they serve only a source that takes their address. On the
// host they are libm's, since a CPU that lacks the instruction calls the function in its place.
#if !PKA_TARGET_HOST
#define PKA_DEFINE(name, Parameters)                                                                         \
  PKA_EXPORT float name##f Parameters(float) noexcept { return __builtin_##name##f Parameters##_ARGUMENTS; } \
  PKA_EXPORT double name Parameters(double) noexcept { return __builtin_##name Parameters##_ARGUMENTS; }
PKA_DEFINE(sqrt, PKA_X)
PKA_DEFINE(fabs, PKA_X)
PKA_DEFINE(floor, PKA_X)
PKA_DEFINE(ceil, PKA_X)
PKA_DEFINE(trunc, PKA_X)
PKA_DEFINE(rint, PKA_X)
PKA_DEFINE(nearbyint, PKA_X)
PKA_DEFINE(fmin, PKA_XY)
PKA_DEFINE(fmax, PKA_XY)
PKA_DEFINE(copysign, PKA_XY)
PKA_DEFINE(fma, PKA_XYZ)
#undef PKA_DEFINE
#endif
