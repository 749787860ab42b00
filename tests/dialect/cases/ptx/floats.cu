// PTX's float arithmetic and comparisons, at the values where a modifier matters.
// block 32
// want: [0, 32]
#include "instruction.h"

// Operands and results are bits, so that the sign of a zero counts. Adding `zero` keeps them from being constants.
#define UNARY(name, a) B32(name " %0, %1", "r"(u32(a) + zero))
#define BINARY(name, a, b) B32(name " %0, %1, %2", "r"(u32(a) + zero), "r"(u32(b)))
#define TERNARY(name, a, b, c) B32(name " %0, %1, %2, %3", "r"(u32(a) + zero), "r"(u32(b)), "r"(u32(c)))
#define HOLDS(name, a, b) PRED(name " p, %1, %2", "r"(u32(a) + zero), "r"(u32(b)))
#define IS(name, a) PRED("testp." name ".f32 p, %1", "r"(u32(a) + zero))
#define NEAR(name, wanted) CHECK(fabsf(F32(name " %0, %1", "f"(x)) - (wanted)) < 1e-3F)

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  constexpr u32 kOne = 0x3f800000, kThree = 0x40400000, kTiny = 0x30000000, kSign = 0x80000000, kInfinity = 0x7f800000,
                kNan = 0x7fc00000;
  const u32 zero = in[0];

  CHECK(BINARY("add.f32", kOne, kTiny) == kOne && BINARY("add.rp.f32", kOne, kTiny) == kOne + 1);
  CHECK(BINARY("sub.rn.f32", kOne, kTiny) == kOne && BINARY("sub.rz.f32", kOne, kTiny) == kOne - 1 &&
        BINARY("sub.rm.f32", kOne, kOne) == kSign);
  CHECK(BINARY("mul.f32", 1, kThree) == 3 && BINARY("mul.ftz.f32", kSign + 1, kThree) == kSign &&
        BINARY("mul.ftz.f32", 0x00800000, kTiny) == 0);
  CHECK(BINARY("add.sat.f32", kOne, kOne) == kOne && BINARY("add.sat.f32", kNan, kOne) == 0 &&
        BINARY("sub.sat.f32", kOne, kThree) == 0);
  CHECK(TERNARY("fma.rn.f32", kOne + 1, kOne + 1, kSign + kOne + 2) == 0x28800000 &&
        TERNARY("mad.rp.f32", kTiny, kTiny, kOne) == kOne + 1);
  CHECK(BINARY("div.rn.f32", kOne, kThree) == 0x3eaaaaab && BINARY("div.rz.f32", kOne, kThree) == 0x3eaaaaaa &&
        UNARY("rcp.rm.f32", kThree) == 0x3eaaaaaa);
  CHECK(UNARY("sqrt.rn.f32", kThree) == 0x3fddb3d7 && UNARY("sqrt.rp.f32", kThree) == 0x3fddb3d8);
  CHECK(UNARY("neg.f32", 0) == kSign && UNARY("abs.f32", kSign + 5) == 5 && UNARY("abs.ftz.f32", 5) == 0);
  CHECK(BINARY("copysign.f32", kSign, kThree) == kSign + kThree);
  CHECK(BINARY("min.f32", kNan, kOne) == kOne && BINARY("max.f32", kOne, kNan) == kOne &&
        BINARY("max.f32", kOne, kThree) == kThree);
  CHECK(BINARY("min.f32", 0, kSign) == kSign && BINARY("min.f32", kSign, 0) == kSign &&
        BINARY("max.f32", kSign, 0) == 0);
  const double one = in[1];
  CHECK(F64("add.rp.f64 %0, %1, 1e-30", "d"(one)) == 1 + 0x1p-52 &&
        F64("div.rn.f64 %0, %1, 0d4008000000000000", "d"(one)) == 1.0 / 3);
  CHECK(F64("fma.rn.f64 %0, %1, -2.5, %1", "d"(one)) == -1.5 &&
        fabs(F64("rsqrt.approx.f64 %0, %1", "d"(4 * one)) - 0.5) < 1e-6);

  const float x = 0.25F + threadIdx.x / 16.0F;
  NEAR("rcp.approx.ftz.f32", 1 / x);
  NEAR("sqrt.approx.f32", sqrtf(x));
  NEAR("rsqrt.approx.ftz.f32", 1 / sqrtf(x));
  NEAR("ex2.approx.ftz.f32", exp2f(x));
  NEAR("lg2.approx.f32", log2f(x));
  NEAR("sin.approx.f32", sinf(x));
  NEAR("cos.approx.f32", cosf(x));
  CHECK(fabsf(F32("div.approx.f32 %0, 0f40400000, %1", "f"(x)) - 3 / x) < 1e-3F &&
        fabsf(F32("div.full.f32 %0, 3.0, %1", "f"(x)) - 3 / x) < 1e-3F);

  // Each test's bits say whether it holds for less, equal, greater and unordered.
