// Floating-point formats from their definition, independent of the device library's bit tricks.
#pragma once

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <type_traits>

// The CPU's side needs only the names.
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace pka::test {

// Holds every float, double and 64-bit integer.
using Exact = long double;

inline Exact toWhole(Exact x, int mode) {
  return mode == FE_TONEAREST ? rintl(x) : mode == FE_DOWNWARD ? floorl(x) : mode == FE_UPWARD ? ceill(x) : truncl(x);
}

struct Format {
  int exponentBits, fractionBits;
  int bias = (1 << (exponentBits - 1)) - 1;

  uint64_t signBit() const { return 1ULL << (exponentBits + fractionBits); }
  uint64_t infinity() const { return signBit() - (1ULL << fractionBits); }
  // The power of two that is the distance between the numbers around x.
  int spacing(Exact x) const { return std::max(std::ilogb(x), 1 - bias) - fractionBits; }

  Exact decode(uint64_t bits) const {
    const uint64_t magnitude = bits & (signBit() - 1);
    const int below = std::max(static_cast<int>(magnitude >> fractionBits) - 1, 0);
    const uint64_t digits = magnitude - (static_cast<uint64_t>(below) << fractionBits);
    Exact value = std::ldexp(static_cast<double>(digits), below + 1 - bias - fractionBits);
    if (magnitude >= infinity()) value = magnitude == infinity() ? INFINITY : NAN;
    return (bits & signBit()) != 0 ? -value : value;
  }

  uint64_t encode(Exact x, int mode = FE_TONEAREST) const {
    const uint64_t sign = std::signbit(x) ? signBit() : 0;
    if (!std::isfinite(x)) return sign | infinity() | (std::isnan(x) ? 1ULL << (fractionBits - 1) : 0);
    const int power = std::min(spacing(x), (1 << exponentBits) - 1 - bias - fractionBits);
    const Exact digits = std::min(fabsl(toWhole(ldexpl(x, -power), mode)), Exact{0x1p54});
    const uint64_t bits = (static_cast<uint64_t>(power + fractionBits + bias - 1) << fractionBits) +
                          std::min(static_cast<uint64_t>(digits), uint64_t{2} << fractionBits);
    const bool overflows = mode == FE_TONEAREST || mode == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
    return sign | std::min(bits, overflows ? infinity() : infinity() - 1);
  }

  Exact round(Exact x, int mode = FE_TONEAREST) const { return decode(encode(x, mode)); }

  // Numbers that are next to each other differ by 1, and both zeros are 0.
  Exact position(uint64_t bits) const { return Exact(bits & (signBit() - 1)) * ((bits & signBit()) != 0 ? -1 : 1); }
};

inline constexpr Format kFloat{8, 23}, kDouble{11, 52}, kHalf{5, 10}, kBfloat{8, 7}, kE5m2{5, 2};
// e4m3 uses its highest exponent for ordinary numbers, so this has a bit more of exponent. It holds the same values.
inline constexpr Format kE4m3{5, 3, 7};

template <typename T>
const Format& formatOf() {
  return std::is_same_v<T, float>    ? kFloat
         : std::is_same_v<T, double> ? kDouble
         : std::is_same_v<T, __half> ? kHalf
                                     : kBfloat;
}

}  // namespace pka::test
