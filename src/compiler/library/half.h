// The 16-bit floats half and bfloat, which the headers pass as their bits. A pair is one 32-bit word.
//
// An operation uses the target's instruction for the format if there is one, and otherwise computes in float. Sums and
// products may round twice in that way, since float has more than twice the digits.
#pragma once

#include "math/directed.h"

namespace pka::math {

using Bits16 = unsigned short;

// Has no branches, so that loops over it can be vectorised.
struct HalfInSoftware {
  PKA_INTRINSIC static float toFloat(Bits16 bits) {
    const unsigned magnitude = bits & 0x7fff;
    const unsigned normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000);
    const unsigned subnormal = bitsOf(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
    return fromBits<float>((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000U) << 16);
  }

  PKA_INTRINSIC static Bits16 nearest(float x) {
    PKA_NO_FUSING
    const unsigned magnitude = bitsOf(abs(x));
    const unsigned normal = (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
    // The floats after 0.5 are as far apart as subnormal halves, so adding it does the rounding.
    const unsigned subnormal = bitsOf(abs(x) + 0.5F) - bitsOf(0.5F);
    const unsigned narrow = magnitude >= 0x47800000 ? 0x7c00 : magnitude < 0x38800000 ? subnormal : normal;
    return x != x ? 0x7fff : narrow | (bitsOf(x) >> 16 & 0x8000);
  }
};

#if PKA_TARGET_NVIDIA || PKA_TARGET_AMD
struct Half {
  using Native = _Float16;
  PKA_INTRINSIC static bool hasInstructions() { return true; }
  PKA_INTRINSIC static float toFloat(Bits16 bits) { return __builtin_bit_cast(Native, bits); }
  PKA_INTRINSIC static Bits16 nearest(float x) {
    PKA_NO_FUSING
    return __builtin_bit_cast(Bits16, static_cast<Native>(x));
  }
};
#elif PKA_TARGET_HOST
// A CPU with vector code has instructions for the conversions. For the others there is host_routines.h.
struct Half {
  PKA_INTRINSIC static float toFloat(Bits16 bits) { return __builtin_bit_cast(_Float16, bits); }
  PKA_INTRINSIC static Bits16 nearest(float x) {
    PKA_NO_FUSING
    const auto bits = __builtin_bit_cast(Bits16, static_cast<_Float16>(x));
    return x != x ? 0x7fff : bits;
  }
};
#else
using Half = HalfInSoftware;
#endif

struct Bfloat {
#if PKA_TARGET_NVIDIA
  using Native = __bf16;
  PKA_INTRINSIC static bool hasInstructions() { return library::architecture() >= 800; }
#endif
  PKA_INTRINSIC static float toFloat(Bits16 bits) { return fromBits<float>(static_cast<unsigned>(bits) << 16); }
  PKA_INTRINSIC static Bits16 nearest(float x) {
    PKA_NO_FUSING
#if PKA_TARGET_NVIDIA
    if (hasInstructions()) return __builtin_bit_cast(Bits16, static_cast<Native>(x));
#endif
    return x != x ? 0x7fff : (bitsOf(x) + 0x7fff + (bitsOf(x) >> 16 & 1)) >> 16;
  }
};

template <typename Format>
PKA_INTRINSIC Bits16 narrow(float x, int rounding) {
  const Bits16 nearest = Format::nearest(x);
  const float back = Format::toFloat(nearest);
  return nearest + stepFor(static_cast<Rounding>(rounding), isNegative(x), (x > back) - (x < back));
}

template <typename Format, typename Integer>
PKA_INTRINSIC Bits16 narrowInteger(Integer x, int rounding) {
  const auto nearest = static_cast<float>(x);
  // An integer that float has to round is far beyond the range of half.
  if (std::is_same_v<Format, Half>) return narrow<Format>(nearest, rounding);
  return narrow<Format>(roundToOdd(nearest, errorOfConversion(x, nearest)), rounding);
}

// Each operation takes floats, or the target's own 16-bit type, or a vector of two of those.
#define PKA_OPERATION(Name, fusing, result)      \
  struct Name {                                  \
    template <typename T>                        \
    PKA_INTRINSIC T operator()(T a, T b) const { \
      fusing return result;                      \
    }                                            \
  };
PKA_OPERATION(Add, , a + b)
PKA_OPERATION(Subtract, , a - b)
PKA_OPERATION(Multiply, , a* b)
PKA_OPERATION(AddAlone, PKA_NO_FUSING, a + b)
PKA_OPERATION(SubtractAlone, PKA_NO_FUSING, a - b)
PKA_OPERATION(MultiplyAlone, PKA_NO_FUSING, a* b)
#undef PKA_OPERATION

// -0 counts as less than +0. A NaN is the result if `KeepsNaN`, and is otherwise ignored.
template <bool Largest, bool KeepsNaN>
struct Extreme {
  template <typename T>
  PKA_INTRINSIC T operator()(T a, T b) const {
    if (KeepsNaN) return Largest ? __builtin_elementwise_maximum(a, b) : __builtin_elementwise_minimum(a, b);
    return Largest ? __builtin_elementwise_maximumnum(a, b) : __builtin_elementwise_minimumnum(a, b);
  }

  PKA_INTRINSIC float operator()(float a, float b) const {
    const float ofEqual = fromBits<float>(Largest ? bitsOf(a) & bitsOf(b) : bitsOf(a) | bitsOf(b));
    const bool takesA = (Largest ? a > b : a < b) || (KeepsNaN ? a != a : b != b);
    return a == b ? ofEqual : takesA ? a : b;
  }
};
using Min = Extreme<false, false>;
using Max = Extreme<true, false>;
using MinOrNaN = Extreme<false, true>;
using MaxOrNaN = Extreme<true, true>;

template <typename Format>
struct MultiplyAdd {
  template <typename T>
  PKA_INTRINSIC T operator()(T a, T b, T c) const {
    return fma(a, b, c);
  }

