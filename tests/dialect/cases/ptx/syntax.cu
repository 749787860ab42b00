// Comments, constants, scopes, labels, and the kinds of asm operands.
// block 32
// want: [0, 32]
#include "instruction.h"

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  u32 value = in[threadIdx.x];
  const u32 self = value;

  CHECK(B32("// a comment; with a semicolon\n add.u32 /* } */ %0, %1,\r\n\t0x10U", "r"(self)) == self + 16);
  CHECK(B32("mad.lo.s32 %0, 010, 0b11, -(1 << 2) * 3 + ~0 + 7 / 2", ) == 14 &&
        B32("sub.s32 %0, 1, -%1", "n"(-3)) == u32(-2));
  CHECK(F32("add.f32 %0, 0f3F800000, -2.5e-1", ) == 0.75F && B64("mov.b64 %0, 0xffffffffffffffff", ) == ~0ULL);
  CHECK(B32(".reg .u32 %%t; mov.u32 %%t, 1; { .reg .u32 %%t; mov.u32 %%t, 2; } mov.u32 %0, %%t", ) == 1);

  CHECK(B32(".reg .pred done; .reg .u32 left; mov.u32 %0, 0; mov.u32 left, %1;"
            "AGAIN: setp.eq.u32 done, left, 0; @done bra END; add.u32 %0, %0, left; sub.u32 left, left, 1; bra AGAIN;"
            "END: add.u32 %0, %0, 1",
            "r"(self)) == self * (self + 1) / 2 + 1);

  // A register lives until its brace closes, in whichever statement.
  asm volatile("{ .reg .pred isOdd;");
  asm volatile("setp.ne.u32 isOdd, %0, 0;" : : "r"(self % 2));
  asm volatile("@isOdd add.u32 %0, %0, 100;" : "+r"(value));
  asm volatile("}");
  CHECK(value == self + self % 2 * 100);

  // nvcc does not insist on doubling the sign before a name.
  CHECK(B32("mov.u32 %0, %laneid", ) == self);
  asm volatile("{ .reg .u32 %lane; mov.u32 %lane, %laneid;");
  u32 next;
  asm volatile("add.u32 %0, %lane, 1; }" : "=r"(next));
  CHECK(next == self + 1);

  const int* pointer = in;
  float real = self;
  asm volatile("" ::: "memory");
  asm("" : "+r"(value), "+f"(real), "+l"(pointer));
  asm("add.u64 %0, %0, 12; add.f32 %1, %1, %1;" : "+l"(pointer), "+f"(real));
  CHECK(value == self + self % 2 * 100 && real == 2 * self && *pointer == 3);
  if (in[0] != 0) asm("trap;");
  checks.finish();
}
