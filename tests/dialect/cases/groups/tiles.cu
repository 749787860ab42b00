// Everything that a tile within a warp can do, for tiles of a block and of another tile.
// block 64
// want: [0, 64]
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "../checks.h"

namespace cg = cooperative_groups;

struct Range {
  short least, greatest;
  char count;
};

template <unsigned kSize>
__device__ void checkTile(Checks& checks, const cg::thread_block_tile<kSize>& tile, u32 parentSize) {
  const u32 self = threadIdx.x, rank = self % kSize, first = self - rank, last = first + kSize - 1;
  CHECK(tile.thread_rank() == rank && tile.size() == kSize);
  CHECK(tile.meta_group_rank() == self % parentSize / kSize && tile.meta_group_size() == parentSize / kSize);
  CHECK(tile.shfl(self, 1) == first + 1);
  CHECK(tile.shfl_up(self, 1) == max(self, first + 1) - 1);
  CHECK(tile.shfl_down(double(self), 1) == min(self + 1, last));
  CHECK(tile.shfl_xor(Range{1, 2, char(self)}, 1).count == (self ^ 1));
  CHECK(tile.any(self == 33) == (first == 32));
  CHECK(tile.all(self != 33) == (first != 32));
  CHECK(tile.ballot(self % 3) == lanesWhere(kSize, [&](u32 i) { return (first + i) % 3; }));
  CHECK(tile.match_any(self % 3) == lanesWhere(kSize, [&](u32 i) { return i % 3 == rank % 3; }));
  int allMatch = 0;
  CHECK(tile.match_all(first, allMatch) == ~0U >> (32 - kSize) && allMatch == 1);
  CHECK(cg::invoke_one_broadcast(tile, [&](u32 more) { return first + more; }, 9) == first + 9);

  CHECK(cg::reduce(tile, self, cg::plus<u32>()) == (first + last) * kSize / 2);
  CHECK(cg::reduce(tile, -int(self), cg::less<int>()) == -int(last));
  CHECK(cg::reduce(tile, self * 0.5F, cg::greater<float>()) == last * 0.5F);
  CHECK(cg::reduce(tile, self, cg::bit_and<u32>()) == first);
  CHECK(cg::reduce(tile, self, cg::bit_or<u32>()) == last);
  CHECK(cg::reduce(tile, 3U << rank, cg::bit_xor<u32>()) == u32(1ULL << kSize | 1));
  const Range range = cg::reduce(tile, Range{short(self), short(self), 1}, [](Range a, Range b) {
    return Range{short(min(a.least, b.least)), short(max(a.greatest, b.greatest)), char(a.count + b.count)};
  });
  CHECK(range.least == first && range.greatest == last && range.count == kSize);
  CHECK(cg::inclusive_scan(tile, self) == (first + self) * (rank + 1) / 2);
  CHECK(cg::exclusive_scan(tile, self) == (first + self - 1) * rank / 2);
  CHECK(cg::exclusive_scan(tile, self, cg::greater<u32>()) == (rank == 0 ? 0 : self - 1));
  tile.sync();
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  CHECK(warp.meta_group_rank() == threadIdx.x / 32 && warp.meta_group_size() == 2);
  checkTile<32>(checks, warp, 64);
  checkTile<4>(checks, cg::tiled_partition<4>(warp), 32);
  checks.finish();
}
