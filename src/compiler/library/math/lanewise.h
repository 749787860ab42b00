// The commonest functions for the host's vector code, into which they are inlined. libmvec's forms of most are outside
// CUDA's bounds of error, and AArch64 has no libmvec to count on. These look nothing up, branch only for huge angles,
// and count on a fused multiply-add.
//
// Most arguments are reduced so far that Taylor series are short enough.
#pragma once

#include "fast.h"
#include "standard.h"

namespace pka::math::lanewise {

template <typename T>
PKA_INTRINSIC constexpr T byType(float narrow, double wide) {
  return sizeof(T) == 4 ? narrow : wide;
}

constexpr double factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1; }

// The sum of Term(i) x^(i - First), for i from First to Last.
template <auto Term, int First, int Last, typename T>
PKA_INTRINSIC T series(T x) {
  constexpr auto kTerm = static_cast<T>(Term(First));
  if constexpr (First < Last) return fma(series<Term, First + 1, Last>(x), x, kTerm);
  return kTerm;
}

constexpr double expTerm(int i) { return 1 / factorial(i); }
constexpr double logTerm(int i) { return 2.0 / (2 * i + 1); }
constexpr double sineTerm(int i) { return (i % 2 != 0 ? -1 : 1) / factorial(2 * i + 1); }
constexpr double cosineTerm(int i) { return (i % 2 != 0 ? -1 : 1) / factorial(2 * i); }

template <typename T>
struct Multiple {
  T count;
  int whole;  // the same as an integer
};

// The whole number nearest to a b. Adding the shifter rounds the product, and leaves it in the low bits.
template <typename T>
PKA_INTRINSIC Multiple<T> nearestTo(T a, T b) {
  PKA_NO_FUSING
  constexpr T kShifter = byType<T>(0x1.8p23F, 0x1.8p52);
  const T shifted = fma(a, b, kShifter);
  return {shifted - kShifter, static_cast<int>(bitsOf(shifted) - bitsOf(kShifter))};
}

// The high part is so short that its product with any exponent is exact.
template <typename T>
constexpr Wide<T> kLogOf2{byType<T>(0x1.62e4p-1F, 0x1.62e42fee00000p-1),
                          byType<T>(0x1.7f7d1cp-20F, 0x1.a39ef35793c76p-33)};

template <typename T>
PKA_INTRINSIC T exp(T x) {
  constexpr T kLimit = byType<T>(104, 746);
  // Computing a result that underflows takes many CPUs a hundred cycles.
  const bool vanishes = x < -kLimit;
  const T limited = vanishes ? 0 : x > kLimit ? kLimit : x;
  const Multiple<T> power = nearestTo(limited, T(M_LOG2E));
  const T rest = fma(power.count, -kLogOf2<T>.low, fma(power.count, -kLogOf2<T>.high, limited));
  const T result = scaleNearOne(series<expTerm, 0, sizeof(T) == 4 ? 7 : 13>(rest), x == x ? power.whole : 0);
  return vanishes ? 0 : result;
}

// With x = 2^power (1 + f) and s = f / (2 + f), log(1 + f) = 2 atanh(s). It is summed as f plus small corrections.
template <typename T>
PKA_INTRINSIC T log(T x) {
  PKA_NO_FUSING
  using Signed = std::make_signed_t<Bits<T>>;
  const bool isSubnormal = x < byType<T>(0x1p-126F, 0x1p-1022);
  const Bits<T> bits = bitsOf(x * (isSubnormal ? T(0x1p60) : T(1)));
  const Signed exponent = static_cast<Signed>(bits - bitsOf(T(M_SQRT1_2))) >> kFractionBits<T>;
  const T power = static_cast<int>(exponent) - (isSubnormal ? 60 : 0);
  const T f = fromBits<T>(bits - (static_cast<Bits<T>>(exponent) << kFractionBits<T>)) - 1;
  const T s = f / (2 + f), halfSquare = f * f / 2;
  const T tail = fma(s * s, series<logTerm, 1, sizeof(T) == 4 ? 4 : 10>(s * s), halfSquare);
  const T result = fma(power, kLogOf2<T>.high, f - (halfSquare - fma(s, tail, power * kLogOf2<T>.low)));
  const T special = x == 0 ? -kInfinity<T> : x < 0 ? kNaN<T> : x;
  const bool isOrdinary = (x > 0) & (x < kInfinity<T>);
  return isOrdinary ? result : special;
}

// The sine of x plus so many quarter turns.
template <int Quarters, typename T>
PKA_INTRINSIC T sine(T x) {
  const Multiple<T> quarters = nearestTo(x, T(M_2_PI));
  T rest = fma(quarters.count, -byType<T>(0x1.921fb6p+0F, 0x1.921fb54442d18p+0), x);
  rest = fma(quarters.count, -byType<T>(-0x1.777a5cp-25F, 0x1.1a62633145c07p-54), rest);
  rest = fma(quarters.count, -byType<T>(-0x1.ee59dap-50F, -0x1.f1976b7ed8fbcp-110), rest);
  const T square = rest * rest;
  const T odd = fma(rest * square, series<sineTerm, 1, sizeof(T) == 4 ? 4 : 8>(square), rest);
  const T even = series<cosineTerm, 0, sizeof(T) == 4 ? 5 : 8>(square);
  const unsigned quadrant = static_cast<unsigned>(quarters.whole) + Quarters;
  const T size = (quadrant & 1) != 0 ? even : odd;
  const T signedSize = (quadrant & 2) != 0 ? -size : size;
  const T result = Quarters == 0 && x == 0 ? x : signedSize;
  if (abs(x) > byType<T>(1e5F, 1e9)) return Quarters == 0 ? math::sin(x) : math::cos(x);
  return result;
}

// These two are the activations of neural networks, so they matter only in float.
PKA_INTRINSIC float tanh(float x) {
  const float size = abs(x);
  const float small = fma(size * (x * x), evaluate(kSmallTanh<float>, x * x), size);
  const float large = 1 - 2 / (exp(2 * clamp(size, 0.0F, 10.0F)) + 1);
  return copysign(size < 0.625F ? small : large, x);
}

PKA_INTRINSIC float erf(float x) {
  const float size = abs(x);
  const float small = fma(size, evaluate(kSmallErf<float>, x * x), size);
  const float large = 1 - exp(evaluate(kLogErfc<float>, clamp(size, 0.875F, 4.0F)));
  return copysign(size < 0.875F ? small : large, x);
}

}  // namespace pka::math::lanewise

#define PKA_LANEWISE(name, function)                                                              \
  PKA_EXPORT float __pka_lanewise_##name##f(float x) { return pka::math::lanewise::function(x); } \
  PKA_EXPORT double __pka_lanewise_##name(double x) { return pka::math::lanewise::function(x); }
PKA_LANEWISE(exp, exp)
PKA_LANEWISE(log, log)
PKA_LANEWISE(sin, sine<0>)
PKA_LANEWISE(cos, sine<1>)
#undef PKA_LANEWISE
PKA_EXPORT float __pka_lanewise_exp2f(float x) { return pka::math::fast::exp2(x); }
PKA_EXPORT float __pka_lanewise_tanhf(float x) { return pka::math::lanewise::tanh(x); }
PKA_EXPORT float __pka_lanewise_erff(float x) { return pka::math::lanewise::erf(x); }
