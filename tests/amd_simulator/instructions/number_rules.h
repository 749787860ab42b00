// How AMD's GPUs order, saturate and flush numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "amd_simulator/numbers.h"

namespace pka::amd_simulator {

struct TwoHalves {
  f16 low, high;
};

template <typename T>
constexpr u32 kFractionBits = sizeof(T) == 8   ? 52
                              : sizeof(T) == 4 ? 23
                                               : 10;
template <typename T>
constexpr u64 kInfinityBits = lowBits(kBits<T> - 1) & ~lowBits(kFractionBits<T>);
template <typename T>
constexpr u64 kQuietBit = u64{1} << (kFractionBits<T> - 1);

template <typename T>
u64 magnitudeBits(T value) {
  return toBits(value) & lowBits(kBits<T> - 1);
}

template <typename T>
bool hasSign(T value) {
  return bitAt(toBits(value), kBits<T> - 1);
}

template <typename T>
bool isNan(T value) {
  if constexpr (kIsReal<T>) return magnitudeBits(value) > kInfinityBits<T>;
  return false;
}

template <typename T>
bool isSignalling(T value) {
  return isNan(value) && (toBits(value) & kQuietBit<T>) == 0;
}

template <typename T>
T quiet(T nan) {
  return fromBits<T>(toBits(nan) | kQuietBit<T>);
}

// A number wins over a NaN, and -0 is less than +0.
template <bool kWantsLess, typename T>
T extreme(T a, T b) {
  if (isNan(a)) return isNan(b) ? quiet(a) : b;
  if (isNan(b)) return a;
  return (a == b ? hasSign(a) : a < b) == kWantsLess ? a : b;
}

template <typename T>
T lesser(T a, T b) {
  return extreme<true>(a, b);
}

template <typename T>
T greater(T a, T b) {
  return extreme<false>(a, b);
}

// Rounds toward zero. A NaN gives zero.
template <typename Integer>
Integer saturate(f64 value) {
  using Limits = std::numeric_limits<Integer>;
  return isNan(value) ? 0 : static_cast<Integer>(std::clamp<f64>(value, Limits::min(), Limits::max()));
}

inline f32 flushSubnormal(f32 value) {
  return (toBits(value) & kInfinityBits<f32>) == 0 ? std::copysign(0.0F, value) : value;
}

inline f32 fromBfloat(u16 bits) { return fromBits<f32>(u64{bits} << 16); }

inline u16 toBfloat(f32 value) {
  const u64 bits = toBits(value);
  return (isNan(value) ? toBits(quiet(value)) : bits + 0x7fff + bitField(bits, 16, 1)) >> 16;
}

}  // namespace pka::amd_simulator
