// The exact values of the functions that the C library lacks, by slow and plain methods.
#pragma once

#include <limits>
#include <numbers>

#include "dialect/math/formats.h"

namespace pka::test {

inline constexpr Exact kPi = std::numbers::pi_v<Exact>;

// `operation` in T, under one of the CPU's rounding modes. Volatile keeps it between the two changes of mode.
template <typename T, typename Operation>
Exact roundedBy(int mode, Exact a, Exact b, Exact c, Operation operation) {
  const volatile T x = static_cast<T>(a), y = static_cast<T>(b), z = static_cast<T>(c);
  std::fesetround(mode);
  const volatile T result = operation(x, y, z);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <typename T>
Exact productThenSum(Exact a, Exact b, Exact c) {
  const volatile T product = static_cast<T>(a) * static_cast<T>(b);
  return product + static_cast<T>(c);
}

// An inexact result is kept off every number with few digits, so that rounding it again is right.
inline Exact fmaToOdd(Exact a, Exact b, Exact c) {
  const auto fma = [](Exact x, Exact y, Exact z) { return x * y + z; };
  const Exact below = roundedBy<Exact>(FE_DOWNWARD, a, b, c, fma), above = roundedBy<Exact>(FE_UPWARD, a, b, c, fma);
  return below == static_cast<double>(below) ? above : below;
}

// PTX's rule for a NaN depends on the sizes of the two types.
template <typename Integer>
Exact toInteger(Exact whole, bool nanSetsTopBit = sizeof(Integer) == 8) {
  if (std::isnan(whole)) return nanSetsTopBit ? static_cast<Integer>(1ULL << (8 * sizeof(Integer) - 1)) : 0;
  return std::clamp<Exact>(whole, std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max());
}

inline Exact saturated(Exact x, Exact limit) { return std::clamp(x, -limit, limit); }
inline Exact toUnitRange(Exact x) { return x > 0 ? std::min<Exact>(x, 1) : 0; }
inline Exact fractionOf(Exact x) { return copysignl(std::isinf(x) ? 0 : x - truncl(x), x); }
inline int exponentOf(Exact x) { return x != 0 && std::isfinite(x) ? std::ilogb(x) + 1 : 0; }
inline Exact lengthOf(Exact a, Exact b, Exact c, Exact d) { return hypotl(hypotl(a, b), hypotl(c, d)); }
inline Exact powerOfTwoBeside(Exact x, bool above) { return logbl(x) + (above && fabsl(x) > exp2l(logbl(x))); }
inline Exact bitsOfE8m0(Exact x, bool up) {
  return std::isnan(x) ? 255 : 127 + saturated(powerOfTwoBeside(x, up), 127);
}

// The larger for a direction of 1, and the smaller for -1, with -0 below +0.
inline Exact extreme(Exact a, Exact b, int direction, bool keepsNaN) {
  if (std::isunordered(a, b)) return std::isnan(a) == keepsNaN ? a : b;
  return (a == b ? !std::signbit(direction * a) : direction * a > direction * b) ? a : b;
}

inline int quotientBits(Exact x, Exact y) {
  if (std::isnan(remainderl(x, y)) || std::isinf(y)) return 0;
  return static_cast<int>(lrintl((fmodl(x, 8 * y) - remainderl(x, y)) / y) % 8);
}

inline Exact sinPi(Exact x) {
  if (x == rintl(x)) return x * 0;
  const Exact rest = remainderl(x, 2);
  return sinl(kPi * (fabsl(rest) > 0.5 ? copysignl(1, rest) - rest : rest));
}

inline Exact cosPi(Exact x) { return sinl(kPi * (0.5L - fabsl(remainderl(x, 2)))); }

inline Exact scaledErfc(Exact x) {
  if (x < -100) return INFINITY;
  if (x < 50) return expl(x * x) * (1 + fmal(x, x, -(x * x))) * erfcl(x);
  Exact sum = 1;
  for (int k = 12; k > 0; --k) sum = 1 - sum * (k - 0.5L) / (x * x);
  return sum / (x * sqrtl(kPi));
}

inline Exact normalDistribution(Exact x) {
  if (x < -1 && x > -100) return expl(-x * x / 2) * (1 - fmal(x, x, -(x * x)) / 2) * scaledErfc(-x / sqrtl(2)) / 2;
  return erfcl(-x / sqrtl(2)) / 2;
}

inline Exact inverseErfc(Exact y);

// Both inverses use Newton's method, on functions whose curvature makes it converge from any start.
inline Exact inverseErf(Exact y) {
  if (!(fabsl(y) <= 0.5)) return std::isnan(y) ? y : copysignl(inverseErfc(1 - fabsl(y)), y);
  Exact x = y;
  for (int step = 0; step < 7; ++step) x -= (erfl(x) - y) * expl(x * x) * sqrtl(kPi) / 2;
  return y == 0 ? y : x;
}

inline Exact inverseErfc(Exact y) {
  if (y > 1.5) return -inverseErfc(2 - y);
  if (y >= 0.5) return inverseErf(1 - y);
  Exact x = sqrtl(-logl(y));
  for (int step = 0; step < 7 && y > 0; ++step) x += logl(erfcl(x) / y) * scaledErfc(x) * sqrtl(kPi) / 2;
  return x;
}

inline Exact besselI(int order, Exact x) {
  Exact term = order == 0 ? 1 : x / 2, sum = term;
  if (fabsl(x) > 1000) return term * INFINITY;
  for (int k = 1; fabsl(term) > fabsl(sum) * 0x1p-70; ++k) sum += term *= x / 2 / k * x / 2 / (k + order);
  return std::isnan(x) ? x : sum;
}

}  // namespace pka::test
