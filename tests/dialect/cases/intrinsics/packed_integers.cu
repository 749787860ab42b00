// The SIMD intrinsics, the dot products and the DPX functions against plain C++.
// block 256
// want: [0, 256]
#include "../checks.h"

#define EACH_PART(b, bits, isSigned, ...)                            \
  eachPart(a, b, bits, isSigned, [](int x, [[maybe_unused]] int y) { \
    [[maybe_unused]] constexpr int kBits = bits;                     \
    return __VA_ARGS__;                                              \
  })
#define BINARY(name, isSigned, ...)                                      \
  CHECK(__v##name##2(a, b) == EACH_PART(b, 16, isSigned, __VA_ARGS__) && \
        __v##name##4(a, b) == EACH_PART(b, 8, isSigned, __VA_ARGS__))
#define UNARY(name, ...) \
  CHECK(__v##name##2(a) == EACH_PART(0, 16, true, __VA_ARGS__) && __v##name##4(a) == EACH_PART(0, 8, true, __VA_ARGS__))
#define BOTH_SIGNS(name, ...) BINARY(name##s, true, __VA_ARGS__), BINARY(name##u, false, __VA_ARGS__)
#define ORDER(name, ...) BOTH_SIGNS(set##name, int(__VA_ARGS__)), BOTH_SIGNS(cmp##name, -int(__VA_ARGS__))

// These build on the functions that have been checked by then.
#define DPX(name, format, T, pick, add)                                    \
  CHECK(__vi##name##3_##format(a, b, c) == pick(pick(T(a), T(b)), T(c)) && \
        __viadd##name##_##format(a, b, c) == pick(T(add), T(c)))
#define RELU(name, format, T, pick, greater)                                                     \
  CHECK(__vi##name##_##format##_relu(a, b) == greater(pick(T(a), T(b)), 0) &&                    \
        __vi##name##3_##format##_relu(a, b, c) == greater(__vi##name##3_##format(a, b, c), 0) && \
        __viadd##name##_##format##_relu(a, b, c) == greater(__viadd##name##_##format(a, b, c), 0))
#define WORD_FLAG(name, format, T, order) \
  CHECK(__vib##name##_##format(a, b, &low) == name(T(a), T(b)) && low == (T(a) order T(b)))
#define PAIR_FLAGS(name, sign, isSigned, order)                                      \
  CHECK(__vib##name##_##sign##16x2(a, b, &high, &low) == __v##name##sign##2(a, b) && \
        high == (part(a, 1, 16, isSigned) order part(b, 1, 16, isSigned)) &&         \
        low == (part(a, 0, 16, isSigned) order part(b, 0, 16, isSigned)))
#define DPX_FAMILY(name, order)                                                                                 \
  DPX(name, s32, int, name, a + b), DPX(name, u32, u32, name, a + b),                                           \
      DPX(name, s16x2, u32, __v##name##s2, __vadd2(a, b)), DPX(name, u16x2, u32, __v##name##u2, __vadd2(a, b)), \
      RELU(name, s32, int, name, max), RELU(name, s16x2, u32, __v##name##s2, __vmaxs2),                         \
      WORD_FLAG(name, s32, int, order), WORD_FLAG(name, u32, u32, order), PAIR_FLAGS(name, s, true, order),     \
      PAIR_FLAGS(name, u, false, order)

template <typename T>
__device__ T as(u32 word) {
  T value;
  memcpy(&value, &word, sizeof word);
  return value;
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 a = checks.word(), b = checks.below(16) == 0 ? a : checks.word(), c = checks.word();

  UNARY(abs, x < 0 ? -x : x);
  UNARY(absss, saturated(x < 0 ? -x : x, kBits, true));
  UNARY(neg, -x);
  UNARY(negss, saturated(-x, kBits, true));
  BINARY(add, false, x + y);
  BINARY(addss, true, saturated(x + y, kBits, true));
  BINARY(addus, false, saturated(x + y, kBits, false));
  BINARY(sub, false, x - y);
  BINARY(subss, true, saturated(x - y, kBits, true));
  BINARY(subus, false, saturated(x - y, kBits, false));
  BINARY(haddu, false, (x + y) / 2);
  BOTH_SIGNS(avg, (x + y) / 2 + (x + y) % 2);
  BOTH_SIGNS(absdiff, x < y ? y - x : x - y);
  BOTH_SIGNS(min, x < y ? x : y);
  BOTH_SIGNS(max, x < y ? y : x);
  BINARY(seteq, false, int(x == y));
  BINARY(setne, false, int(x != y));
  BINARY(cmpeq, false, -int(x == y));
  BINARY(cmpne, false, -int(x != y));
  ORDER(lt, x < y);
  ORDER(le, x <= y);
  ORDER(gt, x > y);
  ORDER(ge, x >= y);
  CHECK(__vsads2(a, b) == dot(__vabsdiffs2(a, b), 16, false, 0x0101, false, 0));
  CHECK(__vsadu2(a, b) == dot(__vabsdiffu2(a, b), 16, false, 0x0101, false, 0));
  CHECK(__vsads4(a, b) == dot(__vabsdiffs4(a, b), 8, false, 0x01010101, false, 0));
  CHECK(__vsadu4(a, b) == dot(__vabsdiffu4(a, b), 8, false, 0x01010101, false, 0));

#define DOT(name, bits, bytes, Signed, Unsigned)                                       \
  CHECK(name(a, b, c) == dot(a, bits, false, bytes, false, c) &&                       \
        name(as<Unsigned>(a), as<uchar4>(b), c) == name(a, b, c)),                     \
      CHECK(u32(name(int(a), int(b), int(c))) == dot(a, bits, true, bytes, true, c) && \
            name(as<Signed>(a), as<char4>(b), int(c)) == name(int(a), int(b), int(c)))
  DOT(__dp4a, 8, b, char4, uchar4);
  DOT(__dp2a_lo, 16, b, short2, ushort2);
  DOT(__dp2a_hi, 16, b >> 16, short2, ushort2);

  bool high, low;
  DPX_FAMILY(min, <=);
  DPX_FAMILY(max, >=);
  checks.finish();
}
