// PTX's video instructions against plain C++.
// block 256
// want: [0, 256]
#include "instruction.h"

#define OF(text) B32(text, "r"(a), "r"(b), "r"(c), "r"(shift))
#define ALL_PARTS(name, bits, isSigned, ...) \
  CHECK(OF(name " %0, %1, %2, %3") == eachPart(a, b, bits, isSigned, [](int x, int y) { return __VA_ARGS__; }))

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 a = checks.word(), b = checks.word(), c = checks.word(), shift = checks.below(40);
  const int byte = part(a, 1, 8, true), upper = b >> 16;

  CHECK(OF("vshl.u32.u32.u32.clamp.add %0, %1, %4, %3") == u32(u64(a) << shift) + c);
  CHECK(OF("vshr.u32.u32.u32.clamp.add %0, %1, %4, %3") == u32(u64(a) >> shift) + c);
  CHECK(OF("vshr.s32.s32.u32.wrap %0, %1, %4") == u32(int(a) >> shift % 32));
  CHECK(OF("vadd.s32.s32.s32.add %0, %1, %2, %3") == a + b + c);
  CHECK(OF("vsub.s32.s32.u32.max %0, %1.b1, %2.h1, %3") == u32(max(byte - upper, int(c))));
  CHECK(OF("vabsdiff.u32.s32.u32 %0, %1.b1, %2.h1") == u32(abs(byte - upper)));
  CHECK(OF("vmin.s32.s32.s32.min %0, %1, %2, %3") == u32(min(min(int(a), int(b)), int(c))));
  CHECK(OF("vmax.u32.u32.u32 %0.h0, %1.b0, %2.h1, %3") == (c & 0xffff0000 | max(a & 0xff, b >> 16)));
  CHECK(OF("vset.s32.u32.lt.add %0, %1.b1, %2.h1, %3") == c + (byte < upper));
  CHECK(OF("vmad.u32.u32.u32 %0, %1.b2, %2.h1, %3") == (a >> 16 & 0xff) * upper + c);

  ALL_PARTS("vadd4.s32.s32.s32.sat", 8, true, saturated(x + y, 8, true));
  ALL_PARTS("vsub2.u32.u32.u32.sat", 16, false, max(x - y, 0));
  ALL_PARTS("vavrg4.u32.u32.u32", 8, false, (x + y + 1) / 2);
  ALL_PARTS("vmin2.s32.s32.s32", 16, true, min(x, y));
  ALL_PARTS("vmax4.u32.u32.u32", 8, false, max(x, y));
  ALL_PARTS("vset4.s32.s32.ge", 8, true, int(x >= y));
  CHECK(OF("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3") == __vsadu4(a, b) + c);
  CHECK(OF("vadd4.u32.u32.u32 %0.b20, %1.b0123, %2.b4444, %3") ==
        __byte_perm(__vadd4(__nv_bswap32(a), __byte_perm(b, 0, 0)), c, 0x7250));
  checks.finish();
}
