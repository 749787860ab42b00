// Integers packed two or four to a word: CUDA's SIMD intrinsics, its dot products, and the DPX functions.
#pragma once

namespace pka::library {

// A word's parts of `kBits` bits each, as ints.
template <int kBits, bool kSigned>
struct Packed {
  static constexpr int kCount = 32 / kBits;
  static constexpr unsigned kOnes = (1U << kBits) - 1;
  static constexpr unsigned kTopBits = 0xffffffff / kOnes << (kBits - 1);
  static constexpr int kLeast = kSigned ? -(1 << (kBits - 1)) : 0;
  static constexpr int kGreatest = kLeast + static_cast<int>(kOnes);

  PKA_INTRINSIC static int part(unsigned word, int index) {
    const unsigned atTop = word << (32 - kBits * (index + 1));
    return kSigned ? static_cast<int>(atTop) >> (32 - kBits) : static_cast<int>(atTop >> (32 - kBits));
  }
  PKA_INTRINSIC static int saturate(int value) {
    return value < kLeast ? kLeast : value > kGreatest ? kGreatest : value;
  }

  template <typename Operation>
  PKA_INTRINSIC static unsigned map(unsigned a, unsigned b, Operation operation) {
    unsigned result = 0;
#pragma unroll
    for (int i = 0; i < kCount; ++i) result |= (operation(part(a, i), part(b, i)) & kOnes) << kBits * i;
    return result;
  }

  // These keep the carries inside each part by handling its top bit separately.
  PKA_INTRINSIC static unsigned add(unsigned a, unsigned b) {
    return ((a & ~kTopBits) + (b & ~kTopBits)) ^ ((a ^ b) & kTopBits);
  }
  PKA_INTRINSIC static unsigned subtract(unsigned a, unsigned b) {
    return ((a | kTopBits) - (b & ~kTopBits)) ^ (~(a ^ b) & kTopBits);
  }
  // 1 in each part that differs.
  PKA_INTRINSIC static unsigned differ(unsigned a, unsigned b) {
    return (((((a ^ b) & ~kTopBits) + ~kTopBits) | (a ^ b)) & kTopBits) >> (kBits - 1);
  }
  // 1 in each part where a is less than b, which is where a - b borrows from beyond the top bit.
  PKA_INTRINSIC static unsigned less(unsigned a, unsigned b) {
    const unsigned lowerBitsBorrow = ~((a | kTopBits) - (b & ~kTopBits));
    return ((((a ^ b) & (kSigned ? a : b)) | (~(a ^ b) & lowerBitsBorrow)) & kTopBits) >> (kBits - 1);
  }
  PKA_INTRINSIC static unsigned invert(unsigned flags) { return flags ^ kTopBits >> (kBits - 1); }

  PKA_INTRINSIC static unsigned distances(unsigned a, unsigned b) {
#if PKA_TARGET_NVIDIA
    if constexpr (kBits == 8) {
      constexpr unsigned kBias = kSigned ? kTopBits : 0;
      unsigned result;
      asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a ^ kBias), "r"(b ^ kBias), "r"(0));
      return result;
    }
#endif
    return map(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
  }
  PKA_INTRINSIC static unsigned sumOfParts(unsigned word) {
    if constexpr (kBits == 8) word = (word & 0x00ff00ff) + (word >> 8 & 0x00ff00ff);
    return (word & 0xffff) + (word >> 16);
  }
};

template <int kBits, bool kSigned>
PKA_INTRINSIC unsigned dotProduct(unsigned a, unsigned bytes, unsigned sum) {
  using A = Packed<kBits, kSigned>;
#pragma unroll
  for (int i = 0; i < A::kCount; ++i) sum += A::part(a, i) * Packed<8, kSigned>::part(bytes, i);
  return sum;
}

}  // namespace pka::library

extern "C" {

// Defines __v<name>2 and __v<name>4. In the expression, P is the format.
#define PKA_PACKED_FOR(count, name, isSigned, ...)               \
  __device__ unsigned __v##name##count(unsigned a, unsigned b) { \
    using P = pka::library::Packed<32 / count, isSigned>;        \
    return __VA_ARGS__;                                          \
  }
