// Number types, under the names that AMD's instructions give them, and their bit patterns.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace pka::amd_simulator {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;

template <typename T>
constexpr bool kIsReal = std::is_same_v<T, f16> || std::is_floating_point_v<T>;
template <typename T>
constexpr u32 kBits = 8 * sizeof(T);
template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 8, u64,
                                  std::conditional_t<sizeof(T) == 4, u32, std::conditional_t<sizeof(T) == 2, u16, u8>>>;

template <typename T>
constexpr u64 toBits(T value) {
  return std::bit_cast<BitsOf<T>>(value);
}

// Ignores the bits that T has no room for.
template <typename T>
constexpr T fromBits(u64 bits) {
  return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
}

constexpr u64 lowBits(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }
constexpr u64 bitField(u64 value, u32 shift, u32 count) { return value >> shift & lowBits(count); }
constexpr bool bitAt(u64 value, u32 index) { return (value >> index & 1) != 0; }
constexpr u64 join(u32 low, u32 high) { return u64{high} << 32 | low; }

constexpr i64 signExtend(u64 value, u32 count) {
  return count == 0 ? 0 : static_cast<i64>(value << (64 - count)) >> (64 - count);
}

}  // namespace pka::amd_simulator
