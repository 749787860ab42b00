// Tiles of several warps, which synchronise independently of each other.
// block 256
// want: [0, 256]
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "../checks.h"

namespace cg = cooperative_groups;

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  __shared__ cg::block_tile_memory<256> memory;
  __shared__ u32 room[256];
  const auto half = cg::tiled_partition<128>(cg::this_thread_block(memory));
  const auto quarter = cg::tiled_partition<64>(half);
  const u32 self = threadIdx.x, rank = self % 128, first = self - rank;
  CHECK(half.thread_rank() == rank && half.meta_group_rank() == self / 128 && quarter.meta_group_rank() == rank / 64);
  CHECK(half.shfl(self, 77) == first + 77);
  CHECK(half.any(self == 200) == (first == 128));
  CHECK(half.all(self != 200) == (first == 0));
  CHECK(cg::reduce(half, self, cg::plus<u32>()) == first * 128 + 8128);
  CHECK(cg::inclusive_scan(half, self) == (first + self) * (rank + 1) / 2);
  CHECK(cg::exclusive_scan(half, self, cg::greater<u32>()) == (rank == 0 ? 0 : self - 1));

  // Each quarter goes round a different number of times.
  u32 value = self;
  for (u32 round = 0; round <= self / 64; ++round) {
    room[self] = value;
    quarter.sync();
    value = room[self / 64 * 64 + (self + 33) % 64];
    quarter.sync();
  }
  CHECK(value == self / 64 * 64 + (self + 33 * (self / 64 + 1)) % 64);
  checks.finish();
}
