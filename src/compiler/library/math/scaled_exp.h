// The exponential as a part of other functions, which need more range and more digits of its argument than exp has.
#pragma once

#include "coefficients.h"

namespace pka::math {

// factor * exp(x), which overflows or underflows only if the result does.
template <typename T>
PKA_INTRINSIC T scaledExp(T factor, Wide<T> x) {
  constexpr Wide<T> kLn2 = widen<T>(M_LN2, 2.3190468138462996e-17);
  constexpr T kLimit = 2 * kBias<T>;
  const bool inRange = abs(x.high) < kLimit;
  const T high = inRange ? x.high : copysign(kLimit, x.high), power = rint(high * T(M_LOG2E));
  const T rest = fma(-power, kLn2.high, high) + fma(-power, kLn2.low, inRange ? x.low : 0);
  const T growth = fma(rest * rest, evaluate(kExp<T>, rest), rest);
  return ldexp(fma(factor, growth, factor), static_cast<int>(power));
}

}  // namespace pka::math
