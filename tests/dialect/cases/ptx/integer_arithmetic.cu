// PTX's integer arithmetic and comparisons against plain C++.
// block 256
// want: [0, 256]
#include <limits.h>

#include "instruction.h"

#define OF_16(name) B16(name " %0, %1, %2", "h"(u16(a)), "h"(u16(b)))
#define OF_32(name) B32(name " %0, %1, %2", "r"(a), "r"(b))
#define OF_64(name) B64(name " %0, %1, %2", "l"(x), "l"(y))
#define OF_THREE(name) B32(name " %0, %1, %2, %3", "r"(a), "r"(b), "r"(c))
#define HOLDS(name) PRED(name " p, %1, %2", "r"(a), "r"(b))

__device__ static u32 toInt(s64 value) { return clampTo<s64>(value, INT_MIN, INT_MAX); }

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 a = checks.word(), b = checks.below(8) == 0 ? a | 1 : checks.word() | 1, c = checks.word();
  const s64 i = int(a), j = int(b), i24 = part(a, 0, 24, true), j24 = part(b, 0, 24, true);
  const u64 x = checks.longWord(), y = checks.longWord() >> checks.below(64) | 2;

  CHECK(OF_16("add.u16") == u16(a + b) && OF_32("add.s32") == a + b && OF_64("add.u64") == x + y);
  CHECK(OF_16("sub.s16") == u16(a - b) && OF_32("sub.u32") == a - b && OF_64("sub.s64") == x - y);
  CHECK(OF_32("add.sat.s32") == toInt(i + j) && OF_32("sub.sat.s32") == toInt(i - j));
  CHECK(OF_32("mul.lo.s32") == a * b && OF_64("mul.lo.u64") == x * y &&
        OF_16("mul.hi.s16") == u16(short(a) * short(b) >> 16));
  CHECK(OF_32("mul.hi.s32") == u32(i * j >> 32) && OF_32("mul.hi.u32") == u64(a) * b >> 32);
  CHECK(OF_64("mul.hi.u64") == upperProduct(x, y) && OF_64("mul.hi.s64") == signedUpperProduct(x, y));
  CHECK(B64("mul.wide.s32 %0, %1, %2", "r"(a), "r"(b)) == u64(i * j));
  CHECK(B32("mul.wide.u16 %0, %1, %2", "h"(u16(a)), "h"(u16(b))) == a % 65536 * (b % 65536));
  CHECK(B64("mad.wide.u32 %0, %1, %2, %3", "r"(a), "r"(b), "l"(x)) == u64(a) * b + x);
  CHECK(OF_THREE("mad.lo.u32") == a * b + c && OF_THREE("mad.hi.sat.s32") == toInt((i * j >> 32) + int(c)));
  CHECK(OF_32("mul24.lo.s32") == u32(i24 * j24) && OF_32("mul24.hi.u32") == u64(a & 0xffffff) * (b & 0xffffff) >> 16);
  CHECK(OF_THREE("mad24.hi.s32") == u32(i24 * j24 >> 16) + c);
  CHECK(OF_32("div.u32") == a / b && OF_32("div.s32") == u32(i / j) && OF_64("div.u64") == x / y);
  CHECK(OF_32("rem.u32") == a % b && OF_32("rem.s32") == u32(i % j) && OF_16("rem.u16") == u16(a) % u16(b));
  CHECK(B32("abs.s32 %0, %1", "r"(a)) == (i < 0 ? -a : a) && B64("neg.s64 %0, %1", "l"(x)) == -x);
  CHECK(OF_32("min.s32") == (i < j ? a : b) && OF_32("max.u32") == (a < b ? b : a) &&
        OF_64("min.u64") == (x < y ? x : y));
  CHECK(OF_THREE("sad.s32") == c + (i < j ? b - a : a - b) && OF_THREE("sad.u32") == c + (a < b ? b - a : a - b));
  CHECK(OF_THREE("dp4a.s32.u32") == dot(a, 8, true, b, false, c) &&
        OF_THREE("dp2a.hi.u32.s32") == dot(a, 16, false, b >> 16, true, c));
  CHECK(OF_THREE("dp2a.lo.s32.s32") == dot(a, 16, true, b, true, c));
#if HAS_PTX_OF_SM_90
  CHECK(OF_32("add.s16x2") == __vadd2(a, b) && OF_32("min.u16x2") == __vminu2(a, b));
  CHECK(OF_32("max.relu.s16x2") == __vimax_s16x2_relu(a, b) && OF_32("min.relu.s32") == u32(max(min(i, j), 0LL)));
#endif

  CHECK(HOLDS("setp.eq.b32") == (a == b) && HOLDS("setp.ne.s32") == (a != b));
  CHECK(HOLDS("setp.lt.s32") == (i < j) && HOLDS("setp.le.s32") == (i <= j) && HOLDS("setp.gt.s32") == (i > j) &&
        HOLDS("setp.ge.s32") == (i >= j));
  CHECK(HOLDS("setp.lo.u32") == (a < b) && HOLDS("setp.ls.u32") == (a <= b) && HOLDS("setp.hi.u32") == (a > b) &&
        HOLDS("setp.hs.u32") == (a >= b));
  CHECK(HOLDS("setp.lt.u32") == (a < b) && HOLDS("setp.ge.u32") == (a >= b));
  CHECK(PRED(".reg .pred q, r; setp.lt.s32 r, %3, 0; setp.lt.and.u32 q|p, %1, %2, !r", "r"(a), "r"(b), "r"(c)) ==
        (a >= b && int(c) >= 0));
  CHECK(OF_32("set.gt.u32.s32") == (i > j ? ~0U : 0) && F32("set.lt.f32.u64 %0, %1, %2", "l"(x), "l"(y)) == (x < y));
  CHECK(OF_THREE("slct.u32.s32") == (int(c) >= 0 ? a : b));
  checks.finish();
}
