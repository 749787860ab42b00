// The operations on float and double that the rest of the math library is written in. None of them branches.
#pragma once

// Starts a function that the compiler links by its name.
#define PKA_EXPORT extern "C" __device__
// Starts a block whose products must be rounded before they are added.
#define PKA_NO_FUSING _Pragma("clang fp contract(off)")

namespace pka::math {

template <typename T>
using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <typename T>
constexpr int kFractionBits = sizeof(T) == 4 ? 23 : 52;
template <typename T>
constexpr int kBias = sizeof(T) == 4 ? 127 : 1023;
template <typename T>
constexpr T kInfinity = __builtin_inff();
template <typename T>
constexpr T kNaN = __builtin_nanf("");

template <typename T>
PKA_INTRINSIC Bits<T> bitsOf(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}
template <typename T>
PKA_INTRINSIC T fromBits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}
template <typename T>
PKA_INTRINSIC bool isNegative(T x) {
  return bitsOf(x) >> (8 * sizeof(T) - 1);
}
template <typename T>
PKA_INTRINSIC T abs(T x) {
  return __builtin_elementwise_abs(x);
}
template <typename T>
PKA_INTRINSIC bool isFinite(T x) {
  return abs(x) < kInfinity<T>;
}
template <typename T>
PKA_INTRINSIC T copysign(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}
template <typename T>
PKA_INTRINSIC T fma(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}
template <typename T>
PKA_INTRINSIC T sqrt(T x) {
  return __builtin_elementwise_sqrt(x);
}
template <typename T>
PKA_INTRINSIC T rint(T x) {
  return __builtin_elementwise_rint(x);
}
template <typename T>
PKA_INTRINSIC T floor(T x) {
  return __builtin_elementwise_floor(x);
}
template <typename T>
PKA_INTRINSIC T ceil(T x) {
  return __builtin_elementwise_ceil(x);
}
template <typename T>
PKA_INTRINSIC T trunc(T x) {
  return __builtin_elementwise_trunc(x);
}

// A NaN stays a NaN.
template <typename T>
PKA_INTRINSIC T clamp(T x, T low, T high) {
  return x < low ? low : x > high ? high : x;
}

// `power` must give a normal number.
template <typename T>
PKA_INTRINSIC T powerOfTwo(int power) {
  return fromBits<T>(static_cast<Bits<T>>(power + kBias<T>) << kFractionBits<T>);
}

// x * 2^power with one rounding, for an x near 1 and a power of up to twice the type's range.
template <typename T>
PKA_INTRINSIC T scaleNearOne(T x, int power) {
  PKA_NO_FUSING
  return x * powerOfTwo<T>(power >> 1) * powerOfTwo<T>(power - (power >> 1));
}

// fraction * 2^exponent. The fraction's magnitude is in [0.5, 1), unless it is 0 or not finite; then the exponent is 0.
template <typename T>
struct Split {
  T fraction;
  int exponent;
};

template <typename T>
PKA_INTRINSIC Split<T> split(T x) {
  constexpr Bits<T> kField = static_cast<Bits<T>>(2 * kBias<T> + 1) << kFractionBits<T>;
  const int lift = (bitsOf(x) & kField) == 0 ? kFractionBits<T> : 0;
  const Bits<T> normal = bitsOf(x * powerOfTwo<T>(lift));
  const int exponent = static_cast<int>((normal & kField) >> kFractionBits<T>) - (kBias<T> - 1) - lift;
  const bool ordinary = x != 0 && isFinite(x);
  return {ordinary ? fromBits<T>((normal & ~kField) | bitsOf(T(0.5))) : x, ordinary ? exponent : 0};
}

template <typename T>
PKA_INTRINSIC T ldexp(T x, int power) {
  const Split<T> parts = split(x);
  const int total = parts.exponent + clamp(power, -4 * kBias<T>, 4 * kBias<T>);
  return scaleNearOne(parts.fraction, clamp(total, -3 * kBias<T> / 2, 3 * kBias<T> / 2));
}

// A number with twice the digits of T: the rounded value, and what the rounding lost.
template <typename T>
struct Wide {
  T high, low;
};

template <typename T>
PKA_INTRINSIC constexpr Wide<T> widen(double high, double low) {
  return {static_cast<T>(high), static_cast<T>(high - static_cast<T>(high) + low)};
}

template <typename T>
PKA_INTRINSIC Wide<T> exactSum(T a, T b) {
  PKA_NO_FUSING
  const bool ordered = abs(a) >= abs(b);
  const T sum = a + b;
  return {sum, (ordered ? b : a) - (sum - (ordered ? a : b))};
}

// Exact unless the low part underflows.
template <typename T>
PKA_INTRINSIC Wide<T> exactProduct(T a, T b) {
  PKA_NO_FUSING
  const T product = a * b;
  return {product, fma(a, b, -product)};
}

}  // namespace pka::math