  // Only a product of bfloats can be inexact in float, by leaving its range. The result is then never near a tie.
  PKA_INTRINSIC float operator()(float a, float b, float c) const {
    PKA_NO_FUSING
    const Wide<float> sum = exactSum(a * b, c);
    if (std::is_same_v<Format, Half>) return roundToOdd(sum.high, sum.low);
    return roundToOdd(fma(a, b, c), isFinite(sum.high) ? sum.low : 0);
  }
};

// `Word` is Bits16 for one value, and unsigned for a pair.
template <typename Format, typename Operation, typename Word, typename... Words>
PKA_INTRINSIC Word apply(Words... operands) {
  if constexpr (requires { typename Format::Native; }) {
    using Pair = typename Format::Native __attribute__((ext_vector_type(2)));
    using Native = std::conditional_t<sizeof(Word) == 2, typename Format::Native, Pair>;
    if (Format::hasInstructions())
      return __builtin_bit_cast(Word, Operation()(__builtin_bit_cast(Native, operands)...));
  }
  const unsigned low = Format::nearest(Operation()(Format::toFloat(operands)...));
  if constexpr (sizeof(Word) == 2) return low;
  return low | static_cast<unsigned>(Format::nearest(Operation()(Format::toFloat(operands >> 16)...))) << 16;
}

template <typename Format, typename Word>
PKA_INTRINSIC Word atomicAdd(Word* address, Word value) {
#if PKA_TARGET_NVIDIA
#define PKA_ATOM(type, kind) \
  asm volatile("atom.add.noftz." type " %0, [%1], %0;" : "+" kind(value) : "l"(address) : "memory")
  if (std::is_same_v<Format, Half> || library::architecture() >= 900) {
    if constexpr (std::is_same_v<Format, Half>) {
      if constexpr (sizeof(Word) == 2)
        PKA_ATOM("f16", "h");
      else
        PKA_ATOM("f16x2", "r");
    } else {
      if constexpr (sizeof(Word) == 2)
        PKA_ATOM("bf16", "h");
      else
        PKA_ATOM("bf16x2", "r");
    }
    return value;
  }
#undef PKA_ATOM
#endif
  // The first exchange, which guesses that the memory holds 0, serves as the load.
  for (Word old = 0;;) {
    const Word sum = apply<Format, AddAlone, Word>(old, value);
    if (__atomic_compare_exchange_n(address, &old, sum, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return old;
  }
}

#define PKA_BINARY(prefix, Format, Word, name, Operation) \
  PKA_EXPORT Word prefix##_##name(Word a, Word b) { return apply<Format, Operation, Word>(a, b); }
#define PKA_ARITHMETIC(prefix, Format, Word)                                                                         \
  PKA_BINARY(prefix, Format, Word, add, Add)                                                                         \
  PKA_BINARY(prefix, Format, Word, sub, Subtract)                                                                    \
  PKA_BINARY(prefix, Format, Word, mul, Multiply)                                                                    \
  PKA_BINARY(prefix, Format, Word, add_rn, AddAlone)                                                                 \
  PKA_BINARY(prefix, Format, Word, sub_rn, SubtractAlone)                                                            \
  PKA_BINARY(prefix, Format, Word, mul_rn, MultiplyAlone)                                                            \
  PKA_BINARY(prefix, Format, Word, min, Min)                                                                         \
  PKA_BINARY(prefix, Format, Word, max, Max)                                                                         \
  PKA_BINARY(prefix, Format, Word, min_nan, MinOrNaN)                                                                \
  PKA_BINARY(prefix, Format, Word, max_nan, MaxOrNaN)                                                                \
  PKA_EXPORT Word prefix##_fma(Word a, Word b, Word c) { return apply<Format, MultiplyAdd<Format>, Word>(a, b, c); } \
  PKA_EXPORT Word prefix##_atomic_add(Word* address, Word value) { return atomicAdd<Format>(address, value); }
#define PKA_DEFINE(name, Format)                                                                                 \
  PKA_EXPORT float __pka_##name##_to_float(Bits16 bits) { return Format::toFloat(bits); }                        \
  PKA_EXPORT Bits16 __pka_float_to_##name(float x, int rounding) { return narrow<Format>(x, rounding); }         \
  PKA_EXPORT Bits16 __pka_double_to_##name(double x) { return Format::nearest(__pka_double_to_odd_float(x)); }   \
  PKA_EXPORT Bits16 __pka_ll_to_##name(long long x, int rounding) { return narrowInteger<Format>(x, rounding); } \
  PKA_EXPORT Bits16 __pka_ull_to_##name(unsigned long long x, int rounding) {                                    \
    return narrowInteger<Format>(x, rounding);                                                                   \
  }                                                                                                              \
  PKA_ARITHMETIC(__pka_##name, Format, Bits16)                                                                   \
  PKA_ARITHMETIC(__pka_##name##2, Format, unsigned)

PKA_EXPORT float __pka_double_to_odd_float(double x) {
  PKA_NO_FUSING
  const auto nearest = static_cast<float>(x);
  return roundToOdd(nearest, x - nearest);
}
PKA_DEFINE(half, Half)
PKA_DEFINE(bfloat, Bfloat)
#undef PKA_DEFINE
#undef PKA_ARITHMETIC
#undef PKA_BINARY

}  // namespace pka::math