#define COMPARES(name, wanted)                                                                  \
  CHECK((HOLDS("setp." name ".f32", 0, kOne) << 3 | HOLDS("setp." name ".f32", kSign, 0) << 2 | \
         HOLDS("setp." name ".f32", kOne, 0) << 1 | HOLDS("setp." name ".f32", kNan, 0)) == wanted)
  COMPARES("eq", 0b0100), COMPARES("ne", 0b1010), COMPARES("lt", 0b1000), COMPARES("le", 0b1100);
  COMPARES("gt", 0b0010), COMPARES("ge", 0b0110), COMPARES("num", 0b1110), COMPARES("nan", 0b0001);
  COMPARES("equ", 0b0101), COMPARES("neu", 0b1011), COMPARES("ltu", 0b1001), COMPARES("leu", 0b1101);
  COMPARES("gtu", 0b0011), COMPARES("geu", 0b0111);
  CHECK(HOLDS("setp.eq.ftz.f32", 1, 0) && TERNARY("slct.u32.f32", 5, 6, kSign) == 5 &&
        TERNARY("slct.u32.f32", 5, 6, kNan) == 6);
  CHECK(IS("finite", kOne) && !IS("finite", kNan) && IS("infinite", kInfinity) && IS("number", kInfinity) &&
        IS("notanumber", kNan));
  CHECK(IS("normal", kOne) && IS("normal", 0) && !IS("normal", 1) && IS("subnormal", 1) && !IS("subnormal", 0));

  CHECK(BINARY("add.f16x2", 0x3c004000, 0x3c003c00) == 0x40004200 &&
        BINARY("mul.sat.f16x2", 0x38004000, 0x38004000) == 0x34003c00);
  // 3 * 683 is halfway between two halves, and the least subnormal decides the rounding.
  CHECK(TERNARY("fma.rn.f16x2", 0x42004200, 0x61566156, 0x00018001) == 0x68016800 &&
        UNARY("neg.f16x2", 0x3c00c000) == 0xbc004000);
#if HAS_PTX_OF_SM_90
  NEAR("tanh.approx.f32", tanhf(x));
  CHECK(UNARY("ex2.approx.f16x2", 0xfc000000) == 0x00003c00 &&
        B16("tanh.approx.f16 %0, %1", "h"(u16(0x7c00 + zero))) == 0x3c00);
  CHECK(TERNARY("fma.rn.relu.bf16x2", 0x4000c000, 0x40404040, 0x3f803f80) == 0x40e00000 &&
        BINARY("max.f16x2", 0x3c00c000, 0x4000bc00) == 0x4000bc00);
  CHECK(BINARY("mul.bf16x2", 0x40004040, 0x40004040) == 0x40804110 &&
        IS("notanumber", BINARY("min.NaN.f32", kOne, kNan)));
#endif
  checks.finish();
}
