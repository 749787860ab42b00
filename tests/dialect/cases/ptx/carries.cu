// Carries within one asm statement, between statements, and between functions.
// block 256
// want: [0, 256]
#include "instruction.h"

#define STEP(name, instruction)                                               \
  __device__ static u32 name(u32 a, u32 b) {                                  \
    u32 result;                                                               \
    asm volatile(instruction " %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b)); \
    return result;                                                            \
  }
STEP(addFirst, "add.cc.u32")
STEP(addMiddle, "addc.cc.u32")
STEP(addLast, "addc.u32")
STEP(subtractFirst, "sub.cc.u32")
STEP(subtractMiddle, "subc.cc.u32")
STEP(subtractLast, "subc.u32")

// The last carry leaves this function too.
__device__ static u64 addLong(u64 x, u64 y) {
  const u32 low = addFirst(x, y);
  return u64(addMiddle(x >> 32, y >> 32)) << 32 | low;
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u64 x = checks.longWord(), y = checks.below(4) == 0 ? ~x + checks.below(2) : checks.longWord(),
            z = checks.longWord();
  const u32 a = x, b = y;

  const u64 sum = addLong(x, y);
  const u32 carry = addLast(0, 0);
  CHECK(sum == x + y && carry == (x + y < x));

  const u32 low = subtractFirst(x, y), high = subtractMiddle(x >> 32, y >> 32), borrow = subtractLast(0, 0);
  CHECK((u64(high) << 32 | low) == x - y && borrow == (x < y ? ~0U : 0));

  u64 lower, upper;
  asm volatile("mad.lo.cc.u64 %0, %1, %2, %3;" : "=l"(lower) : "l"(x), "l"(y), "l"(z));
  asm volatile("madc.hi.u64 %0, %1, %2, 0;" : "=l"(upper) : "l"(x), "l"(y));
  CHECK(lower == x * y + z && upper == upperProduct(x, y) + (lower < z));

  // After a subtraction the flag is set if there was no borrow.
  CHECK(B32("sub.cc.u32 %0, %1, %2; addc.u32 %0, 0, 0", "r"(a), "r"(b)) == (a >= b));
  CHECK(B32("add.cc.u32 %0, %1, %2; subc.u32 %0, 1, 0", "r"(a), "r"(b)) == (a + b < a));
  checks.finish();
}