#define PKA_PACKED(...) PKA_PACKED_FOR(2, __VA_ARGS__) PKA_PACKED_FOR(4, __VA_ARGS__)
#define PKA_EACH_PART(expression) P::map(a, b, [](int x, int y) { return expression; })
#define PKA_BOTH_SIGNS(name, ...) PKA_PACKED(name##s, true, __VA_ARGS__) PKA_PACKED(name##u, false, __VA_ARGS__)
#define PKA_ORDER(name, flags) PKA_BOTH_SIGNS(set##name, flags) PKA_BOTH_SIGNS(cmp##name, (flags) * P::kOnes)
#define PKA_WITH_ZERO(name, binary)                                             \
  __device__ unsigned __v##name##2(unsigned a) { return __v##binary##2(0, a); } \
  __device__ unsigned __v##name##4(unsigned a) { return __v##binary##4(0, a); }
PKA_PACKED(add, false, P::add(a, b))
PKA_PACKED(sub, false, P::subtract(a, b))
PKA_PACKED(addss, true, PKA_EACH_PART(P::saturate(x + y)))
PKA_PACKED(addus, false, PKA_EACH_PART(P::saturate(x + y)))
PKA_PACKED(subss, true, PKA_EACH_PART(P::saturate(x - y)))
PKA_PACKED(subus, false, PKA_EACH_PART(P::saturate(x - y)))
PKA_PACKED(haddu, false, (a & b) + ((a ^ b) >> 1 & ~P::kTopBits))
PKA_PACKED(avgu, false, (a | b) - ((a ^ b) >> 1 & ~P::kTopBits))
PKA_PACKED(avgs, true, PKA_EACH_PART((x + y + (x + y >= 0)) >> 1))
PKA_BOTH_SIGNS(absdiff, P::distances(a, b))
PKA_BOTH_SIGNS(sad, P::sumOfParts(P::distances(a, b)))
PKA_BOTH_SIGNS(min, b ^ ((a ^ b) & P::less(a, b) * P::kOnes))
PKA_BOTH_SIGNS(max, a ^ ((a ^ b) & P::less(a, b) * P::kOnes))
PKA_PACKED(setne, false, P::differ(a, b))
PKA_PACKED(cmpne, false, P::differ(a, b) * P::kOnes)
PKA_PACKED(seteq, false, P::invert(P::differ(a, b)))
PKA_PACKED(cmpeq, false, ~(P::differ(a, b) * P::kOnes))
PKA_ORDER(lt, P::less(a, b))
PKA_ORDER(gt, P::less(b, a))
PKA_ORDER(le, P::invert(P::less(b, a)))
PKA_ORDER(ge, P::invert(P::less(a, b)))
PKA_WITH_ZERO(neg, sub)
// Only the least value overflows, to itself, and one less than that is the greatest.
__device__ unsigned __vnegss2(unsigned a) { return __vsub2(0, a) - __vseteq2(a, 0x80008000); }
__device__ unsigned __vnegss4(unsigned a) { return __vsub4(0, a) - __vseteq4(a, 0x80808080); }
PKA_WITH_ZERO(abs, absdiffs)
// Only the most negative value still has its top bit.
__device__ unsigned __vabsss2(unsigned a) { return __vabs2(a) - (__vabs2(a) >> 15 & 0x00010001); }
__device__ unsigned __vabsss4(unsigned a) { return __vabs4(a) - (__vabs4(a) >> 7 & 0x01010101); }
#undef PKA_WITH_ZERO
#undef PKA_ORDER
#undef PKA_BOTH_SIGNS
#undef PKA_EACH_PART
#undef PKA_PACKED
#undef PKA_PACKED_FOR

#define PKA_WRAPPING_ADD(a, b) (static_cast<unsigned>(a) + (b))
#define PKA_DPX(T, name, format, pick, add)                                          \
  __device__ T __vi##name##3_##format(T a, T b, T c) { return pick(pick(a, b), c); } \
  __device__ T __viadd##name##_##format(T a, T b, T c) { return pick(static_cast<T>(add(a, b)), c); }
