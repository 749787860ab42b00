// Ranks and sizes of a block and a grid, and a group that is passed as a plain thread_group.
// block 4x3x2
// want: [0, 24]
#include <cooperative_groups.h>

#include "../checks.h"

namespace cg = cooperative_groups;

__device__ static int sumOf(const cg::thread_group& group, int* room, int value) {
  room[group.thread_rank()] = value;
  group.sync();
  int sum = 0;
  for (u32 i = 0; i < group.size(); ++i) sum += room[i];
  cg::sync(group);
  return sum;
}

__device__ static bool isSame(dim3 a, dim3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  __shared__ int room[24];
  const u32 rank = checks.seed;
  cg::thread_block block = cg::this_thread_block();
  CHECK(block.thread_rank() == rank && cg::thread_rank(block) == rank && block.size() == 24 &&
        cg::group_size(block) == 24);
  CHECK(isSame(block.thread_index(), threadIdx) && isSame(block.group_index(), {0, 0, 0}) &&
        isSame(block.dim_threads(), {4, 3, 2}));
  CHECK(sumOf(block, room, rank) == 276);

  // The second tile has only 8 threads.
  const cg::thread_group tile = cg::tiled_partition(block, in[16]);
  CHECK(tile.thread_rank() == rank % 16 && tile.size() == (rank < 16 ? 16 : 8));
  CHECK(sumOf(tile, room + rank / 16 * 16, rank) == (rank < 16 ? 120 : 156));
  CHECK(sumOf(cg::tiled_partition(tile, 2), room + rank / 2 * 2, rank) == int(rank + (rank ^ 1)));
  CHECK(sumOf(cg::tiled_partition<4>(block), room + rank / 4 * 4, 1) == 4);
  CHECK(cg::this_thread().size() == 1 && cg::this_thread().thread_rank() == 0);

  block.sync();
  cg::invoke_one(block, [&](int step) { room[0] += step; }, 5);
  block.barrier_wait(block.barrier_arrive());
  CHECK(room[0] == 6);

  const cg::grid_group grid = cg::this_grid();
  CHECK(grid.thread_rank() == rank && grid.size() == 24 && grid.num_blocks() == 1 && grid.block_rank() == 0 &&
        !grid.is_valid());
  checks.finish();
}
