// The routines that LLVM's code generator calls where a CPU has no instruction, under the names that it uses. None of
// them may use the operation that it implements.
#pragma once

#include "half.h"

namespace pka::host {

using Wide = unsigned __int128;
using Word = unsigned long long;

PKA_INTRINSIC int bitsIn(Wide value) {
  const Word high = value >> 64;
  return high != 0 ? 128 - __builtin_clzll(high) : value != 0 ? 64 - __builtin_clzll(static_cast<Word>(value)) : 0;
}

PKA_INTRINSIC Wide negatedIf(bool negate, Wide value) { return negate ? -value : value; }
PKA_INTRINSIC Wide magnitude(__int128 value) { return negatedIf(value < 0, value); }

// Long division. It leaves the remainder in `dividend`.
PKA_INTRINSIC Wide takeQuotient(Wide& dividend, Wide divisor) {
  Wide quotient = 0;
  for (int shift = bitsIn(dividend) - bitsIn(divisor); shift >= 0; --shift) {
    const bool fits = dividend >= divisor << shift;
    if (fits) dividend -= divisor << shift;
    quotient = quotient << 1 | fits;
  }
  return quotient;
}

// The bits that do not fit into a word are folded into its last, so that the value is rounded only once.
template <typename Float>
PKA_INTRINSIC Float toFloat(Wide value) {
  const int excess = bitsIn(value) - 64;
  if (excess <= 0) return static_cast<Word>(value);
  const Word top = static_cast<Word>(value >> excess) | (value << (128 - excess) != 0);
  return static_cast<Float>(top) * static_cast<Float>(1ULL << (excess - 1)) * 2;
}

// Like a GPU's conversions, these give the nearest integer that there is.
PKA_INTRINSIC Wide toUnsigned(double value) {
  if (!(value >= 1)) return 0;
  if (value >= 0x1p128) return ~Wide();
  const Word high = value * 0x1p-64;
  return Wide(high) << 64 | static_cast<Word>(value - high * 0x1p64);
}
PKA_INTRINSIC __int128 toSigned(double value) {
  const Wide limit = (Wide(1) << 127) - (value > 0);
  const Wide size = toUnsigned(__builtin_fabs(value));
  return negatedIf(value < 0, size < limit ? size : limit);
}

// Rounds to the nearest 16-bit float with so many bits after the point, and to an even one on a tie.
template <int Fraction>
PKA_INTRINSIC unsigned short narrow(double value) {
  constexpr int kBias = (1 << (14 - Fraction)) - 1;
  constexpr unsigned kInfinity = 0x7fff >> Fraction << Fraction;
  const unsigned sign = __builtin_signbit(value) ? 0x8000 : 0;
  if (value != value) return sign | kInfinity | 1 << (Fraction - 1);
  const double size = __builtin_fabs(value);
  int exponent = static_cast<int>(__builtin_bit_cast(Word, size) >> 52) - 1023;
  if (exponent > kBias) return sign | kInfinity;
  if (exponent < 1 - kBias) exponent = 1 - kBias;
  // The sum's last bit has the weight of the result's, so the addition does the rounding.
  const Word large = static_cast<Word>(exponent - Fraction + 52 + 1023) << 52;
  const Word steps = __builtin_bit_cast(Word, size + __builtin_bit_cast(double, large)) - large;
  return sign | (((exponent + kBias - 1) << Fraction) + steps);
}

template <typename Float>
PKA_INTRINSIC Float power(Float base, int exponent) {
  Float result = 1;
  for (unsigned left = exponent < 0 ? 0U - exponent : exponent; left != 0; left >>= 1, base *= base) {
    if (left & 1) result *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

extern "C" {

__device__ Wide __udivti3(Wide a, Wide b) { return takeQuotient(a, b); }
__device__ Wide __umodti3(Wide a, Wide b) { return takeQuotient(a, b), a; }
__device__ __int128 __divti3(__int128 a, __int128 b) {
  return negatedIf((a < 0) != (b < 0), __udivti3(magnitude(a), magnitude(b)));
}
__device__ __int128 __modti3(__int128 a, __int128 b) { return negatedIf(a < 0, __umodti3(magnitude(a), magnitude(b))); }

__device__ float __floatuntisf(Wide a) { return toFloat<float>(a); }
__device__ double __floatuntidf(Wide a) { return toFloat<double>(a); }
__device__ float __floattisf(__int128 a) { return __floatuntisf(magnitude(a)) * (a < 0 ? -1 : 1); }
__device__ double __floattidf(__int128 a) { return __floatuntidf(magnitude(a)) * (a < 0 ? -1 : 1); }
__device__ Wide __fixunssfti(float a) { return toUnsigned(a); }
__device__ Wide __fixunsdfti(double a) { return toUnsigned(a); }
__device__ __int128 __fixsfti(float a) { return toSigned(a); }
__device__ __int128 __fixdfti(double a) { return toSigned(a); }

__device__ float __extendhfsf2(_Float16 a) {
  return math::HalfInSoftware::toFloat(__builtin_bit_cast(math::Bits16, a));
}
__device__ _Float16 __truncsfhf2(float a) { return __builtin_bit_cast(_Float16, math::HalfInSoftware::nearest(a)); }
__device__ _Float16 __truncdfhf2(double a) { return __builtin_bit_cast(_Float16, narrow<10>(a)); }
__device__ __bf16 __truncdfbf2(double a) { return __builtin_bit_cast(__bf16, narrow<7>(a)); }
__device__ __bf16 __truncsfbf2(float a) { return __truncdfbf2(a); }

__device__ float __powisf2(float a, int b) { return power(a, b); }
__device__ double __powidf2(double a, int b) { return power(a, b); }
}

}  // namespace pka::host
