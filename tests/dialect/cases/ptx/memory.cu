// Loads, stores, atomics and copies in each address space.
// block 32
// want: [0, 32]
#include "instruction.h"

__constant__ static int table[4] = {11, 12, 13, 14};

#define LOAD(name, offset) B32(name " %0, [%1" offset "]", "l"(from) : "memory")
#define DO(text, ...) asm volatile(text ";" : : __VA_ARGS__ : "memory")
#define UPDATES(name, before, value, after) \
  own[0] = before;                          \
  CHECK(B32("atom." name " %0, [%1], %2", "l"(own), "r"(value) : "memory") == u32(before) && own[0] == after)

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  __shared__ __align__(16) u32 room[128];
  const u32 self = threadIdx.x, first = 128 + 4 * self;
  const int* from = in + first;
  int* own = out + 64 + 4 * self;

  CHECK(LOAD("ld.u32", "") == first && LOAD("ld.global.nc.b32", "+4") == first + 1 &&
        LOAD("ld.global.cs.s32", "+-4") == first - 1);
  CHECK(LOAD("ld.s8", "") == first - 256 && LOAD("ld.cg.u8", "") == first &&
        LOAD("ld.volatile.global.u16", " + 2 * 4") == first + 2);
  CHECK(LOAD("ld.relaxed.gpu.u32", "") == first && LOAD("ld.acquire.sys.global.u16", "") == first &&
        LOAD("ld.cv.u32", "") == first);
  CHECK(B32(".reg .u64 a; cvta.to.const.u64 a, %1; ld.const.u32 %0, [a]", "l"(table + self % 4)) == 11 + self % 4);
  CHECK(B32(".reg .u64 a; cvta.to.global.u64 a, %1; add.u64 a, a, 8; ld.global.u32 %0, [a]", "l"(from)) == first + 2);
  CHECK(B32(".reg .u32 t; ld.global.ca.v4.u32 {t, _, _, %0}, [%1]; add.u32 %0, %0, t", "l"(from)) == 2 * first + 3);
  CHECK(B32(".reg .u32 t; ld.acquire.gpu.v2.u32 {t, %0}, [%1]", "l"(from)) == first + 1);
  CHECK(B64(".reg .u64 t; ld.relaxed.gpu.v2.u64 {t, %0}, [%1]", "l"(from)) == (u64(first + 3) << 32 | (first + 2)));
  DO("prefetch.global.L2 [%0]", "l"(from));

  DO("st.global.v4.u32 [%0], {%1, 2, 3, 4}", "l"(own), "r"(self));
  CHECK(own[0] == self && own[1] == 2 && own[3] == 4);
  DO("st.release.gpu.v4.b32 [%0], {5, 6, 7, %1}", "l"(own), "r"(self));
  DO("st.relaxed.cta.v2.u16 [%0 + %1], {1, 2}", "l"(own), "n"(4));
  DO("membar.gl; fence.acq_rel.cta; fence.sc.sys; st.volatile.u8 [%0 + 1], %1", "l"(own), "r"(0x301));
  DO("st.wt.f32 [%0 + 8], 1.0", "l"(own));
  CHECK(own[0] == 0x105 && own[1] == 0x20001 && own[2] == 0x3f800000 && own[3] == self);

  UPDATES("add.u32", 5, 3, 8);
  UPDATES("global.and.b32", 6, 3, 2);
  UPDATES("or.acq_rel.gpu.b32", 6, 3, 7);
  UPDATES("relaxed.sys.xor.b32", 6, 3, 5);
  UPDATES("exch.b32", 6, 3, 3);
  UPDATES("min.s32", -1, 3, -1);
  UPDATES("min.u32", -1, 3, 3);
  UPDATES("max.s32", -1, 3, 3);
  UPDATES("max.u32", -1, 3, -1);
  UPDATES("inc.u32", 3, 3, 0);
  UPDATES("dec.u32", 0, 3, 3);
  UPDATES("add.f32", 0x3f800000, 0x3f800000, 0x40000000);
  UPDATES("add.noftz.f16x2", 0x3c004000, 0x3c000000, 0x40004000);
  CHECK(B32("atom.cas.b32 %0, [%1], 1, 9; atom.cas.acquire.cta.b32 %0, [%1], %0, 7", "l"(own) : "memory") ==
            0x40004000 &&
        own[0] == 7);

  const u32 start = B32(".reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a", "l"(room));
  CHECK(start == u32(__cvta_generic_to_shared(room)));
  DO("st.shared.v2.u32 [%0], {%1, 0}", "r"(start + 8 * self), "r"(self));
  asm volatile("bar.sync 0;" ::: "memory");
  DO("red.shared.add.u32 [%0 + 4], %1", "r"(start), "r"(self));
  __syncthreads();
  CHECK(B32("ld.shared.u32 %0, [%1]", "r"(start + 8 * (31 - self)) : "memory") == 31 - self && room[1] == 496);
  CHECK(B64("cvta.shared.u64 %0, %1", "l"(u64(start) + 4)) == reinterpret_cast<u64>(room + 1));
  CHECK(PRED("isspacep.shared p, %1", "l"(room)) && !PRED("isspacep.shared p, %1", "l"(in)) &&
        PRED("isspacep.global p, %1", "l"(in)));
  __syncthreads();

#if HAS_PTX_OF_SM_90
  CHECK(B32(".reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
            "ld.global.L1::no_allocate.L2::cache_hint.L2::128B.u32 %0, [%1], policy",
            "l"(from)) == first);
  u32* const mine = room + 4 * self;
  DO("cp.async.cg.shared.global.L2::128B [%0], [%1], %2, %3", "r"(start + 16 * self), "l"(from), "n"(16),
     "r"(self % 5 * 4));
  DO("cp.async.commit_group; cp.async.wait_group %0", "n"(0));
  for (u32 i = 0; i < 4; ++i) CHECK(mine[i] == (i < self % 5 ? first + i : 0));
  DO("{ .reg .pred skip; setp.lt.u32 skip, %2, 9; cp.async.ca.shared.global [%0], [%1], 4, skip; } cp.async.wait_all",
     "r"(start + 16 * self), "l"(in + 7), "r"(self));
  CHECK(mine[0] == (self < 9 ? 0 : 7));
#endif
  checks.finish();
}
