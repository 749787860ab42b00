// The reciprocal cube root, and the lengths of vectors. Each corrects a first result by one step of Newton's method.
#pragma once

#include "standard.h"

namespace pka::math {

// 1 - a b, where the product is close to 1.
template <typename T>
PKA_INTRINSIC T shortOfOne(Wide<T> a, Wide<T> b) {
  return fma(-a.high, b.high, T(1)) - fma(a.high, b.low, a.low * b.high);
}

template <typename T>
PKA_INTRINSIC T rcbrt(T x) {
  const T guess = 1 / cbrt(x);
  const T shortfall = shortOfOne(exactProduct(x, guess), exactProduct(guess, guess));
  return x != 0 && isFinite(x) ? fma(guess, shortfall * T(1.0 / 3), guess) : guess;
}

// The values are scaled so that their squares neither overflow nor underflow. An infinity wins over a NaN.
template <bool Reciprocal, typename T>
PKA_INTRINSIC T length(int count, const T* values) {
  T largest = 0;
  for (int i = 0; i < count; ++i) largest = abs(values[i]) > largest ? abs(values[i]) : largest;
  const int power = clamp(split(largest).exponent, 2 - kBias<T>, kBias<T> - 2);
  Wide<T> sum{0, 0};
  for (int i = 0; i < count; ++i) {
    const T scaled = values[i] * powerOfTwo<T>(-power);
    const Wide<T> square = exactProduct(scaled, scaled), total = exactSum(sum.high, square.high);
    sum = {total.high, sum.low + total.low + square.low};
  }
  const T root = isFinite(largest) ? sqrt(sum.high) : largest, inverse = 1 / root;
  if (root == 0 || !isFinite(root)) return Reciprocal ? inverse : root;
  if (Reciprocal)
    return fma(inverse / 2, shortOfOne(sum, exactProduct(inverse, inverse)), inverse) * powerOfTwo<T>(-power);
  return fma(inverse / 2, fma(-root, root, sum.high) + sum.low, root) * powerOfTwo<T>(power);
}

template <bool Reciprocal, typename T, typename... More>
PKA_INTRINSIC T lengthOf(T x, More... more) {
  const T values[] = {x, more...};
  return length<Reciprocal>(1 + sizeof...(more), values);
}

template <typename T>
PKA_INTRINSIC T norm(int count, const T* values) {
  return length<false>(count, values);
}
template <typename T>
PKA_INTRINSIC T rnorm(int count, const T* values) {
  return length<true>(count, values);
}
template <typename T>
PKA_INTRINSIC T rhypot(T x, T y) {
  return lengthOf<true>(x, y);
}
template <typename T>
PKA_INTRINSIC T norm3d(T x, T y, T z) {
  return lengthOf<false>(x, y, z);
}
template <typename T>
PKA_INTRINSIC T rnorm3d(T x, T y, T z) {
  return lengthOf<true>(x, y, z);
}
template <typename T>
PKA_INTRINSIC T norm4d(T x, T y, T z, T w) {
  return lengthOf<false>(x, y, z, w);
}
template <typename T>
PKA_INTRINSIC T rnorm4d(T x, T y, T z, T w) {
  return lengthOf<true>(x, y, z, w);
}

}  // namespace pka::math