#define PKA_SIGNED_DPX(T, name, format, pick, add, greater)                                                         \
  PKA_DPX(T, name, format, pick, add)                                                                               \
  __device__ T __vi##name##_##format##_relu(T a, T b) { return greater(pick(a, b), 0); }                            \
  __device__ T __vi##name##3_##format##_relu(T a, T b, T c) { return greater(__vi##name##3_##format(a, b, c), 0); } \
  __device__ T __viadd##name##_##format##_relu(T a, T b, T c) { return greater(__viadd##name##_##format(a, b, c), 0); }
#define PKA_WORD_WITH_FLAG(T, name, format, pick)                \
  __device__ T __vib##name##_##format(T a, T b, bool* isFirst) { \
    *isFirst = pick(a, b) == a;                                  \
    return pick(a, b);                                           \
  }
#define PKA_PAIR_WITH_FLAGS(name, format, pick)                                                             \
  __device__ unsigned __vib##name##_##format(unsigned a, unsigned b, bool* highIsFirst, bool* lowIsFirst) { \
    const unsigned result = pick(a, b);                                                                     \
    *highIsFirst = (result ^ a) >> 16 == 0;                                                                 \
    *lowIsFirst = (result ^ a) << 16 == 0;                                                                  \
    return result;                                                                                          \
  }
#define PKA_DPX_FAMILY(name)                                              \
  PKA_SIGNED_DPX(int, name, s32, name, PKA_WRAPPING_ADD, max)             \
  PKA_SIGNED_DPX(unsigned, name, s16x2, __v##name##s2, __vadd2, __vmaxs2) \
  PKA_DPX(unsigned, name, u32, u##name, PKA_WRAPPING_ADD)                 \
  PKA_DPX(unsigned, name, u16x2, __v##name##u2, __vadd2)                  \
  PKA_WORD_WITH_FLAG(int, name, s32, name)                                \
  PKA_WORD_WITH_FLAG(unsigned, name, u32, u##name)                        \
  PKA_PAIR_WITH_FLAGS(name, s16x2, __v##name##s2)                         \
  PKA_PAIR_WITH_FLAGS(name, u16x2, __v##name##u2)
PKA_DPX_FAMILY(min)
PKA_DPX_FAMILY(max)
#undef PKA_DPX_FAMILY
#undef PKA_PAIR_WITH_FLAGS
#undef PKA_WORD_WITH_FLAG
#undef PKA_SIGNED_DPX
#undef PKA_DPX
#undef PKA_WRAPPING_ADD

#if PKA_TARGET_NVIDIA
#define PKA_DOT_PRODUCT(name, instruction, T, sign, bits, shift)                          \
  __device__ T __pka_##name##_##sign(T a, T b, T sum) {                                   \
    asm(instruction "." #sign "." #sign " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); \
    return sum;                                                                           \
  }
#else
#define PKA_DOT_PRODUCT(name, instruction, T, sign, bits, shift)               \
  __device__ T __pka_##name##_##sign(T a, T b, T sum) {                        \
    return pka::library::dotProduct<bits, __is_signed(T)>(a, b >> shift, sum); \
  }
#endif
PKA_DOT_PRODUCT(dp4a, "dp4a", int, s32, 8, 0)
PKA_DOT_PRODUCT(dp4a, "dp4a", unsigned, u32, 8, 0)
PKA_DOT_PRODUCT(dp2a_lo, "dp2a.lo", int, s32, 16, 0)
PKA_DOT_PRODUCT(dp2a_lo, "dp2a.lo", unsigned, u32, 16, 0)
PKA_DOT_PRODUCT(dp2a_hi, "dp2a.hi", int, s32, 16, 16)
PKA_DOT_PRODUCT(dp2a_hi, "dp2a.hi", unsigned, u32, 16, 16)
#undef PKA_DOT_PRODUCT
}
