// Groups of scattered lanes: those that take a branch, and partitions by a label, a bool or a size.
// block 32
// want: [0, 32]
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "../checks.h"

namespace cg = cooperative_groups;

// The group's lanes are first, first + 3, and so on.
__device__ static void checkEveryThird(Checks& checks, const cg::coalesced_group& group) {
  const u32 self = threadIdx.x, rank = self / 3, first = self % 3, size = (34 - first) / 3,
            last = first + 3 * (size - 1);
  CHECK(group.thread_rank() == rank && group.size() == size);
  CHECK(group.shfl(self, 4) == first + 12);
  CHECK(group.shfl_up(self, 2) == (rank < 2 ? self : self - 6));
  CHECK(group.shfl_down(self, 2) == (self + 6 > last ? self : self + 6));
  CHECK(group.any(self == 3) == (first == 0));
  CHECK(group.all(self != 3) == (first != 0));
  CHECK(group.ballot(rank % 2) == (0xaaaaaaaa & ((1 << size) - 1)));
  CHECK(group.match_any(rank / 4) == (15 << rank / 4 * 4 & ((1 << size) - 1)));
  int allMatch = 0;
  CHECK(group.match_all(first, allMatch) == (1U << size) - 1 && allMatch == 1);
  CHECK(cg::reduce(group, float(self), cg::plus<float>()) == (first + last) * size / 2);
  CHECK(cg::inclusive_scan(group, self) == (first + self) * (rank + 1) / 2);
  CHECK(cg::exclusive_scan(group, 1) == int(rank));

  const cg::coalesced_group tile = cg::tiled_partition(group, 4);
  CHECK(tile.size() == min(4U, size - rank / 4 * 4) && tile.meta_group_rank() == rank / 4 &&
        tile.meta_group_size() == 3);
  CHECK(tile.shfl(self, 1) == first + 3 * (rank / 4 * 4 + 1));
  group.sync();
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 self = in[threadIdx.x];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  CHECK(cg::reduce(cg::coalesced_threads(), self, cg::plus<u32>()) == 496);
  if (self % 3 == 1) checkEveryThird(checks, cg::coalesced_threads());
  warp.sync();

  const cg::coalesced_group labelled = cg::labeled_partition(warp, 9 - self % 3);
  CHECK(labelled.meta_group_rank() == self % 3 && labelled.meta_group_size() == 3);
  checkEveryThird(checks, labelled);
  CHECK(cg::labeled_partition(warp, in + self / 8).thread_rank() == self % 8);

  const cg::coalesced_group side = cg::binary_partition(warp, self < 5);
  CHECK(side.size() == (self < 5 ? 5 : 27) && side.meta_group_rank() == (self < 5) && side.meta_group_size() == 2);
  CHECK(cg::binary_partition(side, true).meta_group_size() == 1);
  checks.finish();
}
