// Arithmetic that rounds toward zero, down or up, for targets whose instructions round only to nearest.
//
// Each operation takes the nearest result, finds on which side of it the exact one lies, and moves by one step if the
// rounding asks for that. The side is found with the operands scaled to near 1, where nothing can underflow.
#pragma once

#include "floats.h"

namespace pka::math {

using dialect::Rounding, dialect::kToNearest, dialect::kTowardZero, dialect::kDown, dialect::kUp;

// What to add to the bits of the nearest result. `error` has the sign of exact - nearest; 0 or a NaN means no error.
template <typename T>
PKA_INTRINSIC int stepFor(Rounding rounding, bool negative, T error) {
  const T outward = negative ? -error : error;
  if (rounding == kToNearest) return 0;
  return rounding == (negative ? kDown : kUp) ? outward > 0 : -(outward < 0);
}

template <typename T, typename Error>
PKA_INTRINSIC T redirect(Rounding rounding, T nearest, Error error) {
  return fromBits<T>(bitsOf(nearest) + stepFor(rounding, isNegative(nearest), error));
}

// Of the two floats around an inexact result, the one whose last bit is set. It can be rounded again, to fewer digits,
// with the same result as rounding once.
template <typename Error>
PKA_INTRINSIC float roundToOdd(float nearest, Error error) {
  return fromBits<float>(bitsOf(redirect(kTowardZero, nearest, error)) | (error < 0 || error > 0));
}

template <typename T>
PKA_INTRINSIC T add(Rounding rounding, T a, T b) {
  // Rounding down is done as the mirror image of rounding up, so that x - x gives -0.
  const bool mirrored = rounding == kDown;
  const Wide<T> sum = mirrored ? exactSum(-a, -b) : exactSum(a, b);
  const T result = redirect(mirrored ? kUp : rounding, sum.high, sum.low);
  return mirrored ? -result : result;
}

template <typename T>
PKA_INTRINSIC T mul(Rounding rounding, T a, T b) {
  PKA_NO_FUSING
  const Split<T> x = split(a), y = split(b);
  const T nearest = a * b;
  return redirect(rounding, nearest, fma(x.fraction, y.fraction, -ldexp(nearest, -x.exponent - y.exponent)));
}

template <typename T>
PKA_INTRINSIC T div(Rounding rounding, T a, T b) {
  PKA_NO_FUSING
  const Split<T> x = split(a), y = split(b);
  const T nearest = a / b;
  const T rest = fma(-ldexp(nearest, y.exponent - x.exponent), y.fraction, x.fraction);
  return redirect(rounding, nearest, b < 0 ? -rest : rest);
}

template <typename T>
PKA_INTRINSIC T rcp(Rounding rounding, T x) {
  return div(rounding, T(1), x);
}

template <typename T>
PKA_INTRINSIC T sqrt(Rounding rounding, T x) {
  const int power = split(x).exponent >> 1;
  const T nearest = sqrt(x), scaled = ldexp(nearest, -power);
  return redirect(rounding, nearest, fma(-scaled, scaled, ldexp(x, -2 * power)));
}

// Has the sign of a * b + c - nearest.
template <typename T>
PKA_INTRINSIC T errorOfFma(T a, T b, T c, T nearest) {
  PKA_NO_FUSING
  const Split<T> x = split(a), y = split(b), z = split(c);
  const int power = x.exponent + y.exponent;
  // An addend that is far below the product's last digit counts only by its sign. One that is far above is the result.
  const T addend = ldexp(z.fraction, clamp(z.exponent - power, -3 * kFractionBits<T>, 3 * kFractionBits<T>));
  const T scaled = fma(x.fraction, y.fraction, addend);
  // Boldo and Muller's error of a fused multiply-add.
  const Wide<T> product = exactProduct(x.fraction, y.fraction);
  const Wide<T> small = exactSum(addend, product.low), large = exactSum(product.high, small.high);
  const T error = large.high - scaled + large.low + small.low;
  // This is 0 unless the result overflowed or is subnormal.
  const T lostToRange = scaled - ldexp(nearest, -power);
  return nearest == c && isFinite(c) ? product.high : lostToRange != 0 ? lostToRange : error;
}

template <typename T>
PKA_INTRINSIC T fma(Rounding rounding, T a, T b, T c) {
  const bool mirrored = rounding == kDown;
  if (mirrored) a = -a, c = -c;
  const T nearest = fma(a, b, c);
  const T result = redirect(mirrored ? kUp : rounding, nearest, errorOfFma(a, b, c, nearest));
  return mirrored ? -result : result;
}

// Has the sign of x - nearest, where `nearest` is x converted to T.
template <typename T, typename Integer>
PKA_INTRINSIC int errorOfConversion(Integer x, T nearest) {
  const bool beyond = nearest >= powerOfTwo<T>(8 * sizeof x - std::is_signed_v<Integer>);
  const Integer back = static_cast<Integer>(beyond ? 0 : nearest);
  return beyond ? -1 : (x > back) - (x < back);
}

template <typename T, typename From>
PKA_INTRINSIC T convert(Rounding rounding, From x) {
  PKA_NO_FUSING
  const T nearest = static_cast<T>(x);
  if constexpr (std::is_integral_v<From>) {
    return redirect(rounding, nearest, errorOfConversion(x, nearest));
  } else {
    return redirect(rounding, nearest, x - nearest);
  }
}

template <typename T>
PKA_INTRINSIC T roundToWhole(Rounding rounding, T x) {
  return rounding == kToNearest ? rint(x) : rounding == kDown ? floor(x) : rounding == kUp ? ceil(x) : x;
}

}  // namespace pka::math
