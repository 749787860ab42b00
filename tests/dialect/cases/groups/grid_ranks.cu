// Threads are ranked block by block.
// block 2x2
// grid 3
// want: [1203] * 12 + [0]
#include <cooperative_groups.h>

extern "C" __global__ void k(int* out, const int* in) {
  const auto grid = cooperative_groups::this_grid();
  if (grid.block_rank() == grid.thread_rank() / 4)
    out[grid.thread_rank()] += 100 * grid.num_threads() + grid.dim_blocks().x;
}
