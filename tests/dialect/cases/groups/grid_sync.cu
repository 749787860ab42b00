// refused on host amd spirv: only NVIDIA GPUs can synchronise a whole grid
// block 1
// want: [1]
#include <cooperative_groups.h>

extern "C" __global__ void k(int* out, const int* in) {
  const auto grid = cooperative_groups::this_grid();
  if (grid.is_valid() || in[0] != 0) grid.sync();
  out[0] = 1;
}
