// sin(pi x) and cos(pi x), whose reduction to a small angle is exact.
#pragma once

#include "coefficients.h"

namespace pka::math {

// sin(pi x + quarterTurns pi / 2). A zero has either sign.
template <typename T>
PKA_INTRINSIC T sinOfHalfTurns(T x, int quarterTurns) {
  constexpr Wide<T> kPi = widen<T>(M_PI, 1.2246467991473532e-16);
  const T withinTurn = x - 2 * rint(x / 2);
  const T quarters = rint(2 * withinTurn), rest = withinTurn - quarters / 2, square = rest * rest;
  const T sine = fma(rest, kPi.high, rest * fma(square, evaluate(kSinPi<T>, square), kPi.low));
  const T cosine = fma(square, evaluate(kCosPi<T>, square), T(1));
  const int quadrant = static_cast<int>(isFinite(x) ? quarters : 0) + quarterTurns;
  const T value = (quadrant & 1) != 0 ? cosine : sine;
  return (quadrant & 2) != 0 ? -value : value;
}

template <typename T>
PKA_INTRINSIC T sinpi(T x) {
  return x == rint(x) ? x * 0 : sinOfHalfTurns(x, 0);
}

template <typename T>
PKA_INTRINSIC T cospi(T x) {
  return sinOfHalfTurns(x, 1) + 0;
}

}  // namespace pka::math
