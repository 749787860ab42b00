// Special registers, warp instructions and barriers.
// block 8x4x2
// want: [0, 64]
#include "instruction.h"

#define SPECIAL(name) B32("mov.u32 %0, %%" name, )
#define VOTES(mode, value) PRED("setp.ne.u32 p, %1, 0; vote.sync." mode ".pred p, p, -1", "r"(u32(value)))

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 self = checks.seed, lane = self % 32, bit = 1U << lane;
  CHECK(SPECIAL("tid.x") == threadIdx.x && SPECIAL("tid.z") == threadIdx.z && SPECIAL("ntid.y") == 4);
  CHECK(SPECIAL("ctaid.x") == 0 && SPECIAL("nctaid.y") == 1 && SPECIAL("laneid") == lane &&
        B32("mov.u32 %0, WARP_SZ", ) == 32);
  CHECK(SPECIAL("lanemask_eq") == bit && SPECIAL("lanemask_lt") == bit - 1 && SPECIAL("lanemask_le") == 2 * bit - 1);
  CHECK(SPECIAL("lanemask_ge") == -bit && SPECIAL("lanemask_gt") == -2 * bit);
  CHECK(SPECIAL("warpid") < SPECIAL("nwarpid") && SPECIAL("smid") < SPECIAL("nsmid"));
  const u64 ticks = B64("mov.u64 %0, %%clock64", ), time = B64("mov.u64 %0, %%globaltimer", );
  asm volatile("nanosleep.u32 100;");
  CHECK(B64("mov.u64 %0, %%clock64", ) >= ticks && B64("mov.u64 %0, %%globaltimer", ) >= time);
  __syncwarp();

  // A prefix sum over groups of 8 lanes, which adds only where the shuffle stayed within the group.
  u32 sum = lane;
  for (u32 step = 1; step < 8; step *= 2) {
    sum = B32(".reg .pred p; shfl.sync.up.b32 %0|p, %1, %2, 0x1800, -1; @p add.u32 %0, %0, %1", "r"(sum), "r"(step));
  }
  CHECK(sum == (lane / 8 * 8 + lane) * (lane % 8 + 1) / 2);
  CHECK(B32(".reg .pred p; shfl.sync.down.b32 %0|p, %1, 3, 20, -1; @!p mov.u32 %0, 99", "r"(lane)) ==
        (lane <= 17 ? lane + 3 : 99));
  CHECK(F32("shfl.sync.bfly.b32 %0, %1, 5, 0x1f, 0xffffffff", "f"(float(lane))) == (lane ^ 5));
  CHECK(B32("shfl.sync.idx.b32 %0, %1, 2, 0x101f, -1", "r"(lane)) == lane / 16 * 16 + 2);

  CHECK(VOTES("any", lane == 3));
  CHECK(!VOTES("all", lane != 3));
  CHECK(VOTES("uni", self / 32));
  CHECK(B32(".reg .pred p; setp.lt.u32 p, %1, 4; vote.ballot.sync.b32 %0, !p, -1", "r"(lane)) == ~15U);
  CHECK(B32("match.any.sync.b64 %0, %1, -1", "l"(u64(lane / 4) << 32)) == 15U << lane / 4 * 4);
  CHECK(PRED("match.all.sync.b32 %0|p, %1, -1", "r"(self / 32)));
  CHECK(B32("bar.warp.sync -1; activemask.b32 %0", ) == ~0U);
#if HAS_PTX_OF_SM_90
  CHECK(B32("redux.sync.add.s32 %0, %1, -1", "r"(lane)) == 496);
  CHECK(B32("redux.sync.min.s32 %0, %1, -1", "r"(lane - 3)) == u32(-3));
  CHECK(B32("redux.sync.min.u32 %0, %1, -1", "r"(lane - 3)) == 0);
#endif

  CHECK(B32(".reg .pred p; setp.lt.u32 p, %1, 37; bar.red.popc.u32 %0, 0, !p", "r"(self)) == 27);
  CHECK(!PRED("setp.ne.u32 p, %1, 37; barrier.red.and.aligned.pred p, 1, p", "r"(self)));
  CHECK(PRED("setp.eq.u32 p, %1, 37; bar.red.or.pred p, 0, p", "r"(self)));
  checks.finish();
}
