// The scaled and inverse error functions, and the normal distribution.
#pragma once

#include "scaled_exp.h"
#include "standard.h"

namespace pka::math {

template <typename T>
PKA_INTRINSIC T erfcxOfPositive(T x) {
  return x < 4 ? evaluate(kErfcx<T>, x) : evaluate(kLargeErfcx<T>, 1 / (x * x)) / x;
}

template <typename T>
PKA_INTRINSIC T erfcx(T x) {
  const T mirrored = erfcxOfPositive(abs(x));
  return x < 0 ? scaledExp(T(2), exactProduct(x, x)) - mirrored : mirrored;
}

template <typename T>
PKA_INTRINSIC T normcdf(T x) {
  const T tail = scaledExp(erfcxOfPositive(abs(x) * T(M_SQRT1_2)) / 2, exactProduct(x, -x / 2));
  return x < 0 ? tail : 1 - tail;
}

// For |x| <= 1/2.
template <typename T>
PKA_INTRINSIC T erfinvOfSmall(T x) {
  return x * evaluate(kErfinv<T>, x * x);
}

// For x <= 1/2.
template <typename T>
PKA_INTRINSIC T erfcinvOfSmall(T x) {
  if (x >= T(0.0625)) return evaluate(kErfcinv<T>, x);
  const T square = -log(x), root = sqrt(square);
  return x == 0 ? kInfinity<T> : evaluate(kSmallErfcinv<T>, root, fma(-root, root, square) / (2 * root));
}

// The subtractions below are all exact.
template <typename T>
PKA_INTRINSIC T erfinv(T x) {
  return abs(x) <= T(0.5) ? erfinvOfSmall(x) : copysign(erfcinvOfSmall(1 - abs(x)), x);
}

template <typename T>
PKA_INTRINSIC T erfcinv(T x) {
  if (x >= T(0.5) && x <= T(1.5)) return erfinvOfSmall(1 - x);
  return copysign(erfcinvOfSmall(x < 1 ? x : 2 - x), 1 - x);
}

template <typename T>
PKA_INTRINSIC T normcdfinv(T x) {
  return T(-M_SQRT2) * erfcinv(2 * x);
}

}  // namespace pka::math
